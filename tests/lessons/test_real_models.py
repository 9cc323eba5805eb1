"""The statements and answer keys of /Real_models, against the recording and arithmetic."""

import itertools
import math

import numpy as np
import pytest

from pe_core import learned, rope, sinusoidal
from pe_core.configs import files
from pe_core.lessons.real_models import maths as recorded
from pe_core.ui import blocks, links, recording

MODELS = recorded.recording()["models"]


def what_happens(values):
    model = MODELS[values["subject"]]
    before, after = (sum(model["faults"][fault]["nats"]) for fault in ("none", values["fault"]))
    extra = (after - before) / sum(model["n_tokens"])
    if extra > math.log(10):
        return "It grows more than 10"
    return "It grows 1.5 to 10" if extra > math.log(1.5) else "Almost nothing"


KEYS = {
    "A pair turns 0.001 radians": lambda values: math.degrees(4.096) / 360,
    "Suppose that a head shares": lambda values: 100 * math.exp(0) / (4 * math.exp(0)),
    "GPT-2 now": what_happens,
    "SmolLM2 now": what_happens,
}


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
    rounded = recorded.by_start("smollm2", "bfloat16")
    assert min(start for start in rounded if rounded[start] > 1.01 * rounded[0]) == 300


def test_the_head_needs_row_0_and_works_when_the_other_rows_are_equal():
    for sentence in recorded.sentences():
        first, rest, equal = (
            recorded.on_previous_word(recorded.head_weights(sentence, rows))
            for rows in ("first", "rest", "equal")
        )
        assert first[0] < 0.2 and rest[0] < 0.6
        assert equal[0] > 0.95 * equal[-1]


def test_row_0_explains_most_of_gpt2s_harm_and_the_first_token_none_of_smollm2s():
    for fault in ("shuffled", "missing"):
        assert recorded.harm("gpt2", f"{fault}-rest") ** 4 < recorded.harm("gpt2", fault)
        ratio = recorded.harm("smollm2", f"{fault}-rest") / recorded.harm("smollm2", fault)
        assert 0.9 < ratio < 1.1
    moved, kept = recorded.by_start("gpt2"), recorded.by_start("gpt2", "shifted-rest")
    assert all(kept[start] < moved[start] / 20 for start in list(moved)[1:])


def test_distance_counts_the_columns_that_do_not_turn():
    (chart,) = recording.record("/Real_models?scene=distance&model=pythia-70m").of_kind(
        blocks.Chart
    )
    dots = chart.figure["data"][0]
    turning = np.cos(np.outer(dots["x"], 10_000 ** -(np.arange(8) / 8))).sum(axis=1)
    np.testing.assert_allclose(dots["y"], (turning + 24) / 32)


def test_the_bars_show_each_layers_window_and_rope():
    def bars(model):
        (chart,) = recording.record(f"/Real_models?scene=layers&model={model}").of_kind(
            blocks.Chart
        )
        return {t["name"]: (t["x"].tolist(), set(t["y"])) for t in chart.figure["data"]}

    assert bars("gemma-3-12b") == {
        "RoPE, base 10,000": ([n for n in range(48) if n % 6 != 5], {1024}),
        "RoPE, base 1,000,000": (list(range(5, 48, 6)), {131_072}),
    }
    assert bars("smollm3-3b")["no RoPE"] == (list(range(3, 36, 4)), {65_536})


@pytest.mark.parametrize("scene", ["wavelengths", "layers", "distance", "stretched"])
@pytest.mark.parametrize(
    "config",
    [
        {"model_type": "newcomer", "rope_theta": 1e4, "head_dim": 8, "num_hidden_layers": 2},
        {"model_type": "newcomer", "rope": True},
        {"model_type": "llama", "rope_scaling": {"type": "magic"}},
        {"model_type": "bamba"},
    ],
)
def test_a_config_that_is_partly_not_known_says_so_in_every_scene(scene, config):
    page = recording.record(f"/Real_models?scene={scene}&model=config&config={files.pack(config)}")
    assert page.of_kind(blocks.Note)
    assert "not known" in page.text.lower() or scene in ("distance", "stretched")


@pytest.mark.parametrize(
    ("settings", "shared"),
    [
        ("model=gpt2", set()),
        ("model=config", {"config"}),
        ("beside=earlier", {"earlier"}),
        ("scene=broken&model=config", set()),
    ],
)
def test_a_pasted_config_is_kept_in_the_lesson_and_shared_only_while_shown(settings, shared):
    packed = files.pack({"model_type": "llama"})
    page = recording.record(f"/Real_models?{settings}&config={packed}&earlier={packed}")
    assert links.in_use(page).keys() & {"config", "earlier"} == shared
    assert links.kept(page)["config"] == packed


def test_nearby_rows_of_gpt2_are_alike():
    rows = learned.table("gpt2")[1:140]
    rows = rows / np.linalg.norm(rows, axis=1, keepdims=True)
    assert np.median((rows[1:] * rows[:-1]).sum(axis=1)) > 0.99
