import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from reference import assert_matches, cases

from pe_core import rope, sinusoidal

vectors = st.builds(
    lambda seed, n_pairs: np.random.default_rng(seed).normal(size=(2, 2 * n_pairs)),
    st.integers(0, 2**32),
    st.integers(1, 64),
)
positions = st.floats(-1e5, 1e5)
pairings = st.sampled_from(rope.PAIRINGS)


@cases("rope", "rotate")
def test_reference(case):
    p = case["params"]
    ours = rope.rotate(case["inputs"]["q"], p["positions"], base=p["base"], pairing=p["layout"])
    assert_matches(ours, case)


@given(vectors, positions, positions, positions, pairings)
def test_shifting_both_words_leaves_the_score_alone(x, m, n, shift, pairing):
    here = rope.rotate(x, [m, n], pairing=pairing)
    there = rope.rotate(x, [m + shift, n + shift], pairing=pairing)
    assert here[0] @ here[1] == pytest.approx(there[0] @ there[1], abs=1e-8)


@given(vectors, positions, pairings)
def test_turning_keeps_the_length_and_can_be_undone(x, pos, pairing):
    turned = rope.rotate(x, pos, pairing=pairing)
    np.testing.assert_allclose(np.linalg.norm(turned, axis=1), np.linalg.norm(x, axis=1))
    np.testing.assert_allclose(rope.rotate(turned, -pos, pairing=pairing), x, atol=1e-12)


@given(vectors, positions)
def test_the_pairings_differ_by_a_reordering_of_columns(x, pos):
    order = np.r_[0 : x.shape[1] : 2, 1 : x.shape[1] : 2]
    halves = rope.rotate(x[:, order], pos, pairing="half-split")
    np.testing.assert_allclose(halves, rope.rotate(x, pos)[:, order], atol=1e-12)


def test_a_worked_score():
    for m, n in [(5, 2), (105, 102)]:
        score = rope.rotate([1, 2, 3, 4], m) @ rope.rotate([4, 3, 2, 1], n)
        assert score == pytest.approx(-0.760002, abs=1e-6)


def test_halved_frequencies_are_halved_positions():
    x = np.random.default_rng(0).normal(size=(2, 3, 5, 8))
    slowed = rope.rotate(x, np.arange(5), frequencies=sinusoidal.frequencies(8) / 2)
    np.testing.assert_allclose(slowed, rope.rotate(x, np.arange(5) / 2))


def test_float32_stays_float32_without_losing_far_positions():
    x = np.arange(8, dtype=np.float32)
    turned = rope.rotate(x, 1e9 + 1)
    assert turned.dtype == np.float32
    np.testing.assert_allclose(turned, rope.rotate(x.tolist(), 1e9 + 1), atol=1e-5)


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: rope.rotate([1, 2, 3], 0), "d_head must be even.*3"),
        (lambda: rope.rotate(1, 0), r"x's shape must be \(..., d_head\), not \(\)"),
        (lambda: rope.rotate("ab", 0), "x must be finite numbers"),
        (lambda: rope.rotate([1, 2], np.nan), "positions must be finite.*nan"),
        (lambda: rope.rotate(np.ones((3, 2)), [0, 1]), r"one for each row, \(3,\), not \(2,\)"),
        (lambda: rope.rotate([1, 2], 0, base=-1), "base must be .* above 0, not -1"),
        (lambda: rope.rotate([1, 2], 0, pairing="neox"), "pairing must be one of.*'neox'"),
        (lambda: rope.rotate([1, 2], 0, frequencies=[1, 2]), "one for each pair"),
    ],
)
def test_bad_arguments(call, message):
    with pytest.raises(ValueError, match=message):
        call()
