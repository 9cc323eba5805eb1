"""The course: its four chapters, and the way from each step to the next."""

from functools import partial

from pe_core import ui
from pe_core.lessons.course import long_texts, turning, whole_idea, why
from pe_core.teaching.steps import Chapter, Link, Step
from pe_core.ui import links, steps
from pe_core.ui.page import current

FIRST = whole_idea.CHAPTER  # its steps are the scenes of /Start
LATER = (why.CHAPTER, turning.CHAPTER, long_texts.CHAPTER)  # theirs are unlisted ones of /Course


def every() -> tuple[Chapter, ...]:
    return FIRST, *LATER


def href(chapter: Chapter, step: Step) -> str:
    return links.href("Start" if chapter is FIRST else "Course", {"scene": step.name})


def add_steps(*chapters: Chapter) -> None:
    """Make each step of these chapters a scene of this page."""
    for chapter in chapters:
        for number, step in enumerate(chapter.steps):
            add = ui.scene(step.title, name=step.name, listed=chapter is FIRST)
            add(partial(_show, chapter, number))


def _show(chapter: Chapter, number: int) -> None:
    ways_on = [Link(each.title, href(each, each.steps[0])) for each in LATER]
    after = [*ways_on, Link("Your progress, and the lessons", "./Course")][every().index(chapter)]
    steps.show(chapter, number, [href(chapter, step) for step in chapter.steps], after)
    page = current.get()
    if chapter is FIRST and page.bookmark:
        # /Start keeps the reader's settings as a lesson does, but each task begins afresh.
        fresh = dict.fromkeys(page.controls, "")
        hrefs = [links.keeping(page, page.name, {"scene": name, **fresh}) for name in page.scenes]
        page.bookmark = page.bookmark._replace(hrefs=hrefs)
