import math

from pe_core import ui
from pe_core.configs import Model, Rope, report
from pe_core.lessons.real_models import chooser, passages, pictures
from pe_core.lessons.real_models import maths as recorded
from pe_core.lessons.real_models.pictures import digits
from pe_core.ui.page import current

LESSONS = {
    "learned": "Learned_tables",
    "sinusoidal": "Wavelengths",
    "alibi": "Attention_bias",
    "t5": "Attention_bias",
    "relative": "Attention_bias",
}
SUBJECTS = {"gpt2": "GPT-2", "smollm2": "SmolLM2"}
PASSAGES = {"1": "The Moon", "0": "The baker", "2": "Soup", "3": "The train"}
# Each fault's label, and what is done to the model.
FAULTS = {
    "shift-1": ("Start at 1", "counts positions from 1, not from 0"),
    "shift-100": ("Start at 100", "counts positions from 100"),
    "shift-million": ("Start at a million", "counts positions from 1,000,000"),
    "shift-rest": ("Jump from 0 to 101", "counts positions 0, 101, 102, 103"),
    "doubled": ("Count in twos", "counts positions 0, 2, 4, 6"),
    "shuffled": ("Shuffled positions", "gets its words in order, but their positions shuffled"),
    "shuffled-rest": ("Shuffled, but 0 first", "keeps position 0 first, and shuffles the others"),
    "missing": ("No positions", "gets position 0 for every word"),
    "missing-rest": ("0, then all alike", "gives its first word position 0, and all others 10"),
    "pairing": ("Wrong pairing", "turns the wrong columns together"),
    "backwards": ("Turning backwards", "turns every pair the wrong way"),
    "base": ("Wrong base", "uses base 10,000 in place of its own 100,000"),
    "bfloat16": ("bfloat16 positions", "counts from 4,000 in bfloat16, a 16-bit number type"),
    "slow-stopped": ("Slow pairs stopped", "stops the slowest 16 of its 32 pairs"),
    "fast-stopped": ("Fast pairs stopped", "stops the fastest 4 of its 32 pairs"),
}
SHIFTS = ("shift-1", "shift-100", "shift-million")
# A fault's control: the same, except that the first token alone has position 0.
CONTROLS = {"shift-100": "shift-rest", "shuffled": "shuffled-rest", "missing": "missing-rest"}
# Which of GPT-2's rows fade: the label, and what is done to them.
ROWS = {
    "all": ("All rows", "Every row fades to the average row"),
    "first": ("Only row 0", "Row 0 alone fades to the average row"),
    "rest": ("All but row 0", "Row 0 stays, and the others fade to the average row"),
    "equal": ("All but row 0, to row 3", "Row 0 stays, and the others all fade to row 3"),
}
REASONS = {
    ("gpt2", "shift-rest"): "Compare “Start at 100”: most of that harm came from losing row 0.",
    ("gpt2", "doubled"): "Row 0 is still first, and nearby rows of its table are alike.",
    **{("gpt2", f): "GPT-2 depends on row 0, which no token gets now." for f in SHIFTS[:2]},
    **{("smollm2", f): "With RoPE only offsets matter, and none has changed." for f in SHIFTS},
    ("smollm2", "doubled"): "Every word seems twice as far away, but the order is kept.",
    ("smollm2", "pairing"): "Nothing crashes, but the columns turn at the wrong speeds.",
    ("smollm2", "backwards"): "Earlier words now seem to come later.",
    ("smollm2", "base"): "The fast pairs change little. A long text could suffer more.",
    ("smollm2", "bfloat16"): "Near 4,000 it rounds to multiples of 16, so neighbours merge.",
    ("smollm2", "slow-stopped"): "They hardly turn in so short a text.",
    ("smollm2", "fast-stopped"): "The fast pairs are the ones that tell neighbours apart.",
    ("gpt2", "shuffled"): "Most of the harm is that row 0, which marks the first token, has moved.",
    ("gpt2", "shuffled-rest"): "The order is false, but row 0 still marks the first token.",
    ("gpt2", "missing"): "Most of the harm is that every token gets row 0, the first token's mark.",
    ("gpt2", "missing-rest"): "In so short a text, row 0 and the causal mask are nearly enough.",
    ("smollm2", "shuffled"): "The offsets now tell it a false order.",
    ("smollm2", "shuffled-rest"): "The other offsets are still false. RoPE has no row 0 to keep.",
    ("smollm2", "missing"): "Every offset is 0, so its heads cannot tell near words from far ones.",
    ("smollm2", "missing-rest"): "Every offset after the first word is still 0.",
}

