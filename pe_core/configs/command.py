"""`pe-explorer model CONFIG.json`: what a model does about position."""

import argparse
import contextlib
import json
import sys

from pe_core.configs import describe, read, report
from pe_core.configs.settings import LONGEST


def main(argv: list[str]) -> int:
    """Report on one config, and return the exit status."""
    parser = argparse.ArgumentParser(
        prog="pe-explorer model",
        description="Say what a model does about position, from its Hugging Face config.json.",
        epilog="Exit status: 0 if all was understood, 1 if something was assumed or not "
        "understood, 2 for unreadable input. Nothing is downloaded.",
    )
    parser.add_argument("file", metavar="CONFIG.json", help="- reads standard input")
    parser.add_argument("--json", action="store_true", help="print one JSON object")
    parser.add_argument(
        "--length",
        type=int,
        default=1,
        metavar="N",
        help="tokens in the text, on which dynamic NTK and LongRoPE depend (default 1)",
    )
    options = parser.parse_args(argv)
    if not 1 <= options.length <= LONGEST:
        parser.error(f"--length must be from 1 to {LONGEST:,}, not {options.length}")

    name = options.file
    try:
        with contextlib.nullcontext(sys.stdin.buffer) if name == "-" else open(name, "rb") as file:
            model = describe(read(file))
    except (OSError, ValueError) as error:
        message = error.strerror if isinstance(error, OSError) else str(error)
        if options.json:
            print(json.dumps({"scheme": None, "error": message}))
        print(f"{name!r}: {message}", file=sys.stderr)
        return 2
    if options.json:
        print(json.dumps(model.as_dict(options.length)))
    else:
        print(*report.lines(model, options.length), sep="\n")
    for warning in model.warnings:
        print(f"Warning: {warning}", file=sys.stderr)
    return 1 if model.warnings else 0
