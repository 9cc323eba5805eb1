"""The whole idea in ten minutes, for a reader who knows none of it."""

from pe_core import ui
from pe_core.figures import digits
from pe_core.figures.canvas import number
from pe_core.lessons.start import chapter
from pe_core.lessons.start import maths as story
from pe_core.lessons.start.pictures import gaps as start_gaps
from pe_core.lessons.start.pictures import hands as start_hands
from pe_core.lessons.start.pictures import words as start_words
from pe_core.lessons.start.pictures.marks import WORD_SERIES

DOG, MAN, BITES = (ui.tint(f"“{word}”", series) for word, series in WORD_SERIES.items())
GAP = ui.tint("gap", start_gaps.GAP_SERIES)

ui.start_page("How does a transformer know word order?", story=True)


def arranged(name: str = "arranged") -> tuple[str, ...]:
    """The three words, in the order that the reader has dragged them into."""
    return story.ORDERS[ui.slider(name, "Order", range(len(story.ORDERS)), 0, shown=False)]


def position(name: str, default: int) -> int:
    return ui.slider(name, "Position", start_hands.POSITIONS, default, play=True)


def two_words() -> tuple[int, int]:
    """Where "dog" stands, and how far after it "man" does."""
    first = ui.slider("first", "Position", start_gaps.PLACES, 4, play=True)
    return first, ui.slider("gap", "Gap", start_gaps.GAPS, 3)


@ui.scene("Order changes the meaning")
def words() -> None:
    order = arranged("said")
    ui.prose(
        "A chatbot is built on a **transformer**: a program that reads all the words of a text "
        "at once. So how does it know which word came first?\n\n"
        f"Drag {DOG} to the other end of the sentence."
    )
    meaning = {
        "dog": "The dog bites, and the man is bitten.",
        "man": "The same three words, but now the man bites. Only their order tells you so.",
        None: "The same three words, but who bites whom? In this order they do not say.",
    }[story.biter(order)]
    ui.chart(start_words.biting(order), alt=f"“{' '.join(order)}”. {meaning}", caption=meaning)


@ui.scene("The order gets lost")
def attention() -> None:
    order = arranged()
    now, first = story.mix(order), story.mix(story.ORDERS[0])
    ui.prose(
        "A transformer stores each word as a list of numbers. Then each word gets a new "
        "list: a mix of all the lists, like a weighted average. Similar lists get a bigger "
        "share. This is **attention**.\n\n"
        f"Reorder the words. Does the mix for {DOG} change?"
    )
    own, bites, man = first.shares
    ui.chart(
        start_words.mixing(order, now, first),
        alt=f"In “{' '.join(order)}”, the mix for “dog” is {now.result.round(1).tolist()}.",
        caption=f"We made up these lists: orange is above 0, and blue below. {DOG} is most like "
        f"itself, and more like {MAN} than like {BITES}. Step 10 shows how that is measured."
        if order == story.ORDERS[0]
        else f"Still {own:.0%} {DOG}, {bites:.0%} {BITES} and {man:.0%} {MAN}. **The mix is the "
        "same in every order**, so it cannot say who bites whom.\n\n"
        "A note: chatbots also use a **mask**, which hides the later words. A mask gives some "
        "clues to order. We use no mask here.",
    )


@ui.scene("First idea: count")
def count() -> None:
    pos = ui.slider("count", "Position", start_words.COUNTS, 0, play=True)
    ui.prose(
        "How can we keep the order? Give each word a **position**: 0, 1, 2 and so on. Add "
        "it to every number in the word's list.\n\n"
        f"Texts are long: drag {DOG} to 500. Do the two words still look different?"
    )
    difference = story.counted_difference(pos)
    ui.chart(
        start_words.counting(pos),
        alt=f"Four bars for “dog” and four for “man”, with {pos} added to each.",
        caption="Each bar is one number of the list. Here the two words are easy to tell apart."
        if difference > 0.1
        else f"Now the bars of the two words differ by only **{difference:.1%}** of their "
        "height. The position hides the word: the difference is too small to use.",
    )


@ui.scene("Second idea: use a clock")
def hand() -> None:
    pos = position("place", 3)
    ui.prose(
        "We need something that changes with position but never grows. So use a **clock hand**. "
        "For each position, it turns one **radian** (about 57°).\n\n"
        f"Drag {DOG}, or turn the hand. What happens at position 44?"
    )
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


