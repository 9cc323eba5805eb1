import math

import pytest
from hypothesis import given
from hypothesis import strategies as st
from pytest import approx

from pe_core import sinusoidal
from pe_core.analysis import comparison
from pe_core.lessons.similarity import maths
from pe_core.ui.recording import record


def test_the_waves_average_to_the_cosine_of_the_columns_added_so_far():
    waves = maths.built_up(10, 3, 16, base=10_000)
    rows = sinusoidal.encode(50 + waves.offsets, 16)[:, :6]
    assert waves.average == approx(rows @ sinusoidal.encode(50, 16)[:6] / 3)
    assert waves.cosines[2] == approx([math.cos(offset / 10) for offset in waves.offsets])


@given(st.integers(1, 256), st.integers(1, 32))
def test_the_waves_have_every_whole_offset_and_include_the_newest_pair(reach, n_added):
    waves = maths.built_up(reach, n_added, 64, base=10_000)
    assert set(range(-reach, reach + 1)) <= set(waves.offsets.tolist())
    assert waves.pairs[-1] == n_added - 1


def test_the_curve_is_the_marked_row_against_the_others():
    rows = sinusoidal.encode(range(896, 1024), 16)
    line = record("/Similarity?d_model=16&pos=1000").figures[1]["data"][0]
    assert (line["x"][0], line["y"]) == (896, approx(rows @ rows[1000 - 896]))


@pytest.mark.parametrize("measure", comparison.MEASURES)
def test_share_saves_the_square_table_and_its_code_makes_it_again(measure):
    table = record(f"/Similarity?d_model=2&n_pos=8&measure={measure}").table
    namespace = {}
    exec(table.code, namespace)
    expected = 2 * math.sin(1.5) if measure == "distance" else math.cos(3)
    assert table.make()[4, 7] == approx(expected)
    assert namespace["table"] == approx(table.make())


KEYS = {
    "At d_model 100": lambda values: sum(
        wave(1000 / values["base"] ** (i / 50)) ** 2
        for i in range(50)
        for wave in (math.sin, math.cos)
    ),
    "Can the dot product of two rows": lambda values: (
        "No" if math.cos(3) == math.cos(-3) else "Yes"
    ),
    "At d_model 2": lambda values: next(k for k in range(1, 9) if math.cos(k) > math.cos(k - 1)),
}
