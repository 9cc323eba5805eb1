"""Write pe_core/configs/families.json from measurements: python -m scripts.fit_families FOLDER

FOLDER is what `scripts.measure_configs` wrote. Which setting a layer reads is found from which
variant changed it. The reader is then run on every variant, and each fact that it gets wrong is
recorded as unsettled, so that it is reported as not known.
"""

import argparse
import contextlib
import itertools
import json
import re
import warnings
from collections import Counter, defaultdict
from pathlib import Path
from typing import Any

import numpy as np
import transformers

from pe_core import configs
from pe_core.configs import families, layers, schemes
from pe_core.configs.families import FULL, LINEAR, SLIDING, Family, Kind
from pe_core.configs.settings import Settings
from scripts import probe
from scripts.measure_configs import COMMON, NEEDS, SIZES, WINDOW, Config, is_switch

CASES_FILE = Path(__file__).parent.parent / "tests" / "data" / "measured_configs.json"
KEPT_FOR_TESTS = ("bare", "yarn", "alpha", "compress_ratios", "layer_rope_theta")
# The first pattern that a model's parts match names its scheme. Trained weights follow a dot.
SCHEMES = {
    r"Rotary|RoFormer|Funnel|Prophet|Seamless|Reformer|Perceiver|EncoderDecoder|CpmAnt": None,
    r"TrOCR|VideoPrism": None,
    r"Sinusoidal|pos_encoding": "sinusoidal",
    r"\.(wpe|position_embed|embed_positions|positions_embed)": "learned",
    r"\.relative_attention_bias": "t5",
    r"Relative|relative_positional": "relative",
    r"alibi": "alibi",
    r"\.\w*pos(ition|_)": None,
    r"": "none",
}
NO_ATTENTION = {"attends": False, "turns": False}
SUMMARISES = "compressed"  # such a layer sees a window, and a summary of all that is before it
ALSO_READ = ("qk_nope_head_dim", "original_max_position_embeddings")
OWN = ("rope_theta", "partial_rotary_factor")

type Runs = dict[str, Config]


def kind_names(run: Config) -> list[str]:
    """Return the kind of each layer: as the config names it, or else by what it does."""
    listed = run["saved"].get("layer_types") or run["saved"].get("layers_block_type") or []
    if len(listed) == len(run["layers"]):
        return listed
    return [SLIDING if each.get("window") else FULL if each else LINEAR for each in run["layers"]]


def fit_kind(name: str, runs: Runs, defaults: Config) -> Config:
    """Return which settings one kind of layer reads, and add their values to `defaults`."""
    before = runs["bare"]["layers"]
    alike = [layer for layer, each in enumerate(kind_names(runs["bare"])) if each == name]
    bare = max((before[layer] for layer in alike), key=len)
    if not bare:
        return NO_ATTENTION

    def changing(pattern: str, fact: str) -> list[str]:
        """Return the variants, of those that match, in which such a layer has another `fact`."""
        return [
            label
            for label, run in runs.items()
            if re.search(pattern, label)
            and any(run["layers"][at].get(fact) not in (None, before[at].get(fact)) for at in alike)
        ]

    windows = [] if SUMMARISES in name else changing(f"^(?!use_).*({WINDOW.pattern})", "window")
    kind: Config = {"window": next(iter(windows), None)}
    block = next((label.split()[1] for label in changing("^rope_parameters ", "frequencies")), None)
    if "pairing" not in bare:
        unless_given = {"block": block, "default_block": None, "scaled": False, "partial": True}
        return kind | (unless_given if block else {"turns": False})

    heads = changing(r"^\w*(dim|channels)$", "head")
    if "qk_nope_head_dim" in heads:
        kind |= {"head": "qk_nope_head_dim", "width": "qk_rope_head_dim"}
    else:
        kind["head"] = next(iter(heads), None if "head_dim" in runs else "head_dim")
        kind["width"] = next(iter(changing(r"^\w*(rope\w*|rotary)_dim$", "frequencies")), None)
        if kind["head"] and bare["head"] != SIZES["hidden_size"] // SIZES["num_attention_heads"]:
            defaults[kind["head"]] = bare["head"]
    kind["shares"] = changing(r"^\w*(pct|factors?|percent)$", "frequencies")
    kind["bases"] = changing(r"^\w*(theta|base)\w*$", "frequencies")
    kind["partial"] = bool(kind["shares"]) or 2 * len(bare["frequencies"]) < bare["head"]
    kind["block"] = block
    old = "^(yarn|dynamic|llama3|longrope)$"  # the variants that give just a rope_scaling
    ran = any(re.search(old, label) for label in runs)
    kind["scaled"] = bool(changing(old, "frequencies")) if ran else not block
    return kind | fit_blocks(kind, runs)


