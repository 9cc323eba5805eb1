"""Find how a function, a class or a module that makes a table is called."""

import contextlib
import itertools
from collections.abc import Iterator
from typing import Any, NamedTuple

import numpy as np

from pe_core.arguments import Array
from pe_core.check import steps
from pe_core.check.calling import calls
from pe_core.check.calling.calls import Call, Library
from pe_core.check.diagnosis import Diagnosis
from pe_core.check.reading.arrays import as_array

# The natural arguments of each kind, the commonest first. A role that is left out is built in.
OF_MODULES = [("x", "positions"), ("x", "length"), ("x",), ("positions",), ("n_pos",)]
FORMS = {
    "table": [
        *[(where, "d_model") for where in ("n_pos", "positions", "position")],
        *(*OF_MODULES, ("d_model",), ()),
    ],
    "grid": [("side", "d_model"), ("height", "width", "d_model"), ("height", "width")],
    "t5": [("offsets",), ("n_pos", "n_keys"), ("n_pos",)],
    "alibi": [("n_pos", "heads"), ("heads",)],
}
ADVICE = """Wrap it as f(n_pos, d_model), to return the table:
    check.function(lambda n_pos, d_model: Encoding(d_model)(torch.zeros(1, n_pos, d_model)))
With kind="grid" that is f(height, width, d_model); "t5", f(offsets); "alibi", f(n_heads)."""


class Size(NamedTuple):
    n_pos: int  # for a grid, its height
    d_model: int  # for ALiBi, its heads
    across: int = 1  # a grid's width

    def __str__(self) -> str:
        return f"{self.n_pos}{f'x{self.across}' * (self.across > 1)}x{self.d_model}"


# Longer than wide, past where bfloat16 loses count, wider than long, and the first one shorter.
SIZES = {
    "table": [Size(50, 32), Size(300, 64), Size(20, 128), Size(40, 32)],
    "grid": [Size(6, 32, 10), Size(14, 64, 9)],
    "t5": [Size(300, 300), Size(1000, 1000)],
    "alibi": [Size(50, 8), Size(20, 12), Size(40, 32)],
}
FEWEST = 20  # rows in the first call, which even a module with a small max_len has


