"""A student's side of a reading: opening it, its steps, and the receipt at its end."""

import secrets
from collections.abc import Sequence
from dataclasses import replace

from pe_core.classroom import deck_files, readings, receipts
from pe_core.classroom.readings import Reading
from pe_core.classroom.screens import chapters, editor, scenes
from pe_core.classroom.screens.wording import reported
from pe_core.teaching.steps import Bookmark, Link, Step
from pe_core.ui import fields, links, steps, text
from pe_core.ui.markup import sharing
from pe_core.ui.markup.elements import anchor
from pe_core.ui.page import current

RECEIPT = Step("receipt", "Your receipt")
FILE = "file"  # in a link, this names the deck that the browser keeps from a file


def show() -> None:
    """Draw the step that the address names, or else the reader's next."""
    page = current.get()
    name, reading = page.query.get("deck", ""), None
    if packed := fields.recall("reading") if name == FILE else name:
        with reported("This reading cannot be opened."):
            reading = chapters.named(packed)
    if not reading:
        _take_file()
        return
    chapter, record = reading.chapter, steps.progress()
    names = [step.name for step in (*chapter.steps, RECEIPT)]
    hrefs = [links.href(page.name, {"deck": name, "scene": each}) for each in names]
    if (wanted := page.query.get("scene")) not in names:
        _, step = record.next_step([chapter]) or (None, RECEIPT)
        links.amend(scene=(wanted := step.name))
    page.link_to_share = links.href(page.name, {"deck": name})
    if wanted == RECEIPT.name:
        _receipt(reading, hrefs)
    else:
        _step(reading, names.index(wanted), hrefs)


def _take_file() -> None:
    text.prose("Follow the link that your teacher gave you. If they gave you a file, open it here.")
    opened = links.link("Read", deck=FILE)
    if deck := editor.take_file("reading_file", "Open a reading’s file"):
        fields.remember("reading", deck_files.pack(readings.for_students(deck)), lasting=True)
        links.go(opened)
    if fields.recall("reading"):
        text.html(t"<p>{anchor('Go on with the file that you opened last', opened)}</p>")


def _step(reading: Reading, number: int, hrefs: Sequence[str]) -> None:
    shown = [*reading.chapter.steps, RECEIPT]  # a student who stops early needs the receipt too
    if slide := reading.slides.get(shown[number].name):
        current.get().blocks += scenes.asked_about(slide)
        # The link to the next step would give the answer away in its title.
        shown[number + 1] = replace(shown[number + 1], title="See why")
    steps.show(replace(reading.chapter, steps=shown), number, hrefs, Link(RECEIPT.title, hrefs[-1]))


def _receipt(reading: Reading, hrefs: Sequence[str]) -> None:
    chapter, page = reading.chapter, current.get()
    field = f"reader_{chapter.name}"
    if fields.pressed("start_again") is not None:
        steps.forget([chapter])
        for name in (field, "receipt_name"):
            fields.remember(name, "")
        links.go(hrefs[0])
    elif not fields.recall(field):
        fields.unshared()
        fields.remember(field, secrets.token_urlsafe(6), lasting=True)
    record = steps.progress()
    done, n_steps = record.done(chapter), len(chapter.steps)
    whole = replace(chapter, steps=[*chapter.steps, RECEIPT])
    page.step, page.bookmark = n_steps, Bookmark(whole, n_steps, hrefs, None, done)
    if left := [i for i, step in enumerate(chapter.steps) if step.name not in done]:
        back = anchor(f"Go to step {left[0] + 1}", hrefs[left[0]])
        text.html(t"<p>You have done <b>{len(done)} of {n_steps}</b> steps. {back}</p>")
    else:
        text.note("You have done every step.", "success")
    receipt = reading.receipt(record, fields.recall(field), fields.recall("receipt_name"))
    code, label = receipts.dumps(receipt), "Hand this in on your course site"
    text.html(
        t'<div class="pe-field pe-receipt"><label for="receipt_name">Your name, if your teacher '
        t'wants it</label><input type="text" id="receipt_name" data-field="receipt_name" data-live '
        t'maxlength="{receipts.LONGEST_NAME}" autocomplete="name"></div>'
        t'<div class="pe-receipt">{sharing.copyable(label, code)}</div>'
    )
    fields.download("Save it as a file", "receipt.txt", lambda: f"{code}\n".encode())
    text.prose(
        "It holds the steps that you have done, and your first and last answer to each question. "
        "Your teacher sees none of that until you hand it in."
    )

    @text.fold("Is this someone else’s work, on a shared computer?")
    def again() -> None:
        fields.button("start_again", "Clear it, and start again")
