"""Right RoPE in the shapes that well-known libraries and tutorials give it."""

import jax
import jax.numpy as jnp
import numpy as np
import torch
from torch import nn
from transformers.models.gptj import modeling_gptj as gptj
from transformers.models.llama import modeling_llama as llama


def speeds(width, base=1e4):
    return base ** (-torch.arange(0, width, 2) / width)


def hugging_face(config=None):
    rotary = llama.LlamaRotaryEmbedding(config or llama.LlamaConfig(head_dim=64))

    def apply(q, k, position_ids):
        return llama.apply_rotary_pos_emb(q, k, *rotary(q, position_ids))

    return apply


def gpt_j(key, position_ids, table=gptj.create_sinusoidal_positions(2048, 16)):  # noqa: B008
    sin, cos = table[position_ids].chunk(2, -1)
    turned = gptj.apply_rotary_pos_emb(key[:, :, :, :16], sin, cos)
    return torch.cat([turned, key[:, :, :, 16:]], -1)


def as_complex_numbers(xq, xk, start_pos):
    """Meta's Llama: (batch, seq, head, dim), and the first token's position."""
    angles = torch.outer(torch.arange(2048), speeds(128, 5e5))
    turns = torch.polar(torch.ones_like(angles), angles)[start_pos : start_pos + xq.shape[1]]
    q, k = (torch.view_as_complex(x.reshape(*x.shape[:-1], -1, 2)) for x in (xq, xk))
    assert turns.shape == (q.shape[1], q.shape[-1])
    return [torch.view_as_real(x * turns[None, :, None]).flatten(3) for x in (q, k)]


class Torchtune(nn.Module):
    def __init__(self, dim, max_seq_len=4096):
        super().__init__()
        angles = torch.outer(torch.arange(max_seq_len), speeds(dim))
        self.register_buffer("cache", torch.stack([angles.cos(), angles.sin()], -1))

    def forward(self, x, *, input_pos=None):
        cache = self.cache[: x.size(1)] if input_pos is None else self.cache[input_pos]
        pairs = x.reshape(*x.shape[:-1], -1, 2)
        cos, sin = cache.view(-1, pairs.size(1), 1, pairs.size(3), 2).unbind(-1)
        a, b = pairs.unbind(-1)
        return torch.stack([a * cos - b * sin, b * cos + a * sin], -1).flatten(3)


class Lucidrains(nn.Module):
    """rotary-embedding-torch: a method, an offset, and only the first columns turn."""

    def __init__(self, dim):
        super().__init__()
        self.freqs = nn.Parameter(speeds(dim), requires_grad=False)

    def rotate_queries_or_keys(self, t, seq_dim=None, offset=0, scale=None):
        places = torch.arange(t.shape[seq_dim or -2]) + offset
        angles = (places[..., None] * self.freqs).repeat_interleave(2, -1)
        part, rest = t[..., : angles.shape[-1]], t[..., angles.shape[-1] :]
        a, b = part.unflatten(-1, (-1, 2)).unbind(-1)
        partner = torch.stack([-b, a], -1).flatten(-2)
        return torch.cat([part * angles.cos() + partner * angles.sin(), rest], -1)


