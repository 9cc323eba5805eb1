"""A teacher makes a deck, keeps it, and presents it with no room."""

import re

import pytest
from actions import add_to_deck, download, query, share, slider, value
from harness import distant, go, settle
from playwright.sync_api import expect

from pe_core.classroom import deck_files
from pe_core.classroom.decks import Deck, Question, Slide

TITLE = '<img src=x onerror="throw 1"> **mine**'


def press(page, name):
    page.get_by_role("button", name=name, exact=True).click()
    settle(page)


def test_a_deck_is_made_and_edited_and_travels_by_link_and_by_file(visit, server):
    page = visit("Rotation?scene=turning", "phone")
    slider(page, "offset").press("ArrowRight")
    for number, following in enumerate(["./?d_model=8", "./RoPE?scene=shift", "./Teach"], 1):
        add_to_deck(page)
        expect(page.get_by_text(f"Added as slide {number}")).to_be_visible()
        go(page, following)
    for name in ["Remove slide 1", "Undo", "Remove slide 2", "Move slide 1 down", "Edit slide 2"]:
        press(page, name)
    page.get_by_label("Title").fill(TITLE)
    page.get_by_label("Lock the controls").check()
    page.get_by_label("Question", exact=True).select_option("My own")
    page.get_by_label("Your question").fill("Which?")
    page.get_by_label("choices, one a line").fill("This\nThat")
    page.get_by_label("The right answer").fill("c")
    press(page, "Done")
    expect(page.get_by_text("must be a letter from A to B")).to_be_visible()
    page.get_by_label("The right answer").fill("b")
    page.get_by_label("Your note. It").press_sequentially("Half a sen")
    page.reload()
    expect(page.get_by_label("Your note. It")).to_have_value("Half a sen")
    press(page, "Done")
    expect(page.locator(".pe-form")).to_have_count(0)
    expect(page.get_by_role("link", name=TITLE)).to_be_visible()

    file = download(page, "Save as a file")
    first, second = deck_files.loads(file).slides
    asks = Question("Which?", ("This", "That"), 2)
    assert first.link == "RoPE?scene=shift"
    assert second == Slide("Rotation?scene=turning&offset=11", TITLE, "Half a sen", 0, True, asks)
    link = page.locator(".pe-deck-link pre").inner_text()

    other = visit("Teach?scene=short")
    press(other, "Edit a copy")
    other.goto(link)
    press(other, "Keep mine")
    expect(other.locator(".pe-slide")).to_have_count(5)
    for content, outcome in [(file.replace(b"shift", b"nope"), "its scene must"), (file, TITLE)]:
        upload = {"name": "deck.json", "mimeType": "application/json", "buffer": content}
        other.locator("[type=file]").set_input_files(upload)
        settle(other)
        expect(other.get_by_text(outcome)).to_be_visible()
    expect(other.get_by_text("was not opened")).to_have_count(0)
    press(other, "Undo")
    other.goto(link)
    press(other, "Open it in place of mine")
    assert download(other, "Save as a file") == file
    expect(other).to_have_url(f"{server.url}/Teach")


def test_the_clicker_follows_the_deck_and_nothing_else(visit, server):
    asks = Question("Which?", ("This", "That"), 2, "Because.")
    slides = (
        Slide("Wavelengths?scene=heatmap&base=100", "One"),
        Slide("Rotation?scene=turning", "Two", question=asks),
    )
    page = visit(deck_files.link(Deck("Mine", slides)).removeprefix("./"))
    press(page, "Present with no room")
    depth = page.evaluate("history.length")
    slider(page, "base").press("ArrowRight")
    page.keyboard.press("PageDown")
    expect(page.locator(".pe-ask li")).to_have_text(["A This", "B That"])
    page.reload()
    expect(page.locator(".pe-ask")).to_be_visible()
    expect(page.locator(".pe-chart-holder, .pe-caption, .pe-solution")).to_have_count(0)
    page.keyboard.press("ArrowRight")
    expect(page.locator(".pe-solution")).to_have_text("✓ That Because.")
    settle(page)
    assert value(page, "base") == "10000"
    assert share(page) == f"{server.url}/Rotation?scene=turning"
    press(page, "Close")
    for key in ["PageDown"] * 3:
        page.keyboard.press(key)
    expect(page.get_by_text("That was the last slide")).to_be_visible()
    for key in ["PageUp"] * 3:
        page.keyboard.press(key)
    expect(page.locator("h1")).to_have_text("1/2 One")
    settle(page)
    assert query(page) == {"scene": "heatmap", "base": "100", "view": "present"}
    assert page.evaluate("history.length") == depth

    page.go_back()
    expect(page.locator(".pe-slide")).to_have_count(2)
    go(page, "./RoPE?scene=shift&view=present")
    expect(page.locator("h1")).to_contain_text("RoPE")


