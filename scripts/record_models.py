"""Record what position does in two real models: python -m scripts.record_models

Downloads GPT-2 and SmolLM2-135M at pinned revisions (0.8 GB, kept in Hugging Face's cache), runs
them in float32 on scripts/passages.txt, and writes pe_core/data/real_models.json.
"""

import json
import re
from pathlib import Path
from typing import Any

import numpy as np
import torch
import transformers

from pe_core import learned
from pe_core.arguments import Array
from scripts import faults
from scripts.faults import Fault

CHECKPOINTS = {
    "gpt2": learned.SOURCES["gpt2"][:2],
    "smollm2": ("HuggingFaceTB/SmolLM2-135M", "93efa2f097d58c2a74874c7e644dbc9b0cee75a2"),
}
OUTPUT = learned.path("gpt2").with_name("real_models.json")
SENTENCES = (
    "The dog saw the cat and the cat saw the dog",
    "She put the warm bread in the shop window",
    "If it rains today we will stay at home",
    "one two one two one two one two one two",
)
LAYER, HEAD = 4, 11
STRENGTHS = range(0, 101, 5)  # per cent
# The rows of the table that fade, and those whose average they fade to.
ALL = slice(None)
FADED = {
    "all": (ALL, ALL),
    "first": (slice(1), ALL),
    "rest": (slice(1, None), ALL),
    "equal": (slice(1, None), slice(3, 4)),
}
STARTS = (0, 1, 3, 10, 30, 100, 300, 900, 4000, 10_000, 100_000, 1_000_000)
N_SHOWN = 4  # passages that are kept word by word, and that the model continues
PROMPT, WRITTEN = 12, 24  # tokens


def surprise(model: Any, tokenizer: Any, text: str, fault: Fault) -> Array:
    """Return -ln(probability) of each token after the first: (n_tokens - 1,)."""
    tokens = tokenizer(text, return_tensors="pt").input_ids
    with faults.broken(model, fault, tokens.shape[1]):
        logits = model(tokens).logits[0, :-1]
    return torch.nn.functional.cross_entropy(logits, tokens[0, 1:], reduction="none").numpy()


def by_word(tokenizer: Any, text: str, losses: Array) -> Array:
    """Add up the surprise of each word's tokens, with its punctuation."""
    word_ends = [word.end() for word in re.finditer(r"\S+", text)]
    spans = tokenizer(text, return_offsets_mapping=True).offset_mapping[1:]
    return np.bincount(np.searchsorted(word_ends, [end for _, end in spans]), weights=losses)


def write_on(model: Any, tokenizer: Any, texts: list[str], fault: Fault) -> list[list[str]]:
    """Return each text's opening, and how the model goes on, always by its likeliest token."""
    prompts = torch.tensor([tokens[:PROMPT] for tokens in tokenizer(texts).input_ids])
    with faults.broken(model, fault, PROMPT + WRITTEN):
        rows = model.generate(
            prompts,
            attention_mask=torch.ones_like(prompts),
            do_sample=False,
            min_new_tokens=WRITTEN,
            max_new_tokens=WRITTEN,
            pad_token_id=tokenizer.eos_token_id,
        )
    return [[tokenizer.decode(row[:PROMPT]), tokenizer.decode(row[PROMPT:])] for row in rows]


def previous_token_shares(model: Any, tokenizer: Any, texts: list[str]) -> Array:
    """Return each head's mean weight on the previous token: (layer, head)."""
    shares = []
    for text in texts:
        tokens = tokenizer(text, return_tensors="pt").input_ids
        maps = torch.cat(model.transformer(tokens, output_attentions=True).attentions)
        shares.append(maps.diagonal(-1, -2, -1))
    return torch.cat(shares, dim=-1).mean(dim=-1).numpy()


def fading_head(model: Any, tokenizer: Any, sentence: str, rows: slice, to: slice) -> Array:
    """Return the head's weights as these rows of the table fade to the average of the rows `to`.

    The shape is (strength, query, key).
    """
    tokens = tokenizer(sentence, return_tensors="pt").input_ids
    assert tokens.shape[1] == len(sentence.split()), "each word must be one token"
    table = model.transformer.wpe.weight
    trained, average = table.clone(), table[to].mean(dim=0)
    maps = []
    for strength in STRENGTHS:
        table[rows] = average + strength / 100 * (trained[rows] - average)
        maps.append(model.transformer(tokens, output_attentions=True).attentions[LAYER][0, HEAD])
    table.copy_(trained)
    return torch.stack(maps).numpy()


def rounded(values: Any, digits: int) -> Any:
    return np.asarray(values, dtype=float).round(digits).tolist()


def record(name: str, passages: list[str]) -> dict[str, Any]:
    checkpoint, revision = CHECKPOINTS[name]
    tokenizer: Any = transformers.AutoTokenizer.from_pretrained(checkpoint, revision=revision)
    model = transformers.AutoModelForCausalLM.from_pretrained(
        checkpoint, revision=revision, dtype=torch.float32, attn_implementation="eager"
    )

    def read(fault: Fault) -> list[Array]:
        return [surprise(model, tokenizer, text, fault) for text in passages]

    found: dict[str, Any] = {"checkpoint": checkpoint, "revision": revision, "faults": {}}
    for label, fault in faults.FAULTS[name].items():
        losses = read(fault)
        shown = zip(passages[:N_SHOWN], losses, strict=False)
        found["n_tokens"] = [len(passage) for passage in losses]
        found["faults"][label] = {
            "nats": rounded([passage.sum() for passage in losses], 2),
            "words": [rounded(by_word(tokenizer, text, each), 2) for text, each in shown],
            "writes": write_on(model, tokenizer, passages[:N_SHOWN], fault),
        }
        print(name, label, f"{np.exp(np.concatenate(losses).mean()):.1f}", flush=True)

    def sweep(faults_by_start: list[Fault]) -> Any:
        return rounded([np.exp(np.concatenate(read(f)).mean()) for f in faults_by_start], 2)

    if name == "gpt2":
        starts = [start for start in STARTS if start <= 900]
        found["shifted"] = sweep([faults.shifted(start) for start in starts])
        found["shifted-rest"] = sweep([faults.after_row_0(start) for start in starts])
        found["shares"] = rounded(previous_token_shares(model, tokenizer, passages), 4)
        found["head"] = {
            sentence: {
                which: rounded(fading_head(model, tokenizer, sentence, *rows), 3)
                for which, rows in FADED.items()
            }
            for sentence in SENTENCES
        }
    else:
        found["shifted"] = sweep([faults.shifted(start) for start in STARTS])
        found["bfloat16"] = sweep([faults.in_bfloat16(start) for start in STARTS])
    return found


def main() -> None:
    torch.set_grad_enabled(False)
    passages = Path(__file__).with_name("passages.txt").read_text(encoding="utf-8").splitlines()
    recording = {
        "made with": f"transformers {transformers.__version__}, torch {torch.__version__}",
        "passages": passages[:N_SHOWN],
        "layer": LAYER,
        "head": HEAD,
        "strengths": list(STRENGTHS),
        "starts": STARTS,
        "models": {name: record(name, passages) for name in CHECKPOINTS},
    }
    OUTPUT.write_text(json.dumps(recording, separators=(",", ":")) + "\n", encoding="utf-8")


if __name__ == "__main__":
    main()
