"""`like=`: whatever differs from the reference fails, and is named; nothing else does."""

import math

import numpy as np
import pytest
from encodings_in_the_wild import RIGHT, at, inv_freq, repeated, slopes
from implementations import bfloat16, table

from pe_core.check import diagnose

pytestmark = pytest.mark.filterwarnings("error")
NOISE = np.random.default_rng(0).normal(size=(20, 8))
LONG = np.linspace(1, 30, 32).round(3)


def config(method=None, factor=8, model_type="llama", **others):
    found = {"model_type": model_type, "head_dim": 64, "rope_theta": 500_000, **others}
    scaling = {"rope_type": method, "factor": factor, "original_max_position_embeddings": 4096}
    if method == "llama3":
        scaling |= {"low_freq_factor": 1, "high_freq_factor": 4}
    if method == "longrope":
        scaling |= {"short_factor": [1.5] * 32, "long_factor": LONG.tolist(), "attention_factor": 1}
    return found | ({"rope_scaling": scaling, "max_position_embeddings": 32768} if method else {})


def caches(speeds, positions=range(50), pairing="half-split", gain=1):
    angles = repeated(np.outer(positions, speeds), pairing)
    return gain * np.cos(angles), gain * np.sin(angles)


PLAIN, LLAMA3 = inv_freq(64, 5e5), inv_freq(64, 5e5, "llama3", 8)
YARN, GAIN = inv_freq(64, 5e5, "yarn", 8), 1 + 0.1 * math.log(8)
TWO_BASES = {"model_type": "gemma3_text", "head_dim": 64, "rope_theta": 5e5}


@pytest.mark.parametrize(
    ("made", "like"),
    [
        (bfloat16(table(50, 32)), table(500, 32)),
        (table(500, 32, dtype=np.float32), table(50, 32)),
        (table(50, 32, 100), lambda n_pos, d_model: table(n_pos, d_model, 100)),
        (table(50, 32, mistake="degrees"), table(50, 32, mistake="degrees")),
        (NOISE.round(4), NOISE),
        (NOISE[:9], NOISE),
        (caches(LLAMA3), LLAMA3),
        (LLAMA3, caches(LLAMA3, range(600))),
        (caches(LLAMA3)[1], config("llama3")),
        (caches(LLAMA3, range(4))[0].round(4), config("llama3")),
        (caches(LLAMA3, range(9000, 9016)), config("llama3")),
        (caches(PLAIN / 8, range(700, 716)), config("linear")),
        (caches(YARN, gain=GAIN, pairing=None), config("yarn")),
        (PLAIN / LONG, config("longrope")),
        (
            tuple(map(bfloat16, caches(inv_freq(64, 5e5, "yarn", 32), range(8), gain=1.3466))),
            config("yarn", 32),
        ),
        (caches(PLAIN / 1.5), config("longrope")),
        (caches(PLAIN / LONG, range(4200))[0], config("longrope")),
        (inv_freq(64, 1e4), TWO_BASES),
        (PLAIN, TWO_BASES),
        (slopes(16), {"model_type": "bloom", "n_head": 16}),
        (slopes(16)[8:], slopes(16)[8:]),
        (slopes(8)[:, None, None] * np.arange(9), slopes(8)),
    ],
)
def test_the_same_encoding_passes(made, like):
    found = diagnose(made, like=like)
    assert found, found


@pytest.mark.parametrize(
    ("made", "like", "traits"),
    [
        (table(50, 32, layout="sin-then-cos"), table(90, 32), "layout"),
        (table(50, 32, 500), table(50, 32), "base"),
        (table(50, 32, first=1), table(50, 32), "first position"),
        (table(50, 32, spacing="endpoint"), table(50, 32), "spacing"),
        (table(50, 16), table(50, 32), "width"),
        (table(50, 32) * 2, table(50, 32), "scale"),
        (table(50, 32).T, table(50, 32), "axis of positions"),
        (at([900, 50, 7], 32, 1e4), at([900, 60, 7], 32, 1e4), "positions"),
        (caches(PLAIN, pairing="interleaved"), config(), "pairing"),
        (caches(-PLAIN), config(), "direction"),
        (caches(-PLAIN), caches(PLAIN), "direction"),
        (caches(inv_freq(64, 1e4)), config(), "base"),
        (caches(inv_freq(32, 5e5)), config(), "columns that turn"),
        (caches(PLAIN / 4), config("linear"), "factor"),
        (caches(PLAIN / 4, range(700, 716)), config("linear"), "factor"),
        (PLAIN / 4, config("linear"), "factor"),
        (caches(LLAMA3), config("llama3", 32), "factor"),
        (caches(PLAIN), config("llama3"), "stretching, factor"),
        (caches(PLAIN / 8), config(), "stretching, factor"),
        (YARN, config("llama3"), "stretching"),
        (caches(YARN, gain=GAIN**2), config("yarn"), "scale"),
        (slopes(8), slopes(16), "heads"),
        (slopes(8), {"model_type": "bloom", "n_head": 16}, "heads"),
        (table(50, 32), slopes(8), "kind"),
        (caches(PLAIN), {"model_type": "gpt2"}, "kind"),
    ],
)
def test_a_difference_fails_and_is_named(made, like, traits):
    found = diagnose(made, like=like)
    assert (found.verdict, found.findings[0]) == ("mistake", "unlike-reference"), found
    assert f"It differs in {traits}." in str(found)


