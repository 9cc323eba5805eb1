"""Take a pasted or uploaded table, and show its report.

A file is dropped as soon as it is checked. The session holds only the report and its pictures.
"""

from functools import lru_cache
from html import escape
from typing import BinaryIO, NamedTuple

from pe_core import check, ui
from pe_core.arguments import Array
from pe_core.check import examples
from pe_core.figures.lessons import check_my_table as checked

MAX_MEGABYTES = 25
MARKS = {"paper": "✓ ", "convention": "✓ ", "mistake": "✗ "}


class Report(NamedTuple):
    found: check.Diagnosis
    pictures: checked.Pictures


def _report(table: Array) -> Report:
    found = check.diagnose(table)
    return Report(found, checked.pictures(table, found))


@lru_cache(maxsize=len(examples.EXAMPLES))
def example(name: str) -> Report:
    """Return the report on one of the examples."""
    return _report(examples.table(name))


def ask() -> tuple[str, Report | str] | None:
    """Draw the two ways in. Return the last table's name, and its report or why it has none."""
    paste = "Paste a printed array, a list or CSV"
    given = ui.upload("table", "Or upload a file", max_megabytes=MAX_MEGABYTES, paste=paste)
    if given is None:
        return None
    try:
        return given.name, given.read(_check)
    except ValueError as error:
        return given.name, str(error)


def _check(file: BinaryIO) -> Report:
    return _report(check.read(file, max_megabytes=MAX_MEGABYTES))


def verdict(name: str, word: str, headline: str, notes: list[str]) -> None:
    """Draw a verdict. All of it is plain text, since a name or a refusal may quote the user."""
    mark = MARKS.get(word, "")
    lines = "".join(f"<div>{escape(note)}</div>" for note in notes)
    ui.html(
        f'<div class="pe-verdict" role="status" data-verdict="{word}">{escape(name)}: '
        f"<b>{mark}{word.capitalize()}.</b> {escape(headline)}{lines}</div>"
    )


def scores(found: check.Diagnosis) -> None:
    """Draw how a table that is no sinusoid meets the requirements of an encoding."""
    marks = {True: "✓ yes", False: "✗ no", None: "cannot tell"}
    rows = [(score.name, marks[score.passed], score.evidence) for score in found.scores]
    ui.table(["Requirement", "Met?", "Measured"], rows, label="Scores")
