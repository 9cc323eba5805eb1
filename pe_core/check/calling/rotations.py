"""Check a function that applies RoPE, by measuring the matrix that it applies at each position."""

import re
from collections.abc import Iterator
from dataclasses import replace
from itertools import islice
from typing import Any

import numpy as np

from pe_core import arguments
from pe_core.arguments import Array
from pe_core.check import steps
from pe_core.check.calling import calls, functions, rotation_calls, rotation_matrices
from pe_core.check.calling.rotation_calls import N_BATCH, SHORT, Way, close
from pe_core.check.calling.rotation_matrices import Rotation
from pe_core.check.comparing import references
from pe_core.check.diagnosis import Diagnosis, Objection, listed
from pe_core.check.reading.intent import Intent, intent

LENGTHS = (300, 100, 50, 30, 15)  # past where bfloat16 loses count; shorter for a small cache
FEWEST_COLUMNS = 8  # that are taken to turn on purpose, or a quarter of a narrow head

type Slip = tuple[str, Array]  # a finding, and the positions with which it gives the same result


def rotation(
    f: calls.Function,
    *,
    like: Any = None,
    axes: str | None = None,
    d_head: int | None = None,
    base: float | None = None,
) -> Diagnosis:
    """Diagnose `f(x)`, `f(x, positions)`, `f(q, k)` or `f(q, k, positions)`, which applies RoPE.

    `like` is a function, a table or a config to agree with. `axes` is the order that was meant,
    such as "batch head seq dim". Raises ValueError if no way of calling f works.

    >>> from pe_core import rope
    >>> found = rotation(lambda x, positions: rope.rotate(x, positions, pairing="half-split"))
    >>> found.ok, found.pairing, found.direction, found.base, found.offset_only
    (True, 'half-split', 'counterclockwise', 10000.0, True)
    """
    if not callable(f):
        arguments.refuse("f", f, "a function of (x, positions)")
    if d_head is not None:
        arguments.even("d_head", d_head)
    meant = intent("rope", base)
    order = None if axes is None else rotation_calls.parse_axes(axes)
    widths = [d_head] if d_head else [*functions.widths_of(like), *calls.widths(f, like)]
    with calls.evaluating(f, like):
        way = rotation_calls.find(calls.with_defaults(f, base, like), "f", widths, order)
        theirs = _reference(like, way.d_head, base) if callable(like) else None
        n_pos = _longest(way)
        matrices = _matrices(way, n_pos)
        found = _name(way, matrices, meant, theirs or like)
    if order and (axis := way.axes.index("seq")) != order.index("seq"):
        evidence = f"It turns along axis {axis}, which was meant to be {order[axis]}."
        found = found.despite([Objection("wrong-axis", evidence)])
    if found.ok and n_pos == SHORT:
        evidence = f"It works for {SHORT} tokens, and not for {LENGTHS[-1]} after them."
        settle = "build it for more positions, and see that any cache grows when it must."
        found = found.despite([Objection("raises", evidence, "it holds so few", settle)])
    if found.ok and n_pos < LENGTHS[0]:
        found = found.noting(f"It was checked up to {n_pos} tokens, past which it fails or stops.")
    found = replace(found, kind="rope", d_model=way.d_head).noting(*_notes(way, n_pos))
    if not found.ok and not d_head:
        found = found.noting(f"The width {way.d_head} was a guess. For another, give d_head=.")
    return functions.noting_options(found)


def _reference(like: calls.Function, d_head: int, base: float | None) -> Rotation:
    way = rotation_calls.find(calls.with_defaults(like, base, None), "like", [d_head], None)
    found = rotation_matrices.identify(_matrices(way, _longest(way))[0])
    if not isinstance(found, Rotation):
        arguments.refuse("like", like, "a function that applies RoPE")
    return found


def _longest(way: Way) -> int:
    """Return how many tokens it takes. Past its cache, PyTorch raises and JAX repeats a row."""
    for n_pos in LENGTHS:
        try:
            turned = way(way.everywhere(np.ones(1), n_pos), np.arange(n_pos))
        except Exception:
            continue
        if not np.array_equal(turned[..., -1, :], turned[..., -5, :]):
            return n_pos
    return SHORT


