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


KEYS = {
    "A pair turns 0.001 radians": lambda values: math.degrees(4.096) / 360,
    "Suppose that a head shares": lambda values: 100 * math.exp(0) / (4 * math.exp(0)),
    "GPT-2 now": what_happens,
    "SmolLM2 now": what_happens,
}
