"""Name a config's scheme, and say what was filled in or assumed on the way."""

import json
from dataclasses import replace

from pe_core.configs import families, rotary
from pe_core.configs.families import FAMILIES, NEOX_NAMES, NEW_NAMES, Family
from pe_core.configs.model import Model
from pe_core.configs.settings import NESTS, Config, Settings, position_settings, quoted

POSITION_TYPES = {
    "absolute": "learned",
    "relative_key": "relative",
    "relative_key_query": "relative",
    "alibi": "alibi",
    "rotary": "rope",
    "rope": "rope",
    "nope": "none",
}
SUMMARIES = {
    "learned": "A learned table: one trained row for each position is added to the word.",
    "sinusoidal": "The sinusoid: a fixed row of sines and cosines is added to the word.",
    "alibi": "ALiBi: each head lowers a score in proportion to the distance between the words.",
    "t5": "T5's bias: each head adds a learned number to a score, chosen by the distance.",
    "relative": "Relative vectors: attention uses a learned vector for each distance.",
    "none": "No positional encoding. The model knows order by reading in one direction.",
    "unknown": "The scheme is unknown.",
}
REMARKS = {
    "whisper": "That is the decoder. The audio encoder adds a sinusoid.",
    **dict.fromkeys(["roberta", "xlm-roberta"], "Text starts at row 2, so two fewer tokens fit."),
    "mpnet": "It also adds a bias like T5's to the scores.",
}
# The other scheme that a type's config can switch on.
SWITCHES = {
    "falcon": "alibi",
    "distilbert": "sinusoidal",
    "deberta": "relative",
    "deberta-v2": "relative",
}


def describe(config: Config) -> Model:
    """Return what the model with this parsed config.json does about position.

    A setting that cannot be right raises ValueError. Anything that had to be assumed, or that is
    not understood, is in the result's `warnings`.
    """
    settings = _text_model(position_settings(config))
    name = settings.get("model_type", "")
    names = NEOX_NAMES if settings.given.keys() & NEOX_NAMES else NEW_NAMES
    family = FAMILIES.get(name, Family("unknown", partial=True, names=names))
    scheme = _scheme(settings, family)
    if name not in FAMILIES:
        what = f"The model type {quoted(name)} is not known." if name else "There is no model_type."
        settings.warnings.append(f"{what} {_assumption(scheme)}")
    elif scheme not in (family.scheme, "unknown", SWITCHES.get(name)):
        settings.warnings.append(f"transformers has no such {name}. {_assumption(scheme)}")
    elif settings.get("auto_map"):
        settings.notes.append("The model has code of its own. This is what transformers' does.")

    length = None
    if settings.get("max_position_embeddings") is not None:
        length = settings.whole("max_position_embeddings")
    model = Model(name, scheme, SUMMARIES.get(scheme, ""), (), length, length)
    assumed = scheme == "rope" and family.scheme != "rope"
    if assumed:
        settings.defaults = {family.names[0]: 10_000}
    if scheme == "rope":
        model = _with_rope(model, settings, family)
    if scheme in ("rope", family.scheme):  # a config that switches RoPE off keeps its settings
        settings.report_unread()
    if name in REMARKS:
        settings.notes.append(REMARKS[name])
    _report_defaults(settings, known=not assumed)
    notes, warnings = (tuple(dict.fromkeys(each)) for each in (settings.notes, settings.warnings))
    return replace(model, notes=notes, warnings=warnings)


def _text_model(config: Config) -> Settings:
    """Return the settings of the innermost text model, over its type's defaults."""
    name, notes = "", []
    while True:
        name = families.text_type(Settings(config, {}).of_type("model_type", str) or name)
        nest = next((nest for nest in NESTS if nest in config), None)
        if nest is None:
            break
        config = config[nest]
        notes.append(f"This is the text model, from {nest}. Other parts may differ.")
    settings = Settings({**config, "model_type": name}, families.defaults().get(name, {}))
    settings.notes += notes
    return settings


def _scheme(settings: Settings, family: Family) -> str:
    named = settings.of_type("position_embedding_type", str)
    if named is not None and named not in POSITION_TYPES:
        settings.warnings.append(f"The position_embedding_type {quoted(named)} is not understood.")
        return "unknown"
    settings.read |= {"alibi_bias_max", "alibi_impl", "offset_alibi"}
    if family.scheme == "rope":
        settings.read.add("rotary")  # GPT-J's published config has it, and no code reads it
    if settings.stated("alibi"):
        return "alibi"
    if settings.stated("rope"):  # MPT's switch
        return "rope"
    if settings.stated("sinusoidal_pos_embds"):
        return "sinusoidal"
    if settings.stated("relative_attention"):
        return "relative"
    if family.scheme == "rope":  # their configs may carry BERT's setting, which no code reads
        return "rope"
    if family.scheme == "alibi" and settings.stated("alibi") is False:
        settings.warnings.append(
            "alibi is false, but transformers' code for this type ignores that."
        )
    if named is not None:
        return POSITION_TYPES[named]
    if family.scheme != "unknown":
        return family.scheme
    if any(value and ("rope" in key or "rotary" in key) for key, value in settings.given.items()):
        return "rope"
    return "t5" if settings.stated("relative_attention_num_buckets") else "unknown"


def _assumption(scheme: str) -> str:
    if scheme == "unknown":
        return "No setting names a scheme, so only the model's code can tell."
    if scheme == "rope":
        return "Its settings name RoPE. Llama's way is assumed, and that includes the pairing."
    return "The scheme is assumed from the names of its settings."


def _with_rope(model: Model, settings: Settings, family: Family) -> Model:
    groups = rotary.groups(settings, family)
    if not groups:
        return replace(model, scheme="none", summary=SUMMARIES["none"])
    n_layers, n_turning = settings.whole("num_hidden_layers"), sum(len(g.layers) for g in groups)
    where = "every layer" if n_turning == n_layers else f"{n_turning} of its {n_layers} layers"
    summary = f"RoPE: queries and keys are turned in {where}."
    model = replace(model, summary=summary, groups=groups)

    stretch = max((group.stretch for group in groups), key=lambda each: each.factor)
    if stretch.factor == 1:
        return model
    trained, advertised = stretch.trained_length, model.advertised_length
    if trained is None:
        settings.notes.append("With linear stretching, a config does not give the training length.")
    elif advertised is None or advertised <= trained:
        advertised = round(trained * stretch.factor)
        settings.notes.append("The advertised length is taken as the factor times the trained one.")
    return replace(model, trained_length=trained, advertised_length=advertised)


def _report_defaults(settings: Settings, *, known: bool) -> None:
    filled = ", ".join(
        name if isinstance(value, dict) else f"{name} = {json.dumps(value)}"
        for name, value in settings.filled.items()
    )
    if filled and known:
        settings.notes.append(f"Left out, so taken from transformers' defaults: {filled}.")
    elif filled:
        settings.warnings.append(f"Left out, so assumed: {filled}.")
