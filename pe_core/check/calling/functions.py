"""Check code that makes a table, by calling it here, in the caller's own process."""

import re
from dataclasses import replace
from typing import Any

import numpy as np

from pe_core import arguments, configs
from pe_core.check import steps
from pe_core.check.calling import calls, table_calls
from pe_core.check.calling.rotation_calls import close
from pe_core.check.calling.table_calls import SIZES, Size, Way
from pe_core.check.comparing import references
from pe_core.check.diagnosis import Diagnosis, Objection, listed
from pe_core.check.reading.intent import Intent, intent

ODD_SIZE = Size(24, 33)
UNMADE = {"raises", "wrong-shape"}  # the findings of a call that made no table of its size


def function(
    f: calls.Function,
    *,
    like: Any = None,
    kind: str | None = None,
    base: float | None = None,
    odd_width: bool | None = None,
) -> Diagnosis:
    """Diagnose `f(n_pos, d_model)`, or a module, at several sizes: `assert check.function(f)`.

    `like` is a function, a table or a config to agree with. An odd width counts only if
    `odd_width` is True. Raises ValueError if no way of calling f works.

    >>> from pe_core import sinusoidal
    >>> function(lambda n_pos, d_model: sinusoidal.encode(range(n_pos), d_model)).verdict
    'paper'
    """
    if not callable(f):
        arguments.refuse("f", f, "a function of (n_pos, d_model)")
    meant, widths = intent(kind, base), [*widths_of(like), *calls.widths(f, like)]
    with calls.evaluating(f, like):
        way = table_calls.find(calls.with_defaults(f, base, like), "f", kind, widths)
        if callable(like):
            like = calls.with_defaults(like, base, None)
            like = table_calls.find(like, "like", kind, [way.d_model] if way.d_model else widths)
        results = {size: _diagnose(way, size, meant, like) for size in _sizes(way, like)}
        if base := next((each.base for each in results.values() if each.ok), None):
            # At some sizes a right base is also what a slip gives. Other sizes settle that.
            for size, each in results.items():
                if each.verdict == "undecided":
                    results[size] = _diagnose(way, size, replace(meant, base=base), like) or each
        found = _across_sizes(way, results, is_compared=like is not None)
        if found.ok and way.family == "table":
            found = found.despite(_about_fewer_rows(way, min(results)))
        takes_odd = found.kind == "sinusoid" and way.takes("d_model") and odd_width is not False
        if found.ok and takes_odd:
            found = _at_an_odd_width(way, found, is_required=bool(odd_width))
    return noting_options(found.noting(f"Called as {way}."))


def noting_options(found: Diagnosis) -> Diagnosis:
    """Say where to give the options that a report asks for, if they are for tables alone."""
    note = "positions= and shape= are options of check.diagnose: give it one table."
    return found.noting(note) if re.search(r"\b(positions|shape)=", str(found)) else found


def widths_of(like: Any) -> list[int]:
    """Return the widths that a table or a config suggests: a head's, then that of its RoPE."""
    if like is None or callable(like):
        return []
    if not references.is_config(like):
        return [table_calls.width(steps.diagnose(like))]
    groups = configs.describe(references.settings_of(like)).groups[:1]
    return [n for each in groups for n in (each.head, each.width + 2 * each.still_pairs) if n]


def _sizes(way: Way, like: Any) -> list[Size]:
    """Return the sizes to ask for: those that both the code and the reference have."""
    sizes = SIZES[way.family]
    if isinstance(like, Way):
        sizes = [like.fitted(size) for size in sizes]
    elif like is not None and not references.is_config(like):
        theirs = steps.diagnose(like)
        n_pos, across = theirs.grid or (theirs.n_pos if theirs.n_pos > 1 else sizes[0].n_pos, 1)
        sizes = [Size(n_pos, table_calls.width(theirs), across)]
    elif widths := widths_of(like):
        sizes = [size._replace(d_model=widths[-1]) for size in sizes]
    return [*dict.fromkeys(map(way.fitted, sizes))]


