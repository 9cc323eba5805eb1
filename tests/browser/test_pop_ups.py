"""A tap on a cell names that cell, where the axes' own numbers would not."""

import pytest
from harness import go
from playwright.sync_api import expect

NINE = "a+b+c+d+e+f+g+h+i"
PIXEL = """(plot, [x, y]) => {
  const { xaxis, yaxis } = plot._fullLayout;
  const { left, top } = plot.getBoundingClientRect();
  return [left + xaxis._offset + xaxis.d2p(x), top + yaxis._offset + yaxis.d2p(y)];
}"""
CELLS = [
    ("Longer_than_training?scene=text", (10, 5), "position 170"),
    (f"Adding_to_words?scene=four_terms&sentence={NINE}", (11, 15), "query 0 “a”, key 1 “b”"),
    ("Why_order?scene=shuffle", (7.2, 0), "“man”, column 1"),
    ("Wavelengths?d_model=8&n_pos=256&pos=300", (3, 400), "position 400, column 3"),
]


@pytest.mark.parametrize("screen", ["desktop", "phone"])
def test_a_pop_up_names_its_own_cell(visit, screen):
    page = visit("Rotation", screen)
    for link, cell, name in CELLS:
        go(page, f"./{link}")
        plot = page.locator(".pe-plot").first
        plot.scroll_into_view_if_needed()
        point = plot.evaluate(PIXEL, cell)
        (page.touchscreen.tap if screen == "phone" else page.mouse.move)(*point)
        expect(page.locator(".pe-readout:visible, .hovertext")).to_contain_text(name)
