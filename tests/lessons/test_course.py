"""The course: its form, the order of its terms, its claims, its keys and its search."""

import math
import re
import statistics
from urllib.parse import urlencode

import pytest
from scenes import answered

from pe_core import learned
from pe_core.lessons.course import chapters, index, maths, outlines
from pe_core.lessons.start import maths as story
from pe_core.teaching import glossary
from pe_core.ui import blocks, recording

STEPS = [(chapter, step) for chapter in chapters.every() for step in chapter.steps]
LATER = [step for chapter in chapters.LATER for step in chapter.steps]
TASKS = pytest.mark.parametrize("step", [s for s in LATER if s.task], ids=lambda step: step.name)


def opened(name, **settings):
    return recording.record(f"/Course?{urlencode({'scene': name, **settings})}")


def caption(name, **settings):
    [text] = [p.markdown for p in opened(name, **settings).of_kind(blocks.Prose) if p.is_caption]
    return text.replace("*", "").replace("−", "-")


def labels(page):
    """Return the words in a step's picture."""
    words = []
    for figure in page.figures:
        words += [figure["layout"]["title"]["text"]]
        for trace in figure["data"]:
            words += [trace.get("name", "")]
            bottom = figure["layout"].get("meta", {}).get("drawn_at", [0, math.inf])[1]
            placed = zip(trace.get("text", []), trace.get("y", []), strict=False)
            words += [text for text, y in placed if y < bottom]  # a step may trim its picture
    return [word for word in words if isinstance(word, str)]


def choices(control):
    return list(getattr(control, "stops", None) or control.options)


@pytest.mark.parametrize("chapter", chapters.LATER, ids=lambda chapter: chapter.name)
def test_a_chapter_is_short_and_ends_with_three_questions(chapter):
    assert 7 <= len(chapter.steps) <= 9
    last = opened(chapter.steps[-1].name)
    assert len(last.questions) == 3
    assert chapter.outcome in last.text


@TASKS
def test_a_step_has_a_paragraph_one_picture_and_at_most_two_controls(step):
    page = opened(step.name)
    assert 40 <= len(step.text.split()) <= 90
    assert len(page.figures) == 1
    assert 1 <= len(page.controls) <= 2


@TASKS
def test_a_task_starts_undone_and_its_controls_can_finish_it(step):
    page = opened(step.name)
    assert not step.goal(page.values)
    settings = [{}]
    for name, control in page.controls.items():
        settings = [each | {name: value} for each in settings for value in choices(control)]
    done = next(each for each in settings if step.goal(each))
    assert opened(step.name, **done).values == done
    assert caption(step.name, **done) != caption(step.name)


def test_a_step_ignores_an_option_that_its_caption_does_not_cover():
    assert opened("today", model="gpt-oss-20b").values == {"model": "llama-3.1-8b"}


def test_llama_and_gemma_are_as_their_configs_say():
    llama, gemma = (opened("today", model=name) for name in ("llama-3.1-8b", "gemma-3-12b"))
    assert "RoPE, base 500,000" in labels(llama)
    layers = {trace["name"]: list(trace["x"]) for trace in gemma.figures[0]["data"]}
    assert layers["RoPE, base 1,000,000"] == list(range(5, 48, 6))
    assert len(layers["RoPE, base 10,000"]) == 40


def test_next_leads_through_every_step_to_the_contents():
    link, seen = "./Start", []
    while mark := recording.record(link).bookmark:
        seen.append((mark.chapter.name, mark.step.name))
        link = [*mark.hrefs, mark.after.href][mark.number + 1]
    assert seen == [(chapter.name, step.name) for chapter, step in STEPS]
    assert link == "./Course"


def test_no_term_is_used_before_a_step_has_put_it_in_bold():
    taught, early = set(), set()
    for chapter, step in STEPS:
        link = chapters.href(chapter, step)
        pages = [recording.record(link)]
        for name, control in pages[0].controls.items():
            pages += [recording.record(f"{link}&{name}={choices(control)[i]}") for i in (1, -1)]
        texts = [step.title, *(text for page in pages for text in [page.text, *labels(page)])]
        texts += [f"{o} {why}" for q in pages[0].questions for o, why in q.options.items()]
        for bold in re.findall(r"\*\*(.+?)\*\*", " ".join(texts)):
            taught |= {term for _, term in glossary.uses(f"each {bold}") if len(bold.split()) < 3}
        early |= {
            (step.name, t.name) for text in texts for _, t in glossary.uses(text) if t not in taught
        }
    assert not early


