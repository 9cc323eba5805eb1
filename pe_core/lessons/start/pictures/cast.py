"""The dog and the man, drawn in profile. Each faces right, around the point 0."""

import numpy as np

from pe_core.arguments import Array
from pe_core.figures.canvas import Canvas, around
from pe_core.figures.style import INK
from pe_core.lessons.start.pictures.marks import COLOURS

DARK = "#1f2630"  # on a coloured face, in either theme
SIZE = 1.2
JAW_ANGLES = {"biting": 0.55, "bitten": 0.2, "calm": 0.05}  # radians

# fmt: off
SHAPES = {
    "dog": {
        "head": [-58+74j, -58+74j, -46+10j, -44-30j, -18-48j, 12-42j, 24-20j, 62-20j, 68-4j,
                 60+8j, 60+8j, 4+10j, 4+10j, -2+34j, 0+74j, 0+74j],
        "jaw": [-14+10j, -14+10j, 56+10j, 56+10j, 54+24j, 20+30j, -14+32j],
        "trim": [-34-46j, -10-42j, -14-8j, -24+20j, -46+14j, -50-20j],
        "hinge": [2+10j], "eye": [8-22j], "teeth": [26+9j, 38+9j, 50+9j],
    },
    "man": {
        "head": [-54+74j, -54+74j, -50+54j, -20+50j, -20+28j, -38+8j, -36-34j, 0-48j, 34-36j,
                 36-16j, 54+3j, 38+5j, 39+16j, 39+16j, 4+17j, 4+17j, 4+17j, 6+50j, 32+55j, 36+74j,
                 36+74j],
        "jaw": [-16+8j, -16+8j, 4+16j, 4+16j, 39+16j, 39+16j, 38+42j, 8+44j, -16+36j],
        "trim": [-54-28j, -54-37j, -34-37j, -34-37j, -32-70j, 30-70j, 32-37j, 32-37j, 54-37j,
                 54-28j, 54-28j, -54-28j],
        "hinge": [4+16j], "eye": [20-14j], "teeth": [17+15j, 25+15j, 33+15j],
    },
}
# fmt: on


def _rounded(outline: Array) -> Array:
    """Cut each corner three times over. A point that is given twice stays sharp."""
    for _ in range(3):
        step = np.roll(outline, -1) - outline
        outline = (outline[:, None] + step[:, None] * [0.25, 0.75]).ravel()
    return outline


def draw(sheet: Canvas, who: str, centre: complex, *, facing: int, mood: str) -> None:
    """Draw "dog" or "man" facing right (1) or left (-1). `mood` is "biting", "bitten" or "calm"."""
    shape = {name: np.array(points) for name, points in SHAPES[who].items()}
    sheet.part = who  # so that nothing of one face shares a layer with the other
    colour = COLOURS[who]

    def placed(points: Array) -> Array:
        return centre + SIZE * (facing * points.real + 1j * points.imag)

    def on_jaw(points: Array) -> Array:
        drop = JAW_ANGLES[mood]
        return placed(shape["hinge"] + (points - shape["hinge"]) * np.exp(1j * drop))

    if mood == "biting":
        for tooth in shape["teeth"]:
            sheet.fill(placed(tooth + np.array([-4 - 2j, 8j, 4 - 2j])), INK)
            sheet.fill(on_jaw(tooth + np.array([-4 + 3j, -6j, 4 + 3j])), INK)
    sheet.fill(placed(_rounded(shape["head"])), colour)
    sheet.fill(on_jaw(_rounded(shape["jaw"])), colour)
    sheet.fill(placed(_rounded(shape["trim"])), "#0b625d" if who == "dog" else "#73317f")
    eye, circle = shape["eye"][0], np.linspace(0, 2 * np.pi, 21)
    sheet.fill(placed(around(eye, 9 if mood == "bitten" else 6.5, circle)), "white")
    sheet.dots(placed(shape["eye"] + 2), DARK, 6)
    if mood == "biting":
        sheet.line(placed(eye + np.array([-9 - 11j, 9 - 4j])), DARK, 3)
    if who == "dog":
        sheet.fill(placed(around(62 - 13j, 7, circle)), "#0b625d")
