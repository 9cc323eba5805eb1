"""Teachers put links on slides. The scenes, names and values of release 0.1.0 still open."""

import json
from pathlib import Path

import pytest
from scenes import at

from pe_core.ui import recording

FILE = Path(__file__).parents[1] / "data" / "released_links.json"
RELEASED = json.loads(FILE.read_text(encoding="utf-8"))


@pytest.mark.parametrize("link", RELEASED)
def test_a_released_link_opens_its_scene_with_its_controls(link):
    page = recording.record(link)
    assert page.scene == link.partition("scene=")[2]
    for name, options in RELEASED[link]["choices"].items():
        assert page.values[name] == options[0]
        for option in options[1:]:
            assert recording.record(at(link, {name: option})).values[name] == option
    assert RELEASED[link]["sliders"].keys() <= page.controls.keys()


def test_a_link_with_no_scene_opens_the_one_that_it_did():
    first = {link.partition("?")[0]: link for link in reversed(RELEASED)}
    del first["./Teach"], first["./Why_order"]  # which open on the deck, and on "shuffle"
    for bare, link in first.items():
        assert recording.record(bare).scene == link.partition("scene=")[2]
