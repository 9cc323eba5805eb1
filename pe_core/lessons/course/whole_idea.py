"""Chapter 1, which is /Start: the whole idea in ten minutes, for a reader who knows none of it."""

from pe_core import ui
from pe_core.figures import digits
from pe_core.figures.canvas import number
from pe_core.lessons.start import maths as story
from pe_core.lessons.start.pictures import gaps as start_gaps
from pe_core.lessons.start.pictures import hands as start_hands
from pe_core.lessons.start.pictures import words as start_words
from pe_core.lessons.start.pictures.marks import WORD_SERIES
from pe_core.teaching.steps import Chapter, Question

DOG, MAN, BITES = (ui.tint(f"“{word}”", series) for word, series in WORD_SERIES.items())
GAP = ui.tint("gap", start_gaps.GAP_SERIES)
CHAPTER = Chapter(
    "start",
    "Chapter 1: The whole idea",
    outcome="why a transformer needs positions, and why its table has both fast and slow hands",
)


def arranged(name: str = "arranged") -> tuple[str, ...]:
    """The three words, in the order that the reader has dragged them into."""
    return story.ORDERS[ui.slider(name, "Order", range(len(story.ORDERS)), 0, shown=False)]


def position(name: str, default: int) -> int:
    return ui.slider(name, "Position", start_hands.POSITIONS, default, play=True)


def two_words() -> tuple[int, int]:
    """Where "dog" stands, and how far after it "man" does."""
    first = ui.slider("first", "Position", start_gaps.PLACES, 4, play=True)
    return first, ui.slider("gap", "Gap", start_gaps.GAPS, 3)


@CHAPTER.step(
    "Order changes the meaning",
    "A chatbot is built on a **transformer**: a program that reads all the words of a text "
    "at once. So how does it know which word came first?",
    task=f"Drag {DOG} to the other end of the sentence.",
    goal=lambda now: story.biter(story.ORDERS[now["said"]]) == "man",
)
def words() -> None:
    order = arranged("said")
    meaning = {
        "dog": "The dog bites, and the man is bitten.",
        "man": "The same three words, but now the man bites. Only their order tells you so.",
        None: "The same three words, but who bites whom? In this order they do not say.",
    }[story.biter(order)]
    ui.chart(start_words.biting(order), alt=f"“{' '.join(order)}”. {meaning}", caption=meaning)


@CHAPTER.step(
    "The order gets lost",
    "A transformer stores each word as a list of numbers. Then each word gets a new "
    "list: a mix of all the lists, like a weighted average. Similar lists get a bigger "
    "share. This is **attention**.",
    task=f"Reorder the words. Does the mix for {DOG} change?",
    goal=lambda now: now["arranged"] != 0,
)
def attention() -> None:
    order = arranged()
    now, first = story.mix(order), story.mix(story.ORDERS[0])
    own, bites, man = first.shares
    ui.chart(
        start_words.mixing(order, now, first),
        alt=f"In “{' '.join(order)}”, the mix for “dog” is {now.result.round(1).tolist()}.",
        caption=f"We made up these lists: orange is above 0, and blue below. {DOG} is most like "
        f"itself, and more like {MAN} than like {BITES}. Step 10 shows how that is measured."
        if order == story.ORDERS[0]
        else f"Still {own:.0%} {DOG}, {bites:.0%} {BITES} and {man:.0%} {MAN}. **The mix is the "
        "same in every order**, so it cannot say who bites whom.\n\n"
        "A note: chatbots also use a **mask**, so that a word mixes only with the words before "
        "it. A mask gives some clues to order. We use no mask here.",
    )


@CHAPTER.step(
    "First idea: count",
    "How can we keep the order? Give each word a **position**: 0, 1, 2 and so on. Add "
    "it to every number in the word's list.",
    task=f"Texts are long: drag {DOG} to 500. Do the two words still look different?",
    goal=lambda now: now["count"] >= 100,
)
def count() -> None:
    pos = ui.slider("count", "Position", start_words.COUNTS, 0, play=True)
    difference = story.counted_difference(pos)
    ui.chart(
        start_words.counting(pos),
        alt=f"Four bars for “dog” and four for “man”, with {pos} added to each.",
        caption="Each bar is one number of the list. Here the two words are easy to tell apart."
        if difference > 0.1
        else f"Now the bars of the two words differ by only **{difference:.1%}** of their "
        "height. The position hides the word: the difference is too small to use.",
    )