@pytest.mark.parametrize(
    ("made", "like", "cell", "right"),
    [
        (NOISE + 0.01 * np.eye(20, 8, -5), NOISE, (5, 0), NOISE[5, 0]),
        (inv_freq(64, 5e5, "llama3", 8, 8192), config("llama3"), (0, 13), LLAMA3[13]),
        (PLAIN * np.where(np.arange(32) == 30, 1, LLAMA3 / PLAIN), config("llama3"), (0, 30), None),
    ],
)
def test_the_first_wrong_cell_is_set_beside_the_references(made, like, cell, right):
    found = diagnose(made, like=like)
    assert (found.verdict, found.first_wrong) == ("mistake", cell), found
    assert found.window.expected[cell] == pytest.approx(right or LLAMA3[30], rel=1e-5)


def test_a_slip_is_named_against_the_references_base():
    assert diagnose(inv_freq(64, 5e5**2), like=config()).findings[0] == "exponent-doubled"
    found = diagnose(caches(bfloat16(LLAMA3), range(300)), like=config("llama3"))
    assert found.findings[0] == "low-precision-frequencies"


@pytest.mark.parametrize(
    ("made", "like"),
    [
        (caches(YARN), config("yarn")),
        (caches(PLAIN), config(model_type="cohere")),
        (caches(PLAIN, range(1, 50)), config()),
        (caches(PLAIN / LONG, range(9000, 9016)), config("longrope")),
        (NOISE, NOISE[:9]),
        (caches(PLAIN / LONG), PLAIN / LONG),
        (NOISE, {"model_type": "gpt2"}),
    ],
)
def test_what_the_reference_cannot_settle_neither_passes_nor_is_a_mistake(made, like):
    assert diagnose(made, like=like).verdict in ("undecided", "unknown")


def test_what_a_config_leaves_open_is_not_held_against_a_table():
    like = config(model_type="unheard_of", num_hidden_layers=2)
    assert diagnose(caches(PLAIN, pairing="interleaved"), like=like).verdict != "mistake"
    assert diagnose(caches(PLAIN / LONG), like=config("unheard_of")).verdict != "mistake"


@pytest.mark.parametrize("like", ["text", [[np.nan, 1]], {"model_type": "unheard_of"}])
def test_a_useless_reference_is_refused(like):
    with pytest.raises(ValueError, match="like"):
        diagnose(table(5, 4), like=like)


@pytest.mark.parametrize("name", RIGHT)
def test_every_kind_agrees_with_itself_and_not_with_one_cell_changed(name):
    made, options, _ = RIGHT[name](np.random.default_rng(1))
    assert diagnose(made, like=made, **options)
    other = made.copy()
    other.flat[np.abs(np.nan_to_num(made, neginf=0) * (made.real > -1e4)).argmax()] *= 2
    assert not diagnose(other, like=made, **options)


@pytest.mark.parametrize("held", [tuple, np.stack, lambda pair: dict(enumerate(pair))])
def test_the_order_of_two_caches_is_compared_with_a_table_and_not_a_config(held):
    cos, sin = caches(PLAIN)
    found = diagnose(held((sin, cos)), like=(cos, sin))
    assert (found.verdict, found.findings) == ("mistake", ["unlike-reference"])
    assert "sin then cos, where the reference has cos then sin" in str(found)
    assert diagnose(held((sin, cos)), like=(sin, cos))
    assert diagnose({"sin": sin, "cos": cos}, like=(cos, sin))
    assert diagnose(held((sin, cos)), like=config())
