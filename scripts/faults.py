"""Ways to break the positions of a real model, and where they enter GPT-2 and SmolLM2."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any, NamedTuple

import numpy as np
import torch

from pe_core import sinusoidal
from pe_core.arguments import Array


class Fault(NamedTuple):
    positions: Callable[[Array], Array] = lambda pos: pos  # given 0, 1, 2, ...
    frequencies: Callable[[Array], Array] = lambda speeds: speeds  # RoPE only
    interleaved: bool = False  # RoPE only: pair neighbours, where the model pairs halves


def shifted(start: int) -> Fault:
    return Fault(positions=lambda pos: pos + start)


def in_bfloat16(start: int) -> Fault:
    return Fault(positions=lambda pos: torch.tensor(pos + start).bfloat16().long().numpy())


def after_row_0(start: int) -> Fault:
    """Shift every position but the first: the control for `shifted`."""
    return Fault(positions=lambda pos: pos + start * (pos > 0))


def shuffled(pos: Array) -> Array:
    return np.random.default_rng(0).permutation(pos)


# A name that ends in "-rest" is a control: the first token keeps position 0, and no other gets it.
ANY_MODEL = {
    "none": Fault(),
    "shift-1": shifted(1),
    "shift-100": shifted(100),
    "doubled": Fault(positions=lambda pos: 2 * pos),
    "shuffled": Fault(positions=shuffled),
    "shuffled-rest": Fault(positions=lambda pos: np.append(0, shuffled(pos[1:]))),
    "missing": Fault(positions=lambda pos: 0 * pos),
    "missing-rest": Fault(positions=lambda pos: 10 * (pos > 0)),
}
FAULTS = {
    "gpt2": ANY_MODEL | {"shift-rest": after_row_0(100)},
    "smollm2": ANY_MODEL
    | {
        "shift-million": shifted(1_000_000),
        "pairing": Fault(interleaved=True),
        "backwards": Fault(frequencies=lambda speeds: -speeds),
        "base": Fault(frequencies=lambda speeds: sinusoidal.frequencies(2 * len(speeds))),
        "bfloat16": in_bfloat16(4000),
        "slow-stopped": Fault(frequencies=lambda speeds: speeds * (np.arange(len(speeds)) < 16)),
        "fast-stopped": Fault(frequencies=lambda speeds: speeds * (np.arange(len(speeds)) >= 4)),
    },
}


@contextmanager
def broken(model: Any, fault: Fault, n_tokens: int) -> Iterator[None]:
    """Give a model the fault, for texts of up to `n_tokens`.

    The fault goes in by hooks. Passed as `position_ids`, positions that do not count up by one
    would make transformers cut the text into separate documents, and change the mask too.
    """
    positions = torch.tensor(fault.positions(np.arange(n_tokens)))
    if model.config.model_type == "gpt2":
        hooks = [model.transformer.wpe.register_forward_pre_hook(lambda _, ids: positions[ids[0]])]
    else:
        hooks = _rope_hooks(model, fault, positions)
    try:
        yield
    finally:
        for hook in hooks:
            hook.remove()


def _rope_hooks(model: Any, fault: Fault, positions: Any) -> list[Any]:
    rotary = model.model.rotary_emb
    speeds = torch.tensor(fault.frequencies(rotary.inv_freq.numpy())).float()
    angles = (positions[:, None].float() * speeds).repeat(1, 2)  # in float32, as transformers does

    def cos_and_sin(_module: Any, _args: Any, named: Any, _output: Any) -> Any:
        return angles[named["position_ids"]].cos(), angles[named["position_ids"]].sin()

    def neighbours_to_halves(_module: Any, _args: Any, output: Any) -> Any:
        # Queries and keys are reordered alike, which changes only which columns turn together.
        return output.unflatten(-1, (-1, len(speeds), 2)).transpose(-1, -2).flatten(-3)

    hooks = [rotary.register_forward_hook(cos_and_sin, with_kwargs=True)]
    for layer in model.model.layers if fault.interleaved else []:
        for projection in (layer.self_attn.q_proj, layer.self_attn.k_proj):
            hooks.append(projection.register_forward_hook(neighbours_to_halves))
    return hooks
