from functools import partial

import numpy as np

from pe_core import figures, formula, sinusoidal, ui
from pe_core.analysis import criteria, designs, look_back, training
from pe_core.figures import designs as design_pictures
from pe_core.figures.sentences import shorten
from pe_core.lessons.playground import designer, maths, pictures
from pe_core.lessons.playground import training_pictures as films
from pe_core.lessons.playground.maths import CHALLENGES, PASS_MARK, TESTED, TRAINED, WIDEST
from pe_core.ui import examples

LONG_TEXT = 4096
TASKS = {
    "previous": "previous word",
    "three": "three back",
    "first": "first word",
    "half": "half way back",
}
PRESETS: dict[str, maths.Encoding] = {**designs.DESIGNS, "random": "random", "rope": "rope"}
ENCODINGS = {"own": "your design"} | {name: name for name in PRESETS}
ENCODINGS |= {"random": "random rows", "rope": "RoPE"}
# Each challenge's name, its goal and a hint.
GOALS = {
    "first": (
        "The first word",
        f"Write 2 columns that let a head find the first of {TESTED} words.",
        "The head needs one column in which position 0 has the largest value, or the smallest.",
    ),
    "five": (
        "Five out of five",
        "Pass all five requirements for 64 positions, with only 2 columns.",
        "Two columns make one clock hand. Positions collide when it comes full circle.",
    ),
    "half": (
        "Half way back",
        f"Write 4 columns that let a head find the word half way back, in a text of {TRAINED}.",
        "A slow hand at one position points the same way as a hand of twice its speed at half "
        "that position.",
    ),
    "previous": (
        "Four times longer",
        "Write 8 columns that let a head find the previous word at four times the training length.",
        "A hand that made part of a turn in training shows new angles in a longer text. Keep one "
        "fast hand, and make the others so slow that they hardly move.",
    ),
}
MAP = (
    f"{ui.tint('Teal', films.RIGHT)} is attention on the right word, and "
    f"{ui.tint('purple', films.WRONG)} is attention on any other."
)

ui.start_page("Can you invent an encoding?")


def draw_table(judged: designs.Judged, height: float, row: int | None = None) -> None:
    picture = design_pictures.design(judged, title="Your table")
    if row is not None:
        figures.grab_row(picture, "row", at=row, label=f"position {row}")
    findings = " ".join(score.finding for score in judged.scores)
    ui.chart(
        picture, alt=f"Your table, of {len(judged.table)} positions. {findings}", height=height
    )


def draw_similarity(judged: designs.Judged, height: float, row: int) -> None:
    alt = f"How alike position {row} is to each position. {judged.scores[1].finding}"
    ui.chart(pictures.similarity(judged, row), alt=alt, height=height)


def give_verdict(judged: designs.Judged | None) -> None:
    """It stands above the pictures, so that a phone shows it beside the formula."""
    ui.caption(
        f"[measured] At this size your design passes **{judged.n_passed} of 5**. "
        f"[Now train a head on it]({ui.here(scene='train', encoding='')})."
        if judged
        else "**No verdict** until the formula is mended. The pictures are of the earlier one."
    )


@ui.scene("Invent")
def invent() -> None:
    by_formula, length = designer.kind() == "formula", designer.length()
    row = ui.slider("row", "Position", range(256), 10, most=length - 1, shown=False)
    design: designs.Design
    if by_formula:
        width = designer.width(16)
        ui.prose(
            "An encoding is a table with a row for each position. Type a formula for its cells: "
            "can you pass all five requirements?"
        )
        designer.presets()
        design, judged, as_typed = designer.formulas(
            lambda each: designs.judge(each, length, width)
        )
        give_verdict(judged if as_typed else None)
        left, middle, right = ui.columns([4, 3, 3])
        with left:
            draw_table(judged, 0.75, row)
        with middle:
            draw_similarity(judged, 0.75, row)
    else:
        design = designer.waves()
        width = design.columns
        judged = designs.judge(design, length, width)
        ui.prose("Each pair of columns is a wave. Can you make them pass all five requirements?")
        give_verdict(judged)
        left, middle, right = ui.columns([4, 4, 3])
        with left:
            listed = ", ".join(f"{tokens:g}" for tokens in design.wavelengths)
            ui.chart(pictures.waves(design.wavelengths, length), alt=f"Wavelengths {listed}.")
        with middle:
            draw_table(judged, 0.48, row)
            draw_similarity(judged, 0.48, row)
    with right:
        designer.scorecard(judged)
    pair = {"even": "sin(pos / 2^i)", "odd": "cos(pos / 2^i)"}
    ui.try_this(
        {
            "Put a cosine beside each sine": ui.here(kind="", **pair),
            "Ramps that repeat": ui.here(kind="", even="pos / 2^(j + 1) % 1", odd=""),
            "One bump for each column": ui.here(kind="", even="exp(-(pos / 2 - j)^2 / 4)", odd=""),
            "Drag the wavelengths": ui.here(kind="waves"),
        }
    )

    @ui.fold("What a formula can hold, and our pass marks")
    def rules() -> None:
        ui.prose(
            "Use `+ - * / ^ %`, brackets, `pi`, `e`, `base` (10,000), and the functions "
            f"{', '.join(f'`{name}`' for name in formula.FUNCTIONS)}. `2i` means `2 * i`. "
            "Angles are in radians. The scorecard also makes your table for twice as many "
            "positions."
        )
        designer.pass_marks(judged)

    ui.offer_table(designs.export(design, "your design", length, width))
    ui.show_source(designs.judge, criteria.distinct, criteria.shift_is_linear)


