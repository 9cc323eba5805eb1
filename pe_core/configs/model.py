"""What a config says about position, once every spelling and default is resolved."""

import inspect
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np

from pe_core import arguments, sinusoidal, stretching, tables
from pe_core.arguments import Array


@dataclass(frozen=True)
class Stretch:
    """A rule for the frequencies, with the arguments that the config gives it."""

    label: str  # empty if nothing is stretched
    rule: Callable[..., Array]
    options: dict[str, Any]
    gains: tuple[float, float] = (1.0, 1.0)  # up to the training length, and past it
    factor: float = 1
    trained_length: int | None = None

    @property
    def follows_length(self) -> bool:
        """Whether the frequencies change with the length of the text."""
        return "length" in inspect.signature(self.rule).parameters


@dataclass(frozen=True)
class Rope:
    """The RoPE that some of a model's layers share."""

    layers: tuple[int, ...]
    pairing: str
    width: int  # the columns of a head that turn
    base: float
    stretch: Stretch
    still_pairs: int = 0  # further pairs on the same ladder, whose frequency is set to 0

    def frequencies(self, length: int = 1) -> Array:
        """Return each turning pair's radians per token in a text of this length: (n_pairs,)."""
        return self.stretch.rule(self.width, **self._options(length))

    def unstretched(self) -> Array:
        """Return the frequencies that the base alone gives: (n_pairs,)."""
        return sinusoidal.frequencies(self.width, base=self._turning_base())

    def attention_factor(self, length: int = 1) -> float:
        """Return what the turned columns of queries and keys are multiplied by."""
        return self.stretch.gains[length > (self.stretch.trained_length or length)]

    def export(self, title: str, length: int = 1) -> tables.Table:
        """Return the frequencies to take away, with the Python that makes them."""
        return stretching.export(title, self.stretch.rule, self.width, **self._options(length))

    def as_dict(self, length: int = 1) -> dict[str, Any]:
        return {
            "layers": list(self.layers),
            "pairing": self.pairing,
            "base": self.base,
            "stretching": self.stretch.label or None,
            "attention_factor": self.attention_factor(length),
            "frequencies": np.pad(self.frequencies(length), (0, self.still_pairs)).tolist(),
        }

    def _options(self, length: int) -> dict[str, Any]:
        arguments.whole("length", length)
        now = {"length": length} if self.stretch.follows_length else {}
        return {"base": self._turning_base(), **self.stretch.options, **now}

    def _turning_base(self) -> float:
        """A wide head's fastest pairs are those of a narrower head with a smaller base."""
        return self.base ** (self.width / (self.width + 2 * self.still_pairs))


@dataclass(frozen=True)
class Model:
    model_type: str
    scheme: str  # rope, learned, sinusoidal, alibi, t5, relative, none or unknown
    summary: str
    groups: tuple[Rope, ...] = ()  # in the order of their first layers
    trained_length: int | None = None  # before any stretching, if the config tells
    advertised_length: int | None = None
    notes: tuple[str, ...] = ()  # defaults that were filled in, and other things that are certain
    warnings: tuple[str, ...] = ()  # what was assumed, or not understood

    def as_dict(self, length: int = 1) -> dict[str, Any]:
        """Return what `pe-explorer model --json` prints."""
        groups = {"groups": [group.as_dict(length) for group in self.groups]} if self.groups else {}
        return {
            "model_type": self.model_type,
            "scheme": self.scheme,
            "summary": self.summary,
            "length": length,
            "trained_length": self.trained_length,
            "advertised_length": self.advertised_length,
            "notes": list(self.notes),
            "warnings": list(self.warnings),
            **groups,
        }
