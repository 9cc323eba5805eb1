import io
import json

import numpy as np
import pytest

from pe_core import tables
from pe_core.check import command


@pytest.mark.parametrize("layout", ["interleaved", "sin-then-cos"])
@pytest.mark.parametrize(
    ("n_pos", "d_model", "base"), [(128, 64, 10_000), (8, 8, 4300), (300, 6, 2.5)]
)
def test_exports_lose_nothing_and_check_reads_them_back(
    n_pos, d_model, base, layout, tmp_path, capsys
):
    table = tables.sinusoid(n_pos, d_model, base=base, layout=layout)
    namespace = {}
    exec(table.code, namespace)
    assert np.array_equal(namespace["table"], table.make())
    assert np.array_equal(np.load(io.BytesIO(table.npy())), table.make())
    assert np.array_equal(np.loadtxt(io.BytesIO(table.csv()), delimiter=","), table.make())
    for name, content in [("table.npy", table.npy()), ("table.csv", table.csv())]:
        (tmp_path / name).write_bytes(content)
        assert command.main(["--json", str(tmp_path / name)]) == 0
        found = json.loads(capsys.readouterr().out)
        assert (found["n_pos"], found["d_model"], found["layout"]) == (n_pos, d_model, layout)
        assert found["base"] == pytest.approx(base)
