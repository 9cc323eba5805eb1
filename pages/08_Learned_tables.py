from statistics import median

from pe_core import learned, ui
from pe_core.analysis import anatomy
from pe_core.figures.cells import MAX_SIDE
from pe_core.lessons.learned_tables import maths, pictures

IN_LINK = {"GPT-2": "gpt2", "BERT": "bert", "ViT": "vit"}

ui.start_page("What do real models learn instead?")
name = ui.choice("model", "Model", list(IN_LINK))
model = IN_LINK[name]
table = learned.table(model)
n_rows, d_model = table.shape
real, formula = maths.recorded(model), maths.recorded(model, "sinusoid")


@ui.scene("The table")
def heatmap() -> None:
    busiest = ui.choice("columns", "Columns", {"Busiest": "Busiest", "All": "In order"}) != "All"
    starts = range(0, d_model - maths.WINDOW + 1, 32)
    first = None if busiest else ui.slider("first", "First column", starts, 320, step=2)
    n_pos = n_rows * ui.slider("length", "Input, % of the table", range(10, 201, 5), 125) // 100
    ui.prose(
        f"{name} has no formula: it keeps {n_rows:,} rows of numbers, one for each position, and "
        "training chose them all. Orange numbers are positive, and blue ones negative."
    )
    rows, sinusoid = maths.first_rows(model, n_pos, first)
    ui.offer_table(maths.export_rows(model, rows, first))
    share = maths.busiest_columns(model)[1][maths.N_BUSIEST - 1]
    missing = f" The last **{n_pos - n_rows:,}** positions have no row." if n_pos > n_rows else ""
    left, right = ui.columns(2)
    left.chart(
        pictures.ending_table(rows, n_pos, first, title=name, model=model),
        alt=f"{name}'s table, which ends at row {n_rows - 1:,}, under {n_pos:,} positions.",
        caption=f"[measured] The {maths.N_BUSIEST} of {d_model} columns that change most hold "
        f"**{share:.0%}** of the variance, against {maths.N_BUSIEST / d_model:.0%} if all "
        f"changed equally.{missing}",
    )
    faded = " Averaging rows fades the fastest waves." if n_pos > MAX_SIDE else ""
    right.chart(
        pictures.endless_table(sinusoid, first),
        alt=f"The sinusoid of the same width, with a row for all {n_pos:,} positions.",
        caption=f"[identity] The formula has a row for all {n_pos:,}.{faded} "
        f"[Can a model use new rows?]({ui.here('Longer_than_training')})",
    )
    ui.try_this(
        {
            "Most of GPT-2's columns are nearly empty": ui.here(
                model="GPT-2", columns="All", first=""
            ),
            "BERT's is rougher": ui.here(model="BERT", columns="", length=50),
            "ViT's repeats every 14 patches": ui.here(model="ViT", columns="", length=100),
        }
    )
    ui.exercise(
        "GPT-2's table has 1,024 rows of 768 numbers. How many more numbers must it learn to read "
        "2,048 tokens?",
        answer=learned.table("gpt2").size,
        why="1,024 new rows of 768 each. The table holds numbers, not the rule that they follow, "
        "so new rows need new training.",
        mistakes={1024: "That is the rows. Each has 768 numbers.", 0: "No formula continues it."},
    )
    ui.fold("The first and last rows")(ends)
    ui.show_source(learned.table, maths.first_rows)


def ends() -> None:
    lengths = anatomy.lengths(table)
    first, typical, last = lengths[0], median(lengths), lengths[-1]
    remark = {
        "gpt2": "Both are unlike the rest. The last is so short that it looks untrained, though "
        "the table alone cannot prove it.",
        "bert": "Position 0 always holds the class token, and the rows shorten suddenly at 128.",
        "vit": "Row 0 belongs to the class token, which is not a patch.",
    }[model]
    ui.chart(
        pictures.lengths(lengths),
        alt=f"Row lengths: first {first:.2f}, median {typical:.2f}, last {last:.2f}.",
        caption=f"[measured] A typical row has length {typical:.2f}, the first **{first:.2f}** "
        f"and the last **{last:.2f}**. {remark}",
        height=0.8,
    )


