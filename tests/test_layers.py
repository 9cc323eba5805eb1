"""Imports point one way, and importing changes nothing."""

import ast
import subprocess
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).parent.parent
SCHEMES = "attention sinusoidal rope stretching alibi relative grid learned".split()  # noqa: SIM905
# Lowest first. A module may import from its own layer and from those below it.
LAYERS = [
    ["arguments"],
    [*SCHEMES, "tables"],
    ["analysis", "formula", "lab", "check", "configs", "teaching"],
    ["figures"],
    ["ui", "classroom"],
    ["lessons"],
    ["notebook", "__main__"],
]
HEIGHT = {name: height for height, names in enumerate(LAYERS) for name in names}
FILES = {
    ".".join(path.relative_to(ROOT).with_suffix("").parts).removesuffix(".__init__"): path
    for path in ROOT.glob("pe_core/**/*.py")
}
PAGES = [ROOT / "app.py", *ROOT.glob("pages/*.py")]


def imports(path):
    for node in ast.walk(ast.parse(path.read_bytes())):
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            yield from (f"{node.module}.{alias.name}" for alias in node.names)


def height(module):
    return HEIGHT[part] if (part := [*module.split("."), "__version__"][1]) != "__version__" else 0


def test_imports_point_one_way():
    upwards = [
        (module, imported)
        for module, path in FILES.items()
        for imported in imports(path)
        if imported.startswith("pe_core.") and height(imported) > height(module)
    ]
    assert not upwards


def test_the_top_of_the_package_is_the_syllabus():
    public = {path.stem for path in ROOT.glob("pe_core/[!_]*.py")}
    assert public == {*SCHEMES, "arguments", "formula", "tables", "notebook"}


def test_only_the_web_surface_imports_streamlit():
    for path in [*FILES.values(), *PAGES]:
        if any(name.startswith("streamlit") for name in imports(path)):
            assert path.parent.name == "web" or path.stem == "__main__", path


def run(code):
    return subprocess.check_output([sys.executable, "-c", code], cwd=ROOT, encoding="utf-8")


@pytest.mark.parametrize(
    ("top", "barred"),
    [
        ("check", {"streamlit", "plotly", "PIL", "jax", "torch", "pandas"}),
        ("lessons", {"streamlit"}),
    ],
)
def test_a_layer_loads_no_library_from_above_it(top, barred):
    modules = [name for name in FILES if height(name) <= HEIGHT[top] and ".web" not in name]
    loaded = run(f"import sys, {', '.join(modules)}; print(*sys.modules)").split()
    assert "numpy" in loaded
    assert not barred & set(loaded)


@pytest.mark.slow
def test_importing_leaves_the_number_of_threads_alone():
    threads = "print(threadpoolctl.threadpool_info()[0]['num_threads'])"
    start = "import numpy, threadpoolctl; threadpoolctl.threadpool_limits(2)"
    assert run(f"{start}; import pe_core.ui.web.surface; {threads}") == "2\n"
