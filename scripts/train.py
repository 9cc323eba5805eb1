"""Train every model with every seed: python -m scripts.train tinyshakespeare.txt

Each finished model is saved at once, and a second run carries on with those that are missing.
"""

import argparse
import time
from collections.abc import Callable
from functools import cache
from pathlib import Path
from typing import Any

import jax
import numpy as np
import optax

from pe_core.arguments import Array
from pe_core.lab import characters, model, trained
from pe_core.lab.model import D_HEAD, D_MODEL, N_HEADS, N_LAYERS, TRAINED_LENGTH, Weights
from scripts import corpus

STEPS, BATCH, PEAK_RATE = 3000, 16, 6e-3
D_HIDDEN = 2 * D_MODEL
UNKNOWN_SHARE = 1 / 1000  # of training characters are hidden, to teach the "unknown" token

OPTIMISER = optax.chain(
    optax.clip_by_global_norm(1.0),
    optax.adamw(
        optax.warmup_cosine_decay_schedule(0, PEAK_RATE, 100, STEPS, PEAK_RATE / 50),
        b2=0.99,
        weight_decay=0.05,
    ),
)


def initial_weights(scheme: str, seed: int) -> Weights:
    """Draw the weights. For one seed, all that the schemes have in common starts the same."""
    rng = np.random.default_rng([seed, 0])

    def normal(*shape: int, scale: float = 1) -> Array:
        return rng.normal(0, scale / D_MODEL**0.5, shape).astype(np.float32)

    weights = {
        "embedding": normal(characters.N_TOKENS, D_MODEL),
        "readout": normal(D_MODEL, characters.N_TOKENS, scale=0.5),
    }
    for layer in range(N_LAYERS):
        for role in ("query", "key", "value"):
            weights[f"{role}{layer}"] = normal(N_HEADS, D_MODEL, D_HEAD)
        weights[f"merge{layer}"] = normal(D_MODEL, D_MODEL, scale=0.5)
        weights[f"up{layer}"] = normal(D_MODEL, D_HIDDEN)
        weights[f"down{layer}"] = normal(D_HIDDEN, D_MODEL, scale=0.5)
    if scheme in model.TABLES:
        weights["table"] = normal(*model.TABLES[scheme], scale=0.2)
    return weights


@cache
def stepper(scheme: str, base: float) -> Callable[..., Any]:
    """Compile one step of gradient descent through the app's own forward pass."""

    def loss(weights: Weights, batch: Array) -> Array:
        run = model.forward(weights, batch[:, :-1], scheme, base=base)
        return model.surprise(run.log_probabilities, batch[:, 1:]).mean()

    def step(weights: Weights, state: Any, batch: Array) -> Any:
        value, gradients = jax.value_and_grad(loss)(weights, batch)
        updates, state = OPTIMISER.update(gradients, state, weights)
        return optax.apply_updates(weights, updates), state, value

    return jax.jit(step)


def train(tokens: Array, scheme: str, base: float, seed: int) -> Weights:
    """Train one model. For one seed, every scheme sees the same batches."""
    rng = np.random.default_rng([seed, 1])
    weights = initial_weights(scheme, seed)
    state = OPTIMISER.init(weights)
    started, recent = time.monotonic(), []
    for step in range(1, STEPS + 1):
        starts = rng.integers(len(tokens) - TRAINED_LENGTH, size=(BATCH, 1))
        batch = tokens[starts + np.arange(TRAINED_LENGTH + 1)]
        batch[rng.random(batch.shape) < UNKNOWN_SHARE] = characters.UNKNOWN
        weights, state, loss = stepper(scheme, base)(weights, state, batch)
        recent.append(float(loss))
        if step % 250 == 0:
            mean, elapsed = np.mean(recent[-250:]), time.monotonic() - started
            print(f"  step {step}/{STEPS}  loss {mean:.3f}  {elapsed:.0f} s", flush=True)
    return weights


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpus", type=Path)
    parser.add_argument("--runs", type=Path, default=Path("runs"), help="where the models go")
    options = parser.parse_args()
    tokens, _ = corpus.split(options.corpus)
    options.runs.mkdir(parents=True, exist_ok=True)
    jobs = [(seed, scheme, base) for seed in trained.SEEDS for scheme, base in trained.MODELS]
    for number, (seed, scheme, base) in enumerate(jobs, start=1):
        path = options.runs / f"{trained.name(scheme, base)}.seed{seed}.npz"
        print(f"[{number}/{len(jobs)}] {path}", "is done" if path.exists() else "", flush=True)
        if not path.exists():
            weights = train(tokens, scheme, base, seed)
            halves: dict[str, Any] = {k: np.asarray(w, np.float16) for k, w in weights.items()}
            partial = path.with_suffix(".partial.npz")  # an interrupted save must not look done
            np.savez_compressed(partial, **halves)
            partial.replace(path)


if __name__ == "__main__":
    main()
