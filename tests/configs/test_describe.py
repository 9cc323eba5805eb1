import json
import re
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from pe_core import configs
from pe_core.configs import families, files, report

DATA = Path(__file__).parents[1] / "data"
MEASURED = json.loads((DATA / "measured_configs.json").read_bytes())  # by scripts.compare_configs
SIZES = {"hidden_size": 64, "num_attention_heads": 4, "num_hidden_layers": 2}
LLAMA = {"model_type": "llama", "max_position_embeddings": 4096, "rope_theta": 10_000, **SIZES}


def test_what_was_measured_in_running_models_of_every_type():
    for case in MEASURED:
        groups, length = configs.describe(case["config"]).groups, case["length"]
        assert len(groups) == len(case["groups"]), case
        for ours, real in zip(groups, case["groups"], strict=True):
            speeds = ours.frequencies(length)
            shape = list(ours.layers), ours.pairing, len(speeds)
            assert shape == (real["layers"], real["pairing"], real["n_pairs"]), case
            numbers = [ours.attention_factor(length), speeds[len(speeds) // 2], speeds[-1]]
            assert numbers == pytest.approx(real["gain, middle, last"], rel=1e-5), case


def test_every_type_that_is_called_known_was_measured_and_has_defaults():
    with_rope = {name for name, family in families.FAMILIES.items() if family.scheme == "rope"}
    assert with_rope == {case["config"]["model_type"] for case in MEASURED}
    assert families.defaults().keys() == families.FAMILIES.keys()


def test_sizes_that_a_nested_config_leaves_out_are_filled_in_and_named():
    text = {"hidden_size": 2560, "num_hidden_layers": 34}
    model = configs.describe({"model_type": "gemma3", "text_config": text})
    assert [(g.width, g.base, g.layers[0]) for g in model.groups] == [(256, 1e4, 0), (256, 1e6, 5)]
    assert "head_dim = 256" in model.notes[-1]
    assert not model.warnings


@pytest.mark.parametrize(
    ("change", "warning"),
    [
        ({"model_type": "newcomer"}, "'newcomer' is not known.*assumed.*pairing"),
        ({"model_type": None}, "no model_type"),
        ({"model_type": "newcomer", "rope_theta": None, "rotary": True}, "assumed: rope_theta"),
        ({"rope_scaling": {"type": "magic", "factor": 2}}, "'magic' is not understood"),
        ({"rope_scaling": {"factor": 2}}, "'factor' is not understood"),
        ({"rope_scaling": {"type": "dynamic", "factor": 1, "alpha": 9}}, "'alpha' is not under"),
        ({"rope_scaling": {"type": "linear", "rope_type": "default"}}, "disagree"),
        ({"rope_ratio": 500}, "'rope_ratio' is not understood"),
        ({"rotary_pct": 0.5}, "'rotary_pct' is not understood"),
        ({"partial_rotary_factor": 0.5}, "turns the whole head"),
        ({"model_type": "bert", "position_embedding_type": "alibi"}, "no such bert"),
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
        ({"model_type": "newcomer", "hidden_size": None}, "must give hidden_size"),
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
        assert "must" in str(error) or "no entry" in str(error)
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
