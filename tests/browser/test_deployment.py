"""The app as people install and serve it."""

import gzip
import json
import re
import shutil
import subprocess
import sys
import zipfile
from compression import zstd
from pathlib import Path
from urllib.request import Request, urlopen

import harness
import psutil
import pytest
import servers
from actions import slider
from harness import PAGES, ROOT, settle
from playwright.sync_api import expect

from pe_core.ui.web import assets

TABLE = ROOT / "tests/data/tables/torch_f16.npy"


def listening(server):
    return {c.laddr.ip for c in server.process.net_connections() if c.status == psutil.CONN_LISTEN}


def test_the_wheel_serves_every_page_from_any_folder(visit, tmp_path, monkeypatch):
    build = [sys.executable, "-m", "build", "--wheel", "--no-isolation", "-o", tmp_path, ROOT]
    subprocess.run(build, check=True, capture_output=True)
    (wheel,) = tmp_path.glob("*.whl")
    files = zipfile.ZipFile(wheel).infolist()
    assert {f.filename.split("/")[0] for f in files if ".dist-info" not in f.filename} == {
        "pe_core"
    }
    assert sum(f.file_size for f in files if f.filename.startswith("pe_core/data/")) < 8e6
    site = tmp_path / "site"
    install = [sys.executable, "-m", "pip", "install", "--no-deps", "--no-index", "-t", site, wheel]
    subprocess.run(install, check=True, capture_output=True)
    monkeypatch.setenv("PYTHONPATH", str(site))
    command = [sys.executable, site / "bin/pe-explorer"]
    report = subprocess.check_output([*command, "check", "--json", TABLE], cwd=tmp_path)
    assert json.loads(report)["verdict"] == "paper"
    with harness.serve(command=command, cwd=tmp_path) as installed:
        assert listening(installed) == {"127.0.0.1"}
        page = visit("Learned_tables", at=installed.url)
        expect(page.get_by_test_id("stSidebar")).to_have_count(0)  # so the shipped config applies
        for name in PAGES:
            harness.go(page, f"./{name}")
            expect(page.locator(".pe-heading")).to_be_visible()
            expect(page.get_by_test_id("stException")).to_have_count(0)


def test_plain_streamlit_run_as_on_community_cloud(visit):
    with harness.serve(command=harness.PLAIN) as plain:
        page = visit("Rotation?offset=3", at=plain.url)
        expect(page.locator(".st-key-offset output")).to_have_text("3")
        expect(page.locator(".pe-plot .main-svg").first).to_be_visible()


def test_the_classroom_flag_listens_everywhere_and_prints_an_address(browser, tmp_path):
    log = tmp_path / "out.txt"
    with log.open("wb") as out, harness.serve("--classroom", stdout=out) as room:
        assert listening(room) == {"0.0.0.0"}
        # A phone sees the laptop under another name, over plain HTTP. This one is still loopback.
        flags = ["--host-resolver-rules=MAP laptop.test 127.0.0.1", "--no-proxy-server"]
        with browser.browser_type.launch(executable_path=harness.CHROMIUM, args=flags) as phone:
            page, address = phone.new_page(), room.url.replace("127.0.0.1", "laptop.test")
            page.goto(f"{address}/?pos=5")
            settle(page)
            page.get_by_role("button", name="Share").click()
            expect(page.locator(".pe-copy pre").first).to_have_text(
                re.compile(f"{address}/?\\?pos=5")
            )
            expect(page.get_by_text("Phones cannot reach")).to_have_count(0)
            page.get_by_role("button", name="Copy: Link").click()
            expect(page.get_by_text("Copied")).to_be_visible()
    assert re.search(
        rf"URL: http://(?!0\.0\.0\.0).+:{room.url.split(':')[-1]}", log.read_text(encoding="utf-8")
    )


@pytest.fixture
def replicas(tmp_path):
    with (
        harness.serve() as first,
        harness.serve() as second,
        servers.nginx(tmp_path, first, second) as url,
    ):
        yield url, [first, second]


