"""The homework's questions. Each takes its numbers from a worksheet, so both have one source."""

import math
from collections.abc import Callable
from functools import cache
from typing import NamedTuple

from pe_core import alibi, rope, sinusoidal, stretching
from pe_core.analysis import hands
from pe_core.teaching import marking, worksheet
from pe_core.teaching.worksheet import Sheet

MOST_VARIANTS = 30
DEGREES = "Your calculator is set to degrees. Set it to radians."


class Problem(NamedTuple):
    text: str  # plain text, as are `why` and the remarks
    answer: float
    why: str
    mistakes: dict[float, str]


def outputs(sheet: Sheet) -> Problem:
    repeats, others = sheet.offset, sheet.pos + 2
    return Problem(
        f"A sentence has {repeats + others} words. {repeats} of them are “the”, and the others are "
        "all different. Attention reads it with no positional encoding and no mask. How many "
        "different outputs are there, at most?",
        others + 1,
        "Every “the” has the same vector and sees the same words, so they all get one output.",
        {repeats + others: "Nothing tells one “the” from another.", others: "Count “the” once."},
    )


def cell(sheet: Sheet) -> Problem:
    column = 2 + sheet.offset % 2
    angle = sinusoidal.angles(sheet.pos, 4, base=sheet.base)[1]
    return Problem(
        f"In the sinusoid with d_model 4 and base {sheet.base:,}, what is column {column} of "
        f"position {sheet.pos}? Columns count from 0, and sines and cosines take turns.",
        sheet.row[column],
        f"Columns 2 and 3 are the sine and cosine of pair 1, whose angle is {angle:.4g}.",
        {
            angle: "That is the angle. Now take its sine or cosine.",
            sheet.row[5 - column]: "Even columns hold sines, and odd ones cosines.",
            sinusoidal.encode(sheet.pos, 4, base=sheet.base**2)[column]: "You used i = 2, but i "
            "counts pairs, and this is pair 1.",
        },
    )


def wavelength(sheet: Sheet) -> Problem:
    pair, lengths = sheet.pos - 1, sinusoidal.wavelengths(32, base=sheet.base)
    return Problem(
        f"In the sinusoid with d_model 32 and base {sheet.base:,}, how many tokens does pair "
        f"{pair} take to come full circle? Pairs count from 0.",
        lengths[pair],
        f"A circle is 2π radians, and each radian takes {sheet.base:,}^({2 * pair}/32) tokens.",
        {
            lengths[pair] / math.tau: "That is the number of tokens for one radian.",
            math.sqrt(lengths[pair] * math.tau): "The exponent is 2i/d_model, not i/d_model.",
        },
    )


def dot_product(sheet: Sheet) -> Problem:
    return Problem(
        f"In the sinusoid with d_model 4 and base {sheet.base:,}, what is the dot product of the "
        f"rows for positions {sheet.pos} and {sheet.pos + sheet.offset}?",
        sheet.dot_product,
        f"Each pair adds the cosine of the angle that it turns in {sheet.offset} tokens.",
        {
            sheet.dot_product / 2: "That is the cosine of the two rows. Do not divide by 2.",
            math.cos(sheet.offset): "That is pair 0 alone. Add pair 1.",
        },
    )


def block(sheet: Sheet) -> Problem:
    (cosine, sine), (minus_sine, _) = sheet.block
    return Problem(
        f"In the sinusoid with d_model 4 and base {sheet.base:,}, a 2×2 matrix moves pair 1, "
        f"written as the column (sine, cosine), on by {sheet.offset} positions. What is its top "
        "right entry? Pairs count from 0.",
        sine,
        "sin(a + t) = cos t sin a + sin t cos a, so the top row is cos t, sin t.",
        {
            minus_sine: "That is the sign for (cosine, sine). This pair is (sine, cosine).",
            cosine: "The cosine is on the diagonal.",
        },
    )


def row_length(sheet: Sheet) -> Problem:
    d_model, pos = 8 * (8 * sheet.pos + sheet.offset), 40 * sheet.base
    return Problem(
        f"In the sinusoid with d_model {d_model}, what is the length (the Euclidean norm) of the "
        f"row for position {pos:,}?",
        hands.row_length(d_model),
        "Each pair adds sin² + cos² = 1 to the square of the length, at any position.",
        {
            d_model / 2: "That is the square of the length.",
            math.sqrt(d_model): "Each pair adds 1, not each column.",
        },
    )


