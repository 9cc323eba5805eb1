"""Links within the app, and what Share offers. They are relative, to work under any base path."""

from collections.abc import Mapping
from functools import lru_cache
from urllib.parse import urlencode

from pe_core import tables
from pe_core.teaching import typed
from pe_core.ui.blocks import Sentence
from pe_core.ui.page import Page, current
from pe_core.ui.settings import SENTENCE_LIMIT, SHARED


def href(page: str, settings: Mapping[str, float | str]) -> str:
    """Return the link to a page at these settings. Empty ones are left out."""
    query = "&".join(_quoted(name, text) for name, text in _spelled(settings).items() if text)
    return f"./{page}?{query}".removesuffix("?")


@lru_cache(maxsize=256)  # a page's many links repeat the same few settings
def _quoted(name: str, text: str) -> str:
    return urlencode({name: text})


def link(page: str | None = None, **settings: float | str) -> str:
    """Return a link to exactly these settings; the rest take their defaults.

    Without `page` it stays on this page, and in this scene unless `scene=` names another.
    """
    if page is None:
        this = current.get()
        return href(this.name, {"scene": this.scene, **settings})
    return href(page, settings)


def here(**settings: float | str) -> str:
    """Return a link to this scene as it is now, but for these settings."""
    page = current.get()
    view = "present" if page.presenting else ""
    return href(page.name, {"scene": page.scene, "view": view, **in_use(page), **settings})


def amend(**settings: float | str) -> None:
    """Change some settings in the address bar. An empty one is dropped."""
    current.get().orders.amended |= _spelled(settings)


def go(link: str) -> None:
    """Send the reader to a link within the app."""
    current.get().orders.destination = link


def not_in_link(what: str) -> None:
    """Have Share say that `what`, such as "Your table", stays out of the link."""
    current.get().not_in_link = what


def offer_table(table: tables.Table) -> None:
    """Have Share offer this table, which should be the one on screen."""
    current.get().table = table


def carried(page: Page) -> dict[str, str]:
    """Return the shared settings in the URL, which follow the reader from page to page."""
    query = page.query
    values = {name: SHARED[name].read(text) for name, text in query.items() if name in SHARED}
    settings = {name: typed.spell(value) for name, value in values.items() if value is not None}
    if 0 < len(query.get("sentence", "")) <= SENTENCE_LIMIT:
        settings["sentence"] = query["sentence"]
    return settings


def in_use(page: Page) -> dict[str, str]:
    """Return the carried settings, and those of the page's controls that are off their defaults."""
    own = {name: text for name, text in page.query.items() if name in page.controls}
    too_long = [
        c.name for c in page.controls.values() if isinstance(c, Sentence) and c.typed != c.value
    ]
    return carried(page) | {name: text for name, text in own.items() if name not in too_long}


def kept(page: Page) -> dict[str, str]:
    """Return the settings that a link within this page keeps."""
    return in_use(page)


def title(page: str) -> str:
    """Return a page's name as a reader sees it."""
    return page.replace("_", " ") or "Explorer"


def _spelled(settings: Mapping[str, float | str]) -> dict[str, str]:
    return {k: v if isinstance(v, str) else typed.spell(v) for k, v in settings.items()}
