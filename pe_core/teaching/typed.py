"""Numbers as people type them: in any country's style, with a unit, or as a calculation."""

import contextlib
import math
import re

from pe_core import formula

MAX_LENGTH = 80  # characters

_PLAIN = re.compile(r"[+-]?(?:\d+\.?\d*|\.\d+)(?:e[+-]?\d+)?")
_DIGITS = re.compile(r"[.,]?\d+(?:[.,'’_ ]\d+)*(?:,$)?")
_GROUPED = r"[1-9]\d{{0,2}}(?:{0}\d{{3}})+"
# A list, because other words change the number: "6 million", "10k", "4 squared".
_UNIT = (
    "(?:token|position|place|offset|word|character|output|row|column|pair|bucket|patch|patche"
    "|number|value|weight|parameter|vector|radian|rad|turn|cycle|time|second|sec)s?|s|hz|hertz"
)
_KIND = "(?:(?:different|distinct|whole|full|more|new|extra) )*"
_AROUND = re.compile(
    rf"^(?:(?:~|about|around|roughly|approx(?:imately|\.)?|(?:{_UNIT})\b) ?)+"
    rf"|(?<![a-z]) ?{_KIND}(?:{_UNIT})(?:(?: per | an? | ?/ ?)(?:{_UNIT})| apart| long)?\.?$"
)
_WORKING = re.compile(r".*[=≈]")  # "2π ≈ 6.28" gives its answer last
_TIMES = re.compile(r"(?<=[\d)]) ?x ?(?=[\d(])")
_DEGREES = re.compile(r"^([^a-z]*?) ?(?:°|deg|degrees?)$")  # not "sin 30°", which is not sin 30


def readings(text: str) -> list[float]:
    """Return each finite number that `text` could mean, largest in size first.

    >>> readings("6,28"), readings("6 283"), readings("10^4"), readings("six")
    ([6.28], [6283.0], [10000.0], [])
    >>> readings("6,283"), readings("about √256 tokens")
    ([6283.0, 6.283], [16.0])
    """
    if not 0 < len(text) <= MAX_LENGTH:
        return []
    if _PLAIN.fullmatch(text):
        values = [float(text)]
    else:
        text = " ".join(_WORKING.sub("", text).lower().replace("−", "-").split())
        text = _TIMES.sub("*", _DEGREES.sub(r"\1", _AROUND.sub("", text)))
        values = []
        for spelling in {_respelled(text, 0), _respelled(text, -1)}:
            with contextlib.suppress(ValueError):
                plain = _PLAIN.fullmatch(spelling)
                values.append(float(spelling if plain else formula.evaluate(spelling)))
    return sorted({value + 0.0 for value in values if math.isfinite(value)}, key=abs, reverse=True)


def _respelled(text: str, choice: int) -> str:
    """Write each number plainly. Where it has two readings, `choice` picks one."""
    return _DIGITS.sub(lambda digits: _spellings(digits[0])[choice], text)


def _spellings(digits: str) -> list[str]:
    if _PLAIN.fullmatch(digits):
        return [digits]  # a lone point is a decimal point, as it is everywhere in the app
    spellings = [digits.replace(",", ".")]
    for group, decimal in [("[ '’_]", "[.,]"), (",", r"\."), (r"\.", ",")]:
        if parts := re.fullmatch(rf"({_GROUPED.format(group)})(?:{decimal}(\d+))?", digits):
            spellings.append(re.sub(r"\D", "", parts[1]) + "." + (parts[2] or "0"))
    return [spelling for spelling in spellings if _PLAIN.fullmatch(spelling)] or [digits]


def spell(value: float) -> str:
    """Return the one spelling that links use: no separators and no trailing ".0".

    >>> spell(500000.0), spell(2.5)
    ('500000', '2.5')
    """
    return str(value).removesuffix(".0")
