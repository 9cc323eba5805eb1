"""Links within the app, and what Share offers. They are relative, to work under any base path.

The address holds what the reader typed or chose, for every scene of a lesson. A link that is
clicked keeps all that it does not name. A link that is shared holds only what is on screen.
"""

from collections.abc import Mapping
from functools import lru_cache
from urllib.parse import urlencode

from pe_core import tables
from pe_core.teaching import typed
from pe_core.ui.blocks import Choice, Sentence, Slider
from pe_core.ui.page import Page, current
from pe_core.ui.settings import SENTENCE_LIMIT, SHARED

LONGEST_KEPT = 3000  # characters in one setting; web servers allow a whole address about 8,000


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


def here(page: str | None = None, /, **settings: float | str) -> str:
    """Return a link that changes these settings and keeps the reader's others.

    Without `page` it stays in this scene unless `scene=` names another. An empty setting goes back
    to its default.
    """
    this = current.get()
    if page is not None:
        return keeping(this, page, settings)
    view = "present" if this.presenting else ""
    return keeping(this, this.name, {"scene": this.scene, "view": view, **settings})


def keeping(source: Page, target: str, settings: Mapping[str, float | str]) -> str:
    """Return the link from `source` to the page `target`, with the reader's other settings kept."""
    own = kept(source) if target == source.name else carried(source)
    return href(target, {"scene": "", "view": "", **own, **settings})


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


def kept(page: Page) -> dict[str, str]:
    """Return the reader's settings for all of this page's scenes, which its links keep."""
    return {
        name: text
        for name, text in page.query.items()
        if name not in ("scene", "view", "embed", "embed_options") and len(text) <= LONGEST_KEPT
    }


def in_use(page: Page) -> dict[str, str]:
    """Return the settings that give this picture again: those of its controls, less defaults."""
    settings = {}
    for name in page.query:
        match page.controls.get(name):
            case Slider(value=value, setting=setting) if value != setting.default:
                settings[name] = value
            case Choice(value=value, options=options) if value != next(iter(options)):
                settings[name] = value
            case Sentence(value=value, typed=text) if value == text:
                settings[name] = value
    return _spelled(settings)


def limited(page: Page) -> list[str]:
    """Return a sentence for each slider that cannot reach the reader's value in this picture."""
    return [
        f"{slider.label} stops at {slider.value:,} in this picture. Your {wanted:,.10g} is kept."
        for name, text in page.query.items()
        if isinstance(slider := page.controls.get(name), Slider)
        for wanted in typed.readings(text)[:1]
        if not slider.setting.low <= wanted <= slider.setting.high
    ]


def title(page: str) -> str:
    """Return a page's name as a reader sees it."""
    return page.replace("_", " ") or "Explorer"


def _spelled(settings: Mapping[str, float | str]) -> dict[str, str]:
    return {k: v if isinstance(v, str) else typed.spell(v) for k, v in settings.items()}
