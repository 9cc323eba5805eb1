"""Tasks for one attention head, the trial that trains and tests it, and the challenges."""

from collections.abc import Callable
from typing import Literal, NamedTuple

import numpy as np

from pe_core import arguments, sinusoidal
from pe_core.analysis import designs, training
from pe_core.arguments import Array

TRAINED, TESTED = 32, 128  # words in training, and in the test
WIDEST = 32  # the most columns that the page trains on, so that a run stays quick
PASS_MARK = 0.95
# The moments of a film. Most of the learning is done early, so that is where they are closest.
_STEPS = (0, 1, 2, 3, 4, 5, 6, 8, 10, 12, 15, 18, 22, 27, 34, 44, 58, 80, 110, 150)
_LENGTHS = (TRAINED, 38, 45, 54, 64, 76, 90, 108, TESTED)

Encoding = designs.Design | Literal["random", "rope"]
# The position that each position should find. One with no such word finds the first.
TASKS: dict[str, Callable[[Array], Array]] = {
    "previous": lambda pos: np.maximum(pos - 1, 0),
    "three": lambda pos: np.maximum(pos - 3, 0),
    "first": lambda pos: 0 * pos,
    "half": lambda pos: pos // 2,
}


def head_input(encoding: Encoding, n_pos: int, d_model: int, *, seed: int) -> training.Input:
    """Return what the head reads. Every word is the same, so only position can help it."""
    if encoding == "rope":
        word = np.full((n_pos, d_model), d_model**-0.5)
        return training.Input(word, np.exp(1j * sinusoidal.angles(np.arange(n_pos), d_model)))
    if encoding == "random":
        return training.Input(np.random.default_rng([seed, 1]).normal(size=(n_pos, d_model)))
    return training.Input(encoding(n_pos, d_model))


class Moment(NamedTuple):
    """The head after some steps of training, reading a sequence of some length."""

    step: int
    weights: Array  # (query, key)
    targets: Array

    @property
    def right(self) -> Array:
        """Whether each word gives its target more weight than any other word. A tie is wrong."""
        on_target = self.weights[np.arange(len(self.targets)), self.targets]
        return (self.weights >= on_target[:, None] * (1 - 1e-9)).sum(axis=1) == 1


class Trial(NamedTuple):
    losses: Array
    moments: list[Moment]
    inside: float  # the share of words that are right, at the training length
    beyond: float  # and of the words past it, in the test


def trial(encoding: Encoding, task: str, d_model: int, *, seed: int, film: bool = False) -> Trial:
    """Train a head on 32 words, then test it on 128. `film` keeps the moments in between too.

    >>> trial("rope", "previous", 16, seed=1)[2:]
    (1.0, 1.0)
    """
    arguments.one_of("task", task, TASKS)
    lengths = _LENGTHS if film else (TRAINED, TESTED)
    inputs = [head_input(encoding, n_pos, d_model, seed=seed) for n_pos in lengths]
    targets = TASKS[task](np.arange(TESTED))
    run = training.train(inputs[0], targets[:TRAINED], seed=seed)

    def moment(step: int, given: training.Input) -> Moment:
        return Moment(step, training.attend(run.w[step], given), targets[: len(given.x)])

    learning = [moment(step, inputs[0]) for step in _STEPS] if film else []
    growing = [moment(training.STEPS, given) for given in inputs]
    inside, beyond = growing[0].right.mean(), growing[-1].right[TRAINED:].mean()
    return Trial(run.losses, learning + growing, float(inside), float(beyond))


class Challenge(NamedTuple):
    """Reach the pass mark on `task`, or with no task pass every requirement, at this width."""

    task: str
    d_model: int
    n_pos: int
    solution: designs.Formulas

    def attempt(self, design: designs.Design, *, seed: int) -> Trial | designs.Judged:
        if not self.task:
            return designs.judge(design, self.n_pos, self.d_model)
        result = trial(design, self.task, self.d_model, seed=seed, film=True)
        return result._replace(moments=[m for m in result.moments if len(m.targets) <= self.n_pos])

    def is_met(self, result: Trial | designs.Judged) -> bool:
        if isinstance(result, Trial):
            return self.share(result) >= PASS_MARK
        return result.n_passed == len(result.scores)

    def share(self, result: Trial) -> float:
        """Return the share of words that are right, in the part of the trial that is judged."""
        return result.beyond if self.n_pos > TRAINED else result.inside


CHALLENGES = {
    "first": Challenge("first", 2, TESTED, designs.Formulas("pos")),
    "five": Challenge("", 2, 64, designs.Formulas("sin(pos / 12)", "cos(pos / 12)")),
    "half": Challenge(
        "half", 4, TRAINED, designs.Formulas("sin(pos / 8 / 2^i)", "cos(pos / 8 / 2^i)")
    ),
    "previous": Challenge(
        "previous", 8, TESTED, designs.Formulas("sin(pos / 100^i)", "cos(pos / 100^i)")
    ),
}
