"""An update redraws only what changed, and must end as a fresh page would."""

import pytest
from harness import distant, go, settle, thumb
from playwright.sync_api import expect

# In the order of drawing, but for the ticks and the grid, none of which covers another.
DRAWING = """() => {
  const parts = [...document.querySelectorAll(".main-svg :is(path, text, image):not(defs *)")];
  const spell = (part) => ["d", "transform", "x", "y", "href"]
    .map((name) => part.getAttribute(name))
    .concat(part.style.fill, part.style.stroke, part.textContent).join();
  const { axes = [], rest } = Object.groupBy(parts, (part) =>
    part.closest(".gridlayer, .xtick, .ytick") ? "axes" : "rest");
  return [axes.map(spell).sort(), rest.map(spell)];
}"""
COUNT = """() => {
  window.calls = [];
  for (const [name, draw] of Object.entries(Plotly)) {
    if (!["react", "redrawData", "movePoints", "moveAxes"].includes(name)) continue;
    Plotly[name] = (...given) => (calls.push(name), draw(...given));
  }
}"""


@pytest.mark.parametrize(
    ("scene", "steps"),
    [
        ("moving", [(15, "movePoints"), (3, "movePoints"), (27, "redrawData"), (38, "react")]),
        ("rescaled", [(30, "moveAxes movePoints"), (2, "moveAxes movePoints")]),
        ("labelled", [(n, "movePoints") for n in (20, 0, 5, 35, 36, 7)]),
        ("recoloured", [(4, "movePoints")]),
    ],
)
def test_each_shortcut_draws_what_a_fresh_page_does(gallery, scene, steps):
    page = gallery(scene)
    for n, ways in steps:
        page.evaluate(COUNT)
        go(page, f"./?scene={scene}&n={n}")
        assert set(page.evaluate("calls")) == set(ways.split())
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


def test_pictures_that_were_off_the_screen_during_a_drag_catch_up(visit):
    page = visit("", "phone")
    x, y = thumb(page, "base")
    page.mouse.move(x, y)
    page.mouse.down()
    page.mouse.move(x + 40, y, steps=4)
    page.mouse.up()
    settle(page)
    updated = page.evaluate(DRAWING)
    page.reload()
    settle(page)
    assert "base=" in page.url and updated == page.evaluate(DRAWING)


@pytest.mark.parametrize("round_trip", [0, 0.15])
def test_words_that_a_slow_device_skipped_catch_up_under_a_resting_thumb(visit, server, round_trip):
    with distant(server.url, round_trip) as url:
        page = visit("", at=url)
        page.context.new_cdp_session(page).send("Emulation.setCPUThrottlingRate", {"rate": 4})
        x, y = thumb(page, "pos")
        page.mouse.move(x, y)
        page.mouse.down()
        page.mouse.move(x + 90, y, steps=30)
        pos = int(page.locator(".st-key-pos output").inner_text())
        assert pos > 40
        expect(page.locator(".pe-caption").nth(1)).to_contain_text(f"Rows {pos} and {pos + 10} ")
        expect(page.locator(".pe-grip").first).to_have_text(f"position {pos}")


def test_a_new_scene_draws_each_chart_once_at_its_own_size(visit):
    page = visit("Similarity")
    before = page.locator(".pe-stage").first.bounding_box()
    page.evaluate(COUNT)
    go(page, "./Similarity?scene=pairs")
    assert page.locator(".pe-stage").first.bounding_box()["width"] != before["width"]
    assert page.evaluate("calls") == ["react"] * page.locator(".pe-chart").count()


def test_a_new_steps_words_never_stand_beside_the_last_steps_picture(visit):
    page = visit("Start?scene=hand")
    page.evaluate(
        """() => {
          const find = (selector) => document.querySelector(selector);
          const [words, plot] = [find("h1").textContent, find(".main-svg")];
          window.seen = new Set();
          (function look() {
            const picture = plot.isConnected ? "old" : find(".pe-still, .main-svg") && "new";
            seen.add(`${find("h1").textContent === words ? "old" : "new"} words, ${picture}`);
            requestAnimationFrame(look);
          })();
        }"""
    )
    go(page, "./Start?scene=table")
    assert set(page.evaluate("[...seen]")) == {"old words, old", "new words, new"}
