"""Each maker draws the conventions of one implementation, and writes it with or without a slip.

A slip is called by the finding that names it. A maker draws the same conventions either way.
"""

import math
from collections.abc import Callable
from random import Random
from typing import Any, NamedTuple

import torch

from scripts.population.libraries import Library

BASES = [10_000, 10_000, 1_000, 50_000, 500_000, 1_000_000]
OF_ANGLES = [
    *("exponent-doubled", "exponent-halved", "exponent-not-divided", "integer-division"),
    *("multiplied-not-divided", "log10-for-log", "degrees", "low-precision-frequencies"),
]


class Code(NamedTuple):
    f: Callable[..., Any]
    slips: list[str]  # those that this implementation could have
    options: dict[str, Any]  # what its author would tell the checker
    table: Callable[[], Any] | None = None  # what they would save


def angles(lib: Library, positions: Any, width: int, base: float, slip: str, shift: int = 0) -> Any:
    """Return (..., n_pairs). A shift of 1 gives Whisper's spacing."""
    i, half = lib.floats(width // 2), width // 2 - shift
    exponent = {
        "exponent-doubled": lambda: 2 * i / half,
        "exponent-halved": lambda: i / half / 2,
        "exponent-not-divided": lambda: 2 * i,
        "integer-division": lambda: i // (width // 2),
        "multiplied-not-divided": lambda: -i / half,
    }.get(slip, lambda: i / half)()
    speeds = lib.xp.exp(-exponent * (math.log10 if slip == "log10-for-log" else math.log)(base))
    positions = lib.cast(positions, "float32")
    if slip == "low-precision-frequencies":
        speeds = lib.rounded(speeds, "bfloat16")
    if slip == "low-precision-positions":
        positions = lib.rounded(positions, "bfloat16")
    return positions[..., None] * speeds * (math.pi / 180 if slip == "degrees" else 1)


def sinusoid(rng: Random, lib: Library, dtype: str, slip: str) -> Code:
    layout = rng.choice(["interleaved", "interleaved", "sin-then-cos", "cos-then-sin"])
    shift = rng.choice([0, 1]) if layout != "interleaved" else 0
    base, first, xp = rng.choice(BASES), rng.choice([0, 0, 0, 1]), lib.xp

    def at(timesteps: Any, dim: int) -> Any:
        angle = angles(lib, timesteps + first, dim, base, slip, shift)
        sin, cos = xp.sin(angle), xp.cos(angle)
        if slip == "cosine-own-frequency":
            cos = xp.cos(angle * base ** (-1 / dim))
        if slip == "column-as-pair-index":
            sin = xp.sin(angles(lib, timesteps + first, dim, base**2, ""))
            cos = xp.cos(angles(lib, timesteps + first, dim, base**2, "") * base ** (-2 / dim))
        if slip == "sine-cosine-by-row":
            sin = cos = xp.where(timesteps[:, None] % 2 == 0, sin, cos)
        cos = {"sine-only": sin, "columns-left-empty": 0 * cos}.get(slip, cos)
        join = lib.neighbours if layout == "interleaved" else lib.halves
        return lib.cast(join(cos, sin) if layout == "cos-then-sin" else join(sin, cos), dtype)

    def table(n_pos: int, d_model: int) -> Any:
        return at(xp.arange(n_pos) * (slip != "same-row-repeated"), d_model)

    class Module(torch.nn.Module):  # type: ignore[misc]
        def __init__(self, d_model: int, dropout: float, max_len: int = 512) -> None:
            super().__init__()
            self.dropout, self.pe = torch.nn.Dropout(dropout), table(max_len, d_model)

        def forward(self, x: Any) -> Any:
            return self.dropout(x + (self.pe[: len(x), None] if first else self.pe[: x.size(1)]))

    size = rng.choice([12, 37, 50, 100]), rng.choice([16, 32, 64])
    shapes: list[Any] = [table, at, lambda d_model, max_len=5000: table(max_len, d_model)[None]]
    shapes += [Module, Module(size[1], 0.1)] if xp is torch else []
    f = rng.choice(shapes)
    slips = [*OF_ANGLES, "sine-only", "columns-left-empty", *["same-row-repeated"] * (f is not at)]
    if layout == "interleaved":
        slips += ["cosine-own-frequency", "column-as-pair-index", "sine-cosine-by-row"]
    return Code(f, slips, {"kind": "sinusoid", "base": base}, lambda: table(*size))


def rope_cache(rng: Random, lib: Library, dtype: str, slip: str) -> Code:
    joins: list[Callable[[Any, Any], Any]] = [lib.halves, lib.neighbours, lambda a, _: a]
    base, join = rng.choice(BASES), rng.choice(joins)

    def caches(dim: int, end: int) -> Any:
        angle = angles(lib, lib.xp.arange(end), dim, base, slip)
        return tuple(lib.cast(wave(join(angle, angle)), dtype) for wave in (lib.xp.cos, lib.xp.sin))

    return Code(caches, [*OF_ANGLES, "low-precision-positions"], {"kind": "rope", "base": base})


def rotation(rng: Random, lib: Library, dtype: str, slip: str) -> Code:
    base, xp, share = rng.choice(BASES), lib.xp, rng.choice([1, 1, 1, 2])
    is_split, sign, factor = rng.random() < 0.5, rng.choice([1, 1, 1, -1]), rng.choice([1, 1, 1, 4])
    axes = rng.choice(["batch head seq dim", "batch seq head dim", "batch seq dim", "seq dim"])
    shape = rng.choice(["x", "x, positions", "q, k", "q, k, positions", "x, offset", "module"])
    names = axes.split()
    has_rows = "batch" in names and "positions" in shape and rng.random() < 0.7
    join, other = (lib.halves, lib.neighbours) if is_split else (lib.neighbours, lib.halves)
    seq = names.index("head" if slip == "wrong-axis" else "seq")

    def turn(x: Any, positions: Any = None, offset: int = 0) -> Any:
        if x.ndim != len(names) or (positions is not None and positions.ndim != 1 + has_rows):
            raise ValueError("wrong number of axes")
        if slip == "cache-position-lost" and x.shape[seq] == 1:
            positions, offset = None, 0
        if positions is None or slip == "positions-ignored":
            positions = xp.arange(x.shape[seq]) + offset * (slip != "positions-ignored")
        elif slip == "batch-shares-positions":
            positions = positions[0]
        sizes = [-1 if axis == seq else 1 for axis in range(len(names) - 1)]
        sizes[0] = len(positions) if positions.ndim == 2 else sizes[0]
        width = x.shape[-1] // share
        angle = sign * angles(lib, positions.reshape(sizes), width, base, slip) / factor
        cos, sin = lib.rounded(xp.cos(angle), dtype), lib.rounded(xp.sin(angle), dtype)
        part, half = x[..., :width], width // 2
        a, b = (
            (part[..., :half], part[..., half:]) if is_split else (part[..., ::2], part[..., 1::2])
        )
        new_a = a * cos + b * sin if slip == "rotation-sign" else a * cos - b * sin
        turned = join(new_a, (new_a if slip == "half-overwritten" else a) * sin + b * cos)
        if slip == "mixed-pairings":
            turned = part * other(cos, cos) + join(-b, a) * other(sin, sin)
        return lib.halves(turned, x[..., width:])

    def both(q: Any, k: Any, position_ids: Any) -> Any:
        return turn(q, position_ids), k if slip == "query-key-differ" else turn(k, position_ids)

    class Module(torch.nn.Module):  # type: ignore[misc]
        def forward(self, x: Any, *, input_pos: Any = None) -> Any:
            return turn(x, input_pos)

    shapes: dict[str, Any] = {
        "x": lambda x: turn(x),
        "x, positions": lambda x, p: turn(x, p),
        "q, k": lambda q, k: both(q, k, None),
        "q, k, positions": both,
        "x, offset": lambda x, start_pos=0: turn(x, offset=start_pos),
        "module": Module() if xp is torch else turn,
    }
    is_told = shape not in ("x", "q, k")
    slips = [*rng.sample(OF_ANGLES, 3), "low-precision-positions"]
    slips += ["rotation-sign", "half-overwritten", "mixed-pairings"]
    slips += ["positions-ignored", "cache-position-lost"] * is_told
    slips += ["query-key-differ"] * 2 * shape.startswith("q") + [
        "batch-shares-positions"
    ] * 3 * has_rows
    slips += ["wrong-axis"] * 2 * ("head" in names)
    return Code(shapes[shape], slips, {"axes": axes, "base": base})


def grid(rng: Random, lib: Library, dtype: str, slip: str) -> Code:
    join, order, xp = rng.choice([lib.halves, lib.neighbours]), rng.choice([1, -1]), lib.xp

    def patches(h: int, w: int, dim: int) -> Any:
        index = xp.arange(h * w)
        axes = {
            "one-axis-twice": [index % w, index % w],
            "patches-out-of-order": [index % h, index // h],
        }.get(slip, [index // w, index % w])
        parts = [angles(lib, axis, dim // 2, 10_000, slip) for axis in axes[::order]]
        return lib.cast(lib.halves(*(join(xp.sin(a), xp.cos(a)) for a in parts)), dtype)

    shapes: list[Any] = [
        lambda embed_dim, grid_size: patches(grid_size, grid_size, embed_dim),
        lambda height, width, d: patches(height, width, d).reshape(height, width, d),
        patches,
    ]
    f = rng.choice(shapes)
    slips = ["one-axis-twice", "exponent-doubled", "integer-division", "degrees"]
    slips += ["patches-out-of-order"] * (f is not shapes[0])
    return Code(f, slips, {"kind": "grid", "base": 10_000})


def alibi(rng: Random, lib: Library, _dtype: str, slip: str) -> Code:
    xp, is_symmetric = lib.xp, rng.random() < 0.5

    def slopes(n_heads: int) -> Any:
        head = lib.floats(n_heads) + (slip != "heads-counted-from-zero")
        head = (head - 1) % (n_heads // 2) + 1 if slip == "slopes-repeated" else head
        return 2 ** ((-4 if slip == "wrong-slopes" else -8) * head / n_heads)

    def bias(num_heads: int, seq_len: int) -> Any:
        back = lib.floats(seq_len)[:, None] - lib.floats(seq_len)
        distance = abs(back) if is_symmetric else xp.tril(back)
        return slopes(num_heads)[:, None, None] * distance * (1 if slip == "bias-sign" else -1)

    f: Any = rng.choice([slopes, bias])
    slips = ["heads-counted-from-zero", "wrong-slopes", "slopes-repeated"]
    if f is bias:
        return Code(f, [*slips, "bias-sign", "bias-sign"], {"kind": "alibi"})
    return Code(f, slips, {"kind": "alibi"}, lambda: slopes(16))


def t5(rng: Random, lib: Library, _dtype: str, slip: str) -> Code:
    xp, both_ways = lib.xp, rng.random() < 0.5
    count, furthest = rng.choice([32, 64]) // (1 + both_ways), rng.choice([100, 128, 200])

    def buckets(relative_position: Any) -> Any:
        offset = -relative_position if slip == "offset-reversed" else relative_position
        distance, exact = abs(offset) if both_ways else xp.clip(-offset, 0, None), count // 2
        ratio = (
            lib.cast(xp.clip(distance + (slip == "bucket-edges"), exact, None), "float32") / exact
        )
        far = exact + lib.cast(
            xp.log(ratio) / math.log(furthest / exact) * (count - exact), "int32"
        )
        far = far if slip == "buckets-not-clamped" else xp.clip(far, 0, count - 1)
        return xp.where(distance < exact, distance, far) + count * both_ways * (offset > 0)

    def square(q_len: int, k_len: int) -> Any:
        return buckets(xp.arange(k_len) - xp.arange(q_len)[:, None])

    f: Any = rng.choice([buckets, square, lambda n: square(n, n)])
    return Code(f, ["offset-reversed", "buckets-not-clamped", "bucket-edges"], {"kind": "t5"})


MAKERS = {sinusoid: 7, rotation: 7, rope_cache: 2, grid: 2, alibi: 1, t5: 1}  # and their shares
