"""The decks that ship with the app. Their questions are their own, so a lesson can be reworded."""

from functools import cache
from urllib.parse import urlencode

from pe_core import lab, sinusoidal
from pe_core.analysis import comparison
from pe_core.classroom.decks import Deck, Question, Slide


def _at(page: str, scene: str, **settings: float | str) -> str:
    return f"{page}?{urlencode({'scene': scene, **settings})}"


def _choice(text: str, *options: str, answer: int, why: str) -> Question:
    return Question(text, options, answer, why)


def _dog_bites_man(link: str, minutes: int, then: str) -> Slide:
    return Slide(
        link,
        "With no mask, attention cannot see order",
        f"Expect “yes, it learns to”. {then} A chatbot's mask does leak some order.",
        minutes,
        question=_choice(
            "Attention gets the words with no positions and no mask: every word sees every word. "
            "Can it tell “dog bites man” from “man bites dog”?",
            "Yes, always",
            "Yes, after enough training",
            "No, whatever its weights",
            answer=3,
            why="Attention adds up over the words, and a sum has no order.",
        ),
    )


def _fastest_hand(link: str, minutes: int) -> Slide:
    turn = float(sinusoidal.wavelengths(4)[0])
    return Slide(
        link,
        "How long is one turn?",
        "Expect 1, and 360. On the picture, step the position and count aloud.",
        minutes,
        question=Question(
            "A clock hand turns one radian for each token. How many tokens does it take to go "
            "round once?",
            answer=turn,
            why=f"A circle is 2π radians, so it takes {turn:.2f} tokens.",
        ),
    )


def _base(minutes: int) -> Slide:
    return Slide(
        _at("Wavelengths", "heatmap"),
        "What the base does",
        "Expect “all of them”. On the picture, drag the base: the left edge never moves.",
        minutes,
        question=_choice(
            r"Pair $i$ turns $1 / \text{base}^{2i/d}$ radians for each token. I make the base "
            "smaller. Which wavelengths shrink most?",
            "Those of the fast pairs, on the left of the table",
            "Those of the slow pairs, on the right",
            "All shrink alike",
            answer=2,
            why="Pair 0 ignores the base. A small base takes away the slow waves.",
        ),
    )


def _what_stays_still(minutes: int) -> Slide:
    return Slide(
        _at("Rotation", "turning"),
        "A shift is a rotation",
        "Expect “nothing”. A good one to ask again after a minute of argument. Then drag the "
        "position.",
        minutes,
        question=_choice(
            "Take the hands of two positions that are 10 apart. Now move both positions on. "
            "What stays still?",
            "The hands",
            "The angle between each two hands",
            "Nothing",
            answer=2,
            why="That angle is offset × speed. So one matrix means “10 on” at every position.",
        ),
    )


def _shift_both(minutes: int) -> Slide:
    return Slide(
        _at("RoPE", "shift", shift=100),
        "Add, or turn?",
        "Expect “neither: we just showed that”. Say first what RoPE does: it turns the query and "
        "the key, and adds nothing.",
        minutes,
        question=_choice(
            "Two words both move 100 places on. Does the attention score between them change?",
            "Only if the sinusoid is added to the words",
            "Only if RoPE turns the queries and keys",
            "In both cases",
            "In neither case",
            answer=1,
            why="With adding, each word also meets the other's position.",
        ),
    )


def _past_the_edge(minutes: int) -> Slide:
    return Slide(
        _at("Longer_than_training", "edge", reveal="Now"),
        "Longer than training",
        "Expect the sinusoid: “it is defined everywhere”. Lower is better in the picture.",
        minutes,
        question=_choice(
            f"Tiny models were trained on {lab.TRAINED_LENGTH} characters at a time. Which still "
            f"works on {8 * lab.TRAINED_LENGTH}?",
            "The sinusoid: it has a row for any position",
            "RoPE: it sees only offsets",
            "ALiBi: it makes far words count less",
            answer=3,
            why="Defined at a position is not the same as useful there.",
        ),
    )


def _why_order(minutes: int) -> Slide:
    then = "On the picture, choose “On” for the encoding."
    return _dog_bites_man(_at("Why_order", "shuffle"), minutes, then)


def _design(minutes: int) -> Slide:
    return Slide(
        _at("Why_order", "design"),
        "How would you write a position as numbers?",
        "The picture counts. Ask for better ideas, and as they come choose “index / length”, "
        "“binary digits” or “one sine”.",
        minutes,
    )


