import numpy as np

from pe_core import lab, sinusoidal, stretching, ui
from pe_core.analysis import hands
from pe_core.arguments import Array
from pe_core.figures import mark_x
from pe_core.figures.lessons import longer_than_training as pictures
from pe_core.lab import measure, model, reading, results, trained

SCHEMES = {
    "Sinusoid": "sinusoidal",
    "Learned": "learned",
    "RoPE": "rope",
    "ALiBi": "alibi",
    "T5": "t5",
    "Shaw": "shaw",
    "Raw index": "raw",
    "No encoding": "none",
}
METHODS = {"YaRN": "yarn", "Linear": "linear", "Dynamic NTK": "dynamic-ntk", "Llama 3": "llama3"}
TEXT_LIMIT = results.MEASURED_LENGTH


def inside(curve: Array) -> float:
    return results.between(curve, 32, 64)


def far(curve: Array) -> float:
    return results.between(curve, 256, 512)


ui.start_page("Trained on 64 characters: what happens at 512?")


@ui.scene("Past the edge")
def edge() -> None:
    now = ui.choice("reveal", "Show the result", ["After my guess", "Now"]) == "Now"
    chosen = ui.choice("highlight", "Highlight", ["All", *SCHEMES])
    ui.prose(
        "We trained one tiny transformer eight ways to guess Shakespeare's next character, 64 at a "
        "time. Perplexity 5 means as unsure as a choice among 5."
    )
    curves = {name: results.curve(scheme) for name, scheme in SCHEMES.items()}
    picture, question = ui.columns([7, 3])
    with question:
        guessed = ui.quiz(
            "Which will still work at position 512?",
            {
                "The sinusoid: it has a row for any position": "Defined there is not the same as "
                "useful there.",
                "RoPE: it sees only offsets": "Offsets past 63 are new to it too.",
                "ALiBi, T5 and Shaw: far is just far": "T5 and Shaw treat all far offsets "
                "alike, and ALiBi fades them out.",
                "No encoding: nothing to outgrow": "It fails more slowly, but it fails.",
            },
            answer="ALiBi, T5 and Shaw: far is just far",
        )
    shown = now or (guessed and not ui.presenting())
    if not shown:
        best, *_, worst = sorted(map(inside, curves.values()))
        said = f"At positions 32–63 all lie between {best:.1f} and {worst:.1f}. Which stay down?"
    elif chosen == "Learned":
        said = f"The learned table reaches **{inside(curves[chosen]):.1f}**, then has no row 64."
    elif chosen in SCHEMES:
        said = (
            f"{chosen} goes from **{inside(curves[chosen]):.1f}** at positions 32–63 to "
            f"**{far(curves[chosen]):.1f}** at 256–511."
        )
    else:
        said = (
            f"The sinusoid goes from {inside(curves['Sinusoid']):.1f} to "
            f"**{far(curves['Sinusoid']):.0f}**, while ALiBi stays at "
            f"**{far(curves['ALiBi']):.1f}**. The learned table just stops (the dot)."
        )
    runs = {name: (curves[name], pictures.SERIES[SCHEMES[name]]) for name in SCHEMES}
    with picture:
        ui.chart(
            pictures.perplexity(
                runs, title="Held-out text; bands span 3 seeds", chosen=chosen, hide_past=not shown
            ),
            alt="Perplexity by position for eight schemes. " + said.replace("*", ""),
            caption="[measured] " + said,
        )
    ui.try_this(
        {
            "Follow RoPE alone": ui.link(reveal="Now", highlight="RoPE"),
            "Follow no encoding at all": ui.link(reveal="Now", highlight="No encoding"),
        }
    )

    @ui.fold("The numbers")
    def numbers() -> None:
        spans = [(32, 64), (64, 128), (128, 256), (256, 512)]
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
            f"from {model.SHAW_CLIP}, so that “far away” gets trained. The curves average bands of "
            "16 positions, and share their bumps because all read the same passages."
        )

    ui.show_source(model.forward)


