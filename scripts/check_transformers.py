"""Run the checker on what transformers' own functions return: python -m scripts.check_transformers

Needs PyTorch and transformers. Nothing is downloaded. Exits with 1 if right code does not pass.
"""

import importlib
import itertools
from collections.abc import Iterator
from functools import partial
from typing import Any

import torch

from pe_core import check

Case = tuple[str, check.Diagnosis, dict[str, Any]]  # and what the diagnosis must hold
SCALINGS: dict[str | None, dict[str, Any]] = {
    None: {"rope_type": "default"},
    "linear": {"rope_type": "linear", "factor": 4.0},
    "yarn": {"rope_type": "yarn", "factor": 4.0, "original_max_position_embeddings": 4096},
    "llama3": {
        "rope_type": "llama3",
        "factor": 8.0,
        "original_max_position_embeddings": 8192,
        "low_freq_factor": 1.0,
        "high_freq_factor": 4.0,
    },
}


def model(name: str) -> Any:
    return importlib.import_module(f"transformers.models.{name}.modeling_{name}")


def sinusoids() -> Iterator[Case]:
    def distilbert(n_pos: int, d_model: int) -> Any:
        out = torch.empty(n_pos, d_model)
        model("distilbert").create_sinusoidal_embeddings(n_pos, d_model, out)
        return out

    def marian(n_pos: int, d_model: int) -> Any:
        return model("marian").MarianSinusoidalPositionalEmbedding(n_pos, d_model).create_weight()

    m2m100 = model("m2m_100").M2M100SinusoidalPositionalEmbedding
    functions = {
        "DistilBERT": distilbert,
        "Marian": marian,
        "Whisper": model("whisper").sinusoids,
        "M2M100": partial(m2m100.get_embedding, padding_idx=1),
        "MusicGen": model("musicgen").MusicgenSinusoidalPositionalEmbedding.get_embedding,
        "GPT-J": model("gptj").create_sinusoidal_positions,
        "CTRL": partial(model("ctrl").positional_encoding, dtype=torch.float32),
    }
    usual = {"kind": "sinusoid", "base": 10_000}
    for name, f in functions.items():
        yield f"{name}, as a function", check.function(f), usual
        for size, dtype in itertools.product(
            [(37, 24), (448, 384)], [torch.float32, torch.bfloat16]
        ):
            yield f"{name} {size} {dtype}", check.diagnose(f(*size).to(dtype)), usual
    tokens = torch.tensor([[1, 1, 1, *range(5, 25)], [*range(5, 25), 1, 1, 1]])
    yield "M2M100, a padded batch", check.diagnose(m2m100(64, 32, 1)(tokens)), usual


def rotations() -> Iterator[Case]:
    llama = model("llama")
    for (method, scaling), (d_head, base) in itertools.product(
        SCALINGS.items(), [(64, 1e4), (128, 5e5), (80, 1e6), (64, 1.5e5)]
    ):
        config = llama.LlamaConfig(
            head_dim=d_head,
            max_position_embeddings=16_384,
            rope_parameters={**scaling, "rope_theta": base},
        )
        rotary, name = llama.LlamaRotaryEmbedding(config), f"Llama {d_head}, {base:g}, {method}"
        wanted = {"kind": "rope", "base": base, "stretching": method}
        yield f"{name}: inv_freq", check.diagnose(rotary.inv_freq), wanted
        for start, dtype in [(0, torch.float32), (0, torch.bfloat16), (5000, torch.float32)]:
            cos, sin = rotary(torch.zeros(1, dtype=dtype), start + torch.arange(512)[None])
            yield f"{name}: cos from {start}, {dtype}", check.diagnose(cos), wanted
            yield f"{name}: both from {start}, {dtype}", check.diagnose((cos, sin)), wanted

        def turn(q: Any, k: Any, positions: Any, rotary: Any = rotary) -> Any:
            return llama.apply_rotary_pos_emb(q, k, *rotary(q, positions))

        found = check.rotation(turn, d_head=d_head)
        yield f"{name}: as a function", found, wanted | {"pairing": "half-split"}


def grids() -> Iterator[Case]:
    mae = model("vit_mae")
    for side, d_model in [(7, 64), (14, 768)]:
        config = mae.ViTMAEConfig(image_size=16 * side, hidden_size=d_model)
        embeddings = mae.ViTMAEEmbeddings(config)
        embeddings.initialize_weights()
        yield f"MAE {side}", check.diagnose(embeddings.position_embeddings), {"kind": "grid"}
    for normalize in (False, True):
        detr = model("detr").DetrSinePositionEmbedding(64, normalize=normalize)
        mask = torch.ones(1, 13, 19, dtype=torch.bool)
        made = detr(torch.Size((1, 128, 13, 19)), "cpu", torch.float32, mask)
        yield f"DETR, normalize={normalize}", check.diagnose(made), {"kind": "grid"}


def biases() -> Iterator[Case]:
    for n_heads in (8, 12, 16, 40, 71, 112):
        bloom = model("bloom").build_alibi_tensor(torch.ones(2, 50), n_heads, torch.float32)
        yield f"Bloom {n_heads}", check.diagnose(bloom), {"kind": "alibi", "d_model": n_heads}
        mpt = model("mpt").build_mpt_alibi_tensor(n_heads, 300)
        yield f"MPT {n_heads}", check.diagnose(mpt), {"kind": "alibi", "d_model": n_heads}
    offsets = torch.arange(900) - torch.arange(900)[:, None]
    for settings in itertools.product((True, False), (16, 32, 320), (200, 256, 800)):
        buckets = model("t5").T5Attention._relative_position_bucket(offsets, *settings)
        yield f"T5 {settings}", check.diagnose(buckets), {"kind": "t5"}


def main() -> int:
    n_cases = n_failed = 0
    for name, found, wanted in itertools.chain(sinusoids(), rotations(), grids(), biases()):
        n_cases += 1
        if not found.ok or any(getattr(found, key) != value for key, value in wanted.items()):
            n_failed += 1
            print(f"{name}: {found}", flush=True)
    print(f"{n_cases - n_failed} of {n_cases} right encodings passed, and were named as expected.")
    return int(n_failed > 0)


if __name__ == "__main__":
    raise SystemExit(main())
