"""The sentences of the page, checked against the shipped models and measurements."""

import math
from functools import cache
from pathlib import Path

import numpy as np
import pytest

from pe_core import lab, sinusoidal, stretching
from pe_core.analysis import hands
from pe_core.lab import measure, model, reading, results, trained
from pe_core.lessons.longer_than_training import maths, pictures
from pe_core.lessons.rope import maths as rope_maths
from pe_core.ui import blocks, recording


def by_seed(scheme, start, stop, **options):
    return measure.perplexity(results.curve(scheme, **options)[:, start:stop])


def slowing(method, factor):
    return rope_maths.slowing(method, factor, model.D_HEAD, trained_length=lab.TRAINED_LENGTH)


def growth(scheme, start=256, stop=512, **options):
    return by_seed(scheme, start, stop, **options) / by_seed(scheme, 32, 64, **options)


@pytest.mark.parametrize("scheme", ["alibi", "t5", "shaw"])
def test_alibi_t5_and_shaw_still_work_at_512(scheme):
    assert growth(scheme, 496, 512).max() < 1.1


@pytest.mark.parametrize("scheme", ["sinusoidal", "rope", "none", "raw"])
def test_defined_at_512_is_not_useful_at_512(scheme):
    assert np.isfinite(results.curve(scheme)).all()
    assert growth(scheme).min() > 3


def test_no_encoding_fails_more_slowly():
    others = [growth(scheme, 64, 256).min() for scheme in ("sinusoidal", "rope", "raw")]
    assert growth("none", 64, 256).max() < min(others)


def test_rope_holds_at_first():
    assert growth("rope", 64, 80).max() < 1.05


def test_the_learned_table_ties_with_the_sinusoid_and_then_stops():
    assert results.curve("learned").shape[1] == len(trained.weights("learned")["table"]) == 64
    ours = [results.between(results.curve(scheme), 32, 64) for scheme in ("learned", "sinusoidal")]
    assert abs(ours[0] - ours[1]) < np.ptp(by_seed("sinusoidal", 32, 64))


def test_far_rows_have_new_angles_and_the_old_length():
    lengths = np.linalg.norm(sinusoidal.encode(np.arange(512), model.D_MODEL), axis=1)
    np.testing.assert_allclose(lengths, hands.row_length(model.D_MODEL))
    assert measure.arcs(500, model.D_MODEL)[1].any()


@pytest.mark.parametrize(("width", "base"), [(16, 10_000), *((64, b) for b in trained.BASES)])
def test_the_grey_is_what_training_saw(width, base):
    swept, _ = measure.arcs(0, width, base=base)
    assert (swept < 2 * np.pi).sum() == hands.unfinished(64, width, base=base)
    assert not any(measure.arcs(pos, width, base=base)[1].any() for pos in range(64))
    assert (measure.arcs(64, width, base=base)[1] == (swept < 2 * np.pi)).all()


def test_at_base_10_every_angle_is_familiar_but_the_row_is_new():
    assert hands.unfinished(64, 64, base=10) == 0
    rows = sinusoidal.encode(np.arange(512), 64, base=10)
    nearest = np.linalg.norm(rows[66:, None] - rows[:64], axis=-1).min()
    assert nearest > 2 * np.linalg.norm(rows[1] - rows[0])


@pytest.mark.parametrize("base", trained.BASES)
def test_all_three_bases_fail(base):
    assert growth("sinusoidal", base=base).min() > 5


@pytest.mark.parametrize("factor", results.FACTORS)
@pytest.mark.parametrize("method", stretching.METHODS)
def test_stretching_has_a_price_and_only_linear_slows_the_fastest_hand(method, factor):
    price = by_seed("rope", 32, 64, stretch=method, factor=factor) / by_seed("rope", 32, 64)[0]
    assert price.min() > (2 if method == "linear" else 1)
    assert slowing(method, factor)[0] == (factor if method == "linear" else 1)


def test_twice_the_length_is_nearly_free():
    stretched = by_seed("rope", 0, 128, stretch="dynamic-ntk", factor=2)
    assert stretched.item() < 1.05 * by_seed("rope", 0, 64)[0]


def test_dynamic_ntk_is_that_of_a_config_with_factor_8_and_does_best():
    assert slowing("dynamic-ntk", 8)[-1] == pytest.approx(8 * 512 / 64 - (8 - 1))
    far = {m: by_seed("rope", 256, 512, stretch=m, factor=8).item() for m in stretching.METHODS}
    assert min(far, key=far.get) == "dynamic-ntk"
    text = recording.record("/Longer_than_training?scene=stretch&method=Dynamic NTK").text
    assert "from 46.2 to 8.9" in text.replace("*", "") and "57" in text


def test_the_three_that_last_look_least_far():
    outcomes = maths.outcomes()
    lasting = {scheme for scheme, found in outcomes.items() if found.perplexity < 6}
    assert lasting == {"alibi", "t5", "shaw"}
    assert all((found.far_share < 0.3) == (s in lasting) for s, found in outcomes.items())


def test_t5_learned_to_push_far_keys_down_and_fails_without_it():
    learnt, *_, highest = maths.raised_biases()
    assert (learnt.argmax(axis=1) == 1).all() and (learnt[:, -1] == learnt.min(axis=1)).all()
    np.testing.assert_allclose(highest - learnt, np.tile(12 * (np.arange(64) >= 27), (4, 1)), 1e-5)
    shares, perplexities = np.transpose(maths.raised_outcomes())
    assert (np.diff(shares) > 0).all() and (np.diff(perplexities) > 0).all()
    assert maths.raised_outcomes()[0] == pytest.approx(maths.outcomes()["t5"])
    assert perplexities[9] > 4 * perplexities[0]


