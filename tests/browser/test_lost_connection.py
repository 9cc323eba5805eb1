"""A restart loses every session, as two minutes behind a lock screen lose one."""

from pathlib import Path

import pytest
import servers
from actions import present, query, slider, type_exact
from harness import ROOT, settle
from playwright.sync_api import expect

RIGHT_TABLE = (ROOT / "tests/data/tables/torch_repr.txt").read_text(encoding="utf-8")


@pytest.fixture
def own():
    with servers.Restartable() as server:
        server.start()
        yield server


def test_the_first_action_after_a_restart_works(visit, own):
    paths = ["Check_my_table", "?pos=3", "Wavelengths", "?d_model=8", "Rotation?view=present"]
    checking, sharing, saving, typing, presenting = pages = [visit(p, at=own.url) for p in paths]
    saving.get_by_role("button", name="Share").click()
    settle(saving)
    own.stop(*pages)
    own.start(*pages)

    checking.locator("textarea").fill(RIGHT_TABLE)
    checking.locator(".pe-upload button").click()
    expect(checking.locator(".pe-verdict")).to_have_attribute("data-verdict", "paper")
    sharing.get_by_role("button", name="Share").click()
    expect(sharing.locator(".pe-copy pre").first).to_have_text(f"{own.url}/?pos=3")
    with saving.expect_download() as waiting:
        saving.get_by_role("button", name="Download .npy").click()
    assert Path(waiting.value.path()).read_bytes().startswith(b"\x93NUMPY")
    type_exact(typing, "base", "4300")
    assert query(typing) == {"d_model": "8", "base": "4300"}
    presenting.keyboard.press("PageDown")
    presenting.wait_for_url("**scene=*")


def test_what_was_done_before_and_during_a_break_survives_it(visit, own):
    paths = ["Check_my_table", "Wavelengths", "Rotation"]
    checking, answering, leaving = pages = [visit(path, at=own.url) for path in paths]
    checking.locator("textarea").fill(RIGHT_TABLE)
    checking.locator(".pe-upload button").click()
    expect(checking.locator(".pe-verdict")).to_have_attribute("data-verdict", "paper")
    own.stop(*pages)
    expect(answering.locator(".pe-plot").first).to_be_visible()
    answering.locator(".pe-answer input").fill("6.28")
    answering.keyboard.press("Enter")
    slider(answering, "pos").press("ArrowRight")
    leaving.locator(".pe-brand").click()
    own.start(*pages)

    expect(answering.locator(".pe-feedback [data-kind=success]")).to_be_visible()
    assert query(answering) == {"pos": "21"}
    leaving.wait_for_url(f"{own.url}/")
    present(checking)
    expect(checking.locator(".pe-verdict")).to_have_attribute("data-verdict", "paper")
