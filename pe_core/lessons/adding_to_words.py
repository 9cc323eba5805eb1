"""What happens when a word and its position share one vector."""

import numpy as np
from numpy.typing import ArrayLike

from pe_core import arguments
from pe_core.arguments import Array

TERMS = ("word–word", "word–position", "position–word", "position–position")


def inputs(embeddings: Array, encoding: Array, scale: ArrayLike) -> Array:
    """Return what the first layer sees: (n_words, d_model), or one such for each of many scales.

    >>> inputs(np.array([[1, 2]]), np.array([[0, 1]]), 10).tolist()
    [[10.0, 21.0]]
    """
    return arguments.finite("scale", scale)[..., None, None] * embeddings + encoding


def typical_length(rows: Array) -> float:
    """Return the root mean square of the rows' lengths.

    >>> typical_length(np.array([[3, 4], [5, 0]]))
    5.0
    """
    return float(np.sqrt((rows**2).sum(axis=-1).mean()))


def four_terms(embeddings: Array, encoding: Array, w_query: Array, w_key: Array) -> Array:
    """Split attention's scores into the four TERMS, which sum to them: (4, query, key).

        (e + p) Wq . (e' + p') Wk = e Wq . e' Wk + e Wq . p' Wk + p Wq . e' Wk + p Wq . p' Wk

    >>> one = np.ones((1, 1))
    >>> four_terms(2 * one, 3 * one, one, one).ravel().tolist()
    [4.0, 6.0, 6.0, 9.0]
    """
    parts = embeddings, encoding
    terms = [(asking @ w_query) @ (asked @ w_key).T for asking in parts for asked in parts]
    return np.array(terms) / w_query.shape[-1] ** 0.5


def shares(terms: Array) -> Array:
    """Return each term's share of the terms' squared entries: (n_terms,).

    >>> shares(np.array([[[1]], [[-3]]])).tolist()
    [0.1, 0.9]
    """
    squares = (terms**2).sum(axis=(1, 2))
    return squares / squares.sum()


def project_joined(w: Array, word: Array, position: Array) -> tuple[Array, Array, Array]:
    """Return W [e; p], then W1 e and W2 p, which sum to it. W1 and W2 are W's two sides.

    >>> [x.item() for x in project_joined(np.array([[2, 3]]), np.array([1]), np.array([10]))]
    [32, 2, 30]
    """
    w1, w2 = w[:, : len(word)], w[:, len(word) :]
    return w @ np.concatenate([word, position]), w1 @ word, w2 @ position


def small_example(seed: int) -> tuple[Array, Array, Array]:
    """Return a W, a word and a position in whole numbers small enough to multiply by eye."""
    rng = np.random.default_rng(seed)
    word, position = rng.integers(1, 4, size=(2, 2))
    return rng.choice([-2, -1, 1, 2, 3], size=(3, 4)), word, position
