"""Chapter 4: texts longer than those of training, and position while a model writes."""

from pe_core import ui
from pe_core.lessons.course.showing import borrow
from pe_core.teaching.steps import Chapter, Question, Step
lazy from pe_core import lab
lazy from pe_core.lab import measure, model, results
lazy from pe_core.lessons.generating import maths as writing
lazy from pe_core.lessons.longer_than_training import maths as long

CHAPTER = Chapter(
    "long",
    "Chapter 4: Long texts, and writing",
    outcome="what goes wrong past the training length, how stretching helps, and why positions "
    "need care while a model writes",
)
WINDOW = 8


@CHAPTER.step(
    "Past its training length, a model can fail",
    "We trained three tiny models to guess the next letter of a text, so here a token is one "
    "letter. They give each possible letter a probability. They saw only texts of 64 tokens: "
    "that is their **training length**. One adds the sinusoid, one uses RoPE, and one uses "
    "ALiBi.\n\n"
    "Now each gets a longer text. Do not read it, just look at the colours: orange marks a "
    "letter that the model guessed badly. The dashed line comes after 64 tokens.",
    task="Try all three. Which has the least orange below the line?",
    goal=lambda now: now["scheme"] == "ALiBi",
)
def edge() -> None:
    scheme = ui.choice("scheme", "Model", ["Sinusoid", "RoPE", "ALiBi"])
    borrow("Longer_than_training?scene=text", layout={"title": {"text": "Orange: a bad guess"}})
    found = long.read(long.SCHEME_IN_LINK[scheme], lab.PASSAGE)
    # One over the perplexity is the geometric mean of the chances.
    inside, past = (1 / (found.perplexity(*span) or 1) for span in [(0, 64), (64, 512)])
    verdict = (
        "**It fails**, although its formula works for any position."
        if past < inside / 2
        else "**It does as well as before**, while RoPE and the sinusoid fail. Far letters lose "
        "points, so it looks mainly at near ones, as in training. The price: it is hard for it "
        "to use something far back."
    )
    ui.caption(
        "Above the line, this model gives the correct letter a typical probability of "
        f"**{inside:.0%}**. Below the line it is **{past:.0%}**. {verdict}"
    )


@CHAPTER.step(
    "Slow hands reach angles that training never showed",
    "Why does RoPE fail? A model learns only what its examples show. In texts of 64 "
    "tokens, the offset is never more than 63. A slow hand turns only a little in 63 "
    "tokens.\n\n"
    "Here are our model's eight hands, fastest first, at the offset that you choose. "
    "Grey marks the angles that the model saw in training. For the last hands, the grey "
    "slice is too thin to see.",
    task="Raise the offset to 160. Watch hands 3 and 4.",
    goal=lambda now: measure.arcs(now["at"], model.D_HEAD)[1].any(),
)
def angles() -> None:
    offset = ui.slider("at", "Offset", (*range(0, 61, 10), 100, 130, 160), 40, play=True)
    borrow("Longer_than_training?scene=angles", drags=False)
    n_new = measure.arcs(offset, model.D_HEAD)[1].sum()
    ui.caption(
        "Every hand is in the grey. The model has learned what these angles mean."
        if n_new == 0
        else f"Hands outside the grey: **{n_new} of 8**. **Slow hands now point where the model "
        "has never seen them**, so its guesses go wrong. The sinusoid has the same trouble: "
        "its later rows are new to the model."
    )


