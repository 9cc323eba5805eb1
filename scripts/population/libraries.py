"""What differs between NumPy, PyTorch and JAX, so that each implementation is written once."""

import io
import sys
from collections.abc import Callable
from typing import Any, NamedTuple

import jax.numpy as jnp
import numpy as np
import torch


class Library(NamedTuple):
    name: str
    xp: Any
    cast: Callable[[Any, str], Any]

    def floats(self, *bounds: int) -> Any:
        return self.cast(self.xp.arange(*bounds), "float32")

    def rounded(self, values: Any, dtype: str) -> Any:
        """Return values as they are after being held in `dtype`."""
        return self.cast(self.cast(values, dtype), "float32")

    def halves(self, first: Any, second: Any) -> Any:
        return self.xp.concatenate([first, second], -1)

    def neighbours(self, first: Any, second: Any) -> Any:
        return self.xp.stack([first, second], -1).reshape(*first.shape[:-1], -1)


LIBRARIES = [
    Library("NumPy", np, lambda x, dtype: np.asarray(x).astype(jnp.dtype(dtype))),
    Library("PyTorch", torch, lambda x, dtype: x.to(getattr(torch, dtype))),
    Library("JAX", jnp, lambda x, dtype: jnp.asarray(x).astype(dtype)),
]


def _plain(table: Any) -> Any:
    values = np.asarray(table.float() if torch.is_tensor(table) else table)
    return values if values.dtype.kind in "fi" else values.astype(np.float32)


def _written(save: Callable[..., None], **options: str) -> Callable[[Any], bytes]:
    def write(table: Any) -> bytes:
        save(file := io.BytesIO(), _plain(table), **options)
        return file.getvalue()

    return write


def _printed(table: Any) -> bytes:
    torch.set_printoptions(threshold=sys.maxsize)
    with np.printoptions(threshold=sys.maxsize):
        text = str(table) if isinstance(table, np.ndarray) else repr(table)
    torch.set_printoptions(profile="default")
    return text.encode()


SAVINGS: dict[str, Callable[[Any], bytes]] = {
    "np.save": _written(np.save),
    "np.savetxt": _written(np.savetxt, delimiter=",", fmt="%.6g"),
    "print": _printed,
    "tolist": lambda table: str(table.tolist()).encode(),
}
