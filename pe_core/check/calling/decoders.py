"""Check that a causal PyTorch model gives a text the same logits however the text is fed to it."""

import contextlib
from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np
lazy import torch

from pe_core import arguments, configs
from pe_core.analysis.criteria import Score
from pe_core.arguments import Array
from pe_core.check.calling import calls
from pe_core.check.calling.decoder_calls import BLOCKS, IDS, MASK, N_PADS, N_TOKENS, STEPS, Decoder
from pe_core.check.diagnosis import Diagnosis, Objection

CLAIMS = {  # by the scene of /Generating that explains each
    "cache": "cached equals whole",
    "padding": "padded equals single",
    "packing": "packed equals separate",
    "window": "a shift of all positions changes nothing",
}
SHIFT = 9  # small enough for a table of 32 positions
# Rounding may change logits by this many times what cutting the text short does, within bounds
# that depend on the weights' bytes. Each is a share of the logits' spread.
MARGIN, BOUNDS = 20, {2: (0.1, 0.2), 4: (2e-5, 3e-3), 8: (2e-5, 3e-3)}
ADVICE = """Wrap it to be called as transformers' models are: model(input_ids, attention_mask=,
position_ids=, cache=, use_cache=), returning .logits and .cache; or past_key_values for cache."""

type Feed = Callable[[list[str]], Array]  # from the arguments that are passed to the text's logits


def decoder(model: Any) -> Diagnosis:
    """Test that cached equals whole, padded equals single and packed equals separate.

    `model` is called as transformers' causal models are, and is left as it was. The result's
    `scores` say what the caller must pass for each to hold. Raises ValueError if it cannot be run.
    """
    if not hasattr(model, "named_parameters"):
        arguments.refuse("model", model, "a torch.nn.Module")
    with calls.evaluating(model), torch.no_grad():
        return Trials(Decoder(model)).diagnosis()


