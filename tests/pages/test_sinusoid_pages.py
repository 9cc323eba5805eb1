"""What Why order, Wavelengths, Similarity, Rotation and Adding to words have in common."""

import pytest

from pe_core.ui import blocks
from pe_core.ui.recording import record


@pytest.mark.parametrize(
    ("link", "name", "in_use"),
    [
        ("/Rotation?scene=block&d_model=8&pair=20", "pair", 3),
        ("/Wavelengths?d_model=8&column=700", "column", 7),
        ("/Wavelengths?scene=formula&d_model=2&entry=5", "entry", 1),
        ("/Similarity?scene=pairs&d_model=8&pairs=20", "pairs", 4),
        ("/Similarity?scene=pairs&n_pos=16&offset=30", "offset", 8),
    ],
)
def test_a_control_that_depends_on_another_shows_the_value_in_use(link, name, in_use):
    control = record(link).controls[name]
    assert control.value == max(control.stops) == in_use


@pytest.mark.parametrize(
    ("link", "text", "kept"),
    [
        ("/Why_order?sentence=a+b+c&order=3", "Other random weights", ["sentence", "order"]),
        ("/Why_order?scene=mask&sentence=a+b+c&seed=2", "Add a second layer", ["sentence", "seed"]),
        ("/Wavelengths?d_model=8&waves=Apart", "Position one billion", ["d_model", "waves"]),
        ("/Similarity?scene=compare&base=50&pos=9", "The opposite offset", ["base", "pos"]),
        ("/Rotation?d_model=8&offset=3", "Position one million", ["d_model", "offset"]),
        (
            "/Adding_to_words?scene=four_terms&sentence=a+b&scale=2",
            "Other random weights",
            ["sentence", "scale"],
        ),
    ],
)
def test_a_link_keeps_the_readers_own_settings(link, text, kept):
    page = record(link)
    (offered,) = page.of_kind(blocks.Links)
    after = record(offered.hrefs[text])
    assert after.values != page.values
    assert [after.values[name] for name in kept] == [page.values[name] for name in kept]


@pytest.mark.parametrize(
    ("link", "n_images"),
    [
        ("/Wavelengths?d_model=768&n_pos=8", 2),
        ("/Wavelengths?scene=bases&d_model=512", 2),
        ("/Wavelengths?d_model=512&waves=Apart", 1),
    ],
)
def test_a_wide_table_is_split_once_into_sines_and_cosines(link, n_images):
    assert [trace["type"] for trace in record(link).figures[0]["data"]] == ["image"] * n_images


@pytest.mark.parametrize(
    ("link", "said", "false_here"),
    [
        ("/Why_order?scene=design&design=full+sinusoid", "fails no test", "fails these"),
        ("/Why_order?scene=design", "“bounded”", "fails no test"),
        ("/Wavelengths?waves=Apart", "start fast again", "A table this wide"),
        ("/Wavelengths?d_model=512", "start fast again", "its wave gets slower"),
        ("/Wavelengths", "slower than the last", "start fast again"),
        ("/Similarity?scene=landmarks&base=100000000", "never goes below 0", "first goes below"),
        ("/Similarity?scene=landmarks&d_model=2", "below 0 at **offset 2**", "never"),
    ],
)
def test_a_sentence_changes_with_its_picture(link, said, false_here):
    text = record(link).text
    assert said in text and false_here not in text