ui.start_page("What do real models do with position?")


def example(model: str, **settings: float | str) -> str:
    """Return a link to a listed model as it is. A pasted config stays in the list."""
    return ui.here(**{"model": model, "beside": "", "layers": "", "length": "", **settings})


def nothing_to_draw(label: str, model: Model) -> None:
    length = model.advertised_length
    rows = f" Its length is {length:,} positions." if length else ""
    why = "has no known frequencies" if model.groups else "has no RoPE"
    why = "has nothing" if model.scheme == "unknown" else why
    ui.caption(f"**{label}** {why} to draw. {model.summary}{rows}")
    if model.notes:
        ui.prose(ui.plain(" ".join(model.notes)))
    if model.scheme in LESSONS:
        ui.route({LESSONS[model.scheme]: "See how this scheme works."})


def ropes_to_compare() -> tuple[dict[str, Model], dict[str, Rope], int]:
    models = chooser.choose()
    ropes, length, _ = chooser.with_rope(models)
    for label, model in models.items():
        if label not in ropes:
            nothing_to_draw(label, model)
    return models, ropes, length


@ui.scene("Your model")
def wavelengths() -> None:
    models = chooser.choose()
    ropes, length, stops = chooser.with_rope(models)
    dots = " Each dot is one pair of its RoPE. A hollow one cannot finish a turn in what it sees."
    ui.prose(f"A model's config.json file says how it handles position.{dots if ropes else ''}")
    places = ui.columns([3, 2] if len(models) == 1 else 2)
    for series, (label, model) in enumerate(models.items()):
        with places[series]:
            if label not in ropes:
                nothing_to_draw(label, model)
                continue
            rope, title = ropes[label], f"{label}: {report.name(ropes[label])}"
            top = pictures.longest_wavelength(models.values(), stops)
            which = f"**{report.layers(rope).capitalize()}.** " if len(model.groups) > 1 else ""
            hollow = report.unfinished(rope.frequencies(length), report.reach(model, rope, length))
            ui.chart(
                pictures.ladder(model, title, length=length, lengths=stops, top=top, series=series),
                alt=f"The wavelength of each pair in {label}. {report.turns(model, rope)}",
                caption=f"[identity] {which}{report.turns(model, rope)} "
                f"{report.changes(rope, length)} Hollow dots at text length {length:,}: "
                f"**{hollow}**.",
            )
            ui.prose(ui.plain(" ".join([model.summary, report.columns(rope), *model.notes])))
    with places[1] if len(models) == 1 else ui.columns(1)[0]:
        chooser.ask(showing=next(iter(models)))
        ui.prose("`print(model.config)` works too. Only position settings go into the link.")
    ui.try_this(
        {
            "Llama 2 beside Llama 3.1": example("llama-3.1-8b", beside="llama-2-7b"),
            "Two bases in one model": example("gemma-3-12b"),
            "Only a quarter of each head turns": example("pythia-70m"),
        }
    )

    @ui.fold("All that was read from the config")
    def details() -> None:
        for label, model in models.items():
            ui.table([label], [[line] for line in report.lines(model, length)], label=label)

    ui.exercise(
        "A pair turns 0.001 radians per token. How many turns does it make in 4,096 tokens?",
        answer=4096 * 0.001 / math.tau,
        why="It reaches 4.096 radians, and a turn is 2π. So its dot would be hollow.",
        mistakes={4.096: "That is the angle in radians. A turn is 2π of them."},
    )
    if ropes:
        ui.show_source(*dict.fromkeys(rope.stretch.rule for rope in ropes.values()))


