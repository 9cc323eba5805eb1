"""The kind of each of a model's layers, and how far its attention reaches."""

from reprlib import repr as quoted
from typing import Any

from pe_core import arguments
from pe_core.configs.families import FULL, LINEAR, Family, Kind
from pe_core.configs.model import Layer
from pe_core.configs.settings import LENGTH, LONGEST, Settings

MOST_LAYERS = 1000
LISTS = ("layer_types", "layer_rope_theta")  # with these, a config leaves no layer to a pattern
OLD_NAMES = {"mamba": LINEAR, "attention": FULL} | dict.fromkeys(
    ["deepseek_sparse_attention", "qwen_sparse_attention", "minimax_m3_sparse"], "indexed_attention"
)


def kinds(config: Settings, family: Family) -> list[Kind | None]:
    """Return each layer's kind, or None where it is not known."""
    n_layers = config.whole("num_hidden_layers", most=MOST_LAYERS)
    names = _names(config, family, n_layers)
    found = [family.kinds.get(name) or family.kinds.get(OLD_NAMES.get(name, "")) for name in names]
    if None in found and (name := names[found.index(None)]):
        config.warnings.append(f"Layers of the kind {quoted(name)} are not known in this type.")
        config.unknown.add("layers")
    return found


def _names(config: Settings, family: Family, n_layers: int) -> list[str]:
    first, cycle, last = family.order
    if "order" in config.unknown:
        return [""] * n_layers
    if listed := one_a_layer(config, "layer_types", str, "names"):
        # A type that always ends in one kind of layer may overrule the list.
        return listed if not last or listed[-1] in last else [*listed[:-1], ""]
    for setting, by_code in family.codes.items():
        if codes := one_a_layer(config, setting, int, "whole numbers"):
            return [by_code.get(str(code), f"{setting} {code}") for code in codes]
    for setting, (inside, outside) in family.indices.items():
        if (indices := config.of_type(setting, list)) is not None:
            return [inside if layer in indices else outside for layer in range(n_layers)]
    if family.every and isinstance(pattern := config.stated(family.every), str):
        config.warnings.append(f"The {family.every} {quoted(pattern)} is not understood.")
        cycle = ()
    elif family.every and pattern:
        between = [cycle[1]] * (config.whole(family.every, most=MOST_LAYERS) - 1)
        cycle = [*between, cycle[-1]] if cycle[0] == cycle[1] else [cycle[0], *between]
    return repeated(first, cycle, last, n_layers) if cycle else [""] * n_layers


def repeated(first: Any, cycle: Any, last: Any, n_layers: int) -> list[str]:
    """Return the layers that start with `first`, repeat `cycle` and end with `last`.

    >>> "".join(repeated("a", "bc", "d", 7))
    'abcbcbd'
    """
    return [*[*first, *cycle * n_layers][: n_layers - len(last)], *last]


def one_a_layer(config: Settings, name: str, kind: Any, what: str) -> list[Any]:
    """Return a list with an entry for each layer, or an empty one if the config has none."""
    entries, n_layers = config.of_type(name, list) or [], config.whole("num_hidden_layers")
    if entries and (len(entries) < n_layers or not all(isinstance(e, kind) for e in entries)):
        arguments.refuse(name, entries, f"{n_layers} {what}, one for each layer")
    return entries[:n_layers]  # any more are layers that only training uses


def reach(config: Settings, kind: Kind | None) -> Layer:
    """Return how far a layer of this kind looks."""
    if kind is None or "windows" in config.unknown:
        return Layer(None)
    if not kind.attends:
        return Layer("none")
    # A window that is null or 0 is switched off, where one that is left out has a default.
    if kind.window and config.given.get(kind.window, True) and config.get(kind.window):
        window = config.whole(kind.window)
        if window < config.whole(LENGTH, LONGEST):
            return Layer("local", window)
    return Layer("global")
