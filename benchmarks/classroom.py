"""A hall of 300 against one server process: python -m benchmarks.classroom [--soak MINUTES]

Every loop is bounded in time, and all traffic stays on loopback.
"""

import argparse
import asyncio
import random
import subprocess
import sys
import time
import urllib.request
from collections.abc import Awaitable, Callable
from concurrent.futures import ThreadPoolExecutor

import numpy as np

from benchmarks.session import Session, student
from tests import harness
from tests.harness import Server, all_scenes

CLASS = 300
Lesson = Callable[[Session, random.Random], Awaitable[None]]


def report(label: str, seconds: list[float], note: str = "") -> None:
    p50, p95, worst = np.percentile(seconds, [50, 95, 100]) * 1e3
    print(
        f"{label}: n={len(seconds)}, p50 {p50:.0f} ms, p95 {p95:.0f} ms, worst {worst:.0f} ms{note}"
    )


def megabytes(server: Server) -> float:
    return float(server.process.memory_info().rss / 1e6)


async def nudge(session: Session, rng: random.Random) -> float:
    """Move a slider at random, to any of its stops, and return how long the answer took."""
    if not (sliders := session.sliders()):
        return (await session.ask()).seconds
    name = rng.choice(sorted(sliders))
    return (await session.move(name, rng.choice(sliders[name]))).seconds


async def crowd(url: str, size: int, lesson: Lesson, *, arrive_within: float) -> None:
    """Run `lesson` for each student. Any failure ends the benchmark with its traceback."""

    async def one(number: int) -> None:
        rng = random.Random(number)
        await asyncio.sleep(rng.uniform(0, arrive_within))
        async with student(url) as session:
            await lesson(session, rng)

    await asyncio.gather(*map(one, range(size)))


async def steady(
    server: Server, label: str, hrefs: list[str], seconds: float, size: int, *, wander: float = 0
) -> None:
    """Everyone moves a slider every 2 seconds, or changes scene with the chance `wander`."""
    waits: list[float] = []
    end = time.monotonic() + 10 + seconds

    async def lesson(session: Session, rng: random.Random) -> None:
        await session.open(rng.choice(hrefs))
        due = time.monotonic()
        while (due := due + 2) < end:
            await asyncio.sleep(due - time.monotonic())
            if rng.random() < wander:
                waits.append((await session.open(rng.choice(hrefs))).seconds)
            else:
                waits.append(await nudge(session, rng))
            due = max(due, time.monotonic() - 2)

    cpu = server.cpu_seconds()
    await crowd(server.url, size, lesson, arrive_within=10)
    each = (server.cpu_seconds() - cpu) / (len(waits) + size) * 1e3
    report(label, waits, f", {each:.1f} ms CPU an update, {megabytes(server):.0f} MB")


def first_visit_files(server: Server) -> list[str]:
    with harness.chromium() as browser:
        page, urls = browser.new_page(), []
        page.on("request", lambda request: urls.append(request.url))
        page.goto(server.url)
        harness.settle(page)
    return [url for url in urls if url.startswith(server.url)]


def fetch(url: str) -> None:
    request = urllib.request.Request(url, headers={"Accept-Encoding": "gzip"})
    with urllib.request.urlopen(request, timeout=60) as response:
        response.read()


async def join(server: Server, files: list[str]) -> None:
    """Everyone arrives within 30 seconds with an empty cache, and fetches what Chromium did."""
    waits: list[float] = []
    loop = asyncio.get_running_loop()

    async def download(urls: list[str]) -> None:
        with ThreadPoolExecutor(6) as connections:  # a browser's limit for one host
            await asyncio.gather(*(loop.run_in_executor(connections, fetch, url) for url in urls))

    async def lesson(session: Session, rng: random.Random) -> None:
        start = time.monotonic()
        await download([url for url in files if "/component/" not in url])
        await session.open("./")
        await download([url for url in files if "/component/" in url])
        waits.append(time.monotonic() - start)

    await crowd(server.url, CLASS, lesson, arrive_within=30)
    report(f"joining, {len(files)} files each", waits, f", {megabytes(server):.0f} MB")


async def hogs(server: Server) -> None:
    """Thirty drag without pause while one more student asks now and then."""
    waits: list[float] = []
    end = time.monotonic() + 20

    async def drag(session: Session, rng: random.Random) -> None:
        await session.open("./")
        while time.monotonic() < end:
            await nudge(session, rng)

    async def ask(session: Session, rng: random.Random) -> None:
        session.cold = True  # or it would be given the replies of the dragger who has its seed
        await session.open("./")
        while time.monotonic() < end - 1:
            await asyncio.sleep(0.5)
            waits.append(await nudge(session, rng))

    await asyncio.gather(
        crowd(server.url, 30, drag, arrive_within=1), crowd(server.url, 1, ask, arrive_within=0)
    )
    report("one student beside 30 who drag", waits)


async def soak(server: Server, hrefs: list[str], minutes: int, size: int) -> None:
    running = asyncio.create_task(steady(server, "soak", hrefs, 60 * minutes, size, wander=0.15))
    while not running.done():
        seen = []
        for _ in range(240):
            await asyncio.wait([running], timeout=0.25)
            seen.append(megabytes(server))
        print(f"  memory: median {np.median(seen):.0f} MB, peak {max(seen):.0f} MB", flush=True)
    await running


# Another commit's own student speaks to its server, so this runs in that commit's folder.
LARGEST_HALL = """
import asyncio, sys
from benchmarks.classroom import harness, hogs, steady
for size in map(int, sys.argv[2:]):
    with harness.serve(command=getattr(harness, sys.argv[1])) as server:
        asyncio.run(steady(server, f"{size} on the Explorer", ["./"], 20, size))
with harness.serve(command=getattr(harness, sys.argv[1])) as server:
    asyncio.run(hogs(server))
"""


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--soak", type=int, metavar="MINUTES", help="run the soak alone")
    parser.add_argument("--students", type=int, nargs="+", default=[CLASS], help="sizes to try")
    parser.add_argument("--against", metavar="COMMIT", help="measure this commit too")
    parser.add_argument("--plain", action="store_true", help="under `streamlit run`, as on Cloud")
    options = parser.parse_args()
    with harness.serve(command=harness.PLAIN if options.plain else harness.APP) as server:
        if options.soak:
            asyncio.run(soak(server, all_scenes(), options.soak, options.students[0]))
            return
        asyncio.run(join(server, first_visit_files(server)))
        asyncio.run(steady(server, "over all pages", all_scenes(), 30, options.students[0]))
    for label, folder in harness.versions(options.against):
        print(label, flush=True)
        given = ["PLAIN" if options.plain else "APP", *map(str, options.students)]
        subprocess.run([sys.executable, "-c", LARGEST_HALL, *given], cwd=folder, check=True)


if __name__ == "__main__":
    main()
