"""Markdown as HTML, with badges for claims and a definition behind each new term."""

import re
from functools import lru_cache

from markdown_it import MarkdownIt
from mdit_py_plugins.attrs import attrs_plugin
from mdit_py_plugins.dollarmath import dollarmath_plugin

from pe_core.teaching import glossary
from pe_core.ui.markup import Markup, html

# Every claim is visibly one of these. A caption opens with the tag: "[identity] Each row ...".
KINDS = {"[identity]": "Always true", "[measured]": "Measured here", "[published]": "Published"}

_MARKDOWN = (
    MarkdownIt("commonmark", {"html": False})
    .enable(["table", "strikethrough"])
    .use(dollarmath_plugin, allow_space=False, allow_digits=False, allow_labels=False)
    .use(attrs_plugin, spans=True, allowed=["class"])
)
# Tags, and whole elements whose text is not to hold a definition.
_NOT_TEXT = re.compile(r'(<(?:a|code|\w+ class="(?:math|pe-badge))\b.*?</\w+>|<[^>]*>)', re.S)
_UNTRANSLATED = re.compile(r'<code|<\w+ class="math[^"]*"')

type Piece = str | tuple[str, glossary.Term]


def render(markdown: str, explained: set[glossary.Term] | None = None) -> Markup:
    """Return HTML. Each term that is not yet `explained` gets its definition, and joins the set.

    >>> render("[measured] It is **2** <b>")
    '<p><span class="pe-badge">Measured here</span> It is <strong>2</strong> &lt;b&gt;</p>'
    """
    parts = []
    for piece in _pieces(markdown):
        words, term = (piece, None) if isinstance(piece, str) else piece
        if term and explained is not None and term not in explained:
            explained.add(term)
            words = html(
                t'<span class="pe-term" role="button" tabindex="0" data-link="{term.link}" '
                t'aria-description="{term.meaning}">{Markup(words)}</span>'
            )
        parts.append(words)
    return Markup("".join(parts))


def inline(markdown: str, explained: set[glossary.Term] | None = None) -> Markup:
    """Return one paragraph's HTML without the paragraph."""
    return Markup(render(markdown, explained).removeprefix("<p>").removesuffix("</p>"))


@lru_cache(maxsize=1024)
def _pieces(markdown: str) -> list[Piece]:
    for tag, label in KINDS.items():
        markdown = markdown.replace(tag, f"[{label}]{{.pe-badge}}")
    text = _MARKDOWN.render(markdown).strip()
    text = text.replace('<a href="http', '<a target="_blank" rel="noopener" href="http')
    text = _UNTRANSLATED.sub(r'\g<0> translate="no"', text)
    pieces: list[Piece] = []
    for i, part in enumerate(_NOT_TEXT.split(text)):
        done = 0
        for use, term in () if i % 2 else glossary.uses(part):
            pieces += [part[done : use.start()], (use[0], term)]
            done = use.end()
        pieces.append(part[done:])
    return pieces
