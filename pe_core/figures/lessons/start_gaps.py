"""The story's pictures of two words a gap apart: the dot product, the matrix, and RoPE."""

import numpy as np

from pe_core.arguments import Array
from pe_core.figures.canvas import Canvas, around, box, faded, number
from pe_core.figures.lessons.start_marks import COLOURS, DOG, MAN, pinned, ruler
from pe_core.figures.style import INK, MUTED, SERIES, Figure
from pe_core.lessons import start as story

PLACES, GAPS = range(21), range(11)
GAP_SERIES = 2  # like "bites", it lies between "dog" and "man"
GAP = SERIES[GAP_SERIES]


def _two_words(sheet: Canvas, pos: int, gap: int) -> Array:
    """Draw "dog" above a ruler and "man" below it, and return the ruler's marks."""
    marks = ruler(sheet, PLACES[-1] + GAPS[-1], y=40, every=5)
    sheet.line(marks[[pos, pos + gap]], GAP, 5)
    pinned(sheet, "dog", "first", marks[: len(PLACES)], pos)
    pinned(sheet, "man", "gap", marks[pos : pos + len(GAPS)], gap, lift=-38)
    sheet.text(marks[pos] + 30 - 14j, f"<b>gap {gap}</b>", GAP, 13, "start")
    return marks


def _wedge(sheet: Canvas, centre: complex, radius: float, start: float, turn: float) -> None:
    arc = around(centre, radius, start + np.linspace(0, turn, 30))
    sheet.fill(np.append(arc, centre), faded(GAP, 0.45))


def dot_product(pos: int, gap: int) -> Figure:
    """Return two rows multiplied and added, under the curve of all such totals."""
    sheet = Canvas()
    marks = _two_words(sheet, pos, gap)
    product = story.dot(pos, gap)
    corner, cell = 68 + 102j, 36 + 20j
    lines = [
        (product.first, f"<b>row {pos}</b>", DOG, 0),
        (product.second, f"<b>× row {pos + gap}</b>", MAN, 25j),
        (product.products, "=", INK, 54j),
    ]
    for values, label, colour, down in lines:
        sheet.cells(corner + down, cell, values, 2)
        sheet.line(
            box(corner + down, cell + 7 * cell.real), MUTED if colour == INK else colour, 1.5
        )
        sheet.text(corner + down - 5 + 10j, label, colour, 13, "end")

    floor, unit = 302, 21
    others = range(len(marks))
    heights = story.dots_with(pos, others)
    feet = marks.real + 1j * floor
    for other, foot, height in zip(others, feet, heights, strict=True):
        colour = {pos: DOG, pos + gap: MAN}.get(other, faded(MUTED, 0.4))
        sheet.fill(box(foot - 4, 8 - 1j * unit * height), colour)
    sheet.line(feet[[0, -1]] + np.array([-6, 6]), MUTED, 0.8)
    top = feet[pos + gap] - 1j * unit * max(product.total, 0)
    sheet.line([top, top.real + 206j], MAN, 1, "dot")
    total = f"added up: <b>{number(product.total, 2)}</b>"
    sheet.text(np.clip(top.real, 56, 304) + 194j, total, size=16)
    sheet.text(180 + 321j, f"the dot product of row {pos} with each row, from 0 to {others[-1]}")
    return sheet.figure()


def turning_back(pos: int, gap: int) -> Figure:
    """Return the turn of each hand from "man" back to "dog", and the matrix that makes it."""
    sheet = Canvas()
    _two_words(sheet, pos, gap)
    dog, man = story.angles([pos, pos + gap])
    centres = 48 + 88 * np.arange(len(dog)) + 130j
    for centre in centres:
        sheet.dial(centre, 33)
    for centre, end, start in zip(centres, dog, man, strict=True):
        _wedge(sheet, centre, 24, start, np.fmod(end - start, 2 * np.pi))
        sheet.hand(centre, around(centre, 33, start), MAN, 2.5)
        sheet.hand(centre, around(centre, 33, end), DOG, 2.5)
    sheet.text(centres + 44j, [f"<b>{turn:.0f}°</b>" for turn in np.degrees(man - dog)], GAP, 13)

    corner, cell = 4 + 204j, 32 + 15.5j
    hand = np.arange(story.D_MODEL) // 2
    sheet.cells(corner, cell, np.where(hand[:, None] == hand, story.back(gap), np.nan), 1)
    whole = story.D_MODEL * cell
    sheet.line(box(corner, whole), GAP, 1.5)
    sheet.text(corner + whole.real / 2 - 10j, f"<b>the matrix for “{gap} back”</b>", GAP, 13)
    sheet.text(corner + 204 + 24j, "empty cells are 0")
    for colour, left, place in [(MAN, 275, pos + gap), (DOG, 324, pos)]:
        top = left + 1j * corner.imag
        sheet.cells(top, cell, story.rows(place)[:, None], 1)
        sheet.line(box(top, cell.real + 1j * whole.imag), colour, 1.5)
        sheet.text(top + 14 - 10j, f"<b>row {place}</b>", colour)
    sheet.text(np.array([267.5, 315.5]) + 266j, ["×", "="], size=15)
    return sheet.figure()


def turned_words(pos: int, gap: int) -> Figure:
    """Return two words turned by their positions, and their dot product wherever they stand."""
    sheet = Canvas()
    marks = _two_words(sheet, pos, gap)
    centres, radius, unit = np.array([60, 236]) + 150j, 50, 40
    for centre in centres:
        sheet.dial(centre, radius)

    def tips(word: str, place: int) -> Array:
        return np.conj(story.turned(word, place).view(complex))  # right, then up

    dog, man = tips("dog", pos), tips("man", pos + gap)
    for centre, first, second in zip(centres, dog, man, strict=True):
        _wedge(sheet, centre, 22, np.angle(1j * first), np.angle(second / first))
    for word, now, down in [("dog", dog, -2j), ("man", man, 14j)]:
        colour, pairs = COLOURS[word], story.WORDS[word].reshape(-1, 2)
        for centre, before, after, pair in zip(centres, tips(word, 0), now, pairs, strict=True):
            sheet.line([centre, centre + unit * before], faded(colour, 0.7), 1.2, "dot")
            sheet.hand(centre, centre + unit * after, colour)
            numbers = ", ".join(map(number, pair))
            sheet.text(centre + 56 + down, f"<b>{numbers}</b>", colour, anchor="start")
    sheet.text(centres + 56 - 26j, ["first two<br>numbers", "last two<br>numbers"], anchor="start")
    sheet.text(180 + 210j, "dotted: the hands before they turn", MUTED)

    added, turned = story.matches(np.array(PLACES), gap)
    low, high = min(added.min(), turned.min()), max(added.max(), turned.max())
    xs = marks.real[: len(PLACES)]
    sheet.text(20 + 235j, "<b>The words' dot product, as they move along</b>", anchor="start")
    sheet.line(xs[pos] + np.array([246j, 326j]), faded(DOG, 0.5), 1)
    curves = [(added, "rows added", MUTED, 1.5), (turned, "words turned", GAP, 3)]
    for values, name, colour, width in curves:
        curve = xs + 1j * (318 - 64 * (values - low) / (high - low))
        sheet.line(curve, colour, width)
        sheet.dots(curve[pos], colour, 9)
        above = (values[-1] >= max(added[-1], turned[-1])) * 2 - 1
        label = f"{name}: <b>{number(values[pos], 2)}</b>"
        sheet.text(curve[-1] + 8 - 5j * above, label, INK, anchor="start")
    return sheet.figure()
