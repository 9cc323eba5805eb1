"""The controls and the scorecard of the scenes in which a student designs an encoding."""

from collections.abc import Callable, Mapping

from pe_core import formula
from pe_core.analysis import designs
from pe_core.figures.designs import VERDICTS
from pe_core.lessons.playground.pictures import WAVELENGTHS
from pe_core.ui import charts, fields, inputs, links, text
from pe_core.ui.markup import Html
from pe_core.ui.markup.elements import anchor
from pe_core.ui.page import current

FIRST_TRY = designs.Formulas("sin(pos / 2^i)")  # it fails one requirement, and invites a mend
FIRST_WAVES = (4, 8, 12, 24)  # they all come round together, so there is a collision to undo
NAMES = "pos: position · j: column · i: pair, j // 2 · d:\u00a0columns · n:\u00a0length"


def length() -> int:
    return inputs.slider("length", "Length", (16, 24, 32, 48, 64, 96, 128, 192, 256), 32)


def width(default: int, *, most: int | None = None) -> int:
    stops = (2, 4, 6, 8, 12, 16, 32, 64)
    return inputs.slider("width", "Columns", stops, default, step=2, most=most)


def kind(*, shown: bool = True) -> str:
    options = {"formula": "Formula", "waves": "Waves"}
    return inputs.choice("kind", "Make it from", options, shown=shown)


def waves() -> designs.Waves:
    """Return the wavelengths that a picture's handles set."""
    return designs.Waves(
        tuple(
            inputs.slider(f"wave{i}", f"Wavelength {i}", WAVELENGTHS, start, step=None, shown=False)
            for i, start in enumerate(FIRST_WAVES)
        )
    )


def formulas[Result](
    work: Callable[[designs.Design], Result], *, stacked: bool = False
) -> tuple[designs.Formulas, Result, bool]:
    """Draw the two boxes, and return a design, `work(design)`, and whether it is the one typed.

    After a slip it is the last design that worked, so the picture stays while a student types.
    """
    boxes = [
        ("even", "Even columns", FIRST_TRY.even, FIRST_TRY.even),
        ("odd", "Odd columns", "", "the same"),
    ]
    places = charts.columns(1) * 2 if stacked else charts.columns(2)
    typed = []
    for place, (name, label, default, hint) in zip(places, boxes, strict=True):
        with place:
            box = inputs.sentence(name, label, default, placeholder=hint, code=True, inline=True)
        typed.append(box.strip())
    design = designs.Formulas(typed[0], typed[1])
    try:
        result = work(design)
    except formula.Slip as slip:
        design, result = _last_good(work)
        text.html(_pointer(slip, design))
        return design, result, False
    text.html(t'<p class="pe-reading" role="status">{NAMES}</p>')
    fields.remember("last_design", f"{design.even}\n{design.odd}")
    return design, result, True


def is_own(design: designs.Formulas) -> bool:
    """Return whether the reader typed either formula, as against opening a link that holds both."""
    boxes = {"even": design.even, "odd": design.odd}
    return any(box and box == fields.recall(f"typed_{name}").strip() for name, box in boxes.items())


def _last_good[Result](work: Callable[[designs.Design], Result]) -> tuple[designs.Formulas, Result]:
    even, _, odd = fields.recall("last_design").partition("\n")
    try:
        return designs.Formulas(even, odd), work(designs.Formulas(even, odd))
    except ValueError:  # there is none yet, or it fails at this size too
        return FIRST_TRY, work(FIRST_TRY)


def _pointer(slip: formula.Slip, shown: designs.Formulas) -> Html:
    earlier = t"<code>{shown.even}</code>{t' and <code>{shown.odd}</code>' if shown.odd else ''}"
    start, end = slip.start, slip.end
    before, at, after = slip.text[:start], slip.text[start:end], slip.text[end:]
    return (
        t'<p class="pe-reading pe-slip" role="status"><code>{before}<mark>{at or " "}</mark>'
        t"{after}</code> {slip.problem} Still showing {earlier}.</p>"
    )


def chips(label: str, hrefs: Mapping[str, str], chosen: str | None) -> None:
    """Draw a row of links that stays on the projector, with the `chosen` one marked."""
    row = [
        anchor(name, href, t'aria-current="true"' if name == chosen else None)
        for name, href in hrefs.items()
    ]
    text.html(t'<p class="pe-chips"><b>{label}</b>{row}</p>')


def presets() -> None:
    """Offer each of the five designs, to be put in the boxes."""
    hrefs = {name: links.here(even=d.even, odd=d.odd) for name, d in designs.DESIGNS.items()}
    query = current.get().query
    typed = query.get("even", ""), query.get("odd", "")
    names = {(design.even, design.odd): name for name, design in designs.DESIGNS.items()}
    chips("Start from", hrefs, names.get(typed))


def meter(label: str, share: float, *, goal: float) -> None:
    """Draw a bar that is filled to `share`, with a notch at the `goal`."""
    text.html(
        t'<p class="pe-meter">{label} (goal: {goal:.0%})<b>{share:.0%}</b>'
        t'<span><i style="width: {share:.1%}"></i><u style="left: {goal:.0%}"></u></span></p>'
    )


def pass_marks(judged: designs.Judged) -> None:
    """Draw what each requirement measured, and what it takes to pass."""
    rows = [(score.name, score.evidence, score.pass_mark) for score in judged.scores]
    text.table(["Requirement", "Measured", "Pass mark"], rows, label="Pass marks")


def scorecard(judged: designs.Judged) -> None:
    """Draw the five requirements, each with its verdict and what was found."""
    items = [
        t'<li data-passed="{score.passed}"><span>{VERDICTS[score.passed]}</span>'
        t"<b>{score.name}</b> {score.finding}</li>"
        for score in judged.scores
    ]
    text.html(t'<ul class="pe-scores" aria-label="Five requirements">{items}</ul>')
