"""A second websocket for sliders, on a server of one's own: see serve.py.

Streamlit's own work on a run, here and in the browser, costs as much as a picture does. A move of
a slider needs none of it. Whatever this socket cannot answer, the browser asks Streamlit for.
"""

import asyncio
import json
from contextlib import suppress
from urllib.parse import urlsplit

from starlette.concurrency import run_in_threadpool
from starlette.types import ASGIApp, Receive, Scope, Send
from starlette.websockets import WebSocket, WebSocketDisconnect

from pe_core.ui import recording
from pe_core.ui.web.exchange import Reader

PATH = "_pe/moves"  # after any base path


class Shortcut:
    """Middleware that takes the websocket at `PATH`, from the app's own pages alone."""

    def __init__(self, app: ASGIApp) -> None:
        self.app = app

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "websocket" or not scope["path"].endswith(f"/{PATH}"):
            return await self.app(scope, receive, send)
        socket = WebSocket(scope, receive, send)
        if urlsplit(socket.headers.get("origin", "")).netloc != socket.headers.get("host"):
            return await socket.close()
        await socket.accept()
        newest: asyncio.Queue[str] = asyncio.Queue()
        async with asyncio.TaskGroup() as tasks:
            answering = tasks.create_task(_answer_each(socket, newest))
            async for text in socket.iter_text():
                if not newest.empty():
                    newest.get_nowait()  # a later move makes a waiting one needless
                newest.put_nowait(text)
            answering.cancel()


async def _answer_each(socket: WebSocket, newest: asyncio.Queue[str]) -> None:
    reader, origin = Reader(), socket.client.host if socket.client else ""

    def answer(text: str) -> bytes:
        sent = json.loads(text)
        reader.take(sent | {"presses": {}, "files": {}}, origin)
        reply, _ = reader.answer(recording.pages()[sent["page"]])
        return reader.pack(reply)

    with suppress(WebSocketDisconnect):
        while True:
            await socket.send_bytes(await run_in_threadpool(answer, await newest.get()))
