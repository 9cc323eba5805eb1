"""From an address to the first picture, on a slow phone: python -m benchmarks.first_visit"""

import argparse
import statistics
from pathlib import Path

from playwright.sync_api import Browser

from tests import harness

NETWORK = {"offline": False, "latency": 100, "downloadThroughput": 5e5, "uploadThroughput": 5e5}
WATCH = """window.seen = {};
setInterval(() => {
  if (document.querySelector("[data-still], .main-svg")) {
    seen.picture ??= performance.now();
    seen.bytes ??= performance.getEntries().reduce((n, e) => n + (e.transferSize ?? 0), 0);
  }
  if (document.querySelector(".pe-plot .main-svg path")) seen.live ??= performance.now();
}, 20);"""


def visit(browser: Browser, url: str) -> list[float]:
    """Return the seconds and MB to any picture and to a live one, and a second visit's MB."""
    with browser.new_context(viewport={"width": 360, "height": 740}, is_mobile=True) as context:
        page, sizes = context.new_page(), list[float]()
        page.add_init_script(WATCH)
        network = context.new_cdp_session(page)
        network.send("Network.enable")
        network.send("Network.emulateNetworkConditions", NETWORK)
        network.on("Network.loadingFinished", lambda e: sizes.append(e["encodedDataLength"]))
        network.on(
            "Network.webSocketFrameReceived",
            lambda event: sizes.append(len(event["response"]["payloadData"]) * 3 / 4),  # base64
        )
        found = []
        for _ in range(2):
            sizes.clear()
            page.goto(url, wait_until="commit")
            page.wait_for_function("seen.live", timeout=120_000)
            page.wait_for_timeout(2000)  # whatever is still arriving counts too
            found.append(
                [
                    *page.evaluate("[seen.picture / 1e3, seen.bytes / 1e6, seen.live / 1e3]"),
                    sum(sizes) / 1e6,
                ]
            )
        return [*found[0], found[1][3]]


def measure(browser: Browser, label: str, folder: Path, paths: list[str]) -> None:
    for name, command in [("pe-explorer", harness.APP), ("streamlit run", harness.PLAIN)]:
        with harness.serve(command=command, cwd=folder) as server:
            for path in paths:
                # The first of the three is also the server's first.
                runs = [visit(browser, f"{server.url}/{path}") for _ in range(3)][1:]
                still, early, live, first, second = map(statistics.median, zip(*runs, strict=True))
                print(
                    f"{label}, {name}, /{path}: a picture in {still:.1f} s and {early:.2f} MB, "
                    f"live in {live:.1f} s and {first:.2f} MB; a second visit {second:.2f} MB",
                    flush=True,
                )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("paths", nargs="*", default=[""], help="such as Start")
    parser.add_argument("--against", metavar="COMMIT", help="measure this commit too")
    options = parser.parse_args()
    with harness.chromium() as browser:
        for label, folder in harness.versions(options.against):
            measure(browser, label, folder, options.paths)


if __name__ == "__main__":
    main()
