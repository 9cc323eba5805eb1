import numpy as np

from pe_core import alibi, attention, figures, relative, ui
from pe_core.analysis import words
from pe_core.arguments import Array
from pe_core.figures import Figure
from pe_core.figures.lessons import attention_bias as biases
from pe_core.lessons import attention_bias as schemes
from pe_core.ui import examples

N_POS = 32
D_HEAD = 16
HEADS = (*range(1, 17), 20, 24, 32, 40, 48, 64, 96, 112, 128)

ui.start_page("Why not put distance in the score?")


def pick_head(default: int) -> tuple[int, int]:
    n_heads = ui.slider("n_heads", "Heads", HEADS, 8)
    head = ui.slider("head", "Which head", range(max(n_heads, 2)), default, high=HEADS[-1] - 1)
    return n_heads, min(head, n_heads - 1)


def grid(
    values: Array, title: str, limit: float, *, signed: bool = True, numbers: str = ""
) -> Figure:
    return figures.heatmap(
        values,
        x_title="key",
        y_title="query",
        title=title,
        limit=limit,
        signed=signed,
        numbers=numbers,
        square=not numbers,
    )


@ui.scene("ALiBi's slopes")
def slopes() -> None:
    n_heads, head = pick_head(0)
    ui.prose(
        "ALiBi gives no vector a position. It takes slope × distance off every score, with a "
        "different fixed slope for each head."
    )
    values, bias = alibi.slopes(n_heads), alibi.bias(N_POS, n_heads)[head]
    left, right = ui.columns(2)
    with left:
        ui.chart(
            biases.slopes(values, head),
            alt=f"{n_heads} slopes from {values.max():.3g} to {values.min():.3g}.",
        )
    with right:
        ui.chart(
            grid(bias, f"What head {head} adds", 16),
            alt=f"A bias of 0 on the diagonal, falling to {bias.min():.3g} in the corners.",
        )
    ui.caption(
        f"[identity] Head {head} has slope **{values[head]:.3g}**: other things equal, a key's "
        f"weight halves every **{schemes.halving_distance(values[head]):.3g}** tokens."
        + " Heads past a power of two start steep again, so the list is not sorted."
        * bool((np.diff(values) > 0).any())
    )
    ui.try_this(
        {
            "Twelve heads are out of order": ui.link(n_heads=12, head=8),
            "The gentlest head": ui.link(head=7),
        }
    )
    ui.exercise(
        "With 8 heads, how much does head 2 take off the score of a key 40 tokens away?",
        answer=40 * alibi.slopes(8)[2],
        why="The slopes are 1/2, 1/4, 1/8 and so on, and 40 / 8 = 5.",
        mistakes={10: "Heads count from 0.", -5: "That is what it adds. Give the size."},
    )
    ui.show_source(alibi.slopes, alibi.bias)


@ui.scene("Its effect")
def effect() -> None:
    (n_heads, head), seed = pick_head(1), examples.seed()
    ui.prose(
        "The same random words go through the same causal head twice. Steep heads become "
        "short-sighted, and gentle ones still see the whole text."
    )
    x = words.vectors([str(pos) for pos in range(N_POS)], D_HEAD, seed=seed)
    w = words.weights(3, D_HEAD, D_HEAD, seed=seed)
    cases = {"No bias": None, f"ALiBi, head {head}": alibi.bias(N_POS, n_heads)[head]}
    for side, (title, bias) in zip(ui.columns(2), cases.items(), strict=True):
        _, weights = attention.attend(x, *w, bias=bias, causal=True)
        reach = schemes.reach(weights)[-1]
        with side:
            ui.chart(
                grid(weights, f"{title}: attention weights", 0.3, signed=False),
                alt=f"{title}: attention weights. The last word looks {reach:.1f} tokens back.",
                caption=f"[measured] On average the last word looks **{reach:.1f}** tokens back.",
            )
    ui.try_this({"The steepest head": ui.link(head=0), "The gentlest head": ui.link(head=7)})
    ui.prose(
        "[published] Trained on 512 tokens of WikiText-103, ALiBi's perplexity went from 19.73 at "
        "that length to 18.40 at 3,072, though it may not use the longer context "
        "([Press et al. 2021](https://arxiv.org/abs/2108.12409))."
    )
    ui.show_source(attention.attend, schemes.reach)