def _turning(minutes: int) -> Slide:
    return Slide(
        _at("RoPE", "turning"),
        "RoPE turns queries and keys, pair by pair",
        "Drag the position, then the offset. Only the second changes the score.",
        minutes,
    )


def _stretching(minutes: int) -> Slide:
    trained, factor, position = 4096, 4, 10_000
    return Slide(
        _at("RoPE", "stretch", method="Linear", factor=factor),
        "Stretching slows the hands",
        "Then choose “YaRN”, which leaves the fast hands alone.",
        minutes,
        question=Question(
            f"A model trained on {trained:,} tokens is stretched linearly to {factor * trained:,}. "
            f"Position {position:,} gets the angles of which old position?",
            answer=position // factor,
            why=f"Every hand runs {factor} times slower.",
        ),
    )


def _fifty_minutes() -> Deck:
    row = sinusoidal.encode(3, 4, base=100)
    near, far = (comparison.at_offset(offset, 8, "cosine") for offset in (1, 6))
    slides = (
        _why_order(4),
        _design(4),
        Slide(_at("Why_order", "scorecard"), "The designs, side by side", "Touch a ✗ for why.", 1),
        _fastest_hand(_at("Wavelengths", "clocks", pos=0), 5),
        Slide(
            _at("Wavelengths", "formula"),
            "The formula",
            "Stress that i counts pairs, not columns. The next slide asks them to use it.",
            3,
        ),
        Slide(
            _at("Wavelengths", "formula", d_model=4, base=100),
            "One cell by hand",
            "Expect 0.03, from using the column's number for i. The whole row is "
            + ", ".join(f"{value:.2f}" for value in row)
            + ".",
            4,
            locked=True,
            question=Question(
                r"Column $2i$ holds $\sin(\text{pos} / \text{base}^{2i/d})$. With $d = 4$ and base "
                "100, what is column 2 at position 3? Use radians.",
                answer=float(row[2]),
                why=r"Column 2 has $i = 1$, so it holds $\sin(3 / 10)$.",
            ),
        ),
        _base(5),
        Slide(
            _at("Similarity", "compare", d_model=8, pos=0, offset=1),
            "On your phones: find a position more like 0 than 1 is",
            f"Expect “no”. On the picture they move the offset. Position 6 has cosine {far:.3f}, "
            f"against {near:.3f} for position 1.",
            6,
            question=_choice(
                "With 8 columns, can some later position be more like position 0 than "
                "position 1 is?",
                "No: further is always less alike",
                "Yes",
                answer=2,
                why="Hands come round again. Now find such a position.",
            ),
        ),
        _what_stays_still(6),
        _shift_both(5),
        _past_the_edge(6),
        Slide(
            "Check_my_table",
            "Homework: write the table yourself, and have it checked here",
            "They will find it under Lessons, as “Check my table”.",
            1,
        ),
    )
    return Deck("Positional encoding in 50 minutes", slides)


