"""Measure what transformers does with a config: build a small model, run it, and watch it turn."""

import copy
import re
import sys
from collections.abc import Callable
from contextlib import ExitStack
from typing import Any
from unittest import mock

import numpy as np
import torch
import transformers

# Sizes that have no part in position, made small so that a model builds in a moment.
SMALL = {
    r"vocab_size.*": 16,
    r".*intermediate_size.*|ffn_hidden_size|.*lora_rank|block_ff_dim": 8,
    r"n_routed_experts|num_(local_)?experts|moe_num_experts": 4,
    r"num_experts_per_tok|moe_k|moe_topk|n_group|topk_group|n_shared_experts": 1,
    r"mamba_d_ssm|mamba_n_heads|mamba_d_state|mamba_chunk_size": 8,
    r"linear_num_(key|value)_heads": 1,
    r"num_kv_shared_layers": 0,
    r"(pad|bos|eos)_token_id": 0,
}
N_TOKENS = 3  # no other axis of a query has this length


def build(config: dict[str, Any]) -> Any:
    """Return a model with random weights and this config's position settings."""
    settings = copy.deepcopy(config)
    kind = transformers.CONFIG_MAPPING[settings.pop("model_type")]
    for name in kind().to_dict():
        for pattern, small in SMALL.items():
            if re.fullmatch(pattern, name):
                settings[name] = small
    return transformers.AutoModel.from_config(kind(**settings), attn_implementation="eager").eval()


def rotations(config: dict[str, Any], length: int) -> dict[int, dict[str, Any]]:
    """Return the pairing, attention factor and frequencies of each layer that turns its queries."""
    model, found, running = build(config), {}, []
    for name, module in model.named_modules():
        if hasattr(module, "mrope_section"):  # text has one position, so any split will do
            module.mrope_section = [len(module.inv_freq) - 2, 1, 1]
        if match := re.fullmatch(r"(?:layers|h)\.(\d+)", name):
            module.register_forward_pre_hook(lambda *_, at=int(match[1]): running.append(at))

    def watched(turn: Callable[..., Any]) -> Callable[..., Any]:
        def watch(x: Any, *args: Any, **options: Any) -> Any:
            found[running[-1]] = _measure(lambda probe: turn(probe, *args, **options), x)
            return turn(x, *args, **options)

        return watch

    code = sys.modules[type(model).__module__]
    tokens = torch.ones(1, N_TOKENS, dtype=torch.long)
    positions = torch.tensor([[0, 1, max(length - 1, 2)]])
    with ExitStack() as patches, torch.no_grad():
        for name in filter(re.compile("apply_.*rotary").match, dir(code)):
            patches.enter_context(mock.patch.object(code, name, watched(getattr(code, name))))
        model(tokens, attention_mask=tokens, position_ids=positions, use_cache=False)
    return found


def _measure(turn: Callable[[Any], Any], like: Any) -> dict[str, Any]:
    """Read a rotation's matrix off, by turning each unit vector to positions 0 and 1."""
    width, axis = like.shape[-1], list(like.shape).index(N_TOKENS)
    units = torch.eye(width).view(width, 1, 1, width).expand(width, *like.shape[1:]).contiguous()
    turned = turn(units)
    turned = (turned[0] if isinstance(turned, tuple) else turned).double().numpy()
    at_0, at_1 = (turned.take(pos, axis=axis)[:, 0] for pos in (0, 1))
    step = at_1 @ at_0.T  # which undoes any reordering of the columns
    first, second = np.nonzero(np.triu(step, 1))
    return {
        "pairing": "interleaved" if second[0] == 1 else "half-split",
        "attention_factor": float(np.linalg.norm(at_0[0])),
        "frequencies": np.arctan2(step[first, second], step[first, first]),
    }


def scheme(model_type: str) -> str:
    """Name the scheme of a model that has no RoPE, from the parts that it is built of."""
    with torch.device("meta"):
        model = transformers.AutoModel.from_config(transformers.AutoConfig.for_model(model_type))
    trained = " ".join(name for name, p in model.named_parameters() if p.requires_grad)
    parts = " ".join([*(type(module).__name__ for module in model.modules()), *dir(model)])
    if re.search("Sinusoidal|pos_encoding", parts):
        return "sinusoidal"
    if re.search("wpe|position_embedding|embed_positions|positions_embed", trained):
        return "learned"
    if "relative_attention_bias" in trained:
        return "t5"
    return "alibi" if "alibi" in parts else "none"
