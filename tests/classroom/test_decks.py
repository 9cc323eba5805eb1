import base64
import json
import random
import re
import zlib
from dataclasses import replace
from pathlib import Path
from pydoc_data.topics import topics

import pytest
from hypothesis import given
from hypothesis import strategies as st

from pe_core.classroom import deck_files, mathtext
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


def saved_as_version_1(name):
    """Return a deck that c7e314a saved. Its link holds the text that a browser keeps, too."""
    deck = deck_files.loads((SAMPLES / f"{name}.json").read_bytes())
    assert deck_files.unpack((SAMPLES / f"{name}.link.txt").read_text("ascii").strip()) == deck
    assert deck_files.loads(deck_files.dumps(deck)) == deck
    return deck


def test_a_file_and_a_link_of_version_1_still_open():
    assert saved_as_version_1("version-1") == SAMPLE


def test_version_1_keeps_its_dollars_and_the_scenes_that_it_showed():
    deck = saved_as_version_1("version-1-dollars")
    old = json.loads((SAMPLES / "version-1-dollars.json").read_bytes())["slides"][0]
    new, asked = deck.slides[0], old["question"]
    assert [
        mathtext.split(text)
        for text in (
            new.title,
            new.note,
            new.question.text,
            new.question.why,
            *new.question.options,
        )
    ] == [
        [text]
        for text in (old["title"], old["note"], asked["text"], asked["why"], *asked["options"])
    ]
    assert new.settings["d_model"] == "8"
    shown = json.loads((SAMPLES / "version-1-first-scenes.json").read_bytes())
    assert [slide.settings.get("scene", "") for slide in deck.slides] == shown


@given(st.text(r"$\a 1", min_size=1, max_size=12))
def test_any_title_of_version_1_is_shown_as_it_was_even_at_full_length(text):
    title = (100 * text)[:100]
    (slide,) = deck_files.loads(file(slides=[{"link": "", "title": title}])).slides
    assert mathtext.split(slide.title) == [title]


@pytest.mark.parametrize(
    ("text", "pieces"),
    [
        (r"$a$ and $\sin\$b$.", ["", "a", " and ", r"\sin\$b", "."]),
        ("$5, $6 or US$7", ["$5, $6 or US$7"]),
        (r"\$x\$ $ y$", ["$x$ $ y$"]),
        (r"$\htmlClass{pe-added}{x}$", [r"$\htmlClass{pe-added}{x}$"]),
    ],
)
def test_what_is_maths_and_what_is_text(text, pieces):
    assert mathtext.split(text) == pieces


def test_a_file_as_other_programs_write_it():
    asked = {"text": "?", "options": ["a", "b"], "answer": 2.0}
    slide = {"link": "RoPE?scene=shift", "note": "a\r\nb", "minutes": 5.0, "question": asked}
    clean = Slide("RoPE?scene=shift", "", "a\nb", 5, question=Question("?", ("a", "b"), 2))
    for encoding in ["utf-8-sig", "utf-16"]:
        assert deck_files.loads(file(slides=[slide]).decode().encode(encoding)).slides == (clean,)


@pytest.mark.parametrize(
    ("whole", "short"),
    [
        ("https://example.org/RoPE?scene=shift#top", "RoPE?scene=shift"),
        ("http://127.0.0.1:8501/course/pe/RoPE/?embed=true", "RoPE"),
        ("https://example.org/course/?d_model=8", "?d_model=8"),
        ("https://example.org", ""),
        (" /RoPE", "RoPE"),
    ],
)
def test_a_whole_address_is_cut_down_to_its_lesson(whole, short):
    assert Slide(whole).link == short


def test_a_file_just_under_the_old_limit_opens_and_so_does_its_indented_copy():
    slides = [{"link": "RoPE", "note": "$x" * 500, "minutes": 1, "locked": True}] * 60
    assert 63_000 < len(file(slides=slides)) < 64_000
    deck = deck_files.loads(file(slides=slides))
    assert deck_files.loads(deck_files.dumps(deck)) == deck


def test_a_file_that_was_mended_by_hand_keeps_the_ids_that_votes_follow():
    old = SAMPLE.spliced(0, 0, Slide("RoPE", id="made"))
    file = deck_files.dumps(old).replace(b"What stays", b"What keeps").replace(b'"No"', b'"Nay"')
    assert b"made" not in file
    for title, n_kept in [(old.title, 5), ("Another deck", 4)]:
        new = replace(deck_files.loads(file), title=title).revising(old)
        assert sum(a.id == b.id for a, b in zip(old.slides, new.slides, strict=True)) == n_kept


