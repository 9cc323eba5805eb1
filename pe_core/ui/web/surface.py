"""Draw a page in Streamlit, as one element. static/server.js is the other end.

Each element costs the server and the browser more than our maths does, so a page's blocks and
controls travel together. The browser sends its whole state with each request, and asks again
until it is answered. So the session holds nothing that a student would miss.
"""

from collections.abc import Mapping
from pathlib import Path
from types import ModuleType
from typing import Any, NoReturn

import streamlit as st

from pe_core.ui.web import assets, private, process
from pe_core.ui.web.exchange import Reader


def serve(file: Path, heading: str, names: Mapping[str, Any]) -> NoReturn:
    """Draw the page in `file`, whose imports so far are among `names`, and end the run."""
    process.prepare_for_a_class()
    st.set_page_config(f"{heading} · Positional Encoding Explorer", "🕰️", layout="wide")
    key = f"page_{file.stem}".replace("__", "_")
    _new_request(key)  # one from before the page opened is out of date
    reader = st.session_state.setdefault("reader", Reader())
    reader.open(st.query_params.to_dict())
    origins = (v.__name__ if isinstance(v, ModuleType) else "" for v in names.values())
    _draw(file, key, reader, mixed="streamlit" in origins)
    st.stop()


@st.fragment  # so that an update skips Streamlit's search for pages, and its page-wide redraw
def _draw(file: Path, key: str, reader: Reader, *, mixed: bool) -> None:
    if sent := _new_request(key):
        reader.take(sent, st.context.ip_address or "")
    exchange = reader.exchange
    reply, sleep = reader.answer(file, _place if mixed else None)
    try:
        if sleep:
            sleep(*private.waking(unless=lambda: exchange.is_over))
    except private.Changed as change:
        reply["problem"] = str(change)
    data = reader.pack(reply, again=bool(sleep))
    assets.component("page")(key=key, data=data, on_request_change=lambda: None)


def _place(slot: str) -> None:
    """Mark where one slot of the page goes, among Streamlit's own elements."""
    assets.component("place")(key=f"place_{slot}", data=slot.encode())


def _new_request(key: str) -> Any:
    """Return the browser's `protocol.Request` once. Streamlit goes on reporting the last one."""
    state = st.session_state
    sent = state.get(key, {}).get("request")
    if not sent or sent["id"] == state.get("seen"):
        return None
    state["seen"] = sent["id"]
    return sent
