"""The decks that ship with the app. Their questions are their own, so a lesson can be reworded."""

from dataclasses import replace

from pe_core import lab, sinusoidal
from pe_core.analysis import comparison
from pe_core.classroom.decks import Deck, Question, Slide

_TURN = float(sinusoidal.wavelengths(4)[0])
_ROW = sinusoidal.encode(3, 4, base=100)
_NEAR, _FAR = (comparison.at_offset(offset, 8, "cosine") for offset in (1, 6))
_TRAINED, _FACTOR, _POSITION = 4096, 4, 10_000

# The slides that several decks share. Each deck gives them its own minutes.
WHY_ORDER = Slide(
    "Why_order?scene=shuffle",
    "With no mask, attention cannot see order",
    "Expect “yes, it learns to”. On the picture, choose “On” for the encoding. A chatbot's mask "
    "does leak some order.",
    question=Question(
        "Attention gets the words with no positions and no mask: every word sees every word. "
        "Can it tell “dog bites man” from “man bites dog”?",
        ("Yes, always", "Yes, after enough training", "No, whatever its weights"),
        answer=3,
        why="Attention adds up over the words, and a sum has no order.",
    ),
)
DESIGN = Slide(
    "Why_order?scene=design",
    "How would you write a position as numbers?",
    "The picture counts. Ask for better ideas, and as they come choose “index / length”, "
    "“binary digits” or “one sine”.",
)
FASTEST_HAND = Slide(
    "Wavelengths?scene=clocks&pos=0",
    "How long is one turn?",
    "Expect 1, and 360. On the picture, step the position and count aloud.",
    question=Question(
        "A clock hand turns one radian for each token. How many tokens does it take to go round "
        "once?",
        answer=_TURN,
        why=f"A circle is 2π radians, so it takes {_TURN:.2f} tokens.",
    ),
)
BASE = Slide(
    "Wavelengths?scene=heatmap",
    "What the base does",
    "Expect “all of them”. On the picture, drag the base: the left edge never moves.",
    question=Question(
        r"Pair $i$ turns $1 / \text{base}^{2i/d}$ radians for each token. I make the base "
        "smaller. Which wavelengths shrink most?",
        (
            "Those of the fast pairs, on the left of the table",
            "Those of the slow pairs, on the right",
            "All shrink alike",
        ),
        answer=2,
        why="Pair 0 ignores the base. A small base takes away the slow waves.",
    ),
)
WHAT_STAYS_STILL = Slide(
    "Rotation?scene=turning",
    "A shift is a rotation",
    "Expect “nothing”. A good one to ask again after a minute of argument. Then drag the position.",
    question=Question(
        "Take the hands of two positions that are 10 apart. Now move both positions on. "
        "What stays still?",
        ("The hands", "The angle between each two hands", "Nothing"),
        answer=2,
        why="That angle is offset × speed. So one matrix means “10 on” at every position.",
    ),
)
TURNING = Slide(
    "RoPE?scene=turning",
    "RoPE turns queries and keys, pair by pair",
    "Drag the position, then the offset. Only the second changes the score.",
)
SHIFT_BOTH = Slide(
    "RoPE?scene=shift&shift=100",
    "Add, or turn?",
    "Expect “neither: we just showed that”. Say first what RoPE does: it turns the query and the "
    "key, and adds nothing.",
    question=Question(
        "Two words both move 100 places on. Does the attention score between them change?",
        (
            "Only if the sinusoid is added to the words",
            "Only if RoPE turns the queries and keys",
            "In both cases",
            "In neither case",
        ),
        answer=1,
        why="With adding, each word also meets the other's position.",
    ),
)
PAST_THE_EDGE = Slide(
    "Longer_than_training?scene=edge&reveal=Now",
    "Longer than training",
    "Expect the sinusoid: “it is defined everywhere”. Lower is better in the picture.",
    question=Question(
        f"Tiny models were trained on {lab.TRAINED_LENGTH} characters at a time. Which still "
        f"works on {8 * lab.TRAINED_LENGTH}?",
        (
            "The sinusoid: it has a row for any position",
            "RoPE: it sees only offsets",
            "ALiBi: it makes far words count less",
        ),
        answer=3,
        why="Defined at a position is not the same as useful there.",
    ),
)
STRETCHING = Slide(
    f"RoPE?scene=stretch&method=Linear&factor={_FACTOR}",
    "Stretching slows the hands",
    "Then choose “YaRN”, which leaves the fast hands alone.",
    question=Question(
        f"A model trained on {_TRAINED:,} tokens is stretched linearly to {_FACTOR * _TRAINED:,}. "
        f"Position {_POSITION:,} gets the angles of which old position?",
        answer=_POSITION // _FACTOR,
        why=f"Every hand runs {_FACTOR} times slower.",
    ),
)

