import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from reference import assert_matches, cases

from pe_core import sinusoidal, stretching

fixed_methods = st.sampled_from(["linear", "yarn", "llama3"])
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
    ours = stretching.frequencies(method, p["head_dim"], length=p.get("seq_len"), **options)
    assert_matches(ours, case)
    gain = stretching.gain(method, factor=options["factor"])
    assert gain == pytest.approx(case["attention_factor"])


@given(fixed_methods, widths, bases, lengths, st.just(1) | st.floats(1, 64))
def test_no_hand_speeds_up_or_slows_by_more_than_the_factor(method, d_head, base, length, factor):
    ours = stretching.frequencies(method, d_head, factor=factor, trained_length=length, base=base)
    slowing = sinusoidal.frequencies(d_head, base=base) / ours
    assert slowing.min() >= 1 - 1e-12
    assert slowing.max() <= factor + 1e-9
    assert (np.diff(slowing) > -1e-9).all()


@pytest.mark.parametrize(("factor", "length", "slowing"), [(8, None, 57), (1, 512, 8), (8, 128, 9)])
def test_dynamic_ntk_takes_its_factor_as_a_config_does(factor, length, slowing):
    ours = stretching.frequencies("dynamic-ntk", 4, factor=factor, trained_length=64, length=length)
    assert ours == pytest.approx([1, 0.01 / slowing])


def test_llama3_is_a_step_when_its_two_limits_meet():
    ours = stretching.llama3(4, factor=16, trained_length=64, fast_turns=1, slow_turns=1)
    assert ours == pytest.approx([1, 0.01 / 16])


@pytest.mark.parametrize(("length", "expected"), [(64, [1, 0.005]), (65, [0.5, 0.001])])
def test_longrope_changes_list_just_past_the_training_length(length, expected):
    lists = {"short_factors": [1, 2], "long_factors": [2, 10]}
    ours = stretching.longrope(4, **lists, length=length, trained_length=64)
    assert ours == pytest.approx(expected)


@pytest.mark.parametrize("bad", [[1], [1, 0], [[1, 2]], [1, "two"]])
def test_longrope_refuses_a_bad_list_even_while_it_uses_the_other(bad):
    with pytest.raises(ValueError, match="long_factors must be"):
        stretching.longrope(4, short_factors=[1, 1], long_factors=bad, length=1, trained_length=64)


def test_the_exported_code_makes_the_exported_frequencies():
    options = {"factor": np.float64(4), "trained_length": np.int64(64), "base": 100}
    export = stretching.export("Stretched", stretching.frequencies, "linear", 4, **options)
    names = {}
    exec(export.code, names)
    assert names["table"].tolist() == export.make().tolist() == [0.25, 0.025]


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
