import json
import os
import subprocess
import sys
from pathlib import Path

import nbclient
import nbformat
import pytest

from assignment import build
from assignment import test_assignment as grader

FOLDER = Path(build.__file__).parent
IN_PYTORCH = """
import torch

def angles(positions, d):
    return torch.outer(positions, 10_000 ** (-torch.arange(0, d, 2) / d))

def sinusoid(n_pos, d_model):
    angle = angles(torch.arange(n_pos), d_model)
    return torch.stack([angle.sin(), angle.cos()], dim=-1).flatten(1)

def rotate(x, positions):
    turns = torch.exp(1j * angles(positions, x.size(1)))
    return torch.view_as_real(torch.view_as_complex(x.view(len(x), -1, 2)) * turns).flatten(1)

def decode_step(q, k, v, keys, values):
    at = torch.tensor([keys.size(0)])
    keys, values = torch.cat([keys, rotate(k, at)]), torch.cat([values, v])
    return (rotate(q, at) @ keys.T / q.size(1) ** 0.5).softmax(-1) @ values, keys, values

def position_ids(mask):
    return (mask.cumsum(dim=1) - 1).masked_fill(mask == 0, 1)
"""
# The task, the solution's code and a slip in its place, and words that the report must have.
SLIPS = [
    ("sinusoid", "d_model, 2) / d_model", "d_model, 2) * 2 / d_model", "exponent-doubled"),
    ("sinusoid", "np.arange(n_pos)[", "np.arange(1, n_pos + 1)[", "first position"),
    ("sinusoid", "1::2] = np.cos", "1::2] = np.sin", "sine-only"),
    ("sinusoid", "    return table", "    return table.T", "transposed"),
    ("sinusoid", "    return table", "", "None"),
    ("sinusoid", "d_model):", "d_model)", "SyntaxError"),
    ("rotate", "angles = positions[", "angles = -positions[", "direction"),
    ("rotate", "angles = positions[", "angles = (positions + 1)[", "first position"),
    ("rotate", "angles = positions[", "angles = np.arange(len(x))[", "positions-ignored"),
    ("rotate", "turned = np.zeros(x.shape)", "turned = x", "half-overwritten"),
    ("rotate", "np.cos(angles) - b", "np.cos(angles) + b", "rotation-sign"),
    ("decode_step", "[len(keys)]", "[0]", "own position"),
    ("decode_step", "[len(keys)]", "[len(keys) + 1]", "own position"),
    ("decode_step", "rotate(q, position)", "q", "Turn the query"),
    ("decode_step", " / np.sqrt(q.shape[-1])", "", "sqrt"),
    ("decode_step", "[values, v]", "[values, rotate(v, position)]", "value"),
    ("position_ids", "mask.cumsum(axis=1) - 1", "np.ones_like(mask).cumsum(1) - 1", "padding"),
    ("position_ids", "mask.cumsum(axis=1) - 1", "mask.cumsum(axis=1)", "from 1"),
    ("position_ids", "mask.cumsum(axis=1) - 1", "mask.cumsum(axis=0) - 1", "count"),
    ("position_ids", "- 1, 0)", "- 1, -1)", "negative"),
]


def graded(notebook, folder):
    nbformat.write(notebook, path := folder / "handed in.ipynb")
    return {each["name"]: each for each in grader.grade(path)["tests"]}


@pytest.mark.parametrize(("name", "is_solved"), [("assignment", False), ("solution", True)])
def test_the_notebooks_are_those_that_the_source_builds(name, is_solved):
    kept = nbformat.read(FOLDER / f"{name}.ipynb", as_version=4)
    assert kept == build.notebook(is_solved=is_solved), "Run python -m assignment.build"
    assert ("SOLUTION" in str(kept)) == is_solved


@pytest.mark.parametrize(("name", "score"), [("assignment", 0), ("solution", 100)])
def test_the_solution_gets_full_marks_and_the_stubs_none(name, score, tmp_path):
    grader.main(FOLDER / f"{name}.ipynb", results := tmp_path / "results.json")
    assert json.loads(results.read_bytes())["score"] == score


@pytest.mark.parametrize(("task", "right", "wrong", "said"), SLIPS)
def test_a_slip_gets_no_points_and_is_explained(task, right, wrong, said, tmp_path):
    notebook = build.notebook(is_solved=True)
    (cell,) = (each for each in notebook.cells if each.source.startswith(f"def {task}("))
    assert cell.source.count(right) == 1
    cell.source = cell.source.replace(right, wrong)
    tasks = graded(notebook, tmp_path)
    assert tasks[task]["score"] == 0
    assert said in tasks[task]["output"]
    assert all(tasks[other]["score"] for other in tasks.keys() - {task, "decode_step"})


@pytest.mark.slow
def test_answers_in_pytorch_get_full_marks(tmp_path):
    pytest.importorskip("torch")
    notebook = build.notebook(is_solved=False)
    notebook.cells += map(nbformat.v4.new_code_cell, ["1 / 0", f"%load_ext x{IN_PYTORCH}"])
    tasks = graded(notebook, tmp_path)
    assert {name: each["score"] for name, each in tasks.items()} == grader.POINTS, tasks


@pytest.mark.slow
@pytest.mark.parametrize(("name", "word"), [("assignment", "failed"), ("solution", "passed")])
def test_pytest_grades_it_too(name, word):
    command = [sys.executable, "-m", "pytest", "-p", "no:cacheprovider", grader.__file__]
    env = os.environ | {"NOTEBOOK": str(FOLDER / f"{name}.ipynb")}
    ran = subprocess.run(command, env=env, capture_output=True, encoding="utf-8")
    assert f"4 {word}" in ran.stdout


@pytest.mark.slow
def test_the_solution_runs_in_jupyter_and_draws():
    solution = nbclient.execute(build.notebook(is_solved=True), cwd=FOLDER.parent, timeout=300)
    outputs = [output for cell in solution.cells for output in cell.get("outputs", ())]
    assert sum("application/vnd.plotly.v1+json" in each.get("data", {}) for each in outputs) > 4
    assert sum(each.get("text", "").startswith("Right") for each in outputs) == 4
