import math

import numpy as np
import pytest
from implementations import table

from pe_core.check import diagnose, examples
from pe_core.lessons.check_my_table import pictures as checked


def halves(values):
    """Reordering the columns keeps each dot product, and changes what fixed weights compute."""
    mixed = [[f(pos / 100**i) for i in (0, 1) for f in (math.sin, math.cos)] for pos in (1, 5)]
    apart = [row[0::2] + row[1::2] for row in mixed]

    def dot(a, b):
        return sum(x * y for x, y in zip(a, b, strict=True))

    harmless_when_new = math.isclose(dot(*mixed), dot(*apart))
    harms_old_weights = not math.isclose(dot([1, 2, 3, 4], mixed[0]), dot([1, 2, 3, 4], apart[0]))
    return {(True, True): "Only with", (True, False): "No"}.get(
        (harmless_when_new, harms_old_weights), "Yes"
    )


KEYS = {
    "Your table has all its sines first": halves,
    "At d_model 4 and base 10,000, what should column 2": lambda values: math.sin(1 / 100),
}


@pytest.mark.parametrize("name", examples.EXAMPLES)
def test_each_example_is_what_it_is_called_and_its_exported_code_makes_it(name):
    found = diagnose(examples.table(name))
    others = {"tutorial": "paper", "whisper": "convention", "llama3-cosines": "convention"}
    others |= {"binary": "unknown", "half-too-fast": "unknown"}
    assert (found.findings or [found.verdict])[0] == others.get(name, name)
    exported, names = examples.export(name), {}
    exec(exported.code, names)
    np.testing.assert_array_equal(names["table"], examples.table(name))


def test_seven_mistakes_get_row_0_right_and_16_bits_lose_count_at_257():
    assert [examples.one_row_each(pos)[1] for pos in (0, 1, 256, 257)] == [7, 1, 1, 0]


@pytest.mark.parametrize("transposed", [False, True])
def test_the_pictures_hold_the_first_wrong_cell(transposed):
    wrong = table(1000, 300)
    wrong[750, 250] += 0.25
    found = diagnose(wrong.T if transposed else wrong)
    window = found.window
    assert found.first_wrong == ((250, 750) if transposed else (750, 250))
    assert np.abs(window.yours - window.expected).max() == pytest.approx(0.25)
    ring = checked.cells(window)["layout"]["shapes"][0]
    assert (ring["yanchor"], ring["xanchor"]) == (750, 250)
