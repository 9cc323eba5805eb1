"""The story's pictures of clock hands: one hand, its shadows, more hands, and their table."""

import numpy as np

from pe_core.arguments import Array
from pe_core.figures.canvas import FACE, Canvas, around, box, faded, number
from pe_core.figures.digits import rounded
from pe_core.figures.style import INK, MUTED, NEGATIVE, POSITIVE, SERIES, Figure
from pe_core.lessons.start import maths as story
from pe_core.lessons.start.pictures.marks import DOG, pinned, positions, ruler, tile

POSITIONS = range(story.LAST + 1)
TRACED = tuple(fifths / 5 for fifths in range(51))  # the shadows are drawn between positions too
SYMBOL_SERIES = {"pos": 0, "i": 2, "d_model": 1, "base": 5}
CLASH_SERIES = 4  # positions that are easy to confuse
CLASH = SERIES[CLASH_SERIES]
TABLE, TABLE_SIZE = 78 + 108j, 276 + 194j


def _symbol(name: str, latex: str) -> str:
    colour = SERIES[SYMBOL_SERIES[name]]
    return rf"\htmlData{{symbol={name}}}{{\textcolor{{{colour}}}{{{latex}}}}}"


# The strut lifts the exponent, which under a fraction's bar would look like a factor.
FORMULA = r"\text{{angle}} = \dfrac{{{}}}{{{{{}\rule{{0pt}}{{0.9em}}}}^{{2{}/{}}}}}".format(
    _symbol("pos", "pos"),
    _symbol("base", "base"),
    _symbol("i", "i"),
    _symbol("d_model", r"\text{d\_model}"),
)


def one_hand(pos: int) -> Figure:
    """Return the fastest hand, on a dial that gains a number for each position passed."""
    sheet = Canvas()
    pinned(sheet, "dog", "place", ruler(sheet, story.LAST, y=41), pos)
    sheet.text(20 + 71j, "position", anchor="start")
    centre, radius = 180 + 200j, 97
    angles = story.angles(POSITIONS)[:, 0]
    tips = around(centre, radius, angles)
    sheet.dial(centre, radius)
    if pos:
        sheet.arrow(around(centre, 34, np.linspace(angles[pos - 1], angles[pos] - 0.08, 12)), DOG)
        sheet.line([centre, tips[pos - 1]], MUTED, 1, "dot")
        step = f"{np.degrees(angles[1]):.0f}°"
        sheet.text(around(centre, 49, angles[pos - 1 : pos + 1].mean()), step, DOG)
    sheet.dots(tips[: pos + 1], MUTED, 4)
    twin = story.nearest_earlier(pos)
    colours = {pos: DOG} | ({twin[0]: CLASH} if twin else {})
    for passed in range(pos + 1):
        crowded = (story.apart(passed)[:passed, 0] < 0.1).any()
        label = around(centre, radius + (31 if crowded else 18), angles[passed])
        text = f"<b>{passed}</b>" if passed in colours else str(passed)
        sheet.text(label, text, colours.get(passed, INK))
    if twin:
        sheet.hand(centre, tips[twin[0]], CLASH)
    sheet.hand(centre, tips[pos], DOG, 4)
    sheet.handle("place", POSITIONS, tips, at=pos, spoken=positions(POSITIONS))
    return sheet.figure()


def _wave(sheet: Canvas, axis: Array, across: complex, values: Array, drawn: int) -> complex:
    """Draw a wave along `axis`, painted up to point `drawn`, and return that point."""
    curve = axis + across * values
    sheet.line(axis[[0, -1]], MUTED, 0.8)
    sheet.line(curve, faded(MUTED, 0.45), 1, "dot")
    for colour, side in [(POSITIVE, values.clip(0, None)), (NEGATIVE, values.clip(None, 0))]:
        edge = (axis + across * side)[: drawn + 1]
        sheet.fill(np.append(edge, axis[[drawn, 0]]), "rgba({},{},{},0.4)".format(*colour))
    sheet.line(curve[: drawn + 1], INK, 1.5)
    return complex(curve[drawn])


