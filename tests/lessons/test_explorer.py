import math

import numpy as np
import pytest

from pe_core.ui import recording


def drawn(link):
    """Each chart without its handles, which the browser moves without drawing again."""
    return [
        repr([figure["data"], {**figure["layout"], "meta": None}])
        for figure in recording.record(link).figures
    ]


def test_moving_the_position_redraws_only_the_hands():
    with np.printoptions(threshold=10**6):
        changed = [a != b for a, b in zip(drawn("/?pos=3"), drawn("/?pos=125"), strict=True)]
    assert changed == [False, False, False, True, False]


def test_share_saves_the_rows_on_screen():
    page = recording.record("/?pos=1000000&d_model=16")
    bottom, top = page.figures[0]["layout"]["yaxis"]["range"]
    assert top < 1_000_000 < bottom
    sines = [math.sin(pos) for pos in range(math.ceil(top), math.ceil(bottom))]
    assert page.table.make()[:, 0] == pytest.approx(sines)


def test_the_marked_rows_are_named_by_their_positions():
    handles = recording.record("/").figures[0]["layout"]["meta"]["handles"]
    assert [handle["label"] for handle in handles[:2]] == ["position 20", "position 30"]


def test_the_wave_is_the_chosen_column():
    [curve] = recording.record("/?d_model=4&base=100&column=3").figures[1]["data"]
    assert curve["y"] == pytest.approx([math.cos(pos / 10) for pos in range(128)], abs=1e-5)


@pytest.mark.parametrize("query", ["", "d_model=512", "d_model=2&offset=-999", "base=2"])
def test_the_dot_product_fills_its_frame_and_holds_the_offset(query):
    page = recording.record(f"/?{query}")
    [curve], layout = page.figures[2]["data"], page.figures[2]["layout"]
    assert np.ptp(curve["y"]) > 0.8 * np.ptp(layout["yaxis"]["range"])
    assert page.values["offset"] in curve["x"]


def test_further_away_can_be_more_alike():
    def dot(offset):
        return sum(math.cos(offset / 10**i) for i in range(4))

    assert dot(63) > dot(1)
    assert f"**{dot(63):.1f}**, out of 4" in recording.record("/?d_model=8&offset=63").text