@CHAPTER.step(
    "Second idea: use a clock",
    "We need something that changes with position but never grows. So use a **clock hand**. "
    "For each position, it turns one **radian** (about 57°).",
    task=f"Drag {DOG}, or turn the hand. What happens at position 44?",
    goal=lambda now: story.nearest_earlier(now["place"]) is not None,
)
def hand() -> None:
    pos = position("place", 3)
    twin = story.nearest_earlier(pos)
    ui.chart(
        start_hands.one_hand(pos),
        alt=f"A clock hand at position {pos}, on a dial marked with the positions before it.",
        caption="The hand never grows. But it comes round again: "
        f"position {pos} is only **{twin[1]:.0f}°** from "
        f"{ui.tint(f'position {twin[0]}', start_hands.CLASH_SERIES)}, so they are easy to confuse."
        if twin
        else "We write each position's number on the clock. So far, each has its own direction.",
    )


@CHAPTER.step(
    "The hand gives two numbers",
    "We cannot add a hand to a list, but we can add numbers. Two numbers say where the "
    "hand's tip is. The **sine** is how far it is to the side, and the **cosine** is how "
    "far it is up.\n\n"
    "In school the sine goes up, because angles start at 3 o'clock. Our angles start at "
    "12 o'clock, so our sine goes sideways.",
    task="Turn the hand. Watch the two numbers fill the table.",
    goal=lambda now: now["traced"] >= 4,
)
def shadows() -> None:
    pos = ui.slider("traced", "Position", start_hands.TRACED, 2, step=None, play=True)
    sine, cosine = (number(value, 2) for value in story.rows(int(pos))[:2])
    ui.chart(
        start_hands.shadows(pos),
        alt=f"A hand at position {pos:g} draws a sine wave and a cosine wave, and fills a table.",
        caption=f"The dots mark positions 0, 1, 2 and so on. Position {int(pos)} gives **{sine}** "
        f"and **{cosine}**. Such numbers stay between −1 (blue) and 1 (orange).",
    )


@CHAPTER.step(
    "Add slower hands",
    "One hand points almost the same way at many positions. A real clock solves this problem "
    "with slower hands.",
    task=f"Choose 2 hands, then 3. Do the hands alone say where {DOG} is?",
    goal=lambda now: now["hands"] == "3",
)
def hands() -> None:
    n_hands = int(ui.choice("hands", "Hands", ["1", "2", "3"]))
    pos = position("spot", 44)
    fitting = story.look_alikes(pos, n_hands)[1].tolist()
    ui.chart(
        start_hands.more_hands(pos, n_hands),
        alt=f"With {n_hands} of 3 hands, the positions that look like {pos} are {fitting}.",
        caption=f"The clock looks like this only at position **{pos}**. The slow hand says roughly "
        "where, and the fast hand says exactly."
        if fitting == [pos]
        else f"At **{len(fitting)} positions** the clock looks almost the same. The "
        f"{ui.tint('red', start_hands.CLASH_SERIES)} ones are wrong.",
    )


@CHAPTER.step(
    "A row for each position",
    "Add a fourth hand, for longer texts. Write every hand's sine (sin) and cosine (cos) side "
    "by side. Each position gets a row of eight numbers, drawn as colours.",
    task=f"Drag {DOG} down to write more rows.",
    goal=lambda now: now["row"] > 12,
)
def table() -> None:
    pos = position("row", 12)
    ui.chart(
        start_hands.table(pos, "row"),
        alt=f"Rows 0 to {pos} of a table. The left columns change quickly and the right slowly.",
        caption="Each hand is slower than the last by the same factor, so its stripes are wider. "
        "No two rows are the same. This table is a **positional encoding**.",
    )


