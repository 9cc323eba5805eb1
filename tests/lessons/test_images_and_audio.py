import math

import numpy as np
import pytest

from pe_core import grid
from pe_core.lessons.images_and_audio import maths as lesson
from pe_core.ui import recording


def test_a_patchs_caption_quotes_its_two_boxed_cells():
    page = recording.record("/Images_and_audio?x=13&y=0")
    for picture in page.figures:
        boxes = [shape for shape in picture["layout"]["shapes"] if shape["type"] == "rect"]
        centres = [((box["y0"] + box["y1"]) / 2, (box["x0"] + box["x1"]) / 2) for box in boxes]
        np.testing.assert_allclose(centres, [(1, 0), (1, 13)])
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


def test_a_step_in_the_video_changes_one_id_and_the_next_word_follows_the_largest():
    patches = lesson.TOKEN_IDS[2:20].reshape(2, 3, 3, 3)
    for axis in range(3):
        assert (np.diff(patches, axis=axis) == np.eye(3)[axis]).all()
    assert lesson.TOKEN_IDS[[1, 20]].tolist() == [[1, 1, 1], [5, 5, 5]]


@pytest.mark.slow
@pytest.mark.parametrize("parts", [[2, (2, 3, 3), 2], [1, (7, 2, 3), 3, (1, 4, 2), 1]])
def test_the_ids_are_those_of_transformers(parts):
    torch, transformers = pytest.importorskip("torch"), pytest.importorskip("transformers")
    with torch.device("meta"):
        model = transformers.Qwen2VLModel(transformers.Qwen2VLConfig())
    videos = [part for part in parts if isinstance(part, tuple)]
    kinds = torch.tensor([[2 * (p in videos) for p in parts for _ in range(int(np.prod(p)))]])
    unmerged = torch.tensor(videos) * torch.tensor([1, 2, 2])  # 2 x 2 patches become one token
    theirs, _ = model.get_rope_index(kinds, mm_token_type_ids=kinds, video_grid_thw=unmerged)
    np.testing.assert_array_equal(grid.rope_ids(parts), theirs[:, 0].T)


@pytest.mark.slow
@pytest.mark.parametrize(
    ("name", "folder", "rotary", "base"),
    [
        ("Qwen2-VL", "qwen2_vl", "Qwen2VLRotaryEmbedding", 1e6),
        ("Qwen3-VL", "qwen3_vl", "Qwen3VLTextRotaryEmbedding", 5e6),
    ],
)
def test_the_angles_are_those_of_transformers(name, folder, rotary, base):
    torch, transformers = pytest.importorskip("torch"), pytest.importorskip("transformers")
    code = pytest.importorskip(f"transformers.models.{folder}.modeling_{folder}")
    config = transformers.AutoConfig.for_model(folder).text_config
    config.rope_parameters["rope_theta"] = base
    ids = np.random.default_rng(0).integers(0, 500, (40, 3))
    cos, sin = getattr(code, rotary)(config)(torch.zeros(1), torch.tensor(ids.T[:, None]))
    axes, our_base = lesson.QWEN[name]
    ours = np.tile(grid.rope_angles(ids, axes, base=our_base), 2)
    np.testing.assert_allclose([np.cos(ours), np.sin(ours)], torch.cat([cos, sin]), atol=1e-4)


KEYS = {
    "At d_model 4, what is entry 0": lambda values: math.sin(1),
    # MAE does (He et al. 2022), and ViT does not (Dosovitskiy et al. 2021).
    "Do vision transformers use sinusoids?": lambda values: "Some",
    "How many times a second": lambda values: 1500 / 30 / math.tau,
}
