"""Implementations to try the checker on: right ones, and each known mistake as it gets written."""

import inspect
from collections.abc import Callable

import numpy as np

from pe_core import sinusoidal, stretching, tables
from pe_core.arguments import Array


def binary(n_pos: int, d_model: int) -> Array:
    """Count in binary, fastest digit first. It is no sinusoid."""
    return np.floor(np.arange(n_pos)[:, None] * 0.5 ** np.arange(d_model)) % 2


def tutorial(n_pos: int, d_model: int) -> Array:
    pos = np.arange(n_pos, dtype=np.float32)[:, None]
    i = np.arange(0, d_model, 2, dtype=np.float32)
    angle = pos * np.exp(i * np.float32(-np.log(10_000) / d_model))
    return interleave(np.sin(angle), np.cos(angle))


def whisper(n_pos: int, d_model: int) -> Array:
    pos, i = np.arange(n_pos)[:, None], np.arange(d_model // 2)
    angle = pos / 10_000 ** (i / (d_model // 2 - 1))
    return np.hstack([np.sin(angle), np.cos(angle)])


def column_as_pair_index(n_pos: int, d_model: int) -> Array:
    pos, j = np.arange(n_pos)[:, None], np.arange(d_model)
    angle = pos / 10_000 ** (2 * j / d_model)
    return np.where(j % 2 == 0, np.sin(angle), np.cos(angle))


def exponent_doubled(n_pos: int, d_model: int) -> Array:
    pos, i = np.arange(n_pos)[:, None], np.arange(0, d_model, 2)
    angle = pos / 10_000 ** (2 * i / d_model)
    return interleave(np.sin(angle), np.cos(angle))


def cosine_own_frequency(n_pos: int, d_model: int) -> Array:
    pos, j = np.arange(n_pos)[:, None], np.arange(d_model)
    angle = pos / 10_000 ** (j / d_model)
    return np.where(j % 2 == 0, np.sin(angle), np.cos(angle))


def integer_division(n_pos: int, d_model: int) -> Array:
    pos, i = np.arange(n_pos)[:, None], np.arange(d_model // 2)
    angle = pos / 10_000 ** (2 * i // d_model)
    return interleave(np.sin(angle), np.cos(angle))


def multiplied_not_divided(n_pos: int, d_model: int) -> Array:
    pos, i = np.arange(n_pos)[:, None], np.arange(0, d_model, 2)
    angle = pos * np.exp(i * np.log(10_000) / d_model)
    return interleave(np.sin(angle), np.cos(angle))


def degrees(n_pos: int, d_model: int) -> Array:
    angle = np.radians(sinusoidal.angles(range(n_pos), d_model))
    return interleave(np.sin(angle), np.cos(angle))


def sine_only(n_pos: int, d_model: int) -> Array:
    angle = sinusoidal.angles(range(n_pos), d_model)
    return interleave(np.sin(angle), np.sin(angle))


def same_row_repeated(n_pos: int, d_model: int) -> Array:
    table = np.zeros((n_pos, d_model))
    for pos in range(n_pos):
        table[:] = sinusoidal.encode(pos, d_model)
    return table


def low_precision_positions(n_pos: int, d_model: int) -> Array:
    mantissa, exponent = np.frexp(np.arange(n_pos))
    pos = np.ldexp(np.round(mantissa * 256) / 256, exponent)  # bfloat16 keeps 8 bits
    return sinusoidal.encode(pos, d_model)


def exponent_halved(n_pos: int, d_model: int) -> Array:
    pos, i = np.arange(n_pos)[:, None], np.arange(d_model // 2)
    angle = pos / 10_000 ** (i / d_model)
    return interleave(np.sin(angle), np.cos(angle))


def half_too_fast(n_pos: int, d_model: int) -> Array:
    angle = sinusoidal.angles(range(n_pos), d_model)
    angle[:, d_model // 4 :] *= 2
    return interleave(np.sin(angle), np.cos(angle))


def llama3_cosines(n_pos: int, d_model: int) -> Array:
    speeds = stretching.llama3(d_model, factor=8, trained_length=8192, base=500_000)
    angle = np.arange(n_pos)[:, None] * speeds
    return np.cos(np.hstack([angle, angle]))


def interleave(sines: Array, cosines: Array) -> Array:
    return np.stack([sines, cosines], axis=-1).reshape(len(sines), -1)


SIZE = 64, 32
SIZES = {"low-precision-positions": (400, 32), "binary": (64, 6)}  # so that they show what they do
Example = Callable[[int, int], Array]
MISTAKEN: dict[str, Example] = {
    example.__name__.replace("_", "-"): example
    for example in (
        column_as_pair_index,
        exponent_doubled,
        cosine_own_frequency,
        integer_division,
        multiplied_not_divided,
        degrees,
        sine_only,
        same_row_repeated,
        low_precision_positions,
    )
}
EXAMPLES = MISTAKEN | {
    example.__name__.replace("_", "-"): example
    for example in (tutorial, whisper, binary, exponent_halved, half_too_fast, llama3_cosines)
}


def table(name: str) -> Array:
    """Return an example's table."""
    return EXAMPLES[name](*SIZES.get(name, SIZE))


def export(name: str) -> tables.Table:
    """Return an example to take away, with its code."""
    example, (n_pos, d_model) = EXAMPLES[name], SIZES.get(name, SIZE)
    imports = "import numpy as np\nfrom pe_core import sinusoidal, stretching"
    imports += "\nfrom pe_core.arguments import Array"
    functions = f"{inspect.getsource(interleave)}\n{inspect.getsource(example)}"
    code = f"{imports}\n\n{functions}\ntable = {example.__name__}({n_pos}, {d_model})"
    title = f"The example {name}, {n_pos} rows at d_model {d_model}"
    return tables.Table(title, n_pos * d_model, lambda: table(name), code, f"example_{name}")


def one_row_each(pos: int) -> tuple[Array, int]:
    """Return row `pos` at d_model 4, right and then with each mistake: (1 + n_mistakes, 4).

    Also return how many of the mistakes get that row right, to two decimals.
    """
    right = sinusoidal.encode(pos, 4)
    rows = np.array([example(pos + 2, 4)[pos] for example in MISTAKEN.values()])
    return np.vstack([right, rows]), int((rows.round(2) == right.round(2)).all(axis=1).sum())
