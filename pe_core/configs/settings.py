"""Look a setting up under any of its spellings, check it, and remember what had to be filled in."""

import re
from collections.abc import Mapping
from reprlib import repr as quoted  # short, and with no control characters
from typing import Any

from pe_core import arguments
from pe_core.configs import families
from pe_core.configs.families import EMPTY

Config = Mapping[str, Any]

SPELLINGS = {
    "hidden_size": ("n_embd", "n_embed", "d_model"),
    "num_attention_heads": ("n_head", "n_heads", "num_heads"),
    "num_hidden_layers": ("n_layer", "n_layers", "num_layers"),
    "max_position_embeddings": ("n_positions", "max_seq_len", "max_target_positions"),
    "head_dim": ("kv_channels",),
    "layer_types": ("layers_block_type",),
    "rope_type": ("type",),
}
# A key like these that nobody read may change the answer, so it is reported.
ABOUT_POSITION = r"(?<![a-z])rope|rotary|alibi|ntk|position_embedding_type|nope"
KEPT = re.compile(
    rf"{ABOUT_POSITION}|model_type|auto_map|head_dim$|layer_types|sliding_window(_pattern)?$"
    r"|full_att|global_attn|original_max_pos|relative_attention|sinusoidal|per_layer_config"
    r"|position_biased"
)
NESTS = ("text_config", "llm_config", "language_config", "thinker_config")
LENGTH, LONGEST = "max_position_embeddings", 10**9  # in tokens


def position_settings(config: Config) -> dict[str, Any]:
    """Return the few settings that bear on position: those of the text model, if there are several.

    >>> position_settings({"model_type": "llava", "text_config": {"rope_theta": 5, "bias": 9}})
    {'model_type': 'llava', 'text_config': {'rope_theta': 5}}
    """
    if not isinstance(config, Mapping):
        arguments.refuse("config", config, 'a JSON object, such as {"model_type": "llama"}')
    for nest in NESTS:
        if config.get(nest):
            return {"model_type": config.get("model_type"), nest: position_settings(config[nest])}
    named = {*families.settings(), *SPELLINGS}.union(*SPELLINGS.values())
    kept = {key: value for key, value in config.items() if key in named or KEPT.search(str(key))}
    attention = config.get("attn_config")  # where MPT and DBRX keep theirs
    if "auto_map" in kept:
        kept["auto_map"] = bool(kept["auto_map"])
    return (position_settings(attention) if attention else {}) | kept


class Settings:
    """One JSON object of a config, over the defaults that transformers has for it."""

    def __init__(self, given: Config, defaults: Config = EMPTY, parent: Settings | None = None):
        self.given, self.defaults = given, defaults
        self.read: set[str] = set()
        self.has_own_code = False  # code other than transformers' may read any setting
        self.filled: dict[str, None] = parent.filled if parent else {}  # in order, once each
        self.notes: list[str] = parent.notes if parent else []
        self.warnings: list[str] = parent.warnings if parent else []
        # Of order, windows, layers, pairing, head and frequencies: the facts that are not settled.
        self.unknown: set[str] = parent.unknown if parent else set()

    def stated(self, name: str) -> Any:
        """Return what the config itself says, or None."""
        spellings = (name, *SPELLINGS.get(name, ()))
        self.read.update(spellings)
        found = {key: self.given[key] for key in spellings if self.given.get(key) is not None}
        first = next(iter(found.values()), None)
        if any(value != first for value in found.values()):
            self.warnings.append(f"{' and '.join(found)} disagree, so {quoted(first)} is used.")
        return first

    def get(self, name: str, otherwise: Any = None) -> Any:
        """Return what the config says, or else the model type's default, or else `otherwise`."""
        value = self.stated(name)
        if value is None and name in self.defaults:
            value = self.defaults[name]
            self.filled[f"{name} = {value}"] = None
        return otherwise if value is None else value

    def number(self, name: str, otherwise: Any = None, *, most: float = 1e15) -> float:
        """Return a number above 0. With no default and no `otherwise`, it must be there."""
        value = self._required(name, otherwise)
        if type(value) is bool or not isinstance(value, int | float) or not 1e-6 <= value <= most:
            arguments.refuse(name, value, f"a number from 1e-06 to {most:g}")
        return value

    def whole(self, name: str, otherwise: int | None = None, *, most: int = LONGEST) -> int:
        """Return a whole number above 0. With no default and no `otherwise`, it must be there."""
        value = self._required(name, otherwise)
        if type(value) not in (int, float) or not 1 <= value <= most or value % 1:
            arguments.refuse(name, value, f"a whole number from 1 to {most:,}")
        return int(value)

    def of_type(self, name: str, kind: type) -> Any:
        """Return text, a truth value, a list or an object; or None if there is none."""
        value = self.get(name)
        if value is not None and not isinstance(value, kind):
            words = {str: "text", bool: "true or false", list: "a list", dict: "an object"}
            arguments.refuse(name, value, words[kind])
        return value

    def unread(self, pattern: str = ABOUT_POSITION) -> list[str]:
        """Return each setting that is switched on, and that nothing has looked up."""
        switched_on = (key for key, value in self.given.items() if value)
        return [key for key in switched_on if key not in self.read and re.search(pattern, str(key))]

    def report(self, unread: list[str], *, is_decisive: bool) -> None:
        """Warn of settings that are not understood. They may be ones that the model's code uses."""
        effect = "" if is_decisive else ", and transformers ignores it"
        self.warnings += [f"The setting {quoted(key)} is not understood{effect}." for key in unread]
        if unread and is_decisive:
            self.unknown.add("frequencies")

    def _required(self, name: str, otherwise: Any) -> Any:
        value = self.get(name, otherwise)
        if value is None:
            raise ValueError(f"The config must give {name}: no default for it is known.")
        return value
