"""This process's way to the rooms, and how a page waits for news from one."""

import os
import secrets
import threading
from functools import partial

from cachetools import cached

from pe_core.classroom import stores, waking
from pe_core.classroom.rooms import SHOW, Room, Rooms
from pe_core.classroom.screens.wording import sentence
from pe_core.ui.page import current
from pe_core.ui.text import note

LONGEST_WAIT = 600  # seconds; after that, a page that has gone away is forgotten
RETRY = 3


@cached({}, condition=threading.Condition())
def rooms() -> Rooms:
    return Rooms(stores.connect(os.environ.get(stores.SETTING, "")))


@cached({}, condition=threading.Condition())
def _waker() -> waking.Waker:
    waker = waking.Waker(rooms().store)
    waker.start()
    return waker


def visitor() -> str:
    """Return the address that limits apply to. Where the host hides it, each connection has one."""
    request = current.get().request
    return request.origin or request.memory.setdefault("visitor", secrets.token_hex(8))


def _watch(code: str, seen: dict[str, str | None], seconds: float = LONGEST_WAIT) -> None:
    caching = current.get().caching
    caching.sleep = partial(_waker().watch, code=code, seen=seen, seconds=seconds)
    caching.shared = False


def watch(room: Room, *keys: str) -> None:
    """Have this page drawn again when one of these parts of the room changes."""
    _watch(room.code, {key: room.record.get(key) for key in keys})


def wait_for(code: str) -> None:
    """Have this page drawn again when a room with this code has opened."""
    _watch(code, {SHOW: None})


def report(error: ValueError | ConnectionError) -> None:
    """Say what went wrong. If that may pass, have this page drawn again soon."""
    if isinstance(error, ConnectionError):
        note(f"{sentence(error)} This page will try again.", "error")
        _watch("", {}, RETRY)
    else:
        note(sentence(error), "error")
