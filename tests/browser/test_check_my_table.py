import re
from pathlib import Path

import numpy as np
from actions import follow, query
from harness import settle
from implementations import npy, table
from playwright.sync_api import expect

DATA = Path(__file__).parents[1] / "data"
MARKUP = "<img src=x>**b**[a](b)"


def sample(name):
    return next(DATA.glob(f"*/{name}")).read_bytes()


def verdict(page):
    return page.locator(".pe-verdict")


def paste(page, data):
    page.locator("textarea").fill(data.decode())
    page.get_by_role("button", name="Use this text").click()


def upload(page, name, data=None):
    file = {"name": name, "mimeType": "application/octet-stream", "buffer": data or sample(name)}
    page.locator("input[type=file]").set_input_files(file)


def test_a_phone_shows_the_verdict_and_the_wavelengths_without_scrolling(visit):
    page = visit("Check_my_table", "phone")
    expect(verdict(page)).to_have_count(0)
    paste(page, sample("mistake_degrees.csv"))
    expect(verdict(page)).to_contain_text("Pasted text: ✗ Mistake. Consistent with degrees")
    expect(page.locator(".pe-chart-head b")).to_have_text(["Wavelengths", "Yours"])
    expect(verdict(page)).to_be_in_viewport(ratio=1)
    expect(page.locator(".pe-chart-holder").first).to_be_in_viewport(ratio=0.5)
    assert query(page) == {}
    expect(verdict(visit("Check_my_table"))).to_have_count(0)  # another student


def test_a_verdict_stands_only_beside_its_own_input(visit):
    page = visit("Check_my_table")
    paste(page, sample("torch_repr.txt"))
    expect(verdict(page)).to_contain_text("✓ Paper.")
    page.locator("textarea").press_sequentially("9")
    expect(verdict(page)).to_be_hidden()
    paste(page, sample("torch_repr_elided.txt"))
    expect(verdict(page)).to_contain_text("shortened with '...'")
    expect(page.locator(".pe-chart-holder")).to_have_count(0)
    upload(page, "large.npy", npy(np.zeros((6000, 512), np.float32)))
    expect(verdict(page)).to_contain_text(re.compile("large.npy: .*over the limit of 11 MB"))
    upload(page, "tutorial.npy", npy(table(5000, 512, dtype=np.float32)[None]))
    expect(verdict(page)).to_contain_text("tutorial.npy: ✓ Paper.")
    expect(page.locator("textarea")).to_have_value("")
    page.get_by_role("link", name="Present").click()
    expect(page.locator("textarea")).to_have_count(0)
    expect(verdict(page)).to_contain_text("tutorial.npy: ✓ Paper.")


def test_saying_what_was_meant_settles_an_undecided_table(visit):
    page = visit("Check_my_table")
    upload(page, "sin_halves.npy")
    expect(verdict(page)).to_contain_text("Undecided.")
    page.get_by_text("Say what you meant").click()
    page.get_by_label("Kind (--kind)").select_option("rope")
    expect(verdict(page)).to_contain_text("checked against kind rope: ✓ Convention.")
    for typed, shown in [("500,000", "where 500,000 was meant"), ("ten", "base must be a number")]:
        page.get_by_label("Base (--base)").fill(typed)
        page.get_by_label("Base (--base)").press("Enter")
        expect(page.get_by_text(shown)).to_be_visible()
    expect(verdict(page)).to_have_count(0)


def test_a_link_can_say_what_is_meant(visit):
    page = visit("Check_my_table?shape=100x512&corner=yes&positions=0,1,...,9")
    paste(page, sample("corner_right.csv"))
    expect(verdict(page)).to_contain_text("a corner, positions 0,1,...,9: ✓ Paper.")
    settle(page)
    upload(page, "corner_wrong.csv")
    expect(verdict(page)).to_contain_text("exponent-doubled")


def test_markup_stays_text(visit):
    page = visit("Check_my_table")
    paste(page, b"0.0,1.0\n0.8,<img src=x>")
    expect(verdict(page)).to_contain_text("<img src=x>")
    settle(page)
    upload(page, f"{MARKUP}.csv", sample("torch_repr.txt"))
    expect(verdict(page)).to_contain_text(f"{MARKUP}.csv: ✓ Paper.")
    expect(verdict(page).locator("img, a, strong")).to_have_count(0)


def test_examples_take_one_click_and_share_saves_the_one_shown(visit):
    page = visit("Check_my_table?scene=gallery&example=degrees")
    expect(verdict(page)).to_contain_text("Consistent with degrees")
    follow(page, "Half the columns too fast")
    expect(verdict(page)).to_contain_text("from 16 on they run twice too fast")
    follow(page, "Whisper's variant")
    page.get_by_text("Share", exact=True).click()
    with page.expect_download() as saved:
        page.get_by_role("button", name=".npy").click()
    assert saved.value.suggested_filename == "example_whisper.npy"
    whisper = table(64, 32, layout="sin-then-cos", spacing="endpoint")
    np.testing.assert_allclose(np.load(saved.value.path()), whisper, atol=1e-12)
