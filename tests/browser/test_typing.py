"""What is typed takes effect, whatever is done next, from a near server and a distant one."""

import re

import pytest
from actions import query, share, value
from harness import distant, settle
from playwright.sync_api import expect


@pytest.fixture(params=[0, 0.3], ids=["near", "distant"])
def reach(request, visit, server):
    with distant(server.url, request.param) as url:
        yield lambda path: visit(path, at=url)


def type_width(page, text="16"):
    if not (box := page.locator("#exact_d_model")).is_visible():
        page.locator(".pe-exact summary").click()
    box.press_sequentially(text)
    return box


def test_a_width_typed_without_enter_outlasts_any_click(reach):
    page = reach("Wavelengths?scene=heatmap")
    clicks = {
        "16": page.get_by_label("Apart").click,
        "12": page.get_by_role("button", name="Play Position").click,
        "10": lambda: page.locator(".pe-plot").first.click(position={"x": 90, "y": 60}),
    }
    for width, click in clicks.items():
        type_width(page, width)
        click()
        page.wait_for_url(re.compile(f"d_model={width}"))
        if (playing := page.locator("[aria-pressed=true]")).count():
            playing.click()
        settle(page)
        assert value(page, "d_model") == query(page)["d_model"] == width
    type_width(page, "24")
    assert "d_model=24" in share(page)


def test_a_width_typed_without_enter_goes_with_a_quiz_option(reach):
    page = reach("Wavelengths?scene=clocks")
    type_width(page)
    page.locator(".pe-options input").first.click()
    expect(page.locator(".pe-feedback .pe-note").first).to_be_visible()
    assert query(page)["d_model"] == "16"


def test_enter_works_while_play_runs_and_a_refusal_stays_on_screen(reach):
    page = reach("")
    page.get_by_role("button", name="Play Position").click()
    type_width(page, "15").press("Enter")
    expect(page.locator(".pe-exact [role=alert]")).to_contain_text("even number")
    page.locator("#exact_d_model").fill("16")
    page.keyboard.press("Enter")
    page.wait_for_url("**d_model=16")
    page.locator("#exact_pos").fill("1000")
    page.keyboard.press("Enter")
    page.wait_for_url("**pos=1000")
    expect(page.locator("[aria-pressed=true]")).to_have_count(0)


def test_use_this_text_works_when_the_text_has_not_changed(visit):
    page = visit("Check_my_table?scene=yours")
    verdict, use = page.locator(".pe-verdict"), page.get_by_role("button", name="Use this text")
    page.locator("textarea").first.fill("[[0, 1], [0.8415, 0.5403]]")
    use.first.click()
    expect(verdict).to_contain_text("Pasted text")
    file = {"name": "other.csv", "mimeType": "text/csv", "buffer": b"0,1\n1,0\n"}
    page.locator("[type=file]").first.set_input_files(file)
    expect(verdict).to_contain_text("other.csv")
    expect(page.locator("textarea").first).to_have_value(re.compile("0.8415"))
    use.first.click()
    expect(verdict).to_contain_text("Pasted text")


def test_a_refused_width_is_explained_though_the_click_closed_its_menu(visit):
    page = visit("Wavelengths?scene=heatmap")
    type_width(page, "15")
    page.get_by_label("Apart").click()
    expect(page.locator(".pe-exact [role=alert]")).to_be_visible()
