import json
import subprocess
import sys
from pathlib import Path

import pytest

from pe_core.configs.command import main

MODELS = Path(__file__).parents[1] / "data" / "models"
CASES = json.loads((MODELS / "index.json").read_bytes())
PUBLISHED = MODELS.with_name("published_configs")
PUBLISHED_CASES = json.loads((PUBLISHED / "index.json").read_bytes())


@pytest.mark.parametrize("case", CASES, ids=lambda case: f"{case['file']}-{case['length']}")
def test_the_values_that_transformers_computes(case, capsys):
    assert main([str(MODELS / case["file"]), "--json", "--length", str(case["length"])]) == 0
    ours, expected = json.loads(capsys.readouterr().out), case["expect"]
    assert ours["scheme"] == expected["scheme"]
    for group, real in zip(ours.get("groups", []), expected.get("groups", []), strict=True):
        assert (group["layers"], group["pairing"]) == (real["layers"], real["pairing"])
        assert group["attention_factor"] == pytest.approx(real["attention_factor"])
        assert group["frequencies"] == pytest.approx(real["frequencies"], rel=2e-6, abs=0)


@pytest.mark.parametrize("case", PUBLISHED_CASES, ids=lambda case: case["file"])
def test_published_configs_are_read_as_transformers_builds_them(case, capsys):
    """The files are cut down from the copies in ai-dynamo/aiconfigurator, at 095f58a51."""
    assert main([str(PUBLISHED / case["file"]), "--json"]) == 0
    ours, expected = json.loads(capsys.readouterr().out), case["expect"]
    assert ours["scheme"] == expected["scheme"]
    for group, real in zip(ours.get("groups", []), expected.get("groups", []), strict=True):
        assert (group["layers"], group["pairing"]) == (real["layers"], real["pairing"])
        assert group["frequencies"] == pytest.approx(real["frequencies"], rel=2e-6, abs=0)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_a_printed_config_reads_as_its_file_does(encoding, tmp_path, capsys):
    text = (MODELS / "gemma-3-12b.json").read_text(encoding="utf-8")
    (file := tmp_path / "printed.txt").write_text(f"\nGemma3Config {text}\n", encoding=encoding)
    assert main([str(file), "--json"]) == main([str(MODELS / "gemma-3-12b.json"), "--json"]) == 0
    printed, saved = capsys.readouterr().out.splitlines()
    assert printed == saved


def test_the_report_in_words_from_standard_input():
    done = subprocess.run(
        [sys.executable, "-m", "pe_core", "model", "-", "--length", "32768"],
        input=(MODELS / "llama-dynamic.json").read_text(encoding="utf-8"),
        capture_output=True,
        encoding="utf-8",
        check=True,
        cwd=MODELS.parents[2],
    )
    # 2 pi 10000^(i/64) passes 4,096 at i = 45.03, and 8 * (8 - 1) + 1 is 57.
    assert "18 of 64 pairs never finish a turn in the training length, 4,096" in done.stdout
    assert "slows 63 of 64 pairs at length 32,768, by up to 57 times" in done.stdout


@pytest.mark.parametrize(
    ("data", "status", "message"),
    [
        (b'{\n"model_type": "llama"\n"head_dim": 8}', 2, "broken at line 3, column 1"),
        (b'LlamaConfig {"a": }', 2, "broken at line 1, column 19"),
        (b'{"model_type": "llama", "head_dim": ' + b"9" * 5000 + b"}", 2, "head_dim must be"),
        (b"", 2, "broken at line 1"),
        (b"[1, 2]", 2, "must be a JSON object"),
        (b"\x93NUMPY\xff", 2, "not JSON text"),
        (b"[" * 100_000, 2, "nested too deeply"),
        (b" " * 5_000_001, 2, "over 5 MB"),
        (b'{"model_type": "newcomer"}', 1, "'newcomer' is not known"),
        ('{"model_type": "gpt2"}'.encode("utf-16"), 0, ""),
    ],
    ids=lambda value: str(value)[:20],
)
def test_exit_status_and_message(data, status, message, tmp_path, capsys):
    (file := tmp_path / "config.json").write_bytes(data)
    assert main([str(file), "--json"]) == status
    printed = capsys.readouterr()
    assert message in printed.err
    assert message in json.dumps(json.loads(printed.out))


def test_a_model_name_is_not_downloaded(capsys):
    assert main(["meta-llama/Llama-3.1-8B"]) == 2
    assert "No such file" in capsys.readouterr().err
