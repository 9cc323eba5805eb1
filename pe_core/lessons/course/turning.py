"""Chapter 3: what replaced the added table."""

from pe_core import ui
from pe_core.alibi import slopes
from pe_core.figures.canvas import number
from pe_core.lessons.course import maths, pictures
from pe_core.lessons.course.showing import borrow, show
from pe_core.teaching.steps import Chapter, Question, Step
lazy from pe_core.learned import table
lazy from pe_core.lessons.rope import maths as rope_maths
lazy from pe_core.lessons.why_order.maths import Asking, ask

CHAPTER = Chapter(
    "turning",
    "Chapter 3: From adding to turning",
    outcome="what queries and keys are, why RoPE is preferred to an added table, and what "
    "training does",
)
EVEN_SHARE = 0.7


def _turn_query() -> Asking:
    turn = ui.slider("turn", "Turn the query (degrees)", range(0, 361, 5), 0, low=-360, play=True)
    return ask("bites", turn)


@CHAPTER.step(
    "A word asks with a query, and is found by its key",
    "Chapter 1 compared the words directly. A real transformer first makes two new vectors "
    "from each word, with two matrices.\n\n"
    "The **query** says what a word wants. For “bites”: “I need someone who can bite”. The "
    "**key** says what a word is. For “dog”: “I am an animal”.\n\n"
    "The dot product of a query and a key is their **score**. It is high when they point the "
    "same way. We say that “bites” *looks at* the word with the highest score.",
    task="“bites” now looks at “dog”. Turn its query until it looks at “man”.",
    goal=lambda now: ask("bites", now["turn"]).favourites == ["man"],
)
def query() -> None:
    asking = _turn_query()
    borrow("Why_order?scene=attention")
    ui.caption(
        f"The key of “{asking.favourites[0]}” has the highest score: "
        f"**{number(asking.scores.max())}**. The query decides which word is looked at."
    )


@CHAPTER.step(
    "A higher score gets a larger share",
    "Remember the mix of chapter 1: a word takes a share of every word. The scores decide "
    "those shares.\n\n"
    "A rule called **softmax** changes scores into shares. You do not need its formula, only "
    "two facts. The word with the highest score gets the largest share. And the shares add up "
    "to 100%.\n\n"
    "On the left are the scores of all three keys. On the right are their shares, rounded.",
    task=f"Turn the query until no word gets more than {EVEN_SHARE:.0%}.",
    goal=lambda now: ask("bites", now["turn"]).shares.max() <= EVEN_SHARE,
)
def share() -> None:
    *_, second, first = sorted(_turn_query().shares)
    borrow("Why_order?scene=attention", picture=1)
    ui.caption(
        f"One score is well above the others, so its word takes **{first:.0%}** of the mix."
        if first > EVEN_SHARE
        else f"Two scores are close, so their words get **{first:.0%}** and **{second:.0%}**. To "
        "change where a word looks, position must change the scores."
    )


@CHAPTER.step(
    "An added row breaks the gap rule",
    "We want the gap rule for words too: “dog” and “man”, 3 apart, should get the same score "
    "anywhere. Let us test our table, which papers call the **sinusoid**.\n\n"
    "To keep it simple, we leave out the matrices, and use only four numbers of each row. So "
    "the query is (dog + its row), and the key is (man + its row). Their dot product (×) has "
    "four parts, just like\n\n"
    "$(a + b)(c + d) = ac + bd + ad + bc$.",
    task="Move both words along the text. Which bars change?",
    goal=lambda now: now["both"] != 0,
)
def spoiled() -> None:
    pos, parts = ui.slider("both", "Move both words", range(21), 0), maths.score_parts(range(21))
    names = ["dog × man", "row × row", "dog × (man's row)", "(dog's row) × man"]
    now = dict(zip(names, parts[:-1, pos], strict=True))
    show(*pictures.bars("(dog + its row) × (man + its row)", now, names[2:], parts[:-1]))
    first, total = map(number, parts[-1, [0, pos]])
    ui.caption(
        f"“dog” is at 0 and “man” at 3. Before rounding, the parts add up to a score of {first}."
        if pos == 0
        else f"The words are still 3 apart, but the score is now {total}, not {first}. **The two "
        "green parts change**, because each holds just one row, and so depends on one position."
    )


@CHAPTER.step(
    "RoPE turns the query and the key instead",
    "**RoPE** (rotary position embedding) repairs this: it adds no row. As at the end of "
    "chapter 1, it reads numbers two at a time, as hands. Now you can see which numbers: "
    "those of the query and the key.\n\n"
    "Each hand turns by position × its speed. Each dial shows one hand of the query "
    "(solid) and one of the key (dashed). Their dot product depends on their lengths and "
    "on the angle between them.",
    task="Move both words. Do the angles between the hands change?",
    goal=lambda now: now["pos"] != 2,
)
def rope() -> None:
    pos = ui.slider("pos", "Move both words", range(41), 2, play=True)
    borrow("RoPE?scene=turning&offset=3&base=100", drags=False)
    ui.caption(
        "Under each dial is the angle between its two hands."
        if pos == 2
        else "Both hands turned by the same amount, so **no angle changed**, and no length. The "
        "score is the same. The gap rule holds exactly, for any two words."
    )


