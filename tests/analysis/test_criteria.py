import itertools
import math

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from pe_core.analysis import criteria, designs


def scores(table, **options):
    return {score.name: score for score in criteria.measure(table, **options)}


@pytest.mark.parametrize("n_pos", [16, 32, 100, 256])
@pytest.mark.parametrize("d_model", [8, 16, 64])
@pytest.mark.parametrize(
    ("name", "failures"),
    [
        ("raw index", {"bounded", "shift is linear"}),
        ("index / length", {"independent of length", "shift is linear"}),
        ("binary digits", {"smooth", "shift is linear"}),
        ("one sine", {"distinct", "shift is linear"}),
        ("full sinusoid", set()),
    ],
)
def test_what_each_design_fails(name, failures, n_pos, d_model):
    design = designs.DESIGNS[name]
    measured = criteria.measure(design(n_pos, d_model), longer=design(2 * n_pos, d_model))
    assert {score.name for score in measured if not score.passed} == failures


def test_binary_digits_run_out():
    assert scores(designs.binary_digits(16, 4))["distinct"].passed
    assert "0 and 16, are 0 of" in scores(designs.binary_digits(17, 4))["distinct"].evidence


def test_a_failure_names_its_positions():
    found = scores([[0, 0], [0.1, 0], [0.2, 0], [0.2, -3], [0.1, 0], [0, 0.1]])
    assert found["bounded"].finding == "Position 3 reaches a size of 3."
    assert found["distinct"].finding == "Positions 1 and 4 collide."
    assert found["smooth"].finding == "It jumps from position 3 to 4."


@given(st.integers(3, 20), st.integers(1, 6), st.integers(0, 99))
def test_distances_agree_with_a_plain_loop(n_pos, d_model, seed):
    table = np.random.default_rng(seed).normal(size=(n_pos, d_model))
    distances = [math.dist(a, b) for a, b in itertools.combinations(table, 2)]
    steps = [math.dist(a, b) for a, b in itertools.pairwise(table)]
    measured = scores(table)
    assert measured["distinct"].value == pytest.approx(min(distances) / np.median(steps))
    typical = np.sqrt(np.mean(np.square(distances)))
    assert measured["smooth"].value == pytest.approx(max(steps) / typical)


def test_noise_is_not_linear_however_well_a_wide_matrix_fits_it():
    noise = np.random.default_rng(0).normal(size=(200, 64))
    assert scores(noise)["shift is linear"].passed is False
    assert scores(noise[:30])["shift is linear"].passed is None


def test_any_linear_recurrence_passes():
    turn, _ = np.linalg.qr(np.random.default_rng(0).normal(size=(6, 6)))
    table = [np.linalg.matrix_power(turn, pos)[0] for pos in range(40)]
    assert scores(table)["shift is linear"].value < 1e-9


@given(st.integers(1, 300), st.integers(1, 256))
def test_the_sinusoid_never_fails_to_shift(n_pos, n_pairs):
    assert scores(designs.sinusoid(n_pos, 2 * n_pairs))["shift is linear"].passed is not False


@pytest.mark.filterwarnings("error")
def test_extreme_tables():
    assert [score.passed for score in criteria.measure([[0.5]])] == [True, None, None, None, None]
    assert scores(np.zeros((9, 3)))["distinct"].passed is False
    assert scores(np.arange(9)[:, None] * 1e300)["distinct"].value == pytest.approx(1)


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: criteria.measure([1, 2]), r"table must be of shape .* not \(2,\)"),
        (lambda: criteria.measure([[np.nan]]), "table must be finite"),
        (lambda: criteria.measure([[1]], longer=[[1]]), "longer must be .* more rows"),
        (lambda: designs.sinusoid(0, 8), "n_pos must be a whole number"),
    ],
)
def test_bad_arguments(call, message):
    with pytest.raises(ValueError, match=message):
        call()


@pytest.mark.parametrize(
    ("rate", "n_pos", "closest"), [(1, 32, (0, 1)), (0.25, 128, (0, 1)), (-1, 64, (62, 63))]
)
def test_the_closest_rows_are_found_among_values_of_very_different_sizes(rate, n_pos, closest):
    table = np.exp(rate * np.arange(n_pos))[:, None].repeat(16, axis=1)
    assert criteria.measure(table)[1].rows == closest