def _matrices(way: Way, n_pos: int) -> Array:
    """Return (query and key, n_pos, d_head, d_head). Column j is what becomes of unit vector j.

    Columns that never reach the same output share one long call, which keeps Python loops quick.
    """

    def turn(vector: Array, n_pos: int) -> Array:
        return way(way.everywhere(vector, n_pos), np.arange(n_pos))[:, 0, 0]

    short = np.stack([turn(unit, SHORT) for unit in np.eye(way.d_head)], axis=-1)
    reaches = short.any(axis=(0, 1))
    matrices = np.zeros((len(short), n_pos, *reaches.shape), np.float32)
    left = [*range(way.d_head)]
    while left:
        chosen = np.zeros(way.d_head, bool)
        for column in left:
            chosen[column] = not reaches[reaches[:, column]][:, chosen].any()
        matrices += turn(chosen.astype(float), n_pos)[..., None] * (reaches & chosen)
        left = [column for column in left if not chosen[column]]
    return matrices


def _name(way: Way, matrices: Array, meant: Intent, like: Any) -> Diagnosis:
    of_query, of_key = matrices[0], matrices[-1]
    blank = Diagnosis("unknown", "rope", len(of_query), way.d_head, "")
    x = way.random(blank.n_pos)
    turned = way(x, np.arange(blank.n_pos))
    if not close(turned, _applied(matrices, x, np.arange(blank.n_pos))):
        return replace(blank, offset_only=False).despite([_not_by_matrices(turned, matrices, x)])

    offset_only = rotation_matrices.keeps_offsets(of_query, of_key)
    objections = [*islice(_trials(way, matrices), 1)]
    named = rotation_matrices.identify(of_query)
    if isinstance(named, Rotation):
        found = _of_rotation(named, way.d_head, meant, like)
        objections += _about_the_key(of_query, of_key)
    elif named:
        found = blank.despite([named])
    elif (of_query == of_query[0]).all():
        found, objections = blank, [Objection("positions-ignored", "Position changes nothing.")]
    elif offset_only and like is None:
        found = replace(blank, headline="It is no RoPE that is known here, and may be a variant.")
    else:
        found = blank.despite([Objection("not-a-rotation")])
    offset_only &= not any(each.finding != "query-key-differ" for each in objections)
    verb = "depend" if offset_only else "do not depend"
    # What other calls show comes first, because it makes the long call's table doubtful.
    found = replace(found, objections=objections, offset_only=offset_only).despite(found.objections)
    return found.noting(f"Scores {verb} on the offset alone.")


def _applied(matrices: Array, x: Array, positions: Array) -> Array:
    """Return what the measured matrices make of x at these positions, (seq,) or (batch, seq)."""
    chosen = matrices[:, np.atleast_2d(positions)[:, None]]
    return np.matvec(chosen, x[: len(matrices)].astype(np.float32))


def _not_by_matrices(turned: Array, matrices: Array, x: Array) -> Objection:
    if close(turned, _applied(matrices, x[[0, 0]], np.arange(x.shape[-2]))):
        return Objection("query-key-differ", "The key that it returns is made from the query.")
    evidence = "A token's result is not one matrix, set by its position, times that token."
    return Objection("not-a-rotation", evidence)


