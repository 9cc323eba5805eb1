import math

KEYS = {
    "At d_model 100": lambda values: sum(
        wave(1000 / values["base"] ** (i / 50)) ** 2
        for i in range(50)
        for wave in (math.sin, math.cos)
    ),
    "Can the dot product of two rows": lambda values: (
        "No" if math.cos(3) == math.cos(-3) else "Yes"
    ),
    "At d_model 2": lambda values: next(k for k in range(1, 9) if math.cos(k) > math.cos(k - 1)),
}
