from pe_core import lab, stretching, ui
from pe_core.analysis import hands
from pe_core.figures.style import SCHEME_SERIES
from pe_core.lab import measure, model, reading, results, trained
from pe_core.lessons.longer_than_training import maths, pictures
from pe_core.lessons.longer_than_training.maths import far, inside
from pe_core.lessons.rope.maths import METHOD_IN_LINK, slowing
from pe_core.lessons.rope.pictures import METHOD_SERIES, UNSTRETCHED

NAMES, SCHEMES = maths.SCHEME_NAMES, list(maths.SCHEME_IN_LINK)
WHOLE_LAYER = {"layer": "", "head": ""}
TEXT_LIMIT = results.MEASURED_LENGTH

ui.start_page("Trained on 64 characters: what happens at 512?")


@ui.scene("Past the edge")
def edge() -> None:
    now = ui.choice("reveal", "Show the result", ["After my guess", "Now"]) == "Now"
    chosen = maths.SCHEME_IN_LINK.get(ui.choice("highlight", "Highlight", ["All", *SCHEMES]))
    ui.prose(
        "We trained eight tiny models to guess Shakespeare's next character, in texts of 64. Each "
        "marks position in its own way. "
        "Perplexity says how unsure a model is: 5 is like a choice among 5."
    )
    curves = {scheme: results.curve(scheme) for scheme in NAMES}
    picture, question = ui.columns(1) * 2 if ui.presenting() else ui.columns([7, 3])
    with question:
        guessed = ui.quiz(
            "Which will still work at position 512?",
            {
                "The sinusoid: it has a row for any position": "It has the row, but the model "
                "never learned to read it.",
                "RoPE: it sees only offsets": "Offsets past 63 are new to it too.",
                "ALiBi, T5 and Shaw: they can ignore far text": "ALiBi lowers far scores by "
                "design. T5 and Shaw learned to do the same.",
                "No encoding: nothing is new to it": "It fails more slowly, but it fails.",
            },
            answer="ALiBi, T5 and Shaw: they can ignore far text",
        )
    shown = now or (guessed and not ui.presenting())
    if not shown:
        best, *_, worst = sorted(map(inside, curves.values()))
        said = f"At positions 32–63 all lie between {best:.1f} and {worst:.1f}. Which stay low?"
    elif chosen == "learned":
        said = f"The learned table reaches **{inside(curves[chosen]):.1f}**, then has no row 64."
    elif chosen:
        said = (
            f"{NAMES[chosen]} goes from **{inside(curves[chosen]):.1f}** at positions 32–63 to "
            f"**{far(curves[chosen]):.1f}** at 256–511."
        )
    else:
        said = (
            f"The sinusoid goes from {inside(curves['sinusoidal']):.1f} to "
            f"**{far(curves['sinusoidal']):.0f}**, while ALiBi stays at "
            f"**{far(curves['alibi']):.1f}**. The learned table just stops (the dot)."
        )
    picture.chart(
        pictures.perplexity(
            {NAMES[scheme]: (curves[scheme], SCHEME_SERIES[scheme]) for scheme in NAMES},
            title="On new text. Bands: 3 trainings each",
            chosen=NAMES.get(chosen or "", ""),
            hide_past=not shown,
        ),
        alt="Perplexity by position for eight schemes. " + said.replace("*", ""),
        caption="[measured] " + said,
    )
    if shown:
        ui.try_this(
            {
                "Follow RoPE alone": ui.here(reveal="Now", highlight="RoPE"),
                "Follow no encoding at all": ui.here(reveal="Now", highlight="No encoding"),
                "Why do three keep working?": ui.here(scene="far_keys", raised=""),
            }
        )
        ui.fold("The numbers")(numbers)
    ui.show_source(model.forward, earlier=True)


def numbers() -> None:
    spans = [(32, 64), (64, 128), (128, 256), (256, 512)]
    curves = {name: results.curve(scheme) for scheme, name in NAMES.items()}
    ui.table(
        ["Positions", *(f"{start}–{stop - 1}" for start, stop in spans)],
        [
            [name]
            + [
                f"{results.between(curve, start, stop):.1f}" if stop <= curve.shape[1] else "–"
                for start, stop in spans
            ]
            for name, curve in curves.items()
        ],
        label="Perplexity by position",
    )
    ui.prose(
        f"Our T5 shares one bucket by distance {model.T5_MAX_DISTANCE} and our Shaw one vector "
        f"from {model.SHAW_CLIP}, so that “far away” gets trained. The curves average groups of "
        "16 positions, and share their bumps because all read the same passages."
    )


