from actions import answer, follow, query
from harness import settle
from playwright.sync_api import expect

from pe_core import lab
from pe_core.lab import measure

PAGE = "Longer_than_training"


def furthest_drawn(page):
    return page.locator(".pe-plot").first.evaluate(
        "(plot) => Math.max(...plot._fullData.flatMap((trace) => [...trace.x]))"
    )


def paste(page, text):
    page.locator("textarea").fill(text)
    page.get_by_role("button", name="Read it").click()
    settle(page)


def test_the_result_waits_for_a_guess(visit):
    page = visit(PAGE)
    assert furthest_drawn(page) == 64
    page.get_by_text("RoPE: it sees only offsets").click()
    expect(page.locator(".pe-slot").get_by_text("The learned table just stops")).to_be_visible()
    settle(page)
    assert furthest_drawn(page) > 500


def test_the_projector_waits_for_the_teacher(visit):
    assert furthest_drawn(visit(f"{PAGE}?view=present")) == 64
    assert furthest_drawn(visit(f"{PAGE}?view=present&reveal=Now")) > 500


def test_pasted_text_is_scored_live_and_outlasts_a_change_of_scene(visit):
    text = "What light is this, that comes so late upon the wall? " * 3
    page = visit(f"{PAGE}?scene=text&scheme=RoPE")
    paste(page, text)
    before = measure.perplexity(lab.losses("rope", text)[:64])
    expect(
        page.locator(".pe-slot").get_by_text(f"Perplexity {before:.1f} above the line")
    ).to_be_visible()
    assert query(page) == {"scene": "text", "scheme": "RoPE"}
    follow(page, "New angles")
    follow(page, "Your text")
    expect(page.locator("textarea")).to_have_value(text)


def test_markup_and_unseen_characters_stay_text_and_are_reported(visit):
    text = '<a href="x">**b**</a> &lt; %{y} 你好🙂'
    page = visit(f"{PAGE}?scene=text", "phone")
    paste(page, text)
    drawn = page.locator(".pe-plot").first.locator(".textpoint").all_text_contents()
    assert "".join(drawn).replace(" ", "") == text.replace(" ", "")
    expect(
        page.locator(".pe-slot").get_by_text('perplexity: < = " > * / % { } 你 好 🙂')
    ).to_be_visible()
    expect(
        page.locator(".pe-slot").get_by_text("No query here is past the training length.")
    ).to_be_visible()
    paste(page, "你好")
    expect(page.locator(".pe-slot").get_by_text("No known character to guess.")).to_be_visible()


def test_a_long_text_is_read_as_far_as_the_limit_and_kept(visit):
    page = visit(f"{PAGE}?scene=text&scheme=Learned")
    paste(page, "a" * 650)
    expect(page.locator(".pe-note")).to_contain_text("first 512")
    expect(page.locator("textarea")).to_have_value("a" * 650)
    assert page.locator(".textpoint").count() == 512
    paste(page, "a" * 512)
    expect(page.locator(".pe-note")).to_have_count(0)
    expect(
        page.locator(".pe-slot").get_by_text("the model cannot read the grey text")
    ).to_be_visible()


def test_dragging_t5s_far_scores_up_breaks_it(visit):
    page = visit(f"{PAGE}?scene=far_keys")
    grip = page.locator(".pe-handle[data-name=raised] .pe-grip").first.bounding_box()
    x, y = grip["x"] + grip["width"] / 2, grip["y"] + grip["height"] / 2
    page.mouse.move(x, y)
    page.mouse.down()
    page.mouse.move(x, y - 200, steps=5)
    page.mouse.up()
    expect(page.locator(".pe-slot").get_by_text("goes from 5.1 to 32.8")).to_be_visible()
    settle(page)
    assert query(page) == {"scene": "far_keys", "raised": "12"}


def test_stretching_and_its_exercise(visit):
    page = visit(f"{PAGE}?scene=stretch&method=Linear&times=2")
    expect(page.locator(".pe-slot").get_by_text("the last hand is 2 times slower")).to_be_visible()
    answer(page, "0.25")
    expect(page.locator(".pe-slot").get_by_text("Right: 0.25.")).to_be_visible()
