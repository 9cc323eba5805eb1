import pytest

from pe_core.ui import blocks
from pe_core.ui.recording import record


@pytest.mark.parametrize(
    ("path", "link", "shown"),
    [
        ("/Similarity?scene=compare", "0 is closer to 6,283 than to 1", "distance **0.186**"),
        ("/Similarity?scene=landmarks", "…than base 5,000", "below 0 at **offset 864**"),
        ("/Similarity?scene=pairs&base=9", "One pair confuses 0 with 44", "**1.00** at offset 44"),
        ("/Rotation?scene=error", "With the textbook's sign", "**row 10**, not row 30"),
        ("/Adding_to_words?scene=drowning&boost=On", "Small words in a wide model", "**0.999**"),
        ("/RoPE?scene=decay", "A score that rises at first", "at distance 2 it is **0.91**"),
        ("/Attention_bias", "Twelve heads are out of order", "Head 8 has slope **0.707**"),
        ("/Attention_bias?scene=t5", "A million tokens back", "**-91 or less**"),
    ],
)
def test_a_counter_example_is_one_link_away(path, link, shown):
    (offered,) = record(path).of_kind(blocks.Links)
    assert shown in record(offered.hrefs[link]).text