@ui.scene("Your text")
def text() -> None:
    name = ui.choice("scheme", "Model", list(SCHEMES))
    layer = int(ui.choice("layer", "Layer", ["1", "2", "3"]))
    head = ui.choice("head", "Head", ["All", "0", "1", "2", "3"])
    ui.not_in_link("Your text")
    label = f"Paste your own text: 2 to {TEXT_LIMIT} characters"
    typed = ui.field("passage", label, lines=2, limit=TEXT_LIMIT, button="Read it")
    passage = typed if len(typed) > 1 else lab.PASSAGE
    found = reading.read(
        SCHEMES[name], passage, layer=layer - 1, head=None if head == "All" else int(head)
    )
    before, after = found.perplexity(0, 64), found.perplexity(64, TEXT_LIMIT)
    parts = [
        f"**{value:,.1f}** {side} the line"
        for value, side in [(before, "above"), (after, "below")]
        if value is not None
    ]
    said = f"Perplexity {' and '.join(parts)}." if parts else "No known character to score."
    if len(found.losses) < len(passage) - 1:
        said += " Then the table runs out of rows."
    share = found.far_share()
    looks = (
        "No query here is past the training length."
        if share is None
        else f"Below the line, **{share:.0%}** of attention goes 64 or more back."
    )
    left, right = ui.columns([4, 3])
    with left:
        ui.chart(
            pictures.surprise(passage, found.losses, found.unknown),
            alt="The text, coloured by the model's surprise. " + said.replace("*", ""),
            caption="[measured] " + said,
            height=0.88,
        )
    with right:
        ui.chart(
            pictures.attention_map(found.attention),
            alt=f"Attention in layer {layer}, query by key. " + looks.replace("*", ""),
            caption="[measured] " + looks,
            height=0.88,
        )
    if unseen := lab.unseen(passage):
        ui.note(
            "Never seen in training, so read as “unknown”, greyed and left out of the perplexity: "
            + " ".join(c if c.isprintable() else f"U+{ord(c):04X}" for c in unseen)
        )
    ui.try_this(
        {
            "T5 keeps its eyes near": ui.link(scheme="T5"),
            "RoPE loses its place": ui.link(scheme="RoPE", layer="2"),
            "The learned table ends": ui.link(scheme="Learned"),
        }
    )
    ui.show_source(reading.read, model.surprise)


@ui.scene("New angles")
def angles() -> None:
    bases = dict(zip(["Base 10", "Base 10k", "Base 10M"], trained.BASES, strict=True))
    name = ui.choice("hands", "RoPE or sinusoid", ["RoPE", *bases])
    pos = ui.slider("at", "Position", range(0, 512, 4), 160, high=511)
    is_rope = name == "RoPE"
    width, base = (model.D_HEAD, 10_000) if is_rope else (model.D_MODEL, bases[name])
    ui.prose(
        "Grey is where each hand pointed in training. A hand that never finished a turn will later "
        "point somewhere new."
    )
    swept, outside = measure.arcs(pos, width, base=base)
    pairs = hands.spread(width, 8)
    labels = [f"pair {pair}" + "<br><b>new</b>" * bool(outside[pair]) for pair in pairs]
    where = f"{'offset' if is_rope else 'position'} {pos}"
    said = (
        f"**{hands.unfinished(lab.TRAINED_LENGTH, width, base=base)} of {len(swept)}** hands never "
        f"finished a turn. Outside the grey at {where}: **{outside.sum()}**."
    )
    if is_rope:
        curve = results.curve("rope")
        runs = {"RoPE": (curve, pictures.SERIES["rope"])}
        found = (
            f"RoPE holds at first ({results.between(curve, 64, 80):.1f} at 64–79), and reaches "
            f"**{results.between(curve, 128, 256):.0f}** at 128–255."
        )
    else:
        runs = {
            f"base {each:,}": (results.curve("sinusoidal", base=each), series)
            for each, series in zip(trained.BASES, (4, 0, 3), strict=True)
        }
        found = (
            "All three fail: {:.0f}, {:.0f} and {:.0f} at 256–511. At base 10 every angle is "
            "familiar, but their **combination** is new."
        ).format(*(far(curve) for curve, _ in runs.values()))
    left, right = ui.columns(2)
    with left:
        ui.chart(
            pictures.seen_angles(
                sinusoidal.angles(pos, width, base=base)[pairs],
                swept[pairs],
                labels,
                title=f"{len(pairs)} of {len(swept)} hands at {where}",
            ),
            alt="Dials, shaded where training saw them. " + said.replace("*", ""),
            caption="[identity] " + said,
        )
    with right:
        picture = pictures.perplexity(runs, title="What it cost", chosen=f"base {base:,}")
        mark_x(picture, pos, series=0)
        ui.chart(picture, alt=found.replace("*", ""), caption="[measured] " + found)
    ui.try_this(
        {
            "Every hand has been round: does that save it?": ui.link(hands="Base 10"),
            "Most hands barely moved": ui.link(hands="Base 10M"),
        }
    )
    ui.quiz(
        "What is unfamiliar about the sinusoid's row 500?",
        {
            "Its values are larger": f"Every row has length {hands.row_length(model.D_MODEL):.2f}.",
            "Its angles, alone or in combination": "The row is as long as every other, but it "
            "points in a direction that training never showed.",
            "Nothing: the formula covers it": "The formula does. The weights that read it were "
            "fitted to 64 rows.",
        },
        answer="Its angles, alone or in combination",
    )
    ui.show_source(measure.arcs)


