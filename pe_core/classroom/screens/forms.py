"""The form for one slide, or the deck's title, which is number 0.

Its boxes are lasting fields, so the browser keeps what is typed even while it is not yet a legal
slide, and after the tab has closed.
"""

from dataclasses import replace

from pe_core.classroom import polls
from pe_core.classroom.decks import Deck, Question, Slide, digest
from pe_core.classroom.screens import browser_state, scenes
from pe_core.classroom.screens.wording import sentence
from pe_core.teaching import typed
from pe_core.ui import fields
from pe_core.ui.markup import Html
from pe_core.ui.markup.elements import button
from pe_core.ui.page import current

OWN = "own"


def _fingerprint(deck: Deck, number: int) -> str:
    """Identify a slide's contents, so that a form never overwrites what another tab has changed."""
    slide = deck.slides[number - 1] if number else None
    return f"{slide.id} {digest(repr(slide))}" if slide else f"deck {digest(deck.title)}"


def _field(name: str) -> str:
    """Name a box's field after its slide, so that another tab's form cannot write to it."""
    return f"draft_{fields.recall('editing').partition(' ')[0]}_{name}"


def editing(deck: Deck) -> int | None:
    """Return the number whose form is open."""
    numbers = range(len(deck.slides) + 1) if (opened := fields.recall("editing")) else ()
    return next((number for number in numbers if _fingerprint(deck, number) == opened), None)


def _drafts(slide: Slide) -> dict[str, str]:
    own = slide.question if isinstance(slide.question, Question) else None
    answer = ""
    if own and own.answer is not None:
        answer = polls.LETTERS[int(own.answer) - 1] if own.options else f"{own.answer}"
    return {
        "title": slide.title,
        "body": slide.text,
        "note": slide.note,
        "minutes": f"{slide.minutes or ''}",
        "locked": "yes" if slide.locked else "",
        "asks": OWN if own else f"{slide.question or ''}",
        "text": own.text if own else "",
        "options": "\n".join(own.options) if own else "",
        "answer": answer,
        "why": own.why if own else "",
    }


def open_form(deck: Deck, number: int) -> None:
    drafts = _drafts(deck.slides[number - 1]) if number else {"title": deck.title}
    close()
    fields.remember("editing", _fingerprint(deck, number), lasting=True)
    for name, value in drafts.items():
        fields.remember(_field(name), value, lasting=True)
    browser_state.hide_notes(hidden=False)


def close() -> None:
    for name in ["editing", *(n for n in current.get().request.fields if n.startswith("draft_"))]:
        fields.remember(name, "")


def _draft(name: str) -> str:
    return fields.recall(_field(name)).strip()


def _answer(options: tuple[str, ...]) -> float | None:
    if not (given := _draft("answer")):
        return None
    if options:
        letters = list(polls.LETTERS[: len(options)])
        if given.upper() not in letters:
            raise ValueError(f"the right answer must be a letter from A to {letters[-1]}")
        return letters.index(given.upper()) + 1
    if len(values := typed.readings(given)) != 1:
        raise ValueError("with no choices, the right answer must be one number, such as 6.28")
    # A whole number must be met exactly. "3.0" asks for rounding.
    return int(values[0]) if values[0].is_integer() and "." not in given else values[0]


def _question() -> Question | int | None:
    if (asks := _draft("asks")) != OWN:
        return int(asks[:9]) if asks.isdecimal() else None
    if not _draft("text"):
        raise ValueError("write your question")
    options = tuple(filter(None, map(str.strip, _draft("options").splitlines())))
    return Question(_draft("text"), options, _answer(options), _draft("why"))


def _edited(deck: Deck, number: int) -> Deck:
    if not number:
        return replace(deck, title=_draft("title"))
    if not (minutes := _draft("minutes") or "0").isdecimal():
        raise ValueError("minutes must be a whole number")
    slide = replace(
        deck.slides[number - 1],
        title=_draft("title"),
        text=_draft("body"),
        note=_draft("note"),
        minutes=int(minutes[:9]),
        locked=bool(_draft("locked")),
        question=_question(),
    )
    return deck.spliced(number - 1, number, slide)


def save(deck: Deck) -> bool:
    """Put the open form into the deck. Return False if it has a fault, which the form will show."""
    if (number := editing(deck)) is None:
        return True
    try:
        edited = _edited(deck, number)
    except ValueError:
        return False
    if edited != deck:
        history = browser_state.history()
        if not _draft("changed"):  # all the typing in one form is one step for Undo
            history = history.after(f"edit slide {number}" if number else "rename", deck)
        browser_state.keep_deck(edited, history)
        fields.remember(_field("changed"), "yes", lasting=True)
        fields.remember("editing", _fingerprint(edited, number), lasting=True)
    return True


def _box(name: str, label: str, *, lines: int = 1) -> Html:
    named = (
        t'id="draft_{name}" data-field="{_field(name)}" data-lasting data-live autocomplete="off"'
    )
    area = t'<textarea {named} rows="{lines}"></textarea>'
    box = area if lines > 1 else t'<input type="text" {named}>'
    return t'<div><label for="draft_{name}">{label}</label>{box}</div>'


def _slide_boxes(slide: Slide) -> list[Html]:
    choices = {"": "None", OWN: "My own"} | {
        f"{n}": f"The scene’s: {poll.text}"
        for n, poll in enumerate(scenes.outline(slide.link).polls, 1)
    }
    options = [t'<option value="{value}">{label}</option>' for value, label in choices.items()]
    lock = (
        t'<label><input type="checkbox" data-field="{_field("locked")}" data-lasting value="yes"> '
        t"Lock the controls</label>"
    )
    own = [
        _box("text", "Your question"),
        _box("options", "Up to 6 choices, one a line. None for a number", lines=4),
        _box("answer", "The right answer: A for the first choice, or the number. None for a poll"),
        _box("why", "Why it is right"),
    ]
    return [
        _box("body", "Text on the slide. Write maths as $x^2$, and a dollar sign as \\$", lines=3),
        _box("minutes", "Minutes"),
        _box("note", "Your note. It is never on the projector or the phones", lines=2),
        t"{lock if slide.link is not None else None}"
        t'<div><label for="draft_asks">Question</label>'
        t'<select id="draft_asks" data-field="{_field("asks")}" data-lasting>'
        t"{options}</select></div>",
        *(own if _draft("asks") == OWN else []),
    ]


def form(deck: Deck, number: int) -> Html:
    boxes = [_box("title", "Title"), *(_slide_boxes(deck.slides[number - 1]) if number else [])]
    said, buttons = "Saved.", [button("slide", "Done", "done")]
    try:
        _edited(deck, number)
    except ValueError as error:
        said = f"Not in the deck yet. {sentence(error)}"
        buttons.append(button("slide", "Discard", "discard"))
    return (
        t'<div class="pe-form" id="form_{number}">{boxes}'
        t'<p class="pe-row">{buttons}<span class="pe-saved" role="status">{said}</span></p></div>'
    )
