"""The pictures that Share saves."""

import re
from pathlib import Path

import numpy as np
from PIL import Image


def save(page, kind, chart=0):
    page.get_by_role("button", name="Share").click()
    with page.expect_download() as download:
        page.locator(f"[data-action=save][data-chart=chart_{chart}][value={kind}]").click()
    page.keyboard.press("Escape")
    return download.value


def pixels_of(file):
    return np.asarray(Image.open(file.path()).convert("RGB"), int)


def test_a_heatmap_is_named_for_its_scene_and_has_crisp_cells_and_a_line_inside_them(visit):
    file = save(visit("Similarity?n_pos=32"), "png")
    assert file.suggested_filename == "Similarity-matrix-1.png"
    pixels = pixels_of(file)[:, :2100]  # less the colour key
    is_cell = np.ptp(pixels[400], axis=1) > 60
    assert (np.diff(pixels[400, is_cell], axis=0) == 0).all(axis=1).mean() > 0.9
    is_dark = pixels.max(axis=2) < 80
    line = is_dark[is_dark.sum(axis=1).argmax()]
    assert line[is_cell].all()
    assert line.sum() < is_cell.sum() + 40  # a tick's number may share its row


def test_a_handles_label_is_left_out_and_a_word_stays(visit):
    def texts(link):
        svg = Path(save(visit(link), "svg").path()).read_text(encoding="utf-8")
        return re.findall(r'class="annotation-text"[^>]*>([^<]*)', svg)

    assert texts("Wavelengths") == []
    assert sorted(texts("Why_order")) == ["bites", "dog", "man"]


def test_a_long_legend_is_whole(visit):
    """The file is drawn with the reader's own fonts, and Plotly clips what outgrows its box."""
    page = visit("Real_models?model=gemma-3-12b")
    svg = Path(save(page, "svg").path()).read_text(encoding="utf-8")
    alone = page.context.new_page()
    alone.set_content(svg)
    box = alone.locator(".legend .bg").evaluate("(box) => box.getBoundingClientRect().right")
    ends = alone.locator(".legendtext").evaluate_all(
        "(texts) => texts.map((text) => text.getBoundingClientRect().right)"
    )
    assert ends and max(ends) <= box
