import math


def halves(values):
    """Reordering the columns keeps each dot product, and changes what fixed weights compute."""
    mixed = [[f(pos / 100**i) for i in (0, 1) for f in (math.sin, math.cos)] for pos in (1, 5)]
    apart = [row[0::2] + row[1::2] for row in mixed]

    def dot(a, b):
        return sum(x * y for x, y in zip(a, b, strict=True))

    harmless_when_new = math.isclose(dot(*mixed), dot(*apart))
    harms_old_weights = not math.isclose(dot([1, 2, 3, 4], mixed[0]), dot([1, 2, 3, 4], apart[0]))
    return {(True, True): "Only with", (True, False): "No"}.get(
        (harmless_when_new, harms_old_weights), "Yes"
    )


KEYS = {
    "Your table has all its sines first": halves,
    "At d_model 4 and base 10,000, what should column 2": lambda values: math.sin(1 / 100),
}