def test_nothing_gives_the_result_away_before_a_guess():
    before = recording.record("/Longer_than_training", folds=True)
    assert not list(before.of_kind(blocks.Table))
    assert max(max(trace["x"]) for trace in before.figures[0]["data"]) == 64
    guess = {before.questions[0].name: next(iter(before.questions[0].options))}
    after = recording.record("/Longer_than_training", fields=guess, folds=True)
    assert len(list(after.of_kind(blocks.Table))) == 1


def test_layers_count_from_0_on_screen_and_keep_their_meaning_in_links():
    page = recording.record("/Longer_than_training?scene=text&scheme=RoPE&layer=2")
    assert page.controls["layer"].options["2"] == "1"
    maps = lab.attention_maps("rope", lab.PASSAGE[:-1])[1].mean(axis=0)
    assert f"{np.tril(maps, -64).sum() / len(maps[64:]):.1%}" in page.text


def drawn_text(text, scheme="ALiBi"):
    link = f"/Longer_than_training?scene=text&scheme={scheme}"
    return recording.record(link, fields={"passage": text}).figures[0]["data"]


def test_text_that_the_learned_model_cannot_read_is_grey():
    cells, grey, letters = drawn_text("to be " * 20, "Learned")
    is_grey = grey["z"][letters["y"], letters["x"] + 1] == 1
    assert np.flatnonzero(~is_grey).tolist() == list(range(1, 65))
    assert np.isfinite(cells["z"]).sum() == 64


def test_a_joined_emoji_stays_whole():
    family = "👨\u200d👩\u200d👧"
    assert drawn_text(f"a {family} b")[-1]["text"] == ["a", " ", family, " ", "b"]
    assert maths.unseen_symbols(f"a {family} b") == [family]


def test_t5_looks_near_and_rope_loses_its_place():
    assert reading.read("t5", lab.PASSAGE).far_share() < 0.01
    assert reading.read("rope", lab.PASSAGE, layer=1).far_share() > 0.5


def test_the_models_are_about_a_thousandth_of_gpt2():
    assert trained.n_weights("none") == pytest.approx(124e6 / 1000, rel=0.2)


def test_a_reading_is_the_losses_and_maps_of_the_public_functions():
    text = lab.PASSAGE[:100]
    found = reading.read("shaw", text, layer=2, head=1)
    np.testing.assert_allclose(found.losses, lab.losses("shaw", text))
    np.testing.assert_allclose(found.attention, lab.attention_maps("shaw", text[:-1])[2, 1])


def test_a_readings_perplexity_leaves_out_unknown_characters():
    found = reading.read("alibi", "éto é")
    assert found.perplexity(0, 64) == pytest.approx(np.exp(found.losses[:3].mean()))
    assert found.perplexity(3, 64) is None
    assert found.perplexity(64, 512) is None
    assert found.far_share() is None


def test_each_character_sits_on_its_own_loss():
    found = reading.read("alibi", lab.PASSAGE)
    cells, _, letters = pictures.surprise(lab.PASSAGE, found.losses, found.unknown)["data"]
    assert "".join(letters["text"]) == lab.PASSAGE.replace("\n", "↵")
    np.testing.assert_allclose(cells["z"][letters["y"][1:], letters["x"][1:]], found.losses)


def test_every_curve_fits_the_fixed_axis():
    low, high = 10 ** np.array(pictures.perplexity({}, title="")["layout"]["yaxis"]["range"])
    for name, curve in results.stored().items():
        if name.startswith("by-position"):
            bands = results.in_bands(curve)[1]
            assert low < bands.min() < bands.max() < high, name


def test_at_base_10_million_most_hands_barely_moved():
    swept, _ = measure.arcs(0, model.D_MODEL, base=10**7)
    assert np.median(swept) < np.radians(2)


@pytest.mark.parametrize("factor", results.FACTORS)
@pytest.mark.parametrize("method", ["linear", "dynamic-ntk", "yarn", "llama3"])
def test_every_stretch_raises_the_loss_inside_the_training_length(method, factor):
    stretched = results.curve("rope", stretch=method, factor=factor)
    assert stretched[0, 32:64].mean() > results.curve("rope")[0, 32:64].mean()


RESULTS = Path(__file__).parents[2] / "pe_core" / "data" / "lab" / "results.npz"


@cache
def survivors():
    """Those whose loss at the last 16 positions is within a tenth of their loss in training."""
    with np.load(RESULTS) as file:
        names = ("sinusoidal", "rope", "none", "alibi", "t5", "shaw")
        curves = {name: file[f"by-position/{name}"] for name in names}
    return [name for name, c in curves.items() if c[:, -16:].mean() < 1.1 * c[:, 32:64].mean()]


def does_base_10_work(values):
    def row(pos):
        return [f(pos / 10 ** (i / 32)) for i in range(32) for f in (math.sin, math.cos)]

    same_length = math.isclose(math.hypot(*row(500)), math.hypot(*row(5)))
    nearest = min(math.dist(row(500), row(pos)) for pos in range(64))
    with np.load(RESULTS) as file:
        curve = file["by-position/sinusoidal-10"]
    fails = curve[:, -16:].mean() > 1.5 * curve[:, 32:64].mean()
    is_new = nearest > math.dist(row(0), row(1))
    return "No: the angles" if fails and same_length and is_new else "Yes"


KEYS = {
    "Which will still work": lambda values: {("alibi", "t5", "shaw"): "ALiBi, T5 and Shaw"}[
        tuple(survivors())
    ],
    "With base 10, every hand": does_base_10_work,
    "After linear stretching by 4": lambda values: 1 / 4,
}
