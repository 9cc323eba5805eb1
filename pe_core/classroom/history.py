"""The earlier states of a deck for Undo, and the undone ones for Redo."""

from typing import Any, NamedTuple, Self

from pe_core.classroom import deck_files, packing
from pe_core.classroom.decks import Deck

MAX_STEPS = 50
MAX_CHARACTERS = 95_000  # a browser sends no field of over 100,000


class Step(NamedTuple):
    edit: str  # such as "remove slide 3"
    data: Any  # the deck on the other side of that edit


class History(NamedTuple):
    """States differ little, so all of them together pack to little more than one deck."""

    past: tuple[Step, ...] = ()
    future: tuple[Step, ...] = ()

    def after(self, edit: str, before: Deck) -> History:
        return History((*self.past, Step(edit, deck_files.to_data(before, ids=True)))[-MAX_STEPS:])

    def undone(self, deck: Deck) -> tuple[History, Deck]:
        """Return the history and the deck before the last edit."""
        *past, (edit, data) = self.past
        step = Step(edit, deck_files.to_data(deck, ids=True))
        return History(tuple(past), (*self.future, step)), deck_files.from_data(data)

    def redone(self, deck: Deck) -> tuple[History, Deck]:
        (future, past), after = History(self.future, self.past).undone(deck)
        return History(past, future), after

    def pack(self) -> str:
        """Return the history as text, less its oldest steps if it is too long."""
        text = packing.pack(self)
        return text if len(text) <= MAX_CHARACTERS else History(self.past[1:]).pack()

    @classmethod
    def unpack(cls, text: str) -> Self:
        try:
            return cls(*(tuple(map(Step._make, steps)) for steps in packing.unpack(text)))
        except TypeError:
            return cls()
