"""Real servers of the tests' own, on loopback."""

import os
import shutil
import subprocess
from contextlib import ExitStack, contextmanager

import harness
import pytest
from playwright.sync_api import expect


def need(program, package):
    if not (path := shutil.which(program)):
        (pytest.fail if os.environ.get("CI") else pytest.skip)(f"no {program}: install {package}")
    return path


class Restartable(ExitStack):
    """The app at a fixed address. Each call waits until the `pages` have noticed."""

    def __init__(self):
        super().__init__()
        self.port = harness.free_port()

    def start(self, *pages):
        self.url = self.enter_context(harness.serve(port=self.port)).url
        for page in pages:
            expect(page.locator("html[data-offline]")).to_have_count(0, timeout=90_000)

    def stop(self, *pages):
        self.close()
        for page in pages:
            expect(page.locator("html[data-offline]")).to_have_count(1)


@contextmanager
def nginx(folder, first, second):
    """Run deploy/nginx.conf as it is, but for its ports, and give its URL."""
    program, front = need("nginx", "nginx-light"), f"127.0.0.1:{harness.free_port()}"
    site = (harness.ROOT / "deploy/nginx.conf").read_text(encoding="utf-8")
    site = site.replace("listen 8080", f"listen {front}")
    for port, replica in [(8501, first), (8502, second)]:
        site = site.replace(f"127.0.0.1:{port};", replica.url.removeprefix("http://") + ";")
    kinds = ["client_body", "proxy", "fastcgi", "uwsgi", "scgi"]
    scratch = "".join(f"{kind}_temp_path {kind};" for kind in kinds)
    (folder / "nginx.conf").write_text(
        "daemon off; master_process off; pid pid; events {} "
        f"http {{ access_log off; {scratch}\n{site} }}",
        encoding="utf-8",
    )
    with subprocess.Popen([program, "-p", folder, "-c", "nginx.conf", "-e", "stderr"]) as server:
        try:
            harness.wait_for(f"http://{front}/_stcore/health")
            yield f"http://{front}"
        finally:
            server.kill()


@contextmanager
def redis(folder, port=0):
    """Start an empty Redis, and give its URL."""
    program, port = need("redis-server", "redis-server"), port or harness.free_port()
    command = [program, "--bind", "127.0.0.1", "--port", str(port), "--save", ""]
    with subprocess.Popen(command, cwd=folder, stdout=subprocess.PIPE, encoding="utf-8") as server:
        try:
            assert any("Ready to accept" in line for line in server.stdout)
            yield f"redis://127.0.0.1:{port}"
        finally:
            server.kill()
