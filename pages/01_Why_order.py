import math

from pe_core import ui
from pe_core.analysis import criteria, designs, words
from pe_core.attention import attend, softmax
from pe_core.figures import designs as design_pictures
from pe_core.figures import sentences
from pe_core.lessons.playground import designer
from pe_core.lessons.why_order import maths, orders, paths, pictures
from pe_core.lessons.why_order.scorecard import scorecard as draw_scorecard
from pe_core.ui import examples

SENTENCE = "dog bites man"
CAT_AND_MAT = {"sentence": "the cat sat on the mat", "order": "127"}  # "the mat sat on the cat"
SEED = 6  # its paths for the example keep clear of each other
LESSONS = {
    "raw index": "Counting is the obvious start, but at position 1,000 it adds 1,000 to the word.",
    "index / length": "Dividing by the length bounds it, but now 0.5 means position 5 in a "
    "text of 10 words, and position 50 in a text of 100.",
    "binary digits": "Many columns at many speeds: the right idea. But from 7 to 8, four "
    "digits change at once.",
    "one sine": "A wave is bounded and has no jumps, but it comes back to where it has been.",
    "full sinusoid": "Binary's many speeds with the sine's smoothness, and a cosine beside each "
    "sine. This is the 2017 encoding.",
}

ui.start_page("Does attention know who bit whom?")


def pick_order(n_words: int) -> list[int]:
    """The order that the reader has dragged the words into. A link holds its number."""
    last = math.factorial(examples.WORD_LIMIT)
    return orders.order(n_words, ui.slider("order", "Order", (0, last), 0, shown=False))


def unmoved(sentence: list[str], order: list[int]) -> str:
    """The caption for when there is nothing to compare, or else nothing."""
    if [sentence[old] for old in order] != sentence:
        return ""
    return "The two orders are the same. Drag a word, or type a sentence with different words."


def draw_both(found: maths.Comparison, sentence: list[str], order: list[int], n: int) -> None:
    """Draw the outputs for both orders. The first `n` words can be dragged."""
    ui.chart(
        pictures.both_orders(found, sentence, order, n_free=n),
        alt=f"Outputs for “{' '.join(sentence)}” and “{' '.join(sentence[old] for old in order)}”. "
        f"{found.n_changed} of {len(sentence)} words' outputs changed.",
        height=1 if ui.presenting() else max(1, len(sentence) / 10),
    )


@ui.scene("Switch order on")
def shuffle() -> None:
    sentence = examples.words("sentence", SENTENCE)
    order, seed = pick_order(len(sentence)), examples.seed(SEED, shown=False)
    encoded = ui.choice("encoding", "Encoding", {"Off": "Off", "On": "On"}) == "On"
    ui.prose(
        "Attention reads a sentence, and gives each word a row of numbers: its output. Drag a word "
        "to a new place, and see whether its output changes. Then switch on the encoding, which "
        "adds different numbers to the word at each position."
    )
    found = maths.compare(sentence, orders.untangled(sentence, order), seed=seed, encoded=encoded)
    draw_both(found, sentence, order, len(sentence))
    verdict = (
        f"[measured] **{found.n_changed} of {len(sentence)}** outputs changed. A word in a new "
        "place is a new input, so attention can tell the two orders apart."
        if encoded
        else "[identity] **No output changed.** Attention sees which words are there, "
        "and not where they are."
    )
    ui.caption(unmoved(sentence, order) or verdict)
    ui.try_this(
        {
            "The mat sat on the cat": ui.here(**CAT_AND_MAT),
            "Your words, with the encoding": ui.here(encoding="On"),
        }
    )
    ui.exercise(
        "With the encoding off, how many different outputs do the eight words of “the dog saw the "
        "man and the cat” get?",
        answer=6,
        why="Each “the” has the same query and meets the same keys, so all three get one output.",
        mistakes={8: "What could tell the first “the” from the second?"},
    )
    ui.show_source(maths.outputs, attend)


