from pathlib import Path

import numpy as np
import pytest

from pe_core import lab, stretching
from pe_core.lab import characters, measure, model, results, trained

HELD_OUT = (Path(__file__).parents[1] / "data" / "first_held_out_passage.txt").read_text(
    encoding="utf-8"
)
CURVES = [(scheme, {"base": base}) for scheme, base in trained.MODELS] + [
    ("rope", {"stretch": method, "factor": factor})
    for method in stretching.METHODS
    for factor in results.FACTORS
]


@pytest.mark.slow
@pytest.mark.parametrize(("scheme", "options"), CURVES, ids=str)
def test_the_shipped_weights_redo_the_first_passage_of_each_shipped_curve(scheme, options):
    by_passage = results.stored()[f"by-passage/{results.name(scheme, **options)}"]
    assert lab.losses(scheme, HELD_OUT, **options).mean() == pytest.approx(by_passage[0, 0], 1e-4)
    # The curve is the same table of losses, averaged the other way.
    by_position = results.curve(scheme, **options)
    np.testing.assert_allclose(by_position.mean(axis=1), by_passage.mean(axis=1))
    assert len(set(by_position[:, 0])) == (1 if "stretch" in options else len(trained.SEEDS))


@pytest.mark.slow
@pytest.mark.parametrize("name", [*lab.SCHEMES, *(f"t5-raised-{by}" for by in results.RAISES)])
def test_the_shipped_weights_redo_the_first_passage_of_the_far_attention(name):
    scheme, _, by = name.partition("-raised-")
    weights, tokens = trained.weights(scheme), characters.tokens(HELD_OUT)
    run = measure.run(
        measure.raise_far_bucket(weights, int(by)) if by else weights, tokens[:-1], scheme
    )
    maps = np.mean(run.attention, axis=(0, 1))
    far = [row[: max(query - 63, 0)].sum() for query, row in enumerate(maps)]
    stored = results.stored()
    assert np.mean(far) == pytest.approx(stored[f"far-by-passage/{name}"][0], abs=1e-5)
    assert stored[f"far/{name}"].mean() == pytest.approx(
        stored[f"far-by-passage/{name}"].mean(), 1e-4
    )
    if by:
        loss = measure.losses(run, tokens).mean()
        assert loss == pytest.approx(stored[f"by-passage/{name}"][0, 0], 1e-4)


@pytest.mark.parametrize("scheme", lab.SCHEMES)
def test_a_loss_depends_on_no_later_character(scheme):
    whole = lab.losses(scheme, lab.PASSAGE)
    np.testing.assert_allclose(lab.losses(scheme, lab.PASSAGE[:41]), whole[:40], atol=1e-3)


@pytest.mark.parametrize("scheme", lab.SCHEMES)
def test_the_next_characters_probabilities_sum_to_one(scheme):
    each = [lab.losses(scheme, "my lor" + last)[-1] for last in characters.ALPHABET + "é"]
    assert np.exp(-np.array(each)).sum() == pytest.approx(1, abs=1e-5)
    assert characters.ALPHABET[np.argmin(each)] == "d"


@pytest.mark.parametrize("scheme", lab.SCHEMES)
def test_the_forward_pass_stays_in_float32(scheme):
    run = model.forward(trained.weights(scheme), characters.tokens("To be"), scheme)
    assert run.log_probabilities.dtype == np.float32


def test_attention_maps_are_causal_weights():
    maps = lab.attention_maps("shaw", lab.PASSAGE[:100])
    np.testing.assert_allclose(maps.sum(axis=-1), 1, atol=1e-5)
    assert not np.triu(maps, 1).any()


@pytest.mark.parametrize("method", stretching.METHODS)
def test_stretching_by_one_changes_nothing(method):
    stretched = lab.losses("rope", lab.PASSAGE, stretch=method, factor=1)
    np.testing.assert_allclose(stretched, lab.losses("rope", lab.PASSAGE), atol=1e-4)


def test_unseen_characters_are_reported_and_keep_their_place():
    text = "Où 🙂 <b>\0\ud800 ù"
    assert lab.unseen(text) == ["ù", "🙂", "<", ">", "\0", "\ud800"]
    losses = lab.losses("alibi", text)
    assert len(losses) == len(text) - 1
    assert np.isfinite(losses).all()
    assert lab.unseen(lab.PASSAGE) == []


def test_the_longest_text_is_scored():
    assert np.isfinite(lab.losses("raw", "a" * lab.MAX_CHARACTERS)).sum() == lab.MAX_CHARACTERS - 1


def test_share_and_probe_find_a_planted_position_and_nothing_in_noise():
    noise = np.random.default_rng(0).normal(size=(400, 16, 50))
    planted = noise.copy()
    planted[..., 0] += np.arange(16)  # variance 21.25, beside 1 in each of 50 columns
    assert measure.position_share(planted) == pytest.approx(21.25 / 71.25, abs=0.01)
    assert measure.probe(planted) == pytest.approx(21.25 / 22.25, abs=0.01)
    assert measure.position_share(noise) < 0.01
    assert measure.probe(noise[:8]) < 0  # scored on what it was fitted to, it would be near 0.8


def test_bands_average_losses_before_raising_them():
    middles, perplexity = results.in_bands(np.log([[2, 8, 3, 3]]), 2)
    assert middles.tolist() == [0.5, 2.5]
    np.testing.assert_allclose(perplexity, [[4, 3]])


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: lab.losses("xpos", "To be"), "scheme must be one of 'none'.*'xpos'"),
        (lambda: lab.losses("rope", ""), "text's length must be 2 to 1,024 characters, not 0"),
        (lambda: lab.losses("rope", "a" * 1025), "text's length must be .*, not 1025"),
        (lambda: lab.losses("rope", b"To be"), "text must be a string"),
        (lambda: lab.losses("sinusoidal", "To be", base=7), "base must be one of 10000, 10, "),
        (lambda: lab.losses("rope", "To be", base=10), "base must be one of 10000, not 10"),
        (lambda: lab.losses("t5", "To be", stretch="yarn"), "stretch must be None unless"),
        (lambda: lab.losses("rope", "To be", stretch="ntk"), "stretch must be one of.*'ntk'"),
        (lambda: lab.losses("rope", "To be", stretch="yarn", factor=0.5), "factor must be at"),
        (lambda: results.curve("rope", stretch="yarn", factor=3), "factor must be one of 2, 4, 8"),
        (lambda: results.between(results.curve("learned"), 64, 128), "in 0 to 64"),
    ],
)
def test_bad_arguments(call, message):
    with pytest.raises(ValueError, match=message):
        call()
