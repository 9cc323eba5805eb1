import math

import numpy as np
import pytest

from pe_core.ui import recording


def test_a_patchs_caption_quotes_its_two_boxed_cells():
    page = recording.record("/Images_and_audio?x=13&y=0")
    for picture in page.figures:
        boxes = [shape for shape in picture["layout"]["shapes"] if shape["type"] == "rect"]
        assert [(box["y0"] + 0.5, box["x0"] + 0.5) for box in boxes] == [(1, 0), (1, 13)]
        following, below = picture["data"][0]["z"][1, [0, 13]]
        said = f"{following:.2f} with the next patch in reading order, and {below:.2f} with"
        assert said in page.text.replace("*", "")


@pytest.mark.parametrize("column", [0, 40, 300])
def test_whispers_caption_measures_the_column_on_screen(column):
    link = f"/Images_and_audio?scene=whisper&formula=Paper's spacing&column={column}"
    page = recording.record(link)
    stored, formula = page.figures[1]["data"]
    gap = np.abs(stored["y"] - formula["y"]).max()
    assert f"off the line by up to {gap:.2g}." in page.text.replace("*", "")


def test_a_large_grid_shows_its_first_rows_whole_and_says_so():
    page = recording.record("/Images_and_audio?scene=halves&rows=32&across=32")
    assert page.figures[0]["layout"]["yaxis"]["range"] == [6 * 32 - 0.5, -0.5]
    assert "first 6 rows" in page.text


KEYS = {
    "At d_model 4, what is entry 0": lambda values: math.sin(1),
    # MAE does (He et al. 2022), and ViT does not (Dosovitskiy et al. 2021).
    "Do vision transformers use sinusoids?": lambda values: "Some",
    "How many times a second": lambda values: 1500 / 30 / math.tau,
}
