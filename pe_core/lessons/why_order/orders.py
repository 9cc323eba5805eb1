"""Every order of a sentence has a number, so that a link can hold it.

An order lists, for each place in the new sentence, where its word stood in the old one.
"""

import math
from collections.abc import Sequence


def order(n_words: int, number: int) -> list[int]:
    """Return one of the n! orders. Number 0 is backwards, and number n! - 1 changes nothing.

    >>> [order(3, number) for number in (0, 1, 5)]
    [[2, 1, 0], [2, 0, 1], [0, 1, 2]]
    """
    unplaced, placed = list(reversed(range(n_words))), []
    while unplaced:
        placed.append(unplaced.pop(number // math.factorial(len(unplaced) - 1) % len(unplaced)))
    return placed


def number_of(new_order: Sequence[int]) -> int:
    """Return the number of an order.

    >>> number_of([2, 0, 1])
    1
    """
    number = 0
    for place, old in enumerate(new_order):
        larger = sum(later > old for later in new_order[place:])
        number = number * (len(new_order) - place) + larger
    return number


def dragged(new_order: Sequence[int], old: int) -> list[int]:
    """Return the order's number after dragging the word from `old` to place 0, 1, 2 and so on.

    >>> [order(3, number) for number in dragged([0, 1, 2], 0)]
    [[0, 1, 2], [1, 0, 2], [1, 2, 0]]
    """
    others = [other for other in new_order if other != old]
    return [number_of([*others[:place], old, *others[place:]]) for place in range(len(new_order))]


def untangled(words: Sequence[str], new_order: Sequence[int]) -> list[int]:
    """Return an order that spells the same sentence, in which copies of a word never cross.

    >>> untangled(["no", "yes", "no"], [2, 1, 0])
    [0, 1, 2]
    """
    places = {word: [pos for pos, other in enumerate(words) if other == word] for word in words}
    return [places[words[old]].pop(0) for old in new_order]
