"""The classroom's pages with no server, for what the browser tests do not reach."""

import re
import time
from dataclasses import replace
from html import unescape
from urllib.parse import parse_qsl, urlsplit

import pytest
from harness import scenes as lesson_scenes
from hypothesis import given, settings
from hypothesis import strategies as st

from pe_core.classroom import deck_files, rooms, stores
from pe_core.classroom.decks import Deck, Question, Slide
from pe_core.classroom.screens import live, scenes
from pe_core.ui import recording
from pe_core.ui.page import Request
from pe_core.ui.web import replies
from pe_core.ui.web.exchange import Exchange

ASKS = Slide("Rotation?scene=turning", question=Question("Which?", ("This", "That"), 2))


class Tab:
    def __init__(self, link, **fields):
        self.request = Request(fields={"address": "http://127.0.0.1/", **fields})
        self.go(link)

    def go(self, link):
        self.file = recording.pages()[urlsplit(link).path.removeprefix("./")]
        self.request = replace(self.request, query=dict(parse_qsl(urlsplit(link).query)))
        return self.ask()

    def ask(self, *, lost=False, **presses):
        reply = replies.answer(self.file, replace(self.request, presses=presses))
        if not lost:
            exchange = Exchange(1, self.request)
            exchange.note(reply.orders)
            self.request = exchange.request
            self.html = "".join(reply.texts.values())
        onward = reply.orders.destination
        return self.go(onward) if onward and not lost else self.html

    def fill(self, **fields):
        self.request = replace(self.request, fields={**self.request.fields, **fields})
        return self.ask()

    def forward(self, **options):
        return self.ask(move=re.search(r'value="(\d+ forward)"', self.html)[1], **options)

    def vote(self, text):
        return self.fill(**{re.search(r'data-field="(vote_[^"]+)"', self.ask())[1]: text})


@pytest.fixture(autouse=True)
def hall(monkeypatch):
    hall = rooms.Rooms(stores.InProcess())
    monkeypatch.setattr(live, "rooms", lambda: hall)
    return hall


def class_on(*slides):
    """Return a teacher at the first slide, and a phone."""
    teacher = Tab(deck_files.link(Deck(slides=slides)))
    teacher.ask(start="")
    phone = Tab(f"./Join?room={teacher.request.query['room']}")
    teacher.forward()
    return teacher, phone


def test_a_press_whose_reply_was_lost_moves_the_room_once():
    teacher, _ = class_on(*[Slide("RoPE")] * 3)
    teacher.forward(lost=True)
    assert "<small>2/3</small>" in teacher.forward()


@pytest.mark.parametrize("is_choice", [True, False])
def test_a_lessons_own_question_can_be_put_to_the_room(is_choice):
    link, nth, asked = next(
        (link, nth, asked)
        for link in lesson_scenes("Wavelengths")
        for nth, asked in enumerate(recording.record(link).questions, 1)
        if bool(asked.options) == is_choice
    )
    teacher, phone = class_on(Slide(link, question=nth))
    phone.vote(f"{list(asked.options).index(asked.answer) + 1 if is_choice else asked.answer}")
    assert "1 of 1 right" in teacher.forward()


def test_a_phone_asks_for_the_precision_that_is_marked():
    _, phone = class_on(Slide("RoPE", question=Question("How many?", answer=506)))
    assert "a whole number" in phone.ask()


def test_a_vote_that_comes_after_the_reveal_is_not_counted_and_says_so():
    teacher, phone = class_on(ASKS)
    ballot = re.search(r'data-field="(vote_[^"]+)"', phone.vote("1"))[1]
    teacher.forward()
    assert "after the vote had closed" in phone.fill(**{ballot: "2"})
    assert "0 of 1 right" in teacher.ask()


def test_two_tabs_of_one_phone_have_one_vote_and_the_later_stands():
    teacher, first = class_on(ASKS)
    second = Tab(f"./Join?room={first.request.query['room']}", **first.request.fields)
    first.vote("1")
    second.vote("2")
    first.ask()
    assert "1 of 1 right" in teacher.forward()


