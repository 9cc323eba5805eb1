"""Damage the sample files and check them with 400 MB to spare: python tests/check/fuzz.py N

Prints each outcome. Anything but a verdict or a refusal that gives a cause and a cure is an error.
"""

import io
import random
import re
import sys
import warnings
from pathlib import Path

from pe_core.check import diagnose, read

DEBRIS = [
    *'[](),;"\t\n -.e#|\\j{}:',
    "nan",
    "-inf",
    "1e308",
    "...",
    "9" * 400,
    "\0",
    "é",
    ">>>",
    "",
]


def damaged(rng, samples):
    data = bytearray(rng.choice(samples))
    for _ in range(rng.randint(1, 3)):
        # Headers are at the start, and a zip file's is at the end.
        at = rng.choice([rng.randrange(130), -rng.randrange(130), rng.randrange(len(data) + 1)])
        new = rng.choice([rng.choice(DEBRIS).encode(), rng.randbytes(rng.choice([1, 4]))])
        data[at : at + rng.choice([0, len(new), len(new), len(new), 9, 10**9])] = new
    return bytes(data)


def main(count, seed=0):
    import resource

    in_use = int(Path("/proc/self/statm").read_bytes().split()[0]) * resource.getpagesize()
    resource.setrlimit(resource.RLIMIT_AS, (in_use + 400 * 2**20,) * 2)
    warnings.simplefilter("error")
    paths = sorted((Path(__file__).parents[1] / "data").glob("[ct]a*/*"))
    samples = [path.read_bytes() for path in paths if path.stat().st_size < 13_000]
    rng = random.Random(seed)
    for _ in range(count):
        try:
            print(diagnose(read(io.BytesIO(damaged(rng, samples)))).verdict)
        except ValueError as error:
            if not re.fullmatch(r"[A-Z].*\. .*\.", str(error)):
                raise
            print("refused")


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
