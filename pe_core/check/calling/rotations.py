"""Check a function that applies RoPE, by measuring the matrix that it applies at each position."""

import itertools
import sys
from collections.abc import Callable
from dataclasses import replace
from typing import Any

import numpy as np

from pe_core import arguments, rope
from pe_core.arguments import Array
from pe_core.check.calling import functions
from pe_core.check.diagnosis import Diagnosis, Objection
from pe_core.check.measuring import precision
from pe_core.check.reading.arrays import as_array
from pe_core.check.reading.intent import intent
from pe_core.check.steps import diagnose

LENGTHS = (300, 32)  # past where bfloat16 loses count; or short, for code with a small cache
Turn = Callable[[Array, Array], Array]


def rotation(
    f: Callable[[Any, Any], Any], *, d_head: int = 64, base: float | None = None
) -> Diagnosis:
    """Diagnose `f(x, positions)`, which turns x, (n_pos, d_head). `assert check.rotation(f)`.

    >>> found = rotation(lambda x, positions: rope.rotate(x, positions, pairing="half-split"))
    >>> found.ok, found.pairing, found.direction, found.base, found.offset_only
    (True, 'half-split', 'counterclockwise', 10000.0, True)
    """
    if not callable(f):
        arguments.refuse("f", f, "a function of (x, positions)")
    arguments.even("d_head", d_head)
    intent(base=base)
    try:
        turn, n_pos = _way_to_call(f, d_head)
        positions = np.arange(n_pos)
        # Column j of each position's matrix is what becomes of the j-th unit vector.
        matrices = np.stack([turn(np.tile(e, (n_pos, 1)), positions) for e in np.eye(d_head)], -1)
        rng = np.random.default_rng(0)
        x, shuffled = rng.uniform(-1, 1, (n_pos, d_head)), rng.permutation(n_pos)
        turned, reordered = turn(x, positions), turn(x[shuffled], shuffled)
        shorter = turn(x[: n_pos // 2], positions[: n_pos // 2])
    except Exception as error:  # the caller's code may raise anything
        what = f"f(x, positions) at d_head {d_head} raised {type(error).__name__}: {error}"
        return functions.failure((LENGTHS[0], d_head), what)

    room = 1e-3 + 4 * precision.infer(turned).binary
    is_linear = np.allclose((matrices @ x[..., None])[..., 0], turned, atol=room)
    follows = np.allclose(reordered, turned[shuffled], atol=room)
    if is_linear:
        found = _name(matrices, room, base)
    else:
        found = functions.failure(x.shape, "The result is not linear in x.", "not-a-rotation")
    offset_only = bool(is_linear and follows and _depends_on_the_offset_alone(matrices, room))
    if not follows:
        found = found.despite([Objection("positions-ignored")])
    elif not np.allclose(shorter, turned[: len(shorter)], atol=room):
        what = f"The same positions are turned differently in {len(shorter)} rows and in {n_pos}."
        found = found.despite([Objection("depends-on-size", what)])
    elif found.ok and not offset_only:
        found = found.despite([Objection("low-precision-positions")])
    verb = "depend" if offset_only else "do not depend"
    found = found.noting(f"Scores {verb} on the offset alone.")
    return replace(found, kind="rope", d_model=d_head, offset_only=offset_only)


def _way_to_call(f: Callable[[Any, Any], Any], d_head: int) -> tuple[Turn, int]:
    """Find the library and the axes that f takes. If none suits, raise its first error."""
    libraries = [np, *(sys.modules[name] for name in ("torch", "jax.numpy") if name in sys.modules)]
    axes = [(-1,), (1, 1, -1), (1, -1, 1), (1, -1), (-1, 1, 1)]
    errors = []
    for n_pos, shape, batched, xp in itertools.product(LENGTHS, axes, (False, True), libraries):

        def turn(x: Array, positions: Array, way: Any = (xp, shape, batched)) -> Array:
            xp, shape, batched = way
            given = xp.asarray(x.astype(np.float32).reshape(*shape, d_head))
            result = as_array(
                f(given, xp.asarray(positions[None] if batched else positions.copy()))
            )
            if result.shape != x.shape or result.dtype.kind == "c":
                raise ValueError(
                    f"x has shape {x.shape}, but the result is {result.dtype} {result.shape}"
                )
            return precision.as_floats(result)

        try:
            turn(np.ones((n_pos, d_head)), np.arange(n_pos))
        except Exception as error:
            errors.append(error)
        else:
            return turn, n_pos
    raise errors[len(libraries) - 1]  # of the plainest shape, in the library that the caller loaded


def _name(matrices: Array, room: float, base: float | None) -> Diagnosis:
    """Find the pairing in which every matrix is a rotation, and diagnose its cosines and sines."""
    d_head = matrices.shape[1]
    # Code may hand its columns back in another order. Queries and keys share it, so scores stay.
    order = matrices[0].argmax(axis=0)
    if np.count_nonzero(matrices[0]) == len(set(order)) == d_head and matrices[0].min() >= 0:
        matrices = matrices[:, order]
    moved = np.flatnonzero((matrices != np.eye(d_head)).any(axis=(0, 1)))
    start = int(moved[0]) // 2 * 2 if d_head - 1 in moved else 0  # the first columns, or the last
    width = (int(moved.max(initial=0)) // 2 + 1) * 2 - start  # the rest is left alone
    for pairing in rope.PAIRINGS:
        a, b = (start + np.arange(width)[part] for part in rope.columns(width, pairing=pairing))
        cos, sin = matrices[:, a, a], matrices[:, b, a]
        rebuilt = np.tile(np.eye(d_head), (len(matrices), 1, 1))
        rebuilt[:, a, a], rebuilt[:, a, b], rebuilt[:, b, a], rebuilt[:, b, b] = cos, -sin, sin, cos
        lengths = np.hypot(cos, sin)
        if len(moved) and np.allclose(rebuilt, matrices, atol=room) and np.ptp(lengths) < 2 * room:
            break
    else:
        return _no_rotation(matrices)
    forwards = sin[1, 0] * cos[0, 0] >= cos[1, 0] * sin[0, 0]
    direction = "counterclockwise" if forwards else "clockwise"
    found = diagnose(cos + 1j * (sin if forwards else -sin), kind="rope", base=base)
    how = f"{pairing} pairing, {direction}"
    if width < d_head:
        how += f", on the {'last' if start else 'first'} {width} of {d_head} columns"
    if found.ok:
        rest = found.headline.partition("valid: ")[2]
        found = replace(found, headline=f"A valid RoPE: {how}, {rest}", notes=found.notes[1:])
    else:
        found = found.noting(f"It turns with {how}.")
    return replace(found, pairing=pairing, direction=direction)


def _no_rotation(matrices: Array) -> Diagnosis:
    n_pos, d_head, _ = matrices.shape
    if (matrices == matrices[0]).all():
        return functions.failure(
            (n_pos, d_head), "Nothing changes with position.", "positions-ignored"
        )
    for pairing in rope.PAIRINGS:
        a, b = (np.arange(d_head)[part] for part in rope.columns(d_head, pairing=pairing))
        if matrices[:, b, a].any() and not np.allclose(
            matrices[:, a, a], matrices[:, b, b], atol=0.01
        ):
            what = f"Columns are mixed in the {pairing} pairing, but partners get different angles."
            found = functions.failure((n_pos, d_head), what, "mixed-pairings")
            return replace(found, pairing=pairing)
    return functions.failure((n_pos, d_head), "", "not-a-rotation")


def _depends_on_the_offset_alone(matrices: Array, room: float) -> bool:
    """A score is q . (M[p].T @ M[p + offset]) k, so that product must not change with p."""
    for offset in (0, 1, 7):
        products = matrices[: len(matrices) - offset].mT @ matrices[offset:]
        if not np.allclose(products, products[0], atol=2 * room):
            return False
    return True
