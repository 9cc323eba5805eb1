"""A student's phone in a room: it follows the teacher's slide, and votes."""

import secrets
from dataclasses import replace
from urllib.parse import parse_qsl, urlencode

from pe_core.classroom import rooms
from pe_core.classroom.decks import Slide
from pe_core.classroom.polls import Poll
from pe_core.classroom.rooms import Guest
from pe_core.classroom.screens import answers, live, scenes, slides
from pe_core.classroom.screens.wording import words
from pe_core.classroom.shows import ANSWERS, ASK, PICTURE, Show
from pe_core.teaching import marking, typed
from pe_core.ui import fields, links, text
from pe_core.ui.markup import Html, controls, questions
from pe_core.ui.markup.elements import button
from pe_core.ui.page import current

ROOMS_KEPT = 8  # a phone keeps its votes in this many rooms


def follow() -> bool:
    """Show the room that the address names. If there is none, say why and return False."""
    page = current.get()
    fields.unshared()
    given = page.request.query.get("room", "")
    if page.presenting:  # the projector's address copied by a student, or a scene's link
        links.amend(view="")
        page.request = replace(page.request, query=page.query)
    if not given or not fields.address():  # the browser has not sent what it holds yet
        return False
    try:
        return _enter(rooms.read_code(given))
    except (ValueError, ConnectionError) as error:
        live.report(error)
        return False


def code_box() -> None:
    given = current.get().request.query.get("room", "")[:20]
    text.html(
        t'<div class="pe-join"><label for="setting_room">Room code</label><input type="text" '
        t'id="setting_room" data-setting="room" value="{given}" maxlength="20" autocomplete="off" '
        t'autocapitalize="characters" spellcheck="false" enterkeyhint="go">'
        t"{controls.submit('Join', 'setting_room')}</div>"
    )


def _backups() -> dict[str, str]:
    """Return the backup of this phone's votes in each room, the latest room last."""
    return dict(parse_qsl(fields.recall("votes")))


def _enter(code: str) -> bool:
    token = fields.recall("token") or secrets.token_hex(16)
    guest = live.rooms().guest(code, token, live.visitor())
    if guest and guest.ended:
        text.note("This room has ended. The lessons are all in the menu above.")
        return False
    if not guest or not (show := guest.show):
        live.wait_for(code)
        text.note(
            f"No room has the code {code} now. Check the code. If it is right, stay here: you will "
            "join as soon as your teacher’s screen is back."
        )
        return False
    if token != fields.recall("token"):
        fields.remember("token", token, lasting=True)
    guest.enter(_backups().get(code, ""))
    problem = _vote(guest, show)
    live.watch(guest, rooms.SHOW, rooms.RECOUNT, *[rooms.SETTINGS] if show.step == PICTURE else [])
    _draw(guest, show, problem)
    return True


def _draw(guest: Guest, show: Show, problem: str) -> None:
    page, code = current.get(), guest.code
    slide, page.step = show.slide, show.turn
    # The phone's own settings belong to one slide, which its address names.
    own = {name: value for name, value in page.request.query.items() if name not in ("room", "at")}
    at, scene = f"{show.number}", scenes.outline(slide.link if slide else None).scene
    stays = slide and page.request.query.get("at") == at
    if (linked := own.pop("scene", None)) is not None:  # one of the scene's links was followed
        links.amend(scene="")
        if slide and stays and linked != scene:
            links.go(links.href(slide.page, {"scene": linked, **own}))
    if not stays or (slide and slide.locked) or fields.pressed("rejoin") is not None:
        links.amend(**dict.fromkeys(own, ""), room=code, at=at)
        own = {}
    heading: str | Html = show.deck.title or "Your teacher’s slides"
    if not slide:
        waiting = "You are in. Keep this page open: it follows your teacher’s screen."
        text.note(waiting if show.number == 0 else "That was the last slide.", "success")
        if show.number:
            text.prose("To go on by yourself, [open the lessons](./Start).")
    else:
        title = words(scenes.title(slide))
        heading = {ASK: "A question", ANSWERS: "The answer"}.get(show.step) or title
        if poll := scenes.poll(slide):
            _question(guest, show, poll, problem)
        if show.step == ASK:
            page.blocks += scenes.asked_about(slide)
        if show.step == PICTURE:
            slides.own_text(slide)
        if show.step == PICTURE and slide.link is not None:
            _picture(guest, slide, own, {"room": code, "at": at})
    number = f" · slide {at} of {len(show.deck.slides)}" if slide else ""
    page.header = (
        t'<nav class="pe-top pe-seat" aria-label="Room" {slides.scene_on_show(slide)}>'
        t"<span>Room <b>{code}</b>{number}</span>"
        t'<a href="./Join">Leave</a></nav><h1 class="pe-heading">{heading}</h1>'
    )


