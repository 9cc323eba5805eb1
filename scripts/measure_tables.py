"""Record what is in the learned tables: python -m scripts.measure_tables"""

from itertools import product
from typing import Any

import numpy as np

from pe_core.lessons.learned_tables import maths


def main() -> None:
    arrays: dict[str, Any] = {}
    for model, version in product(maths.MODELS, maths.VERSIONS):
        findings = maths.measure(maths.table(model, version))
        for part, found in findings._asdict().items():
            for field, array in found._asdict().items():
                arrays[f"{model}/{version}/{part}/{field}"] = array.astype(np.float32)
    np.savez_compressed(maths.PATH, **arrays)


if __name__ == "__main__":
    main()
