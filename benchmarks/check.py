"""Time and memory of checking a table, against its size: python -m benchmarks.check

"import" is `diagnose(read(file))` in this process, with the peak that it allocates.
"command" is a new process from start to exit, with its peak resident memory (Linux).
Then the page: a small check beside a slow one, and twenty uploads at once.
"""

import asyncio
import base64
import contextlib
import io
import subprocess
import sys
import tempfile
import time
import tracemalloc
import uuid
from collections.abc import Callable, Iterator
from pathlib import Path

import numpy as np

from benchmarks.session import Session, student
from pe_core import check, sinusoidal, stretching
from pe_core.arguments import Array
from tests.harness import ROOT, Server, serve

# The command, then its own high-water mark. A child's ru_maxrss would count its parent's too.
COMMAND = r"""
import pathlib, re, runpy, sys
try:
    runpy.run_module("pe_core", run_name="__main__")
finally:
    status = pathlib.Path("/proc/self/status")
    text = status.read_text("utf-8") if status.exists() else "VmHWM: nan"
    peak = re.search(r"VmHWM:\s*(\w+)", text)[1]
    print(peak, file=sys.stderr)
"""


def sinusoid(n_pos: int, base: float = 10_000, first: int = 0) -> Array:
    return sinusoidal.encode(first + np.arange(n_pos), 512, base=base).astype(np.float32)


def cases() -> Iterator[tuple[str, str, Array]]:
    for n_pos in (500, 5_000, 50_000, 100_000, 103_000):
        yield "paper", ".npy", sinusoid(n_pos)
    yield "base 12,345", ".npy", sinusoid(5_000, 12_345)
    yield "exponent doubled", ".npy", sinusoid(5_000, 1e8)
    yield "from position 4,096", ".npy", sinusoid(5_000, first=4096)
    yield "shuffled", ".npy", np.random.default_rng(0).permutation(sinusoid(5_000))
    yield "transposed", ".npy", sinusoid(5_000).T
    yarn = stretching.yarn(512, factor=4, trained_length=4096)
    for n_pos in (5_000, 50_000):
        angles = np.outer(np.arange(n_pos), yarn).astype(np.float32)
        yield "YaRN cosines", ".npy", np.tile(np.cos(angles), 2)
        rounded = np.arange(n_pos).astype(np.float16)
        yield "16-bit positions", ".npy", sinusoidal.encode(rounded, 512).astype(np.float32)
    yield "flat", ".npy", sinusoid(100_000).ravel()
    last_cell = sinusoid(5_000)
    last_cell[-1, -1] = 0
    yield "last cell wrong", ".npy", last_cell
    yield "noise", ".npy", np.random.default_rng(0).standard_normal((5_000, 512), np.float32)
    for n_pos in (500, 5_000, 16_000):
        yield "paper", ".csv", sinusoid(n_pos)


def through_import(path: Path) -> str:
    with path.open("rb") as file, contextlib.suppress(ValueError):
        return check.diagnose(check.read(file)).verdict
    return "refused"


def measure(path: Path) -> str:
    start = time.perf_counter()
    verdict = through_import(path)
    import_seconds = time.perf_counter() - start

    tracemalloc.start()
    through_import(path)
    allocated = tracemalloc.get_traced_memory()[1] / 2**20
    tracemalloc.stop()

    start = time.perf_counter()
    arguments = [sys.executable, "-c", COMMAND, "check", str(path)]
    done = subprocess.run(arguments, capture_output=True, encoding="utf-8", cwd=ROOT)
    command_seconds = time.perf_counter() - start
    if verdict.replace("refused", "unreadable") + ":" not in done.stdout + done.stderr:
        raise SystemExit(f"The command disagrees with the import:\n{done.stdout}{done.stderr}")
    resident = float(done.stderr.split()[-1]) / 1024
    return (
        f"{verdict} | {import_seconds:.2f} | {allocated:.0f} | "
        f"{command_seconds:.2f} | {resident:.0f}"
    )


PIECE = 2_000_000  # bytes, as in static/uploads.js


async def upload(session: Session, data: bytes) -> float:
    """Give the page a file, as its browser does when asked for one. Return the seconds."""
    session.fields["given_table"] = f"{uuid.uuid4().hex} {len(data)} table"
    start = time.perf_counter()
    await session.ask()
    while needs := session.reply.get("needs"):
        start_at = int(needs.partition(" ")[2] or 0)
        await session.ask(files={needs: base64.b64encode(data[start_at:][:PIECE]).decode()})
    seconds = time.perf_counter() - start
    await session.ask()  # which replaces the request that holds the file
    if 'data-verdict="paper"' not in "".join(session.texts.values()):
        raise SystemExit("The page did not pass a right table.")
    return seconds


async def on_the_page(server: Server) -> None:
    def saved(save: Callable[..., None], n_pos: int) -> bytes:
        file = io.BytesIO()
        save(file, sinusoid(n_pos))
        return file.getvalue()

    async def elsewhere(data: bytes) -> float:
        async with student(server.url) as session:
            await session.open("./Check_my_table")
            return await upload(session, data)

    small, large, slow = saved(np.save, 3), saved(np.save, 5_000), saved(np.savetxt, 800)
    async with contextlib.AsyncExitStack() as stack:
        students = [await stack.enter_async_context(student(server.url)) for _ in range(20)]
        for each in students:
            await each.open("./Check_my_table")
        alone = min([await upload(students[0], small) for _ in range(3)])
        # In a thread of its own, so that sending it does not hold up the small one's sender.
        busy, beside = asyncio.create_task(asyncio.to_thread(asyncio.run, elsewhere(slow))), []
        while not busy.done():
            beside.append(await upload(students[0], small))
        print(f"\nA 6 kB table on the page: {alone:.2f} s alone, and at most {max(beside):.2f} s")
        print(f"beside {len(slow) / 1e6:.0f} MB of text, which takes {busy.result():.2f} s.")

        before = peak = server.process.memory_info().rss
        crowd = asyncio.gather(*(upload(each, large) for each in students))
        while not crowd.done():
            peak = max(peak, server.process.memory_info().rss)
            await asyncio.sleep(0.01)
        print(f"Twenty uploads of 10 MB at once: {max(crowd.result()):.1f} s for the last, and")
        print(f"the server grows from {before / 2**20:.0f} MB to at most {peak / 2**20:.0f} MB.")
        print(f"Afterwards it holds {server.process.memory_info().rss / 2**20:.0f} MB.")


def main() -> None:
    print(
        "| Table | Rows of 512 | File | Verdict | Import s | Import MB | Command s | Command MB |"
    )
    print("|---" * 8 + "|")
    with tempfile.TemporaryDirectory() as folder:
        for name, suffix, table in cases():
            path = Path(folder, "table").with_suffix(suffix)
            if suffix == ".npy":
                np.save(path, table)
            else:
                np.savetxt(path, table, delimiter=",")
            size = f"{path.stat().st_size / 2**20:.0f} MB {suffix}"
            print(f"| {name} | {table.size // 512:,} | {size} | {measure(path)} |", flush=True)
    with serve() as server:
        asyncio.run(on_the_page(server))


if __name__ == "__main__":
    main()
