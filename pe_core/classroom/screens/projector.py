"""A deck on the projector. Its slides are the lessons' own pages, with the show's header.

The address is the scene's while its picture is on screen, and /Join's at other times, so that it
never leads to a picture that is held back. The deck and the room's secret are fields.
"""

from dataclasses import replace
from pathlib import Path

from pe_core.classroom import rooms, shows
from pe_core.classroom.decks import Slide
from pe_core.classroom.rooms import Host
from pe_core.classroom.screens import answers, browser_state, hosting, live, scenes, slides
from pe_core.classroom.screens.wording import sentence
from pe_core.classroom.shows import ANSWERS, ASK, PICTURE, Show
from pe_core.ui import blocks, fields, links, recording, text
from pe_core.ui.page import Caching, Page, Request, current

MOVES = {"forward": Show.forward, "back": Show.back, "again": Show.asked_again}
_NO_SCENE = "Join/"


def run(file: Path, request: Request) -> Page:
    """Answer a request that has the field `show`, which a tab holds while it presents a deck.

    /Teach pauses the show, so that Back and Forward return to it. Any other page ends it.
    """
    page = Page(recording.url_name(file), [], request, caching=Caching(shared=False))
    with current.set(page):
        match page.recall("show").split("|"):
            case [source, place, scene] if page.presenting:
                is_back = _scene_at(page) in (scene, _NO_SCENE)
                if is_back or not page.recall("paused"):
                    _present(page, source, place)
                    return page
    page = recording.run(file, request)
    with current.set(page):
        if page.name == "Teach" and not page.presenting:
            browser_state.keep("paused", "yes")
        elif "show" not in page.orders.remembered:  # unless this page has just begun another
            browser_state.keep("show", "")
    return page


def begin(source: str, show: Show, code: str = "") -> None:
    """Send this tab to the projector view, where the show takes over."""
    browser_state.keep("show", _as_field(source, show))
    links.go(_address(show, code))


def moved(show: Show) -> Show:
    """Return the show after the clicker's press, unless that was meant for an earlier turn."""
    turn, _, move = (fields.pressed("move") or "").partition(" ")
    return MOVES[move](show) if turn == f"{show.turn}" and move in MOVES else show


def _pictured(show: Show) -> Slide | None:
    """Return the slide whose scene is on screen, if there is one."""
    slide = show.slide
    return slide if slide and slide.link is not None and show.step == PICTURE else None


def _scene_at(page: Page) -> str:
    return f"{page.name}/{page.request.query.get('scene', '')}"


def _scene_of(show: Show) -> str:
    slide = _pictured(show)
    return f"{slide.page}/{scenes.outline(slide.link).scene}" if slide else _NO_SCENE


def _as_field(source: str, show: Show) -> str:
    return f"{source}|{show.place()}|{_scene_of(show)}"


def _address(show: Show, code: str) -> str:
    if slide := _pictured(show):
        scene = scenes.outline(slide.link).scene  # which the slide's link may leave out
        return links.href(slide.page, {"scene": scene, **slide.settings, "view": "present"})
    return links.href("Join", {"room": code, "view": "present"})


def _advance(source: str, place: str) -> tuple[Host | None, Show]:
    if source != browser_state.ROOM:
        return None, moved(shows.resume(browser_state.deck_of(source), place, live=False))
    try:
        host, show = hosting.drive(moved)
    except ConnectionError as error:
        live.report(error)
        return None, hosting.last_seen()
    shows_count = show.step != PICTURE or not show.slide
    live.watch(host, rooms.SHOW, *[rooms.COUNT] if shows_count else [])
    return host, show


def _present(page: Page, source: str, place: str) -> None:
    """Fill `page`, which holds only the request so far."""
    browser_state.keep("paused", "")
    browser_state.hide_notes()
    try:
        host, show = _advance(source, place)
    except ValueError as error:
        page.header = slides.top_bar("This show is over", slides.EXIT)
        text.note(sentence(error))
        return
    now = _as_field(source, show)
    is_arriving = now != page.recall("show") or _scene_at(page) != _scene_of(show)
    browser_state.keep("show", now)
    code, slide = host.code if host else "", show.slide
    page.header, page.step = slides.header(show, host), show.turn
    if host:
        page.link_to_share = links.href("Join", {"room": code})
    # Each step opens at its slide's own settings. After that the address holds the teacher's.
    if is_arriving:
        page.orders.destination, page.orders.replaces = _address(show, code), True
    if not slide:
        if show.number:
            slides.end(show, host)
        elif host:
            slides.invitation(host)
        return

    page.name, page.scene = slide.page, scenes.outline(slide.link).scene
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
    if _pictured(show):
        is_locked = slide.locked and not show.live
        if is_locked:
            changed = page.request.query.keys() - {"scene", "view"}
            page.orders.amended = {name: slide.settings.get(name, "") for name in changed}
        if is_arriving or is_locked:
            page.request = replace(page.request, query=slide.settings | {"view": "present"})
        _picture(page, slide, host, is_locked=is_locked)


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
