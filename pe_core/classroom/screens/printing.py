"""A deck on paper: each slide with its picture, its caption and a link to the live scene."""

from pe_core import ui
from pe_core.classroom.decks import Slide
from pe_core.classroom.polls import Poll
from pe_core.classroom.screens import answers, browser_state, scenes, slides
from pe_core.classroom.screens.wording import reported, words
from pe_core.ui import fields, text
from pe_core.ui.markup import Html
from pe_core.ui.markup.elements import action, anchor
from pe_core.ui.page import current

LONGEST_ADDRESS = 200  # characters that are printed; the link itself is whole


def at_paper_size() -> None:
    """Lay this scene out at the width of a page, so that printing does not shrink its labels."""
    text.html(t'<span class="pe-paper" hidden></span>')


@reported()
def handout(source: str, *, for_teacher: bool) -> None:
    """Draw the students' copy, or the teacher's, which adds the notes and the answers."""
    deck = browser_state.deck_of(source)
    at_paper_size()
    print_it = action("print", "Print", t'class="pe-button pe-print"')
    title = f"{deck.title or 'Handout'}{': teacher’s copy' if for_teacher else ''}"
    text.html(t'<div class="pe-handout"><h2>{title}</h2>{print_it}</div>')
    if not for_teacher and any(map(scenes.poll, deck.slides)):
        # A slide's title, picture and caption answer its question, so they start on a new sheet.
        for number, slide in enumerate(deck.slides, 1):
            if poll := scenes.poll(slide):
                with ui.columns(1)[0]:
                    _question(poll, f"Before slide {number}")
                    for picture in scenes.asked_about(slide):
                        current.get().add(picture)
        text.html(t'<p class="pe-turn-over">Answer these first. The slides follow.</p>')
    for number, slide in enumerate(deck.slides, 1):
        with ui.columns(1)[0]:  # print.css keeps each of these on one page
            minutes = f" ({slide.minutes} min)" if for_teacher and slide.minutes else ""
            text.html(t"<h3>{number}. {words(scenes.title(slide))}{minutes}</h3>")
            _slide(slide, for_teacher=for_teacher)


def _question(poll: Poll, label: str, solution: Html | None = None) -> None:
    options = [t"<li>{answers.option(poll, vote)}</li>" for vote in poll.totals([])]
    asked = t"<p><b>{label}.</b> {answers.words(poll, poll.text)}</p>"
    text.html(t'<div class="pe-printed-question">{asked}<ul>{options}</ul>{solution}</div>')


def _slide(slide: Slide, *, for_teacher: bool) -> None:
    if for_teacher and slide.note:
        text.html(t'<p class="pe-slide-note"><b>Note.</b> {words(slide.note)}</p>')
    if for_teacher and (poll := scenes.poll(slide)):
        _question(poll, "Question", answers.solution(poll))
    slides.own_text(slide)
    if slide.link is not None:
        scene = scenes.run(slide.page, slide.settings, {}, shown_on=slide.page, asks=False)
        for block in scenes.as_slide(scene, controls=False):
            current.get().add(block)
        address = f"{fields.address()}{slide.link}"
        shown = address if len(address) <= LONGEST_ADDRESS else f"{address[:LONGEST_ADDRESS]}…"
        text.html(t'<p class="pe-live">Try it: {anchor(shown, address)}</p>')
