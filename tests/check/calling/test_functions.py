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
def test_code_that_breaks_at_an_odd_width_is_in_doubt_until_that_is_waived(f):
    found = check.function(f)
    assert (found.verdict, found.findings) == ("undecided", ["odd-width"])
    assert check.function(f, odd_width=False).verdict == "paper"


def test_code_that_refuses_an_odd_width_passes():
    def careful(n_pos, d_model):
        if d_model % 2:
            raise ValueError("d_model must be even")
        return tutorial(n_pos, d_model)

    assert "f(24, 33) raised ValueError: d_model must be even" in str(check.function(careful))
    assert check.function(careful)


@pytest.mark.parametrize(
    ("f", "finding"),
    [
        (lambda n, d: table(n, d, 10_000 ** (d / n)), "exponent-over-length"),
        (lambda n, d: table(n, d, 500 if d < 64 else 1000), "depends-on-size"),
        (lambda n, d: table(n, 512)[:, :d], "depends-on-size"),
        (lambda n, d: table(n, d)[bfloat16(np.arange(n)).astype(int) % n], "wrong-positions"),
        (lambda n, d: table(n, d, mistake="degrees" if d % 2 else None), "degrees"),
        (lambda n, d: table(n, d).T[:-1], None),
        (lambda n, d: table(n, d)[np.arange(n) // 2], "wrong-positions"),
        (lambda n, d: None, "wrong-shape"),
        (lambda n, d: 1 / 0, "raises"),
    ],
)
def test_a_wrong_function_fails(f, finding):
    found = check.function(f)
    assert not found
    assert finding is None or (found.verdict, found.findings[0]) == ("mistake", finding)


def rotate_half(x):
    first, second = np.split(x, 2, axis=-1)
    return np.concatenate([-second, first], axis=-1)


def rotate_every_two(x):
    return np.stack([-x[..., 1::2], x[..., ::2]], axis=-1).reshape(x.shape)


def angles(x, positions, base=1e4):
    return positions[..., None] / base ** (np.arange(0, x.shape[-1], 2) / x.shape[-1])


def llama(x, positions, base=1e4, partner=rotate_half):
    angle = np.tile(angles(x, positions, base), 2)
    return x * np.cos(angle) + partner(x) * np.sin(angle)


def gpt_j(x, positions):
    angle = angles(x, positions).repeat(2, -1)
    return x * np.cos(angle) + rotate_every_two(x) * np.sin(angle)


def needs_four_axes(x, positions):
    _, _, _, _ = x.shape
    return llama(x, positions)


@pytest.mark.parametrize(
    ("f", "pairing", "direction", "base"),
    [
        (gpt_j, "interleaved", "counterclockwise", 1e4),
        (lambda x, p: llama(x, p, 5e5), "half-split", "counterclockwise", 5e5),
        (lambda x, p: llama(x, -p), "half-split", "clockwise", 1e4),
        (lambda x, p: Tensor(bfloat16(llama(x, p))), "half-split", "counterclockwise", 1e4),
        (
            lambda x, p: np.hstack([gpt_j(x[:, :8], p), x[:, 8:]]),
            "interleaved",
            "counterclockwise",
            1e4,
        ),
        (needs_four_axes, "half-split", "counterclockwise", 1e4),
    ],
)
def test_a_right_rotation_is_described(f, pairing, direction, base):
    found = check.rotation(f, d_head=32)
    assert found, found
    assert (found.pairing, found.direction, found.base) == (pairing, direction, base)
    assert found.offset_only


@pytest.mark.parametrize(
    ("f", "finding", "offset_only"),
    [
        (lambda x, p: llama(x, p, partner=rotate_every_two), "mixed-pairings", False),
        (lambda x, p: llama(x, p, partner=lambda x: np.roll(x, 16, -1)), "not-a-rotation", False),
        (lambda x, p: llama(x, np.arange(len(x))), "positions-ignored", False),
        (lambda x, p: x, "positions-ignored", True),
        (lambda x, p: x + table(300, 32)[p], "not-a-rotation", False),
        (lambda x, p: llama(x, bfloat16(p)), "low-precision-positions", False),
        (lambda x, p: llama(x, p, 1e8), "exponent-doubled", True),
        (lambda x, p: x[..., :2], "raises", None),
    ],
)
def test_a_wrong_rotation_is_named(f, finding, offset_only):
    found = check.rotation(f, d_head=32)
    assert (found.verdict, found.findings[0], found.offset_only) == (
        "mistake",
        finding,
        offset_only,
    )
