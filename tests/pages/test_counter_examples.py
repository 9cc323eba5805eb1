"""A link that promises something shows it, whatever the reader had set before."""

import pytest
from scenes import variations

from pe_core.ui import blocks
from pe_core.ui.recording import record


@pytest.mark.parametrize(
    ("path", "link", "shown"),
    [
        ("/Similarity?scene=compare", "0 is closer to 6,283 than to 1", "distance **0.186**"),
        ("/Similarity?scene=landmarks", "…than base 5,000", "below 0 at **offset 864**"),
        ("/Similarity?scene=pairs&base=9", "One pair confuses 0 with 44", "**1.00** at offset 44"),
        ("/Rotation?scene=error", "With the textbook's sign", "the wrong way"),
        ("/Adding_to_words?scene=drowning&boost=On", "Small words in a wide model", "**0.999**"),
        ("/RoPE?scene=decay", "A score that rises at first", "at distance 2 it is **0.91**"),
        ("/RoPE?scene=equation", "The offset at which these two match best", "is 0 degrees"),
        ("/Images_and_audio?scene=mrope", "After 18 patches, the next id is only 5", "**5, 5, 5**"),
        ("/Attention_bias", "Twelve heads are out of order", "Head 8 has slope **0.707**"),
        ("/Attention_bias?scene=t5", "A million tokens back", "or less**"),
        ("/Why_order?scene=design", "Binary runs out of digits", "“distinct”"),
        ("/Learned_tables?scene=similarity", "GPT-2's far rows point opposite ways", "of **-0."),
        ("/Longer_than_training?scene=stretch", "Dynamic NTK does best at 8 times", "**8.9**"),
        ("/Playground?scene=head", "Three words back", "One matrix works"),
        ("/Playground?scene=head", "Too few columns", "too much like the right one"),
        ("/Playground?scene=head", "Too blurred", "too much like the right one"),
        ("/Playground?scene=train", "At 16 columns, RoPE keeps working", "100% of the words after"),
    ],
)
def test_a_counter_example_is_one_link_away(path, link, shown):
    for start in variations(path):
        (offered,) = record(start).of_kind(blocks.Links)
        page = record(offered.hrefs[link])
        said = " ".join([page.text, *(chart.alt for chart in page.of_kind(blocks.Chart))])
        assert shown in said, start
