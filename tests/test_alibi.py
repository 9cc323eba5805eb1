import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from reference import assert_matches, cases

from pe_core import alibi, attention


@cases("alibi", "slopes")
def test_reference_slopes(case):
    assert_matches(alibi.slopes(case["params"]["num_heads"]), case)


@cases("alibi", "bloom_bias")
def test_reference_bias(case):
    """BLOOM adds slope * key: ours, but for a constant in each row, which softmax ignores."""
    p = case["params"]
    last_row = alibi.bias(p["length"], p["num_heads"])[:, -1]
    assert_matches(last_row - last_row[:, :1], case)
    theirs = attention.softmax(np.array(case["values"]))
    np.testing.assert_allclose(attention.softmax(last_row), theirs, atol=1e-6)


@given(st.integers(1, 40), st.integers(1, 20), st.integers(1, 20))
def test_shifting_both_words_leaves_the_bias_alone(n_heads, n_pos, shift):
    shifted = alibi.bias(n_pos + shift, n_heads)[:, shift:, shift:]
    np.testing.assert_array_equal(shifted, alibi.bias(n_pos, n_heads))


@pytest.mark.parametrize("bad", [0, -4, 2.5, "8", True])
def test_bad_counts(bad):
    with pytest.raises(ValueError, match="n_heads must be a whole number of at least 1"):
        alibi.slopes(bad)
    with pytest.raises(ValueError, match="n_pos must be a whole number of at least 1"):
        alibi.bias(bad, 8)


def test_heads_past_a_power_of_two_start_steep_again():
    for n_heads in range(1, 129):
        slopes, power = alibi.slopes(n_heads), 2 ** (n_heads.bit_length() - 1)
        rises = np.flatnonzero(np.diff(slopes) > 0) + 1
        assert rises.tolist() == ([power] if power < n_heads else [])
        assert slopes.argmax() == power % n_heads
