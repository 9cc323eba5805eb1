"""What a config says about position, once every spelling and default is resolved."""

import inspect
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any, Literal, NamedTuple

import numpy as np

from pe_core import arguments, sinusoidal, stretching, tables
from pe_core.arguments import Array


@dataclass(frozen=True)
class Stretch:
    """A rule for the frequencies, and what the config gives it. By default, no stretching."""

    label: str = ""
    rule: Callable[..., Array] = sinusoidal.frequencies
    factor: float = 1
    trained_length: int | None = None
    options: dict[str, Any] = field(default_factory=dict, hash=False)  # the rule's other arguments
    gains: tuple[float, float] = (1.0, 1.0)  # up to the training length, and past it

    @property
    def follows_length(self) -> bool:
        """Whether the frequencies change with the length of the text."""
        return "length" in inspect.signature(self.rule).parameters


@dataclass(frozen=True)
class Rope:
    """The RoPE that some of a model's layers share. A field is None if it is not known."""

    layers: tuple[int, ...] | None = None
    pairing: str | None = None
    width: int = 0  # the columns of a head that turn
    base: float | None = None
    stretch: Stretch = Stretch()
    still_pairs: int = 0  # further pairs on the same ladder, whose frequency is set to 0
    head: int | None = None  # all the columns of a head
    known: bool = True  # if False, neither the frequencies nor the width are known

    def frequencies(self, length: int = 1) -> Array:
        """Return each turning pair's radians per token in a text of this length: (n_pairs,)."""
        return self.stretch.rule(self.width, **self._options(length))

    def unstretched(self) -> Array:
        """Return the frequencies that the base alone gives: (n_pairs,)."""
        return sinusoidal.frequencies(self.width, base=self._turning_base())

    def attention_factor(self, length: int = 1) -> float:
        """Return what the turned columns of queries and keys are multiplied by."""
        self._turning_base()  # which refuses a RoPE that is not known
        return self.stretch.gains[length > (self.stretch.trained_length or length)]

    def export(self, title: str, length: int = 1) -> tables.Table:
        """Return the frequencies to take away, with the Python that makes them."""
        return stretching.export(title, self.stretch.rule, self.width, **self._options(length))

    def as_dict(self, length: int = 1) -> dict[str, Any]:
        speeds = np.pad(self.frequencies(length), (0, self.still_pairs)) if self.known else None
        return {
            "layers": self.layers and list(self.layers),
            "pairing": self.pairing,
            "base": self.base,
            "head_width": self.head,
            "stretching": self.stretch.label or None,
            "attention_factor": self.attention_factor(length) if self.known else None,
            "frequencies": None if speeds is None else speeds.tolist(),
        }

    def _options(self, length: int) -> dict[str, Any]:
        """Return the arguments that the rule takes."""
        arguments.whole("length", length)
        stretch, takes = self.stretch, inspect.signature(self.stretch.rule).parameters
        every = {"factor": stretch.factor, "trained_length": stretch.trained_length}
        every = {"base": self._turning_base(), **every, **stretch.options, "length": length}
        return {name: value for name, value in every.items() if name in takes}

    def _turning_base(self) -> float:
        """A wide head's fastest pairs are those of a narrower head with a smaller base."""
        if self.base is None or not self.known:
            raise ValueError("This config does not settle the frequencies of the model's RoPE.")
        return self.base ** (self.width / (self.width + 2 * self.still_pairs))


class Layer(NamedTuple):
    attention: Literal["global", "local", "none"] | None  # None if it is not known
    window: int | None = None  # the tokens that a local layer sees


@dataclass(frozen=True)
class Model:
    model_type: str
    scheme: str  # rope, learned, sinusoidal, alibi, t5, relative, none or unknown
    summary: str
    groups: tuple[Rope, ...] = ()  # in the order of their first layers
    trained_length: int | None = None  # before any stretching, if the config tells
    advertised_length: int | None = None
    notes: tuple[str, ...] = ()  # defaults that were filled in, and other things that are certain
    warnings: tuple[str, ...] = ()  # what is not known, or not understood
    layers: tuple[Layer, ...] = ()  # of a model with RoPE, if their number is known

    @property
    def known_groups(self) -> tuple[Rope, ...]:
        """The groups whose frequencies are known."""
        return tuple(group for group in self.groups if group.known)

    def as_dict(self, length: int = 1) -> dict[str, Any]:
        """Return what `pe-explorer model --json` prints."""
        of_rope = {
            "groups": [group.as_dict(length) for group in self.groups],
            "layers": [layer._asdict() for layer in self.layers] or None,
        }
        return {
            "model_type": self.model_type,
            "scheme": self.scheme,
            "summary": self.summary,
            "length": length,
            "trained_length": self.trained_length,
            "advertised_length": self.advertised_length,
            "notes": list(self.notes),
            "warnings": list(self.warnings),
            **(of_rope if self.groups else {}),
        }
