"""Settings of the server's process that config.toml cannot make."""

import ctypes
import gc
import os
import platform
import sys
import threading
import time
from contextlib import suppress
from functools import cache
from pathlib import Path

import numpy  # noqa: F401  # its BLAS must be loaded before it can be limited
from threadpoolctl import threadpool_limits

M_MMAP_THRESHOLD, M_ARENA_MAX = -3, -8  # from glibc's malloc.h
PACKAGE = Path(__file__).parents[2]
LOOK_EVERY = 2  # seconds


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
    if os.name == "posix":  # elsewhere a process cannot replace itself
        threading.Thread(target=_restart_on_upgrade, args=[_version()], daemon=True).start()


def _restart_on_upgrade(running: object) -> None:
    """Start afresh once the package's files have changed and settled, as after a push to Cloud.

    Pages are read from disk, so new ones would otherwise run against the old package.
    """
    before = running
    while True:
        time.sleep(LOOK_EVERY)
        if running != (now := _version()) == before:
            for descriptor in map(int, os.listdir("/dev/fd")):
                with suppress(OSError):
                    os.set_inheritable(descriptor, descriptor <= 2)  # or the port would stay taken
            os.execv(sys.executable, [sys.executable, *sys.orig_argv[1:]])
        before = now


def _version() -> dict[str, int] | None:
    """Return when each of the package's sources was written, or None while they are moving."""
    try:
        return {
            f"{folder}/{name}": os.stat(f"{folder}/{name}").st_mtime_ns
            for folder, _, names in os.walk(PACKAGE)
            for name in names
            if name.endswith((".py", ".js", ".css"))
        }
    except FileNotFoundError:
        return None