_FIFTY_MINUTES = (
    replace(WHY_ORDER, minutes=4),
    replace(DESIGN, minutes=4),
    Slide("Why_order?scene=scorecard", "The designs, side by side", "Touch a ✗ for why.", 1),
    replace(FASTEST_HAND, minutes=5),
    Slide(
        "Wavelengths?scene=formula",
        "The formula",
        "Stress that i counts pairs, not columns. The next slide asks them to use it.",
        3,
    ),
    Slide(
        "Wavelengths?scene=formula&d_model=4&base=100",
        "One cell by hand",
        "Expect 0.03, from using the column's number for i. The whole row is "
        f"{', '.join(f'{value:.2f}' for value in _ROW)}.",
        4,
        locked=True,
        question=Question(
            r"Column $2i$ holds $\sin(\text{pos} / \text{base}^{2i/d})$. With $d = 4$ and base "
            "100, what is column 2 at position 3? Use radians.",
            answer=float(_ROW[2]),
            why=r"Column 2 has $i = 1$, so it holds $\sin(3 / 10)$.",
        ),
    ),
    replace(BASE, minutes=5),
    Slide(
        "Similarity?scene=compare&d_model=8&pos=0&offset=1",
        "On your phones: find a position more like 0 than 1 is",
        f"Expect “no”. On the picture they move the offset. Position 6 has cosine {_FAR:.3f}, "
        f"against {_NEAR:.3f} for position 1.",
        6,
        question=Question(
            "With 8 columns, can some later position be more like position 0 than position 1 is?",
            ("No: further is always less alike", "Yes"),
            answer=2,
            why="Hands come round again. Now find such a position.",
        ),
    ),
    replace(WHAT_STAYS_STILL, minutes=6),
    replace(SHIFT_BOTH, minutes=5),
    replace(PAST_THE_EDGE, minutes=6),
    Slide(
        "Check_my_table",
        "Homework: write the table yourself, and have it checked here",
        "They will find it under Lessons, as “Check my table”.",
        1,
    ),
)

_SEVENTY_FIVE_MINUTES = (
    replace(WHY_ORDER, minutes=5),
    replace(DESIGN, minutes=4),
    replace(FASTEST_HAND, minutes=5),
    Slide("Wavelengths?scene=formula", "The formula", "i counts pairs, not columns.", 4),
    replace(BASE, minutes=4),
    replace(WHAT_STAYS_STILL, minutes=5),
    Slide(
        title="From adding to turning",
        text="A word asks with a query $q$, and is found by its key $k$. The score is "
        "$q \\cdot k$.\n\nIn 2017, position was added to the word, once.\n\n"
        "RoPE adds nothing. It turns $q$ and $k$, in every layer.",
        note="Link this to the last slide: the same rotation is now the whole method.",
        minutes=3,
    ),
    replace(TURNING, minutes=4),
    replace(SHIFT_BOTH, minutes=5),
    Slide("RoPE?scene=equation", "Why only the offset is left", "Drag the position.", 4),
    replace(PAST_THE_EDGE, minutes=5),
    replace(STRETCHING, minutes=5),
    Slide(
        "Real_models?scene=wavelengths&model=llama-3.1-8b",
        "Llama 3.1 slows only its slow hands",
        "This is read from the model's own config.json.",
        4,
    ),
    Slide(
        "Real_models?scene=layers&model=gemma-3-12b",
        "Most of Gemma 3's layers look only nearby",
        "Expect “all”. The local layers keep a small base, since their offsets stay small.",
        5,
        question=Question(
            "Gemma 3 12B reads 131,072 tokens. How many of its 48 layers see all of them?",
            ("All 48", "24", "8"),
            answer=3,
            why="The other 40 see only the last 1,024 tokens, which keeps the cache small.",
        ),
    ),
    Slide(
        "Generating?scene=padding&pads=3",
        "Padding moves the position ids",
        "Expect “neither: the pads are hidden”. Then choose “Skipped”, which is the cure.",
        5,
        question=Question(
            "Three hidden pads push a text to later position ids. Whose output changes?",
            ("A model that adds a row for each position", "A model that uses RoPE", "Neither"),
            answer=1,
            why="Each token gets another row. No offset changes, so RoPE cannot notice.",
        ),
    ),
    Slide(
        "Images_and_audio?scene=mrope",
        "Qwen-VL gives a patch three positions",
        "Drag the token along a row, down a column, then to the next frame.",
        5,
    ),
    Slide(
        title="What to remember",
        text="Attention needs to be told the order.\n\n"
        "Fast hands tell neighbours apart, and slow ones tell far words apart.\n\n"
        "With RoPE, a score sees two positions $m$ and $n$ only as $n - m$.\n\n"
        "Defined at a position is not the same as trained there.",
        minutes=3,
    ),
)

