"""Every scene of every page: on a phone, on the projector and under axe-core."""

import pytest
from axe_playwright_python.sync_playwright import Axe
from harness import go, scenes
from scenes import every_page

WCAG = {"runOnly": ["wcag2a", "wcag2aa", "wcag21a", "wcag21aa", "wcag22aa"]}
OVERFLOW = """() => {
  const main = document.querySelector(".stMain");
  return [main.scrollWidth - main.clientWidth, main.scrollHeight - main.clientHeight];
}"""


@every_page
def test_on_a_phone(name, visit):
    page = visit(name, "phone")
    for href in scenes(name):
        go(page, href)
        assert page.get_by_test_id("stException").count() == 0, href
        assert page.evaluate(OVERFLOW)[0] <= 0, href
        assert page.locator(".stMain").bounding_box()["x"] == 0, href
        if not page.locator(".pe-bar").count():
            continue
        for plot in page.locator(".pe-plot").all():
            plot.evaluate("(plot) => plot.scrollIntoView({ block: 'end' })")
            bar, picture = page.locator(".pe-bar").bounding_box(), plot.bounding_box()
            assert bar["y"] >= -1, href
            assert bar["y"] + bar["height"] <= picture["y"] + 1, href


@every_page
def test_on_the_projector(name, visit):
    page = visit(f"{name}?view=present")
    for href in scenes(name):
        go(page, href + ("&" if "?" in href else "?") + "view=present")
        assert page.get_by_test_id("stException").count() == 0, href
        assert page.locator(".pe-try, .pe-fold").count() == 0, href
        assert max(page.evaluate(OVERFLOW)) <= 0, href
        assert all(plot.bounding_box()["height"] >= 110 for plot in page.locator(".pe-plot").all())


@every_page
@pytest.mark.parametrize("theme", ["light", "dark"])
def test_on_a_desktop_with_axe(name, theme, visit):
    page = visit(name, color_scheme=theme)
    for href in scenes(name):
        go(page, href)
        for plot in page.locator(".pe-plot").all():
            assert len(plot.get_attribute("aria-label")) > 15, href
        found = Axe().run(page, context=".block-container", options=WCAG).response["violations"]
        faults = [(each["id"], node["html"][:120]) for each in found for node in each["nodes"]]
        # Two hands may point the same way. WCAG allows that where a slider does the same job.
        assert not [f for f in faults if f[0] != "target-size" or "pe-grip" not in f[1]], href
