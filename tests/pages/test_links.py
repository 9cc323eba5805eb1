"""Every link of every scene leads where it says, and keeps what the reader typed or chose."""

import html
import re
from urllib.parse import parse_qsl, urlsplit

import pytest
from harness import scenes
from scenes import NOT_LESSONS, answered, at, every_page, variations

from pe_core.ui import blocks, links, recording
from pe_core.ui.settings import SHARED
from pe_core.ui.web import replies


def hrefs(page, slots):
    texts = replies.compose(page).texts
    markup = "".join(texts[slot] for slot in slots)
    return {html.unescape(href) for href in re.findall(r'href="(\./[^"]*)"', markup)}


def settings_in(href):
    return dict(parse_qsl(urlsplit(href).query))


@every_page
def test_every_link_leads_to_its_scene_with_its_settings_applied(name):
    for link in scenes(name):
        source = answered(link)
        definitions = re.findall(r'link="(\./[^"]*)"', replies.compose(source).texts["scene"])
        for href in hrefs(source, ["scene", "foot"]) | set(map(html.unescape, definitions)):
            page, asked = recording.record(href), settings_in(href)
            assert asked.pop("scene", page.scene) == page.scene, (link, href)
            asked.pop("view", None)
            asked.pop("from", None)
            for setting, text in asked.items() if page.name not in NOT_LESSONS else ():
                assert setting in page.controls, (link, href)
                value = page.values[setting]
                assert value == (text if isinstance(value, str) else float(text)), (link, href)


@every_page
def test_every_link_keeps_the_settings_that_it_does_not_name(name):
    """No link names `mine`. Of the settings that go from page to page, none names all three."""
    if name in NOT_LESSONS:
        pytest.skip("not a lesson")
    shared = {"sentence": "my own words", "pos": "7", "n_pos": "48"}
    for link in scenes(name):
        for href in hrefs(answered(at(link, shared | {"mine": "1"})), ["header", "scene", "foot"]):
            target, settings = urlsplit(href).path.removeprefix("./"), settings_in(href)
            if target == name:
                assert settings.get("mine") == "1", (link, href)
            elif target not in NOT_LESSONS:
                assert shared.items() & settings.items(), (link, href)


@every_page
def test_no_scene_changes_a_value_that_was_chosen_in_another(name):
    for link in scenes(name) if name not in NOT_LESSONS else ():
        # The last variation sets every control at once.
        chosen = links.kept(recording.record(variations(link, n_random=1)[-1]))
        chosen = {k: v for k, v in chosen.items() if k not in SHARED or v != f"{SHARED[k].default}"}
        for other in scenes(name):
            page = recording.record(at(other, chosen))
            assert links.kept(page) == chosen, (link, other)
            sliders = [c for c in page.controls.values() if isinstance(c, blocks.Slider)]
            unmet = [c for c in sliders if float(chosen.get(c.name, c.value)) != c.value]
            assert len(links.limited(page)) == len(unmet), (link, other)
