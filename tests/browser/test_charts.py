"""Reading, playing and saving a chart."""

import math

import numpy as np
import pytest
from actions import query
from browser.pointing import within_axes
from harness import go, settle
from playwright.sync_api import expect

ALPHAS = """(canvas) => [...canvas.getContext("2d").getImageData(0, 0, 1, canvas.height).data]
  .filter((_, i) => i % 4 === 3)"""


def test_a_tap_shows_the_value_with_its_name_and_unit(gallery):
    page = gallery("row", "phone")
    for scene, point, parts in [
        ("row", (0.5 / 64, 33.5 / 41), ["position 33, column 0", f"value: {math.sin(33):.2f}"]),
        ("dot", (33 / 40, 0.1), ["position: 33", f"height (m): {40 * math.sin(33):.4g}"]),
        ("bars", (30 / 40, 0.1), ["position: 30", "height (m): 3.75"]),
        ("digits", (0.35, 0.75), ["query 1, key 3", "surprise (nats): -0.25"]),
        ("hand&n=1", (0.8, 0.4), ["angle: 1.00 radians"]),
    ]:
        go(page, f"./?scene={scene}")
        page.touchscreen.tap(*within_axes(page, *point))
        for part in parts:
            expect(page.locator(".pe-readout:visible, .hovertext")).to_contain_text(part)
    page.get_by_role("heading").tap()
    expect(page.locator(".pe-readout:visible, .hovertext")).to_have_count(0)


def test_a_cell_of_a_table_shown_apart_is_picked_and_read_by_its_own_column(gallery):
    page = gallery("wide", "phone")
    for across, parity in [(0.45, 0), (0.95, 1)]:
        page.touchscreen.tap(*within_axes(page, across, 0.05))
        settle(page)
        column = int(query(page)["column"])
        assert column % 2 == parity and abs(column - 0.9 * 768) < 8
        expect(page.locator(".pe-readout")).to_contain_text(f"value: {parity}.00")
    page.locator(".pe-plot").press("ArrowRight")
    settle(page)
    assert int(query(page)["column"]) == column + 2


def test_a_phone_skips_no_row(gallery):
    page = gallery("lone_rows", "phone")
    canvas = page.locator(".pe-cells canvas")
    alphas = np.array(canvas.evaluate(ALPHAS)) / 255
    assert len(alphas) <= canvas.bounding_box()["height"] < 400
    rows = (np.arange(len(alphas)) + 0.5) * 512 / len(alphas)
    for lit in range(10, 512, 16):
        assert alphas[abs(rows - lit) < 5].sum() * 512 / len(alphas) == pytest.approx(1, abs=0.05)


def test_a_cells_digits_can_be_read_or_are_left_to_a_tap(gallery):
    page = gallery("digits&n=8", "phone")
    digits = page.locator(".heatmap-label text").first
    expect(digits).to_be_visible()
    assert digits.evaluate("(text) => parseFloat(getComputedStyle(text).fontSize)") >= 11
    assert digits.bounding_box()["width"] < page.locator(".nsewdrag").bounding_box()["width"] / 8
    go(page, "./?scene=digits&n=20")
    expect(digits).to_be_hidden()


def test_charts_of_one_run_play_and_scrub_together(gallery):
    page = gallery("film")
    title, line = page.locator(".pe-chart-head b").first, page.locator(".js-line")
    first_line = line.get_attribute("d")
    page.get_by_role("button", name="Play").first.click()
    expect(title).to_have_text("Step 4")
    expect(page.get_by_role("button", name="Pause")).to_have_count(0)
    assert line.get_attribute("d") != first_line
    page.locator(".pe-player input").first.press("ArrowLeft")
    expect(title).to_have_text("Step 3")
    assert set(page.locator(".pe-cells canvas").evaluate(ALPHAS)) == {round(255 * 3 / 4)}
    page.keyboard.press("Home")
    expect(line).to_have_attribute("d", first_line)


def test_a_run_starts_by_itself_unless_the_reader_wants_less_motion(gallery):
    page = gallery("film&play=now", reduced_motion="reduce")
    title = page.locator(".pe-chart-head b").first
    expect(page.get_by_role("button", name="Pause")).to_have_count(0)
    expect(title).to_have_text("Step 0")
    page.emulate_media(reduced_motion="no-preference")
    page.reload()
    expect(title).to_have_text("Step 4")


def test_any_other_kind_of_trace_fetches_the_whole_of_plotly(gallery):
    page = gallery("dot")
    fetched = "performance.getEntriesByType('resource').some((e) => /plotly.min.js/.test(e.name))"
    assert not page.evaluate(fetched)
    go(page, "./?scene=pie")
    expect(page.locator(".slice")).to_have_count(2)
    go(page, "./?scene=dot")
    expect(page.locator(".js-line")).to_have_count(1)
