"""What the projector shows of a deck besides its scenes."""

from pe_core.classroom import polls
from pe_core.classroom.decks import Slide
from pe_core.classroom.polls import Poll
from pe_core.classroom.rooms import Host
from pe_core.classroom.screens import answers, scenes
from pe_core.classroom.screens.wording import plural, words
from pe_core.classroom.shows import ANSWERS, ASK, Show
from pe_core.ui import fields, text
from pe_core.ui.markup import Html, navigation, sharing
from pe_core.ui.markup.elements import action, button


def clicker(show: Show) -> list[Html]:
    """Return the buttons that move the show."""
    onward = "Reveal →" if show.step == ASK else "Next →"
    return [
        *[button("move", "Ask again", f"{show.turn} again", t'id="again"')] * show.can_ask_again,
        button("move", "← Previous", f"{show.turn} back", t'id="back" rel="prev"'),
        button("move", onward, f"{show.turn} forward", t'id="forward" rel="next"'),
    ]


def header(show: Show, host: Host | None) -> Html:
    slide = show.slide
    heading: str | Html = show.deck.title or "Your deck"
    if slide:
        # A title may give the answer away.
        is_second = len(show.ballots(show.number)) > 1
        asking = "The same question again" if is_second else "A question"
        heading = {ASK: asking, ANSWERS: "Your answers"}.get(show.step) or words(
            scenes.title(slide)
        )
    number = t"<small>{show.number}/{len(show.deck.slides)}</small> " if slide else None
    room = action("share", host.code, t'class="pe-code"') if host and slide else None
    return (
        t'<nav class="pe-top pe-present pe-show" aria-label="Slides"><h1>{number}{heading}</h1>'
        t'{room}{clicker(show)}{navigation.SHARE}<a href="./Teach">Exit</a></nav>'
    )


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
    if host and (ballot := show.open_ballot):
        n, members = host.n_votes(ballot), host.n_members()
        hint = t"<p>Type a number on your phone.</p>"
        count = (
            t'<aside><p role="status"><b>{n}</b> of {members} answered</p>'
            t'<progress aria-label="Answered" value="{n}" max="{max(members, 1)}"></progress>'
            t"{sharing.qr_code(_join_link(host))}</aside>"
        )
    question = t"{answers.asked(poll)}{t'<ol>{options}</ol>' if options else hint}"
    text.html(t'<div class="pe-ask"><div {answers.fitted(poll)}>{question}</div>{count}</div>')


def revealed(show: Show, host: Host | None, poll: Poll) -> None:
    rounds = [host.votes(ballot) if host else [] for ballot in show.ballots(show.number)]
    text.html(t'<div class="pe-revealed" {answers.fitted(poll)}>{answers.asked(poll)}</div>')
    answers.picture(poll, rounds, height=1.05)
    text.html(answers.solution(poll, answers.score(poll, rounds)))


def _totals(host: Host, show: Show) -> list[tuple[int, Poll, list[list[str]]]]:
    """Return each question's slide number, its poll and the votes of each round."""
    return [
        (number, poll, [host.votes(ballot) for ballot in show.ballots(number)])
        for number, slide in enumerate(show.deck.slides, 1)
        if (poll := scenes.poll(slide))
    ]


def offer_totals(host: Host, show: Show) -> None:
    filename = f"room-{host.code}.csv"
    fields.download("Save the totals as CSV", filename, lambda: polls.as_csv(_totals(host, show)))


def end(show: Show, host: Host | None) -> None:
    text.html(t'<h2 class="pe-asked pe-end">That was the last slide.</h2>')
    if not host:
        return
    rows = [
        (f"{number}. {scenes.title(show.deck.slides[number - 1])}", answers.score(poll, rounds))
        for number, poll, rounds in _totals(host, show)
        if any(rounds)
    ]
    offer_totals(host, show)
    if rows:
        text.table(["Question", "The room"], rows, label="How the room answered")
