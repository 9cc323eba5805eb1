"""A setting is one validated number in the URL. The shared ones mean the same on every page."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache

from pe_core.figures.windows import LAST_POSITION
from pe_core.teaching import typed

SENTENCE_LIMIT = 200  # characters of text in a URL

_readings = lru_cache(maxsize=256)(typed.readings)  # each of a page's links reads the same few


@dataclass(frozen=True)
class Setting:
    label: str
    stops: Sequence[float]  # on the slider; any other legal value can be typed or linked
    default: float
    low: float
    high: float
    step: int | None = 1  # legal values are multiples of this; None allows fractions

    def read(self, text: str) -> float | None:
        """Return the legal value that `text` spells, if any. "4,300" is 4300, as we print it."""
        for value in _readings(text)[:1]:
            if self.low <= value <= self.high and not (self.step and value % self.step):
                return int(value) if value.is_integer() else value
        return None

    @property
    def allowed(self) -> str:
        kind = {None: "a number", 1: "a whole number", 2: "an even number"}.get(
            self.step, f"a multiple of {self.step}"
        )
        low, high = (f"{end:,}".removesuffix(".0") for end in (self.low, self.high))
        return f"{kind} from {low} to {high}"


_WIDTHS = (2, 4, 6, 8, 12, 16, 24, 32, 48, 64, 96, 128, 192, 256, 384, 512, 768, 1024)
_LENGTHS = (8, 16, 32, 48, 64, 96, 128, 192, 256, 384, 512, 768, 1024, 2048, 4096)
# Round numbers about a tenth apart, so that the picture glides.
_DECADE = (*range(10, 14), 15, 16, 18, 20, 22, 25, 27, 30, 33, 36, *range(40, 71, 5), 80, 90)
_BASES = (
    *(tenths / 10 for tenths in _DECADE if tenths >= 20),
    *(digits * 10**power for power in range(7) for digits in _DECADE),
    10**8,
)

# Defaults are left out of links, so changing one changes what old links show.
SHARED = {
    "d_model": Setting("Width (d_model)", _WIDTHS, 64, 2, 1024, step=2),
    "base": Setting("Base", _BASES, 10_000, 2, 10**8, step=None),
    "pos": Setting("Position", range(128), 20, 0, LAST_POSITION),
    "offset": Setting("Offset", range(-32, 33), 10, -LAST_POSITION, LAST_POSITION),
    "n_pos": Setting("Positions (n_pos)", _LENGTHS, 128, 2, 4096),
}
