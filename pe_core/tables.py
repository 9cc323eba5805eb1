"""A table to take away: as .npy, as CSV, and as the lines of Python that make it."""

import io
from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from pe_core import arguments, sinusoidal
from pe_core.arguments import Array

CSV_CELLS = 2**20  # about 20 MB of text


@dataclass(frozen=True)
class Table:
    title: str
    n_cells: int
    make: Callable[[], Array]  # called only on download
    code: str  # leaves the same array in `table`
    filename: str = "table"  # says what it is; Share adds .npy or .csv

    def npy(self) -> bytes:
        file = io.BytesIO()
        np.save(file, self.make())
        return file.getvalue()

    def csv(self) -> bytes:
        file = io.BytesIO()
        np.savetxt(file, self.make(), fmt="%.17g", delimiter=",")  # 17 digits lose nothing
        return file.getvalue()


def of(array: Array, title: str, code: str, filename: str) -> Table:
    """Return a table whose numbers are already at hand."""
    return Table(title, array.size, lambda: array, code, filename)


def sinusoid(
    n_pos: int, d_model: int, *, base: float, layout: str = "interleaved", first: int = 0
) -> Table:
    """Return `n_pos` rows of the encoding from position `first` on, for an even `d_model`.

    >>> sinusoid(8, 16, base=100, first=1000).filename
    'sinusoid_d16_base100_positions_1000_to_1007'
    """
    arguments.whole("n_pos", n_pos)
    arguments.even("d_model", d_model)
    arguments.positive("base", base)
    arguments.whole("first", first, least=-(2**53))  # past this, floats skip whole numbers
    sines, cosines = map(_as_code, sinusoidal.columns(d_model, layout=layout))
    stop = first + n_pos
    kind = "sinusoid" if layout == "interleaved" else f"sinusoid_{layout}"
    return Table(
        f"The sinusoid at positions {first:,} to {stop - 1:,}, d_model {d_model}",
        n_pos * d_model,
        lambda: sinusoidal.encode(np.arange(first, stop), d_model, base=base, layout=layout),
        f"""import numpy as np
speeds = {float(base)} ** -(np.arange(0, {d_model}, 2) / {d_model})
angles = np.outer(np.arange({first}, {stop}), speeds)
table = np.empty(({n_pos}, {d_model}))
table[:, {sines}] = np.sin(angles)
table[:, {cosines}] = np.cos(angles)""",
        filename=f"{kind}_d{d_model}_base{base:.15g}_positions_{first}_to_{stop - 1}",
    )


def _as_code(part: slice) -> str:
    return ":".join(str(end) for end in (part.start, part.stop, part.step) if end is not None)
