"""Predict, answer, get checked, see why. Answers stay in the session, out of the URL."""

import zlib
from collections.abc import Mapping

import streamlit as st

from pe_core.teaching import marking, typed
from pe_core.ui.page import presenting


def exercise(
    question: str,
    *,
    answer: float,
    why: str,
    mistakes: Mapping[float, str] | None = None,
    within: float = 0.02,
    on_projector: bool = False,
) -> None:
    """Ask for a number. See `marking.mark` for `mistakes` and `within`."""
    if presenting() and not on_projector:
        return
    key = _key(question, answer)
    box = st.container(key=f"exercise_{key}")
    row = box.container(horizontal=True, vertical_alignment="bottom")
    text = row.text_input(
        f"**Your turn.** {question}",
        key=f"answer_{key}",
        autocomplete="off",
        persist_state="session",
    )
    row.button("Check", key=f"check_{key}")  # leaving the field is what sends it
    if not text.strip():
        return
    mark = marking.mark(text, answer, mistakes or {}, within=within)
    shown = typed.spell(answer if answer == int(answer) else float(f"{answer:.4g}"))
    if mark.right:
        box.success(f"**Right: {shown}.** {why}")
        return
    box.warning(mark.remark)
    if box.toggle("Show the answer", key=f"reveal_{key}"):
        box.info(f"**{shown}.** {why}")


def quiz(question: str, options: Mapping[str, str], *, answer: str) -> bool:
    """Ask for a choice. `options` maps each one to why it is right or wrong.

    Return whether the student has chosen, or True on the projector, where the room does.
    """
    if presenting():
        return True
    key = _key(question, answer)
    box = st.container(key=f"exercise_{key}")
    chosen = box.radio(
        f"**Your turn.** {question}",
        list(options),
        None,
        key=f"answer_{key}",
        persist_state="session",
    )
    if chosen == answer:
        box.success(f"**Right.** {options[answer]}")
    elif chosen is not None:
        box.warning(f"**Not quite.** {options[chosen]}")
    return chosen is not None


def _key(question: str, answer: object) -> int:
    """A new question, or a new answer to it, gets an empty field."""
    return zlib.crc32(f"{question}{answer}".encode())
