"""The styles and scripts in `static/`, and the components that load them."""

import json
import zlib
from functools import cache
from pathlib import Path
from typing import Any

import plotly
import streamlit as st
from streamlit.components.v1 import declare_component

STATIC = Path(__file__).parents[1] / "static"
_FILES = sorted(path for path in STATIC.rglob("*") if path.is_file())
# Each is served at component/<this module>.<name>/. The name changes with the files, so a
# browser may keep them for good.
FOLDERS = {
    f"static_{zlib.crc32(b''.join(path.read_bytes() for path in _FILES)):x}": STATIC,
    f"plotly_{plotly.__version__}": Path(plotly.__file__).parent / "package_data",
}


def loader(export: str) -> str:
    """Return static/loader.js, ready to run one export of frame.js. It goes with every update."""
    styles = [path.name for path in sorted(STATIC.glob("*.css"))]
    scripts = [path.name for path in sorted(STATIC.glob("*.js")) if path.name != "loader.js"]
    folders = [f"{__name__}.{name}" for name in FOLDERS]
    settings = [*folders, styles, [*scripts, "vendor/morphdom.js"], export]
    lines = (STATIC / "loader.js").read_text(encoding="utf-8").splitlines()
    code = "\n".join(line.strip() for line in lines if not line.strip().startswith("//"))
    return code.replace("SETTINGS", json.dumps(settings, separators=(",", ":")))


@cache
def component(export: str) -> Any:
    """Return the component "page", or "place". Call this during a run."""
    # Declaring a folder as a component is how a plain `streamlit run` app gets it served.
    for name, folder in FOLDERS.items():
        declare_component(name, path=folder)
    return st.components.v2.component(f"pe_{export}", js=loader(export), isolate_styles=False)
