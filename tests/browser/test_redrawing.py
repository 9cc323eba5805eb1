"""An update redraws only what changed, and must end as a fresh page would."""

from harness import go, settle

DRAWING = """() => [...document.querySelectorAll(".main-svg :is(path, text)")]
  .filter((part) => !part.closest("defs"))
  .map((part) => ["d", "transform", "x", "y"].map((name) => part.getAttribute(name))
    .concat(part.style.fill, part.style.stroke, part.textContent).join())"""
COUNT = """() => {
  window.calls = [];
  for (const [name, draw] of Object.entries(Plotly)) {
    if (!["react", "redrawData", "movePoints"].includes(name)) continue;
    Plotly[name] = (...given) => (calls.push(name), draw(...given));
  }
}"""


def test_each_shortcut_draws_what_a_fresh_page_does(gallery):
    page = gallery("moving")
    for n, way in [(15, "movePoints"), (3, "movePoints"), (27, "redrawData"), (38, "react")]:
        page.evaluate(COUNT)
        go(page, f"./?scene=moving&n={n}")
        assert set(page.evaluate("calls")) == {way}
        updated = page.evaluate(DRAWING)
        page.reload()
        settle(page)
        assert updated == page.evaluate(DRAWING)


def test_plotly_has_no_part_in_moving_a_handle_or_repainting_a_heatmap(gallery):
    page = gallery("row")
    for scene in ("row", "lone_rows"):
        go(page, f"./?scene={scene}")
        page.evaluate(COUNT)
        before = page.locator(".pe-stage").screenshot()
        go(page, f"./?scene={scene}&n=3")
        assert page.evaluate("calls") == []
        assert page.locator(".pe-stage").screenshot() != before


def test_a_chart_that_grows_places_its_legend_as_a_fresh_page_does(gallery):
    page = gallery("legend")
    for width in (360, 1280):
        page.set_viewport_size({"width": width, "height": 720})
        page.wait_for_function(
            f"Math.abs(document.querySelector('.main-svg').clientWidth - {width}) < 99"
        )
        settle(page)
    resized = page.locator(".legend").bounding_box()
    page.reload()
    settle(page)
    assert resized == page.locator(".legend").bounding_box()
