"""A sample of `python -m scripts.population`."""

import importlib

import pytest

pytest.importorskip("torch")
population = importlib.import_module("scripts.population.__main__")


@pytest.mark.slow
@pytest.mark.parametrize("index", range(40))
def test_right_code_passes_and_a_slip_fails_with_no_false_cause(index):
    right, slipped = population.cases(0, index)
    assert right.outcome == "right: passed", right
    assert slipped.outcome in ("slip: named", "slip: not named"), slipped
