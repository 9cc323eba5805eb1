"""What a reader asks for, and the record of the page that answers."""

from collections.abc import Callable, Mapping
from contextvars import ContextVar
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from pe_core import tables
from pe_core.figures import Figure
from pe_core.teaching.steps import Bookmark
from pe_core.ui.blocks import Block, Chart, Control, Formula, Note, Prose, Question, Table, flatten
from pe_core.ui.markup import Html

type Sleep = Callable[[str, Callable[[], object]], None]  # takes a reader's id, and what wakes them


@dataclass(frozen=True)
class Request:
    """All that a page may depend on. The browser holds it, so a lost session loses nothing."""

    query: Mapping[str, str] = frozendict()
    fields: Mapping[str, str] = frozendict()  # answers and the like: not in the URL
    presses: Mapping[str, str] = frozendict()  # buttons, each sent once
    files: dict[str, bytes] = field(default_factory=dict)  # sent when `uploads` asks for them
    memory: dict[str, Any] = field(default_factory=dict)  # the reader's own; it may be emptied
    open_folds: bool = False
    origin: str = ""  # the reader's network address, for slowing guesses at a room's code
    asks: bool = True  # if not, a scene leaves out its questions and holds nothing back for them


class Scene(NamedTuple):
    title: str
    run: Callable[[], None]
    deeper: bool
    listed: bool


@dataclass
class Orders:
    """What the browser is to do besides drawing. static/server.js carries it out."""

    amended: dict[str, str] = field(default_factory=dict)  # settings; "" drops one
    remembered: dict[str, tuple[str, bool]] = field(default_factory=dict)  # and whether they last
    destination: str = ""
    replaces: bool = False  # whether that takes the place of this address in the history
    download: tuple[str, bytes] | None = None


@dataclass
class Caching:
    """Another reader may have the same result if the fields that it read are empty for both."""

    reads: set[str] = field(default_factory=set)
    shared: bool = True
    sleep: Sleep | None = None  # set by a page that wants to be drawn again when it has news


@dataclass
class Page:
    """What a page shows."""

    name: str  # in the URL; empty for the Explorer
    lessons: list[str]  # every page's name, in reading order
    request: Request
    on_block: Callable[[int], None] | None = None  # told the number of each outermost block

    heading: str = ""
    story: bool = False
    scenes: dict[str, Scene] = field(default_factory=dict)
    scene: str = ""
    step: int = 0  # of a show; a new one starts at the top of the screen, as a new scene does
    controls: dict[str, Control] = field(default_factory=dict)
    blocks: list[Block] = field(default_factory=list)
    table: tables.Table | None = None
    not_in_link: str = ""
    header: Html | None = None  # in place of the frame's header and its way on
    bookmark: Bookmark | None = None  # where the reader is in a chapter; the header draws it
    link_to_share: str = ""  # in place of the scene's

    orders: Orders = field(default_factory=Orders)
    caching: Caching = field(default_factory=Caching)
    inside: list[list[Block]] = field(default_factory=list)  # the open folds and columns

    def add(self, block: Block) -> None:
        if self.inside:
            self.inside[-1].append(block)
            return
        if self.on_block:
            self.on_block(len(self.blocks))
        self.blocks.append(block)

    def recall(self, name: str) -> str:
        self.caching.reads.add(name)
        if name in self.orders.remembered:
            return self.orders.remembered[name][0]
        return self.request.fields.get(name, "")

    @property
    def query(self) -> dict[str, str]:
        """Return the settings that the address bar will hold."""
        return {
            k: text for k, text in {**self.request.query, **self.orders.amended}.items() if text
        }

    @property
    def presenting(self) -> bool:
        return self.request.query.get("view") == "present"

    def listed(self, *, deeper: bool) -> list[str]:
        """Return the names of the main scenes, or of those under "Go deeper"."""
        return [name for name, s in self.scenes.items() if s.listed and s.deeper == deeper]

    def of_kind[Kind](self, kind: type[Kind]) -> list[Kind]:
        return [block for block in flatten(self.blocks) if isinstance(block, kind)]

    @property
    def values(self) -> dict[str, Any]:
        return {name: control.value for name, control in self.controls.items()}

    @property
    def figures(self) -> list[Figure]:
        return [chart.figure for chart in self.of_kind(Chart)]

    @property
    def questions(self) -> list[Question]:
        return self.of_kind(Question)

    @property
    def text(self) -> str:
        """Return the heading and every sentence, formula, table and question, as Markdown."""
        parts = [self.heading]
        for block in flatten(self.blocks):
            match block:
                case Prose(markdown=text) | Note(text=text) | Question(text=text):
                    parts.append(text)
                case Formula(latex):
                    parts.append(f"$${latex}$$")
                case Table(header, rows):
                    parts.append("\n".join(" | ".join(row) for row in [header, *rows]))
        return "\n\n".join(parts)


# Each run has a thread of its own, so nothing here outlives it or reaches another student.
current: ContextVar[Page] = ContextVar("page")


@dataclass
class Place:
    """A fold or a column. Within a `with`, new blocks go into it."""

    blocks: list[Block]

    def __enter__(self) -> None:
        current.get().inside.append(self.blocks)

    def __exit__(self, *_: object) -> None:
        current.get().inside.pop()


def presenting() -> bool:
    """Return whether this is the projector view."""
    return current.get().presenting