def shadows(pos: float) -> Figure:
    """Return the hand, the two waves that its shadows draw, and their two columns of numbers."""
    sheet = Canvas()
    centre, radius, last = 72 + 70j, 50, int(TRACED[-1])
    fine = np.linspace(0, last, 20 * last + 1)
    sines, cosines = story.rows(fine)[:, :2].T
    tips = around(centre, radius, story.angles(TRACED)[:, 0])
    tip = complex(around(centre, radius, story.angles(pos)[0]))
    down, right = centre.real + 1j * (162 + 15.8 * fine), 152 + 20 * fine + 1j * centre.imag
    sheet.dial(centre, radius)
    sheet.line(centre + radius * np.array([[-1, 1], [-1j, 1j]]), MUTED, 0.8)

    for axis, across, values in [(down, radius, sines), (right, -1j * radius, cosines)]:
        pen = _wave(sheet, axis, across, values, drawn := round(20 * pos))
        colour = "rgb({},{},{})".format(*(POSITIVE if values[drawn] >= 0 else NEGATIVE))
        shadow = np.array([0, across * values[drawn]])
        sheet.line([centre + shadow, axis[drawn] + shadow], colour, 4)
        sheet.line([[tip, pen], [tip, centre + shadow[1]]], MUTED, 1, "dot")
        sheet.dots((axis + across * values)[: drawn + 1 : 20], INK, 4.5)
        if (whole := 20 * int(pos)) > 0:
            clear = -np.sign(values[whole]) * 10 * across / radius  # across the axis from the wave
            sheet.text(axis[whole] + clear, f"<b>{int(pos)}</b>", DOG)
    sheet.text(centre.real - 6 + 137j, "<b>sine</b>: left and right")
    sheet.text(78 + 322j, "position ↓", MUTED, anchor="start")
    sheet.text(252 + 8j, "<b>cosine</b>: up and down (position →)")
    sheet.text(centre + radius * np.array([-1, 0, 1]) + 83j, ["−1", "0", "1"])
    sheet.text(centre + radius * np.array([1j, 0, -1j]) + 69, ["−1", "0", "1"])

    rows = story.rows(range(last + 1))[:, :2]
    rows[int(pos) + 1 :] = np.nan
    corner, cell = 236 + 154j, 52 + 15.8j
    sheet.fill(box(corner, 2 * cell.real + 1j * cell.imag * len(rows)), FACE)
    sheet.cells(corner, cell, rows, 2)
    sheet.text(corner - 10j + np.array([-30, 26, 78]), ["position", "<b>sine</b>", "<b>cosine</b>"])
    beside = corner - 18 + 1j * cell.imag * (np.arange(len(rows)) + 0.5)
    sheet.text(beside, [str(row) for row in range(len(rows))])
    sheet.line(box(corner + 1j * cell.imag * int(pos), cell + cell.real), DOG, 1.5)
    sheet.hand(centre, tip, DOG)
    sheet.handle("traced", TRACED, tips, at=pos, spoken=positions(TRACED))
    return sheet.figure()


def more_hands(pos: int, n_hands: int) -> Figure:
    """Return each hand beside the positions that it could mean, and those that all could."""
    sheet = Canvas()
    marks = ruler(sheet, story.LAST, y=41, left=96)
    step = (marks[1] - marks[0]).real
    alike, by_all = story.look_alikes(pos, n_hands)
    sheet.text(marks[0] - 12 + 15j, "position", anchor="end")
    colours = {int(twin): CLASH for twin in by_all} | {pos: DOG}
    for hand, angle in enumerate(story.angles(pos)[:3]):
        centre = 44 + 1j * (102 + 72 * hand)
        if hand >= n_hands:
            sheet.line(around(centre, 32, np.linspace(0, 2 * np.pi, 41)), MUTED, 0.8, "dot")
            continue
        sheet.dial(centre, 32)
        sheet.sector(centre, 32, angle - story.ALIKE, 2 * story.ALIKE, faded(DOG, 0.3))
        sheet.hand(centre, around(centre, 32, angle), DOG)
        lane = marks.real - step / 2 + 1j * (centre.imag - 4)
        sheet.fill(box(lane[0], step * len(lane) + 24j), FACE)
        for could in np.flatnonzero(alike[hand]).tolist():
            sheet.fill(
                box(lane[could] + 0.4, step - 0.8 + 24j), colours.get(could, faded(MUTED, 0.6))
            )
        name = ("the fast hand", "a slower hand", "the slowest hand")[hand]
        sheet.text(lane[0] - 11j, f"Positions that match {name}", anchor="start")
    verdict = "So it is at:" if len(by_all) == 1 else "It could be at:"
    sheet.text(44 + 312j, f"<b>{verdict}</b>", size=13)
    for twin, colour in colours.items():
        sheet.line([lane[twin] + step / 2 + 26j, marks[twin].real + 301j], colour, 1, "dot")
        sheet.text(marks[twin].real + 312j, f"<b>{twin}</b>", colour, 16)
    pinned(sheet, "dog", "spot", marks, pos)
    return sheet.figure()


