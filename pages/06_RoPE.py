import numpy as np

from pe_core import figures, rope, sinusoidal, stretching, ui
from pe_core.figures.lessons import rope as rotary
from pe_core.lessons import rope as scoring
from pe_core.ui import examples

QUERY, KEY = np.array([1, 2, 3, 4]), np.array([4, 3, 2, 1])
SCHEMES = {"Added sinusoid": scoring.added, "RoPE": scoring.rotary, "ALiBi": scoring.biased}
# The query's pairing, the key's, and what to learn.
PORTS = {
    "Interleaved": ("interleaved", "interleaved", "This is how the weights were trained."),
    "Half-split": ("half-split", "half-split", "Still relative, and wrong: nothing crashes."),
    "Half-split, converted": ("half-split", "half-split", "Reordering the columns is the cure."),
    "One of each": ("interleaved", "half-split", "Now the score is not even relative."),
}
METHODS = {
    "Linear": ("linear", "slows every hand alike, so neighbours get harder to tell apart"),
    "Dynamic NTK": ("dynamic-ntk", "raises the base, so the slower a hand, the more it slows"),
    "YaRN": ("yarn", "keeps hands that turned 32 times in training, and slows the others"),
    "Llama 3": ("llama3", "keeps hands that turned 4 times in training, and slows the others"),
}

ui.start_page("What if we turn instead of add?")


@ui.scene("Pairs turn")
def turning() -> None:
    pos, offset, base = ui.controls("pos", "offset", "base")
    query, key = scoring.unit_pairs(4, seed=examples.seed(shown=False))
    ui.prose(
        "RoPE adds nothing: it turns each pair of a query's or a key's columns by position × "
        "speed. Drag the position, and both hands turn together."
    )
    angle, between, parts = scoring.pair_by_pair(
        rope.rotate(query, pos, base=base), rope.rotate(key, pos + offset, base=base)
    )
    names = [f"pair {pair}" for pair in range(len(parts))]
    left, right = ui.columns(2)
    with left:
        ui.chart(
            figures.clocks(
                angle,
                [
                    f"{name}: {turn:.0f}°"
                    for name, turn in zip(names, np.degrees(abs(between)), strict=True)
                ],
                then=angle + between,
                per_row=2,
                title=f"Query at {pos:,} (solid), key at {pos + offset:,} (dashed)",
            ),
            alt=f"Four dials. The key's hands are {between.round(2).tolist()} radians on.",
        )
    with right:
        labelled: figures.Trace = {
            "texttemplate": "%{y:.3f}",
            "textposition": "outside",
            "cliponaxis": False,
        }
        ui.chart(
            figures.curves(
                figures.bars(names, parts, **labelled),
                figures.bars(["score"], parts.sum(), series=2, **labelled),
                x_title="",
                y_title="dot product",
                y_range=(-4, 4),
                title="Each pair adds the cosine of its angle",
            ),
            alt=f"The pairs add {parts.round(2).tolist()} to the score.",
        )
    ui.caption(
        f"[identity] At offset {offset:,} the score is **{parts.sum():z.3f}**, at every position. "
        "A dot product sees only the angle between two hands (here, all of length 1)."
    )
    ui.try_this(
        {
            "The same score at one million": ui.link(pos=10**6),
            "Unlike the sinusoid, left differs from right": ui.link(offset=-10),
        }
    )
    ui.quiz(
        "What did RoPE change?",
        {
            "It made the shift identity exact": "That was exact in 2017: see the Rotation lesson.",
            "The score sees position only as an offset": "The rotation was always there. RoPE "
            "applies it after the weights, to the very vectors that are multiplied.",
            "It learns its angles": "The speeds are the sinusoid's. Nothing is learned.",
        },
        answer="The score sees position only as an offset",
    )
    ui.show_source(rope.rotate, scoring.pair_by_pair)


