import json
import re
from collections import Counter
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from pe_core import configs
from pe_core.configs import families, files, report

DATA = Path(__file__).parents[1] / "data"
MEASURED = json.loads((DATA / "measured_configs.json").read_bytes())  # by scripts.fit_families
FACTS = ("layers", "pairing", "base", "attention_factor", "frequencies")
SIZES = {"hidden_size": 64, "num_attention_heads": 4, "num_hidden_layers": 2}
LLAMA = {"model_type": "llama", "max_position_embeddings": 4096, "rope_theta": 10_000, **SIZES}


def test_no_stated_fact_differs_from_the_running_models_of_every_type():
    n_settled = 0
    for case in MEASURED:
        model, length = configs.describe(case["config"]), case["length"]
        real = [case["kinds"][kind] for kind in case["layers"]]
        n_settled += "Not known" not in model.summary
        for ours, (attends, window, *_) in zip(model.layers, real, strict=bool(model.layers)):
            if ours.attention:
                assert (ours.attention != "none", bool(ours.window)) == (attends, bool(window)), (
                    case
                )
        if all(group.layers for group in model.groups):
            turning = [layer for layer, facts in enumerate(real) if facts[2:]]
            assert sorted([*group.layers for group in model.groups]) == turning, case
        for group in model.known_groups:
            speeds = group.frequencies(length)
            numbers = [group.attention_factor(length), speeds[len(speeds) // 2], speeds[-1]]
            for layer in group.layers or ():
                pairing, head, n_pairs, *measured = real[layer][2:]
                assert (group.pairing, group.head or head, len(speeds)) == (pairing, head, n_pairs)
                assert numbers == pytest.approx(measured, rel=1e-5), case
    assert n_settled > 0.9 * len(MEASURED)


def test_every_known_type_with_rope_was_measured():
    with_rope = {name for name, entry in families.table().items() if "kinds" in entry}
    assert with_rope <= {case["config"]["model_type"] for case in MEASURED}


@pytest.mark.parametrize(
    ("change", "nulls"),
    [
        ({}, set()),
        ({"model_type": "newcomer"}, {"layers", "pairing"}),
        ({"rope_scaling": {"type": "magic"}}, {"attention_factor", "frequencies"}),
        ({"auto_map": {"a": "b"}, "rope_ratio": 5}, {"base", "attention_factor", "frequencies"}),
        ({"model_type": "bamba"}, {"layers"}),
        *(
            ({"model_type": "newcomer"} | more, {*FACTS})
            for more in ({"rope_ratio": 5}, {"hidden_size": None}, {"rope_theta": None, "rope": 1})
        ),
    ],
)
def test_what_is_not_settled_is_null_and_is_named_in_the_summary(change, nulls):
    model = configs.describe(LLAMA | change)
    (group,) = model.as_dict()["groups"]
    assert {fact for fact in FACTS if group[fact] is None} == nulls
    assert bool(model.warnings) == ("Not known" in model.summary) == bool(nulls)
    assert ("every layer" in model.summary) == ("layers" not in nulls)
    if "frequencies" in nulls:
        with pytest.raises(ValueError, match="does not settle"):
            model.groups[0].frequencies()


@pytest.mark.parametrize(
    ("name", "windows", "n_turning", "columns"),
    [
        ("llama-3.1-8b", {None: 32}, 32, (128, 128)),
        ("mistral-7b", {None: 32}, 32, (128, 128)),
        ("gemma-3-12b", {1024: 40, None: 8}, 48, (256, 256)),
        ("gpt-oss-20b", {128: 12, None: 12}, 24, (64, 64)),
        ("deepseek-v3", {None: 61}, 61, (64, 192)),
        ("smollm3-3b", {None: 36}, 27, (128, 128)),
        ("qwen2.5-vl-7b", {None: 28}, 28, (128, 128)),
        ("pythia-70m", {None: 6}, 6, (16, 64)),
    ],
)
def test_the_layers_of_well_known_models(name, windows, n_turning, columns):
    model = configs.describe(files.well_known()[name]["config"])
    assert "Not known" not in model.summary and not model.warnings
    assert Counter(layer.window for layer in model.layers) == windows
    assert sum(len(group.layers) for group in model.groups) == n_turning
    assert {(group.width, group.head) for group in model.groups} == {columns}


def test_a_local_layer_is_judged_by_its_window():
    model = configs.describe(files.well_known()["gemma-3-12b"]["config"])
    slow = sum(2 * np.pi * 10_000 ** (pair / 128) > 1024 for pair in range(128))
    assert f"1,024 tokens, in which {slow} of 128" in report.turns(model, model.groups[0])
    assert "131,072" not in report.turns(model, model.groups[0])


def test_a_switch_in_the_config_changes_the_family():
    windowless = {"sliding_window": None, "layer_types": ["full_attention"] * 4}
    exaone = {"model_type": "exaone4", "num_hidden_layers": 4}
    assert configs.describe(exaone).groups[0].layers == (0, 1, 2)
    assert configs.describe(exaone | windowless).groups[0].layers == (0, 1, 2, 3)
    halves = {"model_type": "deepseek_v3", "rope_interleave": False}
    assert configs.describe(halves).groups[0].pairing == "half-split"


def test_sizes_that_a_nested_config_leaves_out_are_filled_in_and_named():
    text = {"hidden_size": 2560, "num_hidden_layers": 34}
    model = configs.describe({"model_type": "gemma3", "text_config": text})
    assert [(g.width, g.base, g.layers[0]) for g in model.groups] == [(256, 1e4, 0), (256, 1e6, 5)]
    assert "head_dim = 256" in model.notes[-1]
    assert not model.warnings


@pytest.mark.parametrize(
    ("change", "warning"),
    [
        ({"model_type": "newcomer"}, "'newcomer' is not known"),
        ({"model_type": None}, "no model_type"),
        ({"model_type": "newcomer", "rope_theta": None, "rotary": True}, "must give rope_theta"),
        ({"rope_scaling": {"type": "magic", "factor": 2}}, "'magic' is not understood"),
        ({"rope_scaling": {"factor": 2}}, "'factor' is not understood"),
        ({"rope_scaling": {"type": "dynamic", "factor": 1, "alpha": 9}}, "'alpha' is not under"),
        ({"rope_scaling": {"type": "linear", "rope_type": "default"}}, "disagree"),
        ({"rope_ratio": 500}, "'rope_ratio' is not understood"),
        ({"rotary_pct": 0.5}, "'rotary_pct' is not understood"),
        ({"partial_rotary_factor": 0.5}, "transformers ignores it"),
        ({"rope_parameters": {"partial_rotary_factor": 0.5}}, "turns the whole head"),
        ({"model_type": "bert", "position_embedding_type": "alibi"}, "'alibi', which bert"),
        ({"model_type": "bert", "position_embedding_type": "new"}, "'new' is not understood"),
    ],
)
def test_no_guess_is_silent(change, warning):
    assert not configs.describe(LLAMA).warnings
    assert re.search(warning, " ".join(configs.describe(LLAMA | change).warnings))


@pytest.mark.parametrize(
    ("config", "scheme", "certain"),
    [
        ({"model_type": "falcon", "alibi": True, "rope_theta": 1e4}, "alibi", True),
        ({"model_type": "mpt", "attn_config": {"alibi": True, "alibi_bias_max": 8}}, "alibi", True),
        ({"model_type": "distilbert", "sinusoidal_pos_embds": False}, "learned", True),
        ({"model_type": "distilbert", "sinusoidal_pos_embds": True}, "sinusoidal", True),
        ({"model_type": "deberta-v2", "relative_attention": True}, "relative", True),
        ({"model_type": "mamba"}, "none", True),
        ({"model_type": "newcomer", "relative_attention_num_buckets": 32}, "t5", False),
        ({"model_type": "newcomer", "max_position_embeddings": 512}, "unknown", False),
        ({}, "unknown", False),
    ],
)
def test_schemes_without_rope(config, scheme, certain):
    model = configs.describe(config)
    assert (model.scheme, model.groups, not model.warnings) == (scheme, (), certain)


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"rope_theta": "10000"}, "rope_theta must be a number.*'10000'"),
        ({"rope_theta": float("nan")}, "rope_theta must be a number"),
        ({"rope_theta": 1}, "rope_theta must be above 1"),
        ({"head_dim": 7}, "columns that turn must be even.*7"),
        ({"head_dim": 10**9}, "head_dim must be a whole number from 1 to 2,048"),
        ({"num_hidden_layers": 10**9}, "num_hidden_layers must be"),
        ({"num_attention_heads": 0}, "num_attention_heads must be"),
        ({"layer_types": ["full_attention"]}, "layer_types must be 2 names"),
        ({"rope_scaling": "yarn"}, "rope_scaling must be an object"),
        ({"rope_scaling": {"type": "linear"}}, "must give factor"),
        ({"rope_scaling": {"type": "linear", "factor": 0.5}}, "factor must be at least 1"),
        ({"rope_scaling": {"type": "su", "short_factor": [1], "long_factor": [1]}}, "8 numbers"),
    ],
)
def test_a_setting_that_cannot_be_right_is_named(change, message):
    with pytest.raises(ValueError, match=message):
        configs.describe(LLAMA | change)


