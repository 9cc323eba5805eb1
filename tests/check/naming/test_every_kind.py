"""No wrong table passes, and every ordinary right one does, however it is saved."""

import numpy as np
import pytest
from encodings_in_the_wild import RIGHT, WRONG, pick
from implementations import LAYOUTS, SAVINGS, table

from pe_core.check import diagnose

pytestmark = pytest.mark.filterwarnings("error")

SEEDS = [
    pytest.param(range(1), id="quick"),
    pytest.param(range(1, 9), marks=pytest.mark.slow, id="more"),
]


def check(makers, name, seed):
    """Makers named exact_... are for numbers that rounding would make into another table."""
    rng = np.random.default_rng([seed, *name.encode()])
    made, options, expected = makers[name](rng)
    saving = pick(rng, list(SAVINGS))
    if name.startswith("exact") or made.dtype.kind == "c" or made.min() < -1e4:
        saving = "as computed"
    found = diagnose(SAVINGS[saving](made), **options)
    report = f"seed {seed}, {saving}, {made.shape}, {options}: {found}"
    assert found.ok == (makers is RIGHT), report
    if finding := expected.pop("finding", None):
        assert finding in found.findings, report
    assert {key: getattr(found, key) for key in expected} == expected, report


@pytest.mark.parametrize("seeds", SEEDS)
@pytest.mark.parametrize("name", RIGHT)
def test_right_code_passes(name, seeds):
    for seed in seeds:
        check(RIGHT, name, seed)


@pytest.mark.parametrize("seeds", SEEDS)
@pytest.mark.parametrize("name", WRONG)
def test_wrong_code_does_not(name, seeds):
    for seed in seeds:
        check(WRONG, name, seed)


@pytest.mark.parametrize("seeds", [range(10), pytest.param(range(10, 150), marks=pytest.mark.slow)])
def test_right_code_is_never_a_mistake_however_small_or_unusual(seeds):
    for seed in seeds:
        rng = np.random.default_rng(seed)
        n_pos, d_model = int(rng.integers(1, 9)), int(rng.integers(2, 13))
        base = pick(rng, [10_000, 100, 1_000, 1e6, 10 ** rng.uniform(0.5, 5)])
        spacing = pick(rng, ["paper", "endpoint"]) if d_model > 3 and base != 1e6 else "paper"
        first, saving = pick(rng, [0, 0, 1, 2, 50]), pick(rng, list(SAVINGS))
        made = table(n_pos, d_model, base, pick(rng, LAYOUTS), spacing, first)
        found = diagnose(SAVINGS[saving](made))
        assert found.verdict != "mistake", (
            f"{seed}: {made.shape} {base} {spacing} {first} {saving}: {found}"
        )
