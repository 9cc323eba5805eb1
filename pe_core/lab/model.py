"""One small causal transformer, in which only the positional scheme varies.

NumPy runs this forward pass in the app, and JAX differentiates the same lines in training.
"""

import math
from collections.abc import Callable, Sequence
from functools import partial
from typing import NamedTuple

import numpy as np

from pe_core import alibi, arguments, attention, relative, rope, sinusoidal
from pe_core.arguments import Array
from pe_core.lab.characters import N_TOKENS

SCHEMES = ("none", "raw", "sinusoidal", "learned", "rope", "alibi", "t5", "shaw")
TRAINED_LENGTH = 64
MAX_CHARACTERS = 1024  # attention's time and memory grow with the square of this
D_MODEL, N_HEADS, N_LAYERS = 64, 4, 3
D_HEAD = D_MODEL // N_HEADS
# Both are well inside the training length, so that the row for "far away" gets trained.
T5_MAX_DISTANCE, SHAW_CLIP = 32, 16
T5_BUCKETS = 16
TABLE_SCALE = math.sqrt(D_MODEL)  # multiplies the embeddings and every learned table
# The schemes that learn a table, and its shape.
TABLES = {
    "learned": (TRAINED_LENGTH, D_MODEL),
    "t5": (N_HEADS, T5_BUCKETS),
    "shaw": (N_LAYERS, 2 * SHAW_CLIP + 1, D_HEAD),
}

Weights = dict[str, Array]


class Pass(NamedTuple):
    """What one run of the model leaves behind."""

    log_probabilities: Array  # of the next token: (..., n_pos, n_tokens)
    streams: list[Array]  # at the input, then after each layer: (..., n_pos, d_model)
    attention: list[Array]  # in each layer: (..., n_heads, query, key)


def forward(
    weights: Weights,
    tokens: Array,
    scheme: str,
    *,
    base: float = 10_000,
    turn: Callable[[Array], Array] | None = None,
    ids: Array | None = None,
    mask: Array | None = None,
    caches: Sequence[attention.Cache] | None = None,
) -> Pass:
    """Run the model on tokens, (..., n_pos). `turn` replaces the RoPE that it was trained with.

    `caches` has one for each layer. `ids` holds the position of each cached token and then of
    each new one, by default 0, 1, 2 and so on. `mask` is that of `attention.attend`.
    """
    _check_run(weights, tokens, scheme, base, turn)
    if not (caches is None or (isinstance(caches, list | tuple) and len(caches) == N_LAYERS)):
        arguments.refuse("caches", caches, f"None, or a list of {N_LAYERS}")
    xp = weights["embedding"].__array_namespace__()
    n_pos = tokens.shape[-1]
    ids = _ids(ids, n_pos + (len(caches[0]) if caches else 0), scheme)
    positions, n_ids = ids[-n_pos:], int(ids.max()) + 1
    # Each query's row and each key's column in a table of all pairs of ids. A slice copies nothing.
    in_order = np.array_equal(ids, np.arange(n_ids))
    pairs = (slice(-n_pos, None), slice(None)) if in_order else np.ix_(positions, ids)
    x = weights["embedding"][tokens] * TABLE_SCALE

    bias = None
    if scheme == "raw":
        x = x + positions[:, None].astype(np.float32)
    elif scheme == "sinusoidal":
        x = x + sinusoidal.encode(positions, D_MODEL, base=base).astype(np.float32)
    elif scheme == "learned":
        x = x + weights["table"][positions] * TABLE_SCALE
    elif scheme == "rope":
        turn = turn or partial(rope.rotate, positions=positions, base=base)
    elif scheme == "alibi":
        bias = alibi.bias(n_ids, N_HEADS)[:, *pairs].astype(np.float32)
    elif scheme == "t5":
        bias = t5_bias(weights, n_ids)[:, *pairs]

    streams, maps = [x], []
    for layer in range(N_LAYERS):
        relative_keys = None
        if scheme == "shaw":
            table = weights["table"][layer] * TABLE_SCALE
            relative_keys = relative.shaw_keys(table, n_ids)[pairs]
        heads, attended = attention.attend(
            _normalise(x)[..., None, :, :],  # the new axis is the head
            weights[f"query{layer}"],
            weights[f"key{layer}"],
            weights[f"value{layer}"],
            turn=turn,
            bias=bias,
            relative_keys=relative_keys,
            causal=True,
            mask=mask,
            cache=caches[layer] if caches else None,
        )
        x = x + heads.swapaxes(-2, -3).reshape(x.shape) @ weights[f"merge{layer}"]
        x = x + xp.maximum(_normalise(x) @ weights[f"up{layer}"], 0) @ weights[f"down{layer}"]
        streams.append(x)
        maps.append(attended)

    logits = _normalise(x) @ weights["readout"]
    logits = logits - logits.max(axis=-1, keepdims=True)
    return Pass(logits - xp.log(xp.exp(logits).sum(axis=-1, keepdims=True)), streams, maps)


