import math

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from pe_core import attention, sinusoidal
from pe_core.analysis import words
from pe_core.lessons.adding_to_words import maths

seeds = st.integers(0, 10**6)


def cosines_at(scale, d_model, seed):
    """Return the cosines of one word at positions 3 and 30, and of two words at position 3."""
    return maths.likeness(scale, 30, d_model, seed=seed)[::-1]


@given(seeds)
def test_bounded_values_drown_small_words_and_root_d_brings_them_back(seed):
    assert np.linalg.norm(sinusoidal.encode(3, 512)) == pytest.approx(16)
    assert round(cosines_at(0.02, 512, seed)[1], 3) == 0.999
    # The expected cosine is the encoding's share of the squared length.
    expected = 256 / (256 + 512 * 512 * 0.02**2)
    assert cosines_at(0.02 * 512**0.5, 512, seed)[1] == pytest.approx(expected, abs=0.07)


@given(seeds)
def test_large_words_drown_the_position(seed):
    assert cosines_at(512**0.5, 512, seed)[0] > 0.999


def test_words_of_scale_one_over_root_d_have_length_about_one():
    rows = words.vectors(list("abcdefgh"), 512, seed=1) / 512**0.5
    assert maths.typical_length(rows) == pytest.approx(1, abs=0.05)


@given(seeds)
def test_the_four_terms_sum_to_attentions_own_scores(seed):
    embeddings, encoding = (
        words.vectors(list("abcab"), 8, seed=seed),
        sinusoidal.encode(range(5), 8),
    )
    w = words.weights(3, 8, 4, seed=seed)
    terms = maths.four_terms(embeddings, encoding, *w[:2])
    _, weights = attention.attend(embeddings, *w, added=encoding)
    np.testing.assert_allclose(attention.softmax(terms.sum(axis=0)), weights, atol=1e-12)


def test_each_term_sees_only_what_its_name_says():
    embeddings, encoding = words.vectors(["no"] * 4, 8, seed=1), sinusoidal.encode(range(4), 8)
    terms = maths.four_terms(embeddings, encoding, *words.weights(2, 8, 4, seed=1))
    sees = [[np.ptp(term, axis=axis).max() > 1e-9 for axis in (0, 1)] for term in terms]
    assert sees == [[name.startswith("pos"), name.endswith("position")] for name in maths.TERMS]


@given(seeds)
def test_a_projection_of_a_concatenation_is_a_sum(seed):
    w, word, position, joined, from_word, from_position = maths.small_example(seed)
    by_hand = [sum(a * b for a, b in zip(row, [*word, *position], strict=True)) for row in w]
    assert joined.tolist() == (from_word + from_position).tolist() == by_hand
    tied = maths.small_example(seed, equal_halves=True)
    assert (tied.joined == w[:, :2] @ (word + position)).all()


@pytest.mark.parametrize(("boosted", "factor"), [(False, 0.37), (True, 0.37 * 8)])
def test_the_dots_show_the_cosines_at_a_size_between_the_stops(boosted, factor):
    found = maths.drowning(0.37, (0.01, 1, 10), 30, 64, boosted=boosted, seed=1)
    cat, dog = factor * words.vectors(["cat", "dog"], 64, seed=1)
    here, later = sinusoidal.encode([3, 30], 64)
    first, *others = (v / np.linalg.norm(v) for v in (cat + here, dog + here, cat + later))
    assert found.cosines == pytest.approx([first @ other for other in others])


KEYS = {
    "Every number of the encoding": lambda values: math.hypot(
        *(wave(7 / 10_000 ** (i / 100)) for i in range(100) for wave in (math.sin, math.cos))
    ),
    # A word of length 1, times the root of 512, against a row of 256 pairs of length 1.
    "The 2017 paper multiplies": lambda values: (
        "It lifts" if 1 < 512**0.5 / 256**0.5 < 2 else "Nothing"
    ),
    # "Just before" needs the query's position and the key's.
    "A head always looks at the word just before": lambda values: "Position–position",
}
