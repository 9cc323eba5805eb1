"""The story's pictures of two words a gap apart: the dot product, the matrix, and RoPE."""

import numpy as np

from pe_core.arguments import Array
from pe_core.figures.canvas import Canvas, around, box, faded, number
from pe_core.figures.style import INK, MUTED, SERIES, Figure
from pe_core.lessons.start import maths as story
from pe_core.lessons.start.pictures.marks import DOG, MAN, pinned, ruler

PLACES, GAPS = range(21), range(11)
GAP_SERIES = 2  # like "bites", it lies between "dog" and "man"
GAP = SERIES[GAP_SERIES]
WEDGE = faded(GAP, 0.45)


def _two_words(sheet: Canvas, pos: int, gap: int) -> Array:
    """Draw "dog" above a ruler and "man" below it, and return the ruler's marks."""
    marks = ruler(sheet, PLACES[-1] + GAPS[-1], y=40, every=5)
    sheet.line(marks[[pos, pos + gap]], GAP, 5)
    pinned(sheet, "dog", "first", marks[: len(PLACES)], pos)
    pinned(sheet, "man", "gap", marks[pos : pos + len(GAPS)], gap, lift=-38, unit="gap")
    sheet.text(marks[pos] + 30 - 14j, f"<b>gap {gap}</b>", GAP, 13, "start")
    return marks


def dot_product(pos: int, gap: int) -> Figure:
    """Return two rows multiplied and added, under the curve of all such totals."""
    sheet = Canvas()
    marks = _two_words(sheet, pos, gap)
    first, second = story.rows([pos, pos + gap])
    corner, cell = 68 + 102j, 36 + 20j
    lines = [
        (first, f"<b>row {pos}</b>", DOG, 0),
        (second, f"<b>× row {pos + gap}</b>", MAN, 25j),
        (first * second, "=", INK, 54j),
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
    sheet.text(17 + 1j * (floor - unit * np.array([0, 2, 4])), ["0", "2", "4"], anchor="end")
    top = feet[pos + gap] - 1j * unit * max(heights[pos + gap], 0)
    sheet.line([top, top.real + 206j], MAN, 1, "dot")
    total = f"total: <b>{number(heights[pos + gap], 2)}</b>"
    sheet.text(np.clip(top.real, 56, 304) + 194j, total, size=16)
    sheet.text(180 + 321j, f"the total for row {pos} and each row from 0 to {others[-1]}")
    return sheet.figure()


def _turns(sheet: Canvas, pos: int, gap: int) -> Array:
    """Draw each hand at both words' positions, and return the dials' centres."""
    _two_words(sheet, pos, gap)
    dog, man = story.angles([pos, pos + gap])
    centres = 48 + 88 * np.arange(len(dog)) + 132j
    for centre, start, end in zip(centres, dog, man, strict=True):
        sheet.dial(centre, 35)
        sheet.sector(centre, 26, start, np.fmod(end - start, 2 * np.pi), WEDGE)
        sheet.hand(centre, around(centre, 35, end), MAN, 2.5)
        sheet.hand(centre, around(centre, 35, start), DOG, 2.5)
    sheet.text(centres + 48j, [f"<b>{turn:.0f}°</b>" for turn in np.degrees(man - dog)], GAP, 15)
    return centres


def turns(pos: int, gap: int) -> Figure:
    """Return each hand's turn between two positions, and how the turns make the dot product."""
    sheet = Canvas()
    feet = _turns(sheet, pos, gap).real + 250j
    parts = story.agreement(gap)
    sheet.text(180 + 203j, "the cosine of each angle")
    sheet.line([8 + 250j, 352 + 250j], MUTED, 0.8)
    for foot, part in zip(feet, parts, strict=True):
        sheet.fill(box(foot - 18, 36 - 34j * part), faded(GAP, 0.7))
    sheet.text(feet + 46j, [number(part, 2) for part in parts], size=15)
    sheet.text(feet[1:] - 44 + 46j, ["+"] * (len(feet) - 1), size=15)
    sheet.text(180 + 319j, f"≈ <b>{number(parts.sum(), 2)}</b>, the dot product", size=15)
    return sheet.figure()


def turns_as_matrix(pos: int, gap: int) -> Figure:
    """Return each hand's turn above its block of the matrix."""
    sheet = Canvas()
    centres = _turns(sheet, pos, gap)
    corner, cell = 4 + 198j, 44 + 16.2j
    hand = np.arange(story.D_MODEL) // 2
    sheet.cells(corner, cell, np.where(hand[:, None] == hand, story.back(gap), np.nan), 2)
    sheet.line(box(corner, story.D_MODEL * cell), MUTED, 0.8)
    for i, centre in enumerate(centres):
        sheet.line(box(corner + 2 * i * cell, 2 * cell), GAP, 1.5)
        sheet.line([centre + 58j, corner + 2 * i * cell + cell.real], GAP, 1, "dot")
    sheet.text(14 + 314j, "Empty cells are 0.", anchor="start")
    return sheet.figure()


def turned_words(pos: int, gap: int) -> Figure:
    """Return two words turned by their positions, and their dot product wherever they stand."""
    sheet = Canvas()
    marks = _two_words(sheet, pos, gap)
    centres, radius, unit = np.array([100, 260]) + 148j, 50, 44
    # A word's numbers are (right, up), and the sheet's y runs down.
    dog, man = (
        np.conj(story.turned(*at).view(complex)) for at in [("dog", pos), ("man", pos + gap)]
    )
    for centre, first, second, which in zip(centres, dog, man, ["1 and 2", "3 and 4"], strict=True):
        between = np.angle(second / first)
        sheet.dial(centre, radius)
        sheet.sector(centre, 26, np.angle(1j * first), between, WEDGE)
        sheet.hand(centre, centre + unit * first, DOG)
        sheet.hand(centre, centre + unit * second, MAN)
        sheet.text(centre + 62j, f"numbers {which}: <b>{abs(np.degrees(between)):.0f}° apart</b>")

    added, turned = story.matches(np.array(PLACES), gap)
    low, high = min(added.min(), turned.min()), max(added.max(), turned.max())
    xs = marks.real[: len(PLACES)]
    sheet.text(20 + 238j, "<b>The dot product of the two words</b>", anchor="start")
    sheet.line([xs[0] + 248j, xs[0] + 313j, xs[-1] + 313j], MUTED, 0.8)
    sheet.text(xs.mean() + 322j, f"position of “dog”, from 0 to {PLACES[-1]}")
    heights = 306 - 54 * (np.array([added, turned]) - low) / (high - low)
    lines = [("rows added", added, INK, 1.2, 11), ("with RoPE", turned, GAP, 3, 7)]
    for (name, values, colour, width, size), ys in zip(lines, heights, strict=True):
        sheet.line(xs + 1j * ys, colour, width)
        sheet.dots(xs[pos] + 1j * ys[pos], colour, size)
        clear = -6 if ys[-1] == heights[:, -1].min() else 6
        label = f"<b>{name}: {number(values[pos], 2)}</b>"
        sheet.text(xs[-1] + 9 + 1j * (ys[-1] + clear), label, colour, anchor="start")
    return sheet.figure()
