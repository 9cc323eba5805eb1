import contextlib
import math
import random

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from pe_core import formula, sinusoidal

pytestmark = pytest.mark.filterwarnings("error")


@pytest.mark.parametrize(
    "angle",
    [
        "pos / 10000^(2i/d)",
        "POS / 10,000 ** (2*I/D)",
        "pos × 1e4^(−2i ÷ d)",
        "pos np.exp(-np.log(10_000) · 2(j//2)/d)",
    ],
)
@pytest.mark.parametrize(("n_pos", "d_model"), [(1, 1), (50, 7), (512, 512)])
def test_the_papers_formula_is_the_papers_table(angle, n_pos, d_model):
    typed = formula.table(f"sin({angle})", f"np.cos({angle})", n_pos=n_pos, d_model=d_model)
    assert np.abs(typed - sinusoidal.encode(np.arange(n_pos), d_model)).max() < 1e-11


@pytest.mark.parametrize(
    ("text", "value"),
    [
        ("-2^2", -4),
        ("2^3^2", 512),
        ("2^-1", 0.5),
        ("8/4/2", 1),
        ("8-4-2", 2),
        ("1/2π", 1 / math.tau),
        ("2πe", math.tau * math.e),
        ("3²", 9),
        ("2(3)(4)", 24),
        ("-7 % 3", 2),
        ("7 // 2", 3),
        ("√4π", math.tau),
        ("2 sin 1 * cos -2", 2 * math.sin(1) * math.cos(2)),
        ("sin(1)^2 + Cos (1)^2", 1),
        ("tanh(1) + tan(1)", math.tanh(1) + math.tan(1)),
        ("min(5,100) + max(1, 2, 3)", 8),
        ("abs(floor(-1.5))", 2),
        ("np.pi", math.pi),
    ],
)
def test_maths_as_people_write_it(text, value):
    assert formula.evaluate(text) == pytest.approx(value)


def test_each_name_and_the_default_for_odd_columns():
    table = formula.table("10000pos + 1000j + 100i + 10d + n", n_pos=2, d_model=3)
    assert table.tolist() == [[32, 1032, 2132], [10032, 11032, 12132]]


# Texts that Python reads too, with brackets left to chance so that precedence is tested.
PYTHON = st.recursive(
    st.sampled_from(["pos", "j", "2.0", "0.5", "3.0", "pi"]),
    lambda inner: (
        st.tuples(inner, st.sampled_from(["+", "-", "*", "/", "*-"]), inner).map(" ".join)
        | st.tuples(st.sampled_from(["", "-", "sin", "tanh"]), inner).map("{0[0]}({0[1]})".format)
        | inner.map("({})**2.0".format)
    ),
    max_leaves=7,
)


@settings(derandomize=True, deadline=None, max_examples=60)
@given(PYTHON)
def test_it_agrees_with_python(text):
    try:
        expected = eval(text, vars(math) | {"pos": 3.0, "j": 5.0})
    except ZeroDivisionError:
        return
    assert formula.evaluate(text, {"pos": 3, "j": 5}) == pytest.approx(expected, abs=1e-9)


@pytest.mark.parametrize(
    ("text", "where", "problem"),
    [
        ("sni(pos)", "sni", "not known"),
        ("log2(pos)", "log2", "not known"),
        ("sin(pos", "(", "never closed"),
        ("pos)", ")", "never opened"),
        ("pos +", "", "missing at the end"),
        ("", "", "missing at the end"),
        ("pos * / 2", "/", "missing before"),
        ("pos 2", "2", "sign such as"),
        ("pos / 2,5", ",", "no comma"),
        ("sin(pos / 2,5)", "sin", "takes one value"),
        ("min(pos)", "min", "two or more"),
        ("sin pos/2", "sin", "Use brackets"),
        ("pos.real", ".", "no meaning"),
        ("sinπ", "sin", "not known"),
        ("np.pos", "np.pos", "not known"),
        ("np.load(pos)", "np.load", "not known"),
        ("__import__('os')", "__import__", "not known"),
        ("[pos]", "[", "no meaning"),
        ("(" * 21 + "1" + ")" * 21, "(", "20 deep"),
        ("1 / (pos - 2 + j - 3)", "1 / (pos - 2 + j - 3)", "position 2, column 3"),
        ("9^9^9^9", "9^9^9^9", "position 0, column 1"),
    ],
)
def test_a_slip_is_pointed_at(text, where, problem):
    with pytest.raises(formula.Slip, match=f"^odd is .*{problem}") as caught:
        formula.table("0", text, n_pos=4, d_model=4)
    assert text[caught.value.start : caught.value.end] == where


@pytest.mark.parametrize(
    ("even", "size", "message"),
    [
        ("1+" * 100 + "1", (2, 2), "even must be a formula of at most 200"),
        (None, (2, 2), "even must be a formula"),
        ("pos", (10**9, 10**9), r"n_pos \* d_model must be at most"),
        ("pos", (0, 2), "n_pos must be"),
        ("pos", (2, 2.5), "d_model must be"),
    ],
)
def test_limits(even, size, message):
    with pytest.raises(ValueError, match=message):
        formula.table(even, n_pos=size[0], d_model=size[1])


@pytest.mark.parametrize("text", ["-" * 199 + "1", "√" * 199 + "1", "1^" * 99 + "1", "π" * 200])
def test_the_deepest_trees_fit_the_stack(text):
    assert np.isfinite(formula.table(text, n_pos=1, d_model=1)).all()


@pytest.mark.parametrize("n_texts", [3_000, pytest.param(100_000, marks=pytest.mark.slow)])
def test_any_text_gives_a_finite_table_or_a_value_error(n_texts):
    pieces = [*"()()+-−*/%^√²,. πeij0129_'[İſ٣\0\n", "pos", "sin", "min(", "np.", "**", "1e308"]
    rng, tables = random.Random(0), []
    for _ in range(n_texts):
        text = "".join(rng.choices(pieces, k=rng.randint(1, 8)))
        with contextlib.suppress(ValueError):
            tables.append(formula.table(text, n_pos=3, d_model=2))
    assert len(tables) > n_texts / 50
    assert np.isfinite(tables).all()
