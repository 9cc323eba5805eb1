"""Say what a batch's position ids are: plain, skipping the padding, packed or after a cache."""

from dataclasses import replace
from typing import Any

import numpy as np

from pe_core import arguments
from pe_core.analysis import batches
from pe_core.arguments import Array
from pe_core.check.diagnosis import Diagnosis, Objection, listed
from pe_core.check.reading.arrays import to_numpy

PLAIN = "Real tokens count 0, 1, 2 and so on."
FROM_TWO = "counting from 2"
MEANINGS = {
    FROM_TWO: "Padding has the id 1 and text starts at 2. That suits RoBERTa's table, not BERT's.",
    "skipping the padding": "Padding takes no position. See /Generating?scene=padding.",
    "packed": "Each text starts again at 0. Attention must also be masked between the texts, "
    "which the ids cannot show. See /Generating?scene=packing.",
    "continuing a cache": "The first id must be the number of real tokens in the cache. "
    "See /Generating?scene=cache.",
}
HARMLESS = "the model uses offsets alone, as RoPE and ALiBi do"
SETTLE = "see whether the model adds a table of positions, as GPT-2 does, or run check.decoder."


def positions(position_ids: Any, attention_mask: Any = None) -> Diagnosis:
    """Diagnose a batch's ids, (batch, n) or (n,). The mask has 0 for padding, and spans any cache.

    >>> positions([[0, 0, 0, 1], [0, 1, 2, 3]], [[0, 0, 1, 1], [1, 1, 1, 1]]).layout
    'skipping the padding'
    >>> positions([[0, 1, 2, 3]], [[0, 0, 1, 1]]).verdict
    'undecided'
    """
    ids = _whole_numbers("position_ids", position_ids)
    if attention_mask is None:
        mask = np.array([_guess_mask(row) for row in ids])
    else:
        mask = _whole_numbers("attention_mask", attention_mask)
        if mask.min() < 0 or not mask.any():
            arguments.refuse("attention_mask", mask.tolist(), "1 for real tokens and 0 for padding")
        if len(ids) not in (1, len(mask)) or mask.shape[1] < ids.shape[1]:
            allowed = f"that of the ids, {ids.shape}, or wider by the cache"
            arguments.refuse("attention_mask's shape", mask.shape, allowed)
        ids = np.broadcast_to(ids, (len(mask), ids.shape[1]))
    start, shows_cache = _first_id(ids, mask), attention_mask is not None
    rows = [_name_row(*each, shows_cache) for each in zip(ids - start, mask, strict=True)]

    found = Diagnosis("convention", "positions", ids.shape[1], 0, "")
    if faults := {at: row for at, row in enumerate(rows) if isinstance(row, Objection)}:
        at = min(faults, key=lambda at: bool(faults[at].settled_by))
        columns = np.flatnonzero(mask[at, -ids.shape[1] :])
        given, meant = ids[at, columns], batches.packed_ids(mask[at, mask[at] > 0])[-len(columns) :]
        meant = meant + start
        found = replace(found, first_wrong=(at, int(columns[np.argmax(given != meant)])))
        alone = f"Alone, they would have {listed(meant)}."
        found = found.noting(f"Row {at} gives its real tokens {listed(given)}. {alone}")
        return found.despite([faults[at]])
    names = [name for name in MEANINGS if any(name in row for row in rows)]
    names += [FROM_TWO] * bool(start)
    layout = " and ".join(names) or "plain"
    found = replace(found, headline=f"Valid ids: {layout}.", layout=layout)
    found = found.noting(*[MEANINGS[name] for name in names] or [PLAIN])
    if attention_mask is None and not mask.all():
        found = found.noting("With no mask given, repeated ids were taken for padding.")
    if ids.min() < 0:
        found = found.noting("Padding has a negative id, which a learned table will refuse.")
    return found