def test_the_matrices_do_what_their_captions_say():
    right, up = maths.HAND
    results = {name: (matrix @ maths.HAND).tolist() for name, matrix in maths.MATRICES.items()}
    assert results == {"A": [right / 2, up / 2], "B": [-right, up], "C": [up, -right]}
    for pos in range(13):
        later = [math.sin(pos + 2), math.cos(pos + 2)]
        assert maths.turn(2) @ maths.hand(pos) == pytest.approx(later)


def test_training_finds_the_rotation_once_its_task_is_done():
    cos, sin = math.cos(1), math.sin(1)
    assert maths.trained(30).ravel() == pytest.approx([cos, sin, -sin, cos], abs=0.005)
    [step] = [step for step in LATER if step.name == "training"]
    for rounds in range(31):
        assert step.goal({"rounds": rounds}) == ("is right" in caption("training", rounds=rounds))


def test_a_word_is_found_in_a_wide_sum_whatever_the_random_vectors():
    def share_found(width):
        return statistics.mean(
            maths.word_matches(width, seed=s).argmax().item() == 0 for s in range(100)
        )

    assert share_found(2) < 0.6
    assert share_found(64) == 1


def test_only_alibi_works_past_the_training_length():
    fails = ["It fails" in caption("edge", scheme=name) for name in ("Sinusoid", "RoPE", "ALiBi")]
    assert fails == [True, True, False]


def test_only_counting_grows():
    for pos in (1, 20):
        dog = math.hypot(0.6, 0.8, 0.8, 0.4)
        assert maths.lengths(pos) == pytest.approx([dog, math.sqrt(2), 2 * pos])


def test_only_the_mixed_parts_of_an_added_score_move():
    parts = maths.score_parts(range(21))
    assert (parts.std(axis=1) > 1e-9).tolist() == [False, False, True, True, True]
    assert parts[-1] == pytest.approx(story.matches(range(21), 3)[0])


def test_the_rope_step_quotes_the_score_of_the_hands_that_it_shows():
    angles = re.findall(r"(\d+)° apart", " ".join(labels(opened("offset", offset=7))))
    said = re.search(r"to (-?[\d.]+)\. So", caption("offset", offset=7))[1]
    score = sum(math.cos(math.radians(int(angle))) for angle in angles)
    assert float(said) == pytest.approx(score, abs=0.03)


@pytest.mark.parametrize(
    ("name", "settings", "number"),
    [
        ("both", {"offset": 1}, f"{math.sin(2):.2f} and {abs(math.sin(355)):.2f}"),
        ("base", {"base": 10_000}, f"{math.tau * 1000:,.0f} tokens"),
        ("both", {"offset": 1}, f"{math.cos(1):.2f} and {math.cos(354):.2f}"),
        ("stretch", {}, f"{math.degrees(1 / 8):.0f}° per token"),
        ("alibi", {"head": 7}, f"{1 / 256:.2g}"),
        (
            "angles",
            {"at": 160},
            f"{sum(160 * w % math.tau > 63 * w for w in (10 ** (-i / 2) for i in range(8)))} of 8",
        ),
    ],
)
def test_a_caption_gives_the_number_that_is_worked_out_here(name, settings, number):
    assert number in caption(name, **settings)


@pytest.mark.parametrize(
    ("words", "scene"),
    [
        ("why 10000", "ten_thousand"),
        ("what is yarn", "stretch"),
        ("left padding", "padding"),
        ("why cosine", "both"),
        ("kv cache", "cache"),
        ("rotery", "rope"),
        ("Why 10,000?", "ten_thousand"),
        ("radian", "hand"),
        ("weighted average", "attention"),
        ("bfloat16", "error"),
        ("mrope", "mrope"),
        ("t5 buckets", "t5"),
        ("concatinate", "concatenate"),
    ],
)
def test_search_gives_the_right_place_first(words, scene):
    assert recording.record(index.index().find(words)[0].href).scene == scene


@pytest.mark.parametrize("words", ["<b>*zzzz*</b>", "why", "?", "x" * 200])
def test_a_search_that_finds_nothing_says_so(words):
    [note] = recording.record(f"/Course?{urlencode({'find': words})}").of_kind(blocks.Note)
    assert words in note.text


