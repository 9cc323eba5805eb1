"""Right code that looks unusual, and wrong code that looks nearly right."""

import numpy as np
import pytest

from pe_core import alibi, check, stretching


def angles(positions, d, base=10_000):
    return np.outer(positions, base ** -(np.arange(0, d, 2) / d))


def waves(angle):
    return np.stack([np.sin(angle), np.cos(angle)], -1).reshape(len(angle), -1)


def table(n, d):
    return waves(angles(range(n), d))[:, :d]


def halves(x, positions):
    a, b = np.split(x, 2, axis=-1)
    angle = angles(positions, x.shape[-1])
    return np.hstack([a * np.cos(angle) - b * np.sin(angle), a * np.sin(angle) + b * np.cos(angle)])


def whole_pairs_only(n, d):
    pe = table(n, d)
    pe[:, d // 2 * 2 :] = 0
    return pe


@pytest.mark.parametrize(
    ("f", "verdict", "findings"),
    [
        (lambda n, d: table(n, d) / n, "mistake", ["depends-on-size", "scaled"]),
        (lambda n, d: table(n, d) / d**0.5, "convention", ["scaled"]),
        (lambda n, d: angles(range(n), d).repeat(2, axis=1), "undecided", []),
        (lambda n, d: np.cos(angles(range(n), d).repeat(2, axis=1)), "undecided", []),
        (lambda n, d: table(n, d)[::-1], "undecided", ["wrong-positions"]),
        (whole_pairs_only, "paper", []),
    ],
)
def test_functions(f, verdict, findings):
    found = check.function(f)
    assert (found.verdict, found.findings) == (verdict, findings)


def test_a_function_may_make_a_cache_if_that_is_meant():
    assert check.function(lambda n, d: np.cos(angles(range(n), d)), kind="rope")


def test_a_rotation_may_turn_the_last_columns():
    found = check.rotation(lambda x, at: np.hstack([x[:, :48], halves(x[:, 48:], at)]))
    assert (found.ok, found.pairing, found.base) == (True, "half-split", 10_000)
    assert "48 to 63 of 64" in found.headline


def test_a_rotation_may_return_its_columns_in_another_order():
    found = check.rotation(lambda x, at: halves(np.hstack([x[:, ::2], x[:, 1::2]]), at))
    assert (found.ok, found.pairing, found.offset_only) == (True, "interleaved", True)


def test_dividing_by_the_length_is_not_linear_stretching():
    assert check.rotation(lambda x, at: halves(x, at / len(at))).findings[0] == "depends-on-size"
    cache = np.exp(1j * angles(np.arange(200) / 200, 64))
    assert check.diagnose(cache).findings == ["position-over-length"]
    assert check.diagnose(np.exp(1j * angles(np.arange(16) / 16, 64))).stretching == "linear"


@pytest.mark.parametrize("start", [4090, 9000, 20_000])
def test_two_caches_late_in_a_text_keep_their_order(start):
    angle = np.tile(angles(range(start, start + 8), 24), 2)
    found = check.diagnose((np.cos(angle), np.sin(angle)))
    assert (found.ok, found.first_position) == (True, start)


def test_very_many_wrong_cells_are_given_as_a_share():
    pe = table(3000, 128)
    pe[:, 96:] = 2
    found = check.diagnose(pe)
    assert found.first_wrong == (0, 96)
    assert "Wrong cells: about 25% of 384,000" in str(found)


def test_a_base_of_three_digits_must_end_in_5():
    verdicts = [check.diagnose(waves(angles(range(64), 64, b))).verdict for b in (125e3, 284e3)]
    assert verdicts == ["convention", "undecided"]


def test_float32_does_not_excuse_everything_far_out():
    positions = np.arange(1_900_000, 1_900_016)
    angle = angles(positions, 64)
    assert check.diagnose(waves(angle).astype(np.float32), positions=positions)
    angle[5, 0] += 0.4
    assert not check.diagnose(waves(angle).astype(np.float32), positions=positions)


def test_a_scaled_table_is_held_to_the_rounding_of_its_small_cells():
    pe = (table(50, 64) * 8).astype(np.float16)
    assert check.diagnose(pe)
    pe[4, 62] += 0.004  # a cell near 0.004, where float16 keeps steps of 0.000004
    assert check.diagnose(pe).first_wrong == (4, 62)


def test_a_table_with_few_right_cells_and_no_waves_is_near_nothing():
    pe = table(64, 64)
    spoiled = np.random.default_rng(0).random(pe.shape) < 0.6
    found = check.diagnose(np.where(spoiled, 0.5, pe))
    assert (found.verdict, found.kind) == ("unknown", None)


def test_a_base_that_nobody_would_choose_is_not_said_to_be_meant():
    misplaced_bracket = np.exp(np.arange(16) * -(np.log(10_000) / 16 - 1))
    report = str(check.diagnose(waves(np.outer(range(50), misplaced_bracket))))
    assert f"{misplaced_bracket[1]:.4f}" in report
    assert "base 10,000" in report
    assert not any(words in report for words in ("What was meant", "888", "minus sign"))
    assert "What was meant" not in str(check.diagnose(waves(np.radians(angles(range(50), 8, 707)))))


def test_yarn_at_half_steps_is_not_linear_stretching():
    steps = np.arange(50) / 2
    angle = np.outer(steps, stretching.yarn(64, factor=4, trained_length=4096))
    found = check.diagnose((np.cos(angle), np.sin(angle)))
    assert (found.verdict, found.stretching) == ("undecided", "yarn")
    assert check.diagnose((np.cos(angle), np.sin(angle)), positions=steps)


@pytest.mark.parametrize("distance", [np.arange(20.0), -abs(np.arange(20.0) - np.c_[:20])])
@pytest.mark.parametrize(("slope", "verdict"), [(1 / 256, "convention"), (2**-0.25, "undecided")])
def test_one_heads_bias_is_alibi(distance, slope, verdict):
    found = check.diagnose(slope * distance[None, None], kind="alibi")
    assert (found.verdict, found.kind, found.d_model) == (verdict, "alibi", 1)


def test_the_slopes_that_differ_are_the_ones_shown():
    slopes = np.append(alibi.slopes(8), alibi.slopes(4) * 2)
    assert "8, 9, 10, 11, with 0.5, 0.125," in str(check.diagnose(slopes, kind="alibi"))
