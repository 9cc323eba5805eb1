"""Positions on a grid of image patches. Patches are numbered in reading order."""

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


def touching_share(cosines: Array, width: int) -> float:
    """Return the share of patches whose most similar other patch is next to it, edge to edge.

    >>> touching_share(np.array([[1, 0, 0.5], [0, 1, 0.2], [0.5, 0.2, 1]]), width=3)
    0.3333333333333333
    """
    cosines = arguments.shaped("cosines", cosines, "n_patches", "n_patches")
    arguments.shaped("cosines", cosines, len(cosines), len(cosines))
    arguments.whole("width", width)
    patch = np.arange(len(cosines))
    nearest = np.where(patch[:, None] == patch, -np.inf, cosines).argmax(axis=1)
    apart = abs(nearest // width - patch // width) + abs(nearest % width - patch % width)
    return float(np.mean(apart == 1))
