import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from reference import assert_matches, cases

from pe_core import relative


@cases("t5_bucket")
def test_reference(case):
    p = case["params"]
    ours = relative.t5_buckets(
        np.arange(p["first"], p["last"] + 1),
        n_buckets=p["num_buckets"],
        max_distance=p["max_distance"],
        bidirectional=p["bidirectional"],
    )
    assert_matches(ours, case)


@given(st.integers(2, 64), st.integers(33, 500))
def test_causal_buckets_rise_with_distance_and_end_in_the_last(n_buckets, max_distance):
    buckets = relative.t5_buckets(
        [*range(0, -max_distance - 1, -1), -(10**12)],
        n_buckets=n_buckets,
        max_distance=max_distance,
        bidirectional=False,
    )
    assert (np.diff(buckets) >= 0).all()
    assert buckets[[0, -2, -1]].tolist() == [0, n_buckets - 1, n_buckets - 1]


@given(st.integers(1, 40), st.booleans())
def test_t5_bias_looks_up_each_head_at_key_minus_query(n_pos, bidirectional):
    table = np.arange(64).reshape(2, 32)
    bias = relative.t5_bias(table, n_pos, bidirectional=bidirectional)
    for query in range(n_pos):
        buckets = relative.t5_buckets(np.arange(n_pos) - query, bidirectional=bidirectional)
        np.testing.assert_array_equal(bias[:, query], [buckets, buckets + 32])


@given(st.integers(0, 8), st.integers(1, 20), st.integers(1, 20))
def test_shifting_both_words_leaves_shaws_vector_alone(clip, n_pos, shift):
    table = np.random.default_rng(0).normal(size=(2 * clip + 1, 4))
    shifted = relative.shaw_keys(table, n_pos + shift)[shift:, shift:]
    np.testing.assert_array_equal(shifted, relative.shaw_keys(table, n_pos))


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: relative.t5_buckets([1, 1.5]), "key_minus_query must be whole numbers, not 1.5"),
        (lambda: relative.t5_buckets([np.nan]), "key_minus_query must be finite"),
        (lambda: relative.t5_buckets([1], n_buckets=3), "n_buckets must be .* at least 4, not 3"),
        (lambda: relative.t5_buckets([1], max_distance=8), "max_distance .* at least 9, not 8"),
        (lambda: relative.shaw_rows([1], clip=-1), "clip must be .* at least 0, not -1"),
        (lambda: relative.shaw_keys(np.ones((4, 2)), 3), r"table's shape must be.*\(4, 2\)"),
    ],
)
def test_bad_arguments(call, message):
    with pytest.raises(ValueError, match=message):
        call()


def test_a_decoder_looks_back_more_finely():
    offsets = np.arange(-200, 1)
    both, causal = (relative.t5_buckets(offsets, bidirectional=way) for way in (True, False))
    assert offsets[both == both[offsets == -10]].tolist() == [-11, -10, -9, -8]
    assert offsets[causal == causal[offsets == -10]].tolist() == [-10]
    assert (len(set(both)), len(set(causal))) == (16, 32)
