"""Compare pe_core.configs with transformers: python -m scripts.compare_configs [TYPE ...]

For each model type that the reader knows, and each variant of its config, this runs a small model
with random weights and measures which layers turn, and how. Nothing is downloaded. It exits with 1
if the reader disagrees and gave no warning.
"""

import argparse
import json
import sys
import warnings
from collections import Counter
from pathlib import Path
from typing import Any

import numpy as np
import transformers

from pe_core import configs
from pe_core.configs import families
from scripts import probe

CASES_FILE = Path(__file__).parent.parent / "tests" / "data" / "measured_configs.json"
SIZES = {
    "hidden_size": 128,
    "num_attention_heads": 4,
    "num_key_value_heads": 4,
    "num_hidden_layers": 6,
    "max_position_embeddings": 8192,
}
OLD = {"original_max_position_embeddings": 1024}
YARN = {"rope_type": "yarn", "factor": 8.0, **OLD}
VARIANTS: dict[str, dict[str, Any]] = {
    "bare": {},
    "base": {"rope_theta": 250_000.0},
    "head": {"head_dim": 32},
    "wide head": {"head_dim": 64},
    "partial": {"partial_rotary_factor": 0.5},
    "neox": {"rotary_emb_base": 250_000.0, "rotary_pct": 0.5},
    "linear": {"rope_scaling": {"type": "linear", "factor": 4.0}},
    "dynamic": {"rope_scaling": {"rope_type": "dynamic", "factor": 8.0}},
    "yarn": {"rope_scaling": YARN},
    "yarn options": {
        "rope_parameters": YARN
        | {"rope_theta": 50_000.0, "beta_fast": 16.0, "beta_slow": 2.0, "truncate": False}
        | {"mscale": 1.0, "mscale_all_dim": 0.5}
    },
    "llama3": {
        "rope_scaling": {"rope_type": "llama3", "factor": 8.0, **OLD}
        | {"low_freq_factor": 2.0, "high_freq_factor": 8.0}
    },
}
LENGTH = 20_000
SAVED = ("bare", "yarn")  # the variants that the tests keep; "head" if "bare" does not run
DEFAULTS = """hidden_size num_attention_heads num_hidden_layers max_position_embeddings rotary_dim
    qk_rope_head_dim no_rope_layer_interval rope_interleave original_max_position_embeddings"""


def defaults(model_type: str) -> dict[str, Any]:
    """Return what transformers fills in when a config of this type leaves a setting out."""
    kind, family = transformers.CONFIG_MAPPING[model_type], families.FAMILIES[model_type]
    config = kind()
    found = {name: getattr(config, name, None) for name in DEFAULTS.split()}
    if family.scheme != "rope":
        return {name: found[name] for name in ["max_position_embeddings"] if found[name]}
    if isinstance(head := getattr(kind, kind.attribute_map.get("head_dim", "head_dim"), 0), int):
        found["head_dim"] = head or None
    rope = getattr(config, "rope_parameters", {})
    if family.bases:
        for name, layers in zip(family.bases, (families.FULL, families.SLIDING), strict=True):
            found[name] = rope[layers]["rope_theta"]
        if rope[families.FULL]["rope_type"] != "default":
            found["rope_parameters"] = rope
            found["global_head_dim"] = config.per_layer_config[families.FULL].head_dim
    elif not family.fixed:
        found[family.names[0]] = rope["rope_theta"]
        found[family.names[1]] = rope.get("partial_rotary_factor")
        if rope.get("rope_type", "default") != "default":
            # This default block stands only while the config has none of its own.
            found["rope_theta"] = kind.default_theta
            block = kind(rope_theta=2.0).rope_parameters
            found["rope_parameters"] = {
                k: v for k, v in block.items() if (k, v) != ("rope_theta", 2)
            }
    return {name: value for name, value in found.items() if value is not None}


def variants(model_type: str) -> dict[str, dict[str, Any]]:
    """Return configs of one type in many spellings, the one that transformers saves among them."""
    kind = transformers.CONFIG_MAPPING[model_type]
    sizes = {kind.attribute_map.get(name, name): value for name, value in SIZES.items()}
    if "rotary_dim" in kind().to_dict():
        sizes["rotary_dim"] = 16
    bare = {"model_type": model_type, **sizes}
    n_pairs = configs.describe(bare).groups[-1].width // 2
    lists: dict[str, Any] = {
        "short_factor": [1.5] * n_pairs,
        "long_factor": np.linspace(1, 9, n_pairs).tolist(),
    }
    if model_type == "phimoe":
        lists |= {"short_mscale": 1.1, "long_mscale": 1.3}
    longrope = {"rope_scaling": {"rope_type": "longrope", **lists, **OLD}}
    saved = json.loads(kind(**sizes).to_json_string(use_diff=False))
    changes = VARIANTS | {"longrope": longrope, "saved": saved}
    return {label: bare | change for label, change in changes.items()}


