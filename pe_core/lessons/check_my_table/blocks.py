"""Take a pasted or uploaded table and what it was meant to be, and show its verdict.

A file is dropped as soon as it is checked. Only the report and its pictures' numbers are kept,
and the top rows of a reference.
"""

import re
from collections.abc import Callable
from dataclasses import replace
from functools import cache
from typing import Any, BinaryIO, NamedTuple

from pe_core import check, configs, ui
from pe_core.check import Diagnosis, examples, steps
from pe_core.check.comparing.references import Reference
from pe_core.check.diagnosis import with_flags
from pe_core.check.reading.intent import intent
from pe_core.configs.files import well_known
from pe_core.ui.turns import Turns
from pe_core.ui.uploads import FileNeeded, Given

LARGE = 1_000_000  # bytes; a smaller file never waits
_large_files = Turns(3, patience=15)  # on its way in, a file takes five times its size
MAX_MEGABYTES = 11  # the largest that a class brings: the tutorials' 5,000 by 512 in float32
KEPT_CELLS = 2**17  # of a reference: at most 2 MB for each reader
MARKS = {"paper": "✓ ", "convention": "✓ ", "mistake": "✗ ", "undecided": "? "}
PARTS = {"whole": "All of it", "yes": "A corner"}
KINDS = {
    "any": "Work it out",
    "sinusoid": "A sinusoid table",
    "grid": "A grid of patches",
    "rope": "RoPE",
    "alibi": "ALiBi",
    "t5": "T5's buckets",
}


class Meant(NamedTuple):
    """The command's options, as they were typed."""

    like: str  # "none", "file" or a listed model
    kind: str
    base: str
    shape: str
    corner: str
    positions: str

    def options(self) -> dict[str, Any]:
        """Return those that are set, for `check.diagnose`. Raises ValueError for a bad one."""
        given = {name: text.strip() for name, text in self._asdict().items() if name != "like"}
        found: dict[str, Any] = {k: v for k, v in given.items() if v not in ("", "any", "whole")}
        if "base" in found:
            try:
                found["base"] = float(found["base"].replace(",", "").replace(" ", ""))
            except ValueError:
                raise ValueError("base must be a number, such as 10000") from None
        intent(**found)
        return found


def meant(*, shown: bool) -> Meant:
    """Declare the controls for what was meant. They are in the link, for a teacher to set."""
    where = {"shown": shown, "inline": True}

    def box(name: str, label: str, example: str) -> str:
        return ui.sentence(name, label, "", placeholder=f"such as {example}", **where)

    return Meant(
        ui.choice("like", "It must match (--like)", _references(), **where),
        ui.choice("kind", "Kind (--kind)", KINDS, **where),
        box("meant_base", "Base (--base)", "10000"),
        box("shape", "Rows x columns (--shape)", "50x16"),
        ui.choice("corner", "I gave (--corner)", PARTS, **where),
        box("positions", "Positions (--positions)", "0,1,...,49"),
    )


@cache
def _references() -> dict[str, str]:
    """Return the choices of reference: the listed models are those whose config has numbers."""
    listed = {
        name: each["label"]
        for name, each in well_known().items()
        if configs.describe(each["config"]).groups
    }
    return {"none": "No reference", "file": "A table or config.json of mine", **listed}


def ask() -> Given | None:
    """Draw the two ways in, and return the last table given."""
    paste = "Paste a printed array, a list or CSV"
    return ui.upload("table", "Or upload a file", max_megabytes=MAX_MEGABYTES, paste=paste)


def ask_for_reference(wanted: Meant) -> Given | None:
    """Draw the way in for a second file, if the table is to match one, and return that file."""
    if wanted.like != "file":
        return None
    return ui.upload("reference", "The file that it must match", max_megabytes=MAX_MEGABYTES)


def judge(given: Given, wanted: Meant, reference: Given | None) -> Diagnosis | None:
    """Draw the verdict on a table and return its diagnosis; or draw why there is none."""
    try:
        options = wanted.options()
    except ValueError as error:
        ui.note(f"Not checked. Under “Say what you meant”, {error}.", kind="error")
        return None
    if wanted.like == "file" and reference is None:
        ui.note("Not checked yet. Give the file that it must match.")
        return None
    like, reading = well_known().get(wanted.like, {}).get("config"), reference or given
    try:
        like = _read(reference, _as_reference) if reference else like
        found = _read(reading := given, _check, wanted, like)
    except ValueError as error:
        _box(reading.name, "unreadable", str(error), [])
        return None
    said = ["a corner" if key == "corner" else f"{key} {getattr(wanted, key)}" for key in options]
    if like is not None:
        said.append(reference.name if reference else _references()[wanted.like])
    verdict(f"{given.name}, checked against {', '.join(said)}" if said else given.name, found)
    return found


def _read[Result](given: Given, function: Callable[..., Result], *args: Any) -> Result:
    try:
        return given.read(_in_turn, given.stamp, function, *args)
    except FileNeeded:
        if given.n_bytes >= LARGE:
            _large_files.take(given.stamp)
        raise


def _in_turn(file: BinaryIO, stamp: str, function: Callable[..., Any], *args: Any) -> Any:
    try:
        return function(file, *args)
    except MemoryError:
        raise ValueError("The server ran short of memory. Give fewer rows: pe[:1000].") from None
    finally:
        _large_files.give_back(stamp)


def _check(file: BinaryIO, wanted: Meant, like: Any) -> Diagnosis:
    table = check.read(file, max_megabytes=MAX_MEGABYTES)
    return check.diagnose(table, **wanted.options(), like=like)


def _as_reference(file: BinaryIO) -> Any:
    like = steps.read_reference(file, max_megabytes=MAX_MEGABYTES)
    if not isinstance(like, Reference) or like.table is None or like.table.size <= KEPT_CELLS:
        return like
    top = like.table[: KEPT_CELLS // like.table[0].size].copy()
    return replace(like, table=top if top.ndim == 2 and len(top) > 1 else None)


@cache
def example(name: str) -> Diagnosis:
    """Return the diagnosis of one of the examples."""
    return check.diagnose(examples.table(name))


def verdict(name: str, found: Diagnosis) -> None:
    """Draw a verdict, with its fix, its two readings or what was measured."""
    _box(name, found.verdict, found.headline, [*map(_for_page, found.reasons or found.notes[:1])])


def details(found: Diagnosis) -> None:
    """Draw the rest of the report."""
    if lines := found.notes if found.reasons else found.notes[1:]:
        ui.caption(ui.plain(_for_page(" ".join(lines))))
    if found.scores:
        marks = {True: "✓ yes", False: "✗ no", None: "cannot tell"}
        rows = [(score.name, marks[score.passed], score.evidence) for score in found.scores]
        ui.table(["Requirement", "Met?", "Measured"], rows, label="Scores")


def _for_page(words: str) -> str:
    """The page links to a lesson that a report points to, and labels its controls with flags."""
    return with_flags(re.sub(r" See /\S+", "", words))


def _box(name: str, word: str, headline: str, notes: list[str]) -> None:
    """All of it is plain text, since a name or a refusal may quote the user."""
    lines = [t"<div>{note}</div>" for note in notes]
    ui.html(
        t'<div class="pe-verdict" role="status" data-verdict="{word}">{name}: '
        t"<b>{MARKS.get(word, '')}{word.capitalize()}.</b> {headline}{lines}</div>"
    )
