"""Name the matrices, (n_pos, d_head, d_head), that a function applies at each position."""

import itertools
from typing import NamedTuple

import numpy as np

from pe_core import rope
from pe_core.arguments import Array
from pe_core.check.calling.rotation_calls import close
from pe_core.check.diagnosis import Objection


class Rotation(NamedTuple):
    table: Array  # cos + i sin, (n_pos, n_pairs), as if it turned counterclockwise
    pairing: str
    direction: str
    columns: range  # those that turn
    order: list[int]  # in which it hands the columns back

    @property
    def traits(self) -> dict[str, str]:
        first = str(self.columns.start)
        return {
            "pairing": self.pairing,
            "direction": self.direction,
            "first column that turns": first,
        }


def as_rotation(matrices: Array) -> Rotation | None:
    """Return the rotation that reproduces every matrix, if there is one."""
    order = _order(matrices)
    matrices = matrices[:, order]
    columns = _turning_columns(matrices)
    for pairing in rope.PAIRINGS if columns else ():
        a, b = _pairs(columns, pairing)
        cos, sin = matrices[:, a, a], matrices[:, b, a]
        if _is_round(cos, sin) and _reproduces(matrices, a, b, (cos, -sin, sin, cos)):
            forwards = sin[1, 0] * cos[0, 0] >= cos[1, 0] * sin[0, 0]
            direction = "counterclockwise" if forwards else "clockwise"
            table = cos + 1j * (sin if forwards else -sin)
            return Rotation(table, pairing, direction, columns, order)
    return None


def slip(matrices: Array) -> Objection | None:
    """Return the slip in the turning itself that reproduces every matrix, if there is one."""
    columns = _turning_columns(matrices)
    for mixed, of_cos, of_sin in itertools.product(rope.PAIRINGS if columns else (), repeat=3):
        a, b = _pairs(columns, mixed)
        # Each column's own cosine, and the sine by which it takes from its partner.
        cos, sin = np.diagonal(matrices, 0, 1, 2), np.zeros(matrices.shape[:2])
        sin[:, a], sin[:, b] = -matrices[:, a, b], matrices[:, b, a]
        if mixed == of_cos == of_sin:
            found = _slip_in_a_pair(matrices, a, b)
            if found:
                return Objection(found, f"It mixes the columns in the {mixed} pairing.")
            continue
        cosines, sines = _pairs(columns, of_cos), _pairs(columns, of_sin)
        if (
            close(cos[:, cosines[0]], cos[:, cosines[1]])
            and close(sin[:, sines[0]], sin[:, sines[1]])
            and _is_round(cos[:, cosines[0]], sin[:, sines[0]])
            and _reproduces(matrices, a, b, (cos[:, a], -sin[:, a], sin[:, b], cos[:, b]))
        ):
            layouts = f"its cosines are laid out {of_cos} and its sines {of_sin}"
            return Objection("mixed-pairings", f"It mixes the columns {mixed}, but {layouts}.")
    return None


def _slip_in_a_pair(matrices: Array, a: Array, b: Array) -> str | None:
    for first, second in ((a, b), (b, a)):
        cos, sin = matrices[:, first, first], matrices[:, first, second]
        slips = {
            "rotation-sign": (cos, sin, sin, cos),
            "half-overwritten": (cos, sin, -sin * cos, cos - sin * sin),
        }
        for name, block in slips.items():
            if _is_round(cos, sin) and _reproduces(matrices, first, second, block):
                return name
    return None


def _is_round(cos: Array, sin: Array) -> bool:
    lengths = np.hypot(cos, sin)
    return close(lengths, lengths[0, 0])


def _reproduces(matrices: Array, a: Array, b: Array, block: tuple[Array, ...]) -> bool:
    """Say whether a 2x2 block for each pair is all that there is, but for a scale on the rest."""
    rest = np.setdiff1d(np.arange(matrices.shape[1]), [a, b])
    rebuilt = np.zeros_like(matrices)
    rebuilt[:, rest, rest] = matrices[0, rest[:1], rest[:1]] if rest.size else 0
    rebuilt[:, a, a], rebuilt[:, a, b], rebuilt[:, b, a], rebuilt[:, b, b] = block
    return close(rebuilt, matrices)


def _order(matrices: Array) -> list[int]:
    """Code may return its columns in another order. Queries and keys share it, so scores stay."""
    at_zero = matrices[0]
    order = at_zero.argmax(axis=0).tolist()
    is_reordering = np.count_nonzero(at_zero) == len({*order}) == len(order) and at_zero.min() >= 0
    return order if is_reordering else [*range(len(order))]


def _turning_columns(matrices: Array) -> range:
    """Return the span of the columns that are mixed. Half-split, its slowest pairs may be still."""
    rows, columns = np.nonzero(np.triu((matrices != 0).any(axis=0), 1))
    if not rows.size:
        return range(0)
    start, gap = int(rows[0]), int(columns[0] - rows[0])
    width = max(2 * gap, int(columns.max()) + 1 - start)
    return (
        range(start, start + width)
        if width % 2 == 0 and start + width <= matrices.shape[1]
        else range(0)
    )


def _pairs(columns: range, pairing: str) -> tuple[Array, Array]:
    first, second = rope.columns(len(columns), pairing=pairing)
    return np.array(columns[first]), np.array(columns[second])


def keeps_offsets(of_query: Array, of_key: Array) -> bool:
    """A score is q . (Q[p].T @ K[p + offset]) k, so that product must not change with p."""
    for offset in (0, 1, 5):
        places = np.arange(0, len(of_key) - offset, 1 + len(of_key) // 50)
        products = of_query[places].mT @ of_key[places + offset]
        if not close(products, products[0]):
            return False
    return True
