"""A deck or a chapter that is set as reading, and what a class's receipts say about it."""

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cache
from typing import NamedTuple

from pe_core.classroom import mathtext, receipts, results
from pe_core.classroom.decks import Deck, Slide, digest
from pe_core.classroom.polls import LETTERS, Poll, as_cell
from pe_core.classroom.receipts import NOT_A_NUMBER, Receipt
from pe_core.classroom.submissions import Submission
from pe_core.teaching import progress
from pe_core.teaching.steps import Chapter


def for_students(deck: Deck) -> Deck:
    """Return the deck with only what a reader sees: no notes, and no timings."""
    slides = [Slide(s.link, s.title, question=s.question, text=s.text) for s in deck.slides]
    return replace(deck, slides=tuple(slides))


class Asked(NamedTuple):
    step: int  # from 0
    number: int  # within that step, from 1
    poll: Poll


@dataclass(frozen=True)
class Reading:
    chapter: Chapter
    questions: Sequence[Asked]
    slides: Mapping[str, Slide] = frozendict()  # of a deck, by the names of their steps

    @property
    def stamp(self) -> str:
        """Return a short name that rewording leaves alone, and that another step changes."""
        asked = [(step, len(poll.options)) for step, _, poll in self.questions]
        return digest(self.chapter.name, [step.name for step in self.chapter.steps], asked)

    def receipt(self, record: progress.Progress, reader: str, name: str) -> Receipt:
        chapter, first, last = self.chapter, [], []
        for step, number, poll in self.questions:
            given = record.answers(progress.key(chapter, chapter.steps[step]), number)
            first.append(receipts.vote(poll, given.first))
            last.append(receipts.vote(poll, given.last))
        ticked = record.done(chapter)
        done = "".join("01"[step.name in ticked] for step in chapter.steps)
        return Receipt(self.stamp, reader, receipts.tidy_name(name), done, (*first,), (*last,))

    def fits(self, receipt: Receipt) -> bool:
        """Return whether a receipt has this reading's steps, and only options that it offers."""
        sizes = len(receipt.done), len(receipt.first), len(receipt.last)
        return sizes == (len(self.chapter.steps), *[len(self.questions)] * 2) and all(
            not poll.options or {first, last} <= {"", *poll.totals([])}
            for (_, _, poll), first, last in zip(
                self.questions, receipt.first, receipt.last, strict=True
            )
        )


ANOTHER_DECK = "It is from another deck, or from another version of this one."


class Returns:
    """The receipts that count, and each of the others with its cause."""

    def __init__(self, reading: Reading, submissions: Iterable[Submission]) -> None:
        self.polls, stamp = [asked.poll for asked in reading.questions], reading.stamp
        self.refused: list[Submission] = []
        self.is_right = cache(lambda question, vote: self.polls[question].is_right(vote))
        by_reader: dict[str, list[Submission]] = {}
        for each in submissions:
            if each.receipt.reading == stamp and reading.fits(each.receipt):
                by_reader.setdefault(each.receipt.reader, []).append(each)
            else:
                self.refused.append(each._replace(problem=each.problem or ANOTHER_DECK))
        self.counted = []
        for copies in by_reader.values():
            *repeats, kept = sorted(copies, key=lambda copy: copy.receipt.done.count("1"))
            self.counted.append(kept)
            whose = kept.source or kept.receipt.name or "one with no name"
            cause = f"It is a repeat. From the same browser, this is counted: {whose}."
            self.refused += [repeat._replace(problem=cause) for repeat in repeats]

    def rounds(self, question: int) -> list[list[str]]:
        """Return the first answers to a question, and the last, that are options or numbers."""
        pairs = [(each.first[question], each.last[question]) for _, each, _ in self.counted]
        return [[p[i] for p in pairs if p[i] not in ("", NOT_A_NUMBER)] for i in (0, 1)]

    def n_right(self, votes: Sequence[str]) -> int:
        return sum(self.is_right(*each) for each in enumerate(votes))

    def mistakes(self) -> Counter[tuple[int, str]]:
        """Count the wrong first answers, each as its question's index and the vote."""
        return Counter(
            (question, vote)
            for question, poll in enumerate(self.polls)
            for vote in self.rounds(question)[0]
            if poll.answer is not None and not self.is_right(question, vote)
        )

    def as_csv(self) -> bytes:
        """Return a row for each receipt. Those that do not count have only their cause."""
        header = ["name", "handed in as", "problem", "finished", "steps done"]
        header += ["right at first", "right at last"]
        for number, poll in enumerate(self.polls, 1):
            header += [
                f"{number} {which}: {mathtext.plain(poll.text)}" for which in ("first", "last")
            ]
        rows = [[*self._row(*each)] for each in self.counted + self.refused]
        return results.csv_file([header, *rows])

    def _row(self, source: str, receipt: Receipt, problem: str) -> Iterator[object]:
        yield from (as_cell(receipt.name), as_cell(source), problem)
        if problem:
            return
        yield from ("yes" if receipt.is_finished else "no", receipt.done.count("1"))
        yield from map(self.n_right, (receipt.first, receipt.last))
        for poll, *votes in zip(self.polls, receipt.first, receipt.last, strict=True):
            for vote in votes:
                yield LETTERS[int(vote) - 1] if poll.options and vote else vote
