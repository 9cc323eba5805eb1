"""Ways to write a position as numbers: five to start from, and any that a student invents.

A design takes the length of the sequence and the width on offer, and returns one row for each
position. `judge` scores it.
"""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from pe_core import arguments, formula, tables
from pe_core.analysis import criteria
from pe_core.arguments import Array

LARGEST = 1e30  # more than this can be neither drawn in 32 bits nor trained on


@dataclass(frozen=True)
class Formulas:
    """A formula for the even columns, and one for the odd if they differ.

    >>> Formulas("pos", "-pos")(2, 4).tolist()
    [[0.0, -0.0, 0.0, -0.0], [1.0, -1.0, 1.0, -1.0]]
    """

    even: str
    odd: str = ""
    columns: int | None = None  # how many it takes, if not all that are on offer

    def __call__(self, n_pos: int, d_model: int) -> Array:
        odd = self.odd or self.even
        table = formula.table(self.even, odd, n_pos=n_pos, d_model=self.columns or d_model)
        for pos, column in np.argwhere(np.abs(table) > LARGEST)[:1]:
            text = odd if column % 2 else self.even
            problem = f"It passes {LARGEST:g} in size at position {pos}, column {column}."
            raise formula.Slip(problem, text, 0, len(text))
        return table

    def code(self, n_pos: int, d_model: int) -> str:
        texts = ", ".join(repr(text) for text in (self.even, self.odd) if text)
        size = f"n_pos={n_pos}, d_model={self.columns or d_model}"
        return f"from pe_core import formula\ntable = formula.table({texts}, {size})"


@dataclass(frozen=True)
class Waves:
    """A sine and a cosine for each wavelength, whatever the width on offer.

    >>> Waves((4, 2))(2, 4).round(2)[1].tolist()
    [1.0, 0.0, 0.0, -1.0]
    """

    wavelengths: tuple[float, ...]

    @property
    def columns(self) -> int:
        return 2 * len(self.wavelengths)

    def __call__(self, n_pos: int, d_model: int) -> Array:
        arguments.whole("n_pos", n_pos)
        for wavelength in self.wavelengths:
            arguments.positive("wavelength", wavelength)
        angles = 2 * np.pi * np.arange(n_pos)[:, None] / self.wavelengths
        return np.stack([np.sin(angles), np.cos(angles)], axis=-1).reshape(n_pos, -1)

    def code(self, n_pos: int, d_model: int) -> str:
        return f"""import numpy as np
angles = 2 * np.pi * np.arange({n_pos})[:, None] / {list(self.wavelengths)}
table = np.stack([np.sin(angles), np.cos(angles)], axis=-1).reshape({n_pos}, -1)"""


Design = Formulas | Waves

binary_digits = Formulas("floor(pos / 2^j) % 2")  # the fastest digit first
sinusoid = Formulas("sin(pos / 10000^(2i/d))", "cos(pos / 10000^(2i/d))")
# In the order that one might think of them.
DESIGNS = {
    "raw index": Formulas("pos", columns=1),
    "index / length": Formulas("pos / n", columns=1),
    "binary digits": binary_digits,
    "one sine": Formulas("sin(pos)", columns=1),
    "full sinusoid": sinusoid,
}


class Judged(NamedTuple):
    table: Array
    longer: Array  # the same design, made for twice as many positions
    scores: list[criteria.Score]

    @property
    def n_passed(self) -> int:
        return sum(score.passed is True for score in self.scores)

    @property
    def failures(self) -> str:
        return ", ".join(score.name for score in self.scores if score.passed is False) or "nothing"


def judge(design: Design, n_pos: int, d_model: int) -> Judged:
    """Make a design's table, and score it.

    >>> judge(DESIGNS["binary digits"], 32, 8).n_passed
    3
    """
    table, longer = design(n_pos, d_model), design(2 * n_pos, d_model)
    return Judged(table, longer, criteria.measure(table, longer=longer))


def export(design: Design, name: str, n_pos: int, d_model: int) -> tables.Table:
    """Return a design's table to take away.

    >>> export(DESIGNS["index / length"], "index / length", 32, 8).filename
    'index_length_32x1'
    """
    table = design(n_pos, d_model)
    words = "_".join(name.replace("/", " ").split())
    return tables.Table(
        f"{name.capitalize()} at positions 0 to {n_pos - 1}",
        table.size,
        lambda: table,
        design.code(n_pos, d_model),
        filename=f"{words}_{n_pos}x{table.shape[1]}",
    )
