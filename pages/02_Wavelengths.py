import numpy as np

from pe_core import figures, sinusoidal, tables, ui
from pe_core.analysis import consecutive, hands, words
from pe_core.figures import dial_rows
from pe_core.figures.canvas import number
from pe_core.figures.digits import rounded
from pe_core.figures.heatmaps import MOST_INTERLEAVED
from pe_core.lessons.wavelengths import maths, pictures

ui.start_page("How fast does each column turn?")


def arithmetic(cell: maths.Cell, pos: int, d_model: int, base: float) -> str:
    """One cell's sum, written out."""
    return (
        rf"$\{cell.function}({pos} / {base}^{{{2 * cell.pair}/{d_model}}})$ = "
        rf"$\{cell.function}({cell.angle:.3f})$ = **{number(cell.value, 2)}**"
    )


@ui.scene("The heatmap")
def heatmap() -> None:
    d_model, base, n_pos, pos = ui.controls("d_model", "base", "n_pos", "pos")
    column = ui.slider("column", "Column", range(1024), 6, most=d_model - 1, shown=False)
    waves = ui.choice("waves", "Sines and cosines", {"Together": "Together", "Apart": "Apart"})
    layout = "sin-then-cos" if waves == "Apart" else "interleaved"
    shown = figures.window(pos, n_pos)
    ui.offer_table(tables.sinusoid(n_pos, d_model, base=base, layout=layout, first=shown.start))
    split = layout == "interleaved" and d_model > MOST_INTERLEAVED
    again = (
        " The cosines, in the right half, start fast again." if split or waves == "Apart" else ""
    )
    ui.prose(
        "A transformer marks each position in a text with one row of this table. Each column is a "
        f"wave: drag {ui.tint('the marked column', 2)} to the right, and the waves "
        f"get slower.{again}"
    )
    encoding = consecutive.encode(shown.start, n_pos, d_model, base=base, layout=layout)
    cell = maths.cell(pos, column, d_model, base=base, layout=layout)
    near = figures.window(pos, min(n_pos, 128))
    left, right = ui.columns([3, 2])
    left.chart(
        pictures.table(encoding, shown, pos, column, layout=layout),
        alt=f"{n_pos:,} positions from {shown.start:,} by {d_model} columns of waves. "
        f"The cell at position {pos:,}, column {column} is {cell.value:z.2f}.",
        picks={"column": column, "pos": pos},
    )
    right.chart(
        pictures.wave(*maths.wave(cell, near, d_model, base=base), pos, column),
        alt=f"Column {column} as a wave, from position {near.start:,} to {near[-1]:,}.",
    )
    aside = " A table this wide is drawn with its sines and cosines apart." if split else ""
    ui.caption(
        f"[identity] Column {column} belongs to pair {cell.pair}. Where the two lines cross, at "
        f"position {pos:,}, it is {arithmetic(cell, pos, d_model, base)}.{aside}"
    )
    ui.try_this(
        {
            "The size used in 2017": ui.here(d_model=512, base=10_000, n_pos=512, waves="Apart"),
            "Position one billion": ui.here(pos=10**9),
            "The fastest column": ui.here(column=0),
        }
    )
    fastest = sinusoidal.wavelengths(d_model, base=base)[0]
    ui.exercise(
        "How many tokens does the fastest pair take to make one whole turn?",
        answer=fastest,
        why="It turns one radian for each token, so a circle takes 2π tokens at any settings.",
        mistakes={
            1: "One radian for each token is its speed. How many radians make a circle?",
            360: "The angle is in radians, not degrees.",
            fastest / 2: "That is half a circle.",
        },
    )
    ui.show_source(sinusoidal.frequencies, sinusoidal.encode, consecutive.encode)


@ui.scene("The formula")
def formula() -> None:
    d_model, base = ui.controls("d_model", "base")
    n_columns = min(d_model, 8)
    row = ui.slider("row", "Row", range(8), 3, shown=False)
    column = ui.slider("entry", "Column", range(8), 2, most=n_columns - 1, shown=False)
    ui.prose(
        "The letter *i* counts **pairs** of columns: pair *i* puts the sine of one angle in column "
        "2*i*, and its cosine in column 2*i* + 1. Click any number to see its arithmetic."
    )
    rows = np.array(maths.encode_with_loops(8, d_model, base))[:, :n_columns]
    cell = maths.cell(row, column, d_model, base=base)
    numbers, formulas = ui.columns(2)
    numbers.chart(
        pictures.corner(rows, row, column, d_model),
        alt=f"Eight rows of the table. Row {row} begins {rows[row].round(2).tolist()}.",
        caption=f"[identity] The box has *pos* = {row} and *i* = {cell.pair}: "
        f"{arithmetic(cell, row, d_model, base)}.",
        picks={"entry": column, "row": row},
    )
    with formulas:
        ui.formula(
            r"\begin{aligned} \text{angle} &= \frac{pos}{base^{\,2i/d_\text{model}}} \\[4pt]"
            r"PE(pos,\ 2i) &= \sin(\text{angle}) \\ PE(pos,\ 2i+1) &= \cos(\text{angle})"
            r"\end{aligned}"
        )
        ui.listing(maths.encode_with_loops)
    ui.try_this({"All the columns of d_model 8": ui.here(d_model=8)})
    asked = maths.cell(9, 2, 4, base=100)
    ui.exercise(
        "At d_model 4 and base 100, what is column 2 of position 9?",
        answer=asked.value,
        angle=asked.angle,
        why="Column 2 is the sine of pair 1, whose angle is 9 / 100^(2/4) = 0.9.",
        mistakes={
            maths.cell(9, 2, 4, base=100**2).value: "You used i = 2. Column 2 is in pair 1.",
            maths.cell(9, 3, 4, base=100).value: "That is the cosine. Columns count from 0.",
        },
    )


