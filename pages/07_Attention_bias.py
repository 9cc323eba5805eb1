from pe_core import alibi, attention, relative, ui
from pe_core.lessons.attention_bias import maths, pictures
from pe_core.ui import examples

HEADS = (*range(1, 17), 20, 24, 32, 40, 48, 64, 96, 112, 128)

ui.start_page("Why not put distance in the score?")


def pick_head(default: int) -> tuple[int, int]:
    n_heads = ui.slider("n_heads", "Heads", HEADS, 8)
    return n_heads, ui.slider("head", "Which head", range(HEADS[-1]), default, most=n_heads - 1)


@ui.scene("ALiBi's slopes")
def slopes() -> None:
    n_heads, head = pick_head(0)
    ui.offer_table(maths.export_slopes(n_heads))
    ui.prose(
        f"Attention gives every two words a [score]({ui.here('Why_order', scene='attention')}), "
        "and looks most where it is high. ALiBi subtracts slope × distance from it, so far words "
        "count less. Each head, or copy of attention, has its own slope."
    )
    values = alibi.slopes(n_heads)
    left, right = ui.columns(2)
    left.chart(
        pictures.fan(values, head),
        alt=f"{n_heads} lines fall from 0. Head {head}'s falls {values[head]:.3g} a token.",
    )
    right.chart(
        pictures.slopes(values, head),
        alt=f"{n_heads} slopes from {values.max():.3g} to {values.min():.3g}.",
    )
    is_sorted = values.argmin() == n_heads - 1
    order = "" if is_sorted else " Past a power of two, the heads start steep again."
    ui.caption(
        f"[identity] Head {head} has slope **{values[head]:.3g}**. Move a key "
        f"**{maths.halving_distance(values[head]):.3g}** tokens further away, and it gets half as "
        f"much attention, compared with the others.{order}"
    )
    ui.try_this(
        {
            "The gentlest head": ui.here(head=int(values.argmin())),
            "Twelve heads are out of order": ui.here(n_heads=12, head=8),
        }
    )
    ui.exercise(
        "With 8 heads, how much does head 2 subtract from the score of a key 40 tokens away?",
        answer=40 * alibi.slopes(8)[2],
        why="The slopes are 1/2, 1/4, 1/8 and so on, and 40 / 8 = 5.",
        mistakes={10: "Heads count from 0.", -5: "That is what it adds. Give the size."},
    )

    @ui.fold("As a table of queries and keys")
    def table() -> None:
        bias = alibi.bias(maths.N_POS, n_heads)[head]
        ui.chart(
            pictures.by_query_and_key(bias, f"What head {head} adds"),
            alt=f"A bias of 0 on the diagonal, falling to {bias.min():.3g} in the corners.",
            caption="[identity] Every head has this pattern, on its own scale. This one falls to "
            f"**{bias.min():.3g}** in the corners.",
        )

    ui.show_source(alibi.slopes)


@ui.scene("Its effect")
def effect() -> None:
    (n_heads, head), seed = pick_head(1), examples.seed()
    query = ui.slider("query", "Word", range(maths.N_POS), maths.N_POS - 1, shown=False)
    ui.prose(
        "Each row shows how one random word shares its attention among itself and earlier words. "
        "A steep head sees only near words, and a gentle one still sees them all."
    )
    cases = {"No bias": None, f"ALiBi, head {head}": alibi.bias(maths.N_POS, n_heads)[head]}
    for side, (title, bias) in zip(ui.columns(2), cases.items(), strict=True):
        weights = maths.example_weights(bias, seed=seed)
        reach = maths.reach(weights)[query]
        side.chart(
            pictures.attention(weights, title, query=query),
            alt=f"{title}: attention weights. Word {query} looks {reach:.1f} tokens back.",
            caption=f"[measured] On average, word {query} looks **{reach:.1f}** tokens back.",
        )
    values = alibi.slopes(n_heads)
    ui.try_this(
        {
            "The steepest head": ui.here(head=int(values.argmax())),
            "The gentlest head": ui.here(head=int(values.argmin())),
            "Does it help on long texts?": ui.here("Longer_than_training"),
        }
    )
    ui.show_source(alibi.bias, attention.attend, maths.reach)


