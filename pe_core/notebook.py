"""Any lesson link in Jupyter or Colab, with no server.

>>> scene = show("/Wavelengths?scene=heatmap&base=100")
>>> len(scene.figures), "base=100" in scene.text
(2, True)
"""

import inspect
import re
from collections.abc import Iterator
from functools import cached_property

import plotly.graph_objects as go
lazy from IPython.display import Markdown, display

from pe_core import figures
from pe_core.ui import blocks, recording
from pe_core.ui.markup import html, prose, questions
from pe_core.ui.page import Page
from pe_core.ui.text import plain

NEEDS_BROWSER = (
    "**This scene takes a file, typed text or a button press, and that needs the browser.** "
    "Run `pe-explorer` and open the same link there. Here it is as it first appears."
)


class Scene:
    """A scene that displays itself. Its Markdown is `text`, and its pictures are `figures`."""

    def __init__(self, page: Page) -> None:
        self._page = page
        self.questions = page.questions  # each has .text, .answer, .why and, if a quiz, .options

    @cached_property
    def figures(self) -> list[go.Figure]:
        return [go.Figure(figures.standalone(figure)) for figure in self._page.figures]

    @property
    def text(self) -> str:
        return "\n\n".join(part for part in self._parts() if isinstance(part, str))

    def __repr__(self) -> str:
        return self.text

    def _ipython_display_(self) -> None:
        for part in self._parts():
            display(Markdown(part) if isinstance(part, str) else self.figures[part])

    def _parts(self) -> Iterator[str | int]:
        """Yield Markdown, and the index of each figure in its place."""
        page = self._page
        yield f"## {page.heading}" + (
            f"\n### {page.scenes[page.scene].title}" if page.scene else ""
        )
        if any(page.of_kind(kind) for kind in (blocks.Upload, blocks.Field, blocks.Button)):
            yield NEEDS_BROWSER
        if settings := [f"{name}={plain(str(value))}" for name, value in page.values.items()]:
            yield f"Settings, which the link can change: {' · '.join(settings)}"
        n_charts = 0
        for block in blocks.flatten(page.blocks):
            if isinstance(block, blocks.Chart):
                yield n_charts
                n_charts += 1
            elif markdown := _markdown(block):
                yield markdown
        if others := [f"`scene={name}`" for name in page.scenes if name != page.scene]:
            yield f"Other scenes: {', '.join(others)}"


def show(link: str, *, folds: bool = False) -> Scene:
    """Return the scene at a link, whole or from its path on. `folds` opens its folds too."""
    page = recording.record(link, folds=folds)
    if page.presenting:  # the projector's view leaves out the lead and the questions
        page = recording.record(re.sub(r"\bview=present\b", "", link), folds=folds)
    return Scene(page)


def _markdown(block: blocks.Block) -> str:
    match block:
        case blocks.Prose(markdown):
            return _portable(markdown)
        case blocks.Formula(latex):
            # The app alone knows the commands that colour a formula's parts.
            return "$$" + re.sub(r"\\html(?:Class|Data)\{[^}]*\}", "", latex) + "$$"
        case blocks.Note(text):
            return f"> {plain(text)}"
        case blocks.Table(header, rows):
            head, *body = (" | ".join(map(plain, row)) for row in [header, *rows])
            return "\n".join(f"| {line} |" for line in [head, " | ".join("-" * len(header)), *body])
        case blocks.Html(markup):
            return markup
        case blocks.Code(functions):
            return "```python\n" + "\n".join(map(inspect.getsource, functions)) + "```"
        case blocks.Fold(label=label, is_open=True):
            return f"#### {label}"
        case blocks.Links(hrefs):
            return "\n".join(f'- {text}: `show("{href[1:]}")`' for text, href in hrefs.items())
        case blocks.Question():
            options = "".join(f"\n- {option}" for option in block.options)
            answer = prose.render(questions.solution(block))
            return _portable(f"**Your turn.** {block.text}\n{options}\n\n") + html(
                t"<details><summary>Show the answer</summary>{answer}</details>"
            )
    return ""


def _portable(markdown: str) -> str:
    """Return a lesson's Markdown without its badges, its tints and its links within the app."""
    for tag, label in prose.KINDS.items():
        markdown = markdown.replace(tag, f"*{label}:*")
    return re.sub(r"(?<!\\)\[((?:\\.|[^]])*)\](?:\{[^}]*\}|\(\./[^)]*\))", r"\1", markdown)
