"""Compare the outputs of attention, and of a recurrent network, for two orders of a sentence.

An order lists where each word of the new sentence stood in the old one.
"""

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from pe_core import attention, sinusoidal
from pe_core.analysis import words
from pe_core.arguments import Array

D_MODEL = 4  # of a word whose path is drawn
D_OUTPUT = 3  # so that every number of two outputs fits on a phone
SHARPNESS = 1.2  # smaller weights give every word nearly the same output
ROUNDING = 1e-12  # a smaller difference is only the order in which floats were summed

# Chosen to be multiplied by eye. Each query has length 2, and is given by its angle in degrees.
KEYS = {"dog": (2, 1), "bites": (-1, 2), "man": (-1, -2)}
QUERY_ANGLES = {"bites": -20, "dog": 90, "man": 150}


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


class Walks(NamedTuple):
    typed: Array  # (n_words + 1, 2)
    reordered: Array
    bounds: Array  # the low and the high corner of a box that holds both, and changes little

    @property
    def gap(self) -> float:
        """How far apart the two walks end."""
        return float(changes(self.typed[-1:], self.reordered[-1:], [0])[0])


def walks(sentence: Sequence[str], order: list[int], *, seed: int) -> tuple[Walks, Walks]:
    """Return the walks of a recurrent network, then those of attention for the first word."""
    x = words.vectors(sentence, D_MODEL, seed=seed)
    w, (w_state,) = words.weights(3, D_MODEL, 2, seed=seed), words.weights(1, 2, 2, seed=seed)
    typed, reordered = (recurrent_path(rows, w[2], w_state) for rows in (x, x[order]))
    states = np.vstack([typed, reordered, recurrent_path(x[::-1], w[2], w_state)])
    recurrent = Walks(typed, reordered, np.array([states.min(axis=0), states.max(axis=0)]))
    typed = attention_path(x, w, query=0)
    steps = np.diff(typed, axis=0)
    bounds = np.array([steps.clip(max=0).sum(axis=0), steps.clip(min=0).sum(axis=0)])
    return recurrent, Walks(typed, attention_path(x[order], w, query=order.index(0)), bounds)


def query_of(word: str, turned: float | Array) -> Array:
    """Return a word's query, turned by so many degrees and rounded to tenths: (..., 2).

    >>> query_of("dog", 0).tolist(), query_of("dog", -60).tolist()
    ([0.0, 2.0], [1.7, 1.0])
    """
    angle = np.radians(QUERY_ANGLES[word] + turned)
    return (2 * np.stack([np.cos(angle), np.sin(angle)], axis=-1)).round(1)


def scores_and_shares(query: Array, keys: Array) -> tuple[Array, Array]:
    """Return how well a query matches each key, and the share of attention that each gets."""
    scores = keys @ query
    return scores, attention.softmax(scores / math.sqrt(len(query)))


class Asking(NamedTuple):
    word: str
    query: Array
    scores: Array  # one for each of KEYS
    shares: Array

    @property
    def favourites(self) -> list[str]:
        """The word with the highest score, or the words that tie for it."""
        best = np.isclose(self.scores, self.scores.max())
        return [word for word, is_best in zip(KEYS, best, strict=True) if is_best]


def ask(word: str, turned: float) -> Asking:
    """Compare a word's query with all of KEYS."""
    query = query_of(word, turned)
    return Asking(word, query, *scores_and_shares(query, np.array([*KEYS.values()])))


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


class Comparison(NamedTuple):
    before: Array  # (n_pos, D_OUTPUT)
    after: Array
    changes: Array  # (n_pos,), in the new order

    @property
    def n_changed(self) -> int:
        return int(np.count_nonzero(self.changes))


def compare(
    sentence: Sequence[str], order: list[int], *, n_layers: int = 1, seed: int, **options: bool
) -> Comparison:
    """Run a sentence in both orders through random layers. The options are those of `outputs`."""
    x = words.vectors(sentence, D_OUTPUT, seed=seed)
    layers = SHARPNESS * words.weights(3 * n_layers, D_OUTPUT, D_OUTPUT, seed=seed)
    layers = layers.reshape(n_layers, 3, D_OUTPUT, D_OUTPUT)
    before, after = (outputs(rows, layers, **options) for rows in (x, x[order]))
    return Comparison(before, after, changes(before, after, order))
