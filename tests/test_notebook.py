import plotly.graph_objects as go
import pytest
from scenes import every_scene

from pe_core import notebook


@pytest.mark.parametrize(
    "link",
    [
        "https://example.org/course/pe/Rotation?offset=3",
        "http://localhost:8501/Rotation/?offset=3&view=present&embed=true#top",
        "/Rotation?offset=3",
        " Rotation?offset=3\n",
    ],
)
def test_a_link_may_be_whole_or_start_at_its_path(link):
    scene = notebook.show(link)
    assert scene.text == notebook.show("./Rotation?offset=3").text
    assert "offset=3" in scene.text
    assert scene.questions


def test_the_figures_hold_the_numbers():
    (figure,) = notebook.show("/Wavelengths?scene=ladder&d_model=4&base=100").figures
    assert isinstance(figure, go.Figure)
    assert any(list(trace.y) == pytest.approx([6.283185, 62.83185]) for trace in figure.data)


@pytest.mark.parametrize("link", ["/Wavelength", None])
def test_a_bad_link_is_refused(link):
    with pytest.raises(ValueError, match="link"):
        notebook.show(link)


def test_a_scene_that_takes_an_upload_says_that_it_needs_the_browser():
    assert "needs the browser" in notebook.show("/Check_my_table").text
    assert "needs the browser" not in notebook.show("/").text


@pytest.mark.slow
@every_scene
def test_every_scene_shows_without_the_apps_own_markup(link):
    scene = notebook.show(link, folds=True)
    assert all(figure.data for figure in scene.figures)
    for mark in ["[measured]", "[identity]", "{.pe-", "](./", "\\htmlClass"]:
        assert mark not in scene.text