def fit_blocks(kind: Config, runs: Runs) -> Config:
    """Return what transformers fills in, in the RoPE settings of one kind of layer."""

    def saved(label: str) -> Config:
        blocks = runs.get(label, runs["bare"])["saved"].get("rope_parameters") or {}
        return (blocks.get(kind["block"]) or {}) if kind["block"] else blocks

    own = saved("bare") or {"rope_theta": 10_000}
    found: Config = {"defaults": {key: own[key] for key in OWN if own.get(key) not in (None, 1)}}
    if own.get("rope_type", "default") != "default":
        found["default_block"] = {k: v for k, v in own.items() if k not in OWN or not kind["bases"]}
        if kind["scaled"] and not kind["block"]:  # rope_theta counts once that block is replaced
            found["bases"] = ["rope_theta"]
            found["defaults"] |= {"rope_theta": saved("dynamic")["rope_theta"]}
    elif kind["scaled"] and saved("linear").get("rope_type") == "default":
        found["default_block"] = {"rope_type": "default"}  # which outranks the old spelling, "type"
    if kind["scaled"] and (gain := saved("yarn").get("attention_factor")):
        found["yarn_gain"] = gain
    return found


def fit_order(model_type: str, runs: Runs) -> list[list[str]]:
    """Return the first layers, those that repeat and the last, in a config that lists none."""
    kind = transformers.CONFIG_MAPPING[model_type]
    samples = [kind_names(runs[label]) for label in ("bare", "more layers") if label in runs]
    if any(isinstance(value, list) for value in NEEDS.get(model_type, {}).values()):
        return [[], [], []]
    if runs["bare"]["saved"].get("layer_types"):
        samples += [kind().layer_types]
    longest = max(samples, key=len)
    for n_first, n_last, period in itertools.product(range(4), range(2), range(1, 9)):
        cycle, last = longest[n_first : n_first + period], longest[len(longest) - n_last :]
        order = [longest[:n_first], cycle, last]
        if all(layers.repeated(order[0], cycle, last, len(each)) == each for each in samples):
            return order
    return [[], [], []]


def fit_layouts(runs: Runs, order: list[list[str]]) -> Config:
    """Return the settings, other than layer_types, that say which layer is of which kind."""
    found: Config = {"codes": {}, "indices": {}}
    for label, run in runs.items():
        value, names = run["change"].get(label), kind_names(run)
        if label == "layer_types" or names == kind_names(runs["bare"]):
            continue
        if type(value) is int and len(order[1]) > 2 and re.search("pattern|interval|every", label):
            found["every"] = label
        elif isinstance(value, list) and re.search("idx|indices|attention_layers", label):
            by_listing = {(layer in value, name) for layer, name in enumerate(names)}
            if len(by_listing) == 2:
                found["indices"][label] = [name for _, name in sorted(by_listing, reverse=True)]
        elif isinstance(value, list) and len(value) == len(names) and type(value[0]) is int:
            found["codes"][label] = {str(code): n for code, n in zip(value, names, strict=True)}
    return found


def wrong_facts(entry: Config, config: Config, run: Config) -> set[str] | None:
    """Return the facts that the reader states and the measurement denies. None if it refuses."""
    try:
        model = schemes.of_family(Settings(config, {}), families.from_entry(entry))
    except ValueError:
        return None
    return _wrong(model, run)


def _wrong(model: configs.Model, run: Config) -> set[str]:
    real, wrong = run["layers"], set()
    turning = {layer for layer, each in enumerate(real) if "pairing" in each}
    is_placed = all(group.layers is not None for group in model.groups)
    if is_placed and turning != {*(group.layers or ()) for group in model.groups}:
        wrong.add("layers")
    for name, each, ours in zip(kind_names(run), real, model.layers, strict=False):
        window = None if SUMMARISES in name else each.get("window")
        is_near = abs((window or -9) - (ours.window or -9)) <= 1  # ModernBERT's omits the query
        if ours.attention and (not is_near or (ours.attention == "none") != (not each)):
            wrong.add("windows")
    for layer in turning if model.groups else ():
        own = [group for group in model.groups if layer in (group.layers or ())] or model.groups
        wrong |= min((_differences(group, real[layer], run["length"]) for group in own), key=len)
    return wrong | ({"layers", "windows"} if len(model.layers) not in (0, len(real)) else set())


def _differences(rope: configs.Rope, real: probe.Layer, length: int) -> set[str]:
    agree = {
        "pairing": rope.pairing in (None, real["pairing"]),
        "head": rope.head in (None, real.get("head")),
        "frequencies": not rope.known
        or (
            rope.width == 2 * len(real["frequencies"])
            and np.isclose(rope.attention_factor(length), real["attention_factor"], rtol=1e-5)
            and np.allclose(rope.frequencies(length), real["frequencies"], rtol=1e-5, atol=0)
        ),
    }
    return {fact for fact, is_right in agree.items() if not is_right}


