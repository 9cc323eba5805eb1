import numpy as np

from pe_core import figures, sinusoidal, tables, ui
from pe_core.analysis import consecutive, hands
from pe_core.lessons import wavelengths as by_hand

ui.start_page("How fast does each column turn?")
d_model, base = ui.controls("d_model", "base")
wavelengths = sinusoidal.wavelengths(d_model, base=base)
fastest, slowest = wavelengths[[0, -1]]


@ui.scene("The heatmap")
def heatmap() -> None:
    n_pos, pos = ui.controls("n_pos", "pos")
    column = min(ui.slider("column", "Column", (0, 1023), 6, shown=False), d_model - 1)
    apart = ui.choice("waves", "Sines and cosines", ["Together", "Apart"]) == "Apart"
    layout = "sin-then-cos" if apart else "interleaved"
    ui.offer_table(tables.sinusoid(n_pos, d_model, base=base, layout=layout))
    ui.prose("Each row is one position and each column a wave. Click any cell for its arithmetic.")

    first = figures.window(pos, n_pos).start
    encoding = consecutive.encode(first, n_pos, d_model, base=base, layout=layout)
    picture = figures.encoding_heatmap(
        encoding, first=first, title=f"Waves of {fastest:.2f} to {slowest:,.0f} tokens"
    )
    figures.mark_cell(picture, column, pos)
    cell = by_hand.cell(pos, column, d_model, base=base, layout=layout)
    ui.chart(
        picture,
        alt=f"{n_pos:,} positions from {first:,} by {d_model} columns of waves. "
        f"The cell at position {pos:,}, column {column} is {cell.value:z.4f}.",
        caption=f"[identity] The ringed cell is position {pos:,}, column {column}, in pair "
        f"{cell.pair}: {cell.function}({pos:,} / {base:,} ^ ({2 * cell.pair}/{d_model})) = "
        f"{cell.function}({cell.angle:,.4f}) = **{cell.value:z.4f}**."
        + " Waves too fast to draw are left pale."
        * (n_pos > figures.MAX_SIDE),
        picks={"column": column, "pos": pos},
    )
    ui.try_this(
        {
            "The paper's size, sines and cosines apart": ui.link(
                d_model=512, n_pos=512, waves="Apart"
            ),
            "Position one billion": ui.link(pos=10**9),
            "4,096 rows": ui.link(n_pos=4096),
        }
    )
    ui.exercise(
        "How many tokens does the fastest pair take to come full circle?",
        answer=fastest,
        why="It turns one radian per token, so a circle takes 2π tokens, at any width and base.",
        mistakes={
            1: "One radian per token is its speed, not one turn. How many radians make a circle?",
            360: "The angle is in radians, not degrees.",
            fastest / 2: "That is half a circle.",
        },
    )
    ui.show_source(sinusoidal.frequencies, sinusoidal.encode, consecutive.encode)


@ui.scene("The formula")
def formula() -> None:
    ui.prose(
        "The letter *i* counts **pairs**, not columns: pair *i* fills columns 2*i* and 2*i* + 1 "
        "with the sine and cosine of one angle."
    )
    n_columns = min(d_model, 8)
    numbers, maths = ui.columns(2)
    with numbers:
        rows = sinusoidal.encode(np.arange(8), d_model, base=base)[:, :n_columns]
        ui.chart(
            figures.heatmap(
                rows,
                x_title="column",
                y_title="position",
                numbers=".2f",
                title=f"The first {n_columns} columns of {d_model}",
            ),
            alt=f"Eight rows of the table. Row 3 begins {rows[3].round(4).tolist()}.",
            caption="[identity] Row 0 is 0, 1, 0, 1… at any setting. Row 3 begins "
            + ", ".join(f"{value:z.4f}" for value in rows[3])
            + ".",
        )
    with maths:
        ui.formula(
            r"\begin{aligned} \text{angle} &= \frac{pos}{base^{\,2i/d_\text{model}}} \\[4pt]"
            r"PE(pos,\ 2i) &= \sin(\text{angle}) \\ PE(pos,\ 2i+1) &= \cos(\text{angle})"
            r"\end{aligned}"
        )
        ui.listing(by_hand.encode_with_loops)
    ui.try_this({"The whole table at d_model 8": ui.link(d_model=8)})
    ui.exercise(
        "At d_model 4 and base 100, what is column 2 of position 5?",
        answer=by_hand.cell(5, 2, 4, base=100).value,
        why="Column 2 is the sine of pair 1, whose angle is 5 / 100^(2/4) = 0.5.",
        mistakes={
            by_hand.cell(5, 2, 4, base=100**2).value: "You used i = 2. Column 2 is in pair 1.",
            by_hand.cell(5, 3, 4, base=100).value: "That is the cosine. Columns count from 0.",
        },
    )


