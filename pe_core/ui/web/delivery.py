"""A quicker first visit, for a server of one's own: see serve.py.

Streamlit sends its scripts uncompressed, compresses ours afresh for every student and lets no
browser keep them, and asks for ours only once the first run has ended.
"""

import gzip
import re
from collections.abc import Callable
from compression import zstd
from functools import cache, partial
from pathlib import Path
from string import Template

import streamlit
from starlette.concurrency import run_in_threadpool
from starlette.datastructures import Headers, MutableHeaders
from starlette.responses import Response
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from pe_core.ui.web import assets, shortcut

_THEIRS = Path(streamlit.__file__).parent / "static"
_FOLDERS = {"static": _THEIRS / "static"} | {
    f"component/{assets.__name__}.{name}": folder for name, folder in assets.FOLDERS.items()
}
# Every one of these has its version in its path.
_FILES = {
    f"/{prefix}/{file.relative_to(folder).as_posix()}": file
    for prefix, folder in _FOLDERS.items()
    for file in folder.rglob("*")
    if file.suffix in (".js", ".css")
}
_PATH = re.compile(r"/(?:static/(?:js|css)/[^/]+|component/.+)$")  # after any base path
_PARTIAL = (b"accept-encoding", b"if-none-match", b"if-modified-since", b"range")
_HEADERS = {"Cache-Control": "public, max-age=31536000, immutable", "Vary": "Accept-Encoding"}
# Browsers offer zstd, which is a tenth smaller, over HTTPS and to localhost alone.
_ENCODINGS: dict[str, Callable[[bytes], bytes]] = {
    "zstd": partial(zstd.compress, level=12),
    "gzip": partial(gzip.compress, compresslevel=9),
}


@cache
def _compressed(file: Path, encoding: str) -> bytes:
    return _ENCODINGS[encoding](file.read_bytes())


@cache
def _head_start() -> bytes:
    """Return HTML that starts our downloads while Streamlit connects."""
    chunks = [file.name for file in _THEIRS.glob("static/js/BidiComponent.*.js")]
    imports = ";".join(f'import("./static/js/{name}")' for name in chunks)
    html = Template(Path(__file__).with_name("head_start.html").read_text(encoding="utf-8"))
    return html.substitute(
        loader=assets.loader("page"), imports=imports, shortcut=shortcut.PATH
    ).encode()


class Delivery:
    """Middleware that sends scripts compressed, once, and adds our loader to the first HTML."""

    def __init__(self, app: ASGIApp) -> None:
        self.app = app

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http" or scope["method"] != "GET":
            return await self.app(scope, receive, send)
        asked, found = Headers(scope=scope), _PATH.search(scope["path"])
        offered = [name for name in _ENCODINGS if name in asked.get("accept-encoding", "")]
        if found and found[0] in _FILES and offered:
            file, headers = _FILES[found[0]], _HEADERS | {"Content-Encoding": offered[0]}
            body = await run_in_threadpool(_compressed, file, offered[0])
            kind = "text/css" if file.suffix == ".css" else "text/javascript"
            return await Response(body, 200, headers, kind)(scope, receive, send)
        if asked.get("accept", "").startswith("text/html"):
            # So that the HTML comes back whole, and as text that can be added to.
            scope = {**scope, "headers": [(k, v) for k, v in scope["headers"] if k not in _PARTIAL]}
            send = _with_head_start(send)
        await self.app(scope, receive, send)


def _with_head_start(send: Send) -> Send:
    async def amended(message: Message) -> None:
        if message["type"] == "http.response.start":
            del MutableHeaders(scope=message)["content-length"]
        elif b"</head>" in message.get("body", b""):
            message["body"] = message["body"].replace(b"</head>", _head_start() + b"</head>", 1)
        await send(message)

    return amended
