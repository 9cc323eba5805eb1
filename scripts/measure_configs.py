"""Run every text model type of transformers: python -m scripts.measure_configs FOLDER [TYPE ...]

Each type is built small, with no download, from many variants of its config. What its layers do is
written to FOLDER/TYPE.json, for `scripts.fit_families`. A type that is there already is skipped.
"""

import argparse
import contextlib
import inspect
import json
import re
import warnings
from pathlib import Path
from typing import Any

import transformers
from transformers.models.auto import modeling_auto

from pe_core.configs.families import FULL, LINEAR, SLIDING
from scripts import probe

type Config = dict[str, Any]

N_LAYERS, LENGTH = 6, 20_000
DEPTH = "num_hidden_layers"
SIZES = {
    "hidden_size": 128,
    "num_attention_heads": 4,
    "num_key_value_heads": 4,
    DEPTH: N_LAYERS,
    "max_position_embeddings": 8192,
}
OLD = {"original_max_position_embeddings": 1024}
YARN = {"rope_type": "yarn", "factor": 8.0, **OLD}
# A variant's label starts with the setting, or the kind of scaling, that it tries.
COMMON: dict[str, Config] = {
    "rope_theta": {"rope_theta": 250_000.0},
    "partial_rotary_factor": {"partial_rotary_factor": 0.75},
    "head_dim": {"head_dim": 48},
    "linear": {"rope_scaling": {"type": "linear", "factor": 4.0}, "rope_theta": 250_000.0},
    "dynamic": {"rope_scaling": {"rope_type": "dynamic", "factor": 8.0}},
    "yarn": {"rope_scaling": YARN},
    "llama3": {
        "rope_scaling": {"rope_type": "llama3", "factor": 8.0, **OLD}
        | {"low_freq_factor": 2.0, "high_freq_factor": 8.0}
    },
    "yarn options": {
        "rope_parameters": YARN
        | {"rope_theta": 50_000.0, "beta_fast": 16.0, "beta_slow": 2.0, "truncate": False}
        | {"mscale": 1.0, "mscale_all_dim": 0.5}
    },
}
# What a type needs in order to be built small, where its defaults do not do.
MIXED = {"layer_types": [LINEAR, FULL] * 3}
NEEDS: dict[str, Config] = {
    **{name: {"head_dim": 32} for name in ("helium", "ministral")},
    **{name: {"head_dim": 32} for name in ("hunyuan_v1_dense", "hunyuan_v1_moe")},
    "hunyuan_vl_text": {"head_dim": 32, "rope_parameters": {"mrope_section": [4, 4, 4, 4]}},
    "bamba": {"attn_layer_indices": [1, 4]},
    "chameleon": {"vocabulary_map": {"<image>": 3}},
    "dbrx": {"attn_config": {"rope_theta": 10_000.0, "kv_n_heads": 4, "clip_qkv": 8.0}},
    "deepseek_ocr2_text": {"mlp_layer_types": ["dense"] * 6},
    "ernie4_5_vl_moe_text": {"rope_parameters": {"mrope_section": [6, 6, 4]}}
    | {"moe_intermediate_size": [8, 8]},
    "granitemoehybrid": MIXED,
    "kolibri1_1": {"index_num_heads": 1},
    "lfm2_moe": {"layer_types": ["conv", FULL] * 3},
    "mimo_v2_flash": {"num_key_value_heads": 2},
    "qwen4_exp_text": {f"indexer_{name}": 1 for name in ("n_heads", "kv_heads")}
    | {"indexer_head_dim": 256, "indexer_budget": 64, "indexer_compress_ratio": 2},
    "step3p5": {"sliding_window": 4},
    "zamba2": {"layers_block_type": ["mamba", "hybrid"] * 3},
}
WINDOW = re.compile(r"(sliding|attention)_window(_size)?$|attention_chunk_size|local_attention$")
# The settings of a type that are each tried with another value.
TRIED = re.compile(
    r"(?<![a-z])[rn]ope|rotary|alibi|theta|window|pattern|interval|period|offset|head_dim|kv_chan"
    r"|position_embedding_type|attention_chunk|local_att|global_att|(attn|attention)_(layer|idx)"
    r"|compress_ratios|block_types?$|cross_attention_layers"
)
NOT_TRIED = re.compile(
    r"^rope_(parameters|scaling)$|^_|^ignore_|mamba|linear_|index|^v_|mtp|mlp|moe|expert|sparsity|scale$|qk_head"
)


