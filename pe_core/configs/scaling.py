"""From a config's `rope_scaling` or `rope_parameters` to the arguments of a `stretching` rule."""

from reprlib import repr as quoted

from pe_core import arguments, stretching
from pe_core.configs.families import Family
from pe_core.configs.model import Stretch
from pe_core.configs.settings import LENGTH, Settings

LABELS = {name: method.label for name, method in stretching.METHODS.items()}
MOST = 1e6  # the largest factor


def stretch(rope: Settings, config: Settings, family: Family) -> Stretch | None:
    """Return the stretching that `rope`, one block of the config, asks for. None if not known."""
    kind = rope.of_type("rope_type", str)
    if kind in ("su", "yarn") and "long_factor" in rope.given:  # Phi-3's early names for it
        kind = "longrope"
    match kind:
        case None | "default" | "mrope":
            found = Stretch()
        case "proportional" if rope.number("factor", 1) == 1:
            found = Stretch()
        case "linear" | "proportional":
            found = Stretch(LABELS["linear"], stretching.linear, rope.number("factor", most=MOST))
        case "dynamic" if "alpha" in family.tried and rope.given.get("alpha"):
            # Hunyuan raises the base once, for every length, and leaves these settings unused.
            rope.read |= {"factor", "beta_fast", "beta_slow", "mscale", "mscale_all_dim"}
            kind, options = "alpha", {"factor": rope.number("alpha", most=MOST)}
            found = Stretch("NTK", stretching.ntk, options=options)
        case "dynamic":
            factor, trained = rope.number("factor", most=MOST), config.whole(LENGTH)
            found = Stretch(LABELS["dynamic-ntk"], stretching.dynamic_ntk, factor, trained)
        case "llama3":
            factor, trained = rope.number("factor", most=MOST), _trained_length(rope, config)
            fast, slow = rope.number("high_freq_factor"), rope.number("low_freq_factor")
            options = {"fast_turns": fast, "slow_turns": slow}
            found = Stretch(LABELS["llama3"], stretching.llama3, factor, trained, options)
        case "yarn":
            found = _yarn(rope, config)
        case "longrope":
            found = _longrope(rope, config)
        case _:
            rope.warnings.append(f"The scaling {quoted(kind)} is not understood.")
            return None
    if rope.stated("mrope_section") or rope.stated("xdrope_section"):
        rope.notes.append("In images, the pairs are shared between time, row and column.")
    if rope.stated("llama_4_scaling_beta"):
        rope.notes.append("Queries also grow slowly with their position, which is not shown.")
    rope.read |= {"mrope_interleaved", "interleaved", "finetuned", LENGTH}
    rope.report(rope.unread(pattern=""), is_decisive=config.has_own_code)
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
        config.notes.append(f"{name} is left out, so it is {LENGTH}.")
    return config.whole(LENGTH) if inside is None else rope.whole(name)


def _factor(rope: Settings, config: Settings, trained: int) -> float:
    if rope.stated("factor") is None:
        return max(config.whole(LENGTH) / trained, 1)
    return rope.number("factor", most=MOST)


def _yarn(rope: Settings, config: Settings) -> Stretch:
    trained = _trained_length(rope, config)
    factor = _factor(rope, config, trained)
    options = {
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
    return Stretch(LABELS["yarn"], stretching.yarn, factor, trained, options, (gain, gain))


def _longrope(rope: Settings, config: Settings) -> Stretch:
    trained = _trained_length(rope, config)
    factor, options = _factor(rope, config, trained), {}
    for name in ("short_factor", "long_factor"):
        options[f"{name}s"] = factors = rope.of_type(name, list)
        if not factors or not all(type(f) in (int, float) and 1e-6 <= f <= MOST for f in factors):
            arguments.refuse(name, factors, f"a list of numbers from 1e-06 to {MOST:g}")
    gain = rope.number("attention_factor", stretching.longrope_gain(factor, trained_length=trained))
    gains = (gain, gain)
    if config.get("model_type") == "phimoe":
        gains = (rope.number("short_mscale"), rope.number("long_mscale"))
        rope.warnings.append("This follows the config: transformers ignores its long_factor.")
    return Stretch("LongRoPE", stretching.longrope, factor, trained, options, gains)