@CHAPTER.step(
    "Slowing the slow hands fits a longer text",
    "New angles are the trouble, so let us avoid them. If a hand turns 8 times more "
    "slowly, a text 8 times longer reaches only the old angles. This is called "
    "**stretching**.\n\n"
    "*Linear* stretching slows every hand. But we need the fastest hand to tell "
    "neighbours apart, and it has no new angles anyway. So **YaRN** leaves it alone, and "
    "slows mainly the slow hands. The bars show how much each hand is slowed.",
    task="Choose YaRN. What happens to the fastest hand, pair 0?",
    goal=lambda now: now["method"] == "YaRN",
)
def stretch() -> None:
    chosen = ui.choice("method", "Method", ["Linear", "YaRN"])
    borrow("Longer_than_training?scene=stretch", picture=1)
    plain, linear, yarn = (
        1 / long.far(results.curve("rope", stretch=method)[:1])
        for method in (None, "linear", "yarn")
    )
    ui.caption(
        "**Linear does not help our model.** The fastest hand now turns only 7° per token, not "
        "57°, so neighbours look alike."
        if chosen == "Linear"
        else "Pair 0 keeps its speed, and **the model guesses much better**. Far into long texts, "
        f"the correct letter gets a probability of {yarn:.0%}. It gets {plain:.0%} with no "
        f"stretching, and {linear:.0%} with linear."
    )


@CHAPTER.step(
    "A model stores its old keys",
    "A chatbot writes one token at a time. Each new token compares its query with the "
    "keys of all the earlier tokens. To compute those keys again every time would be "
    "slow.\n\n"
    "So the model stores them, in the **KV cache**. (K is for keys. V is for values: the "
    "vectors that go into the mix.) Each small dial shows how far RoPE turned one slower "
    "hand of a key. A position is also called an **id**.",
    task="Write more tokens. Do the old keys change?",
    goal=lambda now: now["written"] > 2,
)
def cache() -> None:
    written = ui.slider("written", "Tokens after “my noble”", range(2, 7), 2, low=1, play=True)
    borrow("Generating?scene=cache", top=110)
    ui.caption(
        "The green tokens are in the cache. The purple one is new."
        if written == 2
        else "**The old keys stay as they are.** Only the new token's key is computed and turned."
    )


@CHAPTER.step(
    "A new token must be told its position",
    "With a cache, the model reads only the new token. One token alone does not show "
    "where it stands. So the program must tell the model the token's id.\n\n"
    "Our tiny models were given “my noble”, and three more tokens came one by one. We "
    "compare each model's guesses with those that it makes without a cache. A red bar "
    "shows the difference: 0% is the same, and 100% is completely different.",
    task="Make a common mistake: give those three tokens the id 0.",
    goal=lambda now: now["new_id"] == "zero",
)
def ids() -> None:
    given = ui.choice(
        "new_id", "Id of the last three tokens", {"next": "Correct", "zero": "Always 0"}
    )
    borrow("Generating?scene=cache&models=few", top=230)
    ui.caption(
        "With the correct ids, the cache changes nothing."
        if given == "next"
        else "Those three tokens now seem to come first, so **every model's guesses change**. The "
        "program shows no warning, which makes this mistake hard to find."
    )


@CHAPTER.step(
    "Padding moves a text, but not its offsets",
    "To save time, a computer runs many texts together, and they must all have one length. So "
    "a short text gets empty tokens in front of it. This is **padding**, and each empty token "
    "(×) is a pad.\n\n"
    "A mask hides the pads, so no token looks at them. But if the ids count the "
    "pads, the text no longer starts at id 0. Remember the gap rule: which models should care?",
    task="Add some pads. Which models change?",
    goal=lambda now: now["pads"] > 0,
)
def padding() -> None:
    n_pads = ui.slider("pads", "Pads", writing.PADS, 0)
    pad_ids = ui.choice("pad_ids", "Pads in the ids", {"count": "Counted", "skip": "Skipped"})
    borrow("Generating?scene=padding&models=few", top=230)
    if not n_pads:
        ui.caption("With no pads, the text has ids 0 to 7.")
    elif pad_ids == "skip":
        ui.caption("The cure: **give the first real token id 0**. Now no model notices the pads.")
    else:
        ui.caption(
            f"Every id grew by {n_pads}, and no offset changed. So **only the model that adds a "
            "row changes**: each token gets a different row. Choose Skipped to see the cure."
        )


