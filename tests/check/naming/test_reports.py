"""What the report says, case by case. test_every_kind.py tries the verdicts at random."""

import re
import tracemalloc
from pathlib import Path

import numpy as np
import pytest
from encodings_in_the_wild import at, inv_freq
from implementations import LAYOUTS, bfloat16, float16, in_16_bits, table

from pe_core.check import diagnose, examples
from pe_core.check.naming.mistakes import MISTAKES

pytestmark = pytest.mark.filterwarnings("error")

MANUAL = Path(__file__).parents[3] / "docs" / "checking.md"


@pytest.mark.parametrize(("dtype", "error"), [(np.float64, 2e-6), (np.float32, 2e-3)])
@pytest.mark.parametrize("base", [10_000, 12_345])
def test_one_wrong_cell_is_pointed_out(dtype, error, base):
    wrong = table(3000, 64, base, dtype=dtype)
    wrong[2718, 9] += error
    found = diagnose(wrong)
    assert (found.verdict, found.first_wrong) == ("unknown", (2718, 9))
    assert f"nearest valid table has base {base:,} " in str(found)
    assert "Wrong cells: 1 of 192,000" in str(found)


@pytest.mark.parametrize(("shape", "form"), [((5000, 512), "exp"), ((200_000, 16), "power")])
def test_long_float32_tables_pass_in_less_memory_than_they_take(shape, form):
    large = table(*shape, dtype=np.float32, form=form)[:, None]
    tracemalloc.start()
    found = diagnose(large)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert found.verdict == "paper"
    assert peak < 20e6


def test_a_flat_array_takes_no_more_memory():
    flat = np.broadcast_to(np.float32(0.5), 50_000_000)
    tracemalloc.start()
    found = diagnose(flat)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert (found.verdict, found.d_model) == ("unknown", 50_000_000)
    assert peak < 20e6


