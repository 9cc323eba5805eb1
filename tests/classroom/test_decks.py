import base64
import json
import random
import re
import zlib
from pathlib import Path
from pydoc_data.topics import topics

import pytest
from hypothesis import given
from hypothesis import strategies as st

from pe_core.classroom import decks
from pe_core.classroom.decks import Deck, Question, Slide

SAMPLES = Path(__file__).parent.parent / "data/decks"
SAMPLE = Deck(
    "Week 3: Positionen",
    (
        Slide("?d_model=8"),
        Slide(
            "Wavelengths?scene=clocks&pos=0",
            title="Clock <b>hands</b>",
            note="Let them count.\nThen press Play.",
            minutes=5,
            question=Question("Tokens in one turn of the fastest hand?", answer=6.283, why="2π."),
        ),
        Slide(
            "Rotation?scene=turning&offset=3",
            locked=True,
            question=Question("What stays still?", ("The hands", "The *angle*"), 2),
        ),
        Slide("RoPE?scene=shift", question=1),
        Slide("Similarity?scene=matrix", question=Question("Ready?", ("Yes", "No"))),
    ),
)


def file(**changes):
    return json.dumps({"format": "pe-explorer deck", "version": 1} | changes).encode()


def test_a_file_and_a_link_of_version_1_still_open():
    saved = (SAMPLES / "version-1.json").read_bytes()
    assert decks.loads(saved) == SAMPLE
    assert json.loads(decks.dumps(SAMPLE)) == json.loads(saved)
    assert decks.unpack((SAMPLES / "version-1.link.txt").read_text("ascii").strip()) == SAMPLE


def test_the_file_in_the_docs_opens():
    manual = (SAMPLES.parents[2] / "docs/teaching.md").read_text(encoding="utf-8")
    deck = decks.loads(re.search("```json(.*?)```", manual, re.S)[1].encode())
    assert deck.slides[2].question.answer == 2


words = st.text(st.characters(exclude_categories=["Cc", "Cs"]), min_size=1, max_size=20)
questions = st.builds(Question, words, answer=st.floats(-1e9, 1e9) | st.just(0)) | st.builds(
    Question, words, st.tuples(words, words), st.sampled_from([None, 1, 2]), words
)
slides = st.builds(Slide, words.map("RoPE?sentence={}".format), words, question=questions)


@given(st.builds(Deck, words, st.lists(slides, max_size=3).map(tuple)))
def test_any_deck_comes_back_from_its_file_and_its_link(deck):
    assert decks.loads(decks.dumps(deck)) == deck
    packed = decks.link(deck).removeprefix("./Teach?deck=")
    assert re.fullmatch(r"[\w-]+", packed, re.ASCII)
    assert decks.unpack(packed) == deck


def wordy(n_slides, note_length):
    """Real English that never repeats, since repeats would compress to nothing."""
    prose = iter(" ".join((topics["specialnames"] + topics["compound"]).split()))
    rng = random.Random(0)

    def say(n):
        return "".join(next(prose) for _ in range(n))

    return Deck(
        slides=tuple(
            Slide(
                f"Rotation?scene=block&pos={rng.randrange(999)}&base={rng.randrange(10**5)}",
                title=say(30),
                note=say(note_length),
                question=Question(say(60), (say(15), say(15), say(15)), 2),
            )
            for _ in range(n_slides)
        )
    )


def test_forty_slides_with_notes_and_questions_fit_the_request_line_of_nginx():
    assert len(f"GET /a/long/course/path/{decks.link(wordy(40, 150))} HTTP/1.1\r\n") < 8192


def test_a_deck_too_long_for_a_link_is_refused_as_a_link_and_still_saved():
    deck = wordy(40, 900)
    with pytest.raises(ValueError, match=r"limit is 7,800: save it as a file"):
        decks.link(deck)
    assert decks.loads(decks.dumps(deck)) == deck


@pytest.mark.parametrize(
    "link",
    [
        *["https://example.org/RoPE", "//example.org", "javascript:alert(1)", "../RoPE", "/RoPE"],
        *["RoPE/../x", "RoPE#x", "\\\\example.org", "Teach?scene=key", "./Join?room=BCDFGH"],
    ],
)
def test_a_slide_points_nowhere_but_at_a_lesson(link):
    with pytest.raises(ValueError, match="link must be a lesson of this app"):
        Slide(link)


@pytest.mark.parametrize(
    ("given", "message"),
    [
        (b"", "must be a JSON file"),
        (b"\xff\xfe\xfd", "must be a JSON file"),
        (b"[" * 50_000, "must be a JSON file"),
        (b" " * 64_001, "at most 64,000 bytes"),
        (b"[]", "not a deck"),
        (file(version=2), r"version must be 1 \(a later one needs a newer copy"),
        (file(slides={}), "slides must be a list"),
        (file(slides=[{"link": ""}] * 61), "slides must be at most 60, not 61"),
        (file(slides=[{"link": ""}, {}]), "slide 2: a slide must have a 'link'"),
        (file(slides=[{"link": "", "notes": ""}]), "slide 1: each key .* not 'notes'"),
        (file(slides=[{"link": "", "title": "\ud800"}]), "title must be plain text"),
        (file(slides=[{"link": "", "note": "x" * 1001}]), "0 to 1,000 characters"),
        (file(slides=[{"link": "", "question": {"text": "?", "options": ["a"]}}]), "2 to 6"),
        (file(slides=[{"link": "", "question": {"text": "?", "answer": 1e999}}]), "a number"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_bad_file_is_refused_with_its_reason(given, message):
    with pytest.raises(ValueError, match=message):
        decks.loads(given)


anything = st.recursive(
    st.none() | st.booleans() | st.floats() | st.integers() | st.text(max_size=3), st.lists
)


@given(st.sampled_from(["link", "title", "minutes", "locked", "question"]), anything, anything)
def test_any_json_in_a_slide_gives_a_deck_that_saves_or_a_value_error(key, value, other):
    question = {"text": "?", "options": value, "answer": other}
    for slide in [{"link": "", key: value}, {"link": "", "question": question}, value]:
        try:
            deck = decks.loads(file(slides=[slide]))
        except ValueError as error:
            assert str(error).startswith("slide 1: ")
        else:
            assert decks.unpack(decks.pack(deck)) == deck


def test_a_link_that_is_cut_short_or_unpacks_to_a_flood_is_refused():
    packed = decks.pack(SAMPLE)
    for damaged in ["", "é", *(packed[:n] for n in range(1, len(packed), 7))]:
        with pytest.raises(ValueError, match="damaged or cut short"):
            decks.unpack(damaged)
    with pytest.raises(ValueError, match="at most 64,000 bytes"):
        decks.unpack(base64.urlsafe_b64encode(zlib.compress(b" " * 5_000_000)).decode())
