"""From a config's `rope_scaling` or `rope_parameters` to the arguments of a `stretching` rule."""

import re
from reprlib import repr as quoted

from pe_core import arguments, sinusoidal, stretching
from pe_core.configs.families import Family
from pe_core.configs.model import Stretch
from pe_core.configs.settings import Settings

NONE = Stretch("", sinusoidal.frequencies, {})
LABELS = {name: method.label for name, method in stretching.METHODS.items()}
MOST = 1e6  # the largest factor


def stretch(rope: Settings, config: Settings, family: Family) -> Stretch | None:
    """Return the stretching that `rope`, one block of the config, asks for. None if not known."""
    kind = rope.of_type("rope_type", str)
    if kind in ("su", "yarn") and "long_factor" in rope.given:  # Phi-3's early names for it
        kind = "longrope"
    if kind == "dynamic" and "alpha" in family.tried and rope.given.get("alpha"):
        kind = "alpha"
    if kind not in READERS:
        rope.warnings.append(f"The scaling {quoted(kind)} is not understood.")
        return None
    found = READERS[kind](rope, config)
    if rope.stated("mrope_section") or rope.stated("xdrope_section"):
        rope.notes.append("In images, the pairs are shared between time, row and column.")
    if rope.stated("llama_4_scaling_beta"):
        rope.notes.append("Queries also grow slowly with their position, which is not shown.")
    rope.read |= {"mrope_interleaved", "interleaved", "finetuned", "max_position_embeddings"}
    rope.report(rope.unread(re.compile("")), is_decisive=config.has_own_code)
    if "frequencies" in family.unsettled.get(kind or "default", ()):
        rope.warnings.append(f"This model type has its own form of the scaling {quoted(kind)}.")
        return None
    return found


def _trained_length(rope: Settings, config: Settings) -> int:
    name = "original_max_position_embeddings"
    inside = rope.stated(name)
    if config.get(name):  # Phi-3 keeps it outside, and transformers lets that one win
        if inside not in (None, config.get(name)):
            config.warnings.append(f"{name} is given twice. As in transformers, the outer wins.")
        return config.whole(name)
    if inside is None:
        config.notes.append(f"{name} is left out, so it is max_position_embeddings.")
    return config.whole("max_position_embeddings") if inside is None else rope.whole(name)


def _factor(rope: Settings, config: Settings, trained: int) -> float:
    if rope.stated("factor") is None:
        return max(config.whole("max_position_embeddings") / trained, 1)
    return rope.number("factor", most=MOST)


def _linear(rope: Settings, _config: Settings) -> Stretch:
    factor = rope.number("factor", most=MOST)
    return Stretch(LABELS["linear"], stretching.linear, {"factor": factor}, factor=factor)


def _dynamic(rope: Settings, config: Settings) -> Stretch:
    factor, trained = rope.number("factor", most=MOST), config.whole("max_position_embeddings")
    options = {"factor": factor, "trained_length": trained}
    return Stretch(
        LABELS["dynamic-ntk"], stretching.dynamic_ntk, options, (1.0, 1.0), factor, trained
    )


def _alpha(rope: Settings, _config: Settings) -> Stretch:
    """Hunyuan's "dynamic" scaling with an `alpha` raises the base once, for every length."""
    rope.read |= {"factor", "beta_fast", "beta_slow", "mscale", "mscale_all_dim"}  # left unused
    return Stretch("NTK", stretching.ntk, {"factor": rope.number("alpha", most=MOST)})


def _yarn(rope: Settings, config: Settings) -> Stretch:
    trained = _trained_length(rope, config)
    factor = _factor(rope, config, trained)
    options = {
        "factor": factor,
        "trained_length": trained,
        "fast_turns": rope.number("beta_fast", 32),
        "slow_turns": rope.number("beta_slow", 1),
        "whole_pairs": rope.of_type("truncate", bool) is not False,
    }
    gain = stretching.yarn_gain(factor)
    if all([rope.stated("mscale"), rope.stated("mscale_all_dim")]):
        turned = stretching.yarn_gain(factor, strength=rope.number("mscale"))
        whole = stretching.yarn_gain(factor, strength=rope.number("mscale_all_dim"))
        gain = turned / whole
        if config.get("qk_rope_head_dim"):
            rope.notes.append(f"mscale_all_dim also multiplies every score by {whole**2:.3g}.")
    gain = rope.number("attention_factor", gain)
    return Stretch(LABELS["yarn"], stretching.yarn, options, (gain, gain), factor, trained)


def _llama3(rope: Settings, config: Settings) -> Stretch:
    factor, trained = rope.number("factor", most=MOST), _trained_length(rope, config)
    options = {
        "factor": factor,
        "trained_length": trained,
        "fast_turns": rope.number("high_freq_factor"),
        "slow_turns": rope.number("low_freq_factor"),
    }
    return Stretch(LABELS["llama3"], stretching.llama3, options, (1.0, 1.0), factor, trained)


def _longrope(rope: Settings, config: Settings) -> Stretch:
    trained = _trained_length(rope, config)
    factor = _factor(rope, config, trained)
    options = {
        "short_factors": _factors(rope, "short_factor"),
        "long_factors": _factors(rope, "long_factor"),
        "trained_length": trained,
    }
    gain = rope.number("attention_factor", stretching.longrope_gain(factor, trained_length=trained))
    gains = (gain, gain)
    if config.get("model_type") == "phimoe":
        gains = (rope.number("short_mscale"), rope.number("long_mscale"))
        rope.warnings.append("This follows the config: transformers ignores its long_factor.")
    return Stretch("LongRoPE", stretching.longrope, options, gains, factor, trained)


def _factors(rope: Settings, name: str) -> list[float]:
    factors = rope.of_type(name, list)
    if not factors or not all(type(f) in (int, float) and 1e-6 <= f <= MOST for f in factors):
        arguments.refuse(name, factors, f"a list of numbers from 1e-06 to {MOST:g}")
    return factors


READERS = {
    **dict.fromkeys([None, "default", "mrope"], lambda _rope, _config: NONE),
    "linear": _linear,
    "proportional": lambda r, config: NONE if r.number("factor", 1) == 1 else _linear(r, config),
    "dynamic": _dynamic,
    "alpha": _alpha,
    "yarn": _yarn,
    "llama3": _llama3,
    "longrope": _longrope,
}
