"""What the teacher's browser holds: a deck with its history, and this tab's place in a show."""

from contextlib import suppress

from pe_core.classroom import deck_files, plans
from pe_core.classroom.decks import Deck
from pe_core.classroom.history import History
from pe_core.classroom.screens import scenes
from pe_core.ui.fields import recall, remember

OWN, ROOM = "deck", "room"  # the source of a show is one of these, or the name of a plan


def keep(name: str, text: str, *, lasting: bool = False) -> None:
    """Have the browser hold `text`, unless it already does."""
    if text != recall(name):
        remember(name, text, lasting=lasting)


def unpacked(packed: str) -> Deck:
    return scenes.check(deck_files.unpack(packed))


def own_deck() -> Deck:
    """Return the teacher's deck, which may be empty, or raise a ValueError."""
    return unpacked(packed) if (packed := recall("deck")) else Deck()


def unchecked_deck() -> Deck:
    """Return the teacher's deck even if it names a scene that this app lacks."""
    with suppress(ValueError):
        return deck_files.unpack(recall("deck"))
    return Deck()


def history() -> History:
    return History.unpack(recall("history"))


def keep_deck(deck: Deck, edits: History) -> None:
    keep("deck", deck_files.pack(deck, ids=True), lasting=True)
    keep("history", edits.pack(), lasting=True)


def change_deck(deck: Deck, edit: str) -> None:
    """Keep `deck` as the teacher's. Undo will name the `edit`."""
    before = unchecked_deck()
    if deck != before:
        keep_deck(deck, history().after(edit, before))


def deck_of(source: str) -> Deck:
    """Return a plan, or the teacher's own deck. If that is empty, return the 50-minute plan."""
    if source in plans.DECKS:
        return plans.DECKS[source]
    return own if (own := own_deck()).slides else plans.DECKS["plan"]


def hide_notes(*, hidden: bool = True) -> None:
    """A tab that has presented may still be on the projector, so it shows no notes until asked."""
    keep("notes_hidden", "yes" if hidden else "")


def notes_hidden() -> bool:
    return bool(recall("notes_hidden"))
