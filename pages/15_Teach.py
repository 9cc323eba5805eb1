from functools import partial

import numpy as np

from pe_core import figures, ui
from pe_core.analysis import hands
from pe_core.classroom import plans
from pe_core.classroom.screens import assigning, desk, editor, printing, slide_list
from pe_core.teaching import worksheet
from pe_core.teaching.homework import FORMATS, MOST_VARIANTS, QUESTIONS, variants

ui.start_page("How do I teach this to my class?")


def show_deck(source: str) -> None:
    if ui.presenting():
        desk.agenda(source)
        return
    is_own = source == "deck"
    own = editor.updated() if is_own else None
    editable = bool(own and own.slides)
    shown = own if own and editable else plans.DECKS["plan" if is_own else source]
    slide_list.notes_shown()
    if is_own and not editable:
        ui.prose(
            "You have no deck yet. Use this one as it is, edit a copy, or add your own slides."
        )
    slide_list.title(shown, editable=editable, undoable=is_own)
    desk.controls(shown, source)
    slide_list.slides(shown, editable=editable)
    if is_own:
        ui.not_in_link("Your deck")
        slide_list.adding()
        editor.files()


TABS = {
    "deck": "Your deck",
    "plan": "50 minutes",
    "long": "75 minutes",
    "short": "15 minutes",
    "first": "First class",
    "rope": "RoPE",
}
for source, title in TABS.items():
    ui.scene(title, name=source)(partial(show_deck, source))


@ui.scene("Handout", listed=False)
def handout() -> None:
    source = ui.choice("of", "Deck", ["deck", *plans.DECKS], shown=False)
    if ui.presenting():
        desk.agenda(source)
        return
    copy = ui.choice("copy", "Copy for", {"students": "Students", "teacher": "You"})
    has = "the notes and answers" if copy == "teacher" else "the questions first, and no notes"
    ui.prose(f"[Back to the deck]({ui.link(scene=source)}). This copy has {has}.")
    printing.handout(source, for_teacher=copy == "teacher" and slide_list.notes_shown())


@ui.scene("Reading", listed=False)
def reading() -> None:
    assigning.show()


@ui.scene("Homework")
def homework() -> None:
    n_variants = ui.slider("variants", "Variants of each question", range(1, MOST_VARIANTS + 1), 10)
    ui.prose(
        f"**For your course site:** {len(QUESTIONS)} questions that mark themselves. Each student "
        "draws one variant of each, and a known mistake gets its own feedback. We have checked "
        "the files against the importers' source code, but not on a real site."
    )
    steps = {
        "Moodle": "In the question bank choose **Import**, then **Moodle XML format**. In your "
        "quiz, add one **random question** from each new category.",
        "Canvas": "In the course's settings choose **Import Course Content**, then **QTI .zip "
        "file**. The quiz is ready.",
    }
    for side, site, (write, filename) in zip(ui.columns(2), steps, FORMATS.values(), strict=True):
        with side:
            ui.download(f"Download for {site}", filename, partial(write, n_variants))
            ui.prose(steps[site])
    ui.prose(
        f"**On paper:** a [worksheet]({ui.link('Teach', scene='sheet')}) with other numbers for "
        f"each group, and its [answer key]({ui.link('Teach', scene='key')}). The worksheet has no "
        "link to its answers. But this app is open source, so a student who looks can find them."
    )

    @ui.fold("The questions")
    def questions() -> None:
        rows = [(title, first.text) for title, (first,) in variants(1).items()]
        ui.table(["Subject", "Its first variant"], rows, label="The homework's questions")


def show_sheet(*, answers: bool) -> None:
    label = "Sheet number: give each group its own"
    seed = ui.slider("sheet", label, range(1, 21), 1, high=worksheet.N_SHEETS)
    sheet = worksheet.sheet(seed)
    secret, angles, tokens_per_radian = hands.game(seed)
    fast, slow = hands.game_readings(secret)
    printing.at_paper_size()
    name = f"sheet {seed}: answer key" if answers else f"sheet {seed}"
    ui.prose(
        f"**Positional encoding, {name}.** Angles are in radians. In A, dark is −1 and light +1."
    )
    left, middle, right = ui.columns(3)
    left.chart(
        figures.encoding_heatmap(sheet.table, title="A. A table with 8 columns", grey_safe=True),
        alt="A heatmap of 64 positions. Column 2 is at zero and rising in rows "
        f"0, {sheet.wavelength:.0f} and {2 * sheet.wavelength:.0f}.",
        height=0.8,
    )
    middle.chart(
        figures.numbered(angles, ["fast", "slow"], tokens_per_radian, title="B. Two hands"),
        alt=f"The fast hand points at {fast:.1f}, and the slow one within 3 of {slow}.",
        height=0.8,
    )
    right.chart(
        figures.curves(
            figures.line(np.arange(len(sheet.cosines)), sheet.cosines, mode="lines+markers"),
            x_title="position",
            y_title="cosine with position 0",
            y_range=(-0.05, 1.05),
            title="C. How alike",
        ),
        alt=f"From position 0 the cosines are {sheet.cosines[:14].round(2).tolist()}.",
        height=0.8,
    )
    pos, offset = sheet.pos, sheet.offset
    questions = {
        "In A, about how many tokens does column 2 take to repeat?": f"{sheet.wavelength:.1f}",
        "Which position do the hands in B show?": f"{secret}",
        "In C, name a position more like 0 than 1 is.": f"Any of {sheet.lookalikes}",
        f"Now take d_model 4 and base {sheet.base:,}. Write the row for position {pos}.": (
            f"{sheet.row.round(3).tolist()}"
        ),
        f"Find the dot product of rows {pos} and {pos + offset}, then of {pos + 100} and "
        f"{pos + 100 + offset}.": f"{sheet.dot_product:z.3f} both times",
        f"Pair 1 is the column (sine, cosine). Which 2×2 matrix, on its left, moves it on by "
        f"{offset}?": f"{sheet.block.round(3).tolist()}",
    }
    ui.questions({text: key if answers else "" for text, key in questions.items()})


@ui.scene("Worksheet", listed=False)
def sheet() -> None:
    show_sheet(answers=False)


@ui.scene("Answer key", listed=False)
def key() -> None:
    show_sheet(answers=True)


ui.end_page()
