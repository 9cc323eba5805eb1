"""Live rooms: one teacher's show, the phones that follow it, and their votes.

The teacher's browser holds the secret from which the room's code is made, the show and the totals.
Each phone holds its own votes. Totals and votes are signed, so a store that loses data can be
filled again from these backups.
"""

import hashlib
import hmac
import json
import re
import secrets
import time
import zlib
from collections import Counter
from collections.abc import Callable, Mapping
from functools import lru_cache
from typing import Any

from pe_core.classroom import deck_files, packing, shows
from pe_core.classroom.results import Result, Tally
from pe_core.classroom.shows import ASK, Show
from pe_core.classroom.stores import Store

LETTERS = "BCDFGHJKMNPQRSTVWXZ23456789"  # no vowels, so no words; nothing that looks like 0 or 1
CODE_LENGTH = 6
HOURS = 6
MAX_MEMBERS = 1000
ROOMS_AN_HOUR, ROOMS_AN_HOUR_FROM_ONE_ADDRESS = 200, 40
GUESSES, GUESS_SECONDS = 20, 10  # different codes that one address may try, and in what time

# What a page can wait for: a new slide or step, new settings, new members or votes, and a request
# that every phone check its backup against the store.
SHOW, SETTINGS, COUNT, RECOUNT = "show", "settings", "count", "recount"


class Refused(ValueError):
    """A request that the room does not allow. The message is written for the user."""


class Busy(ConnectionError):
    """A limit was reached. As when the store does not answer, the request may succeed soon."""


def read_code(typed: str) -> str:
    """Return the code that someone typed.

    >>> read_code(" bcd-234 ")
    'BCD234'
    """
    code = re.sub(r"[\s-]", "", typed).upper()
    if not re.fullmatch(f"[{LETTERS}]{{{CODE_LENGTH}}}", code):
        raise Refused(
            f"A room’s code has {CODE_LENGTH} letters and digits, with no vowel, L, Y, 0 or 1. "
            "Look at the screen again."
        )
    return code


