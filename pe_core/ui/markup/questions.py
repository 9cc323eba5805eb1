"""An exercise or a quiz as HTML, with the verdict on what the student has given."""

from pe_core.teaching import glossary, marking
from pe_core.ui.blocks import Question
from pe_core.ui.markup import Html, controls, prose


def question(block: Question, explained: set[glossary.Term]) -> Html:
    text = prose.inline(block.text, explained)
    asked = t'<p id="asked_{block.name}"><b>Your turn.</b> {text}</p>'
    body = _quiz(block) if block.options else _exercise(block)
    return (
        t'<div class="pe-question" id="{block.name}" role="group" '
        t'aria-labelledby="asked_{block.name}">{asked}{body}</div>'
    )


def solution(block: Question) -> str:
    """Return the right answer and the reason, as Markdown."""
    answer = block.answer if block.options else marking.shown(block.answer)
    return f"**{answer}.** {block.why}"


def _verdict(block: Question, markdown: str, more: Html | None = None) -> Html:
    kind = "success" if block.outcome == "right" else "error"
    said = t'<div class="pe-note" data-kind="{kind}">{prose.render(markdown)}{more}</div>'
    return t'<div class="pe-feedback" role="status">{said if block.outcome else ""}</div>'


def _quiz(block: Question) -> Html:
    options = [
        t'<label><input type="radio" name="{block.name}" data-field="{block.name}" '
        t'value="{option}"><span>{prose.inline(option)}</span></label>'
        for option in block.options
    ]
    word = "Right." if block.outcome == "right" else "Not quite."
    return t'<div class="pe-options">{options}</div>{_verdict(block, f"**{word}** {block.remark}")}'


def _exercise(block: Question) -> Html:
    wanted, box = marking.wanted(block.answer, block.marking.get("within")), f"field_{block.name}"
    if block.outcome == "right":
        verdict = _verdict(block, f"**Right: {marking.shown(block.answer)}.** {block.why}")
    else:
        answer = prose.render(solution(block))
        reveal = t"<details><summary>Show the answer</summary>{answer}</details>"
        verdict = _verdict(block, block.remark, reveal)
    return (
        t'<div class="pe-answer"><input type="text" id="{box}" data-field="{block.name}" '
        t'aria-labelledby="asked_{block.name}" autocomplete="off" maxlength="200">'
        t"{controls.submit('Check', box)}<small>{wanted}</small></div>{verdict}"
    )
