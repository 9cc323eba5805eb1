"""Turn a file into an array of numbers, or say why not and what to do. Nothing is unpickled."""

import io
import math
import tokenize
import warnings
import zipfile
import zlib
from typing import BinaryIO

import numpy as np
import safetensors
import webencodings
from numpy.lib import format as npy

from pe_core.arguments import Array
from pe_core.check.reading import text
from pe_core.check.reading.arrays import as_array

MAX_MEGABYTES = 200
MAX_ARRAYS = 1_000
SAVE = 'np.save("table.npy", pe.astype("float32")); in torch, save pe.detach().float().cpu()'
DAMAGED = f"The file is damaged or cut short. Save it again: {SAVE}."
NOT_READ = (
    "This format is not read: .npy, .npz, .safetensors and text are. Save a spreadsheet as "
    "CSV UTF-8. A pickle or a .pt file could run code, so load it yourself and save the tensor: "
    f"{SAVE}."
)


def read(file: BinaryIO, *, max_megabytes: int = MAX_MEGABYTES) -> Array:
    """Return the numbers in an open file, ready for `diagnose`. Raises ValueError.

    >>> read(io.BytesIO(b"tensor([[0., 1.], [0.84, 0.54]])")).tolist()
    [[0.0, 1.0], [0.84, 0.54]]
    """
    limit = max_megabytes * 2**20
    size = limit + 1
    if file.seekable():  # then the size is known without reading
        start = file.tell()
        size = file.seek(0, io.SEEK_END) - start
        _within(size, limit)
        file.seek(start)
    data = file.read(size)
    _within(len(data), limit)
    if data.startswith(npy.MAGIC_PREFIX):
        return as_array(_npy(data, limit))
    if data.startswith(b"PK\3\4"):
        return as_array(_npz(data, limit))
    if data[4:9] == b"\0\0\0\0{":
        return as_array(_safetensors(data))
    if data.startswith((b"\x80", b"%PDF")):
        raise ValueError(NOT_READ)
    # A byte-order mark outranks UTF-8. Every code page writes numbers as UTF-8 does.
    decoded, _ = webencodings.decode(data, "utf-8", errors="replace")
    del data  # up to 200 MB
    if "\0" in decoded:
        raise ValueError(NOT_READ)
    return as_array(text.parse(decoded))


def _within(size: int, limit: int) -> None:
    if size > limit:
        raise ValueError(
            f"The table is over the limit of {limit // 2**20} MB. Save fewer rows: pe[:1000]."
        )


def _npy(data: bytes, limit: int) -> Array:
    """Check the header's claims before believing them, then view the bytes as an array."""
    file = io.BytesIO(data)
    try:
        first_version = npy.read_magic(file) == (1, 0)
        read_header = npy.read_array_header_1_0 if first_version else npy.read_array_header_2_0
        with warnings.catch_warnings(action="ignore"):
            shape, fortran_order, dtype = read_header(file)
    except (ValueError, TypeError, SyntaxError, RecursionError, tokenize.TokenError) as error:
        raise ValueError(DAMAGED) from error
    if dtype.kind not in "fiubc":
        raise ValueError(f"The file holds objects or text, not numbers. Use {SAVE}.")
    size = math.prod(shape) * dtype.itemsize
    _within(size, limit)
    if min(shape, default=1) < 1 or size != len(data) - file.tell() or len(shape) > 32:
        raise ValueError(DAMAGED if size else "The array is empty. Save it once it is filled.")
    flat = np.frombuffer(data, dtype, offset=file.tell())
    return flat.reshape([int(n) for n in shape], order="F" if fortran_order else "C")


def _npz(data: bytes, limit: int) -> dict[str, Array]:
    unzipped = {}
    try:
        with zipfile.ZipFile(io.BytesIO(data)) as archive:
            members = archive.infolist()
            is_npz = 0 < len(members) <= MAX_ARRAYS and all(
                each.filename.endswith(".npy") and each.compress_type <= zipfile.ZIP_DEFLATED
                for each in members
            )
            size = sum(each.file_size for each in members)
            for each in members if is_npz and size <= limit else []:
                with archive.open(each) as member:
                    unzipped[each.filename.removesuffix(".npy")] = member.read(each.file_size)
    except (zipfile.BadZipFile, zlib.error, EOFError, RuntimeError, ValueError) as error:
        raise ValueError(DAMAGED) from error
    if not is_npz:
        raise ValueError(NOT_READ)
    _within(size, limit)
    return {name: _npy(content, limit) for name, content in unzipped.items()}


def _safetensors(data: bytes) -> dict[str, Array]:
    try:
        tensors = safetensors.deserialize(data)  # type: ignore[no-untyped-call]
    except safetensors.SafetensorError as error:
        raise ValueError(DAMAGED) from error
    arrays = {}
    for name, tensor in sorted(tensors, key=lambda each: each[0]):
        kind, bits = tensor["dtype"][0], tensor["dtype"][1:]
        if tensor["dtype"] == "BF16":  # the upper half of a float32
            flat = np.left_shift(np.frombuffer(tensor["data"], "<u2"), 16, dtype="<u4").view("<f4")
        elif kind in "FIUC" and bits in ("8", "16", "32", "64"):  # F32 is NumPy's <f4
            flat = np.frombuffer(tensor["data"], f"<{kind.lower()}{int(bits) // 8}")
        else:
            raise ValueError(f"The file holds {tensor['dtype']}, which is not read. Use {SAVE}.")
        has_shape = flat.size and 0 < len(tensor["shape"]) <= 32
        arrays[name] = flat.reshape(tensor["shape"]) if has_shape else flat
    return arrays
