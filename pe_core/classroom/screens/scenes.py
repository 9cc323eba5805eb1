"""The scene behind a slide, recorded once for everyone who looks at it."""

import json
import threading
from collections.abc import Mapping
from typing import NamedTuple

from cachetools import LRUCache, cached

from pe_core.classroom import mathtext
from pe_core.classroom.decks import Deck, Question, Slide, refuse
from pe_core.classroom.polls import Poll
from pe_core.teaching import steps
from pe_core.ui import blocks, links, recording
from pe_core.ui.page import Page, Request


def run(
    name: str,
    settings: Mapping[str, str],
    fields: Mapping[str, str],
    shown_on: str = "Join",
    *,
    asks: bool = True,
) -> Page:
    """Return a scene as on the projector, with no picture held back, but in small type."""
    request = Request({**settings, "view": "present"}, fields, asks=asks)
    page = recording.run(recording.pages()[name], request, name=shown_on)
    for chart in page.of_kind(blocks.Chart):
        chart.json = json.dumps(
            json.loads(chart.json) | {"projector": False}, separators=(",", ":")
        )
    return page


# A hall asks for a new slide all at once. The condition has the rest wait for the first.
@cached(LRUCache(16), condition=threading.Condition())
def shared(name: str, settings: frozendict[str, str]) -> Page:
    """Return what `run` does. The page is shared, so do not change it."""
    return run(name, settings, {})


def as_slide(page: Page, *, controls: bool) -> list[blocks.Block]:
    """Return a scene's blocks without those that take input, except perhaps its `controls`."""
    inputs = blocks.Question, blocks.Button, blocks.Field, blocks.Upload
    return blocks.without(page.blocks, *inputs, *[] if controls else [blocks.Control])


class Outline(NamedTuple):
    scene: str
    scenes: list[str]  # all of its page's
    title: str
    settings: dict[str, str]  # as the address bar will have them
    polls: list[Poll]


def settings_of(page: Page) -> dict[str, str]:
    return ({"scene": page.scene} if page.scene else {}) | links.in_use(page)


def title_of(page: Page) -> str:
    return page.scenes[page.scene].title if page.scene else page.heading


def as_poll(asked: blocks.Question | steps.Question) -> Poll:
    options = list(asked.options)
    answer = options.index(asked.answer) + 1 if isinstance(asked.answer, str) else asked.answer
    return Poll(asked.text, options, answer, asked.why, is_markdown=True, marking=asked.marking)


@cached(LRUCache(512), condition=threading.Condition())
def outline(link: str | None) -> Outline:
    if link is None:
        return Outline("", [], "", {}, [])
    page = recording.record(f"/{link}")
    polls = [*map(as_poll, page.questions)]
    return Outline(page.scene, [*page.scenes], title_of(page), settings_of(page), polls)


def title(slide: Slide) -> str:
    return slide.title or mathtext.literal(outline(slide.link).title)


def poll(slide: Slide) -> Poll | None:
    """Return what the slide asks, if anything."""
    if isinstance(own := slide.question, Question):
        return Poll(own.text, own.options, own.answer, own.why)
    if own is None:
        return None
    polls = outline(slide.link).polls
    # A later version of the lesson may ask fewer questions.
    gone = Poll("This scene no longer has that question. Go on?", ["Yes", "Not yet"], None, "")
    return polls[own - 1] if own <= len(polls) else gone


def asked_about(slide: Slide) -> list[blocks.Block]:
    """Return the pictures that the slide's question cannot do without, as in the clock game.

    A lesson marks such a question by keeping it on the projector.
    """
    if not isinstance(slide.question, int) or not (asked := poll(slide)):
        return []
    page = shared(slide.page, frozendict(slide.settings))
    is_kept = any(question.text == asked.text for question in page.questions)
    return [*page.of_kind(blocks.Chart)] if is_kept else []


def check(deck: Deck) -> Deck:
    """Return the deck, or raise a ValueError if a slide names a scene that this app lacks."""
    pages = recording.pages()
    for number, slide in enumerate(deck.slides, 1):
        if slide.page not in pages:
            refuse(f"slide {number}: its page", slide.page, f"one of {', '.join([*pages][1:])}")
        scene, names = slide.settings.get("scene"), outline(slide.page).scenes
        if scene and scene not in names:
            refuse(f"slide {number}: its scene", scene, f"one of {', '.join(names) or 'none'}")
    return deck
