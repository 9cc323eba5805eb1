"""Legal settings of the sinusoid, for property tests."""

from hypothesis import strategies as st

widths = st.integers(1, 64).map(lambda n_pairs: 2 * n_pairs)
bases = st.floats(2, 1e8)
layouts = st.sampled_from(["interleaved", "sin-then-cos", "cos-then-sin"])
