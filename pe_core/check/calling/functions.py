"""Check a function that makes a table, by calling it here, in the caller's own process."""

import re
from collections.abc import Callable
from dataclasses import replace
from typing import Any

import numpy as np

from pe_core import arguments
from pe_core.check.diagnosis import Diagnosis, Objection
from pe_core.check.reading.arrays import as_array
from pe_core.check.reading.intent import intent
from pe_core.check.steps import diagnose

# Longer than wide, past where bfloat16 loses count, wider than long, and the first one shorter.
EVEN_SIZES = ((50, 32), (300, 64), (20, 128), (40, 32))
ODD_SIZE = (24, 33)


def function(
    f: Callable[[int, int], Any],
    *,
    kind: str | None = None,
    base: float | None = None,
    odd_width: bool = True,
) -> Diagnosis:
    """Diagnose `f(n_pos, d_model)` at several sizes. In a test: `assert check.function(f)`.

    >>> from pe_core import sinusoidal
    >>> function(lambda n_pos, d_model: sinusoidal.encode(range(n_pos), d_model)).verdict
    'paper'
    """
    if not callable(f):
        arguments.refuse("f", f, "a function of (n_pos, d_model)")
    intent(kind, base)
    results = [_call(f, size, kind, base) for size in EVEN_SIZES]
    first = next((each for each in results if each.verdict == "mistake"), None)
    if first is None:
        first = next((each for each in results if not each.ok), results[0])
    if first.verdict in ("mistake", "unknown"):
        return first
    if len({(each.base, each.layout) for each in results}) > 1:
        sizes = "; ".join(
            f"{each.base:,.6g} at {each.n_pos}x{each.d_model}" for each in results if each.base
        )
        by_length = all("exponent-over-length" in each.findings for each in results)
        finding = "exponent-over-length" if by_length else "depends-on-size"
        blank = replace(first, notes=[], findings=[], objections=[])
        return blank.despite([Objection(finding, f"The base is {sizes}.")])
    if not first.ok:
        return first
    if any(each.positions for each in results):
        objection = Objection("wrong-positions", "The rows do not count up by one.")
        if all(each.positions == [*range(each.n_pos)][::-1] for each in results):
            objection = objection._replace(
                right_if="they are meant to count down, as in Transformer-XL",
                settled_by="give one table to check.diagnose, with positions=.",
            )
        return first.despite([objection])
    if len({each.first_position for each in results}) > 1 or _differ(results[0], results[-1]):
        return first.despite([Objection("depends-on-size", "A longer table has other first rows.")])
    tried = ", ".join(f"{n_pos}x{d_model}" for n_pos, d_model in EVEN_SIZES)
    first = first.noting(f"It gives the same encoding at {tried}.")
    return _at_an_odd_width(f, first, kind) if odd_width and first.kind == "sinusoid" else first


def _differ(long: Diagnosis, short: Diagnosis) -> bool:
    if long.kind not in ("sinusoid", "rope") or not (long.window and short.window):
        return False
    top = short.window.yours
    return not np.allclose(long.window.yours[: len(top)], top, atol=0.01 * np.abs(top).max())


def _at_an_odd_width(f: Callable[[int, int], Any], even: Diagnosis, kind: str | None) -> Diagnosis:
    """Much right code is for even widths alone. It may refuse an odd one, and say why."""
    odd = _call(f, ODD_SIZE, kind, even.base)
    if odd.ok:
        return even.noting(f"It is right at the odd width {ODD_SIZE[1]} too.")
    broken = [each for each in odd.objections if each.finding in ("raises", "wrong-shape")]
    if broken:
        what = broken[0].evidence.rstrip(". ")
    elif odd.window and not odd.window.yours[:, -1].any():  # a loop over whole pairs
        what = "Its last column holds only zeros"
    else:
        return odd.noting("It is right at even widths, and wrong at this odd one.")
    if re.search(r"AssertionError|\b(even|odd|divisible|multiple)\b", what):
        return even.noting(f"It refuses an odd width: {what}.")
    evidence = f"It is right at even widths, but not at the odd width {ODD_SIZE[1]}. {what}."
    settle = "pass odd_width=False, or assert in your code that d_model is even."
    return even.despite([Objection("odd-width", evidence, "it is for even widths alone", settle)])


def _call(
    f: Callable[[int, int], Any], size: tuple[int, int], kind: str | None, base: float | None
) -> Diagnosis:
    call = "f({}, {})".format(*size)
    try:
        table = f(*size)
    except Exception as error:  # the caller's code may raise anything
        return failure(size, f"{call} raised {type(error).__name__}: {error}")
    try:
        table = as_array(table)
        found = diagnose(table, kind=kind, base=base)
    except ValueError as error:
        return failure(size, f"{call} returned no table. {error}", "wrong-shape")
    # RoPE's caches may have one column for each pair.
    widths = (size[1], size[1] // 2) if found.kind == "rope" else (size[1],)
    if found.n_pos != size[0] or found.d_model not in widths:
        shape = f"It is {found.n_pos}x{found.d_model}."
        found = found.despite([Objection("wrong-shape", shape)])
    if found.ok and found.kind == "rope" and not kind and table.ndim == 2 and np.isrealobj(table):
        evidence = "This is no sinusoidal table: it has no pairs of a sine and a cosine."
        settle = 'say which it is, with kind="rope" or kind="sinusoid".'
        found = found.despite([Objection(None, evidence, "it is one of RoPE's caches", settle)])
    return found if found.ok else found.noting(f"This is the result of {call}.")


def failure(size: tuple[int, int], what: str, finding: str = "raises") -> Diagnosis:
    """Return the diagnosis of a call that gave nothing to measure."""
    return Diagnosis("unknown", None, *size, "").despite([Objection(finding, what)])
