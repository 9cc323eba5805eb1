import numpy as np
from actions import follow, query
from harness import settle
from playwright.sync_api import expect

from pe_core import learned


def test_a_click_on_one_grid_moves_the_patch_on_all_three(visit):
    page = visit("Images_and_audio")
    area = page.locator(".pe-plot .nsewdrag").last.bounding_box()
    page.mouse.click(area["x"] + area["width"] * 13.5 / 14, area["y"] + area["height"] * 0.5 / 14)
    settle(page)
    assert query(page) == {"x": "13", "y": "0"}
    expect(page.get_by_label("patch at row 0, column 13")).to_have_count(3)


def test_whisper_matches_only_its_own_formula(visit):
    page = visit("Images_and_audio?scene=whisper")
    expect(page.locator(".pe-slot").get_by_text("off the line by up to 0.00024.")).to_be_visible()
    follow(page, "The 2017 speeds do not fit")
    expect(page.locator(".pe-slot").get_by_text("worst cell is off by 2:")).to_be_visible()


def test_the_last_row_is_marked_only_when_the_input_passes_it(visit):
    page = visit("Learned_tables")
    expect(page.locator(".pe-slot").get_by_text("no rows after 1,023")).to_be_visible()
    follow(page, "BERT's is rougher")
    expect(page.locator(".pe-slot").get_by_text("BERT has no formula")).to_be_visible()
    expect(page.locator(".pe-slot").get_by_text("no rows after")).to_have_count(0)


def test_share_exports_the_table_on_screen(visit):
    page = visit("Learned_tables?model=ViT&columns=All")
    page.get_by_role("button", name="Share").click()
    with page.expect_download() as download:
        page.get_by_role("button", name="Download .npy").click()
    np.testing.assert_array_equal(np.load(download.value.path()), learned.table("vit")[:, 320:448])
