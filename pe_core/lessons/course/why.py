"""Chapter 2: why the table is built as it is."""

from pe_core import sinusoidal, ui
from pe_core.figures.canvas import number
from pe_core.figures.digits import rounded
from pe_core.lessons.course import maths, pictures
from pe_core.lessons.course.showing import borrow, show
from pe_core.teaching.steps import Chapter, Question, Step
lazy from pe_core.lessons.rotation.maths import twins

CHAPTER = Chapter(
    "why",
    "Chapter 2: Why it works",
    outcome="why a pair needs both sine and cosine, what the base does, and why adding a row "
    "does not destroy the word",
)


@CHAPTER.step(
    "A matrix makes a new list from an old one",
    "Why is the table built from hands? To see why, we need one tool. From now on we call a "
    "list of numbers a **vector**, as research papers do.\n\n"
    "A transformer changes vectors with a **matrix**: a grid of numbers. The dot product of "
    "its top row with the old vector gives the first new number. Its bottom row gives the "
    "second. Our vector is the tip of a hand: (right, up).",
    task="Try B and C. Which one turns the hand by a quarter of a circle?",
    goal=lambda now: now["matrix"] == "C",
)
def matrix() -> None:
    name = ui.choice("matrix", "Matrix", list(maths.MATRICES))
    chosen, old = maths.MATRICES[name], maths.HAND
    show(
        pictures.times(chosen, old, ["old hand", "new hand"]),
        alt=f"The matrix {chosen.tolist()} times {old.tolist()} is {(chosen @ old).tolist()}.",
    )
    captions = {
        "A": "Matrix A halves each number, so the hand gets shorter.",
        "B": "Matrix B changes the sign of “right”, so it acts as a mirror.",
        "C": "**Matrix C turns the hand**, and keeps its size. It would turn any other hand by a "
        "quarter of a circle too. Such a turn is called a **rotation**.",
    }
    ui.caption(captions[name])


@CHAPTER.step(
    "One matrix moves any position forward",
    "A transformer often needs “the next word”: in “big dog”, “big” describes the next "
    "word. So it needs one rule that goes from any position to the next.\n\n"
    "With hands, one matrix is that rule. Take the fastest hand. One position forward is "
    "always a turn of 1 radian, and the matrix below makes exactly that turn. It is "
    "built from $\\cos 1 = 0.54$ and $\\sin 1 = 0.84$.",
    task="Move Position. Does the same matrix always give the next position?",
    goal=lambda now: now["old"] != 0,
)
def shift() -> None:
    pos, turn = ui.slider("old", "Position", range(13), 0), maths.turn(1)
    show(
        pictures.times(turn, maths.hand(pos), [f"position {pos}", f"position {pos + 1}"]),
        alt=f"The matrix {turn.round(2).tolist()} turns the hand from {pos} to {pos + 1}.",
    )
    ui.caption(
        "This matrix takes position 0 to position 1."
        if pos == 0
        else f"Yes: it also takes {pos} to {pos + 1}. **Moving forward is a rotation**, so one "
        "rule works everywhere in a text. Slower hands and larger gaps have their own turns. "
        "Papers call a gap an **offset**."
    )


@CHAPTER.step(
    "A hand needs both its sine and its cosine",
    "Could we save space, and keep only the sine of each hand? The sine says how far right "
    "the tip is. It does not say whether the tip is high or low.\n\n"
    "That matters. As a clock turns, a high tip moves right, and a low tip moves left. Here "
    "are two positions whose hands have the same sine.",
    task="Move both forward by 1. Are their sines still equal?",
    goal=lambda now: now["offset"] != 0,
)
def both() -> None:
    offset = ui.slider("offset", "Move both forward by", range(4), 0, play=True)
    borrow("Rotation?scene=sine", picture=1)
    before, after = ([number(sine, 2) for sine in row] for row in twins(1, offset)[1])
    ui.caption(
        f"Two different hands, and one sine: {before[0]}."
        if offset == 0
        else f"One sine, {before[0]}, became two: {after[0]} and {after[1]}. No matrix can give "
        "two answers for one input. **Their cosines were different** (0.54 and −0.54), so a "
        "matrix that gets both numbers can tell the hands apart."
    )