@ui.scene("Similarity")
def similarity() -> None:
    show = ui.choice("show", "Show", {"Offsets": "By offset", "Pairs": "Every two rows"})
    ui.prose(
        "Nobody told the model that position 11 is next to position 10. Did it find out? "
        "The cosine of two rows is 1 when they point the same way, and −1 when they are opposite."
    )
    if show == "Pairs":
        pairs()
    else:
        offsets()
    ui.try_this(
        {
            "GPT-2's far rows point opposite ways": ui.here(model="", show="", apart=780),
            "BERT's rows differ at 10 apart": ui.here(model="BERT", show="", apart=10),
            "ViT: 14 apart is closer than 2": ui.here(model="ViT", show="", apart=14),
            "BERT changes at 128": ui.here(model="BERT", show="Pairs"),
        }
    )
    ui.quiz(
        "Which paper compared a learned table with the sinusoid, and found them about as good?",
        {
            "BERT's": "BERT uses a learned table, but its paper has no such comparison.",
            "GPT-2's": "GPT-2 uses a learned table, but its paper has no such comparison.",
            "The first transformer's": "Vaswani et al. (2017), Table 3, row E. Their translations "
            "got almost the same mark: BLEU 25.7 with a learned table, and 25.8 with the sinusoid.",
        },
        answer="The first transformer's",
    )
    ui.show_source(anatomy.cosines, anatomy.by_offset, earlier=True)


def offsets() -> None:
    stops = [*range(32), *range(32, 1024, 4), 1023]
    apart = ui.slider("apart", "Offset", stops, 100, most=n_rows - 1, play=True)
    mean, low, high = (curve[apart] for curve in real.by_offset)
    theirs = formula.by_offset.mean[apart]
    unrelated = maths.recorded(model, "shuffled").by_offset.mean[1]
    ui.chart(
        pictures.by_offset(real.by_offset, formula.by_offset, name, at=apart),
        alt=f"Mean cosine by offset. At {apart:,} it is {mean:z.2f} for {name} "
        f"and {theirs:z.2f} for the sinusoid.",
        caption=f"[measured] {name}'s rows that are {apart:,} apart have a mean cosine of "
        f"**{mean:z.2f}**, and rows picked at random {unrelated:z.2f}. The band, {low:z.2f} to "
        f"{high:z.2f}, holds at least 80% of the pairs at this offset. "
        f"The sinusoid needs no band: it always gives {theirs:z.2f}.",
    )


def pairs() -> None:
    remark = {
        "gpt2": "Neighbours are alike, and the likeness comes and goes in broad bands.",
        "bert": "The pattern changes near 128. [published] 90% of BERT's training steps used "
        "only 128 tokens (its model card).",
        "vit": "The fine stripes are 14 apart: one row of patches.",
    }[model]
    sides = [
        (name, "learned", f"[measured] {remark}"),
        ("Sinusoid", "sinusoid", "[identity] Each diagonal has one colour."),
    ]
    for side, (title, version, caption) in zip(ui.columns(2), sides, strict=True):
        side.chart(
            pictures.every_pair(model, version, title),
            alt=f"{title}: the cosine between every two of {n_rows:,} positions.",
            caption=caption,
        )


@ui.scene("The helix")
def helix() -> None:
    angles = range(0, 181, 3)
    angle = ui.slider("angle", "Tilt (°)", angles, 60, play=True)
    ui.offer_table(maths.export_path(model))
    ui.prose(
        f"Each row is a point in {d_model} dimensions. Keep the three directions in which the rows "
        "differ most (the principal components), and join the points in order."
    )
    shape = {
        "gpt2": "Past its first rows, the path is nearly a helix.",
        "bert": "Three directions are too few to show its shape.",
        "vit": "Each cluster is one row of patches.",
    }[model]
    walk = maths.recorded(model, "random walk").components.share[2]
    shape += f" In a random walk, 3 hold {walk:.0%}."
    sides = [(name, real, shape), ("Sinusoid", formula, "So most of its path is not drawn.")]
    for side, (title, found, remark) in zip(ui.columns(2), sides, strict=True):
        path, share = found.components
        side.chart(
            pictures.path(path, angles, at=angle, title=title),
            alt=f"{title}: {n_rows:,} positions on three principal components, tilted by "
            f"{angle} degrees. {remark}",
            caption=f"[measured] These 3 directions hold **{share[2]:.0%}** of the variance, "
            f"and 10 hold {share[9]:.0%}. {remark}",
        )
    ui.try_this(
        {
            "From one end, a spiral": ui.here(model="", angle=0),
            "From the side": ui.here(angle=90),
            "BERT's is a tangle": ui.here(model="BERT"),
        }
    )
    ui.show_source(anatomy.components, earlier=True)


