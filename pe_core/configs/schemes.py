"""Name a config's scheme, and say what was filled in on the way, and what is not known."""

import re
from dataclasses import replace
from reprlib import repr as quoted
from typing import Any

from pe_core.configs import families, layers, rotary
from pe_core.configs.families import Family, Kind
from pe_core.configs.model import Model, Rope, Stretch
from pe_core.configs.settings import LENGTH, NESTS, Config, Settings, position_settings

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
    "relative": "Relative vectors: attention uses a vector for each distance.",
    "none": "No positional encoding. The model knows order by reading in one direction.",
    "unknown": "The scheme is not known.",
}
REMARKS = {
    "whisper": "That is the decoder. The audio encoder adds a sinusoid.",
    "llama": "That pairing is for Hugging Face's weights. Meta's own for Llama are interleaved.",
    "mpnet": "It also adds a bias like T5's to the scores.",
}
# These count on from the padding id, as RoBERTa does. A test runs each of them.
FROM_ROW_2 = (
    *("roberta", "roberta-prelayernorm", "xlm-roberta", "xlm-roberta-xl", "camembert", "xmod"),
    *("mpnet", "longformer", "luke", "ibert", "esm", "data2vec-text", "altclip_text_model"),
    *("bridgetower_text_model", "clap_text_model"),
)
SWITCHED_ON = {"alibi": "alibi", "rope": "rope", "relative_attention": "relative"}
SWITCHED_ON |= dict.fromkeys(["sinusoidal_pos_embds", "sinusoidal_embeddings"], "sinusoidal")
# The other scheme that a type's config can switch on.
SWITCHES = {
    **dict.fromkeys(["distilbert", "flaubert", "xlm"], "sinusoidal"),
    **dict.fromkeys(["deberta", "deberta-v2"], "relative"),
}
FACTS = {
    "layers": "which layers turn",
    "pairing": "the pairing",
    "frequencies": "the frequencies",
    "windows": "the layers' windows",
    "head": "the width of a head",
}


def describe(config: Config) -> Model:
    """Return what the model with this parsed config.json does about position.

    A setting that cannot be right raises ValueError. What the config and a known type do not
    settle is None, and the result's `warnings` say why.
    """
    settings = _text_model(position_settings(config))
    name = settings.given["model_type"]
    return of_family(settings, families.find(name, settings.given))


def of_family(settings: Settings, family: Family | None) -> Model:
    """Return what a model of this family does with these settings."""
    name = settings.get("model_type", "")
    settings.defaults = family.defaults if family else {}
    scheme = _scheme(settings, family)
    if family is None:
        what = f"The model type {quoted(name)} is not known" if name else "There is no model_type"
        settings.warnings.append(f"{what}, so only the model's code can tell what it does.")
    elif scheme not in (family.scheme, "unknown", SWITCHES.get(name)):
        settings.warnings.append(
            f"The settings name the scheme {quoted(scheme)}, which {name} in transformers does "
            "not have, so only the model's own code can tell what it does."
        )
        family, settings.defaults = None, {}
    elif settings.get("auto_map"):
        settings.notes.append("The model has code of its own. This is what transformers' does.")

    settings.has_own_code = family is None or bool(settings.get("auto_map"))
    length = None if settings.get(LENGTH) is None else settings.whole(LENGTH)
    model = Model(name, scheme, SUMMARIES.get(scheme, ""), (), length, length)
    if scheme == "rope":
        model = _with_rope(model, settings, family) if family else _named_rope(model, settings)
    elif family is None and scheme != "unknown":
        summary = f"Its settings name this scheme, but its code is not known. {model.summary}"
        model = replace(model, summary=summary)
    elif family and (unused := ", ".join(map(quoted, settings.unread()))):
        settings.notes.append(f"transformers uses no RoPE here, whatever these say: {unused}.")
    if name in FROM_ROW_2 and scheme == "learned":
        settings.notes.append("Text starts at row 2, so two fewer tokens fit, if padding is id 1.")
    if name in REMARKS:
        settings.notes.append(REMARKS[name])
    if filled := ", ".join(settings.filled):
        settings.notes.append(f"Left out, so taken from transformers' defaults: {filled}.")
    notes, warnings = (tuple(dict.fromkeys(each)) for each in (settings.notes, settings.warnings))
    return replace(model, notes=notes, warnings=warnings)


def _text_model(config: Config) -> Settings:
    """Return the settings of the innermost text model."""
    name, notes = Settings(config).of_type("model_type", str) or "", []
    while nest := next((nest for nest in NESTS if nest in config), None):
        config = config[nest]
        inner = Settings(config).of_type("model_type", str)
        name = families.text_type(name, inner, is_nested=True)
        notes.append(f"This is the text model, from {nest}. Other parts may differ.")
    name = families.text_type(name, None, is_nested=False)
    settings = Settings({**config, "model_type": name})
    settings.notes += notes
    return settings


