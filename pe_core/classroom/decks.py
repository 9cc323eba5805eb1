"""A deck: scenes in order, with the teacher's words. It is kept as JSON, or as a link."""

import base64
import json
import re
import zlib
from dataclasses import MISSING, dataclass, fields, is_dataclass, replace
from typing import Any, Self
from urllib.parse import parse_qsl, urlencode

from pe_core.arguments import refuse

FORMAT, VERSION = "pe-explorer deck", 1
MAX_SLIDES = 60
MAX_OPTIONS = 6
MAX_BYTES = 64_000  # of the file
MAX_PACKED = 7_800  # nginx takes a request line of 8,192 bytes; the rest is for the address
LENGTHS = {"title": 100, "note": 1000, "text": 300, "option": 120, "why": 400, "link": 3000}

# These say how a page is shown, not what it shows.
_NOT_SETTINGS = {"view", "embed", "embed_options", "deck", "room"}
NOT_SLIDES = {"Teach", "Join"}
_UNPRINTABLE = re.compile("[\x00-\x08\x0b-\x1f\ud800-\udfff]")
_N_OPTIONS = (0, *range(2, MAX_OPTIONS + 1))


def _words(name: str, value: object, *, least: int = 0) -> None:
    most = LENGTHS[name]
    if not (isinstance(value, str) and least <= len(value) <= most) or _UNPRINTABLE.search(value):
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
        _words("text", self.text, least=1)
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


@dataclass(frozen=True)
class Slide:
    """A scene at its settings. `question` may be the number of one of the scene's own.

    >>> Slide("./Rotation?scene=block&offset=3&view=present").link
    'Rotation?scene=block&offset=3'
    """

    link: str
    title: str = ""
    note: str = ""
    minutes: int = 0
    locked: bool = False
    question: Question | int | None = None

    def __post_init__(self) -> None:
        _words("link", self.link)
        page, _, query = self.link.removeprefix("./").partition("?")
        if not re.fullmatch(r"\w*", page) or page in NOT_SLIDES:
            refuse("link", self.link, "a lesson of this app, such as 'RoPE?scene=shift'")
        settings = {name: text for name, text in parse_qsl(query) if name not in _NOT_SETTINGS}
        object.__setattr__(self, "link", f"{page}?{urlencode(settings)}".removesuffix("?"))
        _words("link", self.link)
        _words("title", self.title)
        _words("note", self.note)
        _count("minutes", self.minutes, 0, 180)
        if not isinstance(self.locked, bool):
            refuse("locked", self.locked, "true or false")
        if not isinstance(self.question, Question | None):
            _count("question", self.question, 1, 20)

    @property
    def page(self) -> str:
        return self.link.partition("?")[0]

    @property
    def settings(self) -> dict[str, str]:
        return dict(parse_qsl(self.link.partition("?")[2]))


@dataclass(frozen=True)
class Deck:
    title: str = ""
    slides: tuple[Slide, ...] = ()

    def __post_init__(self) -> None:
        _words("title", self.title)
        if len(self.slides) > MAX_SLIDES:
            refuse("the number of slides", len(self.slides), f"at most {MAX_SLIDES}")
        _check_size(len(dumps(self)))

    def spliced(self, start: int, stop: int, *slides: Slide) -> Self:
        """Return the deck with `slides` in place of those from `start` up to `stop`."""
        return replace(self, slides=(*self.slides[:start], *slides, *self.slides[stop:]))


def _check_size(n_bytes: int) -> None:
    if n_bytes > MAX_BYTES:
        raise ValueError(f"a deck must take at most {MAX_BYTES:,} bytes, and this one takes more")


def _as_data(part: Any) -> Any:
    """Return a deck, or a part of one, as JSON's types, leaving out what is at its default."""
    if is_dataclass(part):
        values = [(field, getattr(part, field.name)) for field in fields(part)]
        return {field.name: _as_data(value) for field, value in values if value != field.default}
    return [_as_data(item) for item in part] if isinstance(part, tuple) else part


def _build[Part](kind: type[Part], data: object) -> Part:
    known = {field.name: field.default is MISSING for field in fields(kind)}  # type: ignore[arg-type]
    name = f"a {kind.__name__.lower()}"
    if not isinstance(data, dict):
        refuse(name, data, "a JSON object")
    for key in data.keys() - known:
        refuse(f"each key of {name}", key, "one of " + ", ".join(known))
    for key in {key for key, needed in known.items() if needed} - data.keys():
        raise ValueError(f"{name} must have a {key!r}")
    return kind(**{key: tuple(v) if isinstance(v, list) else v for key, v in data.items()})


def _slide(number: int, data: object) -> Slide:
    try:
        if isinstance(data, dict) and isinstance(data.get("question"), dict):
            data = data | {"question": _build(Question, data["question"])}
        return _build(Slide, data)
    except ValueError as error:
        raise ValueError(f"slide {number}: {error}") from None


def dumps(deck: Deck) -> bytes:
    """Return the deck's file."""
    data = {"format": FORMAT, "version": VERSION} | _as_data(deck)
    return json.dumps(data, ensure_ascii=False, indent=1).encode()


def loads(file: bytes) -> Deck:
    """Return the deck in a file, or raise a ValueError that says what is wrong with it."""
    _check_size(len(file))
    try:
        data = json.loads(file)
    except (ValueError, RecursionError) as error:
        raise ValueError(f"a deck must be a JSON file ({error})") from None
    if not isinstance(data, dict) or data.pop("format", None) != FORMAT:
        raise ValueError(f'this JSON is not a deck: it lacks "format": "{FORMAT}"')
    if (version := data.pop("version", None)) != VERSION:
        refuse("version", version, f"{VERSION} (a later one needs a newer copy of this app)")
    if not isinstance(slides := data.get("slides", []), list):
        refuse("slides", slides, "a list")
    return _build(Deck, data | {"slides": [_slide(*item) for item in enumerate(slides, 1)]})


def pack(deck: Deck) -> str:
    """Return the deck's file, compressed, in the characters that a link allows."""
    compact = json.dumps(json.loads(dumps(deck)), ensure_ascii=False, separators=(",", ":"))
    return base64.urlsafe_b64encode(zlib.compress(compact.encode(), 9)).decode().rstrip("=")


def unpack(text: str) -> Deck:
    """Return the deck that `pack` made `text` from."""
    stream = zlib.decompressobj()
    try:
        file = stream.decompress(base64.urlsafe_b64decode(text + "=="), MAX_BYTES + 1)
    except ValueError, zlib.error:
        file = b""
    _check_size(len(file))
    if not stream.eof:
        raise ValueError("this deck's link is damaged or cut short: copy all of it again")
    return loads(file)


def link(deck: Deck) -> str:
    """Return the link that holds the deck, notes and answers included."""
    if len(packed := pack(deck)) > MAX_PACKED:
        raise ValueError(
            f"this deck needs a link of {len(packed):,} characters, and the limit is "
            f"{MAX_PACKED:,}: save it as a file, or shorten its notes"
        )
    return f"./Teach?deck={packed}"