@CHAPTER.step(
    "A model needs its first token",
    "The cache grows with every token. To save memory, we can keep only the latest 8: a "
    "**sliding window**. But then real models write nonsense. The red bars show the harm to "
    "GPT-2 and **SmolLM2**.\n\n"
    "Why? Shares must add up to 100%, even when no token is useful. So these models give the "
    "share that they do not need to the first token, where it does no harm. That token is the "
    "**attention sink**. Without it, this share goes to other tokens, and spoils the mix.",
    task="Choose First, to keep that token. Do the red bars shrink?",
    goal=lambda now: now["keep"] == "first",
)
def sink() -> None:
    options = {"none": "None", "first": "First", "second": "Second"}
    keep = ui.choice("keep", "Old token to keep", options)
    borrow(f"Generating?scene=window&models=few&window={WINDOW}", top=205)
    gpt2 = writing.recording()["models"]["gpt2"]
    written = writing.recorded(writing.windowed(WINDOW, WINDOW, keep))["gpt2"].writes
    words = " ".join([gpt2["prompt"].split()[-1], *written.split()[:7]])
    verdict = {
        "none": "The first token is outside the window, so both models are broken.",
        "second": "The second token is not the sink, so both models stay broken.",
        "first": "**With the first token kept, most of the harm is gone.**",
    }[keep]
    ui.caption(f"{verdict} We gave GPT-2 a story to continue, and it wrote: “{words} …”")


@CHAPTER.step(
    "Real models match the base to the length",
    "Chapter 2 said that a larger base suits a longer text. Two recent models with RoPE, "
    "**Llama** and Gemma, follow that rule.\n\n"
    "A real model runs attention again and again, and each run works on the result of "
    "the last. One run is a **layer**. Each thin bar below is one layer. Its height "
    "shows how many tokens back that layer can see, and its colour gives its base.",
    task="Choose Gemma. How do its layers differ from Llama's?",
    goal=lambda now: now["model"] == "gemma-3-12b",
)
def today() -> None:
    chosen = ui.choice("model", "Model", {"llama-3.1-8b": "Llama", "gemma-3-12b": "Gemma"})
    # The layers get the room of the strip that shows a head's columns.
    bare = {"title": {"text": ""}, "shapes": [], "annotations": []}
    room = {"margin": {"b": 42}, "yaxis": {"domain": [0, 1]}}
    borrow("Real_models?scene=layers", layout=bare | room)
    ui.caption(
        "All of Llama's layers see a very long text, so all have a large base: 500,000."
        if chosen == "llama-3.1-8b"
        else "Gemma has two kinds of layer. **The tall ones see far, and have a large base. The "
        "short ones see only a sliding window, and have a small base.** A window works here, "
        "because Gemma was trained with it."
    )


QUESTIONS = (
    Question(
        "A RoPE model was trained on 64 tokens. Why does it fail at 500?",
        "Its slow hands reach new angles",
        {
            "Its slow hands reach new angles": "They never made a whole turn in training, "
            "so the model never learned those angles.",
            "Its table has no more rows": "That is a learned table. RoPE has a formula.",
            "Its vectors grow too long": "Turning never changes a length.",
        },
    ),
    Question(
        "Five hidden pads go in front of a text, and the ids count them. Which model "
        "gives the same output as before?",
        "One with RoPE",
        {
            "One with a learned table": "Each token now gets a different row.",
            "One with RoPE": "Every id grows by 5, so no offset changes.",
            "One with the sinusoid": "Each token now gets a different row.",
        },
    ),
    Question(
        "The cache holds the tokens at positions 0 to 9. Which id must the new token get?",
        "10",
        {
            "0": "Then it seems to come first, and every offset to it is wrong.",
            "9": "The last token in the cache already has that id.",
            "10": "It gets the id that it would have in the whole text.",
        },
    ),
)
CHAPTER.steps.append(Step("long_questions", "Three questions on long texts", questions=QUESTIONS))