def _table(sheet: Canvas, control: str, pos: int, values: Array, angles: Array) -> Array:
    """Draw the table under its hands, with the row `pos` marked. Return the dials' centres."""
    n_rows, d_model = values.shape
    cell = TABLE_SIZE.real / d_model + 1j * TABLE_SIZE.imag / n_rows
    centres = TABLE.real + cell.real * np.arange(1, d_model, 2) + 66j
    radius = min(24, cell.real - 2)
    sheet.cells(TABLE, cell, values, None)
    sheet.line(box(TABLE, TABLE_SIZE), faded(MUTED, 0.5), 0.8)
    for centre, angle in zip(centres, angles, strict=True):
        sheet.dial(centre, radius)
        sheet.hand(centre, around(centre, radius, angle), DOG, 2)
    heads = TABLE - 9j + cell.real * (np.arange(d_model) + 0.5)
    sheet.text(heads, ["sin", "cos"] * len(centres))
    marks = TABLE + 1j * cell.imag * (np.arange(n_rows) + 0.5)
    sheet.text(marks[::10] - 5, [str(row) for row in POSITIONS[::10]], anchor="end")
    sheet.part = "pos"
    around_row = box(marks[pos] - 1 - 3j, TABLE_SIZE.real + 2 + 6j)
    sheet.line(around_row, INK, 1)
    tile(sheet, "dog", control, POSITIONS, marks - 50, pos)
    return centres


def table(pos: int, control: str) -> Figure:
    """Return the table, written as far as the row `pos`, and that row's numbers."""
    sheet = Canvas()
    values = story.rows(POSITIONS)
    values[pos + 1 :] = np.nan
    centres = _table(sheet, control, pos, values, story.angles(pos))
    sheet.part = ""
    speeds = [f"{rounded(times)} times<br>slower" for times in story.slowing()[1:]]
    sheet.text(centres - 43j, ["the fast<br>hand", *speeds])
    sheet.text(TABLE - 5 - 9j, "position", anchor="end")
    under, width = TABLE + 1j * (TABLE_SIZE.imag + 5), TABLE_SIZE.real / story.D_MODEL
    sheet.cells(under, width + 7j, values[pos], None)
    middles = under + width * (np.arange(story.D_MODEL) + 0.5)
    sheet.text(middles + 15j, [number(value, 2) for value in values[pos]])
    sheet.text(under - 5 + 13j, f"<b>row {pos}</b>", DOG, 13, "end")
    return sheet.figure()


def named_table(pos: int, d_model: int, base: float) -> Figure:
    """Return the whole table, with each symbol of the formula written on its part."""
    sheet = Canvas()
    colour = {name: SERIES[series] for name, series in SYMBOL_SERIES.items()}
    values, angles = story.rows(POSITIONS, d_model, base), story.angles(pos, d_model, base)
    centres = _table(sheet, "row", pos, values, angles)
    sheet.text(TABLE - 8 - 27j, f"<b><i>pos</i> = {pos}</b>", colour["pos"], 14, "end")

    sheet.part = "i"
    sheet.text(TABLE.real + 10j, "<b>hand <i>i</i> =</b>", colour["i"], 14, "end")
    sheet.text(centres - 56j, [f"<b>{i}</b>" for i in range(len(centres))], colour["i"], 14)

    sheet.part = "base"
    sheet.text(TABLE.real + 2 + 30j, f"<b><i>base</i> = {base:,}</b>", colour["base"], anchor="end")
    divisors = [f"<b>÷ {rounded(times)}</b>" for times in story.slowing(d_model, base)]
    sheet.text(centres - 36j, divisors, colour["base"], 13)

    sheet.part = "d_model"
    under = TABLE + 1j * (TABLE_SIZE.imag + 4)
    sheet.line(box(under, TABLE_SIZE.real + 5j)[1:], colour["d_model"], 1.5)
    label = f"<b>d_model = {d_model} columns</b>"
    sheet.text(under + TABLE_SIZE.real / 2 + 15j, label, colour["d_model"], 14)
    return sheet.figure()
