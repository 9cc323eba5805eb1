"""Run a page with no server, and keep what it says. The app, notebooks and tests all start here."""

import re
from collections.abc import Callable, Mapping
from functools import lru_cache
from pathlib import Path
from types import CodeType
from urllib.parse import parse_qsl, unquote, urlsplit

from pe_core import arguments
from pe_core.ui.page import Page, Request, current

_PACKAGE = Path(__file__).parents[1]
# A wheel carries the app inside the package; a clone has it one folder up.
APP = (_PACKAGE / "_app" if (_PACKAGE / "_app").is_dir() else _PACKAGE.parent) / "app.py"


def record(
    link: str,
    *,
    fields: Mapping[str, str] | None = None,
    presses: Mapping[str, str] | None = None,
    folds: bool = False,
    app: Path = APP,
) -> Page:
    """Return the page that a link, whole or from its path on, leads to.

    >>> record("/Wavelengths?base=100").values["base"]
    100
    """
    if not isinstance(link, str):
        arguments.refuse("link", link, 'a link such as "/Wavelengths?base=100"')
    address, files = urlsplit(link.strip()), pages(app)
    *_, before, name = ["", *unquote(address.path).split("/")]
    if not name and before in files:  # a slash after the page's name
        name = before
    arguments.one_of("link's page", name, files)
    query = dict(parse_qsl(address.query))
    return run(files[name], Request(query, fields or {}, presses or {}, open_folds=folds))


def run(
    file: Path,
    request: Request,
    on_block: Callable[[int], None] | None = None,
    *,
    name: str | None = None,
) -> Page:
    """Run a page's file from top to bottom.

    `name` is that of another page that shows this one's scene, where its links to itself lead.
    """
    files = pages(file.parents[1] / APP.name if _is_lesson(file) else file)
    page = Page(url_name(file) if name is None else name, list(files), request, on_block)
    with current.set(page):
        code = _compiled(file, file.stat().st_mtime_ns)
        exec(code, {"__name__": "__main__", "__file__": str(file)})
    return page


def pages(app: Path = APP) -> dict[str, Path]:
    """Return each page's name in the URL and its file, in reading order."""
    folder = app.parent / "pages"
    return {"": app} | (_lessons(folder, folder.stat().st_mtime_ns) if folder.is_dir() else {})


def url_name(file: Path) -> str:
    return re.sub(r"^\d*[_ -]*", "", file.stem).replace(" ", "_") if _is_lesson(file) else ""


def _is_lesson(file: Path) -> bool:
    return file.parent.name == "pages"


@lru_cache(maxsize=4)
def _lessons(folder: Path, _changed: int) -> dict[str, Path]:
    return {url_name(file): file for file in sorted(folder.glob("*.py"))}


@lru_cache(maxsize=64)
def _compiled(file: Path, _changed: int) -> CodeType:
    return compile(file.read_bytes(), file, "exec")
