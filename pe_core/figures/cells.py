"""A large table as a palette PNG, which takes a twentieth of the bytes of its numbers."""

import base64
import functools
import io
import math

import numpy as np
from PIL import Image

from pe_core.arguments import Array
from pe_core.figures.style import NEGATIVE, POSITIVE, Trace

MAX_SIDE = 512  # drawn rows; a picture has at most the square of this in cells
PREFIX = "data:image/png;base64,"


def drawn_shape(shape: tuple[int, ...], max_side: int) -> tuple[int, int]:
    """Return the rows and columns that are sent. Fewer rows leave room for more columns."""
    n_rows, n_columns = shape
    height = n_rows if n_rows <= max_side else min(max_side, 256)
    return height, min(n_columns, max_side**2 // height)


def averaged(values: Array, height: int, width: int) -> Array:
    """Return `values` as (height, width).

    Skipping rows would draw waves that do not exist, and a plain mean leaves faint ones.
    A Lanczos average fades out whatever is too fast to show.
    """
    values = np.asarray(values, dtype=np.float32)
    if (height, width) == values.shape:
        return values
    image = Image.fromarray(values)
    fewer = np.asarray(image.resize((width, height), Image.Resampling.LANCZOS, reducing_gap=3))
    if height == len(values):
        return fewer
    # Waves of about two drawn rows would still beat against the screen's pixels. 1-2-1 ends them.
    padded = np.pad(fewer, [(1, 1), (0, 0)], mode="edge")
    return (padded[:-2] + 2 * fewer + padded[2:]) / 4


@functools.cache
def _palette(shades: int) -> bytes:
    """Return a colour for each level, then a blank. The browser reads a level back by its alpha."""
    levels = np.linspace(-1, 1, 2 * shades + 1)
    alpha = np.rint(255 * abs(levels)).clip(1)
    colours = np.column_stack([np.where(levels[:, None] < 0, NEGATIVE, POSITIVE), alpha])
    return colours.astype(np.uint8).tobytes() + bytes(4)


def _source(image: Image.Image) -> str:
    png = io.BytesIO()
    image.save(png, "PNG", compress_level=2)
    return PREFIX + base64.b64encode(png.getvalue()).decode()


def image(values: Array, shape: tuple[int, int], *, limit: float, x0: int, y0: int) -> Trace:
    """Return `values` as an image trace of `shape`, whose first cell is at (x0, y0)."""
    shades = 100 if math.prod(shape) <= 2**15 else 32  # on each side of zero; fewer pack better
    levels = averaged(values, *shape) * np.float32(shades / limit)
    blank = np.isnan(levels)
    levels[blank] = 0
    clipped = bool(max(levels.max(), -levels.min()) > shades + 0.5)
    levels.clip(-shades, shades, out=levels)
    levels += shades + 0.5
    indices = levels.astype(np.uint8)
    indices[blank] = 2 * shades + 1
    picture = Image.fromarray(indices)
    picture.putpalette(_palette(shades), "RGBA")
    dy, dx = values.shape[0] / shape[0], values.shape[1] / shape[1]
    return {
        "type": "image",
        "source": _source(picture),
        "x0": x0 - 0.5 + dx / 2,
        "y0": y0 - 0.5 + dy / 2,
        "dx": dx,
        "dy": dy,
        "meta": {"shades": shades, "colours": [NEGATIVE, POSITIVE], "clipped": clipped},
    }


def for_plain_plotly(trace: Trace) -> Trace:
    """Return an `image` that Plotly can scale. The app scales them itself, to the screen's pixels.

    Unsmoothed, Plotly skips rows that do not fit. Smoothed, it smears wide cells, unless they
    are repeated first.
    """
    picture = Image.open(io.BytesIO(base64.b64decode(trace["source"].removeprefix(PREFIX))))
    across, down = (math.ceil(1024 / side) for side in picture.size)
    size = (picture.width * across, picture.height * down)
    dx, dy = trace["dx"] / across, trace["dy"] / down
    return trace | {
        "source": _source(picture.resize(size, Image.Resampling.NEAREST)),
        "zsmooth": "fast",
        "x0": trace["x0"] + (dx - trace["dx"]) / 2,
        "y0": trace["y0"] + (dy - trace["dy"]) / 2,
        "dx": dx,
        "dy": dy,
    }
