"""What the experiments found on held-out text, as two scripts recorded it.

scripts/measure.py scores every seed. scripts/measure_shipped.py changes the shipped models, which
are the first seed's, and scores them again.
"""

from functools import lru_cache

import numpy as np

from pe_core import arguments, stretching
from pe_core.arguments import Array
from pe_core.lab import measure, trained
from pe_core.lab.model import TRAINED_LENGTH

PATH = trained.FOLDER / "results.npz"
SHIPPED_PATH = trained.FOLDER / "shipped.npz"
MEASURED_LENGTH = 8 * TRAINED_LENGTH
FACTORS = (2, 4, 8)
RAISES = range(13)  # added to the scores in T5's last bucket


def name(scheme: str, *, base: float = 10_000, stretch: str | None = None, factor: int = 8) -> str:
    """Return what a curve is stored under, refusing one that was never measured.

    >>> name("rope", stretch="yarn", factor=4)
    'rope-yarn-4'
    """
    arguments.one_of("factor", factor, FACTORS)
    model = trained.name(scheme, base)
    if stretch is None:
        return model
    arguments.one_of("stretch", stretch, stretching.METHODS if scheme == "rope" else [None])
    return f"{model}-{stretch}-{factor:.0f}"


def curve(
    scheme: str, *, base: float = 10_000, stretch: str | None = None, factor: int = 8
) -> Array:
    """Return the mean loss at each position, in nats: (n_seeds, n_pos).

    A stretched model was measured for the first seed alone.

    >>> curve("rope").shape, curve("learned").shape, curve("rope", stretch="yarn").shape
    ((3, 512), (3, 64), (1, 512))
    """
    return stored()[f"by-position/{name(scheme, base=base, stretch=stretch, factor=factor)}"]


def in_bands(curve: Array, width: int = 16) -> tuple[Array, Array]:
    """Return the middle of each band of positions, and its perplexity: (n_seeds, n_bands)."""
    bands = curve.reshape(len(curve), -1, width)
    return np.arange(bands.shape[1]) * width + (width - 1) / 2, measure.perplexity(bands)


def between(curve: Array, start: int, stop: int) -> float:
    """Return the perplexity over positions start to stop - 1, all seeds together."""
    if not start < stop <= curve.shape[-1]:
        arguments.refuse("start and stop", (start, stop), f"in order, in 0 to {curve.shape[-1]}")
    return float(measure.perplexity(curve[:, start:stop].ravel()))


def shipped(model: str) -> tuple[Array, Array]:
    """Return the first seed's `curve`, and its mean `measure.far_share`: (n_layers, n_pos).

    `model` is a scheme, or such as "t5-raised-3" for T5 after `measure.raise_far_bucket`.
    """
    return stored()[f"by-position/{model}"][:1], stored()[f"far/{model}"]


def depth(scheme: str) -> tuple[Array, Array]:
    """Return `measure.position_share` and `measure.probe` at the input and after each layer.

    >>> [found.shape for found in depth("none")]
    [(3, 4), (3, 4)]
    """
    return stored()[f"share/{name(scheme)}"], stored()[f"probe/{name(scheme)}"]


@lru_cache(maxsize=1)
def stored() -> dict[str, Array]:
    """Return every stored array, read-only because all callers share it."""
    with np.load(PATH) as every_seed, np.load(SHIPPED_PATH) as shipped:
        arrays = {**every_seed, **shipped}
    for array in arrays.values():
        array.flags.writeable = False
    return arrays
