"""Read a table from text: a printout in brackets, or lines as a spreadsheet saves them."""

import array
import csv
import itertools
import math
import re
from collections.abc import Iterable, Iterator

import numpy as np

from pe_core.arguments import Array
from pe_core.check.reading import pastes

MAX_ROWS, MAX_ROW_LENGTH, MAX_AXES = 500_000, 3_000_000, 8
SHORTENED = (
    "The printout was shortened with '...', so numbers are missing. Print it whole with "
    'print(pe.tolist()), or save it with np.save("table.npy", pe).'
)
LETTER = r"(?:[^\W\d]|\ufffd)"  # that is what a code page's own letters are read as
# Headers of columns that label the rows.
LABEL = re.compile(
    r"(pos(ition)?|token|word|row|(time)?step|index|idx|t)s?([ _]?(id|idx|index)s?)?", re.I
)
Row = tuple[str, list[str]]  # where it is, for messages, and its cells


def parse(text: str) -> Array:
    """Return the numbers in `text`. Raises ValueError.

    >>> parse("My table\\npos;sin;cos\\n0;0;1\\n1;0,84;0,54").tolist()
    [[0.0, 1.0], [0.84, 0.54]]
    """
    text = pastes.without_prompts(text.replace("−", "-"))
    if re.search(r"\[\s*(\[|array\(|tensor\(|np\.|\(?-?\d\.|-?\d+[, ]+-?\d)", text[:10_000]):
        return _bracketed(text)
    return _delimited(pastes.unwrapped(text))


def whole_numbers(name: str, text: str) -> Array:
    """Return pasted ids or a mask as (batch, n). No line is taken for a header or an index.

    >>> whole_numbers("The mask", "False True\\nTrue True").tolist()
    [[0.0, 1.0], [1.0, 1.0]]
    """
    text = pastes.without_prompts(text).replace("True", "1").replace("False", "0")
    if "[" not in text:
        text = "".join(f"[{line}]" for line in text.splitlines() if line.strip())
    try:
        found = _bracketed(text)
    except ValueError as error:
        raise ValueError(f"{name} cannot be read. {error}") from None
    is_whole = (np.abs(found) < 2**53).all() and not (found % 1).any()
    if found.squeeze().ndim > 2 or not found.size or not is_whole:
        raise ValueError(f"{name} must be whole numbers, with one row for each text of the batch.")
    return found.reshape(-1, found.shape[-1])


def _bracketed(text: str) -> Array:
    """Read a nested list, or a NumPy, torch or JAX printout, with any number of axes."""
    if text.count("[") != text.count("]"):
        raise ValueError("The brackets do not match. Copy the printout from its start to its end.")
    is_complex = bool(re.search(r"\d\.?j", text[:10_000]))

    def rows() -> Iterator[Row]:
        for n_row, cells in enumerate(_limited(r"\[([^\[\]]*)\]", text)):
            if is_complex:  # NumPy pads them, as in 1.  +0.j
                cells = re.sub(r"(?<=[\d.]) +(?=[+-][\d.e+-]{1,40}j)", "", cells)
            # NumPy 2 prints np.float64(0.5).
            numbers = re.sub(r"np\.[a-z]+\d+|[(),]", " ", cells).split()
            parts = [part for cell in numbers for part in _parts(cell)] if is_complex else numbers
            yield f"Row {n_row} (counting from 0)", parts

    table = _stack(rows())
    if re.search(r"\],?\s*(\.\.\.|…),?\s*\[", text):
        raise ValueError(SHORTENED)
    if is_complex and table.shape[1] % 2 == 0:
        table = table.view(complex)
    return table.reshape(*_outer_axes(text, len(table)), table.shape[1])


def _parts(cell: str) -> list[str]:
    """Return a complex number as two real ones."""
    try:
        return [str(complex(cell).real), str(complex(cell).imag)]
    except ValueError:
        return [cell]


