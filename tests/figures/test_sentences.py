import pytest

from pe_core import figures
from pe_core.figures import sentences

FAMILY = "👨\u200d👩\u200d👧\u200d👦"


@pytest.mark.parametrize(
    ("character", "n_kept"), [(FAMILY, 4), ("🇰🇷", 4), ("👍🏽", 4), ("e\u0301", 8), ("猫", 4)]
)
def test_a_long_word_is_cut_between_the_characters_that_a_reader_sees(character, n_kept):
    assert sentences.labels([character * 12]) == [character * n_kept + "…"]
    assert sentences.labels([character * 2]) == [character * 2]


def test_each_tile_rests_in_its_place_and_knows_the_number_of_every_drop():
    picture = figures.figure([], xaxis={}, yaxis={})
    sentences.drag_words(picture, "order", ["dog", "bites", "man"], [2, 1, 0], x=[0, 5, 9], y=1)
    dog, bites, man = picture["layout"]["meta"]["handles"]
    assert [(tile["word"], tile["rest"]["x"]) for tile in (dog, bites, man)] == [
        ("dog", 9),
        ("bites", 5),
        ("man", 0),
    ]
    # 0 is man bites dog, 1 is man dog bites, and 4 is dog man bites.
    assert dog["values"] == [4, 1, 0]
