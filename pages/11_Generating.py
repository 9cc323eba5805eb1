from functools import partial

from pe_core import attention, lab, ui
from pe_core.analysis import batches
from pe_core.figures.canvas import Canvas
from pe_core.lessons.generating import maths, pictures
from pe_core.lessons.generating.pictures import REAL, percent
from pe_core.ui.page import Place

PROMPT, CONTINUATION = "my noble", " lord,"
TEXT = PROMPT + CONTINUATION

ui.start_page("Same text: why another output?")


def predict(question: str, options: dict[str, str], answer: str) -> Place:
    """Ask for a prediction, and return the place beside it for the results."""
    asking, results = ui.columns(1) * 2 if ui.presenting() else ui.columns([2, 6])
    with asking:
        ui.quiz(question, options, answer=answer)
    return results


def models(few: tuple[str, ...] = ("sinusoidal", "rope", "alibi")) -> tuple[str, ...]:
    """Return the tiny models that a link asks for: all, or a `few` for a newcomer."""
    wanted = ui.choice("models", "Models", ["all", "few"], shown=False)
    return few if wanted == "few" else lab.SCHEMES


def show(strip: Canvas, row: maths.Row, changes: dict[str, float], alt: str, caption: str) -> None:
    """Draw the strip with its bars, and beside it what the real models wrote."""
    bars = ", ".join(f"{pictures.NAMES[name]} {percent(c)}" for name, c in changes.items())
    if "perplexity" in caption.lower():
        later = "the new ones" if row.uses_cache else "the later ones"
        scored = later if row.first_scored else "all of them"
        caption += f" The starting value depends on which tokens count: here, {scored}."
    left, right = ui.columns([4, 3], center=True)
    picture = pictures.with_bars(strip, changes)
    left.chart(picture, alt=f"{alt} Change in each model's guesses: {bars}.", height=1.1)
    with right:
        real = maths.recorded(row)
        ui.caption(caption)
        ui.table(
            ["Model", f"After “{maths.recording()['models']['gpt2']['prompt']}” it writes"],
            [(REAL[name], " ".join(real[name].writes.split())) for name in real],
            label="What two real models did with this kind of row",
        )


def perplexity(value: float) -> str:
    return f"{value:,.0f}" if value >= 100 else f"{value:.1f}"


def worse(real: maths.Recorded) -> str:
    return f"from {perplexity(real.plain_perplexity)} to **{perplexity(real.perplexity)}**"


def row_0_control(gpt2: maths.Recorded) -> str:
    return (
        f"GPT-2's perplexity goes {worse(gpt2)}, mostly for lack of row 0 of its table. Give the "
        f"first token that row, and it is {perplexity(gpt2.with_row_0 or 0)}."
    )


def method(row: maths.Row) -> None:
    ui.prose(
        "A model's guess gives a chance to every possible next token. A bar shows what share of "
        "those chances moves, compared with reading the text alone and all at once. Our tiny "
        "models read the strip, one character to a token. GPT-2 and SmolLM2 read "
        f"{maths.recording()['n_passages']} short passages with the same kind of ids and mask. "
        "So compare a bar with itself as you drag, and not a tiny model with a real one."
    )
    ui.chart(pictures.whole_mask(row), alt="The mask: which keys each query may look at.")


