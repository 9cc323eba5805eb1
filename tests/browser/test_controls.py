import re

import harness
import pytest
from actions import answer, follow, open_lesson, query, slider, type_exact, value
from harness import settle, thumb
from playwright.sync_api import expect


def test_a_deep_link_can_be_a_fresh_servers_first_request(visit):
    with harness.serve() as fresh:
        page = visit("Similarity?scene=compare&d_model=8&pos=0&offset=6283", at=fresh.url)
        expect(page.get_by_role("heading", name="How alike are two positions?")).to_be_visible()
        expect(page.locator(".pe-slot").get_by_text("distance 0.186")).to_be_visible()
        assert [value(page, name) for name in ("d_model", "pos", "offset")] == ["8", "0", "6283"]


def test_the_explorer_fits_one_screen(visit):
    page = visit()
    parts = page.locator(".pe-plot, .pe-slider").all()
    assert len(parts) == 9
    for part in parts:
        expect(part).to_be_in_viewport(ratio=1)


def test_pictures_follow_a_held_thumb_and_the_url_waits_for_release(visit):
    page = visit()
    entries = page.evaluate("history.length")
    x, y = thumb(page, "pos")
    page.mouse.move(x, y)
    page.mouse.down()
    page.mouse.move(x + 80, y, steps=8)
    held = value(page, "pos")
    assert held != "20"
    expect(page.get_by_text(f"position {held}", exact=True)).to_be_visible()
    assert query(page) == {}
    page.mouse.up()
    settle(page)
    assert query(page) == {"pos": held}
    assert page.evaluate("history.length") == entries


def test_a_drag_that_ends_where_it_began_leaves_no_preview(visit):
    page = visit()
    x, y = thumb(page, "pos")
    page.mouse.move(x, y)
    page.mouse.down()
    page.mouse.move(x + 80, y)
    expect(page.get_by_text(f"position {value(page, 'pos')}", exact=True)).to_be_visible()
    page.mouse.move(x, y)
    page.mouse.up()
    expect(page.get_by_text("position 20", exact=True)).to_be_visible()


def test_pictures_follow_a_finger(visit):
    page = visit(screen="phone")
    x, y = thumb(page, "pos")
    touch = page.context.new_cdp_session(page)
    for kind, dx in [("touchStart", 0), ("touchMove", 20), ("touchMove", 40)]:
        point = {"x": x + dx, "y": y}
        touch.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": [point]})
    expect(slider(page, "pos")).not_to_have_attribute("aria-valuetext", "20")
    page.wait_for_timeout(100)
    expect(page.get_by_text(f"position {value(page, 'pos')}", exact=True)).to_be_visible()
    assert query(page) == {}


def test_a_stalled_server_gets_a_few_moves_and_no_queue(visit):
    with harness.serve() as own:
        page = visit("", at=own.url)
        page.evaluate(
            """() => {
              const send = WebSocket.prototype.send;
              window.sent = 0;
              WebSocket.prototype.send = function (data) { window.sent++; send.call(this, data); };
            }"""
        )
        x, y = thumb(page, "pos")
        own.process.suspend()
        page.mouse.move(x, y)
        page.mouse.down()
        page.mouse.move(x + 100, y, steps=30)
        assert 1 <= page.evaluate("window.sent") <= 6  # the moves that may be in flight at first
        own.process.resume()
        expect(page.get_by_text(f"position {value(page, 'pos')}", exact=True)).to_be_visible()


def test_settings_survive_a_reload_and_follow_the_reader(visit):
    page = visit()
    slider(page, "offset").press("ArrowRight")
    settle(page)
    type_exact(page, "base", "4,300")
    type_exact(page, "pos", "6 283")
    assert query(page) == {"offset": "11", "base": "4300", "pos": "6283"}
    page.reload()
    settle(page)
    for lesson in ["Similarity", "Rotation"]:  # the first does not use pos or offset
        open_lesson(page, lesson)
    assert [value(page, name) for name in ("offset", "base", "pos")] == ["11", "4300", "6283"]
    assert query(page) == {"offset": "11", "base": "4300", "pos": "6283"}


