"""A deck: scenes in order, with the teacher's words. `deck_files` saves and opens one.

Every text but the deck's title may hold maths: see `mathtext`.
"""

import hashlib
import json
import re
from dataclasses import dataclass, field, fields, is_dataclass, replace
from operator import attrgetter
from typing import Any, NoReturn, Self
from urllib.parse import parse_qsl, urlencode

MAX_SLIDES = 60
MAX_OPTIONS = 6
MAX_BYTES = 70_000  # as JSON without spaces
LENGTHS = {"title": 100, "note": 1000, "text": 1000, "question": 300, "why": 400, "option": 120}
LENGTHS |= {"link": 3100, "id": 8}

NOT_SLIDES = {"Teach", "Join", "Read"}
# These say how a page is shown, not what it shows.
_NOT_SETTINGS = {"view", "embed", "embed_options", "deck", "room"}
# A page's name, alone or at the end of a whole address. Names start with a capital.
_PAGE = re.compile(r"(?:https?://[^/]+(?:/[^/]+)*?(?:/|$)|\.?/)?(?:([A-Z]\w*)/?|(\w*))")
_UNPRINTABLE = re.compile("[\x00-\x08\x0b-\x1f\ud800-\udfff]")
_N_OPTIONS = (0, *range(2, MAX_OPTIONS + 1))


def refuse(name: str, value: object, allowed: str) -> NoReturn:
    """Raise the ValueError for a bad part of a deck, spelled as it is in the file."""
    spelled = json.dumps(value, ensure_ascii=False, default=str).encode(errors="replace").decode()
    shown = spelled if len(spelled) <= 40 else f"{spelled[:40]}…"
    raise ValueError(f"{name} must be {allowed}, not {shown}")


def _words(name: str, value: object, *, least: int = 0) -> None:
    most = LENGTHS[name]
    fits = isinstance(value, str) and least <= len(value.replace(r"\$", "$")) <= most
    if not fits or _UNPRINTABLE.search(str(value)):
        refuse(name, value, f"plain text of {least} to {most:,} characters")


def _count(name: str, value: object, least: int, most: int) -> None:
    if type(value) is not int or not least <= value <= most:
        refuse(name, value, f"a whole number from {least} to {most}")


@dataclass(frozen=True)
class Question:
    """A choice among `options`, or a number if there are none.

    The answer to a choice counts the options from 1. A poll has no answer.
    """

    text: str
    options: tuple[str, ...] = ()
    answer: float | None = None
    why: str = ""

    def __post_init__(self) -> None:
        _words("question", self.text, least=1)
        _words("why", self.why)
        if not isinstance(self.options, tuple) or len(self.options) not in _N_OPTIONS:
            refuse("options", self.options, f"2 to {MAX_OPTIONS} choices, or none for a number")
        for option in self.options:
            _words("option", option, least=1)
        if self.answer is None:
            return
        if self.options:
            _count("answer", self.answer, 1, len(self.options))
        elif type(self.answer) not in (int, float) or not abs(self.answer) < 1e18:
            refuse("answer", self.answer, "a number of at most 18 digits")


def _lesson(link: str) -> str:
    """Return a link from its page's name on, with only the settings that say what it shows."""
    _words("link", link)
    path, _, query = link.strip().partition("#")[0].partition("?")
    if not (found := _PAGE.fullmatch(path)) or (page := found[1] or found[2]) in NOT_SLIDES:
        refuse("link", link, 'a lesson of this app, such as "RoPE?scene=shift"')
    settings = {name: text for name, text in parse_qsl(query) if name not in _NOT_SETTINGS}
    _words("link", link := f"{page}?{urlencode(settings)}".removesuffix("?"))
    return link


