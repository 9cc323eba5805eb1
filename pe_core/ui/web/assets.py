"""The styles and scripts in `static/`, and the components that load them."""

import json
import zlib
from pathlib import Path

import plotly
import streamlit as st
from streamlit.components.v1 import declare_component

STATIC = Path(__file__).parents[1] / "static"
_FILES = sorted(path for path in STATIC.rglob("*") if path.is_file())
_VERSION = zlib.crc32(b"".join(path.read_bytes() for path in _FILES))

# Declaring a folder as a component is how a plain `streamlit run` app gets it served. The name
# changes with the files, so a browser may keep them for good.
FOLDER = declare_component(f"static_{_VERSION:x}", path=STATIC).name
PLOTLY_FOLDER = declare_component(
    f"plotly_{plotly.__version__}", path=Path(plotly.__file__).parent / "package_data"
).name
STYLES = [path.name for path in sorted(STATIC.glob("*.css"))]
SCRIPTS = [path.name for path in sorted(STATIC.glob("*.js")) if path.name != "loader.js"]
SCRIPTS.append("vendor/morphdom.js")


def _code(export: str) -> str:
    """Return the loader, which Streamlit sends with every update: it is all that goes each time."""
    settings = [FOLDER, PLOTLY_FOLDER, STYLES, SCRIPTS, export]
    lines = (STATIC / "loader.js").read_text(encoding="utf-8").splitlines()
    code = "\n".join(line.strip() for line in lines if not line.strip().startswith("//"))
    return code.replace("SETTINGS", json.dumps(settings, separators=(",", ":")))


page = st.components.v2.component("pe_page", js=_code("page"), isolate_styles=False)
_place = st.components.v2.component("pe_place", js=_code("place"), isolate_styles=False)


def place(slot: str) -> None:
    """Mark where one slot of the page goes, among Streamlit's own elements."""
    _place(key=f"place_{slot}", data=slot.encode())
