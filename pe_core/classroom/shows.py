"""A show: a deck being presented, and where in it the class is."""

import json
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Self

from pe_core.classroom.decks import Deck, Slide, digest

ASK, ANSWERS, PICTURE = STEPS = ("ask", "answers", "picture")
ROUNDS = 2


@dataclass(frozen=True)
class Show:
    """Slides count from 1. In a live room, 0 is the join screen; one past the last is the end.

    A question takes three steps: ask, the room's answers, the picture. With no room it takes two.
    """

    deck: Deck
    live: bool = False
    number: int = 1
    step: str = PICTURE
    turn: int = 0  # counts the moves, so that a press that arrives twice moves once
    asked: dict[str, int] = field(default_factory=dict)  # the rounds begun, where more than one
    revealed: dict[str, int] = field(default_factory=dict)  # the last round revealed

    @property
    def slide(self) -> Slide | None:
        slides = self.deck.slides
        return slides[self.number - 1] if 0 < self.number <= len(slides) else None

    @cached_property
    def _keys(self) -> list[str]:
        """Name each slide's question. New wording keeps the name, and new options change it."""
        return [digest(slide.id, slide.choices) for slide in self.deck.slides]

    def ballots(self, number: int) -> list[str]:
        """Return a name for each round of voting on a slide."""
        if not (0 < number <= len(self._keys) and self.deck.slides[number - 1].question):
            return []
        key = self._keys[number - 1]
        return [f"{key}-{n + 1}" for n in range(self.asked.get(key, 1))]

    @property
    def open_ballot(self) -> str | None:
        return self.ballots(self.number)[-1] if self.step == ASK else None

    def _steps(self, number: int) -> list[str]:
        """Return a slide's steps. A room cannot vote again on an answer that it has seen."""
        if not (ballots := self.ballots(number)):
            return [PICTURE]
        if not self.live:
            return [ASK, PICTURE]
        seen = self.revealed.get(self._keys[number - 1]) == len(ballots)
        return [ANSWERS, PICTURE] if seen else list(STEPS)

    def _at(self, number: int, step: str) -> Self:
        revealed = self.revealed
        if step != ASK and (ballots := self.ballots(number)):
            revealed = revealed | {self._keys[number - 1]: len(ballots)}
        return replace(self, number=number, step=step, revealed=revealed, turn=self.turn + 1)

    def opened(self, number: int) -> Self:
        """Return the show at the first step of a slide, or at the nearest that there is."""
        number = min(max(number, 0 if self.live else 1), len(self.deck.slides) + 1)
        return self._at(number, self._steps(number)[0])

    def forward(self) -> Self:
        steps = self._steps(self.number)
        later = steps[steps.index(self.step) + 1 :]
        return self._at(self.number, later[0]) if later else self.opened(self.number + 1)

    def back(self) -> Self:
        steps = self._steps(self.number)
        earlier = steps[: steps.index(self.step)]
        return self._at(self.number, earlier[-1]) if earlier else self.opened(self.number - 1)

    @property
    def can_ask_again(self) -> bool:
        return self.live and 0 < len(self.ballots(self.number)) < ROUNDS

    def asked_again(self) -> Self:
        if not self.can_ask_again:
            return self
        asked = self.asked | {self._keys[self.number - 1]: len(self.ballots(self.number)) + 1}
        return replace(self, asked=asked)._at(self.number, ASK)

    def with_deck(self, deck: Deck) -> Show:
        """Return the show of another deck, at the same slide if it has it, or else nearby."""
        numbers = {slide.id: number for number, slide in enumerate(deck.slides, 1)}
        is_related = any(slide.id in numbers for slide in self.deck.slides)
        nearby = self.number if is_related else min(self.number, 1)
        there = replace(self, deck=deck, turn=self.turn + 1)
        if self.slide and self.slide.id in numbers:
            return resume(
                deck, replace(there, number=numbers[self.slide.id]).place(), live=self.live
            )
        return there.opened(nearby)

    def place(self) -> str:
        """Return all but the deck, as text for `resume`."""
        return json.dumps([self.number, self.step, self.turn, self.asked, self.revealed])


def resume(deck: Deck, place: str, *, live: bool) -> Show:
    """Return the show at `place`, or as near as the deck now allows; at its start if none."""
    try:
        number, step, turn, asked, revealed = json.loads(place)
        rounds = [
            {key: min(max(int(n), 1), ROUNDS) for key, n in counts.items()}
            for counts in (asked, revealed)
        ]
        show = Show(deck, live, int(number), step, int(turn), *rounds)
    except ValueError, TypeError, AttributeError, OverflowError, RecursionError:
        return Show(deck, live).opened(0)
    nearest = show.opened(show.number)
    fits = nearest.number == show.number and step in show._steps(show.number)
    is_new = show._at(show.number, step).revealed != show.revealed  # a question added meanwhile
    return show if fits and not is_new else nearest
