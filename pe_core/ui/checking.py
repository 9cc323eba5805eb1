"""Take a pasted or uploaded table, and show its report.

A file is dropped as soon as it is checked. The session holds only the report and its pictures.
"""

import io
import threading
from functools import lru_cache
from html import escape
from typing import Any, BinaryIO, NamedTuple

import streamlit as st
from streamlit.runtime.scriptrunner import get_script_run_ctx

from pe_core import check
from pe_core.arguments import Array
from pe_core.check import examples
from pe_core.figures.lessons import check_my_table as checked
from pe_core.ui import blocks

MAX_MEGABYTES = 25
KEPT_CHARACTERS = 200_000  # a paste up to this long stays in its box, to be corrected
MARKS = {"paper": "✓ ", "convention": "✓ ", "mistake": "✗ "}
_one_at_a_time = threading.Lock()  # so that a class's tables are never all parsed in memory at once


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
    with st.form("paste", border=False):
        st.text_area(
            "Paste a printed array, a list or CSV",
            key="pasted",
            persist_state="session",
            placeholder="tensor([[0.0000, 1.0000, 0.0000, 1.0000],\n[0.8415, 0.5403, 0.0100, …",
        )
        st.form_submit_button("Check this table", on_click=_take_text)
    key = f"upload_{st.session_state.get('n_uploads', 0)}"  # a new key empties the field
    st.file_uploader("Or upload .npy, CSV or text", key=key, on_change=_take_file, args=(key,))
    return st.session_state.get("checked")


def _take_text() -> None:
    text = st.session_state["pasted"]
    _take("Pasted text", io.BytesIO(text.encode()))
    if len(text) > KEPT_CHARACTERS:
        st.session_state["pasted"] = ""


def _take_file(key: str) -> None:
    if (file := st.session_state.get(key)) is None:
        return
    # Streamlit would hold the bytes until the session ends.
    context: Any = get_script_run_ctx()
    context.uploaded_file_mgr.remove_file(context.session_id, file.file_id)
    st.session_state["n_uploads"] = st.session_state.get("n_uploads", 0) + 1
    with file:
        _take(file.name[:100], file)


def _take(name: str, file: BinaryIO) -> None:
    outcome: Report | str
    with _one_at_a_time:
        try:
            outcome = _report(check.read(file, max_megabytes=MAX_MEGABYTES))
        except ValueError as error:
            outcome = str(error)
    st.session_state["checked"] = name, outcome


def verdict(name: str, word: str, headline: str, notes: list[str]) -> None:
    """Draw a verdict. All of it is plain text, since a name or a refusal may quote the user."""
    mark = MARKS.get(word, "")
    lines = "".join(f"<div>{escape(note)}</div>" for note in notes)
    st.html(
        f'<div class="pe-verdict" role="status" data-verdict="{word}">{escape(name)}: '
        f"<b>{mark}{word.capitalize()}.</b> {escape(headline)}{lines}</div>"
    )


def scores(found: check.Diagnosis) -> None:
    """Draw how a table that is no sinusoid meets the requirements of an encoding."""
    marks = {True: "✓ yes", False: "✗ no", None: "cannot tell"}
    rows = [(score.name, marks[score.passed], score.evidence) for score in found.scores]
    blocks.table(["Requirement", "Met?", "Measured"], rows, label="Scores")
