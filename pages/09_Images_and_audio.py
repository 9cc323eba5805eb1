from pe_core import figures, grid, learned, ui
from pe_core.analysis import anatomy, patches
from pe_core.figures import real_tables
from pe_core.lessons import images_and_audio as audio

MAX_SIDE = 32

ui.start_page("What about images and sound?")


def grid_controls() -> tuple[int, int, int]:
    sides = range(2, MAX_SIDE + 1)
    return (
        ui.slider("rows", "Patch rows", sides, grid.VIT_SIDE),
        ui.slider("across", "Patch columns", sides, grid.VIT_SIDE),
        width_control(),
    )


def width_control() -> int:
    stops = (4, 8, 16, 32, 64, 128, 256, 512, 768)
    return ui.slider("d_grid", "Width (d_model)", stops, 64, step=4)


def centred_control() -> bool:
    return ui.choice("cosine", "Cosine", ["Centred", "Raw"]) == "Centred"


@ui.scene("Click a patch")
def patch() -> None:
    height, width, d_model = grid_controls()
    centred = centred_control()
    x = min(ui.slider("x", "Patch column", (0, MAX_SIDE - 1), 4, shown=False), width - 1)
    y = min(ui.slider("y", "Patch row", (0, MAX_SIDE - 1), 6, shown=False), height - 1)
    ui.offer_table(patches.export(height, width, d_model))
    ui.prose(
        "A vision transformer reads an image as a grid of patches. "
        "Click one for its cosine with the others"
        + ", after taking away their mean" * centred
        + "."
    )
    chosen = y * width + x
    following, below = patches.neighbours(chosen, height, width)
    stretched = (height, width) != (grid.VIT_SIDE, grid.VIT_SIDE)
    titles = ("1D sinusoid", "2D sinusoid", "ViT, stretched" if stretched else "ViT, learned")
    for side, title, table in zip(
        ui.columns(3), titles, patches.encodings(height, width, d_model), strict=True
    ):
        cosines = anatomy.cosines(table, chosen, centred=centred).reshape(height, width)
        to_next, to_below = (patches.distance(table, chosen, to) for to in (following, below))
        with side:
            ui.chart(
                real_tables.on_patches(cosines, title=title, chosen=(x, y)),
                alt=f"{title}: the cosine of the patch at row {y}, column {x} with each of "
                f"{height} by {width} patches.",
                caption=f"[measured] From patch {chosen}, the distance is **{to_next:.2f}** to "
                f"patch {following} and **{to_below:.2f}** to the one "
                f"{'below' if below > chosen else 'above'}.",
                picks={"x": x, "y": y},
            )
    ui.try_this(
        {
            "In 1D, opposite edges are neighbours": ui.link(x=13, y=0),
            "A panorama": ui.link(rows=12, across=24, x=16, y=4),
            "Uncentred, the 2D patches all look alike": ui.link(cosine="Raw"),
        }
    )
    ui.show_source(patches.encodings, anatomy.cosines, grid.stretch)


