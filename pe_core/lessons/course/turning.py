"""Chapter 3: what replaced the added table."""

from pe_core import alibi, learned
from pe_core.figures.canvas import number
from pe_core.lessons.course import maths, trims
from pe_core.lessons.rope import maths as rope_maths
from pe_core.lessons.why_order.maths import Asking, ask
from pe_core.teaching.steps import Chapter, Control, Question, Step, Values

TURN = Control("Turn the query (degrees)", range(0, 361, 5))
EVEN_SHARE = 0.7


def _asking(now: Values) -> Asking:
    return ask("bites", now["turn"])


def _query(now: Values) -> str:
    asking = _asking(now)
    return (
        f"The key of “{asking.favourites[0]}” points most like the query, and has the highest "
        f"score: **{number(asking.scores.max())}**. The query decides which word is looked at."
    )


def _share(now: Values) -> str:
    *_, second, first = sorted(_asking(now).shares)
    if first > EVEN_SHARE:
        return f"One score is well above the others, so its word takes **{first:.0%}** of the mix."
    return (
        f"Two scores are close, so their words get **{first:.0%}** and **{second:.0%}**. To "
        "change where a word looks, position must change the scores."
    )


def _spoiled(now: Values) -> str:
    first, total = (number(maths.score_parts(pos)[-1]) for pos in (0, now["both"]))
    if not now["both"]:
        return f"“dog” is at position 0 and “man” at 3. The parts add up to a score of {first}."
    return (
        "**The two green parts change**, because each depends on where one word stands. So "
        f"the score is now {total}, not {first}, although the words are still 3 apart."
    )


def _rope(now: Values) -> str:
    if now["pos"] == 2:
        return "Under each dial is the angle between its two hands."
    return (
        "Both hands turned by the same amount, so **no angle changed**, and no length. The "
        "score is the same. The gap rule holds exactly, for any two words."
    )


def _offset(now: Values) -> str:
    first, score = (_rope_score(offset) for offset in (3, now["offset"]))
    if now["offset"] == 3:
        return f"At offset 3, the score is {first}."
    return (
        f"The angles changed, and the score went from {first} to {score}. So **RoPE's score "
        "depends on the offset, and not on the place in the text**. That is why it is "
        "preferred to adding rows."
    )


def _rope_score(offset: int) -> str:
    query, key = rope_maths.unit_pairs(4, seed=1)
    return number(rope_maths.rotary(query, key, 0, offset, base=100).item(), 2)


def _alibi(now: Values) -> str:
    said = f"This head subtracts **{alibi.slopes(8)[now['head']]:.2g}** points per token."
    if now["head"] < 4:
        return f"{said} It sees only near words."
    return (
        f"{said} But even here, a far word always loses points, however important it is. RoPE "
        "has no such fixed rule: it can give a high score near or far. Most new transformers "
        "use RoPE."
    )


def _is_trained(now: Values) -> bool:
    return bool(abs(maths.trained(now["rounds"]) - maths.turn(1)).max() < 0.05)


def _training(now: Values) -> str:
    if not _is_trained(now):
        return "The guess does not point where it should yet."
    return (
        "The guess is right. **Training found the rotation of chapter 2 from examples alone.** A "
        "real model learns all its matrices and word vectors in this way."
    )


def _learned(now: Values) -> str:
    n_rows = len(learned.table("gpt2"))
    if now["length"] <= 100:
        return (
            "Follow one column down. It goes orange, blue, orange: training found waves by itself."
        )
    return (
        f"The grey positions have no row. **A learned table ends**, so GPT-2 cannot read more "
        f"than {n_rows:,} tokens at once. A formula has a row for any position. Is that enough? "
        "Chapter 4 tests it."
    )


