"""Draw a page in Streamlit, as one element. static/requests.js is the other end.

Each element costs the server and the browser more than our maths does, so a page's blocks and
controls travel together. The browser sends its whole state with each request, and asks again
until it is answered. So the session holds nothing that a student would miss.
"""

import base64
import time
from collections.abc import Mapping
from pathlib import Path
from types import ModuleType
from typing import Any, NoReturn

import orjson
import streamlit as st

from pe_core.ui.page import Request
from pe_core.ui.uploads import FileNeeded
from pe_core.ui.web import assets, private, process, replies
from pe_core.ui.web.exchange import Exchange


def serve(file: Path, heading: str, names: Mapping[str, Any]) -> NoReturn:
    """Draw the page in `file`, whose imports so far are among `names`, and end the run."""
    process.prepare_for_a_class()
    st.set_page_config(f"{heading} · Positional Encoding Explorer", "🕰️", layout="wide")
    origins = (v.__name__ if isinstance(v, ModuleType) else "" for v in names.values())
    st.session_state["opened"] = time.time()
    _draw(file, mixed="streamlit" in origins)
    st.stop()


@st.fragment  # so that an update skips Streamlit's search for pages, and its page-wide redraw
def _draw(file: Path, *, mixed: bool) -> None:
    state = st.session_state
    key = f"page_{file.stem}".replace("__", "_")
    sent = state.get(key, {}).get("request") or {}
    exchange = state.get("exchange")
    if not sent or not exchange or exchange.id != sent["id"]:
        if exchange:
            exchange.is_over = True
        exchange = state["exchange"] = Exchange(sent.get("id"), _read(sent))
    exchange.opened = state.pop("opened", exchange.opened)
    request = exchange.request
    head = {"id": exchange.id, "query": request.query, "opened": exchange.opened}
    download = b""
    try:
        if mixed:
            reply = replies.answer_in_places(file, request, _place)
        else:
            reply = replies.answer(file, request)
    except FileNeeded as needed:
        head["needs"] = str(needed)
    else:
        held = sent.get("have", ())
        head |= exchange.note(reply)
        head["pieces"] = {
            name: [digest] if digest in held else [digest, text]
            for name, (digest, text) in reply.pieces.items()
        }
        download = reply.download or exchange.download
        if reply.sleep:
            reply.sleep(*private.waking(unless=lambda: exchange.is_over))
    # Streamlit keeps this run's state through the next run. The files have been read.
    for files in (sent.get("files", {}), request.files):
        files.clear()
    data = orjson.dumps(head) + b"\n" + download
    assets.component("page")(key=key, data=data, on_request_change=lambda: None)


def _place(slot: str) -> None:
    """Mark where one slot of the page goes, among Streamlit's own elements."""
    assets.component("place")(key=f"place_{slot}", data=slot.encode())


def _read(sent: Mapping[str, Any]) -> Request:
    """Return the browser's request or, before it has made one, that of the address alone."""
    memory = st.session_state.setdefault("memory", {})
    if not sent:
        return Request(_texts(st.query_params.to_dict()), memory=memory)
    query, fields, presses = (_texts(sent[part]) for part in ("query", "fields", "presses"))
    files = {name: base64.b64decode(text) for name, text in sent["files"].items()}
    return Request(query, fields, presses, files, memory, origin=st.context.ip_address or "")


def _texts(values: Mapping[str, Any]) -> dict[str, str]:
    # JavaScript can cut an emoji in two, and half of one cannot be sent back.
    whole = {name: str(text).encode(errors="replace").decode() for name, text in values.items()}
    return {name: text for name, text in whole.items() if not name.startswith("embed")}
