"""Chapter 2: why the table is built as it is."""

import math

from pe_core import sinusoidal
from pe_core.analysis import hands
from pe_core.figures.canvas import number
from pe_core.figures.digits import rounded
from pe_core.lessons.course import maths
from pe_core.lessons.rotation.maths import twins
from pe_core.teaching.steps import Chapter, Control, Question, Step, Values

BASES = (10, 30, 100, 300, 1000, 3000, 10_000, 30_000, 100_000, 1_000_000)
BALANCED = (0.3, 1)  # the word sizes at which both angles are over 30°


def _matrix(now: Values) -> str:
    return {
        "A": "Matrix A halves each number, so the hand gets shorter.",
        "B": "Matrix B changes the sign of “right”, so it acts as a mirror.",
        "C": "**Matrix C turns the hand**, and keeps its size. It would turn any other hand by a "
        "quarter of a circle too. Such a turn is called a **rotation**.",
    }[now["matrix"]]


def _shift(now: Values) -> str:
    pos, offset = now["old"], now["by"]
    if not pos:
        return f"This matrix takes position 0 to position {offset}."
    return (
        f"The matrix that took 0 to {offset} also takes {pos} to {pos + offset}. Only the offset "
        "changes it. **Moving forward is a rotation**, so one matrix works all through a text."
    )


def _both(now: Values) -> str:
    before, after = ([number(sine, 2) for sine in row] for row in twins(1, now["offset"])[1])
    if not now["offset"]:
        return f"Two different hands, and one sine: {before[0]}."
    return (
        f"One sine, {before[0]}, became two: {after[0]} and {after[1]}. No matrix can give two "
        "answers for one input. **The cosine tells the two hands apart**, so a matrix needs both."
    )


def _base(now: Values) -> str:
    fastest, *_, slowest = sinusoidal.wavelengths(8, base=now["base"])
    return (
        f"At base {now['base']:,}, the slowest hand needs **{rounded(slowest)}** tokens for a "
        f"turn. Pair 0 needs {rounded(fastest)} at every base. A larger base makes the other hands "
        "slower, which suits longer texts."
    )


def _n_unfinished(now: Values) -> int:
    return hands.unfinished(512, 16, base=now["base"])


def _which_base(now: Values) -> str:
    if not (count := _n_unfinished(now)):
        return "All eight hands come full circle within the text."
    return (
        f"Hands too slow to come full circle in this text: **{count} of 8**. Many bases give such "
        "a mix of fast and slow, so **10,000 is one good choice among many**. Some models for "
        "longer texts use 500,000."
    )


def _length(now: Values) -> str:
    if (now["right"], now["up"]) == (1, 2):
        return "The arrow is the long side of a triangle with a right angle."
    return (
        f"Its length is **{rounded(math.hypot(now['right'], now['up']))}**. A hand always has "
        "length 1, because sin² + cos² = 1. So a row of 32 hands has length √32 = "
        f"{rounded(hands.row_length(64))} at every position. **It never grows.**"
    )


def _found(now: Values) -> str:
    own, *others = maths.word_matches(now["numbers"])
    if own < max(others):
        return f"With only {now['numbers']} numbers, a wrong word wins by chance."
    return (
        f"“dog” gets **{number(own)}**, and the best other word {number(max(others))}. Real models "
        "have hundreds of numbers in a vector, so **the word is still easy to find in the sum**."
    )


