"""Time every control and handle in a real browser: python -m benchmarks.controls [PAGE...]

Each is timed at the default settings, at the largest, and at seeded random ones. So is the link
that opens each scene and step.
"""

import argparse
import random
from collections.abc import Iterator
from functools import partial
from urllib.parse import urlencode

from playwright.sync_api import Locator

from benchmarks import headline
from benchmarks.session import stops
from benchmarks.stopwatch import Cost, Tab, median, serve
from pe_core.ui import blocks, recording
from tests import harness
from tests.harness import PAGES, scenes


def plan(pages: list[str]) -> Iterator[tuple[str, str]]:
    """Yield a link and its label for each scene at each of the three kinds of settings."""
    for href in [href for page in pages for href in scenes(page)]:
        rng, controls = random.Random(href), recording.record(href).controls.values()
        choices = {c.name: list(c.options) for c in controls if isinstance(c, blocks.Choice)}
        kinds = {
            "default": {},
            "largest": {name: options[-1] for name, options in stops(href).items()},
            "random": {k: rng.choice(v) for k, v in (stops(href) | choices).items()},
        }
        for kind, settings in kinds.items():
            if settings or kind == "default":
                link = href + ("&" if "?" in href else "?") + urlencode(settings)
                yield link, f"{href[1:]} {kind}"


def key_for(control: Locator) -> str:
    """Return a key that changes a control."""
    return control.evaluate(
        """(control) => {
          if (control.type === "text") return control.dataset.live === undefined ? "Enter" : "1";
          const atTop = control.value === control.max;
          if (control.type === "range") return atTop ? "ArrowLeft" : "ArrowRight";
          if (control.options) return control.selectedIndex ? "ArrowUp" : "ArrowDown";
          const atEnd = control.ariaValueNow && control.ariaValueNow === control.ariaValueMax;
          return atEnd ? "Home" : control.type === "radio" ? "ArrowRight" : "End";
        }"""
    )


def each_control(tab: Tab) -> Iterator[tuple[str, Cost]]:
    """Change each control once, and one handle of each setting. Choices may change the rest."""
    page, done = tab.page, set()
    kinds = [".pe-grip", "[type=range][data-setting]:not([max='0'])", "[type=text][data-setting]"]
    for kind in [*kinds, "select[data-setting]", "[type=radio][data-setting]:checked"]:
        for index in reversed(range(page.locator(kind).count())):
            control = page.locator(kind).nth(index)
            if not control.is_visible():
                continue
            name = control.evaluate(
                "(c) => c.dataset.setting ?? `${c.closest('.pe-handle').dataset.name} (handle)`"
            )
            if name in done:
                continue
            done.add(name)
            control.focus()
            if (key := key_for(control)) == "Enter":
                control.fill(control.input_value() + " now")
            yield name, tab.time(partial(page.keyboard.press, key))


def summarise(kind: str, costs: dict[str, Cost], ordinary: Cost) -> None:
    drawn = sorted(cost for cost in costs.values() if cost.ms)
    middle, p95 = median(drawn), drawn[int(0.95 * len(drawn))].ms
    print(f"{len(drawn)} of {len(costs)} {kind} repainted. Median: {middle}; p95 {p95:.0f} ms")
    print(f"The median is {ordinary.ms / middle.ms:.1f} times faster than the ordinary page near.")
    for field in Cost._fields:
        for label in sorted(costs, key=lambda label: -getattr(costs[label], field))[:3]:
            print(f"Most {field}: {costs[label]}  {label[:150]}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("pages", nargs="*", default=PAGES)
    parser.add_argument("--far", action="store_true", help="add a round trip of 150 ms")
    options = parser.parse_args()
    changes: dict[str, Cost] = {}
    links: dict[str, Cost] = {}
    with serve(far=options.far) as server, harness.chromium() as browser:
        visits, ordinary = dict(plan(options.pages)), headline.baseline(browser)
        tab = Tab(browser, server)
        tab.load("")
        for link, label in visits.items():
            links[label] = tab.follow(link)
            print(f"{links[label]}  {label}", flush=True)
            for name, cost in each_control(tab):
                changes[f"{label} {name}"] = cost
                print(f"{cost}  {label} {name}", flush=True)
    summarise("links", links, ordinary)
    summarise("changes", changes, ordinary)


if __name__ == "__main__":
    main()
