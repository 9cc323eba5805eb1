"""Stand-ins for what a model would learn: random word vectors and weights, fixed by a seed.

What the lessons show with them holds for any weights, so nothing needs training.
"""

from collections.abc import Sequence

import numpy as np

from pe_core import arguments
from pe_core.arguments import Array


def vectors(words: Sequence[str], d_model: int, *, seed: int) -> Array:
    """Return a row of standard normal numbers for each word: (n_words, d_model).

    A row depends on the word's spelling and the seed, and not on where the word stands.

    >>> first, _, again = vectors(["the", "cat", "the"], 4, seed=1)
    >>> bool((first == again).all())
    True
    """
    arguments.whole("d_model", d_model)
    arguments.whole("seed", seed, least=0)
    if isinstance(words, str) or not words:
        arguments.refuse("words", words, "a list of at least one word")
    spellings = ([seed, len(word), *map(ord, word)] for word in words)
    return np.array([np.random.default_rng(key).normal(size=d_model) for key in spellings])


def weights(count: int, d_in: int, d_out: int, *, seed: int) -> Array:
    """Return matrices that keep the numbers in a vector about the same size: (count, d_in, d_out).

    >>> w_query, w_key, w_value = weights(3, 8, 4, seed=1)
    >>> w_query.shape
    (8, 4)
    """
    arguments.whole("seed", seed, least=0)
    return np.random.default_rng(seed).normal(size=(count, d_in, d_out)) / d_in**0.5


def next_seed(seed: int) -> int:
    """Return another seed that a link can hold.

    >>> next_seed(6), next_seed(10**6)
    (7, 1)
    """
    return seed % 10**6 + 1
