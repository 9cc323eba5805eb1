import math

import pytest
from hypothesis import given
from hypothesis import strategies as st

from pe_core.teaching import marking, typed


@pytest.mark.parametrize(
    ("text", "values"),
    [
        ("6.3", [6.3]),
        (" 6,28 ", [6.28]),
        ("0,186", [0.186]),
        ("6 283", [6283]),
        ("6\u202f283,5", [6283.5]),
        ("6'283", [6283]),
        ("1,000,000", [1e6]),
        ("1.000.000", [1e6]),
        ("1,234.5", [1234.5]),
        ("1.234,5", [1234.5]),
        ("6,283", [6283, 6.283]),
        ("6.283", [6.283]),
        ("−0.99", [-0.99]),
        ("1e9", [1e9]),
        ("10**-2", [0.01]),
        ("2π", [math.tau]),
        ("2 * pi", [math.tau]),
        ("pi/2", [math.pi / 2]),
        ("1/16", [0.0625]),
        *[(text, []) for text in ["", "-", "nan", "inf", "1e999", "9^999", "1/0", "6 28", "1,2,3"]],
    ],
)
def test_readings(text, values):
    assert typed.readings(text) == pytest.approx(values)


@given(st.text("0123456789,. -e/^pi*", max_size=12) | st.text())
def test_anything_typed_gives_finite_readings(text):
    assert all(map(math.isfinite, typed.readings(text)))


@given(st.floats(allow_nan=False, allow_infinity=False))
def test_our_own_spelling_reads_back(value):
    assert typed.readings(typed.spell(value)) == [value]


def test_a_count_must_be_exact_and_has_no_decimal_reading():
    assert marking.mark("6,283", 6283, {}).right
    assert not marking.mark("6284", 6283, {}).right


def test_an_ambiguous_number_is_never_guessed():
    assert marking.mark("6,283", math.tau, {}) == (
        False,
        "That could mean 6283 or 6.283. Type the one that you mean.",
    )