@ui.scene("T5's buckets")
def t5() -> None:
    both = ui.choice("sees", "Sees", ["Both ways", "Causal"]) == "Both ways"
    n_buckets = ui.slider("n_buckets", "Buckets", (4, 8, 16, 32, 64), 32, step=4)
    limit = ui.slider("max_distance", "Max distance", (48, 64, 96, 128, 192, 256), 128)
    (offset,) = ui.controls("offset")
    ui.prose(
        "T5 learns its bias: one number for each head and bucket of offsets. Near offsets get a "
        "bucket each, and far ones share."
    )
    offsets = np.arange(-limit - 32, limit + 33)
    *buckets, chosen = relative.t5_buckets(
        np.append(offsets, offset), n_buckets=n_buckets, max_distance=limit, bidirectional=both
    )
    sharing = offsets[np.equal(buckets, chosen)]
    first, last = sharing[[0, -1]]
    if first == offsets[0]:
        company = f"with every offset of **{last} or less**"
    elif last == offsets[-1]:
        company = f"with every offset of **{first} or more**"
    else:
        company = "**alone**" if first == last else f"which holds **{first} to {last}**"
    ui.chart(
        biases.buckets(offsets, np.array(buckets), (offset, chosen), n_buckets=n_buckets),
        alt=f"A staircase whose steps widen away from 0. Offset {offset:,} is in bucket {chosen}.",
        caption=f"[identity] Offset {offset:,} is in bucket **{chosen}**, {company}."
        + " Later keys are masked, so they need no buckets." * (not both),
    )
    ui.try_this(
        {
            "The same distance backwards": ui.link(offset=-10),
            "A decoder looks back more finely": ui.link(sees="Causal", offset=-10),
            "A million tokens back": ui.link(offset=-(10**6)),
        }
    )
    ui.exercise(
        "With 32 buckets, both ways, the query is at 10 and the key at 7. Which bucket is that?",
        answer=int(relative.t5_buckets(7 - 10)),
        why="T5's offset is key minus query, −3, and earlier keys take the lower buckets.",
        mistakes={int(relative.t5_buckets(10 - 7)): "That is query minus key."},
    )
    ui.show_source(relative.t5_buckets, relative.t5_bias)


@ui.scene("Shaw's vectors")
def shaw() -> None:
    clip, seed = ui.slider("clip", "Clip at", range(10), 3), examples.seed()
    ui.prose(
        "Shaw et al. learn a vector for each offset, up to a clip, and add it to the key. "
        "The query multiplies it, so each word can have its own taste in distances."
    )
    sentence = list("abcdefghij")
    rows = relative.shaw_rows(attention.key_minus_query(len(sentence)), clip=clip)
    (table,) = words.weights(1, 2 * clip + 1, D_HEAD, seed=seed)
    extra = schemes.shaw_bias(words.vectors(sentence, D_HEAD, seed=seed), table)
    left, right = ui.columns(2)
    with left:
        ui.chart(
            grid(rows - clip, "Which offset's vector", max(clip, 1), numbers=".0f"),
            alt=f"Offsets from key to query, clipped to between {-clip} and {clip}.",
            caption=f"[identity] Vectors to learn, for a text of any length: **{len(table)}**.",
        )
    with right:
        ui.chart(
            grid(extra, "What it adds to the score", float(abs(extra).max()), numbers=".1f"),
            alt="The added scores vary from query to query, and are level past the clip.",
            caption="[measured] Random vectors. Unlike ALiBi's, a diagonal is not one number.",
        )
    ui.try_this({"Only left, here and right": ui.link(clip=1), "No order at all": ui.link(clip=0)})
    ui.show_source(relative.shaw_rows, relative.shaw_keys, schemes.shaw_bias)


@ui.scene("All the schemes")
def compare() -> None:
    n_layers = ui.slider("n_layers", "Layers", (1, 2, 4, 6, 12, 24, 32, 48, 96), 12)
    n_heads = ui.slider("n_heads", "Heads", HEADS, 8)
    n_rows = ui.slider("n_rows", "Trained length", [2**power for power in range(6, 18)], 1024)
    ui.prose("Position mostly enters at the input, at the queries and keys, or at the scores.")
    ui.table(
        ["Scheme", "Enters at", "Parameters", "Applied", "Last position"],
        [
            (
                scheme.name,
                scheme.enters,
                f"{scheme.parameters:,}",
                "once" if scheme.layers == 1 else f"{scheme.layers}×",
                "none" if scheme.last_position is None else f"{scheme.last_position:,}",
            )
            for scheme in schemes.compare(n_layers=n_layers, n_heads=n_heads, n_rows=n_rows)
        ],
        label="All the schemes",
    )
    ui.caption(
        "[identity] Only the learned table runs out. But to be defined at a position is not to be "
        "useful there."
    )
    ui.prose(
        "The counts are for heads 64 wide. T5 has 32 buckets, shared by its layers. Each of "
        "Shaw's layers has tables for keys and values, clipped at 16 and shared by its heads."
    )
    ui.try_this(
        {
            "GPT-2's size": ui.link(n_heads=12),
            "Which still work past their length?": ui.link("Longer_than_training"),
        }
    )
    ui.show_source(attention.attend, schemes.compare)


ui.end_page()