STEPS = (
    Step(
        "query",
        "A word asks with a query, and is found by its key",
        "When “dog” has a large share in the mix for “bites”, we say that “bites” *looks at* "
        "“dog”. How does it choose?\n\n"
        "Two matrices make two new vectors from each word. The **query** says what the word "
        "wants: “I need someone who can bite”. The **key** says what a word is: “I am an "
        "animal”.\n\n"
        "The dot product of a query and a key is their **score**. It is high when they point "
        "the same way.",
        "Why_order?scene=attention",
        controls={"turn": TURN},
        task="“bites” now looks at “dog”. Turn its query until it looks at “man”.",
        goal=lambda now: _asking(now).favourites == ["man"],
        caption=_query,
    ),
    Step(
        "share",
        "A higher score gets a larger share",
        "Remember the mix of chapter 1: a word takes a share of every word. The scores "
        "decide those shares.\n\n"
        "A rule called **softmax** changes scores into shares. You do not need its formula, "
        "only two facts. A higher score always gets a larger share. And the shares add up to "
        "100%.\n\n"
        "On the left are the scores of all three keys. On the right are their shares, "
        "rounded.",
        "Why_order?scene=attention",
        picture=1,
        controls={"turn": TURN},
        task=f"Turn the query until no word gets more than {EVEN_SHARE:.0%}.",
        goal=lambda now: _asking(now).shares.max() <= EVEN_SHARE,
        caption=_share,
    ),
    Step(
        "spoiled",
        "An added row breaks the gap rule",
        "We want the gap rule for words: the same two words, at the same gap, get the same "
        "score anywhere. Does adding rows give us that? (Papers call our table of rows the "
        "**sinusoid**.)\n\n"
        "Take “dog + its row” as the query, and “man + its row” as the key. Their dot "
        "product splits into parts, just like\n\n"
        "$(a + b)(c + d) = ac + bd + ad + bc$.",
        "Course?scene=parts",
        controls={"both": Control("Move both words", range(21))},
        task="Move both words along the text. Which bars change?",
        goal=lambda now: now["both"] != 0,
        caption=_spoiled,
    ),
    Step(
        "rope",
        "RoPE turns the query and the key instead",
        "**RoPE** (rotary position embedding) repairs this: it adds no row. As at the end of "
        "chapter 1, it reads numbers two at a time, as hands. Now you can see which numbers: "
        "those of the query and the key.\n\n"
        "Each hand turns by position × its speed. Each dial shows one hand of the query "
        "(solid) and one of the key (dashed). Their dot product depends on their lengths and "
        "on the angle between them.",
        "RoPE?scene=turning&pos=2&offset=3&base=100",
        controls={"pos": Control("Move both words", range(41))},
        trim=trims.no_handles,
        task="Move both words. Do the angles between the hands change?",
        goal=lambda now: now["pos"] != 2,
        caption=_rope,
    ),
    Step(
        "offset",
        "With RoPE, a new offset gives a new score",
        "A score that never changed would say nothing about order. So now we keep the query "
        "at position 2, and move only the key. That changes the offset: the gap between the "
        "two words.\n\n"
        "These are the same four dials. The solid hands belong to the query, so they stay "
        "still. The dashed hands belong to the key, so they turn.",
        "RoPE?scene=turning&pos=2&offset=3&base=100",
        controls={"offset": Control("Offset", range(11))},
        trim=trims.no_handles,
        task="Change the offset. Do the angles change now?",
        goal=lambda now: now["offset"] != 3,
        caption=_offset,
    ),
    Step(
        "alibi",
        "ALiBi subtracts points for distance",
        "There is an even simpler way to keep the gap rule. **ALiBi** does not change any "
        "vector. It subtracts a few points from the score for each token of distance. At 0.5 "
        "points per token, a word 10 tokens away loses 5 points, so its share gets small.\n\n"
        "A transformer runs several copies of attention, called **heads**. Some should look "
        "near and some far, so each head subtracts at its own rate. Each line is one head.",
        "Attention_bias?scene=slopes",
        controls={"head": Control("Head", range(8))},
        trim=trims.no_handles,
        task="Find a head that subtracts only a little from far words.",
        goal=lambda now: now["head"] >= 4,
        caption=_alibi,
    ),
    Step(
        "training",
        "Training finds the numbers from examples",
        "A transformer with all its numbers is called a *model*. Nobody chooses the numbers "
        "in its matrices: they start as random ones. The model makes guesses on examples "
        "whose answers are known. After each round, every number moves a little, to make the "
        "error smaller. This is **training**.\n\n"
        "This matrix must learn to move a hand forward by one position. It sees only "
        "examples: a hand, and the hand that comes next.",
        "Course?scene=learning",
        controls={"rounds": Control("Rounds of training")},
        task="Train it until its guess covers the dashed line.",
        goal=_is_trained,
        caption=_training,
    ),
    Step(
        "learned",
        "A model can learn its own table",
        "If training can find a matrix, it can find a table of positions too. **GPT-2**, a "
        "language model of 2019, has no formula. Its **learned table** began as 1,024 rows of "
        "random numbers, and training changed them.\n\n"
        "This is the real table: one row for each position, as before. We show the 64 columns "
        "that change most. Orange is above 0, and blue is below.",
        "Learned_tables?scene=heatmap&length=100",
        controls={"length": Control("Text length, as % of the table", range(100, 201, 10))},
        task="Look for waves. Then make the text longer than the table.",
        goal=lambda now: now["length"] > 100,
        caption=_learned,
    ),
    Step(
        "turning_questions",
        "Three questions on turning",
        questions=(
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
        ),
    ),
)
CHAPTER = Chapter(
    "turning",
    "Chapter 3: From adding to turning",
    STEPS,
    "what queries and keys are, why RoPE is preferred to an added table, and what training does",
)
