import numpy as np

from pe_core import figures, sinusoidal, ui
from pe_core.analysis import anatomy, hands, words
from pe_core.arguments import Array
from pe_core.figures import sentences
from pe_core.figures.lessons import longer_than_training as pictures
from pe_core.lab import measure, results
from pe_core.lessons import adding_to_words as adding
from pe_core.ui import examples

SENTENCE = "the cat sat on the mat"
SCALES = (
    *(0.01, 0.015, 0.02, 0.03, 0.05, 0.07, 0.1, 0.15, 0.2, 0.3, 0.5, 0.7),
    *(1, 1.5, 2, 3, 5, 7, 10),
)

ui.start_page("What does adding do to a word?")


def word_scale() -> float:
    """The standard deviation of the numbers in a word's vector."""
    return ui.slider("scale", "Word scale", SCALES, 1, step=None)


@ui.scene("One vector")
def one_vector() -> None:
    sentence = examples.words("sentence", SENTENCE)
    scale, (d_model,), seed = word_scale(), ui.controls("d_model"), examples.seed(shown=False)
    ui.prose(
        "Before the first layer, each word's vector is added to its position's row. "
        "It happens once: no later layer is told the position again."
    )
    embeddings = words.vectors(sentence, d_model, seed=seed)
    encoding = sinusoidal.encode(np.arange(len(sentence)), d_model)
    positions = [str(pos) for pos in range(len(sentence))]
    parts = [
        ("Random words", scale * embeddings, sentence),
        ("+ positions", encoding, positions),
        ("= the input", adding.inputs(embeddings, encoding, scale), sentence),
    ]
    shown = min(d_model, 32)
    for side, (title, values, names) in zip(ui.columns(3), parts, strict=True):
        with side:
            ui.chart(
                sentences.rows(values[:, :shown], names, title=title, limit=2),
                alt=f"{title}: {len(sentence)} rows of length about "
                f"{adding.typical_length(values):.3g}.",
                height=0.85,
            )
    ui.caption(
        f"[measured] A word here has length about **{adding.typical_length(parts[0][1]):.3g}** and "
        f"a position **{hands.row_length(d_model):.3g}**. A repeated word repeats its row in the "
        "first picture, but not in the last."
        + f" These are the first {shown} columns of {d_model}."
        * (shown < d_model)
    )
    ui.try_this(
        {
            "One word, six vectors": ui.link(sentence="no no no no no no", scale=0.5),
            "The words vanish": ui.link(scale=0.02),
            "The positions vanish": ui.link(scale=10),
        }
    )
    ui.exercise(
        "Every value of the encoding is between −1 and 1. How long is a row at d_model 512?",
        answer=hands.row_length(512),
        why="Each of the 256 pairs adds sin² + cos² = 1 to the squared length. Small values make "
        "a long vector when there are many of them.",
        mistakes={
            1: "That is the length of one pair. There are 256 of them.",
            256: "That is the squared length.",
            512**0.5: "A sine and its cosine add 1 between them, not 1 each.",
        },
    )
    ui.show_source(words.vectors, adding.inputs)


