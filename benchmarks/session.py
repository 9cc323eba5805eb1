"""A student without a browser: the requests of static/requests.js, over Streamlit's websocket."""

import asyncio
import json
import time
import uuid
from collections.abc import AsyncIterator, Mapping
from contextlib import AsyncExitStack, asynccontextmanager, suppress
from functools import cache
from typing import Any, NamedTuple
from urllib.parse import parse_qsl, urlencode, urlsplit

import orjson
from streamlit.proto.BackMsg_pb2 import BackMsg
from streamlit.proto.ForwardMsg_pb2 import ForwardMsg
from websockets.asyncio.client import ClientConnection, connect
from websockets.exceptions import InvalidStatus
from websockets.typing import Origin

from pe_core.teaching import typed
from pe_core.ui import blocks, recording
from pe_core.ui.web.shortcut import PATH


class Update(NamedTuple):
    seconds: float
    n_bytes: int


class Session:
    def __init__(self, socket: ClientConnection, shortcut: ClientConnection | None) -> None:
        self.socket, self.shortcut = socket, shortcut
        self.cold = False  # make each request unique, so that no reply can be shared
        self.page: str | None = None
        self.query: dict[str, str] = {}
        self.fields: dict[str, str] = {}
        self.reply: dict[str, Any] = {}
        self.texts: dict[str, str] = {}  # each slot's HTML and each chart's JSON
        self._held: dict[str, str] = {}  # their pieces, by digest
        self._page_hash = self._component = self._fragment = ""
        self._n_requests = 0
        self._sent_fields: dict[str, str] = {}

    async def open(self, href: str) -> Update:
        """Follow a link such as "./Rotation?pos=3"."""
        address = urlsplit(href)
        page, self.query = address.path.removeprefix("./"), dict(parse_qsl(address.query))
        if page == self.page:
            return await self.ask()
        self.page, request = page, BackMsg()
        request.rerun_script.page_name = page
        request.rerun_script.query_string = urlencode(self.query)
        first = await self._send(request)
        if not any(map(self.fields.get, self.reply["reads"])):
            return first
        second = await self.ask()
        return Update(first.seconds + second.seconds, first.n_bytes + second.n_bytes)

    async def move(self, name: str, stop: str) -> Update:
        """Release a slider or a handle on a stop."""
        self.query[name] = stop
        return await self.ask()

    async def ask(
        self, presses: Mapping[str, str] | None = None, files: Mapping[str, str] | None = None
    ) -> Update:
        """Send the settings, the fields and any presses, and wait for the answer."""
        self._n_requests += 1
        query = self.query | {"unique": uuid.uuid4().hex} if self.cold else self.query
        state = {"query": query, "fields": self.fields, "presses": presses or {}}
        state["files"] = files or {}
        sent = {"id": self._n_requests, "action": "", **state, "have": list(self._held)}
        is_move = not (presses or files) and self.fields == self._sent_fields
        self._sent_fields = dict(self.fields)
        if self.shortcut and is_move and self.reply.get("stateless") is not None:
            start = time.perf_counter()
            await self.shortcut.send(json.dumps(sent | {"page": self.reply["stateless"]}))
            self._read(data := await self.shortcut.recv(decode=False))
            return Update(time.perf_counter() - start, len(data))
        request = BackMsg()
        run = request.rerun_script
        run.page_script_hash, run.fragment_id = self._page_hash, self._fragment
        run.widget_states.widgets.add(id=self._component, json_value=json.dumps({"request": sent}))
        return await self._send(request, self._n_requests)

    async def _send(self, request: Any, number: int | None = None) -> Update:
        start = time.perf_counter()
        await self.socket.send(request.SerializeToString())
        async with asyncio.timeout(60):
            n_bytes = await self.listen()
            while self.reply.get("id") != number and number is not None:
                n_bytes += await self.listen()
        return Update(time.perf_counter() - start, n_bytes)

    async def listen(self) -> int:
        """Wait for the end of a run, which the server may start by itself. Return its bytes."""
        n_bytes = 0
        while True:
            data = await self.socket.recv(decode=False)
            n_bytes += len(data)
            message = ForwardMsg.FromString(data)
            match message.WhichOneof("type"):
                case "delta":
                    self._take(message.delta)
                case "navigation":
                    self._page_hash = message.navigation.page_script_hash
                case "script_finished":
                    if message.script_finished != ForwardMsg.FINISHED_EARLY_FOR_RERUN:
                        return n_bytes

    def _take(self, delta: Any) -> None:
        element = delta.new_element
        if element.HasField("exception"):
            raise RuntimeError(f"/{self.page} at {self.query} failed: {element.exception.message}")
        if not element.HasField("bidi_component"):
            return
        self._component, self._fragment = element.bidi_component.id, delta.fragment_id
        self._read(element.bidi_component.bytes)

    def _read(self, data: bytes) -> None:
        self.reply = orjson.loads(data.partition(b"\n")[0])
        if "needs" in self.reply:  # the server asks for a file
            return
        had, self._held, self.texts = self._held, {}, {}
        for key, (digest, *sent) in self.reply["pieces"].items():
            name, piece = key.split()[0], sent[0] if sent else had[digest]
            self.texts[name] = self.texts.get(name, "") + piece
            self._held[digest] = piece
        for orders in self.reply["orders"]:
            self.fields |= {name: text for name, (text, _) in orders["remembered"].items()}

    def sliders(self) -> dict[str, list[str]]:
        """Return the stops of each slider and handle in this scene."""
        return stops(f"./{self.reply['place'].replace('/', '?scene=')}")


@cache
def stops(href: str) -> dict[str, list[str]]:
    controls = recording.record(href).controls.values()
    return {c.name: [*map(typed.spell, c.stops)] for c in controls if isinstance(c, blocks.Slider)}


@asynccontextmanager
async def student(url: str) -> AsyncIterator[Session]:
    async with AsyncExitStack() as sockets:

        async def reach(path: str) -> ClientConnection:
            address = f"{url.replace('http', 'ws', 1)}/{path}"
            socket = connect(
                address, origin=Origin(url), max_size=None, proxy=None, open_timeout=60
            )
            return await sockets.enter_async_context(socket)

        shortcut = None
        with suppress(InvalidStatus):  # plain `streamlit run` has none
            shortcut = await reach(PATH)
        yield Session(await reach("_stcore/stream"), shortcut)
