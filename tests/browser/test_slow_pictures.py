"""Charts while plotly.js or a heatmap's PNG takes as long to load as the test likes."""

from actions import query, slider
from browser.pointing import middle
from harness import FOLLOW, go, settle
from playwright.sync_api import expect

HOLD_IMAGES = """() => {
  window.held = [];
  window.source = Object.getOwnPropertyDescriptor(HTMLImageElement.prototype, "src");
  const set = function (value) { held.push(() => source.set.call(this, value)); };
  Object.defineProperty(HTMLImageElement.prototype, "src", { ...source, set });
}"""
LOAD_IMAGES = """() => {
  Object.defineProperty(HTMLImageElement.prototype, "src", source);
  held.splice(0).reverse().forEach((load) => load());
}"""
IS_PAINTED = """(canvas) => canvas.getContext("2d")
  .getImageData(0, 0, canvas.width, canvas.height).data.some(Boolean)"""


def change_while_images_wait(page, times):
    for _ in range(times):
        slider(page, "n").press("ArrowRight")
        page.wait_for_function("held.length && !document.querySelector('[data-busy]')")


def test_a_heatmap_left_while_it_loads_is_freed_without_an_error(gallery):
    page = gallery("lone_rows")
    page.evaluate("void (window.plot = new WeakRef(document.querySelector('.pe-plot')))")
    page.evaluate(HOLD_IMAGES)
    change_while_images_wait(page, 1)
    page.evaluate(FOLLOW, "./?scene=blank")
    page.wait_for_function("!plot.deref()?.isConnected")
    page.evaluate(LOAD_IMAGES)
    go(page, "./?scene=dot")
    page.request_gc()
    assert page.evaluate("plot.deref() === undefined")


def test_a_late_heatmap_does_not_cover_a_newer_one(gallery):
    page = gallery("lone_rows")
    page.evaluate(HOLD_IMAGES)
    change_while_images_wait(page, 3)
    page.evaluate(LOAD_IMAGES)

    def picture():
        settle(page)
        return page.locator(".pe-cells canvas").evaluate("(canvas) => canvas.toDataURL()")

    shown = picture()
    page.reload()
    assert shown == picture()


def test_a_still_stands_in_for_plotly_and_can_be_used(gallery):
    page = gallery("row")
    scripts = []
    page.route("**/vendor/plotly.js", lambda route: scripts.append(route))
    page.reload()
    for scene, canvas in [
        ("row", ".pe-cells canvas"),
        ("digits", ".pe-still"),
        ("dot", ".pe-still"),
    ]:
        page.wait_for_selector("[data-still]")
        page.evaluate(FOLLOW, f"./?scene={scene}")
        page.wait_for_function("!document.querySelector('[data-busy]')")
        page.evaluate("new Promise(requestAnimationFrame)")
        assert page.locator(canvas).evaluate(IS_PAINTED), scene
    grip = page.locator(".pe-grip")
    grip.press("ArrowRight")
    expect(page.locator(".pe-dot-label")).to_have_text("position 11")
    place = middle(grip)
    assert scripts and query(page)["n"] == "11"
    page.unroute("**/vendor/plotly.js")
    settle(page)
    expect(page.locator("[data-still], .pe-still")).to_have_count(0)
    assert middle(grip) == place
