"""What a reader types or presses that stays out of the link. The browser holds it."""

import zlib
from collections.abc import Callable

from pe_core.ui import blocks
from pe_core.ui.page import current


def field_name(kind: str, *identity: object) -> str:
    """Return a name for a field that is the same in every process."""
    return f"{kind}_{zlib.crc32(repr(identity).encode()):x}"


def field(
    name: str,
    label: str,
    *,
    placeholder: str = "",
    lines: int = 1,
    limit: int = 1000,
    button: str = "",
) -> str:
    """Draw a text box, except on the projector, and return its text.

    Past `limit` characters, which may be up to 100,000, say so and return nothing.
    """
    page = current.get()
    if not page.presenting:
        page.add(blocks.Field(name, label, placeholder, lines, button))
    if len(text := page.recall(name)) <= limit:
        return text
    problem = f"That is too long: the limit is {limit:,} characters. It is not in use."
    page.add(blocks.Note(problem, "error"))
    return ""


def recall(name: str) -> str:
    """Return what the browser holds under `name`, or nothing."""
    return current.get().recall(name)


def remember(name: str, text: str, *, lasting: bool = False) -> None:
    """Have the browser hold `text` until the tab closes or, if `lasting`, for good."""
    current.get().orders.remembered[name] = text, lasting


def address() -> str:
    """Return the app's own address as this reader reaches it, ending in a slash."""
    return recall("address")


def pressed(name: str) -> str | None:
    """Return the value of the button `name` if it was just pressed.

    A press whose answer was lost comes again, so doing it twice must be harmless.
    """
    return current.get().request.presses.get(name)


def button(name: str, label: str) -> bool:
    """Draw a button, and return whether it was just pressed."""
    current.get().add(blocks.Button(name, label))
    return pressed(name) is not None


def download(label: str, filename: str, make: Callable[[], bytes]) -> None:
    """Draw a button that saves what `make` returns."""
    if button(field_name("download", label, filename), label):
        current.get().orders.download = filename, make()


def unshared() -> None:
    """Keep this result from other readers: it depends on more than the request."""
    current.get().caching.shared = False
