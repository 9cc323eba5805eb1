"""A scene's blocks as HTML. Charts are left as holders, and travel beside it."""

import inspect
from collections.abc import Callable, Iterable
from functools import lru_cache
from typing import Any

lazy from pygments import formatters, highlight, lexers

from pe_core.teaching import glossary
from pe_core.ui import blocks
from pe_core.ui.markup import Html, Markup, controls, prose, questions
from pe_core.ui.markup.elements import anchor, button, note


class Writer:
    """Writes one scene's blocks, in reading order."""

    def __init__(self) -> None:
        self.charts: dict[str, str] = {}  # each holder's id, and its JSON
        self.explained: set[glossary.Term] = set()

    def all(self, some: Iterable[blocks.Block]) -> Html:
        return t"{[*map(self.one, some)]}"

    def one(self, block: blocks.Block) -> Html:
        match block:
            case blocks.Prose(markdown, is_caption):
                kind = "pe-caption" if is_caption else "pe-lead"
                return (
                    t'<div class="pe-prose {kind}">{prose.render(markdown, self.explained)}</div>'
                )
            case blocks.Formula(latex):
                return t'<div class="math block" translate="no">{latex}</div>'
            case blocks.Note(text, kind):
                return note(text, kind)
            case blocks.Table():
                return table(block)
            case blocks.Code(functions):
                code = Markup("\n".join(map(_highlighted, functions)))
                attributes = t'tabindex="0" role="region" aria-label="Code" translate="no"'
                return t'<pre class="pe-listing" {attributes}>{code}</pre>'
            case blocks.Chart():
                name = f"chart_{len(self.charts)}"
                self.charts[name] = block.json
                return t'<div class="pe-chart-holder" id="{name}"></div>'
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
                    t'<details class="pe-fold" id="{name}" data-field="{name}">'
                    t"<summary>{label}</summary><div>{self.all(inside)}</div></details>"
                )
            case blocks.Columns(widths, center, sides):
                parts = [
                    t'<div style="flex-grow: {width}">{self.all(side)}</div>'
                    for width, side in zip(widths, sides, strict=True)
                ]
                return t'<div class="pe-columns{" pe-center" if center else ""}">{parts}</div>'


def table(block: blocks.Table) -> Html:
    head = [t'<th scope="col">{text}</th>' for text in block.header]
    body = [
        t'<tr><th scope="row">{first}</th>{[t"<td>{cell}</td>" for cell in rest]}</tr>'
        for first, *rest in block.rows
    ]
    return (
        t'<div class="pe-table" role="region" tabindex="0" aria-label="{block.label}">'
        t"<table><thead><tr>{head}</tr></thead><tbody>{body}</tbody></table></div>"
    )


def _links(block: blocks.Links) -> Html:
    if not block.lines:
        chips = [anchor(text, href) for text, href in block.hrefs.items()]
        return t'<p class="pe-try"><b>Try this</b>{chips}</p>'
    cards = [
        anchor(t"<b>{text}</b>{line}", href)
        for (text, href), line in zip(block.hrefs.items(), block.lines, strict=True)
    ]
    return t'<nav class="pe-route" aria-label="Where to go next">{cards}</nav>'


def _highlighted(function: Callable[..., Any]) -> str:
    return _highlight(inspect.unwrap(function).__code__)


@lru_cache(maxsize=256)
def _highlight(code: Any) -> str:
    formatter = formatters.HtmlFormatter(nowrap=True)
    return highlight(inspect.getsource(code), lexers.PythonLexer(), formatter)
