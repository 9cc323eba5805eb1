"""Name measured RoPE frequencies whose slow pairs were slowed, by the rules of `stretching`."""

from collections.abc import Callable, Iterator
from functools import partial

import numpy as np

from pe_core import sinusoidal, stretching
from pe_core.arguments import Array
from pe_core.check.measuring import spans
from pe_core.check.measuring.spans import Span
from pe_core.check.reading.intent import Ladder

NEVER_STRETCHED = 0.1  # radians per token: trained on 2,048 tokens, faster pairs are left alone
LENGTHS = (
    *(2**power for power in (12, 13, 15, 11, 14, 16, 17, 18, 10, 9, 8, 7, 6, 19, 20)),
    *(3 * 2**power for power in range(8, 17)),
    *(digit * 10**power for power in (3, 4, 5) for digit in (1, 2, 3, 4, 5, 8)),
)
SURE = 1.001  # a factor measured within this ratio is taken as exact
MOST_SLOWED = 1e4  # no config has a larger factor
STEP_PAIRS, STEP_FACTOR = 16, 8  # with so many pairs, a config's ramp has some on it below this
Rule = Callable[..., Array]  # takes `factor`


def name(low: Array, high: Array, base: float, d_head: int) -> Ladder | None:
    """Return the stretching that puts each pair's frequency between `low` and `high`."""
    plain = sinusoidal.frequencies(d_head, base=base)[: len(low)]
    least, most = 1 - high / plain, 1 - low / plain  # how much of its speed each pair has lost
    if base <= 1 or (most < 0).any() or not (least > 0).any():
        return None
    if (np.maximum.accumulate(least) > most + 1e-6).any():
        return None  # under every rule, a slower pair loses at least as much
    found = []
    for method, length, rule in _rules(base, d_head, least, most):
        # Every rule takes off share * (1 - 1 / factor), so factor 2 shows the shares.
        share = 2 * (1 - rule(factor=2)[: len(low)] / plain)
        ramp = share > 1e-12
        if not ramp.any() or ramp[0] or (least[~ramp] > 0).any():
            continue
        kept = Span(1 - (most[ramp] / share[ramp]).min(), 1 - (least[ramp] / share[ramp]).max())
        if max(kept.low, 1 / MOST_SLOWED) <= kept.high < 1:
            factors = Span(max(kept.low, 1 / MOST_SLOWED), kept.high).inverse()
            factor, digits = spans.roundest(factors)
            usual = [each for each in 2.0 ** np.arange(1, 8) if factors.holds(each)]
            factor, digits = (float(usual[0]), 0) if usual else (factor, digits)
            frequencies = rule(factor=factor)[: len(low)]
            unsure = factors.high > SURE * factors.low or digits > 2
            margin = share * (kept.high - kept.low) * plain / frequencies if unsure else None
            # A small step, with no pair on a ramp, is more like a slip than like any config.
            is_small = len(low) >= STEP_PAIRS and factor < STEP_FACTOR
            is_usual = digits <= 2 and not (is_small and (share[ramp] > 1 - 1e-9).all())
            stretch = Ladder(base, frequencies, method, factor, margin, is_usual)
            found.append(((length is None, digits), stretch))
    return min(found, key=lambda each: each[0])[1] if found else None


def _rules(
    base: float, d_head: int, least: Array, most: Array
) -> Iterator[tuple[str, int | None, Rule]]:
    yarn = partial(stretching.yarn, d_head, base=base)
    llama3 = partial(stretching.llama3, d_head, base=base)
    for length in LENGTHS:
        yield "yarn", length, partial(yarn, trained_length=length)
        yield "llama3", length, partial(llama3, trained_length=length)
        yield "yarn", length, partial(yarn, trained_length=length, whole_pairs=False)
    yield "llama3", 8192, partial(llama3, trained_length=8192, fast_turns=1)  # Llama 4
    yield "yarn", 4096, partial(yarn, trained_length=4096, fast_turns=1)  # Kimi K2

    # With other settings, the ramp itself is measured. YaRN's is straight in the pair's index.
    turns = 1 / sinusoidal.wavelengths(d_head, base=base)[: len(least)]
    first = int((least > 0).argmax())
    for end in turns[first + 2 :][:128] if first else ():
        ends = {"fast_turns": turns[first - 1], "slow_turns": end}
        yield "yarn", None, partial(yarn, trained_length=1, whole_pairs=False, **ends)
    # Llama 3's is straight in the number of turns.
    between = np.flatnonzero((least > 0) & (most < least[-1]))
    if len(between) > 2:
        share = (least + most)[between] / (least + most)[-1]
        slope, fast = np.polynomial.polynomial.polyfit(share, turns[between], 1, full=True)[0][::-1]
        if 0 < fast + slope < fast:
            ends = {"fast_turns": fast, "slow_turns": fast + slope}
            yield "llama3", None, partial(llama3, trained_length=1, **ends)
