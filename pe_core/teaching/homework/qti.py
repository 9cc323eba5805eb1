"""A QTI 1.2 package for Canvas, written by text2qti: a quiz with a group for each question."""

import math
from collections.abc import Iterator
from numbers import Integral

lazy from text2qti import config, qti, quiz

from pe_core.teaching import marking
from pe_core.teaching.homework.problems import QUESTIONS, Problem, variants


def write(n_variants: int) -> bytes:
    lines = ["Quiz title: Positional encoding"]
    for title, problems in variants(n_variants).items():
        lines += ["GROUP", "pick: 1", "points per question: 1"]
        lines += [line for problem in problems for line in _question(title, problem)]
        lines.append("END_GROUP")
    parsed = quiz.Quiz("\n".join(lines), config=config.Config())
    parsed.points_possible = len(QUESTIONS)  # text2qti adds a point for every variant too
    return qti.QTI(parsed).zip_bytes()


def _question(title: str, problem: Problem) -> Iterator[str]:
    yield f"Title: {title}"
    yield f"1. {problem.text}"
    yield f"... {problem.why}"
    # Canvas's importer gives full marks to every number that a question lists. So the known
    # mistakes go in the comment on a wrong answer.
    if remarks := [f"If you got {marking.shown(x)}: {why}" for x, why in problem.mistakes.items()]:
        yield f"- {' '.join(remarks)}"
    yield f"= {_accepted(problem.answer)}"


def _accepted(answer: float) -> str:
    """Return the answer's range, widened to the four decimals that text2qti writes."""
    if isinstance(answer, Integral):
        return f"{answer}"
    low, high = (1e4 * (answer + sign * marking.tolerance(answer)) for sign in (-1, 1))
    return f"[{math.floor(low) / 1e4}, {math.ceil(high) / 1e4}]"
