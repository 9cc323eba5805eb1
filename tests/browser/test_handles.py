"""Each kind of handle, by mouse, by touch and by keys."""

import numpy as np
import pytest
from actions import query, value
from browser.pointing import by_mouse, by_touch, middle, within_axes
from harness import go, settle
from playwright.sync_api import expect

every_pointer = pytest.mark.parametrize(
    ("screen", "drag"), [("desktop", by_mouse), ("phone", by_touch)], ids=["mouse", "touch"]
)


def grip(page):
    return page.locator(".pe-grip").first


def shows(page, n):
    settle(page)
    return (query(page)["n"], value(page, "n"), grip(page).get_attribute("aria-valuenow")) == (
        n,
    ) * 3


@every_pointer
def test_a_row_a_column_and_a_dot_go_where_they_are_dragged(gallery, screen, drag):
    page = gallery("row", screen)
    for scene in ("row", "column", "dot"):
        go(page, f"./?scene={scene}")
        x, y = middle(grip(page))
        to_x, to_y = within_axes(page, *[30 / 40 if scene == "dot" else 30.5 / 41] * 2)
        drag(page, (x, y), (x - 30, to_y) if scene == "row" else (to_x, y + 30))
        assert shows(page, "30"), scene


@every_pointer
def test_a_hand_counts_its_turns(gallery, screen, drag):
    page = gallery("hand", screen)
    centre = np.array(middle(page.locator(".js-line").first))
    radius = np.linalg.norm(middle(grip(page)) - centre)
    angles = np.r_[np.linspace(10, 26, 24), np.linspace(26, 23, 6)]
    drag(page, *(centre + radius * np.c_[np.sin(angles), -np.cos(angles)]).tolist())
    assert shows(page, "23")


@every_pointer
def test_a_word_passes_its_twin(gallery, screen, drag):
    page = gallery("word", screen)
    tiles = [middle(tile) for tile in page.locator(".pe-grip").all()]
    drag(page, *tiles)
    settle(page)
    assert query(page)["sentence"] == "dog bit the man the"
    shown = sorted((middle(tile), tile.inner_text()) for tile in page.locator(".pe-grip").all())
    assert [text for _, text in shown] == ["dog", "bit", "the", "man", "the"]


def test_keys_move_each_kind(gallery):
    page = gallery("row")
    ahead = {"row": "ArrowDown", "column": "ArrowRight", "dot": "ArrowRight", "hand": "ArrowUp"}
    for scene, key in ahead.items():
        go(page, f"./?scene={scene}")
        grip(page).focus()
        for keys, n in [
            ([key] * 3, "13"),
            (["End", key], "40"),
            (["Home", f"Shift+{key}", key], "11"),
        ]:
            for pressed in keys:
                page.keyboard.press(pressed)
            assert shows(page, n), scene
    go(page, "./?scene=word")
    page.get_by_role("slider", name="dog").focus()
    for order in ("the bit dog the man", "the bit the dog man"):
        page.keyboard.press("ArrowRight")
        settle(page)
        assert query(page)["sentence"] == order


def test_a_handle_does_not_wait_for_the_server(gallery, gallery_server):
    page = gallery("column")
    x, y = middle(grip(page))
    target, _ = within_axes(page, 30.5 / 41, 0)
    gallery_server.process.suspend()
    try:
        by_mouse(page, (x, y), (target, y))
        assert middle(grip(page))[0] == pytest.approx(target, abs=1.5)
    finally:
        gallery_server.process.resume()
    assert shows(page, "30")


def test_a_drag_does_not_run_away_when_the_axis_grows(gallery):
    page = gallery("growing")
    x, _ = middle(grip(page))
    _, y = within_axes(page, 0, 20.5 / 25)
    grip(page).hover()
    page.mouse.down()
    page.mouse.move(x, y)
    settle(page)
    page.mouse.move(x, y + 1)
    page.mouse.up()
    assert shows(page, "20")


def test_a_grip_takes_a_finger_and_the_rest_of_the_picture_scrolls(gallery):
    page = gallery("row", "phone")
    x, y = middle(grip(page))
    assert grip(page).bounding_box()["x"] >= within_axes(page, 1, 0)[0]  # it hides no cell
    by_touch(page, (x, y + 20), (x, y + 70))
    settle(page)
    assert int(moved := query(page)["n"]) > 10
    on_the_line = middle(page.locator(".pe-rule"))
    by_touch(page, on_the_line, (on_the_line[0], on_the_line[1] - 150))
    page.wait_for_function("document.querySelector('.stMain').scrollTop > 50")
    assert query(page)["n"] == moved


def test_a_locked_handle_stays_where_it_is(gallery):
    page = gallery("dot")
    lock = "(slot) => slot.insertAdjacentHTML('beforeend', '<span class=pe-locked></span>')"
    page.locator(".pe-slot-scene").evaluate(lock)
    by_mouse(page, middle(grip(page)), within_axes(page, 0.9, 0.5))
    grip(page).press("End")
    settle(page)
    assert "n" not in query(page)
    expect(grip(page)).to_have_attribute("aria-valuenow", "10")


def test_a_handles_label_follows_the_finger_with_no_server(visit):
    page = visit("?offset=5")
    page.evaluate("() => { WebSocket.prototype.send = () => {} }")
    for name, label in [("pos", "position 21"), ("offset", "position 26")]:
        grip = page.locator(f".pe-handle-row[data-name={name}] .pe-grip")
        grip.press("ArrowDown")
        expect(grip).to_have_text(label)


def test_the_explorers_dashed_hand_sets_the_offset_and_a_far_dot_leaves_the_curve(visit):
    page = visit("?pos=127&offset=24")
    page.locator("#chart_3 .pe-handle[data-name=offset] .pe-grip").press("ArrowRight")
    settle(page)
    assert query(page)["offset"] == "25"
    near, far = (
        page.locator(f"#chart_1 .pe-handle[data-name={name}]") for name in ("pos", "offset")
    )
    expect(far).to_have_text("152 →")
    assert far.bounding_box()["y"] < near.bounding_box()["y"] - 20
