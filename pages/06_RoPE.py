from pe_core import rope, stretching, ui
from pe_core.lessons.rope import maths, pictures
from pe_core.ui import examples

ui.start_page("What if we turn instead of add?")


@ui.scene("Pairs turn")
def turning() -> None:
    pos, offset, base = ui.controls("pos", "offset", "base")
    query, key = maths.unit_pairs(4, seed=examples.seed(shown=False))
    ui.prose(
        f"To decide how much one word looks at another, attention multiplies the first one's "
        f"{ui.tint('query', 0)} by the other's {ui.tint('key', 1)}: two lists of numbers. RoPE "
        "reads each pair of them as a clock hand, and turns it by the word's position. "
        "Drag a solid hand."
    )
    between, parts = maths.pair_by_pair(
        rope.rotate(query, pos, base=base), rope.rotate(key, pos + offset, base=base)
    )
    left, right = ui.columns(2)
    left.chart(
        pictures.turning(query, key, between, pos=pos, offset=offset, base=base),
        alt=f"Four dials. The key's hands are {between.round(2).tolist()} radians on.",
    )
    right.chart(
        pictures.score_parts(parts),
        alt=f"The pairs add {parts.round(2).tolist()} to the score.",
    )
    ui.caption(
        f"[identity] At offset {offset:,} the score is **{parts.sum():z.2f}**, at every position. "
        "Both hands turn together, so the angle between them stays the same."
    )
    other_side = -offset or -10
    ui.try_this(
        {
            "The same score at one million": ui.here(pos=10**6),
            "Left is not the same as right": ui.here(offset=other_side),
        }
    )
    ui.quiz(
        "The sinusoid of 2017 has these clock hands too. What was already true of it?",
        {
            "A shift turns each hand by an exact angle": "That was exact in 2017. What RoPE adds "
            "is to turn the query and the key themselves, just before they are multiplied.",
            "A score sees position only as an offset": "That is new in RoPE. The next scene shows "
            "that it fails when the sinusoid is added to the words.",
            "The speeds of the hands are learned": "In both, a formula sets the speeds.",
        },
        answer="A shift turns each hand by an exact angle",
    )
    ui.show_source(rope.rotate, maths.pair_by_pair)


@ui.scene("Shift both words")
def shift() -> None:
    shifts = range(121)
    by = ui.slider("shift", "Shift both words by", shifts, 0, play=True)
    apart = ui.slider("apart", "Words apart", range(21), 3)
    ui.prose(
        f"One word's query is {maths.QUERY.tolist()} and another's key is {maths.KEY.tolist()}. "
        "Put more text in front of both words: should their score change?"
    )
    added, turned, biased = maths.shifted(shifts, apart)
    scores = {"Added sinusoid": added, "RoPE": turned, "ALiBi": biased}
    left, right = ui.columns([3, 2], center=True)
    left.chart(
        pictures.shifted(shifts, scores, at=by, apart=apart),
        alt="The added sinusoid's score goes up and down. RoPE's and ALiBi's are flat.",
    )
    with right:
        ui.table(
            ["Score", "At first", f"Shifted by {by}", "Change"],
            [
                (name, f"{curve[0]:z.2f}", f"{curve[by]:z.2f}", f"{curve[by] - curve[0]:+z.2f}")
                for name, curve in scores.items()
            ],
            label="Scores before and after the shift",
        )
    ui.caption(
        f"[measured] With the sinusoid added, the same two words score from **{added.min():.1f}** "
        f"to **{added.max():.1f}**. [identity] With RoPE the score cannot move, nor with ALiBi, "
        "which only subtracts a penalty for distance."
    )
    ui.try_this(
        {
            "Shift both by 100": ui.here(shift=100),
            "The terms that move": ui.here("Adding_to_words", scene="four_terms"),
        }
    )
    ui.quiz(
        "The dot product of two sinusoid rows depends only on their offset. So why does the added "
        "score move?",
        {
            "Rounding": "Rounding is in the fifteenth decimal place.",
            "Each word also meets the other's position": "The query is multiplied by the key's row "
            "of the sinusoid, and the key by the query's. Each depends on one absolute position.",
            "The rows get longer": "Every row of the encoding has the same length.",
        },
        answer="Each word also meets the other's position",
    )
    ui.show_source(maths.added, maths.rotary, maths.biased)


