"""The words round a picture. The projector view keeps captions, formulas and tables alone."""

import re
from collections.abc import Callable, Iterable, Mapping, Sequence
from string.templatelib import Template
from typing import Any

from pe_core import arguments
from pe_core.figures.templates import fill
from pe_core.ui import blocks, markup
from pe_core.ui.fields import field_name
from pe_core.ui.links import carried, link, title
from pe_core.ui.markup.elements import PLAIN, action
from pe_core.ui.page import Place, current, presenting


class Markdown(str):
    """Text that is already Markdown, and so is not escaped in a template string."""


def _markdown(text: str | Template) -> str:
    """A string is all Markdown. In a template string, the values are shown as they were typed."""
    return text if isinstance(text, str) else fill(text, plain, Markdown)


def caption(markdown: str | Template) -> None:
    """Write the sentence that says what to notice."""
    current.get().add(blocks.Prose(_markdown(markdown), is_caption=True))


def prose(markdown: str | Template) -> None:
    """Write Markdown that the projector view leaves to the lecturer."""
    if not presenting():
        current.get().add(blocks.Prose(_markdown(markdown)))


def plain(text: str) -> Markdown:
    r"""Return a user's text as Markdown that shows it as it was typed, on one line.

    >>> print(plain("**a** [b]"))
    \*\*a\*\* \[b\]
    """
    return Markdown(re.sub(r"[!-/:-@\[-`{-~]", r"\\\g<0>", " ".join(text.split())))


def tint(markdown: str | Template, series: int) -> Markdown:
    """Return words in the colour that `series` has in a picture."""
    return Markdown(f"[{_markdown(markdown)}]{{.pe-tint .pe-series-{series}}}")


def formula(latex: str) -> None:
    """Write a displayed formula. Keep each line short enough for a phone."""
    current.get().add(blocks.Formula(latex))


def note(text: str, kind: str = "info") -> None:
    """Write a message in plain text, which may quote the user."""
    arguments.one_of("kind", kind, ["info", "error", "success"])
    current.get().add(blocks.Note(text, kind))


def table(header: Sequence[str], rows: Iterable[Sequence[object]], *, label: str) -> None:
    """Write a small table of plain text, each row headed by its first cell."""
    current.get().add(blocks.Table(header, [[str(cell) for cell in row] for row in rows], label))


def html(content: str | Template) -> None:
    """Write HTML. A template string's values are escaped, and a string is written as it is."""
    finished = markup.Markup(content) if isinstance(content, str) else markup.html(content)
    current.get().add(blocks.Html(finished))


def try_this(links: Mapping[str, str]) -> None:
    """Offer links, made with `link` or `here`, to settings where something surprising happens."""
    if not presenting():
        current.get().add(blocks.Links(links))


def route(pages: Mapping[str, str]) -> None:
    """Offer a card for each page, with a line on what it holds."""
    if not presenting():
        settings = carried(current.get())
        hrefs = {title(name): link(name, **settings) for name in pages}
        current.get().add(blocks.Links(hrefs, list(pages.values())))


def questions(answers: Mapping[str, str]) -> None:
    """Write numbered questions for printing. An empty answer leaves room for a pen."""
    items = [t"<li>{question} <b>{answer}</b></li>" for question, answer in answers.items()]
    html(t'<ol class="pe-questions">{items}</ol>{action("print", "Print this sheet", PLAIN)}')


def listing(function: Callable[..., Any]) -> None:
    """Show a short function in the open."""
    current.get().add(blocks.Code([function]))


def fold(label: str) -> Callable[[Callable[[], None]], None]:
    """Put a function's output in a fold. It runs only while the fold is open."""

    def add(run: Callable[[], None]) -> None:
        page = current.get()
        if page.presenting:
            return
        name = field_name("fold", page.name, page.scene, label)
        folded = blocks.Fold(name, label, bool(page.recall(name)) or page.request.open_folds)
        page.add(folded)
        if folded.is_open:
            with Place(folded.blocks):
                run()

    return add


def show_source(*functions: Callable[..., Any], earlier: bool = False) -> None:
    """Fold away the code that this scene ran, or that ran `earlier` to record its numbers."""

    @fold("The code that recorded these numbers" if earlier else "The code that ran")
    def source() -> None:
        current.get().add(blocks.Code(functions, ran=not earlier))