class SequenceFirst(nn.Module):
    """labml's: (seq, batch, head, dim), with a cache that grows."""

    def __init__(self, d):
        super().__init__()
        self.d, self.angles, self.dropout = d, torch.zeros(0), nn.Dropout(0.5)

    def forward(self, x):
        if len(x) > len(self.angles):
            self.angles = torch.outer(torch.arange(len(x)), speeds(self.d)).tile(2)[:, None, None]
        angles = self.angles[: len(x)]
        partner = torch.cat([-x[:, :, :, self.d // 2 :], x[:, :, :, : self.d // 2]], -1)
        return self.dropout(x * angles.cos() + partner * angles.sin())


def in_place(positions, query, key):
    """vLLM's: positions first, and (token, head, dim)."""
    angles = positions[:, None, None] * speeds(query.size(2))
    for x in (query, key):
        a, b = x.clone().chunk(2, -1)
        x.copy_(
            torch.cat(
                [a * angles.cos() - b * angles.sin(), b * angles.cos() + a * angles.sin()], -1
            )
        )
    return query, key


def needs_floats(x, positions):
    angles = (positions[:, None] @ speeds(x.size(-1))[None]).tile(2)
    return x * angles.cos() + llama.rotate_half(x) * angles.sin()


def deepseek(q, k, position_ids):
    """Neighbours are paired, and handed back as halves."""
    q, k = (x.unflatten(-1, (-1, 2)).mT.flatten(-2) for x in (q, k))
    return hugging_face()(q, k, position_ids)


@jax.jit
def gemma(inputs, positions, max_wavelength=10_000):
    timescale = max_wavelength ** (jnp.arange(0, inputs.shape[-1], 2) / inputs.shape[-1])
    angles = (positions[..., None] / timescale[None, None, :])[..., None, :]
    a, b = jnp.split(inputs, 2, axis=-1)
    cos, sin = jnp.cos(angles), jnp.sin(angles)
    return jnp.concatenate([a * cos - b * sin, b * cos + a * sin], axis=-1)


class Flax:
    """An object with a cache of 128 rows, past which JAX repeats the last."""

    def __init__(self, features):
        self.features = features
        self.angles = jnp.outer(jnp.arange(128), speeds(features).numpy())

    def __call__(self, x, positions):
        cos, sin = jnp.cos(self.angles[positions]), jnp.sin(self.angles[positions])
        a, b = x[..., ::2], x[..., 1::2]
        return x.at[..., ::2].set(a * cos - b * sin).at[..., 1::2].set(a * sin + b * cos)


def one_vector(v, m, base=1000):
    out = np.zeros(len(v))
    for i in range(0, len(v), 2):
        angle = m / base ** (i / len(v))
        out[i : i + 2] = [[np.cos(angle), -np.sin(angle)], [np.sin(angle), np.cos(angle)]] @ v[
            i : i + 2
        ]
    return out


def offset_called_pos(x, pos):
    angles = np.outer(pos + np.arange(x.shape[-2]), speeds(x.shape[-1]).numpy())
    turned = (x[..., ::2] + 1j * x[..., 1::2]) * np.exp(1j * angles)
    return np.stack([turned.real, turned.imag], -1).reshape(x.shape)


HEADS_FIRST, SEQ_FIRST = "batch, head, seq, dim", "batch, seq, head, dim"
# The code, its pairing, base and width, and its axes.
RIGHT = {
    "transformers": (hugging_face(), "half-split", 1e4, 64, HEADS_FIRST),
    "GPT-J": (gpt_j, "interleaved", 1e4, 64, SEQ_FIRST),
    "Meta": (as_complex_numbers, "interleaved", 5e5, 128, SEQ_FIRST),
    "torchtune": (Torchtune(32), "interleaved", 1e4, 32, SEQ_FIRST),
    "a short cache": (Torchtune(16, 64), "interleaved", 1e4, 16, SEQ_FIRST),
    "lucidrains": (Lucidrains(32).rotate_queries_or_keys, "interleaved", 1e4, 32, HEADS_FIRST),
    "labml": (SequenceFirst(24), "half-split", 1e4, 24, "seq, batch, head, dim"),
    "vLLM": (in_place, "half-split", 1e4, 64, "seq, head, dim"),
    "float positions": (needs_floats, "half-split", 1e4, 64, HEADS_FIRST),
    "DeepSeek": (deepseek, "interleaved", 1e4, 64, HEADS_FIRST),
    "Gemma": (gemma, "half-split", 1e4, 64, SEQ_FIRST),
    "Flax": (Flax(32), "interleaved", 1e4, 32, "batch, seq, dim"),
    "one vector": (one_vector, "interleaved", 1e3, 64, "seq, dim"),
    "an offset": (offset_called_pos, "interleaved", 1e4, 64, HEADS_FIRST),
}
