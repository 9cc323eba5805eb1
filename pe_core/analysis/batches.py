"""Position ids and masks for rows that are padded, packed or read through a window.

An id is the position that a model is told. A mask, (..., query, key), is True where the query
may look at the key, and goes to `attention.attend`. Every mask here is causal.
"""

from collections.abc import Sequence

import numpy as np
from numpy.typing import ArrayLike

from pe_core import arguments
from pe_core.arguments import Array


def causal_mask(n_pos: int) -> Array:
    """Let each token see itself and the tokens before it."""
    arguments.whole("n_pos", n_pos)
    return np.tri(n_pos, dtype=bool)


def padded_ids(is_real: ArrayLike) -> Array:
    """Count only the real tokens: (..., n_pos). A pad's id is never used.

    >>> padded_ids([0, 0, 1, 1, 1]).tolist()
    [0, 0, 0, 1, 2]
    """
    return np.maximum(_flags(is_real).cumsum(axis=-1) - 1, 0)


def padding_mask(is_real: ArrayLike) -> Array:
    """Hide the pads. Each still sees itself, because a softmax over no keys is 0 / 0.

    >>> padding_mask([0, 1, 1]).astype(int).tolist()
    [[1, 0, 0], [0, 1, 0], [0, 1, 1]]
    """
    is_real = _flags(is_real)
    n_pos = is_real.shape[-1]
    return causal_mask(n_pos) & is_real[..., None, :] | np.eye(n_pos, dtype=bool)


def packing_mask(texts: ArrayLike) -> Array:
    """Let each token see only its own text. `texts` says which text each token is from.

    >>> packing_mask([0, 1, 1]).astype(int).tolist()
    [[1, 0, 0], [0, 1, 0], [0, 1, 1]]
    """
    texts = _row("texts", texts)
    return causal_mask(texts.shape[-1]) & (texts[..., :, None] == texts[..., None, :])


def packed_ids(texts: ArrayLike) -> Array:
    """Start the ids again wherever a new text begins: (..., n_pos).

    >>> packed_ids([0, 0, 0, 1, 1]).tolist()
    [0, 1, 2, 0, 1]
    """
    texts = _row("texts", texts)
    places = np.arange(texts.shape[-1])
    is_start = np.diff(texts, prepend=np.nan) != 0
    return np.asarray(places - np.maximum.accumulate(places * is_start, axis=-1))


def window_mask(n_pos: int, window: int, *, keep: Sequence[int] = ()) -> Array:
    """Let each token see the last `window` tokens, itself included, and those in `keep`.

    >>> window_mask(5, 2, keep=[0])[-1].astype(int).tolist()
    [1, 0, 0, 1, 1]
    """
    causal = causal_mask(n_pos)
    arguments.whole("window", window)
    for place in keep:
        arguments.index("keep", place, n_pos)
    places = np.arange(n_pos)
    is_near = places[:, None] - places < window
    return causal & (is_near | np.isin(places, keep))


def _row(name: str, values: ArrayLike) -> Array:
    return arguments.shaped(name, arguments.finite(name, values), "...", "n_pos")


def _flags(is_real: ArrayLike) -> Array:
    flags = _row("is_real", is_real)
    if not np.isin(flags, (0, 1)).all():
        arguments.refuse("is_real", is_real, "1 for each real token and 0 for each pad")
    return flags.astype(bool)
