"""Five ways to write a position as numbers, in the order that one might think of them.

Each takes the length of the sequence and the width on offer, and returns one row for each
position. `criteria.measure` scores them.
"""

from collections.abc import Callable

import numpy as np

from pe_core import arguments, sinusoidal
from pe_core.arguments import Array


def raw_index(n_pos: int, d_model: int) -> Array:
    """Count the words, in one column whatever the width: (n_pos, 1).

    >>> raw_index(3, 8).tolist()
    [[0.0], [1.0], [2.0]]
    """
    arguments.whole("n_pos", n_pos)
    arguments.whole("d_model", d_model)
    return np.arange(n_pos, dtype=float)[:, None]


def index_over_length(n_pos: int, d_model: int) -> Array:
    """Say what share of the sequence has gone by: (n_pos, 1).

    >>> index_over_length(4, 8).tolist()
    [[0.0], [0.25], [0.5], [0.75]]
    """
    return raw_index(n_pos, d_model) / n_pos


def binary_digits(n_pos: int, d_model: int) -> Array:
    """Count in binary, fastest digit first: (n_pos, d_model). It repeats after 2 ** d_model.

    >>> binary_digits(7, 4)[6].tolist()
    [0.0, 1.0, 1.0, 0.0]
    """
    return np.floor(raw_index(n_pos, d_model) * 0.5 ** np.arange(d_model)) % 2


def one_sine(n_pos: int, d_model: int) -> Array:
    """Follow one wave, at one radian per token: (n_pos, 1).

    >>> one_sine(3, 8).round(2).tolist()
    [[0.0], [0.84], [0.91]]
    """
    return np.sin(raw_index(n_pos, d_model))


def sinusoid(n_pos: int, d_model: int) -> Array:
    """Follow a ladder of waves, each as a sine and a cosine: (n_pos, d_model).

    >>> sinusoid(2, 4)[1].round(2).tolist()
    [0.84, 0.54, 0.01, 1.0]
    """
    return sinusoidal.encode(raw_index(n_pos, d_model)[:, 0], d_model)


DESIGNS: dict[str, Callable[[int, int], Array]] = {
    "raw index": raw_index,
    "index / length": index_over_length,
    "binary digits": binary_digits,
    "one sine": one_sine,
    "full sinusoid": sinusoid,
}
