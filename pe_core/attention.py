"""Attention, with the three places where word order can enter it.

The namespace `xp` comes from the array, so the same lines run on NumPy in the app and on JAX
in training. Leading axes, such as batch and head, broadcast.
"""

import math
from collections.abc import Callable
from typing import Any

import numpy as np

from pe_core import arguments
from pe_core.arguments import Array


def key_minus_query(n_pos: int) -> Array:
    """Return how far each key (column) lies after each query (row): (n_pos, n_pos).

    >>> key_minus_query(3).tolist()
    [[0, 1, 2], [-1, 0, 1], [-2, -1, 0]]
    """
    arguments.whole("n_pos", n_pos)
    positions = np.arange(n_pos)
    return positions - positions[:, None]


def softmax(scores: Array) -> Array:
    """Turn each row of scores into positive weights that sum to 1.

    >>> softmax(np.log([1, 3])).round(2).tolist()
    [0.25, 0.75]
    """
    _check_shape("scores", scores, key=None)
    xp = scores.__array_namespace__()
    weights = xp.exp(scores - scores.max(axis=-1, keepdims=True))  # so that exp cannot overflow
    return weights / weights.sum(axis=-1, keepdims=True)


class Cache:
    """A KV cache: the keys and values of the tokens so far, so that none is computed twice.

    Keys go in already turned. A new token therefore needs only its own true position.
    """

    def __init__(self) -> None:
        self.keys: list[Array] = []
        self.values: list[Array] = []

    def __len__(self) -> int:
        return sum(keys.shape[-2] for keys in self.keys)

    def extend(self, keys: Array, values: Array) -> tuple[Array, Array]:
        """Keep the new tokens' keys and values, and return those of every token."""
        self.keys.append(keys)
        self.values.append(values)
        xp = keys.__array_namespace__()
        return xp.concat(self.keys, axis=-2), xp.concat(self.values, axis=-2)


def attend(
    x: Array,
    w_query: Array,
    w_key: Array,
    w_value: Array,
    *,
    added: Array | None = None,
    turn: Callable[[Array], Array] | None = None,
    bias: Array | None = None,
    relative_keys: Array | None = None,
    causal: bool = False,
    mask: Array | None = None,
    cache: Cache | None = None,
) -> tuple[Array, Array]:
    """Return the outputs (n_pos, d_head) and the weights (query, key) of one attention head.

        weights = softmax(queries @ keys.T / sqrt(d_head));  outputs = weights @ values

    x is (n_pos, d_model) and each w is (d_model, d_head). With no option, nothing here knows
    which row came first. `causal` hides from each word the words after it, and `mask`, (query,
    key), hides those where it is False. With a `cache`, x holds only the new words, and the keys
    are the cache's followed by theirs.

    >>> x = w = np.eye(2)
    >>> outputs, weights = attend(x, w, w, w, causal=True)
    >>> weights.round(2).tolist()
    [[1.0, 0.0], [0.33, 0.67]]
    """
    _check_head(x, w_query, w_key, w_value)
    _check_options(x, w_key, added, turn, bias, relative_keys, mask, cache)
    xp = x.__array_namespace__()

    # 1. At the input: a sinusoidal or learned table, (n_pos, d_model).
    if added is not None:
        x = x + added
    queries, keys, values = x @ w_query, x @ w_key, x @ w_value

    # 2. On the queries and keys: RoPE.
    if turn is not None:
        queries, keys = turn(queries), turn(keys)
    if cache is not None:
        keys, values = cache.extend(keys, values)
    queries = queries / math.sqrt(queries.shape[-1])
    scores = queries @ keys.mT

    # 3. On the scores: ALiBi and T5, (query, key); Shaw, (query, key, d_head).
    if bias is not None:
        scores = scores + bias
    if relative_keys is not None:
        scores = scores + (queries[..., None, :] @ relative_keys.mT)[..., 0, :]

    if causal:
        n_queries, n_keys = scores.shape[-2:]
        scores = xp.where(np.tri(n_keys, dtype=bool)[-n_queries:], scores, -np.inf)
    if mask is not None:
        scores = xp.where(mask, scores, -np.inf)
    weights = softmax(scores)
    return weights @ values, weights


def _check_head(x: Array, w_query: Array, w_key: Array, w_value: Array) -> None:
    _check_shape("x", x, n_pos=None, d_model=None)
    _check_shape("w_query", w_query, d_model=x.shape[-1], d_head=None)
    _check_shape("w_key", w_key, d_model=x.shape[-1], d_head=w_query.shape[-1])
    _check_shape("w_value", w_value, d_model=x.shape[-1], d_head=None)


def _check_options(
    x: Array,
    w_key: Array,
    added: Any,
    turn: Any,
    bias: Any,
    relative_keys: Any,
    mask: Any,
    cache: Any,
) -> None:
    n_pos, d_model = x.shape[-2:]
    if turn is not None and not callable(turn):
        arguments.refuse("turn", turn, "a function of the queries or the keys")
    if not isinstance(cache, Cache | None):
        arguments.refuse("cache", cache, "an `attention.Cache`")
    if mask is not None and not (getattr(mask, "dtype", 0) == np.bool and mask.any(-1).all()):
        arguments.refuse("mask", mask, "an array of True or False, with a True for every query")
    n_keys = n_pos + len(cache or ())
    for name, array, shape in [
        ("added", added, (n_pos, d_model)),
        ("bias", bias, (n_pos, n_keys)),
        ("mask", mask, (n_pos, n_keys)),
        ("relative_keys", relative_keys, (n_pos, n_keys, w_key.shape[-1])),
    ]:
        ends = zip(np.shape(array)[::-1], shape[::-1], strict=False)
        if any(size not in (1, wanted) for size, wanted in ends):
            arguments.refuse(f"{name}'s shape", np.shape(array), f"one that broadcasts to {shape}")


def _check_shape(name: str, array: Any, **axes: int | None) -> None:
    """Require an array that ends in these axes. None allows any size above 0."""
    if not hasattr(array, "__array_namespace__"):
        arguments.refuse(name, array, "a NumPy or JAX array")
    ends = array.shape[-len(axes) :]
    fits = (
        size > 0 and wanted in (None, size)
        for size, wanted in zip(ends, axes.values(), strict=True)
    )
    if len(ends) < len(axes) or not all(fits):
        named = ", ".join(f"{axis} = {size}" if size else axis for axis, size in axes.items())
        arguments.refuse(f"{name}'s shape", array.shape, f"(..., {named}) with no empty axis")
