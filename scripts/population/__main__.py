"""Score the checker on the population: python -m scripts.population [SEED [COUNT]]

Needs PyTorch and JAX. Prints each case that goes wrong, and exits with 1 if the checker accuses
right code, passes a slip or names a false cause.
"""

import io
import sys
from collections import Counter
from collections.abc import Iterator
from random import Random
from typing import NamedTuple

from pe_core import check
from scripts.population.implementations import MAKERS, Code, rotation
from scripts.population.libraries import LIBRARIES, SAVINGS

# These say what was measured, or how it differs from what was meant, and claim no cause.
MEASUREMENTS = {
    *("wrong-base", "wrong-positions", "wrong-shape", "wrong-kind", "depends-on-size"),
    *("not-a-rotation", "lost-precision", "positions-scaled", "raises"),
}
TWINS = {"cosine-own-frequency", "column-as-pair-index"}  # alike but for the base; both are told
FAULTS = {"right: accused", "right: not passed", "slip: passed", "slip: false cause"}


class Case(NamedTuple):
    about: str
    outcome: str
    report: str


def cases(seed: int, index: int) -> Iterator[Case]:
    """Yield the outcomes of one right implementation, and of the same with one slip."""
    rng = Random(f"{seed} {index}")
    (maker,) = rng.choices([*MAKERS], [*MAKERS.values()])
    (lib,) = rng.choices(LIBRARIES, [3, 3, 1])  # JAX compiles every new shape, which is slow
    dtype = rng.choice(["float32", "float32", "float16", "bfloat16"])
    saving, conventions = rng.choice([None, None, None, *SAVINGS]), rng.random()
    right = maker(Random(conventions), lib, dtype, "")
    saving = right.table and saving

    def diagnose(code: Code) -> check.Diagnosis:
        if maker is rotation:
            return check.rotation(code.f, **code.options)
        if saving and code.table:
            file = io.BytesIO(SAVINGS[saving](code.table()))
            return check.diagnose(check.read(file), **code.options)
        return check.function(code.f, **code.options)

    about = f"{index}: {maker.__name__}, {lib.name}, {dtype}, {saving or 'called'}"
    found = diagnose(right._replace(options={}))  # right code passes with nothing said about it
    found = diagnose(right) if found.ok else found
    outcome = "passed" if found.ok else "accused" if found.verdict == "mistake" else "not passed"
    yield Case(about, f"right: {outcome}", str(found))

    slip = rng.choice(right.slips)
    try:
        found = diagnose(maker(Random(conventions), lib, dtype, slip))
    except ValueError as error:
        yield Case(f"{about}, {slip}", "slip: refused", str(error))
    else:
        yield Case(f"{about}, {slip}", f"slip: {_outcome(found, slip)}", str(found))


def _outcome(found: check.Diagnosis, slip: str) -> str:
    causes = {each.finding for each in found.objections} - MEASUREMENTS - {None}
    if found.ok:
        return "passed"
    if slip in TWINS and slip in causes:
        causes -= TWINS - {slip}
    return "false cause" if causes - {slip} else "named" if causes else "not named"


def main(seed: int = 0, count: int = 500) -> int:
    totals = Counter[str]()
    for index in range(count):
        for about, outcome, report in cases(seed, index):
            totals[outcome] += 1
            if outcome not in ("right: passed", "slip: named"):
                print(f"{outcome} | {about}\n  {report}", flush=True)
    print(*(f"{outcome}: {n} of {count}" for outcome, n in sorted(totals.items())), sep="\n")
    return int(bool(FAULTS & {*totals}))


if __name__ == "__main__":
    raise SystemExit(main(*map(int, sys.argv[1:])))