def _diagnose(way: Way, size: Size, meant: Intent, like: Any = None) -> Diagnosis:
    try:
        table = way.table(size)
    except Exception as error:  # the author's code may raise anything
        raised = Objection("raises", f"At {size}: {calls.describe(error)}")
        return Diagnosis("unknown", None, size.n_pos, size.d_model, "").despite([raised])
    if isinstance(like, Way):
        try:
            like = like.table(size)
        except Exception:  # a reference that was built for fewer positions
            like = like.table(size._replace(n_pos=table_calls.FEWEST))
    if way.takes("height") and meant.kind in (None, "grid"):
        meant = replace(meant, shape=(size.n_pos, size.across))
    found = steps.examine(table, meant, like)
    if not way.has_size(size, found):
        evidence = f"At {size}, it is {found.n_pos}x{found.d_model}."
        found = found.despite([Objection("wrong-shape", evidence)])
    is_one_cache = found.kind == "rope" and table.ndim == 2 and np.isrealobj(table)
    if found.ok and is_one_cache and way.takes("n_pos") and not meant.kind and like is None:
        evidence = "This is no sinusoidal table: it has no pairs of a sine and a cosine."
        settle = 'say which it is, with kind="rope" or kind="sinusoid".'
        found = found.despite([Objection(None, evidence, "it is one of RoPE's caches", settle)])
    return found if found.ok else found.noting(f"This is its result at {size}.")


def _across_sizes(way: Way, by_size: dict[Size, Diagnosis], *, is_compared: bool) -> Diagnosis:
    """Return the first failure, or else require one encoding at every size."""
    unmade = [size for size, each in by_size.items() if UNMADE & {*each.findings}]
    made = [size for size in by_size if size not in unmade]
    is_full = made and unmade and max(made).n_pos < min(unmade).n_pos and way.has_built_in_length
    sizes = made if is_full else [*by_size]
    results = [by_size[size] for size in sizes]
    first = min(results, key=lambda each: (each.verdict != "mistake", each.ok))
    if first.verdict in ("mistake", "unknown"):
        return first
    if way.family != "alibi" and not is_compared and len({(r.base, r.layout) for r in results}) > 1:
        bases = "; ".join(f"{by_size[size].base or 0:,.6g} at {size}" for size in sizes)
        by_length = all("exponent-over-length" in each.findings for each in results)
        finding = "exponent-over-length" if by_length else "depends-on-size"
        blank = replace(first, notes=[], findings=[], objections=[])
        return blank.despite([Objection(finding, f"The base is {bases}.")])
    if not first.ok:
        return first
    if not is_compared and any(each.positions for each in results):
        objection = Objection("wrong-positions", "The rows do not count up by one.")
        if all(each.positions == [*range(each.n_pos)][::-1] for each in results):
            objection = objection._replace(
                right_if="they are meant to count down, as in Transformer-XL",
                settled_by="give the positions that you meant with positions=.",
            )
        return first.despite([objection])
    tried = ", ".join(f"{each.n_pos}x{each.d_model}" for each in results)
    first = first.noting(f"It gives one encoding at {tried}.")
    return first.noting(f"It holds fewer than {min(unmade).n_pos} rows.") if is_full else first


def _about_fewer_rows(way: Way, size: Size) -> list[Objection]:
    """A row depends on its position alone, so fewer positions, in any order, give the same rows."""
    chosen, finding = np.arange(size.n_pos // 2), "depends-on-size"
    if way.takes("positions"):
        chosen, finding = size.n_pos - 1 - 2 * chosen, "positions-ignored"
    what = f"With the positions {listed(chosen)}"
    try:
        table, rows = way.table(size), way.table(size._replace(n_pos=len(chosen)), chosen)
    except Exception as error:  # the author's code may raise anything
        return [Objection("raises", f"{what}, it raised {calls.describe(error)}")]
    if len(rows) != len(chosen) or close(rows, table[chosen]):  # unless positions run across
        return []
    return [Objection(finding, f"{what}, the rows are not those of a longer table.")]


def _at_an_odd_width(way: Way, even: Diagnosis, *, is_required: bool) -> Diagnosis:
    """Much right code is for even widths alone. If an odd one is required, it may still refuse."""
    odd = _diagnose(way, ODD_SIZE, Intent("sinusoid", even.base))
    if odd.ok:
        return even.noting(f"It is right at the odd width {ODD_SIZE.d_model} too.")
    what = odd.objections[0].evidence if UNMADE & {*odd.findings} else f"At {ODD_SIZE} it is wrong."
    if is_required and not re.search(r"AssertionError|\b(even|odd|divisible|multiple)\b", what):
        return even.despite([Objection("odd-width", what)])
    return even.noting(f"It is for even widths alone. {what}")
