"""A real Redis or Valkey server of the tests' own."""

import os
import shutil
import subprocess
from contextlib import contextmanager

import pytest

from benchmarks.harness import free_port


@contextmanager
def running(folder, port=0):
    """Start an empty server on loopback, and give its URL."""
    if not (program := shutil.which("redis-server") or shutil.which("valkey-server")):
        missing = "no Redis: `apt install redis-server`"
        (pytest.fail if os.environ.get("CI") else pytest.skip)(missing)
    port = port or free_port()
    command = [program, "--bind", "127.0.0.1", "--port", str(port), "--save", ""]
    with subprocess.Popen(command, cwd=folder, stdout=subprocess.PIPE, encoding="utf-8") as server:
        try:
            assert any("Ready to accept" in line for line in server.stdout)
            yield f"redis://127.0.0.1:{port}"
        finally:
            server.kill()
