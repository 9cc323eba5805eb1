"""One query's score for one key under each scheme, before the division by sqrt(d_head)."""

from dataclasses import replace
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from pe_core import alibi, rope, sinusoidal, stretching, tables
from pe_core.arguments import Array

QUERY, KEY = np.array([1, 2, 3, 4]), np.array([4, 3, 2, 1])
FIRST_KEY = 2  # the key's position before any shift
ALPHA, BETA, THETA = 20, 70, 5  # degrees: one pair of a query and of a key, and its turn a token
METHOD_IN_LINK = {method.in_link: name for name, method in stretching.METHODS.items()}
D_HEAD = 128  # of the heads that are stretched, as in Llama
FACTORS = (1, 1.5, 2, 3, 4, 6, 8, 12, 16, 24, 32, 40, 64)
LENGTHS = [2**power for power in range(8, 16)]  # in training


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
    offset = np.asarray(key_pos) - np.asarray(query_pos)
    return query @ key - alibi.slopes(8)[0] * abs(offset)


def shifted(shifts: range, apart: int) -> list[Array]:
    """Return the `added`, `rotary` and `biased` scores of QUERY and KEY as both move on."""
    key_pos = FIRST_KEY + np.array(shifts)
    return [rule(QUERY, KEY, key_pos + apart, key_pos) for rule in (added, rotary, biased)]


def aligned_pairs(n_pairs: int, *, at_right_angles: bool) -> Array:
    """Return a query and a key whose pairs have length 1 and all point one way: (2, d_head).

    >>> aligned_pairs(2, at_right_angles=True).tolist()
    [[1, 0, 1, 0], [0, 1, 0, 1]]
    """
    return np.tile([[1, 0], [0, 1] if at_right_angles else [1, 0]], n_pairs)


def by_distance(query: Array, key: Array, distances: range, *, base: float) -> Array:
    """Return the score for each pair of columns, as the query moves away from the key."""
    return rotary(query, key, distances, 0, base=base) / (len(query) // 2)


def unit_pairs(n_pairs: int, *, seed: int) -> Array:
    """Return a query and a key whose every pair has length 1 and a random angle: (2, d_head)."""
    angle = np.random.default_rng(seed).uniform(0, 2 * np.pi, size=(2, n_pairs))
    return np.stack([np.cos(angle), np.sin(angle)], axis=-1).reshape(2, -1)


def pair_by_pair(query: Array, key: Array) -> tuple[Array, Array]:
    """Return each pair's angle from the query to the key, and its part of the score.

    >>> [x.round(2).item() for x in pair_by_pair(np.array([0, 1]), np.array([-1, 0]))]
    [1.57, 0.0]
    """
    q, k = (vector[0::2] + 1j * vector[1::2] for vector in (query, key))
    between = k * q.conj()
    return np.angle(between), between.real


def one_pair(query_pos: int, key_pos: int) -> float:
    """Return the score of a query at ALPHA and a key at BETA, each of length 1, once turned.

    >>> round(one_pair(0, 2), 6)  # 70 - 20 + 2 * 5 = 60 degrees apart
    0.5
    """
    start = np.radians([ALPHA, BETA])
    both = np.column_stack([np.cos(start), np.sin(start)])
    query, key = rope.rotate(both, [query_pos, key_pos], frequencies=np.radians([THETA]))
    return float(query @ key)


def hand_angles(vector: Array, positions: ArrayLike, *, base: float) -> Array:
    """Return the angle of each pair once the vector is turned to each position: (..., n_pairs).

    >>> hand_angles(np.array([1, 0]), [0, 1], base=10).tolist()
    [[0.0], [1.0]]
    """
    turned = rope.rotate(vector, positions, base=base)
    return np.arctan2(turned[..., 1::2], turned[..., 0::2])


def to_half_split(vector: Array) -> Array:
    """Move each interleaved pair to the columns where the half-split pairing looks for it.

    >>> to_half_split(np.arange(6)).tolist()
    [0, 2, 4, 1, 3, 5]
    """
    return np.concatenate([vector[half] for half in rope.columns(len(vector))])


class Port(NamedTuple):
    """One way to run weights that were trained with interleaved pairs."""

    label: str
    pairings: tuple[str, str]  # the query's, then the key's
    converted: bool = False

    def columns(self, d_head: int) -> Array:
        """Return which trained column stands in each place."""
        return to_half_split(np.arange(d_head)) if self.converted else np.arange(d_head)

    def scores(self, query: Array, key: Array, positions: range, distances: range) -> Array:
        """Return the score with the key at each position and the query each distance later."""
        order, key_pos = self.columns(len(query)), np.array(positions)[:, None]
        return rotary(
            query[order], key[order], key_pos + distances, key_pos, pairings=self.pairings
        )


# By their ids in links.
PORTS = {
    "Interleaved": Port("Interleaved", ("interleaved", "interleaved")),
    "Half-split": Port("Half-split", ("half-split", "half-split")),
    "Half-split, converted": Port("Reordered first", ("half-split", "half-split"), converted=True),
    "One of each": Port("One of each", ("interleaved", "half-split")),
}


def error_and_drift(scores: Array, meant: Array) -> tuple[float, float]:
    """Return the largest error in scores, (position, distance), and the most that position adds.

    >>> error_and_drift(np.array([[1, 5], [1, 7]]), np.array([1, 4]))
    (3.0, 2.0)
    """
    return float(abs(scores - meant).max()), float(np.ptp(scores, axis=0).max())


def slowing(
    method: str, factor: float, d_head: int = D_HEAD, *, trained_length: int, base: float = 10_000
) -> Array:
    """Return how many times slower a config with this method and factor makes each pair."""
    slowed = stretching.frequencies(
        method, d_head, factor=factor, trained_length=trained_length, base=base
    )
    return sinusoidal.frequencies(d_head, base=base) / slowed


def n_slowed(times_slower: Array) -> int:
    """Return how many hands are slower by more than rounding."""
    return int((times_slower > 1 + 1e-12).sum())


def export(method: str, factor: float, *, trained_length: int, base: float) -> tables.Table:
    """Return the stretched frequencies to take away."""
    title = f"RoPE's frequencies under {stretching.METHODS[method].label}, factor {factor:g}"
    settings = {"factor": factor, "trained_length": trained_length, "base": base}
    table = stretching.export(title, stretching.frequencies, method, D_HEAD, **settings)
    return replace(table, filename=f"rope-frequencies-{method}-factor{factor:g}")