_FIFTEEN_MINUTES = tuple(
    replace(slide, minutes=3)
    for slide in (WHY_ORDER, FASTEST_HAND, BASE, WHAT_STAYS_STILL, SHIFT_BOTH)
)


def _start(scene: str, title: str, note: str, minutes: int) -> Slide:
    return Slide(f"Start?scene={scene}", title, note, minutes)


_FIRST_CLASS = (
    _start("words", "Order changes the meaning", "Drag “dog” past “man”.", 3),
    replace(
        WHY_ORDER,
        link="Start?scene=attention&arranged=5",  # "man bites dog"
        note="Expect “yes, it learns to”. Say first that a word is a list of numbers, and that "
        "attention mixes those lists. A chatbot's mask does leak some order.",
        minutes=5,
    ),
    _start("count", "Why not just count?", "Ask what could go wrong. Then drag “dog” to 500.", 3),
    replace(FASTEST_HAND, link="Start?scene=hand&place=0", minutes=4),
    _start("shadows", "A hand is two numbers", "Let them turn the hand on their phones.", 3),
    Slide(
        "Start?scene=hands",
        "Fast hands and slow hands",
        "On the picture, choose “2” hands, then “3”. Compare seconds, minutes and hours.",
        4,
        question=Question(
            "After one turn, a hand points almost where it did before. How can we tell those two "
            "positions apart?",
            ("Turn the hand faster", "Add a slower hand", "Make the hand longer"),
            answer=2,
            why="The slow hand has moved only a little, so it tells which turn this is.",
        ),
    ),
    _start("table", "One row for each position", "Play the position to fill the table.", 3),
    _start("formula", "The same, as a formula", "Touch each coloured symbol in turn.", 3),
    _start("add", "Add it to the word", "Drag “dog” to the other end: now its mix changes.", 3),
    Slide(
        "Start?scene=dot&first=2",
        "Only the gap matters",
        "A good one to ask again after a minute of argument. Then drag the position to 12.",
        4,
        question=Question(
            "Multiply two rows column by column, and add up: the total says how alike they are. "
            "Which rows are more alike?",
            ("Rows 2 and 5", "Rows 12 and 15", "Both totals are the same"),
            answer=3,
            why="The total depends only on the gap, and both gaps are 3.",
        ),
    ),
    _start("turn", "A gap is a turn", "Hold the gap, and play the position.", 3),
    _start("rope", "Turn instead of adding", "RoPE turns queries and keys, in every layer.", 2),
)

_ROPE = (
    replace(TURNING, minutes=4),
    replace(SHIFT_BOTH, minutes=4),
    Slide(
        "RoPE?scene=decay&vectors=At+right+angles&d_head=2",
        "Does the score fade with distance?",
        "Expect “yes”. Then choose “Equal” and widen the head, for the usual picture.",
        4,
        question=Question(
            "Under RoPE, does a score always fall as two words move apart?",
            ("Yes", "No: it depends on the query and the key"),
            answer=2,
            why="Turning pulls some hands apart, and brings others together.",
        ),
    ),
    Slide(
        "RoPE?scene=pairings&pairing=Half-split",
        "The silent bug",
        "On the picture, choose “Reordered first”, which is the cure.",
        5,
        question=Question(
            "The weights were trained with neighbouring columns as pairs. Your code pairs the two "
            "halves, for both query and key. What happens?",
            (
                "A shape error",
                "The same scores",
                "Wrong scores, which still depend only on the offset",
                "Wrong scores, which now depend on the position",
            ),
            answer=3,
            why="So a test that shifts both words passes, and the model is still broken.",
        ),
    ),
    replace(PAST_THE_EDGE, minutes=4),
    replace(STRETCHING, minutes=4),
    Slide(
        "Longer_than_training?scene=stretch",
        "Does stretching work?",
        "These are tiny models, so trust the shapes more than the numbers.",
        3,
    ),
    Slide(
        "Check_my_table",
        "Check your own code",
        "Under Lessons, “Check my table” takes their own table, or their sines and cosines.",
        2,
    ),
)

# Each deck, under the name of its scene on /Teach.
DECKS = {
    "plan": Deck("Positional encoding in 50 minutes", _FIFTY_MINUTES),
    "long": Deck("From word order to Llama, Gemma and Qwen-VL", _SEVENTY_FIVE_MINUTES),
    "short": Deck("Positional encoding in 15 minutes", _FIFTEEN_MINUTES),
    "first": Deck("A first class on word order", _FIRST_CLASS),
    "rope": Deck("RoPE for engineers", _ROPE),
}
