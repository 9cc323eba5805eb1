"""The Explorer's pictures. Positions are handles, so that moving one redraws only the hands."""

from functools import lru_cache

import numpy as np
from cachetools.func import ttl_cache

from pe_core import sinusoidal
from pe_core.analysis import consecutive
from pe_core.arguments import Array
from pe_core.figures import block_diagonal, clocks
from pe_core.figures.dials import dial_centres
from pe_core.figures.handles import grab_column, grab_curve, grab_hand, grab_row
from pe_core.figures.heatmaps import encoding_heatmap
from pe_core.figures.lines import curves, line
from pe_core.figures.style import INK, Figure
from pe_core.lessons.explorer import maths

COLUMN_SERIES = 2
TURN_REACH = 20  # offsets each way that the dashed hand has before its next reply: three turns
THIN = {"color": INK, "width": 1.5}


@ttl_cache(maxsize=256, ttl=20)  # three of the five controls leave it as it is
def _heatmap(shown: range, d_model: int, base: float) -> Figure:
    encoding = consecutive.encode(shown.start, len(shown), d_model, base=base)
    return encoding_heatmap(encoding, first=shown.start, title="1. A row for each position")


def table(shown: range, pos: int, offset: int, column: int, d_model: int, base: float) -> Figure:
    """Return the heatmap, with handles on two rows and one column."""
    bare = _heatmap(shown, d_model, base)
    picture = bare | {"layout": bare["layout"] | {"meta": dict(bare["layout"]["meta"])}}
    grab_row(picture, "pos", at=pos, label=f"position {pos:,}")
    there = f"position {pos + offset:,}"
    grab_row(picture, "offset", at=offset, origin=pos, label=there, series=1)
    grab_column(picture, "column", at=column, label=f"column {column}", series=COLUMN_SERIES)
    return picture


def wave(values: Array, shown: range, pos: int, offset: int, column: int) -> Figure:
    """Return one column of the heatmap as a curve, with a dot for each of the two rows."""
    curve = line(shown, values, series=COLUMN_SERIES)
    curve["line"]["dash"] = "solid"
    picture = curves(
        curve,
        x_title="position",
        y_title="value",
        x_range=(shown.start, shown[-1]),
        y_range=(-1.2, 1.2),
        title=f"2. Column {column} is a wave",
    )
    beyond = "" if pos + offset in shown else f"{pos + offset:,}"
    grab_curve(picture, "offset", curve, at=offset, origin=pos, series=1, label=beyond)
    grab_curve(picture, "pos", curve, at=pos)
    return picture


@lru_cache(maxsize=256)  # the position leaves it as it is
def likeness(offset: int, d_model: int, base: float) -> Figure:
    """Return the dot product against the offset, filling its frame."""
    offsets, dot_products = maths.likeness(offset, d_model, base=base)
    curve = line(offsets, dot_products, line=THIN)
    low, high = dot_products.min(), dot_products.max()
    room = 0.1 * (high - low)
    picture = curves(
        curve,
        x_title="offset",
        y_title="dot product",
        x_range=offsets[[0, -1]].tolist(),
        y_range=(low - room, high + room),
        title="3. How alike are two rows?",
    )
    grab_curve(picture, "offset", curve, at=offset, series=1)
    return picture


def hands(angles: Array, pairs: Array, shown: range, pos: int, offset: int) -> Figure:
    """Return the hands of `pairs` at two positions. Both of the fastest can be turned.

    `angles` is (2, n_pairs).
    """
    before, after = angles[:, pairs]
    picture = clocks(
        before, [f"pair {pair}" for pair in pairs], then=after, title="4. An offset turns each pair"
    )
    radians = np.array(shown)  # pair 0 turns one radian for each position
    offsets, centre = offset + np.arange(-TURN_REACH, TURN_REACH + 1), dial_centres(1)[0]
    grab_hand(picture, "offset", offsets, pos + offsets, at=offset, centre=centre, series=1)
    grab_hand(picture, "pos", shown, radians, at=pos, centre=centre)
    return picture


@lru_cache(maxsize=256)  # as above
def matrix(pairs: tuple[int, ...], offset: int, d_model: int, base: float) -> tuple[Figure, Array]:
    """Return the picture of these pairs' part of the shift matrix, and its first two numbers."""
    blocks = sinusoidal.shift_blocks(offset, d_model, base=base)[list(pairs)]
    picture = block_diagonal(np.array(pairs), blocks, title="5. Their part of the matrix")
    return picture, blocks[0, 0]
