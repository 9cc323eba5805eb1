"""A chapter is a list of steps over scenes, as a deck is a list of slides.

`ui.steps` draws one, and `progress` says what a reader has done in it.
"""

from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple

type Values = Mapping[str, Any]  # of a step's controls, by name
type Draw = Callable[[], None]


@dataclass(frozen=True)
class Question:
    """A choice among `options`, each with why it is right or wrong, or else a number.

    Its texts are Markdown. A poll has no answer.
    """

    text: str
    answer: str | float | None
    options: Mapping[str, str] = frozendict()
    why: str = ""  # of a number
    marking: Mapping[str, Any] = frozendict()  # the keywords of `marking.mark`


@dataclass(frozen=True)
class Step:
    """A heading, with any of: text, a task, something to look at, and questions."""

    name: str  # progress is kept under it, so it outlasts a new title or a new order
    title: str  # plain text
    text: str = ""  # Markdown, in place of a scene's lead
    link: str = ""  # a scene to show whole, at its first settings: "RoPE?scene=shift&apart=2"
    draw: Draw | None = None  # or the step's own controls, picture and caption
    task: str = ""  # Markdown: what to do
    goal: Callable[[Values], bool] | None = None  # whether that is done
    questions: Sequence[Question] = ()
    heading: str = ""  # markup to show above the step, if its title needs more than plain text


@dataclass(frozen=True)
class Chapter:
    name: str  # progress is kept under it
    title: str
    steps: list[Step] = field(default_factory=list)
    outcome: str = ""  # what the reader can explain at the end

    def step(self, title: str, text: str, **parts: Any) -> Callable[[Draw], None]:
        """Add a step that the decorated function draws and names. `parts` are those of `Step`."""
        return lambda draw: self.steps.append(Step(draw.__name__, title, text, draw=draw, **parts))


class Link(NamedTuple):
    text: str
    href: str


class Bookmark(NamedTuple):
    """Where a reader is in a chapter, and the ways on from there."""

    chapter: Chapter
    number: int  # of the step, from 0
    hrefs: Sequence[str]  # of every step
    after: Link | None  # where the last step leads
    done: Collection[str] = ()  # the names of the steps that are ticked
    tick: str = ""  # the step that Next ticks, as `progress.key` names it
    bench: str = ""  # the link to the full scene

    @property
    def step(self) -> Step:
        return self.chapter.steps[self.number]
