import csv
import io

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from pe_core.classroom import results
from pe_core.classroom.polls import Poll
from pe_core.classroom.results import Result, Tally
from pe_core.classroom.screens import answers, votes
from pe_core.ui.markup import html

CHOICE = Poll("=SUM(A1), “or not”?", ["-1", "@home", "Neither"], 2, "")
NUMBER = Poll("How long?", [], 6.283, "")


def test_the_csv_holds_each_rounds_totals_and_runs_no_formula():
    rounds = [(2, 1, CHOICE, {"1": 2, "2": 1}), (2, 2, CHOICE, {"2": 1})]
    rounds += [(5, 1, NUMBER, {"10": 1, "6.3": 1, "-1": 1})]
    kept = [Result("+", *at, Tally(counts=(*counts.items(),))).dumps() for *at, counts in rounds]
    file = results.as_csv(map(Result.loads, kept))
    rows = list(csv.reader(io.StringIO(file.decode("utf-8-sig"))))
    assert {row.pop() for row in rows} == {"deck", "'+"}
    asked = "'=SUM(A1), “or not”?"
    assert rows == [
        ["slide", "question", "round", "answer", "right", "votes"],
        ["2", asked, "1", "'-1", "no", "2"],
        ["2", asked, "1", "'@home", "yes", "1"],
        ["2", asked, "1", "Neither", "no", "0"],
        ["2", asked, "2", "'-1", "no", "0"],
        ["2", asked, "2", "'@home", "yes", "1"],
        ["2", asked, "2", "Neither", "no", "0"],
        ["5", "How long?", "1", "-1", "no", "1"],
        ["5", "How long?", "1", "6.3", "yes", "1"],
        ["5", "How long?", "1", "10", "no", "1"],
    ]


@pytest.mark.parametrize(
    ("poll", "given", "advice"),
    [
        (CHOICE, "0", "Choose one"),
        (CHOICE, "4", "Choose one"),
        (NUMBER, "six", "Type one number"),
        (NUMBER, "6,283", "6283 or 6.283"),
        (NUMBER, "1e300", "18 digits"),
    ],
)
def test_what_is_not_one_answer_is_no_vote(poll, given, advice):
    with pytest.raises(ValueError, match=advice):
        poll.read(given)


def test_a_typed_number_is_revealed_whole_and_a_calculated_one_rounded():
    poll = Poll("?", [], 1234.5, "")
    assert "✓ 1234.5<" in html(answers.solution(poll))
    assert html(answers.option(poll, vote := poll.read("2*pi"))) == "6.283"
    assert votes.number_line([[float(vote)]], 1, bool)["data"][0]["customdata"] == ["6.283"]


def test_one_joke_does_not_crush_the_number_line():
    picture = votes.number_line([[1, 1, 3.14, 6.3, 6.28, 1e9]], 6.283, lambda x: 6 < x < 7)
    low, high = picture["layout"]["xaxis"]["range"]
    assert -1 < low < 1 and 6.3 < high < 8
    assert picture["data"][0]["x"].tolist() == [6.28, 6.3]
    assert "1 higher (1000000000) →" in [note["text"] for note in picture["layout"]["annotations"]]


def test_a_right_answer_looks_near_and_a_common_mistake_off_the_line_is_named():
    layout = votes.number_line([[6.3] * 9 + [57, 360, 360]], 6.283, lambda x: x < 7)["layout"]
    low, high = layout["xaxis"]["range"]
    assert (6.3 - 6.283) / (high - low) < 0.01
    assert "3 higher (360 and others) →" in [note["text"] for note in layout["annotations"]]


numbers = st.integers(-(10**6), 10**6).map(lambda n: n / 100) | st.sampled_from([0, 1, 1e17])


@given(st.lists(st.lists(numbers), min_size=1, max_size=2), st.none() | numbers)
def test_every_vote_has_a_dot_of_its_own_inside_the_frame(rounds, answer):
    picture = votes.number_line(rounds, answer, lambda value: value == answer)
    x, y = (np.concatenate([trace[along] for trace in picture["data"]]) for along in "xy")
    low, high = picture["layout"]["xaxis"]["range"]
    assert len(set(zip(x, y, strict=True))) == sum(map(len, rounds))
    assert ((low < x) & (x < high) & (y > 0) & (y < len(rounds))).all()
    assert answer is None or low < answer < high
