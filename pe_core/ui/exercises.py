"""Predict, answer, get checked, see why. Answers stay in the browser, out of the URL."""

from collections.abc import Mapping
from typing import Any

from pe_core import arguments
from pe_core.teaching import marking, steps
from pe_core.ui.blocks import Question
from pe_core.ui.fields import field_name
from pe_core.ui.page import current


def exercise(
    question: str,
    *,
    answer: float,
    why: str,
    mistakes: Mapping[float, str] | None = None,
    on_projector: bool = False,
    **options: Any,
) -> bool:
    """Ask for a number. See `marking.mark` for `mistakes` and the options.

    Return whether the student has tried, or True on the projector, where the room does.
    """
    page = current.get()
    if page.presenting and not on_projector:
        return True
    options["mistakes"] = mistakes or {}
    # A new question, or a new answer to it, gets an empty field.
    block = Question(
        field_name("answer", question, f"{answer}"), question, answer, why, {}, options
    )
    page.add(block)
    if not (text := page.recall(block.name).strip()):
        return False
    mark = marking.mark(text, answer, **options)
    block.outcome, block.remark = "right" if mark.right else "wrong", mark.remark
    return True


def quiz(question: str, options: Mapping[str, str], *, answer: str) -> bool:
    """Ask for a choice. `options` maps each one to why it is right or wrong.

    Return whether the student has chosen, or True on the projector, where the room does.
    """
    arguments.one_of("answer", answer, options)
    page = current.get()
    if page.presenting:
        return True
    block = Question(field_name("answer", question), question, answer, options[answer], options)
    page.add(block)
    if (chosen := page.recall(block.name)) not in options:
        return False
    block.outcome, block.remark = "right" if chosen == answer else "wrong", options[chosen]
    return True


def ask(question: steps.Question, step: str) -> None:
    """Ask a question of the step named `step`. A poll takes any answer, and does not mark it."""
    text, answer, options = question.text, question.answer, question.options
    if answer is None:
        current.get().add(Question(field_name("answer", text, step), text, None, "", options))
    elif isinstance(answer, str):
        quiz(text, options, answer=answer)
    else:
        exercise(text, answer=answer, why=question.why)


def given(question: Question) -> str:
    """Return what the student has typed, or the number of the option chosen, from 1."""
    text = current.get().recall(question.name)
    numbers = {option: f"{number}" for number, option in enumerate(question.options, 1)}
    return numbers.get(text, "") if numbers else text.strip()