@ui.scene("Its layers")
def layers() -> None:
    models = chooser.choose()
    ui.prose(
        "Each bar is one layer, as tall as the text that it sees. In Llama 3.1 all are global: "
        "they see the whole text. In Gemma 3 most are local, and see only a window of tokens."
    )
    top = max(model.advertised_length or 4096 for model in models.values())
    places = ui.columns(len(models))
    for series, (label, model) in enumerate(models.items()):
        with places[series]:
            if not model.groups:
                nothing_to_draw(label, model)
                continue
            by_words = {report.columns(rope): rope for rope in model.known_groups}
            named = [f"{report.layers(r).capitalize()}: {words}" for words, r in by_words.items()]
            columns = named if len(named) > 1 else by_words
            words = " ".join([report.attention(model), model.summary, *columns])
            ui.chart(
                pictures.layer_bars(model, title=label, top=top, series=series),
                alt=f"A bar for each layer of {label}. {words}",
                caption=f"[identity] {words}",
            )
    ui.try_this(
        {
            "Gemma 3: two kinds of layer": example("gemma-3-12b"),
            "Llama beside Gemma": example("llama-3.1-8b", beside="gemma-3-12b"),
            "Layers with no RoPE": example("smollm3-3b"),
            "A third of each head turns": example("deepseek-v3"),
            "A very short window": example("gpt-oss-20b"),
        }
    )


@ui.scene("A real head")
def head() -> None:
    found, sentences = recorded.recording(), recorded.sentences()
    options = {str(number): sentence for number, sentence in enumerate(sentences)}
    sentence = options[ui.choice("example", "Sentence", options)]
    rows = ui.choice("rows", "Fade", {name: label for name, (label, _) in ROWS.items()})
    strengths = found["strengths"]
    strength = ui.slider("strength", "Position, %", strengths, 100, step=5, play=True)
    ui.prose(
        f"Nobody told GPT-2 to look one word back, but head {found['head']} of its layer "
        f"{found['layer']} learned to. Fade its position rows, and see which it needs."
    )
    weights = recorded.head_weights(sentence, rows)
    shares, now = recorded.on_previous_word(weights), strengths.index(strength)
    left, right = ui.columns([3, 2])
    left.chart(
        pictures.head_map(weights[now], sentence.split()),
        alt=f"Attention weights. On average {shares[now]:.0%} goes to the previous word.",
        height=0.9,
    )
    right.chart(
        pictures.fading(strengths, shares, at=strength),
        alt=f"That share goes from {shares[-1]:.0%} to {shares[0]:.0%} as position fades.",
        height=0.9,
    )
    faded = {n: recorded.on_previous_word(recorded.head_weights(sentence, n))[0] for n in ROWS}
    ui.caption(
        f"[measured] Recorded from GPT-2. {ROWS[rows][1]}. At {strength}% strength, the head gives "
        f"**{shares[now]:.1%}** of its attention to the previous word."
    )
    ui.prose(
        f"In so short a text it need not compare rows. Fading row 0 alone leaves "
        f"{faded['first']:.0%}. With row 0 kept and row 3 at every other position it gives "
        f"{faded['equal']:.0%}, though those rows no longer tell any order. It still matters "
        f"which row they share: the average row leaves {faded['rest']:.0%}."
    )
    ui.try_this(
        {
            "Take all the rows away": ui.here(rows="", strength=0),
            "Take only row 0 away": ui.here(rows="first", strength=0),
            "Make all the other rows equal": ui.here(rows="equal", strength=0, example=""),
            "A text that confuses it": ui.here(example="3", strength=100),
            "Build a head that does compare rows": ui.here("Playground", scene="head"),
        }
    )
    ui.exercise(
        "Suppose that a head shares its attention equally among a word and all the "
        "words before it. What percentage does the fourth word give to the previous word?",
        answer=100 // 4,
        why="Four words share it. So a head gives the previous word something even by chance, "
        "and a low curve need not reach 0.",
        mistakes={0: "The previous word is one of those that share.", 0.25: "As a percentage?"},
    )
    ui.show_source(recorded.on_previous_word)