def unsettled(entry: Config, tries: list[tuple[str, Config, Config]]) -> dict[str, list[str]]:
    """Return the facts that the reader gets wrong under each setting."""
    found = defaultdict[str, set[str]](set)
    for label, config, run in tries:
        listed = {key: run["saved"][key] for key in layers.LISTS if run["saved"].get(key)}
        as_written, with_list, as_saved = (
            wrong_facts(entry, each, run) or set()
            for each in (config, config | listed, run["saved"])
        )
        name = "" if label in ("bare", "more layers") else label.split()[0]
        found[name] |= with_list | as_saved | ({"order"} if as_written - with_list else set())
    always = found[""].copy()
    facts = {name: sorted(each - always if name else each) for name, each in found.items()}
    return {name: each for name, each in facts.items() if each}


def attempts(measured: Config) -> list[tuple[str, Config, Config]]:
    """Return the label, the config and the measurement of each variant that ran."""
    mixed = measured.get("runs", {}).get("layer_types", {}).get("change", {})
    extras: dict[str, Config] = {"runs": {}, "mixed runs": mixed}
    return [
        (label, measured["config"] | extra | run["change"], run)
        for key, extra in extras.items()
        for label, run in measured.get(key, {}).items()
        if "error" not in run
        and all((extra | run["change"]).get(k, v) == v for k, v in measured.get("when", {}).items())
    ]


def fit_rope(model_type: str, runs: Runs, mixed: Runs, defaults: Config) -> Config:
    """Return the part of an entry that describes the layers of a type with RoPE."""
    kinds: dict[str, Config] = {}
    for each in filter(None, (runs, mixed)):
        for name in kind_names(each["bare"]):
            kinds[name] = kinds.get(name) or fit_kind(name, each, defaults)
    for run in runs.values():
        for name, layer in zip(kind_names(run), run["layers"], strict=True):
            kinds |= {} if layer or name in kinds else {name: NO_ATTENTION}
    if relisted := runs.get("layer_types"):  # transformers may give a listed kind another name
        for listed, name in zip(
            relisted["change"]["layer_types"], kind_names(relisted), strict=False
        ):
            kinds |= {listed: kinds[name]} if listed not in kinds and name in kinds else {}
    if runs.keys() & {"no_rope_layers", "layer_rope_theta"}:  # a list can make any layer turn
        turning = next(kind for kind in kinds.values() if kind.get("turns", True))
        kinds = {name: turning | kind if "window" in kind else kind for name, kind in kinds.items()}
    order = fit_order(model_type, runs)
    pairing = next(each["pairing"] for each in runs["bare"]["layers"] if "pairing" in each)
    return {"pairing": pairing, "kinds": kinds, "order": order, **fit_layouts(runs, order)}


def default_values(model_type: str, names: list[str]) -> Config:
    """Return the values that transformers gives to these settings, where it has one."""
    default, found = transformers.CONFIG_MAPPING[model_type](), {}
    for name in names:
        with contextlib.suppress(Exception):  # a setting that differs between layers has none
            found[name] = getattr(default, name)
    return {name: value for name, value in found.items() if value is not None}


def fit(measured: Config, *, has_rope_switch: bool) -> Config | None:
    """Return a type's entry in families.json, or None if its scheme could not be measured."""
    model_type = measured["config"]["model_type"]
    runs, mixed = (
        {label: run for label, run in measured.get(key, {}).items() if "error" not in run}
        for key in ("runs", "mixed runs")
    )
    if "runs" in measured and not runs:
        return None
    own = re.compile(r"(?!layer_types)\w+_\w+|alibi|alpha").fullmatch
    tried = [label for label in measured.get("runs", ()) if own(label) and label not in COMMON]
    if not any("pairing" in each for each in runs.get("bare", {}).get("layers", ())):
        parts = " ".join(p for p in measured["parts"] if not (has_rope_switch and "Rotary" in p))
        scheme = next(SCHEMES[pattern] for pattern in SCHEMES if re.search(pattern, parts))
        defaults = default_values(model_type, ["max_position_embeddings"])
        tried = [name for name in tried if name == "position_embedding_type"]
        return {"scheme": scheme, "defaults": defaults, "tried": tried} if scheme else None

    heads: Config = {}
    entry: Config = fit_rope(model_type, runs, mixed, heads) | {"tried": tried}
    read = [kind.get(key) for kind in entry["kinds"].values() for key in ("window", "width")]
    read += [*SIZES.keys() - {"num_key_value_heads"}, *entry["indices"], *ALSO_READ]
    entry["defaults"] = default_values(model_type, sorted({*filter(None, read)})) | heads
    turns = ["pairing" in each for each in runs["bare"]["layers"]]
    if "no_rope_layer_interval" in tried and not all(turns):
        entry["defaults"]["no_rope_layer_interval"] = turns.index(False) + 1
    if wrong_facts(entry, measured["config"], runs["bare"]) is None:
        return None
    tries = [each for each in attempts(measured) if not is_switch(each[2], runs["bare"])]
    never_ran = [name for name in tried if name not in runs and re.search("layer|block", name)]
    entry["unsettled"] = unsettled(entry, tries) | {name: ["order"] for name in never_ran}
    settings = [name for name in entry["unsettled"] if name in tried]
    entry["defaults"] = default_values(model_type, settings) | entry["defaults"]
    return entry


