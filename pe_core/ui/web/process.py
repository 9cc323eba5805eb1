"""Settings of the server's process that config.toml cannot make."""

import ctypes
import gc
import platform
from functools import cache

import numpy  # noqa: F401  # its BLAS must be loaded before it can be limited
from threadpoolctl import threadpool_limits

M_MMAP_THRESHOLD, M_ARENA_MAX = -3, -8  # from glibc's malloc.h


@cache
def prepare_for_a_class() -> None:
    """Call this when the app starts. It acts once."""
    # The arrays are small, and BLAS threads that spin would take the CPU from other students.
    threadpool_limits(1, "blas")
    # Left alone, glibc gives threads heaps of their own, and each holds on to the largest tables
    # that it ever made: hundreds of megabytes under a class. So share one heap, and have freed
    # blocks of a megabyte or more go straight back to the system.
    if platform.libc_ver()[0] == "glibc":
        mallopt = ctypes.CDLL(None).mallopt
        mallopt(M_ARENA_MAX, 1)
        mallopt(M_MMAP_THRESHOLD, 2**20)
    # The libraries' objects live for ever. Without this, each full collection walks them all.
    gc.freeze()
    gc.set_threshold(10_000)
