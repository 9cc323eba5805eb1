import numpy as np
import pytest

from pe_core import attention, rope, sinusoidal
from pe_core.analysis import training

TARGETS = np.array([0, 0, 1, 0, 2])


def problem(seed, rotary):
    rng = np.random.default_rng(seed)
    turns = np.exp(1j * sinusoidal.angles(np.arange(5), 4)) if rotary else None
    return rng.normal(size=(2, 4, 4)), training.Input(rng.normal(size=(5, 4)), turns)


@pytest.mark.parametrize("rotary", [False, True])
@pytest.mark.parametrize("seed", range(3))
def test_the_gradient_against_finite_differences(seed, rotary):
    w, given = problem(seed, rotary)
    slopes = np.zeros_like(w)
    for entry in np.ndindex(w.shape):
        nudge = np.zeros_like(w)
        nudge[entry] = 1e-6
        up, down = (
            training.loss_and_gradient(v, given, TARGETS)[0] for v in (w + nudge, w - nudge)
        )
        slopes[entry] = (up - down) / 2e-6
    np.testing.assert_allclose(training.loss_and_gradient(w, given, TARGETS)[1], slopes, atol=1e-7)


@pytest.mark.parametrize("rotary", [False, True])
def test_it_is_the_attention_of_the_other_lessons(rotary):
    w, given = problem(0, rotary)
    turn = (lambda rows: rope.rotate(rows, np.arange(5))) if rotary else None
    _, weights = attention.attend(given.x, *w, np.eye(4), turn=turn, causal=True)
    np.testing.assert_allclose(training.attend(w, given), weights)
    loss = -np.log(weights[np.arange(5), TARGETS]).mean()
    assert training.loss_and_gradient(w, given, TARGETS)[0] == pytest.approx(loss)


def test_adams_first_step_moves_every_weight_by_the_rate():
    run = training.train(problem(0, False)[1], TARGETS, seed=1)
    np.testing.assert_allclose(np.abs(run.w[1] - run.w[0]), 0.1, rtol=1e-2)


@pytest.mark.parametrize(
    ("x", "targets", "seed", "name"),
    [
        (np.eye(2), [1, 1], 0, "targets"),
        (np.eye(2), [0], 0, "targets"),
        (np.eye(2), [0, 0], -1, "seed"),
        (np.ones(2), [0, 0], 0, "x's shape"),
        (np.full((2, 2), np.nan), [0, 0], 0, "x"),
    ],
)
def test_bad_arguments(x, targets, seed, name):
    with pytest.raises(ValueError, match=f"{name} must be"):
        training.train(training.Input(x), np.array(targets), seed=seed)
