"""A deck on the projector. Its slides are the lessons' own pages, dressed here.

The address is always the scene's, or the room's join link. The deck and the secret are fields.
"""

from collections.abc import Callable
from dataclasses import replace
from html import escape
from pathlib import Path

from pe_core.teaching import polls, rooms, shows
from pe_core.teaching.decks import Slide
from pe_core.teaching.polls import Poll
from pe_core.teaching.rooms import Busy, Host, Refused
from pe_core.teaching.shows import ANSWERS, ASK, PICTURE, Show
from pe_core.ui import blocks, fields, links, recording, text
from pe_core.ui.classroom import answers, held, live, scenes
from pe_core.ui.classroom.widgets import button, sentence
from pe_core.ui.markup import navigation, sharing
from pe_core.ui.page import Page, Request, current

MOVES = {"forward": Show.forward, "back": Show.back, "again": Show.asked_again}


def run(file: Path, request: Request) -> Page:
    """Return the page that was asked for or, in a tab that presents a deck, the deck's slide."""
    stand = Page(recording.url_name(file), [], request)
    if stand.presenting and request.fields.get("show"):
        return _as(stand, _present)
    page = recording.run(file, request)
    if page.recall("show") and "show" not in page.remembered:
        page.remembered["show"] = "", False  # she has left the projector view
    return _as(page, _add_to_deck) if "add_to_deck" in request.presses else page


def _as(page: Page, write: Callable[[Page], Page]) -> Page:
    token = current.set(page)
    try:
        return write(page)
    finally:
        current.reset(token)


def _add_to_deck(page: Page) -> Page:
    try:
        link = links.href(page.name, scenes.settings_of(page))
        deck, slide = held.own_deck(), Slide(link, scenes.title_of(page))
        n = len(deck.slides)
        held.keep_deck(deck.spliced(n, n, slide))
    except ValueError as error:
        kind, said = "error", f"Not added. {escape(sentence(error))}"
    else:
        left_out = f" {escape(page.not_in_link)} is not in it." if page.not_in_link else ""
        kind, said = "success", f"Added as slide {n + 1}.{left_out}"
    page.blocks.append(
        blocks.Html(
            f'<p class="pe-note pe-added" data-kind="{kind}" role="status">{said} '
            '<a href="./Teach">Open your deck</a></p>'
        )
    )
    return page


def begin(place: held.Place) -> None:
    """Send this tab to the projector view, where the show takes over."""
    held.keep_on_screen(place._replace(place="") if place.secret else place)
    show = place.show()
    links.go(_address(show, "") if show.slide else links.href("Join", {"view": "present"}))


def moved(show: Show) -> Show:
    """Return the show after the clicker's press, unless that was meant for an earlier turn."""
    turn, _, move = (fields.pressed("move") or "").partition(" ")
    return MOVES[move](show) if turn == f"{show.turn}" and move in MOVES else show


def clicker(show: Show) -> str:
    """Return the buttons that move the show."""
    onward = "Reveal →" if show.step == ASK else "Next →"
    again = button("move", f"{show.turn} again", "Ask again", 'id="again"')
    return (
        (again if show.can_ask_again else "")
        + button("move", f"{show.turn} back", "← Previous", 'id="back" rel="prev"')
        + button("move", f"{show.turn} forward", onward, 'id="forward" rel="next"')
    )


def _address(show: Show, code: str) -> str:
    if slide := show.slide:
        return links.href(slide.page, slide.settings | {"view": "present"})
    return links.href("Join", {"room": code, "view": "present"})


def _advance(seen: held.Place) -> tuple[Host | None, Show]:
    if not seen.secret:
        return None, moved(seen.show())
    if not (room := held.room()):
        raise Refused("This room has ended.")
    try:
        host, show = held.hosted(room)
    except (ConnectionError, Busy) as error:
        text.note(f"{sentence(error)} This page will try again.", "error")
        live.retry()
        return None, room.show()
    if (after := moved(show)) is not show:
        host.present(after)
    held.keep_room(room._replace(place=after.place()))
    shows_count = after.step != PICTURE or not after.slide
    live.watch(host, rooms.SHOW, *[rooms.COUNT] if shows_count else [])
    return host, after


def _present(page: Page) -> Page:
    """Fill `page`, which holds only her request so far."""
    try:
        if not (seen := held.on_screen()):
            raise Refused("There is no show here.")
        host, show = _advance(seen)
    except ValueError:
        held.keep_on_screen(None)
        links.go("./Teach")  # which says what is wrong
        return page
    now = seen._replace(place=show.place())
    held.keep_on_screen(now)
    code, slide = host.code if host else "", show.slide
    page.shared, page.header = False, _header(show, host)
    if host:
        page.link_to_share = links.href("Join", {"room": code})

    # Each step opens at its slide's own settings. After that the address holds hers.
    asked_for = page.name, page.request.query.get("scene", "")
    elsewhere = slide is not None and asked_for != (slide.page, slide.settings.get("scene", ""))
    if arriving := (now != seen or elsewhere):
        page.destination, page.replaces = _address(show, code), True
    if not slide:
        _way_in(show, host) if show.number == 0 else _end(show, host)
        return page

    query = slide.settings | {"view": "present"} if arriving else page.request.query
    is_locked = slide.locked and not show.live
    if is_locked:
        page.amended = {name: slide.settings.get(name, "") for name in query if name != "view"}
        query = slide.settings | {"view": "present"}
    page.name, page.request = slide.page, replace(page.request, query=query)
    page.scene = slide.settings.get("scene", "")
    poll = scenes.poll(slide)
    if poll and show.step == ASK:
        _ask(show, host, poll)
    elif poll and show.step == ANSWERS:
        rounds = [host.votes(ballot) if host else [] for ballot in show.ballots(show.number)]
        text.html(f'<div class="pe-revealed"{answers.fitted(poll)}>{answers.asked(poll)}</div>')
        answers.picture(poll, rounds, height=0.95)
        text.html(answers.solution(poll, answers.score(poll, rounds)))
    else:
        if poll and not show.live:
            text.html(answers.solution(poll))
        _picture(page, slide, host, is_locked=is_locked)
    return page


