"""Say what a batch's position ids are: plain, skipping the padding, packed or after a cache."""

from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np

from pe_core import arguments
from pe_core.analysis import batches
from pe_core.arguments import Array
from pe_core.check.diagnosis import Diagnosis, Objection, listed
from pe_core.check.reading.arrays import to_numpy

MEANINGS = {
    "plain": "Real tokens count 0, 1, 2 and so on.",
    "skipping the padding": "Padding takes no position. See /Generating?scene=padding.",
    "packed": "Each text starts again at 0. Attention must also be masked between the texts, "
    "which the ids cannot show. See /Generating?scene=packing.",
    "continuing a cache": "The first id must be the number of real tokens in the cache. "
    "See /Generating?scene=cache.",
}
HARMLESS = "the model uses offsets alone, as RoPE and ALiBi do"
SETTLE = "see whether the model adds a table of positions, as GPT-2 does, or run check.decoder."


class Row(NamedTuple):
    """What one row of ids is. `meant` holds the right ids of its real tokens."""

    names: list[str]
    meant: Array
    objection: Objection | None = None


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
    rows = [_name_row(*each) for each in zip(ids, mask, strict=True)]

    names = [name for name in MEANINGS if any(name in row.names for row in rows)]
    names = [name for name in names if name != "plain"] or ["plain"]
    layout = " and ".join(names)
    found = Diagnosis("convention", "positions", ids.shape[1], 0, f"Valid ids: {layout}.")
    faults = [(at, row.objection) for at, row in enumerate(rows) if row.objection]
    if not faults:
        found = replace(found, layout=layout).noting(*map(MEANINGS.__getitem__, names))
        if attention_mask is None and not mask.all():
            found = found.noting("With no mask given, repeated ids were taken for padding.")
        if ids.min() < 0:
            found = found.noting("Padding has a negative id, which a learned table will refuse.")
        return found
    at, objection = min(faults, key=lambda fault: bool(fault[1].settled_by))
    columns = np.flatnonzero(mask[at, -ids.shape[1] :])
    given, meant = ids[at, columns], rows[at].meant
    found = replace(found, first_wrong=(at, int(columns[np.argmax(given != meant)])))
    return found.despite([objection]).noting(
        f"Row {at} gives its real tokens {listed(given)}. Alone, they would have {listed(meant)}."
    )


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


def _name_row(ids: Array, mask: Array) -> Row:
    is_real, n_cached = mask > 0, len(mask) - len(ids)
    new = is_real[n_cached:]
    columns = np.flatnonzero(new) + n_cached
    given, meant = ids[new], batches.padded_ids(is_real)[columns]
    if not given.size:
        return Row([], meant)
    follows_padding = (meant != columns).any()
    names = ["skipping the padding" if follows_padding else "plain"]
    names += ["continuing a cache"] * bool(n_cached)
    shift = given - meant
    restarts = (given[1:] == 0) | (np.diff(given) == 1)

    if mask.max() > 1:  # the mask numbers the texts that are packed in this row
        meant = batches.packed_ids(mask[is_real])[-len(given) :]
        if (given == meant).all():
            return Row([*names, "packed"], meant)
        if not shift.any():
            evidence = "The ids run on from one packed text into the next."
            return Row([], meant, Objection("texts-not-restarted", evidence, HARMLESS, SETTLE))
    elif not shift.any():
        return Row(names, meant)
    elif follows_padding and (given == columns + (0 if n_cached else ids[0])).all():
        if np.ptp(np.flatnonzero(is_real)) >= is_real.sum():
            evidence = "Padding lies between real tokens, so their offsets are wrong too."
            return Row([], meant, Objection("padding-counted", evidence))
        evidence = "The ids count the padding on the left: harmless with RoPE, wrong with a table."
        return Row([], meant, Objection("padding-counted", evidence, HARMLESS, SETTLE))
    elif n_cached:
        if (given == np.arange(len(given))).all():
            return Row([], meant, Objection("cache-position-lost"))
    elif (shift == 1).all() and len(given) > 1:
        evidence = "The ids count from 1, not from 0."
        return Row([], meant, Objection("wrong-positions", evidence, HARMLESS, SETTLE))
    elif given[0] > 0 and np.ptp(shift) == 0:
        return Row([*names, "continuing a cache"], meant)
    elif given[0] >= 0 and restarts.all() and given.any():
        if np.diff(given).all():
            return Row([*names, "packed"], meant)
        evidence, right_if = "Real tokens repeat the id 0.", "they are packed texts of one token"
        settle = "number the texts in the mask: 1, 1, 2, 3, 3."
        return Row([], meant, Objection("wrong-positions", evidence, right_if, settle))
    return Row([], meant, Objection("wrong-positions"))
