"""Files and long pastes. The browser keeps each one, and sends it when it has to be read."""

import io
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from pe_core.ui import blocks
from pe_core.ui.page import current


class FileNeeded(Exception):
    """Ends a run, to ask the browser for a piece of an upload: its name, then any bytes to skip."""


@dataclass(frozen=True)
class Given:
    name: str  # the file's, or "Pasted text"; it is the user's text
    upload: blocks.Upload
    stamp: str  # new for each thing given
    n_bytes: int

    def read[Result](self, function: Callable[..., Result], *args: Any) -> Result:
        """Return `function(file, *args)`, or raise its ValueError. Only that is kept."""
        request, name = current.get().request, self.upload.name
        self._check_size(self.n_bytes)
        asked = self.stamp, function.__code__, args
        if request.memory.get(name, [None])[0] != asked:
            file = self._gathered()
            try:
                request.memory[name] = asked, function(file, *args), None
            except ValueError as error:
                request.memory[name] = asked, None, str(error)  # a traceback would hold the file
        _, result, refusal = request.memory[name]
        if refusal is not None:
            raise ValueError(refusal)
        return result

    def _gathered(self) -> io.BytesIO:
        """Return the file once all of it has come. Sent whole, it would be copied five times."""
        request, name = current.get().request, self.upload.name
        stamp, file = request.memory.pop(f"{name} so far", ("", None))
        if stamp != self.stamp:
            file = io.BytesIO()

        def wanted() -> str:
            return f"{name} {file.tell()}" if file.tell() else name

        if (piece := request.files.get(wanted())) is not None:
            file.write(piece)
            self._check_size(file.tell())
            if not piece or file.tell() >= self.n_bytes:
                file.seek(0)
                return file
        request.memory[f"{name} so far"] = self.stamp, file
        raise FileNeeded(wanted())

    def _check_size(self, n_bytes: int) -> None:
        if (size := n_bytes / 1e6) > (limit := self.upload.max_megabytes):
            raise ValueError(f"It is {size:,.1f} MB, which is over the limit of {limit:g} MB.")


def upload(name: str, label: str, *, max_megabytes: float, paste: str = "") -> Given | None:
    """Offer to take a file, except on the projector, and return the last one given.

    `paste` is the label of a box that takes text as well. `pressed(name)` says that one is new.
    """
    page, block = current.get(), blocks.Upload(name, label, paste, max_megabytes)
    if not page.presenting:
        page.add(block)
    match page.recall(f"given_{name}").split(" ", 2):
        case [stamp, size, filename] if size.isdecimal():
            return Given(filename[:100], block, stamp, int(size))
    return None
