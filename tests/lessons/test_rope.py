import math

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from pe_core import alibi, attention, relative, sinusoidal, stretching
from pe_core.analysis import words
from pe_core.lessons import attention_bias as schemes
from pe_core.lessons import rope as scoring

seeds = st.integers(0, 10**6)
positions = st.integers(0, 10_000)
QUERY, KEY = np.array([1, 2, 3, 4]), np.array([4, 3, 2, 1])


@pytest.mark.parametrize(
    ("rule", "expected"),
    [
        (scoring.added, [22.2598, 23.4847]),
        (scoring.rotary, [-0.760002, -0.760002]),
        (scoring.biased, [20 - 3 / 2, 20 - 3 / 2]),
    ],
)
def test_of_three_scores_only_the_added_one_moves(rule, expected):
    assert rule(QUERY, KEY, [5, 105], [2, 102]) == pytest.approx(expected, abs=5e-5)


@given(seeds, positions, positions, positions, st.sampled_from([scoring.rotary, scoring.biased]))
def test_shifting_both_words_changes_nothing(seed, m, n, shift, rule):
    here, there = rule(*scoring.unit_pairs(4, seed=seed), [m, m + shift], [n, n + shift])
    assert here == pytest.approx(there, abs=1e-9)


def test_the_added_score_moves_only_through_its_cross_terms():
    query_rows, key_rows = sinusoidal.encode([5, 105], 4), sinusoidal.encode([2, 102], 4)
    rest = scoring.added(QUERY, KEY, [5, 105], [2, 102]) - key_rows @ QUERY - query_rows @ KEY
    assert rest == pytest.approx([20 + math.cos(3) + math.cos(0.03)] * 2)


def test_a_rope_score_can_grow_with_distance():
    scores = scoring.rotary(np.array([1, 0]), np.array([0, 1]), [0, 1, 2], 0)
    assert scores == pytest.approx([0, 0.841, 0.909], abs=5e-4)


def test_rope_tells_left_from_right():
    left, right = scoring.rotary(*scoring.unit_pairs(4, seed=1), 20, [10, 30])
    assert abs(left - right) > 0.1


@given(seeds)
def test_unit_pairs_add_the_cosines_of_their_angles(seed):
    query, key = scoring.unit_pairs(4, seed=seed)
    _, between, parts = scoring.pair_by_pair(query, key)
    assert parts == pytest.approx(np.cos(between))
    assert parts.sum() == pytest.approx(query @ key)


@given(seeds)
def test_the_wrong_pairing_is_relative_but_wrong_and_a_mixed_one_is_neither(seed):
    def scores(vectors, *pairings):
        return scoring.rotary(*vectors, np.arange(24)[:, None], np.arange(24), pairings=pairings)

    vectors = scoring.unit_pairs(4, seed=seed)
    meant = scores(vectors, "interleaved", "interleaved")
    wrong = scores(vectors, "half-split", "half-split")
    assert scoring.drift(meant) == scoring.drift(wrong) == 0
    assert np.abs(wrong - meant).max() > 0.1
    assert scoring.drift(scores(vectors, "interleaved", "half-split")) > 0.1
    cured = scores(map(scoring.to_half_split, vectors), "half-split", "half-split")
    np.testing.assert_allclose(cured, meant, atol=1e-12)


@given(st.sampled_from([("yarn", 32), ("llama3", 4)]), st.integers(256, 32768), st.floats(2, 1e8))
def test_which_hands_keep_their_speed(rule, trained, base):
    method, turns = rule
    ours = stretching.frequencies(method, 128, factor=8, trained_length=trained, base=base)
    kept = np.isclose(sinusoidal.frequencies(128, base=base) / ours, 1, rtol=1e-12)
    assert (kept == (trained / sinusoidal.wavelengths(128, base=base) >= turns)).all()


def test_an_alibi_weight_halves_over_the_halving_distance():
    weights = attention.softmax(alibi.bias(8, 8)[2])[-1]
    halvings = math.log2(weights[7] / weights[0])
    assert 7 / halvings == pytest.approx(schemes.halving_distance(1 / 8))


@given(seeds)
def test_a_steeper_head_looks_less_far(seed):
    x, w = words.vectors(list("abcdefgh"), 4, seed=seed), words.weights(3, 4, 4, seed=seed)
    reaches = [
        schemes.reach(attention.attend(x, *w, bias=bias, causal=True)[1])[-1]
        for bias in [*alibi.bias(8, 8), None]
    ]
    assert (np.diff(reaches) > 0).all()


@given(seeds, st.integers(0, 9))
def test_shaws_bias_is_what_attention_adds(seed, clip):
    x, same = words.vectors(list("abcdef"), 4, seed=seed), [np.eye(4)] * 3
    (table,) = words.weights(1, 2 * clip + 1, 4, seed=seed)
    _, ours = attention.attend(x, *same, bias=schemes.shaw_bias(x, table))
    _, theirs = attention.attend(x, *same, relative_keys=relative.shaw_keys(table, 6))
    np.testing.assert_allclose(ours, theirs, atol=1e-12)
    if clip == 0:
        np.testing.assert_allclose(ours, attention.attend(x, *same)[1], atol=1e-12)


def test_the_table_of_schemes_at_gpt2s_size():
    rows = schemes.compare(n_layers=12, n_heads=12, n_rows=1024)
    counts = {row.name: row.parameters for row in rows if row.parameters}
    assert counts == {"Learned": 1024 * 768, "T5": 384, "Shaw": 50_688}
    assert [(row.name, row.last_position) for row in rows if row.last_position] == [
        ("Learned", 1023)
    ]
