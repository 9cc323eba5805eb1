"""Train one attention head to find a word by its position alone, with the gradient written out.

The head's weights `w` are two matrices, one for the queries and one for the keys. Its input `x`
has a row for each position. With RoPE, `turns` holds each pair's rotation as a complex number.
"""

import functools
from typing import NamedTuple

import numpy as np

from pe_core import arguments, attention
from pe_core.arguments import Array

STEPS, RATE = 100, 0.1


class Input(NamedTuple):
    x: Array  # (n_pos, d_model)
    turns: Array | None = None  # (n_pos, d_model / 2)


class Run(NamedTuple):
    """Entry s of each is from after s steps."""

    w: Array  # (STEPS + 1, 2, d_model, d_model)
    losses: Array  # (STEPS + 1,)


def _turn(rows: Array, turns: Array | None) -> Array:
    """Multiplying by a complex number rotates a pair of columns, as `rope.rotate` does."""
    return rows if turns is None else (rows.view(complex) * turns).view(float)


@functools.lru_cache(maxsize=16)
def _mask(n_pos: int) -> Array:
    """Added to the scores, this hides from each word the words after it."""
    return np.where(np.tri(n_pos, dtype=bool), 0, -np.inf)


def _scores(w: Array, given: Input) -> tuple[Array, Array, Array]:
    n_pos, d_model = given.x.shape
    queries, keys = _turn(given.x @ w, given.turns)
    return queries, keys, queries @ keys.T / d_model**0.5 + _mask(n_pos)


def attend(w: Array, given: Input) -> Array:
    """Return how much each word attends to itself and to each earlier word: (query, key)."""
    return attention.softmax(_scores(w, given)[2])


def loss_and_gradient(w: Array, given: Input, targets: Array) -> tuple[float, Array]:
    """Return the mean of -log(weight on the target), and its slope along each entry of `w`."""
    (n_pos, d_model), turns = given.x.shape, given.turns
    queries, keys, scores = _scores(w, given)
    right = np.arange(n_pos), targets
    scores -= scores.max(axis=1, keepdims=True)
    weights = np.exp(scores)
    totals = weights.sum(axis=1)
    loss = (np.log(totals) - scores[right]).sum() / n_pos

    # Backwards. The slope along a score is its weight, less 1 if its key is the target.
    d_scores = weights / totals[:, None]
    d_scores[right] -= 1
    d_turned = np.array([d_scores @ keys, d_scores.T @ queries]) / (n_pos * d_model**0.5)
    d_unturned = _turn(d_turned, None if turns is None else turns.conj())
    return loss, given.x.T @ d_unturned


def train(given: Input, targets: Array, *, seed: int) -> Run:
    """Start from random weights, and take `STEPS` steps of Adam. Query p should find targets[p].

    >>> run = train(Input(np.eye(4)), np.array([0, 0, 1, 2]), seed=1)
    >>> attend(run.w[-1], Input(np.eye(4))).argmax(axis=1).tolist()
    [0, 0, 1, 2]
    """
    arguments.whole("seed", seed, least=0)
    if arguments.finite("x", given.x).ndim != 2 or not given.x.size:
        arguments.refuse("x's shape", given.x.shape, "(n_pos, d_model)")
    n_pos, d_model = given.x.shape
    if np.shape(targets) != (n_pos,) or ((targets < 0) | (targets > np.arange(n_pos))).any():
        arguments.refuse("targets", targets, "an earlier position, or its own, for each position")
    run = Run(np.empty((STEPS + 1, 2, d_model, d_model)), np.empty(STEPS + 1))
    w = 0.1 * np.random.default_rng(seed).normal(size=(2, d_model, d_model))
    mean, mean_square = np.zeros_like(w), np.zeros_like(w)
    for step in range(STEPS + 1):
        run.w[step] = w
        run.losses[step], gradient = loss_and_gradient(w, given, targets)
        mean += 0.1 * (gradient - mean)
        mean_square += 0.001 * (gradient**2 - mean_square)
        rate = RATE * (1 - 0.999 ** (step + 1)) ** 0.5 / (1 - 0.9 ** (step + 1))
        w -= rate * mean / (np.sqrt(mean_square) + 1e-8)
    return run