@ui.scene("Build a head")
def head() -> None:
    words = examples.words("sentence", "the old dog bit a man today")
    last = len(words) - 1
    back = ui.slider("back", "Words back", range(1, 12), 1, most=max(last, 1))
    sharpness = ui.slider(
        "sharpness", "Sharpness", (0.25, 0.5, 0.75, 1, 1.5, 2, 3, 4, 6, 8, 12, 16), 4, step=None
    )
    d_model = ui.shared("d_model")
    query = ui.slider("word", "Word", range(12), 5, least=min(back, last), most=last, shown=False)
    ui.prose(
        "The key is a word's row of the sinusoid. The query is the same row, turned back by the "
        "rotation matrix. Their dot product is largest where the hands agree. Drag the dots."
    )
    weights = look_back.weights(len(words), back, d_model, sharpness=sharpness)
    far = look_back.on_target(LONG_TEXT, back, d_model, sharpness=sharpness)
    asking, found = (shorten(words[pos], 16) for pos in (query, weights[query].argmax()))
    share = weights[query].max()
    if not last:
        ui.note("One word has nothing to look back at. Type a few more.")
    ui.chart(
        pictures.arcs(weights, words, query=query, back=back),
        alt=f"“{asking}” gives {share:.0%} of its weight to “{found}”.",
        height=0.4,
    )
    left, middle, right = ui.columns(3)
    left.chart(
        pictures.turned_query(query, back, d_model),
        alt=f"The hands of position {query}, turned back to those of {query - back}.",
        height=0.54,
    )
    middle.chart(
        pictures.dot_products(len(words), query, back, d_model),
        alt=f"The dot product of the query with each key. It is largest for “{found}”.",
        height=0.54,
    )
    right.chart(
        pictures.any_length(far, back),
        alt=f"The weight goes from {far[0]:.0%} to {far[-1]:.0%} over {LONG_TEXT:,} words.",
        height=0.54,
    )
    verdict = (
        "One matrix works at every position, with no training."
        if far[-1] > 0.5
        else "Other rows look too much like the right one. Try more columns or more sharpness."
    )
    ui.caption(
        f"[measured] “{ui.plain(asking)}” gives **{share:.0%}** of its "
        f"weight to “{ui.plain(found)}”. After {LONG_TEXT:,} words the right word gets "
        f"**{far[-1]:.0%}**. {verdict}"
    )
    ui.prose("Sharpness multiplies every dot product, so the largest takes more of the weight.")
    ui.try_this(
        {
            "Three words back": ui.here(back=3, d_model="", sharpness=""),
            "Too few columns": ui.here(d_model=8, sharpness=""),
            "Only one hand": ui.here(d_model=2, sharpness="", word=last),
            "Too blurred": ui.here(d_model="", sharpness=0.25),
            "GPT-2 looks back in another way": ui.here("Real_models", scene="head"),
        }
    )
    ui.exercise(
        "The fastest hand turns 1 radian a word. The query of position 9 looks 2 words back. "
        "What is the sine of its fastest hand?",
        answer=float((sinusoidal.shift_matrix(-2, 2) @ sinusoidal.encode(9, 2))[0]),
        angle=7,
        why="The matrix turns the hand from 9 radians back to 7, where the key of position 7 is.",
        mistakes={
            np.sin(9): "That is the hand before the turn.",
            np.sin(11): "That turns the hand forwards.",
        },
    )
    ui.show_source(look_back.weights, sinusoidal.shift_matrix, look_back.on_target)


def draw_trial(trial: maths.Trial, task: str, *, start: int) -> None:
    ui.chart(
        films.film(trial, start=start),
        alt=f"A head learns the task “{TASKS[task]}”. Its loss goes from {trial.losses[0]:.2g} to "
        f"{trial.losses[-1]:.2g}. It is right for {trial.inside:.0%} of {TRAINED} words, and for "
        f"{trial.beyond:.0%} of the words after them.",
    )


