import numpy as np

from pe_core import figures, sinusoidal, ui
from pe_core.analysis import hands
from pe_core.figures import dial_rows
from pe_core.figures.canvas import number
from pe_core.figures.digits import radians, rounded
from pe_core.lessons.rotation import maths, pictures

ui.start_page("Why is a shift a rotation?")
USE_IT = {
    "Use such a matrix to look back at a word": ui.here("Playground", scene="head", d_model="")
}


@ui.scene("Hands turn")
def turning() -> None:
    d_model, base, pos, offset = ui.controls("d_model", "base", "pos", "offset")
    ui.prose(
        "Each pair of numbers in a position's row is the tip of a clock hand. To go from "
        f"{ui.tint('one position', 0)} to {ui.tint('another', 1)}, turn every hand: the four "
        "numbers under a dial, a matrix, make its turn. Drag both hands, and watch them."
    )
    speeds = sinusoidal.frequencies(d_model, base=base)
    blocks = sinusoidal.shift_blocks(offset, d_model, base=base)
    groups = dial_rows.groups(hands.spread(d_model, 8))
    titles = [f"From position {pos:,} to {pos + offset:,}", "Slower hands turn less"]
    for i, (side, pairs) in enumerate(zip(ui.columns(len(groups)), groups, strict=True)):
        canvas = dial_rows.draw(pairs, speeds, blocks, pos, offset, below=2, knobs=i == 0)
        side.chart(
            canvas.figure(titles[i]),
            alt=f"Pairs {pairs.tolist()} at positions {pos:,} and {pos + offset:,}. "
            f"The first has the block {blocks[pairs[0]].round(2).tolist()}.",
            height=0.85,
        )
    ui.caption(
        "[identity] A new position moves the hands, but changes no shaded angle and no number. "
        f"The same matrices move **any** position on by {rounded(offset)}."
    )
    ui.try_this(
        {
            "Position one million": ui.here(pos=10**6),
            "Backwards": ui.here(offset=-abs(offset) or -10),
            "Offset 44: pair 0 comes back": ui.here(offset=44),
            **USE_IT,
        }
    )
    ui.exercise(
        "One matrix takes row 20 to row 23. You multiply row 500 by it twice. "
        "Which row do you get?",
        answer=506,
        why="The matrix holds only the offset, 3. So one set of weights can mean “three words on” "
        "anywhere in a text.",
        mistakes={503: "That is after once.", 26: "You start from row 500.", 509: "Turns add up."},
    )
    ui.show_source(sinusoidal.shift_blocks)