@dataclass(frozen=True)
class Slide:
    """A scene at its settings, or a title and text with no `link`. The link "" is the Explorer.

    `question` is the teacher's own, or counts the scene's questions from 1. `id` stays the same
    through edits, so that votes follow the slide. It is not saved in the deck's file.

    >>> Slide("./Rotation?scene=block&offset=3&view=present").link
    'Rotation?scene=block&offset=3'
    """

    link: str | None = None
    title: str = ""
    note: str = ""
    minutes: int = 0
    locked: bool = False
    question: Question | int | None = None
    text: str = ""
    id: str = field(default="", compare=False, repr=False)

    def __post_init__(self) -> None:
        if self.link is not None:
            object.__setattr__(self, "link", _lesson(self.link))
        elif not (self.title or self.text):
            raise ValueError("a slide must have a link, a title or a text")
        for name in ("title", "text", "note", "id"):
            _words(name, getattr(self, name))
        _count("minutes", self.minutes, 0, 180)
        if not isinstance(self.locked, bool):
            refuse("locked", self.locked, "true or false")
        if not isinstance(self.question, Question | None):
            _count("question", self.question, 1, 20)
            if self.link is None:
                refuse("question", self.question, "your own, since this slide has no scene")

    @property
    def page(self) -> str:
        return (self.link or "").partition("?")[0]

    @property
    def choices(self) -> tuple[str, ...] | int | None:
        """Return what gives a vote its meaning: the options, or which of the scene's questions."""
        return self.question.options if isinstance(self.question, Question) else self.question

    @property
    def settings(self) -> dict[str, str]:
        return dict(parse_qsl((self.link or "").partition("?")[2]))


@dataclass(frozen=True)
class Deck:
    title: str = ""
    slides: tuple[Slide, ...] = ()

    def __post_init__(self) -> None:
        _words("title", self.title)
        if len(self.slides) > MAX_SLIDES:
            refuse("the number of slides", len(self.slides), f"at most {MAX_SLIDES}")
        if len(compact(as_data(self)).replace(rb"\\$", b"$")) > MAX_BYTES:
            raise ValueError(f"a deck must take at most {MAX_BYTES:,} bytes, and this takes more")
        named: dict[str, Slide] = {}
        for slide in self.slides:
            # A slide with no id gets one from what it asks, so a file always gives the same ids.
            name = slide.id or digest(slide.link, as_data(slide.question))
            while name in named:
                name = digest(name)
            named[name] = slide if name == slide.id else replace(slide, id=name)
        object.__setattr__(self, "slides", tuple(named.values()))

    def revising(self, old: Deck) -> Self:
        """Return this deck, from a file or a link, with the ids that its slides have in `old`.

        Under the same title, a slide with the same scene and options counts as reworded.
        """
        unused, ids = list(old.slides), {}
        for part in ["question", "choices"] if self.title == old.title else ["question"]:
            key = attrgetter("link", part)
            for slide in self.slides:
                twin = next((each for each in unused if key(each) == key(slide)), None)
                if twin and slide.id not in ids:
                    ids[slide.id] = twin.id
                    unused = [each for each in unused if each is not twin]
        return replace(self, slides=tuple(replace(s, id=ids.get(s.id, "")) for s in self.slides))

    def spliced(self, start: int, stop: int, *slides: Slide) -> Self:
        """Return the deck with `slides` in place of those from `start` up to `stop`."""
        return replace(self, slides=(*self.slides[:start], *slides, *self.slides[stop:]))


def as_data(part: Any, *, ids: bool = False) -> Any:
    """Return a deck, or a part of one, as JSON's types, leaving out what is at its default."""
    if is_dataclass(part):
        values = [(f, getattr(part, f.name)) for f in fields(part) if ids or f.name != "id"]
        return {f.name: as_data(value, ids=ids) for f, value in values if value != f.default}
    return [as_data(item, ids=ids) for item in part] if isinstance(part, tuple) else part


def compact(data: object) -> bytes:
    return json.dumps(data, ensure_ascii=False, separators=(",", ":")).encode()


def digest(*data: object) -> str:
    """Return a short name for some JSON data."""
    return hashlib.sha256(compact(data)).hexdigest()[:8]
