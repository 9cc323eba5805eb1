"""Measure what transformers does with a config: build a small model, run it, and watch it turn."""

import copy
import importlib
import inspect
import re
from collections.abc import Callable
from contextlib import ExitStack
from typing import Any
from unittest import mock

import numpy as np
import torch
import transformers
from transformers.initialization import no_init_weights

# Sizes that have no part in position, made small so that a model builds in a moment.
SMALL = {
    r".*vocab_size.*": 16,
    r".*intermediate_size.*|.*ffn_hidden_size|.*lora_rank|block_ff_dim|ffn_dim|d_ff": 8,
    r"n_routed_experts|num_(local_)?experts|moe_num_experts|zero_expert_num": 4,
    r"num_experts_per_tok(en)?|moe_k|moe_topk|top_k_experts|n_group|topk_group": 1,
    r"num_expert_group|n_shared_experts|linear_num_(key_|value_)?heads|o_groups|index_n_heads": 1,
    r"mamba_d_ssm|mamba_n_heads|mamba_d_state|mamba_chunk_size": 8,
    r"num_kv_shared_layers": 0,
    r"(pad|bos|eos)_token_id": 0,
}
N_TOKENS = 7  # no other axis of a query has this length
MOST_WEIGHTS = 10**9
# Parts of an attention layer that choose or merge keys, and turn vectors of their own.
SIDE_PARTS = re.compile(r"indexer|compressor")

type Layer = dict[str, Any]


def model_class(model_type: str) -> Any:
    """Return the plainest model of a type: its layers, with no head for a task."""
    kind = transformers.CONFIG_MAPPING[model_type]
    if kind in transformers.MODEL_MAPPING:
        found = transformers.MODEL_MAPPING[kind]
        return found[0] if isinstance(found, tuple) else found
    module = importlib.import_module(kind.__module__.replace(".configuration_", ".modeling_"))
    classes = [
        each
        for name, each in inspect.getmembers(module, inspect.isclass)
        if getattr(each, "config_class", None) is kind and "PreTrained" not in name
    ]
    return min(classes, key=lambda each: (not each.__name__.endswith("Model"), len(each.__name__)))


def code(model_type: str) -> Any:
    """Return the module that holds a type's model."""
    return inspect.getmodule(model_class(model_type))


def parsed(config: dict[str, Any], *, small: bool = False) -> Any:
    """Return the config object that transformers makes of a config.json."""
    settings = copy.deepcopy(config)
    kind = transformers.CONFIG_MAPPING[settings.pop("model_type")]
    for name, default in kind().to_dict().items() if small else ():
        for pattern, size in SMALL.items():
            if re.fullmatch(pattern, name) and not isinstance(default, list):
                settings.setdefault(name, size)
    return kind(**settings)


def build(config: dict[str, Any], *, small: bool = True) -> Any:
    """Return a model with this config's position settings, and weights that are not set."""
    settings = parsed(config, small=small)
    settings._attn_implementation = "eager"
    with no_init_weights():
        return model_class(config["model_type"])(settings).eval()


