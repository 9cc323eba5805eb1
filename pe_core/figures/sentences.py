"""A user's words as labels in a picture."""

from collections.abc import Sequence
from itertools import accumulate, takewhile

import wcwidth

from pe_core.figures.style import plain

LABEL_WIDTH = 9  # in letters; an emoji or a Chinese character is as wide as two


def width(text: str) -> int:
    """Return about how many letters wide a text is."""
    return wcwidth.width(text, control_codes="ignore")


def shorten(word: str, room: int = LABEL_WIDTH) -> str:
    """Return a word cut to fit `room`, and never inside what a reader sees as one character.

    >>> shorten("extraordinarily"), shorten("猫猫猫猫猫", 6)
    ('extraord…', '猫猫…')
    """
    if width(word) <= room:
        return word
    starts = accumulate(wcwidth.iter_graphemes(word), initial="")
    return [*takewhile(lambda start: width(start) < room, starts)][-1] + "…"


def labels(words: Sequence[str], room: int = LABEL_WIDTH) -> list[str]:
    """Return words as short labels that Plotly cannot take for markup.

    >>> labels(["<b>", "extraordinarily"])
    ['&lt;b&gt;', 'extraord…']
    """
    return [plain(shorten(word, room)) for word in words]
