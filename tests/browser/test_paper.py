"""The worksheet and the handout on paper, and the homework's download."""

import io
import re
from pathlib import Path

import numpy as np
import pytest
from harness import go
from PIL import Image


@pytest.mark.parametrize("scene", ["sheet", "key"])
def test_a_sheet_prints_on_one_page(visit, scene):
    page = visit(f"Teach?scene={scene}", color_scheme="dark")
    for paper in ["A4", "Letter"]:
        for margin in ["0cm", "1cm", "2cm"]:
            margins = dict.fromkeys(["top", "right", "bottom", "left"], margin)
            pdf = page.pdf(format=paper, margin=margins)
            assert len(re.findall(rb"/Type /Page\b", pdf)) == 1, (paper, margin)


@pytest.mark.parametrize("scene", ["sheet", "handout&of=short"])
def test_labels_print_at_seven_points_or_more_and_dark_on_white(visit, scene):
    page = visit(f"Teach?scene={scene}", color_scheme="dark")
    page.emulate_media(media="print")
    page.set_viewport_size({"width": 642, "height": 900})  # A4, less margins of 2 cm
    page.evaluate("dispatchEvent(new Event('beforeprint'))")
    points = page.locator(".pe-plot text").evaluate_all(
        """(texts) => texts.map((text) => [text.getScreenCTM(), getComputedStyle(text).fontSize])
          .map(([{ a, b }, size]) => 0.75 * Math.hypot(a, b) * parseFloat(size))"""
    )
    assert min(points) >= 7
    grey = np.asarray(
        Image.open(io.BytesIO(page.locator(".pe-plot").first.screenshot())).convert("L")
    )
    assert np.median(grey) > 128


def test_plus_and_minus_one_differ_in_grey(visit):
    page = visit("Teach?scene=sheet")
    shot = page.locator(".pe-plot .nsewdrag").first.screenshot()
    grey = np.asarray(Image.open(io.BytesIO(shot)).convert("L"), dtype=int)
    height, width = grey.shape
    # Column 0 is sin(position): 1.00 at position 33, and -1.00 at 11.
    plus, minus = (grey[int((row + 0.5) * height / 64), width // 16] for row in (33, 11))
    assert plus - minus > 100


def test_the_worksheet_has_no_link_towards_its_key_and_homework_downloads(visit):
    page = visit("Teach?scene=sheet")
    hrefs = page.locator("a[href]").evaluate_all("(links) => links.map((link) => link.href)")
    assert not [href for href in hrefs if re.search("scene=(key|homework)", href)]
    go(page, "./Teach?scene=homework&variants=2")
    with page.expect_download() as waiting:
        page.get_by_role("button", name="Download for Moodle").click()
    assert waiting.value.suggested_filename.endswith(".xml")
    assert Path(waiting.value.path()).read_bytes().count(b'type="numerical"') == 24
