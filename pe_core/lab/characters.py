"""The models read one character at a time, and know only those of their training text."""

import numpy as np

from pe_core import arguments
from pe_core.arguments import Array

ALPHABET = "\n !$&',-.3:;?ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz"
# Every other character is read as this one token, which training shows now and then.
UNKNOWN = len(ALPHABET)
N_TOKENS = len(ALPHABET) + 1

_TOKENS = {character: token for token, character in enumerate(ALPHABET)}


def tokens(text: str) -> Array:
    """Return one token for each character: (n_pos,).

    >>> tokens("A é").tolist()
    [13, 1, 65]
    """
    if not isinstance(text, str):
        arguments.refuse("text", text, "a string")
    return np.array([_TOKENS.get(character, UNKNOWN) for character in text], dtype=np.int32)


def unseen(text: str) -> list[str]:
    """Return the distinct characters that are read as "unknown", in order of appearance.

    >>> unseen("Café in 2002")
    ['é', '2', '0']
    """
    places = np.flatnonzero(tokens(text) == UNKNOWN)
    return list(dict.fromkeys(text[place] for place in places))
