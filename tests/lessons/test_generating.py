"""Each sentence of /Generating, at every setting. tests/analysis/test_batches.py has the maths."""

from types import SimpleNamespace

import numpy as np
import pytest

from pe_core import attention
from pe_core.lab import SCHEMES, characters, model, trained
from pe_core.lessons.generating import maths as lesson

TEXT = "my noble lord,"
ADDED = {"raw", "sinusoidal", "learned", "gpt2"}
EVERY = {*SCHEMES, "gpt2", "smollm2"}


def results(text, row):
    return SimpleNamespace(changes=lesson.changes(SCHEMES, text, row), real=lesson.recorded(row))


def cached(new_ids):
    return results(TEXT, lesson.cached(14, 8, new_ids))


def padded(n_pads, skip):
    return results(" " * n_pads + "my lord,", lesson.padded(8, n_pads, skip))


def packed(*switches):
    return results("O Romeomy lord", lesson.packed(7, 7, *switches))


def windowed(size, keep):
    return results(TEXT, lesson.windowed(14, size, keep))


def changed(found):
    return {name for name, change in found.changes.items() if change >= lesson.SAME}


def perplexities(found):
    return np.array([real.perplexity for real in found.real.values()])


@pytest.mark.parametrize(
    ("found", "expected"),
    [
        (lambda: cached("next"), [11.7, 7.9]),
        (lambda: cached("zero"), [936, 48.6]),
        (lambda: padded(5, False), [445, 10.3]),
        (lambda: padded(5, True), [16.0, 10.3]),
        (lambda: packed(True, True), [16.0, 10.3]),
    ],
)
def test_the_recordings_agree_with_an_earlier_separate_run_of_transformers(found, expected):
    assert perplexities(found()) == pytest.approx(expected, rel=0.007)


@pytest.mark.parametrize("new_ids", lesson.NEW_IDS)
@pytest.mark.parametrize("scheme", SCHEMES)
def test_new_tokens_fed_together_get_the_guesses_of_one_at_a_time(scheme, new_ids):
    row, weights = lesson.cached(14, 8, new_ids), trained.weights(scheme)
    caches = [attention.Cache() for _ in range(model.N_LAYERS)]
    for place, chances in enumerate(lesson.guesses(scheme, TEXT, row)):
        token, ids = characters.tokens(TEXT[place]), row.ids[: place + 1]
        run = model.forward(weights, token, scheme, ids=ids, caches=caches)
        assert lesson.change(np.exp(run.log_probabilities[0]), chances) < lesson.SAME


def test_only_the_right_id_leaves_a_cached_output_alone():
    assert not changed(cached("next"))
    assert changed(cached("zero")) == changed(cached("stuck")) == EVERY - {"none"}
    assert cached("stuck").real["gpt2"].perplexity < cached("zero").real["gpt2"].perplexity / 50


@pytest.mark.parametrize("n_pads", lesson.PADS[1:])
def test_counted_pads_change_the_added_tables_alone(n_pads):
    assert changed(padded(n_pads, False)) == ADDED
    assert not changed(padded(n_pads, True))


def test_packing_needs_both_switches_unless_a_model_uses_offsets():
    assert changed(packed(False, False)) == EVERY
    assert changed(packed(False, True)) == ADDED
    assert not changed(packed(True, True))
    assert (perplexities(packed(False, False)) < 1.2 * perplexities(packed(True, True))).all()


def test_most_of_gpt2s_loss_from_a_later_start_is_the_loss_of_row_0():
    for found in [*(padded(n, False) for n in lesson.PADS[1:]), packed(False, True)]:
        gpt2 = found.real["gpt2"]
        assert gpt2.with_row_0 / gpt2.plain_perplexity < (gpt2.perplexity / gpt2.with_row_0) ** 0.5


@pytest.mark.parametrize("size", lesson.WINDOWS)
def test_only_the_first_token_mends_a_window_and_only_in_the_real_models(size):
    none, first, second = (windowed(size, keep) for keep in lesson.KEPT)
    assert (2 * perplexities(first) < np.minimum(perplexities(none), perplexities(second))).all()
    assert all(
        none.changes[scheme] - first.changes[scheme] < 0.06 for scheme in {*SCHEMES} - {"none"}
    )


def ids_alone_against_neither(values):
    neither, ids_alone = packed(False, False).changes, packed(True, False).changes
    worse = {name for name in EVERY if ids_alone[name] > 2 * neither[name]}
    return "No, it is much worse" if worse == EVERY - {"none"} else "It is about"


def most_helpful_token(values):
    best = min(lesson.KEPT, key=lambda keep: perplexities(windowed(8, keep)).max())
    return f"The {best}"


KEYS = {
    "Predict: a bug": lambda values: "Yes" if "rope" in changed(cached("zero")) else "No",
    "Predict: the pads": lambda values: changed(padded(3, False)) == ADDED and "Models that add",
    "Predict: you start": ids_alone_against_neither,
    "Predict: the window": most_helpful_token,
}
