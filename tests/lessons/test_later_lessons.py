"""What the lessons from RoPE on have in common: controls, handles, links and Share."""

import io

import numpy as np
import pytest

from pe_core import learned
from pe_core.ui import blocks, recording


@pytest.mark.parametrize(
    ("link", "in_use"),
    [
        ("/Attention_bias?n_heads=4&head=20", {"head": 3}),
        ("/Attention_bias?scene=effect&n_heads=1", {"head": 0}),
        ("/Learned_tables?scene=similarity&model=ViT&apart=780", {"apart": 196}),
        ("/Images_and_audio?rows=2&across=3&x=31&y=31", {"x": 2, "y": 1}),
        ("/Images_and_audio?scene=halves&d_grid=8&entry=33", {"entry": 7}),
    ],
)
def test_a_control_stops_where_the_others_allow(link, in_use):
    controls = recording.record(link).controls
    for name, value in in_use.items():
        assert controls[name].value == controls[name].stops[-1] == value


def y_of(figure, trace=0):
    return lambda page: page.figures[figure]["data"][trace]["y"]


def buckets(page):
    (handle,) = page.figures[0]["layout"]["meta"]["handles"]
    return np.column_stack([handle["track"]["x"], handle["track"]["y"]])


@pytest.mark.parametrize(
    ("link", "filename", "shown"),
    [
        (
            "/RoPE?scene=stretch&method=Dynamic NTK",
            "rope-frequencies-dynamic-ntk",
            lambda page: 2 * np.pi / y_of(0, 1)(page),
        ),
        ("/Attention_bias?n_heads=12", "alibi-slopes-12", y_of(1)),
        ("/Attention_bias?scene=t5&sees=Causal", "t5-offsets", buckets),
        (
            "/Learned_tables?model=ViT&length=50&columns=All",
            "vit-98-positions",
            lambda page: learned.table("vit")[:98, 320:448],
        ),
        (
            "/Images_and_audio?scene=halves&rows=3&across=4&d_grid=8",
            "sinusoid-2d-3x4",
            lambda page: page.figures[0]["data"][0]["z"],
        ),
        (
            "/Images_and_audio?scene=whisper&moment=1400",
            "whisper-tiny-positions-1350",
            lambda page: learned.table("whisper")[1350:],
        ),
        ("/Images_and_audio?scene=seconds&clip=0.1", "whisper-tiny-seconds", y_of(0, 1)),
    ],
)
def test_share_saves_what_is_shown(link, filename, shown):
    page = recording.record(link)
    assert page.table.filename.startswith(filename)
    np.testing.assert_allclose(np.load(io.BytesIO(page.table.npy())), shown(page))


PAGES = ["RoPE", "Attention_bias", "Learned_tables", "Images_and_audio", "Longer_than_training"]
SCENES = [
    f"/{page}?scene={scene}" for page in PAGES for scene in recording.record(f"/{page}").scenes
]


@pytest.mark.parametrize("link", SCENES)
def test_an_offered_table_is_what_its_code_makes_and_each_handle_rests_on_its_control(link):
    page = recording.record(link)
    if page.table:
        names = {}
        exec(page.table.code, names)
        np.testing.assert_array_equal(page.table.make(), names["table"])
        assert page.table.n_cells == names["table"].size and page.table.filename != "table"
    for picture in page.figures:
        for handle in picture["layout"].get("meta", {}).get("handles", []):
            assert handle["at"] == page.values[handle["name"]] and not handle["beyond"]


@pytest.mark.parametrize(
    ("link", "text", "kept"),
    [
        ("/RoPE?offset=3&base=100", "The same score at one million", {"offset": 3, "base": 100}),
        ("/RoPE?scene=pairings&seed=7", "The cure", {"seed": 7}),
        ("/Attention_bias?n_heads=12", "The gentlest head", {"n_heads": 12, "head": 7}),
        ("/Learned_tables?scene=helix&model=ViT", "From the side", {"model": "ViT"}),
        (
            "/Images_and_audio?across=20",
            "In 1D, opposite edges are neighbours",
            {"across": 20, "x": 19},
        ),
        (
            "/Longer_than_training?scene=stretch&times=2",
            "Linear harms even short texts",
            {"times": "2"},
        ),
    ],
)
def test_a_link_keeps_the_students_settings(link, text, kept):
    (links,) = recording.record(link).of_kind(blocks.Links)
    assert kept.items() <= recording.record(links.hrefs[text]).values.items()


@pytest.mark.parametrize("name", [*PAGES, "Playground", "Real_models"])
def test_a_lesson_asks_two_or_three_questions(name):
    scenes = recording.record(f"/{name}").scenes
    assert 2 <= sum(len(recording.record(f"/{name}?scene={s}").questions) for s in scenes) <= 3


@pytest.mark.parametrize(
    ("link", "answer"),
    [
        ("/Learned_tables?scene=waves&model=ViT", "24"),
        ("/Longer_than_training?scene=angles", "combination"),
        ("/Longer_than_training?scene=angles&hands=Base 10", "combination"),
        ("/Real_models?scene=broken", "multiplies"),
    ],
)
def test_no_sentence_answers_the_question_beside_it(link, answer):
    page = recording.record(link)
    said = " ".join(block.markdown for block in page.of_kind(blocks.Prose))
    assert not (page.questions and answer in said)


@pytest.mark.parametrize(
    ("link", "true", "untrue"),
    [
        ("/RoPE?scene=stretch&factor=1", "slows **0 of 64** hands.", "times slower"),
        (
            "/RoPE?scene=stretch&method=Dynamic NTK",
            "**63 of 64** hands, and the last is **57**",
            "nothing",
        ),
        ("/Learned_tables?scene=waves", "alone proves little", "mixes"),
        ("/Learned_tables?scene=waves&model=BERT", "mixes", "alone proves little"),
        ("/Learned_tables?scene=shift&scored=Far half", "too little", "does not carry over"),
        ("/Real_models?scene=later&start=50", "The nearest is 30.", "position 50"),
    ],
)
def test_a_conclusion_follows_from_the_numbers_on_screen(link, true, untrue):
    text = recording.record(link).text
    assert true in text and untrue not in text