@ui.scene("The equation")
def equation() -> None:
    pos, offset = ui.controls("pos", "offset")
    alpha, beta, theta = maths.ALPHA, maths.BETA, maths.THETA
    ui.prose(
        f"Take one pair, which turns θ = {theta}° for each token. The {ui.tint('query', 0)} "
        f"starts at the angle α and has position m. The {ui.tint('key', 1)} starts at β and has "
        "position n. Drag either hand."
    )
    between, score = beta - alpha + offset * theta, maths.one_pair(pos, pos + offset)
    query, key, gap = (rf"\htmlClass{{pe-tint pe-series-{series}}}" for series in range(3))
    left, right = ui.columns(2, center=True)
    left.chart(
        pictures.one_pair(pos, offset),
        alt=f"One dial. The key's hand is {between:,} degrees on from the query's.",
    )
    with right:
        ui.formula(
            r"\begin{aligned}"
            rf"\text{{query}} &= {query}{{\alpha + m\theta}} \\"
            rf"\text{{key}} &= {key}{{\beta + n\theta}} \\[1ex]"
            rf"\text{{angle}} &= {key}{{(\beta + n\theta)}} - {query}{{(\alpha + m\theta)}} \\"
            r"&= \underbrace{(\beta - \alpha)}_{\text{the words}}"
            r" + \underbrace{(n - m)}_{\text{the offset}}\,\theta \\"
            rf"&= {beta - alpha}^\circ {offset:+} \times {theta}^\circ = {gap}{{{between}^\circ}}"
            rf"\\[1ex] \text{{score}} &= |q|\,|k| \cos({gap}{{\text{{angle}}}}) = {score:z.2f}"
            r"\end{aligned}"
        )
    ui.caption(
        f"[identity] The positions m = {pos:,} and n = {pos + offset:,} appear only as "
        f"**n − m = {offset:,}**. Turning does not change the lengths |q| and |k|, here 1. A head "
        "adds up one such score for each pair."
    )
    ui.try_this(
        {
            "Before any turn": ui.here(pos=0, offset=0),
            "The offset at which these two match best": ui.here(offset=(alpha - beta) // theta),
        }
    )
    ui.prose(
        "**Why are the values not turned?** A value is what a word hands on once the scores are "
        "known. It meets no other turned vector, so its turn would not cancel: the output would "
        "depend on the absolute position. [published] RoPE is from "
        "[Su et al. 2021](https://arxiv.org/abs/2104.09864)."
    )
    ui.show_source(maths.one_pair)


@ui.scene("Stretching")
def stretch() -> None:
    methods = {method.in_link: method.label for method in stretching.METHODS.values()}
    method = maths.METHOD_IN_LINK[ui.choice("method", "Method", methods)]
    factor = ui.slider("factor", "Factor", maths.FACTORS, 8, high=128, step=None)
    trained = ui.slider("trained", "Trained length", maths.LENGTHS, 4096)
    (base,) = ui.controls("base")
    model = {"trained_length": trained, "base": base}
    ui.offer_table(maths.export(method, factor, **model))
    ui.prose(
        "Where the grey line is above the dashed one, a hand never finished a turn in training. A "
        "longer text takes it to new angles, unless we slow it down. That is called stretching."
    )
    slowings = {each: maths.slowing(each, factor, **model) for each in stretching.METHODS}
    name, slowing = stretching.METHODS[method].label, slowings[method]
    left, right = ui.columns(2)
    left.chart(
        pictures.stretched_ladder(method, factor, **model),
        alt=f"{name} slows pair 0 by {slowing[0]:.3g} and the last by {slowing[-1]:.3g}.",
        height=0.95,
    )
    right.chart(
        pictures.slowings(slowings, method),
        alt=f"How much each of four methods slows each pair, at factor {factor}.",
        height=0.95,
    )
    rule = {
        "linear": "slows every hand alike, so neighbours get harder to tell apart",
        "dynamic-ntk": f"raises the base as the text grows, here to {factor * trained:,.0f} tokens",
        "yarn": "keeps hands that turned 32 times or more in training, and multiplies queries "
        f"and keys by {stretching.gain(method, factor=factor):.2f}",
        "llama3": "keeps hands that turned 4 times or more in training",
    }[method]
    last = f", and the last is **{slowing[-1]:.3g}** times slower" if slowing[-1] > 1.005 else ""
    ui.caption(
        f"[identity] With `factor: {factor:g}` in a model's settings, {name} "
        f"{rule if factor > 1 else 'has nothing to do at this length'}. "
        f"It slows **{maths.n_slowed(slowing)} of {len(slowing)}** hands{last}."
    )
    ui.try_this(
        {
            "YaRN keeps the fast hands": ui.here(method="YaRN", factor=8),
            "Dynamic NTK goes far past its factor": ui.here(method="Dynamic NTK", factor=8),
            "Llama 3.1's settings": ui.here(method="Llama 3", factor=8, trained=8192, base=500_000),
        }
    )
    ui.prose(
        "[published] The factor does not set a model's length. Llama 3.1 has factor 8 and a "
        "trained length of 8,192, and was then trained further, to read 131,072 tokens."
        if method == "llama3"
        else "[published] [Peng et al. 2023](https://arxiv.org/abs/2309.00071) introduce YaRN, "
        "and compare it with the linear and NTK methods."
    )
    ui.exercise(
        "A model trained on 4,096 tokens is stretched linearly to 16,384. Position 10,000 gets "
        "the angles of which old position?",
        answer=round(10_000 * stretching.linear(2, factor=4)[0]),
        why="Every hand runs at a quarter of its speed, so four tokens fit where one did.",
        mistakes={40_000: "The hands slow down.", 1808: "Positions shrink. They do not wrap."},
    )
    ui.show_source(stretching.linear, stretching.dynamic_ntk, stretching.yarn, stretching.llama3)


@ui.scene("Two pairings", deeper=True)
def pairings() -> None:
    labels = {name: port.label for name, port in maths.PORTS.items()}
    chosen = ui.choice("pairing", "Run with", labels)
    query, key = maths.unit_pairs(4, seed=examples.seed())
    ui.prose(
        "Which two columns make one hand? This model was trained with neighbours (interleaved), "
        "but some code pairs the two halves (half-split). Each hand should have one colour."
    )
    positions, distances = range(6), range(21)
    meant = maths.PORTS["Interleaved"].scores(query, key, positions, distances)[0]
    scores = maths.PORTS[chosen].scores(query, key, positions, distances)
    error, drift = maths.error_and_drift(scores, meant)
    verdict = {
        "Interleaved": "The hands get the pairs that they were trained with: **no error**.",
        "Half-split": f"Scores are wrong by up to **{error:.2f}**. They still depend on distance "
        "alone and nothing crashes, so this bug is easy to miss.",
        "Half-split, converted": "Reorder the columns, and half-split finds the right pairs: "
        "**no error**.",
        "One of each": f"Scores are wrong by up to **{error:.2f}**, and now they change with "
        f"position too, by up to **{drift:.2f}**.",
    }[chosen]
    left, right = ui.columns(2)
    left.chart(
        pictures.wirings(maths.PORTS.values(), maths.PORTS[chosen], len(query)),
        alt="Eight columns wired to four hands, in four ways. Interleaved and reordered give "
        "each hand one trained pair. The other two mix the pairs.",
    )
    right.chart(
        pictures.ported_scores(distances, scores, meant),
        alt=f"The score by distance, as trained and as run. They differ by up to {error:.2f}.",
    )
    ui.caption(f"[measured] {verdict}")
    ui.try_this(
        {
            "The silent bug": ui.here(pairing="Half-split"),
            "The cure": ui.here(pairing="Half-split, converted"),
            "Query one way, key the other": ui.here(pairing="One of each"),
        }
    )
    ui.show_source(rope.columns, maths.to_half_split)


@ui.scene("Does it fade?", deeper=True)
def decay() -> None:
    kind = ui.choice("vectors", "Query and key", ["Equal", "At right angles", "Random"])
    d_head = ui.slider("d_head", "Head width", (2, 4, 8, 16, 32, 64, 128, 256), 64, step=2)
    (base,), seed = ui.controls("base"), examples.seed(shown=kind == "Random")
    distances = range(129)
    distance = ui.slider("distance", "Distance", distances, 2, shown=False)
    ui.prose(
        "People often say that RoPE makes scores fade with distance. Turning pulls some hands "
        "apart and brings others together, so it depends on the query and the key."
    )
    if kind == "Random":
        query, key = maths.unit_pairs(d_head // 2, seed=seed)
    else:
        query, key = maths.aligned_pairs(d_head // 2, at_right_angles=kind == "At right angles")
    scores = maths.by_distance(query, key, distances, base=base)
    ui.chart(
        pictures.by_distance(distances, scores, at=distance),
        alt=f"The score against distance, between {scores.min():z.2f} and {scores.max():z.2f}.",
        caption=f"[measured] The score per pair starts at {scores[0]:z.2f}, and at distance "
        f"{distance} it is **{scores[distance]:z.2f}**. "
        f"Here it is highest at distance **{scores.argmax()}**.",
    )
    ui.try_this(
        {
            "A score that rises at first": ui.here(
                vectors="At right angles", d_head=2, distance=""
            ),
            "Unrelated vectors start near 0": ui.here(vectors="Random", d_head=64, seed=""),
        }
    )
    ui.show_source(maths.rotary)


ui.end_page()
