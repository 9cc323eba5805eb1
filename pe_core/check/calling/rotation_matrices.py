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
        first = {"first column that turns": str(self.columns.start)}
        return {"pairing": self.pairing, "direction": self.direction, **first}


def identify(matrices: Array) -> Rotation | Objection | None:
    """Return the rotation, or else the slip, that reproduces every matrix, if there is one."""
    order = _order(matrices)
    matrices = matrices[:, order]
    columns = _turning_columns(matrices)
    for pairing in rope.PAIRINGS if columns else ():
        a, b = (np.array(columns[part]) for part in rope.columns(len(columns), pairing=pairing))
        if not _mixes_only(matrices, a, b):
            continue
        # Each pair's 2x2 matrix, row by row: (4, n_pos, n_pairs).
        blocks = matrices[:, [a, a, b, b], [a, b, a, b]].swapaxes(0, 1)
        cos, _, sin, _ = blocks
        if _is_round(cos, sin) and close(np.array([cos, -sin, sin, cos]), blocks):
            forwards = sin[1, 0] * cos[0, 0] >= cos[1, 0] * sin[0, 0]
            direction = "counterclockwise" if forwards else "clockwise"
            table = cos + 1j * (sin if forwards else -sin)
            return Rotation(table, pairing, direction, columns, order)
        if slip := _slip(blocks, pairing):
            return slip
    return None


def _slip(blocks: Array, pairing: str) -> Objection | None:
    for block in (blocks, blocks[::-1]):  # either column of a pair may be worked out first
        cos, sin = block[:2]
        slips = {
            "rotation-sign": [cos, sin, sin, cos],
            "half-overwritten": [cos, sin, -sin * cos, cos - sin * sin],
        }
        for finding, rebuilt in slips.items():
            if _is_round(cos, sin) and close(np.array(rebuilt), block):
                return Objection(finding, f"It mixes the columns in the {pairing} pairing.")

    # Each column's own cosine, and the sine by which it takes from its partner.
    width = 2 * blocks.shape[-1]
    cos, sin = np.zeros((2, blocks.shape[1], width))
    a, b = rope.columns(width, pairing=pairing)
    cos[:, a], sin[:, a], sin[:, b], cos[:, b] = blocks[0], -blocks[1], blocks[2], blocks[3]
    for of_cos, of_sin in itertools.product(rope.PAIRINGS, repeat=2):
        cosines = [cos[:, part] for part in rope.columns(width, pairing=of_cos)]
        sines = [sin[:, part] for part in rope.columns(width, pairing=of_sin)]
        is_mixed = {of_cos, of_sin} != {pairing}
        if is_mixed and close(*cosines) and close(*sines) and _is_round(cosines[0], sines[0]):
            layouts = f"its cosines are laid out {of_cos} and its sines {of_sin}"
            return Objection("mixed-pairings", f"It mixes the columns {pairing}, but {layouts}.")
    return None


def _is_round(cos: Array, sin: Array) -> bool:
    lengths = np.hypot(cos, sin)
    return close(lengths, lengths[0, 0])


def _mixes_only(matrices: Array, a: Array, b: Array) -> bool:
    """Say whether a 2x2 block for each pair is all that there is, but for a scale on the rest."""
    rest = np.setdiff1d(np.arange(matrices.shape[1]), [a, b])
    rebuilt, blocks = np.zeros_like(matrices), np.s_[:, [a, a, b, b], [a, b, a, b]]
    rebuilt[:, rest, rest] = matrices[0, rest[:1], rest[:1]] if rest.size else 0
    rebuilt[blocks] = matrices[blocks]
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
    stop = max(start + 2 * gap, int(columns.max()) + 1)
    is_whole = (stop - start) % 2 == 0 and stop <= matrices.shape[1]
    return range(start, stop) if is_whole else range(0)


def keeps_offsets(of_query: Array, of_key: Array) -> bool:
    """A score is q . (Q[p].T @ K[p + offset]) k, so that product must not change with p."""
    for offset in (0, 1, 5):
        places = np.arange(0, len(of_key) - offset, 1 + len(of_key) // 50)
        products = of_query[places].mT @ of_key[places + offset]
        if not close(products, products[0]):
            return False
    return True
