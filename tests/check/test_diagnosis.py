import doctest
import re
import tracemalloc
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from implementations import (
    FORMULA_MISTAKES,
    LAYOUTS,
    SAVINGS,
    bfloat16,
    float16,
    in_16_bits,
    table,
)

from pe_core import sinusoidal
from pe_core.analysis import designs
from pe_core.check import diagnose, examples
from pe_core.check.mistakes import MISTAKES
from pe_core.figures.lessons import check_my_table as checked

pytestmark = pytest.mark.filterwarnings("error")

MANUAL = Path(__file__).parents[2] / "docs" / "checking.md"

savings = st.sampled_from(list(SAVINGS))
common_bases = st.sampled_from([100, 1000, 10_000, 500_000, 1_000_000])
any_base = common_bases | st.floats(0.3, 7).map(lambda power: 10**power)


def code(base, least_pos=12, least_width=10):
    """Draw the options of an implementation."""
    return st.fixed_dictionaries(
        {
            "n_pos": st.integers(least_pos, 200),
            "d_model": st.integers(least_width, 70),
            "base": base,
            "layout": st.sampled_from(LAYOUTS),
            "spacing": st.sampled_from(["paper", "endpoint"]),
            "first": st.integers(0, 2),
            "dtype": st.sampled_from([np.float32, np.float64]),
            "form": st.sampled_from(["exp", "power"]),
        }
    )


def described(found):
    return found.n_pos, found.d_model, found.layout, found.first_position


def asked(options):
    return tuple(options[name] for name in ("n_pos", "d_model", "layout", "first"))


@settings(max_examples=100)
@given(code(any_base), savings, st.booleans())
def test_correct_code_passes_at_any_base_and_precision(options, saving, transposed):
    saved = SAVINGS[saving](table(**options))
    found = diagnose(saved.T if transposed else saved)
    assert found.ok
    assert described(found) == asked(options)
    assert found.findings == ["transposed"] * transposed
    if found.spacing == options["spacing"]:
        assert found.base == pytest.approx(options["base"], rel=0.02)


@given(code(st.sampled_from([10_000, 500, 20_000, 500_000])), savings)
def test_round_bases_and_their_spacing_are_found_exactly(options, saving):
    found = diagnose(SAVINGS[saving](table(**options)))
    assert (found.base, found.spacing) == (options["base"], options["spacing"])
    plain = (options["base"], options["layout"], options["spacing"], options["first"])
    assert (found.verdict == "paper") == (plain == (10_000, "interleaved", "paper", 0))


@given(st.integers(1, 5), st.integers(2, 9), st.sampled_from(LAYOUTS), savings)
def test_tiny_correct_tables_pass(n_pos, d_model, layout, saving):
    assert diagnose(SAVINGS[saving](table(n_pos, d_model, layout=layout))).ok


@settings(max_examples=100)
@given(code(common_bases), st.sampled_from(FORMULA_MISTAKES), savings)
def test_mistakes_are_named_in_any_layout(options, mistake, saving):
    found = diagnose(SAVINGS[saving](table(**options, mistake=mistake)))
    assert found.verdict == "mistake"
    assert mistake in found.findings
    assert found.first_position == options["first"]


@given(code(any_base), savings, st.data())
def test_one_wrong_cell_is_never_right(options, saving, data):
    cell = tuple(data.draw(st.integers(0, options[n] - 1)) for n in ("n_pos", "d_model"))
    wrong = table(**options)
    wrong[cell] += data.draw(st.sampled_from([-0.02, 0.02, 1]))
    assert diagnose(SAVINGS[saving](wrong)).verdict == "unknown"


@pytest.mark.parametrize(("dtype", "error"), [(np.float64, 2e-6), (np.float32, 2e-3)])
@pytest.mark.parametrize("base", [10_000, 12_345])
def test_one_wrong_cell_is_pointed_out(dtype, error, base):
    wrong = table(3000, 64, base, dtype=dtype)
    wrong[2718, 9] += error
    found = diagnose(wrong)
    assert (found.verdict, found.first_wrong) == ("unknown", (2718, 9))
    assert f"nearest valid table has base {base:,}," in str(found)
    assert "Wrong cells: 1 of 192,000" in str(found)


