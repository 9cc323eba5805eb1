"""Every scene and fold, with no server: at its defaults, its ends and seeded random settings."""

import gc
import inspect
import math
import re
import runpy
import sys
from functools import cache
from pathlib import Path

import numpy as np
import plotly.graph_objects as go
import pytest
from scenes import NOT_LESSONS, answered, at, every_page, every_scene, variations

from pe_core.ui import blocks, recording
from pe_core.ui.web import replies

LESSONS = Path(__file__).parents[1] / "lessons"


@cache
def keys(name):
    """Return the `KEYS` of a lesson's test file: each question's start, and a way to its answer."""
    file = LESSONS / f"test_{(name or 'Explorer').lower()}.py"
    return runpy.run_path(str(file)).get("KEYS", {})


def check_words(page):
    said = [page.text, *(chart.alt for chart in page.of_kind(blocks.Chart))]
    said += [text for q in page.questions for text in (q.why, *q.options, *q.options.values())]
    for text in said:
        assert not re.search(r"\b(nan|inf)\b", text), text


def check_key(page, question):
    checks = [check for start, check in keys(page.name).items() if question.text.startswith(start)]
    assert len(checks) == 1, f"The lesson's KEYS need exactly one check of: {question.text}"
    expected = checks[0](page.values)
    if question.options:
        assert [o for o in question.options if o.startswith(expected)] == [question.answer]
    else:
        assert math.isclose(question.answer, expected, rel_tol=1e-5, abs_tol=1e-9), question.text
    assert question.outcome == "right", question.text


@every_scene
def test_a_scene_is_sound_and_its_keys_are_right(link):
    validated = set()
    for varied in variations(link):
        print(varied)  # shown on a failure
        page = answered(varied)
        check_words(page)
        for question in page.questions:
            check_key(page, question)
        for index, chart in enumerate(page.of_kind(blocks.Chart)):
            axes = [chart.figure["layout"].get(axis, {}) for axis in ("xaxis", "yaxis")]
            assert all(math.isfinite(end) for axis in axes for end in axis.get("range", ()))
            # Plotly's validation is slow, so it sees each kind of figure once.
            kind = index, *sorted({trace.get("type", "") for trace in chart.figure["data"]})
            if kind not in validated:
                go.Figure(chart.figure | {"frames": chart.figure.get("frames", [])[:2]})
                validated.add(kind)
        assert sum(len(text) for text in replies.compose(page).texts.values()) < 300_000


@every_scene
def test_an_offered_table_is_what_its_code_makes(link):
    if table := recording.record(link).table:
        names = {}
        exec(table.code, names)
        np.testing.assert_allclose(table.make(), names["table"], atol=1e-6)
        assert table.n_cells == names["table"].size and table.filename != "table"


@every_scene
def test_each_handle_rests_on_its_controls_value(link):
    page = recording.record(link)
    for picture in page.figures if page.name not in NOT_LESSONS else ():
        for handle in picture["layout"].get("meta", {}).get("handles", []):
            assert handle["at"] == page.values[handle["name"]] and not handle["beyond"]


def functions_run_by(link):
    ran = set()
    sys.setprofile(lambda frame, *_: ran.add(frame.f_code))
    try:
        page = answered(link)
    finally:
        sys.setprofile(None)
    claimed = [f for code in page.of_kind(blocks.Code) if code.ran for f in code.functions]
    return {f.__qualname__: inspect.unwrap(f).__code__ in ran for f in claimed}


def forget_results():
    for thing in gc.get_objects():
        if type(thing) is type(keys) and thing.__module__.startswith("pe_core"):
            thing.cache_clear()


@every_scene
def test_the_code_that_ran_did_run(link):
    page = recording.record(link)
    choices = [c for c in page.controls.values() if isinstance(c, blocks.Choice)]
    for varied in [link, *(at(link, {c.name: list(c.options)[-1]}) for c in choices)]:
        if not all(functions_run_by(varied).values()):
            forget_results()  # it may have run for an earlier student
            assert all((ran := functions_run_by(varied)).values()), (varied, ran)


@every_page
def test_a_page_has_few_main_scenes(name):
    page = recording.record(f"/{name}")
    if page.story or name in NOT_LESSONS:
        pytest.skip("not a lesson")
    assert sum(not scene.deeper for scene in page.scenes.values()) <= 4