def _outer_axes(text: str, n_rows: int) -> list[int]:
    """Return how many parts each level of brackets holds, above the rows."""
    counts: list[set[int]] = [set() for _ in range(MAX_AXES + 1)]
    parts = [0]  # so far, in each bracket that is open
    for bracket in re.finditer(r"[\[\]]", text):
        if bracket[0] == "[" and len(parts) <= MAX_AXES:
            parts[-1] += 1
            parts.append(0)
        elif bracket[0] == "]" and len(parts) > 1:
            counts[len(parts) - 1].add(parts.pop())
        else:
            raise ValueError(
                f"The brackets do not match, or nest over {MAX_AXES} deep. Copy one array."
            )
    axes = [parts[0], *(max(level) for level in counts if any(level))]
    if math.prod(axes) != n_rows or any(len(level) > 1 for level in counts):
        raise ValueError("The printout holds arrays of different shapes. Give one alone.")
    return axes


def _delimited(text: str) -> Array:
    """Read lines of cells, less any title, header, blank rows and index column."""
    top = itertools.islice(_lines(text), 100)
    typical = max(top, key=lambda line: sum(map(str.isdigit, line[:999])), default="")
    delimiter = next((mark for mark in ";\t|" if mark in typical), None)
    if not delimiter and "," in typical and not re.search(r"\d,\d+ +-?\d", typical):
        delimiter = ","
    width = len(_cells(typical, delimiter))

    lines = ((f"Line {n}", _cells(line, delimiter)) for n, line in enumerate(_lines(text), 1))
    rows = (row for row in lines if row[1] and not _is_remark(row[1]))
    head = list(itertools.islice(rows, 100))
    comments = re.findall(r"^# (.*)\n(?!#)", text[:10_000], re.MULTILINE)  # np.savetxt's header
    headers = [_cells(comment.strip(), delimiter) for comment in comments[:1]]
    header: list[str] = []
    while len(head) > 1 and _is_heading(head[0][1], head[1][1], width):
        headers.append(header := head.pop(0)[1])
    labels = _labels(headers, [cells for _, cells in head], width)
    table = _stack(
        (where, [cell for n, cell in enumerate(cells) if n not in labels] if labels else cells)
        for where, cells in itertools.chain(head, rows)
    )
    is_header = _counts(header) or (delimiter and all(len(name.split()) < 3 for name in header))
    if is_header and len(header) > width > 1:
        raise ValueError("A column has a header and no values. Fill it in, or delete it.")

    announced = bool(header) and (len(header) == width - 1 or header[0].lower().startswith("pos"))
    announced &= 0 not in labels
    # A table that pandas has saved, loaded and saved again has two index columns.
    table = _without_index(_without_index(table, announced), announced=False)
    # Many programs end each line with a delimiter. After an odd count, half a pair is missing.
    ends_empty = delimiter in (",", ";", "\t") and typical.rstrip(" ").endswith(delimiter)
    is_short = table.shape[1] % 2 or (_counts(header) and len(header) > table.shape[1])
    if ends_empty and is_short and min(table.shape) > 1:
        raise ValueError(
            f"The rows have {table.shape[1]} values and then an empty cell, which is how pandas "
            "writes NaN. Fill that column in, or delete it."
        )
    return table


def _labels(headers: list[list[str]], top: list[list[str]], width: int) -> set[int]:
    """Return the columns that label the rows: by their headers, or by holding words."""
    found = set()
    for header in headers:
        names = [name.strip("#\"' ") for name in header if name != "#"]
        unnamed = width - len(names)  # pandas gives its index no header
        if unnamed == 1 < len(names) and all(name[-1:].isdigit() for name in names):
            found.add(0)
        if unnamed in (0, 1):
            found |= {n for n, name in enumerate(names, unnamed) if LABEL.fullmatch(name)}
    for n in range(min(width, 2)):  # such as "pos 3", or the words of a sentence; but not all "NA"
        cells = [cell for row in top for cell in row[n : n + 1] if not _is_number(cell)]
        words = [cell for cell in cells if re.search(LETTER, cell)]
        if len(words) > len(top) / 2 and len(set(words)) > 1:
            found.add(n)
    return found


def _without_index(table: Array, announced: bool) -> Array:
    """Drop a first column that counts the rows, unless the whole table is such a count."""
    if table.shape[1] < 2 or not np.array_equal(table[:, 0], table[0, 0] + np.arange(len(table))):
        return table
    return table[:, 1:] if announced or (len(table) > 2 and not _belongs(table[:100])) else table