@ui.scene("Drowning")
def drowning() -> None:
    scale, (d_model,) = word_scale(), ui.controls("d_model")
    later = ui.slider("later", "Later position", range(4, 128), 30, high=10**6)
    boosted = ui.choice("boost", "Multiply by √d", ["Off", "On"]) == "On"
    seed = examples.seed(shown=False)
    ui.prose(
        "Put two random words at two positions. A cosine of 1 means that two inputs point the "
        "same way, as when one signal drowns the other."
    )
    embeddings = words.vectors(["cat", "cat", "dog", "dog"], d_model, seed=seed)
    encoding = sinusoidal.encode([3, later, 3, later], d_model)
    names = [f"{word} at {pos:,}" for word in ("cat", "dog") for pos in (3, later)]
    used = scale * d_model**0.5 if boosted else scale
    now = anatomy.cosines(adding.inputs(embeddings, encoding, used))
    scales = np.geomspace(0.01, 400, 70)
    sweep = anatomy.cosines(adding.inputs(embeddings, encoding, scales))
    picture = figures.curves(
        figures.line(scales, sweep[:, 0, 2], "two words, one position"),
        figures.line(scales, sweep[:, 0, 1], "one word, two positions", series=1),
        figures.dots(used, now[0, 2], size=14),
        figures.dots(used, now[0, 1], series=1, size=14),
        x_title="word scale" + " × √d" * boosted,
        y_title="cosine",
        y_range=(-1.05 if sweep[:, 0, 1:3].min() < -0.3 else -0.3, 1.05),
        x_range=(0.01, 400),
        log="x",
        title="Words drown on the left, positions on the right",
    )
    picture["layout"]["xaxis"] |= {"tickformat": "~g", "dtick": 1}
    left, right = ui.columns([3, 2])
    with left:
        ui.chart(
            picture,
            alt=f"Two cosines against the words' scale. At {used:.3g} they are {now[0, 2]:z.3f} "
            f"for two words and {now[0, 1]:z.3f} for two positions.",
            height=0.95,
        )
    with right:
        ui.chart(
            figures.heatmap(
                now,
                x_title="",
                y_title="",
                x_labels=[name.replace(" ", "<br>", 1) for name in names],
                y_labels=names,
                numbers=".3f",
                title=f"Cosines at scale {used:.3g}",
            ),
            alt=f"Cosines between {', '.join(names)}: {now.round(2).tolist()}.",
            height=0.95,
        )
    ui.caption(
        f"[measured] “cat” and “dog” at position 3 have cosine **{now[0, 2]:z.3f}**. "
        f"“cat” at 3 and at {later:,} have **{now[0, 1]:z.3f}**."
    )
    ui.try_this(
        {
            "Bounded values drown a word": ui.link(d_model=512, scale=0.02),
            "√d brings it back": ui.link(d_model=512, scale=0.02, boost="On"),
            "√d on words that were large already": ui.link(d_model=512, boost="On"),
        }
    )
    ui.quiz(
        "Vaswani et al. multiply the embeddings by √d before adding. What does that do?",
        {
            "Stops the softmax saturating": "That is the other √d, which divides the scores.",
            "Lifts small words to the encoding's size": "Embeddings that start at scale 1/√d have "
            "length about 1, against the encoding's √(d/2). Multiplied, they have about √d.",
            "Nothing: bounded values cannot drown a word": "At d_model 512 and scale 0.02, two "
            "different words at one position have cosine 0.999. Follow the first link above.",
        },
        answer="Lifts small words to the encoding's size",
    )
    ui.show_source(adding.inputs, anatomy.cosines)


@ui.scene("Four terms")
def four_terms() -> None:
    sentence = examples.words("sentence", SENTENCE)
    scale, (d_model,), seed = word_scale(), ui.controls("d_model"), examples.seed(shown=False)
    ui.prose(
        "A score is (word + position) · (word + position), each through its weights. Multiply "
        "out, and one head asks four questions at once."
    )
    embeddings = scale * words.vectors(sentence, d_model, seed=seed)
    encoding = sinusoidal.encode(np.arange(len(sentence)), d_model)
    terms = adding.four_terms(embeddings, encoding, *words.weights(2, d_model, 16, seed=seed))
    scores = terms.sum(axis=0)
    limit = float(max(abs(terms).max(), abs(scores).max()))
    sizes = ", ".join(
        f"{name} **{share:.0%}**"
        for name, share in zip(adding.TERMS, adding.shares(terms), strict=True)
    )
    left, right = ui.columns(2)
    with left:
        ui.chart(
            sentences.quarters(terms, sentence, title="The four terms", limit=limit),
            alt=f"Four blocks of scores. Their shares: {sizes.replace('*', '')}.",
        )
    with right:
        ui.chart(
            sentences.pairs(scores, sentence, title="Their sum: the scores", limit=limit),
            alt=f"The scores, from {scores.min():z.2f} to {scores.max():z.2f}.",
        )
    ui.caption(f"[measured] Shares of the squared entries, with random weights: {sizes}.")
    ui.try_this(
        {
            "Only positions speak": ui.link(scale=0.02),
            "Only words speak": ui.link(scale=10),
            "One word: stripes": ui.link(sentence="no no no no no no"),
            "Other random weights": ui.link(seed=seed % 10**6 + 1),
        }
    )
    ui.quiz(
        "A head attends to the previous word, whatever the two words are. Which term does that?",
        {
            "Word–word": "That term is the same wherever the two words stand.",
            "Word–position": "That term knows where the key is, but not where the query is.",
            "Position–position": "Only this term sees both positions, so only it can tell how "
            "far apart they are.",
        },
        answer="Position–position",
    )
    ui.show_source(adding.four_terms)


