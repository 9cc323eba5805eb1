import json
import math
import re
from pathlib import Path

import numpy as np
import pytest

from pe_core.classroom import deck_files, plans
from pe_core.lab import results
from pe_core.teaching import typed
from pe_core.ui import blocks, recording

SLIDES = {slide.link: slide for deck in plans.DECKS.values() for slide in deck.slides if slide.link}


@pytest.mark.parametrize("link", SLIDES)
def test_a_shipped_slide_opens_its_scene_with_each_setting_applied(link):
    settings = SLIDES[link].settings
    page = recording.record(f"/{link}{'&' if settings else '?'}view=present")
    assert page.figures
    assert page.scene == settings.pop("scene", page.scene)
    in_use = {name: page.values.get(name) for name in settings}
    assert {k: v if isinstance(v, str) else typed.spell(v) for k, v in in_use.items()} == settings


def test_each_plan_takes_the_time_that_it_says_and_fits_a_link():
    minutes = {name: sum(s.minutes for s in deck.slides) for name, deck in plans.DECKS.items()}
    assert minutes == {"plan": 50, "long": 75, "short": 15, "first": 40, "rope": 30}
    assert max(len(deck_files.link(deck)) for deck in plans.DECKS.values()) < 7000


def answer_to(words):
    asked = {s.question for d in plans.DECKS.values() for s in d.slides if s.question}
    (found,) = [question for question in asked if words in question.text]
    return found.options[found.answer - 1] if found.options else found.answer


def test_the_numbers_that_the_plans_ask_for():
    assert answer_to("go round once") == pytest.approx(2 * math.pi)
    assert answer_to("column 2 at position 3") == pytest.approx(math.sin(3 / 100 ** (2 / 4)))
    assert answer_to("stretched linearly") == 10_000 * 4096 / 16_384


def test_what_the_long_plan_says_of_gemma_is_in_its_config():
    config = json.loads((Path(__file__).parents[1] / "data/models/gemma-3-12b.json").read_bytes())
    config = config.get("text_config", config)
    n_layers = config["num_hidden_layers"]
    assert (n_layers, config["sliding_window"]) == (48, 1024)
    assert answer_to("Gemma 3 12B") == f"{n_layers // config.get('sliding_window_pattern', 6)}"


def test_the_choices_that_rest_on_a_measurement():
    likeness = [np.cos(offset * 10.0 ** -np.arange(4)).mean() for offset in (1, 6)]
    assert likeness[1] > likeness[0] and answer_to("With 8 columns") == "Yes"
    worsening = {
        scheme: results.between(curve, 256, 512) / results.between(curve, 32, 64)
        for scheme in ["sinusoidal", "rope", "alibi"]
        for curve in [results.curve(scheme)]
    }
    assert worsening["alibi"] < 1.2 and min(worsening["sinusoidal"], worsening["rope"]) > 3
    assert answer_to("Which still works").startswith("ALiBi")


@pytest.mark.parametrize("link", SLIDES)
def test_what_a_note_says_to_choose_is_on_offer(link):
    controls = recording.record(f"/{link}").controls.values()
    choices = [control for control in controls if isinstance(control, blocks.Choice)]
    offered = {label for choice in choices for label in choice.options.values()}
    orders = re.findall(r"[Cc]hoose [^.]*", SLIDES[link].note)
    assert all(re.findall("“(.*?)”", order) for order in orders)
    assert set(re.findall("“(.*?)”", " ".join(orders))) <= offered


def test_the_first_class_shows_the_case_that_it_has_just_asked_about():
    slides = {slide.settings["scene"]: slide for slide in plans.DECKS["first"].slides}
    assert "same in every order" in recording.record(f"/{slides['attention'].link}").text
    page = recording.record(f"/{slides['dot'].link}")
    here, there = ([*map(int, re.findall(r"\d+", o))] for o in slides["dot"].question.options[:2])
    assert here == [page.values["first"], page.values["first"] + page.values["gap"]]
    assert there[0] in page.controls["first"].stops