def test_two_replicas_behind_nginx_with_uploads_and_downloads(visit, replicas):
    url, both = replicas

    def in_use(server):
        return any(c.status == psutil.CONN_ESTABLISHED for c in server.process.net_connections())

    for _ in range(20):  # each new browser lands on a replica at random
        page = visit("Check_my_table", at=url)
        page.locator("input[type=file]").set_input_files(TABLE)
        expect(page.locator(".pe-verdict")).to_have_attribute("data-verdict", "paper")
        harness.go(page, "./")
        slider(page, "offset").press("ArrowRight")
        expect(page.get_by_text("position 31", exact=True)).to_be_visible()
        page.get_by_role("button", name="Share").click()
        with page.expect_download() as waiting:
            page.get_by_role("button", name="Download .npy").click()
        assert Path(waiting.value.path()).read_bytes().startswith(b"\x93NUMPY")
        if all(map(in_use, both)):
            return
    pytest.fail("twenty browsers all landed on one replica")


MIXED_LESSON = """
import streamlit as st

from pe_core import figures, sinusoidal, ui

ui.start_page("With Streamlit's own elements")
(pos,) = ui.controls("pos")


@ui.scene("Two sides")
def sides() -> None:
    for side, d_model in zip(st.columns(2), [4, 8]):
        with side:
            picture = figures.encoding_heatmap(sinusoidal.encode([pos], d_model))
            ui.chart(picture, alt="One row", caption=f"Row {pos} of {d_model}")
    ui.note(f"Ticked: {st.checkbox('Tick')}")

    @ui.fold("More")
    def more() -> None:
        st.code("in a fold")


ui.end_page()
"""


def test_a_teachers_own_pages_work_when_dropped_in(visit, tmp_path):
    manual = (ROOT / "docs/adding-a-lesson.md").read_text(encoding="utf-8")
    lessons = {
        "My_lesson": re.search(r"```python\n(.*?)```", manual, re.S)[1],
        "Mixed": MIXED_LESSON,
    }
    for folder in ["pages", ".streamlit"]:
        shutil.copytree(ROOT / folder, tmp_path / folder)
    shutil.copy(ROOT / "app.py", tmp_path)
    for name, code in lessons.items():
        (tmp_path / f"pages/16_{name}.py").write_text(code, encoding="utf-8")
    command = [sys.executable, "-m", "streamlit", "run", tmp_path / "app.py"]
    with harness.serve("--server.address=127.0.0.1", command=command) as own:
        page = visit("My_lesson?d_model=8", at=own.url)
        expect(page.get_by_text("The slowest pair takes 6,283 tokens")).to_be_visible()
        expect(page.locator(".pe-menu [aria-current]")).to_have_text("My lesson")
        for href in ["./Mixed", "./My_lesson"] * 3 + ["./Mixed"]:
            harness.go(page, href)
            expect(page.locator(".pe-top")).to_be_visible()
        page.get_by_text("Tick", exact=True).click()
        expect(page.get_by_text("Ticked: True")).to_be_visible()
        slider(page, "pos").press("ArrowRight")
        expect(page.get_by_test_id("stColumn").last).to_contain_text("Row 21 of 8")
        expect(page.locator(".stColumn .pe-plot:has(.main-svg)")).to_have_count(2)
        page.get_by_text("More").click()
        expect(page.get_by_text("in a fold")).to_be_visible()
        expect(page.locator("p").get_by_text("Row 21 of 4")).to_be_visible()
        harness.go(page, "./My_lesson")
        expect(page.locator(".pe-plot:has(.main-svg)")).to_have_count(1)


def test_every_page_opens_under_a_locale_that_is_not_utf_8(visit, monkeypatch):
    for name, setting in {"LC_ALL": "C", "PYTHONUTF8": "0", "PYTHONCOERCECLOCALE": "0"}.items():
        monkeypatch.setenv(name, setting)
    with harness.serve() as ascii_only:
        page = visit(at=ascii_only.url)
        for name in PAGES:
            harness.go(page, f"./{name}")
            expect(page.locator(".pe-heading")).to_be_visible()


@pytest.mark.parametrize(
    ("offered", "used", "unpack"),
    [("gzip, deflate", "gzip", gzip.decompress), ("gzip, br, zstd", "zstd", zstd.decompress)],
)
def test_scripts_come_in_the_best_encoding_that_is_offered(server, offered, used, unpack):
    folder = f"{assets.__name__}.{next(iter(assets.FOLDERS))}"
    address = f"{server.url}/component/{folder}/frame.js"
    with urlopen(Request(address, headers={"Accept-Encoding": offered})) as response:
        assert response.headers["Content-Encoding"] == used
        assert unpack(response.read()) == (assets.STATIC / "frame.js").read_bytes()