@ui.scene("Shift both words")
def shift() -> None:
    by = ui.slider("shift", "Shift both words by", range(121), 0)
    apart = ui.slider("apart", "Words apart", range(21), 3)
    ui.prose(
        "The query is [1, 2, 3, 4] and the key is [4, 3, 2, 1]. Put more text in front of both: "
        "should their score change?"
    )
    shifts = np.arange(121)
    scores = {
        name: rule(QUERY, KEY, 2 + apart + shifts, 2 + shifts) for name, rule in SCHEMES.items()
    }
    traces = []
    for series, (name, curve) in enumerate(scores.items()):
        traces += [
            figures.line(shifts, curve, name, series=series),
            figures.dots(by, curve[by], series=series, size=14),
        ]
    left, right = ui.columns([3, 2], center=True)
    with left:
        ui.chart(
            figures.curves(
                *traces,
                x_title="shift",
                y_title="score",
                x_range=(-3, 123),
                y_range=(-3, 38),
                title=f"Query at {2 + apart + by}, key at {2 + by}",
            ),
            alt="The added sinusoid's score wobbles with the shift. RoPE's and ALiBi's are flat.",
        )
    with right:
        ui.table(
            ["Score", "Unshifted", f"Shifted by {by}", "Change"],
            [
                (name, f"{curve[0]:z.4f}", f"{curve[by]:z.4f}", f"{curve[by] - curve[0]:+z.4f}")
                for name, curve in scores.items()
            ],
            label="Scores before and after the shift",
        )
    wobbly = scores["Added sinusoid"]
    ui.caption(
        f"[measured] With the sinusoid added, the same two words score from **{wobbly.min():.1f}** "
        f"to **{wobbly.max():.1f}**. [identity] Under RoPE and ALiBi the score cannot move."
    )
    ui.try_this(
        {
            "Shift both by 100": ui.link(shift=100),
            "The terms that move": ui.link("Adding_to_words", scene="four_terms"),
        }
    )
    ui.quiz(
        "PE(p) · PE(p + k) depends only on k. So why does the added score move?",
        {
            "Rounding": "Rounding is in the fifteenth decimal place.",
            "Each word also meets the other's position": "Query · PE(key's position) and "
            "PE(query's position) · key each depend on one absolute position.",
            "The rows get longer": "Every row of the encoding has the same length.",
        },
        answer="Each word also meets the other's position",
    )
    ui.show_source(*SCHEMES.values())


@ui.scene("Does it decay?")
def decay() -> None:
    kind = ui.choice("vectors", "Query and key", ["Equal", "At right angles", "Random"])
    d_head = ui.slider("d_head", "Head width", (2, 4, 8, 16, 32, 64, 128, 256), 64, step=2)
    (base,), seed = ui.controls("base"), examples.seed(shown=False)
    ui.prose(
        "RoPE is often said to make scores fade with distance. Turning pulls some hands apart and "
        "brings others together, so it depends on the vectors."
    )
    n_pairs = d_head // 2
    along, across = np.tile([1, 0], n_pairs), np.tile([0, 1], n_pairs)
    query, key = along, along if kind == "Equal" else across
    if kind == "Random":
        query, key = scoring.unit_pairs(n_pairs, seed=seed)
    distances = np.arange(129)
    scores = scoring.rotary(query, key, distances, 0, base=base) / n_pairs
    ui.chart(
        figures.curves(
            figures.line(distances, scores),
            figures.dots(distances[:3], scores[:3], series=1),
            x_title="tokens from the key on to the query",
            y_title="score per pair",
            y_range=(-1.1, 1.1),
        ),
        alt=f"The score against distance, between {scores.min():z.2f} and {scores.max():z.2f}.",
        caption="[measured] At distances 0, 1 and 2 the score is "
        + ", ".join(f"**{score:z.3f}**" for score in scores[:3])
        + f". Up to {distances[-1]}, it is highest at distance **{scores.argmax()}**.",
    )
    ui.try_this(
        {
            "A score that rises at first": ui.link(vectors="At right angles", d_head=2),
            "Unrelated vectors have nothing to lose": ui.link(vectors="Random"),
        }
    )
    ui.show_source(scoring.rotary)