def _code_of(secret: str) -> str:
    # Slow on purpose: else a student could search for another secret that gives the same code.
    hashed = hashlib.scrypt(secret.encode(), salt=b"pe-explorer room", n=2**14, r=8, p=1)
    number = int.from_bytes(hashed)
    return "".join(LETTERS[number // len(LETTERS) ** i % len(LETTERS)] for i in range(CODE_LENGTH))


def _sign(key: str, *words: str) -> str:
    return hmac.new(key.encode(), json.dumps(words).encode(), "sha256").hexdigest()[:24]


def _group(address: str) -> str:
    """Return one of 4,096 groups of addresses: enough to slow a guesser, too few to name anyone."""
    return str(zlib.crc32(address.encode()) % 4096)


def _read_vote(text: str) -> tuple[int, str]:
    nth, _, answer = text.partition(" ")
    return int(nth), answer


def write_show(show: Show) -> str:
    return f"{deck_files.pack(show.deck, ids=True)} {show.place()}"


@lru_cache(maxsize=64)
def read_show(text: str) -> Show:
    packed, _, place = text.partition(" ")
    return shows.resume(deck_files.unpack(packed), place, live=True)


class Room:
    """A room as it was when it was looked up."""

    def __init__(self, store: Store, code: str, record: dict[str, str]) -> None:
        self.code, self.record, self._store = code, record, store
        self._key, until = record["seal"].split()
        self.until = float(until)

    @property
    def ended(self) -> bool:
        return self.record.get(SHOW) == "ended"

    @property
    def show(self) -> Show | None:
        text = self.record.get(SHOW)
        return read_show(text) if text and not self.ended else None

    @property
    def settings(self) -> dict[str, str]:
        """Return the settings on the projector: the slide's own, until a control is moved."""
        if not (show := self.show) or not show.slide:
            return {}
        turn, moved = json.loads(self.record.get(SETTINGS, "[null, null]"))
        return moved if turn == show.turn else show.slide.settings

    def n_members(self) -> int:
        return self._store.size(f"{self.code}:members")

    def n_votes(self, ballot: str) -> int:
        return self._store.size(f"{self.code}:{ballot}")

    def _put(self, key: str, value: str) -> None:
        self._store.put(self.code, key, value, until=self.until)

    def _backup(self, holder: str, data: Mapping[str, Any]) -> str:
        """Return `data` as text that its holder's browser can keep, and cannot change."""
        packed = packing.pack(data)
        return f"{_sign(self._key, holder, packed)} {packed}"

    def _restored(self, holder: str, backup: str) -> dict[str, Any]:
        """Return the data in a backup, or none if this room did not sign it for this holder."""
        signature, _, packed = backup.partition(" ")
        expected = _sign(self._key, holder, packed)
        is_signed = signature.isascii() and hmac.compare_digest(signature, expected)
        return packing.unpack(packed) if is_signed else {}


class Host(Room):
    """The room as the teacher uses it."""

    def _write(self, key: str, value: str) -> None:
        if not self.ended and self.record.get(key) != value:
            self._put(key, value)
            self.record[key] = value

    def present(self, show: Show) -> None:
        self._write(SHOW, write_show(show))

    def adjust(self, settings: Mapping[str, str]) -> None:
        if (show := self.show) and settings != self.settings:
            self._write(SETTINGS, json.dumps([show.turn, settings]))

    def recount(self) -> None:
        self._write(RECOUNT, secrets.token_hex(4))

    def _tally(self, ballot: str) -> Tally:
        cast = [_read_vote(row) for row in self._store.read(f"{self.code}:{ballot}").values()]
        counts = Counter(answer for _, answer in cast)
        return Tally(len(cast), sum(nth for nth, _ in cast), tuple(sorted(counts.items())))

    def votes(self, ballot: str) -> list[str]:
        saved = self._store.get(f"{self.code}:results", ballot)
        return max(self._tally(ballot), Result.loads(saved).tally if saved else Tally()).votes

    def results(self, asked: Mapping[str, Result], backup: str) -> tuple[list[Result], str]:
        """Return every question's totals, and the next backup, for the teacher's browser to keep.

        `asked` describes each ballot of the deck on show. Those of earlier decks come first.
        """
        table, kept = f"{self.code}:results", self._restored("teacher", backup)
        saved, voted = self._store.read(table), self._store.read(f"{self.code}:ballots")
        results, rows = dict(asked), {}
        for ballot in sorted({*kept, *saved, *(asked.keys() & voted)}):
            earlier = [Result.loads(held[ballot]) for held in (saved, kept) if ballot in held]
            tally = max([self._tally(ballot), *(result.tally for result in earlier)])
            results[ballot] = (asked.get(ballot) or earlier[0])._replace(tally=tally)
            rows[ballot] = results[ballot].dumps()
            if rows[ballot] != saved.get(ballot):
                self._store.put(table, ballot, rows[ballot], until=self.until)
        in_order = sorted(results, key=lambda ballot: (ballot in asked, results[ballot][:3]))
        return [results[ballot] for ballot in in_order], self._backup("teacher", rows)

    def end(self) -> None:
        """Delete all but one record, which tells phones and other tabs that the room has ended."""
        self._write(SETTINGS, "")
        self._write(SHOW, "ended")
        ballots = self._store.read(f"{self.code}:ballots")
        for name in [*ballots, "ballots", "members", "results", "groups"]:
            self._store.drop(f"{self.code}:{name}")
        self._store.drop(f"owner:{self._key}")


class Guest(Room):
    """The room as one phone uses it. A phone is known by a random token.

    A vote is kept as "2 6.28": this phone's second answer to the ballot was 6.28.
    """

    def __init__(self, store: Store, code: str, record: dict[str, str], token: str) -> None:
        super().__init__(store, code, record)
        self._member = _sign(self._key, token)  # so a phone cannot be followed between rooms
        self._votes: dict[str, tuple[int, str]] = {}

    def enter(self, backup: str) -> None:
        """Become a member, and hand in any votes that the store has lost.

        A member's row holds a digest of its votes, so one look tells whether any is missing.
        """
        self._votes = self._restored(self._member, backup)
        row = self._store.get(f"{self.code}:members", self._member)
        if self.ended or row == _sign(self._key, json.dumps(self._votes)):
            return
        if row is None and not self._set_member(""):
            raise Refused(f"This room is full: it holds {MAX_MEMBERS:,} phones.")
        for ballot, (nth, answer) in self._votes.items():
            if nth > self._stored(ballot)[0]:
                self._cast(ballot, nth, answer)
        self._announce()

    def answer(self, ballot: str) -> str:
        """Return this phone's answer, if it was counted."""
        return self._votes[ballot][1] if ballot in self._votes else ""

    def vote(self, ballot: str, answer: str) -> str:
        """Count an answer in place of this phone's last, and return the phone's next backup."""
        nth, last = self._stored(ballot)
        if answer != last:
            if not (show := self.show) or (show.step, show.ballot) != (ASK, ballot):
                raise Refused("Your last answer arrived after the vote had closed.")
            self._cast(ballot, nth := nth + 1, answer)
        self._votes[ballot] = nth, answer
        self._announce()
        return self._backup(self._member, self._votes)

    def _stored(self, ballot: str) -> tuple[int, str]:
        return _read_vote(self._store.get(f"{self.code}:{ballot}", self._member) or "0 ")

    def _cast(self, ballot: str, nth: int, answer: str) -> None:
        self._store.put(f"{self.code}:ballots", ballot, "", until=self.until)
        self._store.put(f"{self.code}:{ballot}", self._member, f"{nth} {answer}", until=self.until)

    def _set_member(self, row: str) -> bool:
        table = f"{self.code}:members"
        return self._store.put(table, self._member, row, until=self.until, limit=MAX_MEMBERS)

    def _announce(self) -> None:
        """Record that the store has this phone's votes, and wake the pages that count them."""
        self._set_member(_sign(self._key, json.dumps(self._votes)))
        self._put(COUNT, secrets.token_hex(4))


class Rooms:
    def __init__(self, store: Store, clock: Callable[[], float] = time.time) -> None:
        self.store, self._clock = store, clock

    def new_secret(self) -> str:
        """Return a secret. It starts with its last moment, so no restart lengthens its life."""
        return f"{int(self._clock()) + HOURS * 3600}.{secrets.token_hex(16)}"

    def _allow(self, what: str, key: str, *, limit: int, seconds: int) -> bool:
        """Return whether `key` is among the first `limit` different ones in these `seconds`."""
        period = int(self._clock() // seconds)
        until = (period + 2) * seconds
        return self.store.put(f"{what}:{period}", key, "", until=until, limit=limit)

    def host(self, secret: str, address: str) -> Host:
        """Return the secret's room, and open it first if the store does not have it."""
        parts = re.fullmatch(r"([0-9]{10})\.[0-9a-f]{32}", secret)
        if not parts or not 0 < int(parts[1]) - self._clock() <= HOURS * 3600 + 60:
            raise Refused(f"That room has closed: a room lasts {HOURS} hours.")
        until, key = int(parts[1]), _sign(secret, "seal")
        seal = f"{key} {until}"
        if not (code := self.store.get(f"owner:{key}", "code")):
            limits = {_group(address): ROOMS_AN_HOUR_FROM_ONE_ADDRESS, "all": ROOMS_AN_HOUR}
            for who, limit in limits.items():
                if not self._allow(f"opened:{who}", key, limit=limit, seconds=3600):
                    raise Busy("Too many rooms were started here in this hour.")
            code = _code_of(secret)
        record = self.store.read(code)
        if record.setdefault("seal", seal) != seal:
            raise Refused("Another room has this code. Start a new room.")
        if (host := Host(self.store, code, record)).ended:
            raise Refused("This room has ended.")
        self.store.put(code, "seal", seal, until=until)
        self.store.put(f"owner:{key}", "code", code, until=until)
        self.store.put(f"{code}:groups", _group(address), "", until=until)
        return host

    def guest(self, typed: str, token: str, address: str) -> Guest | None:
        """Return the room with this code, or None if there is none.

        An address that tries many codes is refused for a while, even with a right one, so guessing
        reveals nothing. A code that has already worked from that address is always accepted.
        """
        code, group = read_code(typed), _group(address)
        known = self.store.get(f"{code}:groups", group) is not None
        if not (known or self._allow(f"tried:{group}", code, limit=GUESSES, seconds=GUESS_SECONDS)):
            raise Busy("Many wrong codes came from your network.")
        if "seal" not in (record := self.store.read(code)):
            return None
        guest = Guest(self.store, code, record, token)
        if not (known or guest.ended):
            self.store.put(f"{code}:groups", group, "", until=guest.until)
        return guest
