"""Fields, definitions, the theme and uploads: what the frame does for every page."""

import re

import pytest
from actions import answer, follow, query, value
from harness import settle, thumb
from playwright.sync_api import expect


@pytest.mark.parametrize("screen", ["desktop", "phone"])
def test_a_value_typed_without_enter_goes_on_with_next(visit, screen):
    page = visit("Wavelengths", screen)
    page.locator(".pe-exact summary").click()
    page.locator(".st-key-exact_base input").fill("4300")
    (page.locator(".pe-next a").tap if screen == "phone" else page.locator(".pe-next a").click)()
    page.wait_for_url("**scene=*")
    assert query(page)["base"] == "4300"


def test_a_verdict_goes_when_its_answer_is_edited_and_both_outlast_a_reload(visit):
    page = visit("Wavelengths")
    verdict = page.locator(".pe-feedback .pe-note")
    answer(page, "6.28")
    page.reload()
    expect(verdict).to_have_attribute("data-kind", "success")
    page.locator(".pe-answer input").press_sequentially("77")
    expect(verdict).to_be_hidden()


def test_a_paste_past_the_limit_is_refused_with_its_size_and_the_page_lives_on(visit):
    page = visit("Check_my_table")
    page.locator("textarea").evaluate(
        """(box) => {
          const clipboardData = new DataTransfer();
          clipboardData.setData("text", "0.5,".repeat(7e6));
          box.dispatchEvent(new ClipboardEvent("paste", { clipboardData, bubbles: true }));
        }"""
    )
    expect(page.locator(".pe-verdict")).to_contain_text("28.0 MB")
    follow(page, "Explorer")
    expect(page.locator(".st-key-pos")).to_be_visible()


def test_a_term_opens_its_definition_on_hover_focus_and_tap(visit):
    page, phone = visit("RoPE"), visit("RoPE", "phone")
    term, card = page.locator(".pe-term").first, page.get_by_role("tooltip")
    term.hover()
    expect(card).to_contain_text(term.get_attribute("aria-description"))
    page.mouse.move(0, 0)
    expect(card).to_be_hidden()
    term.focus()
    expect(card).to_be_visible()
    link = term.get_attribute("data-link")
    page.keyboard.press("Enter")
    page.keyboard.press("Enter")
    page.wait_for_url(re.compile(re.escape(link[1:])))
    phone.locator(".pe-term").first.tap()
    expect(phone.get_by_role("tooltip")).to_be_in_viewport(ratio=1)


def test_play_moves_the_position_and_pause_puts_it_in_the_address(visit):
    page = visit()
    page.get_by_role("button", name="Play Position").click()
    expect(page.locator(".st-key-pos output")).to_have_text(re.compile("^2[3-9]|^[3-9]"))
    assert query(page) == {}
    page.get_by_role("button", name="Play Position").click()
    settle(page)
    assert query(page) == {"pos": value(page, "pos")}


def test_a_slider_that_another_limits_follows_it_during_a_drag(visit):
    page = visit("Rotation?scene=block&pair=20")
    x, y = thumb(page, "d_model")
    page.mouse.move(x, y)
    page.mouse.down()
    page.mouse.move(0, y)
    expect(page.locator(".st-key-pair output")).to_have_text("0")
    page.mouse.move(x, y)
    page.mouse.up()
    settle(page)
    assert (value(page, "pair"), query(page)) == ("20", {"scene": "block", "pair": "20"})


def test_a_chosen_theme_outlasts_a_reload_on_another_page(visit):
    page = visit()
    page.get_by_test_id("stMainMenu").click()
    page.get_by_text("dark_mode").click()
    page.keyboard.press("Escape")
    ink = "rgb(233, 231, 225)"
    expect(page.locator(".main-svg text").first).to_have_css("fill", ink)
    page.locator("#menu summary").click()
    follow(page, "Rotation")
    page.reload()
    expect(page.locator(".pe-heading")).to_have_css("color", ink)


def test_a_script_lost_on_the_way_is_fetched_again(visit, server):
    page = visit("Teach").context.new_page()
    page.route("**/terms.js", lambda route: route.abort(), times=1)
    page.goto(f"{server.url}/Rotation")
    expect(page.locator(".pe-chart-holder[data-drawn]").first).to_be_visible()


def test_a_fold_runs_when_it_is_opened(visit):
    page = visit("Wavelengths")
    expect(page.locator(".pe-fold pre")).to_have_count(0)
    page.get_by_text("The code that ran").click()
    expect(page.locator(".pe-fold pre")).to_contain_text("def ")
