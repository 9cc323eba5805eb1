"""Diagnose a 2D sinusoid: some columns follow the patch's row, and the others its column."""

from dataclasses import replace

import numpy as np

from pe_core.arguments import Array
from pe_core.check.diagnosis import Diagnosis, Objection, number
from pe_core.check.measuring import precision
from pe_core.check.naming import evidence, waves
from pe_core.check.reading.intent import MAX_WIDTH, Intent

WORST_FIRST = ("mistake", "unknown", "undecided", "convention", "paper")
MOST_CLASS_ROWS = 16  # class and register tokens in front of the patches; models have up to 8
WIDEST = 1024  # patches in one line
CORNER = 8  # patches each way: they rule out most tables, and cost no memory


def of_flat(table: Array, meant: Intent) -> Diagnosis | None:
    """Diagnose one row for each patch, after any rows of zeros; None if there is no grid."""
    n_class = int(table[: MOST_CLASS_ROWS + 1].any(axis=1).argmax())
    patches = table[n_class:]
    if len(patches) < 4 or not 4 <= table.shape[1] <= MAX_WIDTH:
        return None
    # The columns that follow the slower axis hold still until the first line of patches ends.
    top = patches[: min(len(patches) // 2, WIDEST) + 1]
    changed = top != top[0]
    again = 1 + np.flatnonzero(~changed[1:].any(axis=1))[:1]  # or, with one axis twice, none does
    for width in np.unique(np.append(changed.argmax(axis=0), again)).tolist():
        if width > 1 and len(patches) % width == 0:
            found = diagnose(patches.reshape(-1, width, table.shape[1]), meant, n_class)
            if found is not None:
                return found
    return None


def diagnose(patches: Array, meant: Intent, n_class: int = 0) -> Diagnosis | None:
    """Diagnose (height, width, d_model); None if its columns do not part into two axes."""
    height, width, d_model = patches.shape
    by_row = _follows_the_row(patches) if 4 <= d_model <= MAX_WIDTH else None
    if by_row is None:
        return of_one_axis(patches, meant, n_class)
    strict = "sinusoid" if meant.kind in ("grid", "sinusoid") else None
    parts = {"row": patches[:, 0][:, by_row], "column": patches[0][:, ~by_row]}
    # The second axis may be cut short, where the width is not a multiple of 4.
    full = max(each.shape[1] for each in parts.values())
    axes = {}
    for name, part in parts.items():
        fits = meant.positions is not None and len(meant.positions) == len(part)
        places, cut = meant.positions if fits else None, part.shape[1] < full
        one_axis = Intent(strict, meant.base, (len(part), full), cut, places)
        axes[name] = waves.diagnose(part, one_axis, axis=True)
    name, worst = min(axes.items(), key=lambda each: WORST_FIRST.index(each[1].verdict))
    if all(each.verdict == "unknown" for each in axes.values()) and meant.kind != "grid":
        return None
    size = f"{height} by {width} patches, the {'row' if by_row[0] else 'column'} first"
    size += f", after {n_class} class row{'s' if n_class > 1 else ''}" if n_class else ""
    traits = {"kind": "grid", "width": f"{d_model:,}", "patches": f"{height} by {width}"}
    traits |= {"first axis": "row" if by_row[0] else "column", "class rows": str(n_class)}
    found = replace(
        worst,
        grid=(height, width),
        kind="grid",
        n_pos=n_class + height * width,
        d_model=d_model,
        findings=[*worst.findings, *(["class-row"] if n_class else [])],
        notes=[f"A grid of {size}. This is the part that follows the {name}.", *worst.notes],
        scores=[],
        traits=worst.traits | traits,
    )
    if worst.first_wrong:
        row, column = worst.first_wrong
        column = int(np.flatnonzero(by_row == (name == "row"))[column])
        patch = row * width if name == "row" else row
        found = replace(found, first_wrong=(n_class + patch, column))
    if not worst.ok:
        return found
    rows, columns = axes.values()
    if (rows.base, rows.layout, rows.spacing) != (columns.base, columns.layout, columns.spacing):
        both = [f"base {number(each.base or 0)}, {each.layout}" for each in (rows, columns)]
        return found.despite([Objection("axes-differ", "Rows: {}. Columns: {}.".format(*both))])
    headline = f"A valid 2D sinusoid: {size}, base {number(worst.base or 0)}."
    return replace(found, verdict="convention", headline=headline)


def of_one_axis(patches: Array, meant: Intent, n_class: int = 0) -> Diagnosis | None:
    """Diagnose (height, width, d_model) whose two halves are the same valid table of one axis."""
    height, width, d_model = patches.shape
    first, second = patches[..., : d_model // 2], patches[..., d_model // 2 :]
    if d_model < 4 or meant.kind == "rope" or not np.array_equal(first[-1, -1], second[-1, -1]):
        return None
    for name, line in (("row", first[:, :1]), ("column", first[:1])):
        if (first[-1, -1] == line[-1, -1]).all() and ((first == line) & (second == line)).all():
            half = waves.diagnose(line.squeeze(), Intent("sinusoid", meant.base), axis=True)
            if half.ok:
                notes = [f"A grid of {height} by {width} patches."]
                size = n_class + height * width, d_model
                found = Diagnosis("convention", "grid", *size, "", notes, half.base, half.layout)
                window = evidence.window(patches.reshape(-1, d_model))
                found = replace(found, grid=(height, width), window=window)
                return found.despite([Objection("one-axis-twice", f"Both follow the {name}.")])
    return None


def _follows_the_row(patches: Array) -> Array | None:
    """Return which columns change with the row alone, if the rest change with the column alone."""
    d_model = patches.shape[2]
    column = np.arange(d_model)
    kept = precision.infer(patches)
    room = 2 * kept.slack(np.abs(precision.as_floats(patches[-1, -1])).max()) + 1e-6

    def still(part: Array, axis: int) -> Array:
        return (part.max(axis=axis).astype(float) - part.min(axis=axis)).max(axis=0) <= room

    for part in (patches[:CORNER, :CORNER], patches):
        same_across, same_down = still(part, 1), still(part, 0)
        if not (same_across | same_down).all():
            return None
    if same_across.all() or same_down.all():
        return None
    # A slow column may seem to follow neither, so the parts are taken to be regular blocks.
    for block in (-(-d_model // 4) * 2, d_model // 2, d_model // 4, 2, 1):
        for by_row in (column // block % 2 == 0, column // block % 2 == 1):
            if same_across[by_row].all() and same_down[~by_row].all():
                return by_row
    return None
