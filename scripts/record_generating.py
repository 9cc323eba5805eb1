"""Record two real models on the rows of /Generating: python -m scripts.record_generating

Runs the checkpoints of `record_models` in float32 on the first passages of scripts/passages.txt,
and writes pe_core/data/generating.json.
"""

import json
from collections.abc import Callable
from dataclasses import replace
from functools import partial
from itertools import pairwise, product
from pathlib import Path
from typing import Any

import numpy as np
import torch
import transformers

from pe_core.lessons.generating import maths as lesson
from pe_core.lessons.generating.maths import Row
from scripts.record_models import CHECKPOINTS

N_PASSAGES = 8
N_PROMPT, N_WRITTEN = 12, 14  # tokens
SWITCH = (False, True)


def rows(other: list[int], pad: int) -> dict[str, tuple[list[int], Callable[[int], Row]]]:
    """Return, for each setting, the tokens before the text and the row for a text of any length."""
    found: list[tuple[list[int], Callable[[int], Row]]] = []
    for new_ids in lesson.NEW_IDS:
        found.append(([], partial(lesson.cached, n_prompt=N_PROMPT, new_ids=new_ids)))
    for n_pads, skip in product(lesson.PADS, SWITCH):
        found.append(([pad] * n_pads, partial(lesson.padded, n_pads=n_pads, skip_pads=skip)))
    for again, masked in product(SWITCH, SWITCH):
        make = partial(lesson.packed, n_other=len(other), start_again=again, masked=masked)
        found.append((other, make))
    for window, keep in product(lesson.WINDOWS, lesson.KEPT):
        found.append(([], partial(lesson.windowed, window=window, keep=keep)))
    return {make(N_PROMPT).name: (before, make) for before, make in found}


def step(model: Any, tokens: list[int], row: Row, start: int, stop: int, cache: Any) -> Any:
    """Feed tokens start to stop after those in the cache, and return their logits."""
    hidden = torch.tensor(~row.mask[None, None, start:stop, :stop])
    return model(
        torch.tensor([tokens[start:stop]]),
        position_ids=torch.tensor(row.ids[None, start:stop]),
        attention_mask=hidden * torch.finfo(torch.float32).min,
        cache=cache,
    ).logits[0]


def guesses(model: Any, tokens: list[int], row: Row) -> Any:
    """Return the chances for each token of the text after its first: (n_text - 1, vocabulary)."""
    cache = transformers.DynamicCache()
    stops = range(row.first_scored if row.uses_cache else len(tokens), len(tokens) + 1)
    logits = torch.cat([step(model, tokens, row, *span, cache) for span in pairwise([0, *stops])])
    return logits[row.start : -1].softmax(dim=-1).numpy()


def write_on(model: Any, prompt: list[int], row: Row) -> list[int]:
    """Return how the model goes on, always by its likeliest token."""
    tokens, cache = list(prompt), transformers.DynamicCache()
    while len(tokens) < len(row.ids):
        logits = step(model, tokens, row, cache.get_seq_length(), len(tokens), cache)
        tokens.append(int(logits[-1].argmax()))
    return tokens[len(prompt) :]


def measure(model: Any, before: list[int], text: list[int], row: Row, plain: Any) -> dict[str, Any]:
    """Return the change and the surprises at each scored token of one passage."""

    def surprise(chances: Any) -> Any:
        return -np.log(chances[np.arange(len(chances)), text[1:]])[row.first_scored :]

    chances = guesses(model, before + text, row)
    found = {
        "change": lesson.change(chances, plain)[row.first_scored :],
        "perplexity": surprise(chances),
        "plain_perplexity": surprise(plain),
    }
    # GPT-2 marks the first token by row 0, so moving a text confounds two things. Part them.
    if model.config.model_type == "gpt2" and row.ids[row.start] and not row.mask[row.start, 0]:
        ids = np.where(np.arange(len(row.ids)) == row.start, 0, row.ids)
        found["with_row_0"] = surprise(guesses(model, before + text, replace(row, ids=ids)))
    return found


def first_token_share(model: Any, texts: list[list[int]]) -> float:
    """Return the mean weight on the first token, over all heads and the queries past any window."""
    maps = (torch.cat(model(torch.tensor([t]), output_attentions=True).attentions) for t in texts)
    return float(torch.cat([each[..., lesson.WINDOWS[-1] :, 0] for each in maps], dim=-1).mean())


def record(name: str, passages: list[str]) -> dict[str, Any]:
    checkpoint, revision = CHECKPOINTS[name]
    tokenizer: Any = transformers.AutoTokenizer.from_pretrained(checkpoint, revision=revision)
    model = transformers.AutoModelForCausalLM.from_pretrained(
        checkpoint, revision=revision, dtype=torch.float32, attn_implementation="eager"
    )
    texts = tokenizer(passages).input_ids
    # The plain run is given no ids, mask or cache of ours.
    plain = [model(torch.tensor([text])).logits[0, :-1].softmax(dim=-1).numpy() for text in texts]
    setups = [rows(texts[i - 1], tokenizer.eos_token_id) for i in range(len(texts))]
    found = {}
    for key, (before, make) in setups[0].items():
        each = [
            measure(model, setup[key][0], text, setup[key][1](len(text)), chances)
            for setup, text, chances in zip(setups, texts, plain, strict=True)
        ]
        means = {what: float(np.concatenate([e[what] for e in each]).mean()) for what in each[0]}
        written = write_on(model, before + texts[0][:N_PROMPT], make(N_PROMPT + N_WRITTEN))
        found[key] = {
            "with_row_0": None,
            "change": round(means.pop("change"), 5),
            **{what: round(float(np.exp(nats)), 4) for what, nats in means.items()},
            "writes": tokenizer.decode(written),
        }
        print(name, key, found[key], flush=True)
    return {
        "checkpoint": checkpoint,
        "revision": revision,
        "prompt": tokenizer.decode(texts[0][:N_PROMPT]),
        "first token share": round(first_token_share(model, texts), 3),
        "rows": found,
    }


def main() -> None:
    torch.set_grad_enabled(False)
    passages = Path(__file__).with_name("passages.txt").read_text(encoding="utf-8").splitlines()
    recording = {
        "made with": f"transformers {transformers.__version__}, torch {torch.__version__}",
        "n_passages": N_PASSAGES,
        "models": {name: record(name, passages[:N_PASSAGES]) for name in CHECKPOINTS},
    }
    text = json.dumps(recording, separators=(",", ":"))
    lesson.RECORDING.write_text(text + "\n", encoding="utf-8")


if __name__ == "__main__":
    main()
