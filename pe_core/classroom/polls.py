"""A question put to a room, and the totals of its answers."""

import csv
import io
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from pe_core.classroom import mathtext
from pe_core.teaching import marking, typed

LETTERS = "ABCDEFGHIJKLMNOPQRSTUVWXYZ"


@dataclass(frozen=True)
class Poll:
    """A vote is an option's number, counted from 1, or any number if there are no options."""

    text: str
    options: Sequence[str]
    answer: float | None
    why: str
    is_markdown: bool = False  # a lesson's words are; a teacher's are plain
    marking: Mapping[str, Any] = field(default_factory=dict)  # the keywords of `marking.mark`

    def read(self, given: str) -> str:
        """Return the vote that `given` stands for.

        >>> Poll("How many?", [], 3, "").read("1 500")
        '1500'
        """
        if self.options:
            if given not in map(str, range(1, len(self.options) + 1)):
                raise ValueError("Choose one of the answers.")
            return given
        values = typed.readings(given)
        if len(values) != 1:
            raise ValueError(marking.mark(given, 0.5, {}).remark)  # which says how to type one
        if abs(values[0]) >= 1e18:
            raise ValueError("Type a number of at most 18 digits.")
        return typed.spell(values[0])

    def is_right(self, vote: str) -> bool:
        if self.answer is None:
            return False
        return marking.mark(vote, self.answer, **{"mistakes": {}, **self.marking}).right

    def label(self, vote: str) -> str:
        return self.options[int(vote) - 1] if self.options else vote

    def totals(self, votes: Iterable[str]) -> dict[str, int]:
        """Return how many gave each answer, in order. Every option is there, chosen or not."""
        counts = Counter(votes)
        if self.options:
            return {str(n): counts[str(n)] for n in range(1, len(self.options) + 1)}
        return {vote: counts[vote] for vote in sorted(counts, key=float)}


def _as_text(words: str) -> str:
    """Keep a spreadsheet from running words as a formula."""
    words = mathtext.plain(words)
    return f"'{words}" if words.lstrip().startswith(("=", "+", "-", "@")) else words


def as_csv(results: Iterable[tuple[int, Poll, Sequence[Sequence[str]]]]) -> bytes:
    """Return the totals of each slide's number, its poll and the votes of each round."""
    file = io.StringIO()
    sheet = csv.writer(file)
    sheet.writerow(["slide", "question", "round", "answer", "right", "votes"])
    for number, poll, rounds in results:
        for nth, votes in enumerate(rounds, 1):
            for vote, count in poll.totals(votes).items():
                answer = _as_text(poll.label(vote)) if poll.options else vote
                right = "" if poll.answer is None else "yes" if poll.is_right(vote) else "no"
                sheet.writerow([number, _as_text(poll.text), nth, answer, right, count])
    return file.getvalue().encode("utf-8-sig")  # the mark tells Excel that this is UTF-8
