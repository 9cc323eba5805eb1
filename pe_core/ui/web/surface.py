"""Draw a page in Streamlit, as one element. static/server.js is the other end.

Each element costs the server and the browser more than our maths does, so a page's blocks and
controls travel together. The browser sends its whole state with each request, and asks again
until it is answered. So the session holds nothing that a student would miss.
"""

import base64
import time
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from types import ModuleType
from typing import Any, NoReturn

import orjson
import streamlit as st

from pe_core.ui.page import Request
from pe_core.ui.uploads import FileNeeded
from pe_core.ui.web import assets, private, process, protocol, replies
from pe_core.ui.web.exchange import Exchange

DRAG_GAP = 0.4  # seconds; one who asks again sooner is dragging, and lets others go first


@dataclass
class Reader:
    """What the server keeps between one reader's requests."""

    exchange: Exchange = field(default_factory=lambda: Exchange(None, Request()))
    opened: float = 0
    seen: str | None = None  # the id of the last request, which Streamlit goes on reporting
    acted: tuple[str, Sequence[protocol.Orders]] = "", ()  # the last action, and what it led to
    answered: float = 0
    memory: dict[str, Any] = field(default_factory=dict)

    def begin(self, exchange: Exchange) -> None:
        self.exchange.is_over, self.exchange = True, exchange


def serve(file: Path, heading: str, names: Mapping[str, Any]) -> NoReturn:
    """Draw the page in `file`, whose imports so far are among `names`, and end the run."""
    process.prepare_for_a_class()
    st.set_page_config(f"{heading} · Positional Encoding Explorer", "🕰️", layout="wide")
    key = f"page_{file.stem}".replace("__", "_")
    reader = st.session_state.setdefault("reader", Reader())
    reader.opened, reader.seen = time.time(), _sent(key).get("id")
    reader.begin(Exchange(None, Request(_texts(st.query_params.to_dict()), memory=reader.memory)))
    origins = (v.__name__ if isinstance(v, ModuleType) else "" for v in names.values())
    _draw(file, key, reader, mixed="streamlit" in origins)
    st.stop()


@st.fragment  # so that an update skips Streamlit's search for pages, and its page-wide redraw
def _draw(file: Path, key: str, reader: Reader, *, mixed: bool) -> None:
    sent = _sent(key)
    if sent and sent["id"] != reader.seen:
        reader.seen = sent["id"]
        reader.begin(_exchange(sent, reader))
    exchange, request = reader.exchange, reader.exchange.request
    head = {"id": exchange.id, "opened": reader.opened, "query": request.query}
    try:
        if mixed:
            reply = replies.answer_in_places(file, request, _place)
        else:
            is_dragging = not request.presses and time.monotonic() - reader.answered < DRAG_GAP
            reply = replies.answer(file, request, patience=DRAG_GAP * is_dragging)
    except FileNeeded as needed:
        head["needs"] = str(needed)
    else:
        exchange.note(reply.orders)
        if request.presses and not exchange.download:
            reader.acted = sent.get("action", ""), list(exchange.orders)
        have = sent["have"] if exchange.id else ()
        head |= reply.layout | {"orders": exchange.orders, "crowded": replies.is_crowded()}
        head["pieces"] = {
            name: [digest] if digest in have else [digest, text]
            for name, (digest, text) in reply.pieces.items()
        }
        try:
            if reply.sleep:
                reply.sleep(*private.waking(unless=lambda: exchange.is_over))
        except private.Changed as change:
            head["problem"] = str(change)
    data = orjson.dumps(head) + b"\n" + exchange.download
    # Streamlit keeps this run's state through the next run. The files have been read.
    for files in (sent.get("files", {}), request.files):
        files.clear()
    if "needs" in head or not reply.sleep:
        exchange.download = b""
    reader.answered = time.monotonic()
    assets.component("page")(key=key, data=data, on_request_change=lambda: None)


def _place(slot: str) -> None:
    """Mark where one slot of the page goes, among Streamlit's own elements."""
    assets.component("place")(key=f"place_{slot}", data=slot.encode())


def _sent(key: str) -> Any:
    """Return the browser's last `protocol.Request`, or nothing."""
    return st.session_state.get(key, {}).get("request") or {}


def _exchange(sent: protocol.Request, reader: Reader) -> Exchange:
    query, fields, presses = map(_texts, (sent["query"], sent["fields"], sent["presses"]))
    files = {name: base64.b64decode(text) for name, text in sent["files"].items()}
    action, orders = reader.acted
    is_repeat = bool(action) and action == sent.get("action")  # its reply was lost on the way
    origin = st.context.ip_address or ""
    request = Request(
        query, fields, {} if is_repeat else presses, files, reader.memory, origin=origin
    )
    exchange = Exchange(sent["id"], request)
    for earlier in orders if is_repeat else ():
        exchange.add(earlier)
    return exchange


def _texts(values: Mapping[str, Any]) -> dict[str, str]:
    # JavaScript can cut an emoji in two, and half of one cannot be sent back.
    whole = {name: str(text).encode(errors="replace").decode() for name, text in values.items()}
    return {name: text for name, text in whole.items() if not name.startswith("embed")}