def _vote(guest: Guest, show: Show) -> str:
    """Cast the answer in the ballot's field, if it is new. Return why it was refused, if it was.

    An answer is a field and not a press, so that it outlasts a reload with no connection.
    """
    if not (show.slide and (poll := scenes.poll(show.slide))):
        return ""
    name = f"{guest.code}_{show.ballot}"
    given = fields.recall(f"vote_{name}").strip()
    # Another tab of this phone may have voted since. Only a change made here counts as new.
    if not given or given == fields.recall(f"cast_{name}"):
        return ""
    try:
        backup = guest.vote(show.ballot, poll.read(given))
    except ValueError as error:
        return str(error)
    others = [room for room in _backups().items() if room[0] != guest.code][1 - ROOMS_KEPT :]
    fields.remember("votes", urlencode([*others, (guest.code, backup)]), lasting=True)
    fields.remember(f"cast_{name}", given)
    return ""


def _question(guest: Guest, show: Show, poll: Poll, problem: str) -> None:
    mine = guest.answer(show.ballot)
    if show.step != PICTURE:
        text.html(answers.asked(poll))
    if show.step == ASK:
        text.html(_form(poll, f"vote_{guest.code}_{show.ballot}"))
    if problem:
        text.note(problem, "error")
    said = t"Your answer: {answers.option(poll, mine)}" if mine else ""
    if show.step == ASK:
        counted = t"<strong>Counted.</strong> {said}<br><small>You can still change it.</small>"
        text.html(t'<p class="pe-counted" role="status">{counted if mine else ""}</p>')
    elif show.step == ANSWERS:
        verdict = "" if poll.answer is None or not mine else "Not quite."
        verdict = "Right." if mine and poll.is_right(mine) else verdict
        text.html(t'<p class="pe-mine" role="status"><strong>{verdict}</strong> {said}</p>')
        text.html(answers.solution(poll))


def _form(poll: Poll, name: str) -> Html:
    options = {vote: answers.option(poll, vote) for vote in poll.totals([])}
    wanted = "" if poll.answer is None else marking.wanted(poll.answer, poll.marking.get("within"))
    form = questions.form(name, options, wanted=wanted, send="Send", label="asked")
    return t'<div class="pe-ballot">{form}</div>'


def _picture(guest: Guest, slide: Slide, own: dict[str, str], seat: dict[str, str]) -> None:
    """Draw the scene. Its links keep the settings in `seat`, and so stay in the room."""
    page = current.get()
    settings = guest.settings | own | seat | {"scene": guest.settings.get("scene", "")}
    scene = scenes.shared(slide.page, frozendict(settings))
    entered = {n: page.recall(n) for n in page.request.fields if n.startswith("exact_")}
    if any(entered.values()) and not slide.locked:
        scene = scenes.run(slide.page, settings, entered)
        typed_in = [name for name in scene.values if f"exact_{name}" in scene.orders.remembered]
        page.orders.remembered |= scene.orders.remembered
        own = own | {name: typed.spell(scene.values[name]) for name in typed_in}
        links.amend(**own)
    page.story = scene.story
    page.blocks += scenes.as_slide(scene, controls=not slide.locked)
    if slide.locked:
        text.html(t'<p class="pe-locked">Your teacher has locked the controls.</p>')
        return
    page.controls = scene.controls
    if own:
        text.html(button("rejoin", "Back to your teacher’s settings", "", t'class="pe-rejoin"'))
