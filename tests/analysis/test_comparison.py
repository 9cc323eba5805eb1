import numpy as np
from hypothesis import given
from hypothesis import strategies as st
from pytest import approx
from strategies import bases, widths

from pe_core import sinusoidal
from pe_core.analysis import comparison, consecutive


def landmarks(d_model, base=10_000):
    dots = consecutive.similarity(comparison.SEARCH_LIMIT + 1, d_model, base=base)
    return comparison.landmarks(dots)


@given(widths, bases, st.integers(-300, 300))
def test_measures_agree_with_the_rows(d_model, base, offset):
    a, b = sinusoidal.encode([17, 17 + offset], d_model, base=base)
    expected = [a @ b, a @ b / (a @ a), np.linalg.norm(a - b)]
    for name, value in zip(comparison.MEASURES, expected, strict=True):
        least, most = comparison.extremes(d_model, name)
        assert comparison.at_offset(offset, d_model, name, base=base) == approx(value, abs=1e-6)
        assert least - 1e-9 <= value <= most + 1e-9
    assert comparison.by_pair(offset, d_model, base=base).sum() == approx(a @ b, abs=1e-9)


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


def test_the_matrix_agrees_with_the_rows():
    rows = sinusoidal.encode(range(20), 16)
    assert comparison.matrix(consecutive.similarity(20, 16)) == approx(rows @ rows.T)
