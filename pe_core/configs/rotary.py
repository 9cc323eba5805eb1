"""Which layers of a RoPE model turn, and how."""

from collections import defaultdict
from dataclasses import replace
from typing import Any

from pe_core import arguments
from pe_core.configs import scaling
from pe_core.configs.families import FULL, NEOX_NAMES, NEW_NAMES, NO_ATTENTION, SLIDING, Family
from pe_core.configs.model import Rope
from pe_core.configs.settings import Settings, quoted

MOST_LAYERS, WIDEST_HEAD, MOST_KINDS = 1000, 2048, 8


def groups(config: Settings, family: Family) -> tuple[Rope, ...]:
    """Return each different RoPE of the model, with the layers that use it."""
    by_kind = defaultdict(list)
    for layer, kind in _turning_layers(config, family).items():
        by_kind[kind].append(layer)
    if len(by_kind) > MOST_KINDS:
        arguments.refuse("layer_types", list(by_kind), f"of at most {MOST_KINDS} kinds")
    found: list[Rope] = []
    for kind, layers in by_kind.items():
        block = _block(config, family, kind)
        if block is not None:
            rope = _rope(config, family, block, kind, layers)
            alike = [other for other in found if replace(other, layers=rope.layers) == rope]
            layers += [layer for other in alike for layer in other.layers]
            found = [other for other in found if other not in alike]
            found.append(replace(rope, layers=tuple(sorted(layers))))
    return tuple(sorted(found, key=lambda rope: rope.layers))


def _turning_layers(config: Settings, family: Family) -> dict[int, str]:
    """Return the kind of each layer that has attention, and does not leave RoPE out."""
    n_layers = config.whole("num_hidden_layers", most=MOST_LAYERS)
    kinds = _one_a_layer(config, "layer_types", n_layers, str)
    if not kinds and (pattern := family.pattern):
        n = config.whole(pattern.setting, pattern.n)
        counted = range(pattern.counts_from, n_layers + pattern.counts_from)
        kinds = [pattern.between if count % n else FULL for count in counted]
    elif not kinds:
        attending = config.of_type("full_attn_idxs", list) or range(n_layers)
        kinds = [FULL if layer in attending else "conv" for layer in range(n_layers)]

    turns = _one_a_layer(config, "no_rope_layers", n_layers, int)  # 1 turns, despite the name
    every = config.whole("no_rope_layer_interval", n_layers + 1)
    turns = turns or [(layer + 1) % every for layer in range(n_layers)]
    windowless = config.given.get("sliding_window", True) is None
    skipped = NO_ATTENTION if family.turns_full or windowless else (*NO_ATTENTION, FULL)
    return {layer: kind for layer, kind in enumerate(kinds) if turns[layer] and kind not in skipped}


def _one_a_layer(config: Settings, name: str, n_layers: int, kind: type) -> list[Any]:
    entries = config.of_type(name, list) or []
    if entries and (len(entries) != n_layers or not all(isinstance(e, kind) for e in entries)):
        what = "names" if kind is str else "zeros and ones"
        arguments.refuse(name, entries, f"{n_layers} {what}, one for each layer")
    return entries


def _block(config: Settings, family: Family, kind: str) -> dict[str, Any] | None:
    """Return the RoPE settings of one kind of layer, from the old spelling or the new."""
    if family.fixed:
        return {}
    old = config.of_type("rope_scaling", dict)
    if old and not family.bases:
        if config.stated("rope_parameters") not in (None, old):
            config.warnings.append("As in transformers, rope_scaling replaces rope_parameters.")
        new = old
    else:
        new = config.of_type("rope_parameters", dict) or {}
    by_kind = any(isinstance(value, dict) for value in new.values())
    if family.bases:
        if new and not by_kind:
            config.warnings.append("rope_parameters is ignored: it must name each kind of layer.")
        own = Settings(new, {}).of_type(kind, dict) or {"rope_type": "default"}
        return own | old if old and (kind == FULL or family.scales_sliding) else own
    if by_kind and kind not in new:
        raise ValueError(f"rope_parameters has no entry for {quoted(kind)} layers.")
    return Settings(new, {}).of_type(kind, dict) if by_kind else new


def _rope(
    config: Settings, family: Family, block: dict[str, Any], kind: str, layers: list[int]
) -> Rope:
    rope = Settings(block, {}, config)

    def nearest(name: str, outer_name: str, otherwise: float | None, most: float) -> float:
        config.stated(outer_name)  # the block's own value outranks it, so it is not unknown
        if rope.stated(name) is None:
            return config.number(outer_name, otherwise, most=most)
        return rope.number(name, most=most)

    base_name = family.bases[kind == SLIDING] if family.bases else family.names[0]
    base = 10_000 if family.fixed else nearest("rope_theta", base_name, None, 1e15)
    if base <= 1:
        arguments.refuse(base_name, base, "above 1")
    share = nearest("partial_rotary_factor", family.names[1], 1, 1)
    for name, value in zip(NEW_NAMES + NEOX_NAMES, (base, share) * 2, strict=True):
        if config.given.get(name) == value:  # said twice, in two spellings
            config.read.add(name)
    stretch = scaling.stretch(rope, config)

    head = _head_width(config, kind, layers[0])
    width, still_pairs = int(head * share), 0
    if rope.get("rope_type") == "proportional":
        width -= width % 2
        still_pairs = (head - width) // 2
    elif family.partial and config.get("rotary_dim"):
        width = config.whole("rotary_dim", most=head)
    elif share < 1 and not family.partial:
        config.warnings.append(
            "transformers' code for this model type turns the whole head. It ignores "
            "partial_rotary_factor, or fails on it if there is a scaling."
        )
        width = width if stretch.label else head
    if width < 2 or width % 2:
        arguments.refuse("The number of a head's columns that turn", width, "even and above 0")
    if width < head:
        config.notes.append(f"{width} of each head's {head} columns turn. The others do not.")

    pairing = family.pairing
    if "rope_interleave" in config.defaults:
        pairing = "interleaved" if config.of_type("rope_interleave", bool) else "half-split"
    found = Rope(tuple(layers), pairing, width, base, stretch, still_pairs)
    found.frequencies()  # so that the rule refuses what it cannot use now, and not in a picture
    return found


def _head_width(config: Settings, kind: str, layer: int) -> int:
    if config.get("qk_rope_head_dim"):  # DeepSeek's attention keeps columns apart for position
        if config.stated("head_dim") not in (None, config.get("qk_rope_head_dim")):
            config.warnings.append("head_dim and qk_rope_head_dim disagree. The second is used.")
        return config.whole("qk_rope_head_dim", most=WIDEST_HEAD)
    by_layer = config.of_type("per_layer_config", dict) or {}
    for number, own in by_layer.items():
        if str(number).zfill(4) == f"{layer:04}" and isinstance(own, dict) and "head_dim" in own:
            return Settings(own, {}).whole("head_dim", most=WIDEST_HEAD)
    if kind == FULL and not by_layer and config.get("global_head_dim"):
        return config.whole("global_head_dim", most=WIDEST_HEAD)
    if config.get("head_dim") is not None:
        return config.whole("head_dim", most=WIDEST_HEAD)
    head = config.whole("hidden_size") // config.whole("num_attention_heads")
    if not 1 <= head <= WIDEST_HEAD:
        arguments.refuse("hidden_size / num_attention_heads", head, f"from 1 to {WIDEST_HEAD:,}")
    return head
