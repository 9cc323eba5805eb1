import numpy as np

from pe_core import figures, sinusoidal, ui
from pe_core.analysis import comparison, consecutive

ui.start_page("How alike are two positions?")
d_model, base = ui.controls("d_model", "base")
n_pairs = d_model // 2


def between(offset: int, measure: str) -> float:
    return comparison.at_offset(offset, d_model, measure, base=base)


@ui.scene("Every pair of positions")
def matrix() -> None:
    (n_pos,) = ui.controls("n_pos")
    measure = ui.choice("measure", "Measure", comparison.MEASURES)
    ui.prose(
        "Attention compares vectors by their dot product. Here is every position's row compared "
        "with every other's."
    )
    curve = comparison.measure(consecutive.similarity(n_pos, d_model, base=base), d_model, measure)
    least, most = comparison.extremes(d_model, measure)
    corner = curve[: figures.MAX_SIDE]
    left, right = ui.columns([2, 3])
    with left:
        ui.chart(
            figures.heatmap(
                comparison.matrix(corner),
                x_title="other position",
                y_title="position",
                limit=most,
                signed=least < 0,
                square=True,
                title=f"The first {len(corner)} positions",
            ),
            alt=f"The {measure} of {len(corner)} positions with each other; the main diagonal "
            f"is {curve[0]:.3g}.",
            caption="[identity] Each diagonal is one colour: only the offset matters.",
        )
    with right:
        ui.chart(
            figures.curves(
                figures.line(np.arange(n_pos), curve),
                x_title="offset",
                y_title=measure,
                y_range=(least, 1.05 * most),
                title="So one curve holds it all",
            ),
            alt=f"The {measure} by offset, from {curve[0]:.3g} to {curve[-1]:.3g}.",
            caption=f"[measured] The {measure} is **{curve[1]:z.3f}** for neighbours and "
            f"**{curve[-1]:z.3f}** at offset {n_pos - 1:,}.",
        )
    ui.try_this(
        {
            "Further is not always less alike": ui.link(d_model=8, measure="cosine"),
            "Neighbours at base 100…": ui.link(base=100, measure="distance"),
            "…are closer at a million, not sharper": ui.link(base=10**6, measure="distance"),
        }
    )
    ui.exercise(
        f"At d_model {d_model}, what is the dot product of position 1,000 with itself?",
        answer=n_pairs,
        why="Each pair adds sin² + cos² = 1, at any position.",
        mistakes={d_model: "Each pair adds 1, not each column."}
        | ({1: "That is the cosine."} if n_pairs > 1 else {}),
    )
    ui.show_source(sinusoidal.similarity, comparison.measure, consecutive.similarity)


