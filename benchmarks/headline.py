"""Ours beside an ordinary Streamlit page: python -m benchmarks.headline"""

import argparse
import sys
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


def ours(browser: Browser, label: str, folder: Path, theirs: Cost) -> None:
    with harness.serve(cwd=folder) as server:
        print(f"{label}: /Wavelengths, 512x512")
        tab = Tab(browser, server)
        cost = change_base(tab, "Wavelengths?d_model=512&n_pos=512")
        print(f"  change of base {cost}")
        print(
            f"  {theirs.ms / cost.ms:.1f} times faster, {theirs.kb / cost.kb:.1f} times fewer bytes"
        )
        tab.page.close()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--against", metavar="COMMIT", help="measure this commit too")
    options = parser.parse_args()
    with harness.chromium() as browser:
        theirs = baseline(browser)
        for label, folder in harness.versions(options.against):
            ours(browser, label, folder, theirs)


if __name__ == "__main__":
    main()
