"""A deck, or a chapter of the course, as the steps of a reading."""

import re
from dataclasses import replace
from functools import lru_cache

from pe_core.classroom import mathtext, plans
from pe_core.classroom.decks import Deck, Slide, digest
from pe_core.classroom.polls import Poll
from pe_core.classroom.readings import Asked, Reading
from pe_core.classroom.screens import browser_state, scenes
from pe_core.classroom.screens.wording import words
from pe_core.lessons.course import chapters as course
from pe_core.teaching.steps import Chapter, Question, Step
from pe_core.ui import recording, text
from pe_core.ui.markup import html


def by_name() -> dict[str, Chapter]:
    return {f"chapter-{chapter.name}": chapter for chapter in course.every()}


@lru_cache(maxsize=32)
def named(name: str) -> Reading:
    """Return the reading that a link names: a chapter, a ready deck or a packed one."""
    if chapter := by_name().get(name):
        return _of_chapter(chapter)
    return of_deck(plans.DECKS.get(name) or browser_state.unpacked(name))


def of_deck(deck: Deck) -> Reading:
    """As in a room, a question comes before its slide, which could give the answer away."""
    if not deck.slides:
        raise ValueError("this deck has no slides")
    steps: list[Step] = []
    asked, slides = [], {}
    for number, slide in enumerate(deck.slides, 1):
        title = scenes.title(slide) or f"Slide {number}"
        step = Step(
            f"{number}",
            "".join(mathtext.split(title)),
            markdown(slide.text),
            "" if slide.link is None else slide.link or "?",  # the Explorer's name is empty
            heading=html(words(title)),
        )
        if poll := scenes.poll(slide):
            asked.append(Asked(len(steps), 1, poll))
            slides[name := f"q{number}"] = slide
            question = Step(name, "A question", questions=[_question(slide, poll)])
            if step.link or step.text:
                steps.append(question)
            else:
                step = replace(step, questions=question.questions)
        steps.append(step)
    # Mending a slide's words, or a wrong answer key, does not lose the students' work.
    own = [(poll.text, poll.options) for _, _, poll in asked if not poll.is_markdown]
    numbers = [slide.question for slide in deck.slides if isinstance(slide.question, int)]
    name = digest(deck.title, [slide.link for slide in deck.slides], own, numbers)
    return Reading(Chapter(name, deck.title or "Reading", steps), asked, slides)


def markdown(said: str) -> str:
    r"""Return the teacher's words as Markdown that shows them as a slide does.

    >>> markdown("*a* costs $5\n b")
    '\\*a\\* costs \\$5\n\nb'
    """
    pieces = [
        # Markdown takes no maths that has a digit just before it.
        f"\N{WORD JOINER}${' '.join(piece.split())}$"
        if i % 2
        else re.sub(r"\S+", lambda word: text.plain(word[0]), piece)
        for i, piece in enumerate(mathtext.split(said))
    ]
    return re.sub(r"\s*\n\s*", "\n\n", "".join(pieces).strip())


def _question(slide: Slide, poll: Poll) -> Question:
    if poll.is_markdown and isinstance(slide.question, int):
        own = recording.record(f"/{slide.link}").questions[slide.question - 1]
        return Question(own.text, own.answer, own.options, own.why, own.marking)
    asked, why = markdown(poll.text), markdown(poll.why)
    # Spaces at the end do not show, and keep apart two options that read the same.
    options = [markdown(" ".join(each.split())) + " " * i for i, each in enumerate(poll.options)]
    if not options or poll.answer is None:
        return Question(asked, poll.answer, dict.fromkeys(options, ""), why)
    right = options[int(poll.answer) - 1]
    return Question(asked, right, dict.fromkeys(options, "Try another.") | {right: why})


def _of_chapter(chapter: Chapter) -> Reading:
    asked = [
        Asked(index, number, scenes.as_poll(question))
        for index, step in enumerate(chapter.steps)
        for number, question in enumerate(step.questions, 1)
    ]
    return Reading(replace(chapter, outcome=""), asked)
