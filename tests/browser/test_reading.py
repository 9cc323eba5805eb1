"""A teacher sets a reading, a student does it on a phone, and the receipt comes back."""

import random
import string

from actions import answer, download, follow, scanned
from harness import settle
from playwright.sync_api import expect

from pe_core.classroom import deck_files
from pe_core.classroom.decks import Deck, Question, Slide

SLIDE = Slide("Rotation?scene=turning", "Turn by $x^2$", "SECRET", question=Question("2+2?", (), 4))


def set_as_reading(visit, *slides):
    teacher = visit("Teach")
    file = deck_files.dumps(Deck("Week 1", slides))
    teacher.set_input_files(
        "#file_deck_file", {"name": "deck.json", "mimeType": "text/plain", "buffer": file}
    )
    expect(teacher.get_by_text("Week 1").first).to_be_visible()
    follow(teacher, "Set as reading")
    return teacher


def test_from_the_qr_code_to_the_csv(visit):
    teacher = set_as_reading(visit, SLIDE)
    student = visit(path := scanned(teacher).split("/", 3)[3], "phone")
    for text in ("5", "2^2"):
        answer(student, text)
    student.goto(f"{student.url.split('/Read')[0]}/{path}")
    expect(student.locator("h1 .katex")).to_be_visible()
    follow(student, "Next: Your receipt")
    student.get_by_label("Your name").press_sequentially("=Ann <b>")
    receipt = download(student, "Save it as a file").decode()
    expect(student.locator(".pe-receipt pre")).to_have_text(receipt)

    teacher.get_by_label("Paste all the receipts").fill(f"{receipt}{receipt}{receipt[:30]}")
    teacher.get_by_role("button", name="Use this text").click()
    expect(teacher.get_by_text("1 of 1 student finished")).to_be_visible()
    expect(teacher.get_by_text("Not counted: 2")).to_be_visible()
    assert "'=Ann <b>,,,yes,2,0,1,5,4" in download(teacher, "Save as CSV").decode()


def test_a_deck_too_long_for_a_link_goes_as_a_file_that_outlasts_a_reload(visit):
    letters = random.Random(0).choices(string.ascii_letters + "    ", k=9000)
    texts = ["".join(letters[start : start + 900]) for start in range(0, 9000, 900)]
    teacher = set_as_reading(visit, *(Slide(None, "Words", "SECRET", text=text) for text in texts))
    file = download(teacher, "Save the students’ file")
    assert b"SECRET" not in file
    student = visit("Read", "phone")
    student.set_input_files(
        "[type=file]", {"name": "reading.json", "mimeType": "text/plain", "buffer": file}
    )
    follow(student, "Next: Words")
    student.reload()
    settle(student)
    expect(student.get_by_label("Step 1, done")).to_be_visible()
    expect(student.get_by_text(texts[1][:40].strip())).to_be_visible()
