"""Positions on a grid of image patches. Patches are numbered in reading order."""

from collections.abc import Sequence

import numpy as np

from pe_core import arguments, sinusoidal
from pe_core.arguments import Array

VIT_SIDE = 14  # a 224-pixel image in 16-pixel patches


def encode(
    height: int, width: int, d_model: int, *, base: float = 10_000, first: str = "column"
) -> Array:
    """Return the 2D sinusoid, one row for each patch: (height * width, d_model).

        PE[row * width + column] = PE_1d(column) followed by PE_1d(row), each d_model / 2 wide

    MAE puts the column first, and within each half the sines before the cosines.

    >>> encode(2, 3, 4)[1].round(2).tolist()  # row 0, column 1
    [0.84, 0.54, 0.0, 1.0]
    """
    arguments.whole("height", height)
    arguments.whole("width", width)
    arguments.whole("d_model", d_model)
    if d_model % 4:
        arguments.refuse("d_model", d_model, "a multiple of 4, so that each half holds whole pairs")
    arguments.one_of("first", first, ("column", "row"))
    row, column = np.divmod(np.arange(height * width), width)
    places = np.column_stack([column, row] if first == "column" else [row, column])
    side = np.arange(max(height, width))
    halves = sinusoidal.encode(side, d_model // 2, base=base, layout="sin-then-cos")
    return halves[places].reshape(height * width, d_model)


def stretch(patches: Array, height: int, width: int) -> Array:
    """Fit (old_height, old_width, d_model) to a new grid: (height, width, d_model).

    Corners stay in the corners, and each new patch is a linear mix of the old ones around it.

    >>> stretch(np.array([[[0.0], [4.0]]]), 1, 5).ravel().tolist()
    [0.0, 1.0, 2.0, 3.0, 4.0]
    """
    arguments.whole("height", height)
    arguments.whole("width", width)
    patches = arguments.shaped("patches", patches, "old_height", "old_width", "d_model")

    def mix(old: int, new: int) -> Array:
        gaps = np.linspace(0, old - 1, new)[:, None] - np.arange(old)
        return np.maximum(1 - np.abs(gaps), 0).astype(np.float32)  # (new, old)

    old_height, old_width, _ = patches.shape
    return mix(old_width, width) @ np.tensordot(mix(old_height, height), patches, axes=1)


def rope_ids(parts: Sequence[int | tuple[int, int, int]]) -> Array:
    """Return each token's time, row and column id, as in Qwen2-VL's M-RoPE: (n_tokens, 3).

    A part is a number of words, or the (frames, height, width) of a video; an image has one
    frame. A word's three ids are equal. Each part starts just past the largest id before it.

    >>> rope_ids([1, (1, 2, 2), 1]).tolist()
    [[0, 0, 0], [1, 1, 1], [1, 1, 2], [1, 2, 1], [1, 2, 2], [3, 3, 3]]
    """
    if not isinstance(parts, list | tuple):
        arguments.refuse("parts", parts, "a list")
    ids = np.empty((0, 3), dtype=int)
    for part in parts:
        if np.shape(part) not in [(), (3,)]:
            arguments.refuse("parts", part, "each a number of words, or (frames, height, width)")
        for size in np.ravel(part):
            arguments.whole("parts", size)
        places = np.argwhere(np.ones(part))  # in reading order
        start = ids.max(initial=-1) + 1
        ids = np.vstack([ids, start + np.broadcast_to(places, (len(places), 3))])
    return ids


def rope_axes(sections: Sequence[int], *, interleaved: bool = False) -> Array:
    """Return which id turns each pair, given how many pairs each id gets: (n_pairs,).

    Qwen2-VL gives them out in blocks. Qwen3-VL takes turns, and gives those left over to the first.

    >>> rope_axes([3, 2, 2]).tolist(), rope_axes([3, 2, 2], interleaved=True).tolist()
    ([0, 0, 0, 1, 1, 2, 2], [0, 1, 2, 0, 1, 2, 0])
    """
    arguments.shaped("sections", sections, "n_axes")
    arguments.one_of("interleaved", interleaved, (True, False))
    for size in sections:
        arguments.whole("sections", size)
    if not interleaved:
        return np.repeat(np.arange(len(sections)), sections)
    lap, axis = np.divmod(np.arange(sum(sections)), len(sections))
    return np.where(lap < np.take(sections, axis), axis, 0)


def rope_angles(ids: Array, axes: Array, *, base: float) -> Array:
    """Return how far each token turns each pair: (n_tokens, n_pairs).

        angle[token, i] = ids[token, axes[i]] * frequency[i]

    >>> rope_angles(np.array([[3, 50]]), rope_axes([1, 1]), base=100).tolist()
    [[3.0, 5.0]]
    """
    ids = arguments.shaped("ids", ids, "n_tokens", "n_axes")
    arguments.shaped("axes", axes, "n_pairs")
    return ids[:, axes] * sinusoidal.frequencies(2 * len(axes), base=base)
