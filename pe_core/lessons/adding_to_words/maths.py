"""What happens when a word and its position share one vector."""

from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from pe_core import arguments, sinusoidal
from pe_core.analysis import anatomy, words
from pe_core.arguments import Array

TERMS = ("word–word", "word–position", "position–word", "position–position")
EARLIER = 3  # the first of the two positions that `likeness` compares
D_HEAD = 16


def inputs(embeddings: Array, encoding: Array, scale: ArrayLike) -> Array:
    """Return what the first layer sees: (n_words, d_model), or one such for each of many scales.

    >>> inputs(np.array([[1, 2]]), np.array([[0, 1]]), 10).tolist()
    [[10.0, 21.0]]
    """
    return arguments.finite("scale", scale)[..., None, None] * embeddings + encoding


def parts(sentence: Sequence[str], d_model: int, scale: float, *, seed: int) -> list[Array]:
    """Return a sentence's words, their positions and the sum: (n_words, d_model) each."""
    embeddings = words.vectors(sentence, d_model, seed=seed)
    encoding = sinusoidal.encode(np.arange(len(sentence)), d_model)
    return [scale * embeddings, encoding, inputs(embeddings, encoding, scale)]


def most_repeated(sentence: Sequence[str]) -> list[int]:
    """Return the places of the word that comes most often, if any comes twice.

    >>> most_repeated(["a", "b", "a"]), most_repeated(["a", "b"])
    ([0, 2], [])
    """
    [(commonest, count)] = Counter(sentence).most_common(1)
    return [place for place, word in enumerate(sentence) if word == commonest and count > 1]


def likeness(scale: ArrayLike, later: int, d_model: int, *, seed: int) -> Array:
    """Return two cosines at each scale: of two words at one position, and one word at two."""
    embeddings = words.vectors(["cat", "dog", "cat"], d_model, seed=seed)
    encoding = sinusoidal.encode([EARLIER, EARLIER, later], d_model)
    return anatomy.cosines(inputs(embeddings, encoding, scale))[..., 0, 1:]


class Drowning(NamedTuple):
    boost: float  # what every word is multiplied by
    cosines: Array  # the two of `likeness`, now
    scales: Array  # before the boost
    curves: Array  # the two at each of `scales`


def drowning(
    scale: float, scales: Sequence[float], later: int, d_model: int, *, boosted: bool, seed: int
) -> Drowning:
    """Measure `likeness` at one scale and along a range. `boosted` multiplies words by sqrt(d)."""
    boost = d_model**0.5 if boosted else 1
    along = np.union1d(np.geomspace(min(scales), max(scales), 48)[1:-1], [*scales, scale])
    curves = likeness(boost * along, later, d_model, seed=seed)
    return Drowning(boost, curves[along.searchsorted(scale)], along, curves)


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


def random_terms(sentence: Sequence[str], d_model: int, scale: float, *, seed: int) -> Array:
    """Return the `four_terms` of a sentence, for one head with random weights."""
    embeddings, encoding, _ = parts(sentence, d_model, scale, seed=seed)
    return four_terms(embeddings, encoding, *words.weights(2, d_model, D_HEAD, seed=seed))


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


class Example(NamedTuple):
    w: Array  # (3, 4)
    word: Array  # (2,)
    position: Array
    joined: Array  # (3,), as `project_joined` returns them
    from_word: Array
    from_position: Array


def small_example(seed: int, *, equal_halves: bool = False) -> Example:
    """Return a product in whole numbers that are small enough to multiply by eye."""
    rng = np.random.default_rng(seed)
    word, position = rng.integers(1, 4, size=(2, 2))
    w = rng.choice([-2, -1, 1, 2, 3], size=(3, 4))
    if equal_halves:
        w[:, 2:] = w[:, :2]
    return Example(w, word, position, *project_joined(w, word, position))
