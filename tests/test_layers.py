"""Imports point one way, and importing changes nothing."""

import ast
import re
import subprocess
import sys
from graphlib import TopologicalSorter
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
    ["ui"],
    ["lessons"],
    ["classroom"],
    ["notebook", "__main__"],
]
HEIGHT = {name: height for height, names in enumerate(LAYERS) for name in names}
FILES = {
    ".".join(path.relative_to(ROOT).with_suffix("").parts).removesuffix(".__init__"): path
    for path in ROOT.glob("pe_core/**/*.py")
}
PAGES = [ROOT / "app.py", *ROOT.glob("pages/*.py")]


def imports(path, *, lazy=True):
    for node in ast.walk(ast.parse(path.read_bytes())):
        if isinstance(node, ast.Import | ast.ImportFrom) and (lazy or not node.is_lazy):
            prefix = f"{node.module}." if isinstance(node, ast.ImportFrom) else ""
            yield from (prefix + alias.name for alias in node.names)


def height(module):
    return HEIGHT[part] if (part := [*module.split("."), "__version__"][1]) != "__version__" else 0


def test_imports_point_one_way():
    upwards = [
        (module, imported)
        for module, path in FILES.items()
        # The server alone reaches up, lazily, to hand the classroom a tab that presents a deck.
        for imported in imports(path, lazy=module != "pe_core.ui.web.replies")
        if imported.startswith("pe_core.") and height(imported) > height(module)
    ]
    assert not upwards


def test_maths_and_rules_need_no_screen():
    plain = [*ROOT.glob("pe_core/lessons/*/maths.py"), *ROOT.glob("pe_core/classroom/*.py")]
    screen = re.compile(r"pe_core\.(figures|ui|classroom\.screens|lessons\..*pictures)")
    assert not [(path, name) for path in plain for name in imports(path) if screen.match(name)]


def test_the_scripts_import_in_no_circle_and_one_knows_streamlit():
    scripts = {p.name: p.read_text(encoding="utf-8") for p in ROOT.glob("pe_core/ui/static/*.js")}
    needs = {
        name: re.findall(r'^(?:import|\}) .*"\./(.*)";', text, re.M)
        for name, text in scripts.items()
    }
    TopologicalSorter(needs).prepare()  # raises on a circle
    theirs = re.compile(r"\.st[A-Z]|data-test|block-container|--st-|~/\+")
    assert [name for name, text in scripts.items() if theirs.search(text)] == ["streamlit.js"]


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


def test_a_lesson_is_answered_without_the_classroom():
    code = """
import sys
from pe_core.ui import page, recording
from pe_core.ui.web import replies
for name in ("", "Start", "RoPE"):
    replies.answer(recording.pages()[name], page.Request(fields={"share": "open"}))
print(*sys.modules)"""
    assert "pe_core.classroom" not in run(code).split()