@ui.scene("New angles")
def angles() -> None:
    bases = {"Base 10": "Base 10", "Base 10k": "10,000", "Base 10M": "10 million"}
    chosen = ui.choice("hands", "RoPE, or a sinusoid's base", {"RoPE": "RoPE"} | bases)
    pos = ui.slider("at", "Position", range(results.MEASURED_LENGTH), 160, play=True)
    is_rope = chosen == "RoPE"
    width, base = model.D_HEAD if is_rope else model.D_MODEL, maths.BASE_IN_LINK.get(chosen, 10_000)
    ui.prose(
        "Why do some fail? Grey is where each clock hand pointed in training. A hand that never "
        "finished a turn will later point somewhere new."
    )
    swept, new = measure.arcs(pos, width, base=base)
    where = f"{'offset' if is_rope else 'position'} {pos}"
    said = (
        f"**{hands.unfinished(lab.TRAINED_LENGTH, width, base=base)} of {len(swept)}** hands never "
        f"finished a turn. Hands outside the grey at {where}: **{new.sum()}**."
    )
    if is_rope:
        curve = results.curve("rope")
        runs = {"RoPE": (curve, SCHEME_SERIES["rope"])}
        found = (
            f"RoPE's perplexity is still {results.between(curve, 64, 80):.1f} at positions 64–79, "
            f"but **{results.between(curve, 128, 256):.0f}** at 128–255."
        )
    else:
        runs = {
            f"base {each:,}": (results.curve("sinusoidal", base=each), series)
            for each, series in pictures.BASE_SERIES.items()
        }
        found = (
            "All three fail, with perplexity {:.0f}, {:.0f} and {:.0f} at positions 256–511. At "
            "base 10 no angle is new, but their **combination** is new."
        ).format(*(far(curve) for curve, _ in runs.values()))
    left, right = ui.columns(2)
    left.chart(
        pictures.seen_angles(width, base, at=pos, where=where),
        alt="Dials, shaded where training saw them. " + said.replace("*", ""),
        caption="[identity] " + said,
    )
    title = "The cost (training ends at 64)"
    picture = pictures.perplexity(runs, title=title, chosen=f"base {base:,}", at=pos)
    right.chart(picture, alt=found.replace("*", ""), caption="[measured] " + found)
    ui.try_this(
        {
            "A sinusoid with base 10": ui.here(hands="Base 10"),
            "Most hands barely moved": ui.here(hands="Base 10M"),
        }
    )
    if is_rope:  # the sinusoids' picture gives the answer
        ui.quiz(
            "With base 10, every hand of a sinusoid finishes a turn in training. Will that model "
            "work at position 500?",
            {
                "Yes: no angle is new": "No single angle is new. Try base 10 above.",
                "No: the angles come in new combinations": "The model learned to read 64 whole "
                "rows, and row 500 is not one of them.",
                "No: the values grow too large": "Every row has the same length, "
                f"{hands.row_length(model.D_MODEL):.2f}.",
            },
            answer="No: the angles come in new combinations",
        )
    ui.show_source(measure.arcs)


@ui.scene("Far keys")
def far_keys() -> None:
    by = ui.slider("raised", "Raise T5's far scores by", results.RAISES, 0, play=True)
    ui.prose(
        "Why do some work? They give far characters low "
        f"[scores]({ui.here('Why_order', scene='attention')}): ALiBi by design, T5 and Shaw by "
        "learning. Drag T5's far scores up to undo that."
    )
    outcomes, raised = maths.outcomes(), maths.raised_outcomes()
    share, perplexity = raised[by]
    if by:
        moral = (
            "They still share one bucket, so sharing alone does not save T5."
            if perplexity > 1.5 * raised[0].perplexity
            else "Raise them further."
        )
        said = (
            f"Raised by {by}, far keys get **{share:.0%}** of T5's attention, and its perplexity "
            f"goes from {raised[0].perplexity:.1f} to **{perplexity:.1f}**. {moral}"
        )
    else:
        said = (
            f"T5 gives **{share:.0%}** of its attention to keys further back than any in training, "
            f"and Shaw **{outcomes['shaw'].far_share:.0%}**. With no encoding all far keys look "
            f"alike too, but they take **{outcomes['none'].far_share:.0%}**, and it fails."
        )
    left, right = ui.columns(2)
    left.chart(
        pictures.learned_bias(maths.raised_biases(), at=by),
        alt="T5's bias is highest one character back, and falls with distance. "
        f"Its last step is raised by {by}.",
    )
    right.chart(
        pictures.looking_far(outcomes, NAMES, raised, at=by),
        alt="Perplexity against the share of far attention. " + said.replace("*", ""),
    )
    ui.caption("[measured] " + said)
    ui.try_this(
        {
            "Break T5": ui.here(raised=9),
            "See how little T5 looks back": ui.here(scene="text", scheme="T5", **WHOLE_LAYER),
        }
    )
    ui.prose("Each dot is one trained model, the first of the three trainings.")
    ui.show_source(measure.raise_far_bucket, measure.far_share, earlier=True)


