"""An attention head that looks a set number of words back, built by hand from the sinusoid.

It reads position alone. A row is most like itself, so a query that has been turned into the row
of an earlier position scores highest on the key at that position.
"""

import numpy as np

from pe_core import arguments, attention, sinusoidal
from pe_core.analysis import consecutive
from pe_core.arguments import Array


def weights(n_pos: int, back: int, d_model: int, *, sharpness: float) -> Array:
    """Return how much each word attends to itself and to each earlier word: (query, key).

        key = PE(p)        query = sharpness * M(-back) @ PE(p) = sharpness * PE(p - back)

    >>> weights(5, 2, 64, sharpness=4).argmax(axis=1).tolist()
    [0, 0, 0, 1, 2]
    """
    _check(n_pos, back, sharpness)
    keys = sinusoidal.encode(np.arange(n_pos), d_model)
    queries = sharpness * keys @ sinusoidal.shift_matrix(-back, d_model).T
    scores = queries @ keys.T
    return attention.softmax(np.where(np.tri(n_pos, dtype=bool), scores, -np.inf))


def on_target(n_pos: int, back: int, d_model: int, *, sharpness: float) -> Array:
    """Return the weight on the right word, for each position from `back` on: (n_pos - back,).

    A score depends on the offset alone, so each position has the keys of the one before it, and
    one more. That makes a running sum of what would be an n_pos x n_pos matrix.

    >>> on_target(2048, 1, 64, sharpness=4).min().round(2).item()
    0.97
    """
    _check(n_pos, back, sharpness)
    similarity = consecutive.similarity(max(n_pos, back + 1), d_model)
    scores = sharpness * similarity[np.abs(np.arange(n_pos) - back)]
    return 1 / np.cumsum(np.exp(scores - sharpness * similarity[0]))[back:]


def _check(n_pos: int, back: int, sharpness: float) -> None:
    arguments.whole("n_pos", n_pos)
    arguments.whole("back", back, least=0)
    arguments.positive("sharpness", sharpness)
