import itertools
import math
import re

import pytest
from actions import follow, query, type_exact, value
from browser.pointing import middle, within_axes
from harness import go, settle
from playwright.sync_api import expect

FIELDS = [
    ("Why_order", "recurrence", "sentence"),
    ("Why_order", "shuffle", "sentence"),
    ("Why_order", "mask", "sentence"),
    ("Adding_to_words", "one_vector", "sentence"),
    ("Adding_to_words", "four_terms", "sentence"),
]
SENTENCES = [
    "alone",
    "no no no",
    "猫 кот قطة 🐈‍⬛ 007",
    "**b** $x$ %{x}",
    "[](b) <br> &lt;",
    "<b>x <a>y #0102",
]


def type_sentence(page, name, text):
    field = page.locator(f".st-key-{name} input")
    field.fill(text)
    field.press("Enter")
    settle(page)


def expect_labels(page, words):
    for word in words:
        expect(page.locator(".pe-chart").first.get_by_text(word, exact=True).first).to_be_attached()


@pytest.mark.parametrize(("lesson", "scene", "name"), FIELDS)
def test_typed_words_stay_text(visit, lesson, scene, name):
    page = visit(f"{lesson}?scene={scene}")
    for text in SENTENCES:
        type_sentence(page, name, text)
        expect_labels(page, text.split())
        expect(page.get_by_test_id("stException")).to_have_count(0)
        expect(page.locator(".pe-chart a, .pe-slot .katex")).to_have_count(0)
        assert query(page)[name] == text


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("   ", "Type a few words"),
        ("a " * 13, "That is 13 words, and the limit is 12"),
        ("a" * 201, "That is 201 characters, and the limit is 200"),
    ],
    ids=["blank", "too many words", "too long"],
)
def test_a_refused_sentence_is_kept_while_the_example_stands_in(visit, text, message):
    page = visit("Why_order")
    type_sentence(page, "sentence", text)
    expect(page.locator(".pe-slot").get_by_text(message)).to_be_visible()
    expect(page.locator(".st-key-sentence input")).to_have_value(text)
    expect_labels(page, ["dog", "bites", "man"])


def tiles(page):
    return page.locator(".pe-chart").first.locator(".pe-handle[data-name=order] .pe-grip")


def reading(page, axis=0):
    found = sorted(tiles(page).all(), key=lambda tile: middle(tile)[axis])
    return " ".join(tile.inner_text() for tile in found)


def drag_through(page, grip, points):
    """Stop at each point until the picture has caught up, as a slow hand does."""
    page.mouse.move(*middle(grip))
    page.mouse.down()
    for point in points:
        page.mouse.move(*point, steps=3)
        page.wait_for_function("() => !document.documentElement.hasAttribute('data-busy')")
    page.mouse.up()
    settle(page)


def test_a_word_dragged_past_its_own_copy_stays_in_the_hand(visit):
    page = visit("Why_order?scene=recurrence&sentence=the+cat+sat+on+the+mat&order=719")
    assert reading(page) == "the cat sat on the mat"
    drag_through(page, tiles(page).first, [middle(tile) for tile in tiles(page).all()])
    assert reading(page) == "cat sat on the mat the"
    expect(page.locator(".pe-slot").get_by_text("The paths end at the same point")).to_be_visible()
    page.reload()
    settle(page)
    assert reading(page) == "cat sat on the mat the"


def test_order_shows_only_with_the_encoding_or_a_mask_and_two_layers(visit):
    page = visit("Why_order?scene=shuffle")
    drag_through(page, tiles(page).first, [middle(tiles(page).nth(1))])
    assert reading(page, axis=1) == "man dog bites"
    expect(page.locator(".pe-slot").get_by_text("No output changed.")).to_be_visible()
    follow(page, "Your words, with the encoding")
    expect(page.get_by_label("“man dog bites”. 3 of 3").first).to_be_visible()
    go(page, "./Why_order?scene=mask")
    expect(page.locator(".pe-slot").get_by_text("the last row does not change")).to_be_visible()
    follow(page, "Add a second layer")
    expect(page.locator(".pe-slot").get_by_text("The last row changes")).to_be_visible()
    type_sentence(page, "sentence", "no no no")
    expect(page.locator(".pe-slot").get_by_text("The two orders are the same")).to_be_visible()


def test_long_words_are_whole_and_a_tile_speaks_its_sentence(visit):
    page = visit("Why_order?sentence=transformers+ignore+order")
    assert reading(page, axis=1) == "order ignore transformers"
    expect(page.locator(".ytick").first).to_have_text("transformers")
    expect(tiles(page).first).to_have_attribute("aria-valuetext", "order ignore transformers")