@ui.scene("Clock hands")
def clocks() -> None:
    if ui.choice("mode", "Mode", {"Watch": "Watch", "Game": "Game"}) == "Game":
        game()
        return
    d_model, base, pos = ui.controls("d_model", "base", "pos")
    ui.prose(
        "Take a pair's sine as *across* and its cosine as *up*, and you have a clock hand. "
        "Turn any hand, as you would set a clock, and all the others follow."
    )
    speeds = sinusoidal.frequencies(d_model, base=base)
    row = sinusoidal.encode(pos, d_model, base=base)
    groups = dial_rows.groups(hands.spread(d_model, 8))
    titles = [f"The hands at position {pos:,}", "Slower hands"]
    for side, pairs, title in zip(ui.columns(len(groups)), groups, titles, strict=False):
        side.chart(
            pictures.hands(pairs, speeds, row, pos, title=title),
            alt=f"The hands of pairs {pairs.tolist()} at position {pos:,}.",
            height=0.85,
        )
    ui.caption(
        "[identity] Each position has its own setting of the hands. A hand turns but never grows, "
        f"so every row has the same length: **{rounded(hands.row_length(d_model))}**."
    )
    ui.try_this(
        {
            "Base 100": ui.here(base=100),
            "The same hands at one billion": ui.here(pos=10**9),
            "Game: read the position from the hands": ui.here(mode="Game"),
        }
    )
    ui.quiz(
        "Guess, then try it: what does a smaller base do?",
        {
            "It slows the fastest hand": "Pair 0 ignores the base, since base⁰ = 1.",
            "It speeds up the slow hands": "Pair 0 keeps its speed, and all the others gain.",
            "It makes the numbers smaller": "Sines and cosines run from −1 to 1 at any base.",
        },
        answer="It speeds up the slow hands",
    )
    ui.show_source(sinusoidal.angles)


def game() -> None:
    nth = ui.slider("round", "Round", range(1, 21), 1, high=10**6)
    secret = maths.game_secret(nth)
    angles, tokens_per_radian = hands.game_dials(secret)
    fast, slow = hands.game_readings(secret)
    fastest = sinusoidal.wavelengths(2)[0]
    ui.prose("These are the two hands of d_model 4 at base 100. Their dials are marked in tokens.")
    ui.chart(
        figures.numbered(angles, ["fast", "slow"], tokens_per_radian),
        alt=f"The fast hand points at {fast:.1f}, and the slow one within 3 of {slow}.",
        caption="The slow hand gives the position roughly. The fast one, which starts again "
        f"every {fastest:.2f} tokens, makes it exact.",
        height=0.8,
    )
    ui.exercise(
        f"Which position is this, in round {nth:,}?",
        answer=secret,
        turn=fastest,
        why=f"The fast hand spent {secret - fast:.1f} tokens on whole turns, then {fast:.1f} more.",
        mistakes={
            secret + 1: "One too many: each token moves the fast hand a whole mark.",
            secret - 1: "One too few: each token moves the fast hand a whole mark.",
            round(fast): "That is the fast hand alone. It has been round before.",
        },
        on_projector=True,
    )
    ui.try_this({"Next round": ui.here(round=words.next_seed(nth))})


@ui.scene("The ladder")
def ladder() -> None:
    d_model, base, n_pos = ui.controls("d_model", "base", "n_pos")
    ui.prose(
        "Each pair is slower than the one before by the same factor, so on a log scale their "
        "wavelengths make a straight line. Drag the last dot, or the length of the text."
    )
    lengths = sinusoidal.wavelengths(d_model, base=base)
    n_slow = hands.unfinished(n_pos, d_model, base=base)
    ui.chart(
        pictures.ladder(lengths, n_pos, base),
        alt=f"Wavelengths rise from {rounded(lengths[0])} to {rounded(lengths[-1])}; "
        f"{n_slow} exceed {n_pos:,}.",
        caption=f"[identity] **{n_slow} of {len(lengths)}** pairs do not finish a turn in a text "
        f"of {n_pos:,} tokens. The slowest takes **{rounded(lengths[-1])}**, which is always less "
        f"than 2π × base ({rounded(lengths[0] * base)}).",
    )
    ui.try_this(
        {
            "The size used in 2017, on 512 tokens": ui.here(d_model=512, base=10_000, n_pos=512),
            "Only four pairs": ui.here(d_model=8),
        }
    )
    ui.show_source(sinusoidal.wavelengths, hands.unfinished)


@ui.scene("Two bases", deeper=True)
def bases() -> None:
    d_model, base = ui.controls("d_model", "base")
    other = ui.slider_like("base", "other_base", "Other base", 100)
    (n_pos,) = ui.controls("n_pos")
    ui.prose(
        "Fast columns tell neighbours apart, and slow ones tell far positions apart. "
        "The base decides how many columns do each job."
    )
    for side, value in zip(ui.columns(2), (base, other), strict=True):
        n_slow = hands.unfinished(n_pos, d_model, base=value)
        encoding = consecutive.encode(0, n_pos, d_model, base=value)
        side.chart(
            figures.encoding_heatmap(encoding, title=f"Base {value:,}", max_side=384),
            alt=f"The heatmap at base {value:,}.",
            caption=f"[identity] **{n_slow} of {d_model // 2}** pairs are too slow to finish a "
            f"turn in {n_pos:,} positions. Pair 0 is the same at any base.",
        )
    ui.try_this({"The extremes: 100 million against 2": ui.here(base=10**8, other_base=2)})


ui.end_page()
