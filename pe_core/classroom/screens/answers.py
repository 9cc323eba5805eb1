"""A question on screen, its right answer, and a room's answers as a picture."""

from collections.abc import Sequence
from html import escape

from pe_core.classroom import polls
from pe_core.classroom.polls import Poll
from pe_core.classroom.screens import votes
from pe_core.teaching import marking, typed
from pe_core.ui import charts, text
from pe_core.ui.markup import prose


def words(poll: Poll, some: str) -> str:
    return prose.inline(some) if poll.is_markdown else escape(some)


def option(poll: Poll, vote: str) -> str:
    """Return a vote as HTML: a letter and its option, or a number."""
    if not poll.options:
        return escape(vote)
    letter = polls.LETTERS[int(vote) - 1]
    return f'<b class="pe-letter">{letter}</b> <span>{words(poll, poll.label(vote))}</span>'


def asked(poll: Poll) -> str:
    return f'<h2 class="pe-asked" id="asked">{words(poll, poll.text)}</h2>'


def solution(poll: Poll, aside: str = "") -> str:
    """Return the right answer and why, as HTML."""
    right = ""
    if poll.answer is not None:
        shown = poll.label(f"{poll.answer}") if poll.options else marking.shown(poll.answer)
        right = f"<strong>✓ {words(poll, shown)}</strong> "
    beside = f'<span class="pe-score">{aside}</span>' if aside else ""
    return f'<p class="pe-solution"{fitted(poll)}>{beside}{right}{words(poll, poll.why)}</p>'


def fitted(poll: Poll) -> str:
    """Return the attribute that makes a long question's type smaller, so that it fits a screen."""
    length = len(poll.text) + sum(40 + len(option) for option in poll.options)
    return f' style="--fit: {(450 / length) ** 0.45:.2f}"' if length > 450 else ""


def plural(n: int, noun: str) -> str:
    return f"{n:,} {noun}" if n == 1 else f"{n:,} {noun}s"


def _bars(poll: Poll, rounds: Sequence[Sequence[str]]) -> str:
    totals, rows = [poll.totals(each) for each in rounds], []
    shares = [{v: n / max(sum(counts.values()), 1) for v, n in counts.items()} for counts in totals]
    longest = max(max(each.values()) for each in shares) or 1
    for vote in totals[0]:
        bars = []
        for nth, counts in enumerate(totals, 1):
            share = shares[nth - 1][vote] / longest
            which = f"<small>round {nth}</small>" if len(rounds) > 1 else ""
            bars.append(
                f'<div><i style="--share: {share:.3f}"></i><data>{counts[vote]}</data>{which}</div>'
            )
        verdict = "open" if poll.answer is None else "right" if poll.is_right(vote) else "wrong"
        tick = ' <b role="img" aria-label="right">✓</b>' if verdict == "right" else ""
        rows.append(
            f'<li data-verdict="{verdict}"><p>{option(poll, vote)}{tick}</p>'
            f"<div>{''.join(bars)}</div></li>"
        )
    return f'<ol class="pe-bars"{fitted(poll)} aria-label="The room’s answers">{"".join(rows)}</ol>'


def picture(poll: Poll, rounds: Sequence[Sequence[str]], *, height: float) -> None:
    """Draw each round's votes, with the right answer marked."""
    if poll.options:
        text.html(_bars(poll, rounds))
        return
    right = {float(vote) for vote in set().union(*rounds) if poll.is_right(vote)}
    numbers = [[float(vote) for vote in each] for each in rounds]
    last = sorted(poll.totals(rounds[-1]).items(), key=lambda item: -item[1])[:5]
    listed = ", ".join(f"{typed.spell(float(vote))} from {count}" for vote, count in last)
    charts.chart(
        votes.number_line(numbers, poll.answer, right.__contains__),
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
