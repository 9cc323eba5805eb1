"""What the teacher's browser holds: a deck, a room's secret, and this tab's place in a show."""

from functools import lru_cache
from typing import NamedTuple

from pe_core.classroom import deck_files, plans, shows
from pe_core.classroom.decks import Deck
from pe_core.classroom.rooms import Host, Refused
from pe_core.classroom.screens import live, scenes
from pe_core.ui.fields import recall, remember
from pe_core.ui.page import current

OWN = "deck"  # the source of a show is this, or the name of a plan


@lru_cache(maxsize=32)
def unpacked(packed: str) -> Deck:
    return scenes.check(deck_files.unpack(packed))


def own_deck() -> Deck:
    """Return the teacher's deck, which may be empty, or raise a ValueError."""
    return unpacked(packed) if (packed := recall("deck")) else Deck()


def keep_deck(deck: Deck) -> None:
    remember("deck", deck_files.pack(deck), lasting=True)


def deck_of(source: str) -> Deck:
    """Return a plan, or the teacher's own deck. If that is empty, return the 50-minute plan."""
    shipped = plans.decks()
    if source in shipped:
        return shipped[source]
    return own if (own := own_deck()).slides else shipped["plan"]


class Place(NamedTuple):
    source: str
    place: str  # see `Show.place`
    secret: str = ""

    def show(self) -> shows.Show:
        return shows.resume(deck_of(self.source), self.place, live=bool(self.secret))


def _recall(name: str) -> Place | None:
    parts = recall(name).split("|")
    return Place(*parts) if len(parts) == len(Place._fields) else None


def _keep(name: str, place: Place | None, *, lasting: bool) -> None:
    if (text := "|".join(place or ())) != recall(name):
        remember(name, text, lasting=lasting)


def on_screen() -> Place | None:
    """Return what this tab last presented, unless it has left the show."""
    return _recall("show")


def keep_on_screen(place: Place | None) -> None:
    _keep("show", place, lasting=False)


def room() -> Place | None:
    """Return the room as this browser last saw it. The store is right where the two differ."""
    return _recall("room")


def keep_room(place: Place | None) -> None:
    _keep("room", place, lasting=True)


def hosted(place: Place) -> tuple[Host, shows.Show]:
    """Return the room and its show. If the store has lost them, they are put back."""
    host = live.rooms().host(place.secret, current.get().request.origin)
    if host.ended:
        raise Refused("This room has ended.")
    if not (show := host.show):
        host.present(show := place.show())
    return host, show
