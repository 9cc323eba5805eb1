import numpy as np

from pe_core import figures, sinusoidal, ui
from pe_core.analysis import hands, shifting

ui.start_page("Why is a shift a rotation?")


@ui.scene("Hands turn")
def turning() -> None:
    d_model, base, pos, offset = ui.controls("d_model", "base", "pos", "offset")
    there = pos + offset
    angles = sinusoidal.angles([pos, there], d_model, base=base)
    ui.prose(
        "To move on by an offset, turn each hand by its own fixed angle. "
        "Drag the position: the hands go round, and the matrix stands still."
    )
    pairs = hands.spread(d_model, 4)
    columns, blocks = shifting.blocks_of(pairs, offset, d_model, base=base)
    left, right = ui.columns(2)
    with left:
        ui.chart(
            figures.turning_hands(
                angles, pairs, per_row=2, title=f"From {pos:,} (solid) to {there:,} (dashed)"
            ),
            alt=f"{len(pairs)} hands at positions {pos:,} and {there:,}.",
            caption=f"[identity] Pair 0 turns by {offset:,} radian{'s' * (abs(offset) != 1)}, "
            "wherever it starts.",
        )
    with right:
        ui.chart(
            figures.rotation_blocks(columns, blocks, title="Those pairs' blocks of the matrix"),
            alt=f"2 by 2 blocks for offset {offset:,}; "
            f"the first is {blocks[:2, :2].round(2).tolist()}.",
            caption="The position appears nowhere in it. Blank cells are 0.",
        )
    ui.try_this(
        {
            "The same matrix at position one million": ui.link(pos=10**6),
            "Backwards": ui.link(offset=-10),
            "Offset 44: pair 0 comes back": ui.link(offset=44),
        }
    )
    ui.quiz(
        "Hold the offset and move the position. What stays still?",
        {
            "The hands": "The hands are the position's row, so they move with it.",
            "The matrix": "It holds only angles of offset × speed. So one set of weights can "
            "mean “three words back” everywhere in the sentence.",
            "Nothing": "Drag the position and watch the numbers in the matrix.",
        },
        answer="The matrix",
    )
    ui.show_source(sinusoidal.shift_blocks)


