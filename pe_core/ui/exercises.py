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
    if current.get().presenting and not on_projector:
        return True
    options["mistakes"] = mistakes or {}
    # A new question, or a new answer to it, gets an empty field.
    name = field_name("answer", question, f"{answer}")
    return _ask(Question(name, question, answer, why, {}, options))


def quiz(question: str, options: Mapping[str, str], *, answer: str) -> bool:
    """Ask for a choice. `options` maps each one to why it is right or wrong.

    Return whether the student has chosen, or True on the projector, where the room does.
    """
    arguments.one_of("answer", answer, options)
    if current.get().presenting:
        return True
    name = field_name("answer", question)
    return _ask(Question(name, question, answer, options[answer], options))


def ask(question: steps.Question, step_key: str) -> None:
    """Ask a step's question, except on the projector. Another step may ask it afresh."""
    text, answer, options = question.text, question.answer, question.options
    why = options[answer] if isinstance(answer, str) else question.why
    if not current.get().presenting:
        name = field_name("answer", text, step_key)
        _ask(Question(name, text, answer, why, options, question.marking))


def _ask(block: Question) -> bool:
    """Add a question with the verdict on its answer, and return whether it has one."""
    page = current.get()
    if not page.request.asks:
        return True
    page.add(block)
    if not given(block):
        return False
    if block.answer is not None:  # a poll has no verdict
        text = page.recall(block.name)
        is_right, block.remark = (
            (text == block.answer, block.options[text])
            if block.options
            else marking.mark(text.strip(), block.answer, **block.marking)
        )
        block.outcome = "right" if is_right else "wrong"
    return True


def given(question: Question) -> str:
    """Return what the student has typed, or the number of the option chosen, from 1."""
    text = current.get().recall(question.name)
    numbers = {option: f"{number}" for number, option in enumerate(question.options, 1)}
    return numbers.get(text, "") if numbers else text.strip()