class Watcher(torch.overrides.TorchFunctionMode):  # type: ignore[misc]
    """Record each layer's attention while a model runs."""

    def __init__(self, model: Any) -> None:
        super().__init__()
        self.layers: dict[int, Layer] = {}
        self.now: Layer = {}
        self.head: int | None = None
        self.in_side_part = 0
        for name, module in model.named_modules():
            if match := re.fullmatch(r"(?:[a-z_]+\.)?(?:layers?|h|blocks)\.(\d+)", name):
                module.register_forward_pre_hook(lambda *_, at=int(match[1]): self._enter(at))
            elif SIDE_PARTS.fullmatch(name.rpartition(".")[2]):
                module.register_forward_pre_hook(lambda *_: self._count_side_parts(1))
                module.register_forward_hook(lambda *_: self._count_side_parts(-1))

    def _enter(self, layer: int) -> None:
        self.now, self.head = self.layers.setdefault(layer, {}), None

    def _count_side_parts(self, change: int) -> None:
        self.in_side_part += change

    def __torch_function__(self, func: Any, types: Any, args: Any = (), kwargs: Any = None) -> Any:
        result = func(*args, **kwargs or {})
        name = getattr(func, "__name__", "")
        if name not in ("matmul", "__matmul__", "bmm", "baddbmm", "softmax") or self.in_side_part:
            return result
        if result.ndim > 2 and result.shape[-2] == N_TOKENS <= result.shape[-1]:
            if name != "softmax":
                self.head = args[-1].shape[-2]
            elif self.head:
                seen = int((result[..., :N_TOKENS] != 0).sum(-1).max())
                self.now |= {"head": self.head, "window": seen if seen < N_TOKENS else None}
        return result

    def watched(self, turn: Callable[..., Any]) -> Callable[..., Any]:
        def watch(x: Any, *args: Any, **options: Any) -> Any:
            if not self.in_side_part and "pairing" not in self.now:
                self.now |= _measure(lambda probe: turn(probe, *args, **options), x)
            return turn(x, *args, **options)

        return watch


def layers(config: dict[str, Any], length: int) -> list[Layer]:
    """Return what each layer does in a text of this length.

    One that attends has a `head` width and a `window`. One that turns its queries also has a
    `pairing`, an `attention_factor` and `frequencies`.
    """
    model = build(config)
    for module in model.modules():
        sections = getattr(module, "mrope_section", None)
        if sections and hasattr(module, "inv_freq") and sum(sections) != len(module.inv_freq):
            module.mrope_section = [1, 1, len(module.inv_freq) - 2]  # text has one position
    watcher, source = Watcher(model), code(config["model_type"])
    tokens = torch.ones(1, N_TOKENS, dtype=torch.long)
    positions = torch.tensor([[*range(N_TOKENS - 1), max(length, N_TOKENS) - 1]])
    with ExitStack() as patches, torch.no_grad():
        for weights in model.parameters():
            weights.fill_(0.01)
        for name in filter(re.compile("_?apply_.*rotary").match, dir(source)):
            turn = watcher.watched(getattr(source, name))
            patches.enter_context(mock.patch.object(source, name, turn))
        with watcher:
            model(input_ids=tokens, attention_mask=tokens, position_ids=positions, use_cache=False)
    return [watcher.layers.get(layer, {}) for layer in range(max(watcher.layers) + 1)]


def _measure(turn: Callable[[Any], Any], like: Any) -> Layer:
    """Read a rotation's matrix off, by turning each unit vector to positions 0 and 1."""
    width, axis = like.shape[-1], list(like.shape).index(N_TOKENS)
    shape = [size if size == N_TOKENS else 1 for size in like.shape[1:-1]]
    turned = turn(torch.eye(width)[:, None, None].expand(width, *shape, width).contiguous())
    turned = turned[0] if isinstance(turned, tuple) else turned
    at_0, at_1 = (turned.select(axis, pos)[:, 0].float().numpy() for pos in (0, 1))
    step = at_1 @ at_0.T  # which undoes any reordering of the columns
    first, second = np.nonzero(np.triu(step, 1))
    if not len(first):
        return {}
    return {
        "pairing": "interleaved" if second[0] - first[0] == 1 else "half-split",
        "attention_factor": float(np.linalg.norm(at_0[first[0]])),
        "frequencies": np.arctan2(step[first, second], step[first, first]).tolist(),
    }


def parts(config: dict[str, Any], *, small: bool) -> list[str]:
    """Return the names of a model's classes and attributes, and of its weights after a dot."""
    with torch.device("meta"):
        model = build(config, small=small)
    if small and model.num_parameters() > MOST_WEIGHTS:
        raise MemoryError("no small model of this type could be built")
    trained = [f".{name}" for name, weights in model.named_parameters() if weights.requires_grad]
    names = [*trained, *(type(module).__name__ for module in model.modules()), *dir(model)]
    return sorted({re.sub(r"\.\d+", "", name) for name in names})