def _scheme(settings: Settings, family: Family | None) -> str:
    settings.read |= {"alibi_bias_max", "alibi_impl", "offset_alibi", "rotary"}
    named = settings.of_type("position_embedding_type", str)
    if family and (family.scheme == "rope" or "position_embedding_type" in family.tried):
        return family.scheme  # measured with its switches, and its code reads no others
    if named is not None and named not in POSITION_TYPES:
        settings.warnings.append(f"The position_embedding_type {quoted(named)} is not understood.")
        return "unknown"
    if switch := next(filter(settings.stated, SWITCHED_ON), None):
        return SWITCHED_ON[switch]
    if family and family.scheme == "alibi" and settings.stated("alibi") is False:
        settings.warnings.append("alibi is false, but transformers ignores that in this type.")
    if named is not None:
        return POSITION_TYPES[named]
    if family:
        return family.scheme
    if any(value and re.search("rope|rotary", key) for key, value in settings.given.items()):
        return "rope"
    return "t5" if settings.stated("relative_attention_num_buckets") else "unknown"


def _named_rope(model: Model, settings: Settings) -> Model:
    """Describe the RoPE that the settings of an unknown type name, with their usual meanings."""
    given = settings.given
    usual = Kind(
        head="qk_nope_head_dim" if given.get("qk_rope_head_dim") else "head_dim",
        width="qk_rope_head_dim" if given.get("qk_rope_head_dim") else "rotary_dim",
        partial=True,
        shares=("partial_rotary_factor", "rotary_pct"),
        bases=("rope_theta", "rotary_emb_base"),
    )
    blocks = given.get("rope_parameters")
    names = [n for n in blocks if isinstance(blocks[n], dict)] if isinstance(blocks, dict) else []
    kinds = {name: usual._replace(block=name) for name in names[: rotary.MOST_ROPES]}
    family = Family(pairing=None, kinds=kinds or {"": usual})
    settings.unknown |= {"layers", "pairing", "windows", "head"}
    try:
        groups = rotary.groups(settings, family, [None])
    except ValueError as error:  # its own code may give a setting another meaning
        settings.warnings.append(str(error))
        groups = ()
    other_heads = settings.unread("(global|swa|local)_head_dim")
    settings.report(settings.unread() + other_heads, is_decisive=True)
    return _summed_up(model, settings, groups, "Its settings name RoPE, and are read as usual.")


def _with_rope(model: Model, settings: Settings, family: Family) -> Model:
    _find_unsettled(settings, family)
    kinds = layers.kinds(settings, family)
    groups = rotary.groups(settings, family, kinds)
    if not groups and "layers" not in settings.unknown:
        return replace(model, scheme="none", summary=SUMMARIES["none"])
    # An indexer only chooses the keys that attention reads, with a RoPE of its own.
    settings.read |= {*family.tried, "indexer_rope_interleave"}
    settings.read |= {*kind.bases for kind in family.kinds.values()}
    if settings.given.get("rope_interleave") == (family.pairing == "interleaved"):
        settings.read.add("rope_interleave")
    unread = settings.unread()
    settings.report(unread, is_decisive=settings.has_own_code or "rope_scaling" in unread)
    if not {"layers", "windows"} <= settings.unknown:  # or else even their number is in doubt
        model = replace(model, layers=tuple(layers.reach(settings, kind) for kind in kinds))
    if None in kinds:
        settings.unknown.add("windows")
    n_turning = sum(len(group.layers or ()) for group in groups)
    where = "every layer" if n_turning == len(kinds) else f"{n_turning} of its {len(kinds)} layers"
    summary = f"RoPE: queries and keys are turned{f' in {where}' if n_turning else ''}."
    return _summed_up(model, settings, groups, summary)


def _find_unsettled(settings: Settings, family: Family) -> None:
    """Mark the facts on which the reader was measured to be wrong, with settings like these."""
    is_listed = all(map(settings.stated, {"layer_types", *family.tried} & {*layers.LISTS}))
    for name, facts in family.unsettled.items():
        usual = family.defaults.get(name)
        if not name or settings.given.get(name, usual) not in (usual, None):
            matter = {*facts} - ({"order"} if is_listed else set())
            settings.unknown |= matter
            if name and matter - {"order"}:
                settings.warnings.append(f"The setting {quoted(name)} is not understood.")


def _summed_up(model: Model, settings: Settings, groups: tuple[Rope, ...], summary: str) -> Model:
    """Blank out the facts that are not known, and end the summary by naming them."""
    unknown, groups = settings.unknown, groups or (Rope(known=False),)
    if "frequencies" in unknown:
        groups = tuple(replace(g, base=None, known=False, stretch=Stretch()) for g in groups)
    blanks: dict[str, Any] = dict.fromkeys(unknown & {"pairing", "head"})
    groups = tuple(replace(group, **blanks) for group in groups)
    unknown |= {"layers" for group in groups if group.layers is None}
    unknown |= {"frequencies" for group in groups if not group.known}
    if missing := ", ".join(words for fact, words in FACTS.items() if fact in unknown):
        summary += f" Not known: {missing}."
        if not settings.warnings and unknown & {"layers", "pairing", "frequencies"}:
            settings.warnings.append(f"The config and its type do not settle {missing}.")
    model = replace(model, summary=summary, groups=groups)
    if "frequencies" in unknown:
        return replace(model, trained_length=None)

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