@ui.scene("Stretch RoPE")
def stretch() -> None:
    name = ui.choice("method", "Method", list(METHODS))
    factor = int(ui.choice("times", "Times longer", ["8", "4", "2"]))
    ui.prose(
        "If new angles are the trouble, slow the hands so that a longer text fits the old ones. "
        "These are the same weights, with no further training."
    )
    plain = results.curve("rope")
    runs = {"Plain": (plain, pictures.SERIES["rope"])} | {
        label: (results.curve("rope", stretch=method, factor=factor), series)
        for (label, method), series in zip(METHODS.items(), (0, 4, 2, 3), strict=True)
    }
    curve, series = runs[name]
    stop = factor * lab.TRAINED_LENGTH
    said = (
        f"At positions {stop // 2}–{stop - 1}, {name} takes perplexity from "
        f"{results.between(plain, stop // 2, stop):.1f} to "
        f"**{results.between(curve, stop // 2, stop):.1f}**. The price, at 32–63: from "
        f"{inside(plain):.1f} to **{inside(curve):.1f}**."
    )
    slower = measure.slowing(METHODS[name], factor)
    left, right = ui.columns([7, 4])
    with left:
        picture = pictures.perplexity(runs, title=f"Stretched to {stop}", chosen=name)
        mark_x(picture, stop, series=0)
        ui.chart(picture, alt=said.replace("*", ""), caption="[measured] " + said)
    with right:
        ui.chart(
            pictures.slowing(slower, series=series, title=f"What {name} does"),
            alt=f"The eight pairs are slowed by {slower.round(1).tolist()} times.",
            caption=f"[identity] **{np.isclose(slower, factor).sum()} of {len(slower)}** hands are "
            f"slowed the full {factor} times.",
        )
    ui.prose(
        "The papers on linear stretching and YaRN go on to fine-tune the stretched model, and "
        "Llama 3 trains on long texts too. Dynamic NTK is fixed here at its setting for the "
        "stretched length."
    )
    ui.try_this(
        {
            "Linear harms even short texts": ui.link(method="Linear"),
            "Twice the length is nearly free": ui.link(method="Dynamic NTK", times="2"),
        }
    )
    ui.exercise(
        "After linear stretching by 4, how many radians apart are two neighbours on the fastest "
        "hand?",
        answer=stretching.linear(model.D_HEAD, factor=4)[0],
        why="It was 1 in training, so the character 4 back now looks like the one just before. "
        "The other methods leave the fastest hand alone.",
        mistakes={1: "That is before stretching.", 4: "Stretching slows the hands."},
    )
    ui.show_source(measure.run, stretching.frequencies)


@ui.scene("Published results")
def published() -> None:
    ui.caption(
        f"Our models are tiny: {model.N_LAYERS} layers, {trained.n_weights('none'):,} weights, "
        "about a thousandth of the smallest GPT-2. Larger studies disagree with each other, "
        "because the task matters."
    )
    reports = {
        "Sinusoid": ("improves for about 20 extra tokens", "behind no encoding"),
        "RoPE": ("for about 200", "behind no encoding"),
        "T5": ("for about 600", "attends much as no encoding does"),
        "ALiBi": ("19.73 at 512 → 18.40 at 3,072", "behind no encoding"),
        "No encoding": ("–", "ahead of sinusoid, RoPE and ALiBi"),
    }
    ours = {name: results.curve(SCHEMES[name]) for name in reports}
    ui.table(
        [
            "Scheme",
            "Ours: perplexity at 32–63 → 256–511",
            "Press: perplexity, trained on 512",
            "Kazemnejad: longer reasoning tasks",
        ],
        [[n, f"{inside(ours[n]):.1f} → {far(ours[n]):.1f}", *reports[n]] for n in reports],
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
        f"[measured] Inside the training length ours tie too: {inside(ours['Sinusoid']):.2f} and "
        f"{inside(results.curve('learned')):.2f}."
    )
    ui.try_this(
        {"See how little T5 looks back": ui.link("Longer_than_training", scene="text", scheme="T5")}
    )


ui.end_page()
