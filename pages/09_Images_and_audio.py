from pe_core import figures, grid, ui
from pe_core.analysis import anatomy
from pe_core.lessons.images_and_audio import maths, patches, pictures

MAX_SIDE, MAX_WIDTH = 32, 768

ui.start_page("What about images and sound?")


def grid_controls() -> tuple[int, int, int]:
    sides = range(2, MAX_SIDE + 1)
    return (
        ui.slider("rows", "Patch rows", sides, grid.VIT_SIDE),
        ui.slider("across", "Patch columns", sides, grid.VIT_SIDE),
        width_control(),
    )


def width_control() -> int:
    stops = (4, 8, 16, 32, 64, 128, 256, 512, MAX_WIDTH)
    return ui.slider("d_grid", "Width (d_model)", stops, 64, step=4)


def centred_control() -> bool:
    return ui.choice("cosine", "Average vector", {"Centred": "Removed", "Raw": "Kept"}) == "Centred"


@ui.scene("Click a patch")
def patch() -> None:
    height, width, d_model = grid_controls()
    centred = centred_control()
    x = ui.slider("x", "Patch column", range(MAX_SIDE), 4, most=width - 1, shown=False)
    y = ui.slider("y", "Patch row", range(MAX_SIDE), 6, most=height - 1, shown=False)
    ui.prose(
        "A vision transformer cuts an image into squares, called patches, and gives each a "
        "position vector. Click a patch: orange shows those with a similar one (a high cosine)."
    )
    chosen = y * width + x
    following, below = patches.neighbours(chosen, height, width)
    stretched = (height, width) != (grid.VIT_SIDE, grid.VIT_SIDE)
    titles = ("1D sinusoid", "2D sinusoid", "ViT, stretched" if stretched else "ViT, learned")
    for side, title, table in zip(
        ui.columns(3), titles, patches.encodings(height, width, d_model), strict=True
    ):
        cosines = anatomy.cosines(table, chosen, centred=centred)
        side.chart(
            pictures.around_patch(
                cosines.reshape(height, width), chosen, [following, below], title=title
            ),
            alt=f"{title}: the cosine of the patch at row {y}, column {x} with each of "
            f"{height} by {width} patches.",
            caption=f"[measured] Cosine **{cosines[following]:z.2f}** with the "
            f"{'next' if following > chosen else 'previous'} patch in reading order, and "
            f"**{cosines[below]:z.2f}** with the one {'below' if below > chosen else 'above'}.",
            picks={"x": x, "y": y},
        )
    ui.prose(
        "The ring is your patch, and the boxes are the two that each sentence names. A table's "
        "average vector says nothing about position, so you can remove it first. ViT's table "
        "keeps its own width, and is stretched to fit any grid but its own."
    )
    ui.try_this(
        {
            "In 1D, opposite edges are neighbours": ui.here(x=width - 1, y=0),
            "A wide image": ui.here(rows=12, across=24, x=16, y=4),
            "With the average kept, 2D patches all look alike": ui.here(cosine="Raw", d_grid=64),
        }
    )
    ui.show_source(patches.encodings, anatomy.cosines, grid.stretch)


@ui.scene("ViT's grid")
def vit() -> None:
    d_model, centred = width_control(), centred_control()
    ui.prose(
        "ViT was given only each patch's number, never its row or column. "
        "Each tile here is the whole image, coloured by its cosine with the patch at the dot."
    )
    flat, square, real = patches.encodings(grid.VIT_SIDE, grid.VIT_SIDE, d_model)
    learnt, built, numbered = (
        anatomy.cosines(table, centred=centred) for table in (real, square, flat)
    )
    found, control = (patches.below_share(each, grid.VIT_SIDE) for each in (learnt, numbered))
    left, right = ui.columns(2)
    left.chart(
        pictures.mosaic(learnt, grid.VIT_SIDE, title="ViT, learned"),
        alt="16 tiles. Each is strongest round its own patch, and along its row and column.",
        caption=f"[measured] The patch just below is among the four most similar for "
        f"**{found:.0%}** of ViT's patches. With a sinusoid of the patch's number, "
        f"it is {control:.0%}.",
    )
    right.chart(
        pictures.mosaic(built, grid.VIT_SIDE, title="2D sinusoid"),
        alt="16 tiles. Each shows a cross through its own patch.",
        caption="[identity] Patches in one row or column share half their vector: a cross.",
    )
    ui.try_this({"ViT's table beside the formula": ui.here("Learned_tables", model="ViT")})
    ui.quiz(
        "Do vision transformers use sinusoids?",
        {
            "All of them": "The original ViT learns its table: it is in the first picture.",
            "Some of them": "MAE (He et al. 2022) uses the 2D sinusoid, and the original ViT "
            "(Dosovitskiy et al. 2021) learns its table.",
            "None of them": "MAE uses the 2D sinusoid of the second picture.",
        },
        answer="Some of them",
    )
    ui.show_source(patches.below_share)


