"""Argument checks. Each error names the argument, the value and what is allowed."""

import math
import reprlib
from collections.abc import Collection
from numbers import Integral, Real
from typing import Any, NoReturn

import numpy as np
from numpy.typing import ArrayLike, NDArray

Array = NDArray[Any]


def refuse(name: str, value: object, allowed: str) -> NoReturn:
    """Raise the ValueError for a bad argument."""
    shown = value.item() if isinstance(value, np.generic) else value
    raise ValueError(f"{name} must be {allowed}, not {reprlib.repr(shown)}")


def whole(name: str, value: Any, *, least: int = 1) -> None:
    """Require a whole number of at least `least`."""
    if isinstance(value, bool) or not isinstance(value, Integral) or int(value) < least:
        refuse(name, value, f"a whole number of at least {least}")


def even(name: str, value: Any) -> None:
    """Require a width in which every column has a partner."""
    whole(name, value)
    if value % 2:
        refuse(name, value, "even, so that every column has a partner")


def positive(name: str, value: Any) -> None:
    """Require one finite number above zero."""
    if not (isinstance(value, Real) and 0 < value < math.inf):  # type: ignore[operator]
        refuse(name, value, "a finite number above 0")


def one_of(name: str, value: object, choices: Collection[object]) -> None:
    """Require one of a few named options."""
    if isinstance(value, np.ndarray) or value not in list(choices):
        refuse(name, value, "one of " + ", ".join(map(repr, choices)))


def finite(name: str, values: ArrayLike) -> Array:
    """Return `values` as a float64 array, refusing NaN, infinity and what is not a number."""
    try:
        array = np.asarray(values, dtype=np.float64)
    except TypeError, ValueError, OverflowError:
        refuse(name, values, "finite numbers")
    if not np.isfinite(array).all():
        refuse(name, array[~np.isfinite(array)][0], "finite numbers")
    return array


def shaped(name: str, values: Any, *axes: str | int) -> Array:
    """Return `values` as an array of numbers with these axes, none of them empty.

    A number fixes an axis's length, and "..." comes first to allow more axes. An array keeps its
    type. JAX's values are not looked at, since training traces them before they exist.
    """
    array = values if hasattr(values, "__array_namespace__") else finite(name, values)
    if not array.__array_namespace__().isdtype(array.dtype, ("integral", "real floating")):
        refuse(name, values, "finite numbers")
    if isinstance(array, np.ndarray) and not np.isfinite(array).all():
        finite(name, array)
    named = [axis for axis in axes if axis != "..."]
    enough = array.ndim >= len(named) if "..." in axes else array.ndim == len(named)
    sizes = zip(named[::-1], array.shape[::-1], strict=False)
    if not enough or 0 in array.shape or any(isinstance(a, int) and a != n for a, n in sizes):
        refuse(f"{name}'s shape", array.shape, f"({', '.join(map(str, axes))})")
    return array


def index(name: str, value: Any, count: int) -> None:
    """Require one of `count` places, counted from 0."""
    if isinstance(value, bool) or not (isinstance(value, Integral) and 0 <= int(value) < count):
        refuse(name, value, f"a whole number from 0 to {count - 1}")
