"""A real server and a real browser, for the benchmarks and the browser tests."""

import asyncio
import os
import shutil
import socket
import subprocess
import sys
import tempfile
import threading
import time
import urllib.request
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any, NamedTuple
from urllib.parse import urlsplit

import psutil
from playwright.sync_api import Browser, Page, sync_playwright

from pe_core.ui import recording

PAGES = list(recording.pages())
ROOT = Path(__file__).parent.parent
APP = (sys.executable, "-m", "pe_core")
PLAIN = (sys.executable, "-m", "streamlit", "run", "app.py", "--server.address=127.0.0.1")
CHROMIUM = (
    os.environ.get("CHROMIUM") or shutil.which("chromium") or shutil.which("chromium-browser")
)
# Chromium draws its own toolbar as a web page, which takes a second of CPU for each new profile.
# This list replaces Playwright's, so it repeats the parts of that which keep a browser quiet.
UNWANTED = (
    *("InitialWebUI", "PreloadTopChromeWebUI", "WebUIReloadButton", "WebUIOmniboxPopup"),
    *("WebUIOmniboxAimPopup", "WebUIOmniboxFullPopup", "AimEnabled", "LensOverlay", "MediaRouter"),
    *("HttpsUpgrades", "HttpsFirstBalancedModeAutoEnable", "PaintHolding", "OptimizationHints"),
    *("NetworkTimeServiceQuerying", "PreconnectToSearch", "DestroyProfileOnBrowserClose"),
)


class Server(NamedTuple):
    url: str
    process: psutil.Process

    def cpu_seconds(self) -> float:
        return float(sum(self.process.cpu_times()[:2]))


def free_port() -> int:
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        return probe.getsockname()[1]


@contextmanager
def serve(
    *flags: str,
    command: Sequence[str] = APP,
    cwd: Path = ROOT,
    port: int = 0,
    path: str = "",
    stdout: Any = subprocess.DEVNULL,
) -> Iterator[Server]:
    """Run a fresh server on loopback, under the base path `path`. No page has been asked for."""
    port = port or free_port()
    url = f"http://127.0.0.1:{port}/{path}".rstrip("/")
    options = [f"--server.port={port}", f"--server.baseUrlPath={path}", "--logger.level=warning"]
    env = os.environ | {"PYTHONPATH": str(cwd)} if (cwd / "pe_core").is_dir() else None
    process = subprocess.Popen([*command, *options, *flags], cwd=cwd, stdout=stdout, env=env)
    try:
        wait_for(f"{url}/_stcore/health")
        yield Server(url, psutil.Process(process.pid))
    finally:
        process.kill()
        process.wait()


@contextmanager
def distant(url: str, round_trip: float) -> Iterator[str]:
    """Give the address of a relay to the server at `url` that adds `round_trip` seconds."""
    address, port, loop = urlsplit(url), free_port(), asyncio.new_event_loop()

    async def carry(source: asyncio.StreamReader, sink: asyncio.StreamWriter) -> None:
        with suppress(ConnectionError):
            while data := await source.read(2**16):
                loop.call_later(round_trip / 2, sink.write, data)
        loop.call_later(round_trip / 2, sink.close)

    async def connect(reader: asyncio.StreamReader, writer: asyncio.StreamWriter) -> None:
        far_reader, far_writer = await asyncio.open_connection("127.0.0.1", address.port)
        await asyncio.gather(carry(reader, far_writer), carry(far_reader, writer))

    threading.Thread(target=loop.run_forever, daemon=True).start()
    listening = asyncio.start_server(connect, "127.0.0.1", port)
    server = asyncio.run_coroutine_threadsafe(listening, loop).result()
    try:
        yield f"http://127.0.0.1:{port}{address.path}"
    finally:
        loop.call_soon_threadsafe(server.close)


def wait_for(url: str) -> None:
    for _ in range(600):
        try:
            urllib.request.urlopen(url, timeout=5).close()
            return
        except OSError:
            time.sleep(0.1)
    raise TimeoutError(f"nothing answers at {url}")


@contextmanager
def checkout(commit: str) -> Iterator[Path]:
    """Unpack another commit of this project, to measure it in the same run."""
    with tempfile.TemporaryDirectory() as folder:
        archive = Path(folder, "commit.zip")
        subprocess.run(["git", "archive", "-o", archive, commit], cwd=ROOT, check=True)
        shutil.unpack_archive(archive, folder)
        yield Path(folder)


def versions(against: str | None) -> Iterator[tuple[str, Path]]:
    """Yield the name and folder of this project, and of the commit `against` if there is one."""
    yield "this", ROOT
    if against:
        with checkout(against) as folder:
            yield against, folder


@contextmanager
def chromium() -> Iterator[Browser]:
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(
            executable_path=CHROMIUM, args=[f"--disable-features={','.join(UNWANTED)}"]
        )


SETTLED = """(() => {
  const root = document.documentElement;
  const drawn = document.querySelector("[data-test-script-state=notRunning]")
    && document.querySelector(".pe-slot-header") && !root.hasAttribute("data-busy")
    && !document.querySelector("[data-stale=true], .pe-chart-holder:not([data-drawn])")
    && [...document.querySelectorAll(".pe-slot .math")].every((math) => math.latex !== undefined);
  window.calm = drawn || document.querySelector("[data-testid=stException]")
    ? (window.calm ?? 0) + 1 : 0;
  return window.calm > 3 && !(window.calm = 0);
})()"""
FOLLOW = """(href) => {
  const link = Object.assign(document.createElement("a"), { href });
  document.body.append(link);
  link.click();
  link.remove();
}"""


def settle(page: Page) -> None:
    """Wait until the app has drawn what the URL names and nothing has changed for a moment."""
    page.wait_for_function(f"() => {SETTLED}", polling=40, timeout=60_000)


def go(page: Page, href: str) -> None:
    """Move within the app as its own links do, without loading it afresh."""
    page.evaluate(FOLLOW, href)
    settle(page)


def thumb(page: Page, name: str) -> tuple[float, float]:
    """Return where a slider's thumb is on screen."""
    x, y = page.locator(f".st-key-{name} input[type=range]").evaluate(
        """(input) => {
          // Streamlit's own slider, as in the baseline, keeps its input inside its thumb.
          const thumb = input.closest(".pe-slider") ? 18 : Infinity;
          const box = input.getBoundingClientRect();
          const along = (input.value / input.max - 0.5) * Math.max(box.width - thumb, 0);
          return [box.x + box.width / 2 + (along || 0), box.y + box.height / 2];
        }"""
    )
    return x, y


def scenes(page: str) -> list[str]:
    """Return a link to each scene of a page."""
    names = recording.record(f"/{page}").scenes
    return [f"./{page}?scene={name}" for name in names] or [f"./{page}"]


def all_scenes() -> list[str]:
    return [href for page in PAGES for href in scenes(page)]
