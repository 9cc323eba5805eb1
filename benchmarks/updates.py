"""The server's CPU time for an update of each scene: python -m benchmarks.updates [LINK...]

One student moves random sliders to random stops. "Cold" makes every request one that nobody has
made before, and "warm" repeats requests, as a class does.
"""

import argparse
import asyncio
import random
import statistics
import subprocess
import sys

from benchmarks import classroom, session
from tests import harness

N_UPDATES = 40


async def cost(server: harness.Server, href: str, *, cold: bool) -> float:
    """Return the milliseconds of an update. One walk is made twice, and the second is timed."""
    for _ in range(2):
        async with session.student(server.url) as student:
            student.cold, rng = cold, random.Random(href)
            await student.open(href)
            before = server.cpu_seconds()
            for _ in range(N_UPDATES):
                await classroom.nudge(student, rng)
    return (server.cpu_seconds() - before) / N_UPDATES * 1e3


def measure(hrefs: list[str], *, cold: bool, plain: bool) -> None:
    with harness.serve(command=harness.PLAIN if plain else harness.APP) as server:
        costs = {href: asyncio.run(cost(server, href, cold=cold)) for href in hrefs}
    slowest = ", ".join(f"{h} {costs[h]:.1f}" for h in sorted(costs, key=costs.__getitem__)[-5:])
    print(
        f"{'cold' if cold else 'warm'}: {hrefs[0]} {costs[hrefs[0]]:.1f} ms, median of "
        f"{len(costs)} scenes {statistics.median(costs.values()):.1f} ms; slowest: {slowest}",
        flush=True,
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("links", nargs="*", help='such as "./Rotation?scene=block"; default: all')
    parser.add_argument("--against", metavar="COMMIT", help="measure this commit too")
    parser.add_argument("--cold", action="store_true", help="leave out the warm run")
    parser.add_argument("--plain", action="store_true", help="under `streamlit run`, as on Cloud")
    options = parser.parse_args()
    for cold in [True] if options.cold else [True, False]:
        measure(options.links or harness.all_scenes(), cold=cold, plain=options.plain)
    if options.against:
        with harness.checkout(options.against) as folder:  # its own student speaks to its server
            print(options.against, end=" ", flush=True)
            command = [sys.executable, "-m", "benchmarks.updates", "--cold", *options.links]
            subprocess.run(command, cwd=folder, check=True)


if __name__ == "__main__":
    main()
