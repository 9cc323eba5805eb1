import math
import random
from urllib.parse import urlencode

import numpy as np
import pytest

from pe_core import figures
from pe_core.analysis import designs
from pe_core.lessons.playground import maths
from pe_core.lessons.playground import training_pictures as films
from pe_core.ui import blocks, recording
from pe_core.ui.web import replies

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


def record(fields=None, **settings):
    return recording.record(f"/Playground?{urlencode(settings)}", fields=fields)


def markup(page):
    return "".join(block.markup for block in page.of_kind(blocks.Html))


def test_one_formula_in_a_link_fills_every_column_and_is_what_share_saves():
    page = record(even="pos + j/10", width=2, length=16)
    np.testing.assert_allclose(page.table.make(), [[pos, pos + 0.1] for pos in range(16)])


@pytest.mark.parametrize("scene", ["invent", "train", "challenges"])
@pytest.mark.parametrize("slip", ["sin(pos", "1/pos", "10^pos^2", "<img src=x>"])
def test_after_a_slip_the_last_good_picture_stays(scene, slip):
    good = record(scene=scene, even="pos")
    fields = {name: text for name, (text, _) in good.orders.remembered.items()}
    bad = record(fields, scene=scene, even=slip)
    assert [c.json for c in bad.of_kind(blocks.Chart)] == [
        c.json for c in good.of_kind(blocks.Chart)
    ]
    assert "<mark>" in markup(bad)
    assert "<img" not in markup(bad)
    assert "of 5" not in bad.text


def test_a_collision_is_named_and_the_waves_can_undo_it():
    assert "Positions 0 and 24 collide" in markup(record(kind="waves"))  # 4, 8 and 12 divide 24
    assert "5 of 5" in record(kind="waves", wave3=60).text


def test_a_cosine_mends_the_first_design():
    first = record()
    mended = recording.record(first.of_kind(blocks.Links)[0].hrefs["Put a cosine beside each sine"])
    assert "4 of 5" in first.text
    assert "5 of 5" in mended.text


@pytest.mark.parametrize("sentence", ["one", "one two", "<b>x</b> *y* [z](./RoPE)"])
def test_the_built_head_takes_any_sentence(sentence):
    page = record(scene="head", sentence=sentence, back=5)
    texts = replies.compose(page).texts
    html = "".join(text for name, text in texts.items() if not name.startswith("chart_"))
    assert len(page.figures) == 4
    assert "<b>x" not in html + str(page.figures[0]["layout"]["xaxis"])
    assert "<em>y" not in html


@pytest.mark.parametrize("scene", ["train", "challenges"])
def test_a_film_is_small_enough_to_send_on_every_key_press(scene):
    assert sum(len(chart.json) for chart in record(scene=scene).of_kind(blocks.Chart)) < 80_000


def test_a_challenge_is_ticked_for_a_formula_that_was_typed_and_not_for_one_in_a_link():
    def ticked(even, typed):
        page = record({"typed_even": typed}, scene="challenges", even=even)
        return page.orders.remembered.get("solved_first") == ("yes", True)

    assert ticked("pos", "pos ")
    assert not any([ticked("pos", ""), ticked("pos", "sin(pos)"), ticked("1", "1")])


def test_the_formula_of_the_first_chapter_is_the_sinusoid():
    angle = "pos/base^(2i/d_model)"
    table = record(even=f"sin({angle})", odd=f"cos({angle})", width=4).table.make()
    assert table[3].tolist() == pytest.approx([np.sin(3), np.cos(3), np.sin(0.03), np.cos(0.03)])


@pytest.mark.parametrize(("width", "n_working"), [(8, 1), (16, 6)])
def test_rope_keeps_working_at_16_columns_and_seldom_at_8(width, n_working):
    trials = [maths.trial("rope", "previous", width, seed=seed) for seed in range(1, 7)]
    assert sum(trial.beyond > 0.95 for trial in trials) == n_working


def what_random_rows_teach(_values):
    """Teach a matrix the previous word for 8 random rows, with the perceptron's rule."""
    rng = random.Random(0)
    rows = [[rng.gauss(0, 1) for _ in range(16)] for _ in range(32)]
    lessons = []  # the matrix, as a sum of (query row) x (right key - wrong key)

    def dot(a, b):
        return sum(x * y for x, y in zip(rows[a], rows[b], strict=True))

    def choice(pos):
        def score(key):
            return sum(dot(pos, q) * (dot(key, yes) - dot(key, no)) for q, yes, no in lessons)

        return max(range(pos + 1), key=score)

    for pos in [*range(1, 8)] * 5:
        if (key := choice(pos)) != pos - 1:
            lessons.append((pos, pos - 1, key))
    right = [choice(pos) == pos - 1 for pos in range(32)]
    if not all(right[1:8]):
        return "Nothing"
    return "The trained positions only" if sum(right[8:]) < 6 else "Every position"


RANDOM_ROWS = what_random_rows_teach({})
KEYS = {
    "The fastest hand turns 1 radian a word": lambda _values: math.sin(9 - 2),
    "Random rows give each position": lambda _values: RANDOM_ROWS,
}
