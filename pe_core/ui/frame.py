"""The beginning, the scenes and the end of a page."""

import sys
from collections.abc import Callable
from pathlib import Path

from pe_core.ui import steps
from pe_core.ui.page import Scene, current
lazy from pe_core.ui.web import surface


def start_page(heading: str, *, story: bool = False) -> None:
    """Begin a page. Its file's place in `pages/` gives its URL and its place in the menu.

    A `story` shows its scenes as numbered steps.
    """
    page = current.get(None)
    if page is None:
        # Streamlit itself has opened this file. Its surface records the file from the top.
        caller = sys._getframe(1)
        surface.serve(Path(caller.f_code.co_filename), heading, caller.f_globals)
    page.heading, page.story = heading, story


def scene(
    title: str, *, deeper: bool = False, listed: bool = True, name: str = ""
) -> Callable[[Callable[[], None]], None]:
    """Add a scene. It is `?scene=<name>`, by default its function's, and runs only while on screen.

    A `deeper` one waits under "Go deeper". One that is not `listed` is reached by links alone, and
    shows no way to the page's other scenes.
    """

    def add(run: Callable[[], None]) -> None:
        current.get().scenes[name or run.__name__] = Scene(title, run, deeper, listed)

    return add


def end_page() -> None:
    """Run the scene that the URL names."""
    page = current.get()
    if main := page.listed(deeper=False):
        wanted = page.request.query.get("scene", "")
        page.scene = wanted if wanted in page.scenes else main[-1 if wanted == "last" else 0]
        page.scenes[page.scene].run()
        steps.tick_scene()
