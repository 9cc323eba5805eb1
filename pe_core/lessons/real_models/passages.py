"""A passage as a real model read it: each word on the colour of the model's surprise."""

import math

from pe_core.figures.style import POSITIVE
from pe_core.lessons.real_models.maths import Reading
from pe_core.ui import text

MOST_SURPRISE = 12  # nats, at which a word has its full colour


def odds(nats: float) -> str:
    """Return the chance that goes with a surprise.

    >>> odds(0.5), odds(math.log(1234)), odds(math.log(5.6e6)), odds(30)
    ('61%', '1 in 1,200', '1 in 5.6 million', 'under 1 in a billion')
    """
    one_in = float(f"{math.exp(nats):.2g}")
    if one_in < 10:
        return f"{math.exp(-nats):.0%}"
    if one_in < 1e6:
        return f"1 in {one_in:,.0f}"
    return f"1 in {one_in / 1e6:g} million" if one_in < 1e9 else "under 1 in a billion"


def passage(reading: Reading, title: str, *, perplexity: str) -> None:
    """Draw the words, each of which tells its chance when tapped, and what the model writes."""
    first, *rest = reading.words
    red, green, blue = POSITIVE
    words = [
        t' <span tabindex="-1" data-chance="Chance of “{word}”: {odds(nats)}" style="background:'
        t'rgba({red},{green},{blue},{0.75 * min(nats / MOST_SURPRISE, 1) ** 1.5:.2f})">'
        t"{word}</span>"
        for word, nats in zip(rest, reading.surprise[1:], strict=True)  # nothing predicts the first
    ]
    writes = reading.writes.replace("\n", "↵")
    text.html(
        t'<div class="pe-passage"><p><b>{title}</b> <span>perplexity '
        t"<strong>{perplexity}</strong></span></p>"
        t'<p class="pe-read">{first}{words}</p>'
        t'<p class="pe-written"><small>Given the start, it writes:</small> '
        t"{reading.opening}<b>{writes}</b></p></div>"
    )


def hidden(title: str) -> None:
    """Hold the place of a passage until the reader has made a prediction."""
    text.html(
        t'<div class="pe-passage"><p><b>{title}</b> <span>perplexity <strong>?</strong>'
        t'</span></p><p class="pe-unread">Make your prediction, and it appears here.</p></div>'
    )
