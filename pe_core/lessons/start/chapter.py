"""/Start as the first chapter of the course: what completes each step's task."""

from collections.abc import Callable

from pe_core.lessons.start import maths as story
from pe_core.teaching.steps import Chapter, Link, Step, Values
from pe_core.ui import links, steps
from pe_core.ui.page import Page, current

GOALS: dict[str, Callable[[Values], bool]] = {
    "words": lambda now: story.biter(story.ORDERS[now["said"]]) == "man",
    "attention": lambda now: now["arranged"] != 0,
    "count": lambda now: now["count"] >= 100,
    "hand": lambda now: story.nearest_earlier(now["place"]) is not None,
    "shadows": lambda now: now["traced"] >= 4,
    "hands": lambda now: now["hands"] == "3",
    "table": lambda now: now["row"] > 12,
    "formula": lambda now: (now["columns"], now["slowing"]) != (story.D_MODEL, story.BASE),
    "add": lambda now: now["arranged"] != 0,
    "dot": lambda now: (now["first"], now["gap"]) != (4, 3),
    "turn": lambda now: now["first"] != 4,
    "rope": lambda now: now["first"] != 4,
}
OUTCOME = "why a transformer needs positions, and why its table has both fast and slow hands"
AFTER = Link("Chapter 2: Why it works", "./Course?scene=matrix")


def chapter(page: Page) -> Chapter:
    """Return the chapter whose steps are the scenes of `page`, which is /Start."""
    scenes = [
        Step(name, scene.title, link=f"Start?scene={name}", goal=GOALS.get(name))
        for name, scene in page.scenes.items()
    ]
    return Chapter("start", "Chapter 1: The whole idea", scenes, OUTCOME)


def follow() -> None:
    """Keep the reader's progress in the step that has just been drawn."""
    page = current.get()
    # Steps share controls, and each task begins from the defaults.
    fresh = dict.fromkeys(page.controls, "")
    hrefs = [links.keeping(page, page.name, {"scene": name, **fresh}) for name in page.scenes]
    steps.follow(chapter(page), list(page.scenes).index(page.scene), hrefs, AFTER)
