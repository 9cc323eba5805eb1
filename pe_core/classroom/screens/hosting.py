"""The teacher's room, kept in step between the store and the browser.

The field `room` holds the show and the secret, and `results` holds the totals. Whichever of the
store and the browser is further on is right, so either can fill in what the other has lost.
"""

from collections.abc import Callable

from pe_core.classroom import rooms, shows
from pe_core.classroom.decks import Deck
from pe_core.classroom.results import Result
from pe_core.classroom.rooms import Host, Refused
from pe_core.classroom.screens import live, scenes
from pe_core.classroom.screens.browser_state import keep
from pe_core.classroom.shows import ANSWERS, ASK, Show
from pe_core.ui.fields import recall
from pe_core.ui.page import current


def has_room() -> bool:
    return bool(recall("room"))


def start(deck: Deck) -> None:
    show = rooms.write_show(shows.resume(deck, "", live=True))
    keep("room", f"{show}|{live.rooms().new_secret()}", lasting=True)


def forget() -> None:
    for name in ("room", "results"):
        keep(name, "", lasting=True)


def last_seen() -> Show:
    """Return the room's show as this browser last saw it."""
    return rooms.read_show(recall("room").rpartition("|")[0])


def drive(change: Callable[[Show], Show]) -> tuple[Host, Show]:
    """Apply `change` to the room's show, and return the room and the new show."""
    if not has_room():
        raise Refused("This room has ended.")
    secret = recall("room").rpartition("|")[2]
    host, seen = live.rooms().host(secret, live.visitor()), last_seen()
    if not (stored := host.show) or stored.turn < seen.turn:
        scenes.check(seen.deck)
        host.present(seen)
    before = host.show or seen
    show = change(before)
    if show is not before:
        host.present(show)
    if show.deck is not before.deck:
        totals(host, before)
    # While a vote is open or a control is dragged, the page is drawn too often to do this.
    is_at_rest = stored and stored.turn == seen.turn == show.turn
    if not (is_at_rest and show.slide) or show.step == ANSWERS:
        totals(host, show)
    keep("room", f"{host.record[rooms.SHOW]}|{secret}", lasting=True)
    if show.step == ASK:
        _recount_if_fewer(host, show.ballot)
    return host, show


def _recount_if_fewer(host: Host, ballot: str) -> None:
    """Have the phones hand in their votes again if the store may have lost some."""
    memory, n_votes = current.get().request.memory, host.n_votes(ballot)
    last = memory.get("n_votes")
    if last is None or (last[0] == ballot and last[1] > n_votes):
        host.recount()
    memory["n_votes"] = ballot, n_votes


def totals(host: Host, show: Show) -> list[Result]:
    """Return the totals of every question since the room opened, and have the browser keep them."""
    asked = {
        ballot: Result(show.deck.title, number, nth, poll)
        for number, slide in enumerate(show.deck.slides, 1)
        if (poll := scenes.poll(slide))
        for nth, ballot in enumerate(show.ballots(slide), 1)
    }
    results, backup = host.results(asked, recall("results"))
    keep("results", backup, lasting=True)
    return results