def test_a_second_tab_sees_the_answers_early_and_drives_the_projector():
    teacher, phone = class_on(ASKS)
    phone.vote("2")
    desk = Tab("./Teach", **{name: teacher.request.fields[name] for name in ("room", "deck")})
    assert "<data>" not in desk.html + teacher.ask()
    fold = re.search(r'data-field="(fold_\w+)"', desk.html)[1]
    assert re.findall("<data>(.)", desk.fill(**{fold: "open"})) == ["0", "1"]
    desk.forward()
    assert "Your answers" in teacher.ask()


def test_a_locked_slide_ignores_the_settings_in_a_phones_address():
    _, phone = class_on(Slide("Wavelengths?scene=heatmap&base=100", locked=True))
    before = phone.ask()
    assert phone.go(f"./Join?room={phone.request.query['room']}&at=1&base=7") == before


def test_a_typed_setting_stays_on_the_phone_even_if_it_is_the_default():
    _, phone = class_on(Slide("Wavelengths?scene=heatmap&base=100"))
    phone.ask()
    phone.fill(exact_base="1e4")
    assert 'aria-valuetext="10000"' in phone.ask()


def test_a_hall_shares_one_computation_of_a_slide(monkeypatch):
    _, phone = class_on(Slide("Rotation?offset=123"))
    runs, run = [], scenes.run
    monkeypatch.setattr(scenes, "run", lambda *given: runs.append(given) or run(*given))
    for _ in range(5):
        assert "chart_0" in Tab(f"./Join?room={phone.request.query['room']}").html
    assert len(runs) == 1


def test_without_its_database_each_page_says_so_and_the_room_then_goes_on(hall, monkeypatch):
    def fail(*_):
        raise ConnectionError("the rooms' database does not answer")

    teacher, phone = class_on(ASKS)
    phone.vote("2")
    with monkeypatch.context() as outage:
        outage.setattr(hall.store, "get", fail)
        assert "does not answer" in phone.ask()
        assert re.search("does not answer.*Which", teacher.forward())
    hall.store = stores.InProcess()
    teacher.ask()
    phone.ask()
    assert "1 of 1 right" in teacher.forward()


def test_phones_are_told_to_hand_in_votes_that_the_store_has_lost(hall):
    teacher, phone = class_on(ASKS)
    phone.vote("2")
    teacher.ask()
    code = phone.request.query["room"]
    before = hall.store.get(code, rooms.RECOUNT)
    hall.store.drop(f"{code}:{next(iter(hall.store.read(f'{code}:ballots')))}")
    teacher.ask()
    assert hall.store.get(code, rooms.RECOUNT) != before


def test_a_store_that_goes_back_in_time_does_not_reopen_a_vote(hall):
    teacher, phone = class_on(ASKS)
    code = phone.request.query["room"]
    asking = hall.store.get(code, rooms.SHOW)
    teacher.forward()
    hall.store.put(code, rooms.SHOW, asking, until=time.time() + 60)
    assert "Your answers" in teacher.ask()
    assert "The answer" in phone.ask()


def test_where_addresses_are_hidden_one_visitors_limit_is_not_everyones(monkeypatch):
    monkeypatch.setattr(rooms, "ROOMS_AN_HOUR_FROM_ONE_ADDRESS", 1)
    monkeypatch.setattr(rooms, "_group", str)  # so that no two visitors fall in one group
    assert all("phones</b> joined" in Tab("./Teach").ask(start="") for _ in range(3))
    guesser = Tab("./Join")
    pages = [guesser.go(f"./Join?room=BBBB{a}{b}") for a in "BC" for b in rooms.LETTERS]
    assert "Many wrong codes" in "".join(pages)
    assert "No room has the code" in Tab("./Join?room=DDDDDD").html


def test_a_form_left_open_in_another_tab_does_not_write_to_this_ones_slide():
    tab = Tab(deck_files.link(Deck(slides=(Slide("RoPE", "One"), Slide("Rotation", "Two")))))
    first, second = re.findall(r'value="(edit \w+)"', tab.html)
    stale = re.search(r'data-field="(draft_\w*title)"', tab.ask(slide=first))[1]
    tab.ask(slide=second)
    assert "<strong>Two</strong>" in tab.fill(**{stale: "One more"})


