"""Chapter 3: what replaced the added table."""

from pe_core import alibi, learned
from pe_core.figures.canvas import number
from pe_core.lessons.course import maths
from pe_core.lessons.rope import maths as rope_maths
from pe_core.lessons.why_order.maths import Asking, ask
from pe_core.teaching.steps import Chapter, Control, Question, Step, Values

TURN = Control("Turn the query", range(0, 361, 5))
EVEN_SHARE = 0.7


def _asking(now: Values) -> Asking:
    return ask("bites", now["turn"])


def _query(now: Values) -> str:
    asking = _asking(now)
    return (
        f"The key of “{asking.favourites[0]}” is nearest to the query, so it has the highest "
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
    scores = rope_maths.shifted(range(121), 3)[0]
    if not now["shift"]:
        return f"At first the score is {scores[0]:.1f}. The two flat lines are the cures, next."
    return (
        f"The same two words, still 3 apart, now score **{scores[now['shift']]:.1f}**. At first it "
        f"was {scores[0]:.1f}. **With rows added, the score depends on where they stand.** The two "
        "flat lines are the cures, which come next."
    )


def _rope(now: Values) -> str:
    if now["pos"] == 2:
        return "Under each dial is the angle between the query's hand and the key's."
    return (
        "The hands moved, but **no angle between them changed**. Turning keeps lengths too, so "
        "the dot product is the same. The gap rule holds exactly, for any two words."
    )


def _offset(now: Values) -> str:
    if now["offset"] == 3:
        return "The last bar is the sum of the other four."
    return (
        "A new offset gives a new score. So **RoPE's score depends on the words and their offset, "
        "and not on their place**. It also adds nothing that could hide a word. Most of today's "
        "language models use it."
    )


def _alibi(now: Values) -> str:
    head = now["head"]
    kind = "sees only near words" if head < 4 else "can still see far words"
    return (
        f"Head {head} takes **{64 * alibi.slopes(8)[head]:g}** off the score of a key 64 tokens "
        f"away, so it {kind}. Only the distance counts, so the gap rule holds here too."
    )


def _is_trained(now: Values) -> bool:
    return bool(abs(maths.trained(now["rounds"]) - maths.turn(1)).max() < 0.05)


def _training(now: Values) -> str:
    if not _is_trained(now):
        return "The guess does not point where it should yet."
    return (
        "The guess is right. **Training found the rotation of chapter 2 from examples alone.** A "
        "real model learns all its matrices and word vectors so, by guessing the next token."
    )


def _learned(now: Values) -> str:
    n_rows = len(learned.table("gpt2"))
    if now["length"] <= 100:
        return "Follow one column down. Orange and blue take turns: training found waves by itself."
    return (
        f"The grey positions have no row. **A learned table ends**, so GPT-2 cannot read more "
        f"than {n_rows:,} tokens at once. A formula has a row for any position. Is that enough? "
        "Chapter 4 tests it."
    )


STEPS = (
    Step(
        "query",
        "A word asks with a query, and is found by its key",
        "Most new models no longer add our table. To see why, look closer at attention. In chapter "
        "1, a word looked at similar words. But “bites” needs to find who bites, not another "
        "verb.\n\n"
        "So two matrices make two new vectors from each word. Its **query** says what it looks "
        "for. Its **key** says what it offers. The dot product of a query and a key is their "
        "**score**. It is high when they point the same way.",
        "Why_order?scene=attention",
        controls={"turn": TURN},
        task="Turn the query of “bites” until it points at the key of “man”.",
        goal=lambda now: _asking(now).favourites == ["man"],
        caption=_query,
    ),
    Step(
        "share",
        "A higher score gets a larger share",
        "Remember the mix of chapter 1: each word takes a share of every word. The scores set "
        "those shares. But a score can be negative, and shares must be positive and add up to "
        "100%.\n\n"
        "A rule called **softmax** does this. It raises the number *e* to the power of each score "
        "(scaled down a little), which is always positive. Then it divides by the total. Here are "
        "the same query and keys.",
        "Why_order?scene=attention",
        picture=1,
        controls={"turn": TURN},
        task=f"Turn the query until no word gets more than {EVEN_SHARE:.0%}.",
        goal=lambda now: _asking(now).shares.max() <= EVEN_SHARE,
        caption=_share,
    ),
    Step(
        "spoiled",
        "An added row spoils the gap rule",
        "“Big dog” should get the same score anywhere in a text. Our table, which papers call the "
        "**sinusoid**, obeys that gap rule. But attention compares word + row with word + row. "
        "That multiplies out into four parts, as (*a* + *b*)(*c* + *d*) does.\n\n"
        "Word × word ignores position. Row × row depends only on the offset. But the two "
        "word × row parts each depend on where one word stands.",
        "RoPE?scene=shift",
        controls={"shift": Control("Shift both words by")},
        task="Shift both words along the text, and watch the top line.",
        goal=lambda now: now["shift"] != 0,
        caption=_spoiled,
    ),
    Step(
        "rope",
        "RoPE turns the query and the key instead",
        "The first cure is **RoPE**, short for rotary position embedding. It adds nothing. It "
        "reads the numbers of a query two at a time, as hands. Then it turns each hand by the "
        "word's position: some hands fast, and some slowly, as in our table. It does the same to "
        "the key.\n\n"
        "Here the query and the key have eight numbers each, so each has four hands.",
        "RoPE?scene=turning&pos=2&offset=3&base=100",
        controls={"pos": Control("Move both words", range(41))},
        task="Move both words. Do the angles between the hands change?",
        goal=lambda now: now["pos"] != 2,
        caption=_rope,
    ),
    Step(
        "offset",
        "With RoPE, only the offset changes the score",
        "A score that never changed would say nothing about order. So now keep the query where it "
        "is, and move only the key. Its hands turn, and the four angles change.\n\n"
        "Each pair adds the cosine of its angle to the score, as in chapter 1. That is 1 when its "
        "two hands agree, and −1 when they point opposite ways. The bars show these four parts.",
        "RoPE?scene=turning&pos=2&offset=3&base=100",
        picture=1,
        controls={"offset": Control("Offset", range(-10, 11))},
        task="Change the offset. Does the score change now?",
        goal=lambda now: now["offset"] != 3,
        caption=_offset,
    ),
    Step(
        "alibi",
        "ALiBi takes the distance off the score",
        "The second cure is simpler. **ALiBi** leaves all the vectors alone. It lowers each score "
        "by a fixed amount for every token between the two words. So near words get larger shares "
        "than far ones.\n\n"
        "A model runs several copies of attention side by side, called **heads**. ALiBi gives "
        "each head its own amount. Each line below is one head. The steeper it falls, the more a "
        "far word loses.",
        "Attention_bias?scene=slopes",
        controls={"head": Control("Head", range(8))},
        task="Find a head that can still see far words.",
        goal=lambda now: now["head"] >= 4,
        caption=_alibi,
    ),
    Step(
        "training",
        "Training finds the numbers from examples",
        "Who chooses the numbers in a model's matrices? Nobody does. They start as random numbers. "
        "The model makes guesses on examples whose answers are known. After each round, every "
        "number moves a little, in the direction that makes the error smaller. This is "
        "**training**.\n\n"
        "This matrix must learn to move a hand on by one position. It sees only examples: a hand, "
        "and the hand that comes next.",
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
                "Why does an added row spoil that rule?",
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
                    "ALiBi": "It can multiply any distance by its fixed amount.",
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
