from pe_core import ui
from pe_core.analysis import anatomy, hands, words
from pe_core.figures import digits, sentences
from pe_core.figures.canvas import number
from pe_core.figures.digits import rounded
from pe_core.lab import measure, results
from pe_core.lessons.adding_to_words import maths, pictures
from pe_core.ui import examples

SENTENCE = "the cat sat on the mat"
SCALES = (
    *(0.01, 0.015, 0.02, 0.03, 0.05, 0.07, 0.1, 0.15, 0.2, 0.3, 0.5, 0.7),
    *(1, 1.5, 2, 3, 5, 7, 10),
)
MODELS = {"Sinusoid": "Sinusoid", "Learned": "Learned table", "RoPE": "RoPE"}
SCHEMES = {"Sinusoid": "sinusoidal", "Learned": "learned", "RoPE": "rope"}

ui.start_page("What does adding do to a word?")


def word_size() -> float:
    """The standard deviation of the numbers in a word's vector."""
    return ui.slider("scale", "Word size", SCALES, 1, step=None)


@ui.scene("One vector")
def one_vector() -> None:
    sentence = examples.words("sentence", SENTENCE)
    scale, (d_model,), seed = word_size(), ui.controls("d_model"), examples.seed(shown=False)
    ui.prose(
        "A model reads each word as a vector, a row of numbers: here, random ones. It adds the "
        "encoding's row for the word's position, once, before the first layer."
    )
    parts = maths.parts(sentence, d_model, scale, seed=seed)
    lengths = [rounded(maths.typical_length(rows)) for rows in parts]
    copies = maths.most_repeated(sentence)
    names = {
        "Words": sentence,
        "+ positions": [str(pos) for pos in range(len(sentence))],
        "= the input": sentence,
    }
    for side, title, rows, length in zip(ui.columns(3), names, parts, lengths, strict=True):
        side.chart(
            pictures.rows(rows, names[title], copies, title=title),
            alt=f"{title}: {len(sentence)} rows of length about {length}.",
            height=0.85,
        )
    notice = (
        f"Each boxed “{ui.plain(sentences.shorten(sentence[copies[0]], 20))}” starts with the same "
        "row, and ends with a different one."
        if copies
        else "Type one word twice, and compare its two rows."
    )
    ui.caption(
        f"[measured] {notice} A word's vector has length about **{lengths[0]}**, and a position's "
        f"**{lengths[1]}**. We draw {min(d_model, pictures.N_COLUMNS)} of the {d_model:,} columns."
    )
    ui.try_this(
        {
            "One word, six vectors": ui.here(sentence="no no no no no no", scale=0.5),
            "The words vanish": ui.here(scale=0.02),
            "The positions vanish": ui.here(scale=10),
        }
    )
    ui.exercise(
        "Every number of the encoding is between −1 and 1. How long is a row at d_model 200?",
        answer=hands.row_length(200),
        why="Each of the 100 pairs adds sin² + cos² = 1 to the squared length. Many small numbers "
        "make a long vector.",
        mistakes={
            1: "That is the length of one pair. There are 100 of them.",
            100: "That is the squared length.",
            hands.row_length(400): "A sine and its cosine add 1 together, not 1 each.",
        },
    )
    ui.show_source(words.vectors, maths.inputs)


