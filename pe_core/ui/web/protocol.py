"""What the browser and the server send each other. scripts/protocol.py makes JavaScript's copy."""

from collections.abc import Mapping
from typing import NotRequired, TypedDict


class Request(TypedDict):
    id: str
    action: str  # the id of the first request to carry these presses; empty for a slider's move
    query: Mapping[str, str]
    fields: Mapping[str, str]
    presses: Mapping[str, str]
    files: dict[str, str]  # in base64
    page: NotRequired[str]  # in a request that takes the shortcut
    have: list[str]  # the digests of pieces that need not be sent


class Orders(TypedDict):
    """What the browser is to do besides drawing: see `page.Orders`."""

    amended: Mapping[str, str]
    remembered: Mapping[str, tuple[str, bool]]
    destination: str
    replaces: bool
    filename: str  # to save the bytes that follow the reply under


class Layout(TypedDict):
    place: str  # a new one starts at the top of the screen
    slots: list[str]
    own: list[str]  # the slots that are not placed among Streamlit's own elements
    looks: Mapping[str, bool]  # classes of the root element
    stateless: str | None  # the page's name, if it keeps nothing on the server: see shortcut.py
    reads: list[str]  # the fields that the page depends on


class Reply(Layout):
    id: str | None  # None as a page opens, when the server knows its address alone
    opened: float  # when that was
    query: Mapping[str, str]
    crowded: bool  # other students were waiting for the server
    pieces: Mapping[str, list[str]]  # as "scene 0", "scene 1": a digest, then any text to send
    orders: list[Orders]  # all that this request has led to: Streamlit may skip a reply
    needs: NotRequired[str]  # an upload to send; such a reply has no layout
    problem: NotRequired[str]
