"""The top of /Teach: what can be done with a deck, and the teacher's view of a live room."""

from pe_core.classroom import mathtext, rooms
from pe_core.classroom.decks import Deck
from pe_core.classroom.rooms import Host, Refused
from pe_core.classroom.screens import answers, browser_state, hosting, live, projector, slides
from pe_core.classroom.screens.scenes import poll, title
from pe_core.classroom.screens.wording import plural, reported, words
from pe_core.classroom.shows import Show
from pe_core.ui import fields, links, text
from pe_core.ui.markup.elements import PLAIN, anchor, button
from pe_core.ui.page import current

PRIMARY = t'class="pe-button pe-primary"'


def controls(deck: Deck, source: str) -> None:
    """Offer the things to do with a deck. `source` names it: see `browser_state.deck_of`."""
    try:
        if fields.pressed("start") is not None and not hosting.has_room():
            hosting.start(deck)
        if hosting.has_room():
            _in_room(deck)
        elif wanted := _wanted():
            projector.begin(source, Show(deck).opened(wanted))
    except (ValueError, ConnectionError) as error:
        live.report(error)
        if isinstance(error, Refused) or fields.button("forget", "Give up on this room"):
            hosting.forget()
    _offer(source)


def _offer(source: str) -> None:
    in_class = [
        (button("start", "Start a room", "", PRIMARY), "Phones follow your slides and vote."),
        (button("present", "Present with no room", 1), "Only the projector and a clicker."),
    ]
    handout = links.link("Teach", scene="handout", of=source)
    reading = links.link("Teach", scene="reading", of=source)
    uses = [
        *([] if hosting.has_room() else in_class),
        (anchor("Set as reading", reading, PLAIN), "A link for students, and their receipts."),
        (anchor("Print", handout, PLAIN), "A handout, with or without your notes."),
    ]
    cards = [t"<div>{control}<small>{hint}</small></div>" for control, hint in uses]
    text.html(t'<div class="pe-uses">{cards}</div>')


def _wanted() -> int | None:
    """Return the number of the slide whose ▶ was just pressed."""
    number = fields.pressed("present") or ""
    return int(number[:9]) if number.isdecimal() else None


def _in_room(deck: Deck) -> None:
    def change(show: Show) -> Show:
        if wanted := _wanted():
            return show.with_deck(deck).opened(wanted)
        return projector.moved(show) if fields.pressed("send") is None else show.with_deck(deck)

    host, show = hosting.drive(change)
    if fields.pressed("end") == "now":
        host.end()
        hosting.forget()
        text.note("The room has ended, and its votes are deleted.", "success")
        return
    if any(fields.pressed(name) is not None for name in ("start", "present", "return")):
        projector.begin(browser_state.ROOM, show, host.code)
    live.watch(host, rooms.SHOW, rooms.COUNT)
    _panel(host, show)
    if show.deck != deck:
        shown = f"“{show.deck.title or 'Your deck'}”"
        if show.deck.title == deck.title:
            shown = "another version of this deck"
        text.html(
            t'<p class="pe-note pe-row" data-kind="info"><span>The room shows {shown}.</span>'
            t"{button('send', 'Send this deck to the room')}</p>"
        )
    if not browser_state.notes_hidden():
        _private(host, show)


def _panel(host: Host, show: Show) -> None:
    where = f"slide {show.number} of {len(show.deck.slides)}"
    where = where if show.slide else "the end" if show.number else "its QR code"
    ending = [button("end", "End the room", "ask")]
    if (pressed := fields.pressed("end")) is not None:
        fields.remember("ending", host.code if pressed == "ask" else "")
    if fields.recall("ending") == host.code:
        confirm = button("end", "End it, and delete its votes", "now", t"{PLAIN} data-once")
        ending = [confirm, button("end", "Keep it")]
    text.html(
        t'<p class="pe-note pe-row" data-kind="success"><span>Room <b>{host.code}</b> is live, at '
        t"{where}, with {plural(host.n_members(), 'phone')}.</span>"
        t"{button('return', 'Back to the room', '', PRIMARY)}{slides.totals_button(host, show)}"
        t"{ending}</p>"
    )


def _private(host: Host, show: Show) -> None:
    @text.fold("For your eyes: the clicker, your note and the answers so far")
    def private() -> None:
        text.html(t'<p class="pe-row pe-clicker">{slides.clicker(show)}</p>')
        if not (slide := show.slide):
            return
        text.html(t'<p class="pe-slide-note"><b>{words(title(slide))}.</b> {words(slide.note)}</p>')
        if asked := poll(slide):
            rounds = [host.votes(ballot) for ballot in show.ballots(slide)]
            text.html(t"<p>{answers.words(asked, asked.text)}</p>")
            answers.picture(asked, rounds, height=0.6)


@reported()
def agenda(source: str) -> None:
    """On the projector, list the deck's slides. The clicker then starts it."""
    deck = browser_state.deck_of(source)
    browser_state.hide_notes()
    if fields.pressed("present"):
        projector.begin(source, Show(deck).opened(1))
    begin = button("present", "Begin →", 1, t'rel="next"')
    controls = t"{begin}{anchor('Exit', links.link())}"
    current.get().header = slides.top_bar(mathtext.literal(deck.title or "Your deck"), controls)
    items = [t"<li>{answers.topic(slide)}</li>" for slide in deck.slides]
    text.html(t'<ol class="pe-agenda">{items}</ol>')