def agrees(model: configs.Model, measured: dict[int, dict[str, Any]]) -> bool:
    ours = {layer: group for group in model.groups for layer in group.layers}
    return ours.keys() == measured.keys() and all(
        ours[layer].pairing == real["pairing"]
        and np.isclose(ours[layer].attention_factor(LENGTH), real["attention_factor"], rtol=1e-5)
        and ours[layer].width == 2 * len(real["frequencies"])
        and np.allclose(ours[layer].frequencies(LENGTH), real["frequencies"], rtol=1e-5, atol=0)
        for layer, real in measured.items()
    )


def in_brief(measured: dict[int, dict[str, Any]]) -> list[dict[str, Any]]:
    """Return the measurement as groups of layers, with the middle and the last frequency."""
    groups: dict[str, dict[str, Any]] = {}
    for layer, real in measured.items():
        speeds = real["frequencies"]
        numbers = [real["attention_factor"], speeds[len(speeds) // 2], speeds[-1]]
        group = {"pairing": real["pairing"], "n_pairs": len(speeds)}
        group["gain, middle, last"] = [float(f"{number:.7g}") for number in numbers]
        groups.setdefault(str(group), group | {"layers": []})["layers"].append(layer)
    return list(groups.values())


def compare(model_type: str, cases: list[dict[str, Any]]) -> dict[str, str]:
    """Return the outcome for each variant, and add those that the tests keep to `cases`."""
    family = families.FAMILIES[model_type]
    if family.scheme != "rope":
        return {"scheme": "agrees" if probe.scheme(model_type) == family.scheme else "DIFFERS"}
    outcomes = {}
    length = 3 if family.fixed else LENGTH  # their table of angles has a last row
    for label, config in variants(model_type).items():
        try:
            measured = probe.rotations(config, length)
        except Exception as error:  # each model refuses in its own way
            outcomes[label] = "does not run in transformers"
            print(f"  {label}: {error!r:.120}", file=sys.stderr)
            continue
        model = configs.describe(config)
        if agrees(model, measured):
            outcomes[label] = "agrees"
            if label in SAVED or (label == "head" and outcomes["bare"] != "agrees"):
                cases.append({"config": config, "length": LENGTH, "groups": in_brief(measured)})
        else:
            outcomes[label] = "differs, with a warning" if model.warnings else "DIFFERS"
    return outcomes if "agrees" in outcomes.values() else {"every variant": "DIFFERS"}


def one_a_line(entries: list[str], brackets: str) -> str:
    return brackets[0] + "\n" + ",\n".join(entries) + "\n" + brackets[1] + "\n"


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("types", nargs="*", help="all by default")
    parser.add_argument("--defaults", action="store_true", help="rebuild defaults.json first")
    parser.add_argument("--save", action="store_true", help="keep measurements for the tests")
    options = parser.parse_args()
    if unknown := set(options.types) - set(families.FAMILIES):
        parser.error(f"add {', '.join(sorted(unknown))} to pe_core/configs/families.py first")
    warnings.simplefilter("ignore", FutureWarning)  # the old spellings are used on purpose
    transformers.logging.set_verbosity(transformers.logging.CRITICAL)
    if options.defaults:
        rows = [f'"{name}": {json.dumps(defaults(name))}' for name in sorted(families.FAMILIES)]
        families.DEFAULTS_FILE.write_text(one_a_line(rows, "{}"), encoding="utf-8")

    totals: Counter[str] = Counter()
    earlier = json.loads(CASES_FILE.read_bytes()) if options.types else []
    cases = [case for case in earlier if case["config"]["model_type"] not in options.types]
    for model_type in options.types or families.FAMILIES:
        outcomes = compare(model_type, cases)
        totals.update(outcomes.values())
        others = {label: outcome for label, outcome in outcomes.items() if outcome != "agrees"}
        print(model_type, others or "agrees", flush=True)
    if options.save:
        CASES_FILE.write_text(one_a_line(list(map(json.dumps, cases)), "[]"), encoding="utf-8")
    print(f"transformers {transformers.__version__}: {dict(totals)}")
    return 1 if totals["DIFFERS"] else 0


if __name__ == "__main__":
    sys.exit(main())
