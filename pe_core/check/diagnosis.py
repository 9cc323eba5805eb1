"""Turn what the search found into a verdict and its sentences."""

import math
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from pe_core.analysis import criteria
from pe_core.arguments import Array
from pe_core.check import reader
from pe_core.check.mistakes import LOW_PRECISION, SAME_ROW
from pe_core.check.readings import PAPER_BASE, Reading
from pe_core.check.search import COMMON_BASES, Search

FIELDS = (
    *("verdict", "n_pos", "d_model", "base", "layout", "spacing", "first_position"),
    *("findings", "first_wrong"),
)
SCORED_ROWS, SCORED_CELLS = 512, 500_000
USED_BY = {
    ("interleaved", "paper"): "the paper and DistilBERT",
    ("sin-then-cos", "paper"): "Marian",
    ("sin-then-cos", "endpoint"): "Whisper, fairseq and M2M100",
    ("cos-then-sin", "paper"): "diffusers with flip_sin_to_cos and no frequency shift",
    ("cos-then-sin", "endpoint"): "diffusers with flip_sin_to_cos",
}


@dataclass(frozen=True)
class Diagnosis:
    """What a table is. `print` it for the report."""

    verdict: str  # "paper", "convention", "mistake" or "unknown"
    n_pos: int
    d_model: int
    headline: str
    notes: list[str]
    base: float | None = None  # for a mistake, these four describe the table that was meant
    layout: str | None = None
    spacing: str | None = None
    first_position: int | None = None
    findings: list[str] = field(default_factory=list)
    expected: Reading | None = None  # the valid table that it is, or is nearest to
    first_wrong: tuple[int, int] | None = None  # row and column, as the table was given
    scores: list[criteria.Score] = field(default_factory=list)

    @property
    def ok(self) -> bool:
        """Say whether the table is a valid sinusoidal encoding."""
        return self.verdict in ("paper", "convention")

    def as_dict(self) -> dict[str, Any]:
        """Return what `pe-explorer check --json` prints."""
        return {name: getattr(self, name) for name in FIELDS} | {"message": str(self)}

    def __str__(self) -> str:
        marks = {True: "yes", False: "no", None: "cannot tell"}
        scores = [f"{s.name}: {marks[s.passed]}. {s.evidence}" for s in self.scores]
        return "\n  ".join([f"{self.verdict}: {self.headline}", *self.notes, *scores])


def diagnose(table: ArrayLike) -> Diagnosis:
    """Say what a table of shape (n_pos, d_model) is. Axes of size one are dropped.

    Raises ValueError for what is not a table of finite numbers.

    >>> from pe_core import sinusoidal
    >>> found = diagnose(sinusoidal.encode(range(50), 16, base=500, layout="sin-then-cos"))
    >>> found.verdict, found.base, found.layout
    ('convention', 500.0, 'sin-then-cos')
    """
    search = Search(reader.as_table(table))
    readings = search.best()
    if not readings:
        return _unknown(search)
    reading, *next_in_line = readings
    n_pos, d_model = search.tables[reading.transposed].shape
    rivals = _rivals(search, reading, next_in_line)
    notes = [f"n_pos {n_pos:,}, d_model {d_model:,}, {_options(reading)}."]
    findings = ["transposed"] * reading.transposed
    findings += ["padding-row"] * (reading.padding_row is not None)
    first_wrong = None
    if reading.mistake:
        verdict = "mistake"
        headline = f"Consistent with {reading.mistake.id}: {reading.mistake.cause}."
        alike = [reading, *(r for r in rivals if not _respells(reading, r))]
        findings[:0] = dict.fromkeys(r.mistake.id for r in alike if r.mistake)
        first_wrong, sentence = _first_wrong(search, reading.corrected())
        notes += [sentence, f"Fix: {reading.mistake.fix}"]
    elif reading == Reading(d_model):
        verdict, headline = "paper", "This is the table of Vaswani et al. (2017)."
    else:
        verdict, headline = "convention", f"A valid variant: {_options(reading, Reading(d_model))}."
        notes += _about_convention(reading)
    return Diagnosis(
        verdict,
        n_pos,
        d_model,
        headline,
        notes + [_about_rival(reading, rival) for rival in rivals],
        base=float(reading.base),
        layout=reading.layout,
        spacing=reading.spacing,
        first_position=max(reading.start, 0),
        findings=findings,
        expected=reading.corrected(),
        first_wrong=first_wrong,
    )


