"""What a table or a config settles, in the form in which tables are compared with it."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np

from pe_core import configs, stretching
from pe_core.arguments import Array
from pe_core.check.diagnosis import Diagnosis, number
from pe_core.check.reading.intent import KINDS, Intent, Ladder


@dataclass(frozen=True, eq=False)
class Reference:
    name: str
    traits: dict[str, str]  # as in `Diagnosis`; what is left out is held against no table
    ladder: Ladder | None = None
    table: Array | None = None
    findings: list[str] = field(default_factory=list)  # its own, which a faithful copy shares
    settings: dict[str, Any] = field(default_factory=dict)  # a failing table's report gives these

    def completing(self, meant: Intent) -> Intent:
        """Return what was meant, with what the reference says where the author said nothing."""
        kind = self.traits.get("kind")
        meant = replace(meant, kind=meant.kind or (kind if kind in KINDS else None))
        if self.ladder and meant.base in (None, self.ladder.base):
            return replace(meant, base=self.ladder.base, ladder=self.ladder)
        return meant


def is_config(like: Any) -> bool:
    """Tell a config from a mapping of named arrays, such as {"cos": ..., "sin": ...}."""
    if not isinstance(like, Mapping):
        return isinstance(like, configs.Model)
    return not all(isinstance(each, list) or hasattr(each, "shape") for each in like.values())


def of_table(table: Array, found: Diagnosis) -> Reference:
    names = ("base", "layout", "spacing", "first_position") if found.ladder else ()
    settings = {name: getattr(found, name) for name in names}
    return Reference("the reference", found.traits, found.ladder, table, found.findings, settings)


def of_model(model: configs.Model, length: int | None) -> list[Reference]:
    """Return each of a model's RoPEs in a text of this length; with no length, short and long."""
    if model.scheme in ("unknown", None):
        raise ValueError("Its config does not say what the model does about position.")
    if not model.groups:
        kind = {"sinusoidal": "sinusoid"}.get(model.scheme, model.scheme)
        return [Reference("the config", {"kind": kind})]
    found = []
    for group in model.groups:
        name = "the config" if len(model.groups) == 1 else f"the config's layer {group.layers[0]}"
        past_training = (group.stretch.trained_length or 0) + 1
        for each in [length] if length else [1, past_training][: 1 + group.stretch.follows_length]:
            found.append(_of_rope(name, group, each))
    return found


def _of_rope(name: str, group: configs.Rope, length: int) -> Reference:
    label, frequencies = group.stretch.label, group.as_dict(length)["frequencies"]
    methods = {each.label: method for method, each in stretching.METHODS.items()}
    method = methods.get(label, label) or None
    ladder = Ladder(float(group.base), np.array(frequencies), method, group.stretch.factor)
    traits = {
        "kind": "rope",
        "direction": "counterclockwise",
        "pairing": group.pairing,
        "columns that turn": f"{2 * len(frequencies):,}",
        "scale": f"{group.attention_factor(length):.3g}",
        "base": number(ladder.base),
        "stretching": label or "none",
        "factor": number(ladder.factor),
    }
    return Reference(name, {trait: words for trait, words in traits.items() if words}, ladder)
