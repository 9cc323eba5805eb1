"""The scripts that generate families.json give the entries that are shipped."""

import importlib
import json

import pytest

from pe_core import configs
from pe_core.configs import families, schemes

torch = pytest.importorskip("torch")
transformers = pytest.importorskip("transformers")


@pytest.mark.slow
@pytest.mark.filterwarnings("ignore")  # transformers warns of the old spellings that are tried
@pytest.mark.parametrize("model_type", ["gemma3_text", "hunyuan_v1_dense", "qwen2_vl", "bloom"])
def test_measuring_a_type_again_gives_its_entry(model_type):
    from scripts import fit_families, measure_configs

    measured = json.loads(json.dumps(measure_configs.measure(model_type, {})))
    assert fit_families.with_switches(measured) == families.table()[model_type]


@pytest.mark.slow
@pytest.mark.filterwarnings("ignore")
@pytest.mark.parametrize("model_type", schemes.FROM_ROW_2)
def test_text_starts_at_row_2_where_that_is_said(model_type):
    sizes = {"hidden_size": 96, "num_hidden_layers": 1, "vocab_size": 10, "entity_vocab_size": 4}
    config = transformers.AutoConfig.for_model(model_type, pad_token_id=1, **sizes)
    name = type(config).__name__.replace("Config", "Model").replace("AltCLIPText", "AltRoberta")
    modeling = importlib.import_module(type(config).__module__.replace("configuration", "modeling"))
    embeddings, rows = getattr(modeling, name)(config).embeddings, []
    extra = {"token_type_ids": torch.zeros(1, 3, dtype=int)} if model_type == "luke" else {}
    embeddings.position_embeddings.register_forward_pre_hook(lambda _, ids: rows.append(ids[0]))
    embeddings(torch.full((1, 3), 5), **extra)
    assert rows[0].tolist() == [[2, 3, 4]]
    assert "row 2" in " ".join(configs.describe(config.to_dict()).notes)
