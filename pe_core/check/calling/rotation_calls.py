"""Find how a function that applies RoPE is called: its arguments, axes, library and width."""

import contextlib
import itertools
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from pe_core import arguments
from pe_core.arguments import Array
from pe_core.check.calling import calls
from pe_core.check.reading.arrays import to_numpy

# No two sizes are equal, and all are prime, so that a wrong axis can neither broadcast nor reshape.
N_BATCH, N_HEADS, SHORT = 3, 5, 7
AXES = ("batch", "head", "seq", "dim")
LAYOUTS = (
    *("batch head seq dim", "batch seq head dim", "seq batch head dim"),
    *("batch seq dim", "seq head dim", "seq dim"),
)
WHERE = ("positions", "offset", "position")  # one for each token, the first token's, or one alone
FORMS = [(*arrays, *where) for where in (*zip(WHERE), ()) for arrays in (("x",), ("x", "key"))]
ROUNDING = 0.03  # of the largest value: above what 16 bits cost. Angles are judged finely later
ADVICE = """Wrap it as f(x), f(x, positions), f(q, k) or f(q, k, positions), to return x turned:
    check.rotation(lambda q, k, positions: apply_rotary_pos_emb(q, k, *rotary(q, positions)))
Give d_head= if it is built for one width, and axes= for another order of axes."""


class Way(NamedTuple):
    """The author's function, called on arrays in one order whatever order it takes them in."""

    call: calls.Call
    library: calls.Library
    axes: tuple[str, ...]
    rows: int | None  # of positions: one for each item of the batch, 1, or None for no such axis
    d_head: int

    def __call__(self, x: Array, positions: Array) -> Array:
        """Turn x, (query and key, batch, head, seq, dim), to positions, (seq,) or (batch, seq)."""
        if self.call.takes("position"):  # one vector at a time
            each = [self._once(x[..., [i], :], positions[[i]]) for i in range(len(positions))]
            return np.concatenate(each, axis=-2)
        if self.rows and positions.ndim == 1:
            positions = np.tile(positions, (min(self.rows, x.shape[1]), 1))
        return self._once(x, positions)

    def _once(self, x: Array, positions: Array) -> Array:
        theirs = "".join(axis[0] for axis in self.axes)
        q, k = np.einsum(f"abhsd->a{theirs}", x)
        if self.call.takes("position"):
            q, k = q.squeeze(self.axes.index("seq")), k.squeeze(self.axes.index("seq"))
        values = {"x": q, "key": k, "positions": positions}
        first = int(positions.flat[0])
        result = self.call(
            {role: self.library.array(value) for role, value in values.items()}
            | {"position": first, "offset": first, "length": x.shape[-2], "d_head": self.d_head}
        )
        is_several = isinstance(result, tuple | list) and np.ndim(to_numpy(result[0])) >= q.ndim
        parts = [np.asarray(to_numpy(part)) for part in (result if is_several else [result])]
        turned = [part for part in parts if part.squeeze().shape == q.squeeze().shape][:2]
        needed = 2 if self.call.takes("key") and "key" not in self.call.named else 1
        if len(turned) < needed or np.iscomplexobj(turned[0]):
            got = ", ".join(f"{part.dtype} {part.shape}" for part in parts)
            raise ValueError(f"it returned {'None' if result is None else got}")
        out = np.array(turned, np.float32)
        if not np.isfinite(out).all():
            raise ValueError("it returned NaN or infinity")
        shape = [x.shape[1 + AXES.index(axis)] for axis in self.axes]
        ours = "".join(letter for letter in "bhsd" if letter in theirs)
        return np.einsum(f"a{theirs}->a{ours}", out.reshape(-1, *shape)).reshape(-1, *x.shape[1:])

    @property
    def is_told_positions(self) -> bool:
        return self.call.takes(*WHERE)

    def shape(self, n_pos: int) -> tuple[int, ...]:
        n_batch = N_BATCH if "batch" in self.axes else 1
        return 2, n_batch, N_HEADS if "head" in self.axes else 1, n_pos, self.d_head

    def everywhere(self, vector: Array, n_pos: int) -> Array:
        """Return an x in which every token is this vector."""
        return np.broadcast_to(vector, self.shape(n_pos))

    def random(self, n_pos: int) -> Array:
        x = np.random.default_rng(0).uniform(-1, 1, self.shape(n_pos))
        return x if self.call.takes("key") else x[[0, 0]]

    def given(self, n_pos: int) -> str:
        """Describe the arguments of a call with this many tokens."""
        sizes = dict(zip(AXES, self.shape(n_pos)[1:], strict=True))
        words = f"x {tuple(sizes[axis] for axis in self.axes)}"
        if self.call.takes("positions"):
            words += f", positions {(self.rows, n_pos) if self.rows else (n_pos,)}"
        return words


