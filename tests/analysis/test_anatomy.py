"""The measurements, on tables whose answers are known."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from pe_core import learned, sinusoidal
from pe_core.analysis import anatomy
from pe_core.lessons.learned_tables import maths


def noise(n_pos, d_model):
    return np.random.default_rng(1).normal(size=(n_pos, d_model))


def test_a_sinusoid_has_no_band():
    for curve in anatomy.by_offset(sinusoidal.encode(np.arange(50), 16)):
        np.testing.assert_allclose(curve, sinusoidal.similarity(np.arange(50), 16) / 8)


def test_the_band_holds_at_least_80_percent_of_the_pairs():
    table = noise(60, 5)
    _, low, high = anatomy.by_offset(table)
    for offset in range(1, 60):
        pairs = anatomy.cosines(table).diagonal(offset)
        inside = np.mean((low[offset] <= pairs) & (pairs <= high[offset]))
        assert 0.8 <= inside < 0.8 + 2 / len(pairs)


def test_centred_cosines_ignore_what_every_row_shares():
    table = noise(9, 4)
    np.testing.assert_allclose(
        anatomy.cosines(table + np.arange(4), 2, centred=True),
        anatomy.cosines(table - table.mean(axis=0))[2],
    )


def test_components_agree_with_the_svd():
    table = noise(40, 6)
    u, s, _ = np.linalg.svd(table - table.mean(axis=0), full_matrices=False)
    path, share = anatomy.components(table)
    np.testing.assert_allclose(abs(path), abs(u * s)[:, :3], atol=1e-10)
    np.testing.assert_allclose(share, (s**2).cumsum() / (s**2).sum())


@given(st.floats(0, 180))
def test_two_views_at_right_angles_hold_the_whole_path(degrees):
    path = noise(5, 3)
    seen = np.column_stack([anatomy.view(path, degrees), anatomy.view(path, degrees + 90)[:, 1]])
    np.testing.assert_allclose(anatomy.lengths(seen), anatomy.lengths(path))


def test_the_spectrum_shares_out_the_variance():
    pos = np.arange(64)
    table = np.column_stack([5 + 2 * np.sin(2 * np.pi * pos / 16), (-1.0) ** pos])  # variances 2, 1
    top = anatomy.spectrum(table).strongest(2)
    assert top.wavelengths.tolist() == [16, 2]
    np.testing.assert_allclose(top.share, [2 / 3, 1 / 3])


def test_the_miss_is_that_of_an_explicit_ridge_matrix():
    rows, fitted, scored = noise(130, 8).cumsum(axis=0), np.arange(40), np.arange(40, 60)
    here = rows[fitted]
    penalty = maths.DAMPING * (here**2).sum(axis=1).mean() * np.eye(8)
    misses = maths.misses(rows, fitted, scored)
    for offset, miss in zip(maths.OFFSETS, misses, strict=True):
        change = np.linalg.solve(here.T @ here + penalty, here.T @ (rows[fitted + offset] - here))
        there = rows[scored + offset]
        error = np.linalg.norm(rows[scored] @ (np.eye(8) + change) - there)
        assert miss == pytest.approx(error / np.linalg.norm(there - rows[scored]))


def test_wide_noise_fits_its_own_positions_and_no_others():
    rows, starts = noise(200, 768), np.arange(100)
    assert maths.misses(rows, starts, starts).max() < 0.01
    assert maths.shift_tests(rows).gaps.min() > 0.9


@pytest.mark.parametrize("model", ["gpt2", "bert", "vit"])
def test_real_tables_shift_better_than_shuffled_and_worse_than_the_formula(model):
    table = learned.table(model)
    twin = sinusoidal.encode(np.arange(len(table)), 768)
    real, control, formula = (
        maths.shift_tests(rows).gaps for rows in (table, maths.table(model, "shuffled"), twin)
    )
    assert (real[2:] < control[2:] - 0.2).all()
    assert formula.max() < 0.03 < real.min()
    assert maths.shift_tests(twin).far_half[-1] > 0.9  # half does not reveal the exact matrix
