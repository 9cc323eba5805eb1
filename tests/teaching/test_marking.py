import math
import subprocess
import sys
from decimal import ROUND_HALF_UP, Context, Decimal
from pathlib import Path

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
        ("1/2pi", [1 / math.tau]),
        (",5", [0.5]),
        ("6,28e3", [6280]),
        ("sin 2", [0.9092974268]),
        ("sin(0,5)", [0.4794255386]),
        ("√256", [16]),
        ("SQRT(256)", [16]),
        ("50/(2π)", [7.957747155]),
        ("10 000/4", [2500]),
        ("6.28 tokens", [6.28]),
        ("2π tokens", [math.tau]),
        ("8 Hz", [8]),
        ("8 times a second", [8]),
        ("0.25 rad/token", [0.25]),
        ("~6.3", [6.3]),
        ("about 6,3", [6.3]),
        ("position 20", [20]),
        ("57.3°", [57.3]),
        ("sin 3 / sin 2", [0.1551967529]),
        *[(text, [786_432]) for text in ["1024x768", "1024 X 768", "786432 more numbers"]],
        ("6 different outputs", [6]),
        ("24 positions apart", [24]),
        ("2π ≈ 6.28", [6.28]),
        ("sin 2 = 0,91", [0.91]),
        ("= 5", [5]),
        ("sin π/2", []),
        *[(text, []) for text in ["10k", "6 million", "sin 30°", "pos", "tokens", "1" * 81]],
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


def test_plain_numbers_load_no_parser():
    code = (
        "import sys; from pe_core.teaching import typed;"
        "print(typed.readings('-2.5'), typed.readings('10,000'), 'lark' in sys.modules)"
    )
    root = Path(__file__).parents[2]
    out = subprocess.check_output([sys.executable, "-c", code], cwd=root, encoding="utf-8")
    assert out.strip() == "[-2.5] [10000.0, 10.0] False"


@pytest.mark.parametrize(
    ("answer", "right", "wrong"),
    [
        (math.sin(2), ["0.91", "0.909", "0.9093", "sin 2"], ["0.92", "0.9", "0.912", "1"]),
        (math.tau, ["6.3", "6.28", "2*3.14", "2π"], ["6.4", "6.2", "6", "6.32"]),
        (50 / math.tau, ["8", "8.0", "7.96", "50/6.28"], ["7.9", "8.1"]),
        (math.sin(0.01), ["0.01", "0.010", "0.0099998"], ["0.0099", "0"]),
        (0.125, ["0.12", "0.13", "1/8"], ["0.1", "0.124"]),
        (10.0, ["10"], ["9.6", "10.4"]),
        (math.sin(math.pi), ["0"], ["0.001"]),
    ],
)
def test_roundings(answer, right, wrong):
    assert [text for text in right + wrong if marking.mark(text, answer).right] == right


@given(st.floats(1e-4, 1e7), st.sampled_from([1, -1]), st.integers(2, 12))
def test_every_correct_rounding_is_right_here_and_in_homework(size, sign, figures):
    answer = sign * size
    rounded = Context(figures, ROUND_HALF_UP).create_decimal(Decimal(answer))
    assert marking.mark(str(rounded), answer).right
    assert marking.mark(marking.shown(answer), answer).right
    assert abs(float(rounded) - answer) <= marking.tolerance(answer) <= 0.0501 * size
    assert not marking.mark(str(answer * 1.06), answer).right


def test_an_answer_read_off_a_picture_has_a_margin():
    right = [marking.mark(text, 20, {}, within=0.1).right for text in ["17.9", "18", "22", "23"]]
    assert right == [False, True, True, False]


@pytest.mark.parametrize(
    ("text", "answer", "options", "remark"),
    [
        ("0.8", math.sin(1), {}, "2 significant figures"),
        ("13.9", 14, {}, "a whole number"),
        ("3.14", 4, {}, "Not quite."),
        ("0.912", math.sin(2), {}, "rounding"),
        ("6.2", math.tau, {}, "rounding"),
        ("6.37", math.tau, {}, "Not quite."),
        ("0.5", math.sin(0.5), {"angle": 0.5}, "That is the angle. Now take its sine"),
        ("2", math.cos(2), {"angle": 2}, "take its cosine"),
        ("0.035", math.sin(2), {"angle": 2}, "degrees"),
        ("-0.42", math.sin(2), {"angle": 2}, "That is the cosine"),
        ("14.3", 0.25, {}, "degrees"),
        ("7.28", 1.0, {"turn": math.tau}, "whole turn"),
        ("14", 20, {"turn": math.tau}, "whole turn"),
        ("-0.91", math.sin(2), {}, "sign"),
        ("360", math.tau, {"mistakes": {360: "The page's own."}}, "The page's own."),
        ("3", math.sin(2), {"angle": 2}, "Not quite."),
    ],
)
def test_a_likely_slip_gets_its_own_remark(text, answer, options, remark):
    mark = marking.mark(text, answer, **options)
    assert not mark.right
    assert remark in mark.remark


def test_the_hint_holds_no_number():
    assert not set(marking.mark("no idea", math.tau).remark) & set("0123456789π")