@ui.scene("One token at a time")
def cache() -> None:
    counts = range(1, len(CONTINUATION) + 1)
    written = ui.slider("written", "New tokens", counts, 3, play=True)
    options = {"next": "Next", "zero": "0", "stuck": "Stuck"}
    new_id = ui.choice("new_id", "A new token's id", options)
    ui.prose(
        "A model writes one token at a time. It keeps the earlier keys in a KV cache, and is given "
        "only the new token and its position id. Drag the new token on, then change its id."
    )
    row = maths.cached(len(TEXT), len(PROMPT), new_id)
    changes = maths.changes(models(), TEXT, row, n_scored=written)
    gpt2, smollm2 = maths.recorded(row).values()
    caption = {
        "next": "[identity] With the right id, the cache gives **the same** output as reading the "
        "whole text again. RoPE's keys are stored already turned, so none has to be touched.",
        "zero": "[measured] Each new token is told that it comes first. Nothing crashes, but "
        f"perplexity goes {worse(gpt2)} in GPT-2, and {worse(smollm2)} in SmolLM2.",
        "stuck": f"[measured] The id stops counting. Perplexity goes {worse(smollm2)} in SmolLM2, "
        f"and {worse(gpt2)} in GPT-2. So id 0 hurts GPT-2 mostly because row 0 is special.",
    }[new_id]
    with predict(
        "Predict: a bug gives every new token the id 0. Does RoPE notice?",
        {
            "No, it uses only offsets": "An offset is one id minus another. The cached keys keep "
            "their ids, so the bug spoils the offsets to them. Choose the id 0 to see it.",
            "Yes, the offsets are wrong": "Choose the id 0: the new token then seems to "
            "stand before the cached ones.",
            "It stops with an error": "0 is a legal id, so nothing stops. Choose it, and see.",
        },
        "Yes, the offsets are wrong",
    ):
        alt = f"A cache, and new tokens with ids {row.ids[len(PROMPT) :][:written].tolist()}."
        show(pictures.cache(TEXT, row, written=written), row, changes, alt, caption)
    ui.try_this(
        {
            "Forget to pass the id": ui.here(new_id="zero", written=counts[-1]),
            "Forget to add 1": ui.here(new_id="stuck", written=counts[-1]),
        }
    )
    ui.fold("The method, and the whole mask")(partial(method, row))
    ui.show_source(attention.Cache.extend, maths.guesses, maths.change)


@ui.scene("Padding")
def padding() -> None:
    n_pads = ui.slider("pads", "Pads", maths.PADS, 0)
    options = {"count": "Counted", "skip": "Skipped"}
    skip = ui.choice("pad_ids", "In the ids, pads are", options) == "skip"
    ui.prose(
        "Texts that are run together must have one length, so a short one gets padding: empty "
        "tokens, which a mask hides. Drag pads in on the left."
    )
    text = "my lord,"
    row = maths.padded(len(text), n_pads, skip)
    changes = maths.changes(models(), " " * n_pads + text, row)
    if not n_pads:
        caption = "With no pads, the text has ids 0 to 7. Which models will notice when it moves?"
    elif skip:
        caption = (
            "[identity] The pads are hidden and the text starts at id 0. No model can tell that "
            "they are there: every output is **the same**."
        )
    else:
        caption = (
            f"[identity] Every id grows by {n_pads}, so **no offset changes**, and RoPE cannot "
            f"notice. [measured] {row_0_control(maths.recorded(row)['gpt2'])}"
        )
    with predict(
        "Predict: the pads are hidden, but they push the text to later ids. Who notices?",
        {
            "No model": "The mask hides the pads, but it does not change the ids. Drag pads "
            "in, with “Counted”, to see it.",
            "Models that add a row": "Each token gets another row of the table. Offsets do not "
            "change, so RoPE and the biases give the same output. Drag pads in, with “Counted”.",
            "Models that use RoPE": "All the hands turn on together, so their scores stay the "
            "same. Drag pads in, with “Counted”, to see it.",
        },
        "Models that add a row",
    ):
        alt = f"{n_pads} pads, then a text whose first id is {row.ids[n_pads]}."
        show(pictures.padding(text, row), row, changes, alt, caption)
    ui.try_this(
        {
            "One pad is enough": ui.here(pads=1, pad_ids="count"),
            "The cure": ui.here(pads=n_pads or 5, pad_ids="skip"),
        }
    )
    ui.fold("The method, and the whole mask")(partial(method, row))
    ui.show_source(batches.padding_mask, *[batches.padded_ids] * skip, maths.padded)


