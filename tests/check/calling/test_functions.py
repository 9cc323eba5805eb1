import numpy as np
import pytest
from implementations import bfloat16, table

from pe_core import check

pytestmark = pytest.mark.filterwarnings("error")


def tutorial(n_pos, d_model):
    """As most tutorials have it, which fails at an odd width."""
    angle = np.arange(n_pos)[:, None] * np.exp(np.arange(0, d_model, 2) * -np.log(1e4) / d_model)
    pe = np.zeros((n_pos, d_model))
    pe[:, 0::2], pe[:, 1::2] = np.sin(angle), np.cos(angle)
    return pe[None]


class Tensor:
    """What the checker sees of a torch tensor in bfloat16, which NumPy cannot take."""

    def __init__(self, values, dtype="torch.bfloat16"):
        self.values, self.dtype = values, dtype

    def detach(self):
        return self

    cpu = resolve_conj = detach

    def float(self):
        return Tensor(self.values, "torch.float32")

    def numpy(self):
        assert self.dtype == "torch.float32"
        return self.values


def test_a_right_function_passes_in_one_line():
    assert check.function(table)
    assert check.function(lambda n, d: Tensor(bfloat16(table(n, d, 500))), base=500)


@pytest.mark.parametrize("f", [tutorial, lambda n, d: table(n, d // 2 * 2)])
def test_code_that_breaks_at_an_odd_width_fails_only_if_that_is_asked_for(f):
    assert check.function(f).verdict == "paper"
    assert "24x33" in str(check.function(f))
    assert check.function(f, odd_width=True).findings == ["odd-width"]


def test_code_that_refuses_an_odd_width_passes():
    def careful(n_pos, d_model):
        if d_model % 2:
            raise ValueError("d_model must be even")
        return tutorial(n_pos, d_model)

    assert "d_model must be even" in str(check.function(careful))
    assert check.function(careful, odd_width=True)


@pytest.mark.parametrize(
    ("f", "finding"),
    [
        (lambda n, d: table(n, d, 10_000 ** (d / n)), "exponent-over-length"),
        (lambda n, d: table(n, d, 500 if d < 64 else 1000), "depends-on-size"),
        (lambda n, d: table(n, 512)[:, :d], "depends-on-size"),
        (lambda n, d: table(n, d)[bfloat16(np.arange(n)).astype(int) % n], "wrong-positions"),
        (lambda n, d: table(n, d, mistake="degrees" if d > 64 else None), "degrees"),
        (lambda n, d: table(n, d).T[:-1], None),
        (lambda n, d: table(n, d)[np.arange(n) // 2], "wrong-positions"),
        (lambda n, d: table(n, d)[1:], "wrong-shape"),
        (lambda n, d: table(100, d)[np.arange(n)], "raises"),
        (lambda positions, d: table(len(positions), d), "positions-ignored"),
    ],
)
def test_a_wrong_function_fails(f, finding):
    found = check.function(f)
    assert not found
    assert finding is None or (found.verdict, found.findings[0]) == ("mistake", finding)


def test_a_report_that_asks_for_positions_says_which_call_takes_them():
    assert "check.diagnose" in str(check.function(lambda n, d: table(n, d)[::-1]))
    assert "check.diagnose" not in str(check.function(table))


def grid(height, width, d_model):
    rows, columns = np.divmod(np.arange(height * width), width)
    return np.hstack([table(max(height, width), d_model // 2)[each] for each in (columns, rows)])


def buckets(relative_position, num_buckets=32):
    distance = np.abs(relative_position)
    far = 8 + (2 * np.log2(np.maximum(distance, 8) / 8) + 1e-9).astype(int)
    near = np.where(distance < 8, distance, np.minimum(far, 15))
    return num_buckets // 2 * (relative_position > 0) + near


def slopes(n_heads):
    return [2 ** (-8 * (head + 1) / n_heads) for head in range(n_heads)]


@pytest.mark.parametrize(
    ("f", "kind"),
    [
        (lambda d_model, max_len=5000: table(max_len, d_model), "sinusoid"),
        (lambda a, b: table(b, a), "sinusoid"),
        (lambda a, b: table(a, b).T, "sinusoid"),
        (lambda *, length, depth, base: table(length, depth, base), "sinusoid"),
        (lambda timesteps, dim: table(300, dim)[timesteps], "sinusoid"),
        (lambda pos, d: table(int(pos) + 1, d)[-1], "sinusoid"),
        (lambda n: table(n, 24), "sinusoid"),
        (lambda n, d: table(n, d, 1000, "sin-then-cos", "endpoint"), "sinusoid"),
        (lambda x: x + table(*x.shape[1:]), "sinusoid"),
        (lambda dim, end: table(end, dim)[:, 1::2] + 1j * table(end, dim)[:, ::2], "rope"),
        (lambda dim: 1e4 ** (-np.arange(0, dim, 2) / dim), "rope"),
        (grid, "grid"),
        (lambda h, w, dim: grid(h, w, dim).reshape(h, w, dim), "grid"),
        (lambda embed_dim, grid_size: grid(grid_size, grid_size, embed_dim), "grid"),
        (lambda a, b: np.pad(grid(a, a, b), [(1, 0), (0, 0)]), "grid"),
        (buckets, "t5"),
        (lambda n: buckets(np.arange(n) - np.arange(n)[:, None]), "t5"),
        (lambda q_len, k_len: buckets(np.arange(k_len) - np.arange(q_len)[:, None]), "t5"),
        (slopes, "alibi"),
    ],
)
@pytest.mark.parametrize("is_told", [False, True])
def test_each_kind_is_called_with_its_natural_arguments(f, kind, is_told):
    found = check.function(f, kind=kind if is_told else None)
    assert (found.ok, found.kind) == (True, kind), found


@pytest.mark.parametrize("f", [lambda n, d: None, lambda n, d: 1 / 0, lambda pos, i, d: 0.5])
def test_code_that_cannot_be_called_gets_an_error_and_no_verdict(f):
    with pytest.raises(ValueError, match=r"check\.function\(lambda"):
        check.function(f)


@pytest.mark.parametrize("like", [table, table(30, 16), lambda n: table(n, 24)])
@pytest.mark.parametrize(
    ("options", "difference"),
    [
        ({}, None),
        ({"layout": "sin-then-cos"}, "layout"),
        ({"base": 500}, "base"),
        ({"first": 1}, "first position"),
    ],
)
def test_whatever_differs_from_a_reference_fails_and_is_said(like, options, difference):
    found = check.function(lambda n, d: table(n, d, **options), like=like)
    assert found.ok == (difference is None), found
    assert found.ok or difference in found.reasons[0].partition(".")[0]


@pytest.mark.parametrize("like", [grid, grid(4, 9, 16)])
def test_a_grid_is_compared_at_the_references_size(like):
    assert check.function(grid, like=like)
    assert not check.function(lambda h, w, d: np.roll(grid(h, w, d), d // 2, 1), like=like)
