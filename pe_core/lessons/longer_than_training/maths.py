"""The numbers that the lesson quotes from the trained models' recorded results."""

from functools import lru_cache
from typing import NamedTuple

import numpy as np
import wcwidth

from pe_core import lab
from pe_core.arguments import Array
from pe_core.lab import measure, reading, results, trained

INSIDE, FAR = (32, 64), (256, 512)  # positions: the second half of training, and of the test
SCHEME_IN_LINK = {
    "Sinusoid": "sinusoidal",
    "Learned": "learned",
    "RoPE": "rope",
    "ALiBi": "alibi",
    "T5": "t5",
    "Shaw": "shaw",
    "Raw index": "raw",
    "No encoding": "none",
}
SCHEME_NAMES = {scheme: name for name, scheme in SCHEME_IN_LINK.items()}
BASE_IN_LINK = {"Base 10": 10, "Base 10k": 10_000, "Base 10M": 10_000_000}

read = lru_cache(maxsize=16)(reading.read)  # a class mostly reads the same passage


def inside(curve: Array) -> float:
    """Return the perplexity late in the training length."""
    return results.between(curve, *INSIDE)


def far(curve: Array) -> float:
    """Return the perplexity far past it."""
    return results.between(curve, *FAR)


def shipped_curve(scheme: str) -> Array:
    """Return the curve of the first seed alone, to compare with experiments on that model."""
    return results.curve(scheme)[:1]


class Outcome(NamedTuple):
    """How a shipped model fares far past its training length."""

    far_share: float  # of its attention, over all layers and heads
    perplexity: float


def _outcome(curve: Array, far_share: Array) -> Outcome:
    return Outcome(float(far_share[:, slice(*FAR)].mean()), far(curve))


def outcomes() -> dict[str, Outcome]:
    """Return the outcome of each scheme that reaches that far."""
    schemes = [scheme for scheme in lab.SCHEMES if scheme != "learned"]
    return {s: _outcome(shipped_curve(s), results.far_share(s)) for s in schemes}


def raised_outcomes() -> list[Outcome]:
    """Return T5's outcome with its last bucket raised by each of `results.RAISES`."""
    return [_outcome(*results.raised(by)) for by in results.RAISES]


@lru_cache(maxsize=1)
def raised_biases() -> Array:
    """Return T5's bias after each of `results.RAISES`: (n_raises, n_heads, distance)."""
    weights = trained.weights("t5")
    return np.stack(
        [measure.t5_bias(measure.raise_far_bucket(weights, by)) for by in results.RAISES]
    )


def symbols(text: str) -> list[str]:
    """Split a text into what a reader sees as single characters. The models see their parts.

    >>> [len(symbol) for symbol in symbols("a\\U0001f469\\u200d\\U0001f52c")]
    [1, 3]
    """
    return list(wcwidth.iter_graphemes(text))


def unseen_symbols(text: str) -> list[str]:
    """Return the distinct symbols that have a part which the models never saw.

    >>> unseen_symbols("Café\\té")
    ['é', 'U+0009']
    """
    unseen = (symbol for symbol in dict.fromkeys(symbols(text)) if lab.unseen(symbol))
    return [symbol if symbol[0].isprintable() else f"U+{ord(symbol[0]):04X}" for symbol in unseen]
