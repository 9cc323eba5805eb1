"""Values computed by other libraries and read from real checkpoints; each names its source."""

import json
from pathlib import Path

import numpy as np
import pytest

CASES = json.loads((Path(__file__).parent / "data" / "reference.json").read_bytes())["cases"]


def cases(kind, what=""):
    """Parametrize a test's `case` over one kind, narrowed by the start of params.what."""
    chosen = [
        c for c in CASES if c["kind"] == kind and c["params"].get("what", "").startswith(what)
    ]
    assert chosen
    return pytest.mark.parametrize("case", chosen, ids=[c["id"] for c in chosen])


def assert_matches(ours, case):
    np.testing.assert_allclose(ours, case["values"], atol=case["atol"], rtol=case.get("rtol", 0))
