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
_STEPS = (0, 1, 2, 3, 4, 5, 6, 8, 10, 13, 17, 22, 29, 39, 53, 72, training.STEPS)
_LENGTHS = (38, 45, 54, 64, 76, 90, 108, TESTED)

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
    """The head after some steps of training, reading a text."""

    step: int
    weights: Array  # (query, key)
    targets: Array
    right: Array  # whether each word gives its target more weight than any other. A tie is wrong.


class Trial(NamedTuple):
    losses: Array
    learning: list[Moment]  # on the training text
    tested: Moment  # on the long text
    lengths: tuple[int, ...]  # how many of its words a film shows, one after another
    inside: float  # the share of words that are right, at the training length
    beyond: float  # and of the words past it, in the test


def trial(encoding: Encoding, task: str, d_model: int, *, seed: int, film: bool = False) -> Trial:
    """Train a head on 32 words, then test it on 128. `film` keeps the moments in between too.

    >>> trial("rope", "previous", 16, seed=1)[-2:]
    (1.0, 1.0)
    """
    arguments.one_of("task", task, TASKS)
    short, long = (head_input(encoding, n_pos, d_model, seed=seed) for n_pos in (TRAINED, TESTED))
    run = training.train(short, TASKS[task](np.arange(TRAINED)), seed=seed)

    def moment(step: int, given: training.Input) -> Moment:
        weights, pos = training.attend(run.w[step], given), np.arange(len(given.x))
        targets = TASKS[task](pos)
        rivals = weights >= weights[pos, targets, None] * (1 - 1e-9)
        return Moment(step, weights, targets, rivals.sum(axis=1) == 1)

    learning = [moment(step, short) for step in (_STEPS if film else _STEPS[-1:])]
    tested = moment(training.STEPS, long)
    inside, beyond = learning[-1].right.mean(), tested.right[TRAINED:].mean()
    return Trial(run.losses, learning, tested, _LENGTHS, float(inside), float(beyond))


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
        return result._replace(lengths=tuple(n for n in result.lengths if n <= self.n_pos))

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