@pytest.mark.parametrize("name", outlines.read())
def test_a_lessons_outline_is_what_its_page_does(name):
    page = recording.record(f"/{name}")
    scenes = [
        (key, scene.title, not scene.deeper and bool(answered(f"/{name}?scene={key}").questions))
        for key, scene in page.scenes.items()
        if scene.listed
    ]
    heading, found = outlines.read()[name]
    assert heading == page.heading
    # The ready decks on /Teach are made in a loop. Search leaves them out.
    assert set(found) <= set(scenes) if name == "Teach" else found == scenes


def test_a_lesson_is_ticked_when_its_main_questions_are_answered_and_not_when_opened():
    fields = {}

    def visit(link, **options):
        page = recording.record(link, fields=fields, **options)
        fields.update({name: text for name, (text, _) in page.orders.remembered.items()})
        return page

    def card():
        [cards] = visit("/Course").of_kind(blocks.Links)
        return dict(zip(cards.hrefs, cards.lines, strict=True))["RoPE"]

    [lesson] = [each for each in outlines.chapters() if each.name == "RoPE"]
    for n_done, step in enumerate(lesson.steps):
        link = f"/RoPE?scene={step.name}"
        visit(link)
        assert card() == lesson.title + f" ({n_done} of {len(lesson.steps)} tabs done)" * (
            n_done > 0
        )
        fields |= {question.name: f"{question.answer}" for question in answered(link).questions}
        visit(link)
    assert card().endswith("✓ Done")
    fold = "".join(block.markup for block in visit("/Course", folds=True).of_kind(blocks.Html))
    moving = re.search(r"Course\?progress=[\w.-]+", fold)[0]
    visit("/Course", presses={"clear_progress": ""})
    assert card() == lesson.title
    visit(f"/{moving}", presses={"add_progress": ""})
    assert card().endswith("✓ Done")


def two_sines_part(_values):
    """Positions 1 and 354 share a sine, and their next sines differ: the cosine is needed."""
    assert abs(math.sin(1) - math.sin(354)) < 1e-3 < 0.9 < abs(math.sin(2) - math.sin(355))
    return "So that one matrix"


def what_the_base_changes(_values):
    (fast, slow), (new_fast, new_slow) = ([base ** (-i / 4) for i in (0, 3)] for base in (100, 1e4))
    return "The slow hands" if fast == new_fast and new_slow < slow else "The fastest"


def when_a_word_is_found(_values):
    few, many = (
        sum(maths.word_matches(d, seed=s).argmax() == 0 for s in range(20)) for d in (2, 64)
    )
    return "Its dot product" if few < many == 20 else "?"


def same_rope_score(_values):
    def score(a, b):
        return sum(math.cos(a * speed + 0.3 - b * speed) for speed in (1, 0.1))

    [(a, b)] = [p for p in [(4, 10), (2, 105), (102, 105)] if math.isclose(score(*p), score(2, 5))]
    return f"At {a} and {b}"


def the_part_that_moves(_values):
    def row_by_row(pos):
        return math.sin(pos) * math.sin(pos + 3) + math.cos(pos) * math.cos(pos + 3)

    return "Each word also" if math.isclose(row_by_row(0), row_by_row(9)) else "Row × row"


def why_rope_fails(_values):
    slowest = 10_000 ** (-7 / 8)
    return "Its slow hands" if 63 * slowest < 500 * slowest < math.tau else ""


def who_ignores_pads(_values):
    ids = range(8)
    offsets = [[a - b for a in row for b in row] for row in (ids, [i + 5 for i in ids])]
    return "One with RoPE" if offsets[0] == offsets[1] else "?"


KEYS = {
    "Five hidden pads": who_ignores_pads,
    "The cache holds the tokens": lambda _: f"{len(range(9 + 1))}",
    "Why does each pair hold a cosine": two_sines_part,
    "You raise the base": what_the_base_changes,
    "Why can a word still be found": when_a_word_is_found,
    "With RoPE, two words": same_rope_score,
    "Why does an added row break": the_part_that_moves,
    "Which of these has no numbers": lambda _: (
        "GPT-2" if len(learned.table("gpt2")) < 5000 else "?"
    ),
    "A RoPE model was trained on 64": why_rope_fails,
}
