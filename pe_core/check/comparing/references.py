"""What a table or a config settles, in the form in which tables are compared with it."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from pe_core import configs, stretching
from pe_core.arguments import Array
from pe_core.check.diagnosis import Diagnosis, number
from pe_core.check.reading.intent import KINDS, Intent, Ladder
from pe_core.configs.settings import Settings, position_settings

BIASES = {
    "alibi": {"heads": "num_attention_heads"},
    "t5": {
        "buckets": "relative_attention_num_buckets",
        "largest distance": "relative_attention_max_distance",
    },
}


@dataclass(frozen=True, eq=False)
class Reference:
    name: str
    traits: dict[str, str]  # as in `Diagnosis`; what is left out is held against no table
    ladder: Ladder | None = None
    table: Array | None = None
    found: Diagnosis | None = None  # the table's own

    @property
    def is_config(self) -> bool:
        return self.found is None

    def completing(self, meant: Intent) -> Intent:
        """Return what was meant, with what the reference says where the author said nothing."""
        kind = self.traits.get("kind")
        meant = replace(meant, kind=meant.kind or (kind if kind in KINDS else None))
        if self.ladder and meant.base in (None, self.ladder.base):
            return replace(meant, base=self.ladder.base, ladder=self.ladder)
        return meant


def is_config(like: Any) -> bool:
    """Tell a config, parsed or as transformers holds it, from a table or named arrays."""
    if not isinstance(like, Mapping):
        return hasattr(like, "model_type") and hasattr(like, "to_dict")
    return not all(isinstance(each, list) or hasattr(each, "shape") for each in like.values())


def settings_of(config: Any) -> dict[str, Any]:
    """Return a config's position settings, for `configs.describe`."""
    return position_settings(config if isinstance(config, Mapping) else config.to_dict())


def of_config(config: Mapping[str, Any], length: int | None) -> list[Reference]:
    """Return each of a model's RoPEs in a text of this length; with no length, short and long."""
    model = configs.describe(config)
    if model.scheme == "unknown":
        raise ValueError("Its config does not say what the model does about position.")
    found = []
    for group in model.known_groups:
        several = len(model.groups) > 1 and group.layers
        name = f"the config's layer {several[0]}" if several else "the config"
        past_training = (group.stretch.trained_length or 0) + 1
        for each in [length] if length else [1, past_training][: 1 + group.stretch.follows_length]:
            found.append(_of_rope(name, group, each))
    if not model.groups or len(model.known_groups) < len(model.groups):
        kind = {"sinusoidal": "sinusoid"}.get(model.scheme, model.scheme)
        traits = {"kind": kind}
        for trait, key in BIASES.get(kind, {}).items():
            if isinstance(value := Settings(config, {}).stated(key), int):
                traits[trait] = f"{value:,}"
        found.append(Reference("the config", traits))
    return found


def _of_rope(name: str, group: configs.Rope, length: int) -> Reference:
    label, frequencies = group.stretch.label, group.as_dict(length)["frequencies"]
    methods = {each.label: method for method, each in stretching.METHODS.items()}
    method = methods.get(label, label) or None
    ladder = Ladder(float(group.base or 0), np.array(frequencies), method, group.stretch.factor)
    traits = {
        "kind": "rope",
        "direction": "counterclockwise",
        "pairing": group.pairing,
        "columns that turn": f"{2 * len(frequencies):,}",
        "scale": f"{group.attention_factor(length):.4g}",
        "base": number(ladder.base),
        "stretching": label or "none",
        "factor": number(ladder.factor),
    }
    return Reference(name, {trait: words for trait, words in traits.items() if words}, ladder)
