"""An exercise or a quiz as HTML, with the verdict on what the student has given."""

from collections.abc import Mapping

from pe_core.teaching import glossary, marking
from pe_core.ui.blocks import Question
from pe_core.ui.markup import Html, controls, prose


def form(name: str, options: Mapping[str, Html], *, wanted: str, send: str, label: str) -> Html:
    """Return radio buttons for the `options` or, if there are none, a box for a number.

    The answer goes in the field `name`. `label` is the id of the element that asks for it.
    """
    radios = [
        t'<label><input type="radio" name="{name}" data-field="{name}" value="{value}">'
        t"<span>{text}</span></label>"
        for value, text in options.items()
    ]
    named = t'id="field_{name}" aria-labelledby="{label}"'
    if radios:
        return t'<div class="pe-options" role="radiogroup" {named}>{radios}</div>'
    return (
        t'<div class="pe-answer"><input type="text" {named} data-field="{name}" '
        t'autocomplete="off" maxlength="200" enterkeyhint="send">'
        t"{controls.submit(send, f'field_{name}')}<small>{wanted}</small></div>"
    )


def question(block: Question, explained: set[glossary.Term]) -> Html:
    label, text = f"asked_{block.name}", prose.inline(block.text, explained)
    options = {option: prose.inline(option) for option in block.options}
    is_marked = not options and block.answer is not None
    wanted = marking.wanted(block.answer, block.marking.get("within")) if is_marked else ""
    return (
        t'<div class="pe-question" id="{block.name}" role="group" aria-labelledby="{label}">'
        t'<p id="{label}"><b>Your turn.</b> {text}</p>'
        t"{form(block.name, options, wanted=wanted, send='Check', label=label)}"
        t'<div class="pe-feedback" role="status">{block.outcome and _verdict(block)}</div></div>'
    )


def solution(block: Question) -> str:
    """Return the right answer and the reason, as Markdown."""
    answer = block.answer if block.options else marking.shown(block.answer)
    return f"**{answer}.** {block.why}"


def _verdict(block: Question) -> Html:
    is_right, said, more = block.outcome == "right", block.remark, None
    if block.options:
        said = f"**{'Right.' if is_right else 'Not quite.'}** {block.remark}"
    elif is_right:
        said = f"**Right: {marking.shown(block.answer)}.** {block.why}"
    else:
        answer = prose.render(solution(block))
        more = t"<details><summary>Show the answer</summary>{answer}</details>"
    kind = "success" if is_right else "error"
    return t'<div class="pe-note" data-kind="{kind}">{prose.render(said)}{more}</div>'
