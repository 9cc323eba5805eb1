"""The story's words, and each of its numbers against arithmetic done without NumPy."""

import math
import re
from urllib.parse import parse_qs, urlsplit

import numpy as np
import pytest

from pe_core.lessons.start import maths as story
from pe_core.teaching import glossary
from pe_core.ui import blocks, recording

STEPS = ["words", "attention", "count", "hand", "shadows", "hands", "table", "formula", "add"]
STEPS += ["dot", "turn", "rope", "questions"]
SPEEDS = [1, 10**-0.5, 0.1, 10**-1.5]
DOG, BITES, MAN = (story.WORDS[word].tolist() for word in ("dog", "bites", "man"))


def step(name, **settings):
    query = "".join(f"&{key}={value}" for key, value in settings.items())
    return recording.record(f"/Start?scene={name}{query}")


def bare(markdown):
    return re.sub(r"\{\.pe-[^}]*\}|[][*]", "", markdown)


def caption(name, **settings):
    [text] = [b.markdown for b in step(name, **settings).blocks if getattr(b, "is_caption", 0)]
    return bare(text)


def row(pos):
    return [wave(pos * speed) for speed in SPEEDS for wave in (math.sin, math.cos)]


def dot(a, b):
    return sum(x * y for x, y in zip(a, b, strict=True))


def plus_row(word, pos):
    return [x + y for x, y in zip(word, row(pos)[:4], strict=True)]


def shares(own, lists):
    weights = [math.exp(dot(own, other) / 2) for other in lists]
    return [weight / sum(weights) for weight in weights]


def degrees_between(a, b, speed=1):
    return math.degrees(math.acos(math.cos((a - b) * speed)))


def test_the_steps_keep_their_names_and_order():
    assert list(step("words").scenes) == STEPS


@pytest.mark.parametrize("name", STEPS)
def test_at_most_90_words_come_before_a_picture_with_something_to_drag(name):
    page = step(name)
    first = next(i for i, block in enumerate(page.blocks) if isinstance(block, blocks.Chart))
    lead = [block.markdown for block in page.blocks[:first] if isinstance(block, blocks.Prose)]
    assert 10 < len(" ".join([page.scenes[name].title, *lead]).split()) <= 90
    handles = page.figures[0]["layout"]["meta"]["handles"]
    assert handles
    assert {handle["name"] for handle in handles} <= set(page.values)


def words_on_screen(name):
    """All that a step says, in its picture too, at each end of each control."""
    pages = [step(name)]
    for control in pages[0].controls.values():
        stops = list(getattr(control, "stops", None) or control.options)
        pages += [step(name, **{control.name: stop}) for stop in (stops[0], stops[1], stops[-1])]
    for page in pages:
        yield page.scenes[name].title
        yield from (control.label for control in page.controls.values())
        for block in page.blocks:
            yield from (bare(getattr(block, part, "")) for part in ("markdown", "alt", "text"))
            yield from (f"{option} {why}" for option, why in getattr(block, "options", {}).items())
        for trace in page.figures[0]["data"]:
            yield from trace.get("text", [])


@pytest.mark.parametrize("link", sorted({term.link for term in glossary.TERMS}))
def test_each_definition_links_to_a_scene_that_exists(link):
    assert [recording.record(link).scene] == parse_qs(urlsplit(link).query)["scene"]


@pytest.mark.parametrize("order", story.ORDERS)
def test_a_dragged_word_lands_where_it_is_put_and_rests_where_it_is(order):
    for word in order:
        landed = [story.ORDERS[story.moved(order, word, position)] for position in range(3)]
        assert [each.index(word) for each in landed] == [0, 1, 2]
        assert landed[order.index(word)] == order


def test_dragging_dog_to_the_end_makes_the_man_bite():
    halfway = story.ORDERS[story.moved(story.ORDERS[0], "dog", 1)]
    assert "do not say" in caption("words", said=story.ORDERS.index(halfway))
    assert "the man bites" in caption("words", said=story.moved(halfway, "dog", 2))


@pytest.mark.parametrize("order", story.ORDERS)
def test_without_positions_every_order_gets_the_same_mix(order):
    own, bites, man = shares(DOG, [DOG, BITES, MAN])
    mixed = [own * d + bites * b + man * m for d, b, m in zip(DOG, BITES, MAN, strict=True)]
    assert story.mix(order).result == pytest.approx(mixed)


def test_similar_lists_get_a_bigger_share():
    own, bites, man = shares(DOG, [DOG, BITES, MAN])
    said = caption("attention", arranged=5)
    assert f"{own:.0%} “dog”, {bites:.0%} “bites” and {man:.0%} “man”" in said
    assert sum(map(int, re.findall(r"(\d+)%", said))) == 100
    worked = f"<b>−0.5</b> ≈ {own:.2f} × (−0.6) + {bites:.2f} × 0.2 + {man:.2f} × (−0.6)"
    assert worked in words_on_screen("attention")
    assert round(-0.6 * own + 0.2 * bites - 0.6 * man, 1) == -0.5
    assert math.dist(DOG, MAN) < math.dist(DOG, BITES)  # the more alike, the larger the share
    assert own > man > bites


