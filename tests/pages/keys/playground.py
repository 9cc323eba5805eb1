import math
import random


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