def text_types() -> list[str]:
    """Return the types of language models, and of the text parts of other models."""
    tasks = ("CAUSAL_LM", "MASKED_LM", "SEQ_TO_SEQ_CAUSAL_LM", "TEXT_ENCODING")
    names = {*getattr(modeling_auto, f"MODEL_FOR_{task}_MAPPING_NAMES") for task in tasks}
    for name in transformers.CONFIG_MAPPING:
        kind = transformers.CONFIG_MAPPING[name]
        nested = "text_config" in kind.sub_configs
        is_text = re.search("_text(_model)?$", name) or hasattr(kind, "rope_parameters")
        if nested or (is_text and hasattr(kind, "vocab_size")):
            names.add(name)
    return sorted(names | {"vit"})


def other_values(name: str, value: Any) -> list[Any]:
    """Return values to try for a setting, in order, until one runs."""
    if isinstance(value, bool) or (value is None and re.match("use_|.*interleave", name)):
        return [not value]
    if name == "position_embedding_type":
        return ["rotary" if value == "absolute" else "nope" if value == "rope" else "rope"]
    if name == "layer_rope_theta":
        return [[250_000.0, 0.0, 10_000.0] * 2]
    if re.search("theta|base", name):
        return [250_000.0]
    if re.search("pct|factor|percent", name):
        return [0.75, [0.75] * N_LAYERS]
    if re.search("dim|channels", name):
        return [48, 24]
    if WINDOW.search(name):
        return [2]
    return [2 if value == 3 else 3, [0, 1, 1, 0, 1, 0], [0, 0, 4, 128, 4, 0], [1, 4]]


def variants(bare: Config, source: str) -> dict[str, list[Config]]:
    """Return changes to a config: under each label, some to try until one runs."""
    saved = probe.parsed(bare).to_dict()
    legacy = re.findall(r'(?:kwargs\.(?:pop|get)\(|getattr\((?:self\.)?config, )\s*"(\w+)"', source)
    found = {
        name: [{name: other} for other in other_values(name, saved.get(name))]
        for name in sorted({*saved, *legacy})
        if TRIED.search(name) and not NOT_TRIED.search(name)
    }
    for name in filter(re.compile("scaling").search, found):  # these act only on a scaling
        found[name] = [change | COMMON["yarn"] for change in found[name]]
    found |= {label: [change] for label, change in COMMON.items()}
    if "sliding_window" in found:
        found["sliding_window null"] = [
            {"sliding_window": None, **layers}
            for layers in ({}, {"layer_types": [FULL] * N_LAYERS})
        ]
    if "use_sliding_window" in found:
        found["use_sliding_window"] = [{"use_sliding_window": True, "sliding_window": 4}]
    blocks = saved.get("rope_parameters") or {}
    if any(isinstance(block, dict) for block in blocks.values()):
        for name, block in blocks.items():
            changed = blocks | {name: (block or {}) | {"rope_theta": 250_000.0}}
            found[f"rope_parameters {name}"] = [{"rope_parameters": changed}]
        changed = {name: block and block | YARN for name, block in blocks.items()}
        found["yarn in each block"] = [{"rope_parameters": changed}]
    elif blocks.get("rope_type", "default") != "default":  # its code may need the other keys
        found["yarn in its block"] = [{"rope_parameters": blocks | YARN}]
    if '"alpha"' in source:
        found["alpha"] = [{"rope_scaling": {"type": "dynamic", "factor": 1.0, "alpha": 50.0}}]
    return found


def mixed_layers(saved: Config) -> list[Config]:
    """Return lists of layers to try, those with the most kinds first."""
    found = []
    for more in (FULL, SLIDING), (SLIDING,), (FULL,), ():
        kinds = sorted({*(saved.get("layer_types") or ()), *more}) or [FULL]
        is_missing = SLIDING in kinds and SLIDING not in (saved.get("layer_types") or ())
        window = {"sliding_window": 4} if is_missing else {}
        window |= {"use_sliding_window": True} if window and "use_sliding_window" in saved else {}
        found.append({"layer_types": (kinds * N_LAYERS)[:N_LAYERS], **window})
    return found


def longrope(layers: list[probe.Layer]) -> Config:
    n_pairs = max(len(layer.get("frequencies", ())) for layer in layers)
    lists = {"short_factor": [1.5] * n_pairs, "long_factor": [*range(1, n_pairs + 1)]}
    return {"rope_scaling": {"rope_type": "longrope", **lists, **OLD}}


