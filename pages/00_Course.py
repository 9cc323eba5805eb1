"""The route through everything. The steps of chapters 2 to 4 are in pe_core/lessons/course/."""

from pe_core import ui
from pe_core.lessons.course import chapters, index, maths, overview, pictures

ui.start_page("Word order in transformers: a course in four chapters")


@ui.scene("The course")
def contents() -> None:
    if words := ui.sentence("find", "Search", "", shown=False).strip():
        index.results(words)
        return
    if ui.presenting():
        rows = [(chapter.title, chapter.outcome) for chapter in chapters.every()]
        ui.table(["Chapter", "You will learn"], rows, label="The chapters")
        return
    overview.take_actions()
    overview.invitation()
    ui.prose(
        "Each chapter takes about 12 minutes, and needs no more than one calculus course. A step "
        "gets its tick when you do its task."
    )
    overview.contents()
    ui.fold("Move your progress to another device, or clear it")(overview.moving)
    ui.html('<h2 class="pe-lessons">Lessons and tools, with every setting in your hands</h2>')
    ui.route({name: page.heading for name, page in index.lessons().items()})


# The pictures that no lesson has. The steps supply their words.
@ui.scene("A matrix times a vector", listed=False)
def times() -> None:
    matrix = maths.MATRICES[ui.choice("matrix", "Matrix", list(maths.MATRICES))]
    old = maths.HAND
    ui.chart(
        pictures.times(matrix, old, ["old hand", "new hand"]),
        alt=f"The matrix {matrix.tolist()} times {old.tolist()} is {(matrix @ old).tolist()}.",
    )


@ui.scene("A matrix moves a hand on", listed=False)
def forward() -> None:
    pos, matrix = ui.slider("old", "Position", range(13), 0), maths.turn(1)
    ui.chart(
        pictures.times(matrix, maths.hand(pos), [f"position {pos}", f"position {pos + 1}"]),
        alt=f"The matrix {matrix.round(2).tolist()} turns the hand from {pos} to {pos + 1}.",
    )


@ui.scene("Three lengths", listed=False)
def lengths() -> None:
    places = (1, 2, 5, 10, 20)
    pos = ui.slider("far", "Position", places, 1)
    names = ["the word “dog”", "the row that we add", f"counting: four {pos}s"]
    found = dict(zip(names, maths.lengths(pos), strict=True))
    ui.chart(
        pictures.bars(f"Lengths at position {pos}", found, names[2:], maths.lengths(places[-1])),
        alt=", ".join(f"{name}: {length:.1f}" for name, length in found.items()),
    )


@ui.scene("A word in a sum", listed=False)
def matches() -> None:
    width = ui.slider("numbers", "Numbers", [2**n for n in range(1, 10)], 2, step=2)
    totals, title = maths.word_matches(width), "Dot product of (dog + row) with each word"
    ui.chart(
        pictures.bars(title, dict(zip(maths.WORDS, totals, strict=True)), ["dog"], totals),
        alt=f"The sum's dot products with {', '.join(maths.WORDS)}: {totals.round(1).tolist()}.",
    )


@ui.scene("The four parts of a score", listed=False)
def parts() -> None:
    places = range(21)
    now = maths.score_parts(ui.slider("both", "Position", places, 0))
    names = ["dog × man", "row × row", "dog × man's row", "man × dog's row", "total (rounded)"]
    totals = dict(zip(names, now, strict=True))
    reach = maths.score_parts(places)
    ui.chart(
        pictures.bars("(dog + its row) × (man + its row)", totals, names[2:4], reach),
        alt=", ".join(f"{name}: {total:z.1f}" for name, total in totals.items()),
    )


@ui.scene("A matrix in training", listed=False)
def learning() -> None:
    matrix = maths.trained(ui.slider("rounds", "Rounds", range(31), 0, play=True))
    ui.chart(
        pictures.times(matrix, maths.hand(1), ["example", "guess", "answer"], maths.hand(2)),
        alt=f"The matrix is now {matrix.round(2).tolist()}.",
    )


chapters.add_steps()
ui.end_page()
