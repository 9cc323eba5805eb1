import numpy as np
import pytest
from implementations import bfloat16, table

from pe_core import check

pytestmark = pytest.mark.filterwarnings("error")
SEQ_FIRST = "batch seq head dim"


def angles(x, positions, base=1e4):
    return np.asarray(positions)[..., None] / base ** (np.arange(0, x.shape[-1], 2) / x.shape[-1])


def rotate_half(x):
    first, second = np.split(x, 2, axis=-1)
    return np.concatenate([-second, first], axis=-1)


def rotate_every_two(x):
    return np.stack([-x[..., 1::2], x[..., ::2]], axis=-1).reshape(x.shape)


def llama(x, positions, base=1e4, partner=rotate_half):
    angle = np.tile(angles(x, positions, base), 2)
    return x * np.cos(angle) + partner(x) * np.sin(angle)


def gpt_j(x, positions):
    angle = angles(x, positions).repeat(2, -1)
    return x * np.cos(angle) + rotate_every_two(x) * np.sin(angle)


def partly(x, positions):
    return np.concatenate([llama(x[..., :16], positions), x[..., 16:]], -1)


def counts_its_rows(x):
    _, length, _, _ = x.shape
    return llama(x, np.arange(length)[:, None])


def counts_its_heads(x):
    return llama(x, np.arange(x.shape[2]))


def overwrites_a_half(x, positions):
    angle = angles(x, positions)
    a, b = np.split(x, 2, -1)
    a[:] = a * np.cos(angle) - b * np.sin(angle)
    b[:] = a * np.sin(angle) + b * np.cos(angle)
    return x


def first_row_for_all(x, positions):
    _, _ = positions.shape
    return llama(x, positions[0])


def cache_of_its_own_length(x, positions):
    return llama(x, np.arange(x.shape[-2])[positions])


def forgets_the_head_axis(x, positions):
    return llama(x, positions[:, :])


def ignores_an_option(x, positions=None):
    return llama(x, np.arange(x.shape[-2]))


@pytest.mark.parametrize(
    ("f", "pairing", "direction", "base"),
    [
        (gpt_j, "interleaved", "counterclockwise", 1e4),
        (lambda x, p: llama(x, p, 5e5), "half-split", "counterclockwise", 5e5),
        (lambda x, p: llama(x, -p), "half-split", "clockwise", 1e4),
        (lambda x, p: bfloat16(llama(x, p)), "half-split", "counterclockwise", 1e4),
        (partly, "half-split", "counterclockwise", 1e4),
        (lambda x, p: (gpt_j(x, p), gpt_j(x, p)), "interleaved", "counterclockwise", 1e4),
        (lambda a, b, c: (llama(a, c) / 8, llama(b, c)), "half-split", "counterclockwise", 1e4),
        (lambda x, p, d_head, theta: llama(x, p, theta), "half-split", "counterclockwise", 1e4),
        (lambda *args: gpt_j(*args), "interleaved", "counterclockwise", 1e4),
        (lambda x, base=500: llama(x, range(len(x)), base), "half-split", "counterclockwise", 500),
    ],
)
def test_a_right_rotation_is_described(f, pairing, direction, base):
    found = check.rotation(f, d_head=32)
    assert found, found
    assert (found.pairing, found.direction, found.base) == (pairing, direction, base)
    assert found.offset_only


@pytest.mark.parametrize("axes", [None, SEQ_FIRST])
def test_code_that_counts_its_own_rows_passes_with_its_axis_and_a_note(axes):
    found = check.rotation(counts_its_rows, axes=axes)
    assert found
    assert "axis 1" in str(found)
    assert "cache" in str(found)


