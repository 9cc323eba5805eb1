"""One query's score for one key under each scheme, before the division by sqrt(d_head)."""

import numpy as np
from numpy.typing import ArrayLike

from pe_core import alibi, arguments, rope, sinusoidal
from pe_core.arguments import Array


def added(query: Array, key: Array, query_pos: ArrayLike, key_pos: ArrayLike) -> Array:
    """Return the score with the sinusoid added to both vectors, for each pair of positions.

    >>> added(np.array([1, 2, 3, 4]), np.array([4, 3, 2, 1]), [5, 105], [2, 102]).round(4).tolist()
    [22.2598, 23.4847]
    """
    query = query + sinusoidal.encode(query_pos, len(query))
    key = key + sinusoidal.encode(key_pos, len(key))
    return (query * key).sum(axis=-1)


def rotary(
    query: Array,
    key: Array,
    query_pos: ArrayLike,
    key_pos: ArrayLike,
    *,
    base: float = 10_000,
    pairings: tuple[str, str] = ("interleaved", "interleaved"),
) -> Array:
    """Return the score with both vectors turned. `pairings` is the query's, then the key's.

    >>> rotary(np.array([1, 0]), np.array([0, 1]), [0, 1, 2], 0).round(3).tolist()
    [0.0, 0.841, 0.909]
    """
    query = rope.rotate(query, query_pos, base=base, pairing=pairings[0])
    key = rope.rotate(key, key_pos, base=base, pairing=pairings[1])
    return (query * key).sum(axis=-1)


def biased(query: Array, key: Array, query_pos: ArrayLike, key_pos: ArrayLike) -> Array:
    """Return the score less the penalty of the steepest of eight ALiBi heads.

    >>> biased(np.array([2]), np.array([10]), 5, 2).item()
    18.5
    """
    offset = arguments.finite("key_pos", key_pos) - arguments.finite("query_pos", query_pos)
    return query @ key - alibi.slopes(8)[0] * abs(offset)


def unit_pairs(n_pairs: int, *, seed: int) -> Array:
    """Return a query and a key whose every pair has length 1 and a random angle: (2, d_head)."""
    angle = np.random.default_rng(seed).uniform(0, 2 * np.pi, size=(2, n_pairs))
    return np.stack([np.cos(angle), np.sin(angle)], axis=-1).reshape(2, -1)


def pair_by_pair(query: Array, key: Array) -> tuple[Array, Array, Array]:
    """Return each pair's angle in the query, the angle on to the key's, and its part of the score.

    >>> [x.round(2).item() for x in pair_by_pair(np.array([0, 1]), np.array([-1, 0]))]
    [1.57, 1.57, 0.0]
    """
    q, k = (vector[0::2] + 1j * vector[1::2] for vector in (query, key))
    between = k * q.conj()
    return np.angle(q), np.angle(between), between.real


def to_half_split(vector: Array) -> Array:
    """Move each interleaved pair to the columns where the half-split pairing looks for it.

    >>> to_half_split(np.arange(6)).tolist()
    [0, 2, 4, 1, 3, 5]
    """
    return np.concatenate([vector[half] for half in rope.columns(len(vector))])


def drift(scores: Array) -> float:
    """Return the most that a score, (query, key), changes when both words move on by one.

    >>> drift(np.array([[1, 5], [7, 1]])), drift(np.array([[1, 5], [7, 3]]))
    (0.0, 2.0)
    """
    return float(abs(scores[1:, 1:] - scores[:-1, :-1]).max().round(9))
