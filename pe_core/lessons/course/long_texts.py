"""Chapter 4: texts longer than those of training, and position while a model writes."""

from pe_core import lab
from pe_core.lab import measure, model, results
from pe_core.lessons.longer_than_training import maths as long
from pe_core.teaching.steps import Chapter, Control, Question, Step, Values

SCHEMES = ("Sinusoid", "RoPE", "ALiBi")
METHODS = {"Linear": "All hands", "YaRN": "YaRN"}


def _edge(now: Values) -> str:
    name = now["scheme"]
    found = long.read(long.SCHEME_IN_LINK[name], lab.PASSAGE)
    inside, past = (found.perplexity(*span) or 0 for span in [(0, 64), (64, len(lab.PASSAGE))])
    verdict = (
        "**It fails**, although its formula has numbers for every position."
        if past > 2 * inside
        else "**It keeps working.** ALiBi pushes far tokens down, so a long text looks to it like "
        "a short one."
    )
    return (
        f"Above the line, this model is as unsure as a choice among **{inside:.0f}** letters. "
        f"Below it, among **{past:.0f}**. {verdict}"
    )


def _n_new(now: Values) -> int:
    return int(measure.arcs(now["at"], model.D_HEAD)[1].sum())


def _angles(now: Values) -> str:
    if not (count := _n_new(now)):
        return "Every hand is in the grey. The model has learned what these angles mean."
    return (
        f"Hands outside the grey: **{count} of 8**. The fast hands went all the way round in "
        "training. **The slow hands now point where the model has never seen them.** The sinusoid "
        "has the same trouble: its later rows are new to the model."
    )


def _stretch(now: Values) -> str:
    is_yarn = now["method"] == "YaRN"
    curve = results.curve("rope", stretch="yarn" if is_yarn else "linear", factor=8)
    verdict = (
        "**YaRN keeps the fastest hand as it was**, so neighbours are still easy to tell apart."
        if is_yarn
        else "No help: with the fast hands slowed too, neighbours look alike."
    )
    return (
        f"Far into a long text, the model was as unsure as a choice among "
        f"{long.far(long.shipped_curve('rope')):.0f} letters. Now it is **{long.far(curve):.0f}**. "
        f"{verdict}"
    )


STEPS = (
    Step(
        "edge",
        "Past its training length, a model can fail",
        "We trained three tiny models to guess the next letter of a play, so here a token is one "
        "letter. They saw only texts of 64 tokens: that is their **training length**. One adds the "
        "sinusoid, one uses RoPE, and one uses ALiBi.\n\n"
        "Now each reads a longer text. The more orange a letter is, the worse the model guessed "
        "it. The dashed line comes after 64 tokens.",
        "Longer_than_training?scene=text",
        picture=0,
        controls={"scheme": Control("Model", options={name: name for name in SCHEMES})},
        task="Try all three. Which stays pale below the line?",
        goal=lambda now: now["scheme"] == "ALiBi",
        caption=_edge,
    ),
    Step(
        "angles",
        "Slow hands reach angles that training never showed",
        "Why does RoPE fail, when it sees only offsets? In texts of 64 tokens, no offset is larger "
        "than 63. A model learns only what its examples show.\n\n"
        "Here are the eight hands of our RoPE model, fastest first. Each shows how far one offset "
        "turns it. Grey marks the angles that it reached in training. For the slowest hands, that "
        "is a very thin slice.",
        "Longer_than_training?scene=angles&at=40",
        picture=0,
        controls={"at": Control("Offset", range(0, 501, 10))},
        task="Raise the offset to 200. Which hands leave the grey?",
        goal=lambda now: _n_new(now) > 0,
        caption=_angles,
    ),
    Step(
        "stretch",
        "Slowing the slow hands fits a longer text",
        "If new angles are the trouble, avoid them. For a text 8 times longer, make the hands 8 "
        "times slower. Then they stay in the grey. This is called **stretching**.\n\n"
        "The simple way slows all the hands. A method called **YaRN** slows mainly the slow ones, "
        "since the fast ones have no new angles. Each bar shows how much one hand is slowed. We "
        "test both ways with no new training.",
        "Longer_than_training?scene=stretch&method=Linear",
        picture=1,
        controls={"method": Control("Slow down", options=METHODS)},
        task="Read the result for all hands. Then choose YaRN.",
        goal=lambda now: now["method"] == "YaRN",
        caption=_stretch,
    ),
    Step(
        "long_questions",
        "Three questions on long texts",
        questions=(
            Question(
                "A RoPE model was trained on 64 tokens. Why does it fail at 500?",
                "Its slow hands reach new angles",
                {
                    "Its slow hands reach new angles": "They never came full circle in training, "
                    "so it never learned what those angles mean.",
                    "Its table has no more rows": "That is a learned table. RoPE has a formula.",
                    "Its vectors grow too long": "Turning never changes a length.",
                },
            ),
        ),
    ),
)
CHAPTER = Chapter(
    "long",
    "Chapter 4: Long texts, and writing",
    STEPS,
    "what goes wrong past the training length, how stretching helps, and why positions need care "
    "while a model writes",
)
