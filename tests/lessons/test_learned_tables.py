import numpy as np
import pytest

from pe_core.lessons.learned_tables import maths as lesson


@pytest.mark.slow
@pytest.mark.parametrize("version", lesson.VERSIONS)
@pytest.mark.parametrize("model", lesson.MODELS)
def test_the_recorded_findings_are_those_of_the_tables(model, version):
    fresh = lesson.measure(lesson.table(model, version))
    for ours, recorded in zip(fresh, lesson.recorded(model, version), strict=True):
        for array, kept in zip(ours, recorded, strict=True):
            np.testing.assert_allclose(array, kept, atol=5e-3 * abs(kept).max())


def test_a_random_walk_has_two_strong_waves_too_but_not_two_equal_directions():
    """A walk's power falls as 1 / frequency², so two waves hold 1.25 / (π² / 6) of it."""
    walk = lesson.recorded("gpt2", "random walk").spectrum.strongest(2).share.sum()
    assert walk == pytest.approx(1.25 / (np.pi**2 / 6), abs=0.02)
    assert np.divide(*lesson.two_main_shares("gpt2", "random walk")) == pytest.approx(4, rel=0.1)
    assert np.divide(*lesson.two_main_shares("gpt2")) == pytest.approx(1, rel=0.05)


def test_the_conclusions_about_shifting():
    misses = {model: lesson.recorded(model).misses for model in lesson.MODELS}
    assert max(misses, key=lambda model: misses[model].gaps[-1]) == "bert"
    assert min(found.far_half.min() for found in misses.values()) > 0.4
