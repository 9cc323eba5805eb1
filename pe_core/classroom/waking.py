"""Wake the pages that show a room when the room changes.

A page that asked "anything new?" every second would cost as much as a page that changed. Here one
thread asks for all of them, which also hears of changes that another replica made.
"""

import threading
import time
from collections import Counter
from collections.abc import Callable, Hashable, Mapping
from typing import NamedTuple

from pe_core.classroom import rooms
from pe_core.classroom.stores import Store

TICK = 0.1  # seconds
# While the teacher drags a control, updates to the phones are spaced by this for each phone.
SECONDS_PER_PHONE = 0.01


class _Sleeper(NamedTuple):
    code: str
    seen: Mapping[str, str | None]
    wake: Callable[[], object]
    alarm: float


class Waker:
    def __init__(self, store: Store, clock: Callable[[], float] = time.monotonic) -> None:
        self._store, self._clock = store, clock
        self._lock = threading.Lock()
        self._sleepers: dict[Hashable, _Sleeper] = {}
        self._paused_until: dict[str, float] = {}

    def watch(
        self,
        who: Hashable,
        wake: Callable[[], object],
        code: str,
        seen: Mapping[str, str | None],
        seconds: float,
    ) -> None:
        """Call `wake` once: when the room differs from what was `seen`, or else after `seconds`."""
        with self._lock:
            self._sleepers[who] = _Sleeper(code, seen, wake, self._clock() + seconds)

    def _look(self, codes: set[str]) -> dict[str, dict[str, str]]:
        try:
            return {code: self._store.read(code) for code in codes}
        except ConnectionError:
            return {}  # the pages keep what they show

    def tick(self) -> None:
        with self._lock:
            sleepers = dict(self._sleepers)
        records = self._look({sleeper.code for sleeper in sleepers.values() if sleeper.seen})
        now = self._clock()
        self._paused_until = {code: end for code, end in self._paused_until.items() if end > now}
        followers: Counter[str] = Counter()
        for who, sleeper in sleepers.items():
            record = records.get(sleeper.code, sleeper.seen)
            changed = {key for key, value in sleeper.seen.items() if record.get(key) != value}
            if changed == {rooms.SETTINGS}:
                if sleeper.code in self._paused_until:
                    continue
                followers[sleeper.code] += 1
            if changed or now >= sleeper.alarm:
                with self._lock:
                    if self._sleepers.get(who) is not sleeper:
                        continue  # it has drawn itself again since
                    del self._sleepers[who]
                sleeper.wake()
        self._paused_until |= {code: now + n * SECONDS_PER_PHONE for code, n in followers.items()}

    def start(self) -> None:
        def run() -> None:
            while True:
                time.sleep(TICK)
                self.tick()

        threading.Thread(target=run, name="rooms", daemon=True).start()