def test_a_handout_has_every_picture_and_only_the_teachers_has_notes_and_answers():
    asks = Question("Which?", ("This", "That"), 2, "REASON")
    slides = Slide("RoPE?scene=shift", note="NOTE", question=asks), Slide(None, "Own", text="$x$")
    tab = Tab(deck_files.link(Deck(slides=slides)))
    for copy, is_private in [("students", False), ("teacher", True)]:
        html = tab.go(f"./Teach?scene=handout&copy={copy}")
        assert [word in html for word in ("NOTE", "REASON", "✓")] == [is_private] * 3
        assert all(part in html for part in ("chart_0", "pe-caption", "Which?", "math inline"))
        assert 'href="http://127.0.0.1/RoPE?scene=shift"' in html


def test_the_students_handout_asks_before_any_slide_and_holds_no_result_back():
    slides = [Slide("Real_models?scene=broken", f"TITLE{n}", question=1) for n in (1, 2)]
    html = Tab(deck_files.link(Deck(slides=tuple(slides)))).go("./Teach?scene=handout")
    assert html.rindex("pe-printed-question") < html.index("pe-turn-over") < html.index("TITLE1")
    assert "multiplies it by" in html


def test_the_teachers_words_stay_text_on_every_screen():
    words = "<u>*x*</u>"
    teacher, phone = class_on(
        Slide("RoPE", words, words, question=Question(words, (words,) * 2, 1, words))
    )
    phone.vote("1")
    screens = []
    for _ in range(3):
        screens += [teacher.ask(), phone.ask()]
        teacher.forward()
    for html in [
        *screens,
        teacher.ask(),
        teacher.go("./Teach"),
        teacher.go("./Teach?view=present"),
    ]:
        assert "<u>" not in html
    assert all("&lt;u&gt;*x*" in html for html in screens)


NAMES = "deck room results show token votes editing history paused draft_deck_title".split()  # noqa: SIM905
PRESSES = ["slide", "present", "move", "linked", "undo", "end", "send", "return", "add_to_deck"]
junk = st.text(max_size=8) | st.sampled_from(
    ["deck||", "x|[1]|", "||1", "{}", '{"a": 1}', "undo", "redo", "add", "room||", "²", "9" * 5000]
)


@settings(max_examples=100)
@given(
    st.sampled_from(["./Teach", "./Teach?view=present", "./Teach?deck=x", "./Join?room=BCDFGH"]),
    st.dictionaries(st.sampled_from(NAMES), junk, max_size=2),
    st.dictionaries(st.sampled_from(PRESSES), junk, max_size=2),
)
def test_nothing_that_a_browser_holds_or_presses_breaks_a_page(link, fields, presses):
    tab = Tab("./Teach", deck=deck_files.pack(Deck(slides=(ASKS,))))
    tab.ask(slide=re.search(r'value="(edit \w+)"', tab.html)[1])
    tab.request = replace(tab.request, fields={**tab.request.fields, **fields})
    tab.go(link)
    assert "<h1" in tab.ask(**presses)


@pytest.mark.parametrize(("mode", "is_drawn"), [("Game", True), ("Watch", False)])
def test_a_question_comes_with_its_picture_only_if_it_is_about_it(mode, is_drawn):
    teacher, phone = class_on(Slide(f"Wavelengths?scene=clocks&mode={mode}", question=1))
    for html in (teacher.html, phone.ask()):
        assert "pe-asked" in html and "pe-caption" not in html
        assert ("pe-chart-holder" in html) == is_drawn


def test_a_scenes_links_to_itself_stay_in_the_show():
    def tap(tab, words):
        return tab.go(unescape(re.search(f'href="([^"]+)"[^>]*>{words}', tab.ask())[1]))

    teacher, phone = class_on(Slide("Playground?scene=invent"))
    assert "pe-show" in tap(teacher, "one sine")
    assert 'value="sin(pos)"' in phone.ask()
    html = tap(phone, "index / length")
    assert "slide 1 of 1" in html and 'value="pos / n"' in html and "Back to your teacher" in html


def test_the_closing_screen_offers_no_next():
    teacher, _ = class_on(Slide(None, "Only", text="Words"))
    assert 'id="forward"' in teacher.ask()
    teacher.forward()
    assert 'id="forward"' not in teacher.ask()