def test_the_file_in_the_docs_opens():
    manual = (SAMPLES.parents[2] / "docs/teaching.md").read_text(encoding="utf-8")
    deck = deck_files.loads(re.search("```json(.*?)```", manual, re.S)[1].encode())
    assert deck.slides[2].question.answer == 2


words = st.text(st.characters(exclude_categories=["Cc", "Cs"]), min_size=1, max_size=20)
questions = st.builds(Question, words, answer=st.floats(-1e9, 1e9) | st.just(0)) | st.builds(
    Question, words, st.tuples(words, words), st.sampled_from([None, 1, 2]), words
)
links = st.none() | words.map("RoPE?sentence={}".format)
slides = st.builds(Slide, links, words, question=questions, text=words)


@given(st.builds(Deck, words, st.lists(slides, max_size=3).map(tuple)))
def test_any_deck_comes_back_from_its_file_and_its_link(deck):
    assert deck_files.loads(deck_files.dumps(deck)) == deck
    packed = deck_files.link(deck).removeprefix("./Teach?deck=")
    assert re.fullmatch(r"[\w-]+", packed, re.ASCII)
    assert deck_files.unpack(packed) == deck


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


def test_ten_thousand_characters_of_words_fit_the_request_line_of_nginx():
    assert len(f"GET /a/long/course/path/{deck_files.link(wordy(30, 200))} HTTP/1.1\r\n") < 8192


def test_a_deck_too_long_for_a_link_is_refused_as_a_link_and_still_saved():
    deck = wordy(40, 900)
    with pytest.raises(ValueError, match=r"limit is 7,800: save it as a file"):
        deck_files.link(deck)
    assert deck_files.loads(deck_files.dumps(deck)) == deck


@pytest.mark.parametrize(
    "link",
    [
        *["https://example.org/Teach", "//example.org", "javascript:alert(1)", "../RoPE"],
        *["RoPE/../x", "\\\\example.org", "Teach?scene=key", "./Join?room=BCDFGH"],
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
        (b" " * 500_001, "at most 500,000 bytes"),
        (file(slides=[{"link": "", "note": "é" * 1000}] * 40), "at most 70,000 bytes"),
        ('{"title": "é"}'.encode("cp1252"), "saved as UTF-8$"),
        (file(slides=[{"link": "", "minutes": 7}]).replace(b"7", b"7" * 5000), "0 to 180, not 7"),
        (b"[]", "not a deck"),
        (file(version=3), r"version must be 1 or 2 \(a later one needs a newer copy"),
        (file(slides={}), "slides must be a list"),
        (file(slides=[{"link": ""}] * 61), "slides must be at most 60, not 61"),
        (file(slides=[{"link": ""}, {}]), "slide 2: a slide must have a link"),
        (file(slides=[{"link": "", "notes": ""}]), "slide 1: each key .* not .notes."),
        (file(slides=[{"link": "", "title": "\ud800"}]), "title must be plain text"),
        (file(slides=[{"link": "", "note": "x" * 1001}]), "0 to 1,000 characters"),
        (file(slides=[{"link": "", "question": {"text": "?", "options": ["a"]}}]), r'not \["a"\]'),
        (file(slides=[{"link": "", "question": {"text": "?", "answer": 1e999}}]), "a number"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_bad_file_is_refused_with_its_reason(given, message):
    with pytest.raises(ValueError, match=message):
        deck_files.loads(given)


anything = st.recursive(
    st.none() | st.booleans() | st.floats() | st.integers() | st.text(max_size=3), st.lists
)


@given(st.sampled_from(["link", "title", "minutes", "locked", "question"]), anything, anything)
def test_any_json_in_a_slide_gives_a_deck_that_saves_or_a_value_error(key, value, other):
    question = {"text": "?", "options": value, "answer": other}
    for slide in [{"link": "", key: value}, {"link": "", "question": question}, value]:
        try:
            deck = deck_files.loads(file(slides=[slide]))
        except ValueError as error:
            assert str(error).startswith("slide 1: ")
        else:
            assert deck_files.unpack(deck_files.pack(deck)) == deck


def test_a_link_that_is_cut_short_or_unpacks_to_a_flood_is_refused():
    packed = deck_files.pack(SAMPLE)
    assert deck_files.unpack(f"{packed}/") == SAMPLE
    for damaged in ["", "é", *(packed[:n] for n in range(1, len(packed), 7))]:
        with pytest.raises(ValueError, match="damaged or cut short"):
            deck_files.unpack(damaged)
    with pytest.raises(ValueError, match="at most 500,000 bytes"):
        deck_files.unpack(base64.urlsafe_b64encode(zlib.compress(b" " * 5_000_000)).decode())