@ui.scene("T5's buckets")
def t5() -> None:
    sees = ui.choice("sees", "Sees", {"Both ways": "Both ways", "Causal": "Only back"})
    n_buckets = ui.slider("n_buckets", "Buckets", (4, 8, 16, 32, 64), 32, step=4)
    limit = ui.slider("max_distance", "Max distance", (48, 64, 96, 128, 192, 256), 128)
    buckets = maths.Buckets(n_buckets, limit, bidirectional=sees == "Both ways")
    offset = ui.shared("offset", stops=buckets.offsets)
    ui.offer_table(buckets.export())
    ui.prose(
        "T5 learns what to add to the score. It sorts the offsets into groups, called buckets, and "
        "each head learns one number for each. Near offsets get a bucket each, and far ones share."
    )
    first, last = buckets.sharing(offset)
    if first is None:
        company = f"with every offset of **{last} or less**"
    elif last is None:
        company = f"with every offset of **{first} or more**"
    else:
        company = "**alone**" if first == last else f"which holds **{first} to {last}**"
    later = "" if buckets.bidirectional else " Later keys are hidden, so they need no buckets."
    chosen = buckets.of(offset)
    ui.chart(
        pictures.buckets(
            buckets.offsets, buckets.of(buckets.offsets), at=offset, n_buckets=n_buckets
        ),
        alt=f"A staircase whose steps widen away from 0. Offset {offset:,} is in bucket {chosen}.",
        caption=f"[identity] Offset {offset:,} is in bucket **{chosen}**, {company}.{later}",
    )
    ui.try_this(
        {
            "The same distance the other way": ui.here(offset=-offset),
            "A decoder looks back more finely": ui.here(
                sees="Causal", offset=-10, n_buckets="", max_distance=""
            ),
            "A million tokens back": ui.here(offset=-(10**6)),
        }
    )
    ui.exercise(
        "With 32 buckets, both ways, the query is at 10 and the key at 7. Which bucket is that?",
        answer=int(relative.t5_buckets(7 - 10)),
        why="T5's offset is key minus query, −3, and earlier keys take the lower buckets.",
        mistakes={int(relative.t5_buckets(10 - 7)): "That is query minus key."},
    )
    ui.show_source(relative.t5_buckets)


@ui.scene("All the schemes")
def compare() -> None:
    n_layers = ui.slider("n_layers", "Layers", (1, 2, 4, 6, 12, 24, 32, 48, 96), 12)
    n_heads = ui.slider("n_heads", "Heads", HEADS, 8)
    n_rows = ui.slider("n_rows", "Trained length", [2**power for power in range(6, 18)], 1024)
    ui.prose("Position can enter at the input, once, or inside attention, in every layer.")
    ui.table(
        ["Scheme", "Enters at", "Numbers to learn", "Applied", "Last position"],
        [
            (
                scheme.name,
                scheme.enters,
                f"{scheme.parameters:,}",
                "once" if scheme.layers == 1 else f"{scheme.layers}×",
                "no limit" if scheme.last_position is None else f"{scheme.last_position:,}",
            )
            for scheme in maths.compare(n_layers=n_layers, n_heads=n_heads, n_rows=n_rows)
        ],
        label="All the schemes",
    )
    ui.caption(
        "[identity] Only the learned table has a last position. The others give numbers for any "
        "position, but a model may not know how to use them."
    )
    ui.prose(
        "The counts are for heads 64 wide. T5 has 32 buckets, shared by its layers. Shaw's count "
        "follows the base model of [Shaw et al. (2018)](https://arxiv.org/abs/1803.02155): each "
        "head of each layer has vectors for offsets −16 to 16, for the keys and for the values "
        "(the vectors that attention mixes)."
    )
    ui.try_this(
        {
            "GPT-2's size": ui.here(n_layers=12, n_heads=12, n_rows=1024),
            "Which still work on longer texts?": ui.here("Longer_than_training"),
        }
    )
    ui.show_source(maths.compare)


@ui.scene("Shaw's vectors", deeper=True)
def shaw() -> None:
    clip, seed = ui.slider("clip", "Largest offset", range(10), 3), examples.seed()
    ui.prose(
        "Shaw et al. learn a vector for each offset, up to a limit, and add it to the key. "
        "The query multiplies it, so each word can prefer its own distances."
    )
    offsets, extra = maths.shaw_example(clip, seed=seed)
    left, right = ui.columns(2)
    left.chart(
        pictures.by_query_and_key(
            offsets, "Which offset's vector", value_title="offset", numbers=".0f"
        ),
        alt=f"Offsets from query to key, held between {-clip} and {clip}.",
        caption=f"[identity] Vectors to learn, for a text of any length: **{2 * clip + 1}**.",
    )
    right.chart(
        pictures.by_query_and_key(extra, "What it adds to the score", numbers=".1f"),
        alt="The added scores vary from query to query, and are level past the limit.",
        caption="[measured] Random vectors. Unlike in ALiBi, each query gets its own numbers.",
    )
    ui.try_this({"Only left, here and right": ui.here(clip=1), "No order at all": ui.here(clip=0)})
    ui.show_source(relative.shaw_rows, relative.shaw_keys, maths.shaw_bias)


ui.end_page()
