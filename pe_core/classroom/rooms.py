"""Live rooms: one teacher's show, the phones that follow it, and their votes.

The teacher's browser holds the secret from which the room's code is made, and each phone holds a
signed receipt for each vote. So a store that has lost everything can be filled again.
"""

import hashlib
import hmac
import json
import re
import secrets
import time
import zlib
from collections.abc import Callable, Mapping
from functools import lru_cache

from pe_core.classroom import deck_files, shows
from pe_core.classroom.shows import Show
from pe_core.classroom.stores import Store

LETTERS = "BCDFGHJKMNPQRSTVWXZ23456789"  # no vowels, so no words; nothing that looks like 0 or 1
CODE_LENGTH = 6
HOURS = 6
MAX_MEMBERS = 1000
MAX_ANSWER = 40  # characters
ROOMS_AN_HOUR, ROOMS_AN_HOUR_FROM_ONE_ADDRESS = 200, 40
GUESSES, GUESS_SECONDS = 20, 10  # different codes that one address may try, and in what time

# What a page can wait for: the slide or step, the teacher's settings, and the members and votes.
SHOW, SETTINGS, COUNT = "show", "settings", "count"
Receipts = Mapping[str, str]


class Refused(ValueError):
    """A request that the room does not allow. The message is written for the user."""


class Busy(Refused):
    """The same request may succeed soon."""


def tidy(typed: str) -> str:
    """Return the code that someone typed, or "" if it cannot be one.

    >>> tidy(" bcd-234 "), tidy("hello")
    ('BCD234', '')
    """
    code = re.sub(r"[\s-]", "", typed).upper()
    return code if re.fullmatch(f"[{LETTERS}]{{{CODE_LENGTH}}}", code) else ""


def _code_of(secret: str) -> str:
    # Slow on purpose: else a student could search for another secret that gives the same code.
    digest = hashlib.scrypt(secret.encode(), salt=b"pe-explorer room", n=2**14, r=8, p=1)
    number = int.from_bytes(digest)
    return "".join(LETTERS[number // len(LETTERS) ** i % len(LETTERS)] for i in range(CODE_LENGTH))


def _sign(key: str, *words: str) -> str:
    return hmac.new(key.encode(), json.dumps(words).encode(), "sha256").hexdigest()[:24]


def _group(address: str) -> int:
    """Return one of 4,096 groups of addresses: enough to slow a guesser, too few to name anyone."""
    return zlib.crc32(address.encode()) % 4096


@lru_cache(maxsize=64)
def _read_show(text: str) -> Show:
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
        return _read_show(text) if text and not self.ended else None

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


class Host(Room):
    """The room as the teacher uses it."""

    def _write(self, key: str, value: str) -> None:
        if not self.ended and self.record.get(key) != value:
            self._put(key, value)
            self.record[key] = value

    def present(self, show: Show) -> None:
        self._write(SHOW, f"{deck_files.pack(show.deck)} {show.place()}")

    def adjust(self, settings: Mapping[str, str]) -> None:
        if (show := self.show) and settings != self.settings:
            self._write(SETTINGS, json.dumps([show.turn, settings]))

    def votes(self, ballot: str) -> list[str]:
        return sorted(self._store.read(f"{self.code}:{ballot}").values())

    def end(self) -> None:
        """Forget the deck, the members and their votes. Only the news that it ended stays."""
        self._write(SHOW, "ended")
        for name in [*self._store.read(f"{self.code}:ballots"), "ballots", "members"]:
            self._store.drop(f"{self.code}:{name}")


class Guest(Room):
    """The room as one phone uses it. A phone is known by a random token."""

    def __init__(self, store: Store, code: str, record: dict[str, str], token: str) -> None:
        super().__init__(store, code, record)
        self._member = _sign(self._key, token)  # so a phone cannot be followed between rooms

    def enter(self, receipts: Receipts) -> None:
        """Become a member, and hand in any votes that the store has lost."""
        table = f"{self.code}:members"
        if self.ended or self._store.get(table, self._member) is not None:
            return
        if not self._store.put(table, self._member, "", until=self.until, limit=MAX_MEMBERS):
            raise Refused(f"This room is full: it holds {MAX_MEMBERS:,} phones.")
        for ballot, answer in self.answers(receipts).items():
            self._cast(ballot, answer, replace=False)
        self._put(COUNT, secrets.token_hex(4))

    def _receipt(self, ballot: str, answer: str) -> str:
        return f"{_sign(self._key, self._member, ballot, answer)} {answer}"

    def answers(self, receipts: Receipts) -> dict[str, str]:
        """Return the answer on each receipt that this room gave to this phone."""
        claims = {ballot: receipt.partition(" ")[2] for ballot, receipt in receipts.items()}
        return {
            ballot: answer
            for ballot, answer in claims.items()
            if receipts[ballot].isascii()
            and hmac.compare_digest(receipts[ballot], self._receipt(ballot, answer))
        }

    def _cast(self, ballot: str, answer: str, *, replace: bool) -> None:
        self._store.put(f"{self.code}:ballots", ballot, "", until=self.until)
        table = f"{self.code}:{ballot}"
        self._store.put(table, self._member, answer, until=self.until, replace=replace)

    def vote(self, ballot: str, answer: str) -> str:
        """Count an answer in place of this phone's last, and return its receipt."""
        if not (answer.isascii() and 0 < len(answer) <= MAX_ANSWER):
            raise Refused(f"An answer is a number of at most {MAX_ANSWER} characters.")
        if self._store.get(f"{self.code}:{ballot}", self._member) != answer:
            if not self.show or ballot != self.show.open_ballot:
                raise Refused("Your last answer arrived after the vote had closed.")
            self._cast(ballot, answer, replace=True)
            self._put(COUNT, secrets.token_hex(4))
        return self._receipt(ballot, answer)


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
        until, owner = int(parts[1]), _sign(secret, "owner")
        seal = f"{_sign(secret, 'seal')} {until}"
        if not (code := self.store.get(f"owner:{owner}", "code")):
            limits = {_group(address): ROOMS_AN_HOUR_FROM_ONE_ADDRESS, "all": ROOMS_AN_HOUR}
            for who, limit in limits.items():
                if not self._allow(f"opened:{who}", owner, limit=limit, seconds=3600):
                    raise Busy("Too many rooms were started here in this hour. Try again later.")
            code = _code_of(secret)
            self.store.put(f"owner:{owner}", "code", code, until=until)
        self.store.put(code, "seal", seal, until=until, replace=False)
        if (record := self.store.read(code)).get("seal") != seal:
            raise Refused("Another room has this code. Start a new room.")
        self.store.put(f"{code}:groups", str(_group(address)), "", until=until)
        return Host(self.store, code, record)

    def guest(self, code: str, token: str, address: str) -> Guest | None:
        """Return the room with this code, or None if there is none.

        An address that tries many codes is refused for a while, even with a right one, so guessing
        reveals nothing. A code that has already worked from that address is always accepted.
        """
        if not code or code != tidy(code):
            return None
        group = str(_group(address))
        known = self.store.get(f"{code}:groups", group) is not None
        if not (known or self._allow(f"tried:{group}", code, limit=GUESSES, seconds=GUESS_SECONDS)):
            raise Busy("Many wrong codes came from your network. This page will try again.")
        if "seal" not in (record := self.store.read(code)):
            return None
        guest = Guest(self.store, code, record, token)
        if not known:
            self.store.put(f"{code}:groups", group, "", until=guest.until)
        return guest
