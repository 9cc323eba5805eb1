"""Feed one text to a causal PyTorch model: whole, from a cache, after padding, or packed."""

import inspect
from collections.abc import Sequence
from typing import Any

import numpy as np
lazy import torch

from pe_core import arguments
from pe_core.analysis import batches
from pe_core.arguments import Array

N_TOKENS, N_PADS = 12, 5
STEPS = (slice(0, 7), slice(7, 8), slice(8, 9), slice(9, 12))  # a prompt, two tokens, then three
IDS, MASK, BLOCKS = "position_ids", "attention_mask", "a 4D attention_mask that parts the texts"
MOST_WIDENED = 500_000_000  # 16-bit weights up to this many are copied to float32, which is 2 GB


class Decoder:
    """A model, a text, and each way of feeding one to the other. Results are (token, vocab)."""

    def __init__(self, model: Any) -> None:
        self.model, weights = model, dict(model.named_parameters())
        tables = [each for each in model.modules() if isinstance(each, torch.nn.Embedding)]
        if not tables:
            arguments.refuse("model", model, "a language model, with an nn.Embedding for tokens")
        n_words, self.device = tables[0].num_embeddings, tables[0].weight.device
        # Special tokens stand at the ends of a vocabulary.
        texts = np.random.default_rng(0).integers(n_words // 4, n_words // 2 + 1, (2, N_TOKENS))
        self.text, self.other = texts
        self.dtype, self.widened = tables[0].weight.dtype, {}
        if self.dtype.itemsize == 2 and sum(map(torch.numel, weights.values())) <= MOST_WIDENED:
            every = weights | dict(model.named_buffers())
            self.widened = {name: w.float() for name, w in every.items() if w.dtype == self.dtype}
            self.dtype = torch.float32
        self.takes = inspect.signature(model.forward).parameters
        self.cache_name = "cache" if "cache" in self.takes else "past_key_values"  # its older name

    def offers(self, name: str) -> bool:
        return name in self.takes or any(p.kind == p.VAR_KEYWORD for p in self.takes.values())

    def has_cache(self) -> bool:
        cache = self.run(self.text[None], use_cache=True)[1]
        return self.offers(self.cache_name) and cache is not None

    def run(self, tokens: Array, **options: Any) -> tuple[Array, Any]:
        """Return the logits of the batch's first row, and the cache."""
        options = {"use_cache": False} | {k: v for k, v in options.items() if v is not None}
        given = {name: self._tensor(value) for name, value in options.items() if self.offers(name)}
        out = torch.func.functional_call(self.model, self.widened, self._tensor(tokens), given)
        fields = out if isinstance(out, dict) else getattr(out, "__dict__", {})
        parts = [out] if torch.is_tensor(out) else [*(fields.values() or out)]
        logits = getattr(out, "logits", fields.get("logits", parts[0]))
        if logits.shape[:-1] != tokens.shape:
            raise ValueError(f"it returned {tuple(logits.shape)}, not (batch, seq, vocab)")
        name = "cache" if "cache" in fields else "past_key_values"
        cache = fields.get(name) if fields else (*parts, None)[1]
        return logits[0].double().cpu().numpy(), cache

    def _tensor(self, value: Any) -> Any:
        return torch.tensor(value, device=self.device) if isinstance(value, np.ndarray) else value

    def whole(self, ids: Array | None = None) -> Array:
        told = {} if ids is None else {IDS: ids[None], MASK: np.ones((1, N_TOKENS), int)}
        return self.run(self.text[None], **told)[0]

    def cached(
        self, passed: list[str], pads: Sequence[int] = (), steps: Sequence[slice] = STEPS
    ) -> Array:
        """Feed the text in steps, after any pads and then above a row that has none."""
        n_pads = len(pads)
        tokens = np.array([[*pads, *self.text], [*self.other, *pads]])[: 1 + bool(n_pads)]
        mask = np.ones_like(tokens)
        mask[0, :n_pads] = 0
        ids, cache, start, results = batches.padded_ids(mask), None, 0, list[Array]()
        for end in (step.stop + n_pads for step in steps):
            every = {IDS: ids[:, start:end], MASK: mask[:, :end]}
            told = {name: every[name] for name in passed} | {self.cache_name: cache}
            logits, cache = self.run(tokens[:, start:end], use_cache=len(steps) > 1, **told)
            start, results = end, [*results, logits]
        return np.vstack(results)[n_pads:]

    def packed(self, passed: list[str], n_before: int = N_PADS) -> Array:
        texts = np.repeat([0, 1], [n_before, N_TOKENS])
        bias = torch.zeros(1, 1, len(texts), len(texts), dtype=self.dtype)
        bias[0, 0, ~torch.tensor(batches.packing_mask(texts))] = torch.finfo(self.dtype).min
        ids = batches.packed_ids(texts)[None] if IDS in passed else None
        told = {IDS: ids, MASK: bias.to(self.device) if BLOCKS in passed else None}
        return self.run(np.array([[*self.other[:n_before], *self.text]]), **told)[0][n_before:]