@ui.scene("Train one")
def train() -> None:
    name = ui.choice("encoding", "Encoding", ENCODINGS)
    task = ui.choice("task", "Learn to find", TASKS)
    encoding = PRESETS.get(name)
    if name == "own" and designer.kind(shown=False) == "waves":
        encoding = designer.waves()
    # Waves, and the designs of one column, have a width of their own.
    width = getattr(encoding, "columns", None) or designer.width(16, most=WIDEST)
    seed = examples.seed()
    run = partial(maths.trial, task=task, d_model=width, seed=seed, film=True)
    ui.prose(
        f"Press play. One head starts from random weights, and trains on {TRAINED} words that "
        f"differ only in position. Then the text grows to {TESTED} words. Does it still work?"
    )
    left, right = ui.columns([3, 2])
    with right:
        if encoding is None:
            encoding, trial, _ = designer.formulas(run, stacked=True)
        else:
            trial = run(encoding)
        ui.chart(films.tally(trial), alt="The share of words that are right so far.", height=0.4)
    with left:
        draw_trial(trial, task, start=0)
    ui.caption(
        f"[measured] {MAP} A row counts as right when the right word gets the most. "
        "The loss says how wrong the head still is."
    )
    ui.try_this(
        {
            "The sinusoid fails later": ui.here(encoding="full sinusoid", task="", width=""),
            "At 16 columns, RoPE keeps working": ui.here(encoding="rope", task="", width=""),
            "At 8, it seldom does": ui.here(encoding="rope", task="", width=8, seed=""),
            "RoPE cannot find half way": ui.here(encoding="rope", task="half"),
            "A task for the raw index": ui.here(encoding="raw index", task="first"),
        }
    )
    ui.quiz(
        "Random rows give each position its own numbers, with no pattern. What can a head learn "
        "from them about the previous word?",
        {
            "Nothing": "With enough columns, it can learn each position's answer one by one.",
            "The trained positions only": "It learns each answer by itself. A new position has "
            "a new row, and nothing that it learned says where that row should look.",
            "Every position": "That needs a pattern that continues in new rows.",
        },
        answer="The trained positions only",
    )

    @ui.fold("Does the seed matter here?")
    def seeds() -> None:
        trials = {s: maths.trial(encoding, task, width, seed=s) for s in range(1, 7)}
        ui.table(
            ["Seed", f"Of the first {TRAINED} words, right", "Of the later words, right"],
            [(s, f"{each.inside:.0%}", f"{each.beyond:.0%}") for s, each in trials.items()],
            label="Six seeds",
        )
        ui.prose(
            "The seed picks the first weights, and the random rows. It seldom changes what can "
            "be learned. It can change what happens past the training length: for the first word "
            "in binary digits, from under 10% right to over 90%."
        )

    ui.show_source(training.loss_and_gradient, training.train, maths.head_input)


@ui.scene("Challenges")
def challenges() -> None:
    name = ui.choice("challenge", "Challenge", list(CHALLENGES), shown=False)
    challenge, (_, goal, hint) = CHALLENGES[name], GOALS[name]
    seed = examples.seed(shown=False)
    (top,) = ui.columns(1)  # filled below, once this attempt has been judged
    ui.caption(f"**{goal}**")
    left, right = ui.columns([2, 3])
    with left:
        attempt = partial(challenge.attempt, seed=seed)
        design, result, as_typed = designer.formulas(attempt, stacked=True)
        solved = as_typed and challenge.is_met(result)
        if isinstance(result, designs.Judged):
            designer.meter("Requirements passed", result.n_passed / 5, goal=1)
        else:
            part = f" after the first {TRAINED}" if challenge.n_pos > TRAINED else ""
            designer.meter(f"Words right{part}", challenge.share(result), goal=PASS_MARK)
        if solved and not designer.is_own(design):
            ui.note("This formula from a link meets the goal. Type your own to earn the tick.")
        elif solved:
            ui.note("Solved! Share sends your formula in the link.", "success")
            ui.remember(f"solved_{name}", "yes", lasting=True)
    with top:
        ticks = {each: "✓ " if ui.recall(f"solved_{each}") else "" for each in GOALS}
        titles = {each: f"{ticks[each]}{GOALS[each][0]}" for each in GOALS}
        hrefs = {title: ui.here(challenge=each) for each, title in titles.items()}
        designer.chips("Challenge", hrefs, titles[name])
    with right:
        if isinstance(result, designs.Judged):
            draw_table(result, 1)
        else:
            draw_trial(result, challenge.task, start=-1)
    if not as_typed:
        give_verdict(None)
    elif isinstance(result, designs.Judged):
        failures = " ".join(score.finding for score in result.scores if not score.passed)
        ui.caption(f"[measured] {failures or 'It passes all five requirements.'}")
    else:
        ui.caption(f"[measured] A head trains on your formula as you type. {MAP}")

    @ui.fold("A hint")
    def help_me() -> None:
        solution = ui.here(even=challenge.solution.even, odd=challenge.solution.odd)
        ui.prose(f"{hint} If that is not enough, [see one solution]({solution}).")


ui.end_page()