def _of_rotation(rotation: Rotation, d_head: int, meant: Intent, like: Any) -> Diagnosis:
    objections = []
    if isinstance(like, Rotation):
        if like.order != rotation.order:
            evidence = "It returns the columns in another order than the reference does."
            objections.append(Objection("unlike-reference", evidence))
        like = steps.reference(like.table, like.traits)
    found = steps.examine(rotation.table, meant, like, rotation.traits)
    if not rotation.table[0].real.any() and steps.examine(
        rotation.table / rotation.table[0], meant
    ):
        found = Diagnosis("unknown", "rope", found.n_pos, d_head, "")
        objections.append(Objection("sine-cosine-swapped", "Position 0 is turned by 90°."))
    if found.positions:
        objections.append(Objection("wrong-positions", "The angles do not count up by one."))
    elif found.first_position and references.is_config(like):
        late = f"It turns position 0 as the model turns position {found.first_position}."
        objections.append(Objection("unlike-reference", f"It differs in first position. {late}"))
    if len(rotation.columns) < min(FEWEST_COLUMNS, d_head // 4) and like is None:
        few = f"Only {len(rotation.columns)} columns turn, as if the others' frequencies were 0."
        objections.append(Objection(None, few, "so few are meant to", "give a reference, like=."))
    found = found.despite(objections)
    how, columns = f"{rotation.pairing} pairing, {rotation.direction}", rotation.columns
    if len(columns) < d_head:
        how += f", on columns {columns[0]} to {columns[-1]} of {d_head}"
    if rotation.order != sorted(rotation.order):
        how += ", returned in another order"
    agrees, _, rest = found.headline.partition("RoPE's cosines and sines, valid: ")
    if found.ok and rest:
        rest = re.sub(r", head width \d+", "", rest)
        found = replace(found, headline=f"{agrees}A valid RoPE: {how}, {rest}", notes=[])
    else:
        found = found.noting(f"It turns with {how}.")
    return replace(found, pairing=rotation.pairing, direction=rotation.direction)


def _about_the_key(of_query: Array, of_key: Array) -> Iterator[Objection]:
    """The key must turn as the query does. Either may be scaled, as by 1 / sqrt(d_head)."""
    query, key = (each / (np.abs(each).max() or 1) for each in (of_query, of_key))
    if not close(query, key):
        evidence = "The key is turned by other angles than the query."
        if close(key, key[0]):
            evidence = "The key is not turned."
        elif close(query, key.mT):
            evidence = "The key turns the other way."
        yield Objection("query-key-differ", evidence)


def _trials(way: Way, matrices: Array) -> Iterator[Objection]:
    """Make a model's calls in training and decoding. Object to any that the matrices deny."""
    n_pos = matrices.shape[1]
    every, shuffled = np.arange(n_pos), np.random.default_rng(0).permutation(n_pos)[:SHORT]

    def trial(
        what: str, positions: Array, finding: str, slip: Slip | None = None, n_items: int = N_BATCH
    ) -> Iterator[Objection]:
        x = way.random(positions.shape[-1])[:, :n_items]
        try:
            turned = way(x, positions)
        except Exception as error:  # the author's code may raise anything
            yield Objection("raises", f"With {what}, it raised {calls.describe(error)}")
            return
        if not close(turned, _applied(matrices, x, positions)):
            if slip and close(turned, _applied(matrices, x, slip[1])):
                finding = slip[0]
            long = f"among positions 0 to {n_pos - 1}"
            yield Objection(finding, f"With {what}, a token is not turned as it is {long}.")

    yield from trial(f"{n_pos // 2} tokens", every[: n_pos // 2], "depends-on-size")
    if way.is_told_positions:
        other = every[-SHORT + 1 :] if way.call.takes("offset") else shuffled
        yield from trial(f"the positions {listed(other)}", other, "positions-ignored")
        slip = "cache-position-lost", every[:1]
        yield from trial(f"one token at position {n_pos - 1}", every[-1:], "depends-on-size", slip)
    if way.rows and "batch" in way.axes:
        rows = np.stack([every[:SHORT], shuffled, every[-SHORT:]])
        slip = "batch-shares-positions", rows[0]
        yield from trial("other positions for each item", rows, "positions-ignored", slip)
    if "batch" in way.axes:
        yield from trial("a batch of one item", every[:SHORT], "depends-on-size", n_items=1)


def _notes(way: Way, n_pos: int) -> Iterator[str]:
    yield (
        f"Called as {way.call} with {way.library.name}, {way.given(n_pos)}. "
        f"It turns along axis {way.axes.index('seq')}, as in ({', '.join(way.axes)})."
    )
    if not way.is_told_positions:
        yield "It takes no positions and counts its own rows, so it cannot decode from a cache."
    elif not way.rows and "batch" in way.axes:
        yield "All items of a batch share its positions, so it cannot skip each one's padding."
