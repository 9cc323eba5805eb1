"""Mark a typed answer against a value that the core computed.

An int must be met exactly. A float must be rounded correctly to two significant figures, or be
right to three, which every longer rounding is. An answer that is read off a picture takes
`within`, a fraction of its size, instead.
"""

import math
from collections.abc import Iterator, Mapping
from numbers import Integral
from typing import NamedTuple

from pe_core.teaching import typed

FIGURES = 2
HINT = "Type one number, or a calculation that gives one."  # an example could be the answer
_NOISE = 1e-9  # what floating point adds


class Mark(NamedTuple):
    right: bool
    remark: str = ""


def mark(
    text: str,
    answer: float,
    mistakes: Mapping[float, str] | None = None,
    within: float | None = None,
    *,
    angle: float | None = None,
    turn: float | None = None,
) -> Mark:
    """Judge `text`. `mistakes` maps the values that known misconceptions lead to onto remarks.

    Common slips get a remark too. Give `angle` if the answer is the sine or cosine of that
    angle, and `turn` if a whole turn of a hand adds that much to the answer.

    >>> mark("6,3", 6.283).right
    True
    >>> mark("1", 6.283, {1: "That is its speed."})
    Mark(right=False, remark='That is its speed.')
    """
    values = typed.readings(text)
    if isinstance(answer, Integral):
        values = [value for value in values if value.is_integer()] or values
    if not values:
        return Mark(False, HINT)
    if len(values) > 1:
        first, second = map(typed.spell, values[:2])
        return Mark(False, f"That could mean {first} or {second}. Type the one that you mean.")
    (value,) = values
    if _meets(value, answer, within):
        return Mark(True)
    for slip, remark in [*(mistakes or {}).items(), *_slips(answer, angle, turn)]:
        if _meets(value, slip, within):
            return Mark(False, remark)
    if within is None and _is_badly_rounded(value, answer):
        return Mark(False, f"Close. Check your rounding ({wanted(answer)}).")
    return Mark(False, "Not quite.")


def wanted(answer: float, within: float | None = None) -> str:
    """Return the precision that `mark` asks for, as a phrase to show beside the box.

    >>> wanted(14), wanted(6.283), wanted(20.0, within=0.1)
    ('a whole number', 'to 2 significant figures', 'to within 10%')
    """
    if within is not None:
        return f"to within {100 * within:g}%"
    if isinstance(answer, Integral):
        return "a whole number"
    return f"to {FIGURES} significant figures"


def shown(answer: float) -> str:
    """Return the answer as it is revealed.

    >>> shown(math.tau), shown(16.0), shown(123456)
    ('6.283', '16', '123456')
    """
    if abs(answer - round(answer)) < _NOISE:
        return str(round(answer))
    return typed.spell(float(f"{answer:.{FIGURES + 2}g}"))


def tolerance(answer: float, within: float | None = None) -> float:
    """Return the least ± that takes in all that `mark` accepts, for systems that need one.

    >>> tolerance(14), round(tolerance(math.tau), 3)
    (0.0, 0.017)
    """
    if within is not None:
        return float(within * abs(answer)) + _NOISE
    if isinstance(answer, Integral):
        return 0.0
    unit = _unit(answer, FIGURES)
    return max(abs(math.remainder(answer, unit)), unit / 20) + _NOISE


def _meets(value: float, target: float, within: float | None) -> bool:
    if within is not None or isinstance(target, Integral):
        return bool(abs(value - target) <= tolerance(target, within))
    return _rounds(value, target, FIGURES) or bool(
        abs(value - target) <= _unit(target, FIGURES + 1) / 2 + _NOISE
    )


def _rounds(value: float, target: float, figures: int) -> bool:
    """Is `value` the target to so many significant figures? A tie may go either way."""
    unit = _unit(target, figures)
    on_a_step = abs(math.remainder(value, unit)) <= unit * _NOISE
    return on_a_step and bool(abs(value - target) <= unit * (0.5 + _NOISE))


def _unit(value: float, figures: int) -> float:
    """Return what the last of so many significant figures is worth."""
    return 10.0 ** (math.floor(math.log10(max(abs(value), _NOISE))) + 1 - figures)


def _is_badly_rounded(value: float, answer: float) -> bool:
    """Does `value` round to the answer, or is it the answer cut short or rounded too far?"""
    if isinstance(answer, Integral):
        return bool(abs(value - answer) <= 0.5)
    unit = _unit(answer, FIGURES)
    return (
        abs(value - round(answer / unit) * unit) <= unit / 2
        or math.isclose(value, math.trunc(answer / unit) * unit)
        or _rounds(value, answer, FIGURES - 1)
    )


def _slips(answer: float, angle: float | None, turn: float | None) -> Iterator[tuple[float, str]]:
    """Yield the values that common slips lead to, each with its remark."""
    if angle is not None:
        is_sine = math.isclose(math.sin(angle), answer, abs_tol=_NOISE)
        right, other = (math.sin, math.cos) if is_sine else (math.cos, math.sin)
        name, other_name = ("sine", "cosine") if is_sine else ("cosine", "sine")
        yield angle, f"That is the angle. Now take its {name}."
        yield right(math.radians(angle)), "Your calculator is set to degrees. Set it to radians."
        yield other(angle), f"That is the {other_name} of the angle."
    if turn is not None:
        for out in (answer - turn, answer + turn):
            yield round(out) if isinstance(answer, Integral) else out, "That is a whole turn out."
    if not isinstance(answer, Integral):
        yield math.degrees(answer), "That looks like degrees. Angles here are in radians."
    yield -answer, "The size is right. Check the sign."
