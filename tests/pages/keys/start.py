import math


def same_words(_values):
    """Without positions the mix depends on which words there are, and on nothing else."""
    options = ["cat sees fish", "bird sees cat"]
    return next(text for text in options if sorted(text.split()) == ["bird", "cat", "sees"])


def what_slow_hands_add(_values):
    def distance(gap, speed):
        return 2 * abs(math.sin(gap * speed / 2))

    far, near = (distance(gap, 0.1) - distance(gap, 1) for gap in (44, 1))
    return "To tell far" if far > 0 > near else "To tell neighbours"


def same_dot_product(_values):
    def dot(a, b):
        waves = [(wave, 10 ** (-i / 2)) for wave in (math.sin, math.cos) for i in range(4)]
        return sum(wave(a * speed) * wave(b * speed) for wave, speed in waves)

    [(a, b)] = [
        rows for rows in [(4, 14), (100, 105), (2, 9)] if math.isclose(dot(*rows), dot(2, 7))
    ]
    return f"Rows {a} and {b}"


KEYS = {
    "Suppose that attention gets no positions": same_words,
    "Why does the table need slow hands": what_slow_hands_add,
    "Which two rows have the same dot product": same_dot_product,
}