@pytest.mark.parametrize("form", ["exp", "power"])
@pytest.mark.parametrize("shape", [(5000, 512), (200_000, 16)])
def test_long_float32_tables_pass(shape, form):
    assert diagnose(table(*shape, dtype=np.float32, form=form)[:, None]).verdict == "paper"


@pytest.mark.parametrize(
    ("mistake", "row_1", "cell", "right"),
    [
        ("column-as-pair-index", [0.841471, 0.999950, 0.000100, 1.0], (1, 1), "0.5403023"),
        ("exponent-doubled", [0.841471, 0.540302, 0.000100, 1.0], (1, 2), "0.009999833"),
        ("cosine-own-frequency", [0.841471, 0.995004, 0.01, 1.0], (1, 1), "0.5403023"),
        ("integer-division", [0.841471, 0.540302, 0.841471, 0.540302], (1, 2), "0.009999833"),
        ("multiplied-not-divided", [0.841471, 0.540302, -0.506366, 0.862319], (1, 2), "0.0099998"),
    ],
)
def test_the_first_wrong_cell_and_its_right_value(mistake, row_1, cell, right):
    found = diagnose([[0, 1, 0, 1], row_1])
    assert (found.findings[0], found.first_wrong) == (mistake, cell)
    assert f"should be {right}" in str(found)
    assert f"Consistent with {mistake}" in str(found)


@pytest.mark.parametrize("layout", LAYOUTS)
@pytest.mark.parametrize(
    ("base", "mistake"),
    [
        (1e8, "exponent-doubled"),
        (1, "integer-division"),
        (1e-4, "multiplied-not-divided"),
        (0.37, "multiplied-not-divided"),
        (1 / 2345, "multiplied-not-divided"),
    ],
)
def test_bases_that_count_as_mistakes(base, mistake, layout):
    found = diagnose(table(40, 16, base, layout))
    assert (found.findings, found.layout) == ([mistake], layout)


def test_second_readings_are_named():
    assert "base 1,000, this is consistent with exponent-doubled" in str(
        diagnose(table(9, 16, 1e6))
    )
    assert "come from a valid table with base 100,000,000" in str(diagnose(table(50, 16, 1e8)))
    twins = diagnose(table(50, 16, mistake="cosine-own-frequency"))
    assert "come from column-as-pair-index with base 100." in str(twins)


def test_the_column_mistake_made_after_laying_out():
    angles = np.arange(30)[:, None] / 10_000 ** (2 * np.arange(16) / 16)
    found = diagnose(np.hstack([np.sin(angles[:, :8]), np.cos(angles[:, 8:])]))
    assert (found.findings, found.layout) == (["column-as-pair-index"], "sin-then-cos")


@pytest.mark.parametrize("layout", LAYOUTS)
@pytest.mark.parametrize("pos", [0, 19, 20])
def test_one_row_repeated(layout, pos):
    found = diagnose(np.tile(table(1, 16, 1000, layout, first=pos), (20, 1)))
    assert (found.findings, found.layout) == (["same-row-repeated"], layout)
    assert found.first_wrong[0] == (pos == 0)


@pytest.mark.parametrize("layout", LAYOUTS)
@pytest.mark.parametrize("what", ["positions", "angles", "everything"])
@pytest.mark.parametrize(("cast", "n_pos"), [(bfloat16, 300), (float16, 2100)])
def test_16_bit_arithmetic(cast, n_pos, what, layout):
    found = diagnose(in_16_bits(n_pos, 16, 10_000, layout, cast, what))
    assert (found.findings, found.layout) == (["low-precision-positions"], layout)


def swapped(rows, a, b):
    rows[[a, b]] = rows[[b, a]]
    return rows


