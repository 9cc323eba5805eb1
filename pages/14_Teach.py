from typing import NamedTuple

import numpy as np

from pe_core import figures, lab, sinusoidal, ui
from pe_core.analysis import comparison, hands
from pe_core.teaching import worksheet

ui.start_page("How do I teach this in one lesson?")


class Step(NamedTuple):
    minutes: int
    ask: str
    expect: str  # the usual first answer, and what the picture then shows
    links: dict[str, str]


def slide(page: str, scene: str, **settings: float | str) -> str:
    return ui.link(page, scene=scene, **settings, view="present")


fastest = sinusoidal.wavelengths(4)[0]
row = ", ".join(f"{value:.2f}" for value in sinusoidal.encode(3, 4, base=100))
near, far = (comparison.at_offset(offset, 8, "cosine") for offset in (1, 6))
ORDER = Step(
    4,
    "Can attention tell “dog bites man” from “man bites dog”?",
    "“Yes, it learns to.” It cannot: each word's output is the same until you switch the "
    "encoding on.",
    {"Both orders": slide("Why_order", "shuffle")},
)
DESIGN = Step(
    5,
    "How would you write a position as numbers?",
    "“Count”, then “divide by the length”, then “binary”. Choose each as it is offered, and let "
    "the measurements answer.",
    {"Their designs": slide("Why_order", "design"), "The scores": slide("Why_order", "scorecard")},
)
SPEED = Step(
    5,
    "How many tokens does the fastest hand take to go round?",
    f"“One.” It turns one *radian* a token, so it takes {fastest:.2f}. Press Play and count.",
    {"The hands": slide("Wavelengths", "clocks", pos=0)},
)
BY_HAND = Step(
    7,
    "Work out the row for position 3, at d_model 4 and base 100.",
    f"Using the column number for *i*, which counts pairs. The row is {row}.",
    {
        "The formula": slide("Wavelengths", "formula"),
        "The answer": slide("Wavelengths", "formula", d_model=4, base=100),
    },
)
BASE = Step(
    5,
    "Which side of the heatmap moves when I drag the base?",
    "“All of it.” The left edge never does; a small base takes away the slow waves on the right.",
    {"The heatmap": slide("Wavelengths", "heatmap"), "Two bases": slide("Wavelengths", "bases")},
)
HUNT = Step(
    6,
    "On your phones: find a position more like 0 than 1 is.",
    f"“There is none.” Position 6 has cosine {far:.3f}, against {near:.3f}. Press Share for the "
    "QR code.",
    {"The hunt": slide("Similarity", "compare", d_model=8, pos=0, offset=1)},
)
STILL = Step(
    6,
    "I hold the offset and drag the position. What stays still?",
    "“Nothing.” The matrix does, and so does the angle from solid hand to dashed.",
    {"Hands and matrix": slide("Rotation", "turning")},
)
SHIFT = Step(
    5,
    "Shift both words by 100. Which attention scores change?",
    "“None: we just showed that.” With added sinusoids the score moves; under RoPE and ALiBi it "
    "does not.",
    {"Three scores": slide("RoPE", "shift", shift=100)},
)
LONGER = Step(
    7,
    f"Trained on {lab.TRAINED_LENGTH} characters: what happens at {2 * lab.TRAINED_LENGTH}?",
    "“The sinusoid is defined everywhere, so it copes.” Take a vote before you open the result. "
    "Then set the homework: write the table, and have it checked.",
    {
        "The result": slide("Longer_than_training", "edge", reveal="Now"),
        "Homework": ui.link("Check_my_table"),
    },
)


def show_plan(steps: list[Step]) -> None:
    ends = np.cumsum([step.minutes for step in steps])
    spans = [f"{end - step.minutes}–{end}" for step, end in zip(steps, ends, strict=True)]
    if ui.presenting():
        rows = [(span, step.ask) for span, step in zip(spans, steps, strict=True)]
        ui.table(["Minutes", "Today's questions"], rows, label="The plan")
        return
    ui.prose(
        "Ask, collect a prediction, then open the link: it is the projector view at the right "
        "settings. **Share** there gives the room a QR code, and the browser's Back returns here."
    )
    for span, step in zip(spans, steps, strict=True):
        links = " · ".join(f"[{text}]({href})" for text, href in step.links.items())
        ui.prose(f"[{span} min]{{.pe-badge}} **{step.ask}** {links}  \n*Expect:* {step.expect}")


@ui.scene("50 minutes")
def plan() -> None:
    show_plan([ORDER, DESIGN, SPEED, BY_HAND, BASE, HUNT, STILL, SHIFT, LONGER])


@ui.scene("15 minutes")
def short() -> None:
    show_plan([step._replace(minutes=3) for step in (ORDER, SPEED, BASE, STILL, SHIFT)])


def show_sheet(*, answers: bool) -> None:
    seed = ui.slider("sheet", "Sheet number: give each group its own", range(1, 21), 1, high=320)
    sheet = worksheet.sheet(seed)
    secret, angles, tokens_per_radian = hands.game(seed)
    fast, slow = hands.game_readings(secret)
    ui.prose(
        f"**Positional encoding, sheet {seed}{': answer key' * answers}.** Angles are in radians."
    )
    pictures = [
        (
            figures.encoding_heatmap(sheet.table, title="A. A table with 8 columns"),
            "A heatmap of 64 positions. Column 2 is at zero and rising in rows "
            f"0, {sheet.wavelength:.0f} and {2 * sheet.wavelength:.0f}.",
        ),
        (
            figures.numbered(angles, ["fast", "slow"], tokens_per_radian, title="B. Two hands"),
            f"The fast hand points at {fast:.1f}, and the slow one within 3 of {slow}.",
        ),
        (
            figures.curves(
                figures.line(np.arange(len(sheet.cosines)), sheet.cosines, mode="lines+markers"),
                x_title="position",
                y_title="cosine with position 0",
                y_range=(-0.05, 1.05),
                title="C. Likeness",
            ),
            f"From position 0 the cosines are {sheet.cosines[:14].round(2).tolist()}.",
        ),
    ]
    for column, (picture, alt) in zip(ui.columns(3), pictures, strict=True):
        with column:
            ui.chart(picture, alt=alt, height=0.8)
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
        f"Which 2×2 block moves pair 1 on by {offset}?": f"{sheet.block.round(3).tolist()}",
    }
    ui.questions({text: key if answers else "" for text, key in questions.items()})


@ui.scene("Worksheet")
def sheet() -> None:
    show_sheet(answers=False)


@ui.scene("Answer key")
def key() -> None:
    show_sheet(answers=True)


ui.end_page()
