"""Which layers of a RoPE model turn, and how."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace
from reprlib import repr as quoted
from typing import Any

from pe_core import arguments
from pe_core.configs import layers, scaling
from pe_core.configs.families import Family, Kind
from pe_core.configs.model import Rope, Stretch
from pe_core.configs.settings import Config, Settings

WIDEST_HEAD, MOST_ROPES = 2048, 8


def groups(config: Settings, family: Family, kinds: Sequence[Kind | None]) -> tuple[Rope, ...]:
    """Return each different RoPE of the model, with the layers that use it."""
    turning, is_placed = _turning(config, family, kinds), "layers" not in config.unknown
    places = defaultdict[Rope | None, set[int]](set)
    if None in kinds:  # then any of the type's kinds may be in any layer
        for kind in family.kinds.values():
            places[_rope(config, family, kind, 0) if kind.turns else None] |= {*turning}
        is_placed &= len(places) == 1
    else:
        alike = defaultdict(list)  # a RoPE is worked out once for all layers with its settings
        for layer, kind in turning.items():
            alike[id(kind), str(_own_settings(config, kind, layer))].append(layer)
        if len(alike) > MOST_ROPES:
            raise ValueError(f"The layers must have at most {MOST_ROPES} different settings.")
        for first, *others in alike.values():
            places[_rope(config, family, turning[first], first)] |= {first, *others}
    return tuple(
        replace(rope, layers=tuple(sorted(at))) if is_placed else rope
        for rope, at in places.items()
        if rope
    )


def _turning(config: Settings, family: Family, kinds: Sequence[Kind | None]) -> dict[int, Any]:
    """Return the kind of each layer that does not leave RoPE out."""
    flags = [kind is None or kind.turns for kind in kinds]
    if "no_rope_layer_interval" in family.tried:
        every = config.whole("no_rope_layer_interval", len(kinds) + 1)
        flags = [(layer + 1) % every > 0 for layer in range(len(kinds))]
    for name in {"no_rope_layers", "layer_rope_theta"} & {*family.tried}:  # in both, 0 is no RoPE
        flags = layers.one_a_layer(config, name, int | float, "numbers") or flags
    return {layer: kind for layer, kind in enumerate(kinds) if flags[layer]}


def _own_settings(config: Settings, kind: Kind, layer: int) -> Config:
    """Return a layer's entries in settings that are lists, and its head's width if it has one."""
    own = {
        name: layers.one_a_layer(config, name, int | float, "numbers")[layer]
        for name in (*kind.bases, *kind.shares)
        if config.given.get(name) and isinstance(config.given[name], list)
    }
    by_layer = config.of_type("per_layer_config", dict) or {}
    for entry in (by_layer.get(f"{layer:0{digits}}") for digits in (1, 2, 3)):
        if isinstance(entry, dict) and "head_dim" in entry:
            return own | {"head_dim": entry["head_dim"]}
    return own


def _block(config: Settings, kind: Kind) -> Config | None:
    """Return the RoPE settings of one kind of layer, from the old spelling or the new."""
    if not (kind.scaled or kind.block or kind.bases):
        return {}  # its code has them built in
    old = (config.of_type("rope_scaling", dict) if kind.scaled else None) or {}
    if kind.yarn_gain and "yarn" in old.values():
        old = {"attention_factor": kind.yarn_gain} | old
    new = config.of_type("rope_parameters", dict) or {}
    is_nested = any(isinstance(value, dict) for value in new.values())
    if not (old or new) and (kind.default_block or {}).get("rope_type", "default") != "default":
        config.filled["rope_parameters"] = None
    if kind.block is None:
        if old and new not in ({}, old):
            config.warnings.append("As in transformers, rope_scaling replaces rope_parameters.")
        if is_nested and not old:
            arguments.refuse("rope_parameters", new, "one block for all layers in this model type")
        return old or new or kind.default_block
    if new and not is_nested:
        config.warnings.append(f"rope_parameters has no entry for {quoted(kind.block)} layers.")
        config.unknown.add("frequencies")
    own = Settings(new).of_type(kind.block, dict) if kind.block in new else kind.default_block
    # transformers looks for `truncate` outside these blocks, so one inside has no effect.
    return None if own is None else {k: v for k, v in {**own, **old}.items() if k != "truncate"}


def _rope(config: Settings, family: Family, kind: Kind, layer: int) -> Rope | None:
    """Return the RoPE of a layer of this kind, or None if it has no attention or a null block."""
    if not kind.attends or (block := _block(config, kind)) is None:
        return None
    own, rope = Settings(_own_settings(config, kind, layer)), Settings(block, parent=config)

    def nearest(name: str, outer: Sequence[str], most: float) -> float:
        """Take the layer's entry in a list, then the block's value, then the config's."""
        places = [*((own, key) for key in outer), (rope, name), *((config, key) for key in outer)]
        if stated := [(place, key) for place, key in places if place.stated(key) is not None]:
            place, key = stated[0]
            return place.number(key, most=most)
        if name == "rope_theta" and name in kind.defaults:
            config.filled[f"{outer[-1] if outer else name} = {kind.defaults[name]}"] = None
        return Settings({}, kind.defaults).number(name, 1 if most == 1 else None, most=most)

    base = nearest("rope_theta", kind.bases, 1e15)
    if base <= 1:
        arguments.refuse("rope_theta", base, "above 1")
    share = nearest("partial_rotary_factor", kind.shares, 1)
    agreeing = {share: ("rotary_factor", "rotary_pct"), base: ("theta", "base")}
    for value, endings in agreeing.items():  # another spelling of the same value changes nothing
        config.read |= {k for k, v in config.given.items() if v == value and k.endswith(endings)}
    stretch = scaling.stretch(rope, config, family)

    head = _head_width(config, kind, own)
    width, still_pairs = int(head * share), 0
    if rope.get("rope_type") == "proportional":
        width -= width % 2
        still_pairs = (head - width) // 2
    elif kind.width and config.get(kind.width):
        width = config.whole(kind.width, most=head)
    elif share < 1 and not kind.partial:
        config.warnings.append(
            "transformers' code for this model type turns the whole head. It ignores "
            "partial_rotary_factor, or fails on it if there is a scaling."
        )
        width = width if stretch and stretch.label else head
    if width < 2 or width % 2:
        arguments.refuse("The number of a head's columns that turn", width, "even and above 0")
    found = Rope(None, family.pairing, width, base, stretch or Stretch(), still_pairs, head)
    found.frequencies()  # so that the rule refuses what it cannot use now, and not in a picture
    return replace(found, known=stretch is not None)


def _head_width(config: Settings, kind: Kind, own: Settings) -> int:
    if kind.head == "qk_nope_head_dim":  # DeepSeek's attention keeps columns apart for position
        parts = (kind.head, "qk_rope_head_dim")
        return sum(config.whole(name, most=WIDEST_HEAD) for name in parts if config.get(name))
    if "head_dim" in own.given:
        return own.whole("head_dim", most=WIDEST_HEAD)
    name = "head_dim" if kind.head and "per_layer_config" in config.given else kind.head
    if name and config.get(name) is not None:
        return config.whole(name, most=WIDEST_HEAD)
    head = config.whole("hidden_size") // config.whole("num_attention_heads")
    if not 1 <= head <= WIDEST_HEAD:
        arguments.refuse("hidden_size / num_attention_heads", head, f"from 1 to {WIDEST_HEAD:,}")
    return head