@pytest.mark.parametrize(
    "near_miss",
    [
        table(400, 16) * 1.01,
        table(400, 16, first=3),
        table(400, 16) + np.random.default_rng(0).normal(0, 1e-4, (400, 16)),
        swapped(table(400, 16), 300, 301),
        swapped(table(400, 16).T, 4, 5).T,
        np.vstack([table(399, 16), np.zeros(16)]),
        np.where(np.arange(16) < 14, table(400, 16), 0),
        table(400, 16)[::2],
    ],
)
def test_near_misses_are_neither_passed_nor_misnamed(near_miss):
    assert diagnose(near_miss).verdict == "unknown"


@pytest.mark.parametrize("row", [0, 1, 2])
def test_a_zeroed_padding_row(row):
    padded = table(30, 16)
    padded[row] = 0
    found = diagnose(padded)
    assert (found.verdict, found.findings, found.first_position) == (
        "convention",
        ["padding-row"],
        0,
    )


def test_a_padding_row_put_before_position_0():
    assert "first position 0 in row 1" in str(diagnose(np.vstack([np.zeros(8), table(9, 8)])))


def test_a_small_table_says_so_and_a_larger_does_not():
    assert "too small to tell" in str(diagnose(table(1, 8)))
    assert "too small to tell" in str(diagnose(table(50, 2)))
    assert "too small to tell" in str(diagnose(table(50, 4, 1e8)))
    assert "too small to tell" not in str(diagnose(table(10, 8)))


@pytest.mark.parametrize("name", ["raw index", "index / length", "binary digits", "one sine"])
def test_other_designs_are_scored(name):
    found = diagnose(designs.DESIGNS[name](2000, 12))
    assert (found.verdict, found.base, found.findings) == ("unknown", None, [])
    assert "shift is linear: no." in str(found)
    assert "scores are of the first 512 positions" in str(found)


def test_checking_takes_less_memory_than_the_table():
    large = table(5000, 512, dtype=np.float32, mistake="degrees")
    tracemalloc.start()
    found = diagnose(large)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert found.findings == ["degrees"]
    assert peak < large.nbytes


def test_every_mistake_has_an_example_and_a_line_in_the_manual():
    manual = re.findall(r"^\| `(.*?)`", MANUAL.read_text(encoding="utf-8"), re.M)
    assert {mistake.id for mistake in MISTAKES} == set(examples.MISTAKEN) <= set(manual)


@pytest.mark.parametrize("name", examples.EXAMPLES)
def test_each_example_is_what_it_is_called(name):
    found = diagnose(examples.table(name))
    others = {"tutorial": "paper", "whisper": "convention", "binary": "unknown"}
    assert (found.findings or [found.verdict])[0] == others.get(name, name)


def test_seven_mistakes_get_row_0_right_and_16_bits_lose_count_at_257():
    assert [examples.one_row_each(pos)[1] for pos in (0, 1, 256, 257)] == [7, 1, 1, 0]


def test_the_manuals_example_runs():
    assert doctest.testfile(str(MANUAL), module_relative=False, encoding="utf-8") == (0, 4)


@pytest.mark.parametrize("transposed", [False, True])
def test_the_pictures_hold_the_first_wrong_cell(transposed):
    wrong = table(2000, 700)
    wrong[1500, 650] += 0.25
    given = wrong.T if transposed else wrong
    drawn = checked.pictures(given, diagnose(given))
    assert (1500 in drawn.rows, 650 in drawn.columns) == (True, True)
    assert drawn.largest_difference == pytest.approx(0.25)
    ring = drawn.figures["Difference"]["layout"]["shapes"][0]
    assert (ring["yanchor"], ring["xanchor"]) == (1500, 650)


def test_the_noisiest_pictures_fit_one_update():
    noisy = table(500, 512, base=2, mistake="multiplied-not-divided")
    figures = checked.pictures(noisy, diagnose(noisy)).figures
    assert len(figures) == 3
    assert sum(len(figure["data"][0]["source"]) for figure in figures.values()) < 280_000


def test_pairs_with_the_cosine_first_are_unknown_and_told_why():
    swapped = sinusoidal.encode(range(50), 16)[:, np.arange(16) ^ 1]
    assert diagnose(swapped).verdict == "unknown"
    assert "cosine first" in str(diagnose(swapped))
    swapped[30, 5] += 0.5
    assert "cosine first" not in str(diagnose(swapped))
