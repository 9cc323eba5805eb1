import math

KEYS = {
    "One matrix takes row 20 to row 23": lambda values: 500 + 2 * (23 - 20),
    # sin(a + 2) = cos 2 sin a + sin 2 cos a. At a = 0 only the top right number is left.
    "What is the top right number": lambda values: math.sin(0 + 2) / math.cos(0),
    "To get sin 2 from sin 1": lambda values: 0.14112001 / 0.90929743,
}
