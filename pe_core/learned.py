"""Position tables taken from real checkpoints. `data/README.md` has their sources and licences.

A learned table has no formula: it is one trainable row for each position, and no more rows.
Whisper's is here to compare with them: it is stored like the others, but nobody trained it.
"""

from functools import lru_cache
from pathlib import Path
from typing import NamedTuple

import numpy as np

from pe_core import arguments
from pe_core.arguments import Array


class Source(NamedTuple):
    """Where a table is on Hugging Face."""

    checkpoint: str
    revision: str
    tensor: str


SOURCES = {
    "gpt2": Source(
        "openai-community/gpt2", "607a30d783dfa663caf39e06633721c8d4cfcd7e", "wpe.weight"
    ),
    "bert": Source(
        "google-bert/bert-base-uncased",
        "86b5e0934494bd15c9632b12f734a8a67f723594",
        "bert.embeddings.position_embeddings.weight",
    ),
    "vit": Source(
        "google/vit-base-patch16-224",
        "3f49326eb077187dfe1c2a2bb15fbd74e6ab91e3",
        "vit.embeddings.position_embeddings",
    ),
    "whisper": Source(
        "openai/whisper-tiny",
        "169d4a4341b33bc18d8881c4b69c2e104e1cc0af",
        "model.encoder.embed_positions.weight",
    ),
}


def path(model: str) -> Path:
    """Return the file that holds a model's table."""
    arguments.one_of("model", model, SOURCES)
    return Path(__file__).parent / "data" / f"{model}.npy"


def table(model: str) -> Array:
    """Return a model's table, read-only, as float32 values rounded to float16: (n_rows, d_model).

    Row 0 of "vit" belongs to the class token; its 14 x 14 patches follow in reading order.

    >>> [table(model).shape for model in ("gpt2", "bert", "vit", "whisper")]
    [(1024, 768), (512, 768), (197, 768), (1500, 384)]
    """
    return _load(path(model))


@lru_cache(maxsize=len(SOURCES))
def _load(file: Path) -> Array:
    rows = np.load(file).astype(np.float32)
    rows.flags.writeable = False  # every caller shares this one array
    return rows
