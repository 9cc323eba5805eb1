import cmath


def what_was_already_true(values):
    """A pair is a complex number: see what stays the same when two positions move together."""
    steps, scores = set(), set()
    for pos in range(50):
        ours, theirs = cmath.rect(1, pos + 3), cmath.rect(1, pos)
        steps.add(round(cmath.phase(ours / theirs), 9))
        scores.add(round(((1 + 2j + ours) * (4 - 3j + theirs).conjugate()).real, 9))
    return "A shift turns each hand" if len(steps) == 1 < len(scores) else "A score sees"


def why_the_added_score_moves(values):
    """Of the four terms of (query + row) . (key + row), find those that a shift changes."""

    def terms(pos):
        query, key, ours, theirs = 1 + 2j, 4 - 3j, cmath.rect(1, pos + 3), cmath.rect(1, pos)
        return [(a * b.conjugate()).real for a in (query, ours) for b in (key, theirs)]

    moved = [abs(a - b) > 1e-9 for a, b in zip(terms(2), terms(102), strict=True)]
    return "Each word also meets" if moved == [False, True, True, False] else "Rounding"


KEYS = {
    "The sinusoid of 2017 has these clock hands": what_was_already_true,
    "The dot product of two sinusoid rows": why_the_added_score_moves,
    "A model trained on 4,096 tokens": lambda values: 10_000 * 4096 / 16_384,
}
