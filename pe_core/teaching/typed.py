"""Numbers as people type them."""

import math
import re

_GROUPED = r"[1-9]\d{{0,2}}(?:{0}\d{{3}})+"
_DECIMAL = r"(?:\d+\.?\d*|\.\d+)(?:e[+-]?\d+)?"


def readings(text: str) -> list[float]:
    """Return each finite number that `text` could mean, largest in size first.

    >>> readings("6,28"), readings("6 283"), readings("10^4"), readings("six")
    ([6.28], [6283.0], [10000.0], [])
    >>> readings("6,283")
    [6283.0, 6.283]
    """
    text = " ".join(text.lower().replace("−", "-").replace("π", "pi").split())
    if not 0 < len(text) <= 40:
        return []
    sign = -1 if text.startswith("-") else 1
    try:
        values = _unsigned(text[1:].strip() if text[0] in "+-" else text)
    except (OverflowError, ZeroDivisionError):
        return []
    return sorted({sign * v + 0.0 for v in values if math.isfinite(v)}, key=abs, reverse=True)


def _unsigned(text: str) -> list[float]:
    if parts := re.fullmatch(r"([^/]+?) ?/ ?([^/]+)", text):
        return [a / b for a in _unsigned(parts[1]) for b in _unsigned(parts[2])]
    if parts := re.fullmatch(r"(.*?) ?[*×·]? ?pi", text):
        return [a * math.pi for a in _unsigned(parts[1] or "1")]
    if parts := re.fullmatch(r"(\d+) ?(?:\^|\*\*) ?(-?\d+)", text):
        return [float(parts[1]) ** int(parts[2])]
    spellings = [text, text.replace(",", ".")]
    for group, decimal in [("[ '’_]", "[.,]"), (",", r"\."), (r"\.", ",")]:
        if parts := re.fullmatch(rf"({_GROUPED.format(group)})(?:{decimal}(\d+))?", text):
            spellings.append(re.sub(r"\D", "", parts[1]) + "." + (parts[2] or ""))
    if re.fullmatch(_DECIMAL, text):
        spellings = [text]  # a lone point is a decimal point, as it is everywhere in the app
    return [float(spelling) for spelling in spellings if re.fullmatch(_DECIMAL, spelling)]


def spell(value: float) -> str:
    """Return the one spelling that links use: no separators and no trailing ".0".

    >>> spell(500000.0), spell(2.5)
    ('500000', '2.5')
    """
    return str(value).removesuffix(".0")
