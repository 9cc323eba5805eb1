"""The numbers behind the course's own pictures: a matrix at work, and a matrix being trained."""

import numpy as np
from numpy.typing import ArrayLike

from pe_core import sinusoidal
from pe_core.analysis import words
from pe_core.arguments import Array
from pe_core.lessons.start import maths as story

HAND = np.array([0.6, 0.8])  # (right, up)
MATRICES = {
    "A": np.array([[0.5, 0], [0, 0.5]]),
    "B": np.array([[-1, 0], [0, 1]]),
    "C": np.array([[0, 1], [-1, 0]]),
}
WORDS = ("dog", "bites", "man", "cat", "sees", "bird")
POSITION = 3  # where "dog" stands while it is looked for
SEED = 1
FIRST_GUESS = np.array([[-0.3, 0.2], [0.4, -0.6]])
RATE = 0.4


def hand(pos: int) -> Array:
    """Return the fastest hand's tip at a position: (sine, cosine)."""
    return sinusoidal.encode(pos, 2)


def turn(offset: int) -> Array:
    """Return the matrix that moves the fastest hand on by `offset` positions."""
    return sinusoidal.shift_matrix(offset, 2)


def lengths(pos: int) -> Array:
    """Return the lengths of “dog”, of the row that chapter 1 adds to it, and of a count instead."""
    vectors = [story.WORDS["dog"], story.short_rows(pos), np.full(story.D_WORD, pos)]
    return np.asarray(np.linalg.norm(vectors, axis=1))


def word_matches(d_model: int, *, seed: int = SEED) -> Array:
    """Add a position's row to the first of WORDS, and return the sum's dot product with each."""
    vectors = words.vectors(WORDS, d_model, seed=seed)
    return vectors @ (vectors[0] + sinusoidal.encode(POSITION, d_model))


def score_parts(pos: ArrayLike, offset: int = 3) -> Array:
    """Return the four parts of (“dog” + its row) · (“man” + its row), then their sum: (5, ...)."""
    dog, man = (story.WORDS[word] for word in ("dog", "man"))
    own, other = story.short_rows(pos), story.short_rows(np.add(pos, offset))
    parts = [dog @ man, np.vecdot(own, other), other @ dog, own @ man]
    return np.array(np.broadcast_arrays(*parts, sum(parts)))


def trained(n_rounds: int) -> Array:
    """Return a matrix that has had `n_rounds` of gradient descent at moving a hand on by one."""
    hands = sinusoidal.encode(np.arange(20), 2)
    examples, wanted = hands[:-1], hands[1:]
    matrix = FIRST_GUESS
    for _ in range(n_rounds):
        errors = examples @ matrix.T - wanted
        matrix = matrix - RATE * errors.T @ examples / len(examples)
    return matrix


def is_trained(matrix: Array) -> bool:
    return bool(abs(matrix - turn(1)).max() < 0.05)
