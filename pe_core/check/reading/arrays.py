"""Take whatever holds a table, from any library, and return a plain array or refuse it."""

import cmath
from collections.abc import Mapping
from typing import Any

import numpy as np

from pe_core.arguments import Array

ONE_RADIAN = 0.02  # how near to it a step must be, after rounding to bfloat16
ORDER = "order of the caches"


def as_array(values: Any) -> Array:
    """Return finite numbers with at least two axes, and past two, none of size one.

    RoPE's two caches, named or as a tuple, become one complex table: cos + i sin.

    >>> as_array({"sin_cached": [[0, 0]], "cos_cached": [[1, 1]]}).tolist()
    [[(1+0j), (1+0j)]]
    """
    if isinstance(values, tuple) and len(values) == 2 and getattr(values[0], "ndim", 0) > 1:
        values = dict(enumerate(values))
    if isinstance(values, Mapping):
        return _named(values)
    if isinstance(values, tuple | list) and values and hasattr(values[0], "detach"):
        values = [to_numpy(part) for part in values]
    try:
        array = np.asarray(to_numpy(values))
    except (ValueError, TypeError, RuntimeError) as error:
        raise ValueError("The table must be rows of numbers. Give them all one length.") from error
    if not np.can_cast(array.dtype, complex, "same_kind"):
        raise ValueError("The table holds text or objects, not numbers. Cast it to float.")
    if array.dtype.kind not in "fiubc" or array.real.itemsize > 8:  # JAX's bfloat16; long double
        with np.errstate(over="ignore", invalid="ignore"):
            array = array.astype(complex if array.dtype.kind == "c" else float)
    if array.size < 2:
        raise ValueError("There is no table of numbers here. Give one row for each position.")
    array = array if array.ndim == 2 else np.atleast_2d(array.squeeze())
    require_finite(array, masked=array.ndim == 3 and array.dtype.kind == "f")
    return array


def as_complex(first: Array, second: Array, *, in_order: bool) -> Array:
    """Return cos + i sin. Unless they are `in_order`, the numbers tell which is which.

    The order that they came in is then kept in the dtype's metadata, to compare with a reference.
    """
    traits = {} if in_order else {ORDER: "cos then sin"}
    if not in_order and _sines_come_first(first, second):
        first, second, traits = second, first, {ORDER: "sin then cos"}
    dtype = np.result_type(first, second, np.complex64)
    both = np.empty(first.shape, np.dtype(dtype, metadata=traits) if traits else dtype)
    both.real, both.imag = first, second
    return both


def _sines_come_first(first: Array, second: Array) -> bool:
    """The cosines' slow end is near 1. Late in a text it is not, but the fast pair still counts."""
    width = first.shape[-1]
    here, after = (complex(first.flat[at], second.flat[at]) for at in (0, width % first.size))
    counts_up = abs(cmath.phase(after * here.conjugate()) - 1) < ONE_RADIAN
    return not counts_up and bool(first.flat[width - 1] < second.flat[width - 1])


def require_finite(array: Array, *, masked: bool = False) -> None:
    """Refuse NaN and infinity. A `masked` attention bias may hold minus infinity."""
    parts = (array.real, array.imag) if array.dtype.kind == "c" else (array,)
    # The extremes show a NaN anywhere, and take no memory.
    if all(np.isfinite(part.max()) and (masked or np.isfinite(part.min())) for part in parts):
        return
    *_, row, column = np.unravel_index(np.isfinite(array).argmin(), array.shape)
    raise ValueError(
        f"Row {row}, column {column} (counting from 0) is NaN or infinite. Look for a "
        "division by zero, an overflow in 16 bits, or cells of np.empty never filled."
    )


def to_numpy(values: Any) -> Any:
    """Return a PyTorch tensor as an array. NumPy takes other libraries' arrays as they are."""
    if not hasattr(values, "detach"):
        return values
    tensor = values.detach().cpu().resolve_conj()
    return (tensor.float() if "bfloat16" in str(tensor.dtype) else tensor).numpy()


def _named(arrays: Mapping[Any, Any]) -> Array:
    if len(arrays) == 1:
        return as_array(*arrays.values())
    names = [str(name).lower().replace("cosine", "cos").replace("sinusoid", "") for name in arrays]
    keys = [[k for k, name in zip(arrays, names, strict=True) if w in name] for w in ("cos", "sin")]
    is_named = len(keys[0]) == len(keys[1]) == 1 and keys[0] != keys[1]
    chosen = [*keys[0], *keys[1]] if is_named else list(arrays)
    if len(chosen) == 2:
        first, second = (as_array(arrays[key]) for key in chosen)
        if first.shape == second.shape and "c" not in first.dtype.kind + second.dtype.kind:
            return as_complex(first, second, in_order=is_named)
    shown = ", ".join(f"“{str(name)[:40]}”" for name in list(arrays)[:5])
    raise ValueError(
        f"There are {len(arrays):,} arrays here ({shown}). "
        "Save the table alone, or two caches of one shape named cos and sin."
    )
