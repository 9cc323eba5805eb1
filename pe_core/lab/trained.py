"""The ten trained models, and their shipped weights."""

from functools import lru_cache
from pathlib import Path

import numpy as np

from pe_core import arguments
from pe_core.lab.model import SCHEMES, Weights

FOLDER = Path(__file__).parents[1] / "data" / "lab"
SEEDS = (0, 1, 2)  # the first one's weights are shipped
BASES = (10, 10_000, 10_000_000)  # of the sinusoid
MODELS = [(scheme, 10_000) for scheme in SCHEMES] + [
    ("sinusoidal", base) for base in BASES if base != 10_000
]


def name(scheme: str, base: float = 10_000) -> str:
    """Return what a trained model's files are called, refusing one that was never trained.

    >>> name("rope"), name("sinusoidal", 10)
    ('rope', 'sinusoidal-10')
    """
    arguments.one_of("scheme", scheme, SCHEMES)
    arguments.one_of("base", base, [b for s, b in MODELS if s == scheme])
    return scheme if base == 10_000 else f"{scheme}-{base:.0f}"


@lru_cache(maxsize=len(MODELS))
def load(path: Path) -> Weights:
    """Return the weights in a file, which stores float16, as float32."""
    with np.load(path) as stored:
        return {key: stored[key].astype(np.float32) for key in stored}


def weights(scheme: str, base: float = 10_000) -> Weights:
    """Return a shipped model's weights."""
    return load(FOLDER / f"{name(scheme, base)}.npz")


def n_weights(scheme: str) -> int:
    """Return how many numbers a model learned.

    >>> n_weights("none"), n_weights("learned") - n_weights("none")
    (106752, 4096)
    """
    return sum(array.size for array in weights(scheme).values())
