KEYS = {
    # A sum does not depend on the order of its terms, for any terms.
    "Could training teach": lambda values: "No",
    "A query is (3, 1)": lambda values: 3 * 2 + 1 * -4,
    "With the encoding off": lambda values: len({"the", "dog", "saw", "man", "and", "cat"}),
    # A word sees places up to its own, and the swap starts at place 8.
    "A text has ten different words": lambda values: sum(place < 8 for place in range(10)),
}