def opened(visit, *slides, **options):
    return visit(deck_files.link(Deck("Mine", slides)).removeprefix("./"), **options)


def titles(page):
    return page.locator(".pe-slide strong")


@pytest.mark.parametrize("delay", [0, 0.3])
def test_the_box_in_use_is_in_the_copied_link_and_outlasts_the_tab(visit, server, delay):
    with distant(server.url, delay) as url:
        page = opened(visit, Slide("RoPE", "One"), at=url, permissions=["clipboard-read"])
        press(page, "Edit slide 1")
        page.get_by_label("Minutes").press_sequentially("soon")
        expect(page.get_by_text("Saved")).to_be_hidden()
        expect(page.get_by_text("must be a whole number")).to_be_visible()
        page.get_by_label("Minutes").fill("5")
        page.get_by_label("Your note. It").press_sequentially("Half")
        page.get_by_role("button", name="Copy: Link to this deck").click()
        expect(page.get_by_text("Copied")).to_be_visible()
        copied = page.evaluate("navigator.clipboard.readText()").partition("=")[2].strip()
        assert deck_files.unpack(copied).slides[0].note == "Half"

        page.get_by_label("Your note. It").press("End")
        page.get_by_label("Your note. It").press_sequentially(" done")
        later = page.context.new_page()
        page.goto("about:blank")
        later.goto(f"{url}/Teach")
        expect(later.locator(".pe-slide-note")).to_have_text("Half done")


def test_a_double_click_removes_one_slide_and_every_edit_can_be_undone_after_a_reload(visit):
    page = opened(visit, *(Slide("RoPE", title) for title in "ABCD"))
    for name, pause in [("Remove slide 1", 0), ("Remove slide 2", 300)]:
        page.get_by_role("button", name=name).dblclick(delay=pause / 2)
        settle(page)
    expect(titles(page)).to_have_text(["B", "D"])
    go(page, "./Teach?scene=short")
    press(page, "Edit a copy")
    press(page, "Open it in place of mine")
    press(page, "Move slide 1 down")
    page.reload()
    for n_slides in [5, 2, 3, 4]:
        press(page, "Undo")
        expect(titles(page)).to_have_count(n_slides)
    press(page, "Redo")
    expect(titles(page)).to_have_text(["B", "C", "D"])


def test_leaving_a_show_reveals_no_note_and_no_picture_that_was_held_back(visit):
    asks = Question("Which?", ("This", "That"), 2)
    page = opened(visit, Slide("Rotation?scene=turning", "GIVEAWAY", "PRIVATE", question=asks))
    press(page, "Present with no room")
    expect(page.locator(".pe-ask")).to_be_visible()
    for leave, come_back in [
        (page.go_back, page.go_forward),
        (page.get_by_role("link", name="Exit").click, page.go_back),
    ]:
        leave()
        expect(page.locator(".pe-slide")).to_be_visible()
        expect(page.locator(".pe-slot-scene")).not_to_contain_text(re.compile("PRIVATE|GIVEAWAY"))
        come_back()
        expect(page.locator(".pe-ask")).to_be_visible()
        expect(page.locator(".pe-chart-holder")).to_have_count(0)
    page.get_by_role("link", name="Exit").click()
    press(page, "Show my notes")
    expect(page.get_by_text("PRIVATE")).to_be_visible()


def test_a_slide_of_the_teachers_own_fits_the_projector_and_sets_its_maths(visit):
    title = "A long title that goes on" * 4
    page = opened(visit, Slide("RoPE", title), Slide(None, "$x_i$", text=r"<b>$5 or $6 for $\pi$"))
    press(page, "Present with no room")
    heading = page.locator("h1")
    expect(heading).to_contain_text(title)
    assert heading.evaluate("(h) => h.scrollWidth <= h.clientWidth && h.offsetTop >= 0")
    page.keyboard.press("PageDown")
    expect(page.locator(".katex")).to_have_count(2)
    expect(page.locator(".pe-own-text")).to_contain_text("<b>$5 or $6 for ")


def test_a_link_to_another_scene_opens_beside_the_show(visit):
    page = opened(visit, Slide("RoPE", "One"))
    press(page, "Present with no room")
    link = '<a href="./Rotation?scene=block">See it</a>'
    page.locator(".pe-caption").first.evaluate("(caption, html) => caption.innerHTML = html", link)
    with page.context.expect_page() as beside:
        page.get_by_role("link", name="See it").click()
    expect(beside.value).to_have_url(re.compile("Rotation"))
    expect(page.locator("h1")).to_have_text("1/1 One")
