"""The experiments: how surprised a model is at each position, and where it keeps position."""

import numpy as np

from pe_core import arguments, rope, sinusoidal, stretching
from pe_core.arguments import Array
from pe_core.lab import model
from pe_core.lab.model import D_HEAD, TRAINED_LENGTH, Pass, Weights


def run(
    weights: Weights,
    tokens: Array,
    scheme: str,
    *,
    base: float = 10_000,
    stretch: str | None = None,
    factor: float = 8,
) -> Pass:
    """Run a trained model as far along the tokens as it can go, stretching RoPE if asked.

    Dynamic NTK keeps the setting that a config with this factor has at `factor` times the
    training length, however many tokens there are.
    """
    arguments.positive("factor", factor)
    if scheme == "learned":
        tokens = tokens[..., :TRAINED_LENGTH]
    if stretch is None:
        return model.forward(weights, tokens, scheme, base=base)

    if scheme != "rope":
        arguments.refuse("stretch", stretch, 'None unless the scheme is "rope"')
    arguments.one_of("stretch", stretch, stretching.METHODS)
    slowed = stretching.frequencies(
        stretch, D_HEAD, factor=factor, trained_length=TRAINED_LENGTH, base=base
    )
    gain = stretching.gain(stretch, factor=factor)

    def turn(x: Array) -> Array:
        return gain * rope.rotate(x, np.arange(x.shape[-2]), frequencies=slowed)

    return model.forward(weights, tokens, scheme, turn=turn)


def losses(run: Pass, tokens: Array) -> Array:
    """Return the surprise at tokens[pos + 1] for each position of a run: (..., n_pos)."""
    n_pos = run.log_probabilities.shape[-2]
    return model.surprise(run.log_probabilities, tokens[..., 1 : n_pos + 1])


def perplexity(losses: Array) -> Array:
    """Return exp(mean loss) along the last axis: as unsure as a fair choice among this many.

    >>> perplexity(np.log([2, 8])).round(6).item()
    4.0
    """
    return np.exp(losses.mean(axis=-1))


def far_share(attention: Array) -> Array:
    """Return how much of each query's attention goes further back than any did in training.

    >>> far_share(np.eye(66, k=-64))[62:].tolist(), far_share(np.eye(66, k=-63)).any().item()
    ([0.0, 0.0, 1.0, 1.0], False)
    """
    return np.tril(attention, -TRAINED_LENGTH).sum(axis=-1)


def raise_far_bucket(weights: Weights, by: float) -> Weights:
    """Return the T5 model with `by` added to the score of every key in its last bucket."""
    table = weights["table"].copy()
    table[:, -1] += by / model.TABLE_SCALE
    return weights | {"table": table}


def arcs(pos: int, width: int, *, base: float = 10_000) -> tuple[Array, Array]:
    """Return how much of its dial each hand swept in training, and whether `pos` is outside that.

    >>> swept, outside = arcs(100, 4)
    >>> swept.round(2).tolist(), outside.tolist()
    ([6.28, 0.63], [False, True])
    """
    last, now = sinusoidal.angles([TRAINED_LENGTH - 1, pos], width, base=base)
    return np.minimum(last, 2 * np.pi), now % (2 * np.pi) > last


def position_share(stream: Array) -> float:
    """Return the share of a stream's variance that position alone explains.

    stream is (n_passages, n_pos, d_model). Averaging over passages leaves what is due to position.

    >>> position_share(np.array([[[0], [1]], [[1], [2]]]))
    0.5
    """
    return float(stream.mean(axis=0).var(axis=0).sum() / stream.var(axis=(0, 1)).sum())


def probe(stream: Array) -> float:
    """Return how well a linear map reads position from a stream, as R²: 1 is perfectly.

    The map is fitted on the first half of the passages and scored on the second.

    >>> round(probe(np.array([[[5], [7], [9]], [[5], [7], [9]]])), 6)
    1.0
    """
    n_passages, n_pos, d_model = stream.shape
    inputs = np.column_stack([stream.reshape(-1, d_model), np.ones(n_passages * n_pos)])
    positions = np.tile(np.arange(n_pos), n_passages)
    cut = n_passages // 2 * n_pos
    fitted = np.linalg.lstsq(inputs[:cut], positions[:cut])[0]
    errors = inputs[cut:] @ fitted - positions[cut:]
    return float(1 - (errors**2).mean() / positions.var())
