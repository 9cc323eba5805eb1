"""Searches, handouts and checks in a real browser, near and far: python -m benchmarks.tasks

The first time includes whatever the server has to load for it.
"""

import io
import uuid
from collections.abc import Callable
from functools import partial
from urllib.parse import urlencode

import numpy as np
from playwright.sync_api import FilePayload

from benchmarks.check import sinusoid
from benchmarks.stopwatch import Cost, Tab, median, serve
from tests import harness

REPEATS = 4


def link(tab: Tab, page: str, **query: str) -> Cost:
    harness.go(tab.page, f"./{page}")
    return tab.follow(f"./{page}?{urlencode(query)}")


def upload(tab: Tab, *, n_pos: int, save: Callable[..., None], base: float = 10_000) -> Cost:
    file = io.BytesIO()
    save(file, sinusoid(n_pos, base))
    for href in ["./", "./Check_my_table"]:
        harness.go(tab.page, href)
    box = tab.page.locator("#file_table")
    box.evaluate("(box) => (box.oninput = () => dispatchEvent(new Event('pointerup')))")
    given = FilePayload(name=str(uuid.uuid4()), mimeType="", buffer=file.getvalue())
    return tab.time(partial(box.set_input_files, given))


LONG_SEARCH = "why does the dot product of two rotated rows depend on their offset alone " * 2
TASKS: dict[str, Callable[[Tab], Cost]] = {
    "search, one word": partial(link, page="Course", find="rotation"),
    "search, 28 words": partial(link, page="Course", find=LONG_SEARCH),
    "handout, 15 minutes": partial(link, page="Teach", scene="handout", of="short"),
    "handout, 75 minutes": partial(link, page="Teach", scene="handout", of="long"),
    "check, 32 kB .npy": partial(upload, n_pos=16, save=np.save),
    "check, 10 MB .npy": partial(upload, n_pos=5_000, save=np.save),
    "check, 10 MB .npy with a mistake": partial(upload, n_pos=5_000, save=np.save, base=1e8),
    "check, 10 MB of text": partial(upload, n_pos=800, save=np.savetxt),
}


def main() -> None:
    with harness.chromium() as browser:
        for far in (False, True):
            with serve(far=far) as server:
                for name, task in TASKS.items():
                    tab = Tab(browser, server)
                    tab.load("")
                    first, *later = (task(tab) for _ in range(REPEATS))
                    where = "far" if far else "near"
                    print(f"{where:5}{name:33} first {first}, then {median(later)}", flush=True)
                    tab.page.context.close()


if __name__ == "__main__":
    main()
