"""Which bases people choose, and which ones slips make. Many slips give an exact sinusoid."""

import math

from pe_core.check.measuring import spans
from pe_core.check.measuring.spans import Span

PAPER = 10_000.0
COMMON = (PAPER, 1e3, 1e5, 1e6, 5e5, 5e4, 5e3, 500.0, 100.0, 5e6, 1e7, 1e8)
# To try where none can be measured: the common ones, then 100, 150, 200 and so on.
USUAL = tuple(
    dict.fromkeys([*COMMON, *(n * 10.0**k for k in range(1, 6) for n in range(10, 100, 5))])
)
SMALLEST, LARGEST = 10, 1e10  # no model has a base outside these
LOG_LIMIT = 200  # of a base's logarithm, which keeps its powers finite
NARROW = 1.5  # the ends of a span are within this ratio if it holds a common base by no accident
EXACT = 0.003  # a span within this share of its ends has one base worth trying


def slips(base: float, *, width_over_length: float = 1) -> dict[str, float]:
    """Return the base that each known slip makes of the one that was meant.

    >>> round(slips(10_000)["exponent-halved"]), round(slips(10_000)["log10-for-log"], 1)
    (100, 54.6)
    """
    powers = {
        "integer-division": 0,
        "exponent-doubled": 2,
        "exponent-halved": 1 / 2,
        "log10-for-log": 1 / math.log(10),
        "log2-for-log": 1 / math.log(2),
        "exponent-over-length": width_over_length,
    }
    usable = {slip: power for slip, power in powers.items() if power * math.log(base) < LOG_LIMIT}
    return {slip: base**power for slip, power in usable.items() if power != 1}


def chosen(span: Span) -> float | None:
    """Return a base in the span that somebody would choose.

    >>> chosen(Span(499.9, 500.1)), chosen(Span(19.04, 19.06))
    (500.0, None)
    """
    common = [base for base in COMMON if span.holds(base)]
    if common and span.high < NARROW * span.low:
        return common[0]
    base = spans.chosen(span, most_digits=1 if span.low < 100 else 2 if span.low < 1e4 else 3)
    if base and spans.roundest(Span(base, base))[1] == 3 and f"{base:e}"[3] != "5":
        return None  # 125,000 is round, and 284,000 is not
    return base if base and SMALLEST < base < LARGEST else None


def likely(span: Span) -> list[float]:
    """Return a few bases to try in a span, the roundest first."""
    width = span.high - span.low
    parts = [Span(span.low + width * k / 5, span.low + width * (k + 1) / 5) for k in range(5)]
    found = sorted(map(spans.roundest, [span, *parts]), key=lambda pair: pair[1])
    return [base for base, _ in found[: 1 if width < EXACT * span.low else 6]]