def test_with_rows_added_every_order_shows_another_mix():
    shown = {tuple(story.mix(order, encoded=True).result.round(1)) for order in story.ORDERS}
    assert len(shown) == 6
    for order in story.ORDERS:  # as in step 2, a word is most like itself
        assert order[story.mix(order, encoded=True).shares.argmax()] == "dog"
    before = shares(plus_row(DOG, 0), map(plus_row, [DOG, BITES, MAN], range(3), strict=True))[0]
    after = shares(plus_row(DOG, 2), map(plus_row, [MAN, BITES, DOG], range(3), strict=True))[2]
    assert f"takes {after:.0%} of its own list, not {before:.0%}" in caption("add", arranged=5)


def test_the_rope_step_quotes_the_list_of_dog():
    assert (
        "({}, {}) in the left dial, and ({}, {})".format(*DOG).replace("-", "−")
        in step("rope").text
    )


def test_a_large_position_hides_the_word():
    assert "easy to tell apart" in caption("count")
    assert f"only {(0.8 + 0.4) / 500.9:.1%}" in caption("count", count=500)


def test_the_hand_comes_round_again():
    assert round(math.degrees(story.angles(1)[0])) == 57
    assert "its own direction" in caption("hand", place=5)
    for pos, twin in [(6, 0), (20, 1), (30, 5), (44, 0)]:
        said = f"only {degrees_between(pos, twin):.0f}° from position {twin},"
        assert said in caption("hand", place=pos)


def test_the_shadows_are_the_sine_and_the_cosine():
    assert "Position 4 gives −0.76 and −0.65" in caption("shadows", traced=4.6)


@pytest.mark.parametrize("pos", range(51))
def test_one_hand_confuses_every_position_and_three_confuse_none(pos):
    for n_hands in (1, 2, 3):
        alike = [
            other
            for other in range(51)
            if all(degrees_between(pos, other, speed) < 20 for speed in SPEEDS[:n_hands])
        ]
        assert story.look_alikes(pos, n_hands)[1].tolist() == alike
        assert (alike == [pos]) == (n_hands == 3)


def test_the_table_is_the_formula_and_no_two_rows_are_the_same():
    table = step("table", row=50).figures[0]["data"][0]["z"]
    assert table == pytest.approx(np.array([row(pos) for pos in range(51)]))
    assert min(math.dist(row(0), row(gap)) for gap in range(1, 51)) > 0.9


def test_the_formula_step_works_one_angle_out():
    said = caption("formula", row=20, columns=4)
    assert "$100^{2/4} = 10.$ At position 20, that hand has turned 2.00" in said
    assert {"<b>÷ 3.16</b>", "<b>÷ 31.6</b>"} <= set(words_on_screen("formula"))


@pytest.mark.parametrize("gap", [0, 3, 10])
@pytest.mark.parametrize("first", [0, 7, 20])
def test_only_the_gap_matters(first, gap):
    total = f"{dot(row(0), row(gap)):.2f}".replace("-", "−")
    assert f"give {total}" in caption("dot", first=first, gap=gap)
    assert story.agreement(gap).sum() == pytest.approx(dot(row(first), row(first + gap)))
    assert story.back(gap) @ row(first + gap) == pytest.approx(row(first))

    pairs = [(complex(*DOG[i : i + 2]), complex(*MAN[i : i + 2])) for i in (0, 2)]
    turned = sum(
        (dog.conjugate() * man * math.e ** (-1j * gap * speed)).real
        for (dog, man), speed in zip(pairs, SPEEDS[:2], strict=True)
    )
    assert f"give {turned:.2f} ".replace("-", "−") in caption("rope", first=first, gap=gap)
    added = story.matches(np.arange(21), gap)[0]
    assert added[first] == pytest.approx(dot(plus_row(DOG, first), plus_row(MAN, first + gap)))
    assert np.diff(added).min() < -0.2 < 0.2 < np.diff(added).max()


def same_words(_values):
    """Without positions the mix depends on which words there are, and on nothing else."""
    options = ["cat sees fish", "bird sees cat"]
    return next(text for text in options if sorted(text.split()) == ["bird", "cat", "sees"])


def what_slow_hands_add(_values):
    def distance(gap, speed):
        return 2 * abs(math.sin(gap * speed / 2))

    far, near = (distance(gap, 0.1) - distance(gap, 1) for gap in (44, 1))
    return "To tell far" if far > 0 > near else "To tell neighbours"


def same_dot_product(_values):
    def dot(a, b):
        waves = [(wave, 10 ** (-i / 2)) for wave in (math.sin, math.cos) for i in range(4)]
        return sum(wave(a * speed) * wave(b * speed) for wave, speed in waves)

    [(a, b)] = [
        rows for rows in [(4, 14), (100, 105), (2, 9)] if math.isclose(dot(*rows), dot(2, 7))
    ]
    return f"Rows {a} and {b}"


KEYS = {
    "Suppose that attention gets no positions": same_words,
    "Why does the table need slow hands": what_slow_hands_add,
    "Which two rows have the same dot product": same_dot_product,
}