@ui.scene("Break it")
def broken() -> None:
    model = ui.choice("subject", "Model", SUBJECTS)
    labels = {name: FAULTS[name][0] for name in FAULTS if name in recorded.faults(model)}
    fault = ui.choice("fault", "Fault", labels)
    passage = int(ui.choice("passage", "Passage", PASSAGES))
    name, harm = SUBJECTS[model], recorded.harm(model, fault)
    ui.prose(
        "GPT-2 adds a learned table, and SmolLM2 uses RoPE. Each guesses every next word: "
        "the more orange a word is, the more it surprised the model."
    )
    outcomes = ["Almost nothing", "It grows 1.5 to 10 times", "It grows more than 10 times"]
    right, reason = outcomes[(harm > 1.5) + (harm > 10)], REASONS[model, fault]
    asked = f"{name} now {FAULTS[fault][1]}. What happens to its perplexity?"

    shown = ui.quiz(asked, dict.fromkeys(outcomes, reason), answer=right)
    if ui.presenting():
        ui.caption(asked)
    if ui.presenting() and current.get().request.asks:  # the room answers aloud
        if ui.pressed("reveal") is not None:
            ui.remember("revealed", asked)
        elif ui.recall("revealed") != asked:
            shown = ui.button("reveal", "Show the result")
    titles = {"none": f"{name}, as trained", fault: labels[fault]}
    for side, (each, title) in zip(ui.columns(2), titles.items(), strict=True):
        with side:
            if shown or each == "none":
                found = recorded.reading(model, each, passage)
                passages.passage(found, title, perplexity=digits(recorded.perplexity(model, each)))
            else:
                passages.hidden(title)
    change = f" The fault multiplies it by **{digits(harm)}**." if shown else ""
    if shown and CONTROLS.get(fault) in labels:
        control = digits(recorded.harm(model, CONTROLS[fault]))
        change += f" With position 0 kept for the first token alone, by **{control}**."
    ui.caption(
        f"[measured] Recorded from {name}. The perplexity is over {recorded.n_passages()} "
        f"short passages, of which this is one.{change}"
    )
    ui.try_this(
        {
            "Move RoPE by a million": ui.here(subject="smollm2", fault="shift-million"),
            "A classic RoPE bug": ui.here(subject="smollm2", fault="pairing"),
            "Let GPT-2 keep its row 0": ui.here(subject="gpt2", fault="shift-rest"),
        }
    )
    ui.show_source(recorded.perplexity)


@ui.scene("Distance", deeper=True)
def distance() -> None:
    ui.prose(
        "Put the same vector at two positions, and let the model's RoPE turn both. "
        "How alike are they still? Drag the marked distance."
    )
    models, ropes, length = ropes_to_compare()
    if not ropes:
        return
    label, rope = next(iter(ropes.items()))
    seen = min(report.reach(models[name], each, length) for name, each in ropes.items())
    farthest = max(seen - 1, 2)
    stops = [10**power for power in range(10)]
    apart = ui.slider("distance", "Distance", stops, 1000, high=2 * 10**9, most=farthest)
    gaps = recorded.distances(farthest, including=apart)
    speeds = {name: recorded.whole_head(r, r.frequencies(length)) for name, r in ropes.items()}
    curves = {name: recorded.similarity(each, gaps) for name, each in speeds.items()}
    if rope.stretch.label and len(ropes) == 1:
        speeds["unstretched"] = recorded.whole_head(rope, rope.unstretched())
    means = {name: recorded.similarity_nearby(each, gaps) for name, each in speeds.items()}
    limits = [
        f" In {name}, {r.head - r.width} of a head's {r.head} columns never turn, and stay alike."
        for name, r in ropes.items()
        if r.head and r.head > r.width
    ]
    limits += [f" The picture ends at the window of {seen:,} tokens."] * (seen < length)
    at = gaps.searchsorted(apart)
    values = " and ".join(f"**{curve[at]:z.2f}** in {name}" for name, curve in curves.items())
    ui.chart(
        pictures.by_distance(gaps, list(curves.values()), means, at=apart),
        alt=f"Similarity at {len(gaps)} distances. For {label} it is {curves[label][at]:z.2f} at "
        f"distance {apart:,}.",
        caption=f"[identity] At distance {apart:,} the similarity is {values}. "
        f"On the whole it falls, as one pair after another turns away.{''.join(limits)}",
    )
    ui.prose(
        "This vector is equally long in every pair. A trained head chooses which "
        "pairs to use, so its scores need not fall like this."
    )
    ui.try_this(
        {
            "A small base beside a large one": example("mistral-7b", beside="llama-2-7b"),
            "Stretched 40 times": example("deepseek-v3", distance=50_000),
        }
    )
    ui.show_source(recorded.similarity, recorded.similarity_nearby)