def _belongs(top: Array) -> bool:
    """Say whether a first column that counts is data, as in RoPE's angles and T5's buckets."""
    if np.array_equal(top[:, 0], top[:, -1]) or np.array_equal(top[1:, 1:], top[:-1, :-1]):
        return True
    with np.errstate(all="ignore"):
        multiples = np.allclose(top, np.outer(top[:, 0], top[-1] / top[-1, 0]), 0.01, 1e-3)
    n_counting = (top == top[:, :1]).all(axis=0).sum()
    # Angles have the count once or twice, and then an even number of columns.
    return multiples and (n_counting == 1 or (n_counting == 2 and top.shape[1] % 2 == 0))


def _lines(text: str) -> Iterator[str]:
    return _limited(r"(?!\Z)([^\r\n]*)(?:\r\n|\r|\n|\Z)", text)


def _limited(pattern: str, text: str) -> Iterator[str]:
    """Yield the rows that a pattern finds. Each costs Python objects, so there are limits."""
    for count, row in enumerate(re.finditer(pattern, text), 1):
        if count > MAX_ROWS or row.end() - row.start() > MAX_ROW_LENGTH:
            raise ValueError(
                f"Text is limited to {MAX_ROWS:,} rows of {MAX_ROW_LENGTH:,} characters. "
                'Save the table with np.save("table.npy", pe).'
            )
        yield row[1]


def _cells(line: str, delimiter: str | None) -> list[str]:
    """Split a line, less any empty margins. A comma left inside a cell is a decimal comma."""
    line = line.strip(f" \t\xa0{delimiter or ''}")
    try:
        cells = next(csv.reader([line], delimiter=delimiter or " ", skipinitialspace=True))
    except csv.Error:
        cells = [line]
    return [cell.replace(",", ".") for cell in cells] if any(cells) else []


def _is_remark(cells: list[str]) -> bool:
    """Say whether a line is a comment, a Markdown rule or fence, or a note in a single cell."""
    note = len(cells) == 1 and re.search(LETTER * 4, cells[0]) and not _is_number(cells[0])
    return bool(note or re.match(r"#( |$)|\s*:?---|```", cells[0]))


def _is_heading(cells: list[str], below: list[str], width: int) -> bool:
    """Tell a title or a header from a first row with a typing error, which must not be lost."""
    numbers = [cell for cell in cells if _is_number(cell)]
    if cells == ["0", "1"] and width == 2:  # both pandas' header and position 0
        return below != cells and all(map(_is_number, below)) and float(below[0]) == 0
    if _counts(numbers) and len(numbers) >= width - 2 and max(len(cells), width) > 2:
        return True
    return len(numbers) < min(len(cells), width / 2)


def _counts(cells: list[str]) -> bool:
    """Say whether the cells number some columns, from 0 or from 1."""
    if len(cells) < 2 or not all(map(_is_number, cells)):
        return False
    return {float(cell) - n for n, cell in enumerate(cells)} in ({0}, {1})


def _is_number(cell: str) -> bool:
    try:
        float(cell)
    except ValueError:
        return False
    return True


def _stack(rows: Iterable[Row]) -> Array:
    """Convert rows of cells to one array, refusing what would shift or lose a number."""
    values, n_rows, width = array.array("d"), 0, 0
    for where, cells in rows:
        try:
            values.extend(map(float, cells))
        except ValueError:
            raise ValueError(_not_a_number(where, cells)) from None
        if n_rows and len(cells) != width:
            raise ValueError(
                f"The rows are ragged. {where} has a length of {len(cells):,}, and those above "
                f"have {width:,}. Give every row the same number of values."
            )
        n_rows, width = n_rows + 1, len(cells)
    return np.frombuffer(values).reshape(n_rows, width)


def _not_a_number(where: str, cells: list[str]) -> str:
    cell = next(cell for cell in cells if not _is_number(cell)).strip()
    if cell in ("...", "..", "…"):
        return SHORTENED
    if not cell:
        return f"{where} has an empty cell, which is how pandas writes NaN. Fill it in."
    return (
        f"{where} holds “{cell[:30]}”, which is not a number. "
        "Give the table's values alone, one row for each position; code is never run."
    )
