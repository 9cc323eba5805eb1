"""Run a shipped model on any text."""

from typing import NamedTuple

import numpy as np

from pe_core import arguments
from pe_core.arguments import Array
from pe_core.lab import characters, measure, trained
from pe_core.lab.model import MAX_CHARACTERS, TRAINED_LENGTH

# Written for this project in the manner of the training text, so no model has seen it.
PASSAGE = """\
KING:
Good morrow, friend. What news come from the tower?

SERVANT:
My lord, the clock hath struck an hour so late
That no man living knows what it should mean.
The little hand, that never yet went round,
Is gone where it was never seen before.

KING:
Then let it stand, and tell me what is near;
I care not for the number of the day."""


def losses(
    scheme: str, text: str, *, base: float = 10_000, stretch: str | None = None, factor: float = 8
) -> Array:
    """Return the model's surprise at each character after the first, in nats: (len(text) - 1,).

    "learned" stops at its last row, so it returns at most 64. "sinusoidal" was also trained at
    bases 10 and 10,000,000. "rope" takes one of `stretching.METHODS` and its factor.
    A character that `unseen` lists is read, and scored, as the one "unknown" token.

    >>> losses("alibi", PASSAGE[:100]).shape, losses("learned", PASSAGE[:100]).shape
    ((99,), (64,))
    """
    weights = trained.weights(scheme, base)
    tokens = _tokens(text)
    run = measure.run(weights, tokens[:-1], scheme, base=base, stretch=stretch, factor=factor)
    return measure.losses(run, tokens).astype(np.float64)


def attention_maps(scheme: str, text: str, *, base: float = 10_000) -> Array:
    """Return where each character looks: (n_layers, n_heads, query, key).

    >>> attention_maps("rope", "To be").shape
    (3, 4, 5, 5)
    """
    weights = trained.weights(scheme, base)
    return np.stack(measure.run(weights, _tokens(text), scheme, base=base).attention)


class Reading(NamedTuple):
    """One model's run over one text, as far as the model reaches."""

    losses: Array  # at each character after the first: (n_pos,)
    unknown: Array  # which characters the models never saw: (len(text),)
    attention: Array  # (query, key)

    def perplexity(self, start: int, stop: int) -> float | None:
        """Return the perplexity at the known characters of a stretch, if it has any."""
        scored = self.losses[start:stop]
        known = scored[~self.unknown[start + 1 :][: len(scored)]]
        return float(measure.perplexity(known)) if known.size else None

    def far_share(self) -> float | None:
        """Return how much of the attention past the training length goes further back than it."""
        far = measure.far_share(self.attention)[TRAINED_LENGTH:]
        return float(far.mean()) if far.size else None


def read(scheme: str, text: str, *, layer: int = 0, head: int | None = None) -> Reading:
    """Return the losses and one attention map from a single run. With no head, their mean."""
    tokens = _tokens(text)
    run = measure.run(trained.weights(scheme), tokens[:-1], scheme)
    heads = run.attention[layer] if head is None else run.attention[layer][[head]]
    return Reading(measure.losses(run, tokens), tokens == characters.UNKNOWN, heads.mean(axis=0))


def _tokens(text: str) -> Array:
    if isinstance(text, str) and not 2 <= len(text) <= MAX_CHARACTERS:
        arguments.refuse("text's length", len(text), f"2 to {MAX_CHARACTERS:,} characters")
    return characters.tokens(text)
