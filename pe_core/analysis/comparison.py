"""How alike two positions are, and the offsets at which further stops meaning less alike."""

from typing import NamedTuple

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from numpy.typing import ArrayLike

from pe_core import arguments, sinusoidal
from pe_core.arguments import Array

MEASURES = ("dot product", "cosine", "distance")
SEARCH_LIMIT = 10_000


def measure(dot_product: ArrayLike, d_model: int, name: str) -> Array:
    """Turn dot products into the named measure. Every row's squared length is d_model / 2.

        cosine = dot product / (d_model / 2)        distance = sqrt(d_model - 2 * dot product)

    >>> measure([4, 2], 8, "cosine").tolist(), measure([4, 2], 8, "distance").tolist()
    ([1.0, 0.5], [0.0, 2.0])
    """
    arguments.one_of("name", name, MEASURES)
    dot_product = np.asarray(dot_product)
    if name == "distance":
        return np.sqrt(np.maximum(d_model - 2 * dot_product, 0))
    return dot_product / (d_model / 2) if name == "cosine" else dot_product


def extremes(d_model: int, name: str) -> tuple[float, float]:
    """Return the least and the most that the measure could ever be."""
    low, high = sorted(measure([-d_model / 2, d_model / 2], d_model, name).tolist())
    return low, high


def at_offset(offset: int, d_model: int, name: str, *, base: float = 10_000) -> float:
    """Return the named measure between any two positions that are `offset` apart."""
    return float(measure(sinusoidal.similarity(offset, d_model, base=base), d_model, name))


def matrix(by_offset: Array) -> Array:
    """Return every position against every other, from the values at offsets 0, 1, 2...

    >>> matrix(np.array([9, 5, 1])).tolist()
    [[9, 5, 1], [5, 9, 5], [1, 5, 9]]
    """
    both_ways = np.concatenate([by_offset[:0:-1], by_offset])
    return sliding_window_view(both_ways, len(by_offset))[::-1]


def by_pair(offsets: ArrayLike, d_model: int, *, base: float = 10_000) -> Array:
    """Return what each pair adds to the dot product: (n_offsets, n_pairs)."""
    return np.cos(sinusoidal.angles(offsets, d_model, base=base))


class Landmarks(NamedTuple):
    """Offsets. None means that there is none on the curve that was searched."""

    first_rise: int | None
    first_negative: int | None
    most_confusable: int


def landmarks(dot_products: Array) -> Landmarks:
    """Search the dot products at offsets 0, 1, 2... The most confusable lies beyond offset 1.

    >>> landmarks(sinusoidal.similarity(range(SEARCH_LIMIT + 1), 64))
    Landmarks(first_rise=6, first_negative=725, most_confusable=2)
    """
    rises = np.flatnonzero(np.diff(dot_products) > 0) + 1
    negatives = np.flatnonzero(dot_products < 0)
    first_rise, first_negative = (int(at[0]) if len(at) else None for at in (rises, negatives))
    return Landmarks(first_rise, first_negative, int(dot_products[2:].argmax()) + 2)