def parse_axes(axes: str) -> tuple[str, ...]:
    names = tuple(name.removesuffix("s") for name in str(axes).replace(",", " ").lower().split())
    if not {"seq", "dim"} <= {*names} <= {*AXES} or len({*names}) < len(names):
        arguments.refuse("axes", axes, 'seq, dim and any of batch and head: "batch head seq dim"')
    return names


def find(f: calls.Function, name: str, widths: list[int], meant: tuple[str, ...] | None) -> Way:
    """Return the first way in which f behaves as a rotation does, or else the nearest to that."""
    failures, nearest = calls.Failures(name, f, ADVICE), []
    for d_head in widths:
        working: list[tuple[tuple[bool, ...], Way]] = []
        for way in _ways(f, meant, d_head):
            if working and _is_a_last_resort(way) and not _is_a_last_resort(working[0][1]):
                continue
            with failures.trying(way.call, [way.call], way.library, way.given(SHORT)):
                if all(signs := _signs_of_a_rotation(way)):
                    return way
                # A whole number is taken by many a parameter that is no position.
                if not way.call.takes("offset", "position") or {*way.call.named} & {*WHERE}:
                    working.append((signs, way))
        if working:
            nearest.append(max(working, key=lambda each: each[0]))
            if _takes_any_width(*nearest[-1]):
                break
    return max(nearest, key=lambda each: each[0])[1] if nearest else failures.refuse()


def _takes_any_width(signs: tuple[bool, ...], way: Way) -> bool:
    """If it does not, a wrong width may have got through a reshape, and others must be tried."""
    with contextlib.suppress(Exception):
        return _signs_of_a_rotation(way._replace(d_head=way.d_head + 8)) == signs
    return False


def _is_a_last_resort(way: Way) -> bool:
    """JAX compiles for each shape, which is slow, and an axis of size one can hide a fault."""
    return way.library.name == "JAX" or way.rows == 1


def _ways(f: calls.Function, meant: tuple[str, ...] | None, d_head: int) -> Iterator[Way]:
    layouts = [tuple(layout.split()) for layout in LAYOUTS]
    if meant:  # other orders are tried too, to tell which axis it turns along instead
        orders = itertools.permutations(axis for axis in meant if axis != "dim")
        layouts = [(*order, "dim") for order in orders if order.index("seq") != meant.index("seq")]
    found = calls.candidates(f, FORMS, by_name=("length", "d_head"))
    # Code that names a parameter for positions is always given them.
    told = [call for call in found if {*call.named} & {*WHERE}]
    tiers = [[meant], layouts] if meant else [layouts]
    for tier, library, call in itertools.product(tiers, calls.libraries(), told or found):
        for rows in (N_BATCH, None, 1) if call.takes("positions") else (None,):
            for axes in [("seq", "dim")] if call.takes("position") and not meant else tier:
                if rows != N_BATCH or "batch" in axes:
                    yield Way(call, library, axes, rows, d_head)


def _signs_of_a_rotation(way: Way) -> tuple[bool, bool, bool]:
    """Say whether tokens are treated alike and apart, seq matters, and positions are followed."""
    x, positions = way.random(SHORT), np.arange(SHORT)
    same = way.everywhere(x[:, -1:, -1:, 3:4], SHORT)
    turned, among_others = way(same, positions), way(x, positions)
    if np.array_equal(turned, among_others):
        raise ValueError("its result does not depend on x; check.function takes tables and caches")
    is_alike = close(turned, turned[:, :1, :1])
    is_apart = close(turned[:, -1, -1, 3], among_others[:, -1, -1, 3])
    follows = not way.is_told_positions
    with contextlib.suppress(Exception):  # `rotations` makes such a call again, and reports it
        first = turned[..., :1, :]  # changes are compared, because slow angles change little
        later = way(same[..., 2:, :], positions[2:]) - first
        follows = follows or close(later, turned[..., 2:, :] - first)
    return is_alike and is_apart, not np.array_equal(turned[..., 0, :], turned[..., 5, :]), follows


def close(one: Array, other: Array) -> bool:
    return bool(np.abs(one - other).max() <= ROUNDING * np.abs(other).max())
