"""A deck or a chapter, set as reading, read to its receipt, and counted."""

import re
from dataclasses import replace
from pathlib import Path

import pytest

from pe_core.classroom import deck_files, plans, readings, receipts, submissions
from pe_core.classroom.decks import Deck, Question, Slide
from pe_core.classroom.screens import chapters, wording
from pe_core.ui import blocks, recording
from pe_core.ui.markup import html, prose
from pe_core.ui.page import Request
from pe_core.ui.web import replies

DATA = Path(__file__).parents[1] / "data" / "receipts"
POLL = Question("Sure?", ("Yes", "Yes", "No"))
DECK = Deck(
    "Week <1>",
    (
        Slide(None, "Why $x^2$?", "SECRET", text="Costs $5", question=POLL),
        Slide("", "Home", "SECRET", 5, question=Question("How long?", (), 6.283, "One turn.")),
        Slide("Longer_than_training?scene=edge", note="SECRET"),
        Slide("Rotation?scene=turning", question=1),
        Slide(None, "Again", question=POLL),
    ),
)


class Browser:
    def __init__(self, **fields):
        self.fields = fields

    def open(self, link, **presses):
        page = recording.record(link, fields=dict(self.fields), presses=presses, folds=True)
        self.fields |= {name: text for name, (text, _) in page.orders.remembered.items()}
        self.shown = "".join(replies.compose(page).texts.values())
        return page

    def read(self, link):
        """Follow Next to the receipt. Give each question the answer 1, and then the right one."""
        presses = {}
        while (page := self.open(link, **presses)).bookmark.after:
            assert "SECRET" not in self.shown
            link = page.bookmark.hrefs[page.bookmark.number]
            for question in page.questions:
                assert not self.fields.get(question.name)
                first = next(iter(question.options), "1")
                for answer in (first, f"{question.answer or first}"):
                    self.fields[question.name] = answer
                    page = self.open(link)
            mark = page.bookmark
            link, presses = [*mark.hrefs, mark.after.href][mark.number + 1], {"tick": mark.tick}
        return submissions.read(self.shown.encode())[0].receipt


def set_as_reading(deck):
    teacher = Browser(deck=deck_files.pack(deck))
    teacher.open("/Teach?scene=reading")
    return re.search(r"\./Read\?deck=[\w-]+", teacher.shown)[0]


def test_a_deck_is_read_to_a_receipt_with_no_notes_on_the_way():
    link = set_as_reading(DECK)
    assert b"SECRET" not in deck_files.dumps(deck_files.unpack(link.partition("=")[2]))
    receipt, twin = Browser(receipt_name=" Ann ").read(link), Browser().read(link)
    assert receipt[2:] == ("Ann", "1" * 8, ("1",) * 4, ("1", "6.283", "506", "1"))
    assert receipt.reader != twin.reader


@pytest.mark.slow
@pytest.mark.parametrize("name", [*plans.DECKS, *chapters.by_name()])
def test_the_teacher_marks_every_ready_reading_as_the_student_saw_it(name):
    reading, receipt = chapters.named(name), Browser().read(f"/Read?deck={name}")
    result = readings.Returns(reading, [submissions.Submission("", receipt)])
    assert not result.refused
    assert all(receipt.last)
    assert result.n_right(receipt.last) == sum(poll.answer is not None for poll in result.polls)


def test_a_link_opens_where_the_reader_left_off_and_a_question_hides_the_next_title():
    link, browser = set_as_reading(DECK), Browser()
    browser.fields[browser.open(link).questions[0].name] = "No  "
    browser.open(f"{link}&scene=q1")
    assert browser.open(link).orders.amended == {"scene": "1"}
    browser.open(f"{link}&scene=q2")
    assert "Home" not in browser.shown


def test_a_chapters_task_is_ticked_in_a_reading_as_in_the_course():
    browser, link = Browser(), "/Read?deck=chapter-start&scene=count"
    assert not browser.open(link).bookmark.done
    assert browser.open(f"{link}&count=100").bookmark.done == ["count"]
    assert browser.open("/Start").bookmark.done == ["count"]


def test_starting_again_gives_the_next_student_an_empty_receipt_of_their_own():
    link, browser = set_as_reading(DECK), Browser(receipt_name="Ann")
    ann = browser.read(link)
    browser.open(f"{link}&scene=receipt", start_again="")
    bo = browser.read(link)
    assert bo.reader != ann.reader
    assert not bo.name


