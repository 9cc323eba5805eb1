"""Chapter 2: why the table is built as it is."""

from pe_core import sinusoidal
from pe_core.figures.canvas import number
from pe_core.figures.digits import rounded
from pe_core.lessons.course import maths
from pe_core.lessons.rotation.maths import twins
from pe_core.teaching.steps import Chapter, Control, Question, Step, Values

BASES = (10, 30, 100, 300, 1000, 3000, 10_000)


def _matrix(now: Values) -> str:
    return {
        "A": "Matrix A halves each number, so the hand gets shorter.",
        "B": "Matrix B changes the sign of “right”, so it acts as a mirror.",
        "C": "**Matrix C turns the hand**, and keeps its size. It would turn any other hand by a "
        "quarter of a circle too. Such a turn is called a **rotation**.",
    }[now["matrix"]]


def _shift(now: Values) -> str:
    if not (pos := now["old"]):
        return "This matrix takes position 0 to position 1."
    return (
        f"Yes: it also takes {pos} to {pos + 1}. **Moving forward is a rotation**, so one "
        "rule works everywhere in a text. Slower hands and larger gaps have their own turns. "
        "Papers call a gap an **offset**."
    )


def _both(now: Values) -> str:
    before, after = ([number(sine, 2) for sine in row] for row in twins(1, now["offset"])[1])
    if not now["offset"]:
        return f"Two different hands, and one sine: {before[0]}."
    return (
        f"One sine, {before[0]}, became two: {after[0]} and {after[1]}. No matrix can give two "
        "answers for one input. **Their cosines were different** (0.54 and −0.54), so a matrix "
        "that gets both numbers can tell the hands apart."
    )


def _base(now: Values) -> str:
    fastest, *_, slowest = sinusoidal.wavelengths(8, base=now["base"])
    said = (
        f"At base {now['base']:,}, the slowest hand needs **{rounded(slowest)}** tokens per turn."
    )
    if now["base"] == BASES[0]:
        return said
    return (
        f"{said} Pair 0 needs {rounded(fastest)} at every base. **A larger base makes the "
        "other hands slower**, which suits longer texts."
    )


def _which_base(now: Values) -> str:
    if now["base"] < 300:
        return "Too small: all the stripes are thin. Every hand repeats within the text."
    if now["base"] > 10**6:
        return "Too large: most columns barely change. Those hands say very little."
    return (
        "There are thin stripes and wide ones. A base of 5,000 or 20,000 looks much the "
        "same, so **10,000 is one good choice among many**."
    )


def _length(now: Values) -> str:
    if now["far"] < 5:
        return "Near the start of a text, all three have a similar length."
    return (
        "Only counting grows. **The row's length never changes**, because each hand gives "
        "$\\sin^2 + \\cos^2 = 1$ at every position. So it never grows large enough to hide "
        "this word."
    )


def _found(now: Values) -> str:
    own, *others = maths.word_matches(now["numbers"])
    if own < max(others):
        return f"With only {now['numbers']} numbers, a wrong word wins by chance."
    return (
        f"“dog” gets **{number(own)}**, and the best other word {number(max(others))}. Real "
        "transformers have hundreds of numbers in a vector, so **the word is still easy to find**."
    )