@ui.scene("Queries and keys")
def attention() -> None:
    word = ui.choice("word", "The word that asks", list(maths.QUERY_ANGLES))
    turned = ui.slider("turn", "Turn (degrees)", pictures.TURNS, 0, play=True)
    ui.prose(
        "How does a word choose what to look at? It asks with one arrow, its **query**, and every "
        "word answers with another, its **key**. Drag the query round."
    )
    asking = maths.ask(word, turned)
    favourites = " and ".join(f"“{name}”" for name in asking.favourites)
    each = "each of " if len(asking.favourites) > 1 else ""
    left, right = ui.columns(2)
    left.chart(
        pictures.arrows(asking, turned),
        alt=f"Three keys, and the query of “{word}”, which is nearest to {favourites}.",
        caption="A key that points the same way as the query gets a high **score**. "
        "We chose these arrows; a real model learns them.",
    )
    right.chart(
        pictures.scores(asking),
        alt=f"The scores of {', '.join(maths.KEYS)} are {asking.scores.round(1).tolist()}.",
        caption="[identity] The highest score gets the largest share of the attention: "
        f"**{asking.shares.max():.0%}** for {each}{favourites}. "
        "No position appears in these sums.",
    )
    ui.exercise(
        "A query is (3, 1) and a key is (2, −4). What is their score?",
        answer=2,
        why="Multiply number by number, then add: 3 × 2 + 1 × (−4).",
        mistakes={10: "The key's second number is negative."},
    )

    @ui.fold("From scores to an output")
    def rule() -> None:
        ui.prose(
            "Divide each score by √*d*, where *d* is how many numbers a key has: here 2. "
            "Then **softmax** makes shares that are positive and add up to 100%."
        )
        ui.formula(r"\text{share} = \frac{e^{\text{score}/\sqrt d}}{\text{sum for all words}}")
        ui.prose(
            "Each word has a third arrow, its **value**. The output is the sum of the values, each "
            "times its share. Those products are the arrows in "
            f"[What was lost]({ui.here(scene='recurrence')})."
        )

    ui.show_source(maths.scores_and_shares, softmax)


@ui.scene("Design your own")
def design() -> None:
    names = list(designs.DESIGNS)
    name = ui.choice("design", "Design", names)
    length, width = designer.length(), designer.width(8)
    chosen = designs.DESIGNS[name]
    judged = designs.judge(chosen, length, width)
    ui.prose(f"How would you write a position as numbers? {LESSONS[name]}")
    left, right = ui.columns([3, 2], center=True)
    left.chart(
        design_pictures.design(judged, title=name.capitalize()),
        alt=f"The {name} for {length} positions. {judged.scores[0].evidence}",
    )
    with right:
        designer.scorecard(judged)
    aside = (
        " A matrix can scale one column, but cannot add a step to it." if "index" in name else ""
    )
    failed = ", ".join(f"**“{score.name}”**" for score in judged.scores if score.passed is False)
    verdict = f"fails these tests: {failed}" if failed else "**fails no test**"
    ui.caption(f"[measured] At this size it {verdict}.{aside}")
    following = names[(names.index(name) + 1) % len(names)]
    ui.try_this(
        {
            f"Next idea: {following}": ui.here(design=following),
            "Binary runs out of digits": ui.here(design="binary digits", width=4, length=""),
            "One fast pair collides": ui.here(design="full sinusoid", width=2, length=64),
            "Edit this formula": ui.here(
                "Playground", even=chosen.even, odd=chosen.odd, length=length, width=width
            ),
        }
    )
    ui.offer_table(designs.export(chosen, name, length, width))
    ui.show_source(designs.judge, criteria.measure)


