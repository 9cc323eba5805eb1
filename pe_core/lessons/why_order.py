"""Read a sentence in two orders, and see who can tell them apart.

An order lists where each word of the new sentence stood in the old one.
"""

import math
from collections.abc import Sequence

import numpy as np

from pe_core import arguments, attention, sinusoidal
from pe_core.arguments import Array

ROUNDING = 1e-12  # a smaller difference is only the order in which floats were summed


def order(words: Sequence[str], number: int) -> list[int]:
    """Return one of the n! orders: number 0 is backwards, and the last changes nothing.

    Copies of one word cannot be told apart, so they stay in their order.

    >>> [order("abc", number) for number in (0, 1, 5)], order("aba", 0)
    ([[2, 1, 0], [2, 0, 1], [0, 1, 2]], [0, 1, 2])
    """
    arguments.whole("number", number, least=0)
    unplaced, shuffled = list(reversed(words)), []
    while unplaced:
        choice = number // math.factorial(len(unplaced) - 1) % len(unplaced)
        shuffled.append(unplaced.pop(choice))
    places = {word: [pos for pos, w in enumerate(words) if w == word] for word in words}
    return [places[word].pop(0) for word in shuffled]


def recurrent_path(x: Array, w_input: Array, w_state: Array) -> Array:
    """Return a recurrent network's state before any word and after each: (n_pos + 1, d_state).

        state = tanh(word @ w_input + state @ w_state)

    >>> recurrent_path(np.ones((2, 1)), np.eye(1), np.eye(1)).round(2).tolist()
    [[0.0], [0.76], [0.94]]
    """
    states = [np.zeros(len(w_state))]
    for word in x:
        states.append(np.tanh(word @ w_input + states[-1] @ w_state))
    return np.array(states)


def attention_path(x: Array, w: Array, *, query: int) -> Array:
    """Return one word's output as it is summed, a key at a time: (n_pos + 1, d_head).

    `w` holds the query, key and value matrices.
    """
    _, weights = attention.attend(x, *w)
    steps = weights[query, :, None] * (x @ w[2])
    return np.vstack([np.zeros(steps.shape[1]), steps.cumsum(axis=0)])


def outputs(x: Array, layers: Array, *, encoded: bool = False, causal: bool = False) -> Array:
    """Return the words after each layer of attention in turn: (n_pos, d_model).

    `layers` is (n_layers, 3, d_model, d_model).
    """
    if encoded:
        x = x + sinusoidal.encode(np.arange(len(x)), x.shape[1])
    for w in layers:
        x, _ = attention.attend(x, *w, causal=causal)
    return x


def changes(before: Array, after: Array, new_order: Sequence[int]) -> Array:
    """Return how far each word's output moved, in the new order: (n_pos,).

    >>> changes(np.array([[1], [2]]), np.array([[2], [4]]), [1, 0]).tolist()
    [0.0, 3.0]
    """
    distance = np.linalg.norm(after - before[list(new_order)], axis=1)
    return np.where(distance < ROUNDING, 0, distance)
