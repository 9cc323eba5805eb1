from pe_core import figures, sinusoidal, ui
from pe_core.analysis import comparison, consecutive, hands
from pe_core.figures.canvas import number
from pe_core.figures.digits import rounded
from pe_core.lessons.similarity import maths, pictures

MEASURES = {"dot product": "Dot product", "cosine": "Cosine", "distance": "Distance"}

ui.start_page("How alike are two positions?")
d_model, base = ui.controls("d_model", "base")
n_pairs = d_model // 2


def between(offset: int, measure: str) -> float:
    return comparison.at_offset(offset, d_model, measure, base=base)


@ui.scene("Every two positions")
def matrix() -> None:
    (n_pos,), pos = ui.controls("n_pos"), ui.shared("pos", shown=False)
    measure = ui.choice("measure", "Measure", MEASURES)
    ui.prose(
        "Each position has a row of numbers, and a model compares two rows by their dot product. "
        "Here every row is compared with every other: drag "
        f"{ui.tint('the marked position', 0)}, and watch its curve."
    )
    curve = maths.by_offset(n_pos, d_model, measure, base=base)
    shown, near = figures.window(pos, n_pos), figures.window(pos, min(n_pos, figures.MAX_SIDE))
    ui.offer_table(maths.export(curve[: len(near)], d_model, measure, base=base))
    left, right = ui.columns([2, 3])
    left.chart(
        pictures.matrix(curve[: len(near)], near, pos, d_model, measure),
        alt=f"The {measure} of {len(near)} positions with each other; the main diagonal "
        f"is {rounded(curve[0])}.",
        caption="[identity] Each diagonal has one colour: only the gap between two positions, "
        "their offset, matters.",
    )
    right.chart(
        pictures.one_row(curve, shown, pos, measure),
        alt=f"The {measure} of position {pos:,} with positions {shown.start:,} to {shown[-1]:,}.",
        caption=f"[identity] The curve slides, and keeps its shape. Neighbours always have "
        f"{measure} **{rounded(curve[1])}**.",
    )
    ui.try_this(
        {
            "Further is not always less alike": ui.here(
                d_model=8, base=10_000, measure="cosine", n_pos=""
            ),
            "Distances at base 100": ui.here(base=100, measure="distance"),
            "Distances at base one million": ui.here(base=10**6, measure="distance"),
        }
    )
    ui.exercise(
        "At d_model 100, what is the dot product of position 1,000 with itself?",
        answer=round(comparison.at_offset(0, 100, "dot product")),
        why="Each of the 50 pairs adds sin² + cos² = 1, at any position.",
        mistakes={100: "Each pair adds 1, not each column.", 1: "That is the cosine."},
    )
    ui.show_source(consecutive.similarity, comparison.measure)


