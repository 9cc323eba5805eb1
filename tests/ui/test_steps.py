"""Steps of any chapter, and the progress that they leave in a browser."""

import pytest

from pe_core import ui
from pe_core.lessons.course.showing import borrow
from pe_core.teaching import progress
from pe_core.teaching.steps import Chapter, Link, Question, Step
from pe_core.ui import blocks, steps
from pe_core.ui.markup import html
from pe_core.ui.markup.navigation import Navigation
from pe_core.ui.page import Page, Request, current


def ladder():
    ui.slider("base", "How slow", (10, 100, 10_000), 100)
    borrow("Wavelengths?scene=ladder&n_pos=512")


CHAPTER = Chapter(
    "test",
    "A <test>",
    [
        Step("words", "<b>Only words</b>", "Read this."),
        Step("task", "A task", draw=ladder, goal=lambda now: now["base"] == 10_000),
        Step(
            "asks",
            "Two questions",
            link="Rotation?scene=turning",
            questions=(
                Question("How far?", 506),
                Question("Which?", "b", {"a": "No.", "b": "Yes."}),
            ),
        ),
    ],
)


class Browser:
    """Holds the fields from one request to the next."""

    def __init__(self):
        self.fields = {}

    def open(self, number, presses=frozendict(), **query):
        page = Page("Read", ["Read"], Request(query, dict(self.fields), presses))
        with current.set(page):
            steps.show(CHAPTER, number, ["./0", "./1", "./2"], Link("End", "./end"))
        self.fields |= {name: text for name, (text, _) in page.orders.remembered.items()}
        return page

    @property
    def progress(self):
        return progress.Progress(self.fields, self.fields.__setitem__)

    @property
    def done(self):
        return self.progress.done(CHAPTER)


def test_a_step_with_nothing_to_do_is_ticked_on_next():
    browser = Browser()
    page = browser.open(0)
    assert browser.done == []
    assert "&lt;b&gt;Only words" in html(Navigation(page).header())
    assert 'data-press="tick" data-value="test.words"' in html(Navigation(page).way_on())
    assert not browser.open(1, {"tick": "test.words"}).bookmark.tick
    assert browser.done == ["words"]


def test_a_task_is_ticked_when_it_is_done_and_not_when_a_link_opens_on_its_result():
    browser = Browser()
    for base in ("10000", "10"):
        browser.open(1, base=base)
        assert browser.done == []
    for base in ("10000", "10"):
        browser.open(1, base=base)
        assert browser.done == ["task"]


def test_a_step_frees_only_its_own_controls_and_leads_to_the_full_scene():
    page = Browser().open(1, n_pos="8", base="10")
    assert page.values == {"base": 10}
    assert [handle["name"] for handle in page.figures[0]["layout"]["meta"]["handles"]] == ["base"]
    assert page.bookmark.bench == "./Wavelengths?scene=ladder&n_pos=512&base=10"


def test_the_first_and_the_last_answer_are_kept():
    browser = Browser()
    number, choice = browser.open(2).questions
    assert len(browser.open(2).of_kind(blocks.Chart)) == 2
    for text in ("503", "26", "506"):
        browser.fields[number.name] = text
        browser.open(2)
    assert browser.done == []
    browser.fields[choice.name] = "a"
    browser.open(2)
    assert browser.done == ["asks"]
    assert browser.progress.answers("test.asks", 1) == ("503", "506")
    assert browser.progress.answers("test.asks", 2) == ("1", "1")


def test_two_tabs_add_to_each_others_progress():
    first, second = Browser(), Browser()
    first.progress.tick("test.words")
    second.progress.tick("test.asks")
    first.fields |= second.fields
    assert first.done == ["words", "asks"]


@pytest.mark.parametrize(
    ("ticked", "following"),
    [([], "words"), (["task"], "asks"), (["asks"], "words"), (["words", "task", "asks"], None)],
)
def test_continue_goes_on_from_the_furthest_tick(ticked, following):
    record = Browser().progress
    for name in ticked:
        record.tick(f"test.{name}")
    place = record.next_step([CHAPTER])
    assert (place and place[1].name) == following


def test_a_link_moves_the_ticks_and_one_that_is_cut_or_newer_is_refused():
    assert progress.unpack("1-test.words.gone.asks-other.a-end", [CHAPTER]) == [
        "test.words",
        "test.asks",
    ]
    record = Browser().progress
    record.tick("test.task")
    packed = record.pack([CHAPTER])
    assert progress.unpack(packed, [CHAPTER]) == ["test.task"]
    for cut in range(len(packed)):
        with pytest.raises(ValueError, match="not whole"):
            progress.unpack(packed[:cut], [CHAPTER])
    with pytest.raises(ValueError, match="newer"):
        progress.unpack("2-end", [CHAPTER])
