import math

import numpy as np
import pytest

from pe_core import formula, sinusoidal
from pe_core.analysis import designs


@pytest.mark.parametrize(
    ("name", "row"),
    [
        ("raw index", lambda pos: [pos]),
        ("index / length", lambda pos: [pos / 300]),
        ("binary digits", lambda pos: [int(digit) for digit in f"{pos:064b}"[::-1]]),
        ("one sine", lambda pos: [math.sin(pos)]),
        ("full sinusoid", lambda pos: sinusoidal.encode(pos, 64)),
    ],
)
def test_the_five_designs(name, row):
    expected = np.array([row(pos) for pos in range(300)])
    np.testing.assert_allclose(designs.DESIGNS[name](300, 64), expected, atol=1e-12)


def test_the_papers_wavelengths_make_the_papers_table():
    waves = designs.Waves(tuple(math.tau * 10**i for i in range(4)))
    np.testing.assert_allclose(waves(50, 8), sinusoidal.encode(np.arange(50), 8), atol=1e-12)


@pytest.mark.parametrize("design", [*designs.DESIGNS.values(), designs.Waves((3, 7.5))])
def test_the_exported_code_makes_the_exported_table(design):
    exported, names = designs.export(design, "mine", 24, 4), {}
    exec(exported.code, names)
    np.testing.assert_array_equal(names["table"], exported.make())


def test_a_value_too_large_to_draw_is_refused_with_its_cell():
    with pytest.raises(formula.Slip, match=r"'10\^pos'.*position 31, column 1"):
        designs.Formulas("0", "10^pos")(40, 2)
