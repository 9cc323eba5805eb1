"""Let only a few things happen at once, without letting a slow one hold up the rest."""

import threading
import time
from bisect import insort
from collections.abc import Hashable
from operator import itemgetter


class Turns:
    """So many turns at once, first come first served. Each lapses after `patience` seconds."""

    def __init__(self, at_once: int, patience: float) -> None:
        self.at_once, self.patience = at_once, patience
        self.ends: dict[Hashable, float] = {}
        self.queue: list[tuple[float, threading.Condition]] = []  # by when each is due
        self._lock = threading.Lock()

    def take(self, name: Hashable, *, lets_pass: float = 0) -> None:
        """Wait for a turn, behind those who ask within the next `lets_pass` seconds.

        Asking again under the same name keeps a turn.
        """
        call = threading.Condition(self._lock)
        with call:
            insort(self.queue, place := (time.monotonic() + lets_pass, call), key=itemgetter(0))
            while True:
                now, is_next = time.monotonic(), self.queue[0] is place
                self.ends = {other: end for other, end in self.ends.items() if end > now}
                if name in self.ends or (is_next and len(self.ends) < self.at_once):
                    break
                call.wait(min(self.ends.values()) - now if is_next else None)
            self.queue.remove(place)
            self.ends[name] = now + self.patience
            self._call_next()

    def give_back(self, name: Hashable) -> None:
        with self._lock:
            self.ends.pop(name, None)
            self._call_next()

    def _call_next(self) -> None:
        if self.queue:
            self.queue[0][1].notify()
