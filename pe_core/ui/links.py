"""Links within the app. They are relative, so they work under any base path."""

from html import escape
from urllib.parse import urlencode

import streamlit as st

from pe_core.teaching import typed
from pe_core.ui.page import current
from pe_core.ui.settings import SENTENCE_LIMIT, SHARED


def link(page: str | None = None, **settings: float | str) -> str:
    """Return a link to exactly these settings; the rest take their defaults.

    Without `page` it stays on this page, and in this scene unless `scene=` names another.
    """
    if page is None:
        this = current.get()
        page, settings = this.name, {"scene": this.scene, **settings}
    spelled = {k: v if isinstance(v, str) else typed.spell(v) for k, v in settings.items()}
    query = urlencode({name: text for name, text in spelled.items() if text})
    return f"./{page}?{query}".removesuffix("?")


def carried() -> dict[str, str]:
    """Return the shared settings in the URL, which follow the reader from page to page."""
    query = st.query_params.to_dict()
    values = {name: SHARED[name].read(text) for name, text in query.items() if name in SHARED}
    settings = {name: typed.spell(value) for name, value in values.items() if value is not None}
    if 0 < len(query.get("sentence", "")) <= SENTENCE_LIMIT:
        settings["sentence"] = query["sentence"]
    return settings


def title(page: str) -> str:
    """Return a page's name as a reader sees it."""
    return page.replace("_", " ") or "Explorer"


def anchor(text: str, href: str, attributes: str = "") -> str:
    """Return the HTML of a link."""
    return f'<a href="{escape(href)}" {attributes}>{escape(text)}</a>'