@pytest.mark.parametrize(
    ("f", "axes", "finding"),
    [
        (lambda x, p: llama(x, p, partner=rotate_every_two), None, "mixed-pairings"),
        (lambda x, p: llama(x, p, partner=lambda x: np.roll(x, 16, -1)), None, "rotation-sign"),
        (lambda x, p: llama(x, p, partner=lambda x: x), None, "not-a-rotation"),
        (lambda x, p: x + table(300, 32)[p], None, "not-a-rotation"),
        (lambda x, p: rotate_half(llama(x, -p)), None, "sine-cosine-swapped"),
        (overwrites_a_half, None, "half-overwritten"),
        (lambda x, p: llama(x, np.arange(len(x))), None, "positions-ignored"),
        (ignores_an_option, None, "positions-ignored"),
        (lambda x, p: x, None, "positions-ignored"),
        (lambda x, p: llama(x, bfloat16(p)), None, "low-precision-positions"),
        (lambda x, p: llama(x, p % 256), None, "wrong-positions"),
        (lambda x, p: llama(x, p, 1e8), None, "exponent-doubled"),
        (lambda x, p: llama(x, p, 1e4 if x.shape[-2] > 200 else 1e3), None, "depends-on-size"),
        (lambda x, p: llama(x, p / len(x)), None, "depends-on-size"),
        (lambda q, k, p: (llama(q, p), llama(k, -p)), None, "query-key-differ"),
        (lambda q, k, p: (llama(q, p), llama(k, p + 1)), None, "query-key-differ"),
        (lambda q, k, p: (llama(q, p), llama(q, p)), None, "query-key-differ"),
        (lambda q, k, p: (llama(q, p), k), None, "query-key-differ"),
        (lambda x, p: llama(x, p * (x.shape[-2] > 1)), None, "cache-position-lost"),
        (first_row_for_all, None, "batch-shares-positions"),
        (counts_its_heads, SEQ_FIRST, "wrong-axis"),
        (cache_of_its_own_length, None, "raises"),
        (forgets_the_head_axis, "batch head seq dim", "raises"),
    ],
)
def test_a_wrong_rotation_is_named(f, axes, finding):
    found = check.rotation(f, d_head=32, axes=axes)
    assert (found.verdict, found.findings[0]) == ("mistake", finding), found


def test_an_offset_is_not_taken_for_positions_where_angles_are_small():
    found = check.rotation(lambda x, start_pos: llama(x, (start_pos + np.arange(len(x))) / 128))
    assert (found.ok, found.stretching) == (True, "linear")


def test_a_variant_whose_scores_depend_on_the_offset_alone_is_not_accused():
    def xpos(q, k, positions):
        decay = 0.999 ** positions[..., None]
        return llama(q, positions) * decay, llama(k, positions) / decay

    found = check.rotation(xpos)
    assert (found.verdict, found.offset_only) == ("unknown", True)


@pytest.mark.parametrize(
    "f",
    [
        lambda x, cos, sin: x * cos + rotate_half(x) * sin,
        lambda x, freqs: x * np.cos(freqs) + rotate_half(x) * np.sin(freqs),
        lambda x, p: (np.cos(angles(x, p)).repeat(2, -1), np.sin(angles(x, p)).repeat(2, -1)),
        lambda x, p: x[..., :2],
        lambda x, seq_dim: llama(x, np.arange(x.shape[seq_dim])),
        lambda x, b: llama(x, np.arange(x.shape[-2]), float(b) + 2),
        lambda x, p: None,
        lambda x, p: 1 / 0,
    ],
)
def test_code_that_cannot_be_called_gets_an_error_and_no_verdict(f):
    with pytest.raises(ValueError, match=r"check\.rotation\(lambda"):
        check.rotation(f, d_head=8)


@pytest.mark.parametrize("axes", ["batch head dim", "seq seq dim", "b h s d", 2])
def test_bad_axes_are_refused(axes):
    with pytest.raises(ValueError, match="axes"):
        check.rotation(llama, axes=axes)


ANGLES = np.tile(angles(np.zeros(32), range(40)), 2)
CONFIG = {"model_type": "llama", "head_dim": 32, "rope_theta": 1e4}
REFERENCES = {"function": llama, "caches": (np.cos(ANGLES), np.sin(ANGLES)), "config": CONFIG}


@pytest.mark.parametrize("like", REFERENCES.values(), ids=REFERENCES)
@pytest.mark.parametrize(
    ("f", "difference"),
    [
        (counts_its_rows, None),
        (gpt_j, "pairing"),
        (lambda x, p: llama(x, -p), "direction"),
        (lambda x, p: llama(x, p + 1), "first position"),
        (lambda x, p: llama(x, p, 5e5), "base"),
        (lambda x, p: llama(x, p / 4), "factor"),
        (partly, "columns that turn"),
    ],
)
def test_whatever_differs_from_a_reference_fails_and_is_said(f, difference, like):
    found = check.rotation(f, like=like)
    assert found.ok == (difference is None), found
    assert found.ok or difference in found.reasons[0].partition(".")[0]