@CHAPTER.step(
    "The table as a formula",
    "To get its angle, each hand divides the position (*pos*) by a number. A larger number "
    "makes a slower hand. Our four hands divide by 1, 3.16, 10 and 31.6.\n\n"
    "The formula below, from a paper of 2017, makes all four from one number: the **base**. "
    "Ours is 100. The letter *i* says which hand: 0, 1, 2 or 3. **d_model** is the number of "
    "columns: 8. You need not remember the formula.",
    task="Make the base larger. Which hands get slower?",
    goal=lambda now: (now["columns"], now["slowing"]) != (story.D_MODEL, story.BASE),
)
def formula() -> None:
    pos = ui.slider("row", "Position", start_hands.POSITIONS, 12, shown=False)
    d_model = ui.slider("columns", "d_model", range(4, 13, 2), story.D_MODEL, step=2)
    base = ui.slider("slowing", "base", (2, 5, 10, 30, 100, 300, 1000, 10_000), story.BASE)
    ui.formula(start_hands.FORMULA)
    i = d_model // 4  # a middle hand: at 8 columns, it divides by the base's square root
    divisor = digits.rounded(story.slowing(d_model, base)[i])
    ui.chart(
        start_hands.named_table(pos, d_model, base),
        alt=f"The table with {d_model} columns at base {base:,}. pos is the row, i numbers the "
        "hands from 0, d_model is the width, and base sets how much slower each hand is.",
        caption=f"**A larger base slows every hand except the first.** Hand {i} has "
        f"2*i* = {2 * i}, so it divides by ${base}^{{{2 * i}/{d_model}}} = {divisor}.$ At position "
        f"{pos}, that hand has turned {story.angles(pos, d_model, base)[i]:.2f} radians. Touch a "
        "coloured symbol to find it in the picture.",
    )


@CHAPTER.step(
    "Add each row to its word",
    "Back to our sentence. Add each position's row to the word that stands there, then "
    "mix as before. A real word has as many numbers as a row. Ours have only four, so we "
    "take the first four of each row.",
    task=f"Drag {DOG} to the other end. Does its mix change now?",
    goal=lambda now: now["arranged"] != 0,
)
def add() -> None:
    order = arranged()
    now, first = story.mix(order, encoded=True), story.mix(story.ORDERS[0], encoded=True)
    own = order.index("dog")
    ui.chart(
        start_words.mixing(order, now, first),
        alt=f"In “{' '.join(order)}”, the mix for “dog” is {now.result.round(1).tolist()}.",
        caption="The rows stay where they are. A word that moves gets a different row."
        if order == story.ORDERS[0]
        else f"Now {DOG} takes {now.shares[own]:.0%} of its own list, not {first.shares[0]:.0%}. "
        "**A new order gives a new mix**, so the mix can now say who bites whom.",
    )


@CHAPTER.step(
    "Same gap, same total",
    "How does attention measure that two lists are similar? It multiplies them number by "
    "number, and adds up. A larger total means more similar. This total is the **dot "
    "product**.\n\n"
    "Here we try it on the two position rows alone, without the words' own lists. The "
    f"{GAP} says how far apart the two positions are.",
    task=f"Drag {DOG} to move both rows, with the same {GAP}. Does the total change?",
    goal=lambda now: (now["first"], now["gap"]) != (4, 3),
)
def dot() -> None:
    pos, gap = two_words()
    total = number(story.dots_with(pos, pos + gap).item(), 2)
    ui.chart(
        start_gaps.dot_product(pos, gap),
        alt=f"The dot product of rows {pos} and {pos + gap} is {total}.",
        caption=f"Rows 4 and 7 give **{total}**."
        if (pos, gap) == (4, 3)
        else f"**The gap rule:** any two rows with a {GAP} of {gap} give **{total}**, wherever "
        "they are. Only the gap changes the total. That is useful, because “big dog” means the "
        "same anywhere in a text.",
    )


