"""Record what is in the learned tables: python -m scripts.measure_tables"""

from itertools import product
from typing import Any

import numpy as np

from pe_core.lessons import learned_tables


def main() -> None:
    arrays: dict[str, Any] = {}
    for model, version in product(learned_tables.MODELS, learned_tables.VERSIONS):
        findings = learned_tables.measure(learned_tables.table(model, version))
        for part, found in findings._asdict().items():
            for field, array in found._asdict().items():
                arrays[f"{model}/{version}/{part}/{field}"] = array.astype(np.float32)
    np.savez_compressed(learned_tables.PATH, **arrays)


if __name__ == "__main__":
    main()
