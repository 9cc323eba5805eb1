"""Let only a few large files travel at once. On its way in, a file takes five times its size."""

import threading
import time

LARGE = 1_000_000  # bytes; a smaller file never waits
AT_ONCE = 3
PATIENCE = 15  # seconds, after which a file that has not come loses its turn

_changed = threading.Condition()
_ends: dict[str, float] = {}  # when each turn ends, by its file's stamp


def take(stamp: str, n_bytes: int) -> None:
    """Wait until this file may be asked for."""
    if n_bytes < LARGE:
        return
    with _changed:
        while True:
            now = time.monotonic()
            for other in [other for other, end in _ends.items() if end <= now]:
                del _ends[other]
            if stamp in _ends or len(_ends) < AT_ONCE:
                _ends[stamp] = now + PATIENCE
                return
            _changed.wait(min(_ends.values()) - now)


def give_back(stamp: str) -> None:
    """End this file's turn, if it has one."""
    with _changed:
        if _ends.pop(stamp, None):
            _changed.notify_all()
