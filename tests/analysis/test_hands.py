import math

import numpy as np
from hypothesis import given
from hypothesis import strategies as st
from pytest import approx
from strategies import widths

from pe_core import sinusoidal
from pe_core.analysis import hands


def test_the_slowest_pairs():
    assert [round(sinusoidal.wavelengths(d)[-1]) for d in (8, 64, 512)] == [6283, 47117, 60611]
    assert hands.unfinished(512, 512) == 133
    assert hands.row_length(512) == approx(np.linalg.norm(sinusoidal.encode(10**9, 512))) == 16


@given(widths, st.integers(1, 8))
def test_spread_pairs_are_distinct_and_real(d_model, count):
    pairs = hands.spread(d_model, count).tolist()
    assert pairs == sorted(set(pairs) & set(range(d_model // 2)))
    assert len(pairs) == min(count, d_model // 2)


def test_every_round_of_the_game_has_one_answer():
    readings = {hands.game_readings(pos) for pos in range(hands.GAME_POSITIONS)}
    assert len({(round(fast, 1), slow) for fast, slow in readings}) == hands.GAME_POSITIONS
    for seed in range(50):
        pos, angles, tokens_per_radian = hands.game(seed)
        assert angles * tokens_per_radian == approx([pos, pos])
        assert angles[1] < math.tau < angles[0]


@given(st.integers(0, 10**9), st.floats(1e-8, 1))
def test_any_hand_can_be_dragged_over_half_a_turn_each_way_in_short_steps(pos, speed):
    turns = (hands.nearby(pos, speed) - pos) * speed
    assert 0 in turns
    assert turns[0] < -math.pi < math.pi < turns[-1]
    assert np.diff(turns).max() <= 1 + 1e-9
