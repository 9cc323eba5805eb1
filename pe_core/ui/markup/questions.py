"""An exercise or a quiz as HTML, with the verdict on what the student has given."""

from html import escape

from pe_core.teaching import glossary, marking
from pe_core.ui.blocks import Question
from pe_core.ui.markup import prose


def question(block: Question, explained: set[glossary.Term]) -> str:
    text = prose.inline(block.text, explained)
    asked = f'<p id="asked_{block.name}"><b>Your turn.</b> {text}</p>'
    body = _quiz(block) if block.options else _exercise(block)
    return (
        f'<div class="pe-question" id="{block.name}" role="group" '
        f'aria-labelledby="asked_{block.name}">{asked}{body}</div>'
    )


def solution(block: Question) -> str:
    """Return the right answer and the reason, as Markdown."""
    answer = block.answer if block.options else marking.shown(block.answer)
    return f"**{answer}.** {block.why}"


def _verdict(block: Question, markdown: str, more: str = "") -> str:
    kind = "success" if block.outcome == "right" else "error"
    said = f'<div class="pe-note" data-kind="{kind}">{prose.render(markdown)}{more}</div>'
    return f'<div class="pe-feedback" role="status">{said if block.outcome else ""}</div>'


def _quiz(block: Question) -> str:
    options = "".join(
        f'<label><input type="radio" name="{block.name}" data-field="{block.name}" '
        f'value="{escape(option)}"><span>{prose.inline(option)}</span></label>'
        for option in block.options
    )
    word = "Right." if block.outcome == "right" else "Not quite."
    return f'<div class="pe-options">{options}</div>{_verdict(block, f"**{word}** {block.remark}")}'


def _exercise(block: Question) -> str:
    wanted = marking.wanted(block.answer, block.marking.get("within"))
    row = (
        f'<div class="pe-answer"><input type="text" id="field_{block.name}" '
        f'data-field="{block.name}" aria-labelledby="asked_{block.name}" autocomplete="off" '
        f'maxlength="200"><button type="button" class="pe-button">Check</button>'
        f"<small>{escape(wanted)}</small></div>"
    )
    if block.outcome == "right":
        return row + _verdict(block, f"**Right: {marking.shown(block.answer)}.** {block.why}")
    reveal = f"<details><summary>Show the answer</summary>{prose.render(solution(block))}</details>"
    return row + _verdict(block, block.remark, reveal)
