"""Whisper's encoder, where a position is a fiftieth of a second of sound."""

from functools import lru_cache

import numpy as np
from numpy.typing import ArrayLike

from pe_core import arguments, learned, sinusoidal
from pe_core.arguments import Array

D_MODEL, N_POS = 384, 1500  # whisper-tiny
SECONDS_PER_POSITION = 0.02  # a spectrogram frame every 10 ms, then a convolution of stride 2
WINDOW_SECONDS = N_POS * SECONDS_PER_POSITION
# Whisper's own layout and spacing, then each of the two swapped for the 2017 paper's.
CONVENTIONS = {
    "Whisper's": ("sin-then-cos", "endpoint"),
    "Paper's spacing": ("sin-then-cos", "paper"),
    "Interleaved": ("interleaved", "endpoint"),
}


def formula(positions: ArrayLike, convention: str = "Whisper's") -> Array:
    """Return the sinusoid at Whisper's width: (n_pos, 384)."""
    arguments.one_of("convention", convention, CONVENTIONS)
    layout, spacing = CONVENTIONS[convention]
    return sinusoidal.encode(positions, D_MODEL, layout=layout, spacing=spacing)


@lru_cache(maxsize=len(CONVENTIONS))
def largest_difference(convention: str) -> float:
    """Return how far the formula is from the checkpoint's table in the worst cell.

    >>> f"{largest_difference(next(iter(CONVENTIONS))):.1e}"
    '2.4e-04'
    """
    return float(np.abs(formula(np.arange(N_POS), convention) - learned.table("whisper")).max())


def seconds(positions: ArrayLike) -> Array:
    """Return how much sound that many positions hold.

    >>> seconds([50, 1500]).tolist()
    [1.0, 30.0]
    """
    return np.multiply(positions, SECONDS_PER_POSITION)


def wavelengths() -> Array:
    """Return the seconds of sound that each pair takes to come full circle: (192,).

    >>> wavelengths()[[0, -1]].round(3).tolist()
    [0.126, 1256.637]
    """
    return seconds(sinusoidal.wavelengths(D_MODEL, spacing="endpoint"))


def n_turning(duration: float) -> int:
    """Return how many pairs finish a turn in `duration` seconds.

    >>> n_turning(0.1), n_turning(30)
    (0, 114)
    """
    return int(np.count_nonzero(wavelengths() <= duration))
