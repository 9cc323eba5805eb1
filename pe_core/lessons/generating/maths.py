"""Four ways to feed a model a text, and how far each moves its guesses from those of a plain run.

The tiny models run here. scripts/record_generating.py gave the same rows to GPT-2 and SmolLM2.
"""

import json
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cache
from itertools import pairwise
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from pe_core import attention
from pe_core.analysis import batches
from pe_core.arguments import Array
from pe_core.lab import characters, model, trained

RECORDING = Path(__file__).parents[2] / "data" / "generating.json"
PADS, WINDOWS = range(7), range(2, 11)
SAME = 1e-4  # a smaller change is the rounding of 32-bit numbers
NEW_IDS = ("next", "zero", "stuck")
KEPT = {"none": (), "first": (0,), "second": (1,)}


@dataclass(frozen=True, eq=False)
class Row:
    """The ids and the mask of one row, which ends with the text that we watch."""

    name: str  # under which the real models were recorded
    ids: Array
    mask: Array
    start: int = 0  # pads, or tokens of another text, that come before the text
    first_scored: int = 0  # in the text; the tokens before it are fed as in a plain run
    uses_cache: bool = False  # if so, those tokens are a prompt, which is read first


@cache
def cached(n_text: int, n_prompt: int, new_ids: str) -> Row:
    """Read a prompt, then one token at a time. Their ids count on, are 0, or stay at the last."""
    ids = np.arange(n_text)
    if new_ids != "next":
        ids[n_prompt:] = 0 if new_ids == "zero" else n_prompt - 1
    mask = batches.causal_mask(n_text)
    return Row(f"cache {new_ids}", ids, mask, first_scored=n_prompt, uses_cache=True)


@cache
def padded(n_text: int, n_pads: int, skip_pads: bool) -> Row:
    """Put masked pads on the left."""
    places = np.arange(n_pads + n_text)
    is_real = places >= n_pads
    ids = batches.padded_ids(is_real) if skip_pads else places
    return Row(f"padding {n_pads} {skip_pads}", ids, batches.padding_mask(is_real), start=n_pads)


@cache
def packed(n_text: int, n_other: int, start_again: bool, masked: bool) -> Row:
    """Put another text on the left."""
    texts = np.repeat([0, 1], [n_other, n_text])
    ids = batches.packed_ids(texts) if start_again else np.arange(len(texts))
    mask = batches.packing_mask(texts) if masked else batches.causal_mask(len(texts))
    return Row(f"packing {start_again} {masked}", ids, mask, start=n_other)


@cache
def windowed(n_text: int, window: int, keep: str) -> Row:
    """Hide all but the latest tokens, and one that is kept."""
    mask = batches.window_mask(n_text, window, keep=KEPT[keep])
    return Row(f"window {window} {keep}", np.arange(n_text), mask, first_scored=WINDOWS[-1])


def guesses(scheme: str, text: str, row: Row) -> Array:
    """Return a tiny model's chances for what follows each token of the row: (n_pos, n_tokens).

    A model that writes must feed its new tokens one by one. We know them already, so after the
    prompt they go through the cache together, which gives the same numbers sooner.
    """
    weights, tokens = trained.weights(scheme), characters.tokens(text)
    caches = [attention.Cache() for _ in range(model.N_LAYERS)]
    edges = [0, row.first_scored, len(text)] if row.uses_cache else [0, len(text)]
    parts = []
    for start, stop in pairwise(edges):
        ids, mask = row.ids[:stop], row.mask[start:stop, :stop]
        run = model.forward(weights, tokens[start:stop], scheme, ids=ids, mask=mask, caches=caches)
        parts.append(run.log_probabilities)
    return np.exp(np.concatenate(parts))


def change(chances: Array, plain_chances: Array) -> Array:
    """Return the share of each guess that went to other tokens: the total variation distance.

    >>> change(np.array([0.75, 0.25]), np.array([0.5, 0.5])).item()
    0.25
    """
    return np.asarray(np.abs(chances - plain_chances).sum(axis=-1) / 2)


class Recorded(NamedTuple):
    """What a real model did with one kind of row."""

    change: float
    perplexity: float
    plain_perplexity: float  # of the same tokens
    with_row_0: float | None  # the control: the perplexity if the text's first id is made 0
    writes: str  # after the recording's prompt


@cache
def recording() -> dict[str, Any]:
    """Return the whole file of recordings."""
    return dict(json.loads(RECORDING.read_bytes()))


def recorded(row: Row) -> dict[str, Recorded]:
    """Return what each real model did with this kind of row."""
    models = recording()["models"]
    return {name: Recorded(**found["rows"][row.name]) for name, found in models.items()}


def changes(
    schemes: Iterable[str], text: str, row: Row, n_scored: int | None = None
) -> dict[str, float]:
    """Return the mean `change` of each of these tiny models, and then of each real one."""
    tiny = {scheme: float(_changes(scheme, text, row)[:n_scored].mean()) for scheme in schemes}
    return tiny | {name: real.change for name, real in recorded(row).items()}


@cache  # as the rows are: the page's controls allow about 50
def _changes(scheme: str, text: str, row: Row) -> Array:
    alone = _guesses_alone(scheme, text[row.start :])
    return change(guesses(scheme, text, row)[row.start :], alone)[row.first_scored :]


@cache
def _guesses_alone(scheme: str, text: str) -> Array:
    return guesses(scheme, text, padded(len(text), 0, False))