@CHAPTER.step(
    "With RoPE, a new offset gives a new score",
    "A score that never changed would say nothing about order. So now we keep the query "
    "at position 2, and move only the key. That changes the offset: the gap between the "
    "two words.\n\n"
    "These are the same four dials. The solid hands belong to the query, so they stay "
    "still. The dashed hands belong to the key, so they turn.",
    task="Change the offset. Do the angles change now?",
    goal=lambda now: now["offset"] != 3,
)
def offset() -> None:
    gap = ui.slider("offset", "Offset", range(11), 3, play=True)
    borrow("RoPE?scene=turning&pos=2&base=100", drags=False)
    asking, key = rope_maths.unit_pairs(4, seed=1)
    scores = rope_maths.rotary(asking, key, 0, [3, -3, gap], base=100)
    first, swapped, score = (number(each, 2) for each in scores)
    ui.caption(
        f"With the key 3 after the query, the score is {first}. With the key 3 before it, the "
        f"score would be {swapped}. So order matters."
        if gap == 3
        else f"The angles changed, and the score went from {first} to {score}. So **RoPE's score "
        "depends on the offset, and not on the place in the text**. That is why it is "
        "preferred to adding rows."
    )


@CHAPTER.step(
    "ALiBi subtracts points for distance",
    "There is an even simpler way to keep the gap rule. **ALiBi** does not change any "
    "vector. It subtracts a few points from the score for each token of distance. At 0.5 "
    "points per token, a word 10 tokens away loses 5 points, so its share gets small.\n\n"
    "A transformer runs several copies of attention, called **heads**. Some should look "
    "near and some far, so each head subtracts at its own rate. Each line is one head.",
    task="Find a head that subtracts only a little from far words.",
    goal=lambda now: now["head"] >= 4,
)
def alibi() -> None:
    head = ui.slider("head", "Head", range(8), 0)
    borrow("Attention_bias?scene=slopes", drags=False)
    said = f"This head subtracts **{slopes(8)[head]:.2g}** points per token."
    ui.caption(
        f"{said} It sees only near words."
        if head < 4
        else f"{said} But even here, a far word always loses points, however important it is. RoPE "
        "has no such fixed rule: it can give a high score near or far. Most new transformers "
        "use RoPE."
    )


@CHAPTER.step(
    "Training finds the numbers from examples",
    "A transformer with all its numbers is called a *model*. Nobody chooses the numbers "
    "in its matrices: they start as random ones. The model makes guesses on examples "
    "whose answers are known. After each round, every number moves a little, to make the "
    "error smaller. This is **training**.\n\n"
    "This matrix must learn to move a hand forward by one position. It sees only "
    "examples: a hand, and the hand that comes next.",
    task="Train it until its guess covers the dashed line.",
    goal=lambda now: maths.is_trained(maths.trained(now["rounds"])),
)
def training() -> None:
    matrix = maths.trained(ui.slider("rounds", "Rounds of training", range(31), 0, play=True))
    show(
        pictures.times(matrix, maths.hand(1), ["example", "guess", "answer"], maths.hand(2)),
        alt=f"The matrix is now {matrix.round(2).tolist()}.",
    )
    ui.caption(
        "The guess is right. **Training found the rotation of chapter 2 from examples alone.** A "
        "real model learns all its matrices and word vectors in this way."
        if maths.is_trained(matrix)
        else "The guess does not point where it should yet."
    )


@CHAPTER.step(
    "A model can learn its own table",
    "If training can find a matrix, it can find a table of positions too. **GPT-2**, a "
    "language model of 2019, has no formula. Its **learned table** began as 1,024 rows of "
    "random numbers, and training changed them.\n\n"
    "This is the real table: one row for each position, as before. We show the 64 columns "
    "that change most. Orange is above 0, and blue is below.",
    task="Look for waves. Then make the text longer than the table.",
    goal=lambda now: now["length"] > 100,
)
def learned() -> None:
    length = ui.slider("length", "Text length, as % of the table", range(100, 201, 10), 100)
    labels = {"title": {"text": "GPT-2's table"}, "xaxis": {"title": {"text": "column"}}}
    borrow("Learned_tables?scene=heatmap", layout=labels)
    ui.caption(
        "Follow one column down. It goes orange, blue, orange: training found waves by itself."
        if length == 100
        else "The grey positions have no row. **A learned table ends**, so GPT-2 cannot read more "
        f"than {len(table('gpt2')):,} tokens at once. A formula has a row for any position. Is "
        "that enough? Chapter 4 tests it."
    )


QUESTIONS = (
    Question(
        "With RoPE, two words at positions 2 and 5 have a score. Where do the same two "
        "words get the same score?",
        "At 102 and 105",
        {
            "At 4 and 10": "Their offset is 6, not 3.",
            "At 2 and 105": "One word moved and the other did not, so the angles changed.",
            "At 102 and 105": "Both turn by the same amount, so every angle stays.",
        },
    ),
    Question(
        "Why does an added row break the gap rule?",
        "Each word also meets the other word's row",
        {
            "Later rows are longer": "Every row has the same length.",
            "Each word also meets the other word's row": "Those two parts of the score "
            "each depend on one position, and not on the offset.",
            "Row × row depends on the place": "That part depends only on the offset.",
        },
    ),
    Question(
        "Which of these has no numbers at all for position 5,000?",
        "GPT-2's learned table",
        {
            "GPT-2's learned table": "It has 1,024 rows, and no formula for more.",
            "RoPE": "A hand can turn to any position.",
            "ALiBi": "It can multiply any distance by its rate.",
        },
    ),
)
CHAPTER.steps.append(Step("turning_questions", "Three questions on turning", questions=QUESTIONS))
