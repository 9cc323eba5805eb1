"""Every scene of the app, and settings to try it at."""

import random
from urllib.parse import urlencode

import pytest
from harness import PAGES, all_scenes

from pe_core.teaching import typed
from pe_core.ui import blocks, recording

NOT_LESSONS = ("Course", "Read", "Teach", "Join")
every_page = pytest.mark.parametrize("name", PAGES, ids=[name or "Explorer" for name in PAGES])
every_scene = pytest.mark.parametrize("link", all_scenes())


def at(link, settings):
    return link + ("&" if "?" in link else "?") + urlencode(settings)


def options(control):
    """Return what a control offers, as a link spells it, with the ends of its legal range."""
    if isinstance(control, blocks.Slider):
        values = {control.setting.low, *control.stops, control.setting.high}
        return [typed.spell(value) for value in sorted(values)]
    return list(control.options) if isinstance(control, blocks.Choice) else []


def variations(link, n_random=4):
    """Return the defaults, each end of each slider, each option, and seeded random settings."""
    rng, tried = random.Random(link), [{}]
    offered = {}
    for name, control in recording.record(link).controls.items():
        if values := options(control):
            offered[name] = values
            is_slider = isinstance(control, blocks.Slider)
            tried += [
                {name: value} for value in ([values[0], values[-1]] if is_slider else values[1:])
            ]
    for _ in range(n_random if offered else 0):
        settings = {name: rng.choice(values) for name, values in offered.items()}
        # A choice may bring controls of its own.
        for name, control in recording.record(at(link, settings)).controls.items():
            if name not in settings and options(control):
                settings[name] = rng.choice(options(control))
        tried.append(settings)
    return [at(link, settings) for settings in tried]


def answered(link):
    """Return a scene with its folds open and its questions answered: nothing is held back."""
    fields = {}
    while True:
        page = recording.record(link, fields=fields, folds=True)
        right = {question.name: f"{question.answer}" for question in page.questions}
        if right.keys() <= fields.keys():
            return page
        fields = fields | right