class Way(NamedTuple):
    """The author's code as a function of a size."""

    family: str  # a key of FORMS
    chain: tuple[Call, ...]  # a call, and the call of the module that it builds, if it builds one
    library: Library
    seq_first: bool = False  # x is (seq, batch, d_model)
    d_model: int | None = None  # the only width that it takes

    def __call__(self, size: Size, positions: Array | None = None) -> Any:
        """Return what the code returns at this size."""
        positions = np.arange(size.n_pos) if positions is None else positions
        if self.takes("position"):
            return [self.chain[0]({"position": int(p), "d_model": size.d_model}) for p in positions]
        n_pos, d_model, across = size
        values: dict[str, Any] = {"d_model": d_model, "heads": d_model, "width": across}
        values |= dict.fromkeys(("n_pos", "length", "n_keys", "side", "height"), n_pos)
        values["positions"] = self.library.array(positions)
        if self.takes("offsets"):
            values["offsets"] = self.library.array(positions - positions[:, None])
        if self.takes("x"):
            shape = (n_pos, 2, d_model) if self.seq_first else (2, n_pos, d_model)
            values["x"] = self.library.array(np.zeros(shape))
            values["positions"] = values["positions"][None]
        made = self.chain[0](values)
        for call in self.chain[1:]:
            with calls.evaluating(made):
                made = call._replace(f=made)(values)
        return made

    def __str__(self) -> str:
        text = "f" + "".join(str(call)[1:] for call in self.chain)
        if self.takes("x"):
            text += f", x being {'(seq, batch, d)' if self.seq_first else '(batch, seq, d)'}"
        return text

    def takes(self, *roles: str) -> bool:
        return any(call.takes(*roles) for call in self.chain)

    @property
    def has_built_in_length(self) -> bool:
        """Say whether it is a module that was not told how many positions to hold."""
        is_module = len(self.chain) > 1 or self.d_model is not None
        return is_module and not (self.chain[0].takes("n_pos") and self.chain[0].takes("d_model"))

    def table(self, size: Size, positions: Array | None = None) -> Array:
        """Return what the code makes at this size, as one table."""
        if (made := self(size, positions)) is None:
            raise ValueError("it returned None")
        table = as_array(made)
        if self.takes("x") and table.ndim == 3:
            table, other = table.swapaxes(0, 1) if self.seq_first else table
            if not table.any():
                raise ValueError("it adds nothing to x; check.rotation takes RoPE")
            if (table != other).any():
                raise ValueError("the items of a batch get different tables")
        return table

    def fitted(self, size: Size) -> Size:
        """Return the nearest size that it can be asked for."""
        across = size.n_pos if self.takes("side") else size.across
        return Size(size.n_pos, self.d_model or size.d_model, across)

    def has_size(self, size: Size, found: Diagnosis) -> bool:
        """Say whether a table is of the size that was asked for. A grid may have a class row."""
        lengths = ("n_pos", "positions", "position", "x", "offsets", "side", "height")
        n_rows = size.n_pos * size.across
        if self.takes(*lengths) and found.n_pos not in (n_rows, n_rows + (self.family == "grid")):
            return False
        # RoPE's caches may have one column for each pair.
        widths = (size.d_model, size.d_model // 2 if found.kind == "rope" else None)
        return found.d_model in widths or not self.takes("d_model", "heads", "offsets", "n_keys")


def find(f: calls.Function, name: str, kind: str | None, widths: list[int]) -> Way:
    """Return the first way that gives a table of the size asked for, or else the likeliest."""
    failures, likeliest = calls.Failures(name, f, ADVICE), None
    for way in _ways(f, kind, widths):
        size = way.fitted(SIZES[way.family][0])
        size = size._replace(n_pos=FEWEST) if way.family == "table" else size
        with failures.trying(way, way.chain, way.library, f"at {size}"):
            table = way.table(size)
            found = steps.diagnose(table, kind=kind)
            is_kind = kind or way.family == (found.kind if found.kind in FORMS else "table")
            if is_kind and way.has_size(size, found):
                is_built_in = not way.takes("d_model", "heads", "x") and way.family != "t5"
                return way._replace(d_model=width(found)) if is_built_in else way
            roles = (*way.chain[0].roles.values(),)
            if len(way.chain[0].named) == len(roles) or roles == FORMS["table"][0]:
                likeliest = likeliest or way
            raise ValueError(f"it returned the shape {table.shape}")
    return likeliest or failures.refuse()


def width(found: Diagnosis) -> int:
    """Return the d_model to ask for. RoPE's tables may have one column for each pair."""
    is_rope = found.kind == "rope"
    return 2 * len(found.ladder.frequencies) if is_rope and found.ladder else found.d_model


def _ways(f: calls.Function, kind: str | None, widths: list[int]) -> Iterator[Way]:
    families = [kind] if kind in FORMS else ["table"] if kind else [*FORMS]
    firsts = [(each, call) for each in families for call in calls.candidates(f, FORMS[each])]
    for family, first in sorted(firsts, key=lambda each: -len(each[1].named)):
        for chain in _chains(Way(family, (first,), calls.LIBRARIES[0])):
            way = Way(family, chain, calls.LIBRARIES[0])
            takes_arrays = way.takes("x", "positions", "offsets")
            libraries = [*calls.libraries()] if takes_arrays else [way.library]
            orders = (False, True) if way.takes("x") else (False,)
            built = widths if way.takes("x") and not way.takes("d_model") else [None]
            for d_model, library, seq_first in itertools.product(built, libraries, orders):
                yield Way(family, chain, library, seq_first, d_model)


def _chains(way: Way) -> list[tuple[Call, ...]]:
    """Follow a call that builds a module with each call that the module allows."""
    with contextlib.suppress(Exception):  # it is tried again, and recorded, by `find`
        if callable(made := way(SIZES[way.family][0])):
            forms = OF_MODULES if way.family == "table" else FORMS[way.family]
            return [(*way.chain, call) for call in calls.candidates(made, [*forms, ()])]
    return [way.chain]
