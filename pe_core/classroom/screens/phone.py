"""A student's phone in a room: it follows her slide, and votes."""

import json
import secrets
from html import escape

from pe_core.classroom import rooms
from pe_core.classroom.decks import Slide
from pe_core.classroom.polls import Poll
from pe_core.classroom.rooms import Busy, Guest
from pe_core.classroom.screens import answers, live, scenes
from pe_core.classroom.screens.widgets import button, sentence
from pe_core.classroom.shows import ANSWERS, ASK, PICTURE, Show
from pe_core.teaching import marking, typed
from pe_core.ui import blocks, fields, links, text
from pe_core.ui.markup import Markup
from pe_core.ui.page import current

# What a lesson offers beside its picture has no place on a slide.
_LEFT_OUT = blocks.Question, blocks.Button, blocks.Field, blocks.Upload


def follow() -> bool:
    """Show the room that the address names. If there is none, say why and return False."""
    page = current.get()
    fields.unshared()
    given = page.request.query.get("room", "")
    if page.presenting:  # the projector's address, copied by a student
        page.orders.destination, page.orders.replaces = links.href("Join", {"room": given}), True
    if not given or not fields.address():  # the browser has not sent what it holds yet
        return False
    if not (code := rooms.tidy(given)):
        text.note(
            f"A room’s code has {rooms.CODE_LENGTH} letters and digits, with no vowel, L, Y, 0 or "
            "1. Look at the screen again.",
            "error",
        )
        return False
    try:
        return _enter(code)
    except (Busy, ConnectionError) as error:
        text.note(sentence(error), "error")
        live.retry()
    except ValueError as error:
        text.note(sentence(error), "error")
    return False


def code_box() -> None:
    given = escape(current.get().request.query.get("room", "")[:20])
    text.html(
        '<div class="pe-join"><label for="setting_room">Room code</label><input type="text" '
        f'id="setting_room" data-setting="room" value="{given}" maxlength="20" autocomplete="off" '
        'autocapitalize="characters" spellcheck="false" enterkeyhint="go">'
        '<button type="button" class="pe-button">Join</button></div>'
    )


def _receipts() -> dict[str, str]:
    try:
        return {ballot: str(each) for ballot, each in json.loads(fields.recall("receipts")).items()}
    except ValueError, AttributeError, RecursionError:
        return {}


def _enter(code: str) -> bool:
    page = current.get()
    token = fields.recall("token") or secrets.token_hex(16)
    guest = live.rooms().guest(code, token, page.request.origin)
    if guest and guest.ended:
        text.note("This room has ended. The lessons are all in the menu above.")
        return False
    if not guest or not (show := guest.show):
        live.wait_for(code, rooms.SHOW)
        text.note(
            f"No room has the code {code} now. Check the code. If it is right, stay here: you will "
            "join as soon as your teacher’s screen is back."
        )
        return False
    if token != fields.recall("token"):
        fields.remember("token", token, lasting=True)
    guest.enter(_receipts())
    live.watch(guest, rooms.SHOW, *[rooms.SETTINGS] if show.step == PICTURE else [])

    slide, page.step = show.slide, show.turn
    # Settings of its own belong to one slide. The address says which, so the two change together.
    own = {name: value for name, value in page.request.query.items() if name not in ("room", "at")}
    at = f"{show.number}"
    stays = page.request.query.get("at") == at and slide and not slide.locked
    if not stays or fields.pressed("rejoin") is not None:
        links.amend(**dict.fromkeys(own, ""), room=code, at=at)
        own = {}
    heading = show.deck.title or "Your teacher’s slides"
    if not slide:
        waiting = "You are in. Keep this page open: it follows your teacher’s screen."
        text.note(waiting if show.number == 0 else "That was the last slide.", "success")
        if show.number:
            text.prose("To go on by yourself, [open the lessons](./Start).")
    else:
        heading = {ASK: "A question", ANSWERS: "The answer"}.get(show.step) or scenes.title(slide)
        if poll := scenes.poll(slide):
            _question(guest, show, poll)
        if show.step == ASK:
            page.blocks += scenes.asked_about(slide)
        if show.step == PICTURE:
            _picture(guest, slide, own)
            seat = links.href("Join", {"room": code, "at": at})
            page.blocks = scenes.relinked(page.blocks, slide, seat)
    number = f" · slide {at} of {len(show.deck.slides)}" if slide else ""
    page.header = Markup(
        f'<nav class="pe-top pe-seat" aria-label="Room"><span>Room <b>{code}</b>{number}</span>'
        f'<a href="./Join">Leave</a></nav><h1 class="pe-heading">{escape(heading)}</h1>'
    )
    return True


