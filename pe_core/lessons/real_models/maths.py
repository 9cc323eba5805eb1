"""The recordings of GPT-2 and SmolLM2, and how alike a config's RoPE leaves two positions."""

import json
from functools import cache
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from pe_core.arguments import Array
from pe_core.configs import Rope


class Reading(NamedTuple):
    """How a model with one fault read one passage."""

    words: list[str]
    surprise: list[float]  # nats for each word
    opening: str
    writes: str  # what the model writes after the opening


@cache
def recording() -> dict[str, Any]:
    return json.loads((Path(__file__).parents[2] / "data" / "real_models.json").read_bytes())


def faults(model: str) -> list[str]:
    """Return the faults that were recorded for a model. The first is "none"."""
    return list(recording()["models"][model]["faults"])


def n_passages() -> int:
    return len(recording()["models"]["gpt2"]["n_tokens"])


def perplexity(model: str, fault: str) -> float:
    """Return e to the power of the mean surprise of a token, over all the passages."""
    found = recording()["models"][model]
    return float(np.exp(sum(found["faults"][fault]["nats"]) / sum(found["n_tokens"])))


def harm(model: str, fault: str) -> float:
    """Return how many times a fault multiplies the perplexity."""
    return perplexity(model, fault) / perplexity(model, "none")


def harm_by_passage(model: str, fault: str) -> Array:
    """Return the same for each passage alone: (n_passages,)."""
    found = recording()["models"][model]
    extra = np.subtract(found["faults"][fault]["nats"], found["faults"]["none"]["nats"])
    return np.exp(extra / found["n_tokens"])


def reading(model: str, fault: str, passage: int) -> Reading:
    found = recording()["models"][model]["faults"][fault]
    words = recording()["passages"][passage].split()
    return Reading(words, found["words"][passage], *found["writes"][passage])


def by_start(model: str, sweep: str = "shifted") -> dict[int, float]:
    """Return the perplexity for each shift of the positions that was tried.

    In the sweep "shifted-rest" the first token stays at 0. In "bfloat16" the positions are rounded.
    """
    found = recording()["models"][model][sweep]
    return dict(zip(recording()["starts"], found, strict=False))  # GPT-2's table ends sooner


def sentences() -> list[str]:
    return list(recording()["models"]["gpt2"]["head"])


def head_weights(sentence: str, rows: str = "all") -> Array:
    """Return GPT-2's previous-word head as these rows fade: (strength, query, key)."""
    return np.array(recording()["models"]["gpt2"]["head"][sentence][rows])


def on_previous_word(weights: Array) -> Array:
    """Return the mean weight that a word gives to the word before it.

    >>> float(on_previous_word(np.array([[1, 0, 0], [1, 0, 0], [0.5, 0.5, 0]])))
    0.75
    """
    return weights.diagonal(-1, axis1=-2, axis2=-1).mean(axis=-1)


def whole_head(rope: Rope, frequencies: Array) -> Array:
    """Return `frequencies` and then a 0 for each pair of the head that does not turn."""
    return np.pad(frequencies, (0, (rope.head or rope.width) // 2 - len(frequencies)))


def similarity(frequencies: Array, distances: Array) -> Array:
    """Return the cosine between two copies of a vector that RoPE puts this far apart.

    The vector has the same length in every pair, so each adds cos(distance * frequency) alike.

    >>> similarity(np.array([np.pi, 0]), np.array([0, 1])).tolist()
    [1.0, 0.0]
    """
    return np.cos(np.outer(distances, frequencies)).mean(axis=1)


def similarity_nearby(frequencies: Array, distances: Array) -> Array:
    """Return the mean of `similarity` over every whole distance within 20% of each of these.

    The mean of cos(k w) over n values of k is the middle one, times sin(n w/2) / (n sin(w/2)).
    """
    n = 2 * (distances[:, None] // 5) + 1
    turns = frequencies / (2 * np.pi)
    fading = np.sinc(n * turns) / np.sinc(turns)
    return (np.cos(np.outer(distances, frequencies)) * fading).mean(axis=1)


def distances(longest: int, *, including: int) -> Array:
    """Return a sample of whole distances from 1 to `longest`, evenly spaced on a log axis."""
    return np.union1d(np.geomspace(1, longest, 150).round().astype(int), [including])
