from pe_core import check, figures, sinusoidal, ui
from pe_core.check import examples
from pe_core.ui import checking

ui.start_page("Is my implementation right?")


def show(name: str, report: checking.Report, height: float) -> None:
    found, (drawn, rows, columns, largest) = report
    checking.verdict(name, found.verdict, found.headline, found.notes)
    part = f"Rows {rows[0]:,} to {rows[-1]:,} and columns {columns[0]:,} to {columns[-1]:,}"
    places = ui.columns(3 if largest is not None else [2, 3])
    for place, (title, figure) in zip(places, drawn.items(), strict=False):
        with place:
            ui.chart(figure, alt=f"{title}. {part}. {found.headline}", height=height)
    if largest is not None:
        ui.caption(
            f"[measured] {part}: the largest difference is **{largest:.2g}**"
            + (", within rounding." if found.ok else ". The first wrong cell is ringed.")
        )
    if found.scores:
        with places[1]:
            checking.scores(found)
        ui.caption(
            f"[measured] {part} are drawn; values past the key take its end colours. "
            "A table need not be a sinusoid to work: "
            f"[Why order]({ui.link('Why_order')}) explains these scores."
        )


def offer_examples() -> None:
    ui.try_this(
        {
            text: ui.link(scene="gallery", example=name)
            for text, name in {
                "Tutorial code": "tutorial",
                "Whisper's variant": "whisper",
                "A doubled exponent": "exponent-doubled",
                "Positions in 16 bits": "low-precision-positions",
                "A design of your own": "binary",
            }.items()
        }
    )


@ui.scene("Your table")
def yours() -> None:
    ui.not_in_link("Your table")
    ui.prose("The numbers alone say what your code does. No code is run, and no file is kept.")
    way_in, result = ui.columns([1, 3])
    with way_in:
        given = checking.ask()
    name, outcome = given or (
        "An example, until you give yours",
        checking.example("column-as-pair-index"),
    )
    with result:
        if isinstance(outcome, str):
            checking.verdict(name, "unreadable", outcome, [])
        else:
            show(name, outcome, height=0.75)
    ui.prose(
        'To save a table: `np.save("table.npy", pe)`, or from PyTorch '
        '`np.save("table.npy", pe.detach().float().cpu())`. To paste one: `print(pe.tolist())`.'
    )
    offer_examples()

    @ui.fold("In a terminal or an autograder")
    def terminal() -> None:
        ui.prose(
            "`pe-explorer check table.npy` prints this report for files of up to "
            f"{check.reader.MAX_MEGABYTES} MB. It exits with 0 for *paper* or *convention*, 1 for "
            "*mistake* or *unknown*, and 2 if it cannot read the file. Add `--json` for a program "
            "to read. In Python: `from pe_core.check import diagnose`, then `print(diagnose(pe))`."
        )

    ui.show_source(check.diagnose)


@ui.scene("Examples")
def gallery() -> None:
    name = ui.choice("example", "Example", list(examples.EXAMPLES))
    show("This example", checking.example(name), height=0.8)
    if not ui.presenting():
        ui.listing(examples.EXAMPLES[name])
    offer_examples()
    ui.quiz(
        "Your table has all its sines first, then all its cosines. Is that a bug?",
        {
            "Yes, always": "The columns are only reordered, so every dot product is unchanged.",
            "Only with weights trained the other way": "A model learns either order, but its "
            "weights then expect that one.",
            "No, never": "Trained weights expect each wave in the column where they met it.",
        },
        answer="Only with weights trained the other way",
    )


@ui.scene("One row")
def one_row() -> None:
    row = ui.slider("row", "Position", [*range(11), 100, 256, 257, 300], 0)
    ui.prose("It is tempting to print the first row and stop. Here is one row from each mistake.")
    rows, n_right = examples.one_row_each(row)
    sentence = (
        f"At position {row}, to two decimals, the right row comes from "
        f"**{n_right} of the {len(examples.MISTAKEN)}** mistakes."
    )
    ui.chart(
        figures.heatmap(
            rows,
            x_title="column",
            y_title="",
            y_labels=["<b>right</b>", *examples.MISTAKEN],
            numbers=".2f",
            title=f"Position {row} at d_model 4",
        ),
        alt=sentence.replace("*", "") + f" The right row is {rows[0].round(2).tolist()}.",
        caption=f"[measured] {sentence} The checker reads every cell.",
    )
    ui.try_this({"One row on": ui.link(row=1), "Where bfloat16 loses count": ui.link(row=257)})
    ui.exercise(
        "At d_model 4 and base 10,000, what should column 2 of position 1 be?",
        answer=float(sinusoidal.encode(1, 4)[2]),
        why="Column 2 is the sine of pair 1, whose angle is 1 / 10,000^(2/4).",
        mistakes={
            examples.exponent_doubled(2, 4)[1, 2]: "You used i = 2. Column 2 is in pair 1.",
            examples.integer_division(2, 4)[1, 2]: "That is pair 0. The exponent is 2/4, not 0.",
            examples.multiplied_not_divided(2, 4)[1, 2]: "Divide by the power; do not multiply.",
            examples.degrees(2, 4)[1, 2]: "The angle is in radians.",
        },
    )
    ui.show_source(*examples.MISTAKEN.values())


ui.end_page()
