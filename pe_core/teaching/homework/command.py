"""`pe-explorer homework`."""

import argparse
from pathlib import Path

from pe_core.teaching.homework import FORMATS, MOST_VARIANTS, QUESTIONS


def main(argv: list[str]) -> int:
    parser = argparse.ArgumentParser(
        prog="pe-explorer homework",
        description=f"Write {len(QUESTIONS)} questions that a course site marks by itself.",
    )
    parser.add_argument("--format", required=True, choices=FORMATS, help="qti is for Canvas")
    parser.add_argument(
        "--variants", type=int, default=10, help=f"of each question: 1 to {MOST_VARIANTS}"
    )
    parser.add_argument("--output", required=True, type=Path, help="a .xml, or a .zip for qti")
    options = parser.parse_args(argv)
    if not 1 <= options.variants <= MOST_VARIANTS:
        parser.error(f"--variants must be from 1 to {MOST_VARIANTS}, not {options.variants}")
    write, _ = FORMATS[options.format]
    try:
        options.output.write_bytes(write(options.variants))
    except OSError as error:
        parser.error(f"cannot write {options.output}: {error.strerror}")
    print(f"Wrote {len(QUESTIONS)} questions, each in {options.variants} variants.")
    return 0
