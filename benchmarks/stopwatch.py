"""Time one input in a real browser: to the repaint, in bytes received, and in server CPU."""

import statistics
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any, NamedTuple

from playwright.sync_api import Browser

from tests import harness
from tests.harness import Server

SCRIPT = Path(__file__).with_suffix(".js").read_text(encoding="utf-8")
ROUND_TRIP = 0.15


class Cost(NamedTuple):
    ms: float
    kb: float
    cpu_ms: float

    def __str__(self) -> str:
        return f"{self.ms:6.0f} ms {self.kb:7.1f} kB {self.cpu_ms:5.0f} ms CPU"


def median(costs: Iterable[Cost]) -> Cost:
    return Cost(*map(statistics.median, zip(*costs, strict=True)))


@contextmanager
def serve(*, far: bool) -> Iterator[Server]:
    """Run a fresh server, at a distance if it is `far`."""
    with harness.serve() as server, harness.distant(server.url, ROUND_TRIP) as url:
        yield server._replace(url=url) if far else server


class Tab:
    """A 1280x720 tab in a new browser profile."""

    def __init__(self, browser: Browser, server: Server) -> None:
        self.server = server
        self.page = browser.new_page(viewport={"width": 1280, "height": 720})
        # Counted in the page: watching through the debugger would slow large messages down.
        self.page.add_init_script(
            """window.received = 0;
            window.WebSocket = class extends WebSocket {
              constructor(...given) {
                super(...given);
                this.addEventListener("message", ({ data }) => (received += data.byteLength));
              }
            };"""
        )

    def load(self, path: str) -> float:
        """Load a page that has a chart, and return the kB that it took."""
        self.page.goto(f"{self.server.url}/{path}")
        self.page.wait_for_selector(".main-svg")
        self.page.wait_for_timeout(1500)
        self.page.evaluate(SCRIPT)
        return self.page.evaluate(
            "performance.getEntries().reduce((n, e) => n + (e.transferSize ?? 0), received) / 1e3"
        )

    def time(self, act: Callable[[], Any], *, quiet_ms: int = 120) -> Cost:
        received, cpu = self.page.evaluate("received"), self.server.cpu_seconds()
        act()
        self.page.wait_for_function(
            """([before, quiet]) => (received > before || performance.now() - watch.start > 2000)
              && document.querySelector("[data-test-script-state=notRunning]")
              && !document.querySelector("[data-busy], .pe-chart-holder:not([data-drawn])")
              && performance.now() - watch.touched > quiet
              && performance.now() - (watch.painted || watch.start + 3 * quiet) > quiet""",
            arg=[received, quiet_ms],
            polling=40,
        )
        ms, now = self.page.evaluate("[watch.painted && watch.painted - watch.start, received]")
        return Cost(ms, (now - received) / 1e3, (self.server.cpu_seconds() - cpu) * 1e3)

    def follow(self, href: str) -> Cost:
        """Time a link within the app."""
        click = f"(href) => (dispatchEvent(new Event('pointerup')), ({harness.FOLLOW})(href))"
        return self.time(lambda: self.page.evaluate(click, href))

    def press(self, name: str, key: str, *, quiet_ms: int = 120) -> Cost:
        """Time one key press on a slider. 0 ms means that it changed nothing in the scene."""
        self.page.locator(f".st-key-{name} input[type=range]").focus()
        return self.time(lambda: self.page.keyboard.press(key), quiet_ms=quiet_ms)
