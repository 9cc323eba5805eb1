import cmath
import math
from functools import partial

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from pe_core import attention, rope, sinusoidal, stretching
from pe_core.lessons.rope import maths as lesson
from pe_core.lessons.rope import pictures
from pe_core.ui import recording

seeds = st.integers(0, 10**6)
positions = st.integers(0, 10_000)
QUERY, KEY = np.array([1, 2, 3, 4]), np.array([4, 3, 2, 1])


@pytest.mark.parametrize(("pos", "offset"), [(0, 0), (20, -10), (20, 10), (20, -16), (72, 0)])
def test_the_equations_labels_keep_apart(pos, offset):
    texts = [each for each in pictures.one_pair(pos, offset)["data"] if each["mode"] == "text"]
    places = np.concatenate([np.add(each["x"], np.multiply(1j, each["y"])) for each in texts])
    assert abs(places[:, None] - places)[np.triu_indices(len(places), 1)].min() > 22


@pytest.mark.parametrize(
    ("rule", "expected"),
    [
        (lesson.added, [22.2598, 23.4847]),
        (lesson.rotary, [-0.760002, -0.760002]),
        (lesson.biased, [20 - 3 / 2, 20 - 3 / 2]),
    ],
)
def test_of_three_scores_only_the_added_one_moves(rule, expected):
    assert rule(QUERY, KEY, [5, 105], [2, 102]) == pytest.approx(expected, abs=5e-5)


@given(seeds, positions, positions, positions, st.sampled_from([lesson.rotary, lesson.biased]))
def test_shifting_both_words_changes_nothing(seed, m, n, shift, rule):
    here, there = rule(*lesson.unit_pairs(4, seed=seed), [m, m + shift], [n, n + shift])
    assert here == pytest.approx(there, abs=1e-9)


def test_the_added_score_moves_only_through_its_cross_terms():
    query_rows, key_rows = sinusoidal.encode([5, 105], 4), sinusoidal.encode([2, 102], 4)
    rest = lesson.added(QUERY, KEY, [5, 105], [2, 102]) - key_rows @ QUERY - query_rows @ KEY
    assert rest == pytest.approx([20 + math.cos(3) + math.cos(0.03)] * 2)


def test_a_rope_score_can_grow_with_distance():
    scores = lesson.rotary(np.array([1, 0]), np.array([0, 1]), [0, 1, 2], 0)
    assert scores == pytest.approx([0, 0.841, 0.909], abs=5e-4)


def test_unrelated_vectors_start_near_0():
    assert (
        abs(recording.record("/RoPE?scene=decay&vectors=Random").figures[0]["data"][0]["y"][0])
        < 0.2
    )


def test_rope_tells_left_from_right():
    left, right = lesson.rotary(*lesson.unit_pairs(4, seed=1), 20, [10, 30])
    assert abs(left - right) > 0.1


@given(seeds)
def test_unit_pairs_add_the_cosines_of_their_angles(seed):
    query, key = lesson.unit_pairs(4, seed=seed)
    between, parts = lesson.pair_by_pair(query, key)
    assert parts == pytest.approx(np.cos(between))
    assert parts.sum() == pytest.approx(query @ key)


@given(seeds)
def test_the_wrong_pairing_is_relative_but_wrong_and_a_mixed_one_is_neither(seed):
    vectors = lesson.unit_pairs(4, seed=seed)
    meant, wrong, cured, mixed = (
        port.scores(*vectors, range(6), range(21)) for port in lesson.PORTS.values()
    )
    assert np.ptp([meant, wrong], axis=1).max() < 1e-12 < 0.1 < np.ptp(mixed, axis=0).max()
    assert np.abs(wrong - meant).max() > 0.1
    np.testing.assert_allclose(cured, meant, atol=1e-12)


@pytest.mark.parametrize(
    ("name", "n_colours"),
    [("Interleaved", 1), ("Half-split", 2), ("Half-split, converted", 1), ("One of each", 2)],
)
def test_a_hand_has_one_colour_just_where_the_scores_are_right(name, n_colours):
    traces = pictures.wirings([lesson.PORTS[name]], lesson.PORTS[name], 8)["data"]
    for hub in pictures.PANEL.real / 2 + pictures.UNIT * np.array([-3, -1, 1, 3]):
        colours = {t["fillcolor"] for t in traces if "fill" in t and hub in t["x"]}
        assert min(len(colours), 2) == n_colours


@given(positions, st.integers(-100, 100))
def test_the_equation_gives_the_score_of_the_turned_pair(m, offset):
    assert lesson.one_pair(m, m + offset) == pytest.approx(math.cos(math.radians(50 + 5 * offset)))


def test_turned_values_would_put_the_absolute_position_into_the_output():
    x = np.random.default_rng(0).normal(size=(5, 4))
    outputs = []
    for start in (0, 100):
        turn = partial(rope.rotate, positions=start + np.arange(5))
        plain, weights = attention.attend(x, *[np.eye(4)] * 3, turn=turn)
        outputs.append([plain, weights @ turn(x)])
    plain_moves, turned_moves = np.ptp(outputs, axis=0).max(axis=(1, 2))
    assert plain_moves < 1e-12 < 0.1 < turned_moves


def test_stretching_takes_deepseeks_factor():
    page = recording.record("/RoPE?scene=stretch&method=YaRN&factor=40")
    assert page.table.make()[-1] == pytest.approx(10_000 ** (-126 / 128) / 40)
    assert 2 * np.pi / page.figures[0]["data"][1]["y"] == pytest.approx(page.table.make())


def test_llama_31s_link_gives_its_real_length():
    text = recording.record("/RoPE?scene=stretch&method=Llama 3&trained=8192&base=500000").text
    assert "131,072" in text and "65,536" not in text


@given(st.sampled_from([("yarn", 32), ("llama3", 4)]), st.integers(256, 32768), st.floats(2, 1e8))
def test_which_hands_keep_their_speed(rule, trained, base):
    method, turns = rule
    ours = stretching.frequencies(method, 128, factor=8, trained_length=trained, base=base)
    kept = np.isclose(sinusoidal.frequencies(128, base=base) / ours, 1, rtol=1e-12)
    assert (kept == (trained / sinusoidal.wavelengths(128, base=base) >= turns)).all()


def what_was_already_true(values):
    """A pair is a complex number: see what stays the same when two positions move together."""
    steps, scores = set(), set()
    for pos in range(50):
        ours, theirs = cmath.rect(1, pos + 3), cmath.rect(1, pos)
        steps.add(round(cmath.phase(ours / theirs), 9))
        scores.add(round(((1 + 2j + ours) * (4 - 3j + theirs).conjugate()).real, 9))
    return "A shift turns each hand" if len(steps) == 1 < len(scores) else "A score sees"


def why_the_added_score_moves(values):
    """Of the four terms of (query + row) . (key + row), find those that a shift changes."""

    def terms(pos):
        query, key, ours, theirs = 1 + 2j, 4 - 3j, cmath.rect(1, pos + 3), cmath.rect(1, pos)
        return [(a * b.conjugate()).real for a in (query, ours) for b in (key, theirs)]

    moved = [abs(a - b) > 1e-9 for a, b in zip(terms(2), terms(102), strict=True)]
    return "Each word also meets" if moved == [False, True, True, False] else "Rounding"


KEYS = {
    "The sinusoid of 2017 has these clock hands": what_was_already_true,
    "The dot product of two sinusoid rows": why_the_added_score_moves,
    "A model trained on 4,096 tokens": lambda values: 10_000 * 4096 / 16_384,
}
