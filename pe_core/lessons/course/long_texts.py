"""Chapter 4: texts longer than those of training, and position while a model writes."""

from pe_core import lab
from pe_core.lab import measure, model, results
from pe_core.lessons.course import trims
from pe_core.lessons.generating import maths as writing
from pe_core.lessons.longer_than_training import maths as long
from pe_core.teaching.steps import Chapter, Control, Question, Step, Values

SCHEMES = ("Sinusoid", "RoPE", "ALiBi")
NEW_IDS = {"next": "Correct", "zero": "Always 0"}
WINDOW = 8
MODELS = {"llama-3.1-8b": "Llama", "gemma-3-12b": "Gemma"}
METHODS = {"Linear": "Linear", "YaRN": "YaRN"}


def _edge(now: Values) -> str:
    found = long.read(long.SCHEME_IN_LINK[now["scheme"]], lab.PASSAGE)
    # One over the perplexity is the geometric mean of the chances.
    inside, past = (1 / (found.perplexity(*span) or 1) for span in [(0, 64), (64, 512)])
    verdict = (
        "**It fails**, although its formula works for any position."
        if past < inside / 2
        else "**It keeps working**, because far letters lose points. The price: it is hard for "
        "it to use something far back."
    )
    return (
        "Above the line, this model gives the correct letter a typical probability of "
        f"**{inside:.0%}**. Below the line it is **{past:.0%}**. {verdict}"
    )


def _n_new(now: Values) -> int:
    return int(measure.arcs(now["at"], model.D_HEAD)[1].sum())


def _angles(now: Values) -> str:
    if not (count := _n_new(now)):
        return "Every hand is in the grey. The model has learned what these angles mean."
    return (
        f"Hands outside the grey: **{count} of 8**. **Slow hands now point where the model "
        "has never seen them**, so its guesses go wrong. The sinusoid has the same trouble: "
        "its later rows are new to the model."
    )


def _stretch(now: Values) -> str:
    plain, linear, yarn = (
        1 / long.far(results.curve("rope", stretch=method)[:1])
        for method in (None, "linear", "yarn")
    )
    if now["method"] == "Linear":
        return (
            "**Linear does not help our model.** The fastest hand now turns only 7° per "
            "token, not 57°, so neighbours look alike."
        )
    return (
        "Pair 0 keeps its speed, and **the model guesses much better**. Far into long texts, "
        f"the correct letter gets a probability of {yarn:.0%}. It gets {plain:.0%} with no "
        f"stretching, and {linear:.0%} with linear."
    )


def _cache(now: Values) -> str:
    if now["written"] == 2:
        return "The green tokens are in the cache. The purple one is new."
    return "**The old keys stay as they are.** Only the new token's key is computed and turned."


def _ids(now: Values) -> str:
    if now["new_id"] == "next":
        return "With the correct ids, the cache changes nothing."
    return (
        "Those three tokens now seem to come first, so **every model's guesses change**. The "
        "program shows no warning, which makes this mistake hard to find."
    )


def _padding(now: Values) -> str:
    if not now["pads"]:
        return "With no pads, the text has ids 0 to 7."
    if now["pad_ids"] == "skip":
        return "The cure: **give the first real token id 0**. Now no model notices the pads."
    return (
        f"Every id grew by {now['pads']}, and no offset changed. So **only the model that adds a "
        "row changes**: each token gets another row. Choose Skipped to see the cure."
    )


def _sink(now: Values) -> str:
    gpt2 = writing.recording()["models"]["gpt2"]
    written = gpt2["rows"][writing.key("window", WINDOW, now["keep"])]["writes"]
    words = " ".join([gpt2["prompt"].split()[-1], *written.split()[:7]])
    story = f"Asked to continue a story about a baker, GPT-2 writes: “{words} …”"
    return {
        "none": f"The first token is outside the window. {story}",
        "second": f"The second token is not the sink, so both models stay broken. {story}",
        "first": f"**With the first token kept, most of the harm is gone.** {story}",
    }[now["keep"]]


def _layers(now: Values) -> str:
    if now["model"] == "llama-3.1-8b":
        return "All of Llama's layers see a very long text, so all have a large base: 500,000."
    return (
        "Gemma has two kinds of layer. **The tall ones see far, and have a large base. The "
        "short ones see only a sliding window, and have a small base.** A window works here, "
        "because Gemma was trained with it."
    )