@ui.scene("RoPE for video")
def mrope() -> None:
    token = ui.slider("token", "Token", range(len(maths.TOKEN_IDS)), 6, play=True)
    model = ui.choice("pairs", "Share the pairs as", list(maths.QWEN))
    ui.prose(
        "RoPE can follow more than one direction. M-RoPE gives each token three ids, and each id "
        "turns some of the pairs. Drag the dot over the patches and the words."
    )
    time, row, column = maths.TOKEN_IDS[token]
    _, speeds = maths.fastest_hands(model, (1, 1, 1))
    name = maths.TOKEN_NAMES[token]
    said = (
        "A word's three ids are equal, so between words this is plain RoPE."
        if name.startswith("the word")
        else "One step across turns only the column's hands, and one step down only the row's."
    )
    left, right = ui.columns([3, 2], center=True)
    left.chart(
        pictures.three_hands(token, model),
        alt=f"Words and a video. At {name}: time id {time}, row id {row}, column id {column}.",
    )
    with right:
        ui.caption(f"[identity] At {name}, the ids are **{time}, {row}, {column}**. {said}")
        ui.caption(
            f"Each dial is that id's fastest hand. In {model} they turn {speeds[0]:.2g}, "
            f"{speeds[1]:.2g} and {speeds[2]:.2g} radians a step."
        )
    ui.try_this(
        {
            "The same patch, a frame later": ui.here(token=15),
            "After 18 patches, the next id is only 5": ui.here(token=20),
            "In blocks, the column gets only slow hands": ui.here(pairs="Qwen2-VL", token=7),
        }
    )
    ui.prose(
        "[published] These ids are those of [Qwen2-VL](https://arxiv.org/abs/2409.12191). A still "
        "image is one frame, so only two of its ids change. Qwen3-VL reads each frame as an image."
    )
    ui.show_source(maths.fastest_hands, grid.rope_angles)


@ui.scene("Whisper's table")
def whisper() -> None:
    formulas = {
        "Whisper's": "Whisper's",
        "Paper's spacing": "2017 speeds",
        "Interleaved": "2017 order",
    }
    convention = ui.choice("formula", "Formula", formulas)
    column = ui.slider("column", "Column", range(maths.D_MODEL), 40)
    moment = ui.slider("moment", "Position", range(0, maths.N_POS, 10), 100, high=maths.N_POS - 1)
    ui.prose(
        "Whisper turns speech into text. It stores a row for each of 1,500 positions in 30 seconds "
        "of sound. Is that table a sinusoid? Click a column to compare it with the formula."
    )
    window = figures.window(moment, 150)
    stored = maths.stored(window)
    ui.offer_table(maths.export_stored(window))
    here = maths.differences(convention, window)[column]
    anywhere = maths.differences(convention).max()
    verdict = (
        "That is only rounding, and so it is in every column: the table is the formula."
        if anywhere < maths.ROUNDING
        else f"The table's worst cell is off by {anywhere:.2g}: Whisper needs its own formula."
    )
    left, right = ui.columns(2)
    left.chart(
        pictures.stored_rows(stored, window, column=column, moment=moment),
        alt=f"Positions {window.start} to {window[-1]} of Whisper's encoder table.",
        caption=f"[measured] Sines fill the left half and cosines the right. The ring marks "
        f"the sound at {maths.seconds(moment):.2f} seconds.",
        picks={"column": column, "moment": moment},
    )
    right.chart(
        pictures.over_formula(
            window, stored, maths.formula(window, convention), column=column, at=moment
        ),
        alt=f"Column {column} as stored and by the formula. They differ by up to {here:.2g}.",
        caption=f"[measured] These dots are off the line by up to **{here:.2g}**. {verdict}",
    )
    ui.try_this(
        {
            "The 2017 speeds do not fit": ui.here(
                formula="Paper's spacing", column=40, moment=1400
            ),
            "The 2017 order of columns": ui.here(formula="Interleaved"),
        }
    )
    ui.show_source(maths.formula, maths.differences)


