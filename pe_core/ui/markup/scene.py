"""A scene's blocks as HTML. Charts are left as holders, and travel beside it."""

import inspect
from collections.abc import Callable, Iterable
from functools import lru_cache
from html import escape
from typing import Any

from pe_core.teaching import glossary
from pe_core.ui import blocks
from pe_core.ui.markup import controls, prose, questions
from pe_core.ui.markup.navigation import anchor


class Writer:
    """Writes one scene's blocks, in reading order."""

    def __init__(self) -> None:
        self.charts: dict[str, str] = {}  # each holder's id, and its JSON
        self.explained: set[glossary.Term] = set()

    def all(self, some: Iterable[blocks.Block]) -> str:
        return "".join(map(self.one, some))

    def one(self, block: blocks.Block) -> str:
        match block:
            case blocks.Prose(markdown, is_caption):
                kind = "pe-caption" if is_caption else "pe-lead"
                return (
                    f'<div class="pe-prose {kind}">{prose.render(markdown, self.explained)}</div>'
                )
            case blocks.Formula(latex):
                return f'<div class="math block">{escape(latex)}</div>'
            case blocks.Note(text, kind):
                return f'<p class="pe-note" data-kind="{kind}" role="status">{escape(text)}</p>'
            case blocks.Table():
                return table(block)
            case blocks.Code(functions):
                code = "\n".join(map(_highlighted, functions))
                attributes = 'tabindex="0" role="region" aria-label="Code"'
                return f'<pre class="pe-listing" {attributes}>{code}</pre>'
            case blocks.Chart():
                name = f"chart_{len(self.charts)}"
                self.charts[name] = block.json
                return f'<div class="pe-chart-holder" id="{name}"></div>'
            case blocks.Links():
                return _links(block)
            case blocks.Html(markup):
                return markup
            case blocks.Control():
                return controls.control(block)
            case blocks.Field():
                return controls.field(block)
            case blocks.Upload():
                return controls.upload(block)
            case blocks.Button(name, label):
                return button(name, label)
            case blocks.Question():
                return questions.question(block, self.explained)
            case blocks.Fold(name, label, _, inside):
                return (
                    f'<details class="pe-fold" id="{name}" data-field="{name}">'
                    f"<summary>{escape(label)}</summary><div>{self.all(inside)}</div></details>"
                )
            case blocks.Columns(widths, center, sides):
                parts = "".join(
                    f'<div style="flex-grow: {width}">{self.all(side)}</div>'
                    for width, side in zip(widths, sides, strict=True)
                )
                return f'<div class="pe-columns{" pe-center" if center else ""}">{parts}</div>'


def button(name: str, label: str) -> str:
    attributes = f'type="button" class="pe-button" data-press="{escape(name)}"'
    return f"<button {attributes}>{escape(label)}</button>"


def table(block: blocks.Table) -> str:
    head = "".join(f'<th scope="col">{escape(text)}</th>' for text in block.header)
    body = "".join(
        f'<tr><th scope="row">{escape(first)}</th>'
        + "".join(f"<td>{escape(cell)}</td>" for cell in rest)
        + "</tr>"
        for first, *rest in block.rows
    )
    return (
        f'<div class="pe-table" role="region" tabindex="0" aria-label="{escape(block.label)}">'
        f"<table><thead><tr>{head}</tr></thead><tbody>{body}</tbody></table></div>"
    )


def _links(block: blocks.Links) -> str:
    if not block.lines:
        chips = "".join(anchor(text, href) for text, href in block.hrefs.items())
        return f'<p class="pe-try"><b>Try this</b>{chips}</p>'
    cards = "".join(
        f'<a href="{escape(href)}"><b>{escape(text)}</b>{escape(line)}</a>'
        for (text, href), line in zip(block.hrefs.items(), block.lines, strict=True)
    )
    return f'<nav class="pe-route" aria-label="Where to go next">{cards}</nav>'


def _highlighted(function: Callable[..., Any]) -> str:
    return _highlight(inspect.unwrap(function).__code__)


@lru_cache(maxsize=256)
def _highlight(code: Any) -> str:
    from pygments import formatters, highlight, lexers  # slow to import, and seldom needed

    formatter = formatters.HtmlFormatter(nowrap=True)
    return highlight(inspect.getsource(code), lexers.PythonLexer(), formatter)
