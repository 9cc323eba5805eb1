import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from reference import assert_matches, cases

from pe_core import sinusoidal

widths = st.integers(1, 128).map(lambda n_pairs: 2 * n_pairs)
bases = st.floats(2, 1e8)
positions = st.floats(-1e5, 1e5)


@cases("sinusoid")
def test_reference(case):
    p = case["params"]
    rows = np.array(p["positions"])
    ours = sinusoidal.encode(
        rows + p["position_offset"],
        p["d_model"],
        base=p["base"],
        layout=p["layout"],
        spacing=p["spacing"],
    )
    ours[np.isin(rows, p.get("zeroed_positions", []))] = 0
    assert_matches(ours, case)


@given(widths, bases, positions, positions)
def test_one_matrix_shifts_every_position(d_model, base, pos, offset):
    here, there = sinusoidal.encode([pos, pos + offset], d_model, base=base)
    matrix = sinusoidal.shift_matrix(offset, d_model, base=base)
    np.testing.assert_allclose(matrix @ here, there, atol=1e-9)


@given(widths, bases, positions, st.sampled_from(sinusoidal.LAYOUTS))
def test_the_norm_never_changes(d_model, base, pos, layout):
    row = sinusoidal.encode(pos, d_model, base=base, layout=layout)
    assert np.linalg.norm(row) == pytest.approx((d_model / 2) ** 0.5)


@given(widths, bases, positions, positions)
def test_similarity_depends_on_the_offset_alone(d_model, base, pos, offset):
    here, there = sinusoidal.encode([pos, pos + offset], d_model, base=base)
    assert sinusoidal.similarity(offset, d_model, base=base) == pytest.approx(
        here @ there, abs=1e-8
    )


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: sinusoidal.shift_matrix(1, 7), "d_model must be even.*7"),
        (lambda: sinusoidal.shift_matrix([1, 2], 8), "offset must be one number"),
        (lambda: sinusoidal.similarity([1], 7), "d_model must be even.*7"),
        (lambda: sinusoidal.similarity([np.inf], 8), "offsets must be finite.*inf"),
        (lambda: sinusoidal.encode([1], 8, base=0), "base must be .* above 0, not 0"),
        (lambda: sinusoidal.encode([1], 8, base=np.nan), "base must be.*nan"),
        (lambda: sinusoidal.encode([1], 3, spacing="endpoint"), "d_model must be at least 4"),
        (lambda: sinusoidal.columns(-2), "d_model must be a whole number.*-2"),
        (lambda: sinusoidal.columns("8"), "d_model must be a whole number.*'8'"),
        (lambda: sinusoidal.wavelengths(8, spacing=None), "spacing must be one of.*None"),
        (lambda: sinusoidal.angles(None, 8), "positions must be finite"),
        (lambda: sinusoidal.encode([1], 0), "d_model must be a whole number"),
        (lambda: sinusoidal.encode([1], 8.5), "d_model must be a whole number.*8.5"),
        (lambda: sinusoidal.encode([np.nan], 8), "positions must be finite"),
        (lambda: sinusoidal.encode([10**400], 8), "positions must be finite"),
        (lambda: sinusoidal.encode([1], 8, layout="split"), "layout must be one of.*'split'"),
    ],
)
def test_what_has_no_answer_is_refused(call, message):
    with pytest.raises(ValueError, match=message):
        call()
