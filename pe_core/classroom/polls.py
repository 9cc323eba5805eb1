"""A question put to a room, and the totals of its answers."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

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
        return self.options[int(vote) - 1] if self.options else shown(float(vote))

    def totals(self, votes: Iterable[str]) -> dict[str, int]:
        """Return how many gave each answer, in order. Every option is there, chosen or not."""
        counts = Counter(votes)
        if self.options:
            return {str(n): counts[str(n)] for n in range(1, len(self.options) + 1)}
        return {vote: counts[vote] for vote in sorted(counts, key=float)}


def shown(number: float) -> str:
    """Return a number as it was typed, but round one that was calculated.

    >>> shown(1234.5), shown(2 / 3)
    ('1234.5', '0.6667')
    """
    return typed.spell(number) if float(f"{number:.12g}") == number else marking.shown(number)


def as_cell(words: str) -> str:
    """Return words for a spreadsheet, which must not run them as a formula."""
    return f"'{words}" if words.lstrip().startswith(("=", "+", "-", "@")) else words