@ui.scene("Stretching", deeper=True)
def stretched() -> None:
    ui.prose("Stretching slows some pairs, so that a longer text meets fewer new angles.")
    _, ropes, length = ropes_to_compare()
    if ropes:
        words = " ".join(f"{name}: {report.changes(r, length)}" for name, r in ropes.items())
        ui.chart(pictures.slowings(ropes, length), alt=words, caption=f"[identity] {words}")
    ui.try_this({"YaRN beside Llama 3": example("llama-3.1-8b", beside="qwen2.5-7b-yarn")})


@ui.scene("All the faults", deeper=True)
def ranking() -> None:
    model = ui.choice("subject", "Model", SUBJECTS)
    ui.prose("Which fault does the most harm? A dot at 1 means no harm at all.")
    labels = {FAULTS[fault][0]: fault for fault in recorded.faults(model)[1:]}
    harms = {label: recorded.harm(model, fault) for label, fault in labels.items()}
    each = {label: recorded.harm_by_passage(model, fault) for label, fault in labels.items()}
    harmless = sum(harm < 1.5 for harm in harms.values())
    kept = [recorded.harm(model, fault) for fault in CONTROLS.values() if fault in labels.values()]
    ui.chart(
        pictures.ranking(harms, each, title=SUBJECTS[model]),
        alt=", ".join(f"{label}: {digits(harm)} times" for label, harm in harms.items()),
        caption=f"[measured] Recorded on {recorded.n_passages()} short passages. Faults that do "
        f"almost nothing: **{harmless} of {len(harms)}**. The worst multiplies the perplexity by "
        f"**{max(harms.values()):.0f}**. The worst of those that keep position 0 for the first "
        f"token alone, and break the others, multiplies it by **{digits(max(kept))}**.",
    )
    ui.show_source(recorded.harm, recorded.harm_by_passage)


@ui.scene("Start anywhere", deeper=True)
def later() -> None:
    curves = {
        "GPT-2": recorded.by_start("gpt2"),
        "SmolLM2": recorded.by_start("smollm2"),
        "SmolLM2, bfloat16": recorded.by_start("smollm2", "bfloat16"),
        "GPT-2, row 0 kept": recorded.by_start("gpt2", "shifted-rest"),
    }
    starts = list(curves["SmolLM2"])
    step = ui.slider("start", "First position", starts, 1, play=True)
    start = min(starts, key=lambda tried: abs(tried - step))
    ui.prose(
        "The words stay the same, and their positions all move. RoPE does not notice unless they "
        "are held in too few bits, and GPT-2 suffers far less if its first token keeps row 0."
    )
    if start != step:
        ui.note(f"A start of {step:,} was not recorded. The nearest is {start:,}.")
    values = "; ".join(
        f"{name} **{digits(found[start])}**" if start in found else f"{name} has no such row"
        for name, found in curves.items()
    )
    ui.chart(
        pictures.by_start(curves, at=start),
        alt="GPT-2's perplexity jumps at a start of 1, but rises slowly with row 0 kept. "
        "SmolLM2's is flat, and in bfloat16 it rises from a start of 300.",
        caption=f"[measured] Recorded perplexity from position {start:,}: {values}.",
    )
    ui.try_this({"Start at a million": ui.here(start=1_000_000)})


ui.end_page()
