"""A teacher makes a deck, keeps it, and presents it with no room."""

from actions import download, query, share, slider, value
from harness import go, settle
from playwright.sync_api import expect

from pe_core.classroom import decks
from pe_core.classroom.decks import Deck, Question, Slide

TITLE = '<img src=x onerror="throw 1"> **mine**'


def press(page, name):
    page.get_by_role("button", name=name, exact=True).click()
    settle(page)


def test_a_deck_is_made_and_edited_and_travels_by_link_and_by_file(visit, server):
    page = visit("Rotation?scene=turning", "phone")
    slider(page, "offset").press("ArrowRight")
    for number, following in enumerate(["./?d_model=8", "./RoPE?scene=shift", "./Teach"], 1):
        press(page, "Add to deck")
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
    first, second = decks.loads(file).slides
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
    page = visit(decks.link(Deck("Mine", slides)).removeprefix("./"))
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
