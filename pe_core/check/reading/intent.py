"""What the author says that a table was meant to be. A table that disagrees fails."""

import re
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from pe_core import arguments
from pe_core.arguments import Array

KINDS = ("sinusoid", "grid", "rope", "alibi", "t5")
MAX_WIDTH = 32_768
MAX_POSITIONS = 2**21
ARITHMETIC = 1e-5  # of a value: what float32's exp and pow can cost the slowest frequency


class Ladder(NamedTuple):
    """Each pair's radians per token, and the settings that give them."""

    base: float
    frequencies: Array  # (n_pairs,)
    method: str | None = None  # of stretching
    factor: float = 1
    margin: Array | None = None  # as a share of each frequency, if the factor is only measured
    is_usual: bool = True  # whether somebody would choose these settings

    def agrees_with(self, other: Ladder) -> bool:
        """Say whether the pairs that both have turn at the same speeds."""
        n_pairs = min(len(self.frequencies), len(other.frequencies))
        return np.allclose(self.frequencies[:n_pairs], other.frequencies[:n_pairs], ARITHMETIC, 0)


@dataclass(frozen=True)
class Intent:
    kind: str | None = None
    base: float | None = None
    shape: tuple[int, int] | None = None
    corner: bool = False
    positions: Array | None = None
    ladder: Ladder | None = None  # a reference's

    @property
    def is_stretched(self) -> bool:
        """Say whether the reference has other frequencies than its base alone gives."""
        return bool(self.ladder and (self.ladder.method or not self.ladder.frequencies.all()))


def intent(
    kind: str | None = None,
    base: float | None = None,
    shape: tuple[int, int] | str | None = None,
    corner: bool = False,
    positions: ArrayLike | None = None,
) -> Intent:
    """Check the options. A shape or positions may be text, as the command takes them.

    >>> meant = intent(shape="4x16", positions="10,8,...,4")
    >>> meant.shape, meant.positions.tolist()
    ((4, 16), [10.0, 8.0, 6.0, 4.0])
    """
    if kind is not None:
        arguments.one_of("kind", kind, KINDS)
    if base is not None:
        arguments.positive("base", base)
        if not 1 < base <= 1e30:
            arguments.refuse("base", base, "above 1 and at most 1e30")
    size = None if shape is None else _shape(shape)
    if corner and (size is None or size[1] > MAX_WIDTH):
        raise ValueError(f"shape must be given with corner, and be at most {MAX_WIDTH:,} wide")
    if corner and kind == "grid":
        arguments.refuse("kind", kind, "another with corner: a corner shows one axis of a grid")
    places = None if positions is None else _positions(positions)
    return Intent(kind, base and float(base), size, bool(corner), places)


def _shape(shape: object) -> tuple[int, int]:
    text = "x".join(map(str, shape)) if isinstance(shape, tuple | list) else str(shape)
    found = re.fullmatch(r"\(?([1-9]\d{0,8}) *[xX×,] *([1-9]\d{0,8})\)?", text.strip())
    if not found:
        arguments.refuse("shape", shape, "rows and columns, such as 50x16")
    return int(found[1]), int(found[2])


def _positions(positions: ArrayLike) -> Array:
    allowed = "numbers, one for each row, such as 999,500,20 or 0,1,...,49"
    if isinstance(positions, str):
        try:
            positions = _spelled_out(positions)
        except ValueError, ArithmeticError:
            arguments.refuse("positions", positions, allowed)
    places = arguments.finite("positions", positions).ravel()
    if not places.size or np.abs(places).max() > 1e15:
        arguments.refuse("positions", positions, allowed)
    return places


def _spelled_out(text: str) -> list[float]:
    words = text.replace("…", "...").replace(",", " ").strip("[] ").split()
    if words[-2:-1] != ["..."]:
        return [float(word) for word in words]
    *earlier, first, second, last = map(float, words[:-2] + words[-1:])
    steps = (last - first) / (second - first)
    if not 1 <= steps < MAX_POSITIONS or abs(steps - round(steps)) > 1e-6:
        raise ValueError
    return earlier + np.linspace(first, last, round(steps) + 1).tolist()
