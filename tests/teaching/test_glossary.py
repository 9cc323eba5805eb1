import re

import pytest

from pe_core.teaching import glossary


def found(text):
    return [term.name for _, term in glossary.uses(text)]


@pytest.mark.parametrize(
    ("text", "names"),
    [
        ("Queries meet keys in each head.", ["query", "key", "head"]),
        ("RoPE's base, at d_model 8", ["RoPE", "base", "d_model"]),
        ("A vision transformer is a transformer.", ["ViT", "transformer"]),
        ("The cosines, then the sines", ["cosine", "sine"]),
        ("Pair 3 is slower than the fastest pair.", ["pair", "pair"]),
        ("Shaw's vectors are vectors.", ["Shaw's vectors", "vector"]),
    ],
)
def test_uses_come_in_order(text, names):
    assert found(text) == names


@pytest.mark.parametrize(
    "text",
    [
        "Print the answer key, or use the arrow keys.",
        "The key idea is based on bert-base-uncased, the base model.",
        "Do it in your head, then head for the middle.",
        "Work it out by hand, for each pair of positions.",
        "Fit it, and score it. Your score is natural.",
    ],
)
def test_everyday_senses_are_not_terms(text):
    assert found(text) == []


@pytest.mark.parametrize("term", glossary.TERMS, ids=lambda term: term.name)
def test_a_term_finds_its_own_name_and_is_short(term):
    assert found(f"each {term.name}") == [term.name]
    assert len(re.findall(r"[.?](?: [A-Z“]|$)", term.meaning)) in (1, 2)
    assert len(term.meaning.split()) <= 36
