"""What the projector shows of a deck besides its scenes."""

from html import escape

from pe_core.classroom import polls
from pe_core.classroom.polls import Poll
from pe_core.classroom.rooms import Host
from pe_core.classroom.screens import answers, scenes
from pe_core.classroom.screens.widgets import button
from pe_core.classroom.shows import ANSWERS, ASK, PICTURE, Show
from pe_core.ui import fields, text
from pe_core.ui.markup import html, navigation, sharing


def clicker(show: Show) -> str:
    """Return the buttons that move the show."""
    onward = "Reveal →" if show.step == ASK else "Next →"
    again = button("move", f"{show.turn} again", "Ask again", 'id="again"')
    return (
        (again if show.can_ask_again else "")
        + button("move", f"{show.turn} back", "← Previous", 'id="back" rel="prev"')
        + button("move", f"{show.turn} forward", onward, 'id="forward" rel="next"')
    )


def header(show: Show, host: Host | None) -> str:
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
        f"<h1>{number}{escape(heading)}</h1>{room}{clicker(show)}{html(navigation.SHARE)}"
        '<a href="./Teach">Exit</a></nav>'
    )


def _join_link(host: Host) -> str:
    return f"{fields.address()}Join?room={host.code}"


def way_in(host: Host) -> None:
    where = escape(f"{fields.address().partition('://')[2]}Join")
    text.html(
        f'<div class="pe-way-in">{html(sharing.qr_code(_join_link(host)))}<div>'
        f"<p>Scan the picture, or open<br><b>{where}</b><br>and type</p>"
        f'<p class="pe-code">{host.code}</p><p><small>{escape(_join_link(host))}</small></p>'
        f'<p role="status"><b>{answers.plural(host.n_members(), "phone")}</b> joined</p>'
        f"{html(sharing.reach_warning(fields.address()))}</div></div>"
    )


def ask(show: Show, host: Host | None, poll: Poll) -> None:
    options = "".join(f"<li>{answers.option(poll, vote)}</li>" for vote in poll.totals([]))
    hint = "<p>Type a number on your phone.</p>" if host and not poll.options else ""
    count = ""
    if host and (ballot := show.open_ballot):
        n, members = host.n_votes(ballot), host.n_members()
        count = (
            f'<aside><p role="status"><b>{n}</b> of {members} answered</p>'
            f'<progress aria-label="Answered" value="{n}" max="{max(members, 1)}"></progress>'
            f"{html(sharing.qr_code(_join_link(host)))}</aside>"
        )
    listed = f"<ol>{options}</ol>" if options else hint
    question = f"<div{answers.fitted(poll)}>{answers.asked(poll)}{listed}</div>"
    text.html(f'<div class="pe-ask">{question}{count}</div>')


def revealed(show: Show, host: Host | None, poll: Poll) -> None:
    rounds = [host.votes(ballot) if host else [] for ballot in show.ballots(show.number)]
    text.html(f'<div class="pe-revealed"{answers.fitted(poll)}>{answers.asked(poll)}</div>')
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
    text.html('<h2 class="pe-asked pe-end">That was the last slide.</h2>')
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