@ui.scene("Two halves")
def halves() -> None:
    height, width, d_model = grid_controls()
    stops = range(0, d_model, 1 + d_model // 129)
    entry = min(ui.slider("entry", "Entry", stops, 1, high=767), d_model - 1)
    ui.offer_table(patches.export(height, width, d_model))
    ui.prose(
        "The 2D sinusoid is the 1D one twice. Half of a patch's vector encodes its column and "
        "half its row, so it fits a grid of any shape."
    )
    table = grid.encode(height, width, d_model)
    half = d_model // 2
    follows, ignores = ("column", "row") if entry < half else ("row", "column")
    left, right = ui.columns([3, 2])
    with left:
        picture = figures.heatmap(
            table, x_title="entry of the vector", y_title="patch", title="The whole table"
        )
        figures.mark_x(picture, entry, f"entry {entry}")
        ui.chart(
            picture,
            alt=f"{len(table)} patches by {d_model} entries. The left half repeats.",
            caption=f"[identity] The left half repeats every {width} patches. The right half "
            f"holds still for {width} patches, then steps.",
        )
    with right:
        ui.chart(
            real_tables.on_patches(
                table[:, entry].reshape(height, width), title=f"Entry {entry}, on the image"
            ),
            alt=f"Entry {entry} on the grid: it is the same all along each {follows}.",
            caption=f"[identity] Entry {entry} follows the **{follows}**, not the {ignores}.",
        )
    ui.try_this(
        {
            "The same wave in the other half": ui.link(entry=33),
            "Small enough to read": ui.link(rows=3, across=4, d_grid=8, entry=0),
        }
    )
    ui.exercise(
        "MAE puts the column first. At d_model 4, what is entry 0 of the patch in row 2, column 1?",
        answer=grid.encode(3, 3, 4)[2 * 3 + 1, 0],
        why="It is the sine of the column, sin 1. Some libraries put the row first, which "
        "matters only when you load their weights.",
        mistakes={
            grid.encode(3, 3, 4, first="row")[2 * 3 + 1, 0]: "That is the row's sine: entry 2."
        },
    )
    ui.show_source(grid.encode)


@ui.scene("ViT's grid")
def vit() -> None:
    d_model, centred = width_control(), centred_control()
    ui.offer_table(learned.export("vit"))
    ui.prose(
        "ViT was given only each patch's number, never its row or column. "
        "Each tile here is the whole image, coloured by its cosine with the dotted patch."
    )
    _, square, real = patches.encodings(grid.VIT_SIDE, grid.VIT_SIDE, d_model)
    learnt, built = (anatomy.cosines(table, centred=centred) for table in (real, square))
    touching = grid.touching_share(learnt, grid.VIT_SIDE)
    left, right = ui.columns(2)
    with left:
        ui.chart(
            real_tables.mosaic(learnt, grid.VIT_SIDE, title="ViT, learned"),
            alt="16 tiles. Each is strongest round its own patch, and along its row and column.",
            caption=f"[measured] For **{touching:.0%}** of ViT's patches, the most similar "
            "other patch is one that it touches.",
        )
    with right:
        ui.chart(
            real_tables.mosaic(built, grid.VIT_SIDE, title="2D sinusoid"),
            alt="16 tiles. Each shows a cross through its own patch.",
            caption="[identity] Patches in one row or column share half their vector: a cross.",
        )
    ui.try_this({"ViT's table beside the formula": ui.link("Learned_tables", model="ViT")})
    ui.quiz(
        "Do vision transformers use sinusoids?",
        {
            "All of them": "The original ViT learns its table: it is the one on the left.",
            "Some of them": "MAE (He et al. 2022) uses the 2D sinusoid, and the original ViT "
            "(Dosovitskiy et al. 2021) learns its table.",
            "None of them": "MAE uses the 2D sinusoid on the right.",
        },
        answer="Some of them",
    )
    ui.show_source(grid.touching_share)


@ui.scene("Whisper's table")
def whisper() -> None:
    convention = ui.choice("formula", "Formula", list(audio.CONVENTIONS))
    column = ui.slider("column", "Column", range(audio.D_MODEL), 40)
    moment = ui.slider("moment", "Position", range(0, audio.N_POS, 10), 100, high=audio.N_POS - 1)
    ui.offer_table(learned.export("whisper"))
    ui.prose(
        "Whisper's encoder stores a sinusoid for the 1,500 positions in 30 seconds of sound; its "
        "decoder learns a table. Click a column to lay it over the formula."
    )
    window = figures.window(moment, 150)
    stored = learned.table("whisper")[window.start : window.stop]
    computed = audio.formula(window, convention)
    difference = audio.largest_difference(convention)
    verdict = (
        "That is rounding to 16 bits: the table is the formula."
        if difference < 1e-3
        else "Both are sinusoids, but Whisper's weights expect their own."
    )
    left, right = ui.columns(2)
    with left:
        picture = figures.encoding_heatmap(stored, first=window.start, title="whisper-tiny")
        figures.mark_cell(picture, column, moment)
        ui.chart(
            picture,
            alt=f"Positions {window.start} to {window[-1]} of Whisper's encoder table.",
            caption=f"[measured] Sines fill the left half and cosines the right. The ring is "
            f"{audio.seconds(moment):.2f} seconds into the sound.",
            picks={"column": column, "moment": moment},
        )
    with right:
        times = audio.seconds(window)
        ui.chart(
            figures.curves(
                figures.dots(times, stored[:, column], "checkpoint", size=6),
                figures.line(times, computed[:, column], "formula", series=1),
                x_title="seconds",
                y_title=f"column {column}",
                y_range=(-1.1, 1.1),
            ),
            alt=f"Column {column} of the checkpoint and of the formula. {verdict}",
            caption=f"[measured] Over the whole table they differ by at most "
            f"**{difference:.2g}**. {verdict}",
        )
    ui.try_this(
        {
            "The paper's spacing drifts out of step": ui.link(
                formula="Paper's spacing", moment=1400
            ),
            "The paper's column order": ui.link(formula="Interleaved"),
        }
    )
    ui.show_source(audio.formula, audio.largest_difference)


@ui.scene("In seconds")
def seconds() -> None:
    stops = (0.1, 0.2, 0.3, 0.5, 0.7, 1, 1.5, 2, 3, 5, 7, 10, 15, 20, 25, 30)
    clip = ui.slider("clip", "Sound (seconds)", stops, 30, step=None)
    ui.offer_table(learned.export("whisper"))
    ui.prose(
        "A position is 20 milliseconds of sound, so each of Whisper's clock hands has a period "
        "in seconds."
    )
    wavelengths = audio.wavelengths()
    n_turning = audio.n_turning(clip)
    picture = real_tables.periods(wavelengths, n_turning)
    figures.mark_y(picture, clip, f"{clip:g} s of sound")
    ui.chart(
        picture,
        alt=f"Periods rise from {wavelengths[0]:.3f} to {wavelengths[-1]:,.0f} seconds.",
        caption=f"[identity] **{n_turning} of {len(wavelengths)}** pairs finish a turn in "
        f"{clip:g} s. The fastest takes {wavelengths[0]:.3f} s, and the slowest "
        f"{wavelengths[-1] / 60:.0f} minutes, though Whisper hears only "
        f"{audio.WINDOW_SECONDS:.0f} s at a time.",
    )
    ui.try_this({"One short word": ui.link(clip=0.3), "One sentence": ui.link(clip=5)})
    ui.exercise(
        "How many times a second does Whisper's fastest hand go round?",
        answer=1 / wavelengths[0],
        why="50 positions a second, at one radian each, make 50 / 2π turns.",
        mistakes={
            50: "That is radians a second. How many make a turn?",
            wavelengths[0]: "That is the seconds per turn.",
        },
    )
    ui.show_source(audio.wavelengths)


ui.end_page()
