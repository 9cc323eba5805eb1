"""What a reader has done. Their browser keeps it, as one small field for each fact.

A tick is only ever added, so two tabs cannot overwrite each other. In format 1:

    p1                      "1", once there is any progress
    p1.CHAPTER.STEP         "1", once the step is ticked
    p1.CHAPTER.STEP.firstN  the first answer to the step's question N, counted from 1
    p1.CHAPTER.STEP.lastN   the latest one

A lesson counts as a chapter whose steps are its scenes.
An answer is the text that was typed, or the number of the option that was chosen, from 1.
"""

import re
from collections.abc import Callable, Mapping, Sequence
from typing import NamedTuple

from pe_core.teaching.steps import Chapter, Step

VERSION = 1
ROOT = f"p{VERSION}"
LONGEST_ANSWER = 200  # characters
_KEY = re.compile(r"[\w-]{1,40}\.[\w-]{1,40}")


def key(chapter: Chapter, step: Step) -> str:
    """Return the name under which a step's progress is kept."""
    return f"{chapter.name}.{step.name}"


class Answers(NamedTuple):
    first: str
    last: str


class Progress:
    """The progress among a browser's `fields`. `keep` stores one field, or drops it if empty."""

    def __init__(self, fields: Mapping[str, str], keep: Callable[[str, str], None]) -> None:
        self._fields = {name: text for name, text in fields.items() if name.split(".")[0] == ROOT}
        self._keep = keep

    def _get(self, name: str) -> str:
        return self._fields.get(f"{ROOT}.{name}", "")

    def _set(self, name: str, text: str) -> None:
        if self._get(name) != text:
            for field, value in {ROOT: "1", f"{ROOT}.{name}": text}.items():
                self._fields[field] = value
                self._keep(field, value)

    def tick(self, step_key: str) -> None:
        if _KEY.fullmatch(step_key):
            self._set(step_key, "1")

    def done(self, chapter: Chapter) -> list[str]:
        """Return the names of a chapter's ticked steps, in order."""
        return [step.name for step in chapter.steps if self._get(key(chapter, step))]

    def answer(self, step_key: str, number: int, text: str) -> None:
        text = text[:LONGEST_ANSWER]
        self._set(f"{step_key}.first{number}", self.answers(step_key, number).first or text)
        self._set(f"{step_key}.last{number}", text)

    def answers(self, step_key: str, number: int) -> Answers:
        """Return the answers to a step's question `number`. Both are empty if it has had none."""
        return Answers(*(self._get(f"{step_key}.{which}{number}") for which in Answers._fields))

    def next_step(self, chapters: Sequence[Chapter]) -> tuple[Chapter, Step] | None:
        """Return the step after the furthest tick or, past the end, the first that has none."""
        steps = [(chapter, step) for chapter in chapters for step in chapter.steps]
        ticked = [i for i, place in enumerate(steps) if self._get(key(*place))]
        later = steps[max(ticked, default=-1) + 1 :]
        return next((place for place in later + steps if not self._get(key(*place))), None)

    def clear(self, chapters: Sequence[Chapter]) -> None:
        """Forget these chapters' ticks and answers."""
        starts = tuple(f"{ROOT}.{chapter.name}." for chapter in chapters)
        for name in [name for name in self._fields if name.startswith(starts)]:
            del self._fields[name]
            self._keep(name, "")

    def pack(self, chapters: Sequence[Chapter]) -> str:
        """Return the ticks as text for a link, such as "1-start.words.count-why.base-end"."""
        parts = [".".join([each.name, *done]) for each in chapters if (done := self.done(each))]
        return "-".join([f"{VERSION}", *parts, "end"])


def unpack(text: str, chapters: Sequence[Chapter]) -> list[str]:
    """Return the key of each step that `Progress.pack` wrote, if these chapters still have it."""
    version, *parts = text.split("-")
    if version.isdecimal() and version != f"{VERSION}":
        raise ValueError("This progress link comes from a newer version of the app.")
    if version != f"{VERSION}" or parts[-1:] != ["end"]:
        raise ValueError("This progress link is not whole. Copy all of it again.")
    known = {key(chapter, step) for chapter in chapters for step in chapter.steps}
    named = (f"{name}.{step}" for name, *steps in (p.split(".") for p in parts) for step in steps)
    return [step_key for step_key in named if step_key in known]
