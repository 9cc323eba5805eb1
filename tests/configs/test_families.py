"""The scripts that generate families.json give the entries that are shipped."""

import json

import pytest

from pe_core.configs import families

pytest.importorskip("torch")
pytest.importorskip("transformers")


@pytest.mark.slow
@pytest.mark.filterwarnings("ignore")  # transformers warns of the old spellings that are tried
@pytest.mark.parametrize("model_type", ["gemma3_text", "hunyuan_v1_dense", "qwen2_vl", "bloom"])
def test_measuring_a_type_again_gives_its_entry(model_type):
    from scripts import fit_families, measure_configs

    measured = json.loads(json.dumps(measure_configs.measure(model_type, {})))
    assert fit_families.with_switches(measured) == families.table()[model_type]
