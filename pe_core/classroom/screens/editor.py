"""The teacher's deck as a list of slides to order, remove and edit."""

from contextlib import suppress
from dataclasses import replace
from typing import BinaryIO

from pe_core.classroom import deck_files
from pe_core.classroom.decks import Deck, Slide
from pe_core.classroom.screens import answers, browser_state, forms, scenes
from pe_core.classroom.screens.wording import plural, sentence, words
from pe_core.ui import fields, links, text, uploads
from pe_core.ui.markup import Html, sharing
from pe_core.ui.markup.elements import anchor, button
from pe_core.ui.page import Page, current


def _change(deck: Deck, what: str) -> None:
    """Keep `deck` as the teacher's, and the one before it for Undo."""
    before = fields.recall("deck")
    browser_state.keep_deck(deck)
    fields.remember("undo", f"{what}|{before}" if before and what else "")
    fields.remember("editing", "")
    fields.remember("not_opened", "")


def add_scene(page: Page) -> None:
    """Put the scene on screen at the end of the deck, and say so."""
    if "deck" in page.orders.remembered:
        return
    try:
        link = links.href(page.name, scenes.settings_of(page))
        deck, slide = browser_state.own_deck(), Slide(link, scenes.title_of(page))
        n = len(deck.slides)
        browser_state.keep_deck(deck.spliced(n, n, slide))
    except ValueError as error:
        kind, said = "error", f"Not added. {sentence(error)}"
    else:
        left_out = f" {page.not_in_link} is not in it." if page.not_in_link else ""
        kind, said = "success", f"Added as slide {n + 1}.{left_out}"
    onward = t'<a href="./Teach">Open your deck</a>'
    text.html(t'<p class="pe-note pe-added" data-kind="{kind}" role="status">{said} {onward}</p>')


def _rearrange(deck: Deck) -> None:
    action, _, which = (fields.pressed("slide") or "").partition(" ")
    if which not in map(str, range(len(deck.slides) + 1)):
        return
    i = int(which) - 1
    if action == "edit":
        forms.open_form(deck, i + 1)
    elif action in ("done", "discard"):
        fields.remember("editing", "")
    elif action == "clear":
        _change(Deck(), "Your deck is empty now.")
    elif action == "remove" and i >= 0:
        _change(deck.spliced(i, i + 1), f"Slide {i + 1} was removed.")
    elif action == "swap" and i > 0:
        _change(deck.spliced(i - 1, i + 1, deck.slides[i], deck.slides[i - 1]), "")


def _take_link() -> None:
    """Take the deck in the address, but ask before it replaces another."""
    if not (packed := current.get().request.query.get("deck")):
        return
    linked = browser_state.unpacked(packed)
    is_free = fields.recall("deck") in ("", deck_files.pack(Deck()), deck_files.pack(linked))
    if is_free or fields.pressed("linked") == "take":
        _change(linked, "" if is_free else "The deck in the link replaced yours.")
    elif fields.pressed("linked") is None:
        n = plural(len(linked.slides), "slide")
        text.html(
            t'<p class="pe-note pe-row" data-kind="info">This link holds another deck: '
            t"“{linked.title or 'Untitled'}”, with {n}."
            t"{button('linked', 'Open it in place of mine', 'take')}"
            t"{button('linked', 'Keep mine', 'leave')}</p>"
        )
        return
    links.amend(deck="")


def _undo() -> None:
    if fields.pressed("undo") is not None and (undo := fields.recall("undo")):
        fields.remember("deck", undo.partition("|")[2], lasting=True)
        fields.remember("undo", "")


def updated() -> Deck:
    """Carry out the edit that was just made, and return the deck."""
    for act in (_undo, _take_link, _edit):
        try:
            act()
        except ValueError as error:
            text.note(sentence(error), "error")
    if undo := fields.recall("undo"):
        what = undo.partition("|")[0]
        text.html(t'<p class="pe-note pe-row pe-added">{what}{button("undo", "Undo")}</p>')
    try:
        return browser_state.own_deck()
    except ValueError:
        # `_edit` has said why. If a lesson has only gone from the app, the file can be mended.
        with suppress(ValueError):
            _offer_file(deck_files.unpack(fields.recall("deck")))
        return Deck()