@ui.scene("Drowning")
def drowning() -> None:
    scale, (d_model,) = word_size(), ui.controls("d_model")
    later = ui.slider("later", "Later position", range(4, 128), 30, high=10**6)
    boosted = ui.choice("boost", "Multiply by √d_model", {"Off": "Off", "On": "On"}) == "On"
    seed = examples.seed(shown=False)
    ui.prose(
        "If one part of a sum is much larger, it hides the other. Drag a dot to the left, and "
        f"{ui.tint('two different words', 0)} look alike. Drag it to the right, and "
        f"{ui.tint('two different positions', 1)} do."
    )
    found = maths.drowning(scale, SCALES, later, d_model, boosted=boosted, seed=seed)
    two_words, two_places = (number(cosine, 3) for cosine in found.cosines)
    left, right = ui.columns([3, 2])
    left.chart(
        pictures.drowning(found, scale, SCALES),
        alt=f"Two cosines against the words' size. At {scale:g} they are {two_words} for two "
        f"words and {two_places} for two positions.",
        height=0.95,
    )
    right.chart(
        pictures.angles(found.cosines, later),
        alt=f"Two pairs of arrows, whose angles have cosines {two_words} and {two_places}.",
        height=0.95,
    )
    first = maths.EARLIER
    ui.caption(
        f"[measured] “cat” and “dog” at position {first} have cosine **{two_words}**. “cat” at "
        f"{first} and at {later:,} have **{two_places}**. A cosine of 1 means that "
        "two vectors point the same way."
    )
    ui.try_this(
        {
            "Small words in a wide model": ui.here(d_model=512, scale=0.02, boost="Off"),
            "The same, multiplied": ui.here(d_model=512, scale=0.02, boost="On"),
            "Large words, multiplied": ui.here(d_model=512, scale=1, boost="On"),
        }
    )
    ui.quiz(
        "The 2017 paper multiplies each word by √d_model before adding. What does that do?",
        {
            "It keeps the scores small": "Another square root does that: it divides the scores.",
            "It lifts small words to the encoding's size": "Words often start with length about 1. "
            "At d_model 512 a position has length 16, and a multiplied word about 23.",
            "Nothing: numbers below 1 cannot hide a word": "At d_model 512 and size 0.02, two "
            "different words at one position have cosine 0.999. Follow the first link above.",
        },
        answer="It lifts small words to the encoding's size",
    )
    ui.show_source(maths.likeness, maths.inputs, anatomy.cosines)


@ui.scene("Four terms", deeper=True)
def four_terms() -> None:
    sentence = examples.words("sentence", SENTENCE)
    scale, (d_model,), seed = word_size(), ui.controls("d_model"), examples.seed(shown=False)
    ui.prose(
        "A query is made from a word + its position, and so is a key. Their score multiplies out "
        "like (*a* + *b*)(*c* + *d*), into four terms. Change the word size, and see which matter."
    )
    terms = maths.random_terms(sentence, d_model, scale, seed=seed)
    shares = dict(zip(maths.TERMS, maths.shares(terms), strict=True))
    largest = max(shares, key=shares.__getitem__)
    left, right = ui.columns(2)
    left.chart(
        pictures.quarters(terms, sentence),
        alt="Four tables of scores. Their shares: "
        + ", ".join(f"{name} {share:.0%}" for name, share in shares.items()),
    )
    right.chart(
        pictures.scores(terms, sentence),
        alt=f"The score of each of {len(sentence)} queries with each key.",
    )
    ui.caption(
        f"[measured] Add the four small tables, cell by cell, to get the large one. With these "
        f"random weights, **{largest}** is the largest: it has {shares[largest]:.0%} of the total "
        "of their squares."
    )
    ui.try_this(
        {
            "Only positions matter": ui.here(scale=0.02),
            "Only words matter": ui.here(scale=10),
            "One word: stripes": ui.here(sentence="no no no no no no"),
            "Other random weights": ui.here(seed=words.next_seed(seed)),
        }
    )
    ui.quiz(
        "A head always looks at the word just before, whatever the two words are. "
        "Which term does that?",
        {
            "Word–word": "That term is the same wherever the two words stand.",
            "Word–position": "That term knows where the key is, but not where the query is.",
            "Position–position": "Only this term sees both positions, so only it can tell how "
            "far apart they are.",
        },
        answer="Position–position",
    )
    ui.show_source(maths.four_terms)


