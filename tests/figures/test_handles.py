import copy
import math

import numpy as np
import plotly.graph_objects as go
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from pe_core import figures, sinusoidal
from pe_core.figures.style import INK, PAPER


def axes(*traces, **options):
    return figures.curves(*traces, x_title="x", y_title="y", y_range=(1, 100), **options)


def handle_of(figure):
    return figure["layout"]["meta"]["handles"][-1]


@settings(max_examples=30, derandomize=True, deadline=None)
@given(st.integers(0, 10**9), st.integers(0, 15), st.integers(0, 15))
def test_an_offsets_handle_rests_on_the_row_that_it_leads_to(first, row, other):
    figure = figures.encoding_heatmap(np.zeros((16, 2)), first=first)
    figures.grab_row(figure, "offset", at=other - row, origin=first + row)
    handle = handle_of(figure)
    assert handle["rest"] == {"y": first + other}
    assert (handle["values"][0], handle["values"][-1]) == (-row, 15 - row)


def test_a_columns_handle_finds_it_in_a_table_shown_apart():
    figure = figures.encoding_heatmap(np.zeros((4, 300)))
    figures.grab_column(figure, "column", at=7)
    handle = handle_of(figure)
    assert handle["rest"] == {"x": 153}  # the fourth cosine, after 150 sines
    assert handle["values"][148:152] == [296, 298, 1, 3]


def test_a_hand_rests_on_its_tip_and_follows_its_path():
    figure = figures.clocks(np.array([0.0, 0.5]), ["a", "b"])
    angles = np.arange(9) / 10
    figures.grab_hand(figure, "pos", range(9), angles, at=5, centre=figures.dial_centres(2)[1])
    hands, handle = figure["data"][-1], handle_of(figure)
    assert handle["rest"] == pytest.approx({"x": hands["x"][4], "y": hands["y"][4]})
    assert handle["follow"] == "path"


def test_a_word_has_a_sentence_for_each_place():
    figure = axes()
    figures.grab_word(figure, "sentence", ["a", "a", "b"], 1, y=2)
    handle = handle_of(figure)
    assert handle["values"] == ["a a b", "a a b", "a b a"]
    assert handle["rest"] == {"x": 1, "y": 2}


def test_a_value_past_the_track_is_not_marked_as_its_end():
    figure = figures.encoding_heatmap(np.zeros((16, 2)))
    figures.grab_row(figure, "pos", at=99, label="position 99")
    layout = figures.standalone(figure)["layout"]
    assert layout["shapes"] == []
    assert layout["annotations"][0]["text"] == "position 99 (out of view)"


@pytest.mark.parametrize(
    ("values", "options", "named"),
    [
        ([], {"at": 0, "x": 0}, "values"),
        ([1, 2], {"at": 1}, "x or y"),
        ([1, 2], {"at": 1, "x": [1, 2, 3]}, "x"),
        ([1, 2], {"at": 1, "x": 1, "y": [1, math.nan]}, "y"),
        (["a", "b"], {"at": "c", "x": [1, 2]}, "at"),
        ([1, 2], {"at": 1, "x": [1, 2], "follow": "y"}, "follow"),
    ],
)
def test_a_bad_handle_is_refused_by_name(values, options, named):
    with pytest.raises(ValueError, match=f"^{named} must be"):
        figures.grab(axes(), "n", values, **options)


def test_a_standalone_figure_holds_all_that_the_app_draws():
    figure = figures.encoding_heatmap(sinusoidal.encode(range(99), 8), title="<b>mine</b>")
    figures.grab_row(figure, "pos", at=3, label="<i>")
    before = repr(copy.deepcopy(figure))
    whole = go.Figure(figures.standalone(figure, ink="#111111", paper="#eeeeee"))
    assert repr(figure) == before
    assert (whole.layout.shapes[0].y0, whole.layout.shapes[0].line.color) == (3, "#111111")
    assert whole.layout.annotations[0].text == "&lt;i&gt;"
    assert whole.layout.title.text == "&lt;b&gt;mine&lt;/b&gt;"
    assert whole.layout.coloraxis.showscale and whole.data[-1].marker.coloraxis == "coloraxis"
    assert INK not in whole.to_json() and PAPER not in whole.to_json()


def test_a_standalone_dot_on_a_log_axis_has_its_label_beside_it():
    curve = figures.line([1, 2, 3], [1, 10, 100])
    figure = axes(curve, log="y")
    figures.grab_curve(figure, "n", curve, at=3, label="here")
    layout = figures.standalone(figure)["layout"]
    assert (layout["shapes"][0]["yanchor"], layout["annotations"][0]["y"]) == (100, 2)


def test_frames_carry_what_differs_and_no_more():
    still = figures.line([0, 1], [1, np.nan])
    moments = [
        axes(copy.deepcopy(still), figures.line([0, 1], [1, n]), title=f"Step {n}") for n in (2, 3)
    ]
    film = figures.animate(moments, start=-1)
    first, last = film["frames"]
    assert film["layout"]["title"]["text"] == "Step 3"
    assert first["traces"] == [1] and first["data"][0].keys() == {"y", "type"}
    assert first["data"][0]["y"].tolist() == [1, 2]
    assert last["layout"] == {"title": {"text": "Step 3"}}
    whole = go.Figure(figures.standalone(film))
    assert [button.label for button in whole.layout.updatemenus[0].buttons] == ["Play", "Pause"]
    assert len(whole.layout.sliders[0].steps) == len(whole.frames) == 2


def test_moments_with_different_traces_are_refused():
    with pytest.raises(ValueError, match=r"^moments must be"):
        figures.animate([axes(), axes(figures.line([0], [1]))])
