import math

KEYS = {
    "Every number of the encoding": lambda values: math.hypot(
        *(wave(7 / 10_000 ** (i / 100)) for i in range(100) for wave in (math.sin, math.cos))
    ),
    # A word of length 1, times the root of 512, against a row of 256 pairs of length 1.
    "The 2017 paper multiplies": lambda values: (
        "It lifts" if 1 < 512**0.5 / 256**0.5 < 2 else "Nothing"
    ),
    # "Just before" needs the query's position and the key's.
    "A head always looks at the word just before": lambda values: "Position–position",
}
