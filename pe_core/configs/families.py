"""What a model type's code does that its config does not say.

families.json is generated, from running transformers' models: see docs/real-models.md.
"""

import json
from collections.abc import Mapping, Sequence
from functools import cache
from pathlib import Path
from typing import Any, NamedTuple

FULL, SLIDING, LINEAR = "full_attention", "sliding_attention", "linear_attention"
FILE = Path(__file__).with_name("families.json")
EMPTY: Mapping[str, Any] = frozendict()


class Kind(NamedTuple):
    """One kind of layer. A field that holds text names the setting that its code reads."""

    attends: bool = True
    turns: bool = True
    window: str | None = None
    head: str | None = "head_dim"
    width: str | None = None  # of the part of a head that turns
    partial: bool = False  # whether its code can turn just a share of each head
    shares: Sequence[str] = ()
    bases: Sequence[str] = ("rope_theta",)
    block: str | None = None  # its entry in rope_parameters, if that has several
    scaled: bool = True  # whether rope_scaling reaches it
    yarn_gain: float | None = None  # the attention_factor of a YaRN in rope_scaling, if it is fixed
    defaults: Mapping[str, Any] = EMPTY  # rope_theta and partial_rotary_factor
    # Stands while the config has no block of its own. None is no RoPE.
    default_block: Mapping[str, Any] | None = EMPTY


class Family(NamedTuple):
    scheme: str = "rope"
    pairing: str | None = "half-split"
    kinds: Mapping[str, Kind] = frozendict({FULL: Kind()})
    # With no layer_types: the first layers, those that then repeat, and the last.
    order: Sequence[Sequence[str]] = ((), (FULL,), ())
    every: str | None = None  # the setting that holds the length of what repeats
    codes: Mapping[str, Mapping[str, str]] = EMPTY  # settings with a code for each layer's kind
    indices: Mapping[str, Sequence[str]] = EMPTY  # settings that list layers: their kind, the rest
    defaults: Mapping[str, Any] = EMPTY
    tried: Sequence[str] = ()  # settings of its own, each of which was measured with another value
    # For a setting or a kind of scaling: the facts on which the reader then differs from
    # transformers. Those under "" hold for every config.
    unsettled: Mapping[str, Sequence[str]] = EMPTY


@cache
def table() -> dict[str, Any]:
    """Return each known type's entry. That of a model with several parts names its text part."""
    return json.loads(FILE.read_bytes())


@cache
def settings() -> frozenset[str]:
    """Return the name of every setting that was tried in some type."""
    return frozenset(name for entry in table().values() for name in entry.get("tried", ()))


def text_type(outer: str, inner: str | None, *, is_nested: bool) -> str:
    """Return the type of a model's text part, given the type that this part states, if any.

    Older configs keep that part's settings at the top.

    >>> text_type("qwen2_vl", None, is_nested=False), text_type("llava", "qwen2", is_nested=True)
    ('qwen2_vl_text', 'qwen2')
    """
    entry = table().get(outer, {})
    if inner:
        return entry.get("renames", {}).get(inner, inner)
    return entry.get("text_type", outer) if is_nested or entry.get("flat") else outer


def find(model_type: str, config: Mapping[str, Any]) -> Family | None:
    """Return a type's family, which a switch in the config may change. None if it is not known."""
    entry = table().get(model_type)
    if entry is None or "text_type" in entry:
        return None
    for switch in entry.get("switches", ()):
        if all(config.get(name, ...) == value for name, value in switch["when"].items()):
            return from_entry(switch)
    return from_entry(entry)


def from_entry(entry: Mapping[str, Any]) -> Family:
    """Return the family that an entry of families.json describes."""
    fields = {name: entry[name] for name in Family._fields if name in entry}
    if "kinds" in entry:
        fields["kinds"] = {name: Kind(**kind) for name, kind in entry["kinds"].items()}
    return Family(**fields)