@CHAPTER.step(
    "A gap is a turn",
    f"Why does only the {GAP} matter? Each dial shows one hand twice: at angle *a* for "
    f"{DOG}, and at angle *b* for {MAN}. The yellow angle between them is $b - a$.\n\n"
    "In the dot product, each hand gives sine × sine + cosine × cosine. By the rule "
    "below, from trigonometry, that is just the cosine of the yellow angle.",
    task=f"Drag {DOG}. Do the yellow angles change?",
    goal=lambda now: now["first"] != 4,
)
def turn() -> None:
    pos, gap = two_words()
    seen = ui.choice(
        "turns", "Show", {"angles": "Angles", "matrix": "Matrix"}, shown=ui.presenting()
    )
    ui.formula(r"\small \sin a \sin b + \cos a \cos b = \cos(b - a)")
    alt = f"Four hands at positions {pos} and {pos + gap}, with the angle between them"
    if seen == "angles":
        ui.chart(
            start_gaps.turns(pos, gap),
            alt=f"{alt} and its cosine.",
            caption=f"**A gap of {gap} is the same turn everywhere.** So the four cosines stay the "
            "same, and so does their total.",
        )
    else:
        ui.chart(
            start_gaps.turns_as_matrix(pos, gap),
            alt=f"{alt}, and four numbers for each.",
            caption="Each box stores one turn, as its angle's cosine and sine. This grid is a "
            f"**rotation matrix**: one rule that moves any row back by {gap}.",
        )


@CHAPTER.step(
    "Newer idea: turn instead of adding",
    "So far we *added* a row to each word. Most new transformers use another way, called "
    "**RoPE**.\n\n"
    f"Any two numbers say where a tip is, so they make a hand. The list of {DOG} makes two "
    f"hands: (−0.6, 0.8) in the left dial, and (0.8, −0.4) in the right. {MAN} makes two as "
    "well.\n\n"
    "RoPE adds nothing. It *turns* these hands: the later the word, the further they turn.",
    task=f"Drag {DOG}. Both words turn. Do the yellow angles change?",
    goal=lambda now: now["first"] != 4,
)
def rope() -> None:
    pos, gap = two_words()
    turned = number(story.matches(pos, gap)[1].item(), 2)
    ui.chart(
        start_gaps.turned_words(pos, gap),
        alt=f"Turned to positions {pos} and {pos + gap}, the two words have dot product {turned}.",
        caption="The two words' dot product depends on the yellow angles, and on the hands' "
        f"lengths. Here it is {turned}. The graph compares it with our old way, adding rows."
        if (pos, gap) == (4, 3)
        else f"The angles stay, so the words give **{turned}** at every position with a {GAP} of "
        f"{gap}: the flat yellow line. **With RoPE, the gap rule holds for words too.** With added "
        "rows it does not: that is the wavy line. Chapter 3 says why.",
    )


QUESTIONS = (
    Question(
        "Suppose that attention gets no positions and no mask. In which sentence does “cat” get "
        "the same mix as in “cat sees bird”?",
        "bird sees cat",
        {
            "cat sees fish": "“fish” has another list of numbers, so the mix changes.",
            "bird sees cat": "The same three lists go into the mix, and their order is lost.",
            "In neither": "Look at step 2 again: what did the mix depend on?",
        },
    ),
    Question(
        "Why does the table need slow hands as well as a fast one?",
        "To tell far positions apart",
        {
            "To keep the numbers small": "Every hand stays between −1 and 1, fast or slow.",
            "To tell neighbours apart": "The fast hand does that. A slow hand hardly moves.",
            "To tell far positions apart": "The fast hand comes round again, and a slow one "
            "shows how many turns it has made.",
        },
    ),
    Question(
        "Which two rows have the same dot product as rows 2 and 7?",
        "Rows 100 and 105",
        {
            "Rows 4 and 14": "Their gap is 10. The gap from 2 to 7 is 5.",
            "Rows 100 and 105": "Both gaps are 5, and only the gap matters.",
            "Rows 2 and 9": "Sharing a row is not enough: their gap is 7, not 5.",
        },
    ),
)


@CHAPTER.step(
    "Three questions",
    "That is the whole idea. Attention loses the order of words, and clock hands put it back.",
    questions=QUESTIONS,
)
def questions() -> None:
    pos = ui.slider("recap", "Position", start_hands.POSITIONS, story.LAST, shown=False)
    ui.chart(
        start_hands.table(pos, "recap"),
        alt=f"The table of step 7, with rows 0 to {pos}.",
    )
