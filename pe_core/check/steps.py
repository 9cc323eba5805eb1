"""The way from a table to its verdict."""

import io
import re
from collections.abc import Mapping
from dataclasses import replace
from typing import Any, BinaryIO

import numpy as np
import webencodings
from numpy.typing import ArrayLike

from pe_core import configs
from pe_core.arguments import Array
from pe_core.check.comparing import differences, references
from pe_core.check.comparing.references import Reference
from pe_core.check.diagnosis import Diagnosis
from pe_core.check.naming import kinds
from pe_core.check.reading import files
from pe_core.check.reading.arrays import as_array
from pe_core.check.reading.intent import Intent, intent

CONFIG = re.compile(r'\s*(\w+Config\s*)?\{\s*["}]')  # JSON, or print(model.config)


def diagnose(
    table: Any,
    *,
    kind: str | None = None,
    base: float | None = None,
    shape: tuple[int, int] | str | None = None,
    corner: bool = False,
    positions: ArrayLike | None = None,
    like: Any = None,
) -> Diagnosis:
    """Say what a table is. The options say what was meant, and a table that disagrees fails.

    `like` is a reference to agree with: a table, `f(n_pos, d_model)` or a parsed config.json.
    Raises ValueError for a bad option, or for what is not an array of finite numbers.

    >>> from pe_core import sinusoidal
    >>> found = diagnose(sinusoidal.encode(range(50), 16, base=500, layout="sin-then-cos"))
    >>> found.verdict, found.base, found.layout
    ('convention', 500.0, 'sin-then-cos')
    """
    return examine(as_array(table), intent(kind, base, shape, corner, positions), like)


def examine(
    table: Array, meant: Intent, like: Any = None, applied: Mapping[str, str] = frozendict()
) -> Diagnosis:
    """Name a table, and compare it with `like`. `applied` has the traits that only calls show."""
    if like is None:
        return kinds.identify(table, meant)
    results = []
    for each in _references(like, table, meant):
        found = kinds.identify(table, each.completing(meant))
        found = replace(found, traits={**found.traits, **applied})
        results.append(differences.compare(found, table, each))
    return min(results, key=differences.distance)


def reference(table: Any, applied: Mapping[str, str] = frozendict()) -> Reference:
    """Return a table as a reference, to give as `like`."""
    table = as_array(table)
    found = kinds.identify(table, Intent())
    return Reference("the reference", {**found.traits, **applied}, found.ladder, table, found)


def read_reference(file: BinaryIO, *, max_megabytes: int = files.MAX_MEGABYTES) -> Any:
    """Return the table or the config in an open file, to give as `like`. Raises ValueError."""
    file = file if file.seekable() else io.BytesIO(file.read(max_megabytes * 2**20 + 1))
    start = file.read(100)
    file.seek(0)
    if CONFIG.match(webencodings.decode(start, "utf-8", errors="replace")[0]):
        return configs.read(file)
    return reference(files.read(file, max_megabytes=max_megabytes))


def _references(like: Any, table: Array, meant: Intent) -> list[Reference]:
    """Return what the table may agree with: a model can have several RoPEs."""
    try:
        if isinstance(like, Reference):
            return [like]
        if references.is_config(like):
            n_pos = table.shape[-2] if meant.positions is None else np.max(meant.positions) + 1
            is_list = table.ndim == 2 and 1 in table.shape and meant.positions is None
            length = None if is_list else max(int(n_pos), 1)
            return references.of_config(references.settings_of(like), length)
        return [reference(like(*table.shape[-2:]) if callable(like) else like)]
    except ValueError as error:
        raise ValueError(f"The reference (like) cannot be used. {error}") from None
