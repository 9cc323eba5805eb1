"""A change on Streamlit's side fails clearly, and new files never meet old ones."""

import shutil
import sys

import harness
import pytest
from actions import slider, value
from playwright.sync_api import expect

WITHOUT_PRIVATE_NAME = """
from streamlit.proto import ClientState_pb2
vars(ClientState_pb2).pop("ClientState", None)

from pe_core import ui
from pe_core.ui.page import current

ui.start_page("A lesson")
ui.note("Drawn")
if ui.choice("room", "Room", ["no", "yes"]) == "yes":
    current.get().caching.sleep = print
ui.end_page()
"""


def test_a_missing_private_name_stops_rooms_alone_and_says_so(visit, tmp_path):
    (tmp_path / "app.py").write_text(WITHOUT_PRIVATE_NAME, encoding="utf-8")
    command = (sys.executable, "-m", "streamlit", "run", str(tmp_path / "app.py"))
    with harness.serve("--server.address=127.0.0.1", command=command) as server:
        page = visit(at=server.url)
        expect(page.get_by_text("Drawn")).to_be_visible()
        expect(page.locator("#pe-problem")).to_have_count(0)
        page.get_by_label("yes").click()
        expect(page.get_by_role("alert")).to_contain_text("requirements.txt")


def test_a_renamed_attribute_is_reported_and_the_page_goes_on(browser, server):
    def rename(route):
        theirs = route.fetch()
        route.fulfill(response=theirs, body=theirs.text().replace("test-connection-state", "other"))

    with browser.new_context() as context:
        page = context.new_page()
        page.route("**/static/js/index*.js", rename)
        page.goto(server.url)
        expect(page.locator("#pe-problem")).to_contain_text("data-test-connection-state")
        slider(page, "pos").press("ArrowRight")
        expect(page.locator(".pe-caption").nth(1)).to_contain_text("21")


def test_a_script_that_cannot_run_reloads_the_page_once_and_then_says_why(browser, server):
    with browser.new_context() as context:
        page = context.new_page()
        page.route(
            "**/terms.js", lambda route: route.fulfill(body="!", content_type="text/javascript")
        )
        page.goto(server.url)
        expect(page.get_by_text("could not start")).to_be_visible(timeout=60_000)


@pytest.mark.slow
def test_after_a_push_pages_and_package_are_new_together(visit, tmp_path):
    for name in ("pe_core", "pages", ".streamlit"):
        shutil.copytree(harness.ROOT / name, tmp_path / name)
    app = shutil.copy(harness.ROOT / "app.py", tmp_path)
    with harness.serve(command=harness.PLAIN, cwd=tmp_path) as server:
        page = visit("?pos=3", at=server.url)
        with open(tmp_path / "pe_core/sinusoidal.py", "a", encoding="utf-8") as module:
            module.write("NEWS = 'Fresh from the package'\n")
        with open(app, "a", encoding="utf-8") as script:
            script.write("ui.note(sinusoidal.NEWS)\n")
        expect(page.get_by_text("Fresh from the package")).to_be_visible(timeout=90_000)
        assert value(page, "pos") == "3"
