"""The sentences of the depth experiment, for every seed."""

import numpy as np
import pytest

from pe_core.lab import results


@pytest.mark.parametrize("scheme", ["sinusoidal", "learned"])
def test_added_position_is_diluted_but_legible_until_the_last_layer(scheme):
    share, probe = results.depth(scheme)
    assert (np.diff(share[:, [0, 2, 3]]) < 0).all()
    assert share.max() < 0.35  # the top of the picture's axis
    assert probe[:, :3].min() > 0.95
    assert probe[:, 3].max() < 0.5


def test_a_causal_mask_leaks_position():
    _, probe = results.depth("none")
    assert abs(probe[:, 0]).max() < 0.02
    assert probe[:, 2].min() > 0.9


def test_rope_leaves_almost_no_trace():
    share, probe = results.depth("rope")
    assert share.max() < 0.005
    assert probe.max() < 0.05