class Trials:
    """Each way of feeding the text, against feeding it whole."""

    def __init__(self, fed: Decoder) -> None:
        self.fed, self.objections = fed, list[Objection]()
        try:
            self.whole, counted = fed.whole(), fed.whole(np.arange(N_TOKENS))
            self.halved = fed.whole(np.arange(N_TOKENS) // 2)  # the control: wrong on purpose
            self.cut_short = max(self.gap(fed.run(fed.text[None, :n])[0]) for n in (2, 7))
        except Exception as error:  # the author's code may raise anything
            what = f"a plain call with one row of input_ids raised {calls.describe(error)}"
            raise ValueError(f"Nothing was checked: {what}\n{ADVICE}") from error
        if not np.isfinite(self.cut_short):
            raise ValueError("Nothing was checked: the model's logits are NaN, or all alike.")
        self.room = np.clip(MARGIN * self.cut_short, *BOUNDS[fed.dtype.itemsize])
        self.counts_from_zero = self.same(counted)
        self.ignores_ids = np.array_equal(counted, self.halved)

    def gap(self, logits: Array, other: Array | None = None) -> float:
        """Return the worst token's distance from `other`, as a share of its logits' spread."""
        other = (self.whole if other is None else other)[: len(logits)]
        return float(((logits - other).std(axis=1) / other.std(axis=1)).max())

    def same(self, logits: Array, other: Array | None = None) -> bool:
        return bool(self.gap(logits, other) <= self.room)

    def holds(self, feed: Callable[..., Array], *given: Any) -> bool:
        with contextlib.suppress(Exception):
            return self.same(feed(*given))
        return False

    def diagnosis(self) -> Diagnosis:
        found = Diagnosis("convention", "decoder", N_TOKENS, 0, "")
        if self.cut_short > self.room:
            return found.despite([Objection("not-causal", "Later tokens change earlier logits.")])
        if not self.counts_from_zero:
            evidence = f"{IDS} 0, 1, 2 and so on give other logits than none do."
            settle = f"wrap it to take {IDS} that count from 0."
            right_if = "its first position is not 0, as in RoBERTa"
            return found.despite([Objection("wrong-positions", evidence, right_if, settle)])
        if not self.ignores_ids and self.same(self.halved):
            evidence = "Wrong positions change its logits no more than rounding does."
            settle = "check it in float32, with trained or larger weights."
            return found.despite([Objection(None, evidence, "", settle)])
        scores = [self.cache(), self.padding(), self.packing(), shift := self.shift()]
        held = ", ".join(each.name for each in scores[:3] if each.passed)
        found = replace(found, headline=f"It holds that {held}.", scores=scores)
        if not held and not self.objections:
            raise ValueError(
                f"Nothing was checked: the model takes no cache and no mask.\n{ADVICE}"
            )
        return replace(found, offset_only=shift.passed).despite(self.objections)

    def score(
        self,
        name: str,
        feed: Feed,
        recipes: dict[str, list[str]],
        blame: Callable[[Array], Objection],
    ) -> Score:
        """Find the least that must be passed. The most that the model runs with has to work."""
        for most, passed in reversed(recipes.items()):
            try:
                logits = feed(passed)
            except Exception as error:  # the author's code may raise anything
                raised = Objection("raises", f"With {most}: {calls.describe(error)}")
                continue
            if self.same(logits):
                least = next(w for w in recipes if w == most or self.holds(feed, recipes[w]))
                return _score(name, True, f"Pass {least}.")
            self.objections.append(blame(logits))
            gap = f"a token's logits are off by {self.gap(logits):.2g} times their spread"
            return _score(name, False, f"With {most}, {gap}.")
        self.objections.append(raised)
        return _score(name, False, "It raises an error.")

    def cache(self) -> Score:
        fed = self.fed
        if not fed.has_cache():
            return _score("cache", None, "It does not take and return a cache.")

        def blame(logits: Array) -> Objection:
            restarted = np.hstack([np.arange(step.stop - step.start) for step in STEPS])
            if self.same(logits, fed.whole(restarted)):
                return Objection("cache-position-lost")
            first = next(n for n in range(N_TOKENS) if not self.same(logits[: n + 1]))
            evidence = f"After a prompt of {STEPS[0].stop}, token {first} is the first to differ."
            if first < STEPS[-1].start:
                return Objection("cached-differs", evidence)
            right_if, settle = "it only ever gets one new token", "see how your code calls it."
            return Objection("cached-differs", f"{evidence} It came with others.", right_if, settle)

        recipes = {
            f"{fed.cache_name} alone": [],
            f"{fed.cache_name} and {MASK}": [MASK],
            f"{fed.cache_name}, {MASK} and {IDS} that continue the cache": [MASK, IDS],
        }
        return self.score("cache", fed.cached, recipes, blame)

    def padding(self) -> Score:
        fed = self.fed
        if not fed.offers(MASK):
            return _score("padding", None, f"It takes no {MASK}, so pad only on the right.")
        steps = STEPS if self.holds(fed.cached, [MASK, IDS]) else [slice(0, N_TOKENS)]
        feed = partial(fed.cached, pads=[*fed.other[:N_PADS]], steps=steps)

        def blame(logits: Array) -> Objection:
            if self.gap(logits, feed([MASK, IDS], pads=[*fed.text[:N_PADS]])) > self.room:
                return Objection("padding-seen", "Other tokens in the padding give other logits.")
            return self.about_ids("padded-differs", "it is only padded on the right")

        recipes = {f"{MASK} alone": [MASK], f"{MASK} and {IDS} that skip the padding": [MASK, IDS]}
        return self.score("padding", feed, recipes, blame)

    def packing(self) -> Score:
        again = f"{IDS} that start again at 0"
        recipes = {f"{again}, with no mask and no cache": [IDS]}
        if self.fed.offers(MASK) and self.holds(self.fed.packed, [BLOCKS], 0):
            recipes |= {BLOCKS: [BLOCKS], f"{BLOCKS}, and {again}": [BLOCKS, IDS]}
        elif not self.holds(self.fed.packed, [IDS]):
            return _score("packing", None, f"It takes no 4D {MASK}, so give each text its own row.")
        objection = self.about_ids("packed-differs", "texts are never packed")
        return self.score("packing", self.fed.packed, recipes, lambda _: objection)

    def about_ids(self, finding: str, right_if: str) -> Objection:
        """A model that has no parameter for position ids never promised to follow them."""
        if IDS in self.fed.takes:
            return Objection("positions-ignored" if self.ignores_ids else finding)
        evidence = f"A text's logits depend on its place in the row, and it takes no {IDS}."
        return Objection(finding, evidence, right_if, f"let it take {IDS}.")

    def shift(self) -> Score:
        fed, scheme = self.fed, None
        with contextlib.suppress(AttributeError, ValueError):
            scheme = configs.describe(fed.model.config.to_dict()).scheme
        if self.ignores_ids:
            if scheme in ("rope", "learned") and IDS in fed.takes:
                self.objections.append(Objection("positions-ignored"))
            return _score("window", None, f"It does not use {IDS}, so they cannot be shifted.")
        if self.same(fed.whole(SHIFT + np.arange(N_TOKENS))):
            return _score("window", True, "It uses offsets alone, so ids may count left padding.")
        if scheme == "rope":
            evidence = "Its config has RoPE, and yet a shift of all positions changes the logits."
            settle = "give its rotation to check.rotation."
            self.objections.append(Objection(None, evidence, "it adds a table too", settle))
        return _score("window", False, "It uses absolute positions, so each text must start at 0.")


def _score(scene: str, passed: bool | None, evidence: str) -> Score:
    evidence += f" See /Generating?scene={scene}."
    return Score(CLAIMS[scene], None, passed, evidence, "the same logits, to within rounding")