@ui.scene("One block")
def block() -> None:
    d_model, base, pos, offset = ui.controls("d_model", "base", "pos", "offset")
    last = d_model // 2 - 1
    pair = ui.slider("pair", "Pair", range(512), 0, most=last)
    ui.prose(
        f"A hand stands at {ui.tint('angle *a*', 0)}, and turns by {ui.tint('angle *t*', 1)}. "
        "The rules for sin(*a* + *t*) and cos(*a* + *t*) give its new tip. "
        "Written as a matrix, they are one **block**."
    )
    step = maths.step(pos, offset, pair, d_model, base=base)
    left, right = ui.columns([2, 3], center=True)
    left.chart(
        pictures.one_block(step, pair, pos, offset),
        alt=f"Pair {pair} starts at {radians(step.start)} radians, and turns by "
        f"{radians(step.turn)}.",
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
        ui.formula(pictures.product(step))
    ui.caption(
        f"[identity] The position gives *a* = {radians(step.start)} radians, and the offset gives "
        f"*t* = {radians(step.turn)}. **Only *t* is in the block.** The dial hides whole turns."
    )
    ui.try_this({"A slower pair": ui.here(pair=last // 3), "The slowest pair": ui.here(pair=last)})
    (_, top_right), (bottom_left, _) = sinusoidal.shift_blocks(2, 2)[0]
    ui.exercise(
        "What is the top right number of pair 0's block for offset 2?",
        answer=top_right,
        angle=2,
        why="Pair 0 turns one radian for each token, so it is sin 2.",
        mistakes={bottom_left: "That is the bottom left number. Our pairs are (sin, cos)."},
    )
    ui.show_source(maths.step, sinusoidal.shift_blocks)


@ui.scene("The whole matrix")
def matrix() -> None:
    d_model, base, offset = ui.controls("d_model", "base", "offset")
    ui.prose(
        "Put every pair's block along a diagonal, and one matrix moves a whole row. "
        "All its other numbers are 0, because each hand turns by itself."
    )
    size = min(d_model, 128)
    table = maths.corner(offset, size, d_model, base=base)
    ui.offer_table(table)
    pairs = np.arange(min(4, d_model // 2))
    blocks = sinusoidal.shift_blocks(offset, d_model, base=base)[pairs]
    part = "The matrix" if size == d_model else f"The first {size} rows"
    left, right = ui.columns(2)
    left.chart(
        pictures.whole_matrix(table.make(), 2 * len(pairs), title=f"{part} for offset {offset:,}"),
        alt=f"A {d_model} by {d_model} matrix, with 2 by 2 blocks along its diagonal.",
        caption=f"[identity] At most **{2 * d_model:,}** of its {d_model**2:,} numbers are not 0.",
    )
    right.chart(
        figures.block_diagonal(pairs, blocks, title="Inside the box"),
        alt=f"The first block is {blocks[0].round(2).tolist()}.",
        caption="Each block turns one hand. Blank cells are 0.",
    )
    ui.try_this(
        {
            "Small enough to read": ui.here(d_model=8, offset=1),
            "Offset 0 changes nothing": ui.here(offset=0),
            **USE_IT,
        }
    )
    ui.show_source(sinusoidal.shift_matrix)


@ui.scene("Why not sine alone?")
def sine() -> None:
    start = ui.slider("start", "First position", pictures.FIRST_TWINS, 1, play=True)
    (offset,) = ui.controls("offset")
    ui.prose(
        "Two hands can have the same sine while one moves right and the other moves left. "
        "Only the cosine, their height, tells them apart."
    )
    positions, sines = maths.twins(start, offset)
    now, later = ([f"**{number(sine, 2)}**" for sine in row] for row in sines)
    verdict = (
        "Here they are still almost equal. Try another offset or position."
        if np.ptp(sines[1]) <= maths.ALIKE
        else "No rule that sees only the sine can give both."
    )
    panels = {
        "Two positions with one sine": f"[measured] In pair 0, both sines are {now[0]}.",
        f"Both moved on by {offset:,}": f"[measured] Now they are {' and '.join(later)}. {verdict}",
    }
    for i, (side, (title, caption)) in enumerate(zip(ui.columns(2), panels.items(), strict=True)):
        side.chart(
            pictures.twins(positions[i], sines[i], title=title, knob=i == 0),
            alt=f"Positions {positions[i].tolist()} have sines {sines[i].round(2).tolist()}.",
            caption=caption,
        )
    ui.try_this(
        {"A step of one": ui.here(offset=1), "Offset 22 is 3½ turns, almost": ui.here(offset=22)}
    )
    ui.exercise(
        "To get sin 2 from sin 1, you multiply by 1.08. What must you multiply sin 2 by, "
        "to get sin 3?",
        answer=maths.sine_factor(2),
        why="Each step needs another factor. With the cosine too, one block works for every step.",
        mistakes={maths.sine_factor(1): "That factor worked for the first step only."},
    )
    ui.show_source(maths.twins)


@ui.scene("Is it exact?", deeper=True)
def error() -> None:
    d_model, base, pos, offset = ui.controls("d_model", "base", "pos", "offset")
    signs = ui.choice("signs", "Minus sign", {"Ours": "Below", "Textbook": "Above"})
    ui.prose(
        f"Multiply row {pos:,} by the matrix, and compare the product with the rows of the table. "
        "Most textbooks put each block's minus sign above the diagonal: try that too."
    )
    there = pos + offset
    landing = maths.landing(pos, offset, d_model, base=base, textbook=signs == "Textbook")
    left, right = ui.columns(2)
    left.chart(
        pictures.strips(landing, pos, offset),
        alt=f"The product and row {there:,} differ by at most {landing.error:.1g}.",
    )
    right.chart(
        pictures.distances(landing, pos, offset),
        alt=f"The distance falls to 0 at row {pos + landing.offset:,}.",
    )
    ui.caption(
        f"[measured] The product is **row {there:,}**, to {landing.decimals} decimal places. "
        "The rule is exact: only the computer's rounding is left."
        if landing.offset == offset
        else f"[identity] The product is **row {pos + landing.offset:,}**, not row {there:,}. "
        "That sign is for pairs written (cos, sin), so it turns ours the wrong way."
    )
    ui.try_this(
        {
            "With the textbook's sign": ui.here(signs="Textbook", offset=offset or ""),
            "Rounding at one billion": ui.here(pos=10**9, signs="Ours"),
        }
    )
    ui.show_source(maths.landing)


ui.end_page()
