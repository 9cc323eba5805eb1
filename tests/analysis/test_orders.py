import itertools
import math

import pytest
from hypothesis import given
from hypothesis import strategies as st

from pe_core.analysis import orders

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


def test_what_is_no_order_is_refused():
    with pytest.raises(ValueError, match=r"new_order must be .*, not \[0, 2\]"):
        orders.number_of([0, 2])
