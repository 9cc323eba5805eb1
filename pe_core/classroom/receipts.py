"""What a student did in a reading, as a code to hand in.

Format 1 is `PE-R1-`, capitals and digits, and `-PE-END`. Mail, HTML and spreadsheets leave such
characters alone. They are base 32 for a deflated JSON list of the fields of `Receipt`, followed by
its CRC-32. That finds damage, and does not stop forgery.
"""

import base64
import json
import re
import zlib
from contextlib import suppress
from typing import NamedTuple

from pe_core.classroom.decks import compact
from pe_core.classroom.polls import Poll
from pe_core.teaching import typed

VERSION = 1
START, END = f"PE-R{VERSION}-", "-PE-END"
MAX_LENGTH = 5_000  # characters between those marks
LONGEST_NAME = 80
NOT_A_NUMBER = "?"
_VOTE = re.compile(r"|\?|-?[0-9]{1,18}(?:\.[0-9]{1,20})?(?:e-[0-9]{2,3}|e\+1[67])?")
_RAW = -zlib.MAX_WBITS  # deflate with no header


class Receipt(NamedTuple):
    reading: str = ""  # see `Reading.stamp`
    reader: str = ""  # random, so that two students with the same answers still differ
    name: str = ""
    done: str = ""  # "1" or "0" for each step
    first: tuple[str, ...] = ()  # a vote for each question, or "" if it had no answer
    last: tuple[str, ...] = ()

    @property
    def is_finished(self) -> bool:
        return "0" not in self.done


def tidy_name(text: str) -> str:
    """Return a name on one line, with nothing unprintable.

    >>> tidy_name(" Ann\\n Lee\\0")
    'Ann Lee'
    """
    return " ".join(re.sub("[\x00-\x1f\ud800-\udfff]", " ", text).split())[:LONGEST_NAME]


def vote(poll: Poll, answer: str) -> str:
    """Return a student's answer as a room would count it, and as the reading marked it.

    >>> [vote(Poll("How many?", [], 6283, ""), text) for text in ("2^3", "6,283", "six", "")]
    ['8', '6283', '?', '']
    """
    with suppress(ValueError):
        return answer and poll.read(answer)
    if poll.is_right(answer):  # of the two numbers that it could mean, the whole one was marked
        return typed.spell(typed.readings(answer)[0])
    return NOT_A_NUMBER


def dumps(receipt: Receipt) -> str:
    data = zlib.compress(compact(receipt), 9, _RAW)
    return f"{START}{base64.b32encode(data + _checksum(data), padded=False).decode()}{END}"


def loads(version: int, code: str) -> Receipt:
    """Return the receipt whose `code` stood between the marks, or raise a ValueError."""
    if version != VERSION:
        raise ValueError(f"It is in format {version}, which needs a newer copy of this app.")
    if len(code) > MAX_LENGTH:
        raise ValueError(f"It is longer than the limit of {MAX_LENGTH:,} characters.")
    with suppress(ValueError, RecursionError, zlib.error):
        signed = base64.b32decode(code, padded=False)
        if signed[-4:] == _checksum(data := signed[:-4]):
            match json.loads(zlib.decompressobj(_RAW).decompress(data, 2 * MAX_LENGTH)):
                case [str(reading), str(reader), str(name), str(done), [*first], [*last]] if all(
                    isinstance(each, str) and _VOTE.fullmatch(each) for each in first + last
                ):
                    return Receipt(reading, reader, tidy_name(name), done, (*first,), (*last,))
    raise ValueError("It is damaged: some of its characters are changed or missing.")


def _checksum(data: bytes) -> bytes:
    return zlib.crc32(data).to_bytes(4)
