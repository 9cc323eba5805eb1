"""The controls of the lessons that run on random vectors: a typed sentence and a seed."""

from pe_core.ui import inputs, text

WORD_LIMIT = 12  # a phone has room to label this many rows


def words(name: str, default: str) -> list[str]:
    """Draw a field for a sentence, and return its words. With none or too many, use `default`."""
    typed = inputs.sentence(name, f"Your sentence (up to {WORD_LIMIT} words)", default).split()
    if not typed:
        text.note("Type a few words, with spaces between them. The example stands in until you do.")
    elif len(typed) > WORD_LIMIT:
        text.note(
            f"That is {len(typed)} words, and the limit is {WORD_LIMIT}. "
            "The example stands in until you shorten it.",
            "error",
        )
    else:
        return typed
    return default.split()


def seed(default: int = 1, *, shown: bool = True) -> int:
    """Draw the slider that picks the random vectors. Unshown, it can still be typed or linked."""
    return inputs.slider("seed", "Random seed", range(1, 21), default, high=10**6, shown=shown)