def _unknown(search: Search) -> Diagnosis:
    nearest = search.nearest()
    table = search.tables[bool(nearest and nearest.transposed)]
    n_pos, d_model = table.shape
    notes, first_wrong = [f"n_pos {n_pos:,}, d_model {d_model:,}."], None
    if nearest:
        first_wrong, sentence = _first_wrong(search, nearest)
        notes += [f"The nearest valid table has {_options(nearest)}.", sentence]
    if _is_cosine_first(table):
        notes.append(
            "Each pair has its cosine first. Exchange the two, so that column 2i is the sine, "
            "and the table is valid."
        )
    scored = table[: min(SCORED_ROWS, max(1, SCORED_CELLS // d_model)), :SCORED_CELLS]
    if scored.size < table.size:
        n_rows, n_columns = scored.shape
        notes.append(f"The scores are of the first {n_rows:,} positions and {n_columns:,} columns.")
    return Diagnosis(
        "unknown",
        n_pos,
        d_model,
        "This is no sinusoid that we know.",
        notes,
        expected=nearest,
        first_wrong=first_wrong,
        scores=criteria.measure(scored),
    )


def _is_cosine_first(table: Array) -> bool:
    d_model = table.shape[1]
    if d_model % 2 or not np.array_equal(table[0], [1, 0] * (d_model // 2)):
        return False
    readings = Search(table[:, np.arange(d_model) ^ 1]).best()
    return bool(readings) and not readings[0].mistake


def _first_wrong(search: Search, right: Reading) -> tuple[tuple[int, int], str]:
    """Return the first cell that differs from a valid table, and a sentence about it."""
    wrong: Array = search.wrong(right)
    row, column = divmod(int(wrong.argmax()), right.d_model)
    yours = float(search.tables[right.transposed][row, column])
    expected = right.values(np.array([row]), np.array([column])).item() + 0.0  # never -0.0
    cell = (column, row) if right.transposed else (row, column)
    return cell, (
        f"Wrong cells: {wrong.sum():,} of {wrong.size:,}. The first is row {cell[0]}, "
        f"column {cell[1]} (counting from 0): it is {yours:.7g} and should be {expected:.7g}."
    )


def _options(reading: Reading, usual: Reading | None = None) -> str:
    """Put a reading's options into words; or only those in which it differs from `usual`."""
    words = {
        "base": f"base {reading.base:,.13g}",
        "layout": f"{reading.layout} layout",
        "spacing": f"{reading.spacing} spacing",
        "start": f"first position {max(reading.start, 0)}" + " in row 1" * (reading.start < 0),
        "transposed": "transposed" * reading.transposed,
        "padding_row": f"row {reading.padding_row} zeroed for padding"
        * (reading.padding_row is not None),
    }
    differs = (k for k in words if not usual or getattr(reading, k) != getattr(usual, k))
    return ", ".join(words[k] for k in differs if words[k])


def _about_convention(reading: Reading) -> list[str]:
    users = USED_BY.get((reading.layout, reading.spacing), "no library that we know")
    notes = [f"This layout and spacing are used by {users}."]
    if reading.padding_row is not None or reading.start == 2:
        notes.append("fairseq and M2M100 zero a row for padding, and put the first word at 2.")
    if reading.transposed:
        notes.append("Positions run along the columns, as in channels-first convolutions.")
    if reading.base != PAPER_BASE and (root := math.sqrt(reading.base)) in COMMON_BASES:
        notes.append(f"If you meant base {root:,.0f}, this is consistent with exponent-doubled.")
    notes.append("A model can be trained on it, but trained weights need their own convention.")
    return notes


def _rivals(search: Search, best: Reading, next_in_line: list[Reading]) -> list[Reading]:
    """Return up to three other readings that fit every cell, each with a different story."""

    def story(reading: Reading) -> object:
        if best.mistake or reading.mistake:
            return reading.mistake
        return (reading.layout, reading.spacing, reading.start)

    def worth_telling(reading: Reading) -> bool:
        return bool(best.mistake and not reading.mistake) or not _respells(best, reading)

    found: dict[object, Reading] = {}
    uses_base = best.exponents(np.arange(best.d_model)).any()
    if not best.mistake or (uses_base and best.mistake not in (SAME_ROW, LOW_PRECISION)):
        bases = (best.base * 1.1, best.base / 1.1)
        if other := next((b for b in bases if search.fits(replace(best, base=b))), None):
            found[story(best)] = replace(best, base=float(f"{other:.9g}"))
    for reading in sorted(next_in_line, key=lambda r: bool(r.mistake) == bool(best.mistake)):
        is_new = story(reading) not in (story(best), *found)
        if len(found) < 3 and is_new and worth_telling(reading) and search.fits(reading):
            found[story(reading)] = reading
    return list(found.values())


def _respells(best: Reading, rival: Reading) -> bool:
    """Say whether a rival only trades base 10,000 for the other spacing and a stranger base."""
    return best.base == PAPER_BASE != rival.base and best.spacing != rival.spacing


def _about_rival(best: Reading, rival: Reading) -> str:
    name = rival.mistake.id if rival.mistake else "a valid table"
    if options := _options(rival, best):
        name += f" with {options}"
    two_causes = best.mistake and rival.mistake and best.mistake != rival.mistake
    two_spacings = best.spacing != rival.spacing and rival.base not in COMMON_BASES
    if two_causes or two_spacings or (best.mistake and rival.base == best.base**2):
        return f"The same numbers would come from {name}."
    return f"The table is too small to tell this from {name}."