STEPS = (
    Step(
        "matrix",
        "A matrix makes a new list from an old one",
        "Why is the table built from hands? To see why, we need one tool. From now on we call a "
        "list of numbers a **vector**, as research papers do.\n\n"
        "A transformer changes vectors with a **matrix**: a grid of numbers. The dot product of "
        "its top row with the old vector gives the first new number. Its bottom row gives the "
        "second. Our vector is the tip of a hand: (right, up).",
        "Course?scene=times",
        controls={"matrix": Control("Matrix")},
        task="Try B and C. Which one turns the hand by a quarter of a circle?",
        goal=lambda now: now["matrix"] == "C",
        caption=_matrix,
    ),
    Step(
        "shift",
        "One matrix moves any position forward",
        "A transformer often needs “the next word”: in “big dog”, “big” describes the next "
        "word. So it needs one rule that goes from any position to the next.\n\n"
        "With hands, one matrix is that rule. Take the fastest hand. One position forward is "
        "always a turn of 1 radian, and the matrix below makes exactly that turn. It is "
        "built from $\\cos 1 = 0.54$ and $\\sin 1 = 0.84$.",
        "Course?scene=forward",
        controls={"old": Control("Position")},
        task="Move Position. Does the same matrix always give the next position?",
        goal=lambda now: now["old"] != 0,
        caption=_shift,
    ),
    Step(
        "both",
        "A hand needs both its sine and its cosine",
        "Could we save space, and keep only the sine of each hand? The sine says how far right "
        "the tip is. It does not say whether the tip is high or low.\n\n"
        "That matters. As a clock turns, a high tip moves right, and a low tip moves left. Here "
        "are two positions whose hands have the same sine.",
        "Rotation?scene=sine&offset=0",
        picture=1,
        controls={"offset": Control("Move both forward by", range(4))},
        task="Move both forward by 1. Are their sines still equal?",
        goal=lambda now: now["offset"] != 0,
        caption=_both,
    ),
    Step(
        "base",
        "The base sets how slow the slow hands are",
        "You met the **base** in the formula of chapter 1. Now see what it does to each "
        "hand. The number under a dial says how many **tokens** one whole turn takes. A "
        "token is a word, or a part of a word, and each token has one position.\n\n"
        "Papers call a hand a **pair**, because it fills two columns. They call its speed a "
        "**frequency**.",
        "Wavelengths?scene=clocks&d_model=8&base=10",
        controls={"base": Control("Base", BASES)},
        task="Raise the base to 10,000. Which hand does not change?",
        goal=lambda now: now["base"] >= 1000,
        caption=_base,
    ),
    Step(
        "ten_thousand",
        "10,000 is a choice, not a law",
        "The 2017 paper uses base 10,000, and gives no reason for it. But we can see why a "
        "very small or very large base is worse.\n\n"
        "Here is our table again, with eight hands and 384 positions. A good table has both "
        "kinds of column. Thin stripes are fast hands, which tell neighbours apart. Wide "
        "stripes are slow hands, which tell far positions apart.",
        "Wavelengths?scene=bases&d_model=16&n_pos=384&base=10",
        controls={"base": Control("Base", (10, 10_000, 10**8))},
        task="Try all three bases. Look down each column. Which base has both kinds?",
        goal=lambda now: now["base"] == 10_000,
        caption=_which_base,
    ),
    Step(
        "length",
        "A row stays about as big as a word",
        "In chapter 1, counting hid the word: the added numbers grew too big. Why does a row "
        "not do the same? To compare them, we need the size of a vector.\n\n"
        "Its size is called its **length**. Square each number, add up, and take the square "
        "root, as Pythagoras did. For example, (3, 4) has length $\\sqrt{9 + 16} = 5$. The "
        "bars show three lengths.",
        "Course?scene=lengths",
        controls={"far": Control("Position")},
        task="Move Position to 20. Which bar grows?",
        goal=lambda now: now["far"] >= 5,
        caption=_length,
    ),
    Step(
        "found",
        "The word can still be found in the sum",
        "We give six words new, random vectors, and add a row to “dog”. Can we still find "
        "“dog” in that sum? We compare the sum with each word, by the dot product.\n\n"
        "For “dog”, each of its numbers is multiplied by itself. Those products are never "
        "negative, so they add up to a lot.\n\n"
        "All the other products have mixed signs, so they mostly cancel. The more numbers "
        "there are, the better this works.",
        "Course?scene=matches",
        controls={"numbers": Control("Numbers in each vector")},
        task="Give each vector 64 numbers or more. Which word wins?",
        goal=lambda now: now["numbers"] >= 64,
        caption=_found,
    ),
    Step(
        "why_questions",
        "Three questions on why it works",
        questions=(
            Question(
                "Why does each pair hold a cosine as well as a sine?",
                "So that one matrix can move any position forward",
                {
                    "To keep the numbers small": "A sine alone already stays between −1 and 1.",
                    "So that one matrix can move any position forward": "Two hands can share a "
                    "sine and move in opposite ways. The cosine tells them apart.",
                    "To make the hand turn faster": "Both come from one hand, at one speed.",
                },
            ),
            Question(
                "You raise the base from 100 to 10,000. What changes?",
                "The slow hands get slower",
                {
                    "The fastest hand gets faster": "It turns one radian a token at every base.",
                    "The rows get longer": "Every hand has length 1 at every base.",
                    "The slow hands get slower": "So they cover a longer text before they repeat.",
                },
            ),
            Question(
                "Why can a word still be found after a row is added to it?",
                "Its dot product with the sum is still large",
                {
                    "Its dot product with the sum is still large": "Its own squares add up, and "
                    "the products with the row mostly cancel.",
                    "The row is all zeros": "A row holds sines and cosines: its length is not 0.",
                    "The row goes into other columns": "It is added to the word's own numbers.",
                },
            ),
        ),
    ),
)
CHAPTER = Chapter(
    "why",
    "Chapter 2: Why it works",
    STEPS,
    "why a pair needs both sine and cosine, what the base does, and why adding a row does not "
    "destroy the word",
)
