"""What a model type's code does that its config does not say.

`python -m scripts.compare_configs` checks every type here against transformers, and rebuilds
defaults.json, the values that transformers gives to settings that a config leaves out.
"""

import json
from functools import cache
from pathlib import Path
from typing import Any, NamedTuple

FULL, SLIDING, LINEAR = "full_attention", "sliding_attention", "linear_attention"
NO_ATTENTION = (LINEAR, "mamba", "conv", "mlp")  # kinds of layer that have no query to turn
NEW_NAMES, NEOX_NAMES = ("rope_theta", "partial_rotary_factor"), ("rotary_emb_base", "rotary_pct")


class Pattern(NamedTuple):
    """Every nth layer attends to the whole text, and the layers between do something cheaper."""

    setting: str  # holds n
    n: int
    between: str = SLIDING
    counts_from: int = 1  # 0 if the first layer is one of the nth


class Family(NamedTuple):
    scheme: str = "rope"
    pairing: str = "half-split"
    partial: bool = False  # whether its code can turn just a part of each head
    names: tuple[str, str] = NEW_NAMES  # of the base and of that part
    pattern: Pattern | None = None
    # For two kinds of layer with a RoPE each: the settings that hold the full and sliding bases.
    bases: tuple[str, str] | None = None
    scales_sliding: bool = False  # whether `rope_scaling` then reaches the sliding layers too
    fixed: bool = False  # whether its code has the base built in, and no stretching
    turns_full: bool = True  # False if only the sliding layers turn


_GEMMA = Family(
    pattern=Pattern("sliding_window_pattern", 6), bases=("rope_theta", "rope_local_base_freq")
)
_ONE_IN_FOUR = Pattern("sliding_window_pattern", 4)

_TYPES = {
    Family(): """
        apertus arcee aria_text bitnet cwm diffllama doge dots1 eurobert exaone falcon falcon_h1
        flex_olmo gemma gemma2 gpt_oss granite granitemoe granitemoeshared gte hunyuan_v1_dense
        hunyuan_v1_moe hyperclovax internlm3 jais2 jetmoe jina_embeddings_v3 lfm2 llama minicpm3
        ministral ministral3 mistral mixtral nomic_bert olmo olmo2 olmoe phimoe qwen2
        qwen2_5_vl_text qwen2_moe qwen2_vl_text qwen3 qwen3_moe qwen3_vl_moe_text qwen3_vl_text
        seed_oss smollm3 starcoder2 vaultgemma
    """,
    Family(partial=True): """
        glm4_moe glm4v_moe_text minimax_m2 nemotron persimmon phi phi3 phi4_multimodal solar_open
        stablelm
    """,
    Family(partial=True, names=NEOX_NAMES): "gpt_neox gpt_neox_japanese",
    Family(pairing="interleaved"): """
        cohere deepseek_v2 deepseek_v3 ernie4_5 ernie4_5_moe glm4_moe_lite helium llama4_text youtu
    """,
    Family(pairing="interleaved", partial=True): "glm glm4 glm4v_text",
    Family(pairing="interleaved", partial=True, fixed=True): "codegen gptj",
    Family(partial=True, pattern=Pattern("full_attention_interval", 4, between=LINEAR)): """
        qwen3_5_moe_text qwen3_5_text qwen3_next
    """,
    Family(pairing="interleaved", pattern=_ONE_IN_FOUR, turns_full=False): "cohere2",
    Family(pattern=_ONE_IN_FOUR, turns_full=False): "exaone4",
    # transformers gives `rope_theta` to the full layers only. The sliding ones keep the default.
    Family(pattern=_ONE_IN_FOUR, bases=("rope_theta", "the base of sliding layers")): "olmo3",
    _GEMMA: "gemma3_text gemma4_text",
    _GEMMA._replace(pattern=Pattern("sliding_window_pattern", 5)): "gemma3n_text",
    Family(
        pattern=Pattern("global_attn_every_n_layers", 3, counts_from=0),
        bases=("global_rope_theta", "local_rope_theta"),
        scales_sliding=True,
    ): "modernbert modernbert-decoder",
    Family("learned"): """
        albert bart bert big_bird biogpt blenderbot camembert clip_text_model deberta deberta-v2
        distilbert electra ernie gpt2 gpt_bigcode gpt_neo longformer mbart megatron-bert mobilebert
        mpnet openai-gpt opt roberta vit whisper xlm-roberta
    """,
    Family("sinusoidal"): "ctrl m2m_100 marian nllb-moe pegasus xglm",
    Family("t5"): "longt5 mt5 switch_transformers t5 umt5",
    Family("alibi"): "bloom mpt",
    Family("none"): "falcon_mamba jamba mamba mamba2 rwkv",
}
FAMILIES = {name: family for family, names in _TYPES.items() for name in names.split()}
DEFAULTS_FILE = Path(__file__).with_name("defaults.json")


def text_type(model_type: str) -> str:
    """Return the type of a model's text part, whose settings older configs keep at the top.

    >>> text_type("qwen2_vl"), text_type("llama")
    ('qwen2_vl_text', 'llama')
    """
    return f"{model_type}_text" if f"{model_type}_text" in FAMILIES else model_type


@cache
def defaults() -> dict[str, dict[str, Any]]:
    """Return transformers' defaults for each model type."""
    return json.loads(DEFAULTS_FILE.read_bytes())
