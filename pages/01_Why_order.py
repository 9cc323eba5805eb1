import math

import numpy as np

from pe_core import attention, ui
from pe_core.analysis import criteria, designs, words
from pe_core.arguments import Array
from pe_core.figures import designs as design_pictures
from pe_core.figures.lessons import why_order as pictures
from pe_core.figures.paths import walks
from pe_core.lessons import why_order as reordering
from pe_core.ui import examples, inventing

SENTENCE = "dog bites man"
CAT_AND_MAT = {"sentence": "the cat sat on the mat", "order": "127"}  # "the mat sat on the cat"
D_MODEL = 4  # so that every number of an output fits on a phone
SHARPNESS = 1.5  # smaller weights give every word nearly the same output
SEED = 6  # its paths for the example keep clear of each other
LESSONS = {
    "raw index": "Counting is the obvious start, but at position 1,000 it adds 1,000 to the word.",
    "index / length": "Dividing by the length bounds it, but now “0.5” is a different word in "
    "every length of sentence.",
    "binary digits": "Many columns at many speeds: the right idea. But a carry flips several "
    "digits at once.",
    "one sine": "A wave is bounded and has no jumps, but it comes back to where it has been.",
    "full sinusoid": "Binary's many speeds with the sine's smoothness, and a cosine beside each "
    "sine. This is the 2017 encoding.",
}

ui.start_page("Does attention know who bit whom?")


def pick_order(sentence: list[str]) -> list[int]:
    """A slider that runs from backwards, through other orders, to the sentence as typed."""
    last = max(math.factorial(len(sentence)) - 1, 1)
    stops = np.linspace(0, last, min(last + 1, 60)).astype(int).tolist()
    high = math.factorial(examples.WORD_LIMIT)
    return reordering.order(sentence, ui.slider("order", "Reorder", stops, 0, high=high))


def unmoved(order: list[int]) -> str:
    """The caption for when there is nothing to compare, or else nothing."""
    if order != sorted(order):
        return ""
    return "No word has moved. Drag **Reorder**, or type more words with spaces between them."


@ui.scene("What was lost")
def recurrence() -> None:
    sentence = examples.words("sentence", SENTENCE)
    order, seed = pick_order(sentence), examples.seed(SEED, shown=False)
    ui.prose(
        "A recurrent network reads one word after another, so it gets their order for free. "
        "Attention gave that up to read them all at once: it just "
        "adds up an arrow for each word."
    )
    x = words.vectors(sentence, D_MODEL, seed=seed)
    w, (w_state,) = words.weights(3, D_MODEL, 2, seed=seed), words.weights(1, 2, 2, seed=seed)
    readings = [sentence, [sentence[old] for old in order]]
    walked = [reordering.recurrent_path(rows, w[2], w_state) for rows in (x, x[order])]
    summed = [
        reordering.attention_path(x, w, query=0),
        reordering.attention_path(x[order], w, query=order.index(0)),
    ]
    panels = [
        ("Recurrence: a state, word by word", walked, "[measured] Each step builds on the last."),
        (
            f"Attention: the output for “{sentence[0][:20]}”",
            summed,
            "[identity] A sum has no order.",
        ),
    ]
    for side, (title, paths, reason) in zip(ui.columns(2), panels, strict=True):
        (gap,) = reordering.changes(paths[0][-1:], paths[1][-1:], [0])
        ends = f"end **{gap:.2g} apart**" if gap else "end **at the same point**"
        with side:
            ui.chart(
                walks(paths, readings, title=title),
                alt=f"{title}. The paths for the two orders {ends.replace('*', '')}.",
                caption=unmoved(order) or f"{reason} The two orders {ends}.",
            )
    ui.try_this(
        {
            "The mat sat on the cat": ui.link(None, **CAT_AND_MAT),
            "Other random, untrained weights": ui.link(seed=seed % 10**6 + 1),
        }
    )
    ui.quiz(
        "Could training teach this attention to tell “dog bites man” from “man bites dog”?",
        {
            "Yes, with enough data": "Training changes the arrows, but both orders still add up "
            "the same three arrows.",
            "Yes, with more layers": "Each layer hands the next the same vectors, reordered.",
            "No, whatever the weights": "A weight depends on two words and not on their places. "
            "Order has to be put in from outside.",
        },
        answer="No, whatever the weights",
    )
    ui.show_source(reordering.recurrent_path, reordering.attention_path)


def compare(sentence: list[str], order: list[int], n_layers: int, **options: bool) -> Array:
    """Draw the outputs for both orders, and return how far each word's moved."""
    seed = examples.seed(SEED, shown=False)
    x = words.vectors(sentence, D_MODEL, seed=seed)
    layers = SHARPNESS * words.weights(3 * n_layers, D_MODEL, D_MODEL, seed=seed)
    layers = layers.reshape(n_layers, 3, D_MODEL, D_MODEL)
    before, after = (reordering.outputs(rows, layers, **options) for rows in (x, x[order]))
    changes = reordering.changes(before, after, order)
    ui.chart(
        pictures.twins(before, after, sentence, order, changes),
        alt=f"Outputs for “{' '.join(sentence)}” and “{' '.join(sentence[old] for old in order)}”. "
        f"{np.count_nonzero(changes)} of {len(sentence)} words' outputs changed.",
    )
    return changes


