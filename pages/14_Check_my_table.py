from pe_core import check, figures, sinusoidal, ui
from pe_core.check import examples
from pe_core.check.reading import files, text
from pe_core.lessons.check_my_table import blocks
from pe_core.lessons.check_my_table import pictures as checked

ui.start_page("Is my implementation right?")

READING = {
    "column": "Each dot is one column's wavelength, measured from its numbers. Right code puts "
    "the dots on the line. A column with no dot is too slow to measure, or is not a wave.",
    "head": "Each dot is one head's slope. Right code puts the dots on the line.",
    "key minus query": "Each dot is the bucket of one offset. T5 puts the dots on the line.",
}


def pictures(found: check.Diagnosis, title: str) -> None:
    height = 0.68 if ui.presenting() else 0.75  # a verdict of four lines stands above
    curve, window = found.curve, found.window
    places = iter(ui.columns(2 if curve and window else 1))
    if curve:
        alt = f"{curve.y_title.capitalize()}, measured and expected. {found.headline}"
        next(places).chart(checked.measured_and_expected(curve), alt=alt, height=height)
    if window:
        alt = f"{title}: rows {window.rows[0]:,} to {window.rows[-1]:,}. {found.headline}"
        next(places).chart(checked.cells(window, title), alt=alt, height=height)
    said = [READING[curve.x_title] if curve else "These cells are near no table that we know."]
    said += ["The first wrong cell is ringed."] if window and window.ringed else []
    ui.caption(f"[measured] {' '.join(said)}")


def report(found: check.Diagnosis, title: str) -> None:
    pictures(found, title)
    if ui.presenting():
        return
    blocks.details(found)
    if found.scores:
        why_order = ui.here("Why_order", scene="scorecard")
        ui.caption(
            f"A table need not be a sinusoid to work. [The scorecard]({why_order}) says more."
        )
    window = found.window
    if window and (expected := window.expected) is not None and not found.ok:

        @ui.fold("Cell by cell")
        def cell_by_cell() -> None:
            drawn = checked.comparison(window, expected)
            for place, (name, figure) in zip(ui.columns(2), drawn.items(), strict=True):
                place.chart(figure, alt=f"{name}, in the same rows and columns.", height=0.7)


def offer_examples() -> None:
    offered = {
        "Tutorial code": "tutorial",
        "Whisper's variant": "whisper",
        "A doubled exponent": "exponent-doubled",
        "Half the columns too fast": "half-too-fast",
        "Positions in 16 bits": "low-precision-positions",
        "A design of your own": "binary",
    }
    ui.try_this({label: ui.here(scene="gallery", example=name) for label, name in offered.items()})


@ui.scene("Your table")
def yours() -> None:
    ui.not_in_link("Your table")
    ui.prose("The numbers show what your code does.")
    meant = blocks.meant(shown=False)
    way_in, result = [*ui.columns(1)] * 2 if ui.presenting() else ui.columns([1, 3])
    with way_in:
        given = blocks.ask()
        reference = blocks.ask_for_reference(meant)

        @ui.fold("Say what you meant")
        def say() -> None:
            blocks.meant(shown=True)
            ui.prose("Each is optional. A table that disagrees with one of them fails.")

    with result:
        if given is None:
            ui.note("No table yet. The pictures show an example whose columns run too fast.")
            pictures(blocks.example("exponent-halved"), "An example")
        elif (found := blocks.judge(given, meant, reference)) is not None:
            report(found, "Yours")
    ui.prose(
        'To save a table: `np.save("table.npy", pe)`, or from PyTorch '
        '`np.save("table.npy", pe.detach().float().cpu())`. To paste one: `print(pe.tolist())`. '
        "It can be a sinusoid, a grid of patches, RoPE's frequencies or caches, ALiBi's slopes "
        "or bias, or T5's buckets. No code is run, and no file is saved."
    )
    offer_examples()

    @ui.fold("In a test, a terminal or an autograder")
    def terminal() -> None:
        ui.prose(
            "In Python, after `from pe_core import check`: `assert check.function(f)` tests your "
            "`f(n_pos, d_model)` at several sizes, and `assert check.rotation(f)` tests your RoPE, "
            "`f(x, positions)`. Add `like=config` to check a port against its model. They run on "
            "your own computer."
        )
        ui.prose(
            "`pe-explorer check table.npy` prints this report for files of up to "
            f"{files.MAX_MEGABYTES} MB. It exits with 0 for *paper* or *convention*, 1 for "
            "*mistake*, *undecided* or *unknown*, and 2 if it cannot read the file. Add `--json` "
            "for a program to read."
        )

    if given:
        ui.show_source(check.diagnose)


@ui.scene("Examples")
def gallery() -> None:
    name = ui.choice("example", "Example", list(examples.EXAMPLES))
    found = blocks.example(name)
    ui.offer_table(examples.export(name))
    blocks.verdict("This example", found)
    report(found, "The example")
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


@ui.scene("Position ids")
def position_ids() -> None:
    ui.not_in_link("Your ids")
    ui.prose("A right table can still be fed the wrong positions. Paste what your model is given.")
    example = "[[0, 1, 2, 3, 4],\n [0, 1, 2, 3, 4]]", "[[0, 0, 1, 1, 1],\n [1, 1, 1, 1, 1]]"
    way_in, result = [*ui.columns(1)] * 2 if ui.presenting() else ui.columns([1, 3])
    with way_in:
        typed_ids = ui.field("ids", "position_ids", placeholder=example[0], lines=3, limit=100_000)
        typed_mask = ui.field(
            "mask",
            "attention_mask, if any",
            placeholder=example[1],
            button="Check",
            lines=3,
            limit=100_000,
        )
    with result:
        name = "Your ids" if typed_ids.strip() else "An example"
        if not typed_ids.strip():
            typed_ids, typed_mask = example
        try:
            ids = text.whole_numbers("The ids", typed_ids)
            mask = text.whole_numbers("The mask", typed_mask) if typed_mask.strip() else None
            found = check.positions(ids, mask)
        except ValueError as error:
            ui.note(str(error), kind="error")
            return
        blocks.verdict(name, found)
        ui.chart(
            checked.position_ids(ids, mask, found.first_wrong),
            alt=f"The id of each token, row by row. {found.headline}",
            caption="Each number is a real token's id. Padding is blank.",
            height=0.5,
        )
        blocks.details(found)
    scenes = {"padding": "Padding", "packing": "Packed texts", "cache": "The cache"}
    ui.try_this({label: ui.here("Generating", scene=scene) for scene, label in scenes.items()})


@ui.scene("One row", deeper=True)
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
    ui.try_this({"One row on": ui.here(row=1), "Where bfloat16 loses count": ui.here(row=257)})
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
