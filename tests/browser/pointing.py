"""A mouse and a finger on a chart."""

import numpy as np


def middle(locator):
    box = locator.bounding_box()
    return box["x"] + box["width"] / 2, box["y"] + box["height"] / 2


def within_axes(page, across, down):
    """Return a point of the first chart, given as shares of the room between its axes."""
    box = page.locator(".nsewdrag").first.bounding_box()
    return box["x"] + across * box["width"], box["y"] + down * box["height"]


def by_mouse(page, first, *points):
    page.mouse.move(*first)
    page.mouse.down()
    for point in points:
        page.mouse.move(*point)
    page.mouse.up()


def by_touch(page, first, *points):
    send = page.context.new_cdp_session(page).send
    path = [first, *np.linspace(first, points[0], 5)[1:].tolist(), *points[1:]]
    for i, (x, y) in enumerate(path):
        touch = {"type": "touchMove" if i else "touchStart", "touchPoints": [{"x": x, "y": y}]}
        send("Input.dispatchTouchEvent", touch)
    send("Input.dispatchTouchEvent", {"type": "touchEnd", "touchPoints": []})
