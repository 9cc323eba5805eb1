"""Tell from an array's shape and numbers which kind of encoding it is, and name it."""

from dataclasses import replace

import numpy as np

from pe_core.arguments import Array
from pe_core.check.diagnosis import Diagnosis, Objection
from pe_core.check.measuring.views import View
from pe_core.check.naming import biases, buckets, equal_rows, grids, partial_matches, waves
from pe_core.check.reading import arrays
from pe_core.check.reading.intent import MAX_POSITIONS, MAX_WIDTH, Intent


def identify(array: Array, meant: Intent) -> Diagnosis:
    """Name an array, and object if its kind or shape is not the one that was meant."""
    with np.errstate(all="ignore"):  # NaN marks what could not be measured
        found, shapes = _identify(array, meant)
    if found.verdict == "unknown" or meant.kind not in (None, found.kind):
        found = _with_limit(found, array, meant)
    shapes += [found.grid] if found.grid else []
    objections = []
    if meant.kind and found.kind not in (meant.kind, None) and found.verdict != "unknown":
        objections.append(Objection("wrong-kind", f"It is {found.kind}, not {meant.kind}."))
    if meant.shape:
        seen, whole = ("{:,}x{:,}".format(*each) for each in (shapes[0], meant.shape))
        if meant.corner and any(np.less_equal(each, meant.shape).all() for each in shapes):
            found = found.noting(f"Only a corner was seen: {seen} of {whole}.")
        elif meant.shape not in shapes and meant.shape[::-1] == found.grid and array.ndim == 2:
            objections.append(_exchanged(*meant.shape))
        elif meant.shape not in shapes:
            seen += " or {}x{} patches".format(*found.grid) if found.grid else ""
            objections.append(Objection("wrong-shape", f"It is {seen}, not {whole}."))
    return found.despite(objections)


def _exchanged(height: int, width: int) -> Objection:
    read = f"In order, its rows are a grid of {width} by {height}, not {height} by {width}."
    return Objection("patches-out-of-order", read)


Identified = tuple[Diagnosis, list[tuple[int, ...]]]  # and the shapes that describe it


def _identify(array: Array, meant: Intent) -> Identified:
    if array.size // array.shape[-1] > MAX_POSITIONS or array.shape[-1] > MAX_POSITIONS:
        return Diagnosis("unknown", None, array.shape[-2], array.shape[-1], ""), [array.shape[-2:]]
    if array.dtype.kind == "c":
        arrays.require_finite(array)
        return _two_caches(array, meant)
    is_list = array.ndim == 2 and 1 in array.shape
    shapes = [array.shape[-2:], array.shape[::-1]] if is_list else [array.shape[-2:]]
    for other in (biases, buckets):
        if (found := other.diagnose(array, meant)) is not None:
            return found, shapes
    arrays.require_finite(array)
    if is_list and len(array) > 1:  # a file has one frequency on each line
        found = _flat(array.T, meant)
        if found.verdict == "unknown":
            found = partial_matches.unknown(View(array, meant, "table"), [])
        return found, shapes
    if array.ndim == 2:
        return _flat(array, meant), shapes
    return _stacked(array, meant)


def _flat(table: Array, meant: Intent) -> Diagnosis:
    if not meant.corner and (found := grids.of_flat(table, meant)) is not None:
        return found
    if len(table) < 2 or not equal_rows.is_constant(table, 0) or meant.positions is not None:
        return waves.diagnose(table, meant)
    return equal_rows.of_rows(table, meant)