@ui.scene("The hand gives two numbers")
def shadows() -> None:
    pos = ui.slider("traced", "Position", start_hands.TRACED, 2, step=None, play=True)
    ui.prose(
        "We cannot add a hand to a list, but we can add numbers. Two numbers say where the "
        "hand's tip is. The **sine** is how far it is to the side, and the **cosine** is how "
        "far it is up.\n\n"
        "In school the sine goes up, because angles start at 3 o'clock. Our angles start at "
        "12 o'clock, so our sine goes sideways.\n\n"
        "Turn the hand. Watch the two numbers fill the table."
    )
    sine, cosine = (number(value, 2) for value in story.rows(int(pos))[:2])
    ui.chart(
        start_hands.shadows(pos),
        alt=f"A hand at position {pos:g} draws a sine wave and a cosine wave, and fills a table.",
        caption=f"The dots mark positions 0, 1, 2 and so on. Position {int(pos)} gives **{sine}** "
        f"and **{cosine}**. Such numbers stay between −1 (blue) and 1 (orange).",
    )


@ui.scene("Add slower hands")
def hands() -> None:
    n_hands = int(ui.choice("hands", "Hands", ["1", "2", "3"]))
    pos = position("spot", 44)
    ui.prose(
        "One hand points almost the same way at many positions. A real clock solves this problem "
        "with slower hands.\n\n"
        f"Choose 2 hands, then 3. Do the hands alone say where {DOG} is?"
    )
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


@ui.scene("A row for each position")
def table() -> None:
    pos = position("row", 12)
    ui.prose(
        "Add a fourth hand, for longer texts. Write every hand's sine (sin) and cosine (cos) side "
        "by side. Each position gets a row of eight numbers, drawn as colours.\n\n"
        f"Drag {DOG} down to write more rows."
    )
    ui.chart(
        start_hands.table(pos, "row"),
        alt=f"Rows 0 to {pos} of a table. The left columns change quickly and the right slowly.",
        caption="Each hand is slower than the last by the same factor, so its stripes are wider. "
        "No two rows are the same. This table is a **positional encoding**.",
    )


@ui.scene("The table as a formula")
def formula() -> None:
    pos = ui.slider("row", "Position", start_hands.POSITIONS, 12, shown=False)
    d_model = ui.slider("columns", "d_model", range(4, 13, 2), story.D_MODEL, step=2)
    base = ui.slider("slowing", "base", (2, 5, 10, 30, 100, 300, 1000, 10_000), story.BASE)
    ui.prose(
        "To get their angles, our four hands divide the position by 1, 3.16, 10 and 31.6. "
        "These numbers are $100^0$, $100^{1/4}$, $100^{2/4}$ and $100^{3/4}$. The 100 "
        "is called the **base**.\n\n"
        "The formula from 2017 says the same. *i* is the hand: 0, 1, 2 or 3. **d_model** is "
        "the number of columns, 8. Each hand fills two, so 2*i* / 8 is *i* / 4.\n\n"
        "Make the base larger. Which hands get slower?"
    )
    ui.formula(start_hands.FORMULA)
    divisor = digits.rounded(story.slowing(d_model, base)[1])
    ui.chart(
        start_hands.named_table(pos, d_model, base),
        alt=f"The table with {d_model} columns at base {base:,}. pos is the row, i numbers the "
        "hands from 0, d_model is the width, and base sets how much slower each hand is.",
        caption=f"Hand 0 always divides by 1. Hand 1 divides by "
        f"${base}^{{2/{d_model}}} = {divisor}.$ At position {pos}, that hand has turned "
        f"{story.angles(pos, d_model, base)[1]:.2f} radians. "
        "**A larger base slows every hand but the first.** Touch a coloured symbol to find it in "
        "the picture.",
    )


@ui.scene("Add each row to its word")
def add() -> None:
    order = arranged()
    now, first = story.mix(order, encoded=True), story.mix(story.ORDERS[0], encoded=True)
    ui.prose(
        "Back to our sentence. Add each position's row to the word that stands there, then "
        "mix as before. A real word has as many numbers as a row. Ours have only four, so we "
        "take the first four of each row.\n\n"
        f"Drag {DOG} to the other end. Does its mix change now?"
    )
    own = order.index("dog")
    ui.chart(
        start_words.mixing(order, now, first),
        alt=f"In “{' '.join(order)}”, the mix for “dog” is {now.result.round(1).tolist()}.",
        caption="The rows stay where they are. A word that moves gets another row."
        if order == story.ORDERS[0]
        else f"Now {DOG} takes {now.shares[own]:.0%} of its own list, not {first.shares[0]:.0%}. "
        "**A new order gives a new mix**, so the mix can now say who bites whom.",
    )


