import numpy as np
import pytest

from pe_core import check

LEFT = [[0, 0, 1, 1, 1], [1, 1, 1, 1, 1]]
COUNT = [0, 1, 2, 3, 4]


@pytest.mark.parametrize(
    ("ids", "mask", "layout"),
    [
        (COUNT, None, "plain"),
        ([0], None, "plain"),
        (COUNT, [[1, 1, 1, 0, 0], [1, 1, 1, 1, 1], [0, 0, 0, 0, 0]], "plain"),
        ([0, 1, 2, 2, 2], None, "plain"),
        ([[0, 0, 0, 1, 2], COUNT], LEFT, "skipping the padding"),
        ([[1, 1, 0, 1, 2], COUNT], np.array(LEFT, bool), "skipping the padding"),
        ([[-1, -1, 0, 1, 2], COUNT], LEFT, "skipping the padding"),
        ([[1, 1, 0, 1, 2], [-1, -1, 0, 1, 2], COUNT], None, "skipping the padding"),
        ([0, 1, 2, 0, 1], None, "packed"),
        ([0, 1, 0, 1, 0], [1, 1, 1, 1, 0], "packed"),
        ([0, 1, 0, 1, 0], [1, 1, 2, 2, 0], "packed"),
        ([[7], [12]], None, "continuing a cache"),
        ([5, 6, 7], [1] * 8, "continuing a cache"),
        ([[2, 3, 4, 1, 1], [2, 3, 4, 5, 6]], np.fliplr(LEFT), "counting from 2"),
        ([[1, 1, 2, 3, 4], [2, 3, 4, 5, 6]], LEFT, "skipping the padding and counting from 2"),
        ([[2], [4]], LEFT, "skipping the padding and continuing a cache"),
    ],
)
def test_right_ids_are_named(ids, mask, layout):
    found = check.positions(ids, mask)
    assert (found.ok, found.layout) == (True, layout)


@pytest.mark.parametrize(
    ("ids", "mask", "verdict", "finding", "first_wrong"),
    [
        (COUNT, LEFT, "undecided", "padding-counted", (0, 2)),
        ([[4], [4]], LEFT, "undecided", "padding-counted", (0, 0)),
        (COUNT, [1, 1, 0, 0, 1], "mistake", "padding-counted", (0, 4)),
        (np.cumsum(LEFT, 1), LEFT, "undecided", "wrong-positions", (0, 2)),
        (COUNT, [1, 1, 2, 2, 2], "undecided", "texts-not-restarted", (0, 2)),
        ([[0], [0]], LEFT, "mistake", "cache-position-lost", (0, 0)),
        ([[2], [5]], LEFT, "mistake", "wrong-positions", (1, 0)),
        ([[0, 0, 0, 1, 2]], LEFT, "undecided", "wrong-positions", (1, 1)),
        ([[0, 1, 2, 3], [4, 5, 6, 7]], np.ones((2, 4)), "undecided", "wrong-positions", (1, 0)),
        ([[1, 1, 2, 3, 4], [5, 6, 7, 8, 9]], LEFT, "undecided", "wrong-positions", (1, 0)),
        ([0, 0, 0, 0], None, "mistake", "wrong-positions", (0, 1)),
        ([0, 1, 3, 4], None, "mistake", "wrong-positions", (0, 2)),
        ([3, 2, 1, 0], None, "mistake", "wrong-positions", (0, 0)),
    ],
)
def test_wrong_ids_are_pointed_at(ids, mask, verdict, finding, first_wrong):
    found = check.positions(ids, mask)
    assert (found.verdict, found.findings, found.first_wrong) == (verdict, [finding], first_wrong)


@pytest.mark.parametrize(
    ("ids", "mask", "named"),
    [
        ([], None, "position_ids"),
        ([0, 0.5], None, "position_ids"),
        ("abc", None, "position_ids"),
        (np.zeros((3, 2, 5)), None, "position_ids"),
        (COUNT, [1, 1], "attention_mask"),
        ([COUNT] * 3, LEFT, "attention_mask"),
        ([0, 1], [-10_000, 0], "attention_mask"),
    ],
)
def test_what_is_no_batch_is_refused(ids, mask, named):
    with pytest.raises(ValueError, match=named):
        check.positions(ids, mask)
