import numpy as np

from pe_core import figures, learned, ui
from pe_core.analysis import anatomy, consecutive
from pe_core.figures import real_tables
from pe_core.lessons import learned_tables

MODELS = {"GPT-2": "gpt2", "BERT": "bert", "ViT": "vit"}
N_BUSIEST = 64

ui.start_page("What do real models learn instead?")
name = ui.choice("model", "Model", list(MODELS))
model = MODELS[name]
table = learned.table(model)
n_rows, d_model = table.shape
ui.offer_table(learned.export(model))


@ui.scene("The table")
def heatmap() -> None:
    busiest = ui.choice("columns", "Columns", ["Busiest", "All"]) == "Busiest"
    percent = ui.slider("length", "Input, % of the table", range(10, 201, 5), 125)
    n_pos = n_rows * percent // 100
    ui.prose(
        f"{name} has no formula: it keeps {n_rows:,} rows of trainable numbers, one for each "
        "position. These are its real weights."
    )
    order, share = anatomy.busiest_columns(table)
    kept, every = (order[:N_BUSIEST], d_model // N_BUSIEST) if busiest else (slice(None), 1)
    left, right = ui.columns(2)
    with left:
        ui.chart(
            real_tables.ending_table(
                table[:n_pos, kept],
                n_pos,
                x_title="column, busiest first" if busiest else "column",
                limit=real_tables.COLOUR_LIMITS[model],
                title=name,
            ),
            alt=f"{name}'s table, which ends at row {n_rows - 1:,}, under {n_pos:,} positions.",
            caption=f"[measured] {N_BUSIEST} of the {d_model} columns hold "
            f"**{share[N_BUSIEST - 1]:.0%}** of the variance."
            + f" The last **{n_pos - n_rows:,}** of these positions have no row."
            * (n_pos > n_rows),
        )
    with right:
        ui.chart(
            real_tables.ending_table(
                consecutive.encode(0, n_pos, d_model)[:, ::every],
                n_pos,
                x_title=f"every {every}th column" if busiest else "column",
                limit=1,
                title="Sinusoid",
            ),
            alt=f"The sinusoid of the same width, with a row for all {n_pos:,} positions.",
            caption=f"[identity] The formula has a row for all {n_pos:,}. Whether a model can "
            f"use new rows is [another question]({ui.link('Longer_than_training')}).",
        )
    ui.try_this(
        {
            "Most of GPT-2's columns are nearly empty": ui.link(columns="All", length=100),
            "BERT's is rougher": ui.link(model="BERT", length=50),
            "ViT's repeats every 14 patches": ui.link(model="ViT", length=100),
        }
    )
    ui.quiz(
        "GPT-2's table has 1,024 rows. What does it hold for position 1,024?",
        {
            "The last row again": "Nothing repeats it. A program would have to choose to.",
            "The waves, continued": "The table holds numbers, not the rule that they follow.",
            "Nothing": "Rows count from 0 to 1,023, so the look-up fails. The input must be cut, "
            "or the table extended and trained again.",
        },
        answer="Nothing",
    )
    ui.fold("The first and last rows")(ends)
    ui.show_source(learned.table, learned.row)


def ends() -> None:
    lengths = anatomy.lengths(table)
    first, typical, last = lengths[0], np.median(lengths), lengths[-1]
    remark = {
        "gpt2": "Both ends are outliers. The last is so short that it looks untrained, though "
        "the weights alone cannot prove it.",
        "bert": "Position 0 always holds the [CLS] token, and the rows shorten abruptly at 128.",
        "vit": "Row 0 belongs to the class token, which is not a patch.",
    }[model]
    ui.chart(
        figures.curves(
            figures.line(np.arange(n_rows), lengths),
            figures.dots([0, n_rows - 1], [first, last]),
            x_title="position",
            y_title="length of the row",
            y_range=(0, 1.1 * lengths.max()),
        ),
        alt=f"Row lengths: first {first:.2f}, median {typical:.2f}, last {last:.2f}.",
        caption=f"[measured] A typical row has length {typical:.2f}, the first **{first:.2f}** "
        f"and the last **{last:.2f}**. {remark}",
        height=0.8,
    )


@ui.scene("Similarity")
def similarity() -> None:
    every_pair = ui.choice("show", "Show", ["Offsets", "Pairs"]) == "Pairs"
    ui.prose(
        "Nobody told the model that position 11 is next to position 10. "
        "Do its rows know their neighbours?"
    )
    if every_pair:
        pairs()
    else:
        offsets()
    ui.try_this(
        {
            "GPT-2's far rows point opposite ways": ui.link(apart=780),
            "BERT's likeness fades within ten": ui.link(model="BERT", apart=10),
            "ViT: 14 apart is closer than 2": ui.link(model="ViT", apart=14),
            "BERT's seam at 128": ui.link(model="BERT", show="Pairs"),
        }
    )
    ui.quiz(
        "Which paper compared a learned table with the sinusoid, and found them about as good?",
        {
            "BERT's": "BERT uses a learned table, but its paper has no such comparison.",
            "GPT-2's": "GPT-2 uses a learned table, but its paper has no such comparison.",
            "The first transformer's": "Vaswani et al. (2017), Table 3, row E: perplexity 4.92 "
            "for both, and BLEU 25.7 learned against 25.8 sinusoidal.",
        },
        answer="The first transformer's",
    )
    ui.show_source(anatomy.cosines, anatomy.by_offset)


def offsets() -> None:
    stops = [*range(32), *range(32, n_rows, 4), n_rows - 1]
    apart = min(ui.slider("apart", "Offset", stops, 100, high=1023), n_rows - 1)
    real, formula = [learned_tables.recorded(model, v).by_offset for v in ("learned", "sinusoid")]
    x = np.arange(n_rows)
    picture = figures.curves(
        real_tables.band(x, real.low, real.high),
        figures.line(x, real.mean, name),
        figures.line(x, formula.mean, "Sinusoid", series=1),
        x_title="offset",
        y_title="mean cosine",
        x_range=(0, n_rows),
        y_range=(-1.05, 1.05),
    )
    figures.mark_x(picture, apart, f"offset {apart:,}")
    ui.chart(
        picture,
        alt=f"Mean cosine by offset. At {apart:,} it is {real.mean[apart]:z.3f} for {name} "
        f"and {formula.mean[apart]:z.3f} for the sinusoid.",
        caption=f"[measured] At offset {apart:,}, {name}'s mean cosine is "
        f"**{real.mean[apart]:z.3f}**. The band holds at least 80% of pairs, here "
        f"{real.low[apart]:z.2f} to {real.high[apart]:z.2f}. The sinusoid has no band: "
        f"every pair gives {formula.mean[apart]:z.3f}.",
    )


def pairs() -> None:
    remark = {
        "gpt2": "Neighbours are alike, and the likeness comes and goes in broad bands.",
        "bert": "The pattern changes near 128. [published] 90% of BERT's training steps used "
        "only 128 tokens (its model card).",
        "vit": "The fine stripes are 14 apart: one row of patches.",
    }[model]
    titles = {name: f"[measured] {remark}", "Sinusoid": "[identity] Each diagonal is constant."}
    for side, cosines, (title, caption) in zip(
        ui.columns(2),
        [learned_tables.cosines(model, v) for v in ("learned", "sinusoid")],
        titles.items(),
        strict=True,
    ):
        with side:
            ui.chart(
                figures.heatmap(
                    cosines,
                    x_title="position",
                    y_title="position",
                    square=True,
                    title=f"{title}: cosine",
                    max_side=256,
                ),
                alt=f"{title}: the cosine between every two of {n_rows:,} positions.",
                caption=caption,
            )


@ui.scene("The helix")
def helix() -> None:
    angle = ui.slider("angle", "Viewing angle (°)", range(0, 181, 3), 60)
    ui.prose(
        f"Each row is a point in {d_model} dimensions. Keep the three directions in which the "
        "rows vary most, join the points in order, and tilt the result."
    )
    shape = {
        "gpt2": "Past its first rows, the path is nearly a helix.",
        "bert": "Three directions are too few to see it by.",
        "vit": "Each cluster is one row of patches.",
    }[model]
    titles = {name: shape, "Sinusoid": "Its other hands turn out of sight."}
    found = [learned_tables.recorded(model, v).components for v in ("learned", "sinusoid")]
    for side, (path, share), (title, remark) in zip(
        ui.columns(2), found, titles.items(), strict=True
    ):
        with side:
            ui.chart(
                real_tables.path(
                    anatomy.view(path, angle),
                    anatomy.lengths(path).max(),
                    y_title={0: "component 2", 90: "component 3"}.get(angle, "components 2 and 3"),
                    title=title,
                ),
                alt=f"{title}: {n_rows:,} positions on three principal components, tilted by "
                f"{angle} degrees. {remark}",
                caption=f"[measured] 3 components hold **{share[2]:.0%}** of the variance, "
                f"and 10 hold {share[9]:.0%}. {remark}",
            )
    ui.try_this(
        {
            "End on, a spiral": ui.link(angle=0),
            "From the side": ui.link(angle=90),
            "BERT's is a tangle": ui.link(model="BERT"),
        }
    )
    ui.show_source(anatomy.components, anatomy.view)


@ui.scene("Its own waves")
def waves() -> None:
    ui.prose(
        "Training was free to put any numbers here. Split each column into waves that fit the "
        "table once, twice and so on, and see which it chose."
    )
    real, formula = [learned_tables.recorded(model, v).spectrum for v in ("learned", "sinusoid")]
    top, theirs = real.strongest(2), formula.strongest(2)
    path = learned_tables.recorded(model).components.path
    reach = 1.1 * np.abs(path).max()
    left, right = ui.columns(2)
    with left:
        ui.chart(
            figures.curves(
                *(
                    figures.line(np.arange(n_rows), path[:, i], f"component {i + 1}", series=3 * i)
                    for i in range(2)
                ),
                x_title="position",
                y_title="value",
                y_range=(-reach, reach),
                title=f"{name}'s two main directions",
            ),
            alt=f"{name}'s first two principal components at each of {n_rows:,} positions.",
            caption="[measured] "
            + {
                "gpt2": "Two waves, one lagging the other: GPT-2 found a sine and a cosine.",
                "bert": "Each direction mixes several waves.",
                "vit": "Both are staircases, with a step for each row of patches.",
            }[model],
        )
    with right:
        ui.chart(
            real_tables.spectra(real, formula, name),
            alt=f"Share of the variance by wavelength. {name} peaks at {top.wavelengths[0]:,.0f}.",
            caption=f"[measured] Waves of **{top.wavelengths[0]:,.0f}** and "
            f"**{top.wavelengths[1]:,.0f}** positions hold {top.share.sum():.0%} of the variance. "
            f"The sinusoid's top two hold {theirs.share.sum():.0%}.",
        )
    ui.try_this(
        {
            "BERT spreads its bets": ui.link(model="BERT"),
            "ViT found the width of its image": ui.link(model="ViT"),
        }
    )
    ui.exercise(
        "ViT cuts a 224-pixel image into 16-pixel patches and numbers them in reading order. "
        "After how many positions does a patch's column come round again?",
        answer=224 // 16,
        why="A row has 224 / 16 patches, and ViT's spectrum has a peak at just that wavelength.",
        mistakes={16: "That is a patch's size in pixels. How many fit in a row?"},
    )
    ui.show_source(anatomy.spectrum)


@ui.scene("Shifting it")
def shift() -> None:
    beyond = ui.choice("scored", "Scored on", ["Gaps", "Far half"]) == "Far half"
    ui.prose(
        f"One matrix [shifts every sinusoid row]({ui.link('Rotation')}). Fit such a matrix to "
        f"some of {name}'s positions, and score it on positions that it has not seen."
    )
    offsets = learned_tables.OFFSETS
    score = learned_tables.misses_in_far_half if beyond else learned_tables.misses_in_gaps
    real, formula, control = (
        learned_tables.recorded(model, version).misses[beyond]
        for version in ("learned", "sinusoid", "shuffled")
    )
    remark = (
        f"Even the sinusoid's fit misses by {formula[-1]:.0%} there: its exact matrix exists, "
        "but half a table does not reveal it."
        if beyond
        else f"Shuffled rows, the control, give {control[0]:.0%} and {control[-1]:.0%}. "
        f"The sinusoid's worst is {formula.max():.1%}."
    )
    ui.chart(
        real_tables.misses(
            offsets, {name: real, "Sinusoid": formula, f"{name}, shuffled": control}
        ),
        alt=f"Misses at offsets {offsets}: {name} {real.round(2).tolist()}, "
        f"sinusoid {formula.round(3).tolist()}, shuffled {control.round(2).tolist()}.",
        caption=f"[measured] {name}'s matrix misses by **{real[0]:.0%}** of the move at offset 1, "
        f"and **{real[-1]:.0%}** at offset {offsets[-1]}. {remark}",
    )
    ui.try_this(
        {
            "Fit the first half, score the second": ui.link(scored="Far half"),
            "BERT is only roughly shiftable": ui.link(model="BERT"),
        }
    )

    @ui.fold("How the fit is scored")
    def method() -> None:
        ui.prose(
            f"A {d_model} × {d_model} matrix can fit a few hundred rows perfectly whatever they "
            "hold, so only unseen starting positions count. *Gaps* holds out every third "
            "position, so the matrix only has to fill in; *Far half* asks it to carry "
            "on. The fit is damped, which is why the sinusoid's miss is not exactly 0. "
            "Shuffled rows have no order to find, yet can score under 100%: a matrix can always "
            "head for the middle of the table. The first and last rows are left out."
        )

    ui.show_source(score, learned_tables.misses)


ui.end_page()