@pytest.mark.parametrize(
    ("name", "lengths"),
    [
        ("llama-2-7b", (4096, 4096)),
        ("llama-3.1-8b", (8192, 131_072)),
        ("qwen2.5-7b-yarn", (32_768, 131_072)),
        ("gemma-3-12b", (None, 131_072)),
    ],
)
def test_training_and_advertised_lengths(name, lengths):
    model = configs.describe(files.well_known()[name]["config"])
    assert (model.trained_length, model.advertised_length) == lengths


@pytest.mark.parametrize("path", sorted(DATA.glob("models/*-*.json")), ids=lambda path: path.stem)
def test_a_link_and_the_exported_code_give_the_same_frequencies(path):
    config = json.loads(path.read_bytes())
    model = configs.describe(config)
    assert configs.describe(files.unpack(files.pack(config))) == model
    for group in model.groups:
        names = {}
        exec(group.export("Frequencies", 50_000).code, names)
        np.testing.assert_array_equal(names["table"], group.frequencies(50_000))


def test_a_link_holds_position_settings_and_nothing_else():
    private = {"_name_or_path": "/home/me/secret", "auto_map": {"AutoModel": "secret.Model"}}
    assert files.unpack(files.pack(LLAMA | private)) == LLAMA | {"auto_map": True}