def test_the_link_that_was_set_counts_receipts_after_the_deck_has_changed():
    code = receipts.dumps(Browser().read(link := set_as_reading(DECK))).encode()
    fields = {"deck": deck_files.pack(DECK.spliced(0, 1)), "given_receipts": "1 100 a.txt"}
    for pasted, is_counted in [("", False), (f"https://example.edu/{link[2:]}&scene=2", True)]:
        request = Request({"scene": "reading"}, fields | {"set_link": pasted})
        request.files["receipts"] = code
        page = recording.run(recording.pages()["Teach"], request)
        assert bool(page.figures) == is_counted


def test_each_version_that_this_browser_set_counts_its_own_receipts():
    teacher, codes = Browser(), []
    for deck, n_students in [(DECK, 2), (DECK.spliced(1, 2), 1), (DECK.spliced(0, 3), 0)]:
        teacher.fields["deck"] = deck_files.pack(deck)
        teacher.open("/Teach?scene=reading")
        codes += [Browser().read(set_as_reading(deck)) for _ in range(n_students)]
    for query, n_counted in [({}, 2), ({"version": codes[-1].reading}, 1)]:
        fields = teacher.fields | {"given_receipts": "1 100 a.txt"}
        request = Request({"scene": "reading"} | query, fields)
        request.files["receipts"] = "\n".join(map(receipts.dumps, codes)).encode()
        page = recording.run(recording.pages()["Teach"], request)
        shown = "".join(replies.compose(page).texts.values())
        assert f"{n_counted} of {n_counted} student" in shown
        assert len(page.controls["version"].options) == 2


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16", "cp1252", "cp1251"])
def test_a_file_in_any_encoding_counts_and_lost_letters_get_their_cause(encoding):
    code = receipts.dumps(Browser().read(set_as_reading(DECK)))
    fields = {"deck": deck_files.pack(DECK), "given_receipts": "1 100 a.csv"}
    request = Request({"scene": "reading"}, fields)
    request.files["receipts"] = f"Müller Иван;{code}".encode(encoding, "ignore")
    shown = replies.compose(recording.run(recording.pages()["Teach"], request)).texts["scene"]
    assert "1 of 1 student" in shown
    assert ("CSV UTF-8" in shown) == encoding.startswith("cp")


def test_the_first_step_already_leads_to_the_receipt():
    browser = Browser()
    browser.open(set_as_reading(DECK))
    assert "scene=receipt" in browser.shown


def test_a_scene_holds_nothing_back_for_a_question_that_is_not_asked():
    step = Browser().open(f"{set_as_reading(DECK)}&scene=3")
    unanswered = recording.record(link := DECK.slides[2].link)
    answered = recording.record(link, fields={q.name: q.answer for q in unanswered.questions})
    charts = [page.of_kind(blocks.Chart)[0].json for page in (step, answered, unanswered)]
    assert not step.questions
    assert charts[0] == charts[1] != charts[2]


def test_receipts_outlast_new_words_and_a_new_answer_key_but_not_a_new_question():
    def stamp(**changes):
        return chapters.of_deck(DECK.spliced(1, 2, replace(DECK.slides[1], **changes))).stamp

    assert stamp(title="New", text="New", question=Question("How long?", (), 7)) == stamp()
    assert stamp(question=Question("How wide?", (), 6.283)) != stamp()


@pytest.mark.parametrize(
    "said", ["2$x$ and $y$$z$", r"$5 or \$6, *a* <b> &amp;", "1. [a](b) $a_1 < b_2${.c}", "# - >"]
)
def test_a_step_shows_the_teachers_words_as_a_slide_does(said):
    shown = prose.inline(chapters.markdown(said)).replace("\N{WORD JOINER}", "")
    assert shown == html(wording.words(said))


def test_a_stored_receipt_of_format_1_counts_for_its_deck():
    reading = chapters.of_deck(deck_files.loads((DATA / "reading.json").read_bytes()))
    result = readings.Returns(reading, submissions.read((DATA / "format-1.txt").read_bytes()))
    ((_, receipt, _),) = result.counted
    assert receipt[2:] == ("Zoë Ng", "1" * 8, ("1",) * 4, ("1", "6.283", "506", "1"))
