"""The Playground's three budgets: python -m benchmarks.playground [--seconds N]

An edit repaints in under 150 ms, the largest training run costs under 50 ms of CPU, and a class
of 100 keeps p95 under 250 ms. Every formula is new, so no student gets another's result.
"""

import argparse
import asyncio
import random
import statistics
import time
from functools import partial

from threadpoolctl import threadpool_limits

from benchmarks.classroom import crowd, report
from benchmarks.session import Session
from benchmarks.stopwatch import Tab, median
from pe_core.analysis import designs
from pe_core.lessons.playground import maths
from tests import harness
from tests.harness import Server, scenes

CLASS = 100


def training() -> None:
    encodings: dict[str, maths.Encoding] = {"sinusoid": designs.sinusoid, "RoPE": "rope"}
    for name, encoding in encodings.items():
        costs = []
        for seed in range(21):
            start = time.process_time()
            maths.trial(encoding, "half", maths.WIDEST, seed=seed, film=True)
            costs.append(1e3 * (time.process_time() - start))
        middle, worst = statistics.median(costs), max(costs)
        print(f"largest training run, {name}: {middle:.0f} ms CPU, worst {worst:.0f}")


def edits(server: Server) -> None:
    """Time each key press that makes a new, valid formula."""
    with harness.chromium() as browser:
        for settings in ["scene=invent", "length=256&width=64", "scene=train", "scene=challenges"]:
            tab = Tab(browser, server)
            tab.load(f"Playground?{settings}&even=sin(pos/2^i)/1.")
            tab.page.locator(".st-key-even input").focus()
            tab.page.keyboard.press("End")
            costs = [tab.time(partial(tab.page.keyboard.press, key)) for key in "314159265"]
            print(f"an edit, {settings:20} {median(costs)}")
            tab.page.close()


async def classroom(server: Server, label: str, hrefs: list[str], seconds: float) -> None:
    """Every 2 seconds, each student changes the formula or moves the built head's slider."""
    waits: list[float] = []
    end = time.monotonic() + 10 + seconds

    async def lesson(session: Session, rng: random.Random) -> None:
        await session.open(rng.choice(hrefs))
        due = time.monotonic()
        while (due := max(due + 2, time.monotonic())) < end:
            await asyncio.sleep(due - time.monotonic())
            number = f"{rng.uniform(1, 9):.6f}"
            if session.query["scene"] == "head":
                update = await session.move("sharpness", number)
            else:
                update = await session.move("even", f"sin(pos / {number}^i)")
            waits.append(update.seconds)

    cpu = server.cpu_seconds()
    await crowd(server.url, CLASS, lesson, arrive_within=10)
    each = 1e3 * (server.cpu_seconds() - cpu) / (len(waits) + CLASS)
    report(f"{CLASS} students {label}", waits, f", {each:.1f} ms CPU an update")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seconds", type=float, default=30, help="of each classroom load")
    seconds = parser.parse_args().seconds
    with threadpool_limits(1):  # as in the app
        training()
    with harness.serve() as server:
        edits(server)
        asyncio.run(classroom(server, "over the four scenes", scenes("Playground"), seconds))
        asyncio.run(classroom(server, "all training", ["./Playground?scene=train"], seconds))


if __name__ == "__main__":
    main()
