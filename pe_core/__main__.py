"""The `pe-explorer` command: serve the app, or run one of `COMMANDS`."""

import argparse
import importlib
import os
import socket
import sys

lazy import psutil
lazy from streamlit.web import cli

from pe_core import __version__
lazy from pe_core.ui.recording import APP

# Each is imported only when it is called, so that none waits for another's libraries.
COMMANDS = {
    "check": "pe_core.check.command",
    "model": "pe_core.configs.command",
    "homework": "pe_core.teaching.homework.command",
}


def main() -> int:
    if len(sys.argv) > 1 and sys.argv[1] in COMMANDS:
        os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")  # more would cost time to start
        try:
            status = importlib.import_module(COMMANDS[sys.argv[1]]).main(sys.argv[2:])
            sys.stdout.flush()
        except BrokenPipeError:  # the reader, such as `head`, has seen enough
            os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
            return 141  # what a shell reports for any program that this happens to
        return status
    parser = argparse.ArgumentParser(
        prog="pe-explorer",
        description="Serve the Positional Encoding Explorer on 127.0.0.1.",
        epilog="Other flags go to `streamlit run`, such as --server.port 8600. "
        "Other commands, each with its own --help: check (diagnose a table), "
        "model (read a config.json), homework (write questions for a course site).",
        allow_abbrev=False,
    )
    parser.add_argument(
        "--classroom",
        action="store_true",
        help="serve everyone on this computer's networks, and print the address to give them",
    )
    parser.add_argument("--version", action="version", version=f"%(prog)s {__version__}")
    options, flags = parser.parse_known_args()
    return serve(flags, classroom=options.classroom)


def serve(flags: list[str], *, classroom: bool) -> int:
    """Hand over to `streamlit run`. The caller's flags outrank these settings."""
    # The browser checks each of Streamlit's status messages against this list, which by default
    # holds 16 hosting services that have no part in a server of one's own.
    os.environ.setdefault("STREAMLIT_CLIENT_ALLOWED_ORIGINS", "https://share.streamlit.io")
    if classroom:
        first, *others = room_addresses() or ["localhost"]
        os.environ["STREAMLIT_SERVER_ADDRESS"] = "0.0.0.0"
        # Streamlit prints this address, and then looks up no public one on the internet.
        os.environ.setdefault("STREAMLIT_BROWSER_SERVER_ADDRESS", first)
        if first == "localhost":
            print("This computer is on no network. Join the room's Wi-Fi and start again.")
        else:
            print("Open the URL below on this computer too, so that Share gives it to the room.")
        if others:
            print("If phones cannot reach it, try this computer's other addresses:", *others)
    os.environ.setdefault("STREAMLIT_SERVER_ADDRESS", "127.0.0.1")
    return cli.main(["run", str(APP.with_name("serve.py")), *flags], prog_name="pe-explorer")


def room_addresses() -> list[str]:
    """Return this computer's addresses on the networks that are up, likeliest Wi-Fi first."""
    up = {name for name, state in psutil.net_if_stats().items() if state.isup}
    found = [
        (not name.lower().startswith(("wl", "wi", "en", "eth")), entry.address)
        for name, entries in psutil.net_if_addrs().items()
        for entry in entries
        if name in up and entry.family == socket.AF_INET and not entry.address.startswith("127.")
    ]
    return [address for _, address in sorted(found)]


if __name__ == "__main__":
    sys.exit(main())