def _with_limit(found: Diagnosis, array: Array, meant: Intent) -> Diagnosis:
    """Say so if the table has no name because it is past a limit."""
    width = array.shape[-1]
    limits = [("rows", array.size // width, MAX_POSITIONS), ("columns", width, MAX_WIDTH)]
    if meant.kind == "alibi" and (array.ndim == 3 or 1 in array.shape):
        limits += [("heads", len(array) if array.ndim == 3 else array.size, biases.MAX_HEADS)]
    if meant.kind == "t5":
        limits += [("buckets", int(array.real.max()) + 1, 2 * buckets.MAX_BUCKETS)]
    for what, count, limit in limits:
        if count > limit:
            past = f"It has {count:,} {what}, and the limit is {limit:,}. Check a smaller table."
            return Diagnosis("unknown", None, found.n_pos, found.d_model, past, scores=found.scores)
    return found


def _stacked(array: Array, meant: Intent) -> Identified:
    """Diagnose three axes or more: a batch, RoPE's two caches or a grid."""
    if array.ndim == 3 and (found := grids.of_one_axis(array, meant)) is not None:
        return found, [(found.n_pos, found.d_model)]
    last = array.ndim - 1
    copies = [axis for axis in range(last) if equal_rows.is_constant(array, axis)]
    if len(copies) == last:  # every row is alike, and the longest axis is position
        copies.remove(int(np.argmax(array.shape[:-1])))
    if copies:
        return _batch(array, copies, meant)
    if array.shape[-2:] == (2, 2) and np.array_equal(array[..., 0, 1], -array[..., 1, 0]):
        same = np.array_equal(array[..., 0, 0], array[..., 1, 1])
        array = array[..., 0] if same else array  # a rotation matrix's first column is (cos, sin)
    if array.shape[-1] == 2:
        return _two_caches(_joined(array, -1), meant)
    if array.ndim == 3:
        for patches in (array, np.moveaxis(array, 0, -1)):  # channels last, or first
            if (found := grids.diagnose(patches, meant)) is not None:
                return found, [(found.n_pos, found.d_model)]
            flat = grids.of_flat(patches.reshape(-1, patches.shape[-1]), meant)
            if flat is not None and flat.grid == patches.shape[1::-1]:
                found = replace(flat, grid=patches.shape[:2])
                return found.despite([_exchanged(*patches.shape[:2])]), [(flat.n_pos, flat.d_model)]
    # Items with positions of their own, as padding gives them, are one long table.
    items = array.swapaxes(0, 1) if array.ndim == 3 and len(array) > array.shape[1] else array
    both = _two_caches(_joined(array, array.shape.index(2)), meant) if 2 in array.shape else None
    if both and both[0].verdict != "unknown":
        return both
    found = waves.diagnose(items.reshape(-1, array.shape[-1]), meant)
    if both and found.verdict == "unknown":
        return both
    note = f"The batch {array.shape} was read as one table, item after item."
    return found.noting(note), [items.shape[-2:], (found.n_pos, found.d_model)]


def _batch(array: Array, copies: list[int], meant: Intent) -> Identified:
    item = array[tuple(0 if axis in copies else slice(None) for axis in range(array.ndim))]
    found, shapes = _identify(item, meant)
    n_items = max(array.shape[axis] for axis in copies)
    found = found.noting(f"The shape {array.shape} is a batch of equal tables.")
    if item.ndim > 2 or n_items <= len(item) or found.verdict == "unknown":
        return found, shapes
    n_pos, width = item.shape
    if meant.shape == (n_items, width) and not meant.corner:
        found = found.despite([Objection("same-row-repeated")])
    elif not meant.shape and meant.positions is None:
        axes = f"The rows change along the axis of {n_pos:,}, and not along that of {n_items:,}."
        right_if = f"this is a batch of {n_items:,} with only {n_pos:,} positions"
        settle = f'give shape="{n_pos}x{width}" or shape="{n_items}x{width}".'
        found = found.despite([Objection("same-row-repeated", axes, right_if, settle)])
    return found, [*shapes, (n_items, width)]


def _joined(array: Array, axis: int) -> Array:
    first, second = np.moveaxis(array, axis, 0)
    return arrays.as_complex(first, second, in_order=False)


def _two_caches(both: Array, meant: Intent) -> Identified:
    """Diagnose cos + i sin: (..., n_pos, width)."""
    while both.ndim > 2 and equal_rows.is_constant(both, 0):
        both = both[0]
    both = both.reshape(-1, both.shape[-1])
    found = waves.diagnose(np.hstack([both.real, both.imag]), meant, form="cos and sin")
    if order := both.dtype.metadata and both.dtype.metadata.get(arrays.ORDER):
        found = replace(found, traits=found.traits | {arrays.ORDER: order})
        if found.ok and order.startswith("sin"):
            found = found.noting("The sines come first.")
    return found, [both.shape, (len(both), 2 * both.shape[1])]
