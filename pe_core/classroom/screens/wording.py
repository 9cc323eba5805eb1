"""Phrases that the classroom's screens share."""


def plural(n: int, noun: str) -> str:
    return f"{n:,} {noun}" if n == 1 else f"{n:,} {noun}s"


def sentence(error: Exception) -> str:
    """Return an error's text as a sentence."""
    said = str(error).removesuffix(".")
    return f"{said[:1].upper()}{said[1:]}."
