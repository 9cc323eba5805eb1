import numpy as np
from hypothesis import given
from hypothesis import strategies as st
from strategies import bases, layouts, widths

from pe_core import sinusoidal
from pe_core.analysis import consecutive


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
