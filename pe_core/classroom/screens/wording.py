"""Phrases that the classroom's screens share."""

from collections.abc import Iterator
from contextlib import contextmanager

from pe_core.classroom import mathtext
from pe_core.ui.markup import Html
from pe_core.ui.text import note


def words(text: str) -> Html:
    """Return the teacher's words with their maths marked for KaTeX."""
    pieces = [
        t'<span class="math inline" translate="no">{piece}</span>' if i % 2 else piece
        for i, piece in enumerate(mathtext.split(text))
    ]
    return t"{pieces}"


def plural(n: int, noun: str) -> str:
    return f"{n:,} {noun}" if n == 1 else f"{n:,} {noun}s"


def sentence(error: Exception) -> str:
    """Return an error's text as a sentence."""
    said = str(error).removesuffix(".")
    return f"{said[:1].upper()}{said[1:]}."


@contextmanager
def reported(lead: str = "") -> Iterator[None]:
    """Show a ValueError as a note that starts with `lead`, and go on after the block."""
    try:
        yield
    except ValueError as error:
        note(f"{lead} {sentence(error)}".strip(), "error")