@ui.scene("Two pairings")
def pairings() -> None:
    port = ui.choice("pairing", "Run with", list(PORTS))
    query, key = scoring.unit_pairs(4, seed=examples.seed())
    ui.prose(
        "The paper pairs neighbouring columns; Llama in `transformers` pairs the two halves. "
        "Take weights meant for the first, and run them with the other."
    )
    for_query, for_key, lesson = PORTS[port]
    positions, columns = np.arange(24), np.arange(len(query))
    meant = scoring.rotary(query, key, positions[:, None], positions)
    if port == "Half-split, converted":
        columns = scoring.to_half_split(columns)
    scores = scoring.rotary(
        query[columns], key[columns], positions[:, None], positions, pairings=(for_query, for_key)
    )
    error, drift = abs(scores - meant).max().round(9), scoring.drift(scores)
    left, right = ui.columns(2)
    with left:
        ui.chart(
            rotary.pairings(for_query, for_key, columns),
            alt=f"Eight columns. The query's pairs are {for_query} and the key's {for_key}.",
            height=0.8,
        )
    with right:
        ui.chart(
            figures.heatmap(
                scores,
                x_title="key's position",
                y_title="query's position",
                limit=4,
                square=True,
                title="Relative scores keep each diagonal one colour",
            ),
            alt=f"Scores at 24 by 24 positions. Along a diagonal they change by up to {drift:.2f}.",
        )
    ui.caption(
        f"[measured] Scores are off by up to **{error:.2f}**, and shifting both words by one "
        f"moves them by up to **{drift:.2f}**. {lesson}"
    )
    ui.try_this(
        {
            "The silent bug": ui.link(pairing="Half-split"),
            "The cure": ui.link(pairing="Half-split, converted"),
            "Query one way, key the other": ui.link(pairing="One of each"),
        }
    )
    ui.show_source(rope.columns, scoring.to_half_split)


@ui.scene("Stretching")
def stretch() -> None:
    name = ui.choice("method", "Method", list(METHODS))
    factor = ui.slider(
        "factor", "Times longer", (1, 1.5, 2, 3, 4, 6, 8, 12, 16, 24, 32), 8, step=None
    )
    trained = ui.slider("trained", "Trained length", [2**power for power in range(8, 16)], 4096)
    (base,) = ui.controls("base")
    ui.prose(
        "A hand above the line never finished a turn in training, so a longer text takes it to "
        "angles that the model has not seen. The remedy is to slow it down."
    )
    d_head = 128
    speeds, before = (
        sinusoidal.frequencies(d_head, base=base),
        sinusoidal.wavelengths(d_head, base=base),
    )
    slowings = {
        label: speeds
        / stretching.frequencies(method, d_head, factor=factor, trained_length=trained, base=base)
        for label, (method, _) in METHODS.items()
    }
    slowing, (method, rule) = slowings[name], METHODS[name]
    series, kept = list(METHODS).index(name), np.isclose(slowing, 1, rtol=0, atol=1e-12).sum()
    gain = stretching.gain(method, factor=factor)
    left, right = ui.columns(2)
    with left:
        ui.chart(
            rotary.stretched_ladder(
                before, before * slowing, series=series, trained_length=trained, most=32
            ),
            alt=f"{name} slows pair 0 by {slowing[0]:.3g} and the last by {slowing[-1]:.3g}.",
            height=0.95,
        )
    with right:
        ui.chart(
            rotary.slowings(slowings, name, factor=factor),
            alt=f"How much each of four methods slows each pair, from 1 to {factor} times.",
            height=0.95,
        )
    rule = rule if factor > 1 else "has nothing to do"
    ui.caption(
        f"[identity] To reach {factor * trained:,.0f} tokens, {name} {rule}: **{kept} of "
        f"{len(slowing)}** keep their speed."
        + f" It also multiplies queries and keys by {gain:.2f}."
        * (gain > 1)
    )
    ui.try_this(
        {
            "YaRN spares the fast hands": ui.link(method="YaRN"),
            "Llama 3.1's settings": ui.link(method="Llama 3", trained=8192, base=500_000),
        }
    )
    ui.exercise(
        "A model trained on 4,096 tokens is stretched linearly to 16,384. Position 10,000 gets "
        "the angles of which old position?",
        answer=round(10_000 * stretching.linear(2, factor=4)[0]),
        why="Every hand runs at a quarter of its speed, so four tokens fit where one did.",
        mistakes={40_000: "The hands slow down.", 10_000 % 4096: "Positions shrink, not wrap."},
    )
    ui.show_source(stretching.linear, stretching.dynamic_ntk, stretching.yarn, stretching.llama3)


ui.end_page()
