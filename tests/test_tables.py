import io
import json
import math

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
        assert command.main(["--json", str(tmp_path / name), f"--base={base}"]) == 0
        found = json.loads(capsys.readouterr().out)
        assert (found["n_pos"], found["d_model"], found["layout"]) == (n_pos, d_model, layout)
        assert found["base"] == pytest.approx(base)


@pytest.mark.parametrize("first", [1_000_000, -64])
def test_a_window_saves_its_own_rows_under_their_name(first):
    table = tables.sinusoid(3, 2, base=10_000, first=first)
    expected = [[math.sin(pos), math.cos(pos)] for pos in (first, first + 1, first + 2)]
    namespace = {}
    exec(table.code, namespace)
    np.testing.assert_allclose([table.make(), namespace["table"]], [expected, expected])
    assert table.filename == f"sinusoid_d2_base10000_positions_{first}_to_{first + 2}"


@pytest.mark.parametrize(
    "bad", [{"n_pos": 0}, {"d_model": 7}, {"base": -1}, {"first": 0.5}, {"layout": "apart"}]
)
def test_a_bad_argument_is_refused_before_any_download(bad):
    with pytest.raises(ValueError, match=f"^{next(iter(bad))} must be"):
        tables.sinusoid(**{"n_pos": 4, "d_model": 8, "base": 100} | bad)
