"""A model's RoPE in numbers and words, for the page and the command alike."""

from collections import Counter
from itertools import starmap

import numpy as np

from pe_core.arguments import Array
from pe_core.configs.model import Layer, Model, Rope


def unfinished(frequencies: Array, length: int) -> int:
    """Return how many pairs make less than one turn in `length` tokens."""
    return int((frequencies * length < 2 * np.pi).sum())


def layers(rope: Rope) -> str:
    """Return a few words that say which layers these are."""
    if rope.layers is None:
        return "layers not known"
    first, *others = rope.layers
    if rope.layers == tuple(range(first, first + len(rope.layers))):
        return f"layers {first} to {others[-1]}" if others else f"layer {first}"
    listed = ", ".join(map(str, rope.layers[:3])) + (", ..." if len(rope.layers) > 3 else "")
    return f"{len(rope.layers)} layers ({listed})"


def name(rope: Rope) -> str:
    """Return a RoPE's base and pairing."""
    base = "base not known" if rope.base is None else f"base {rope.base:,.10g}"
    return f"{base}, {f'{rope.pairing} pairs' if rope.pairing else 'pairing not known'}"


def windows(model: Model, rope: Rope) -> list[int | None]:
    """Return the window of each layer that has this RoPE, or None where it has none."""
    return [model.layers[layer].window for layer in rope.layers or ()] or [None]


def reach(model: Model, rope: Rope, length: int) -> int:
    """Return the most tokens that a layer with this RoPE sees in a text of this length."""
    return max(min(window or length, length) for window in windows(model, rope))


def turns(model: Model, rope: Rope) -> str:
    """Return a sentence or two on the pairs that never finish a turn in what a layer sees."""

    def share(frequencies: Array, length: int) -> str:
        count, n_pairs = unfinished(frequencies, length), len(frequencies)
        verb = "never finishes" if count == 1 else "never finish"
        return f"{count} of {n_pairs} pairs {verb}" if count else f"all {n_pairs} pairs finish"

    length = model.trained_length or model.advertised_length
    seen, found = windows(model, rope), []
    local = [window for window in seen if window and window < (length or window + 1)]
    if len(local) < len(seen) and length:
        which = "training" if model.trained_length else "advertised"
        opening = "Before stretching, " if rope.stretch.label else ""
        whole = f"{share(rope.unstretched(), length)} a turn in the {which} length, {length:,}"
        found.append(f"{opening}{whole} tokens.".capitalize())
    if local:
        who = "These" if len(local) == len(seen) else f"{len(local)} of these"
        within = share(rope.frequencies(), max(local))
        found.append(f"{who} layers see only {max(local):,} tokens, in which {within} a turn.")
    return " ".join(found) or "The config gives no length."


def columns(rope: Rope) -> str:
    """Return a sentence on how much of a head turns."""
    if rope.width == rope.head:
        return f"All {rope.head} columns of a head turn."
    if rope.head is None:
        return f"Its settings give {rope.width} turning columns."
    return f"{rope.width} of a head's {rope.head} columns turn."


def attention(model: Model) -> str:
    """Return a sentence that counts the layers by how far they see."""

    def part(layer: Layer, count: int) -> str:
        who = "each" if count == len(model.layers) else count
        sees, has = ("sees", "has") if who in ("each", 1) else ("see", "have")
        if layer.attention == "none":
            return f"{who} {has} no softmax attention"
        seen = f"a window of {layer.window:,} tokens" if layer.window else "the whole text"
        return f"{who} {sees} {seen}"

    counts = Counter(layer for layer in model.layers if layer.attention).most_common()
    if not counts:
        return "How far its layers see is not known."
    return f"Of its {len(model.layers)} layers, {' and '.join(starmap(part, counts))}."


def changes(rope: Rope, length: int) -> str:
    """Return a sentence or two on what the stretching does to a text of this length."""
    if not rope.stretch.label:
        return "Nothing is stretched."
    slowing = rope.unstretched() / rope.frequencies(length)
    changed = int((abs(slowing - 1) > 1e-9).sum())
    when = f" at length {length:,}" if rope.stretch.follows_length else ""
    reach = "by" if np.ptp(slowing) < 1e-9 else "by up to"
    effect = f"slows {changed} of {len(slowing)} pairs{when}, {reach} {slowing.max():,.3g} times"
    if slowing.min() < 1 - 1e-9:
        effect = f"changes {changed} of {len(slowing)} pairs{when}, and makes some faster"
    gain = rope.attention_factor(length)
    louder = "" if gain == 1 else f" It multiplies queries and keys by {gain:.3g}."
    method = f"{rope.stretch.label} stretching"
    return f"{method} {effect if changed else f'changes no pair{when}'}.{louder}"


def lines(model: Model, length: int) -> list[str]:
    """Return the whole report, one line a fact."""
    found = [model.summary]
    if model.advertised_length:
        found.append(f"Advertised length: {model.advertised_length:,} tokens.")
    if model.groups:
        found.append(attention(model))
    for rope in model.groups:
        found.append(f"{layers(rope).capitalize()}: {name(rope)}.")
        if not rope.known:
            found.append("  The frequencies are not known.")
            continue
        wavelengths = 2 * np.pi / rope.frequencies(length)
        found += [
            f"  {columns(rope)}",
            f"  Wavelengths run from {wavelengths.min():,.1f} to {wavelengths.max():,.0f} tokens.",
            f"  {turns(model, rope)}",
            f"  {changes(rope, length)}",
        ]
    return found + [f"Note: {note}" for note in model.notes]