@ui.scene("Why not concatenate?", deeper=True)
def concatenate() -> None:
    equal = ui.choice("halves", "The two halves", {"different": "Different", "equal": "Equal"})
    seed = examples.seed()
    example = maths.small_example(seed, equal_halves=equal == "equal")
    ui.prose(
        f"Why not keep {ui.tint('the word', 0)} and {ui.tint('its position', 1)} apart, joined end "
        "to end? Because the model's next step is a matrix, and a matrix adds them anyway."
    )
    left, right = ui.columns(2)
    left.chart(
        pictures.joined(example),
        alt=f"The matrix {example.w.tolist()} times the word {example.word.tolist()} joined to "
        f"the position {example.position.tolist()} is {example.joined.tolist()}.",
        caption="[identity] The top number is "
        f"{ui.tint(digits.products(example.w[0, :2], example.word), 0)} + "
        f"{ui.tint(digits.products(example.w[0, 2:], example.position), 1)} = "
        f"**{rounded(example.joined[0])}**.",
    )
    if equal == "equal":
        right.chart(
            pictures.added_first(example),
            alt=f"Half the matrix times their sum is {example.joined.tolist()} too.",
            caption="[identity] **The same result**, with half the weights. A transformer does "
            "this. The cost is that words and positions share one matrix.",
        )
    else:
        right.chart(
            pictures.apart(example),
            alt=f"{example.from_word.tolist()} plus {example.from_position.tolist()} is "
            f"{example.joined.tolist()} too.",
            caption="[identity] **The same result.** Now make the two halves equal.",
        )
    ui.try_this(
        {
            "Equal halves: add first": ui.here(halves="equal"),
            "Other numbers": ui.here(seed=words.next_seed(seed)),
        }
    )
    ui.show_source(maths.project_joined)


@ui.scene("Deeper layers", deeper=True)
def depth() -> None:
    model = ui.choice("model", "Trained model", MODELS)
    ui.prose(
        "Position is added once. Does it last through the layers? We looked inside tiny models "
        "with three layers, trained on Shakespeare. One has no encoding, for comparison."
    )
    (shares, probes), (no_shares, no_probes) = map(results.depth, [SCHEMES[model], "none"])
    share, probe, no_share, control = (r.mean(0) for r in (shares, probes, no_shares, no_probes))
    if model == "RoPE":
        size = (
            f"RoPE adds nothing to the vector: position's share is at most **{share.max():.1%}**."
        )
        reading = f"It is hard to read: at best **{probe.max():.2f}**."
    else:
        size = (
            f"Position's share goes from **{share[0]:.0%}** to **{share[2]:.0%}** after layer 1. "
            f"After the last layer it is {share[3]:.1%}."
        )
        reading = f"It is easy to read after layer 1: **{probe[2]:.2f}**, where 1 is perfect."
    left, right = ui.columns(2)
    left.chart(
        pictures.by_layer(MODELS[model], SCHEMES[model], shares, no_shares, of_shares=True),
        alt=f"Position's share, at the input and after each layer: {share.round(3).tolist()}.",
        caption=f"[measured] {size} Even with no encoding it reaches {no_share.max():.0%}.",
    )
    right.chart(
        pictures.by_layer(MODELS[model], SCHEMES[model], probes, no_probes, of_shares=False),
        alt=f"The probe's R², at the input and after each layer: {probe.round(2).tolist()}.",
        caption=f"[measured] {reading} With no encoding we reach **{control[2]:.2f}**, because "
        "the causal mask gives clues to position. The gap between the curves is what the "
        "encoding changes.",
    )
    ui.prose(
        "To read the position, 0 to 63, we fit a probe on some passages and test it on others. "
        "Each band covers three models, trained from different random starts."
    )
    ui.try_this(
        {
            "RoPE leaves almost no trace": ui.here(model="RoPE"),
            "The same models on longer texts": ui.here("Longer_than_training"),
        }
    )
    ui.show_source(measure.position_share, measure.probe, earlier=True)


ui.end_page()