@ui.scene("Its own waves")
def waves() -> None:
    ui.prose(
        "Training was free to put any numbers here. Did it choose waves? Compare it with a random "
        "walk, in which each row is the row before plus noise."
    )
    walk = maths.recorded(model, "random walk").spectrum
    top = real.spectrum.strongest(2)
    first, second = maths.two_main_shares(model)
    walk_first, walk_second = maths.two_main_shares(model, "random walk")
    shape = {
        "gpt2": f"One wavelength, and almost equal shares of the variance (**{first:.0%}** and "
        f"**{second:.0%}**): a sine and a cosine. The walk's are {walk_first:.0%} and "
        f"{walk_second:.0%}.",
        "bert": "Each direction mixes several waves.",
        "vit": "Both are staircases, with a step for each row of patches.",
    }[model]
    spectra = {name: real.spectrum, "Sinusoid": formula.spectrum, "Random walk": walk}
    ours, control = top.share.sum(), walk.strongest(2).share.sum()
    verdict = "That alone proves little: the" if ours > control else "The"
    left, right = ui.columns(2)
    left.chart(
        pictures.main_directions(real.components.path, name),
        alt=f"{name}'s first two principal components at each of {n_rows:,} positions.",
        caption=f"[measured] {shape}",
    )
    right.chart(
        pictures.spectra(spectra),
        alt=f"Share of the variance by wavelength. {name} peaks at {top.wavelengths[0]:,.0f}.",
        caption=f"[measured] Waves of {top.wavelengths[0]:,.0f} and {top.wavelengths[1]:,.0f} "
        f"positions hold **{ours:.0%}** of the variance. {verdict} walk's two strongest "
        f"hold **{control:.0%}**.",
    )
    ui.prose(
        "The spectrum tries only waves that fit the table a whole number of times. A wave between "
        "two of those shows in both."
    )
    ui.try_this(
        {
            "BERT uses many waves": ui.here(model="BERT"),
            "ViT found the width of its image": ui.here(model="ViT"),
        }
    )
    ui.exercise(
        "Another ViT cuts an image 384 pixels wide into patches 16 pixels wide, and numbers them "
        "in reading order. How many positions apart are a patch and the one below it?",
        answer=384 // 16,
        why="A row has 384 / 16 patches. The ViT on this page has rows of 14, and its spectrum "
        "has a peak at just that wavelength.",
        mistakes={16: "That is a patch's size in pixels. How many fit in a row?"},
    )
    ui.show_source(anatomy.spectrum, anatomy.components, earlier=True)


@ui.scene("Shifting it", deeper=True)
def shift() -> None:
    tests = {"Gaps": "Every third row", "Far half": "The second half"}
    beyond = ui.choice("scored", "Tested on", tests) == "Far half"
    ui.prose(
        f"One matrix [shifts every sinusoid row]({ui.here('Rotation')}). Can one shift {name}'s? "
        "Fit a matrix to some rows and try it on the others. A miss of 100% is as bad as no move."
    )
    ours, theirs, control = (
        found.misses.far_half if beyond else found.misses.gaps
        for found in (real, formula, maths.recorded(model, "shuffled"))
    )
    conclusion = (
        f"The sinusoid's fit misses too, by up to {theirs.max():.0%}, though it has an exact "
        "matrix. So half a table is **too little** to find one, or to show that there is none."
        if beyond
        else f"Shuffled rows give {control[0]:.0%} and {control[-1]:.0%}, and the sinusoid at most "
        f"{theirs.max():.1%}. So a matrix shifts {name}'s rows **only roughly**."
    )
    ui.chart(
        pictures.misses(
            maths.OFFSETS, {name: ours, "Sinusoid": theirs, f"{name}, shuffled": control}
        ),
        alt=f"Misses at offsets {maths.OFFSETS}: {name} from {ours[0]:.0%} to {ours[-1]:.0%}, "
        f"the sinusoid at most {theirs.max():.0%}, shuffled rows at least {control.min():.0%}.",
        caption=f"[measured] {name}'s matrix misses by **{ours[0]:.0%}** of the move at offset 1, "
        f"and **{ours[-1]:.0%}** at offset {maths.OFFSETS[-1]}. {conclusion}",
    )
    ui.try_this(
        {
            "Fit the first half, test the second": ui.here(scored="Far half"),
            "BERT's is the hardest to shift far": ui.here(model="BERT", scored=""),
        }
    )

    @ui.fold("How the fit is tested")
    def method() -> None:
        ui.prose(
            f"A {d_model} × {d_model} matrix can fit a few hundred rows perfectly whatever they "
            "hold, so only rows that it has not seen count. With every third row left out, it only "
            "has to fill gaps. With the second half left out, it must continue the table. The fit "
            "keeps the matrix's numbers small, so the sinusoid's miss is not exactly 0. Shuffled "
            "rows have no order to find, yet can miss by under 100%: a matrix can always move "
            "towards the middle of the table. The first and last rows are left out."
        )

    ui.show_source(maths.shift_tests, maths.misses, earlier=True)


ui.end_page()
