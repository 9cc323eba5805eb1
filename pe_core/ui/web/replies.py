"""A page as the browser gets it, and the replies that students share. No Streamlit."""

import hashlib
import threading
from collections.abc import Callable, Collection, Hashable
from pathlib import Path
from typing import Any, NamedTuple

from cachetools import LRUCache

from pe_core.classroom.screens import projector
from pe_core.ui import recording
from pe_core.ui.markup import controls, html, scene, sharing
from pe_core.ui.markup.navigation import Navigation
from pe_core.ui.page import Page, Request, Sleep
from pe_core.ui.turns import Turns

SHARED_BYTES = 8_000_000


class Reply(NamedTuple):
    pieces: dict[str, tuple[str, str]]  # each slot's or chart's digest and text
    orders: dict[str, Any]  # the rest of what static/frame.js reads
    reads: Collection[str]
    download: bytes
    sleep: Sleep | None


def _size(reply: Reply) -> int:
    return 4000 + sum(len(text) for _, text in reply.pieces.values())


_shared: LRUCache[Hashable, Reply] = LRUCache(SHARED_BYTES, getsizeof=_size)
_lock = threading.Lock()
# Threads that run Python together only slow each other down, so short runs go one at a time.
_runs = Turns(1, patience=0.05)


def answer(file: Path, request: Request) -> Reply:
    """Return the reply to a request, from another student's if nothing private went into either."""

    def impersonal(reply: Reply) -> bool:
        return not request.presses and not any(request.fields.get(name) for name in reply.reads)

    key = file, file.stat().st_mtime_ns, frozenset(request.query.items())
    with _lock:
        reply = _shared.get(key)
    if reply is None or not impersonal(reply):
        _runs.take(threading.get_ident())
        try:
            page = projector.run(file, request)
            reply = compose(page)
        finally:
            _runs.give_back(threading.get_ident())
        weight = _size(reply) + sum(map(len, [*request.query, *request.query.values()]))
        if page.caching.shared and impersonal(reply) and weight < SHARED_BYTES / 20:
            with _lock:
                _shared[key] = reply
    return reply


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
    filename, download = page.orders.download or ("", b"")
    orders = {
        "place": f"{page.name}/{page.scene}/{page.step}",
        "slots": list(slots),
        "own": ["foot"] if page.on_block else list(slots),
        "looks": {"pe-projector": page.presenting, "pe-story": page.story},
        "reads": sorted(page.caching.reads),
        "amend": page.orders.amended,
        "remember": page.orders.remembered,
        "go": page.orders.destination,
        "replaces": page.orders.replaces,
        "save": filename,
    }
    pieces = {name: (_digest(text), text) for name, text in (texts | writer.charts).items()}
    return Reply(pieces, orders, page.caching.reads, download, page.caching.sleep)


def _digest(text: str) -> str:
    return hashlib.sha1(text.encode(), usedforsecurity=False).hexdigest()[:12]
