import math
from functools import cache
from pathlib import Path

import numpy as np

RESULTS = Path(__file__).parents[3] / "pe_core" / "data" / "lab" / "results.npz"


@cache
def survivors():
    """Those whose loss at the last 16 positions is within a tenth of their loss in training."""
    with np.load(RESULTS) as file:
        names = ("sinusoidal", "rope", "none", "alibi", "t5", "shaw")
        curves = {name: file[f"by-position/{name}"] for name in names}
    return [name for name, c in curves.items() if c[:, -16:].mean() < 1.1 * c[:, 32:64].mean()]


def does_base_10_work(values):
    def row(pos):
        return [f(pos / 10 ** (i / 32)) for i in range(32) for f in (math.sin, math.cos)]

    same_length = math.isclose(math.hypot(*row(500)), math.hypot(*row(5)))
    nearest = min(math.dist(row(500), row(pos)) for pos in range(64))
    with np.load(RESULTS) as file:
        curve = file["by-position/sinusoidal-10"]
    fails = curve[:, -16:].mean() > 1.5 * curve[:, 32:64].mean()
    is_new = nearest > math.dist(row(0), row(1))
    return "No: the angles" if fails and same_length and is_new else "Yes"


KEYS = {
    "Which will still work": lambda values: {("alibi", "t5", "shaw"): "ALiBi, T5 and Shaw"}[
        tuple(survivors())
    ],
    "With base 10, every hand": does_base_10_work,
    "After linear stretching by 4": lambda values: 1 / 4,
}
