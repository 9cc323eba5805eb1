"""Three ways to tell a model where an image's patches are, ready to compare."""

import numpy as np

from pe_core import grid, learned
from pe_core.analysis import consecutive
from pe_core.arguments import Array


def encodings(height: int, width: int, d_model: int) -> tuple[Array, Array, Array]:
    """Return the 1D sinusoid, the 2D sinusoid and ViT's table, with a row for each patch.

    ViT keeps its own width, and is stretched to fit.
    """
    flat = consecutive.encode(0, height * width, d_model)
    square = grid.encode(height, width, d_model).astype(np.float32)  # as the other two are
    vit = learned.table("vit")[1:].reshape(grid.VIT_SIDE, grid.VIT_SIDE, -1)  # no class token
    return flat, square, grid.stretch(vit, height, width).reshape(height * width, -1)


def neighbours(patch: int, height: int, width: int) -> tuple[int, int]:
    """Return the next patch in reading order and the one below; at the end, before and above.

    >>> neighbours(13, 14, 14), neighbours(195, 14, 14)
    ((14, 27), (194, 181))
    """
    following, below = (
        patch + step if patch + step < height * width else patch - step for step in (1, width)
    )
    return following, below


def below_share(cosines: Array, width: int) -> float:
    """Return how often the patch just below is among a patch's four most similar others.

    The next patch in reading order would prove nothing: its number alone says that it is near.
    """
    patch = np.arange(len(cosines))
    nearest = np.where(patch[:, None] == patch, -np.inf, cosines).argsort(axis=1)[:, -4:]
    return float((nearest == patch[:, None] + width).any(axis=1)[:-width].mean())
