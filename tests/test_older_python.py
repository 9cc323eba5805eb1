"""An older Python gets as far as being told which one the app needs."""

import ast
import sys

import pytest
from harness import ROOT
from streamlit.testing.v1 import AppTest

GUARD = ROOT / "pe_core/__init__.py"


def test_what_runs_first_parses_on_3_12():
    for file in [GUARD, ROOT / "app.py", ROOT / "serve.py", *ROOT.glob("pages/*.py")]:
        assert ast.parse(file.read_bytes(), file, feature_version=(3, 12)).body


def test_a_command_ends_with_one_line(monkeypatch):
    monkeypatch.delitem(sys.modules, "streamlit")
    code = GUARD.read_text(encoding="utf-8").replace("sys.version_info", "(3, 12)")
    with pytest.raises(SystemExit, match=r"^[^\n]* needs Python 3\.15[^\n]*$"):
        exec(code, {})


def test_a_page_says_it_where_errors_are_hidden():
    code = GUARD.read_text(encoding="utf-8").replace("sys.version_info", "(3, 12)")
    app = AppTest.from_string(code, default_timeout=60).run()
    assert not app.exception
    assert "choose 3.15 under Advanced settings" in app.error[0].value
