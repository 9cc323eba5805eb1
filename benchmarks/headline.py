"""Ours beside an ordinary Streamlit page, and some drags: python -m benchmarks.headline"""

import argparse
import sys
import time
from pathlib import Path

from playwright.sync_api import Browser

from benchmarks.stopwatch import Cost, Tab, median
from tests import harness

ORDINARY = (sys.executable, "-m", "streamlit", "run", "ordinary.py")
# Not speed settings: they keep it on this machine and from opening a browser of its own.
QUIET = ("--server.address=127.0.0.1", "--server.headless=true", "--browser.gatherUsageStats=false")


def change_base(tab: Tab, path: str) -> Cost:
    """Return the median cost of a new base. It walks, so no picture is still in a cache."""
    first, second = tab.load(path), tab.load(path)
    print(f"  first visit {first:,.0f} kB, second {second:,.0f} kB")
    return median([tab.press("base", "ArrowRight", quiet_ms=500) for _ in range(17)][2:])


def baseline(browser: Browser) -> Cost:
    print("ordinary page, 512x512")
    with harness.serve(
        *QUIET, command=ORDINARY, cwd=harness.ROOT / "benchmarks/baseline"
    ) as server:
        tab = Tab(browser, server)
        cost = change_base(tab, "")
        tab.page.close()
    print(f"  change of base {cost}")
    return cost


def drag(tab: Tab, path: str, name: str, *, by_handle: bool = False, seconds: float = 5) -> None:
    tab.load(path)
    page = tab.page
    track = page.locator(f".st-key-{name}").bounding_box()
    assert track
    x, y = harness.thumb(page, name)
    if by_handle:  # a row of the heatmap, which runs up and down
        track = page.locator(".pe-plot").first.bounding_box()
        grip = page.locator(f".pe-handle[data-name={name}] .pe-grip").first.bounding_box()
        assert track and grip
        x, y = grip["x"] + grip["width"] / 2, grip["y"] + grip["height"] / 2
    page.mouse.move(x, y)
    page.mouse.down()
    page.evaluate("countFrames()")
    start = time.perf_counter()
    while (elapsed := time.perf_counter() - start) < seconds:
        along = 0.2 + 0.65 * abs(elapsed % 2 - 1)  # there and back
        if by_handle:
            page.mouse.move(x, track["y"] + track["height"] * along)
        else:
            page.mouse.move(track["x"] + track["width"] * along, y)
    seen = page.evaluate("watch")
    page.mouse.up()
    print(
        f"  drag {name}{' by its handle' if by_handle else ''} on /{path}: "
        f"{seen['pictures'] / elapsed:.1f} pictures a second, "
        f"{seen['blank']} blank frames of {seen['frames']}"
    )


def ours(browser: Browser, label: str, folder: Path, theirs: Cost) -> None:
    with harness.serve(cwd=folder) as server:
        print(f"{label}: /Wavelengths, 512x512")
        tab = Tab(browser, server)
        cost = change_base(tab, "Wavelengths?d_model=512&n_pos=512")
        print(f"  change of base {cost}")
        print(
            f"  {theirs.ms / cost.ms:.1f} times faster, {theirs.kb / cost.kb:.1f} times fewer bytes"
        )
        drag(tab, "Wavelengths?d_model=64&n_pos=128", "base")
        drag(tab, "Wavelengths?d_model=512&n_pos=512", "base")
        drag(tab, "", "pos")
        drag(tab, "", "base")
        if folder == harness.ROOT:
            drag(tab, "?d_model=32", "pos", by_handle=True)
        tab.page.close()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--against", metavar="COMMIT", help="measure this commit too")
    options = parser.parse_args()
    with harness.chromium() as browser:
        theirs = baseline(browser)
        ours(browser, "this", harness.ROOT, theirs)
        if options.against:
            with harness.checkout(options.against) as folder:
                ours(browser, options.against, folder, theirs)


if __name__ == "__main__":
    main()
