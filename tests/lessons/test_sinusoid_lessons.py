"""The helpers behind the Explorer, Wavelengths, Similarity and Rotation, and their sentences."""

import math

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from pytest import approx

from pe_core import sinusoidal
from pe_core.analysis import comparison, consecutive, hands, shifting
from pe_core.lessons import wavelengths as by_hand

widths = st.integers(1, 64).map(lambda n_pairs: 2 * n_pairs)
bases = st.floats(2, 1e8)
layouts = st.sampled_from(sinusoidal.LAYOUTS)


def landmarks(d_model, base=10_000):
    dots = consecutive.similarity(comparison.SEARCH_LIMIT + 1, d_model, base=base)
    return comparison.landmarks(dots)


@given(st.integers(-100, 10**9), st.integers(1, 200), widths, bases, layouts)
def test_the_quick_table_is_the_formula(first, n_pos, d_model, base, layout):
    plain = sinusoidal.encode(first + np.arange(n_pos), d_model, base=base, layout=layout)
    quick = consecutive.encode(first, n_pos, d_model, base=base, layout=layout)
    np.testing.assert_allclose(quick, plain, atol=1e-6)


@given(st.integers(1, 500), widths, bases)
def test_the_quick_curve_is_the_formula(n_offsets, d_model, base):
    plain = sinusoidal.similarity(np.arange(n_offsets), d_model, base=base)
    np.testing.assert_allclose(
        consecutive.similarity(n_offsets, d_model, base=base), plain, atol=1e-9
    )


@given(widths, bases)
def test_the_loop_is_the_formula(d_model, base):
    plain = sinusoidal.encode(range(5), d_model, base=base)
    np.testing.assert_allclose(by_hand.encode_with_loops(5, d_model, base), plain, atol=1e-12)


@given(st.integers(0, 10**4), st.integers(0, 1023), widths, bases, layouts)
def test_a_cells_steps_lead_to_its_value(pos, column, d_model, base, layout):
    cell = by_hand.cell(pos, column % d_model, d_model, base=base, layout=layout)
    assert cell.angle == approx(pos / base ** (2 * cell.pair / d_model))
    assert cell.value == approx(getattr(math, cell.function)(cell.angle))


@given(widths, bases)
def test_pair_0_takes_2_pi_and_no_pair_reaches_2_pi_times_the_base(d_model, base):
    wavelengths = sinusoidal.wavelengths(d_model, base=base)
    assert wavelengths[0] == approx(math.tau)
    assert wavelengths[-1] < math.tau * base
    assert (sinusoidal.wavelengths(d_model, base=base / 1.5)[1:] < wavelengths[1:]).all()


def test_the_slowest_pairs():
    assert [round(sinusoidal.wavelengths(d)[-1]) for d in (8, 64, 512)] == [6283, 47117, 60611]
    assert hands.unfinished(512, 512) == 133
    assert hands.row_length(512) == approx(np.linalg.norm(sinusoidal.encode(10**9, 512))) == 16


