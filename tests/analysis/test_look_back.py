import math

import numpy as np
import pytest

from pe_core.analysis import look_back


@pytest.mark.parametrize(
    ("d_model", "sharpness", "least"),
    [(64, 1, [0.59] * 3), (64, 4, [0.97] * 3), (16, 4, [0.79] * 3), (8, 4, [0.5, 0.29, 0.16])],
)
def test_the_least_weight_on_the_previous_word(d_model, sharpness, least):
    found = [look_back.on_target(n, 1, d_model, sharpness=sharpness).min() for n in (16, 128, 2048)]
    assert found == pytest.approx(least, abs=0.005)


def test_one_pair_by_hand():
    scores = [math.exp(3 * math.cos(key - 2)) for key in range(5)]
    expected = [score / sum(scores) for score in scores]
    assert look_back.weights(5, 2, 2, sharpness=3)[4] == pytest.approx(expected)


@pytest.mark.parametrize("seed", range(8))
def test_the_running_sum_is_the_matrix(seed):
    rng = np.random.default_rng(seed)
    back, d_model, sharpness = rng.integers(9), 2 * rng.integers(1, 40), rng.uniform(0.1, 16)
    matrix = look_back.weights(60, back, d_model, sharpness=sharpness)
    found = look_back.on_target(60, back, d_model, sharpness=sharpness)
    np.testing.assert_allclose(found, matrix.diagonal(-back), rtol=1e-9)


@pytest.mark.parametrize("function", [look_back.weights, look_back.on_target])
@pytest.mark.parametrize(
    ("size", "name"), [((0, 1, 8), "n_pos"), ((4, -1, 8), "back"), ((4, 1, 7), "d_model")]
)
def test_bad_arguments(function, size, name):
    with pytest.raises(ValueError, match=f"{name} must be"):
        function(*size, sharpness=1)
