import numpy as np
import pytest

from pe_core import learned
from pe_core.lessons.learned_tables import maths
from pe_core.ui.recording import record


@pytest.mark.slow
@pytest.mark.parametrize("version", maths.VERSIONS)
@pytest.mark.parametrize("model", maths.MODELS)
def test_the_recorded_findings_are_those_of_the_tables(model, version):
    fresh = maths.measure(maths.table(model, version))
    for ours, recorded in zip(fresh, maths.recorded(model, version), strict=True):
        for array, kept in zip(ours, recorded, strict=True):
            np.testing.assert_allclose(array, kept, atol=5e-3 * abs(kept).max())


def test_a_random_walk_has_two_strong_waves_too_but_not_two_equal_directions():
    """A walk's power falls as 1 / frequency², so two waves hold 1.25 / (π² / 6) of it."""
    walk = maths.recorded("gpt2", "random walk").spectrum.strongest(2).share.sum()
    assert walk == pytest.approx(1.25 / (np.pi**2 / 6), abs=0.02)
    assert np.divide(*maths.two_main_shares("gpt2", "random walk")) == pytest.approx(4, rel=0.1)
    assert np.divide(*maths.two_main_shares("gpt2")) == pytest.approx(1, rel=0.05)


def test_the_conclusions_about_shifting():
    misses = {model: maths.recorded(model).misses for model in maths.MODELS}
    assert max(misses, key=lambda model: misses[model].gaps[-1]) == "bert"
    assert min(found.far_half.min() for found in misses.values()) > 0.4


@pytest.mark.parametrize(("model", "is_ahead"), [("GPT-2", True), ("BERT", False)])
def test_strong_waves_are_discounted_only_where_they_beat_the_walks(model, is_ahead):
    assert (
        "proves little" in record(f"/Learned_tables?scene=waves&model={model}").text
    ) == is_ahead


def test_share_saves_the_rows_on_screen():
    table = record("/Learned_tables?model=ViT&length=50&columns=All").table
    np.testing.assert_allclose(table.make(), learned.table("vit")[:98, 320:448])


def patch_below(_values):
    numbers = np.arange(384 * 384 // (16 * 16)).reshape(384 // 16, -1)
    return numbers[4, 7] - numbers[3, 7]


def paper_that_compared_them(_values):
    """BLEU with a learned table and with the sinusoid, in each paper that reports both.

    Vaswani et al. (2017), Table 3, rows E and "base". The other two papers report neither.
    """
    reported = {"BERT's": (), "GPT-2's": (), "The first transformer's": (25.7, 25.8)}
    (paper,) = (name for name, bleu in reported.items() if bleu and np.ptp(bleu) < 0.5)
    return paper


KEYS = {
    "GPT-2's table has 1,024 rows of 768": lambda values: (
        np.resize(learned.table("gpt2"), (2048, 768)).size - learned.table("gpt2").size
    ),
    "Which paper compared": paper_that_compared_them,
    "Another ViT cuts an image 384": patch_below,
}