@ui.scene("Your text")
def text() -> None:
    scheme = maths.SCHEME_IN_LINK[ui.choice("scheme", "Model", SCHEMES)]
    # Links count layers from 1.
    layer = int(ui.choice("layer", "Layer", {"1": "0", "2": "1", "3": "2"})) - 1
    head = ui.choice("head", "Head", ["All", *map(str, range(model.N_HEADS))])
    passage = your_passage()
    found = maths.read(scheme, passage, layer=layer, head=None if head == "All" else int(head))
    before, after = found.perplexity(0, 64), found.perplexity(64, TEXT_LIMIT)
    parts = [
        f"**{value:,.1f}** {side} the line"
        for value, side in [(before, "above"), (after, "below")]
        if value is not None
    ]
    said = f"Perplexity {' and '.join(parts)}." if parts else "No known character to guess."
    if len(found.losses) < len(passage) - 1:
        said += " Then the table has no more rows, so the model cannot read the grey text."
    elif parts:
        said += " Orange characters surprised the model."
    share = found.far_share()
    looks = (
        "No query here is past the training length."
        if share is None
        else f"Below the line, **{share:.1%}** of attention goes 64 or more back."
    )
    left, right = ui.columns([4, 3])
    left.chart(
        pictures.surprise(passage, found.losses, found.unknown),
        alt="The text, coloured by the model's surprise. " + said.replace("*", ""),
        caption="[measured] " + said,
        height=0.88,
    )
    right.chart(
        pictures.attention_map(found.attention),
        alt=f"Attention in layer {layer}, query by key. " + looks.replace("*", ""),
        caption="[measured] " + looks,
        height=0.88,
    )
    ui.prose(
        "The text below the line may simply be harder. To tell, compare with ALiBi, which does as "
        "well past its training length as inside it."
    )
    if unseen := maths.unseen_symbols(passage):
        ui.note(
            "Never seen in training, so read as “unknown”, greyed and left out of the perplexity: "
            + " ".join(unseen)
        )
    ui.try_this(
        {
            "T5 looks only near": ui.here(scheme="T5", **WHOLE_LAYER),
            "RoPE looks too far": ui.here(scheme="RoPE", layer="2", head=""),
            "The learned table ends": ui.here(scheme="Learned"),
        }
    )
    ui.show_source(reading.read, model.surprise)


def your_passage() -> str:
    ui.not_in_link("Your text")
    typed = ui.field(
        "passage",
        f"Paste your own text: 2 to {TEXT_LIMIT} characters",
        placeholder="Until you do, the model reads a scene that we wrote for it.",
        lines=2,
        limit=100_000,
        button="Read it",
    )
    if len(typed) > TEXT_LIMIT:
        ui.note(f"That is {len(typed):,} characters. The model reads the first {TEXT_LIMIT}.")
    if len(typed) == 1:
        ui.note("The model needs at least 2 characters: one to read and one to guess.", "error")
    return typed[:TEXT_LIMIT] if len(typed) > 1 else lab.PASSAGE