def _hand_in(guest: Guest, poll: Poll, ballot: str) -> str:
    """Cast what the ballot's field holds, if it is new, and return what is wrong with it.

    The field is kept as soon as it is set, so a vote outlasts a reload with no connection.
    """
    given = fields.recall(f"vote_{guest.code}_{ballot}").strip()
    # Another tab of this phone may have voted since. Only a change made here counts as new.
    if not given or given == fields.recall(f"cast_{guest.code}_{ballot}"):
        return ""
    try:
        receipt = guest.vote(ballot, poll.read(given))
    except ValueError as error:
        return str(error)
    receipts = _receipts()
    kept = {name: receipts[name] for name in guest.answers(receipts)} | {ballot: receipt}
    fields.remember("receipts", json.dumps(kept), lasting=True)
    fields.remember(f"cast_{guest.code}_{ballot}", given)
    return ""


def _question(guest: Guest, show: Show, poll: Poll) -> None:
    ballot = show.ballots(show.number)[-1]
    problem = _hand_in(guest, poll, ballot)
    mine = guest.answers({ballot: _receipts().get(ballot, "")}).get(ballot)
    if show.step != PICTURE:
        text.html(answers.asked(poll))
    if show.step == ASK:
        text.html(_ballot_paper(poll, f"vote_{guest.code}_{ballot}"))
    if problem:
        text.note(problem, "error")
    said = f"Your answer: {answers.option(poll, mine)}" if mine else ""
    if show.step == ASK:
        counted = f"<strong>Counted.</strong> {said}<br><small>You can still change it.</small>"
        text.html(f'<p class="pe-counted" role="status">{counted if mine else ""}</p>')
    elif show.step == ANSWERS:
        verdict = "" if poll.answer is None or not mine else "Not quite."
        verdict = "Right." if mine and poll.is_right(mine) else verdict
        text.html(f'<p class="pe-mine" role="status"><strong>{verdict}</strong> {said}</p>')
        text.html(answers.solution(poll))


def _ballot_paper(poll: Poll, name: str) -> str:
    if poll.options:
        options = "".join(
            f'<label><input type="radio" name="{name}" data-field="{name}" value="{vote}">'
            f"{answers.option(poll, vote)}</label>"
            for vote in poll.totals([])
        )
        attributes = f'class="pe-ballot" id="{name}" role="radiogroup" aria-labelledby="asked"'
        return f"<div {attributes}>{options}</div>"
    wanted = "" if poll.answer is None else marking.wanted(poll.answer, poll.marking.get("within"))
    return (
        f'<div class="pe-join"><input type="text" id="{name}" data-field="{name}" maxlength="40" '
        'aria-labelledby="asked" autocomplete="off" enterkeyhint="send">'
        '<button type="button" class="pe-button">Send</button>'
        f"<small>{wanted}</small></div>"
    )


def _picture(guest: Guest, slide: Slide, own: dict[str, str]) -> None:
    page, hers = current.get(), guest.settings
    settings = hers | own | {"scene": hers.get("scene", "")}
    scene = scenes.shared(slide.page, settings)
    entered = {n: page.recall(n) for n in page.request.fields if n.startswith("exact_")}
    if any(entered.values()) and not slide.locked:
        scene = scenes.run(slide.page, settings, entered)
        typed_in = [name for name in scene.values if f"exact_{name}" in scene.orders.remembered]
        page.orders.remembered |= scene.orders.remembered
        own = own | {name: typed.spell(scene.values[name]) for name in typed_in}
        links.amend(**own)
    page.story = scene.story
    if slide.locked:
        page.blocks += blocks.without(scene.blocks, *_LEFT_OUT, blocks.Control)
        text.html('<p class="pe-locked">Your teacher has locked the controls.</p>')
        return
    page.controls = scene.controls
    page.blocks += blocks.without(scene.blocks, *_LEFT_OUT)
    if own:
        text.html(button("rejoin", "", "Back to your teacher’s settings", 'class="pe-rejoin"'))
