"""A page as the browser gets it, and the replies that students share. No Streamlit."""

import threading
from collections.abc import Callable, Hashable
from pathlib import Path
from typing import NamedTuple

from cachetools import LRUCache

from pe_core.ui import recording
from pe_core.ui.markup import controls, html, scene, sharing
from pe_core.ui.markup.navigation import Navigation
from pe_core.ui.page import Orders, Page, Request, Sleep, current
from pe_core.ui.turns import Turns
from pe_core.ui.web import protocol
lazy from pe_core.classroom.screens import editor, projector

SHARED_BYTES = 8_000_000


class Reply(NamedTuple):
    texts: dict[str, str]  # each slot's HTML and each chart's JSON
    layout: protocol.Layout
    orders: Orders
    sleep: Sleep | None


def _size(reply: Reply) -> int:
    return 4000 + sum(map(len, reply.texts.values()))


_shared: LRUCache[Hashable, Reply] = LRUCache(SHARED_BYTES, getsizeof=_size)
_lock = threading.Lock()
# Threads that run Python together only slow each other down, so short runs go one at a time.
_runs = Turns(1, patience=0.05)


def answer(file: Path, request: Request, *, patience: float = 0) -> Reply:
    """Return the reply to a request, from another student's if nothing private went into either.

    Requests that arrive within `patience` seconds go first.
    """

    def impersonal(reply: Reply) -> bool:
        return not request.presses and not any(map(request.fields.get, reply.layout["reads"]))

    key = file, file.stat().st_mtime_ns, frozendict(request.query)
    with _lock:
        reply = _shared.get(key)
    if reply is None or not impersonal(reply):
        _runs.take(threading.get_ident(), lets_pass=patience)
        try:
            page = _page(file, request)
            reply = compose(page)
        finally:
            _runs.give_back(threading.get_ident())
        weight = _size(reply) + sum(map(len, [*request.query, *request.query.values()]))
        if page.caching.shared and impersonal(reply) and weight < SHARED_BYTES / 20:
            with _lock:
                _shared[key] = reply
    return reply


def _page(file: Path, request: Request) -> Page:
    """Run the page. The classroom is loaded only for a tab that presents a deck, or adds to one."""
    page = (projector.run if request.fields.get("show") else recording.run)(file, request)
    page.caching.reads.add("show")
    if "add_to_deck" in request.presses:
        with current.set(page):
            editor.add_scene(page)
    return page


def is_crowded() -> bool:
    """Return whether students are waiting for their turn."""
    return len(_runs.queue) > 1


def answer_in_places(file: Path, request: Request, place: Callable[[str], None]) -> Reply:
    """Return the reply for a page with Streamlit's own elements, among which `place` puts ours."""
    place("header")
    place("bar")
    return compose(recording.run(file, request, lambda index: place(f"block_{index}")))


def compose(page: Page) -> Reply:
    navigation, writer = None if page.header else Navigation(page), scene.Writer()
    if page.on_block:
        body = {f"block_{index}": writer.one(block) for index, block in enumerate(page.blocks)}
    else:
        body = {"scene": writer.all(page.blocks)}
    slots = {
        "header": page.header or Navigation(page).header(),
        "bar": controls.bar(page),
        **body,
        "foot": t"{navigation and navigation.way_on()}{sharing.dialog(page)}",
    }
    texts = {name: str(html(content)) for name, content in slots.items()}
    has_upload = any(name.startswith("given_") for name in page.caching.reads)
    is_stateless = page.caching.shared and not (page.on_block or has_upload)
    layout = protocol.Layout(
        place=f"{page.name}/{page.scene}/{page.step}",
        slots=list(slots),
        own=["foot"] if page.on_block else list(slots),
        looks={"pe-projector": page.presenting, "pe-story": page.story},
        stateless=page.name if is_stateless else None,
        reads=sorted(page.caching.reads),
    )
    return Reply(texts | writer.charts, layout, page.orders, page.caching.sleep)