def test_a_preset_sets_exactly_its_settings_and_back_undoes_it(visit):
    page = visit("?base=4300")
    follow(page, "Further away")
    assert [value(page, name) for name in ("d_model", "base", "offset")] == ["8", "10000", "63"]
    page.go_back()
    settle(page)
    assert [value(page, name) for name in ("d_model", "base", "offset")] == ["64", "4300", "10"]


def test_an_illegal_typed_value_is_explained_and_changes_nothing(visit):
    page = visit("?d_model=8")
    type_exact(page, "d_model", "7")
    expect(page.get_by_text("must be an even number from 2 to 1,024")).to_be_visible()
    assert value(page, "d_model") == "8"


@pytest.mark.parametrize("spelling", ["5e5", "500000.0", "500,000"])
def test_other_spellings_in_a_link(visit, spelling):
    page = visit(f"?base={spelling}")
    expect(
        page.locator(".pe-slot").get_by_text("2,084,764.8")
    ).to_be_visible()  # 2 pi * 500000 ** (62 / 64)
    open_lesson(page, "Wavelengths")
    assert value(page, "base") == "500000"


def test_a_bad_link_shows_the_defaults(visit):
    page = visit(f"Wavelengths?d_model=7&base=nan&n_pos={'9' * 400}&pos=-1&scene=<b>&waves=")
    shown = [value(page, name) for name in ("d_model", "base", "n_pos", "pos")]
    assert shown == ["64", "10000", "128", "20"]


def test_a_cell_is_picked_by_click_and_by_keyboard(visit):
    page = visit("Wavelengths?d_model=8&n_pos=8&pos=0")
    area = page.locator(".pe-plot .nsewdrag").first.bounding_box()
    page.mouse.click(area["x"] + area["width"] * 2.5 / 8, area["y"] + area["height"] * 3.5 / 8)
    expect(
        page.locator(".pe-slot").get_by_text(re.compile(r"Column 2 .*position 3,.*= 0\.30"))
    ).to_be_visible()
    page.locator(".pe-plot").first.press("ArrowRight")
    expect(
        page.locator(".pe-slot").get_by_text(re.compile(r"Column 3 .*position 3,.*= 0\.96"))
    ).to_be_visible()
    assert query(page) == {"d_model": "8", "n_pos": "8", "pos": "3", "column": "3"}


def test_an_exercise_checks_explains_and_asks_what_was_meant(visit):
    page = visit("Wavelengths")
    for text, reply in [("1", "its speed"), ("6,283", "could mean"), ("6,28", "Right: 6.283")]:
        answer(page, text)
        expect(page.get_by_text(reply)).to_be_visible()
    assert query(page) == {}


def test_an_unchanged_chart_is_not_sent_again(visit):
    page = visit("Wavelengths?d_model=512&n_pos=512")
    received = []
    network = page.context.new_cdp_session(page)
    network.send("Network.enable")
    network.on("Network.webSocketFrameReceived", lambda e: received.append(e["response"]))
    answer(page, "6.3")
    assert 0 < sum(len(frame["payloadData"]) for frame in received) < 20_000


def test_a_first_visit_is_small_and_a_second_downloads_almost_nothing(visit):
    page = visit()
    fetched = "performance.getEntries().reduce((n, entry) => n + (entry.transferSize ?? 0), 0)"
    assert 5e5 < page.evaluate(fetched) < 1.5e6
    page.goto(page.url + "Similarity")
    settle(page)
    assert page.evaluate(fetched) < 3e4


def test_a_sentence_and_an_answer_outlast_other_scenes(visit):
    page = visit("Why_order?scene=shuffle&sentence=one+two+three")
    answer(page, "6")
    for tab in ["Design your own", "Queries and keys", "Switch order on"]:
        follow(page, tab)
    expect(page.locator(".st-key-sentence input")).to_have_value("one two three")
    expect(page.get_by_text("Right: 6")).to_be_visible()
    assert query(page) == {"scene": "shuffle", "sentence": "one two three"}
