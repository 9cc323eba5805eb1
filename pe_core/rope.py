"""Rotary position embedding, RoPE (Su et al. 2021).

The sinusoid's clock hands again, but nothing is added: each pair of a query's or a key's columns
is a point in a plane, and position turns it. Turning both by the same angle leaves their dot
product alone, so the score depends on position only through the offset.
"""

import numpy as np
from numpy.typing import ArrayLike

from pe_core import arguments, sinusoidal
from pe_core.arguments import Array

PAIRINGS = ("interleaved", "half-split")


def columns(d_head: int, *, pairing: str = "interleaved") -> tuple[slice, slice]:
    """Return which columns hold each pair's first member and which its second.

    The paper and GPT-J pair neighbours; Llama in `transformers` pairs the two halves.

    >>> first, second = columns(4, pairing="half-split")
    >>> "abcd"[first], "abcd"[second]
    ('ab', 'cd')
    """
    arguments.even("d_head", d_head)
    arguments.one_of("pairing", pairing, PAIRINGS)
    if pairing == "interleaved":
        return slice(0, d_head, 2), slice(1, d_head, 2)
    return slice(0, d_head // 2), slice(d_head // 2, d_head)


def rotate(
    x: ArrayLike,
    positions: ArrayLike,
    *,
    base: float = 10_000,
    pairing: str = "interleaved",
    frequencies: ArrayLike | None = None,
) -> Array:
    """Turn each row of x, pair by pair, to its position: (..., n_pos, d_head).

        (a, b) -> (a cos - b sin, a sin + b cos)      angle = pos * frequency[i]

    One vector and many positions give that vector at each. `frequencies`, one for each pair,
    replaces the base's own: see `stretching`. x may be a NumPy or a JAX array.

    >>> rotate([1, 0], [0, 1, 2]).round(2).tolist()
    [[1.0, 0.0], [0.54, 0.84], [-0.42, 0.91]]
    """
    x = arguments.shaped("x", x, "...", "d_head")
    first, second = columns(x.shape[-1], pairing=pairing)
    a, b = x[..., first], x[..., second]
    cos, sin = _cos_and_sin(_angles(positions, x.shape, base, frequencies), like=x)

    turned_a = a * cos - b * sin
    turned_b = a * sin + b * cos

    return _join(turned_a, turned_b, pairing)


def _cos_and_sin(angle: Array, *, like: Array) -> tuple[Array, Array]:
    """Round only after the sine and cosine: 16 bits cannot tell position 256 from 257."""
    xp = like.__array_namespace__()
    dtype = xp.result_type(like.dtype, xp.float32)
    return np.cos(angle).astype(dtype), np.sin(angle).astype(dtype)


def _join(a: Array, b: Array, pairing: str) -> Array:
    """Put each pair's two members back in their columns."""
    both = a.__array_namespace__().stack([a, b], axis=-1 if pairing == "interleaved" else -2)
    return both.reshape(*a.shape[:-1], -1)


def _angles(
    positions: ArrayLike, shape: tuple[int, ...], base: float, frequencies: ArrayLike | None
) -> Array:
    """Return the angle of each pair at each position, checked against x's shape."""
    positions = arguments.finite("positions", positions)
    arguments.positive("base", base)
    try:
        np.broadcast_shapes(positions.shape, shape[:-1])
    except ValueError:
        arguments.refuse("positions' shape", positions.shape, f"one for each row, {shape[:-1]}")
    if frequencies is None:
        return sinusoidal.angles(positions, shape[-1], base=base)
    frequencies = arguments.finite("frequencies", frequencies)
    if frequencies.shape != (shape[-1] // 2,):
        allowed = f"one for each pair, ({shape[-1] // 2},)"
        arguments.refuse("frequencies' shape", frequencies.shape, allowed)
    return positions[..., None] * frequencies