@ui.scene("Same gap, same total")
def dot() -> None:
    pos, gap = two_words()
    ui.prose(
        "How does attention measure that two lists are similar? It multiplies them number by "
        "number, and adds up. A larger total means more similar. This total is the **dot "
        "product**.\n\n"
        "Here we try it on the two position rows alone, without the words' own lists. The "
        f"{GAP} says how far apart the two positions are.\n\n"
        f"Drag {DOG} to move both rows, with the same {GAP}. Does the total change?"
    )
    total = number(story.dot(pos, gap).total, 2)
    ui.chart(
        start_gaps.dot_product(pos, gap),
        alt=f"The dot product of rows {pos} and {pos + gap} is {total}.",
        caption=f"Rows 4 and 7 give **{total}**."
        if (pos, gap) == (4, 3)
        else f"**The gap rule:** any two rows with a {GAP} of {gap} give **{total}**, wherever "
        "they are. Only the gap changes the total. That is useful, because “big dog” means the "
        "same anywhere in a text.",
    )


@ui.scene("A gap is a turn")
def turn() -> None:
    pos, gap = two_words()
    seen = ui.choice(
        "turns", "Show", {"angles": "Angles", "matrix": "Matrix"}, shown=ui.presenting()
    )
    ui.prose(
        f"Why does only the {GAP} matter? Each dial shows one hand twice: at angle *a* for "
        f"{DOG}, and at angle *b* for {MAN}. The yellow angle between them is $b - a$.\n\n"
        "In the dot product, each hand gives sine × sine + cosine × cosine. By the rule "
        "below, from trigonometry, that is just the cosine of the yellow angle.\n\n"
        f"Drag {DOG}. Do the yellow angles change?"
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


@ui.scene("Newer idea: turn instead of adding")
def rope() -> None:
    pos, gap = two_words()
    ui.prose(
        "A hand gives two numbers. So any two numbers also make a hand, and a word with four "
        f"numbers makes two hands. Each dial below shows one hand of {DOG} and one of {MAN}.\n\n"
        "Here is a newer idea: add no row, but *turn* a word's own hands by its position. "
        "The left dial turns fast, and the right one slowly. This is **RoPE**, which most "
        "new transformers use inside attention.\n\n"
        f"Drag {DOG}. Both words turn. Do the yellow angles change?"
    )
    turned = number(story.matches(pos, gap)[1].item(), 2)
    ui.chart(
        start_gaps.turned_words(pos, gap),
        alt=f"Turned to positions {pos} and {pos + gap}, the two words have dot product {turned}.",
        caption=f"The angles stay, so the two words give **{turned}** at every position with a "
        f"{GAP} of {gap}: the flat yellow line. **With RoPE, the gap rule holds for words too.** "
        "The black line is our old way, adding rows. It is not flat.",
    )


@ui.scene("Three questions")
def questions() -> None:
    pos = ui.slider("recap", "Position", start_hands.POSITIONS, story.LAST, shown=False)
    ui.prose(
        "That is the whole idea. Attention loses the order of words, and clock hands put it back."
    )
    ui.chart(
        start_hands.table(pos, "recap"),
        alt=f"The table of step 7, with rows 0 to {pos}.",
    )
    ui.quiz(
        "Suppose that attention gets no positions and no mask. In which sentence does “cat” get "
        "the same mix as in “cat sees bird”?",
        {
            "cat sees fish": "“fish” has another list of numbers, so the mix changes.",
            "bird sees cat": "The same three lists go into the mix, and their order is lost.",
            "In neither": "Look at step 2 again: what did the mix depend on?",
        },
        answer="bird sees cat",
    )
    ui.quiz(
        "Why does the table need slow hands as well as a fast one?",
        {
            "To keep the numbers small": "Every hand stays between −1 and 1, fast or slow.",
            "To tell neighbours apart": "The fast hand does that. A slow hand hardly moves.",
            "To tell far positions apart": "The fast hand comes round again, and a slow one "
            "shows how many turns it has made.",
        },
        answer="To tell far positions apart",
    )
    ui.quiz(
        "Which two rows have the same dot product as rows 2 and 7?",
        {
            "Rows 4 and 14": "Their gap is 10. The gap from 2 to 7 is 5.",
            "Rows 100 and 105": "Both gaps are 5, and only the gap matters.",
            "Rows 2 and 9": "Sharing a row is not enough: their gap is 7, not 5.",
        },
        answer="Rows 100 and 105",
    )


ui.end_page()
chapter.follow()
