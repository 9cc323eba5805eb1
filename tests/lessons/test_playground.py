import numpy as np
import pytest

from pe_core import figures
from pe_core.analysis import designs
from pe_core.lessons.playground import maths
from pe_core.lessons.playground import training_pictures as films

ENCODINGS = [
    designs.DESIGNS["raw index"],
    designs.binary_digits,
    "random",
    designs.sinusoid,
    "rope",
]
YES, NO, PART, ANY = (0.95, 1), (0, 0.25), (0.3, 0.8), (0, 1)
# The share of words that are right, inside the training length and beyond it, at 16 columns.
# Where the last is a wide range, the page says that the seed matters.
TABLE = {
    "previous": [(NO, NO), (YES, NO), (YES, NO), (YES, PART), (YES, YES)],
    "three": [(NO, NO), (PART, NO), (YES, NO), (YES, PART), (YES, YES)],
    "first": [(YES, YES), (YES, ANY), ((0.85, 1), (0, 0.6)), (YES, YES), (YES, NO)],
    "half": [(NO, NO), (YES, NO), (YES, NO), (YES, NO), (NO, NO)],
}
SEEDS = [1, 2, *(pytest.param(seed, marks=pytest.mark.slow) for seed in range(3, 9))]


@pytest.mark.parametrize("seed", SEEDS)
@pytest.mark.parametrize("task", TABLE)
def test_what_each_encoding_lets_a_head_learn(task, seed):
    for encoding, (inside, beyond) in zip(ENCODINGS, TABLE[task], strict=True):
        result = maths.trial(encoding, task, 16, seed=seed)
        assert inside[0] <= result.inside <= inside[1], encoding
        assert beyond[0] <= result.beyond <= beyond[1], encoding


def test_the_seed_matters_for_the_first_word_in_binary():
    shares = [maths.trial(designs.binary_digits, "first", 16, seed=s).beyond for s in range(1, 9)]
    assert min(shares) < 0.1 < 0.9 < max(shares)


def test_the_targets():
    targets = {name: task(np.arange(6)).tolist() for name, task in maths.TASKS.items()}
    assert targets == {
        "previous": [0, 0, 1, 2, 3, 4],
        "three": [0, 0, 0, 0, 1, 2],
        "first": [0, 0, 0, 0, 0, 0],
        "half": [0, 0, 1, 1, 2, 2],
    }


def test_rows_that_are_all_alike_find_nothing_by_a_tie():
    result = maths.trial(designs.Formulas("1"), "first", 2, seed=1)
    assert (result.inside, result.beyond) == (1 / 32, 0)


@pytest.mark.parametrize("encoding", ["random", designs.DESIGNS["index / length"]])
def test_each_frame_of_the_film_shows_one_map_and_counts_its_right_rows(encoding):
    trial = maths.trial(encoding, "previous", 8, seed=3, film=True)
    assert trial[-2:] == maths.trial(encoding, "previous", 8, seed=3)[-2:]
    film, sizes = figures.standalone(films.film(trial)), []
    for frame, moment in zip(film["frames"], trial.learning + [trial.tested] * 8, strict=True):
        (cells,) = (t["z"] for t in frame["data"] if t["type"] == "heatmap" and t["visible"])
        n = round(frame["layout"]["xaxis"]["range"][1] + 0.5)
        np.testing.assert_allclose(abs(cells[:n, :n]) / 100, moment.weights[:n, :n], atol=0.0051)
        rows = enumerate(moment.weights[1:n])  # row p + 1 should find position p
        right = 1 + sum(row[p] > np.delete(row, p).max() for p, row in rows)
        assert frame["layout"]["title"]["text"].endswith(f": {right} of {n} words right")
        sizes.append(n)
    assert sizes == sorted(sizes)
    assert (sizes[0], sizes[-1]) == (32, 128)


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("text", ["0", "1e30 sin(pos j)", "1e-300 pos"])
def test_extreme_rows_train_without_overflow(text):
    result = maths.trial(designs.Formulas(text), "half", 32, seed=1)
    assert np.isfinite(result.losses).all()


@pytest.mark.parametrize("seed", SEEDS)
@pytest.mark.parametrize("challenge", maths.CHALLENGES.values(), ids=maths.CHALLENGES)
def test_each_challenge_has_a_solution_and_the_paper_is_not_one(challenge, seed):
    assert challenge.is_met(challenge.attempt(challenge.solution, seed=seed))
    assert not challenge.is_met(challenge.attempt(designs.sinusoid, seed=seed))