def _offer_file(deck: Deck) -> None:
    fields.download("Save as a file", "deck.json", lambda: deck_files.dumps(deck))


def _edit() -> None:
    if forms.save(browser_state.own_deck()):  # a form with a fault stays open
        _rearrange(browser_state.own_deck())
    elif fields.pressed("slide") == "discard 0":
        fields.remember("editing", "")


def _row(number: int, slide: Slide, start: int, tools: list[Html]) -> Html:
    poll, title = scenes.poll(slide) if slide.question else None, scenes.title(slide)
    facts = [
        links.title(slide.page) if slide.link is not None else "",
        f"{start}–{start + slide.minutes} min" if slide.minutes else "",
        "locked" if slide.locked else "",
    ]
    asks = t"<p><b>Ask:</b> {answers.words(poll, poll.text)}</p>" if poll else None
    note = t'<p class="pe-slide-note">{words(slide.note)}</p>' if slide.note else None
    name = t"<strong>{words(title)}</strong>"
    name = name if slide.link is None else anchor(name, f"./{slide.link}")
    show = _tool("present", "▶", number, f"Present slide {number}")
    return (
        t'<div class="pe-slide"><b>{number}</b><div>{name} '
        t"<small>{' · '.join(filter(None, facts))}</small>{asks}{note}</div>"
        t'<div class="pe-row">{tools}{show}</div></div>'
    )


def _tool(name: str, label: str, value: object, said: str, is_off: bool = False) -> Html:
    attributes = t'class="pe-button" aria-label="{said}" {"disabled" if is_off else ""}'
    return button(name, label, value, attributes)


def _tools(number: int, n_slides: int) -> list[Html]:
    return [
        _tool("slide", "↑", f"swap {number}", f"Move slide {number} up", number == 1),
        _tool("slide", "↓", f"swap {number + 1}", f"Move slide {number} down", number == n_slides),
        _tool("slide", "Edit", f"edit {number}", f"Edit slide {number}"),
        _tool("slide", "✕", f"remove {number}", f"Remove slide {number}"),
    ]


def slides(deck: Deck, source: str) -> None:
    """List a deck's slides with their questions and notes, but not their answers."""
    rows, start, editable = [], 0, source == browser_state.OWN
    if not editable and fields.pressed("copy_plan") is not None:
        _change(replace(deck, title=f"{deck.title} (my copy)"), "The copy replaced your deck.")
        links.go("./Teach")
    editing = forms.editing(deck) if editable else None
    for number, slide in enumerate(deck.slides, 1):
        tools = _tools(number, len(deck.slides)) if editable else []
        form = forms.form(deck, number) if editing == number else ""
        rows.append(t"<li>{_row(number, slide, start, tools)}{form}</li>")
        start += slide.minutes
    rename = [button("slide", "Rename", "edit 0"), button("slide", "Remove all", "clear 0")]
    text.html(
        t'<div class="pe-row pe-deck-title"><h2>{deck.title or "Your deck"}</h2>'
        t"{rename if editable else button('copy_plan', 'Edit a copy')}</div>"
        t'{forms.form(deck, 0) if editing == 0 else ""}<ol class="pe-slides">{rows}</ol>'
    )


def keeping(deck: Deck) -> None:
    """Offer the deck's file and link, and take a file."""
    if deck.slides:
        _offer_file(deck)
        try:
            url = fields.address() + deck_files.link(deck).removeprefix("./")
        except ValueError as error:
            text.note(sentence(error), "error")
        else:
            label = "Link to this deck. It holds your notes and answers"
            text.html(t'<div class="pe-deck-link">{sharing.copyable(label, url)}</div>')
    given = uploads.upload(
        "deck_file", "Open a deck’s file", max_megabytes=deck_files.MAX_FILE_BYTES / 1e6
    )
    if given and fields.pressed("deck_file") is not None:
        try:
            _change(scenes.check(given.read(_load)), "The file replaced your deck.")
        except ValueError as error:
            # A request with a file is followed at once by another, so the reason must be kept.
            fields.remember("not_opened", f"{given.name} was not opened. {sentence(error)}")
        else:
            links.go("./Teach")
    if reason := fields.recall("not_opened"):
        text.note(reason, "error")


def _load(file: BinaryIO) -> Deck:
    return deck_files.loads(file.read())
