"""Quick routes to long runs of positions. `sinusoidal` has the formulas that they must match.

Both rest on the shift identity: write each position as a coarse step plus a fine one, and
about 2 * sqrt(n) encoded rows give all n.
"""

import math

import numpy as np

from pe_core import arguments, sinusoidal
from pe_core.arguments import Array


def _steps(n_pos: int) -> tuple[Array, Array]:
    arguments.whole("n_pos", n_pos)
    stride = math.isqrt(n_pos)
    return np.arange(0, n_pos, stride), np.arange(stride)


def encode(
    first: int, n_pos: int, d_model: int, *, base: float = 10_000, layout: str = "interleaved"
) -> Array:
    """Return the rows from `first` on in float32, which is plenty for a picture: (n_pos, d_model).

    >>> np.allclose(encode(5, 3, 8), sinusoidal.encode([5, 6, 7], 8), atol=1e-6)
    True
    """
    arguments.even("d_model", d_model)
    coarse, fine = _steps(n_pos)
    # Read as a complex number, a pair is sin + i cos = i exp(-i angle), so turning is a product.
    hands = sinusoidal.encode(first + coarse, d_model, base=base).view(np.complex128)
    turns = np.exp(-1j * sinusoidal.angles(fine, d_model, base=base))
    turned = hands.astype(np.complex64)[:, None] * turns.astype(np.complex64)
    turned = turned.reshape(-1, d_model // 2)[:n_pos]
    if layout == "interleaved":
        return turned.view(np.float32)
    sines, cosines = sinusoidal.columns(d_model, layout=layout)
    encoding = np.empty((n_pos, d_model), np.float32)
    encoding[:, sines], encoding[:, cosines] = turned.real, turned.imag
    return encoding


def similarity(n_offsets: int, d_model: int, *, base: float = 10_000) -> Array:
    """Return the dot product at offsets 0, 1, 2 and so on: (n_offsets,).

    >>> np.allclose(similarity(5, 8), sinusoidal.similarity(range(5), 8))
    True
    """
    arguments.even("d_model", d_model)
    coarse, fine = _steps(n_offsets)
    ahead = sinusoidal.encode(coarse, d_model, base=base)
    behind = sinusoidal.encode(-fine, d_model, base=base)
    return (ahead @ behind.T).ravel()[:n_offsets]