def _whole_numbers(name: str, values: Any) -> Array:
    array = np.atleast_2d(arguments.finite(name, to_numpy(values)))
    if array.ndim > 2 or not array.size:
        arguments.refuse(f"{name}'s shape", array.shape, "(batch, n) or (n,)")
    if (strays := array[(array % 1 != 0) | (np.abs(array) > 2**53)]).size:
        arguments.refuse(name, strays[0], "whole numbers")
    return array.astype(int)


def _guess_mask(ids: Array) -> Array:
    """Take for padding a run of one small id before the first 0, 1, or of any id at the end."""
    mask = np.ones(len(ids), int)
    if (ups := np.flatnonzero((np.diff(ids) == 1) & (ids[:-1] >= 0))).size:
        first, last = ups[0], ups[-1] + 1
        mask[:first] = ids[first] > 0 or not any((ids[:first] == pad).all() for pad in (-1, 0, 1))
        mask[last + 1 :] = not any((ids[last + 1 :] == pad).all() for pad in (-1, 0, 1, ids[last]))
    return mask


def _first_id(ids: Array, mask: Array) -> int:
    """Return 2 if the ids count on from a padding id of 1, as RoBERTa's do, and otherwise 0."""
    is_real = mask[:, -ids.shape[1] :] > 0
    shifts = (ids - batches.padded_ids(mask > 0)[:, -ids.shape[1] :])[is_real]
    return 2 if {*ids[~is_real]} == {1} and min(shifts, default=0) == 2 else 0


def _name_row(ids: Array, mask: Array, shows_cache: bool) -> list[str] | Objection:
    """Return the MEANINGS that a row of ids has, none if it is plain; or what is wrong with it."""
    is_real, n_cached = mask > 0, len(mask) - len(ids)
    columns = np.flatnonzero(is_real[n_cached:]) + n_cached
    given, counted = ids[columns - n_cached], batches.padded_ids(is_real)[columns]
    if not given.size:
        return []
    follows_padding, shift = bool((counted != columns).any()), given - counted
    names = ["skipping the padding"] * follows_padding + ["continuing a cache"] * bool(n_cached)

    if mask.max() > 1:  # the mask numbers the texts that are packed in this row
        if (given == batches.packed_ids(mask[is_real])[-len(given) :]).all():
            return [*names, "packed"]
        if not shift.any():
            evidence = "The ids run on from one packed text into the next."
            return Objection("texts-not-restarted", evidence, HARMLESS, SETTLE)
    elif not shift.any():
        return names
    elif follows_padding and (given == columns + (0 if n_cached else ids[0])).all():
        if np.ptp(np.flatnonzero(is_real)) >= is_real.sum():
            evidence = "Padding lies between real tokens, so their offsets are wrong too."
            return Objection("padding-counted", evidence)
        evidence = "The ids count the padding on the left: harmless with RoPE, wrong with a table."
        return Objection("padding-counted", evidence, HARMLESS, SETTLE)
    elif n_cached:
        if (given == np.arange(len(given))).all():
            return Objection("cache-position-lost")
    elif (shift == 1).all() and len(given) > 1:
        return Objection("wrong-positions", "The ids count from 1, not from 0.", HARMLESS, SETTLE)
    elif given[0] > 0 and np.ptp(shift) == 0:
        if not shows_cache:
            return [*names, "continuing a cache"]
        evidence = "The ids start late, but the mask shows no cache before them."
        right_if = f"the mask leaves out a cache, the model starts late like RoBERTa, or {HARMLESS}"
        return Objection("wrong-positions", evidence, right_if, f"mask any cache too, or {SETTLE}")
    elif given[0] >= 0 and given.any() and ((given[1:] == 0) | (np.diff(given) == 1)).all():
        if np.diff(given).all():
            return [*names, "packed"]
        evidence, right_if = "Real tokens repeat the id 0.", "they are packed texts of one token"
        settle = "number the texts in the mask: 1, 1, 2, 3, 3."
        return Objection("wrong-positions", evidence, right_if, settle)
    return Objection("wrong-positions")
