import itertools
import math

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from pe_core import attention, figures
from pe_core.analysis import criteria, designs, words
from pe_core.lessons.why_order import maths, orders, pictures
from pe_core.ui.recording import record

seeds = st.integers(0, 10**6)
sentences = st.lists(st.sampled_from(["the", "cat", "猫", "🐈", "<b>"]), min_size=1, max_size=12)
numbers = st.integers(0, math.factorial(12))
CAT = ["the", "cat", "sat", "on", "the", "mat"]


def changes(sentence, order, n_layers, seed, **options):
    return maths.compare(sentence, order, n_layers=n_layers, seed=seed, **options).changes


@given(sentences, numbers, st.integers(1, 3), seeds)
def test_no_weights_or_depth_let_plain_attention_see_order(sentence, number, n_layers, seed):
    assert not changes(sentence, orders.order(len(sentence), number), n_layers, seed).any()


@given(seeds)
def test_the_encoding_changes_every_output(seed):
    assert changes(CAT, orders.order(6, 127), 1, seed, encoded=True).all()


def test_the_two_thes_share_an_output_until_they_are_encoded():
    x, layers = words.vectors(CAT, 4, seed=6), words.weights(3, 4, 4, seed=6)[None]
    for encoded, count in [(False, 5), (True, 6)]:
        rows = maths.outputs(x, layers, encoded=encoded)
        assert len(np.unique(rows.round(9), axis=0)) == count


@given(seeds, st.integers(0, 4))
def test_the_mask_shows_the_last_word_the_order_with_two_layers_but_not_one(seed, number):
    sentence = ["dog", "bites", "man", "today"]
    order = [*orders.order(3, number), 3]
    assert changes(sentence, order, 1, seed, causal=True)[-1] == 0
    assert changes(sentence, order, 2, seed, causal=True)[-1] > 0


@given(seeds)
def test_attentions_two_paths_meet_at_its_output_and_the_recurrent_ones_do_not(seed):
    x, w = words.vectors(["dog", "bites", "man"], 4, seed=seed), words.weights(3, 4, 2, seed=seed)
    output = attention.attend(x, *w)[0][0]
    for rows, query in [(x, 0), (x[::-1], 2)]:
        assert maths.attention_path(rows, w, query=query)[-1] == pytest.approx(output)
    forwards, backwards = (maths.recurrent_path(r, w[2], w[0, :2]) for r in (x, x[::-1]))
    assert np.abs(forwards[-1] - backwards[-1]).max() > 1e-6


@pytest.mark.parametrize("name", designs.DESIGNS)
def test_two_columns_are_too_few_for_any_design(name):
    table, longer = (designs.DESIGNS[name](n_pos, 2) for n_pos in (64, 128))
    assert False in [score.passed for score in criteria.measure(table, longer=longer)]


@given(sentences, numbers, seeds)
def test_both_walks_fit_their_frame(sentence, number, seed):
    for walks in maths.walks(sentence, orders.order(len(sentence), number), seed=seed):
        points = np.vstack([walks.typed, walks.reordered])
        assert (points >= walks.bounds[0] - 1e-9).all()
        assert (points <= walks.bounds[1] + 1e-9).all()


@given(st.sampled_from(list(maths.KEYS)), st.integers(-360, 360))
def test_the_shares_on_screen_are_attentions_own(word, turned):
    asking = maths.ask(word, turned)
    # Each word is one column, so the matrices can list its query and key outright.
    w_query, w_key = np.tile(asking.query, (3, 1)), np.array([*maths.KEYS.values()])
    _, weights = attention.attend(np.eye(3), w_query, w_key, np.eye(3))
    assert asking.shares == pytest.approx(weights[0])


def test_the_first_query_scores_as_it_would_on_paper():
    asking = maths.ask("bites", 0)
    assert asking.query.tolist() == [1.9, -0.7]
    assert asking.scores == pytest.approx([3.8 - 0.7, -1.9 - 1.4, -1.9 + 1.4])
    assert (asking.favourites, maths.ask("dog", 90).favourites) == (["dog"], ["bites", "man"])


def can_training_teach_it(_values):
    """Try many weights and depths: any that told the orders apart would make the answer yes."""
    tried = [(n_layers, seed) for n_layers in (1, 2, 3) for seed in range(10)]
    return "Yes" if any(changes(CAT, [5, 4, 3, 2, 1, 0], *each).any() for each in tried) else "No"


def n_different_outputs(_values):
    outputs = maths.compare(
        ["the", "dog", "saw", "the", "man", "and", "the", "cat"], [*range(8)], seed=1
    ).before
    return len(np.unique(outputs.round(9), axis=0))


KEYS = {
    "Could training teach": can_training_teach_it,
    "A query is (3, 1)": lambda values: np.dot([3, 1], [2, -4]),
    "With the encoding off": n_different_outputs,
    "A text has ten different words": lambda values: sum(
        changes([*"abcdefghij"], [*range(8), 9, 8], 2, 1, causal=True) == 0
    ),
}


CAT = ["the", "cat", "sat", "on", "the", "mat"]
sentences = st.lists(st.sampled_from(["the", "cat", "猫"]), min_size=1, max_size=12)
numbers = st.integers(0, math.factorial(12))


def test_the_numbers_run_through_every_order_from_backwards_and_start_again():
    every = [list(order) for order in itertools.permutations([3, 2, 1, 0])]
    assert [orders.order(4, number) for number in range(48)] == every + every
    assert [orders.number_of(order) for order in every] == list(range(24))


def test_a_link_with_order_127_swaps_the_cat_and_the_mat():
    assert " ".join(CAT[old] for old in orders.order(6, 127)) == "the mat sat on the cat"


@given(st.permutations(range(7)), st.integers(0, 6))
def test_a_dragged_word_lands_where_it_is_put_and_the_others_keep_their_order(order, old):
    for place, number in enumerate(orders.dragged(order, old)):
        after = orders.order(7, number)
        assert orders.dragged(after, old) == orders.dragged(order, old)  # the track holds still
        assert after.pop(place) == old
        assert after == [other for other in order if other != old]


@given(sentences, numbers)
def test_an_untangled_order_moves_nothing_unless_the_sentence_changes(sentence, number):
    order = orders.order(len(sentence), number)
    spelled, untangled = [sentence[old] for old in order], orders.untangled(sentence, order)
    assert [sentence[old] for old in untangled] == spelled
    assert (untangled == list(range(len(sentence)))) == (spelled == sentence)


def test_why_order_saves_the_design_that_it_shows():
    page = record("/Why_order?scene=design&design=index+%2F+length&length=16")
    assert page.table.make().tolist() == [[pos / 16] for pos in range(16)]
    assert page.table.filename == "index_length_16x1"


def test_each_tile_rests_in_its_place_and_knows_the_number_of_every_drop():
    picture = figures.figure([], xaxis={}, yaxis={})
    pictures.drag_words(picture, ["dog", "bites", "man"], [2, 1, 0], x=[0, 5, 9], y=1, room=9)
    dog, bites, man = picture["layout"]["meta"]["handles"]
    assert [(tile["word"], tile["rest"]["x"]) for tile in (dog, bites, man)] == [
        ("dog", 9),
        ("bites", 5),
        ("man", 0),
    ]
    # 0 is man bites dog, 1 is man dog bites, and 4 is dog man bites.
    assert dog["values"] == [4, 1, 0]
    assert dog["spoken"] == ["dog man bites", "man dog bites", "man bites dog"]
