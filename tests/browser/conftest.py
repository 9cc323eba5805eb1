import os
import sys
from urllib.parse import urlsplit

import harness
import pytest
from playwright.sync_api import expect

expect.set_options(timeout=20_000)
SCREENS = {
    "desktop": {"viewport": {"width": 1280, "height": 720}},
    "phone": {"viewport": {"width": 360, "height": 740}, "has_touch": True, "is_mobile": True},
}


@pytest.fixture(scope="session")
def browser():
    if not harness.CHROMIUM:
        missing = "no Chromium: `apt install chromium`, or set CHROMIUM to a Chrome executable"
        (pytest.fail if os.environ.get("CI") else pytest.skip)(missing)
    with harness.chromium() as browser:
        yield browser


@pytest.fixture(scope="session")
def server(browser):
    with harness.serve() as server:
        yield server


@pytest.fixture
def visit(browser, server):
    """Open a path in a new browser profile and wait for it.

    The test fails if the page ends on a traceback, throws, or asks any other host for anything.
    """
    pages, faults = [], []

    def note_request(request):
        if request.url.startswith("http") and urlsplit(request.url).hostname != "127.0.0.1":
            faults.append(f"outside request: {request.url}")

    def visit(path="", screen="desktop", *, at=server.url, **options):
        page = browser.new_context(**SCREENS[screen], **options).new_page()
        pages.append(page)
        page.on("request", note_request)
        page.on("pageerror", lambda error: faults.append(f"script error: {error}"))
        page.goto(f"{at}/{path}")
        harness.settle(page)
        return page

    yield visit
    for page in pages:
        faults += page.get_by_test_id("stException").all_inner_texts()
        page.context.close()
    assert not faults


@pytest.fixture(scope="session")
def gallery_server(browser):
    command = (sys.executable, "-m", "streamlit", "run", "tests/browser/gallery.py")
    with harness.serve("--server.address=127.0.0.1", command=command) as server:
        yield server


@pytest.fixture
def gallery(visit, gallery_server):
    """Open a scene of gallery.py, as `visit` opens a page."""
    return lambda scene, *given, **options: visit(
        f"?scene={scene}", *given, at=gallery_server.url, **options
    )