@ui.scene("Two halves", deeper=True)
def halves() -> None:
    height, width, d_model = grid_controls()
    entry = ui.slider("entry", "Entry", range(MAX_WIDTH), 1, most=d_model - 1)
    ui.prose(
        "The 2D sinusoid is the 1D one twice. Half of a patch's vector says its column and "
        "half says its row, so it fits a grid of any shape."
    )
    n_drawn, half = min(height, pictures.MOST_PATCHES // width), d_model // 2
    whole = grid.encode(height, width, d_model)
    table = whole[: n_drawn * width]
    ui.offer_table(maths.export_patches(table, n_drawn, width))
    drawn = "one row of the image" if n_drawn == height else f"one of the first {n_drawn} rows"
    on_image = whole[:, entry].reshape(height, width)
    follows, ignores = ("column", "row") if entry < half else ("row", "column")
    left, right = ui.columns([3, 2])
    left.chart(
        pictures.two_halves(table, width, entry=entry),
        alt=f"{len(table)} patches by {d_model} entries. The left half repeats.",
        caption=f"[identity] Each band is {drawn}. The left half is the same in every band. "
        "The right half changes only between bands.",
    )
    right.chart(
        pictures.on_patches(on_image, f"Entry {entry}, on the image", value_title="value"),
        alt=f"Entry {entry} on the grid: it is the same all along each {follows}.",
        caption=f"[identity] Entry {entry} depends on the **{follows}**, not the {ignores}.",
    )
    ui.try_this(
        {
            "The same wave in the other half": ui.here(entry=(entry + half) % d_model),
            "Small enough to read": ui.here(rows=3, across=4, d_grid=8, entry=0),
        }
    )
    ui.exercise(
        "At d_model 4, what is entry 0 of the patch in row 2, column 1?",
        answer=grid.encode(3, 3, 4)[2 * 3 + 1, 0],
        why="It is the sine of the column, sin 1, as in MAE. Some libraries put the row first, "
        "which matters only when you load their weights.",
        mistakes={
            grid.encode(3, 3, 4, first="row")[2 * 3 + 1, 0]: "That is the row's sine: entry 2."
        },
        angle=1,
    )
    ui.show_source(grid.encode)


@ui.scene("In seconds", deeper=True)
def seconds() -> None:
    stops = (0.1, 0.2, 0.3, 0.5, 0.7, 1, 1.5, 2, 3, 5, 7, 10, 15, 20, 25, 30)
    clip = ui.slider("clip", "Sound (seconds)", stops, 30, step=None)
    ui.offer_table(maths.export_wavelengths())
    ui.prose(
        "One position is 20 milliseconds of sound, so each of Whisper's clock hands takes some "
        "number of seconds to turn once."
    )
    wavelengths, n_turning = maths.wavelengths(), maths.n_turning(clip)
    ui.chart(
        pictures.periods(wavelengths, n_turning, stops, at=clip),
        alt=f"A turn takes from {wavelengths[0]:.3f} to {wavelengths[-1]:,.0f} seconds.",
        caption=f"[identity] **{n_turning} of {len(wavelengths)}** hands finish a turn in "
        f"{clip:g} s. The slowest takes {wavelengths[-1] / 60:.0f} minutes, though Whisper hears "
        f"only {maths.WINDOW_SECONDS:.0f} s at a time.",
    )
    ui.try_this({"One short word": ui.here(clip=0.3), "One sentence": ui.here(clip=5)})
    ui.exercise(
        "How many times a second does Whisper's fastest hand go round?",
        answer=1 / wavelengths[0],
        why="50 positions a second, at one radian each, make 50 / 2π turns.",
        mistakes={
            50: "That is radians a second. How many make a turn?",
            wavelengths[0]: "That is the seconds per turn.",
        },
    )
    ui.show_source(maths.wavelengths)


ui.end_page()
