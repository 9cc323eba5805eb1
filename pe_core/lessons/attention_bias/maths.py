"""The schemes side by side: what each costs, and what a bias does to a head."""

from typing import NamedTuple

import numpy as np

from pe_core import alibi, attention, relative, tables
from pe_core.analysis import words
from pe_core.arguments import Array

N_POS, D_HEAD = 32, 16  # of the example head
N_SHAW_WORDS = 10


class Scheme(NamedTuple):
    name: str
    enters: str
    parameters: int
    layers: int  # how many of the layers apply it
    last_position: int | None


def compare(*, n_layers: int, n_heads: int, n_rows: int, d_head: int = 64) -> list[Scheme]:
    """Return every scheme as one stack of layers would use it.

    T5's layers share one table of 32 buckets. As in Shaw et al.'s base model, each head of each
    layer has a table for keys and one for values, clipped at 16.

    >>> compare(n_layers=12, n_heads=12, n_rows=1024)[1].parameters  # GPT-2's table
    786432
    """
    shaw_head = 2 * (2 * 16 + 1) * d_head
    return [
        Scheme("Sinusoid", "input", 0, 1, None),
        Scheme("Learned", "input", n_rows * n_heads * d_head, 1, n_rows - 1),
        Scheme("RoPE", "queries, keys", 0, n_layers, None),
        Scheme("ALiBi", "scores", 0, n_layers, None),
        Scheme("T5", "scores", 32 * n_heads, n_layers, None),
        Scheme("Shaw", "keys, values", n_layers * n_heads * shaw_head, n_layers, None),
        Scheme("No encoding", "causal mask", 0, n_layers, None),
    ]


def example_weights(bias: Array | None, *, seed: int) -> Array:
    """Return the attention of one random causal head on random words: (query, key)."""
    x = words.vectors([str(pos) for pos in range(N_POS)], D_HEAD, seed=seed)
    w_query, w_key, w_value = words.weights(3, D_HEAD, D_HEAD, seed=seed)
    return attention.attend(x, w_query, w_key, w_value, bias=bias, causal=True)[1]


def reach(weights: Array) -> Array:
    """Return how far away each query looks, on average: (n_pos,).

    >>> reach(np.array([[1, 0], [0.25, 0.75]])).tolist()
    [0.0, 0.25]
    """
    return (weights * np.abs(attention.key_minus_query(len(weights)))).sum(axis=-1)


def halving_distance(slope: float) -> float:
    """Return the distance over which an ALiBi head halves a key's weight.

    >>> round(halving_distance(0.5), 2)
    1.39
    """
    return float(np.log(2) / slope)


def export_slopes(n_heads: int) -> tables.Table:
    """Return ALiBi's slopes to take away."""
    title = f"ALiBi's slopes for {n_heads} heads"
    code = f"from pe_core import alibi\ntable = alibi.slopes({n_heads})"
    return tables.of(alibi.slopes(n_heads), title, code, f"alibi-slopes-{n_heads}-heads")


class Buckets(NamedTuple):
    """T5's settings, over the offsets that the lesson draws."""

    n_buckets: int
    max_distance: int
    bidirectional: bool

    @property
    def offsets(self) -> range:
        return range(-self.max_distance - 32, self.max_distance + 33)

    def of(self, offsets: int | range) -> Array:
        """Return the bucket of each offset."""
        return relative.t5_buckets(offsets, **self._asdict())

    def sharing(self, offset: int) -> tuple[int | None, int | None]:
        """Return the first and last offset in this one's bucket, or None where it has no end.

        >>> Buckets(32, 128, True).sharing(10), Buckets(32, 128, True).sharing(-1000)
        ((8, 11), (None, -91))
        """
        drawn = self.offsets
        first, last = np.array(drawn)[self.of(drawn) == self.of(offset)][[0, -1]].tolist()
        return None if first == drawn[0] else first, None if last == drawn[-1] else last

    def export(self) -> tables.Table:
        """Return each drawn offset beside its bucket, to take away."""
        settings = ", ".join(f"{name}={value}" for name, value in self._asdict().items())
        return tables.of(
            np.column_stack([self.offsets, self.of(self.offsets)]),
            f"Offsets {self.offsets[0]} to {self.offsets[-1]}, each beside its T5 bucket",
            f"import numpy as np\nfrom pe_core import relative\noffsets = {self.offsets}\n"
            f"buckets = relative.t5_buckets(offsets, {settings})\n"
            "table = np.column_stack([offsets, buckets])",
            f"t5-offsets-and-{self.n_buckets}-buckets",
        )


def shaw_example(clip: int, *, seed: int) -> tuple[Array, Array]:
    """Return the clipped offsets of random words, and what random vectors add to their scores."""
    offsets = relative.shaw_rows(attention.key_minus_query(N_SHAW_WORDS), clip=clip) - clip
    queries = words.vectors([str(pos) for pos in range(N_SHAW_WORDS)], D_HEAD, seed=seed)
    (table,) = words.weights(1, 2 * clip + 1, D_HEAD, seed=seed)
    return offsets, shaw_bias(queries, table)


def shaw_bias(queries: Array, table: Array) -> Array:
    """Return what Shaw's vectors add to the scores: (query, key).

    >>> shaw_bias(np.array([[1], [10]]), np.array([[-1], [0], [1]])).tolist()
    [[0.0, 1.0], [-10.0, 0.0]]
    """
    vectors = relative.shaw_keys(table, len(queries))
    return (queries[:, None] * vectors).sum(axis=-1) / queries.shape[-1] ** 0.5
