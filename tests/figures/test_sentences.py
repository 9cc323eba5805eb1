import pytest

from pe_core.figures import sentences

FAMILY = "👨\u200d👩\u200d👧\u200d👦"


@pytest.mark.parametrize(
    ("character", "n_kept"), [(FAMILY, 4), ("🇰🇷", 4), ("👍🏽", 4), ("e\u0301", 8), ("猫", 4)]
)
def test_a_long_word_is_cut_between_the_characters_that_a_reader_sees(character, n_kept):
    assert sentences.labels([character * 12]) == [character * n_kept + "…"]
    assert sentences.labels([character * 2]) == [character * 2]
