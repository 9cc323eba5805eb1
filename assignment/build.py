"""Make the two notebooks from source.md and test_assignment.py: python -m assignment.build"""

import inspect
import re
import textwrap
from pathlib import Path

import nbformat
from assignment import test_assignment as tests
from nbformat import v4

HERE = Path(__file__).parent
SOLUTION = re.compile(r"( *)### BEGIN SOLUTION.*?### END SOLUTION", re.DOTALL)
STUB = r"\1# YOUR CODE HERE\n\1raise NotImplementedError"
KERNEL = {"kernelspec": {"display_name": "Python 3", "language": "python", "name": "python3"}}


def nbgrader(name, *, solution=False, points=None):
    fields = {"grade_id": name, "solution": solution, "locked": not solution, "task": False}
    fields |= {"grade": False} if points is None else {"grade": True, "points": points}
    return {"nbgrader": fields | {"schema_version": 3}}


def code_cell(code, *, is_solved):
    """Return an answer, a check or a given cell. `# copy NAME` stands for code of the tests."""
    if SOLUTION.search(code):
        metadata = nbgrader(re.search(r"def (\w+)", code)[1], solution=True)
        return v4.new_code_cell(code if is_solved else SOLUTION.sub(STUB, code), metadata=metadata)
    metadata = {"tags": ["given"]}
    if named := re.fullmatch(r"# copy test_(\w+)", code):
        task, points = named[1], tests.POINTS[named[1]]
        body = inspect.getsource(getattr(tests, f"test_{task}")).partition("\n")[2]
        code = f'{textwrap.dedent(body)}print("Right: {points} points.")'
        metadata |= nbgrader(f"test_{task}", points=points)
    elif "# copy" in code:
        code = re.sub(r"# copy (\w+)", lambda m: inspect.getsource(getattr(tests, m[1])), code)
        metadata = {}  # students add their imports here
    return v4.new_code_cell(code.strip(), metadata=metadata)


def notebook(*, is_solved):
    text = (HERE / "source.md").read_text(encoding="utf-8")
    text = re.sub(r"\{points (\w+)\}", lambda m: f"{tests.POINTS[m[1]]} points", text)
    parts = re.split(r"(?ms)^```python\n(.*?)\n```$", text)
    cells = [
        code_cell(part, is_solved=is_solved) if i % 2 else v4.new_markdown_cell(part.strip())
        for i, part in enumerate(parts)
        if part.strip()
    ]
    for i, cell in enumerate(cells):
        cell.id = f"cell-{i}"
    return v4.new_notebook(cells=cells, metadata=KERNEL)


if __name__ == "__main__":
    for name, is_solved in (("assignment", False), ("solution", True)):
        nbformat.write(notebook(is_solved=is_solved), HERE / f"{name}.ipynb")
