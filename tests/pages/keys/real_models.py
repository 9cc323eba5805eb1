import json
import math
from pathlib import Path

RECORDED = json.loads((Path(__file__).parents[3] / "pe_core/data/real_models.json").read_bytes())


def what_happens(values):
    model = RECORDED["models"][values["subject"]]
    before, after = (sum(model["faults"][fault]["nats"]) for fault in ("none", values["fault"]))
    extra = (after - before) / sum(model["n_tokens"])
    if extra > math.log(10):
        return "It grows more than 10"
    return "It grows 1.5 to 10" if extra > math.log(1.5) else "Almost nothing"


def what_tells_them_apart(_values):
    faded, *_, whole = RECORDED["models"]["gpt2"]["head"][
        "The dog saw the cat and the cat saw the dog"
    ]
    # The last word, with the same embeddings and the same mask, with position and without.
    return "Its position" if whole[-1][-2] > 0.9 and faded[-1][-2] < 0.3 else "Its embedding"


KEYS = {
    "A pair turns 0.001 radians": lambda values: math.degrees(4.096) / 360,
    "In “The dog saw": what_tells_them_apart,
    "GPT-2 now": what_happens,
    "SmolLM2 now": what_happens,
}
