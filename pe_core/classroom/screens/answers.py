"""A question on screen, its right answer, and a room's answers as a picture."""

from collections.abc import Sequence

from pe_core.classroom import polls
from pe_core.classroom.decks import Slide
from pe_core.classroom.polls import Poll
from pe_core.classroom.screens import scenes, votes, wording
from pe_core.classroom.screens.wording import plural
from pe_core.ui import charts, text
from pe_core.ui.markup import Html, prose


def words(poll: Poll, some: str) -> Html:
    return prose.inline(some) if poll.is_markdown else wording.words(some)


def option(poll: Poll, vote: str) -> Html:
    """Return a vote as a letter and its option, or as a number."""
    if not poll.options:
        return t"{poll.label(vote)}"
    letter = polls.LETTERS[int(vote) - 1]
    return t'<b class="pe-letter">{letter}</b> <span>{words(poll, poll.label(vote))}</span>'


def asked(poll: Poll) -> Html:
    return t'<h2 class="pe-asked" id="asked">{words(poll, poll.text)}</h2>'


def topic(slide: Slide) -> Html:
    """Return what the class may see of a slide ahead: its title could give the answer away."""
    poll = scenes.poll(slide)
    return words(poll, poll.text) if poll else wording.words(scenes.title(slide))


def solution(poll: Poll, aside: str = "") -> Html:
    """Return the right answer and the reason."""
    right = None
    if poll.answer is not None:
        right = t"<strong>✓ {words(poll, poll.label(f'{poll.answer}'))}</strong> "
    beside = t'<span class="pe-score">{aside}</span>' if aside else None
    return t'<p class="pe-solution" {fitted(poll)}>{beside}{right}{words(poll, poll.why)}</p>'


def fitted(poll: Poll) -> Html | None:
    """Return the attribute that makes a long question's type smaller, so that it fits a screen."""
    length = len(poll.text) + sum(40 + len(option) for option in poll.options)
    return t'style="--fit: {(450 / length) ** 0.45:.2f}"' if length > 450 else None


def _bars(poll: Poll, rounds: Sequence[Sequence[str]], names: Sequence[str]) -> Html:
    totals, rows = [poll.totals(each) for each in rounds], []
    shares = [{v: n / max(sum(counts.values()), 1) for v, n in counts.items()} for counts in totals]
    longest = max(max(each.values()) for each in shares) or 1
    for vote in totals[0]:
        bars = [
            t'<div><i style="--share: {shares[i][vote] / longest:.3f}"></i><data>{counts[vote]}'
            t"</data>{t'<small>{names[i]}</small>' if len(rounds) > 1 else None}</div>"
            for i, counts in enumerate(totals)
        ]
        verdict = "open" if poll.answer is None else "right" if poll.is_right(vote) else "wrong"
        tick = t' <b role="img" aria-label="right">✓</b>' if verdict == "right" else None
        label = t"<p>{option(poll, vote)}{tick}</p>"
        rows.append(t'<li data-verdict="{verdict}">{label}<div>{bars}</div></li>')
    return t'<ol class="pe-bars" {fitted(poll)} aria-label="The room’s answers">{rows}</ol>'


def picture(
    poll: Poll,
    rounds: Sequence[Sequence[str]],
    *,
    height: float,
    names: Sequence[str] = ("round 1", "round 2"),
) -> None:
    """Draw each round's votes, with the right answer marked."""
    if poll.options:
        text.html(_bars(poll, rounds, names))
        return
    right = {float(vote) for vote in set().union(*rounds) if poll.is_right(vote)}
    numbers = [[float(vote) for vote in each] for each in rounds]
    last = sorted(poll.totals(rounds[-1]).items(), key=lambda item: -item[1])[:5]
    listed = ", ".join(f"{poll.label(vote)} from {count}" for vote, count in last)
    charts.chart(
        votes.number_line(numbers, poll.answer, right.__contains__, names),
        alt=f"{plural(len(rounds[-1]), 'answer')} on a number line. The commonest: {listed}.",
        height=height,
    )


def score(poll: Poll, rounds: Sequence[Sequence[str]]) -> str:
    """Return how many were right in each round, in words."""
    if poll.answer is None:
        return ", then ".join(plural(len(each), "answer") for each in rounds)
    counts = [sum(n for vote, n in poll.totals(e).items() if poll.is_right(vote)) for e in rounds]
    pairs = zip(counts, rounds, strict=True)
    return ", then ".join(f"{n} of {len(each)}" for n, each in pairs) + " right"
