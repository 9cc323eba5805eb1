"""A show: a deck being presented, and where in it the class is."""

import json
from dataclasses import dataclass, replace
from typing import Self

from pe_core.classroom.decks import Deck, Slide, digest

ASK, ANSWERS, PICTURE = "ask", "answers", "picture"


@dataclass(frozen=True)
class Show:
    """Slides count from 1. In a live room, 0 is the join screen; one past the last is the end.

    A question takes three steps: ask, the room's answers, the picture. With no room it takes two.
    A ballot is one round of voting on a question, which may have two.
    """

    deck: Deck
    live: bool = False
    number: int = 1
    step: str = PICTURE
    turn: int = 0  # counts the moves, so that a press that arrives twice moves once
    repeated: frozenset[str] = frozenset()  # the ballots that a second round followed
    revealed: frozenset[str] = frozenset()  # the ballots whose answer the class has seen

    @property
    def slide(self) -> Slide | None:
        slides = self.deck.slides
        return slides[self.number - 1] if 0 < self.number <= len(slides) else None

    def ballots(self, slide: Slide | None) -> list[str]:
        """Return the names of a slide's ballots. New wording keeps them, and new options do not."""
        if not (slide and slide.question):
            return []
        key = digest(slide.id, slide.choices)
        first, second = f"{key}-1", f"{key}-2"
        return [first, second] if first in self.repeated else [first]

    @property
    def ballot(self) -> str:
        """Return the latest ballot of the slide on screen, or "" if it asks nothing."""
        return ballots[-1] if (ballots := self.ballots(self.slide)) else ""

    def _steps(self) -> list[str]:
        """Return this slide's steps. A room cannot vote again on an answer that it has seen."""
        if not self.ballot:
            return [PICTURE]
        if not self.live:
            return [ASK, PICTURE]
        return [ANSWERS, PICTURE] if self.ballot in self.revealed else [ASK, ANSWERS, PICTURE]

    def _at(self, step: str) -> Self:
        seen = {self.ballot} if self.ballot and step != ASK else set()
        return replace(self, step=step, revealed=self.revealed | seen, turn=self.turn + 1)

    def opened(self, number: int) -> Self:
        """Return the show at the first step of a slide, or at the nearest that there is."""
        first, last = 0 if self.live else 1, len(self.deck.slides) + 1
        there = replace(self, number=min(max(number, first), last))
        return there._at(there._steps()[0])

    def forward(self) -> Self:
        steps = self._steps()
        later = steps[steps.index(self.step) + 1 :]
        return self._at(later[0]) if later else self.opened(self.number + 1)

    def back(self) -> Self:
        steps = self._steps()
        earlier = steps[: steps.index(self.step)]
        return self._at(earlier[-1]) if earlier else self.opened(self.number - 1)

    @property
    def can_ask_again(self) -> bool:
        return self.live and len(self.ballots(self.slide)) == 1

    def asked_again(self) -> Self:
        if not self.can_ask_again:
            return self
        return replace(self, repeated=self.repeated | {self.ballot})._at(ASK)

    def with_deck(self, deck: Deck) -> Self:
        """Return the show of another deck, at the same slide if it has it, or else nearby."""
        numbers = {slide.id: number for number, slide in enumerate(deck.slides, 1)}
        there = replace(self, deck=deck, turn=self.turn + 1)
        if self.slide and self.slide.id in numbers:
            return replace(there, number=numbers[self.slide.id])._mended()
        is_related = any(slide.id in numbers for slide in self.deck.slides)
        return there.opened(self.number if is_related else min(self.number, 1))

    def _mended(self) -> Self:
        """Return this show, or the nearest one if its slide or its question has changed."""
        nearest = self.opened(self.number)
        fits = nearest.number == self.number and self.step in self._steps()
        is_unasked = self._at(self.step).revealed != self.revealed
        return self if fits and not is_unasked else nearest

    def place(self) -> str:
        """Return all but the deck, as text for `resume`."""
        place = self.number, self.step, self.turn, sorted(self.repeated), sorted(self.revealed)
        return json.dumps(place)


def resume(deck: Deck, place: str, *, live: bool) -> Show:
    """Return the show at `place`, or as near as the deck now allows; at its start if none."""
    try:
        number, step, turn, *ballots = json.loads(place)
        repeated, revealed = (frozenset(map(str, each)) for each in ballots)
        return Show(deck, live, int(number), step, int(turn), repeated, revealed)._mended()
    except ValueError, TypeError, OverflowError, RecursionError:
        return Show(deck, live).opened(0)
