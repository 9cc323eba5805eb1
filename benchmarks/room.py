"""A live room of 300 phones against one server process: python -m benchmarks.room [--phones N]

The phones speak the browser's protocol, on loopback, and draw nothing. It exits with 1 on a miss.
"""

import argparse
import asyncio
import random
import re
import sys
import time
from collections.abc import Callable
from contextlib import AsyncExitStack

from benchmarks.classroom import megabytes, report
from benchmarks.session import Session, student
from pe_core.classroom import plans, shows
from pe_core.classroom.screens import scenes
from tests import harness
from tests.harness import Server

SLIDE_SECONDS, VOTE_SECONDS, IDLE_CORES = 3, 5, 0.1
IDLE_SECONDS = 20


def find(pattern: str, session: Session) -> str:
    found = re.search(pattern, session.texts["header"] + session.texts["scene"])
    return found[1] if found else ""


async def until(session: Session, is_shown: Callable[[Session], object]) -> float:
    """Wait, sending nothing, until the server has brought the page there. Return the time."""
    async with asyncio.timeout(60):
        while not is_shown(session):
            await session.listen()
    return time.monotonic()


async def press(teacher: Session, presses: dict[str, str]) -> None:
    await teacher.ask(presses)
    while link := "".join(orders["destination"] for orders in teacher.reply["orders"]):
        await teacher.open(link)


async def step(teacher: Session, phones: list[Session], show: shows.Show) -> list[float]:
    """Press the clicker, and return how long each phone took to show that step."""
    picture = show.step == shows.PICTURE

    def is_there(phone: Session) -> bool:
        asks = bool(find(r'data-field="(vote_[^"]+)"', phone))
        place = find(r"slide (\d+) of", phone), asks, "chart_0" in phone.texts
        return place == (f"{show.number}", show.step == shows.ASK, picture)

    start = time.monotonic()
    clicked = press(teacher, {"move": find(r'value="(\d+ forward)"', teacher)})
    _, times = await asyncio.gather(clicked, asyncio.gather(*(until(p, is_there) for p in phones)))
    return [shown - start for shown in times]


async def vote(teacher: Session, phones: list[Session]) -> tuple[list[float], float]:
    """Have every phone vote within 5 s. Return the waits, and when the teacher had them all."""

    async def one(number: int, phone: Session) -> float:
        await asyncio.sleep(random.Random(number).uniform(0, VOTE_SECONDS))
        phone.fields[find(r'data-field="(vote_[^"]+)"', phone)] = f"{1 + number % 2}"
        return (await phone.ask()).seconds

    start = time.monotonic()
    counted = until(teacher, lambda t: find(r"<b>(\d+)</b> of", t) == f"{len(phones)}")
    end, waits = await asyncio.gather(
        counted, asyncio.gather(*map(one, range(len(phones)), phones, strict=True))
    )
    return waits, end - start


async def teach(server: Server, size: int) -> bool:
    async with AsyncExitStack() as stack:

        async def arrive(link: str) -> Session:
            session = await stack.enter_async_context(student(server.url))
            session.fields["address"] = f"{server.url}/"
            await session.open(link)
            return session

        teacher = await arrive("./Teach")
        await press(teacher, {"start": ""})
        phones = [await arrive(f"./Join?room={teacher.query['room']}") for _ in range(size)]
        await until(teacher, lambda t: find(r"<b>([\d,]+) phone", t) == f"{size:,}")

        cpu = server.cpu_seconds()
        await asyncio.sleep(IDLE_SECONDS)
        idle = (server.cpu_seconds() - cpu) / IDLE_SECONDS
        print(f"An idle room of {size}: {idle:.3f} of a core, {megabytes(server):.0f} MB")

        show, slowest, votes, counts, cpus = (
            shows.resume(plans.DECKS["plan"], "", live=True),
            [],
            [],
            [],
            [],
        )
        while slide := (show := show.forward()).slide:
            cpu = server.cpu_seconds()
            waits = await step(teacher, phones, show)
            cpus.append(server.cpu_seconds() - cpu)
            slowest.append(max(waits))
            report(
                f"  {show.number} {show.step}: {scenes.title(slide)[:30]}",
                waits,
                f", {cpus[-1]:.2f} s CPU",
            )
            if show.step == shows.ASK:
                waits, counted = await vote(teacher, phones)
                votes += waits
                counts.append(counted)
        report("Until the last phone shows a step", slowest, f", at most {max(cpus):.2f} s CPU")
        report("A vote", votes)
        print(f"All {size} votes were shown within {max(counts):.2f} s, {len(counts)} times")
    return max(slowest) <= SLIDE_SECONDS and idle < IDLE_CORES


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--phones", type=int, default=300)
    size = parser.parse_args().phones
    with harness.serve() as server:
        sys.exit(0 if asyncio.run(teach(server, size)) else 1)


if __name__ == "__main__":
    main()
