"""All that search can find: questions that people ask, steps, scenes and terms."""

from functools import cache

from pe_core import ui
from pe_core.lessons.course import chapters, outlines
from pe_core.teaching import glossary
from pe_core.teaching.search import Entry, Index
from pe_core.ui import links
from pe_core.ui.markup.elements import anchor

# Each question, and the name of the step that answers it.
ASKED = {
    "Why does a transformer need positional encoding?": "attention",
    "Why not just count the positions?": "count",
    "Why many frequencies?": "hands",
    "What is positional encoding?": "table",
    "What does the formula mean?": "formula",
    "Why is a shift a rotation?": "shift",
    "Why both sine and cosine?": "both",
    "What does the base (theta) do?": "base",
    "Why 10,000?": "ten_thousand",
    "Does adding destroy the word?": "found",
    "What are queries and keys?": "query",
    "What is softmax?": "share",
    "What is RoPE (rotary)?": "rope",
    "Why is RoPE better than the sinusoid?": "offset",
    "What is ALiBi?": "alibi",
    "Learned table or sinusoid?": "learned",
    "Can a model extrapolate to a longer context?": "edge",
    "What is YaRN?": "stretch",
    "What is the KV cache?": "cache",
    "Why does left padding change the output?": "padding",
    "What is an attention sink?": "sink",
    "What do Llama and Gemma use?": "today",
}
# Those that a lesson answers.
ASKED_OF_LESSONS = {
    "Why add, and not concatenate?": "./Adding_to_words?scene=concatenate",
    "Is my code right?": "./Check_my_table",
    "Interleaved or half-split (rotate_half)?": "./RoPE?scene=pairings",
    "Can a model do without an encoding (NoPE)?": "./Why_order?scene=mask",
}


@cache
def index() -> Index:
    steps = {
        step.name: Entry(step.title, chapter.title, chapters.href(chapter, step), step.text)
        for chapter in chapters.every()
        for step in chapter.steps
    }
    entries = [
        Entry(asked, f"{step.about} · {step.title}", step.href)
        for asked, name in ASKED.items()
        for step in [steps[name]]
    ]
    entries += [Entry(asked, "A lesson", href) for asked, href in ASKED_OF_LESSONS.items()]
    entries += steps.values()
    entries += [Entry(term.name, term.meaning, term.link, term.meaning) for term in glossary.TERMS]
    for name, (heading, scenes) in outlines.read().items():
        lesson = links.title(name)
        entries.append(Entry(f"Lesson: {lesson}", heading, links.href(name, {}), heading))
        entries += [
            Entry(scene.title, f"Lesson: {lesson}", links.href(name, {"scene": scene.name}), lesson)
            for scene in scenes
        ]
    # Whatever is about RoPE is also found by its full name.
    return Index(
        entry._replace(body=f"{entry.body} rotary") if "RoPE" in entry.title else entry
        for entry in entries
    )


def results(words: str) -> None:
    """List the places that match, best first."""
    if not (found := index().find(words)):
        ui.note(f"Nothing matches “{words}”. Try one word, such as “base” or “padding”.")
        return
    items = [t"<li>{anchor(entry.title, entry.href)}<br>{entry.about}</li>" for entry in found]
    ui.caption(t"Places found for “{words}”: **{len(found)}**.")
    ui.html(t'<ol class="pe-found">{items}</ol>')
