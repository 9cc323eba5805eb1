"""An image's patches, and Whisper's encoder, where a position is a fiftieth of a second."""

from functools import lru_cache

import numpy as np
from numpy.typing import ArrayLike

from pe_core import grid, learned, sinusoidal, tables
from pe_core.arguments import Array

D_MODEL, N_POS = 384, 1500  # whisper-tiny
SECONDS_PER_POSITION = 0.02  # a spectrogram frame every 10 ms, then a convolution of stride 2
WINDOW_SECONDS = N_POS * SECONDS_PER_POSITION
ROUNDING = 2**-11  # the gap between 16-bit numbers just under 1
# By their ids in links: Whisper's layout and spacing, then each swapped for the 2017 paper's.
CONVENTIONS = {
    "Whisper's": ("sin-then-cos", "endpoint"),
    "Paper's spacing": ("sin-then-cos", "paper"),
    "Interleaved": ("interleaved", "endpoint"),
}
# The row of tokens for M-RoPE: words, a video of (frames, height, width) patches, and more words.
BEFORE, VIDEO, AFTER = ("Look", "at"), (2, 3, 3), ("a", "ball")
TOKEN_IDS = grid.rope_ids([len(BEFORE), VIDEO, len(AFTER)])
TOKEN_NAMES = (
    *(f"the word “{word}”" for word in BEFORE),
    *("frame {}, row {}, column {}".format(*place) for place in np.ndindex(VIDEO)),
    *(f"the word “{word}”" for word in AFTER),
)
# Which id turns each of a head's 64 pairs, and the base.
QWEN = {
    "Qwen3-VL": (grid.rope_axes([24, 20, 20], interleaved=True), 5_000_000),
    "Qwen2-VL": (grid.rope_axes([16, 24, 24]), 1_000_000),
}


def fastest_hands(model: str, ids: ArrayLike) -> tuple[Array, Array]:
    """Return the fastest pair of the time, the row and the column, and their angles at `ids`.

    >>> fastest_hands("Qwen2-VL", (1, 1, 1))[0].tolist()
    [0, 16, 40]
    """
    axes, base = QWEN[model]
    pairs = np.unique(axes, return_index=True)[1]
    return pairs, grid.rope_angles(np.atleast_2d(ids), axes, base=base)[0, pairs]


def export_patches(table: Array, height: int, width: int) -> tables.Table:
    """Return the 2D sinusoid of a grid to take away."""
    d_model = table.shape[1]
    title = f"The 2D sinusoid for {height} × {width} patches at d_model {d_model}"
    code = f"from pe_core import grid\ntable = grid.encode({height}, {width}, {d_model})"
    return tables.of(table, title, code, f"sinusoid-2d-{height}x{width}-patches-d{d_model}")


def stored(window: range) -> Array:
    """Return some rows of the checkpoint's table: (n_pos, 384)."""
    return learned.table("whisper")[window.start : window.stop]


def export_stored(window: range) -> tables.Table:
    """Return those rows to take away."""
    return tables.of(
        stored(window),
        f"Rows {window.start:,} to {window[-1]:,} of whisper-tiny's encoder table",
        "from pe_core import learned\n"
        f'table = learned.table("whisper")[{window.start}:{window.stop}]',
        f"whisper-tiny-positions-{window.start}-{window[-1]}",
    )


def formula(positions: ArrayLike, convention: str) -> Array:
    """Return the sinusoid at Whisper's width: (n_pos, 384)."""
    layout, spacing = CONVENTIONS[convention]
    return sinusoidal.encode(positions, D_MODEL, layout=layout, spacing=spacing)


@lru_cache(maxsize=64)  # ten windows and the whole table, for each convention
def differences(convention: str, window: range = range(N_POS)) -> Array:
    """Return how far the formula is from the checkpoint, at worst, in each column: (384,).

    >>> f"{differences("Whisper's").max():.1e}"
    '2.4e-04'
    """
    return np.abs(formula(window, convention) - stored(window)).max(axis=0)


def seconds(positions: ArrayLike) -> Array:
    """Return how much sound that many positions hold.

    >>> seconds([50, 1500]).tolist()
    [1.0, 30.0]
    """
    return np.asarray(positions) * SECONDS_PER_POSITION


def wavelengths() -> Array:
    """Return the seconds of sound that each pair takes to come full circle: (192,).

    >>> wavelengths()[[0, -1]].round(3).tolist()
    [0.126, 1256.637]
    """
    return seconds(sinusoidal.wavelengths(D_MODEL, spacing="endpoint"))


def export_wavelengths() -> tables.Table:
    """Return `wavelengths` to take away."""
    return tables.of(
        wavelengths(),
        "Seconds per turn of each of Whisper's pairs",
        "from pe_core import sinusoidal\n"
        f'table = {SECONDS_PER_POSITION} * sinusoidal.wavelengths({D_MODEL}, spacing="endpoint")',
        "whisper-tiny-seconds-per-turn",
    )


def n_turning(duration: float) -> int:
    """Return how many pairs finish a turn in `duration` seconds.

    >>> n_turning(0.1), n_turning(30)
    (0, 114)
    """
    return int(np.count_nonzero(wavelengths() <= duration))
