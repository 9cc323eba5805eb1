"""A deck on the projector. Its slides are the lessons' own pages, with the show's header.

The address is always the scene's, or the room's join link. The deck and the secret are fields.
"""

from dataclasses import replace
from pathlib import Path

from pe_core.classroom import rooms
from pe_core.classroom.decks import Slide
from pe_core.classroom.rooms import Busy, Host, Refused
from pe_core.classroom.screens import answers, browser_state, editor, live, scenes, slides
from pe_core.classroom.screens.wording import sentence
from pe_core.classroom.shows import ANSWERS, ASK, PICTURE, Show
from pe_core.ui import blocks, fields, links, recording, text
from pe_core.ui.page import Caching, Page, Request, current

MOVES = {"forward": Show.forward, "back": Show.back, "again": Show.asked_again}


def run(file: Path, request: Request) -> Page:
    """Answer a request that has the field `show`, which a tab holds while it presents a deck."""
    if request.fields.get("show") and request.query.get("view") == "present":
        blank = Page(recording.url_name(file), [], request, caching=Caching(shared=False))
        with current.set(blank):
            return _present(blank)
    page = recording.run(file, request)
    if page.recall("show"):
        page.orders.remembered.setdefault("show", ("", False))
    if "add_to_deck" in request.presses:
        with current.set(page):
            editor.add_scene(page)
    return page


def begin(place: browser_state.Place) -> None:
    """Send this tab to the projector view, where the show takes over."""
    browser_state.keep_on_screen(place._replace(place="") if place.secret else place)
    show = place.show()
    links.go(_address(show, "") if show.slide else links.href("Join", {"view": "present"}))


def moved(show: Show) -> Show:
    """Return the show after the clicker's press, unless that was meant for an earlier turn."""
    turn, _, move = (fields.pressed("move") or "").partition(" ")
    return MOVES[move](show) if turn == f"{show.turn}" and move in MOVES else show


def _address(show: Show, code: str) -> str:
    if (slide := show.slide) and slide.link is not None:
        return links.href(slide.page, scenes.settings(slide) | {"view": "present"})
    return links.href("Join", {"room": code, "view": "present"})


def _advance(seen: browser_state.Place) -> tuple[Host | None, Show]:
    if not seen.secret:
        return None, moved(seen.show())
    if not (room := browser_state.room()):
        raise Refused("This room has ended.")
    try:
        host, show = browser_state.hosted(room)
    except (ConnectionError, Busy) as error:
        text.note(f"{sentence(error)} This page will try again.", "error")
        live.retry()
        return None, room.show()
    if (after := moved(show)) is not show:
        host.present(after)
    browser_state.keep_room(room._replace(place=after.place()))
    shows_count = after.step != PICTURE or not after.slide
    live.watch(host, rooms.SHOW, *[rooms.COUNT] if shows_count else [])
    return host, after


def _present(page: Page) -> Page:
    """Fill `page`, which holds only the request so far."""
    try:
        if not (seen := browser_state.on_screen()):
            raise Refused("There is no show here.")
        host, show = _advance(seen)
    except ValueError:
        browser_state.keep_on_screen(None)
        page.header = t'<h1 class="pe-heading">This show is over.</h1>'
        links.go("./Teach")  # which says what is wrong
        return page
    now = seen._replace(place=show.place())
    browser_state.keep_on_screen(now)
    code, slide = host.code if host else "", show.slide
    page.header, page.step = slides.header(show, host), show.turn
    if host:
        page.link_to_share = links.href("Join", {"room": code})

    # Each step opens at its slide's own settings. After that the address holds the teacher's.
    page.scene = scenes.outline(slide.link).scene if slide else ""
    asked_for = page.name, page.request.query.get("scene", "")
    elsewhere = slide and slide.link is not None and asked_for != (slide.page, page.scene)
    if arriving := (now != seen or elsewhere):
        page.orders.destination, page.orders.replaces = _address(show, code), True
    if not slide:
        if show.number:
            slides.end(show, host)
        elif host:
            slides.invitation(host)
        return page

    query = slide.settings | {"view": "present"} if arriving else page.request.query
    is_locked = slide.locked and not show.live
    if is_locked:
        changed = query.keys() - {"scene", "view"}
        page.orders.amended = {name: slide.settings.get(name, "") for name in changed}
        query = slide.settings | {"view": "present"}
    page.name, page.request = slide.page, replace(page.request, query=query)
    poll = scenes.poll(slide)
    if poll and show.step == ASK:
        slides.ask(show, host, poll)
        if pictures := scenes.asked_about(slide):
            page.blocks.append(blocks.Columns((1, 1), True, [[page.blocks.pop()], pictures]))
    elif poll and show.step == ANSWERS:
        slides.revealed(show, host, poll)
    else:
        if poll and not show.live:
            text.html(answers.solution(poll))
        slides.own_text(slide)
        if slide.link is not None:
            _picture(page, slide, host, is_locked=is_locked)
    return page


def _picture(page: Page, slide: Slide, host: Host | None, *, is_locked: bool) -> None:
    scene = recording.run(recording.pages()[slide.page], page.request)
    unwanted = (blocks.Question,) if slide.question else ()
    page.blocks += blocks.without(scene.blocks, *unwanted, *[blocks.Control] * is_locked)
    page.story, page.table, page.not_in_link = scene.story, scene.table, scene.not_in_link
    page.orders.remembered |= scene.orders.remembered
    if is_locked:
        page.controls = {name: replace(c, shown=False) for name, c in scene.controls.items()}
        text.html(t'<span class="pe-locked" hidden></span>')
        return
    page.controls = scene.controls
    page.orders.amended = {} if page.orders.destination else scene.orders.amended
    if host:
        settings = scenes.settings_of(scene)
        host.adjust(slide.settings if settings == scenes.outline(slide.link).settings else settings)
