import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from pe_core.analysis import words

seeds = st.integers(0, 10**6)


@given(st.lists(st.text(min_size=1), min_size=1, max_size=6), seeds)
def test_a_vector_depends_on_spelling_and_seed_alone(sentence, seed):
    rows = words.vectors(sentence, 4, seed=seed)
    np.testing.assert_array_equal(words.vectors(sentence[::-1], 4, seed=seed), rows[::-1])
    assert len(np.unique(rows, axis=0)) == len(set(sentence))
    assert (words.vectors(sentence, 4, seed=seed + 1) != rows).all()


@pytest.mark.parametrize("bad", [[], "cat"])
def test_words_come_in_a_list(bad):
    with pytest.raises(ValueError, match="words must be a list of at least one word"):
        words.vectors(bad, 4, seed=1)
