"""The totals of a room's questions, which the store and the teacher's browser both keep."""

import csv
import io
import json
from collections import Counter
from collections.abc import Iterable, Sequence
from typing import NamedTuple, Self

from pe_core.classroom import mathtext
from pe_core.classroom.polls import Poll, as_cell

COLUMNS = "slide", "question", "round", "answer", "right", "votes", "deck"


class Tally(NamedTuple):
    """A vote is only ever added or changed, so of two tallies of a ballot the larger is newer."""

    n_votes: int = 0
    n_casts: int = 0  # counts each change of mind too
    counts: tuple[tuple[str, int], ...] = ()

    @property
    def votes(self) -> list[str]:
        return list(Counter(dict(self.counts)).elements())


class Result(NamedTuple):
    """One round of one question. It describes itself, since its slide may leave the deck."""

    deck: str
    slide: int
    round: int
    poll: Poll
    tally: Tally = Tally()

    def dumps(self) -> str:
        poll = self.poll
        asked = poll.text, poll.options, poll.answer, poll.marking.get("within")
        return json.dumps([*self[:3], asked, self.tally], default=lambda number: number.item())

    @classmethod
    def loads(cls, text: str) -> Self:
        deck, slide, nth, (asked, options, answer, within), tally = json.loads(text)
        n_votes, n_casts, counts = tally
        poll = Poll(asked, options, answer, "", marking={"within": within})
        return cls(deck, slide, nth, poll, Tally(n_votes, n_casts, tuple(map(tuple, counts))))


def csv_file(rows: Iterable[Sequence[object]]) -> bytes:
    file = io.StringIO()
    csv.writer(file).writerows(rows)
    return file.getvalue().encode("utf-8-sig")  # the mark tells Excel that this is UTF-8


def as_csv(results: Iterable[Result]) -> bytes:
    rows: list[Sequence[object]] = [COLUMNS]
    for deck, slide, nth, poll, tally in results:
        question = as_cell(mathtext.plain(poll.text))
        for vote, count in poll.totals(tally.votes).items():
            answer = as_cell(mathtext.plain(poll.label(vote))) if poll.options else vote
            right = "" if poll.answer is None else "yes" if poll.is_right(vote) else "no"
            rows.append([slide, question, nth, answer, right, count, as_cell(deck)])
    return csv_file(rows)
