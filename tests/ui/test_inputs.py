"""Controls, through a page written for the purpose."""

import pytest

from pe_core import ui
from pe_core.ui import links
from pe_core.ui.markup import controls, html
from pe_core.ui.page import Page, Request, current


@pytest.fixture
def open_page():
    def start(fields=None, **query):
        current.set(Page("Lesson", ["", "Lesson"], Request(query, fields or {})))
        return current.get()

    token = current.set(None)
    yield start
    current.reset(token)


def pair():
    return ui.slider("pair", "Pair", range(32), 0, high=511, most=3)


def test_a_limited_control_shows_and_shares_its_limit_and_keeps_the_readers_value(open_page):
    page = open_page(pair="20")
    assert pair() == 3
    assert 'aria-valuetext="3" data-stops="0 1 2 3"' in html(controls.bar(page))
    assert links.in_use(page) == {"pair": "3"}
    assert ui.here() == "./Lesson?pair=20"
    (said,) = links.limited(page)
    assert "3" in said and "20" in said


def test_a_value_that_is_this_scenes_default_is_kept_for_other_scenes_and_not_shared(open_page):
    page = open_page(pair="0", signs="Ours", other="1")
    pair(), ui.choice("signs", "Signs", ["Ours", "Textbook"])
    assert links.kept(page) == {"pair": "0", "signs": "Ours", "other": "1"}
    assert links.in_use(page) == {}
    assert not links.limited(page)


def test_an_error_gives_the_range_that_holds_now(open_page):
    page = open_page({"exact_pair": "20"}, pair="2")
    assert pair() == 2
    assert "Pair must be a whole number from 0 to 3." in html(controls.bar(page))


def test_a_typed_value_is_used_and_goes_in_the_address(open_page):
    page = open_page({"exact_base": "4,300"})
    assert ui.controls("base") == (4300,)
    assert page.orders.amended == {"base": "4300"}


@pytest.mark.parametrize("text", ["7", "nan", "1e9", "", "64"])
def test_an_illegal_or_default_value_leaves_the_address(open_page, text):
    page = open_page(d_model=text)
    assert ui.controls("d_model") == (64,)
    assert page.query == {}


def test_a_choice_is_linked_by_its_id_and_shown_by_its_label(open_page):
    page = open_page(signs="Textbook")
    assert ui.choice("signs", "Signs", {"Ours": "A", "Textbook": "B"}) == "Textbook"
    assert 'value="Textbook" checked>B<' in html(controls.bar(page))


def test_here_keeps_the_settings_and_link_resets_them(open_page):
    open_page(sentence="cats chase mice", seed="4", base="100")
    ui.sentence("sentence", "Sentence", "dog bites man")
    ui.slider("seed", "Seed", range(9), 1)
    assert ui.here(seed=5, base="") == "./Lesson?sentence=cats+chase+mice&seed=5"
    assert ui.here("RoPE", scene="a") == "./RoPE?scene=a&base=100&sentence=cats+chase+mice"
    assert ui.link(seed=5) == "./Lesson?seed=5"


def test_here_stays_on_the_projector(open_page):
    open_page(view="present")
    assert ui.here(seed=5) == "./Lesson?view=present&seed=5"


def test_a_sentence_past_its_limit_is_kept_in_its_box_and_is_not_shared(open_page):
    page = open_page(words="x" * 201)
    assert ui.sentence("words", "Words", "dog") == "dog"
    assert "x" * 201 in html(controls.bar(page))
    assert "the limit is 200" in page.text
    assert links.in_use(page) == {}
