import json
import subprocess
import sys
from pathlib import Path

import pytest

from pe_core.check.command import main

ROOT = Path(__file__).parents[2]
TABLES = ROOT / "tests" / "data" / "tables"
INDEX = json.loads((TABLES / "index.json").read_text())
PAPER, MISTAKE = str(TABLES / "torch_repr.txt"), str(TABLES / "mistake_degrees.csv")


@pytest.mark.parametrize("entry", INDEX, ids=lambda entry: entry["file"])
def test_every_sample_gets_its_result(entry, capsys):
    expected = dict(entry["expect"])
    assert main(["--json", str(TABLES / entry["file"])]) == expected.pop("exit")
    result = json.loads(capsys.readouterr().out)
    if why := expected.pop("message", None):
        assert result["verdict"] == "unreadable"
        assert ("shortened with '...'" if "shortened" in why else "not read") in result["message"]
        assert "np.save(" in result["message"]
    finding = expected.pop("finding", None)
    assert result["findings"][:1] == ([finding] if finding else [])
    assert {name: result[name] for name in expected} == expected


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
