"""A deck as a file of JSON, or as that file compressed into a link. Version 1 is read too."""

import base64
import json
import re
import zlib
from dataclasses import fields, replace
from functools import lru_cache
from typing import Any

from pe_core.classroom import mathtext
from pe_core.classroom.decks import Deck, Question, Slide, as_data, compact, refuse

FORMAT, VERSION = "pe-explorer deck", 2
MAX_FILE_BYTES = 500_000  # room for any indentation of the largest deck
MAX_PACKED = 7_800  # nginx takes a request line of 8,192 bytes; the rest is for the address
# What a link with no scene showed when version 1 was written.
_FIRST_SCENES = {
    "Start": "words",
    "Why_order": "recurrence",
    "Wavelengths": "heatmap",
    "Similarity": "matrix",
    "Rotation": "turning",
    "Adding_to_words": "one_vector",
    "RoPE": "turning",
    "Attention_bias": "slopes",
    "Learned_tables": "heatmap",
    "Images_and_audio": "patch",
    "Longer_than_training": "edge",
    "Playground": "invent",
    "Real_models": "wavelengths",
    "Check_my_table": "yours",
}


def _tidied(value: object, *, is_count: bool) -> object:
    """Return a value as other programs write it (5.0, CRLF) in the form that a deck holds."""
    match value:
        case list():
            return tuple(_tidied(item, is_count=False) for item in value)
        case str():
            return re.sub(r"\r\n?", "\n", value)
        case float() if is_count and value.is_integer():
            return int(value)
    return value


def _build[Part](kind: type[Part], data: object) -> Part:
    name, known = f"a {kind.__name__.lower()}", [f.name for f in fields(kind)]  # type: ignore[arg-type]
    if not isinstance(data, dict):
        refuse(name, data, "a JSON object")
    for key in data.keys() - known:
        refuse(f"each key of {name}", key, "one of " + ", ".join(k for k in known if k != "id"))
    # With no options, an answer of 3.0 asks for rounding, and one of 3 does not.
    counts = {"minutes", "question", "answer" if data.get("options") else ""}
    return kind(**{key: _tidied(value, is_count=key in counts) for key, value in data.items()})


def _from_version_1(slide: Slide) -> Slide:
    """Return a slide that looks as it did: version 1 had no maths, and scenes have moved since."""
    literal, asked, link = mathtext.literal, slide.question, slide.link
    if isinstance(asked, Question):
        options = tuple(map(literal, asked.options))
        asked = Question(literal(asked.text), options, asked.answer, literal(asked.why))
    if link and "scene" not in slide.settings and slide.page in _FIRST_SCENES:
        link = f"{slide.page}?scene={_FIRST_SCENES[slide.page]}&{link.partition('?')[2]}"
    title, note = literal(slide.title), literal(slide.note)
    return replace(slide, link=link, title=title, note=note, question=asked)


def _slide(number: int, data: Any, version: int) -> Slide:
    try:
        if isinstance(data, dict) and isinstance(data.get("question"), dict):
            data = data | {"question": _build(Question, {"text": ""} | data["question"])}
        return _from_version_1(_build(Slide, data)) if version == 1 else _build(Slide, data)
    except ValueError as error:
        raise ValueError(f"slide {number}: {error}") from None


def to_data(deck: Deck, *, ids: bool = False) -> dict[str, Any]:
    """Return what the deck's file holds, with the slides' `ids` if they are wanted."""
    return {"format": FORMAT, "version": VERSION} | as_data(deck, ids=ids)


def from_data(data: object) -> Deck:
    if not isinstance(data, dict) or data.get("format") != FORMAT:
        raise ValueError(f'this JSON is not a deck: it lacks "format": "{FORMAT}"')
    if (version := data.get("version")) not in (1, VERSION):
        refuse("version", version, f"1 or {VERSION} (a later one needs a newer copy of this app)")
    if not isinstance(slides := data.get("slides", []), list):
        refuse("slides", slides, "a list")
    rest = {key: value for key, value in data.items() if key not in ("format", "version")}
    return _build(Deck, rest | {"slides": [_slide(*s, version) for s in enumerate(slides, 1)]})


def dumps(deck: Deck) -> bytes:
    """Return the deck's file."""
    return json.dumps(to_data(deck), ensure_ascii=False, indent=1).encode()


def loads(file: bytes) -> Deck:
    """Return the deck in a file, or raise a ValueError that says what is wrong with it."""
    if len(file) > MAX_FILE_BYTES:
        raise ValueError(f"a deck's file must take at most {MAX_FILE_BYTES:,} bytes")
    try:
        return from_data(json.loads(file, parse_int=lambda digits: int(digits[:30])))
    except json.JSONDecodeError as error:
        where = f"line {error.lineno}, column {error.colno}"
        raise ValueError(f"a deck must be a JSON file, and this goes wrong at {where}") from None
    except UnicodeError:
        raise ValueError("a deck must be a JSON file, saved as UTF-8") from None
    except RecursionError:
        raise ValueError("a deck must be a JSON file, with fewer nested brackets") from None


def pack(deck: Deck, *, ids: bool = False) -> str:
    """Return the deck's file, compressed, in the characters that a link allows."""
    file = compact(to_data(deck, ids=ids))
    return base64.urlsafe_b64encode(zlib.compress(file, 9), padded=False).decode()


@lru_cache(maxsize=32)
def unpack(text: str) -> Deck:
    """Return the deck that `pack` made `text` from."""
    stream = zlib.decompressobj()
    try:
        file = stream.decompress(
            base64.urlsafe_b64decode(re.sub(r"[^\w-]", "", text)), MAX_FILE_BYTES + 1
        )
    except ValueError, zlib.error:
        file = b""
    if not stream.eof and len(file) <= MAX_FILE_BYTES:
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
