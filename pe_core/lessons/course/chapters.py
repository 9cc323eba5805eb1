"""The course: its four chapters, and the way from each step to the next."""

from functools import cache

from pe_core import ui
from pe_core.lessons.course import long_texts, turning, why
from pe_core.lessons.start import chapter as start
from pe_core.teaching.steps import Chapter, Link, Step
from pe_core.ui import links, recording, steps

LATER = (why.CHAPTER, turning.CHAPTER, long_texts.CHAPTER)  # their steps are scenes of /Course


@cache
def every() -> tuple[Chapter, ...]:
    return start.chapter(recording.record("/Start")), *LATER


def href(chapter: Chapter, step: Step) -> str:
    return links.href("Course" if chapter in LATER else "Start", {"scene": step.name})


def opening(chapter: Chapter) -> Link:
    return Link(chapter.title, href(chapter, chapter.steps[0]))


def add_steps() -> None:
    """Make each step of the later chapters a scene of this page."""
    afters = [*map(opening, LATER[1:]), Link("Your progress, and the lessons", "./Course")]
    for chapter, after in zip(LATER, afters, strict=True):
        for number in range(len(chapter.steps)):
            _add_step(chapter, number, after)


def _add_step(chapter: Chapter, number: int, after: Link) -> None:
    def draw() -> None:
        steps.show(chapter, number, [href(chapter, step) for step in chapter.steps], after)

    draw.__name__ = chapter.steps[number].name
    ui.scene(chapter.steps[number].title, listed=False)(draw)
