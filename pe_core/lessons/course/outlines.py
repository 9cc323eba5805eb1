"""Each lesson's heading and scenes, read from its source: to run every page would be slow."""

import re
from functools import cache
from typing import NamedTuple

from pe_core.teaching.steps import Chapter, Step
from pe_core.ui import recording

NOT_LESSONS = ("Course", "Start", "Join", "Read")
_HEADING = re.compile(r'start_page\(\s*"(.*?)"')
_ASKS = re.compile(r"\b(exercise|quiz|predict)\(")  # /Generating has a `predict` of its own
# A scene's title, its options, its function's name, and that function's indented lines.
_SCENE = re.compile(r'^@ui\.scene\("(.*?)"(.*)\ndef (\w+).*\n((?: .*\n|\n)*)', re.MULTILINE)


class Scene(NamedTuple):
    name: str
    title: str
    counts: bool  # towards the lesson's tick: it is a main scene, and asks a question


@cache
def read() -> dict[str, tuple[str, list[Scene]]]:
    """Return the heading and the listed scenes of each page beside the course."""
    found = {}
    for page, file in recording.pages().items():
        source = file.read_text(encoding="utf-8")
        scenes = [
            Scene(name, title, "deeper" not in options and bool(_ASKS.search(body)))
            for title, options, name, body in _SCENE.findall(source)
            if "listed" not in options
        ]
        if page not in NOT_LESSONS:
            found[page] = "".join(_HEADING.findall(source)[:1]), scenes
    return found


def chapters() -> list[Chapter]:
    """Return each lesson as a chapter, whose steps are the scenes that earn its tick."""
    return [
        Chapter(page, heading, [Step(scene.name, scene.title) for scene in scenes if scene.counts])
        for page, (heading, scenes) in read().items()
    ]
