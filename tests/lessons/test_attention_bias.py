import math

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from reference import CASES

from pe_core import alibi, attention, relative
from pe_core.analysis import words
from pe_core.lessons.attention_bias import maths
from pe_core.ui import recording

seeds = st.integers(0, 10**6)


def test_an_alibi_weight_halves_over_the_halving_distance():
    weights = attention.softmax(alibi.bias(8, 8)[2])[-1]
    halvings = math.log2(weights[7] / weights[0])
    assert 7 / halvings == pytest.approx(maths.halving_distance(1 / 8))


@given(seeds)
def test_a_steeper_head_looks_less_far(seed):
    x, w = words.vectors(list("abcdefgh"), 4, seed=seed), words.weights(3, 4, 4, seed=seed)
    reaches = [
        maths.reach(attention.attend(x, *w, bias=bias, causal=True)[1])[-1]
        for bias in [*alibi.bias(8, 8), None]
    ]
    assert (np.diff(reaches) > 0).all()


@given(seeds, st.integers(0, 9))
def test_shaws_bias_is_what_attention_adds(seed, clip):
    x, same = words.vectors(list("abcdef"), 4, seed=seed), [np.eye(4)] * 3
    (table,) = words.weights(1, 2 * clip + 1, 4, seed=seed)
    _, ours = attention.attend(x, *same, bias=maths.shaw_bias(x, table))
    _, theirs = attention.attend(x, *same, relative_keys=relative.shaw_keys(table, 6))
    np.testing.assert_allclose(ours, theirs, atol=1e-12)
    if clip == 0:
        np.testing.assert_allclose(ours, attention.attend(x, *same)[1], atol=1e-12)


def test_the_table_of_schemes_at_gpt2s_size():
    rows = maths.compare(n_layers=12, n_heads=12, n_rows=1024)
    counts = {row.name: row.parameters for row in rows if row.parameters}
    assert counts == {"Learned": 1024 * 768, "T5": 384, "Shaw": 12 * 50_688}
    assert [(row.name, row.last_position) for row in rows if row.last_position] == [
        ("Learned", 1023)
    ]


def test_shaws_count_is_that_of_the_papers_base_model():
    """6 layers of 8 heads, each with 33 vectors of 64 for keys, and as many for values."""
    (shaw,) = [s for s in maths.compare(n_layers=6, n_heads=8, n_rows=64) if s.name == "Shaw"]
    assert shaw.parameters == 202_752


def test_the_gentlest_head_can_be_seen():
    fan, _, table = recording.record("/Attention_bias?head=7", folds=True).figures
    low, high = fan["layout"]["yaxis"]["range"]
    assert np.ptp(fan["data"][1]["y"]) > (high - low) / 20
    assert table["layout"]["coloraxis"]["cmin"] == -31 / 256


def test_the_offset_slider_spans_the_chart():
    page = recording.record("/Attention_bias?scene=t5")
    stops = page.controls["offset"].stops
    assert [stops[0], stops[-1]] == page.figures[0]["layout"]["xaxis"]["range"] == [-160, 160]


def test_share_saves_the_slopes_and_the_buckets_on_screen():
    page = recording.record("/Attention_bias?n_heads=12")
    np.testing.assert_allclose(page.table.make(), page.figures[1]["data"][0]["y"])
    page = recording.record("/Attention_bias?scene=t5&sees=Causal")
    track = page.figures[0]["layout"]["meta"]["handles"][0]["track"]
    np.testing.assert_allclose(page.table.make(), np.column_stack([track["x"], track["y"]]))


def bucket_in_transformers(values):
    wanted = {"num_buckets": 32, "max_distance": 128, "bidirectional": True}
    case = next(
        c for c in CASES if c["kind"] == "t5_bucket" and wanted.items() <= c["params"].items()
    )
    return case["values"][7 - 10 - case["params"]["first"]]


KEYS = {
    # Press et al.: with 8 heads the slopes are 1/2, 1/4, 1/8 and so on.
    "With 8 heads, how much does head 2": lambda values: 40 / 2 / 2 / 2,
    "With 32 buckets, both ways": bucket_in_transformers,
}
