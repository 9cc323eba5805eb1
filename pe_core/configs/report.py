"""A model's RoPE in numbers and words, for the page and the command alike."""

import numpy as np

from pe_core.arguments import Array
from pe_core.configs.model import Model, Rope


def unfinished(frequencies: Array, length: int) -> int:
    """Return how many pairs make less than one turn in `length` tokens."""
    return int((frequencies * length < 2 * np.pi).sum())


def layers(rope: Rope) -> str:
    """Return a few words that say which layers these are."""
    first, *others = rope.layers
    if rope.layers == tuple(range(first, first + len(rope.layers))):
        return f"layers {first} to {others[-1]}" if others else f"layer {first}"
    listed = ", ".join(map(str, rope.layers[:3])) + (", ..." if len(rope.layers) > 3 else "")
    return f"{len(rope.layers)} layers ({listed})"


def turns(model: Model, rope: Rope) -> str:
    """Return a sentence on the pairs that never finish a turn."""
    length = model.trained_length or model.advertised_length
    if length is None:
        return "The config gives no length."
    which = "training" if model.trained_length else "advertised"
    count, n_pairs = unfinished(rope.unstretched(), length), rope.width // 2
    opening = "Before stretching, " if rope.stretch.label else ""
    verb = "never finishes" if count == 1 else "never finish"
    share = f"{count} of {n_pairs} pairs {verb}" if count else f"all {n_pairs} pairs finish"
    return f"{opening}{share} a turn in the {which} length, {length:,} tokens.".capitalize()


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
    for rope in model.groups:
        wavelengths = 2 * np.pi / rope.frequencies(length)
        found += [
            f"{layers(rope).capitalize()}: base {rope.base:,.10g}, {rope.pairing} pairs.",
            f"  Wavelengths run from {wavelengths.min():,.1f} to {wavelengths.max():,.0f} tokens.",
            f"  {turns(model, rope)}",
            f"  {changes(rope, length)}",
        ]
    return found + [f"Note: {note}" for note in model.notes]