@ui.scene("Stretch RoPE", deeper=True)
def stretch() -> None:
    methods = {each.in_link: each.label for each in stretching.METHODS.values()}
    method = METHOD_IN_LINK[ui.choice("method", "Method", {"YaRN": methods["YaRN"]} | methods)]
    factor = int(ui.choice("times", "Factor", {str(n): f"{n}×" for n in results.FACTORS[::-1]}))
    ui.prose(
        "If new angles are the trouble, slow the hands so that a longer text fits the old angles. "
        "This is one trained model, with no further training."
    )
    plain, name = results.shipped("rope")[0], stretching.METHODS[method].label
    runs = {"Plain": (plain, UNSTRETCHED)} | {
        each.label: (results.curve("rope", stretch=key, factor=factor), METHOD_SERIES[key])
        for key, each in stretching.METHODS.items()
    }
    curve, series = runs[name]
    stop = factor * lab.TRAINED_LENGTH
    said = (
        f"At positions {stop // 2}–{stop - 1}, {name} takes perplexity from "
        f"{results.between(plain, stop // 2, stop):.1f} to "
        f"**{results.between(curve, stop // 2, stop):.1f}**. At 32–63 it rises from "
        f"{inside(plain):.1f} to **{inside(curve):.1f}**."
    )
    slower = slowing(method, factor, model.D_HEAD, trained_length=lab.TRAINED_LENGTH)
    left, right = ui.columns([7, 4])
    left.chart(
        pictures.perplexity(runs, title=f"Stretched to {stop}", chosen=name, stop=stop),
        alt=said.replace("*", ""),
        caption="[measured] " + said,
    )
    right.chart(
        pictures.slowing(slower, series=series, title=f"What {name} does"),
        alt=f"The eight pairs are slowed by {slower.round(1).tolist()} times.",
        caption=f"[identity] With `factor: {factor}` and {stop} characters, the last hand is "
        f"**{slower[-1]:.0f}** times slower.",
    )
    ui.prose(
        "Dynamic NTK changes with the length of the text. It is shown as a model's settings with "
        f"`factor: {factor}` would run a text of {stop}. [published] The papers on linear "
        "stretching and YaRN go on to train the stretched model, and so does Llama 3."
    )
    ui.try_this(
        {
            "Linear harms even short texts": ui.here(method="Linear"),
            "Dynamic NTK does best at 8 times": ui.here(method="Dynamic NTK", times="8"),
            "Twice the length costs little": ui.here(method="Dynamic NTK", times="2"),
        }
    )
    ui.exercise(
        "After linear stretching by 4, how many radians apart are two neighbours on the fastest "
        "hand?",
        answer=stretching.linear(model.D_HEAD, factor=4)[0],
        why="It was 1 in training, so the character 4 back now looks like the one just before. "
        "The other methods do not change the fastest hand.",
        mistakes={1: "That is before stretching.", 4: "Stretching slows the hands."},
    )
    ui.show_source(measure.run, stretching.frequencies, earlier=True)


@ui.scene("Published results", deeper=True)
def published() -> None:
    ui.caption(
        f"Our models are tiny: {model.N_LAYERS} layers and {trained.n_weights('none'):,} weights, "
        "about a thousandth of the smallest GPT-2. Larger studies disagree with each other, "
        "because the task matters."
    )
    reports = {
        "sinusoidal": ("better for about 20 more tokens, then worse", "behind no encoding"),
        "rope": ("for about 200, then worse", "behind no encoding"),
        "t5": ("for about 600, then worse", "attends much as no encoding does"),
        "alibi": ("19.73 at 512 → 18.40 at 3,072", "behind no encoding"),
        "none": ("–", "ahead of sinusoid, RoPE and ALiBi"),
    }
    ours = {scheme: results.curve(scheme) for scheme in reports}
    ui.table(
        [
            "Scheme",
            "Ours: perplexity at 32–63 → 256–511",
            "Press: perplexity, trained on 512",
            "Kazemnejad: longer reasoning tasks",
        ],
        [[NAMES[s], f"{inside(ours[s]):.1f} → {far(ours[s]):.1f}", *reports[s]] for s in reports],
        label="Our results beside two published studies",
    )
    ui.caption(
        "[published] [Press et al. 2021](https://arxiv.org/abs/2108.12409) predict Wikipedia text; "
        "[Kazemnejad et al. 2023](https://arxiv.org/abs/2305.19466) test small decoders on "
        "reasoning. A flat curve shows that a model survives a long text, not that it **uses** it."
    )
    ui.prose(
        "[published] That a learned table does as well as the sinusoid comes from "
        "[Vaswani et al. 2017](https://arxiv.org/abs/1706.03762), Table 3, not from the BERT or "
        "GPT-2 papers: perplexity 4.92 for both. Running longer was their hope, not their result. "
        f"[measured] Inside the training length ours are almost equal too: "
        f"{inside(ours['sinusoidal']):.2f} and {inside(results.curve('learned')):.2f}."
    )
    ui.try_this({"Why our T5 keeps working": ui.here(scene="far_keys", raised="")})


ui.end_page()
