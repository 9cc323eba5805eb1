"""The story's pictures of words: who bites whom, attention's mix, and counting."""

from collections.abc import Sequence

import numpy as np

from pe_core.arguments import Array
from pe_core.figures.canvas import WIDTH, Canvas, box, faded, number
from pe_core.figures.digits import products
from pe_core.figures.style import MUTED, Figure
from pe_core.lessons.start import maths as story
from pe_core.lessons.start.pictures import cast
from pe_core.lessons.start.pictures.marks import COLOURS, tile

SLOTS = np.array([62, 180, 298])
CELL = 27.5 + 21j
LIST = story.D_WORD * CELL.real + 1j * CELL.imag
COUNTS = (0, 1, 2, 3, 5, 10, 20, 50, 100, 200, 500)


def _sentence(sheet: Canvas, name: str, order: Sequence[str]) -> None:
    """Put the three words along the top, each free to be dragged."""
    for word in story.WORDS:
        choices = [story.moved(order, word, position) for position in range(len(SLOTS))]
        spoken = [" ".join(story.ORDERS[choice]) for choice in choices]
        tile(sheet, word, name, choices, SLOTS + 20j, story.ORDERS.index(tuple(order)), spoken)


def _list(sheet: Canvas, top: complex, values: Array, colour: str = "") -> None:
    """Draw a list of numbers, given the middle of its top edge."""
    corner = top - LIST.real / 2
    sheet.cells(corner, CELL, values, 1, limit=1.5)
    if colour:
        sheet.line(box(corner, LIST), colour, 1.5)


def biting(order: Sequence[str]) -> Figure:
    """Return the sentence above a drawing of what it means."""
    sheet = Canvas()
    _sentence(sheet, "said", order)
    if tuple(order) == story.ORDERS[0]:
        along = np.linspace(0, 1, 30)
        swing = SLOTS[0] + np.ptp(SLOTS) * along + 1j * (42 + 26 * np.sin(np.pi * along))
        sheet.arrow(swing, faded(COLOURS["dog"], 0.6))
        sheet.text(180 + 57j, "drag", COLOURS["dog"])
    first, second = (word for word in order if word != "bites")
    if story.biter(order):
        cast.draw(sheet, first, 98 + 228j, facing=1, mood="biting")
        cast.draw(sheet, second, 272 + 228j, facing=-1, mood="bitten")
        sheet.text(284 + 118j, "<b>Ow!</b>", COLOURS[second], 26)
    else:
        cast.draw(sheet, first, 78 + 228j, facing=1, mood="calm")
        cast.draw(sheet, second, 282 + 228j, facing=-1, mood="calm")
        sheet.text(180 + 140j, "<b>?</b>", MUTED, 48)
    return sheet.figure()


def _ribbons(sheet: Canvas, order: Sequence[str], shares: Array, top: float, end: float) -> None:
    """Pour each word into the mix, through a ribbon as wide as its share."""
    down = np.linspace(0, 1, 25)
    ease = down**2 * (3 - 2 * down)
    widths = shares * LIST.real
    arrivals = WIDTH / 2 - LIST.real / 2 + widths.cumsum() - widths / 2
    for word, slot, arrival, width in zip(order, SLOTS, arrivals, widths, strict=True):
        middle = slot + (arrival - slot) * ease + 1j * (top + (end - top) * down)
        outline = np.append(middle - width / 2, middle[::-1] + width / 2)
        sheet.fill(outline, faded(COLOURS[word], 0.5))
    for slot, share, width in zip(SLOTS, shares, widths, strict=True):
        beside = 0 if width > 34 else (width / 2 + 18) * (1 if slot > WIDTH / 2 else -1)
        sheet.text(slot + beside + 1j * (top + 11), f"<b>{share:.0%}</b>", size=13)


def mixing(order: Sequence[str], now: story.Mix, first: story.Mix) -> Figure:
    """Return the mix that "dog" gets, above the one that it got in "dog bites man"."""
    sheet = Canvas()
    _sentence(sheet, "arranged", order)
    encoded = now.added.any()
    top = 135 if encoded else 44
    for i, (word, slot) in enumerate(zip(order, SLOTS, strict=True)):
        if encoded:
            _list(sheet, slot + 44j, now.words[i], COLOURS[word])
            sheet.text(slot + 77j, f"+ row of position {i}")
            _list(sheet, slot + 89j, now.added[i], MUTED)
            sheet.text(slot + 122j, "=", size=15)
        _list(sheet, slot + 1j * top, now.inputs[i], COLOURS[word])
    _ribbons(sheet, order, now.shares, top + LIST.imag, 252)
    _list(sheet, 180 + 252j, now.result, COLOURS["dog"])
    sheet.text(118 + 262j, "<b>the mix for “dog”</b>", COLOURS["dog"], 13, "end")
    if tuple(order) != story.ORDERS[0]:
        same = np.allclose(now.result, first.result)
        _list(sheet, 180 + 300j, first.result, MUTED)
        sheet.text(118 + 310j, "in “dog bites man”", anchor="end")
        sheet.text(180 + 286j, "=" if same else "≠", size=19)
        sheet.line(240 + np.array([262j, 8 + 262j, 8 + 310j, 310j]), MUTED, 1)
        sheet.text(
            255 + 286j, f"<b>{'the same' if same else 'different'}</b>", size=15, anchor="start"
        )
    elif not encoded:
        working = products(now.shares.round(2), now.words[:, 0])
        sheet.line([139 + 274j, 139 + 290j], MUTED, 1, "dot")
        sheet.text(124 + 300j, f"<b>{number(now.result[0])}</b> ≈ {working}", anchor="start")
    return sheet.figure()


def counting(pos: int) -> Figure:
    """Return "dog" and "man" as bars, with `pos` added to each number."""
    sheet = Canvas()
    marks = np.linspace(26, WIDTH - 26, len(COUNTS)) + 41j
    sheet.line(marks[[0, -1]], MUTED, 0.8)
    sheet.line(marks[:, None] + np.array([0, 6j]), MUTED, 0.8)
    sheet.text(marks + 15j, [str(count) for count in COUNTS])
    sheet.text(20 + 71j, "position, in bigger and bigger jumps", anchor="start")
    here = marks[abs(np.subtract(COUNTS, pos)).argmin()]
    sheet.line(here - np.array([0, 21j]), COLOURS["dog"], 1.5)
    sheet.dots(here, COLOURS["dog"], 6)
    tile(sheet, "dog", "count", COUNTS, marks - 21j, pos)

    # The bars always fill the frame, as they would in a picture that is scaled to fit.
    low, high = min(pos - 1, 0), pos + 1
    scale = 161 / (high - low)
    floor = 110 + high * scale
    for (word, values), middle in zip(story.counted(pos).items(), (92, 268), strict=True):
        xs = middle + (np.arange(story.D_WORD) - 1.5) * 39
        sheet.text(middle + 92j, f"<b>“{word}” at position {pos}</b>", COLOURS[word], 14)
        for x, value in zip(xs, values, strict=True):
            sheet.fill(box(x - 15 + 1j * floor, 30 - 1j * value * scale), faded(COLOURS[word], 0.8))
        sheet.line(middle + np.array([-78, 78]) + 1j * floor, MUTED, 1)
        sheet.text(xs + 286j, [number(value) for value in story.WORDS[word]], COLOURS[word])
        sheet.text(xs + 301j, [f"+ {pos}"] * len(xs))
        sheet.line(xs[:, None] + np.array([-16, 16]) + 310j, MUTED, 0.8)
        sheet.text(xs + 320j, [f"<b>{number(value)}</b>" for value in values])
    return sheet.figure()