@ui.scene("Two positions")
def compare() -> None:
    pos, offset = ui.controls("pos", "offset")
    ui.prose(
        "In a dot product, each pair adds **1** if its two clock hands agree, and **−1** if they "
        f"point opposite ways. Turn {ui.tint('one hand', 0)}, then {ui.tint('the other', 1)}. "
        "The **cosine** of two rows is the average of what their pairs add."
    )
    speeds, pairs = sinusoidal.frequencies(d_model, base=base), hands.spread(d_model, 4)
    adds = comparison.by_pair(offset, d_model, base=base)
    dot, cosine, distance = (between(offset, measure) for measure in MEASURES)
    left, right = ui.columns(2)
    left.chart(
        pictures.agreement(pairs, speeds, adds, pos, offset),
        alt=f"Pairs {pairs.tolist()} add {adds[pairs].round(2).tolist()}.",
        height=0.85,
    )
    right.chart(
        pictures.every_pair(adds, pairs),
        alt=f"{n_pairs} bars that add up to {rounded(dot)}.",
        height=0.85,
    )
    ui.caption(
        f"[identity] The bars add up to the dot product: **{rounded(dot)}** out of {n_pairs}. "
        f"Positions {pos:,} and {rounded(pos + offset)} have cosine **{number(cosine, 3)}** and "
        f"distance **{rounded(distance)}**. Any two neighbours have cosine "
        f"{number(between(1, 'cosine'), 3)}."
    )
    ui.try_this(
        {
            "The opposite offset": ui.here(offset=-offset),
            "0 is closer to 6,283 than to 1": ui.here(d_model=8, base=10_000, pos=0, offset=6283),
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
    ui.show_source(comparison.by_pair, sinusoidal.similarity)


@ui.scene("Pair by pair")
def pairs() -> None:
    reach = ui.shared("n_pos", most=512) // 2
    n_added = ui.slider("pairs", "Pairs added", range(1, 513), 8, most=n_pairs, play=True)
    offset = ui.shared("offset", least=-reach, most=reach, shown=False)
    ui.prose(
        "As the offset grows, each pair adds a wave. All the waves have a peak at offset 0. "
        "Further out they disagree. Add them one at a time, and see which peak stays."
    )
    waves = maths.built_up(reach, n_added, d_model, base=base)
    there = waves.average_at(offset)
    left, right = ui.columns(2)
    left.chart(
        pictures.stack(waves, n_added, offset),
        alt=f"The waves of pairs {waves.pairs.tolist()}, each with a peak at offset 0.",
    )
    right.chart(
        pictures.average(waves, n_added, offset),
        alt=f"The average of {n_added} waves is 1 at offset 0, and {there:z.2f} at {offset}.",
    )
    ui.caption(
        f"[measured] With {n_added} of {n_pairs} pairs, the average is **1** at offset 0 and "
        f"**{number(there, 2)}** at offset {rounded(offset)}. The average of all the pairs is the "
        "cosine between two rows."
    )
    ui.try_this(
        {
            "One pair confuses 0 with 44": ui.here(pairs=1, offset=44, n_pos=128),
            "All the pairs": ui.here(pairs=n_pairs),
        }
    )
    ui.show_source(comparison.by_pair, maths.built_up)


@ui.scene("Far apart", deeper=True)
def landmarks() -> None:
    limit = comparison.SEARCH_LIMIT
    gap = ui.slider("gap", "Offset", (1, limit), 100, shown=False)
    ui.prose(
        "“Further means less alike” is true only on average. Here is every offset up to "
        f"{limit:,}, on a log scale. Drag {ui.tint('the dot', 1)} along it."
    )
    cosines = maths.by_offset(limit + 1, d_model, "cosine", base=base)
    found = comparison.landmarks(cosines)
    rise, negative = (
        f"{never} in this picture" if at is None else f"first {does} at **offset {at:,}**"
        for at, does, never in [
            (found.first_rise, "rises", "never rises"),
            (found.first_negative, "goes below 0", "never goes below 0"),
        ]
    )
    ui.chart(
        pictures.far(cosines, found, gap),
        alt=f"Cosine by offset. It {rise}, and {negative}.".replace("*", ""),
        caption=f"[measured] At offset {gap:,} the cosine is **{number(cosines[gap], 2)}**. The "
        f"curve {rise}, and {negative}. "
        f"Past offset 1, it is highest at **offset {found.most_confusable:,}**.",
    )
    ui.try_this(
        {
            "With 8 columns, far rows look alike": ui.here(d_model=8, base=10_000),
            "Base 4,300 stays above 0 for longer…": ui.here(d_model=128, base=4300),
            "…than base 5,000": ui.here(d_model=128, base=5000),
        }
    )
    ui.exercise(
        "At d_model 2 the dot product is cos(offset). At which whole offset does it first rise?",
        answer=comparison.landmarks(consecutive.similarity(10, 2)).first_rise or 0,
        why="The cosine falls until π, about 3.14. So it is lowest at offset 3, and higher at 4.",
        mistakes={2: "That is where it first goes below 0.", 3: "That is its lowest point."},
    )

    @ui.fold("Why people care where it goes below 0")
    def men() -> None:
        ui.prose(
            "[published] [Men et al. (2024)](https://arxiv.org/abs/2405.14591) choose RoPE's base "
            "so that this curve stays above 0 for the whole context. It is only a guide: "
            "Llama 2 uses base 10,000 for 4,096 tokens."
        )

    ui.show_source(comparison.landmarks)


ui.end_page()
