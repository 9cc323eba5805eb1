"""The schemes side by side: what each costs, and what a bias does to a head."""

from typing import NamedTuple

import numpy as np

from pe_core import attention, relative
from pe_core.arguments import Array


class Scheme(NamedTuple):
    name: str
    enters: str
    parameters: int
    layers: int  # how many of the layers apply it
    last_position: int | None


def compare(*, n_layers: int, n_heads: int, n_rows: int, d_head: int = 64) -> list[Scheme]:
    """Return every scheme as one stack of layers would use it.

    T5's layers share one table of 32 buckets. Each of Shaw's layers has a table for keys and one
    for values, clipped at 16 and shared by its heads.

    >>> compare(n_layers=12, n_heads=12, n_rows=1024)[1].parameters  # GPT-2's table
    786432
    """
    return [
        Scheme("Sinusoid", "input", 0, 1, None),
        Scheme("Learned", "input", n_rows * n_heads * d_head, 1, n_rows - 1),
        Scheme("RoPE", "queries, keys", 0, n_layers, None),
        Scheme("ALiBi", "scores", 0, n_layers, None),
        Scheme("T5", "scores", 32 * n_heads, n_layers, None),
        Scheme("Shaw", "scores, values", n_layers * 2 * (2 * 16 + 1) * d_head, n_layers, None),
        Scheme("None", "causal mask", 0, n_layers, None),
    ]


def reach(weights: Array) -> Array:
    """Return how far away each query looks, on average: (n_pos,).

    >>> reach(np.array([[1, 0], [0.25, 0.75]])).tolist()
    [0.0, 0.25]
    """
    return (weights * np.abs(attention.key_minus_query(len(weights)))).sum(axis=-1)


def halving_distance(slope: float) -> float:
    """Return the distance over which an ALiBi head halves a key's weight.

    >>> round(halving_distance(0.5), 2)
    1.39
    """
    return float(np.log(2) / slope)


def shaw_bias(queries: Array, table: Array) -> Array:
    """Return what Shaw's vectors add to the scores: (query, key).

    >>> shaw_bias(np.array([[1], [10]]), np.array([[-1], [0], [1]])).tolist()
    [[0.0, 1.0], [-10.0, 0.0]]
    """
    vectors = relative.shaw_keys(table, len(queries))
    return (queries[:, None] * vectors).sum(axis=-1) / queries.shape[-1] ** 0.5
