"""What the projector shows of a deck besides its scenes."""

from pe_core.classroom import mathtext, results
from pe_core.classroom.decks import Slide
from pe_core.classroom.polls import Poll
from pe_core.classroom.rooms import Host
from pe_core.classroom.screens import answers, hosting, scenes
from pe_core.classroom.screens.wording import plural, words
from pe_core.classroom.shows import ANSWERS, ASK, Show
from pe_core.ui import fields, text
from pe_core.ui.markup import Html, navigation, sharing
from pe_core.ui.markup.elements import action, anchor, button
from pe_core.ui.page import current

EXIT = anchor("Exit", "./Teach")


def clicker(show: Show) -> list[Html]:
    """Return the buttons that move the show."""
    onward = "Reveal →" if show.step == ASK else "Next →"
    has_more = show.number <= len(show.deck.slides)
    return [
        *[button("move", "Ask again", f"{show.turn} again", t'id="again"')] * show.can_ask_again,
        button("move", "← Previous", f"{show.turn} back", t'id="back" rel="prev"'),
        *[button("move", onward, f"{show.turn} forward", t'id="forward" rel="next"')] * has_more,
    ]


def scene_on_show(slide: Slide | None) -> Html | None:
    """Return the header's attribute that has static/projector.js open other scenes in a new tab."""
    return t'data-scene="{scenes.outline(slide.link).scene}"' if slide else None


def top_bar(heading: str, controls: Html, show: Show | None = None) -> Html:
    """Return the projector's header. A long heading wraps, in smaller type."""
    slide, size = show.slide if show else None, "pe-long" if len(heading) > 40 else ""
    number = t"<small>{show.number}/{len(show.deck.slides)}</small> " if show and slide else None
    return (
        t'<nav class="pe-top pe-present pe-show" aria-label="Slides" {scene_on_show(slide)}>'
        t'<h1 class="{size}">{number}{words(heading)}</h1>{controls}</nav>'
    )


def header(show: Show, host: Host | None) -> Html:
    heading = mathtext.literal(show.deck.title or "Your deck")
    if slide := show.slide:
        # A title may give the answer away.
        is_second = len(show.ballots(slide)) > 1
        asking = "The same question again" if is_second else "A question"
        heading = {ASK: asking, ANSWERS: "Your answers"}.get(show.step) or scenes.title(slide)
    room = action("share", host.code, t'class="pe-code"') if host and slide else None
    return top_bar(heading, t"{room}{clicker(show)}{navigation.SHARE}{EXIT}", show)


def own_text(slide: Slide) -> None:
    """Draw the teacher's text: large on a slide of its own, and smaller above a scene."""
    if slide.text:
        size = min(1, (350 / (len(slide.text) + 40 * slide.text.count("\n"))) ** 0.45)
        kind = "pe-own-text" if slide.link is not None else "pe-own-text pe-alone"
        text.html(t'<div class="{kind}" style="--fit: {size:.2f}"><p>{words(slide.text)}</p></div>')


def _join_link(host: Host) -> str:
    return f"{fields.address()}Join?room={host.code}"


def invitation(host: Host) -> None:
    address, link = fields.address(), _join_link(host)
    text.html(
        t'<div class="pe-way-in">{sharing.qr_code(link)}<div>'
        t"<p>Scan the picture, or open<br><b>{address.partition('://')[2]}Join</b><br>and type</p>"
        t'<p class="pe-code">{host.code}</p><p><small>{link}</small></p>'
        t'<p role="status"><b>{plural(host.n_members(), "phone")}</b> joined</p>'
        t"{sharing.reach_warning(address)}</div></div>"
    )


def ask(show: Show, host: Host | None, poll: Poll) -> None:
    options = [t"<li>{answers.option(poll, vote)}</li>" for vote in poll.totals([])]
    hint = count = None
    if host:
        n, members = host.n_votes(show.ballot), host.n_members()
        hint = t"<p>Type a number on your phone.</p>"
        count = (
            t'<aside><p role="status"><b>{n}</b> of {members} answered</p>'
            t'<progress aria-label="Answered" value="{n}" max="{max(members, 1)}"></progress>'
            t"{sharing.qr_code(_join_link(host))}</aside>"
        )
    question = t"{answers.asked(poll)}{t'<ol>{options}</ol>' if options else hint}"
    text.html(t'<div class="pe-ask"><div {answers.fitted(poll)}>{question}</div>{count}</div>')


def revealed(show: Show, host: Host | None, poll: Poll) -> None:
    rounds = [host.votes(ballot) if host else [] for ballot in show.ballots(show.slide)]
    text.html(t'<div class="pe-revealed" {answers.fitted(poll)}>{answers.asked(poll)}</div>')
    answers.picture(poll, rounds, height=1.05)
    text.html(answers.solution(poll, answers.score(poll, rounds)))


def totals_button(host: Host, show: Show) -> Html:
    """Return the button that saves the room's totals, and save them if it was just pressed."""
    if fields.pressed("totals") is not None:
        file = results.as_csv(hosting.totals(host, show))
        current.get().orders.download = f"room-{host.code}.csv", file
    return button("totals", "Save the totals as CSV")


def end(show: Show, host: Host | None) -> None:
    text.html(t'<h2 class="pe-asked pe-end">That was the last slide.</h2>')
    if not host:
        return
    text.html(totals_button(host, show))
    rows = [
        t'<tr><th scope="row">{number}. {words(scenes.title(slide))}</th>'
        t"<td>{answers.score(poll, rounds)}</td></tr>"
        for number, slide in enumerate(show.deck.slides, 1)
        if (poll := scenes.poll(slide)) and any(rounds := [*map(host.votes, show.ballots(slide))])
    ]
    text.html(t'<div class="pe-table"><table aria-label="The room’s scores">{rows}</table></div>')