STEPS = (
    Step(
        "edge",
        "Past its training length, a model can fail",
        "We trained three tiny models to guess the next letter of a text, so here a token is "
        "one letter. A guess gives each letter a probability. They saw only texts of 64 "
        "tokens: that is their **training length**. One adds the sinusoid, one uses RoPE, "
        "and one uses ALiBi.\n\n"
        "Now each gets a longer text. Just look at the colours: orange marks a letter that "
        "the model guessed badly. The dashed line comes after 64 tokens.",
        "Longer_than_training?scene=text",
        controls={"scheme": Control("Model", options={name: name for name in SCHEMES})},
        task="Try all three. Which has the least orange below the line?",
        goal=lambda now: now["scheme"] == "ALiBi",
        caption=_edge,
    ),
    Step(
        "angles",
        "Slow hands reach angles that training never showed",
        "Why does RoPE fail? A model learns only what its examples show. In texts of 64 "
        "tokens, the offset is never more than 63. A slow hand turns only a little in 63 "
        "tokens.\n\n"
        "Here are our model's eight hands, fastest first, at the offset that you choose. "
        "Grey marks the angles that the model saw in training. For the last hands, the grey "
        "slice is too thin to see.",
        "Longer_than_training?scene=angles&at=40",
        controls={"at": Control("Offset", (*range(0, 61, 10), 100, 130, 160))},
        trim=trims.no_handles,
        task="Raise the offset to 160. Watch hands 3 and 4.",
        goal=lambda now: _n_new(now) > 0,
        caption=_angles,
    ),
    Step(
        "stretch",
        "Slowing the slow hands fits a longer text",
        "New angles are the trouble, so let us avoid them. If a hand turns 8 times more "
        "slowly, a text 8 times longer reaches only the old angles. This is called "
        "**stretching**.\n\n"
        "*Linear* stretching slows every hand. But we need the fastest hand to tell "
        "neighbours apart, and it has no new angles anyway. So **YaRN** leaves it alone, and "
        "slows mainly the slow hands. The bars show how much each hand is slowed.",
        "Longer_than_training?scene=stretch&method=Linear",
        picture=1,
        controls={"method": Control("Method", options=METHODS)},
        task="Choose YaRN. What happens to the fastest hand, pair 0?",
        goal=lambda now: now["method"] == "YaRN",
        caption=_stretch,
    ),
    Step(
        "cache",
        "A model stores its old keys",
        "A chatbot writes one token at a time. Each new token compares its query with the "
        "keys of all the earlier tokens. To compute those keys again every time would be "
        "slow.\n\n"
        "So the model stores them, in the **KV cache**. (K is for keys. V is for values: the "
        "vectors that go into the mix.) Each small dial shows how far RoPE turned one slower "
        "hand of a key. A token's **id** is its position.",
        "Generating?scene=cache&written=2",
        controls={"written": Control("Tokens after “my noble”", range(2, 7))},
        trim=trims.top(110),
        task="Write more tokens. Do the old keys change?",
        goal=lambda now: now["written"] > 2,
        caption=_cache,
    ),
    Step(
        "ids",
        "A new token must be told its position",
        "With a cache, the model reads only the new token. One token alone does not show "
        "where it stands. So the program must tell the model the token's id.\n\n"
        "Our tiny models were given “my noble”, and three more tokens came one by one. We "
        "compare each model's guesses with those that it makes without a cache. A red bar "
        "shows the difference: 0% is the same, and 100% is completely different.",
        "Generating?scene=cache&models=few",
        controls={"new_id": Control("Id of the last three tokens", options=NEW_IDS)},
        trim=trims.top(230),
        task="Make a common mistake: give those three tokens the id 0.",
        goal=lambda now: now["new_id"] == "zero",
        caption=_ids,
    ),
    Step(
        "padding",
        "Padding moves a text, but not its offsets",
        "To save time, a computer runs many texts together, and they must all have one length. So "
        "a short text gets empty tokens in front of it. This is **padding**, and each empty token "
        "(×) is a pad.\n\n"
        "A mask hides the pads, so no token looks at them. But if the ids count the "
        "pads, the text no longer starts at id 0. Remember the gap rule: which models should care?",
        "Generating?scene=padding&models=few",
        controls={"pads": Control("Pads"), "pad_ids": Control("Pads in the ids")},
        trim=trims.top(230),
        task="Add some pads. Which models change?",
        goal=lambda now: now["pads"] > 0,
        caption=_padding,
    ),
    Step(
        "sink",
        "A model needs its first token",
        "The cache grows with every token. To save memory, we can keep only the latest 8 "
        "tokens. This is a **sliding window**. But two real models, GPT-2 and **SmolLM2**, "
        "then write nonsense. Why?\n\n"
        "Shares must add up to 100%, even when there is nothing useful to look at. These "
        "models learned to put the unused share on the first token. That token is called the "
        "**attention sink**. Without it, the share goes to the wrong tokens.",
        f"Generating?scene=window&models=few&window={WINDOW}",
        controls={"keep": Control("Old token to keep")},
        trim=trims.top(205),
        task="Choose First, to keep that token. Do the red bars shrink?",
        goal=lambda now: now["keep"] == "first",
        caption=_sink,
    ),
    Step(
        "today",
        "Real models match the base to the length",
        "Chapter 2 said that a larger base suits a longer text. Two recent models with RoPE, "
        "**Llama** and Gemma, follow that rule.\n\n"
        "A real model runs attention again and again, and each run works on the result of "
        "the last. One run is a **layer**. Each thin bar below is one layer. Its height "
        "shows how many tokens back that layer can see, and its colour gives its base.",
        "Real_models?scene=layers",
        controls={"model": Control("Model", options=MODELS)},
        trim=trims.no_head_strip,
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
