"""Files and long pastes. The browser keeps each one, and sends it when it has to be read."""

import io
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from pe_core.ui import blocks
from pe_core.ui.page import current


class FileNeeded(Exception):
    """Ends a run, so that the surface can ask the browser for the upload that this names."""


@dataclass(frozen=True)
class Given:
    name: str  # the file's, or "Pasted text"; it is the user's text
    upload: blocks.Upload
    stamp: str  # new for each thing given
    n_bytes: int

    def read[Result](self, function: Callable[..., Result], *args: Any) -> Result:
        """Return `function(file, *args)`, or raise its ValueError. Only that is kept."""
        request, name = current.get().request, self.upload.name
        data, limit = request.files.get(name), self.upload.max_megabytes
        if (size := max(self.n_bytes, len(data or b"")) / 1e6) > limit:
            raise ValueError(f"It is {size:,.1f} MB, which is over the limit of {limit:g} MB.")
        asked = self.stamp, function.__code__, args
        if request.memory.get(name, [None])[0] != asked:
            if data is None:
                raise FileNeeded(name)
            try:
                request.memory[name] = asked, function(io.BytesIO(data), *args), None
            except ValueError as error:
                request.memory[name] = asked, None, str(error)  # a traceback would hold the file
        _, result, refusal = request.memory[name]
        if refusal is not None:
            raise ValueError(refusal)
        return result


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
