"""Grade a notebook: python test_assignment.py [NOTEBOOK [RESULTS.json]]

pytest runs this file too. It then grades the notebook that the variable NOTEBOOK names, or else
assignment.ipynb. The notebook's code is run, so grade other people's work in a container.
"""

import functools
import inspect
import json
import os
import re
import sys
from pathlib import Path

import numpy as np
import pytest
from pe_core import attention, check, rope, sinusoidal

POINTS = {"sinusoid": 20, "rotate": 30, "decode_step": 30, "position_ids": 20}
HANDED_OUT = Path(__file__).with_name("assignment.ipynb")


def run(f, *arrays):
    """Call f with NumPy arrays, or else with PyTorch tensors. Return NumPy arrays."""
    arrays = [np.asarray(each) for each in arrays]
    arrays = [each.astype("float32" if each.dtype.kind == "f" else "int64") for each in arrays]
    try:
        result = f(*(each.copy() for each in arrays))
    except Exception:
        if "torch" not in sys.modules:
            raise
        result = f(*map(sys.modules["torch"].tensor, arrays))
    assert result is not None, f"{f.__name__} returned None. Is a `return` missing?"
    return [*map(np.asarray, result)] if isinstance(result, tuple) else np.asarray(result)


def whole_and_cached(rotate, decode_step, n_pos=12, d_head=16):
    """Return (outputs, keys, values) of one text twice: read whole, and token by token."""
    q, k, v = np.random.default_rng(0).normal(scale=1.5, size=(3, n_pos, d_head))
    turned_q, turned_k = (run(rotate, each, np.arange(n_pos)) for each in (q, k))
    scores = turned_q @ turned_k.T / np.sqrt(d_head)
    whole = attention.softmax(np.where(np.tri(n_pos), scores, -np.inf)) @ v
    outputs, keys, values = [], k[:0], v[:0]
    for pos in range(n_pos):
        out, keys, values = run(decode_step, q[[pos]], k[[pos]], v[[pos]], keys, values)
        outputs.append(out)
    return (whole, turned_k, v), (np.vstack(outputs), keys, values)


def test_sinusoid(sinusoid):
    found = check.function(sinusoid, like=lambda n_pos, d: sinusoidal.encode(range(n_pos), d))
    assert found.ok, str(found)


def test_rotate(rotate):
    found = check.rotation(rotate, like=rope.rotate, axes="seq dim")
    assert found.ok, str(found)


def test_decode_step(rotate, decode_step):
    assert check.rotation(rotate, axes="seq dim").ok, "This needs a working `rotate`: task 2."
    (whole, turned, v), (outputs, keys, values) = whole_and_cached(rotate, decode_step)
    assert keys.shape == values.shape == v.shape, "The cache must grow by one row at each step."
    assert np.allclose(values, v, atol=1e-4), "Store each value as it is, after the older ones."
    assert np.allclose(keys, turned, atol=1e-4), (
        "The cache holds other keys than the whole text has. Turn only the new key, and turn it "
        "to its own position: the number of tokens that were in the cache before it."
    )
    assert outputs.shape == whole.shape, "Each step's output must have the shape (1, d_head)."
    assert np.allclose(outputs, whole, atol=1e-4), (
        "The cache is right, and the output is not. Turn the query to the new key's position, "
        "let it see that key too, and divide the scores by sqrt(d_head) before the softmax."
    )


def test_position_ids(position_ids):
    for mask in np.array([[[0, 0, 1, 1, 1], [1, 1, 1, 1, 1]], [[1, 1, 0, 0, 1], [0, 1, 1, 1, 0]]]):
        ids = run(position_ids, mask)
        assert ids.shape == mask.shape, f"The ids must have the mask's shape, not {ids.shape}."
        found = check.positions(ids, mask)
        assert found.layout == "skipping the padding", f"Each text must count 0, 1, 2.\n{found}"
        assert ids.min() >= 0, "A table has no row for a negative id. Give the pads 0."


@functools.cache
def answers(notebook):
    """Run a notebook's cells, and return what they define. A cell that fails costs no other."""
    names, errors = {"__name__": "__main__", "np": np}, []
    for cell in json.loads(Path(notebook).read_bytes())["cells"]:
        if cell["cell_type"] == "code" and "given" not in cell["metadata"].get("tags", ()):
            try:
                exec(re.sub(r"(?m)^[%!].*", "", "".join(cell["source"])), names)
            except (Exception, SystemExit) as error:
                errors.append(f"A cell raised {error!r}.")
    return names, errors


def answer(notebook, task):
    names, errors = answers(notebook)
    assert task in names, " ".join([f"The notebook does not define `{task}`.", *errors])
    return names[task]


for task in POINTS:  # pytest gives each test the student's functions that it names

    def fixture(task=task):
        return answer(os.environ.get("NOTEBOOK", HANDED_OUT), task)

    globals()[task] = pytest.fixture(fixture, name=task)


def grade(notebook):
    """Return each task's points and report, in the form of Gradescope's results.json."""
    tests = []
    for task, points in POINTS.items():
        test, score, output = globals()[f"test_{task}"], points, "Right."
        try:
            test(*(answer(notebook, name) for name in inspect.signature(test).parameters))
        except Exception as error:
            score, output = 0, f"{type(error).__name__}: {error}".removeprefix("AssertionError: ")
        tests.append({"name": task, "score": score, "max_score": points, "output": output})
    return {"score": sum(each["score"] for each in tests), "tests": tests}


def main(notebook=HANDED_OUT, results=None):
    graded = grade(notebook)
    for each in graded["tests"]:
        print("{name}: {score} of {max_score}. {output}".format(**each))
    print(f"Total: {graded['score']} of {sum(POINTS.values())}")
    if results:
        Path(results).write_text(json.dumps(graded), encoding="utf-8")


if __name__ == "__main__":
    main(*sys.argv[1:])
