import re
from pathlib import Path

import numpy as np
from actions import follow, present, query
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


def upload(page, name, data=None, box="table"):
    file = {"name": name, "mimeType": "application/octet-stream", "buffer": data or sample(name)}
    page.locator(f"#file_{box}").set_input_files(file)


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
    expect(page.locator("textarea")).to_have_value(re.compile("^tensor"))  # a paste is never lost
    present(page)
    expect(page.locator("textarea")).to_have_count(0)
    expect(verdict(page)).to_contain_text("tutorial.npy: ✓ Paper.")


def test_saying_what_was_meant_settles_an_undecided_table(visit):
    page = visit("Check_my_table")
    upload(page, "sin_halves.npy")
    expect(verdict(page)).to_contain_text("Undecided.")
    expect(verdict(page)).to_contain_text("with --kind rope or --kind sinusoid.")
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


def test_a_table_is_set_beside_a_listed_model_or_a_second_file(visit):
    page = visit("Check_my_table?like=llama-2-7b")
    upload(page, "llama3_same.npy")
    expect(verdict(page)).to_contain_text("Base: 500,000, where the config has 10,000")
    page.get_by_text("Say what you meant").click()
    page.get_by_label("It must match").first.select_option("file")
    expect(verdict(page)).to_have_count(0)
    for name, words in [("yarn_config.json", "Mistake."), ("llama3_config.json", "Convention.")]:
        upload(page, name, box="reference")
        expect(verdict(page)).to_contain_text(re.compile(f"against {name}: . {words}"))
    upload(page, "notes.txt", b"no numbers here", box="reference")
    expect(verdict(page)).to_contain_text("notes.txt: Unreadable.")


def test_position_ids_are_pasted(visit):
    page = visit("Check_my_table?scene=position_ids")
    expect(verdict(page)).to_contain_text("An example: ? Undecided.")
    page.get_by_label("position_ids").fill(
        "tensor([[0, 0, 1],\n        [0, 1, 2]], device='cuda:0')"
    )
    page.get_by_label("attention_mask").fill("0 1 1\n1 1 1")
    page.get_by_role("button", name="Check", exact=True).click()
    expect(verdict(page)).to_contain_text("skipping the padding")


def test_examples_keep_the_base_that_was_meant(visit):
    page = visit("Check_my_table?meant_base=500")
    follow(page, "Tutorial code")
    follow(page, "Your table")
    paste(page, sample("torch_repr.txt"))
    expect(verdict(page)).to_contain_text("where 500 was meant")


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
