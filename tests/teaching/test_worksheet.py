import math

import numpy as np
import pytest
from pytest import approx

from pe_core.teaching import worksheet


@pytest.mark.parametrize("seed", range(1, 21))
def test_the_key_matches_working_by_hand(seed):
    sheet = worksheet.sheet(seed)
    p, k, slow = sheet.pos, sheet.offset, 1 / math.sqrt(sheet.base)
    assert sheet.row == approx([math.sin(p), math.cos(p), math.sin(p * slow), math.cos(p * slow)])
    assert sheet.dot_product == approx(math.cos(k) + math.cos(k * slow))
    assert sheet.block @ sheet.row[2:] == approx(
        [math.sin((p + k) * slow), math.cos((p + k) * slow)]
    )
    assert sheet.table[:, 2] == approx(np.sin(math.tau * np.arange(64) / sheet.wavelength))
    assert sheet.lookalikes
    assert (sheet.cosines[sheet.lookalikes] > sheet.cosines[1]).all()


def test_groups_get_different_numbers_and_a_seed_always_the_same():
    numbers = [worksheet.sheet(seed)[:3] for seed in range(1, 21)]
    assert len(set(numbers)) == 20
    assert worksheet.sheet(1)[:3] == numbers[0]


def test_every_sheet_has_a_lookalike_and_fits_the_fixed_axis():
    for sheet in map(worksheet.sheet, range(1, 321)):
        assert sheet.lookalikes
        assert sheet.cosines.min() > -0.05