@CHAPTER.step(
    "The base sets how slow the slow hands are",
    "You met the **base** in the formula of chapter 1. Now see what it does to each "
    "hand. The number under a dial says how many **tokens** one whole turn takes. A "
    "token is a word, or a part of a word, and each token has one position.\n\n"
    "Papers call a hand a **pair**, because it fills two columns. They call its speed a "
    "**frequency**.",
    task="Raise the base to 10,000. Which hand does not change?",
    goal=lambda now: now["base"] >= 1000,
)
def base() -> None:
    chosen = ui.slider("base", "Base", (10, 30, 100, 300, 1000, 3000, 10_000), 10)
    borrow("Wavelengths?scene=clocks&d_model=8")
    fastest, *_, slowest = map(rounded, sinusoidal.wavelengths(8, base=chosen))
    said = f"At base {chosen:,}, the slowest hand needs **{slowest}** tokens per turn."
    ui.caption(
        said
        if chosen == 10
        else f"{said} Pair 0 needs {fastest} at every base. **A larger base makes the other "
        "hands slower**, which suits longer texts."
    )


@CHAPTER.step(
    "10,000 is a choice, not a law",
    "The 2017 paper uses base 10,000, and gives no reason for it. But we can see why a very "
    "small or very large base is worse.\n\n"
    "Here is our table for a longer text, with eight hands. Follow one column from top to "
    "bottom. If its colour changes often, its hand is fast: it tells neighbours apart. If its "
    "colour changes slowly, its hand is slow: it tells far positions apart. A good table "
    "needs both.",
    task="Move Base to the middle, 10,000. Are there slow hands now?",
    goal=lambda now: now["base"] == 10_000,
)
def ten_thousand() -> None:
    chosen = ui.slider("base", "Base", (10, 10_000, 10**8), 10)
    borrow("Wavelengths?scene=bases&d_model=16&n_pos=384")
    if chosen < 300:
        ui.caption("This base is too small. Every column changes colour often: no hand is slow.")
    elif chosen > 10**6:
        ui.caption("This base is too large for this text. Most columns barely change.")
    else:
        ui.caption(
            "Yes: fast hands on the left, and slow hands on the right. A base of 5,000 or 20,000 "
            "looks much the same, so **10,000 is one good choice among many**. With the largest "
            "base, most hands hardly move in this text, so they say very little."
        )


@CHAPTER.step(
    "A row stays about as big as a word",
    "In chapter 1, counting hid the word: the added numbers grew too big. Why does a row "
    "not do the same? To compare them, we need the size of a vector.\n\n"
    "Its size is called its **length**. Square each number, add up, and take the square "
    "root, as Pythagoras did. For example, (3, 4) has length $\\sqrt{9 + 16} = 5$. The "
    "bars show the lengths of three vectors, each with four numbers.",
    task="Move Position to 20. Which bar grows?",
    goal=lambda now: now["far"] >= 5,
)
def length() -> None:
    pos = ui.slider("far", "Position", (1, 2, 5, 10, 20), 1)
    names = ["the word “dog”", "the row that we add", f"counting: four {pos}s"]
    sizes = dict(zip(names, maths.lengths(pos), strict=True))
    show(*pictures.bars(f"Lengths at position {pos}", sizes, names[2:], maths.lengths(20)))
    ui.caption(
        "Near the start of a text, all three have a similar length."
        if pos < 5
        else "Only counting grows. **The row's length never changes**, because each hand gives "
        "$\\sin^2 + \\cos^2 = 1$ at every position. So it never grows large enough to hide "
        "this word."
    )


@CHAPTER.step(
    "The word can still be found in the sum",
    "When we add a row to “dog”, is the word lost? Here is a test, with new, random vectors "
    "for six words. We compare the sum with each word, by the dot product (×). For “dog” we "
    "get\n\n"
    "dog × (dog + row) = dog × dog + dog × row.\n\n"
    "The first part adds up squares, so it is large. In the second part, plus and minus "
    "mostly cancel. They cancel for the other words too, but only if there are many numbers.",
    task="Give each vector 64 numbers or more. Which word wins?",
    goal=lambda now: now["numbers"] >= 64,
)
def found() -> None:
    width = ui.slider("numbers", "Numbers in each vector", [2**n for n in range(1, 10)], 2, step=2)
    totals, title = maths.word_matches(width), "How similar each word is to (dog + row)"
    show(*pictures.bars(title, dict(zip(maths.WORDS, totals, strict=True)), ["dog"], totals))
    ui.caption(
        f"With only {width} numbers, a wrong word wins by chance."
        if totals.argmax()
        else f"“dog” wins, with {number(totals[0])}, because only “dog” gets the squares. Real "
        "vectors have hundreds of numbers, so **the word is still easy to find**."
    )


QUESTIONS = (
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
            "Each row's length grows": "Every hand has length 1 at every base.",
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
)
CHAPTER.steps.append(Step("why_questions", "Three questions on why it works", questions=QUESTIONS))
