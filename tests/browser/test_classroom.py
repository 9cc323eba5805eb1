import html
import io
import re

import harness
import numpy as np
import pytest
from actions import download, follow, open_lesson, query, scanned, share, slider, value
from harness import settle
from playwright.sync_api import expect

from pe_core import sinusoidal


def test_the_qr_code_is_the_link_to_what_is_on_screen(visit, server):
    page = visit("Rotation?scene=error&signs=Textbook&junk=1&view=present")
    slider(page, "offset").press("ArrowRight")
    settle(page)
    link = share(page)
    assert link == f"{server.url}/Rotation?scene=error&signs=Textbook&offset=11"
    assert scanned(page) == link
    expect(page.get_by_text("Phones cannot reach this address")).to_be_visible()


def test_the_table_on_screen_downloads_at_full_precision(visit):
    page = visit("Wavelengths?d_model=8&base=4300&n_pos=16&waves=Apart")
    share(page)
    table = sinusoidal.encode(range(16, 32), 8, base=4300, layout="sin-then-cos")
    assert np.array_equal(np.load(io.BytesIO(download(page, "Download .npy"))), table)
    csv = io.BytesIO(download(page, "Download CSV"))
    assert np.array_equal(np.loadtxt(csv, delimiter=","), table)


def test_a_clicker_steps_through_scenes_and_lessons(visit):
    page = visit("Similarity?scene=pairs&d_model=8&view=present")
    slider(page, "d_model").focus()  # the lecturer has just used a slider
    for key, heading in [
        ("PageUp", "Two positions"),
        ("PageDown", "Pair by pair"),
        ("PageDown", "Hands turn"),
        ("PageUp", "Pair by pair"),
    ]:
        page.keyboard.press(key)
        expect(page.get_by_role("heading", name=heading)).to_be_visible()
        settle(page)
    assert value(page, "d_model") == "8"
    follow(page, "Exit")
    assert query(page) == {"scene": "pairs", "d_model": "8"}


def test_a_swipe_on_a_chart_scrolls_and_a_tap_picks(visit):
    page = visit("Wavelengths", "phone")
    box = page.locator(".pe-plot").first.bounding_box()
    x, y = box["x"] + box["width"] / 2, box["y"] + box["height"] / 2
    page.touchscreen.tap(x, y)
    expect(page).to_have_url(re.compile("column="))
    settle(page)
    touch = page.context.new_cdp_session(page)
    for kind, rise in [("touchStart", 0), *(("touchMove", 20 * step) for step in range(1, 8))]:
        point = {"x": x, "y": y - rise}
        touch.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": [point]})
    page.wait_for_function("document.querySelector('.stMain').scrollTop > 50")


@pytest.mark.parametrize("start", ["", "Rotation"])
def test_under_a_base_path(visit, start):
    with harness.serve(path="course/pe") as nested:
        page = visit(f"{start}?d_model=8", at=nested.url)
        follow(page, "Explorer")
        open_lesson(page, "Wavelengths")
        expect(page.locator(".main-svg").first).to_be_visible()
        assert share(page) == f"{nested.url}/Wavelengths?scene=heatmap&d_model=8"


def test_the_embed_snippet_works_in_a_course_site(visit, server):
    page = visit("Rotation?offset=3")
    share(page)
    snippet = page.locator(".pe-copy pre").nth(1).inner_text()
    assert "embed=true" in html.unescape(snippet)
    page.route("**/course", lambda route: route.fulfill(content_type="text/html", body=snippet))
    page.goto(f"{server.url}/course")
    frame = page.frame_locator("iframe")
    expect(frame.locator(".st-key-offset output")).to_have_text("3")
    frame.get_by_role("link", name="The whole matrix", exact=True).click()
    expect(frame.get_by_text("Inside the box")).to_be_visible()
    expect(frame.locator(".main-svg").first).to_be_visible()
    assert "embed=true" in page.frames[1].url
    frame.get_by_role("button", name="Share").click()
    expect(frame.locator(".pe-copy pre").first).to_contain_text(f"{server.url}/Rotation?scene=")
