"""The sinusoidal encoding of Vaswani et al. (2017), section 3.5.

Columns come in pairs. Each pair is a clock hand that turns a fixed angle per token;
its two columns are the sine and the cosine of the angle that it has reached.
"""

import numpy as np
from numpy.typing import ArrayLike

from pe_core import arguments
from pe_core.arguments import Array

LAYOUTS = ("interleaved", "sin-then-cos", "cos-then-sin")
SPACINGS = ("paper", "endpoint")


def frequencies(d_model: int, *, base: float = 10_000, spacing: str = "paper") -> Array:
    """Return each pair's speed in radians per token, pair 0 first: (n_pairs,).

        frequency[i] = base ** (-2i / d_model)

    With "endpoint" spacing (Whisper, fairseq) the last pair reaches 1 / base exactly.

    >>> frequencies(4, base=100).tolist()
    [1.0, 0.1]
    """
    arguments.whole("d_model", d_model)
    arguments.positive("base", base)
    arguments.one_of("spacing", spacing, SPACINGS)
    if spacing == "paper":
        exponents = np.arange(0, d_model, 2) / d_model
    elif d_model < 4:
        arguments.refuse("d_model", d_model, 'at least 4 (two pairs) with "endpoint" spacing')
    else:
        exponents = np.linspace(0, 1, d_model // 2)
    return float(base) ** -exponents


def wavelengths(d_model: int, *, base: float = 10_000, spacing: str = "paper") -> Array:
    """Return how many tokens each pair takes to come full circle: (n_pairs,).

    >>> wavelengths(4, base=100).round(2).tolist()
    [6.28, 62.83]
    """
    return 2 * np.pi / frequencies(d_model, base=base, spacing=spacing)


def angles(
    positions: ArrayLike, d_model: int, *, base: float = 10_000, spacing: str = "paper"
) -> Array:
    """Return how far each pair has turned at each position, in radians: (n_pos, n_pairs).

    >>> angles([3], 4, base=100).round(2).tolist()
    [[3.0, 0.3]]
    """
    positions = arguments.finite("positions", positions)
    return positions[..., None] * frequencies(d_model, base=base, spacing=spacing)


def columns(d_model: int, *, layout: str = "interleaved") -> tuple[slice, slice]:
    """Return which columns hold the sines and which the cosines.

    >>> sines, cosines = columns(4, layout="sin-then-cos")
    >>> "abcd"[sines], "abcd"[cosines]
    ('ab', 'cd')
    """
    arguments.whole("d_model", d_model)
    arguments.one_of("layout", layout, LAYOUTS)
    n_cosines = d_model // 2
    n_sines = d_model - n_cosines
    if layout == "interleaved":
        return slice(0, d_model, 2), slice(1, d_model, 2)
    if layout == "sin-then-cos":
        return slice(0, n_sines), slice(n_sines, d_model)
    return slice(n_cosines, d_model), slice(0, n_cosines)


def encode(
    positions: ArrayLike,
    d_model: int,
    *,
    base: float = 10_000,
    layout: str = "interleaved",
    spacing: str = "paper",
) -> Array:
    """Return one row for each position: (n_pos, d_model).

        PE[pos, 2i]     = sin(pos * frequency[i])
        PE[pos, 2i + 1] = cos(pos * frequency[i])

    Positions may be fractional or negative. Rounding costs about 1e-16 * |pos|.
    An odd width has an extra sine with "paper" spacing, and a zero column with "endpoint".

    >>> encode([0, 1], 4).round(2).tolist()
    [[0.0, 1.0, 0.0, 1.0], [0.84, 0.54, 0.01, 1.0]]
    """
    angle = angles(positions, d_model, base=base, spacing=spacing)
    n_sines, n_cosines = angle.shape[-1], d_model // 2
    sines, cosines = columns(n_sines + n_cosines, layout=layout)
    encoding = np.zeros((*angle.shape[:-1], d_model))
    encoding[..., sines] = np.sin(angle)
    encoding[..., cosines] = np.cos(angle[..., :n_cosines])
    return encoding


def similarity(offsets: ArrayLike, d_model: int, *, base: float = 10_000) -> Array:
    """Return PE(p) . PE(p + offset), which is the same for every p: (n_offsets,).

        sin(a) sin(b) + cos(a) cos(b) = cos(b - a), so each pair adds cos(offset * frequency[i])

    >>> similarity([0, 3, -3], 8).round(3).tolist()
    [4.0, 1.965, 1.965]
    """
    arguments.even("d_model", d_model)
    return np.cos(angles(arguments.finite("offsets", offsets), d_model, base=base)).sum(axis=-1)


def shift_blocks(offset: float, d_model: int, *, base: float = 10_000) -> Array:
    """Return the 2x2 rotation that moves each pair on by `offset`: (n_pairs, 2, 2).

        [ cos(turn)  sin(turn)]      turn = offset * frequency[i]
        [-sin(turn)  cos(turn)]

    The minus sign is below because a pair is (sin, cos), not the textbook's (cos, sin).

    >>> shift_blocks(1, 2).round(2).tolist()
    [[[0.54, 0.84], [-0.84, 0.54]]]
    """
    arguments.even("d_model", d_model)
    if arguments.finite("offset", offset).ndim:
        arguments.refuse("offset", offset, "one number")
    turn = angles(offset, d_model, base=base)
    cos, sin = np.cos(turn), np.sin(turn)
    return np.stack([cos, sin, -sin, cos], axis=-1).reshape(-1, 2, 2)


def shift_matrix(offset: float, d_model: int, *, base: float = 10_000) -> Array:
    """Return the M for which M @ PE(p) == PE(p + offset) at every p: (d_model, d_model).

    >>> np.allclose(shift_matrix(5, 8) @ encode(2, 8), encode(7, 8))
    True
    """
    blocks = shift_blocks(offset, d_model, base=base)
    pair = np.arange(len(blocks))
    matrix = np.zeros((len(blocks), 2, len(blocks), 2))  # (pair, row in it, pair, column in it)
    matrix[pair, :, pair, :] = blocks
    return matrix.reshape(d_model, d_model)
