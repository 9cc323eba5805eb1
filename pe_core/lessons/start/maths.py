"""The numbers of the opening story: three words, four clock hands, and real attention."""

import itertools
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from pe_core import attention, rope, sinusoidal
from pe_core.analysis import comparison
from pe_core.arguments import Array

# Made up for the story. A real model learns its own, with hundreds of numbers for each word.
WORDS = {
    "dog": np.array([-0.6, 0.8, 0.8, -0.4]),
    "bites": np.array([0.2, -0.6, -0.5, 0.5]),
    "man": np.array([-0.6, -0.4, 0.9, -0.4]),
}
ORDERS = tuple(itertools.permutations(WORDS))  # the first is "dog bites man"
D_WORD = 4
D_MODEL, BASE = 8, 100  # four hands, each about three times slower than the last
LAST = 50  # the story's last position
ALIKE = np.radians(20)  # two hands closer than this are easy to confuse


def moved(order: Sequence[str], word: str, position: int) -> int:
    """Return which of `ORDERS` comes of dragging `word` to `position`.

    The other words close up. A noun that arrives at an end makes a sentence.

    >>> ORDERS[moved(ORDERS[0], "dog", 1)], ORDERS[moved(ORDERS[0], "dog", 2)]
    (('bites', 'dog', 'man'), ('man', 'bites', 'dog'))
    """
    others = [other for other in order if other != word]
    if position not in (1, order.index(word)):
        others.sort(key=lambda other: other == "bites", reverse=position == 0)
    return ORDERS.index((*others[:position], word, *others[position:]))


def biter(order: Sequence[str]) -> str | None:
    """Return who bites, or None if these words are not a sentence."""
    return order[0] if order[1] == "bites" else None


class Mix(NamedTuple):
    words: Array  # (3, D_WORD), in the sentence's order
    added: Array  # what each position adds to its word
    inputs: Array  # their sum
    shares: Array  # (3,): how much "dog" takes of each input
    result: Array  # (D_WORD,)


def mix(order: Sequence[str], *, encoded: bool = False) -> Mix:
    """Return what attention gives "dog". Each word is its own query, key and value."""
    words = np.array([WORDS[word] for word in order])
    added = short_rows(range(len(order))) if encoded else np.zeros_like(words)
    same = np.eye(D_WORD)
    outputs, weights = attention.attend(words, same, same, same, added=added)
    dog = order.index("dog")
    return Mix(words, added, words + added, weights[dog], outputs[dog])


def counted(pos: int) -> dict[str, Array]:
    """Return "dog" and "man" with the position itself added to each of their numbers."""
    return {word: WORDS[word] + pos for word in ("dog", "man")}


def counted_difference(pos: int) -> float:
    """Return the largest difference between those two lists, as a share of their largest number."""
    dog, man = counted(pos).values()
    return float(abs(dog - man).max() / abs(np.array([dog, man])).max())


def angles(positions: ArrayLike, d_model: int = D_MODEL, base: float = BASE) -> Array:
    """Return how far each hand has turned, in radians: (n_pos, n_hands)."""
    return sinusoidal.angles(positions, d_model, base=base)


def rows(positions: ArrayLike, d_model: int = D_MODEL, base: float = BASE) -> Array:
    """Return each hand's two shadows, side by side: (n_pos, d_model)."""
    return sinusoidal.encode(positions, d_model, base=base)


def short_rows(positions: ArrayLike) -> Array:
    """Return the shadows of the first two hands, which fit a word: (n_pos, D_WORD)."""
    return rows(positions)[..., :D_WORD]


def slowing(d_model: int = D_MODEL, base: float = BASE) -> Array:
    """Return how many times slower than the first each hand is: (n_hands,)."""
    return 1 / sinusoidal.frequencies(d_model, base=base)


def apart(pos: int) -> Array:
    """Return the angle between each hand at `pos` and at every position: (LAST + 1, n_hands)."""
    return abs(np.angle(np.exp(1j * angles(np.arange(LAST + 1) - pos))))


def nearest_earlier(pos: int) -> tuple[int, float] | None:
    """Return the earlier position that the first hand is confused with, and the degrees between.

    >>> nearest_earlier(5), nearest_earlier(44)[0]
    (None, 0)
    """
    gaps = apart(pos)[:pos, 0]
    if not (gaps < ALIKE).any():
        return None
    return int(gaps.argmin()), float(np.degrees(gaps.min()))


def look_alikes(pos: int, n_hands: int) -> tuple[Array, Array]:
    """Return where each hand points almost as at `pos`, and the positions at which all do.

    >>> look_alikes(44, 2)[1].tolist()
    [25, 44]
    """
    alike = apart(pos)[:, :n_hands] < ALIKE
    return alike.T, np.flatnonzero(alike.all(axis=1))


def dots_with(pos: int, others: ArrayLike) -> Array:
    """Return the dot product of the row at `pos` with the row at each of `others`."""
    return rows(others) @ rows(pos)


def agreement(gap: int) -> Array:
    """Return each hand's part of the dot product: the cosine of its turn over `gap`."""
    return comparison.by_pair(gap, D_MODEL, base=BASE)


def back(gap: int) -> Array:
    """Return the matrix that takes any row to the row `gap` positions before it."""
    return sinusoidal.shift_matrix(-gap, D_MODEL, base=BASE)


def turned(word: str, positions: ArrayLike) -> Array:
    """Return a word's own numbers, turned by RoPE to each position: (n_pos, D_WORD).

    The direction is a convention. This is clockwise, like every other hand in the story.
    """
    speeds = sinusoidal.frequencies(D_MODEL, base=BASE)[: D_WORD // 2]
    return rope.rotate(WORDS[word], positions, frequencies=-speeds)


def matches(positions: ArrayLike, gap: int) -> tuple[Array, Array]:
    """Return dog · man with "dog" at each position: with rows added, and with the words turned."""
    later = np.add(positions, gap)
    added = np.vecdot(WORDS["dog"] + short_rows(positions), WORDS["man"] + short_rows(later))
    return added, np.vecdot(turned("dog", positions), turned("man", later))