def test_a_value_that_one_scene_limits_comes_back_in_the_next(visit):
    page = visit("Similarity?scene=compare")
    type_exact(page, "offset", "100")
    follow(page, "Pair by pair")
    expect(page.locator(".pe-limited")).to_contain_text(re.compile("64.*100"))
    page.get_by_role("link", name="Two positions", exact=True).click()
    settle(page)
    assert value(page, "offset") == "100"


def test_turning_the_query_moves_the_attention_to_another_word(visit):
    page = visit("Why_order?scene=attention")
    expect(page.locator(".pe-slot").get_by_text("92% for “dog”")).to_be_visible()
    x, y = middle(page.locator(".pe-plot").first)
    drag_through(
        page, page.locator(".pe-grip"), [(x + 60, y + 100), (x, y + 120), (x - 50, y + 100)]
    )
    expect(page.locator(".pe-slot").get_by_text("% for “man”")).to_be_visible()


@pytest.mark.parametrize(
    ("path", "name", "nth", "pixels", "least", "most"),
    [
        ("Wavelengths", "column", 0, (100, 0), 12, 24),
        ("Wavelengths?scene=clocks", "pos", 7, (50, 50), 8_000, 16_000),  # a quarter of 47,117
        ("Wavelengths?scene=ladder", "base", 0, (0, 50), 300, 5_000),
        ("Similarity?scene=landmarks", "gap", 0, (290, 0), 700, 1_400),
        ("Rotation?scene=block", "offset", 0, (120, -120), 11, 12),
        ("Adding_to_words?scene=drowning", "scale", 0, (-200, 0), 0.05, 0.2),
    ],
)
def test_a_handle_sets_its_control(visit, path, name, nth, pixels, least, most):
    page = visit(path)
    grip = page.locator(f".pe-handle[data-name={name}] .pe-grip").nth(nth)
    x, y = middle(grip)
    drag_through(page, grip, [(x + pixels[0], y + pixels[1])])
    assert least <= float(query(page)[name]) <= most


@pytest.mark.parametrize(
    "sentence",
    ["the quick brown fox jumps over the lazy sleeping dog again today", "a very peculiar mammal"],
)
def test_words_keep_clear_of_each_other_on_a_phone(visit, sentence):
    page = visit(f"Why_order?scene=recurrence&sentence={sentence}", "phone")
    for chart in page.locator(".pe-chart").all():
        boxes = [word.bounding_box() for word in chart.locator(".textpoint, .pe-grip").all()]
        assert len(boxes) > len(sentence.split()) + 2
        for a, b in itertools.combinations(boxes, 2):
            overlaps = [
                min(a[at] + a[size], b[at] + b[size]) - max(a[at], b[at])
                for at, size in [("x", "width"), ("y", "height")]
            ]
            assert min(overlaps) < 4  # a text's box has about that much room above and below


@pytest.mark.parametrize(
    ("path", "number"),
    [("Why_order?scene=shuffle", "-1.2"), ("Wavelengths?scene=formula", "-0.99")],
)
def test_digits_can_be_read_on_a_phone(visit, path, number):
    digits = visit(path, "phone").locator(".pe-plot").first.get_by_text(number, exact=True).first
    expect(digits).to_be_visible()
    assert digits.evaluate("(text) => parseFloat(getComputedStyle(text).fontSize)") >= 11


def test_a_click_on_a_number_shows_its_arithmetic(visit):
    page = visit("Wavelengths?scene=formula&d_model=8")
    page.mouse.click(*within_axes(page, 3.5 / 8, 5.5 / 8))
    expect(page.locator(".pe-caption")).to_contain_text(re.compile(r"= 5 and i = 1.*= 0\.88"))
    go(page, "./Wavelengths?d_model=8&n_pos=8&pos=0")
    page.mouse.click(*within_axes(page, 2.5 / 8, 3.5 / 8))
    caption = re.compile(r"Column 2 .*position 3,.*= 0\.30")
    expect(page.locator(".pe-caption")).to_contain_text(caption)


def test_the_paused_clock_reads_what_its_hands_show(visit):
    page = visit("Wavelengths?scene=clocks")
    page.get_by_role("button", name="Play").click()
    expect(page.locator(".pe-slot").get_by_text("The hands at position 20")).to_have_count(0)
    page.get_by_role("button", name="Play").click()
    settle(page)
    pos = int(query(page)["pos"])
    expect(page.locator(".pe-slot").get_by_text(f"The hands at position {pos}")).to_be_visible()
    sine = f"{math.sin(pos):z.2f}".replace("-", "−")
    expect(page.locator(".pe-plot").first.get_by_text(sine, exact=True).first).to_be_visible()