@pytest.mark.parametrize(
    ("mistake", "row_1", "cell", "right"),
    [
        ("column-as-pair-index", [0.841471, 0.999950, 0.000100, 1.0], (1, 1), "0.5403023"),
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
def test_bases_that_count_as_mistakes(base, mistake):
    found = diagnose(table(40, 16, base))
    assert (found.verdict, found.findings) == ("mistake", [mistake])


@pytest.mark.parametrize(
    ("made", "words", "settled"),
    [
        (table(50, 16, 100), ["base 100 is meant", "i/d", "base="], {"base": 100}),
        (table(50, 16, 777), ["nobody would choose", "base="], {"base": 777}),
        (
            table(50, 16, mistake="sine-only"),
            ["sine cache", "sine-only", 'kind="rope"'],
            {"kind": "rope"},
        ),
        (
            at([7, 7, 7], 32, 1e4),
            ["same-row-repeated", 'positions="7,7,7"'],
            {"positions": [7] * 3},
        ),
        (table(50, 4, 1e4, LAYOUTS[1], "endpoint"), ["exponent-doubled", "base="], {"base": 1e4}),
        (
            table(50, 8, 1e6, LAYOUTS[1], "endpoint"),
            ["exponent-doubled", "1,000,000"],
            {"base": 1e6},
        ),
        (np.stack([table(4, 16)] * 50), ["batch of 50", 'shape="4x16"'], {"shape": (4, 16)}),
        (table(99, 512)[:10, :8], ["corner=True"], {"shape": "99x512", "corner": True}),
        (
            at(np.arange(20) / 20, 32, 1e4),
            ["divided by the length"],
            {"positions": "0,.05,...,.95"},
        ),
        (2.0 ** -np.arange(1, 17), ["1/65,536", "base=65536"], {"base": 65_536}),
    ],
)
def test_undecided_gives_both_readings_and_the_keyword_that_settles_it(made, words, settled):
    found = diagnose(made)
    assert found.verdict == "undecided"
    assert [word for word in ["right if", "wrong if", *words] if word not in str(found)] == []
    assert "--" not in str(found)
    assert diagnose(made, **settled).ok


@pytest.mark.parametrize("options", [{}, {"base": 10_000, "positions": [0], "shape": (1, 8)}])
def test_row_0_alone_proves_nothing(options):
    assert diagnose(table(1, 8), **options).verdict == "undecided"


def test_the_autograders_flags_do_not_pass_a_doubled_exponent_at_width_4():
    flags = {"kind": "sinusoid", "base": 10_000, "shape": (50, 4), "positions": range(50)}
    assert diagnose(table(50, 4), **flags).verdict == "paper"
    assert not diagnose(table(50, 4, mistake="exponent-doubled"), **flags).ok


def test_two_causes_of_one_table_are_both_named():
    twins = diagnose(table(50, 16, mistake="cosine-own-frequency"))
    assert twins.findings == ["cosine-own-frequency", "column-as-pair-index"]
    assert "With base 100, that gives the same numbers" in str(twins)


def test_the_column_mistake_made_after_laying_out():
    angles = np.arange(30)[:, None] / 10_000 ** (2 * np.arange(16) / 16)
    found = diagnose(np.hstack([np.sin(angles[:, :8]), np.cos(angles[:, 8:])]))
    assert (found.findings, found.layout) == (["column-as-pair-index"], "sin-then-cos")


@pytest.mark.parametrize(("layout", "pos"), [*zip(LAYOUTS, [0, 19, 20], strict=True)])
def test_one_row_repeated(layout, pos):
    found = diagnose(np.tile(table(1, 16, 1000, layout, first=pos), (20, 1)))
    assert (found.findings, found.layout) == (["same-row-repeated"], layout)
    assert found.first_wrong[0] == (pos == 0)


@pytest.mark.parametrize("what", ["positions", "angles", "everything"])
@pytest.mark.parametrize(("cast", "n_pos"), [(bfloat16, 300), (float16, 2100)])
def test_16_bit_arithmetic(cast, n_pos, what):
    found = diagnose(in_16_bits(n_pos, 16, 10_000, "interleaved", cast, what))
    assert (found.verdict, found.findings) == ("mistake", ["low-precision-positions"])


def test_frequencies_in_16_bits_are_in_doubt_and_caches_made_from_them_are_wrong():
    speeds = bfloat16(inv_freq(64, 10_000))
    found = diagnose(speeds)
    assert (found.verdict, found.findings) == ("undecided", ["low-precision-frequencies"])
    found = diagnose(np.exp(1j * np.outer(range(100), speeds)))
    assert (found.verdict, found.findings) == ("mistake", ["low-precision-frequencies"])


def with_late_columns(change):
    made = table(100, 64)
    made[:, 32:] = change(made[:, 32:])
    return made


@pytest.mark.parametrize(
    ("made", "lead"),
    [
        (
            with_late_columns(lambda _: at(2 * np.arange(100), 64, 1e4)[:, 32:]),
            "Columns 0 to 31 are right; from 32 on they run twice too fast.",
        ),
        (with_late_columns(np.zeros_like), "from 32 on they hold only zeros."),
        (
            table(100, 16) * np.where(np.arange(16) == 3, 0.5, 1),
            "amplitude 0.5, offset 0 and phase 90",
        ),
        (table(100, 16) * np.where(np.arange(16) == 2, -1, 1), "Column 2 is wrong"),
    ],
)
def test_a_table_with_no_name_gets_a_lead(made, lead):
    found = diagnose(made)
    assert found.verdict == "unknown"
    assert lead in str(found)


def test_the_picture_shows_measured_and_expected_wavelengths():
    curve = diagnose(table(200, 16, mistake="degrees")).curve
    wavelengths = 2 * np.pi * 10_000 ** (np.arange(16) // 2 / 8)
    np.testing.assert_allclose(curve.expected, wavelengths)
    np.testing.assert_allclose(curve.measured[:4], wavelengths[:4] * 180 / np.pi, rtol=1e-3)


@pytest.mark.parametrize("row", [0, 1, 2])
def test_a_zeroed_padding_row(row):
    padded = table(30, 16)
    padded[row] = 0
    found = diagnose(padded)
    assert (found.ok, found.findings, found.first_position) == (True, ["padding-row"], 0)


ANGLES = np.arange(40)[:, None] * inv_freq(32, 10_000)
COS, SIN = np.tile(np.cos(ANGLES), 2), np.tile(np.sin(ANGLES), 2)


@pytest.mark.parametrize(
    "caches",
    [(COS, SIN), (SIN, COS), (COS[7:8], SIN[7:8]), np.stack([SIN, COS], 1), np.hstack([COS, SIN])],
)
def test_two_caches_pass_in_any_order_that_is_not_named(caches):
    found = diagnose(caches)
    assert (found.ok, found.kind, found.pairing, found.d_model) == (True, "rope", "half-split", 32)


@pytest.mark.parametrize(
    ("cos", "sin", "finding"),
    [(SIN, COS, "sine-cosine-swapped"), (COS, COS, "cosine-only"), (SIN, SIN, "sine-only")],
)
def test_a_named_cache_must_hold_what_its_name_says(cos, sin, finding):
    found = diagnose({"cos": cos, "sin": sin})
    assert (found.verdict, found.findings[0]) == ("mistake", finding)


def test_a_corner_says_that_it_is_one():
    found = diagnose(table(100, 512)[:10, :8], shape=(100, 512), corner=True)
    assert "Only a corner was seen: 10x8 of 100x512" in str(found)


@pytest.mark.parametrize("made", [np.arange(2000.0)[:, None], examples.binary(2000, 6)])
def test_other_designs_are_scored(made):
    found = diagnose(made)
    assert (found.verdict, found.kind, found.curve) == ("unknown", None, None)
    assert "shift is linear: no." in str(found)
    assert "scores are of the first 512 positions" in str(found)


@pytest.mark.parametrize(
    "options",
    [{"kind": "learned"}, {"base": 0.5}, {"shape": (0, 4)}, {"corner": True}, {"positions": "a"}],
)
def test_a_bad_option_is_named(options):
    with pytest.raises(ValueError, match=next(iter(options))):
        diagnose(table(5, 4), **options)


def test_every_mistake_has_a_line_in_the_manual():
    manual = re.findall(
        r"`([a-z\d-]+)`",
        "".join(page.read_text("utf-8") for page in MANUAL.parent.glob("checking*.md")),
    )
    assert set(MISTAKES) <= set(manual)
