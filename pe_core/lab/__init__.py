"""Tiny trained transformers that differ only in how they know position.

`model` is the forward pass, `reading` runs a shipped model on your text, `measure` holds the
experiments and `results` what they found. docs/models.md has the method.
"""

from pe_core.lab.characters import unseen
from pe_core.lab.model import MAX_CHARACTERS, SCHEMES, TRAINED_LENGTH
from pe_core.lab.reading import PASSAGE, attention_maps, losses

__all__ = [
    "MAX_CHARACTERS",
    "PASSAGE",
    "SCHEMES",
    "TRAINED_LENGTH",
    "attention_maps",
    "losses",
    "unseen",
]
