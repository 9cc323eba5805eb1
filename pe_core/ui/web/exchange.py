"""One reader's requests and the replies to them, whichever way they travel. No Streamlit."""

import base64
import hashlib
import re
import time
from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

import orjson

from pe_core.ui.page import Orders, Request, Sleep
from pe_core.ui.uploads import FileNeeded
from pe_core.ui.web import protocol, replies

DRAG_GAP = 0.4  # seconds; one who asks again sooner is dragging, and lets others go first
# A piece ends where a tag or an object begins, so a change in one seldom moves the next one's ends.
PIECE = re.compile(r".{1,300}[^<{]*|^$", re.DOTALL)


@dataclass
class Exchange:
    """One request. A page that is woken answers it again, with news."""

    id: str | None
    request: Request  # as the browser would make it now
    action: str = ""
    have: Collection[str] = ()
    orders: list[protocol.Orders] = field(default_factory=list)  # the browser obeys each once
    download: bytes = b""
    is_over: bool = False  # once there is a newer request

    def note(self, orders: Orders) -> None:
        """Add a reply's orders to those of earlier replies."""
        filename, self.download = orders.download or ("", self.download)
        self.request = replace(self.request, presses={})
        if orders != Orders():
            self.add(
                protocol.Orders(
                    amended=orders.amended,
                    remembered=orders.remembered,
                    destination=orders.destination,
                    replaces=orders.replaces,
                    filename=filename,
                )
            )

    def add(self, orders: protocol.Orders) -> None:
        """Send these orders with every reply, and go on as if the browser had obeyed them."""
        self.orders.append(orders)
        query = {**self.request.query, **orders["amended"]}
        kept = {name: text for name, (text, _) in orders["remembered"].items()}
        self.request = replace(
            self.request,
            query={name: text for name, text in query.items() if text},
            fields={**self.request.fields, **kept},
            presses={},
        )


@dataclass
class Reader:
    """What the server keeps between one reader's requests."""

    exchange: Exchange = field(default_factory=lambda: Exchange(None, Request()))
    opened: float = 0
    acted: tuple[str, Sequence[protocol.Orders]] = "", ()  # the last action, and what it led to
    answered: float = 0
    memory: dict[str, Any] = field(default_factory=dict)

    def open(self, query: Mapping[str, str]) -> None:
        """Begin a page, of which the address alone is known."""
        self.opened = time.time()
        self._begin(Exchange(None, Request(_texts(query), memory=self.memory)))

    def take(self, sent: protocol.Request, origin: str) -> None:
        """Begin on the browser's request."""
        query, fields, presses = map(_texts, (sent["query"], sent["fields"], sent["presses"]))
        # Streamlit would keep the files with the request, so they are taken out of it.
        files = {name: base64.b64decode(sent["files"].pop(name)) for name in list(sent["files"])}
        request = Request(query, fields, presses, files, self.memory, origin=origin)
        self._begin(Exchange(sent["id"], request, sent.get("action", ""), set(sent["have"])))
        action, orders = self.acted
        if action and action == self.exchange.action:  # its reply was lost on the way
            self.exchange.request = replace(request, presses={})
            for earlier in orders:
                self.exchange.add(earlier)

    def _begin(self, exchange: Exchange) -> None:
        self.exchange.is_over, self.exchange = True, exchange

    def answer(
        self, file: Path, place: Callable[[str], None] | None = None
    ) -> tuple[dict[str, Any], Sleep | None]:
        """Return a `protocol.Reply`, and any wish to be woken. `place` is as in `replies`."""
        exchange, request = self.exchange, self.exchange.request
        head: dict[str, Any] = {"id": exchange.id, "opened": self.opened, "query": request.query}
        is_dragging = not request.presses and time.monotonic() - self.answered < DRAG_GAP
        try:
            if place:
                reply = replies.answer_in_places(file, request, place)
            else:
                reply = replies.answer(file, request, patience=DRAG_GAP * is_dragging)
        except FileNeeded as needed:
            return head | {"needs": str(needed)}, None
        finally:
            request.files.clear()
            self.answered = time.monotonic()
        exchange.note(reply.orders)
        if request.presses and not exchange.download:
            self.acted = exchange.action, list(exchange.orders)
        head["pieces"] = dict(cut(reply.texts, exchange.have))
        head |= {"orders": exchange.orders, "crowded": replies.is_crowded()}
        return head | reply.layout, reply.sleep

    def pack(self, reply: Mapping[str, Any], *, again: bool = False) -> bytes:
        """Return a reply and any file as they travel. The file is kept if it may go `again`."""
        data = orjson.dumps(reply) + b"\n" + self.exchange.download
        if not again:
            self.exchange.download = b""
        return data


def cut(texts: Mapping[str, str], have: Collection[str]) -> Iterator[tuple[str, list[str]]]:
    """Yield the pieces of each text. Of those that the browser has, the digest is enough."""
    for name, text in texts.items():
        for number, piece in enumerate(PIECE.findall(text)):
            digest = hashlib.sha1(piece.encode(), usedforsecurity=False).hexdigest()[:12]
            yield f"{name} {number}", [digest] if digest in have else [digest, piece]


def _texts(values: Mapping[str, Any]) -> dict[str, str]:
    # JavaScript can cut an emoji in two, and half of one cannot be sent back.
    whole = {name: str(text).encode(errors="replace").decode() for name, text in values.items()}
    return {name: text for name, text in whole.items() if not name.startswith("embed")}