@ui.scene("Packing")
def packing() -> None:
    count = ui.choice("count", "The ids", {"on": "Run on", "again": "Restart"})
    between = ui.choice("between", "Between the texts", {"open": "No mask", "mask": "A mask"})
    ui.prose(
        "To waste no room, training packs several texts into one row. We watch the second text. "
        "Drag “id 0” and “mask” to where it starts."
    )
    other, text = "O Romeo", "my lord"
    switches = count == "again", between == "mask"
    row = maths.packed(len(text), len(other), *switches)
    changes = maths.changes(models(), other + text, row)
    gpt2, smollm2 = maths.recorded(row).values()
    if all(switches):
        caption = "[identity] With both, each text is read **exactly as if it were alone**."
    elif count == "again":
        caption = (
            "[measured] The texts see each other and share their ids, so they lie on top of each "
            f"other. Perplexity goes {worse(gpt2)} in GPT-2, and {worse(smollm2)} in SmolLM2."
        )
    elif between == "mask":
        caption = (
            "[identity] The mask is enough for RoPE: the first text is now only padding. "
            f"[measured] {row_0_control(gpt2)}"
        )
    else:
        caption = (
            "[measured] The second text reads as more of the first. That does a little harm: "
            f"perplexity goes {worse(gpt2)} in GPT-2, and {worse(smollm2)} in SmolLM2."
        )
    with predict(
        "Predict: you start the ids again, but forget the mask. Is that better than neither?",
        {
            "Yes, it is half of the cure": "Choose “Restart” with “No mask”: the bars grow.",
            "It is about the same": "Choose “Restart” with “No mask”: only a model with no "
            "encoding stays where it was.",
            "No, it is much worse": "Choose “Restart” with “No mask”: two tokens then have each "
            "id, and the second text sees both.",
        },
        "No, it is much worse",
    ):
        alt = f"Ids {row.ids.tolist()}. The last token sees {row.mask[-1].sum()} tokens."
        show(
            pictures.packing(other + text, row, count=count, between=between),
            row,
            changes,
            alt,
            caption,
        )
    ui.try_this(
        {
            "Only the ids": ui.here(count="again", between="open"),
            "Only the mask": ui.here(count="on", between="mask"),
            "Both": ui.here(count="again", between="mask"),
        }
    )
    ui.fold("The method, and the whole mask")(partial(method, row))
    ui.show_source(maths.packed, *[batches.packing_mask, batches.packed_ids] * all(switches))


@ui.scene("A window")
def window() -> None:
    size = ui.slider("window", "Window", maths.WINDOWS, 8)
    options = {"none": "None", "first": "First", "second": "Second"}
    keep = ui.choice("keep", "Old token kept", options)
    ui.prose(
        "A cache grows with the text. To save memory, a sliding window keeps only the latest "
        "tokens. These models were trained without one. Drag “keep” onto a token to save it."
    )
    row = maths.windowed(len(TEXT), size, keep)
    changes = maths.changes(models(few=()), TEXT, row)
    gpt2, smollm2 = maths.recorded(row).values()
    said = f"[measured] Perplexity goes {worse(gpt2)} in GPT-2, and {worse(smollm2)} in SmolLM2."
    shares = [f"{model['first token share']:.0%}" for model in maths.recording()["models"].values()]
    caption = {
        "none": f"{said} Did they lose only some old words?",
        "first": f"{said} With no window they put {' and '.join(shares)} of their attention on the "
        "first token: an **attention sink**. Our tiny models with an encoding hardly need it.",
        "second": f"{said} One more token is not enough. It must be the first.",
    }[keep]
    with predict(
        "Predict: the window breaks both real models. Keeping which old token helps them most?",
        {
            "The first token": "A head's shares must add up to 1. These models learned to put the "
            "share that they do not need on the first token. Keep “First” to see it.",
            "The second token": "Keep “Second”: they stay broken. Then keep “First”.",
            "One token cannot matter": "Keep “First”, and watch the bars.",
        },
        "The first token",
    ):
        alt = f"The last token sees those with ids {row.ids[row.mask[-1]].tolist()}."
        show(pictures.window(TEXT, row, size=size, keep=keep), row, changes, alt, caption)
    ui.try_this(
        {
            "Keep one token": ui.here(keep="first"),
            "Keep another": ui.here(keep="second"),
            "Models that are trained with a window": ui.here(
                "Real_models", scene="layers", model="gemma-3-12b"
            ),
        }
    )
    if keep == "first":
        ui.prose(
            "[published] [Xiao et al. 2023](https://arxiv.org/abs/2309.17453) named the sink. They "
            "keep the first few tokens, so that a model can write on through a very long text."
        )
    ui.fold("The method, and the whole mask")(partial(method, row))
    ui.show_source(batches.window_mask)


ui.end_page()
