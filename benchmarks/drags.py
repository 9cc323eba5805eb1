"""Drags, Play and Next, near the server and far from it: python -m benchmarks.drags"""

import argparse
import statistics
import time
from collections.abc import Callable

from playwright.sync_api import Browser, Page

from benchmarks.stopwatch import ROUND_TRIP, Tab
from tests import harness

SECONDS = 4
# The page moves the pointer itself, once a frame: the debugger would wait for each move.
SWEEP = """async ([from, to, seconds]) => {
  const target = document.elementFromPoint(...watch.grabbed), start = performance.now();
  for (let elapsed = 0; elapsed < seconds; elapsed = (performance.now() - start) / 1e3) {
    const along = 0.2 + 0.65 * Math.abs((elapsed % 2) - 1);
    if (target.type === "range") {
      target.value = along * target.max;
      target.dispatchEvent(new Event("input", { bubbles: true }));
    } else {
      const [clientX, clientY] = [watch.grabbed[0], from + along * (to - from)];
      const move = { bubbles: true, pointerId: 1, clientX, clientY };
      target.dispatchEvent(new PointerEvent("pointermove", move));
    }
    watch.stopped = performance.now();
    await new Promise(requestAnimationFrame);
  }
  return watch.pictures;
}"""


def drag(page: Page, name: str, *, by_handle: bool) -> str:
    x, y = harness.thumb(page, name)
    plot = page.locator(".pe-plot").first.bounding_box()
    assert plot
    if by_handle:  # a row of the heatmap, which runs up and down
        grip = page.locator(f".pe-handle[data-name={name}] .pe-grip").first.bounding_box()
        assert grip
        x, y = grip["x"] + grip["width"] / 2, grip["y"] + grip["height"] / 2
    page.mouse.move(x, y)
    page.mouse.down()
    page.evaluate("(point) => countFrames(watch.grabbed = point)", [x, y])
    pictures = page.evaluate(SWEEP, [plot["y"], plot["y"] + plot["height"], SECONDS])
    page.wait_for_timeout(1000)
    seen = page.evaluate("watch")
    page.mouse.up()
    lag = max(0, seen["changed"] - seen["stopped"])
    return f"{pictures / SECONDS:.0f} a second, the last {lag:.0f} ms late, {seen['blank']} blank"


def play(page: Page) -> str:
    page.get_by_role("button", name="Play Position").click()
    page.evaluate("countFrames()")
    time.sleep(SECONDS)
    return f"{page.evaluate('watch.pictures') / SECONDS:.0f} a second"


NEXT = """async () => {
  const start = performance.now(), heading = () => document.querySelector("h1").textContent;
  const [before, frame] = [heading(), () => new Promise(requestAnimationFrame)];
  document.querySelector(".pe-next a").click();
  do await frame(); while (heading() === before);
  const text = performance.now() - start;
  while (document.querySelector(".pe-chart-holder:not([data-drawn])")) await frame();
  return [text, performance.now() - start];
}"""


def next_step(page: Page) -> str:
    waits = []
    for _ in range(8):
        page.wait_for_timeout(1200)  # reading
        waits.append(page.evaluate(NEXT))
    text, picture = map(statistics.median, zip(*waits, strict=True))
    return f"its text in {text:.0f} ms, its picture in {picture:.0f} ms"


CASES: dict[str, tuple[str, Callable[[Page], str]]] = {
    "pos": ("", lambda page: drag(page, "pos", by_handle=False)),
    "pos by its handle": ("?d_model=32", lambda page: drag(page, "pos", by_handle=True)),
    "base": ("", lambda page: drag(page, "base", by_handle=False)),
    "base, 512x512": (
        "Wavelengths?d_model=512&n_pos=512",
        lambda page: drag(page, "base", by_handle=False),
    ),
    "Play": ("", play),
    "Next": ("Start", next_step),
}


def measure(
    browser: Browser, server: harness.Server, label: str, cases: list[str], slowed: int = 1
) -> None:
    for case in cases:
        (path, act), tab = CASES[case], Tab(browser, server)
        tab.load(path)
        debugger = tab.page.context.new_cdp_session(tab.page)
        debugger.send("Emulation.setCPUThrottlingRate", {"rate": slowed})
        print(f"{label}: {case} on /{path}: {act(tab.page)}", flush=True)
        tab.page.context.close()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("cases", nargs="*", choices=list(CASES))
    parser.add_argument("--against", metavar="COMMIT", help="measure this commit too")
    parser.add_argument("--plain", action="store_true", help="under `streamlit run`, as on Cloud")
    options = parser.parse_args()
    command, cases = harness.PLAIN if options.plain else harness.APP, options.cases or list(CASES)
    with harness.chromium() as browser:
        for label, folder in harness.versions(options.against):
            with harness.serve(command=command, cwd=folder) as server:
                measure(browser, server, f"{label}, near", cases)
                measure(browser, server, f"{label}, slowed 4 times", cases[:1], slowed=4)
                with harness.distant(server.url, ROUND_TRIP) as url:
                    measure(browser, server._replace(url=url), f"{label}, distant", cases)


if __name__ == "__main__":
    main()
