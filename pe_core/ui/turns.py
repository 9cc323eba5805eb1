"""Let only a few things happen at once, without letting a slow one hold up the rest."""

import threading
import time
from collections.abc import Hashable


class Turns:
    """So many turns at once. Each lapses after `patience` seconds if it is not given back."""

    def __init__(self, at_once: int, patience: float) -> None:
        self.at_once, self.patience = at_once, patience
        self.ends: dict[Hashable, float] = {}
        self._changed = threading.Condition()

    def take(self, name: Hashable) -> None:
        """Wait for a turn. Asking again under the same name keeps it."""
        with self._changed:
            while True:
                now = time.monotonic()
                self.ends = {other: end for other, end in self.ends.items() if end > now}
                if name in self.ends or len(self.ends) < self.at_once:
                    self.ends[name] = now + self.patience
                    return
                self._changed.wait(min(self.ends.values()) - now)

    def give_back(self, name: Hashable) -> None:
        with self._changed:
            if self.ends.pop(name, None):
                self._changed.notify()