def brief(entry: Config) -> Config:
    """Return an entry without the values that `Family` and `Kind` have by default."""

    def changed(fields: Config, usual: Config) -> Config:
        plain = json.loads(json.dumps(usual, default=dict))
        return {key: value for key, value in fields.items() if value != plain.get(key, ...)}

    kinds = {name: changed(k, Kind._field_defaults) for name, k in entry.get("kinds", {}).items()}
    return changed(entry | ({"kinds": kinds} if kinds else {}), Family._field_defaults)


def with_switches(measured: Config) -> Config | None:
    """Return a type's entry, with all that changes when each of its switches is thrown."""
    if "config" not in measured:
        return None if "error" in measured else {k: v for k, v in measured.items() if v}
    thrown = measured.get("switches", ())
    if (entry := fit(measured, has_rope_switch=bool(thrown))) is None:
        return None
    switches = [
        {"when": each["when"], **brief(fit(each, has_rope_switch=True) or {"scheme": "unknown"})}
        for each in thrown
    ]
    return brief(entry) | ({"switches": switches} if switches else {})


def in_brief(config: Config, run: Config) -> Config:
    """Return a measurement in brief: for each layer, its window and its RoPE."""

    def layer(name: str, each: probe.Layer) -> list[Any]:
        speeds = each.get("frequencies")
        window = None if SUMMARISES in name else each.get("window")
        if not speeds:
            return [bool(each), window]
        numbers = [each["attention_factor"], speeds[len(speeds) // 2], speeds[-1]]
        rope = [each["pairing"], each.get("head"), len(speeds)]
        return [True, window, *rope, *(float(f"{number:.7g}") for number in numbers)]

    found = list(map(layer, kind_names(run), run["layers"], strict=True))
    kinds = [each for at, each in enumerate(found) if each not in found[:at]]
    order = [kinds.index(each) for each in found]
    return {"config": config, "length": run["length"], "kinds": kinds, "layers": order}


def one_a_line(entries: list[str], brackets: str) -> str:
    return brackets[0] + "\n" + ",\n".join(entries) + "\n" + brackets[1] + "\n"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    files = sorted(parser.parse_args().folder.glob("*.json"))
    warnings.simplefilter("ignore")
    transformers.logging.set_verbosity(transformers.logging.CRITICAL)
    measured = {file.stem: json.loads(file.read_bytes()) for file in files}
    fitted = {name: with_switches(each) for name, each in measured.items()}
    entries = {name: entry for name, entry in fitted.items() if entry is not None}
    rows = [f'"{name}": {json.dumps(entry)}' for name, entry in entries.items()]
    families.FILE.write_text(one_a_line(rows, "{}"), encoding="utf-8")
    families.table.cache_clear()
    families.settings.cache_clear()

    cases, totals = [], Counter[str]()
    for name, entry in entries.items():
        totals[
            "types: " + ("text part" if "text_type" in entry else entry.get("scheme", "rope"))
        ] += 1
        for label, config, run in attempts(measured[name]):
            totals[outcome(config, run)] += 1
            if label in KEPT_FOR_TESTS and run is measured[name]["runs"].get(label):
                cases.append(json.dumps(in_brief(config, run)))
    CASES_FILE.write_text(one_a_line(cases, "[]"), encoding="utf-8")
    print("Not measured:", *sorted(measured.keys() - entries.keys()))
    print(f"transformers {transformers.__version__}:", json.dumps(totals, indent=1, sort_keys=True))


def outcome(config: Config, run: Config) -> str:
    """Return how the finished reader does on one variant."""
    try:
        model = configs.describe(config)
    except ValueError:
        return "variants: refused"
    if _wrong(model, run):
        return "variants: WRONG"
    return "variants: partly not known" if "Not known" in model.summary else "variants: agree"


if __name__ == "__main__":
    main()
