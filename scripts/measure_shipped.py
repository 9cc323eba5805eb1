"""Experiment on the shipped models: python -m scripts.measure_shipped tinyshakespeare.txt

Stretches RoPE, raises T5's last bucket, and records how far back each model looks. Needs NumPy
alone, and no training.
"""

import argparse
from itertools import product
from pathlib import Path
from typing import Any

import numpy as np

from pe_core import stretching
from pe_core.arguments import Array
from pe_core.lab import SCHEMES, measure, results, trained
from pe_core.lab.model import Weights
from scripts import corpus
from scripts.measure import curves, passages


def looks(name: str, weights: Weights, tokens: Array, scheme: str) -> dict[str, Array]:
    """Find the attention that goes far back. The means by passage let a test redo one passage."""
    shares = np.array(
        [
            measure.far_share(np.mean(measure.run(weights, passage[:-1], scheme).attention, axis=1))
            for passage in passages(tokens, results.MEASURED_LENGTH)
        ]
    )  # (passage, layer, pos)
    return {f"far/{name}": shares.mean(axis=0), f"far-by-passage/{name}": shares.mean(axis=(1, 2))}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpus", type=Path)
    _, held_out = corpus.split(parser.parse_args().corpus)
    found: dict[str, Any] = {}
    for method, factor in product(stretching.METHODS, results.FACTORS):
        name = results.name("rope", stretch=method, factor=factor)
        rope = [trained.weights("rope")]
        found |= curves(name, rope, held_out, "rope", stretch=method, factor=factor)
    for scheme in SCHEMES:
        found |= looks(scheme, trained.weights(scheme), held_out, scheme)
    for by in results.RAISES:
        name, weights = f"t5-raised-{by}", measure.raise_far_bucket(trained.weights("t5"), by)
        found |= curves(name, [weights], held_out, "t5") | looks(name, weights, held_out, "t5")
    np.savez_compressed(results.SHIPPED_PATH, **found)


if __name__ == "__main__":
    main()
