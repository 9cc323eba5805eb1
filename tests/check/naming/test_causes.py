"""A cause is named only if it gives every cell, and a tolerant reading hides nothing."""

import numpy as np
import pytest
from encodings_in_the_wild import at, inv_freq, slopes
from implementations import LAYOUTS, SAVINGS, bfloat16, table

from pe_core.check import diagnose

pytestmark = pytest.mark.filterwarnings("error")
POS, COLUMN = np.arange(60)[:, None], np.arange(32)


def waves(angles):
    return np.where(COLUMN % 2, np.cos(angles), np.sin(angles))


def by_row(angles):
    return np.where(POS % 2, np.cos(angles), np.sin(angles))


def angles(base=1e4):
    return POS / base ** (COLUMN // 2 * 2 / 32)


KEPT = np.random.default_rng(0).random((60, 32)) > 0.2
SLIPPED = [
    ("sine-cosine-by-row", by_row(angles(5e5))),
    ("sine-cosine-by-row", by_row(POS / 1e4 ** (2 * COLUMN / 32))),
    ("sine-cosine-by-row", by_row(angles() + angles()[1])),  # positions from 1
    ("exponent-not-divided", waves(POS / 1e4 ** (COLUMN // 2 * 2))),
    ("exponent-not-divided", waves(POS / 1e4 ** (COLUMN // 2))),
    ("exponent-not-divided", waves(POS / 1e4 ** (COLUMN // 2 * 2) / 32)),
    ("exponent-not-divided", waves(POS / (1e4 ** (COLUMN // 2 * 2) / 32))),
    ("exponent-not-divided", np.cos(np.tile(POS / 1e4 ** COLUMN[::2], 2))),
    ("columns-left-empty", waves(angles(2500)) * (COLUMN % 2 == 0)),
    ("columns-left-empty", np.cos(angles()) * (COLUMN % 2 == 0)),
    ("columns-left-empty", table(60, 32, layout="sin-then-cos") * (COLUMN < 16)),
    ("dropout", waves(angles()) * KEPT / 0.8),
    ("cosine-own-frequency", waves(POS / 1e4 ** (COLUMN / 32))),
]


@pytest.mark.parametrize("saving", ["as computed", "four decimals", "bfloat16"])
@pytest.mark.parametrize(("finding", "made"), SLIPPED)
def test_a_slip_is_named_unless_one_cell_disagrees(finding, made, saving):
    made = SAVINGS[saving](made).copy()
    found = diagnose(made)
    assert (found.verdict, found.findings[0]) == ("mistake", finding)
    made[44, 0] += 0.05
    assert finding not in diagnose(made).findings


@pytest.mark.parametrize("layout", LAYOUTS)
def test_missing_cosines_are_blamed_on_the_cosines_at_any_base(layout):
    right = table(40, 16, 777, layout)
    is_cosine = right[0] == 1
    found = diagnose(right * ~is_cosine)
    assert found.first_wrong == (0, is_cosine.argmax())
    assert "base 777" in str(found)
    assert np.abs(found.window.expected - right).max() < 1e-6


def test_what_a_cell_should_be_comes_from_the_base_that_was_meant():
    made = table(50, 32, 1_000)
    made[:, 20:] = 0.5
    found = diagnose(made, base=500_000)
    assert found.window.expected == pytest.approx(table(50, 32, 500_000))


def test_a_rough_measurement_invents_no_base():
    for n_pos in range(2, 7):
        assert "589,9" not in str(diagnose(bfloat16(table(n_pos, 8, 500_000))))
        assert "589,9" not in str(diagnose(table(n_pos, 8, 500_000).round(2)))


@pytest.mark.parametrize("negated", [COLUMN % 4 == 2, COLUMN % 2 == 1])
def test_negated_columns_are_not_called_too_fast(negated):
    found = diagnose(waves(angles()) * np.where(negated, -1, 1))
    assert "have the other sign" in str(found)


def test_16_bit_steps_are_named_only_if_they_give_the_numbers():
    noise = 1 + np.random.default_rng(0).uniform(-2e-3, 2e-3, (60, 32)) * (COLUMN > 1)
    assert diagnose(waves(angles() * noise)).findings == ["lost-precision"]


def grid(rows, columns):
    return np.hstack([at(rows, 16, 1e4, "sin-then-cos"), at(columns, 16, 1e4, "sin-then-cos")])


ROW, COL = np.divmod(np.arange(35), 7)
BY_COLUMN = grid(*np.divmod(np.arange(35), 5)[::-1])


@pytest.mark.parametrize(
    ("made", "options", "findings"),
    [
        (grid(ROW, COL), {"shape": "5x7"}, []),
        (np.pad(grid(COL, ROW), [(1, 0), (0, 0)]), {"shape": "5x7"}, ["class-row"]),
        (grid(ROW, COL), {"shape": "5x8"}, ["wrong-shape"]),
        (BY_COLUMN, {"shape": "5x7"}, ["patches-out-of-order"]),
        (BY_COLUMN.reshape(5, 7, 32), {}, ["patches-out-of-order"]),
        (BY_COLUMN.T.reshape(32, 5, 7), {}, ["patches-out-of-order"]),
        (grid(ROW, ROW), {}, ["one-axis-twice"]),
        (grid(COL, COL), {"shape": "5x7"}, ["one-axis-twice"]),
        (grid(COL, COL).reshape(5, 7, 32), {}, ["one-axis-twice"]),
    ],
)
def test_grids(made, options, findings):
    found = diagnose(made, **options)
    assert (found.kind, found.findings) == ("grid", findings)


def bias(by_head):
    return -by_head[:, None, None] * np.abs(np.arange(9) - np.arange(9)[:, None])


@pytest.mark.parametrize("form", [bias, np.asarray])
@pytest.mark.parametrize(
    ("by_head", "words"),
    [
        (np.tile(slopes(8), 2), "8 slopes, 2 times"),
        (np.tile(slopes(12), 4), "12 slopes, 4 times"),
        (slopes(32)[16:24], "heads 16 to 23 of 32"),
        (slopes(40)[20:], "heads 20 to 39 of 40"),
    ],
)
def test_slopes_that_repeat_or_are_one_devices_share_are_undecided(form, by_head, words):
    found = diagnose(form(by_head))
    assert (found.verdict, found.kind, found.d_model) == ("undecided", "alibi", len(by_head))
    assert words in found.headline


def test_blooms_batch_of_biases_passes():
    found = diagnose(np.tile(slopes(8), 3)[:, None, None] * np.arange(20, dtype="f"))
    assert (found.ok, found.d_model) == (True, 8)


@pytest.mark.parametrize("n_pos", [30, 200])
@pytest.mark.parametrize(
    "edges",
    [
        [12, 16, 23, 32, 46, 64, 91],
        [12, 17, 23, 33, 46, 65, 91],
        [13, 17, 24, 33, 47, 65, 92],
        [12, 17, 24, 33, 47, 65, 92],
        [11, 15, 22, 31, 45, 63, 90],
    ],
)
def test_only_t5s_own_edges_pass(edges, n_pos):
    offset = np.arange(n_pos) - np.arange(n_pos)[:, None]
    made = 16 * (offset > 0) + np.searchsorted([*range(1, 9), *edges], abs(offset), "right")
    assert diagnose(made).ok == (edges[:2] == [12, 16])


@pytest.mark.parametrize(("size", "far"), [(32, 128), (64, 200), (16, 100)])
@pytest.mark.parametrize(
    ("sign", "slip", "finding"), [(1, 0, "offset-reversed"), (-1, 1, "bucket-edges")]
)
def test_t5s_slips_are_named_at_the_tables_own_settings(size, far, sign, slip, finding):
    distance = np.maximum(sign * (np.arange(300) - np.arange(300)[:, None]), 0)
    exact = size // 2
    wide = np.log(np.maximum(distance + slip, exact) / exact) / np.log(far / exact) * exact
    found = diagnose(np.where(distance < exact, distance, np.minimum(exact + wide // 1, size - 1)))
    assert found.findings == [finding]
    assert f"{size} buckets up to distance {far}" in str(found)


def test_slips_are_named_under_linear_stretching():
    slowed = np.arange(300) / 4
    made = np.exp(1j * np.outer(slowed, bfloat16(inv_freq(64, 10_000))))
    assert diagnose(made).findings == ["low-precision-frequencies"]
    made = np.exp(1j * np.outer(slowed, 1e4 ** -np.arange(0.0, 64, 2)))
    assert diagnose(made).findings == ["exponent-not-divided"]


def test_each_array_keeps_its_own_rounding():
    angle = np.outer(range(12), inv_freq(16, 10_000))
    cos, sin = SAVINGS["four decimals"](np.cos(angle)), SAVINGS["five digits"](np.sin(angle))
    assert diagnose((cos, sin))
    sin[5, 7] += 2e-5  # within the cosines' rounding
    assert diagnose((cos, sin)).first_wrong == (5, 7)


def test_rows_may_be_printed_one_by_one():
    rows = table(8, 32)
    assert diagnose([*SAVINGS["five digits"](rows[:5]), *rows[5:].round(4)]).verdict == "paper"


@pytest.mark.parametrize(
    ("made", "options", "limit"),
    [
        (lambda: table(3, 32_770), {}, "32,768"),
        (lambda: np.ones((2**21 + 1, 2), "f"), {}, "2,097,152"),
        (lambda: 2 ** (-8 * np.arange(1, 5001) / 5000), {"kind": "alibi"}, "4,096"),
        (lambda: table(9, 64, first=3_000_000), {}, "2,097,152"),
    ],
)
def test_a_table_past_a_limit_is_told_the_limit(made, options, limit):
    assert limit in str(diagnose(made(), **options))