@ui.scene("Switch order on")
def shuffle() -> None:
    sentence = examples.words("sentence", SENTENCE)
    order = pick_order(sentence)
    encoded = ui.choice("encoding", "Encoding", ["Off", "On"]) == "On"
    ui.prose(
        "Follow a word along its ribbon and compare the numbers. "
        "Then switch on the encoding, which adds a vector for each position."
    )
    largest = compare(sentence, order, 1, encoded=encoded).max()
    verdict = (
        "[measured] A word in a new place is a new input, so attention can tell the two apart."
        if encoded
        else "[identity] The same outputs, reordered: to attention, a sentence is a bag of words."
    )
    ui.caption(unmoved(order) or f"{verdict} Largest change: **{largest:.2g}**.")
    ui.try_this(
        {
            "The mat sat on the cat": ui.link(None, **CAT_AND_MAT),
            "The same, with the encoding": ui.link(None, **CAT_AND_MAT, encoding="On"),
        }
    )
    ui.exercise(
        "With the encoding off, how many different outputs do the six words of “the cat sat on "
        "the mat” get?",
        answer=len(set("the cat sat on the mat".split())),  # noqa: SIM905
        why="The two “the”s ask the same question of the same words, so they get one answer.",
        mistakes={6: "What could tell the first “the” from the second?"},
    )
    ui.show_source(reordering.outputs, attention.attend)


@ui.scene("Design your own")
def design() -> None:
    names = list(designs.DESIGNS)
    name = ui.choice("design", "Design", names)
    length, width = inventing.length(), inventing.width(8)
    chosen = designs.DESIGNS[name]
    judged = designs.judge(chosen, length, width)
    ui.prose(f"How would you write a position as numbers? {LESSONS[name]}")
    left, right = ui.columns([3, 2], center=True)
    with left:
        ui.chart(
            design_pictures.design(judged, title=name.capitalize()),
            alt=f"The {name} for {length} positions. {judged.scores[0].evidence}",
        )
    with right:
        inventing.scorecard(judged)
    aside = (
        " A matrix can scale one column, but cannot add a step to it." if "index" in name else ""
    )
    ui.caption(f"[measured] At this size it fails: **{judged.failures}**.{aside}")
    following = names[(names.index(name) + 1) % len(names)]
    ui.try_this(
        {
            f"Next idea: {following}": ui.here(design=following),
            "Binary runs out of digits": ui.link(design="binary digits", width=4),
            "One fast pair collides": ui.link(design="full sinusoid", width=2, length=64),
            "Edit this formula": ui.link(
                "Playground", even=chosen.even, odd=chosen.odd, length=length, width=width
            ),
        }
    )
    ui.offer_table(designs.export(chosen, name, length, width))
    ui.show_source(designs.judge, criteria.measure)


@ui.scene("The scorecard", deeper=True)
def scorecard() -> None:
    size = inventing.length(), inventing.width(8)
    rows = {name: designs.judge(design, *size) for name, design in designs.DESIGNS.items()}
    ui.prose("Each simple idea fails somewhere. Touch a mark to see why.")
    winners = [name for name, row in rows.items() if row.n_passed == len(row.scores)]
    ui.chart(
        design_pictures.scorecard(rows),
        alt=" ".join(f"{name} fails {row.failures}." for name, row in rows.items()),
        caption=f"[measured] Passing all five at this size: **{', '.join(winners) or 'none'}**. "
        "The last requirement lets one matrix mean “the word before” at every position.",
    )
    ui.try_this(
        {
            "Two columns are too few for these": ui.link(width=2, length=64),
            "Bounded can still drown a word": ui.link(
                "Adding_to_words", scene="drowning", d_model=512, scale=0.02
            ),
        }
    )

    @ui.fold("What the numbers measure, and our pass marks")
    def marks() -> None:
        ui.table(
            ["Requirement", "For the full sinusoid", "Pass mark"],
            [(s.name, s.evidence, s.pass_mark) for s in rows["full sinusoid"].scores],
            label="Pass marks",
        )
        ui.prose("*Linear* means a matrix alone. The raw index needs “+ 1”, which is no matrix.")

    ui.show_source(criteria.distinct, criteria.smooth, criteria.shift_is_linear)


@ui.scene("The mask leaks")
def mask() -> None:
    sentence = examples.words("sentence", f"{SENTENCE} today")
    order = [*pick_order(sentence[:-1]), len(sentence) - 1]
    n_layers = int(ui.choice("layers", "Layers", ["1", "2"]))
    ui.prose(
        "No encoding, but a causal mask: each word sees only itself and those before it. "
        "Reorder the earlier words, and watch the last row."
    )
    last = compare(sentence, order, n_layers, causal=True)[-1]
    verdict = (
        "[identity] With one layer the last word sees the same bag of words."
        if n_layers == 1
        else "[measured] Layer 2 reads outputs that depend on which words came before them."
    )
    ui.caption(unmoved(order) or f"{verdict} The last row changes by **{last:.2g}**.")
    ui.try_this({"Add a second layer": ui.link(layers="2")})
    ui.quiz(
        "Can a decoder with no positional encoding see word order?",
        {
            "Never": "Look at the last row with two layers.",
            "Yes, through the mask": "Each word sees a different part of the sentence, and the "
            "next layer can read that. Kazemnejad et al. (2023) trained such decoders.",
            "Only at the first word": "The first word sees nothing but itself.",
        },
        answer="Yes, through the mask",
    )
    ui.show_source(reordering.outputs, reordering.changes)


ui.end_page()
