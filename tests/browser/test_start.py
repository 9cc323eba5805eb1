"""A newcomer finishes the story with a mouse, with a finger, and with the keyboard alone."""

import cmath
import time
from typing import NamedTuple

import pytest
from actions import query
from harness import settle
from playwright.sync_api import expect


class Move(NamedTuple):
    grip: str  # its accessible name
    path: list[complex]  # from the grip, in the drawing's own pixels (360 across)
    keys: list[str]
    sees: str


def turning(radius, start, stop):
    """A pointer going clockwise round a dial, between two angles."""
    angles = [start + (stop - start) * i / 24 for i in range(1, 25)]
    return [-1j * radius * (cmath.exp(1j * angle) - cmath.exp(1j * start)) for angle in angles]


DOG = "Move “dog”"
ACROSS, TWICE_RIGHT = [60, 118, 180, 236], ["ArrowRight"] * 2
STORY = {
    "words": Move(DOG, ACROSS, TWICE_RIGHT, "now the man bites"),
    "attention": Move(DOG, ACROSS, TWICE_RIGHT, "the same in every order"),
    "count": Move(DOG, [100, 200, 310], ["End"], "The position hides the word"),
    "hand": Move("place,", turning(97, 3, 6), ["ArrowRight"] * 3, "6 is only 16° from position 0"),
    "shadows": Move("traced,", turning(50, 2, 10.5), ["End"], "Position 10 gives −0.54"),
    "hands": Move(DOG, [-100, -215], ["Home"], "only at position 0"),
    "table": Move(DOG, [50j, 100j, 150j], ["End"], "positional encoding"),
    "formula": Move(DOG, [-100j, -195j], ["Home"], "At position 0, that hand"),
    "add": Move(DOG, ACROSS, TWICE_RIGHT, "A new order gives a new mix"),
    "dot": Move("Move “man”", [-15, -40], ["Home"], "a gap of 0 give 4.00"),
    "turn": Move("Move “man”", [50, 110], ["End"], "A gap of 10 is the same turn"),
    "rope": Move(DOG, [80, 180], ["End"], "at every position with a gap of 3"),
}
ANSWERS = ["bird sees cat", "To tell far positions apart", "Rows 100 and 105"]


def points(page, grip, path):
    grip.evaluate("grip => grip.scrollIntoView({block: 'center'})")
    box, stage = grip.bounding_box(), page.locator(".pe-stage").bounding_box()
    start = complex(box["x"] + box["width"] / 2, box["y"] + box["height"] / 2)
    zoom = min(stage["width"] / 360, stage["height"] / 330)
    return [{"x": at.real, "y": at.imag} for at in (start + zoom * step for step in [0, *path])]


class Mouse:
    screen = "desktop"

    def drag(self, page, grip, move):
        start, *rest = points(page, grip, move.path)
        page.mouse.move(**start)
        page.mouse.down()
        for point in rest:
            page.mouse.move(**point)
        page.mouse.up()

    def choose(self, _page, target):
        target.click()


class Finger:
    screen = "phone"

    def drag(self, page, grip, move):
        session = page.context.new_cdp_session(page)
        for i, point in enumerate(points(page, grip, move.path)):
            kind = "touchMove" if i else "touchStart"
            session.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": [point]})
        # The finger rests before it lifts. After a flick, Chromium spends the next tap on braking.
        lift = {"type": "touchEnd", "touchPoints": [], "timestamp": time.time() + 0.2}
        session.send("Input.dispatchTouchEvent", lift)

    def choose(self, _page, target):
        target.tap()


class Keyboard:
    screen = "desktop"

    def press_until(self, page, key, target, reached="el => el === document.activeElement"):
        for _ in range(80):
            if target.evaluate(reached):
                return
            page.keyboard.press(key)
        pytest.fail(f"{key} never reaches {target}")

    def drag(self, page, grip, move):
        self.press_until(page, "Tab", grip)
        for key in move.keys:
            page.keyboard.press(key)

    def choose(self, page, target):
        if target.get_attribute("type") == "radio":
            self.press_until(page, "Tab", target, "el => el.name === document.activeElement.name")
            self.press_until(page, "ArrowDown", target)
            page.keyboard.press("Space")
        else:
            self.press_until(page, "Tab", target)
            page.keyboard.press("Enter")


@pytest.mark.parametrize("reader", [Mouse(), Finger(), Keyboard()], ids=lambda r: type(r).__name__)
def test_a_newcomer_goes_from_the_home_page_to_the_end_of_the_story(visit, reader):
    page = visit("", reader.screen)
    onward = page.get_by_role("link", name="Start the course")
    expect(onward).to_be_in_viewport()
    for scene, move in STORY.items():
        reader.choose(page, onward)
        settle(page)
        assert query(page).get("scene", "words") == scene
        if scene == "hands":
            reader.choose(page, page.get_by_role("radio", name="3"))
            settle(page)
        before = page.url
        reader.drag(page, page.get_by_role("slider", name=move.grip), move)
        expect(page.locator(".pe-caption")).to_contain_text(move.sees)
        settle(page)
        assert page.url != before
        onward = page.locator(".pe-next a")
    reader.choose(page, onward)
    settle(page)
    for answer in ANSWERS:
        reader.choose(page, page.get_by_role("radio", name=answer))
        settle(page)
    expect(page.get_by_text("Right.", exact=True)).to_have_count(3)
    reader.choose(page, page.get_by_role("link", name="Next: Chapter 2"))
    page.wait_for_url("**/Course?*")


@pytest.mark.parametrize("screen", ["desktop", "phone"])
def test_a_symbol_and_its_part_of_the_picture_light_each_other(visit, screen):
    page = visit("Start?scene=formula", screen)

    def touch(target):
        box = target.bounding_box()
        point = box["x"] + box["width"] / 2, box["y"] + box["height"] / 2
        (page.touchscreen.tap if screen == "phone" else page.mouse.move)(*point)

    parts = {"pos": "pos = 12", "i": "hand i =", "base": "÷ 3.16", "d_model": "8 columns"}
    for name, label in parts.items():
        symbol = page.locator(f"[data-symbol={name}]")
        part = page.locator(".pe-plot .trace", has_text=label)
        for touched in (symbol, part):
            touch(page.locator(".pe-lead p").last)
            expect(page.locator(".pe-lit")).to_have_count(0)
            touch(touched)
            expect(page.locator("[data-symbol].pe-lit")).to_have_attribute("data-symbol", name)
            expect(part).to_have_css("opacity", "1")
            expect(page.locator(".pe-plot .hm")).to_have_css("opacity", "0.25")
