"""The shipped tables against their checkpoints, and what the lessons say about them."""

import numpy as np
import pytest
from reference import CASES, assert_matches, cases

from pe_core import learned, sinusoidal
from pe_core.analysis import anatomy
from pe_core.lessons.images_and_audio import maths

FLOAT16 = 2**-11  # the most that rounding changes a value, as a share of it
MODELS = {source.checkpoint: model for model, source in learned.SOURCES.items()}
WHISPER = next(case for case in CASES if case["id"] == "sinusoid/whisper-tiny-checkpoint")


def rows_of(case):
    return learned.table(MODELS[case["source"]["checkpoint"]])[case["params"].get("first_row", 0) :]


@cases("learned", "entries")
def test_entries(case):
    p, table = case["params"], rows_of(case)
    assert list(table.shape) == p["shape"][-2:]
    assert [table.min(), table.max()] == pytest.approx([p["min"], p["max"]], rel=FLOAT16)
    assert_matches(table[np.ix_(p["rows"], p["columns"])], case | {"rtol": FLOAT16})


@cases("learned", "row_norms")
def test_row_lengths(case):
    ours = anatomy.lengths(rows_of(case))[case["params"]["rows"]]
    assert_matches(ours, case | {"rtol": FLOAT16})


@cases("learned", "pca_cumulative_variance")
def test_principal_components(case):
    share = anatomy.components(rows_of(case)).share
    assert_matches(share[np.subtract(case["params"]["components"], 1)], case)


@cases("learned", "mean_cosine_at_offset")
def test_cosine_by_offset(case):
    assert_matches(anatomy.by_offset(rows_of(case)).mean[case["params"]["offsets"]], case)


def test_sources_are_the_references_and_are_documented():
    readme = learned.path("gpt2").with_name("README.md").read_text(encoding="utf-8")
    real = [case["source"] for case in CASES if case["kind"] == "learned" or case is WHISPER]
    assert {(s["checkpoint"], s["revision"], s["tensor"]) for s in real} == {
        *learned.SOURCES.values()
    }
    assert all(part in readme for source in learned.SOURCES.values() for part in source)


def test_the_files_are_small_float16():
    files = [learned.path(model) for model in learned.SOURCES]
    assert {np.load(file).dtype for file in files} == {np.dtype("<f2")}
    assert sum(file.stat().st_size for file in files) < 4.2e6


def test_unknown_models_and_writes_are_refused():
    with pytest.raises(ValueError, match=r"model must be one of 'gpt2'.*'llama'"):
        learned.table("llama")
    with pytest.raises(ValueError, match="read-only"):
        learned.table("gpt2")[0] = 0


def test_gpt2_leaves_most_columns_nearly_empty_and_its_ends_are_outliers():
    table = learned.table("gpt2")
    assert anatomy.busiest_columns(table)[1][63] > 0.98
    lengths = anatomy.lengths(table)
    assert lengths[0] > 1.8 * lengths[1:].max() and lengths[-1] < lengths[:-1].min() / 20


def test_gpt2_is_nearly_a_helix_past_its_first_rows():
    x, y, z = anatomy.components(learned.table("gpt2")).path[64:1000].T
    turns = np.unwrap(np.arctan2(y, x)) / (2 * np.pi)
    assert abs(turns[-1] - turns[0]) == pytest.approx(2, abs=0.15)
    steady = np.corrcoef([np.arange(len(z)), turns, z])[0, 1:]
    assert (abs(steady) > 0.95).all()  # it turns and it climbs at a near constant rate
    assert np.hypot(x, y).std() < 0.2 * np.hypot(x, y).mean()


def test_the_waves_that_each_model_chose():
    gpt2, bert, vit = (
        anatomy.spectrum(learned.table(model)).strongest(2) for model in ("gpt2", "bert", "vit")
    )
    assert gpt2.wavelengths.tolist() == [512, 1024] and gpt2.share.sum() > 0.8
    assert bert.share.sum() < 0.11
    assert round(vit.wavelengths[1]) == 14
    for direction in anatomy.components(learned.table("bert")).path.T[:2]:
        assert anatomy.spectrum(direction[:, None]).share.max() < 1 / 3


def test_the_offsets_that_the_links_point_to():
    gpt2, bert, vit = (anatomy.by_offset(learned.table(m)).mean for m in ("gpt2", "bert", "vit"))
    assert gpt2.argmin() == 780 and gpt2[780] < -0.6
    assert bert[10] < bert[1] / 3
    assert vit[14] > vit[2] + 0.3


def test_bert_has_a_seam_at_128():
    table = learned.table("bert")
    drops = -np.diff(anatomy.lengths(table))
    assert drops[1:].argmax() + 2 == 128
    # By how its cosines vary with the offset, the first block of 128 rows is the odd one out.
    first, *later = (anatomy.by_offset(block[1:-1]).mean[:64] for block in np.split(table, 4))
    typical = np.mean(later, axis=0)
    assert np.linalg.norm(first - typical) > 1.5 * np.linalg.norm(later - typical, axis=1).max()


def test_vits_main_directions_follow_the_row_of_patches():
    path = anatomy.components(learned.table("vit")).path[1:]
    within_rows = path.reshape(14, 14, 3).var(axis=1).mean(axis=0)
    assert (within_rows < 0.05 * path.var(axis=0)).all()


def test_whispers_table_is_its_checkpoints():
    assert_matches(
        learned.table("whisper")[WHISPER["params"]["positions"]], WHISPER | {"atol": 1e-7}
    )


def test_whispers_table_is_the_formula_in_its_own_convention_alone():
    own, *others = (maths.differences(name).max() for name in maths.CONVENTIONS)
    assert f"{own:.1e}" == "2.4e-04"
    assert own < FLOAT16 / 2 * 1.001  # half the gap between float16 values just under 1
    assert min(others) > 1.9
    assert learned.table("whisper").shape == (maths.N_POS, maths.D_MODEL)


def test_whispers_periods_show_in_its_stored_table():
    sines = learned.table("whisper")[:, : maths.D_MODEL // 2]
    upward_crossings = ((sines[:-1] < 0) & (sines[1:] >= 0)).sum(axis=0)
    np.testing.assert_allclose(upward_crossings, 30 // maths.wavelengths(), atol=1)
    assert maths.n_turning(30) == np.count_nonzero(upward_crossings) == 114
    assert maths.wavelengths()[0] == pytest.approx(sinusoidal.wavelengths(2)[0] / 50)


def test_gpt2s_two_main_directions_are_one_wave_a_quarter_turn_apart():
    waves = np.fft.rfft(anatomy.components(learned.table("gpt2")).path[:, :2], axis=0)
    assert abs(waves).argmax(axis=0).tolist() == [2, 2]
    assert abs(np.angle(waves[2, 0] / waves[2, 1], deg=True)) == pytest.approx(90, abs=10)