@ui.scene("Why not concatenate?")
def concatenate() -> None:
    w, word, position = adding.small_example(examples.seed())
    joined, from_word, from_position = adding.project_joined(w, word, position)
    ui.prose(
        "Give the word *e* and the position *p* columns of their own, and the next thing that "
        "they meet is a matrix *W*. Cut *W* down the middle, and it has added them anyway."
    )
    left, right = ui.columns(2, center=True)
    with left:
        ui.formula(
            rf"\overbrace{{{matrix(w, 'rr|rr')}}}^{{W \,=\, [W_1 \,|\, W_2]}}"
            rf"\overbrace{{{matrix(np.r_[word, position])}}}^{{[e;\,p]}} = {matrix(joined)}"
        )
        ui.formula(
            rf"\underbrace{{{matrix(from_word)}}}_{{W_1 e}} +"
            rf"\underbrace{{{matrix(from_position)}}}_{{W_2 p}} = {matrix(joined)}"
        )
    with right:
        rows = np.arange(len(w))
        picture = figures.curves(
            figures.bars(rows, from_word, "W₁e", width=0.5),
            figures.bars(rows, from_position, "W₂p", series=1, base=from_word, width=0.25),
            figures.dots(rows, joined, "W[e; p]", series=7, size=14),
            x_title="row",
            y_title="value",
            y_range=(min(-15, joined.min() - 2), max(20, joined.max() + 2)),
            title="One bar, then the other, lands on the dot",
        )
        picture["layout"]["barmode"] = "overlay"
        picture["layout"]["xaxis"]["dtick"] = 1
        ui.chart(
            picture,
            alt=f"{from_word.tolist()} plus {from_position.tolist()} is {joined.tolist()}.",
            height=0.9,
        )
    ui.caption(
        "[identity] *W*[*e*; *p*] = *W*₁*e* + *W*₂*p*. Adding first is the case *W*₁ = *W*₂: "
        "it gives up a separate matrix for positions, and needs half the weights."
    )
    ui.try_this({"Adding first, multiplied out": ui.link(scene="four_terms")})
    ui.show_source(adding.project_joined)


@ui.scene("Deeper layers")
def depth() -> None:
    schemes = {"Sinusoid": "sinusoidal", "Learned": "learned", "RoPE": "rope"}
    name = ui.choice("model", "Trained model", list(schemes))
    ui.prose(
        "Does position get diluted on the way up? We looked inside tiny three-layer models trained "
        "on Shakespeare, with one that has no encoding as the control."
    )
    shares, probes = {}, {}
    for label, scheme in [(name, schemes[name]), ("No encoding", "none")]:
        share, probe = results.depth(scheme)
        shares[label] = share, pictures.SERIES[scheme]
        probes[label] = probe, pictures.SERIES[scheme]
    share, probe, control = (
        seeds.mean(axis=0) for seeds, _ in (shares[name], probes[name], probes["No encoding"])
    )
    if name == "RoPE":
        size = f"RoPE adds nothing to the vector: position's share peaks at {share.max():.1%}."
        reading = f"R² peaks at **{probe.max():.2f}**."
    else:
        size = (
            f"Diluted, yes: from **{share[0]:.0%}** to **{share[2]:.0%}** in two layers, and "
            f"{share[3]:.1%} after the last, which only has to guess the next character."
        )
        reading = f"Still legible after two layers (**{probe[2]:.2f}**), far less after three."
    reading += f" The control reaches **{control[2]:.2f}**: a causal mask leaks position."
    left, right = ui.columns(2)
    with left:
        ui.chart(
            pictures.by_layer(
                shares,
                title="How much of the vector is position?",
                y_title="share of the variance",
                top=0.35,
                tick_format=".0%",
            ),
            alt=f"Position's share, from the input to layer 3: {share.round(3).tolist()}.",
            caption="[measured] " + size,
        )
    with right:
        ui.chart(
            pictures.by_layer(
                probes,
                title="Can a linear probe still read it?",
                y_title="R² on held-out text",
                top=1,
                tick_format=".1f",
            ),
            alt=f"The probe's R², from the input to layer 3: {probe.round(2).tolist()}.",
            caption="[measured] " + reading,
        )
    ui.prose(
        "The probe is a linear map from a vector to its position, 0 to 63, fitted on some passages "
        "and scored on others: R² is 1 when it is always right. Bands span three seeds."
    )
    ui.try_this(
        {
            "RoPE leaves almost no trace": ui.link(model="RoPE"),
            "The same models on longer texts": ui.link("Longer_than_training"),
        }
    )
    ui.show_source(measure.position_share, measure.probe)


def matrix(values: Array, columns: str = "r") -> str:
    """Return a matrix, or a vector as a column, in LaTeX."""
    rows = r"\\".join("&".join(map(str, row)) for row in values.reshape(len(values), -1))
    return rf"\left[\begin{{array}}{{{columns}}}{rows}\end{{array}}\right]"


ui.end_page()
