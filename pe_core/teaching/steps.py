"""A chapter is a list of steps over scenes, as a deck is a list of slides.

`ui.steps` draws one, and `progress` says what a reader has done in it.
"""

from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple
from urllib.parse import parse_qsl

type Values = Mapping[str, Any]  # of a scene's controls, by name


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


class Control(NamedTuple):
    """How a step offers one of its scene's controls."""

    label: str
    stops: Sequence[float] = ()  # of a slider, if not all of the scene's
    options: Mapping[str, str] = frozendict()  # of a choice, likewise: each id and its label


@dataclass(frozen=True)
class Step:
    """A heading, with any of: text, a scene, a task and questions.

    With `controls` it shows one picture of the scene, and with none all of the scene.
    """

    name: str  # progress is kept under it, so it outlasts a new title or a new order
    title: str  # plain text
    text: str = ""  # Markdown, in place of the scene's lead
    link: str = ""  # the scene at its first settings, such as "RoPE?scene=shift&apart=2"
    picture: int = 0  # which of the scene's pictures, counted from 0
    controls: Mapping[str, Control] = frozendict()  # those that the reader has for that picture
    trim: Callable[[dict[str, Any]], None] | None = None  # takes parts out of its Plotly layout
    task: str = ""  # Markdown: what to do
    goal: Callable[[Values], bool] | None = None  # whether that is done
    caption: Callable[[Values], str] | None = None  # Markdown, under that picture
    questions: Sequence[Question | int] = ()  # a number counts the scene's own from 1
    heading: str = ""  # markup to show above the step, if its title needs more than plain text

    @property
    def page(self) -> str:
        return self.link.partition("?")[0]

    @property
    def settings(self) -> dict[str, str]:
        return dict(parse_qsl(self.link.partition("?")[2]))

    def takes(self, name: str, text: str) -> bool:
        """Return whether a reader may give the scene this setting."""
        if not self.controls:
            return name != "scene"
        return name in self.controls and text in (self.controls[name].options or [text])


@dataclass(frozen=True)
class Chapter:
    name: str  # progress is kept under it
    title: str
    steps: Sequence[Step]
    outcome: str = ""  # what the reader can explain at the end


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
