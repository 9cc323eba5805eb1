"""Objections to the layout and the base of a reading that fits every cell."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from pe_core.check.diagnosis import Objection, number
from pe_core.check.naming import bases
from pe_core.check.naming.layouts import COSINE_FIRST
from pe_core.check.naming.readings import Reading

LARGEST_IN_USE = 1e6  # of the bases of sinusoid tables
UNMEASURED = 100  # a span of bases whose ends are this many times apart says nothing
LARGER = "check a larger table, with at least 16 rows and 32 columns, saved in float32."
# What a table that should be a sinusoid is, when it reads as one of RoPE's caches.
NOT_A_TABLE = {"sin": "sine-only", "cos": "cosine-only", COSINE_FIRST: "sine-cosine-swapped"}


def about_layout(best: Reading, rivals: list[Reading]) -> Iterator[Objection]:
    layout, meant = best.layout, best.view.meant
    if best.slip:
        yield Objection(best.slip.finding)
        return
    if layout.mistake and best.view.is_list:
        divided = "positions are divided by these numbers"
        yield Objection(layout.mistake, "The numbers grow.", divided, "check 1 over each number.")
        return
    if best.merely_grows:
        ratio = number(best.base ** -layout.exponent[layout.pair == 1][0])
        grows = f"Each pair turns {ratio} times as fast as the one before, which fits no usual base"
        yield Objection(layout.mistake, f"{grows}. Check the exponent's brackets too.")
        return
    if layout.mistake:
        yield Objection(layout.mistake)
        likely = [meant.base] if meant.base else bases.USUAL
        others = (each for each in rivals[::-1] if each.mistake != layout.mistake)
        twins = {e.mistake: e for e in others if e.base in likely and best.also(e)}
        for mistake in sorted(filter(None, twins)):
            base = number(twins[mistake].base)
            yield Objection(mistake, f"With base {base}, that gives the same numbers.")
        return
    finding = NOT_A_TABLE.get(str(layout.name)) or NOT_A_TABLE.get(layout.form)
    if finding and meant.kind == "sinusoid":
        yield Objection(finding)
    elif finding and finding != "cosine-only" and meant.kind != "rope":
        sines = finding == "sine-only"
        yield Objection(
            finding,
            "Every column is a sine." if sines else "Each pair has its cosine first.",
            "it is RoPE's sine cache" if sines else "it is RoPE's complex table, as real numbers",
            'say which it is, with kind="rope" or kind="sinusoid".',
        )


def about_base(best: Reading, rivals: list[Reading]) -> Iterator[Objection]:
    """Object to a base that was not meant, that a slip makes, or that nobody would choose."""
    if not best.places.positions.any():
        evidence = "This is position 0 alone, which nearly every mistake also gets right."
        yield Objection(None, evidence, "the later rows are right too", LARGER)
        return
    if best.mistake:
        return
    meant = best.view.meant
    for rival in (each for each in rivals if each.layout.right is best.layout):
        if rival.base == best.base and best.also(rival):
            small = "The table is too small or too coarsely rounded to rule out a mistake."
            yield Objection(rival.mistake, small, "only rounding hides it", LARGER)
            break
    form = best.layout.form, best.layout.name  # these differ only in their spacing
    right = [e for e in [best, *rivals] if (e.layout.form, e.layout.name) == form and not e.mistake]
    slips = {
        slip: rebuilt
        for each in right[::-1]
        for slip, made in each.slipped_bases().items()
        if best.also(rebuilt := replace(each, base=made, base_margin=0))
    }
    base = f"base {number(best.base)}"
    if meant.base and best.base != meant.base:
        evidence = f"The table has {base}, where {number(meant.base)} was meant."
        yield Objection(next(iter(slips), "wrong-base"), evidence)
    elif best.base in (meant.base, bases.PAPER):
        yield from _beside_a_slip(best, slips)
    elif best.span.high > UNMEASURED * best.span.low:
        yield Objection(None, "The table shows too little to measure its base.", "", LARGER)
    elif "integer-division" in slips:
        yield Objection("integer-division")
    elif slips:
        yield _made_by_a_slip(right, *next(iter(slips.items())))
    elif best.base_margin or not bases.chosen(best.span):
        corner = ' If this is part of a table, add shape="ROWSxCOLS" and corner=True.'
        yield Objection(
            "wrong-base",
            f"The waves have {base}, a number that nobody would choose.",
            "that base is meant",
            f"give the base that you meant with base=.{corner if best.base < 100 else ''}",
        )
    if best.stretch and not best.stretch.is_usual:
        evidence = f"The slow pairs are slowed {number(best.stretch.factor)} times, unusually."
        yield Objection(None, evidence, "the config says so", "compare it with the config.")


def _beside_a_slip(best: Reading, slips: dict[str, Reading]) -> Iterator[Objection]:
    """The base is the usual one, or the one meant. Would a slip give the same cells?"""
    layout, meant = best.layout, best.view.meant
    in_use = layout.spacing == "paper" or layout.name != "interleaved"  # by some library
    for slip, reading in slips.items():
        if reading.layout.spacing == layout.spacing:
            excused = bool(meant.base) and layout.pair.max() == 0  # one pair uses no base
        else:
            doubled = slip == "exponent-doubled" and layout.spacing == "endpoint"
            excused = in_use and (bool(meant.base) or not doubled)
        if not excused:
            can_say = not meant.base and in_use and reading.layout.spacing != layout.spacing
            yield Objection(
                slip,
                "At this size, right code and a known slip give the same numbers.",
                f"it has base {number(best.base)} and {layout.spacing} spacing",
                f"{LARGER[:-1]}, or give base={best.base:.0f}." if can_say else LARGER,
            )
            return


def _made_by_a_slip(right: list[Reading], slip: str, reading: Reading) -> Objection:
    base = reading.base
    evidence = f"The waves have base {number(base)}, which a known slip makes of 10,000."
    if right[0].base != base and slip != "exponent-doubled":
        base = right[0].base
        evidence = f"At this size, base {number(base)} and a known slip give the same numbers."
    settle = "give the base that you meant with base=."
    if slip != "exponent-doubled":
        return Objection(slip, evidence, f"base {number(base)} is meant", settle)
    # At tiny widths, the other spacing has a usual base with the very same frequencies.
    for each in right:
        usual = next(filter(each.span.holds, bases.COMMON), None) or bases.chosen(each.span)
        if usual and usual <= LARGEST_IN_USE:
            other = f"it has base {number(usual)} and {each.layout.spacing} spacing"
            return Objection(slip, evidence, other, settle)
    return Objection(slip, "The waves have base 100,000,000. If that is meant, give base=1e8.")


def about_rounded_angles(reading: Reading) -> list[Objection]:
    """A finished wave may be rounded to 16 bits. An angle or a frequency may not."""
    kept = reading.view.precision
    values = reading.view.values(reading.view.sample)
    is_printed = max(kept.decimal, kept.significant) >= kept.binary / 20
    if not reading.view.angles or not kept.binary or is_printed:
        return []
    if np.allclose(values, reading.values(reading.view.picks), rtol=1e-5, atol=0):
        return []
    finding = "low-precision-frequencies" if len(values) == 1 else "low-precision-positions"
    right_if = "they were rounded only to be saved"
    settle = "save them in the type that the model computes with."
    return [Objection(finding, "These numbers are rounded to 16 bits.", right_if, settle)]