def t5_bias(weights: Weights, n_pos: int) -> Array:
    """Return what the T5 model adds to its scores: (n_heads, query, key)."""
    table = weights["table"] * TABLE_SCALE
    return relative.t5_bias(table, n_pos, max_distance=T5_MAX_DISTANCE, bidirectional=False)


def surprise(log_probabilities: Array, targets: Array) -> Array:
    """Return -log p of each token that really came next, in nats: (..., n_pos)."""
    xp = log_probabilities.__array_namespace__()
    return -xp.take_along_axis(log_probabilities, targets[..., None], axis=-1)[..., 0]


def _normalise(x: Array) -> Array:
    """RMS norm. Layer norm would subtract the mean, and the whole raw index with it."""
    return x / ((x * x).mean(axis=-1, keepdims=True) + 1e-5) ** 0.5


def _check_run(weights: Weights, tokens: Array, scheme: str, base: float, turn: object) -> None:
    arguments.one_of("scheme", scheme, SCHEMES)
    roles = ("query", "key", "value", "merge", "up", "down")
    names = {"embedding", "readout"} | {f"{role}{i}" for role in roles for i in range(N_LAYERS)}
    if not (isinstance(weights, dict) and names <= set(weights)):
        arguments.refuse("weights", weights, "a model's arrays by name, as in `trained.weights`")
    if scheme in TABLES:
        arguments.shaped("weights' table", weights.get("table"), *TABLES[scheme])
    is_whole = hasattr(tokens, "__array_namespace__") and tokens.dtype.kind in "iu"
    # JAX traces the tokens before they have values.
    if not is_whole or (isinstance(tokens, np.ndarray) and (tokens // N_TOKENS).any()):
        arguments.refuse("tokens", tokens, f"an array of whole numbers from 0 to {N_TOKENS - 1}")
    arguments.shaped("tokens", tokens, "...", "n_pos")
    arguments.positive("base", base)
    if not (turn is None or (callable(turn) and scheme == "rope")):
        arguments.refuse("turn", turn, 'None, or a function if the scheme is "rope"')


def _ids(ids: Array | None, n_tokens: int, scheme: str) -> Array:
    if scheme == "learned" and ids is None and n_tokens > TRAINED_LENGTH:
        arguments.refuse("tokens' length", n_tokens, f"at most the table's {TRAINED_LENGTH} rows")
    if ids is None:
        return np.arange(n_tokens)
    ids = arguments.shaped("ids", ids, n_tokens)
    n_rows = TRAINED_LENGTH if scheme == "learned" else MAX_CHARACTERS
    if not np.isin(ids, np.arange(n_rows)).all():
        arguments.refuse("ids", ids, f"whole numbers from 0 to {n_rows - 1:,}")
    return ids.astype(int)
