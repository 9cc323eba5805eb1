"""Pairs of columns seen as clock hands."""

import numpy as np

from pe_core import sinusoidal
from pe_core.arguments import Array

GAME_POSITIONS = 62  # the game's slower hand comes round at 62.8
GAME_SECRETS = range(7, GAME_POSITIONS)  # the fast hand has been round at least once


def spread(d_model: int, count: int) -> Array:
    """Return up to `count` pairs to draw, crowded towards the fast ones, whose turning shows.

    >>> spread(64, 4).tolist(), spread(4, 4).tolist()
    ([0, 4, 14, 31], [0, 1])
    """
    n_pairs = d_model // 2
    count = min(count, n_pairs)
    extra = np.linspace(0, 1, count) ** 2 * (n_pairs - count)
    return np.arange(count) + extra.round().astype(int)


def nearby(value: int, speed: float) -> Array:
    """Return whole numbers round `value` that turn a hand by most of a circle, each way.

    A slow hand gets long steps, so that it can be dragged as far round as a fast one.

    >>> nearby(20, 1)[44:47].tolist(), nearby(20, 0.001)[44:47].tolist()
    ([19, 20, 21], [-85, 20, 125])
    """
    return value + max(round(2 * np.pi / speed / 60), 1) * np.arange(-45, 46)


def unfinished(n_pos: int, d_model: int, *, base: float = 10_000) -> int:
    """Return how many pairs do not come full circle within `n_pos` tokens.

    >>> unfinished(512, 512)
    133
    """
    return int((sinusoidal.wavelengths(d_model, base=base) > n_pos).sum())


def row_length(d_model: int) -> float:
    """Return the length of every row: each hand adds sin² + cos² = 1 to its square."""
    return (d_model / 2) ** 0.5


def game_readings(pos: int) -> tuple[float, int]:
    """Return what the game's dials show, the slow one no more finely than an eye would tell."""
    return pos % (2 * np.pi), 5 * round(pos / 5)


def game(seed: int) -> tuple[int, Array, Array]:
    """Return a secret position, the angles of two hands there, and their tokens per radian."""
    pos = int(np.random.default_rng(seed).integers(GAME_SECRETS.start, GAME_SECRETS.stop))
    return pos, *game_dials(pos)


def game_dials(pos: int) -> tuple[Array, Array]:
    """Return the angles of the game's two hands at a position, and their tokens per radian."""
    return sinusoidal.angles(pos, 4, base=100), 1 / sinusoidal.frequencies(4, base=100)
