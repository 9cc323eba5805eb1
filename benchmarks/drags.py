"""Drags, Play and Next, near the server and far from it: python -m benchmarks.drags

Versions and distances take turns, so that a machine whose speed drifts treats them alike.
"""

import argparse
import statistics
import time
from collections import defaultdict
from collections.abc import Callable
from contextlib import ExitStack

from playwright.sync_api import Browser, Page

from benchmarks.stopwatch import ROUND_TRIP, Tab
from tests import harness

type Result = dict[str, float]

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


def drag(page: Page, name: str, *, by_handle: bool) -> Result:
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
    received = page.evaluate("received")
    pictures = page.evaluate(SWEEP, [plot["y"], plot["y"] + plot["height"], SECONDS])
    page.wait_for_timeout(1000)
    seen = page.evaluate("watch")
    page.mouse.up()
    return {
        "a second": pictures / SECONDS,
        "ms to the last": max(0, seen["changed"] - seen["stopped"]),
        "kB each": (page.evaluate("received") - received) / 1e3 / seen["pictures"],
        "blank": seen["blank"],
    }


def play(page: Page) -> Result:
    page.get_by_role("button", name="Play Position").click()
    page.evaluate("countFrames()")
    time.sleep(SECONDS)
    return {"a second": page.evaluate("watch.pictures") / SECONDS}


NEXT = """async () => {
  const start = performance.now(), heading = () => document.querySelector("h1").textContent;
  const [before, frame] = [heading(), () => new Promise(requestAnimationFrame)];
  document.querySelector(".pe-next a").click();
  do await frame(); while (heading() === before);
  const painted = () => new Promise((resume) => {
    const { port1, port2 } = new MessageChannel();
    port1.onmessage = () => resume(performance.now() - start);
    port2.postMessage(0);
  });
  const times = [painted()];
  for (const shown of ["[data-still], [data-drawn]", "[data-drawn]"]) {
    while (document.querySelector(`.pe-chart-holder:not(${shown})`)) await frame();
    times.push(painted());
  }
  return Promise.all(times);
}"""


def next_step(page: Page) -> Result:
    waits = []
    for _ in range(8):
        page.wait_for_timeout(1200)  # reading
        waits.append(page.evaluate(NEXT))
    names = ["ms to its words", "ms to a picture", "ms to Plotly's"]
    return dict(zip(names, map(statistics.median, zip(*waits, strict=True)), strict=True))


CASES: dict[str, tuple[str, Callable[[Page], Result]]] = {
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


def measure(browser: Browser, server: harness.Server, case: str, slowed: int) -> Result:
    (path, act), tab = CASES[case], Tab(browser, server)
    with tab.page.context as context:
        tab.load(path)
        context.new_cdp_session(tab.page).send("Emulation.setCPUThrottlingRate", {"rate": slowed})
        return act(tab.page)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("cases", nargs="*", choices=list(CASES))
    parser.add_argument("--against", metavar="COMMIT", help="measure this commit too")
    parser.add_argument("--plain", action="store_true", help="under `streamlit run`, as on Cloud")
    parser.add_argument("--repeats", type=int, default=3, help="of which the median is given")
    options = parser.parse_args()
    with ExitStack() as stack:
        enter, ways = stack.enter_context, dict[str, tuple[harness.Server, int]]()
        browser, command = (
            enter(harness.chromium()),
            harness.PLAIN if options.plain else harness.APP,
        )
        folders = {"this": harness.ROOT}
        if options.against:
            folders[options.against] = enter(harness.checkout(options.against))
        for label, folder in folders.items():
            near = enter(harness.serve(command=command, cwd=folder))
            far = near._replace(url=enter(harness.distant(near.url, ROUND_TRIP)))
            ways |= {f"{label}, near": (near, 1), f"{label}, far": (far, 1)}
            ways[f"{label}, slowed 4 times"] = near, 4
        for case in options.cases or CASES:
            results = defaultdict[str, list[Result]](list)
            for way, (server, slowed) in [*ways.items()] * options.repeats:
                if slowed == 1 or case == "pos":
                    results[way].append(measure(browser, server, case, slowed))
            for way, runs in results.items():
                medians = (f"{statistics.median(run[k] for run in runs):.0f} {k}" for k in runs[0])
                print(f"{case}: {way}: {', '.join(medians)}", flush=True)


if __name__ == "__main__":
    main()
