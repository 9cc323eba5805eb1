import math
from functools import partial

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from pe_core import alibi, attention, relative, rope, sinusoidal

seeds = st.integers(0, 2**32)


def draw(seed, n_pos=6, d_model=8):
    rng = np.random.default_rng(seed)
    return rng.normal(size=(n_pos, d_model)), rng.normal(size=(3, d_model, d_model)) / 3


def test_every_option_agrees_with_attention_written_as_loops():
    x, (w_query, w_key, w_value) = draw(0)
    rng = np.random.default_rng(1)
    added, bias, extra = (rng.normal(size=shape) for shape in [(6, 8), (6, 6), (6, 6, 8)])
    outputs, weights = attention.attend(
        *(x, w_query, w_key, w_value),
        added=added,
        turn=partial(rope.rotate, positions=np.arange(6)),
        bias=bias,
        relative_keys=extra,
        causal=True,
    )
    rows = x + added
    for i in range(6):
        query = rope.rotate(rows[i] @ w_query, i)
        keys = [rope.rotate(rows[j] @ w_key, j) + extra[i, j] for j in range(i + 1)]
        raised = [math.exp(query @ key / 8**0.5 + bias[i, j]) for j, key in enumerate(keys)]
        expected = np.array(raised + [0] * (5 - i)) / sum(raised)
        np.testing.assert_allclose(weights[i], expected, atol=1e-12)
        np.testing.assert_allclose(outputs[i], expected @ rows @ w_value, atol=1e-12)


@given(seeds, st.permutations(range(6)))
def test_reordering_the_words_only_reorders_the_outputs(seed, order):
    x, w = draw(seed)
    outputs, weights = attention.attend(x, *w)
    reordered, reordered_weights = attention.attend(x[order], *w)
    np.testing.assert_allclose(reordered, outputs[order], atol=1e-12)
    np.testing.assert_allclose(reordered_weights, weights[order][:, order], atol=1e-12)


@pytest.mark.parametrize(
    "option",
    [
        {"added": sinusoidal.encode(np.arange(6), 8)},
        {"turn": partial(rope.rotate, positions=np.arange(6))},
        {"bias": alibi.bias(6, 8)[0]},
        {"bias": relative.t5_bias(np.sin(np.arange(32.0))[None], 6)[0]},
        {"relative_keys": relative.shaw_keys(np.sin(np.arange(40.0)).reshape(5, 8), 6)},
    ],
    ids=["sinusoidal", "rope", "alibi", "t5", "shaw"],
)
def test_every_scheme_makes_order_matter(option):
    x, w = draw(0)
    order = [3, 1, 2, 0, 4, 5]
    outputs, reordered = (attention.attend(rows, *w, **option)[0] for rows in (x, x[order]))
    assert np.abs(reordered - outputs[order]).max() > 0.05


@given(seeds, st.integers(1, 10_000))
def test_shifting_the_sentence_changes_nothing_under_rope(seed, shift):
    x, w = draw(seed)
    here, there = (
        attention.attend(x, *w, turn=partial(rope.rotate, positions=start + np.arange(6)))[0]
        for start in (0, shift)
    )
    np.testing.assert_allclose(here, there, atol=1e-9)


def test_a_causal_mask_shows_the_last_word_the_order_in_two_layers_but_not_one():
    x, w = draw(0)
    first = [attention.attend(rows, *w, causal=True)[0] for rows in (x, x[[1, 0, 2, 3, 4, 5]])]
    second = [attention.attend(rows, *w, causal=True)[0] for rows in first]
    np.testing.assert_allclose(first[0][-1], first[1][-1], atol=1e-12)
    assert np.abs(second[0][-1] - second[1][-1]).max() > 1e-3


def test_batch_and_head_axes_broadcast():
    rng = np.random.default_rng(0)
    x, w = rng.normal(size=(2, 1, 5, 8)), rng.normal(size=(3, 4, 8, 2))
    extra = rng.normal(size=(5, 5, 2))
    outputs, _ = attention.attend(x, *w, relative_keys=extra, causal=True)
    alone, _ = attention.attend(x[1, 0], *w[:, 3], relative_keys=extra, causal=True)
    np.testing.assert_allclose(outputs[1, 3], alone, atol=1e-12)


def test_huge_scores_do_not_overflow():
    assert attention.softmax(np.array([1e6, 0, 1e6])).tolist() == [0.5, 0, 0.5]


@pytest.mark.parametrize(
    ("name", "bad"),
    [
        ("x", np.zeros((0, 8))),
        ("x", np.zeros(8)),
        ("x", [[1.0] * 8]),
        ("w_query", np.zeros((7, 4))),
        ("w_key", np.zeros((8, 5))),
        ("w_value", None),
        ("added", np.zeros((2, 8))),
        ("turn", "rope"),
        ("bias", np.zeros((3, 4))),
        ("relative_keys", np.zeros((3, 3, 5))),
    ],
)
def test_a_bad_argument_is_refused_by_name(name, bad):
    good = {"x": np.ones((3, 8))} | dict.fromkeys(["w_query", "w_key", "w_value"], np.ones((8, 4)))
    with pytest.raises(ValueError, match=f"^{name}('s shape)? must be"):
        attention.attend(**good | {name: bad})


@pytest.mark.parametrize("bad", [[1, 2], np.zeros((2, 0)), np.float64(1)])
def test_softmax_needs_a_row_of_scores(bad):
    with pytest.raises(ValueError, match=r"^scores('s shape)? must be"):
        attention.softmax(bad)