@given(widths, st.integers(1, 8))
def test_spread_pairs_are_distinct_and_real(d_model, count):
    pairs = hands.spread(d_model, count).tolist()
    assert pairs == sorted(set(pairs) & set(range(d_model // 2)))
    assert len(pairs) == min(count, d_model // 2)


def test_every_round_of_the_game_has_one_answer():
    readings = {hands.game_readings(pos) for pos in range(hands.GAME_POSITIONS)}
    assert len({(round(fast, 1), slow) for fast, slow in readings}) == hands.GAME_POSITIONS
    for seed in range(50):
        pos, angles, tokens_per_radian = hands.game(seed)
        assert angles * tokens_per_radian == approx([pos, pos])
        assert angles[1] < math.tau < angles[0]


@given(widths, bases, st.integers(-300, 300))
def test_measures_agree_with_the_rows(d_model, base, offset):
    a, b = sinusoidal.encode([17, 17 + offset], d_model, base=base)
    expected = [a @ b, a @ b / (a @ a), np.linalg.norm(a - b)]
    for name, value in zip(comparison.MEASURES, expected, strict=True):
        least, most = comparison.extremes(d_model, name)
        assert comparison.at_offset(offset, d_model, name, base=base) == approx(value, abs=1e-6)
        assert least - 1e-9 <= value <= most + 1e-9
    assert comparison.by_pair(offset, d_model, base=base).sum() == approx(a @ b, abs=1e-9)


def test_the_matrix_and_the_built_up_curve_agree_with_the_rows():
    rows = sinusoidal.encode(range(20), 16)
    assert comparison.matrix(consecutive.similarity(20, 16)) == approx(rows @ rows.T)
    newest, so_far = comparison.built_up(20, 3, 16, base=10_000)
    assert so_far == approx(rows[:, :6] @ rows[0, :6], abs=1e-5)
    assert newest == approx(rows[:, 5], abs=1e-5)


def test_further_is_not_always_less_alike():
    cosines = [comparison.at_offset(k, 8, "cosine") for k in (1, 3, 6, 63)]
    assert cosines == approx([0.884, 0.491, 0.946, 0.948], abs=5e-4)
    assert comparison.at_offset(10, 8, "cosine") < cosines[-1]
    assert [landmarks(d).first_rise for d in (64, 128, 512)] == [6, 12, 44]
    assert comparison.by_pair(44, 8)[0] > 0.999


def test_similarity_turns_negative_and_a_larger_base_is_not_always_safer():
    assert [landmarks(d).first_negative for d in (8, 64, 128, 512)] == [91, 725, 1707, 3284]
    assert [landmarks(128, base).first_negative for base in (4300, 5000)] == [1077, 864]
    assert landmarks(512, 10**8).first_negative is None


def test_a_larger_base_brings_neighbours_closer():
    distances = [comparison.at_offset(1, 64, "distance", base=b) for b in (100, 1e4, 1e6)]
    assert distances == approx([1.95, 1.47, 1.28], abs=5e-3)


def test_left_and_right_look_alike_and_far_positions_get_confused():
    assert sinusoidal.similarity([3, -3], 8) == approx([1.964890] * 2, abs=1e-6)
    distances = [comparison.at_offset(k, 8, "distance") for k in (6283, 1)]
    assert distances == approx([0.186, 0.964], abs=5e-4)
    assert landmarks(8).most_confusable > 1000


@pytest.mark.parametrize(("pos", "bound"), [(20, 1e-14), (10**9, 1e-6)])
def test_the_shift_is_exact_to_rounding(pos, bound):
    assert shifting.shift(pos, 10, 64).error < bound


def test_the_textbook_signs_move_backwards():
    assert shifting.shift(20, 10, 64, textbook=True).rotated == approx(sinusoidal.encode(10, 64))


def test_sine_alone_has_no_fixed_factor_and_the_pair_has_a_fixed_mix():
    assert shifting.sine_factors([1, 2, 3], 1) == approx([1.08, 0.16, -5.36], abs=5e-3)
    _, predicted, later = shifting.sines_ahead(np.arange(50), 7)
    assert predicted == approx(later)


def test_a_block_nears_the_identity_by_where_its_hand_ends_not_by_how_far_it_turns():
    gaps = np.linalg.norm(sinusoidal.shift_blocks(44, 64) - np.eye(2), ord=2, axis=(1, 2))
    start, end = sinusoidal.encode([20, 64], 64).reshape(2, -1, 2)
    assert gaps == approx(np.linalg.norm(end - start, axis=1))
    assert gaps[0] < 0.02 < 1 < gaps[1]  # although pair 0 turns the furthest


@pytest.mark.parametrize(("offset", "half_turns", "slack"), [(22, 7, 0.01), (710, 226, 1e-4)])
def test_near_a_multiple_of_pi_one_factor_comes_close_but_is_not_exact(offset, half_turns, slack):
    now, _, later = shifting.sines_ahead(np.arange(1, 129), offset)
    assert later == approx((-1) ** half_turns * now, abs=slack)
    assert np.ptp(shifting.sine_factors([1, 2, 3], offset)) > slack