@ui.scene("The whole matrix")
def matrix() -> None:
    d_model, base, offset = ui.controls("d_model", "base", "offset")
    ui.prose("No pair borrows from another, so the matrix is 2×2 blocks down its diagonal.")
    shown = min(d_model, 128)
    whole = sinusoidal.shift_matrix(offset, d_model, base=base)
    left, right = ui.columns(2)
    with left:
        ui.chart(
            figures.heatmap(
                whole[:shown, :shown],
                x_title="column",
                y_title="row",
                square=True,
                title=f"M for offset {offset:,}" + f", first {shown} rows" * (shown < d_model),
            ),
            alt=f"A {d_model} by {d_model} block-diagonal matrix for offset {offset:,}.",
            caption=f"[identity] At most **{2 * d_model:,}** of its {whole.size:,} entries "
            "are not 0.",
        )
    with right:
        columns, blocks = shifting.blocks_of(
            np.arange(d_model // 2)[:4], offset, d_model, base=base
        )
        ui.chart(
            figures.rotation_blocks(columns, blocks, title="Its top left corner"),
            alt=f"The first block is {blocks[:2, :2].round(2).tolist()}.",
            caption="A block is near the identity if its hand ends near its start.",
        )
    ui.try_this(
        {
            "Small enough to read": ui.link(d_model=8, offset=1),
            "Offset 0 changes nothing": ui.link(d_model=8, offset=0),
        }
    )
    ui.show_source(sinusoidal.shift_matrix)


@ui.scene("One block")
def block() -> None:
    d_model, base, pos, offset = ui.controls("d_model", "base", "pos", "offset")
    there = pos + offset
    angles = sinusoidal.angles([pos, there], d_model, base=base)
    last = d_model // 2 - 1
    stops = [*range(0, max(last, 1) + 1, 1 + last // 128), last]
    pair = min(ui.slider("pair", "Pair", stops, 0, high=511), last)
    ui.prose("The block is the angle-addition formulas from school, written as a matrix.")
    start = angles[0, pair]
    turn = sinusoidal.angles(offset, d_model, base=base)[pair]
    (cos, sin), (minus_sin, _) = sinusoidal.shift_blocks(offset, d_model, base=base)[pair]
    before, after = sinusoidal.encode([pos, there], d_model, base=base)[:, 2 * pair : 2 * pair + 2]
    left, right = ui.columns([2, 3], center=True)
    with left:
        ui.chart(
            figures.turning_hands(
                angles, np.array([pair]), title="From a (solid) to a + t (dashed)"
            ),
            alt=f"Pair {pair} starts at {start:,.3f} radians and turns by {turn:,.3f}.",
            height=0.85,
        )
    with right:
        ui.formula(
            r"\begin{aligned} \sin(a+t) &= \phantom{-}\cos t \sin a + \sin t \cos a \\"
            r"\cos(a+t) &= -\sin t \sin a + \cos t \cos a \end{aligned}"
        )
        ui.formula(
            r"\begin{bmatrix} \sin(a+t) \\ \cos(a+t) \end{bmatrix} ="
            r"\begin{bmatrix} \cos t & \sin t \\ -\sin t & \cos t \end{bmatrix}"
            r"\begin{bmatrix} \sin a \\ \cos a \end{bmatrix}"
        )
        ui.formula(
            rf"\begin{{bmatrix}} {after[0]:z.3f} \\ {after[1]:z.3f} \end{{bmatrix}} ="
            rf"\begin{{bmatrix}} {cos:z.3f} & {sin:z.3f} \\"
            rf"{minus_sin:z.3f} & {cos:z.3f} \end{{bmatrix}}"
            rf"\begin{{bmatrix}} {before[0]:z.3f} \\ {before[1]:z.3f} \end{{bmatrix}}"
        )
    ui.caption(
        f"[identity] The position gives *a* = {start:z,.3f} radians and the offset gives "
        f"*t* = {turn:z,.3f}. Only *t* is in the matrix."
    )
    ui.try_this({"The slowest pair hardly turns": ui.link(pair=31)})
    quarter = sinusoidal.shift_blocks(2, 2)[0]
    ui.exercise(
        "What is the top right entry of pair 0's block for offset 2?",
        answer=quarter[0, 1],
        why="Pair 0 turns one radian per token, so it is sin 2.",
        mistakes={
            quarter[1, 0]: "That is the textbook's sign, for (cos, sin). Our pairs are (sin, cos).",
            quarter[0, 0]: "That is cos 2, which is on the diagonal.",
        },
    )


@ui.scene("Is it exact?")
def error() -> None:
    d_model, base, pos, offset = ui.controls("d_model", "base", "pos", "offset")
    textbook = ui.choice("signs", "Signs", ["Ours", "Textbook"]) == "Textbook"
    ui.prose(
        "Multiply one row by the matrix, and lay the result over the row computed afresh. "
        "The identity was exact in 2017: RoPE did not make it so."
    )
    result = shifting.shift(pos, offset, d_model, base=base, textbook=textbook)
    columns = np.arange(d_model)
    verdict = (
        "The textbook's [[cos, −sin], [sin, cos]] turns these pairs the opposite way."
        if textbook
        else "That is rounding in 64-bit floats, and nothing else."
    )
    ui.chart(
        figures.curves(
            figures.bars(columns, result.direct, f"PE({pos + offset:,})"),
            figures.dots(columns, result.rotated, f"M @ PE({pos:,})", series=1, size=8),
            x_title="column",
            y_title="value",
            y_range=(-1.1, 1.1),
        ),
        alt=f"Two rows, column by column. They differ by at most {result.error:.1e}.",
        caption=f"[measured] The largest difference is **{result.error:.2g}**. {verdict}",
    )
    ui.try_this(
        {
            "With the textbook's signs": ui.link(signs="Textbook"),
            "Rounding at one billion": ui.link(pos=10**9),
        }
    )
    ui.show_source(shifting.shift)


@ui.scene("Why not sine alone?")
def sine() -> None:
    (offset,) = ui.controls("offset")
    ui.prose(
        "A dot for each of 128 positions: if one matrix could shift them all, they would lie on a "
        "line. A sine cannot say whether it is rising or falling; its cosine does."
    )
    now, predicted, later = shifting.sines_ahead(np.arange(1, 129), offset)
    factors = ", ".join(f"**{factor:z.3f}**" for factor in shifting.sine_factors([1, 2, 3], offset))
    sides = {
        "From the sine alone": (
            now,
            "sin(pos)",
            f"[measured] From positions 1, 2 and 3 the factor is {factors}. "
            + ("No one factor is exact." if offset else "Only offset 0 is this easy."),
        ),
        "From sine and cosine": (
            predicted,
            "the block's prediction",
            "[identity] One fixed mix of the two is right at every position.",
        ),
    }
    for side, (title, (x, x_title, caption)) in zip(ui.columns(2), sides.items(), strict=True):
        with side:
            ui.chart(
                figures.curves(
                    figures.dots(x, later, size=6),
                    figures.dots(x[:3], later[:3], series=1, size=14),
                    x_title=x_title,
                    y_title=f"sin(pos + {offset:,})",
                    x_range=(-1.1, 1.1),
                    y_range=(-1.1, 1.1),
                    square=True,
                    title=title,
                ),
                alt=f"The sine {offset:,} tokens on against {x_title}, for 128 positions.",
                caption=caption,
            )
    ui.try_this(
        {"A step of one": ui.link(offset=1), "Nearly a line, at 22 ≈ 7π": ui.link(offset=22)}
    )
    ui.show_source(shifting.sine_factors, shifting.sines_ahead)


ui.end_page()
