from urllib.parse import urlencode

import numpy as np
import pytest

from pe_core.ui import blocks, recording
from pe_core.ui.web import replies


def record(fields=None, **settings):
    return recording.record(f"/Playground?{urlencode(settings)}", fields=fields)


def markup(page):
    return "".join(block.markup for block in page.of_kind(blocks.Html))


def test_one_formula_in_a_link_fills_every_column_and_is_what_share_saves():
    page = record(even="pos + j/10", width=2, length=16)
    np.testing.assert_allclose(page.table.make(), [[pos, pos + 0.1] for pos in range(16)])


def test_why_order_saves_the_design_that_it_shows():
    page = recording.record("/Why_order?scene=design&design=index+%2F+length&length=16")
    assert page.table.make().tolist() == [[pos / 16] for pos in range(16)]
    assert page.table.filename == "index_length_16x1"


def test_the_next_idea_keeps_the_size():
    page = recording.record("/Why_order?scene=design&length=64&width=4")
    following = recording.record(page.of_kind(blocks.Links)[0].hrefs["Next idea: index / length"])
    assert (following.values["length"], following.values["width"]) == (64, 4)


@pytest.mark.parametrize("scene", ["invent", "train", "challenges"])
@pytest.mark.parametrize("slip", ["sin(pos", "1/pos", "10^pos^2", "<img src=x>"])
def test_after_a_slip_the_last_good_picture_stays(scene, slip):
    good = record(scene=scene, even="pos")
    fields = {name: text for name, (text, _) in good.orders.remembered.items()}
    bad = record(fields, scene=scene, even=slip)
    assert [c.json for c in bad.of_kind(blocks.Chart)] == [
        c.json for c in good.of_kind(blocks.Chart)
    ]
    assert "<mark>" in markup(bad)
    assert "<img" not in markup(bad)
    assert "Solved" not in bad.text


def test_a_collision_is_named_and_the_waves_can_undo_it():
    assert "Positions 0 and 24 collide" in markup(record(kind="waves"))  # 4, 8 and 12 divide 24
    assert "5 of 5" in record(kind="waves", wave3=60).text


def test_a_cosine_mends_the_first_design():
    first = record()
    mended = recording.record(first.of_kind(blocks.Links)[0].hrefs["Put a cosine beside each sine"])
    assert "4 of 5" in first.text
    assert "5 of 5" in mended.text


@pytest.mark.parametrize("sentence", ["one", "one two", "<b>x</b> *y* [z](./RoPE)"])
def test_the_built_head_takes_any_sentence(sentence):
    page = record(scene="head", sentence=sentence, back=5)
    pieces = replies.compose(page).pieces
    html = "".join(text for name, (_, text) in pieces.items() if not name.startswith("chart_"))
    assert len(page.figures) == 4
    assert "<b>x" not in html + str(page.figures)
    assert "<em>y" not in html


@pytest.mark.parametrize("scene", ["train", "challenges"])
def test_a_film_is_small_enough_to_send_on_every_key_press(scene):
    assert sum(len(chart.json) for chart in record(scene=scene).of_kind(blocks.Chart)) < 80_000


def test_a_solved_challenge_is_remembered():
    assert "solved_first" not in record(scene="challenges").orders.remembered
    assert record(scene="challenges", even="pos").orders.remembered["solved_first"] == ("yes", True)


def test_the_design_is_carried_through_the_scene_that_has_none():
    page = record(scene="head", even="pos", kind="waves", wave1=9)
    html = "".join(text for _, text in replies.compose(page).pieces.values())
    assert "scene=train&amp;even=pos&amp;kind=waves&amp;wave1=9" in html
