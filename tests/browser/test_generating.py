"""The strips of tokens are changed by hand."""

import pytest
from actions import query
from browser.pointing import by_mouse, by_touch, middle
from harness import go, settle

# A link, a handle, how far it is dragged in the drawing's pixels, and what that sets.
DRAGS = [
    ("Generating?scene=cache", "written", (69, 0), "6"),
    ("Generating?scene=padding", "pads", (92, 0), "4"),
    ("Generating?scene=packing", "count", (150, 0), "again"),
    ("Generating?scene=packing", "between", (150, 0), "mask"),
    ("Generating?scene=window", "window", (69, 0), "5"),
    ("Generating?scene=window", "keep", (25, 0), "first"),
    ("Images_and_audio?scene=mrope", "token", (106, 32), "18"),
]


@pytest.mark.parametrize(("screen", "drag"), [("desktop", by_mouse), ("phone", by_touch)])
def test_each_handle_sets_its_control(visit, screen, drag):
    page = visit("Generating", screen)
    for link, name, (across, down), expected in DRAGS:
        go(page, f"./{link}")
        grip = page.locator(f'.pe-handle[data-name="{name}"] .pe-grip')
        grip.evaluate("(grip) => grip.scrollIntoView({ block: 'center' })")
        zoom = page.locator(".nsewdrag").first.bounding_box()["width"] / 360
        x, y = middle(grip)
        drag(page, (x, y), (x + across * zoom, y + down * zoom))
        settle(page)
        assert query(page).get(name) == expected, link
