import itertools
import math

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from pe_core import attention
from pe_core.analysis import criteria, designs, words
from pe_core.lessons import why_order as reordering

seeds = st.integers(0, 10**6)
sentences = st.lists(st.sampled_from(["the", "cat", "猫", "🐈", "<b>"]), min_size=1, max_size=12)
numbers = st.integers(0, math.factorial(12))
CAT = ["the", "cat", "sat", "on", "the", "mat"]


def changes(sentence, order, n_layers, seed, **options):
    x = words.vectors(sentence, 4, seed=seed)
    layers = words.weights(3 * n_layers, 4, 4, seed=seed).reshape(n_layers, 3, 4, 4)
    before, after = (reordering.outputs(rows, layers, **options) for rows in (x, x[order]))
    return reordering.changes(before, after, order)


def test_the_numbers_run_through_every_order_from_backwards():
    ours = [tuple(reordering.order("abcd", number)) for number in range(24)]
    assert ours == list(itertools.permutations([3, 2, 1, 0]))


def test_order_127_swaps_the_cat_and_the_mat():
    assert " ".join(CAT[old] for old in reordering.order(CAT, 127)) == "the mat sat on the cat"


@given(sentences, numbers)
def test_an_order_moves_nothing_unless_the_sentence_changes(sentence, number):
    order = reordering.order(sentence, number)
    assert sorted(order) == list(range(len(sentence)))
    assert (order == sorted(order)) == ([sentence[old] for old in order] == sentence)


@given(sentences, numbers, st.integers(1, 3), seeds)
def test_no_weights_or_depth_let_plain_attention_see_order(sentence, number, n_layers, seed):
    assert not changes(sentence, reordering.order(sentence, number), n_layers, seed).any()


@given(seeds)
def test_the_encoding_changes_every_output(seed):
    assert changes(CAT, reordering.order(CAT, 127), 1, seed, encoded=True).all()


def test_the_two_thes_share_an_output_until_they_are_encoded():
    x, layers = words.vectors(CAT, 4, seed=6), words.weights(3, 4, 4, seed=6)[None]
    for encoded, count in [(False, 5), (True, 6)]:
        rows = reordering.outputs(x, layers, encoded=encoded)
        assert len(np.unique(rows.round(9), axis=0)) == count


@given(seeds, st.integers(0, 4))
def test_the_mask_shows_the_last_word_the_order_with_two_layers_but_not_one(seed, number):
    sentence = ["dog", "bites", "man", "today"]
    order = [*reordering.order(sentence[:-1], number), 3]
    assert changes(sentence, order, 1, seed, causal=True)[-1] == 0
    assert changes(sentence, order, 2, seed, causal=True)[-1] > 0


@given(seeds)
def test_attentions_two_paths_meet_at_its_output_and_the_recurrent_ones_do_not(seed):
    x, w = words.vectors(["dog", "bites", "man"], 4, seed=seed), words.weights(3, 4, 2, seed=seed)
    output = attention.attend(x, *w)[0][0]
    for rows, query in [(x, 0), (x[::-1], 2)]:
        assert reordering.attention_path(rows, w, query=query)[-1] == pytest.approx(output)
    forwards, backwards = (reordering.recurrent_path(r, w[2], w[0, :2]) for r in (x, x[::-1]))
    assert np.abs(forwards[-1] - backwards[-1]).max() > 1e-6


@pytest.mark.parametrize("name", designs.DESIGNS)
def test_two_columns_are_too_few_for_any_design(name):
    table, longer = (designs.DESIGNS[name](n_pos, 2) for n_pos in (64, 128))
    assert False in [score.passed for score in criteria.measure(table, longer=longer)]