@ui.scene("Pair by pair")
def pairs() -> None:
    (n_pos,) = ui.controls("n_pos")
    stops = range(1, max(n_pairs, 2) + 1, 1 + n_pairs // 128)
    count = min(ui.slider("pairs", "Pairs added", [*stops, n_pairs], 8, high=512), n_pairs)
    ui.prose(
        "Each pair adds one cosine: sin *a* sin *b* + cos *a* cos *b* = cos(*b* − *a*). "
        "They all agree at offset 0, then drift out of step."
    )
    offsets = np.arange(n_pos)
    newest, so_far = comparison.built_up(n_pos, count, d_model, base=base)
    whole = consecutive.similarity(n_pos, d_model, base=base)
    wavelength = sinusoidal.wavelengths(d_model, base=base)[count - 1]
    ui.chart(
        figures.curves(
            figures.line(offsets, newest, series=1),
            x_title="",
            y_title="cosine",
            y_range=(-1.1, 1.1),
            title=f"The newest: pair {count - 1}",
        ),
        alt=f"A cosine that repeats every {wavelength:,.1f} tokens.",
        height=0.3,
    )
    ui.chart(
        figures.curves(
            figures.line(offsets, so_far, f"first {count}"),
            figures.line(offsets, whole, f"all {n_pairs}", series=2),
            x_title="offset",
            y_title="sum of cosines",
            y_range=(-n_pairs, 1.05 * n_pairs),
            title="The sum so far",
        ),
        alt=f"The sum of {count} cosines, beside the sum of all {n_pairs}.",
        caption=f"[identity] With {count} of {n_pairs} added, the peak at offset 0 is {count}. "
        f"The newest cosine repeats every {wavelength:,.1f} tokens.",
        height=0.64,
    )
    ui.try_this({"One pair can hardly tell 0 from 44": ui.link(d_model=8, pairs=1)})
    ui.show_source(comparison.built_up)


@ui.scene("Two positions")
def compare() -> None:
    pos, offset = ui.controls("pos", "offset")
    there = pos + offset
    ui.prose("Multiply two rows column by column, and add up each pair's share.")
    ui.chart(
        figures.heatmap(
            sinusoidal.encode([pos, there], d_model, base=base),
            x_title="column",
            y_title="",
            y_labels=[f"{pos:,}", f"{there:,}"],
            title="The two rows",
        ),
        alt=f"The rows of positions {pos:,} and {there:,}.",
        height=0.32,
    )
    dot, cosine, distance = (between(offset, measure) for measure in comparison.MEASURES)
    ui.chart(
        figures.curves(
            figures.bars(np.arange(n_pairs), comparison.by_pair(offset, d_model, base=base)),
            x_title="pair",
            y_title="share",
            y_range=(-1.05, 1.05),
            title="What each pair adds: 1 when its hands agree",
        ),
        alt=f"{n_pairs} bars that add up to {dot:.3f}.",
        caption=f"[measured] Positions {pos:,} and {there:,}: dot product **{dot:z.6f}**, cosine "
        f"**{cosine:z.3f}**, distance **{distance:.3f}**. Neighbours are "
        f"{between(1, 'distance'):.3f} apart.",
        height=0.62,
    )
    ui.try_this(
        {
            "10 against 13…": ui.link(d_model=8, pos=10, offset=3),
            "…and against 7": ui.link(d_model=8, pos=10, offset=-3),
            "0 is closer to 6,283 than to 1": ui.link(d_model=8, pos=0, offset=6283),
        }
    )
    ui.quiz(
        "Can the dot product of two rows tell which of them comes first?",
        {
            "Yes, by its sign": "Try offsets 3 and −3: the dot products are equal.",
            "No": "It is a sum of cosines, and cos(−x) = cos(x). Direction has to come from "
            "the model's learned weights.",
        },
        answer="No",
    )
    ui.show_source(comparison.by_pair)


@ui.scene("Where it misbehaves")
def landmarks() -> None:
    limit = comparison.SEARCH_LIMIT
    ui.prose(
        "“Further means less alike” is only a trend. Here is every offset up to "
        f"{limit:,}, on a log scale."
    )
    dots = consecutive.similarity(limit + 1, d_model, base=base)
    cosines = comparison.measure(dots, d_model, "cosine")
    found = comparison.landmarks(dots)
    names = ("first rise", "first negative", "most confusable")
    rise, negative, twin = (f"none up to {limit:,}" if at is None else f"{at:,}" for at in found)
    ui.chart(
        figures.curves(
            figures.long_line(cosines),
            *(
                figures.dots(at, cosines[at], name, series=series, size=15)
                for series, (name, at) in enumerate(zip(names, found, strict=True), 1)
                if at is not None
            ),
            x_title="offset",
            y_title="cosine",
            x_range=(1, limit),
            y_range=(-1.05, 1.05),
            log="x",
        ),
        alt=f"Cosine by offset. First rise: {rise}. First negative: {negative}.",
        caption=f"[measured] First rise: **{rise}**. First negative: **{negative}**. Most "
        f"confusable beyond 1: **{twin}**, at distance "
        f"{between(found.most_confusable, 'distance'):.3f} "
        f"(neighbours: {between(1, 'distance'):.3f}).",
    )
    ui.try_this(
        {
            "A narrow model has far-off twins": ui.link(d_model=8),
            "Base 4,300 stays positive for longer…": ui.link(d_model=128, base=4300),
            "…than base 5,000": ui.link(d_model=128, base=5000),
        }
    )
    narrow = comparison.landmarks(consecutive.similarity(100, 8))
    ui.exercise(
        "At d_model 8 and base 10,000, at which offset does the dot product first go below 0?",
        answer=narrow.first_negative or 0,
        why="Each cosine can be negative, and there enough of them are at once.",
        mistakes={narrow.first_rise or 0: "That is where it first rises."},
    )

    @ui.fold("Why people care about the first negative offset")
    def men() -> None:
        ui.prose(
            "[published] [Men et al. (2024)](https://arxiv.org/abs/2405.14591) choose RoPE's base "
            "so that this curve stays positive across the context. It is a rule of thumb: "
            "Llama 2 runs base 10,000 to 4,096 tokens."
        )

    ui.show_source(comparison.landmarks)


ui.end_page()
