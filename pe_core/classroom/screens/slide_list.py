"""A deck on /Teach: its title and its slides, with the buttons that `editor` answers."""

from dataclasses import replace

from pe_core.classroom import deck_files
from pe_core.classroom.decks import Deck, Slide
from pe_core.classroom.screens import answers, browser_state, forms, scenes
from pe_core.classroom.screens.wording import words
from pe_core.ui import fields, links, text
from pe_core.ui.markup import Html
from pe_core.ui.markup.elements import PLAIN, anchor, button


def notes_shown() -> bool:
    """Return whether notes and answers may be on screen. If they may not, offer to show them."""
    if fields.pressed("show_notes") is not None:
        browser_state.hide_notes(hidden=False)
    if browser_state.notes_hidden():
        text.html(
            t'<p class="pe-note pe-row" data-kind="info"><span>This window has been presenting, so '
            t"notes and answers are hidden.</span>{button('show_notes', 'Show my notes')}</p>"
        )
    return not browser_state.notes_hidden()


def _tool(name: str, label: str, value: object, said: str, *, off: bool = False) -> Html:
    """Return a button that a double click presses once: another may come under the pointer."""
    attributes = t'{PLAIN} aria-label="{said}" title="{said}" data-once {"disabled" if off else ""}'
    return button(name, label, value, attributes)


def title(deck: Deck, *, editable: bool, undoable: bool) -> None:
    """Draw the deck's title, with Undo and the other edits of the whole deck."""
    if fields.pressed("copy_plan") is not None:
        links.go(deck_files.link(replace(deck, title=f"{deck.title} (my copy)")))
    tools = [button("copy_plan", "Edit a copy")]
    if editable:
        tools = [button("slide", "Rename", "rename"), button("slide", "Remove all", "clear")]
    if undoable:
        tools += [
            button("undo", way.title(), way, t'{PLAIN} title="{way.title()}: {steps[-1].edit}"')
            for way, steps in zip(["undo", "redo"], browser_state.history(), strict=True)
            if steps
        ]
    form = forms.form(deck, 0) if editable and forms.editing(deck) == 0 else None
    heading = t"<h2>{deck.title or 'Your deck'}</h2>"
    text.html(t'<div class="pe-row pe-deck-title">{heading}{tools}</div>{form}')


def _summary(slide: Slide, start: int) -> Html:
    name: Html = t"<strong>{words(scenes.title(slide))}</strong>"
    facts = [
        links.title(slide.page) if slide.link is not None else "",
        f"{start}–{start + slide.minutes} min" if slide.minutes else "",
        "locked" if slide.locked else "",
    ]
    poll = scenes.poll(slide)
    lines = [
        t"<p>{words(slide.text)}</p>" if slide.text else None,
        t"<p><b>Ask:</b> {answers.words(poll, poll.text)}</p>" if poll else None,
        t'<p class="pe-slide-note">{words(slide.note)}</p>' if slide.note else None,
    ]
    name = name if slide.link is None else anchor(name, f"./{slide.link}")
    return t"{name} <small>{' · '.join(filter(None, facts))}</small>{lines}"


def _edits(slide: Slide, number: int, n_slides: int) -> list[Html]:
    move, named = f"move {slide.id}", f"slide {number}"
    return [
        _tool("slide", "↑", f"{move} {number - 2}", f"Move {named} up", off=number == 1),
        _tool("slide", "↓", f"{move} {number}", f"Move {named} down", off=number == n_slides),
        _tool("slide", "Edit", f"edit {slide.id}", f"Edit {named}"),
        _tool("slide", "✕", f"remove {slide.id}", f"Remove {named}"),
    ]


def slides(deck: Deck, *, editable: bool) -> None:
    """List a deck's slides with their questions and notes, but not their answers."""
    rows, start, is_private = [], 0, not browser_state.notes_hidden()
    editing = forms.editing(deck) if editable and is_private else None
    for number, slide in enumerate(deck.slides, 1):
        summary = _summary(slide, start) if is_private else answers.topic(slide)
        tools = _edits(slide, number, len(deck.slides)) if editable else []
        tools.append(_tool("present", "▶", number, f"Present slide {number}"))
        rows.append(
            t'<li id="slide_{slide.id}"><div class="pe-slide"><b>{number}</b><div>{summary}</div>'
            t'<div class="pe-row">{tools}</div></div>'
            t"{forms.form(deck, number) if editing == number else None}</li>"
        )
        start += slide.minutes
    text.html(t'<ol class="pe-slides">{rows}</ol>')


def adding() -> None:
    add = _tool("slide", "Add a text slide", "add", "Add a text slide")
    hint = "For a picture, open any scene, set its controls and choose “Add to deck”."
    text.html(t'<p class="pe-row">{add}<small>{hint}</small></p>')
