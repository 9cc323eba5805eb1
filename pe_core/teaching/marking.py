"""Mark a typed answer against a value that the core computed."""

import math
from collections.abc import Mapping
from numbers import Integral
from typing import NamedTuple

from pe_core.teaching import typed


class Mark(NamedTuple):
    right: bool
    remark: str = ""


def mark(text: str, answer: float, mistakes: Mapping[float, str], *, within: float = 0.02) -> Mark:
    """Judge `text`. An int must be met exactly, a float to the fraction `within`.

    `mistakes` maps the values that known misconceptions lead to onto their explanations.

    >>> mark("6,3", 6.283, {}).right
    True
    >>> mark("1", 6.283, {1: "That is its speed."})
    Mark(right=False, remark='That is its speed.')
    """
    values = typed.readings(text)
    if isinstance(answer, Integral):
        values = [value for value in values if value.is_integer()] or values
    if not values:
        return Mark(False, "Type one number, such as 6.3, 1 500 or 2π.")
    if len(values) > 1:
        first, second = map(typed.spell, values[:2])
        return Mark(False, f"That could mean {first} or {second}. Type the one that you mean.")

    def meets(target: float) -> bool:
        if isinstance(target, Integral):
            return values[0] == target
        return math.isclose(values[0], target, rel_tol=within, abs_tol=1e-9)

    if meets(answer):
        return Mark(True)
    return Mark(False, next((why for slip, why in mistakes.items() if meets(slip)), "Not quite."))
