"""Garbage and extremes in every parameter and field of every scene."""

import itertools
import json
import random
import re

import pytest
from scenes import at, every_scene, options

from pe_core.ui import blocks, recording
from pe_core.ui.web import replies

pytestmark = pytest.mark.slow

MARKUP = '<img src=x onerror="zz9()"> [zz9](http://zz9) **zz9** $zz9$ %{zz9}'
GARBAGE = [
    *[" ", "-1", "0", "-0", "0.5", "7", "1e308", "1e-320", "nan", "inf", "-inf", "9" * 400, "1e9"],
    *["-1e9", "1000000001", "1,5", "١٢", "\x00", "%", "🙂 🙂", "a " * 150, "x" * 5000, MARKUP],
]


def assert_sound(link, fields=None):
    """No typed markup left live, no NaN that the student did not type, no oversized update."""
    print(link[:300], str(fields)[:300])  # shown on a failure
    page = recording.record(link, fields=fields)
    texts = replies.compose(page).texts
    for name, text in texts.items():
        if name.startswith("chart_"):
            for trace in json.loads(text)["figure"]["data"]:  # Plotly reads markup in these
                assert "<img" not in json.dumps(trace)
        else:
            assert not re.search(r'<img src=x|href="http://zz9|<strong>zz9|inline">zz9', text)
    if not re.search("nan|inf", f"{link}{fields}"):
        assert not re.search(r"\b(nan|inf)\b", page.text)
    assert sum(map(len, texts.values())) < 300_000


@every_scene
def test_garbage_in_the_url(link):
    rng, controls = random.Random(link), recording.record(link).controls
    for junk in GARBAGE:
        names = [name for name in [*controls, "view", "pos"] if rng.random() < 0.6]
        assert_sound(at(link, dict.fromkeys(names, junk)))
    for name in controls:
        assert_sound(at(link, {name: MARKUP}))


@every_scene
def test_every_corner_of_the_sliders(link):
    rng, controls = random.Random(link), recording.record(link).controls.values()
    ends = {
        c.name: options(c)[:: len(options(c)) - 1 or 1]
        for c in controls
        if isinstance(c, blocks.Slider)
    }
    choices = {c.name: options(c) for c in controls if isinstance(c, blocks.Choice)}
    corners = list(itertools.product(*ends.values()))
    for corner in rng.sample(corners, min(len(corners), 32)):
        chosen = {name: rng.choice(values) for name, values in choices.items()}
        assert_sound(at(link, dict(zip(ends, corner, strict=True)) | chosen))


@every_scene
def test_garbage_in_every_field(link):
    rng, names = random.Random(link), sorted(recording.record(link).caching.reads)
    for junk in [MARKUP, *rng.sample(GARBAGE, 8)]:
        assert_sound(link, dict.fromkeys(names, junk))
