"""Edits to the teacher's deck. Each is carried out before the page is drawn."""

import secrets

from pe_core.classroom import deck_files
from pe_core.classroom.decks import Deck, Slide
from pe_core.classroom.screens import browser_state, forms, scenes
from pe_core.classroom.screens.browser_state import change_deck
from pe_core.classroom.screens.wording import plural, reported, sentence
from pe_core.ui import fields, links, text, uploads
from pe_core.ui.markup import sharing
from pe_core.ui.markup.elements import button
from pe_core.ui.page import Page, current


def _append(link: str | None, title: str) -> Deck:
    deck = browser_state.own_deck()
    n = len(deck.slides)
    deck = deck.spliced(n, n, Slide(link, title, id=secrets.token_hex(4)))
    change_deck(deck, f"add slide {n + 1}")
    return deck


def add_scene(page: Page) -> None:
    """Put the scene on screen at the end of the deck, and say so."""
    try:
        deck = _append(links.href(page.name, scenes.settings_of(page)), scenes.title_of(page))
    except ValueError as error:
        kind, said = "error", f"Not added. {sentence(error)}"
    else:
        left_out = f" {page.not_in_link} is not in it." if page.not_in_link else ""
        kind, said = "success", f"Added as slide {len(deck.slides)}.{left_out}"
    onward = t'<a href="./Teach">Open your deck</a>'
    text.html(t'<p class="pe-note pe-added" data-kind="{kind}" role="status">{said} {onward}</p>')


@reported()
def _edit() -> None:
    """A press names its slide by id and a move names its goal, so a repeat changes nothing."""
    is_saved = forms.save(browser_state.own_deck())  # a form with a fault stays open
    deck = browser_state.own_deck()
    places = {slide.id: i for i, slide in enumerate(deck.slides)}
    match (fields.pressed("slide") or "").split():
        case ["edit", name] if is_saved and name in places:
            forms.open_form(deck, places[name] + 1)
        case ["rename"] if is_saved:
            forms.open_form(deck, 0)
        case ["add"] if is_saved:
            forms.open_form(_append(None, "New slide"), len(deck.slides) + 1)
        case [action] if action == "discard" or (action == "done" and is_saved):
            forms.close()
        case ["clear"]:
            change_deck(Deck(), "remove all")
        case ["remove", name] if name in places:
            change_deck(deck.spliced(i := places[name], i + 1), f"remove slide {i + 1}")
        case ["move", name, goal] if name in places and goal in map(str, places.values()):
            i, j = places[name], int(goal)
            moved = deck.spliced(i, i + 1).spliced(j, j, deck.slides[i])
            change_deck(moved, f"move slide {i + 1}")


@reported()
def _undo() -> None:
    if not (way := fields.pressed("undo")):
        return
    history = browser_state.history()
    if (way == "undo" and history.past) or (way == "redo" and history.future):
        step = history.undone if way == "undo" else history.redone
        history, deck = step(browser_state.unchecked_deck())
        browser_state.keep_deck(deck, history)


@reported()
def _take_link() -> None:
    """Take the deck in the address, but ask before it replaces another."""
    if not (packed := current.get().request.query.get("deck")):
        return
    linked, own = browser_state.unpacked(packed), browser_state.unchecked_deck()
    if own in (Deck(), linked) or fields.pressed("linked") == "take":
        change_deck(linked.revising(own), "open another deck")
    elif fields.pressed("linked") is None:
        text.html(
            t'<p class="pe-note pe-row" data-kind="info">“{linked.title or "Untitled"}”, with '
            t"{plural(len(linked.slides), 'slide')}, would replace your deck."
            t"{button('linked', 'Open it in place of mine', 'take')}"
            t"{button('linked', 'Keep mine', 'leave')}</p>"
        )
        return
    links.amend(deck="")


def updated() -> Deck:
    """Carry out the edit that was just made, and return the deck. It is empty if it has a fault."""
    _edit()
    _undo()
    _take_link()
    try:
        return browser_state.own_deck()
    except ValueError:
        return Deck()


def files() -> None:
    """Offer the deck's file and link, and take a file."""
    # If the deck names a lesson that has gone from the app, its file can be mended by hand.
    if (deck := browser_state.unchecked_deck()).slides:
        fields.download("Save as a file", "deck.json", lambda: deck_files.dumps(deck))
        with reported():
            url = fields.address() + deck_files.link(deck).removeprefix("./")
            label = "Link to this deck. It holds your notes and answers"
            text.html(t'<div class="pe-deck-link">{sharing.copyable(label, url)}</div>')
    if opened := take_file("deck_file", "Open a deck’s file"):
        change_deck(opened.revising(deck), "open a file")
        links.go("./Teach")


def take_file(name: str, label: str) -> Deck | None:
    """Offer to open a deck's file, and return its deck once."""
    if given := uploads.upload(name, label, max_megabytes=deck_files.MAX_FILE_BYTES / 1e6):
        with reported(f"{given.name} was not opened."):
            deck = scenes.check(given.read(lambda file: deck_files.loads(file.read())))
            fields.remember(f"given_{name}", "")
            return deck
    return None
