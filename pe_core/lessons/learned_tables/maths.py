"""What is in the learned tables, beside controls of the same size.

No control on the page changes these findings, so scripts/measure_tables.py records them.
"""

from functools import lru_cache
from typing import NamedTuple, get_type_hints

import numpy as np

from pe_core import learned, tables
from pe_core.analysis import anatomy, consecutive
from pe_core.arguments import Array

PATH = learned.path("gpt2").with_name("findings.npz")
MODELS = ("gpt2", "bert", "vit")
VERSIONS = ("learned", "sinusoid", "shuffled", "random walk")
N_BUSIEST = 64
WINDOW = 128  # columns; more would be averaged together, and a learned table's would cancel
OFFSETS = (1, 2, 4, 8, 16, 32, 64)
DAMPING = 1e-3  # ridge penalty, as a share of a row's mean squared length


class Misses(NamedTuple):
    """How far a fitted matrix is from shifting the rows: (n_offsets,) each."""

    gaps: Array
    far_half: Array


class Findings(NamedTuple):
    by_offset: anatomy.ByOffset
    components: anatomy.Components
    spectrum: anatomy.Spectrum
    misses: Misses


def table(model: str, version: str = "learned") -> Array:
    """Return a model's table, or a control of its size: (n_rows, d_model)."""
    rows, rng = learned.table(model), np.random.default_rng(0)
    if version == "sinusoid":
        return consecutive.encode(0, *rows.shape)
    if version == "shuffled":  # the first and last rows stay: in GPT-2 they are unlike the rest
        return np.vstack([rows[:1], rng.permutation(rows[1:-1]), rows[-1:]])
    if version == "random walk":  # each row is the one before, plus noise
        return rng.standard_normal(rows.shape, np.float32).cumsum(axis=0)
    return rows


def measure(rows: Array) -> Findings:
    """Make every slow measurement of one table."""
    return Findings(
        anatomy.by_offset(rows), anatomy.components(rows), anatomy.spectrum(rows), shift_tests(rows)
    )


@lru_cache(maxsize=len(MODELS) * len(VERSIONS))
def recorded(model: str, version: str = "learned") -> Findings:
    """Return `measure(table(model, version))`, from the file that holds it.

    >>> f"{recorded('gpt2').components.share[2]:.0%}"
    '90%'
    """
    with np.load(PATH) as file:
        parts = (
            kind(*(file[f"{model}/{version}/{part}/{field}"] for field in kind._fields))
            for part, kind in get_type_hints(Findings).items()
        )
        return Findings(*parts)


@lru_cache(maxsize=len(MODELS))
def busiest_columns(model: str) -> tuple[Array, Array]:
    """Return a model's columns, most variable first, and their running share of the variance."""
    return anatomy.busiest_columns(table(model))


def first_rows(model: str, n_pos: int, first: int | None = None) -> tuple[Array, Array]:
    """Return as many of `n_pos` rows as the table has, and the sinusoid's `n_pos` rows.

    Keep `WINDOW` columns from `first` on. With no `first`, keep the table's most variable
    columns, and as many of the sinusoid's sines.
    """
    rows = table(model)
    if first is not None:
        kept = slice(first, first + WINDOW)
        return rows[:n_pos, kept], consecutive.encode(0, n_pos, rows.shape[1])[:, kept]
    # A narrower sinusoid has the same range of speeds, so its sines are an even sample of these.
    sines = consecutive.encode(0, n_pos, 2 * N_BUSIEST)[:, ::2]
    return rows[:n_pos, busiest_columns(model)[0][:N_BUSIEST]], sines


def export_rows(model: str, rows: Array, first: int | None = None) -> tables.Table:
    """Return a model's `first_rows` to take away."""
    if first is None:
        kept = f"(-whole.var(axis=0)).argsort()[:{N_BUSIEST}]"
        columns = f"{N_BUSIEST} busiest columns"
    else:
        kept, columns = f"{first}:{first + WINDOW}", f"columns {first} to {first + WINDOW - 1}"
    return tables.of(
        rows,
        f"Rows 0 to {len(rows) - 1:,} of {learned.SOURCES[model].checkpoint}, {columns}",
        f'from pe_core import learned\nwhole = learned.table("{model}")\n'
        f"table = whole[:{len(rows)}, {kept}]",
        f"{model}-{len(rows)}-positions-{columns.replace(' ', '-')}",
    )


def export_path(model: str) -> tables.Table:
    """Return where each row lies along the first three components, to take away."""
    return tables.of(
        recorded(model).components.path,
        f"The rows of {learned.SOURCES[model].checkpoint} on 3 principal components",
        "from pe_core.lessons.learned_tables import maths\n"
        f'table = maths.recorded("{model}").components.path',
        f"{model}-positions-on-3-components",
    )


def two_main_shares(model: str, version: str = "learned") -> tuple[float, float]:
    """Return the share of the variance in the first component, and in the second."""
    first, both = recorded(model, version).components.share[:2].tolist()
    return first, both - first


def shift_tests(table: Array) -> Misses:
    """Score a fit on every third starting position, and another on their second half."""
    # Keep clear of the first and last rows: in GPT-2 they are unlike all the rest.
    starts = np.arange(1, len(table) - 1 - max(OFFSETS))
    in_gaps = misses(table, starts[starts % 3 != 2], starts[starts % 3 == 2])
    return Misses(in_gaps, misses(table, *np.array_split(starts, 2)))


def misses(table: Array, fitted: Array, scored: Array) -> Array:
    """Fit a matrix on the positions `fitted`, and return its error on `scored`: (n_offsets,).

    A learned table is noisy and has no exact matrix, so the fit is damped.
    The error is a share of the distance to go, so standing still scores 1.
    Write each scored row as a mix of the fitted rows: a matrix moves it by the same mix of
    their moves. That is ridge regression, with one solve for all the offsets.
    """
    known = table[fitted].astype(np.float64)  # float32 is too coarse to solve with
    overlaps = known @ known.T
    penalty = DAMPING * overlaps.diagonal().mean() * np.eye(len(known))
    mix = np.linalg.solve(overlaps + penalty, known @ table[scored].T).T.astype(np.float32)
    errors = []
    for offset in OFFSETS:
        moves = table[offset:] - table[:-offset]
        error = mix @ moves[fitted] - moves[scored]
        errors.append(np.linalg.norm(error) / np.linalg.norm(moves[scored]))
    return np.array(errors)