@ui.scene("Clock hands")
def clocks() -> None:
    if ui.choice("mode", "Mode", ["Watch", "Game"]) == "Game":
        game()
        return
    (pos,) = ui.controls("pos")
    ui.prose(
        "Take a pair's sine as *across* and its cosine as *up*, and it is a clock hand. "
        "Together the hands tell the position, as a clock's tell the time."
    )
    pairs = hands.spread(d_model, 8)
    moments = np.arange(0, 32, 0.25)
    angles = sinusoidal.angles(pos + moments, d_model, base=base)[:, pairs]
    labels = [f"pair {pair}<br>{wavelengths[pair]:,.1f}" for pair in pairs]
    ui.chart(
        figures.playable(angles, labels, [f"Position {pos:,} + {int(n)}" for n in moments]),
        alt=f"{len(pairs)} hands at position {pos:,}, turned by "
        f"{angles[0].round(2).tolist()} radians.",
        caption="[identity] Under each dial are its tokens per turn. No hand grows, so every "
        f"row, however far out, has length {hands.row_length(d_model):.2f}: "
        "only the angles are new.",
    )
    ui.try_this(
        {
            "A smaller base wakes the slow hands": ui.link(base=100),
            "The same hands at one billion": ui.link(pos=10**9),
            "Game: read the position off the hands": ui.link(mode="Game"),
        }
    )
    ui.show_source(sinusoidal.angles)


@ui.scene("The ladder")
def ladder() -> None:
    (n_pos,) = ui.controls("n_pos")
    ui.prose(
        "Each pair is slower than the last by the same factor, so on a log scale they make a "
        "straight ladder. A pair above the line never finishes a turn in your context."
    )
    picture = figures.ladder(wavelengths)
    figures.mark_y(picture, n_pos, f"context of {n_pos:,}")
    n_slow = hands.unfinished(n_pos, d_model, base=base)
    ui.chart(
        picture,
        alt=f"Wavelengths rise from {fastest:.2f} to {slowest:,.0f}; {n_slow} exceed {n_pos:,}.",
        caption=f"[identity] **{n_slow} of {len(wavelengths)}** pairs do not finish a turn in "
        f"{n_pos:,} tokens. The slowest takes {slowest:,.1f}: the often quoted 2π × base = "
        f"{fastest * base:,.1f} is a limit that no width reaches.",
    )
    ui.try_this(
        {
            "The paper's size, 512 tokens": ui.link(d_model=512, n_pos=512),
            "Far short of 2π × base": ui.link(d_model=8),
        }
    )
    ui.show_source(sinusoidal.wavelengths, hands.unfinished)


@ui.scene("Two bases")
def bases() -> None:
    other = ui.slider_like("base", "other_base", "Other base", 100)
    (n_pos,) = ui.controls("n_pos")
    ui.prose("The base shares the columns out between short distances and long ones.")
    for side, value in zip(ui.columns(2), (base, other), strict=True):
        longest = sinusoidal.wavelengths(d_model, base=value)[-1]
        with side:
            encoding = consecutive.encode(0, n_pos, d_model, base=value)
            ui.chart(
                figures.encoding_heatmap(encoding, title=f"Base {value:,}", max_side=384),
                alt=f"The heatmap at base {value:,}; its slowest wave takes {longest:,.0f} tokens.",
                caption=f"[identity] Pair 0 takes {fastest:.2f} tokens, and the last pair "
                f"**{longest:,.1f}**.",
            )
    ui.try_this({"The extremes: 100 million against 2": ui.link(base=10**8, other_base=2)})
    ui.quiz(
        "What does a small base do?",
        {
            "Saturates the fast columns": "Pair 0 ignores the base, since base⁰ = 1. Compare the "
            "left edges.",
            "Removes the slow pairs": "Pair 0 keeps its speed and every other pair speeds up.",
            "Makes the values smaller": "Sines and cosines span −1 to 1 at any base.",
        },
        answer="Removes the slow pairs",
    )


def game() -> None:
    seed = ui.slider("round", "Round", range(1, 21), 1, high=10**6)
    pos, angles, tokens_per_radian = hands.game(seed)
    rest, roughly = hands.game_readings(pos)
    ui.prose(
        "These are the two hands of d_model 4 at base 100, whatever the sliders say, with their "
        "dials marked in tokens."
    )
    ui.chart(
        figures.numbered(angles, ["fast", "slow"], tokens_per_radian),
        alt=f"The fast hand points at {rest:.1f}, and the slow one within 3 of {roughly}.",
        caption="The slow hand gives the position roughly. The fast one, which starts again "
        f"every {fastest:.2f} tokens, settles it.",
        height=0.8,
    )
    ui.exercise(
        "Which position is this?",
        answer=pos,
        why=f"The fast hand spent {pos - rest:.1f} tokens on whole turns, then {rest:.1f} more.",
        mistakes={
            pos + 1: "One too many: each token moves the fast hand a whole mark.",
            pos - 1: "One too few: each token moves the fast hand a whole mark.",
            round(rest): "That is the fast hand alone. It has been round before.",
        },
        on_projector=True,
    )
    ui.try_this({"Next round": ui.link(mode="Game", round=seed % 10**6 + 1)})


ui.end_page()