@ui.scene("What was lost", deeper=True)
def recurrence() -> None:
    sentence = examples.words("sentence", SENTENCE)
    order, seed = pick_order(len(sentence)), examples.seed(SEED, shown=False)
    ui.prose(
        "Each word moves a point by one arrow. Drag the words, and compare where "
        f"{ui.tint('the order that you typed', 0)} and {ui.tint('the new order', 1)} end."
    )
    panels = {
        "Before 2017: one word after another": "[measured] In a recurrent network, each arrow "
        "depends on where the last one ended.",
        "Attention: all the words at once": "[identity] Attention builds the output for "
        f"“{ui.plain(sentences.shorten(sentence[0], 20))}” by adding the same arrows in any order.",
    }
    both = maths.walks(sentence, order, seed=seed)
    for side, (title, reason), walks in zip(ui.columns(2), panels.items(), both, strict=True):
        ends = f"{walks.gap:.2g} apart" if walks.gap else "at the same point"
        side.chart(
            paths.walks(walks[:2], walks.bounds, sentence, order, title=title),
            alt=f"{title}. The paths for the two orders end {ends}.",
            caption=unmoved(sentence, order) or f"{reason} The paths end **{ends}**.",
        )
    ui.try_this(
        {
            "The mat sat on the cat": ui.here(**CAT_AND_MAT),
            "Other random weights": ui.here(seed=words.next_seed(seed)),
        }
    )
    ui.quiz(
        "Could training teach this attention to tell “dog bites man” from “man bites dog”?",
        {
            "Yes, with enough data": "Training changes the arrows, but both orders still add up "
            "the same three arrows.",
            "Yes, with more layers": "Each layer gives the next one the same vectors, reordered.",
            "No, whatever the weights": "An arrow depends on the words, and not on their places. "
            "We must give the model the order in another way.",
        },
        answer="No, whatever the weights",
    )
    ui.show_source(maths.recurrent_path, maths.attention_path)


@ui.scene("The scorecard", deeper=True)
def scorecard() -> None:
    size = designer.length(), designer.width(8)
    rows = {name: designs.judge(design, *size) for name, design in designs.DESIGNS.items()}
    ui.prose("Each simple idea fails somewhere. Touch a mark to see why.")
    winners = [name for name, row in rows.items() if row.n_passed == len(row.scores)]
    ui.chart(
        draw_scorecard(rows),
        alt=" ".join(f"{name} fails {row.failures}." for name, row in rows.items()),
        caption=f"[measured] Passing all five at this size: **{', '.join(winners) or 'none'}**. "
        "The last requirement lets one matrix mean “the word before” at every position.",
    )
    ui.try_this(
        {
            "Two columns are too few for these": ui.here(width=2, length=64),
            "Bounded can still drown a word": ui.here(
                "Adding_to_words", scene="drowning", d_model=512, scale=0.02
            ),
        }
    )

    @ui.fold("What the numbers measure, and our pass marks")
    def marks() -> None:
        ui.prose("The measurements are of the full sinusoid.")
        designer.pass_marks(rows["full sinusoid"])
        ui.prose("*Linear* means a matrix alone. The raw index needs “+ 1”, which is no matrix.")

    ui.show_source(criteria.distinct, criteria.smooth, criteria.shift_is_linear)


@ui.scene("Only looking back", deeper=True)
def mask() -> None:
    sentence = examples.words("sentence", f"{SENTENCE} today")
    last, seed = len(sentence) - 1, examples.seed(SEED, shown=False)
    order = [*pick_order(last), last]
    n_layers = int(ui.choice("layers", "Layers", {"1": "One", "2": "Two"}))
    ui.prose(
        "There is no encoding here, but a causal mask: each word sees only itself and the words "
        "before it. Drag the earlier words, and watch the last row."
    )
    found = maths.compare(
        sentence, orders.untangled(sentence, order), n_layers=n_layers, seed=seed, causal=True
    )
    draw_both(found, sentence, order, last)
    verdict = (
        "[identity] With one layer **the last row does not change**: the last word sees the same "
        "words in any order."
        if n_layers == 1
        else f"[measured] **The last row changes**, by {found.changes[-1]:.2g}. The second layer "
        "reads the outputs of the first, and those depend on the order."
    )
    ui.caption(unmoved(sentence, order) or verdict)
    ui.try_this(
        {"Add a second layer": ui.here(layers="2")}
        if n_layers == 1
        else {"One layer again": ui.here(layers="1")}
    )
    ui.prose(
        "[published] A model with a mask and several layers can learn order with no encoding. "
        "[Kazemnejad et al. (2023)](https://arxiv.org/abs/2305.19466) trained such models."
    )
    ui.exercise(
        "A text has ten different words, and you swap the last two. With the mask and two layers, "
        "how many of the ten outputs stay the same?",
        answer=8,
        why="The first eight words cannot see the last two, in any layer.",
        mistakes={0: "Which words can see the two that moved?", 10: "That is true with no mask."},
    )
    ui.show_source(maths.outputs, maths.changes)


ui.end_page()
