"""The numbers that the lesson quotes from the trained models' recorded results."""

from functools import lru_cache
from typing import NamedTuple

import numpy as np
import wcwidth

from pe_core import lab
from pe_core.arguments import Array
from pe_core.lab import measure, model, reading, results, trained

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


class Outcome(NamedTuple):
    """How a shipped model fares far past its training length."""

    far_share: float  # of its attention, over all layers and heads
    perplexity: float


def _outcome(name: str) -> Outcome:
    curve, far_share = results.shipped(name)
    return Outcome(float(far_share[:, slice(*FAR)].mean()), far(curve))


def outcomes() -> dict[str, Outcome]:
    """Return the outcome of each scheme that reaches that far."""
    return {scheme: _outcome(scheme) for scheme in lab.SCHEMES if scheme != "learned"}


def raised_outcomes() -> list[Outcome]:
    """Return T5's outcome with its last bucket raised by each of `results.RAISES`."""
    return [_outcome(f"t5-raised-{by}") for by in results.RAISES]


@lru_cache(maxsize=1)
def raised_biases() -> Array:
    """Return T5's bias after each of `results.RAISES`: (n_raises, n_heads, distance)."""
    raised = [measure.raise_far_bucket(trained.weights("t5"), by) for by in results.RAISES]
    return np.stack([model.t5_bias(each, lab.TRAINED_LENGTH)[:, -1, ::-1] for each in raised])


def unseen_symbols(text: str) -> list[str]:
    """Return the distinct symbols that have a part which the models never saw.

    A symbol is what a reader sees as one character, such as a joined emoji.

    >>> unseen_symbols("Café\\té")
    ['é', 'U+0009']
    """
    unseen = filter(lab.unseen, dict.fromkeys(wcwidth.iter_graphemes(text)))
    return [symbol if symbol[0].isprintable() else f"U+{ord(symbol[0]):04X}" for symbol in unseen]