def run(config: Config, changes: list[Config]) -> Config:
    """Return the measurement of the first change that runs, or else the error of the last."""
    for change in changes:
        for length in (LENGTH, probe.N_TOKENS):  # a table of angles may have a last row
            try:
                layers = probe.layers(config | change, length)
                saved = json.loads(probe.parsed(config | change).to_json_string(use_diff=False))
                return {"change": change, "saved": saved, "length": length, "layers": layers}
            except Exception as error:  # each model refuses in its own way
                failure: Config = {"change": change, "error": f"{error!r:.200}"}
                if not re.search("index|out of bounds", failure["error"]):
                    break
    return failure


def text_part(kind: Any, text_type: str) -> Config:
    """Return how a model with several parts finds the settings of its text part."""
    found: Config = {"text_type": text_type, "flat": False, "renames": {}}
    with contextlib.suppress(Exception):  # each model refuses in its own way
        found["flat"] = kind(num_hidden_layers=3).get_text_config().num_hidden_layers == 3
    for name in re.findall(r'model_type.*== "(\w+)"', inspect.getsource(kind)):
        with contextlib.suppress(Exception):
            if name not in transformers.CONFIG_MAPPING:
                renamed = kind(text_config={"model_type": name}).text_config.model_type
                found["renames"][name] = renamed
    return found


def measure(model_type: str, switch: Config) -> Config:
    """Return all that is measured of one type, with one switch of its config thrown or none."""
    kind = transformers.CONFIG_MAPPING[model_type]
    default = kind()
    if (text := default.get_text_config()) is not default and "text_config" in kind.sub_configs:
        return text_part(kind, text.model_type)
    bare: Config = {"model_type": model_type, **NEEDS.get(model_type, {}), **switch}
    source = inspect.getsource(probe.code(model_type))
    if not re.search("def _?apply_.*rotary", source):
        return {"config": bare, "parts": probe.parts(bare, small=False)}

    source += inspect.getsource(inspect.getmodule(kind) or kind)
    sizes = {kind.attribute_map.get(name, name): size for name, size in SIZES.items()}
    for name, value in default.to_dict().items():
        if type(value) is int and (WINDOW.search(name) or name == "rotary_dim"):
            sizes[name] = 16 if name == "rotary_dim" else 4
    sizes |= {"max_window_layers": 3} if hasattr(default, "max_window_layers") else {}
    bare = sizes | bare
    found: Config = {"config": bare, "parts": probe.parts(bare, small=True)}
    found["runs"] = runs = {"bare": run(bare, [{}])}
    if "error" in runs["bare"]:
        return found
    tries = variants(bare, source)
    tries["longrope"] = [longrope(runs["bare"]["layers"])]
    runs |= {label: run(bare, changes) for label, changes in tries.items()}
    runs["more layers"] = run(bare, [{kind.attribute_map.get(DEPTH, DEPTH): 2 * N_LAYERS + 1}])
    mixed = runs["layer_types"] = run(bare, mixed_layers(runs["bare"]["saved"]))
    kinds = runs["bare"]["saved"].get("layer_types") or [FULL]
    has_new_kinds = "error" not in mixed and {*mixed["change"]["layer_types"]} - {*kinds}
    if has_new_kinds and "layer_types" in source:
        config = bare | mixed["change"]  # so that each setting is tried on the new kinds too
        tries = {"bare": [{}], **variants(config, source)}
        found["mixed runs"] = {label: run(config, changes) for label, changes in tries.items()}
    found["switches"] = [
        measure(model_type, each["change"]) | {"when": dict([*each["change"].items()][:1])}
        for each in runs.values()
        if not switch and is_switch(each, runs["bare"])
    ]
    return found


def is_switch(changed: Config, bare: Config) -> bool:
    """Return whether a setting that is no number changes the pairing, or which layers turn."""
    pairings = [[layer.get("pairing") for layer in r.get("layers", [])] for r in (changed, bare)]
    is_choice = isinstance(next(iter(changed["change"].values()), 0), bool | str | None)
    return is_choice and "error" not in changed and pairings[0] != pairings[1]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("types", nargs="*", help="all by default")
    options = parser.parse_args()
    warnings.simplefilter("ignore")  # the old spellings are used on purpose
    transformers.logging.set_verbosity(transformers.logging.CRITICAL)
    options.folder.mkdir(exist_ok=True)
    for model_type in options.types or text_types():
        if not (file := options.folder / f"{model_type}.json").exists():
            try:
                found = measure(model_type, {})
            except Exception as error:  # each model refuses in its own way
                found = {"error": f"{error!r:.200}"}
            file.write_text(json.dumps(found), encoding="utf-8")
            print(model_type, found.get("error", ""), flush=True)


if __name__ == "__main__":
    main()
