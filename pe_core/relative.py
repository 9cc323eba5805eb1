"""Learned relative positions: T5 (Raffel et al. 2020) and Shaw et al. (2018).

Both look the offset from query to key up in a small learned table, and both let all far offsets
share a row, so neither has a last position. T5's rows are numbers and Shaw's are vectors.
Tables may be NumPy or JAX arrays.
"""

import numpy as np
from numpy.typing import ArrayLike

from pe_core import arguments, attention
from pe_core.arguments import Array


def t5_buckets(
    key_minus_query: ArrayLike,
    *,
    n_buckets: int = 32,
    max_distance: int = 128,
    bidirectional: bool = True,
) -> Array:
    """Return the bucket of each offset, in the shape of the offsets.

    Half of a direction's buckets hold one distance each. The rest widen geometrically up to
    max_distance, and the last takes everything beyond. Bidirectional, later keys get the upper
    half of all the buckets; causal, they are masked anyway and fall in bucket 0.

    >>> t5_buckets([0, -1, -7, -8, -11, -12, -1000, 1, 1000]).tolist()
    [0, 1, 7, 8, 8, 9, 15, 17, 31]
    """
    offset = _whole_offsets(key_minus_query)
    arguments.one_of("bidirectional", bidirectional, (True, False))
    arguments.whole("n_buckets", n_buckets, least=4 if bidirectional else 2)
    per_direction = n_buckets // 2 if bidirectional else n_buckets
    n_exact = per_direction // 2
    arguments.whole("max_distance", max_distance, least=n_exact + 1)

    distance = np.abs(offset) if bidirectional else np.maximum(-offset, 0)
    way_out = np.log(np.maximum(distance, n_exact) / n_exact) / np.log(max_distance / n_exact)
    # The 1e-9 keeps a distance that is exactly on a bucket's edge from rounding down.
    wide = n_exact + np.floor(way_out * (per_direction - n_exact) + 1e-9)
    bucket = np.where(distance < n_exact, distance, np.minimum(wide, per_direction - 1))
    if bidirectional:
        bucket = bucket + per_direction * (offset > 0)
    return bucket.astype(np.int64)


def t5_bias(
    table: Array, n_pos: int, *, max_distance: int = 128, bidirectional: bool = True
) -> Array:
    """Return what each head adds to its scores: (n_heads, query, key).

    `table` is (n_heads, n_buckets): one learned number for each head and bucket.

    >>> t5_bias(np.array([[5, 6, 7, 8]]), 3, bidirectional=False).tolist()
    [[[5, 5, 5], [6, 5, 5], [7, 6, 5]]]
    """
    table = arguments.shaped("table", table, "...", "n_buckets")
    offsets = attention.key_minus_query(n_pos)
    buckets = t5_buckets(
        np.arange(1 - n_pos, n_pos),  # each offset once, not once for each pair of words
        n_buckets=table.shape[-1],
        max_distance=max_distance,
        bidirectional=bidirectional,
    )
    return table[..., buckets].take(offsets + n_pos - 1, axis=-1)


def shaw_rows(key_minus_query: ArrayLike, *, clip: int = 16) -> Array:
    """Return which of 2 * clip + 1 learned vectors each offset uses.

    >>> shaw_rows([-9, -2, -1, 0, 1, 2, 9], clip=2).tolist()
    [0, 0, 1, 2, 3, 4, 4]
    """
    arguments.whole("clip", clip, least=0)
    return (np.clip(_whole_offsets(key_minus_query), -clip, clip) + clip).astype(np.int64)


def shaw_keys(table: Array, n_pos: int) -> Array:
    """Return the vector that each query sees added to each key: (query, key, d_head).

        score[query, key] = q . (k + table[clipped offset]) / sqrt(d_head)

    `table` is (2 * clip + 1, d_head). The paper adds a second table to the values; this is the
    keys' half alone.

    >>> shaw_keys(np.array([[-1], [0], [1]]), 3)[..., 0].tolist()
    [[0, 1, 1], [-1, 0, 1], [-1, -1, 0]]
    """
    table = arguments.shaped("table", table, "2 * clip + 1", "d_head")
    if len(table) % 2 == 0:
        arguments.refuse("table's shape", table.shape, "(2 * clip + 1, d_head)")
    return table.take(shaw_rows(attention.key_minus_query(n_pos), clip=len(table) // 2), axis=0)


def _whole_offsets(key_minus_query: ArrayLike) -> Array:
    offset = arguments.finite("key_minus_query", key_minus_query)
    fractional = offset != np.floor(offset)
    if fractional.any():
        arguments.refuse("key_minus_query", offset[fractional][0], "whole numbers")
    return offset
