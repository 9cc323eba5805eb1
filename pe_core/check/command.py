"""`pe-explorer check FILE...`, for terminals and autograders."""

import argparse
import contextlib
import json
import sys
from typing import Any, TextIO

from threadpoolctl import threadpool_limits

from pe_core.check.diagnosis import FIELDS, with_flags
from pe_core.check.reading.files import MAX_MEGABYTES, read
from pe_core.check.reading.intent import KINDS, intent
from pe_core.check.steps import diagnose, read_reference


def main(argv: list[str]) -> int:
    """Report on each file, and return the highest of their exit statuses."""
    parser = argparse.ArgumentParser(
        prog="pe-explorer check",
        description="Say what a table of positional encodings is, from its numbers alone.",
        epilog="Exit status: 0 for paper or convention, 1 for mistake, undecided or unknown, "
        "2 for unreadable input. With several files, the highest.",
    )
    parser.add_argument(
        "files",
        nargs="+",
        metavar="FILE",
        help=f".npy, .npz, .safetensors, CSV or a printed array, up to {MAX_MEGABYTES} MB; "
        "- reads standard input",
    )
    parser.add_argument("--json", action="store_true", help="print one JSON object for each file")
    meant = parser.add_argument_group("what was meant", "A table that disagrees fails.")
    meant.add_argument("--kind", choices=KINDS)
    meant.add_argument("--base", type=float, metavar="B")
    meant.add_argument("--shape", metavar="ROWSxCOLS")
    meant.add_argument("--corner", action="store_true", help="FILE is the top left of --shape")
    meant.add_argument("--positions", metavar="A,B,...", help="such as 999,500,20 or 0,1,...,49")
    meant.add_argument("--like", metavar="FILE", help="a table or a config.json to agree with")
    options = vars(parser.parse_intermixed_args(argv))
    files, as_json, like = map(options.pop, ("files", "json", "like"))
    try:
        intent(**options)
    except ValueError as error:
        parser.error(f"--{error}")
    if like is not None:
        try:
            with open(like, "rb") as file:
                options["like"] = read_reference(file)
        except (OSError, ValueError, MemoryError) as error:
            parser.error(f"--like {like}: {_why(error)}")
    with threadpool_limits(1, "blas"):  # on matrices this small, more threads only spin
        return max(_report(name, options, as_json=as_json) for name in files)


def _report(name: str, options: dict[str, Any], *, as_json: bool) -> int:
    shown = name if name.isprintable() else ascii(name)
    try:
        with contextlib.nullcontext(sys.stdin.buffer) if name == "-" else open(name, "rb") as file:
            found = diagnose(read(file), **options)
    except Exception as error:  # even our own fault: a traceback's status 1 would be a verdict
        message = _why(error)
        if as_json:
            blank = dict.fromkeys(FIELDS) | {"verdict": "unreadable", "findings": []}
            _say(json.dumps({"file": name, **blank, "message": message}), sys.stdout)
        _say(f"{shown}: unreadable: {message}", sys.stderr)
        return 2
    result = {"file": name, **found.as_dict(), "message": with_flags(str(found))}
    _say(json.dumps(result) if as_json else f"{shown}: {result['message']}", sys.stdout)
    return 0 if found.ok else 1


def _why(error: Exception) -> str:
    if isinstance(error, OSError):
        return f"{error.strerror or error}."
    if isinstance(error, MemoryError):
        return "There is not enough memory to check this file. Save fewer rows: pe[:1000]."
    if isinstance(error, ValueError):
        return str(error)
    return "The checker failed, which says nothing about your table. Please report it."


def _say(line: str, stream: TextIO) -> None:
    """Print a line, with escapes for whatever the console cannot encode."""
    encoding = stream.encoding or "utf-8"
    print(line.encode(encoding, "backslashreplace").decode(encoding), file=stream)