def _sizes(now: Values) -> str:
    size = now["scale"]
    lengths = f"A word has length about {8 * size:.2g}, and a row {hands.row_length(64):.2g}."
    if size < BALANCED[0]:
        return f"{lengths} The row hides the word, so “cat” and “dog” look alike."
    if size > BALANCED[1]:
        return f"{lengths} The word hides the row, so positions 3 and 30 look alike."
    return (
        f"{lengths} **With similar lengths, both can be read.** The first transformer multiplied "
        "its words by a fixed number before adding, which has this effect."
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
        "Papers call a gap an **offset**. A transformer often needs one fixed offset, such as "
        "“the next word”. But it uses the same matrix at every position. Can one matrix find the "
        "next position everywhere?\n\n"
        "With hands it can. One position further is always the same turn, and a matrix can turn a "
        "hand. This one is filled with the cosine and sine of that turn.",
        "Course?scene=forward",
        controls={"old": Control("Position"), "by": Control("Offset")},
        task="Move Position. Do the matrix's four numbers change?",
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
        controls={"offset": Control("Move both on by", range(4))},
        task="Move both on by 1. Are their sines still equal?",
        goal=lambda now: now["offset"] != 0,
        caption=_both,
    ),
    Step(
        "base",
        "The base sets how slow the slow hands are",
        "Papers call a hand a **pair**, because it fills two columns, and they call its speed a "
        "**frequency**. They count a text in **tokens**: words, or parts of words. Each token has "
        "one position.\n\n"
        "The formula in chapter 1 had one number that we may choose: the **base**. What does it "
        "do? Under each hand, see how many tokens one whole turn takes.",
        "Wavelengths?scene=clocks&d_model=8&base=10",
        controls={"base": Control("Base", BASES[:7])},
        task="Raise the base to 10,000. Which hand does not change?",
        goal=lambda now: now["base"] >= 1000,
        caption=_base,
    ),
    Step(
        "ten_thousand",
        "10,000 is a choice, not a law",
        "The 2017 paper gives no reason for base 10,000. But we can see what a base must do. Fast "
        "hands tell neighbours apart. Slow hands say roughly where a token is, if they do not "
        "come full circle within the text. With a huge base, most hands hardly move, and are "
        "wasted.\n\n"
        "Each dot is one hand. Higher is slower: 1k is a thousand tokens, and 1M a million.",
        "Wavelengths?scene=ladder&d_model=16&n_pos=512&base=30",
        controls={"base": Control("Base", BASES)},
        task="The line is a text of 512 tokens. Raise the base until some dots are above it.",
        goal=lambda now: _n_unfinished(now) > 0,
        caption=_which_base,
    ),
    Step(
        "length",
        "A vector has a length",
        "One worry is left. In chapter 1, adding 500 to a word hid the word. Why does adding a "
        "row not hide it too? First we need a way to say how big a vector is.\n\n"
        "Draw the vector as an arrow. Its **length** comes from Pythagoras: square each number, "
        "add up, and take the square root. The same rule works for a vector of 64 numbers.",
        "Course?scene=arrow",
        controls={"right": Control("Right"), "up": Control("Up")},
        task="Set 3 right and 4 up. How long is the arrow?",
        goal=lambda now: math.hypot(now["right"], now["up"]) == 5,
        caption=_length,
    ),
    Step(
        "found",
        "The word can still be found in the sum",
        "From a 7 alone, you cannot tell whether it was 3 + 4 or 5 + 2. A vector of many numbers "
        "is different. We give six words random vectors, and add a row to “dog”. Then we take the "
        "dot product of that sum with each word.\n\n"
        "Against “dog”, each of its numbers meets itself. Those products are positive, so they "
        "add up. Against another word, some are positive and some negative, so they mostly cancel.",
        "Course?scene=matches",
        controls={"numbers": Control("Numbers in each vector")},
        task="Give each vector 64 numbers or more. Which word wins?",
        goal=lambda now: now["numbers"] >= 64,
        caption=_found,
    ),
    Step(
        "sizes",
        "The word and the row need similar lengths",
        "There is one condition. Add a long arrow and a short one, and the sum points almost the "
        "same way as the long one. The short one is hidden.\n\n"
        "Each arrow below is a word plus its row. On the left are two words at one position. On "
        "the right is one word at two positions. The wider an angle is, the easier its two arrows "
        "are to tell apart.",
        "Adding_to_words?scene=drowning&scale=0.05",
        picture=1,
        controls={"scale": Control("Word size", (0.05, 0.1, 0.2, 0.3, 0.5, 1, 2, 5, 10))},
        task="The words start too short. Raise their size until both angles are over 30°.",
        goal=lambda now: BALANCED[0] <= now["scale"] <= BALANCED[1],
        caption=_sizes,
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
                "When is a word easiest to find after a row is added to it?",
                "With many numbers, and similar lengths",
                {
                    "With many numbers, and similar lengths": "Its own products add up, the "
                    "others mostly cancel, and the row is not long enough to hide it.",
                    "With only two numbers": "Then a wrong word often wins by chance: see step 7.",
                    "With a row much longer than the word": "Then the row hides it: see step 8.",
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
