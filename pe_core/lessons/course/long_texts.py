"""Chapter 4: texts longer than those of training, and position while a model writes."""

from pe_core import lab
from pe_core.lab import measure, model, results
from pe_core.lessons.generating import maths as writing
from pe_core.lessons.longer_than_training import maths as long
from pe_core.teaching.steps import Chapter, Control, Question, Step, Values

SCHEMES = ("Sinusoid", "RoPE", "ALiBi")
NEW_IDS = {"next": "Right", "zero": "Always 0"}
WINDOW = 8
MODELS = {"llama-3.1-8b": "Llama", "gemma-3-12b": "Gemma"}
METHODS = {"Linear": "Linear", "YaRN": "YaRN"}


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
        else "No help: with the fast hands slowed too, neighbours are hard to tell apart."
    )
    return (
        f"Far into a long text, the model was as unsure as a choice among "
        f"{long.far(long.shipped_curve('rope')):.0f} letters. Now it is **{long.far(curve):.0f}**. "
        f"{verdict}"
    )


def _gpt2_writes(*settings: object) -> str:
    gpt2 = writing.recording()["models"]["gpt2"]
    start = gpt2["prompt"].split()[-1] + gpt2["rows"][writing.key(*settings)]["writes"]
    return f"GPT-2 goes on with a story: “{' '.join(start.split()[:8])}…”"


def _cache(now: Values) -> str:
    story = _gpt2_writes("cache", now["new_id"])
    if now["new_id"] == "next":
        return f"With the right ids, the cache changes nothing. {story}"
    return (
        "Each new token is told that it comes first, so it gets the wrong row, or the wrong "
        f"offsets. **Every model changes, with no warning.** {story}"
    )


def _padding(now: Values) -> str:
    if not now["pads"]:
        return "With no pads, the text has ids 0 to 7."
    if now["pad_ids"] == "skip":
        return "The cure: **give the first real token id 0**. Now no model notices the pads."
    return (
        f"Every id grew by {now['pads']}, and no offset changed. So **only the models that add a "
        "row notice**: each token gets another row. Choose Skipped to see the cure."
    )


def _sink(now: Values) -> str:
    story = _gpt2_writes("window", WINDOW, now["keep"])
    return {
        "none": f"The window breaks both models. {story}",
        "second": f"The second token does not help. {story}",
        "first": f"**The first token repairs most of the harm.** {story} Shares must add up to "
        "100%, and these models learned to put any share that they do not need on the first "
        "token. It is called an **attention sink**.",
    }[now["keep"]]


def _layers(now: Values) -> str:
    if now["model"] == "llama-3.1-8b":
        return (
            "All of Llama's layers see the whole text. It uses **RoPE with base 500,000**, and "
            "stretches its slow hands, much as YaRN does."
        )
    return (
        "Most of Gemma's layers see only a window of 1,024 tokens, so base 10,000 is enough for "
        "them. Every sixth layer sees the whole text, with base 1,000,000. **The further a layer "
        "must see, the slower its hands.**"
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
        controls={"scheme": Control("Model", options={name: name for name in SCHEMES})},
        task="Try all three. Which has the least orange below the line?",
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
        "The *linear* way slows all the hands. **YaRN** slows mainly the slow ones, "
        "since the fast ones have no new angles. Each bar shows how much one hand is slowed. We "
        "test both ways with no new training.",
        "Longer_than_training?scene=stretch&method=Linear",
        picture=1,
        controls={"method": Control("Method", options=METHODS)},
        task="Read the result for linear. Then choose YaRN.",
        goal=lambda now: now["method"] == "YaRN",
        caption=_stretch,
    ),
    Step(
        "cache",
        "A new token must be told its position",
        "A chatbot writes one token at a time. A mask lets each token see only earlier ones, so "
        "old keys never change. The model keeps them in a store, the **KV cache**, and reads only "
        "the new token.\n\n"
        "But one token alone does not show where it stands. The program must give it a **position "
        "id**. The bars compare each model's guesses with those from reading the whole text again. "
        "**SmolLM2** is a real model with RoPE.",
        "Generating?scene=cache&models=few",
        controls={"new_id": Control("Id of each new token", options=NEW_IDS)},
        task="Make a common mistake: give every new token the id 0.",
        goal=lambda now: now["new_id"] == "zero",
        caption=_cache,
    ),
    Step(
        "padding",
        "Padding moves a text, and RoPE does not mind",
        "To save time, a computer runs many texts together, and they must all have one length. So "
        "a short text gets empty tokens in front of it. This is **padding**, and each empty token "
        "(×) is a pad.\n\n"
        "The mask hides the pads, so no token looks at them. But if the position ids count the "
        "pads, the text no longer starts at id 0. Remember the gap rule: which models should care?",
        "Generating?scene=padding&models=few",
        controls={"pads": Control("Pads"), "pad_ids": Control("Pads in the ids")},
        task="Add some pads. Which models change?",
        goal=lambda now: now["pads"] > 0,
        caption=_padding,
    ),
    Step(
        "sink",
        "A model needs its first token",
        "The cache grows with every token, and memory runs out. An easy fix is to keep only the "
        "latest tokens, and forget the rest. This is a **sliding window**.\n\n"
        f"Here the window holds {WINDOW} tokens, and the curves show what the newest token can "
        "see. The two real models were trained with no window. We allow each to keep one old "
        "token as well. A shorter bar means less harm.",
        f"Generating?scene=window&models=few&window={WINDOW}",
        controls={"keep": Control("Old token kept")},
        task="Keep the second token. Then keep the first. Which helps?",
        goal=lambda now: now["keep"] == "first",
        caption=_sink,
    ),
    Step(
        "today",
        "Today's models use all of these ideas",
        "A real transformer runs attention many times, one round after another. Each round is a "
        "**layer**, and RoPE turns the queries and keys again in each one.\n\n"
        "Here are two recent models that read over 100,000 tokens: **Llama** 3.1 and Gemma 3. Each "
        "bar is one layer. Its height shows how many tokens back that layer can see. A layer that "
        "is trained with a window learns to work with it.",
        "Real_models?scene=layers",
        controls={"model": Control("Model", options=MODELS)},
        task="Choose Gemma. How do its layers differ from Llama's?",
        goal=lambda now: now["model"] == "gemma-3-12b",
        caption=_layers,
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
            Question(
                "Five hidden pads go in front of a text, and the ids count them. Which model "
                "gives the same output as before?",
                "One with RoPE",
                {
                    "One with a learned table": "Each token now gets another row.",
                    "One with RoPE": "Every id grows by 5, so no offset changes.",
                    "One with the sinusoid": "Each token now gets another row.",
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
