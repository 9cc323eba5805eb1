"""The result of a check, and the objections that decide its verdict."""

import re
from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from typing import Any, NamedTuple

from pe_core.analysis import criteria
from pe_core.arguments import Array
from pe_core.check.naming.mistakes import MISTAKES
from pe_core.check.reading.intent import Ladder

FIELDS = (
    *("verdict", "kind", "n_pos", "d_model", "base", "layout", "spacing", "first_position"),
    *("positions", "pairing", "stretching", "findings", "first_wrong"),
)
KEYWORD = re.compile(r'\b(kind|base|shape|corner|positions|like)=(?:True|"(.*?)"|(\w*))')


class Curve(NamedTuple):
    """What was measured beside what right code gives. NaN where there is no measurement."""

    x_title: str
    y_title: str
    x: Array
    measured: Array
    expected: Array
    log: bool = True


class Window(NamedTuple):
    """The cells around the first wrong one, with positions downwards."""

    rows: range
    columns: range
    yours: Array
    expected: Array | None = None
    ringed: tuple[int, int] | None = None


class Objection(NamedTuple):
    """A reason not to pass. It leaves the verdict undecided if there is a right reading too."""

    finding: str | None  # a key of MISTAKES; None if the numbers merely prove too little
    evidence: str = ""
    right_if: str = ""
    settled_by: str = ""


@dataclass(frozen=True)
class Diagnosis:
    """What a table is. `print` it for the report; `assert` it in a test."""

    verdict: str  # "paper", "convention", "mistake", "undecided" or "unknown"
    kind: str | None
    n_pos: int
    d_model: int
    headline: str
    notes: list[str] = field(default_factory=list)
    base: float | None = None  # for a mistake, these describe the table that was meant
    layout: str | None = None
    spacing: str | None = None
    first_position: float | None = None
    positions: list[float | None] | None = None  # where they do not count up by one
    pairing: str | None = None
    stretching: str | None = None
    findings: list[str] = field(default_factory=list)
    first_wrong: tuple[int, int] | None = None  # row and column, as the table was given
    objections: list[Objection] = field(default_factory=list)
    scores: list[criteria.Score] = field(default_factory=list)
    curve: Curve | None = field(default=None, compare=False)
    window: Window | None = field(default=None, compare=False)
    # What the table was measured to be, in words by name: {"base": "10,000"}. `like` compares them.
    traits: dict[str, str] = field(default_factory=dict, compare=False)
    ladder: Ladder | None = field(default=None, compare=False)
    grid: tuple[int, int] | None = None  # height and width, in patches
    direction: str | None = None  # these two are of `check.rotation` alone
    offset_only: bool | None = None

    @property
    def ok(self) -> bool:
        """Say whether the table is shown to be a valid encoding."""
        return self.verdict in ("paper", "convention")

    def as_dict(self) -> dict[str, Any]:
        """Return what `pe-explorer check --json` prints."""
        return {name: getattr(self, name) for name in FIELDS} | {"message": str(self)}

    def noting(self, *notes: str) -> Diagnosis:
        return replace(self, notes=[*self.notes, *notes])

    def despite(self, objections: Iterable[Objection]) -> Diagnosis:
        """Return this diagnosis with the verdict that the objections leave."""
        raised = sorted([*self.objections, *objections], key=lambda each: bool(each.settled_by))
        if not raised or (raised[0].settled_by and self.verdict == "unknown"):
            return self
        first, named = raised[0], [each.finding for each in raised if each.finding]
        verdict, headline = "undecided", first.evidence
        if not first.settled_by:
            cause = MISTAKES[named[0]].cause
            verdict, headline = "mistake", f"Consistent with {first.finding}: {cause}."
        findings = [*dict.fromkeys(named + self.findings)]
        return replace(
            self, verdict=verdict, headline=headline, findings=findings, objections=raised
        )

    @property
    def reasons(self) -> list[str]:
        """Return the fix for a mistake; or both readings, and what settles it."""
        if not self.objections:
            return []
        first, *others = self.objections
        if first.settled_by:
            said = [f"It is right if {first.right_if}."] if first.right_if else []
            if first.finding:
                said.append(f"It is wrong if {MISTAKES[first.finding].cause} ({first.finding}).")
            said.append(f"To settle it: {first.settled_by}")
        else:
            said = [*filter(None, [first.evidence]), f"Fix: {MISTAKES[str(first.finding)].fix}"]
        return said + [f"Also: {_summary(each)}" for each in others]

    def __bool__(self) -> bool:
        return self.ok

    def __repr__(self) -> str:
        marks = {True: "yes", False: "no", None: "cannot tell"}
        scores = [f"{s.name}: {marks[s.passed]}. {s.evidence}" for s in self.scores]
        return "\n  ".join(
            [f"{self.verdict}: {self.headline}", *self.reasons, *self.notes, *scores]
        )


def _summary(objection: Objection) -> str:
    if objection.settled_by:
        return f"{objection.evidence} To settle it: {objection.settled_by}"
    cause, fix = MISTAKES[str(objection.finding)]
    return " ".join(filter(None, [f"{cause} ({objection.finding}).", objection.evidence, fix]))


def with_flags(report: str) -> str:
    """Write the keywords that a report names as the command and the page name them.

    >>> with_flags('Give base=, or shape="4x16" and corner=True.')
    'Give --base, or --shape 4x16 and --corner.'
    """
    return KEYWORD.sub(lambda found: f"--{found[1]} {found[2] or found[3] or ''}".strip(), report)


def number(value: float) -> str:
    """Write a number for a sentence.

    >>> number(10_000.0), number(19.054607), number(1e16)
    ('10,000', '19.0546', '1e+16')
    """
    return f"{value:,.0f}" if 1e5 <= abs(value) < 1e12 else f"{value:,.6g}"


def listed(values: Array) -> str:
    """Write the first and last few of some numbers."""
    words = [f"{value:.7g}" for value in (values if len(values) <= 8 else values[:5])]
    return ", ".join(words if len(values) <= 8 else [*words, "...", f"{values[-1]:.7g}"])
