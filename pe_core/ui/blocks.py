"""What a scene is made of. The `ui` calls make these, and a surface draws them."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any, Literal

from pe_core.figures import Figure
from pe_core.ui.markup import Markup
from pe_core.ui.settings import Setting


@dataclass
class Prose:
    markdown: str
    is_caption: bool = False


@dataclass
class Formula:
    latex: str


@dataclass
class Note:
    text: str
    kind: str


@dataclass
class Table:
    header: Sequence[str]
    rows: Sequence[Sequence[str]]
    label: str


@dataclass
class Code:
    functions: Sequence[Callable[..., Any]]
    ran: bool = False  # a claim that the scene called each one, which the tests check


@dataclass
class Chart:
    figure: Figure
    alt: str
    json: str  # all that the browser needs to draw it


@dataclass
class Links:
    """Chips to try, or cards if there are `lines` to describe them."""

    hrefs: Mapping[str, str]
    lines: Sequence[str] = ()


@dataclass
class Html:
    markup: Markup


@dataclass
class Control:
    name: str  # in the URL
    label: str
    value: Any  # the one in use
    shown: bool
    inline: bool


@dataclass
class Slider(Control):
    setting: Setting
    stops: tuple[float, ...]
    play: bool
    refused: str  # what was just typed for it, if that was not legal


@dataclass
class Choice(Control):
    options: Mapping[str, str]  # id: label


@dataclass
class Sentence(Control):
    typed: str  # which is not in use if it is too long
    placeholder: str
    code: bool


@dataclass
class Field:
    name: str
    label: str
    placeholder: str
    lines: int
    button: str


@dataclass
class Button:
    name: str
    label: str


@dataclass
class Upload:
    name: str
    label: str
    paste: str
    max_megabytes: float


@dataclass
class Question:
    """An exercise, whose answer is a number, or a quiz, whose answer is one of its `options`."""

    name: str  # of the field that holds what the student has given
    text: str
    answer: Any
    why: str
    options: Mapping[str, str] = field(default_factory=dict)  # each with why it is right or wrong
    marking: Mapping[str, Any] = field(default_factory=dict)  # the keywords of `marking.mark`
    outcome: Literal["", "right", "wrong"] = ""
    remark: str = ""


@dataclass
class Fold:
    name: str
    label: str
    is_open: bool
    blocks: list[Block] = field(default_factory=list)


@dataclass
class Columns:
    widths: Sequence[float]
    center: bool
    sides: list[list[Block]]


Block = (
    Prose | Formula | Note | Table | Code | Chart | Links | Html
    | Control | Field | Button | Upload | Question | Fold | Columns
)  # fmt: skip


def flatten(blocks: Iterable[Block]) -> Iterator[Block]:
    """Yield every block in reading order, with those inside folds and columns."""
    for block in blocks:
        yield block
        if isinstance(block, Fold):
            yield from flatten(block.blocks)
        elif isinstance(block, Columns):
            for side in block.sides:
                yield from flatten(side)


def without(blocks: Iterable[Block], *kinds: type) -> list[Block]:
    """Return the blocks that are of none of these kinds, inside columns too."""
    return [
        replace(block, sides=[without(side, *kinds) for side in block.sides])
        if isinstance(block, Columns)
        else block
        for block in blocks
        if not isinstance(block, kinds)
    ]
