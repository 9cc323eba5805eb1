"""The fixed statements of /Real_models, against the recording and independent arithmetic."""

import itertools

import numpy as np
import pytest

from pe_core import learned, rope, sinusoidal
from pe_core.lessons.real_models import maths as recorded

MODELS = recorded.recording()["models"]


def test_similarity_is_the_cosine_of_two_turned_copies_of_a_vector():
    phases = np.random.default_rng(0).uniform(0, 7, 8)
    vector = np.column_stack([np.cos(phases), np.sin(phases)]).ravel()
    distances = np.array([1, 30, 5000])
    cosines = rope.rotate(vector, 7 + distances) @ rope.rotate(vector, 7) / 8
    assert recorded.similarity(sinusoidal.frequencies(16), distances) == pytest.approx(cosines)


@pytest.mark.parametrize(("middle", "first", "last"), [(1, 1, 1), (10, 8, 12), (1000, 800, 1200)])
def test_the_mean_nearby_is_a_plain_mean(middle, first, last):
    speeds = sinusoidal.frequencies(16)
    plain = np.cos(np.outer(np.arange(first, last + 1), speeds)).mean()
    assert recorded.similarity_nearby(speeds, np.array([middle])) == pytest.approx([plain])


def test_the_head_is_gpt2s_best_at_the_previous_word_and_needs_position():
    shares = np.array(MODELS["gpt2"]["shares"])
    assert np.unravel_index(shares.argmax(), shares.shape) == (4, 11)
    assert shares.max() == pytest.approx(0.999, abs=0.001)
    for sentence in recorded.sentences():
        weights = recorded.head_weights(sentence)
        np.testing.assert_allclose(weights.sum(axis=-1), 1, atol=0.006)
        assert not np.triu(weights, 1).any()
        faded, *_, whole = recorded.on_previous_word(weights)
        assert faded < 0.6 * whole
        assert whole < 0.7 if sentence.startswith("one two") else whole > 0.99


@pytest.mark.parametrize("model", MODELS)
def test_the_words_surprise_adds_up_to_the_passages(model):
    for fault, passage in itertools.product(recorded.faults(model), range(4)):
        reading = recorded.reading(model, fault, passage)
        assert len(reading.words) == len(reading.surprise)
        assert " ".join(reading.words).startswith(reading.opening)
        total = MODELS[model]["faults"][fault]["nats"][passage]
        assert sum(reading.surprise) == pytest.approx(total, abs=0.15)


@pytest.mark.parametrize("model", MODELS)
def test_faults_that_differ_by_half_keep_their_order_on_other_samples_of_the_passages(model):
    samples = np.random.default_rng(0).integers(16, size=(1000, 16))
    nats = {
        name: np.array(f["nats"])[samples].sum(1) for name, f in MODELS[model]["faults"].items()
    }
    for milder, worse in itertools.permutations(nats, 2):
        if recorded.perplexity(model, worse) > 1.5 * recorded.perplexity(model, milder):
            assert (nats[worse] > nats[milder]).mean() > 0.99


def test_a_shift_ruins_gpt2_mostly_through_row_0_and_leaves_rope_alone():
    assert recorded.harm("gpt2", "shift-1") > 10
    assert recorded.harm("gpt2", "shift-rest") ** 2 < recorded.harm("gpt2", "shift-100")
    assert np.ptp(list(recorded.by_start("smollm2").values())) < 0.05
    rounded = recorded.by_start("smollm2", bfloat16=True)
    assert min(start for start in rounded if rounded[start] > 1.01 * rounded[0]) == 300


def test_nearby_rows_of_gpt2_are_alike():
    rows = learned.table("gpt2")[1:140]
    rows = rows / np.linalg.norm(rows, axis=1, keepdims=True)
    assert np.median((rows[1:] * rows[:-1]).sum(axis=1)) > 0.99