def _picture(page: Page, slide: Slide, host: Host | None, *, is_locked: bool) -> None:
    scene = recording.run(recording.pages()[slide.page], page.request)
    unwanted = (blocks.Question,) if slide.question else ()
    page.blocks += blocks.without(scene.blocks, *unwanted, *[blocks.Control] * is_locked)
    page.story, page.table, page.not_in_link = scene.story, scene.table, scene.not_in_link
    page.remembered |= scene.remembered
    if is_locked:
        page.controls = {name: replace(c, shown=False) for name, c in scene.controls.items()}
        text.html('<span class="pe-locked" hidden></span>')
        return
    page.controls = scene.controls
    page.amended = {} if page.destination else scene.amended
    if host:
        settings = scenes.settings_of(scene)
        host.adjust(slide.settings if settings == scenes.outline(slide.link).settings else settings)


def _header(show: Show, host: Host | None) -> str:
    slide = show.slide
    heading = show.deck.title or "Your deck"
    if slide:
        # A title may give the answer away.
        is_second = len(show.ballots(show.number)) > 1
        asking = "The same question again" if is_second else "A question"
        heading = {ASK: asking, ANSWERS: "Your answers", PICTURE: scenes.title(slide)}[show.step]
    number = f"<small>{show.number}/{len(show.deck.slides)}</small> " if slide else ""
    room = ""
    if host and slide:
        room = f'<button type="button" data-action="share" class="pe-code">{host.code}</button>'
    return (
        f'<nav class="pe-top pe-present pe-show" aria-label="Slides">'
        f"<h1>{number}{escape(heading)}</h1>{room}{clicker(show)}{navigation.SHARE}"
        '<a href="./Teach">Exit</a></nav>'
    )


def _join_link(host: Host) -> str:
    return f"{fields.address()}Join?room={host.code}"


def _way_in(show: Show, host: Host | None) -> None:
    if not host:
        return
    where = escape(f"{fields.address().partition('://')[2]}Join")
    text.html(
        f'<div class="pe-way-in">{sharing.qr_code(_join_link(host))}<div>'
        f"<p>Scan the picture, or open<br><b>{where}</b><br>and type</p>"
        f'<p class="pe-code">{host.code}</p><p><small>{escape(_join_link(host))}</small></p>'
        f'<p role="status"><b>{answers.plural(host.n_members(), "phone")}</b> joined</p>'
        f"{sharing.reach_warning(fields.address())}</div></div>"
    )


def _ask(show: Show, host: Host | None, poll: Poll) -> None:
    options = "".join(f"<li>{answers.option(poll, vote)}</li>" for vote in poll.totals([]))
    hint = "<p>Type a number on your phone.</p>" if host and not poll.options else ""
    count = ""
    if host and (ballot := show.open_ballot):
        n, members = host.n_votes(ballot), host.n_members()
        count = (
            f'<aside><p role="status"><b>{n}</b> of {members} answered</p>'
            f'<progress aria-label="Answered" value="{n}" max="{max(members, 1)}"></progress>'
            f"{sharing.qr_code(_join_link(host))}</aside>"
        )
    listed = f"<ol>{options}</ol>" if options else hint
    question = f"<div{answers.fitted(poll)}>{answers.asked(poll)}{listed}</div>"
    text.html(f'<div class="pe-ask">{question}{count}</div>')


def totals(host: Host, show: Show) -> list[tuple[int, Poll, list[list[str]]]]:
    """Return each question's slide number, its poll and the votes of each round."""
    return [
        (number, poll, [host.votes(ballot) for ballot in show.ballots(number)])
        for number, slide in enumerate(show.deck.slides, 1)
        if (poll := scenes.poll(slide))
    ]


def offer_totals(host: Host, show: Show) -> None:
    filename = f"room-{host.code}.csv"
    fields.download("Save the totals as CSV", filename, lambda: polls.as_csv(totals(host, show)))


def _end(show: shows.Show, host: Host | None) -> None:
    text.html('<h2 class="pe-asked pe-end">That was the last slide.</h2>')
    if not host:
        return
    rows = [
        (f"{number}. {scenes.title(show.deck.slides[number - 1])}", answers.score(poll, rounds))
        for number, poll, rounds in totals(host, show)
        if any(rounds)
    ]
    offer_totals(host, show)
    if rows:
        text.table(["Question", "The room"], rows, label="How the room answered")
