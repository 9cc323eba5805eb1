import io
import json
import os
import re
import subprocess
import sys
from pathlib import Path

import pytest

from pe_core.check import command
from pe_core.check.command import main

ROOT = Path(__file__).parents[2]
TABLES, CASES = ROOT / "tests" / "data" / "tables", ROOT / "tests" / "data" / "cases"
SAMPLES = [
    pytest.param(folder / entry["file"], entry.get("args", []), entry["expect"], id=entry["file"])
    for folder in (TABLES, CASES, TABLES.with_name("ports"))
    for entry in json.loads((folder / "index.json").read_text(encoding="utf-8"))
]
PAPER, MISTAKE = str(TABLES / "torch_repr.txt"), str(TABLES / "mistake_degrees.csv")


@pytest.mark.parametrize(("path", "flags", "expected"), SAMPLES)
def test_every_sample_gets_its_result(path, flags, expected, capsys, monkeypatch):
    expected = dict(expected)
    monkeypatch.chdir(path.parent)
    status = main(["--json", path.name, *flags])
    result = json.loads(capsys.readouterr().out) | {"exit": status}
    assert "The checker failed" not in result["message"]
    assert expected.pop("says", "") in result["message"]
    assert expected.pop("never", "\0") not in result["message"]
    assert expected.pop("never_verdict", None) != result["verdict"]
    if expected.pop("message", None):
        assert "shortened with '...'" in result["message"]
        assert "np.save(" in result["message"]
    if finding := expected.pop("finding", None):
        assert result["findings"][0] == finding
    assert {name: result[name] for name in expected} == expected


def test_positions_may_start_with_a_minus_sign_or_be_counted_out(capsys):
    descending = str(CASES / "xlnet_descending.npy")
    assert main([descending, "--positions", "8,7,...,-7"]) == 0
    assert main([descending, "--positions", "-7,-6,...,8"]) == 1
    assert "wrong-positions" in capsys.readouterr().out


@pytest.mark.parametrize("output", [[], ["--json"]])
def test_the_command_names_flags_where_python_names_keywords(output, capsys):
    names = ["timesteps_twice_no_flag.npy", "sin_halves_no_flag.npy", "exponent_over_length.npy"]
    assert main([*output, *(str(CASES / name) for name in names)]) == 1
    report = capsys.readouterr().out
    assert re.search(r"with --positions \d+,\d+\.", report)
    assert "with --kind rope or --kind sinusoid." in report
    assert "with --base." in report


@pytest.mark.parametrize(
    "flags",
    [
        ["--base", "1"],
        ["--base", "nan"],
        ["--shape", "50"],
        ["--corner"],
        ["--positions", "0,a"],
        ["--like", "missing.json"],
    ],
)
def test_a_bad_flag_is_named_and_is_no_verdict(flags, capsys):
    with pytest.raises(SystemExit, match="2"):
        main([PAPER, *flags])
    assert flags[0].lstrip("-") in capsys.readouterr().err.splitlines()[-1]


@pytest.mark.parametrize(
    ("fault", "words"), [(MemoryError, "not enough memory"), (IndexError, "The checker failed")]
)
def test_a_crash_is_no_verdict_and_later_files_are_reported(fault, words, capsys, monkeypatch):
    def read(file, real=command.read):
        if file.name == MISTAKE:
            raise fault
        return real(file)

    monkeypatch.setattr(command, "read", read)
    assert main([MISTAKE, PAPER]) == 2
    out, err = capsys.readouterr()
    assert words in err
    assert f"{PAPER}: paper" in out


def test_a_name_that_the_console_cannot_encode(tmp_path, monkeypatch):
    path = tmp_path / "表.txt"
    path.write_bytes(Path(PAPER).read_bytes())
    console = io.TextIOWrapper(io.BytesIO(), encoding="cp1252", write_through=True)
    monkeypatch.setattr(sys, "stdout", console)
    assert main([str(path)]) == 0
    assert rb"\u8868.txt: paper" in console.buffer.getvalue()


@pytest.mark.slow
@pytest.mark.skipif(sys.platform != "linux", reason="the cap is Linux's")
def test_damaged_files_under_a_memory_cap_give_only_verdicts_and_clean_refusals():
    settings = os.environ | {"PYTHONPATH": str(ROOT), "OMP_NUM_THREADS": "1"}
    program = [sys.executable, str(Path(__file__).with_name("fuzz.py")), "400"]
    done = subprocess.run(program, capture_output=True, encoding="utf-8", env=settings)
    assert (done.returncode, done.stderr) == (0, "")
    assert {"refused", "paper", "convention", "unknown"} <= set(done.stdout.split())


def test_several_files_give_a_line_each_and_the_highest_status(capsys, tmp_path):
    assert main([PAPER, MISTAKE]) == 1
    assert f"{MISTAKE}: mistake: Consistent with degrees" in capsys.readouterr().out
    assert main([str(tmp_path / "missing.npy"), "--json", str(tmp_path), PAPER]) == 2
    out, err = capsys.readouterr()
    results = [json.loads(line) for line in out.splitlines()]
    assert [result["verdict"] for result in results] == ["unreadable", "unreadable", "paper"]
    assert results[0].keys() == results[2].keys()
    assert "missing.npy: unreadable: No such file" in err


def test_a_file_name_cannot_forge_a_line(capsys):
    assert main(["a\nb.npy: paper"]) == 2
    assert capsys.readouterr().err.count("\n") == 1


def test_a_pipe_is_read_without_streamlit_or_plotly():
    program = (
        "import sys; from pe_core.check.command import main; status = main(['-']);"
        "assert not {'streamlit', 'plotly'} & set(sys.modules); sys.exit(status)"
    )
    piped = (TABLES / "torch_f16.npy").read_bytes()
    done = subprocess.run(
        [sys.executable, "-c", program], input=piped, capture_output=True, cwd=ROOT
    )
    assert (done.returncode, done.stderr) == (0, b"")
    assert done.stdout.startswith(b"-: paper")