def rope_score(sheet: Sheet) -> Problem:
    size, offset = sheet.pos, sheet.offset
    score = float(rope.rotate([size, 0], 100 + offset) @ rope.rotate([0, 1], 100))
    return Problem(
        "RoPE turns a pair of columns anticlockwise by 1 radian per position. The query "
        f"({size}, 0) is at position {100 + offset}, and the key (0, 1) is at position 100. What "
        "is their dot product after both are turned?",
        score,
        f"Only the offset matters: it is {size} × sin {offset}.",
        {
            -score: "The query is turned further than the key, not less far.",
            size * math.sin(100 + offset): "Turn the key too.",
            size * math.sin(math.radians(offset)): DEGREES,
        },
    )


def stretched(sheet: Sheet) -> Problem:
    gap, factor = 10 * sheet.pos, sheet.offset
    angle = gap * stretching.linear(4, factor=factor, base=sheet.base)[1]
    return Problem(
        f"A RoPE head has 4 columns and base {sheet.base:,}, and is stretched linearly by a factor "
        f"of {factor}. How many radians does pair 1 turn in {gap} tokens? Pairs count from 0.",
        angle,
        f"Pair 1 turned 1/√{sheet.base:,} radians a token, and is now {factor} times slower.",
        {
            angle * factor: "That is before stretching.",
            angle * factor**2: "Stretching makes the hands slower, not faster.",
        },
    )


def penalty(sheet: Sheet) -> Problem:
    head, distance = sheet.offset - 2, 20 * sheet.pos
    amount = distance * alibi.slopes(8)[head]
    return Problem(
        f"An ALiBi layer has 8 heads, counted from 0. How much does head {head} take off the score "
        f"of a key that is {distance} tokens back?",
        amount,
        "The slopes are 1/2, 1/4, 1/8 and so on. Multiply the head's slope by the distance.",
        {2 * amount: "Head 0 has slope 1/2.", -amount: "That is what it adds. Give the size."},
    )


def table_size(sheet: Sheet) -> Problem:
    last, d_model = 128 * sheet.pos - 1, 64 * sheet.offset
    return Problem(
        f"A model with d_model {d_model} learns its table of positions, and can read positions 0 "
        f"to {last:,}. How many numbers are in the table? Type the digits alone.",
        (last + 1) * d_model,
        "It has one row for each position, and each row has d_model numbers.",
        {last * d_model: "Position 0 has a row too."},
    )


def patch_below(sheet: Sheet) -> Problem:
    width, row, column = 10 + sheet.offset, sheet.pos, sheet.offset
    number = row * width + column
    return Problem(
        f"An image is cut into {width} × {width} patches, numbered from 0 in reading order. Which "
        f"number has the patch that touches patch {number} from below?",
        number + width,
        f"It is a whole row of {width} later. So a 1D encoding puts touching patches far apart.",
        {number + 1: "That is the patch to its right.", number - width: "That is the one above."},
    )


def unfinished(sheet: Sheet) -> Problem:
    n_pos, base = 16 * sheet.pos, 100 * sheet.base
    count = hands.unfinished(n_pos, 32, base=base)
    return Problem(
        f"A model with d_model 32 and base {base:,} is trained on {n_pos} tokens. How many of its "
        f"16 pairs need more than {n_pos} tokens to come full circle?",
        count,
        f"Count the i from 0 to 15 for which 2π × {base:,}^(2i/32) is more than {n_pos}.",
        {16 - count: "That is how many do finish a turn."},
    )


QUESTIONS: dict[str, Callable[[Sheet], Problem]] = {
    "Why order": outputs,
    "One cell": cell,
    "A wavelength": wavelength,
    "Similarity": dot_product,
    "Rotation": block,
    "The length of a row": row_length,
    "RoPE": rope_score,
    "Stretching": stretched,
    "ALiBi": penalty,
    "A learned table": table_size,
    "Image patches": patch_below,
    "Longer than training": unfinished,
}


def variants(n_variants: int) -> dict[str, list[Problem]]:
    """Return so many different variants of each question. They are always the same ones."""
    return {title: problems[:n_variants] for title, problems in _all_variants().items()}


@cache
def _all_variants() -> dict[str, list[Problem]]:
    sheets = [worksheet.sheet(number) for number in range(1, worksheet.N_SHEETS + 1)]
    found = {}
    for title, question in QUESTIONS.items():
        # Canvas keeps four decimals, which is too few for an answer near 0.
        usable = {p.text: _finished(p) for p in map(question, sheets) if abs(p.answer) >= 0.02}
        found[title] = list(usable.values())[:MOST_VARIANTS]
    return found


def _finished(problem: Problem) -> Problem:
    """Say what precision is wanted, and drop any mistake that could pass for the right answer."""
    text, answer, why, mistakes = problem
    apart = {
        slip: remark
        for slip, remark in mistakes.items()
        if abs(slip - answer) > marking.tolerance(answer) + marking.tolerance(slip) + 1e-4
    }
    return Problem(f"{text} (Answer: {marking.wanted(answer)}.)", answer, why, apart)
