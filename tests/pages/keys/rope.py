import cmath


def what_rope_changed(values):
    """A pair is a complex number: turn both, and see whether moving both changes the score."""
    query, key = 1 + 2j, 4 - 3j
    scores = {
        round((query * cmath.rect(1, pos + 3) * (key * cmath.rect(1, pos)).conjugate()).real, 9)
        for pos in range(50)
    }
    return "The score sees position only" if len(scores) == 1 else "none of these"


def why_the_added_score_moves(values):
    """Of the four terms of (query + row) . (key + row), find those that a shift changes."""

    def terms(pos):
        query, key, ours, theirs = 1 + 2j, 4 - 3j, cmath.rect(1, pos + 3), cmath.rect(1, pos)
        return [(a * b.conjugate()).real for a in (query, ours) for b in (key, theirs)]

    moved = [abs(a - b) > 1e-9 for a, b in zip(terms(2), terms(102), strict=True)]
    return "Each word also meets" if moved == [False, True, True, False] else "Rounding"


KEYS = {
    "The sinusoid of 2017 has these clock hands": what_rope_changed,
    "The dot product of two sinusoid rows": why_the_added_score_moves,
    "A model trained on 4,096 tokens": lambda values: 10_000 * 4096 / 16_384,
}