def test_a_link_cut_short_is_refused():
    with pytest.raises(ValueError, match="cut short"):
        files.unpack(files.pack(LLAMA)[:-20])


NAMES = """model_type text_config attn_config rope_scaling rope_parameters rope_theta rope_type type
    factor head_dim layer_types no_rope_layers partial_rotary_factor rotary_dim per_layer_config
    original_max_position_embeddings max_position_embeddings num_hidden_layers beta_fast mscale
    long_factor short_factor attention_factor full_attention position_embedding_type 0"""
KEYS = st.sampled_from(NAMES.split())
WORDS = st.sampled_from(["yarn", "longrope", "dynamic", "proportional", "llama3", "gemma3", ""])
NUMBERS = st.sampled_from([0, 1, 2, -1, 0.5, 1e-300, 1e300, 10**400, float("inf"), True, None])
VALUES = st.recursive(
    WORDS | NUMBERS, lambda inner: st.lists(inner) | st.dictionaries(KEYS, inner), max_leaves=4
)


@settings(derandomize=True, max_examples=150)
@given(st.sampled_from(MEASURED), KEYS, VALUES, st.booleans())
def test_a_damaged_config_is_described_or_cleanly_refused(case, key, value, in_scaling):
    config = case["config"]
    if in_scaling:
        key, value = "rope_scaling", config.get("rope_scaling", {}) | {key: value}
    try:
        model = configs.describe(config | {key: value})
    except ValueError as error:
        assert "must" in str(error)
    else:
        json.dumps(model.as_dict(10**9), allow_nan=False)
        assert not re.search(r"\b(nan|inf)\b", " ".join(report.lines(model, 10**9)))


@pytest.mark.parametrize(
    "config",
    [
        {"model_type": "gptj", "rotary": True, "rotary_dim": 64},
        {"model_type": "bloom", "offset_alibi": 100},
    ],
)
def test_unused_settings_of_published_configs_raise_no_warning(config):
    assert not configs.describe(config).warnings
