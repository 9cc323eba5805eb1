import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from reference import assert_matches, cases

from pe_core import sinusoidal, stretching

methods = st.sampled_from(stretching.METHODS)
widths = st.integers(1, 128).map(lambda n_pairs: 2 * n_pairs)
bases = st.floats(2, 1e8)
lengths = st.integers(1, 100_000)


@cases("rope", "inv_freq")
def test_reference(case):
    p = case["params"]
    method = {"default": "linear", "dynamic": "dynamic-ntk"}.get(p["rope_type"], p["rope_type"])
    options = {
        "base": p["base"],
        "factor": p.get("factor", 1),
        "trained_length": p.get("original_max_position_embeddings", p["max_position_embeddings"]),
    }
    if method == "dynamic-ntk":
        ours = stretching.dynamic_ntk(p["head_dim"], length=p["seq_len"], **options)
    else:
        ours = stretching.frequencies(method, p["head_dim"], **options)
    assert_matches(ours, case)
    gain = stretching.gain(method, factor=options["factor"])
    assert gain == pytest.approx(case["attention_factor"])


@given(methods, widths, bases, lengths, st.just(1) | st.floats(1, 64))
def test_no_hand_speeds_up_or_slows_by_more_than_the_factor(method, d_head, base, length, factor):
    ours = stretching.frequencies(method, d_head, factor=factor, trained_length=length, base=base)
    slowing = sinusoidal.frequencies(d_head, base=base) / ours
    assert slowing.min() >= 1 - 1e-12
    assert slowing.max() <= factor + 1e-9
    assert (np.diff(slowing) > -1e-9).all()


def test_dynamic_ntk_waits_until_the_text_outgrows_training():
    ours = stretching.dynamic_ntk(8, length=10, trained_length=64, factor=4)
    np.testing.assert_array_equal(ours, sinusoidal.frequencies(8))


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"method": "ntk"}, "method must be one of.*'ntk'"),
        ({"d_head": 7}, "d_head must be even.*7"),
        ({"factor": 0.5}, "factor must be at least 1, not 0.5"),
        ({"factor": np.inf}, "factor must be a finite number"),
        ({"trained_length": 0}, "trained_length must be a whole number"),
        ({"base": 1}, "base must be above 1"),
    ],
)
def test_bad_arguments(change, message):
    good = {"method": "yarn", "d_head": 8, "factor": 2, "trained_length": 64}
    with pytest.raises(ValueError, match=message):
        stretching.frequencies(**good | change)
