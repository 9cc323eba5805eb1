"""The buttons on /Teach that present a deck, and the teacher's view of a live room."""

from dataclasses import replace

from pe_core.classroom import rooms, shows
from pe_core.classroom.decks import Slide
from pe_core.classroom.rooms import Busy, Host, Refused
from pe_core.classroom.screens import answers, browser_state, live, projector, scenes, slides
from pe_core.classroom.screens.wording import plural, sentence, words
from pe_core.classroom.shows import Show
from pe_core.ui import fields, links, text
from pe_core.ui.markup import Html
from pe_core.ui.markup.elements import button
from pe_core.ui.page import current

PRIMARY = t'class="pe-button pe-primary"'


def controls(source: str) -> None:
    """Offer to present a deck: by itself, in a new room, or in the open one."""
    try:
        if fields.pressed("start") is not None and not browser_state.room():
            browser_state.keep_room(
                room := browser_state.Place(source, "", live.rooms().new_secret())
            )
            browser_state.hosted(room)
            projector.begin(room)
        if opened := browser_state.room():
            _in_room(opened, source)
            return
        if wanted := _wanted():
            show = shows.Show(browser_state.deck_of(source)).opened(wanted)
            projector.begin(browser_state.Place(source, show.place()))
    except (Busy, ConnectionError) as error:
        text.note(f"{sentence(error)} This page will try again.", "error")
        live.retry()
        if fields.button("forget", "Give up on this room"):
            browser_state.keep_room(None)
        return
    except ValueError as error:
        if isinstance(error, Refused) or fields.pressed("start") is not None:
            browser_state.keep_room(None)
        text.note(sentence(error), "error")
    _offer()


def _offer() -> None:
    buttons = [
        button("start", "Start a room", "", PRIMARY),
        button("present", "Present with no room", 1),
    ]
    hint = "In a room, phones follow your slides and vote. Nobody needs an account."
    text.html(t'<p class="pe-row">{buttons}<small>{hint}</small></p>')


def _wanted() -> int | None:
    """Return the number of the slide whose ▶ was just pressed."""
    number = fields.pressed("present") or ""
    return int(number) if number.isdecimal() else None


def _in_room(room: browser_state.Place, source: str) -> None:
    host, show = browser_state.hosted(room)
    if fields.pressed("end") == "now":
        host.end()
        browser_state.keep_room(None)
        text.note("The room has ended, and its votes are deleted.", "success")
        _offer()
        return
    wanted, returning = _wanted(), fields.pressed("return") is not None
    after = projector.moved(show)
    if wanted or returning:
        room = room._replace(source=source) if wanted else room
        # Edits reach the room now, and not while they are being typed.
        after = shows.resume(browser_state.deck_of(room.source), show.place(), live=True)
        after = after.opened(wanted) if wanted else after
        if after.deck != show.deck:
            after = replace(after, turn=after.turn + 1)
    if after != show:
        host.present(after)
    browser_state.keep_room(room := room._replace(place=after.place()))
    if wanted or returning:
        projector.begin(room)
    live.watch(host, rooms.SHOW, rooms.COUNT)
    _panel(host, after)


def _panel(host: Host, show: Show) -> None:
    where = f"slide {show.number} of {len(show.deck.slides)}"
    where = where if show.slide else "the end" if show.number else "the way in"
    ending = [button("end", "End the room", "ask")]
    if (pressed := fields.pressed("end")) is not None:
        fields.remember("ending", host.code if pressed == "ask" else "")
    if fields.recall("ending") == host.code:
        ending = [button("end", "End it, and delete its votes", "now"), button("end", "Keep it")]
    text.html(
        t'<p class="pe-note pe-row" data-kind="success"><span>Room <b>{host.code}</b> is live, at '
        t"{where}, with {plural(host.n_members(), 'phone')}.</span>"
        t"{button('return', 'Back to the room', '', PRIMARY)}{ending}</p>"
    )
    slides.offer_totals(host, show)

    @text.fold("For your eyes: the clicker, your note and the answers so far")
    def private() -> None:
        text.html(t'<p class="pe-row">{slides.clicker(show)}</p>')
        if not (slide := show.slide):
            return
        text.html(
            t'<p class="pe-slide-note"><b>{words(scenes.title(slide))}.</b> {words(slide.note)}</p>'
        )
        if poll := scenes.poll(slide):
            rounds = [host.votes(ballot) for ballot in show.ballots(show.number)]
            text.html(t"<p>{answers.words(poll, poll.text)}</p>")
            answers.picture(poll, rounds, height=0.6)


def _topic(slide: Slide) -> Html:
    poll = scenes.poll(slide)  # whose answer the title may give away
    return answers.words(poll, poll.text) if poll else words(scenes.title(slide))


def agenda(source: str) -> None:
    """On the projector, list the deck's slides. The clicker then starts it."""
    try:
        deck, page = browser_state.deck_of(source), current.get()
    except ValueError as error:
        text.note(sentence(error), "error")
        return
    if fields.pressed("present"):
        projector.begin(browser_state.Place(source, ""))
    begin = button("present", "Begin →", 1, t'rel="next"')
    page.header = (
        t'<nav class="pe-top pe-present" aria-label="Slides"><h1>{deck.title or "Your deck"}</h1>'
        t'{begin}<a href="{links.link()}">Exit</a></nav>'
    )
    items = [t"<li>{_topic(slide)}</li>" for slide in deck.slides]
    text.html(t'<ol class="pe-agenda">{items}</ol>')