def _seventy_five_minutes() -> Deck:
    slides = (
        _why_order(5),
        _design(4),
        _fastest_hand(_at("Wavelengths", "clocks", pos=0), 5),
        Slide(_at("Wavelengths", "formula"), "The formula", "i counts pairs, not columns.", 4),
        _base(4),
        _what_stays_still(5),
        Slide(
            title="From adding to turning",
            text="A word asks with a query $q$, and is found by its key $k$. The score is "
            "$q \\cdot k$.\n\nIn 2017, position was added to the word, once.\n\n"
            "RoPE adds nothing. It turns $q$ and $k$, in every layer.",
            note="Link this to the last slide: the same rotation is now the whole method.",
            minutes=3,
        ),
        _turning(4),
        _shift_both(5),
        Slide(_at("RoPE", "equation"), "Why only the offset is left", "Drag the position.", 4),
        _past_the_edge(5),
        _stretching(5),
        Slide(
            _at("Real_models", "wavelengths", model="llama-3.1-8b"),
            "Llama 3.1 slows only its slow hands",
            "This is read from the model's own config.json.",
            4,
        ),
        Slide(
            _at("Real_models", "layers", model="gemma-3-12b"),
            "Most of Gemma 3's layers look only nearby",
            "Expect “all”. The local layers keep a small base, since their offsets stay small.",
            5,
            question=_choice(
                "Gemma 3 12B reads 131,072 tokens. How many of its 48 layers see all of them?",
                "All 48",
                "24",
                "8",
                answer=3,
                why="The other 40 see only the last 1,024 tokens, which keeps the cache small.",
            ),
        ),
        Slide(
            _at("Generating", "padding", pads=3),
            "Padding moves the position ids",
            "Expect “neither: the pads are hidden”. Then choose “Skipped”, which is the cure.",
            5,
            question=_choice(
                "Three hidden pads push a text to later position ids. Whose output changes?",
                "A model that adds a row for each position",
                "A model that uses RoPE",
                "Neither",
                answer=1,
                why="Each token gets another row. No offset changes, so RoPE cannot notice.",
            ),
        ),
        Slide(
            _at("Images_and_audio", "mrope"),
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
    return Deck("From word order to Llama, Gemma and Qwen-VL", slides)


def _fifteen_minutes() -> Deck:
    hand = _fastest_hand(_at("Wavelengths", "clocks", pos=0), 3)
    slides = (_why_order(3), hand, _base(3), _what_stays_still(3), _shift_both(3))
    return Deck("Positional encoding in 15 minutes", slides)


def _first_class() -> Deck:
    def step(
        scene: str, title: str, note: str, minutes: int, ask: Question | None = None, **at: int
    ) -> Slide:
        return Slide(_at("Start", scene, **at), title, note, minutes, question=ask)

    slides = (
        step("words", "Order changes the meaning", "Drag “dog” past “man”.", 3),
        _dog_bites_man(
            _at("Start", "attention", arranged=5),  # "man bites dog"
            5,
            "Say first that a word is a list of numbers, and that attention mixes those lists.",
        ),
        step("count", "Why not just count?", "Ask what could go wrong. Then drag “dog” to 500.", 3),
        _fastest_hand(_at("Start", "hand", place=0), 4),
        step("shadows", "A hand is two numbers", "Let them turn the hand on their phones.", 3),
        step(
            "hands",
            "Fast hands and slow hands",
            "On the picture, choose “2” hands, then “3”. Compare seconds, minutes and hours.",
            4,
            _choice(
                "After one turn, a hand points almost where it did before. How can we tell those "
                "two positions apart?",
                "Turn the hand faster",
                "Add a slower hand",
                "Make the hand longer",
                answer=2,
                why="The slow hand has moved only a little, so it tells which turn this is.",
            ),
        ),
        step("table", "One row for each position", "Play the position to fill the table.", 3),
        step("formula", "The same, as a formula", "Touch each coloured symbol in turn.", 3),
        step("add", "Add it to the word", "Drag “dog” to the other end: now its mix changes.", 3),
        step(
            "dot",
            "Only the gap matters",
            "A good one to ask again after a minute of argument. Then drag the position to 12.",
            4,
            _choice(
                "Multiply two rows column by column, and add up: the total says how alike they "
                "are. Which rows are more alike?",
                "Rows 2 and 5",
                "Rows 12 and 15",
                "Both totals are the same",
                answer=3,
                why="The total depends only on the gap, and both gaps are 3.",
            ),
            first=2,
        ),
        step("turn", "A gap is a turn", "Hold the gap, and play the position.", 3),
        step("rope", "Turn instead of adding", "RoPE turns queries and keys, in every layer.", 2),
    )
    return Deck("A first class on word order", slides)


def _rope() -> Deck:
    slides = (
        _turning(4),
        _shift_both(4),
        Slide(
            _at("RoPE", "decay", vectors="At right angles", d_head=2),
            "Does the score fade with distance?",
            "Expect “yes”. Then choose “Equal” and widen the head, for the usual picture.",
            4,
            question=_choice(
                "Under RoPE, does a score always fall as two words move apart?",
                "Yes",
                "No: it depends on the query and the key",
                answer=2,
                why="Turning pulls some hands apart, and brings others together.",
            ),
        ),
        Slide(
            _at("RoPE", "pairings", pairing="Half-split"),
            "The silent bug",
            "On the picture, choose “Reordered first”, which is the cure.",
            5,
            question=_choice(
                "The weights were trained with neighbouring columns as pairs. Your code pairs the "
                "two halves, for both query and key. What happens?",
                "A shape error",
                "The same scores",
                "Wrong scores, which still depend only on the offset",
                "Wrong scores, which now depend on the position",
                answer=3,
                why="So a test that shifts both words passes, and the model is still broken.",
            ),
        ),
        _past_the_edge(4),
        _stretching(4),
        Slide(
            _at("Longer_than_training", "stretch"),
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
    return Deck("RoPE for engineers", slides)


@cache
def decks() -> dict[str, Deck]:
    """Return each deck under the name of its scene on /Teach."""
    return {
        "plan": _fifty_minutes(),
        "long": _seventy_five_minutes(),
        "short": _fifteen_minutes(),
        "first": _first_class(),
        "rope": _rope(),
    }
