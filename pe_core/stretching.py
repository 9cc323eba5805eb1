"""Ways to run a RoPE model past its training length, by slowing its hands.

Each returns the frequencies, (n_pairs,), to give to `rope.rotate`. They differ in which hands they
slow: a fast hand has shown the model every angle already, and a slow one has not. `factor` means
what it means in a model's config.json.
"""

import math
import re
from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from pe_core import arguments, sinusoidal, tables
from pe_core.arguments import Array


class Method(NamedTuple):
    label: str
    in_link: str  # stays as it is when the label changes


# The methods that a factor describes in full. LongRoPE needs a list of numbers, found by search.
METHODS = {
    "linear": Method("Linear", in_link="Linear"),
    "dynamic-ntk": Method("Dynamic NTK", in_link="Dynamic NTK"),
    "yarn": Method("YaRN", in_link="YaRN"),
    "llama3": Method("Llama 3", in_link="Llama 3"),
}


def linear(d_head: int, *, factor: float, base: float = 10_000) -> Array:
    """Slow every hand alike: position interpolation (Chen et al. 2023).

    >>> linear(4, factor=2, base=100).tolist()
    [0.5, 0.05]
    """
    _check(d_head, factor)
    return sinusoidal.frequencies(d_head, base=base) / factor


def ntk(d_head: int, *, factor: float, base: float = 10_000) -> Array:
    """Raise the base: the slowest hand is slowed by `factor`, and the fastest keeps its speed.

        new base = base * factor ** (d_head / (d_head - 2))

    >>> ntk(4, factor=2, base=100).round(6).tolist()
    [1.0, 0.05]
    """
    _check(d_head, factor)
    # The new base's frequencies, written so that a single pair needs no special case.
    return sinusoidal.frequencies(d_head, base=base) / factor ** np.linspace(0, 1, d_head // 2)


def dynamic_ntk(
    d_head: int, *, length: float, trained_length: int, factor: float = 1, base: float = 10_000
) -> Array:
    """Raise the base, as `ntk` does, by more and more as the text outgrows training.

        slowing = factor * (length / trained_length - 1) + 1       of the slowest hand

    So at 8 times the training length, factor 1 slows that hand 8 times, and factor 8, 57 times.

    >>> dynamic_ntk(4, length=128, trained_length=64, base=100).round(6).tolist()
    [1.0, 0.05]
    """
    _check(d_head, factor, trained_length)
    arguments.positive("length", length)
    slowing = factor * max(length / trained_length - 1, 0) + 1
    return ntk(d_head, factor=slowing, base=base)


def yarn(
    d_head: int,
    *,
    factor: float,
    trained_length: int,
    base: float = 10_000,
    fast_turns: float = 32,
    slow_turns: float = 1,
    whole_pairs: bool = True,
) -> Array:
    """Keep hands that turned 32 times in training, and slow those that did not turn once.

    YaRN (Peng et al. 2023). As in the authors' code, the ramp between is straight in the pair's
    index, and its ends are rounded outwards to `whole_pairs`. See also `yarn_gain`.

    >>> yarn(4, factor=2, trained_length=64, base=10_000).tolist()
    [1.0, 0.005]
    """
    _check(d_head, factor, trained_length)
    _check_turns(fast_turns, slow_turns)
    frequency = sinusoidal.frequencies(d_head, base=base)
    if base <= 1:
        arguments.refuse("base", base, "above 1, so that later pairs are slower")

    def pair_that_turns(times: float) -> float:
        return d_head / 2 * math.log(trained_length / (2 * math.pi * times), base)

    start, end = pair_that_turns(fast_turns), pair_that_turns(slow_turns)
    if whole_pairs:
        start, end = math.floor(start), math.ceil(end)
    start, end = max(start, 0), min(end, d_head - 1)
    ramp = (np.arange(d_head // 2) - start) / max(end - start, 0.001)
    return _slow(frequency, factor, share=ramp)


def llama3(
    d_head: int,
    *,
    factor: float,
    trained_length: int,
    base: float = 10_000,
    fast_turns: float = 4,
    slow_turns: float = 1,
) -> Array:
    """Keep hands that turned 4 times in training, and slow those that did not turn once.

    Llama 3.1's rule. The ramp between is straight in the number of turns.

    >>> llama3(4, factor=2, trained_length=64, base=10_000).tolist()
    [1.0, 0.005]
    """
    _check(d_head, factor, trained_length)
    _check_turns(fast_turns, slow_turns)
    turns = trained_length / sinusoidal.wavelengths(d_head, base=base)
    ramp = (fast_turns - turns) / max(fast_turns - slow_turns, 1e-9)  # a step, if the two are equal
    return _slow(sinusoidal.frequencies(d_head, base=base), factor, share=ramp)


def longrope(
    d_head: int,
    *,
    short_factors: ArrayLike,
    long_factors: ArrayLike,
    length: float,
    trained_length: int,
    base: float = 10_000,
) -> Array:
    """Slow each hand by its own factor, from one list inside training and another past it.

    LongRoPE (Ding et al. 2024), whose authors find the lists by search. See also `longrope_gain`.

    >>> lists = {"short_factors": [1, 1], "long_factors": [1, 4]}
    >>> longrope(4, **lists, length=65, trained_length=64, base=100).tolist()
    [1.0, 0.025]
    """
    _check(d_head, trained_length=trained_length)
    arguments.positive("length", length)
    short = _one_for_each_pair("short_factors", short_factors, d_head)
    long = _one_for_each_pair("long_factors", long_factors, d_head)
    return sinusoidal.frequencies(d_head, base=base) / (long if length > trained_length else short)


def frequencies(
    method: str,
    d_head: int,
    *,
    factor: float,
    trained_length: int,
    base: float = 10_000,
    length: float | None = None,
) -> Array:
    """Return the frequencies of a config that names this method and factor.

    Dynamic NTK alone depends on the text's `length`, by default `factor * trained_length`.

    >>> [frequencies(m, 4, factor=4, trained_length=64)[0].item() for m in METHODS]
    [0.25, 1.0, 1.0, 1.0]
    """
    arguments.one_of("method", method, METHODS)
    _check(d_head, factor, trained_length)
    length = factor * trained_length if length is None else length
    arguments.positive("length", length)
    if method == "linear":
        return linear(d_head, factor=factor, base=base)
    if method == "dynamic-ntk":
        return dynamic_ntk(
            d_head, length=length, trained_length=trained_length, factor=factor, base=base
        )
    by_turns = yarn if method == "yarn" else llama3
    return by_turns(d_head, factor=factor, trained_length=trained_length, base=base)


def gain(method: str, *, factor: float) -> float:
    """Return what a method multiplies queries and keys by, which a config calls attention_factor.

    Scores grow by its square, which keeps attention sharp over more keys.

    >>> round(gain("yarn", factor=16), 3), gain("linear", factor=16)
    (1.277, 1.0)
    """
    arguments.one_of("method", method, METHODS)
    _check_factor(factor)
    return yarn_gain(factor) if method == "yarn" else 1.0


def yarn_gain(factor: float, *, strength: float = 1) -> float:
    """Return YaRN's gain: 0.1 * strength * ln(factor) + 1. A config calls the strength mscale.

    >>> round(yarn_gain(40, strength=0.707), 3)
    1.261
    """
    _check_factor(factor)
    arguments.positive("strength", strength)
    return 0.1 * strength * math.log(factor) + 1


def longrope_gain(factor: float, *, trained_length: int) -> float:
    """Return LongRoPE's gain: sqrt(1 + ln(factor) / ln(trained_length)).

    >>> round(longrope_gain(32, trained_length=4096), 3)
    1.19
    """
    _check_factor(factor)
    arguments.whole("trained_length", trained_length, least=2)
    return math.sqrt(1 + math.log(factor, trained_length))


def export(title: str, rule: Callable[..., Array], *args: Any, **options: Any) -> tables.Table:
    """Return the frequencies `rule(*args, **options)` to take away, with that call as their code.

    >>> print(export("Frequencies, stretched twice", linear, 4, factor=2).code)
    from pe_core import stretching
    table = stretching.linear(4, factor=2)  # radians per token, for each pair
    """
    module = rule.__module__.removeprefix("pe_core.")
    written = [repr(np.asarray(value).tolist()) for value in args]
    written += [f"{name}={np.asarray(value).tolist()!r}" for name, value in options.items()]
    call = f"{module}.{rule.__name__}({', '.join(written)})"
    code = f"from pe_core import {module}\ntable = {call}  # radians per token, for each pair"
    filename = re.sub(r"\W+", "_", title.lower().replace(",", "").removeprefix("the "))
    return tables.of(rule(*args, **options), title, code, filename)


def _slow(frequency: Array, factor: float, *, share: Array) -> Array:
    """Blend each hand from its own speed (share 0) to `factor` times slower (share 1)."""
    share = share.clip(0, 1)
    return (1 - share) * frequency + share * frequency / factor


def _check(d_head: int, factor: float = 1, trained_length: int = 1) -> None:
    arguments.even("d_head", d_head)
    arguments.whole("trained_length", trained_length)
    _check_factor(factor)


def _check_factor(factor: float) -> None:
    arguments.positive("factor", factor)
    if factor < 1:
        arguments.refuse("factor", factor, "at least 1")


def _check_turns(fast_turns: float, slow_turns: float) -> None:
    arguments.positive("fast_turns", fast_turns)
    arguments.positive("slow_turns", slow_turns)
    if fast_turns < slow_turns:
        arguments.refuse("fast_turns", fast_turns, f"at least slow_turns, {slow_turns}")


def _one_for_each_pair(name: str, factors: ArrayLike, d_head: int) -> Array:
    array = arguments.finite(name, factors)
    if array.shape != (d_head // 2,) or array.min() <= 0:
        arguments.refuse(name, factors, f"{d_head // 2} numbers above 0, one for each pair")
    return array
