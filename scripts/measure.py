"""Measure the trained models and ship them: python -m scripts.measure tinyshakespeare.txt

Writes the first seed's weights and every seed's results to pe_core/data/lab. Needs NumPy alone.
Run scripts.measure_shipped next.
"""

import argparse
import shutil
from pathlib import Path
from typing import Any

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from pe_core.arguments import Array
from pe_core.lab import measure, results, trained
from pe_core.lab.model import TRAINED_LENGTH, Weights
from scripts import corpus


def passages(tokens: Array, n_pos: int) -> Array:
    """Cut the text into runs of n_pos tokens, each with the token that follows it."""
    return sliding_window_view(tokens, n_pos + 1)[::n_pos]


def curves(
    name: str, seeds: list[Weights], tokens: Array, scheme: str, **options: Any
) -> dict[str, Array]:
    """Score every passage. The means by passage let a test redo one passage's part of a curve."""
    losses = np.array(
        [
            [
                measure.losses(measure.run(weights, passage[:-1], scheme, **options), passage)
                for passage in passages(tokens, results.MEASURED_LENGTH)
            ]
            for weights in seeds
        ],
        dtype=np.float64,
    )  # (seed, passage, pos)
    print(f"{name}: perplexity {measure.perplexity(losses.ravel()):.2f}", flush=True)
    return {f"by-position/{name}": losses.mean(axis=1), f"by-passage/{name}": losses.mean(axis=2)}


def depth(seeds: list[Weights], tokens: Array, scheme: str) -> dict[str, Array]:
    """Look for position at the input and after each layer, within the training length."""
    batches = np.array_split(passages(tokens, TRAINED_LENGTH)[:, :-1], 100)
    shares, probes = [], []
    for weights in seeds:
        streams = np.concatenate(
            [measure.run(weights, batch, scheme).streams for batch in batches], 1, dtype=np.float64
        )  # (layer, passage, pos, d_model)
        shares.append([measure.position_share(stream) for stream in streams])
        probes.append([measure.probe(stream) for stream in streams])
    return {f"share/{scheme}": np.array(shares), f"probe/{scheme}": np.array(probes)}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpus", type=Path)
    parser.add_argument("--runs", type=Path, default=Path("runs"), help="where the models are")
    options = parser.parse_args()
    _, held_out = corpus.split(options.corpus)
    paths = {
        model: [options.runs / f"{trained.name(*model)}.seed{seed}.npz" for seed in trained.SEEDS]
        for model in trained.MODELS
    }
    if missing := [path for seeds in paths.values() for path in seeds if not path.exists()]:
        raise SystemExit(f"{missing[0]} is missing: run scripts.train first.")

    found: dict[str, Any] = {}
    for (scheme, base), files in paths.items():
        seeds = [trained.load(path) for path in files]
        found |= curves(results.name(scheme, base=base), seeds, held_out, scheme, base=base)
        if base == 10_000:
            found |= depth(seeds, held_out, scheme)

    trained.FOLDER.mkdir(parents=True, exist_ok=True)
    for model, files in paths.items():
        shutil.copyfile(files[0], trained.FOLDER / f"{trained.name(*model)}.npz")
    np.savez_compressed(results.PATH, **found)


if __name__ == "__main__":
    main()
