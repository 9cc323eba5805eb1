import math

from pe_core import ui
from pe_core.configs import Rope, report
from pe_core.lessons.real_models import chooser, passages, pictures
from pe_core.lessons.real_models import maths as recorded
from pe_core.lessons.real_models.chooser import Chosen
from pe_core.lessons.real_models.pictures import digits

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
    "missing": ("No positions", "gets position 0 for every word"),
    "pairing": ("Wrong pairing", "turns the wrong columns together"),
    "backwards": ("Turning backwards", "turns every pair the wrong way"),
    "base": ("Wrong base", "uses base 10,000 in place of its own 100,000"),
    "bfloat16": ("bfloat16 positions", "counts from 4,000 in bfloat16, a 16-bit number type"),
    "slow-stopped": ("Slow pairs stopped", "stops the slowest 16 of its 32 pairs"),
    "fast-stopped": ("Fast pairs stopped", "stops the fastest 4 of its 32 pairs"),
}
SHIFTS = ("shift-1", "shift-100", "shift-million")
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
    **{(m, "shuffled"): "The positions now tell it a false order." for m in SUBJECTS},
    **{(m, "missing"): "Only the causal mask still says which word came first." for m in SUBJECTS},
}

ui.start_page("What do real models do with position?")


def without_rope(each: Chosen) -> None:
    model = each.model
    rows = (
        f" Its length is {model.advertised_length:,} positions." if model.advertised_length else ""
    )
    ui.caption(f"**{each.label}** has no RoPE to draw. {model.summary}{rows}")
    if model.scheme in LESSONS:
        ui.route({LESSONS[model.scheme]: "See how this scheme works."})


def warn(models: list[Chosen]) -> None:
    for label, model in models:
        if model.warnings:
            ui.note(f"{label}: {' '.join(model.warnings)}", "error")


def ropes_to_compare() -> tuple[dict[str, Rope], int]:
    models = chooser.choose()
    warn(models)
    ropes, length, _ = chooser.with_rope(models)
    for each in models:
        if each.label not in ropes:
            without_rope(each)
    return ropes, length


@ui.scene("Your model")
def wavelengths() -> None:
    models = chooser.choose()
    ropes, length, stops = chooser.with_rope(models)
    dots = (
        " Each dot is one pair of its RoPE. A hollow one is too slow to finish a turn in the text."
    )
    ui.prose(f"A model's config.json file says how it handles position.{dots if ropes else ''}")
    warn(models)
    places = ui.columns([3, 2] if len(models) == 1 else 2)
    for series, (place, each) in enumerate(zip(places, models, strict=False)):
        with place:
            if each.label not in ropes:
                without_rope(each)
                continue
            rope, model = ropes[each.label], each.model
            top = pictures.longest_wavelength([model for _, model in models], stops)
            which = f"**{report.layers(rope).capitalize()}.** " if len(model.groups) > 1 else ""
            ui.chart(
                pictures.ladder(
                    model,
                    title=f"{each.label}: {rope.pairing} RoPE, base {rope.base:,.10g}",
                    length=length,
                    lengths=stops,
                    top=top,
                    series=series,
                ),
                alt=f"The wavelength of each pair in {each.label}. {report.turns(model, rope)}",
                caption=f"[identity] {which}{report.turns(model, rope)} "
                f"{report.changes(rope, length)} Hollow dots at text length {length:,}: "
                f"**{report.unfinished(rope.frequencies(length), length)}**.",
            )
    for place, (_, model) in zip(places, models, strict=False):
        with place:
            if model.notes:
                ui.prose(ui.plain(" ".join(model.notes)))
    with places[1] if len(models) == 1 else ui.columns(1)[0]:
        chooser.ask(showing=models[0].label)
        ui.prose("Only its position settings are kept. They go into the link.")
    ui.try_this(
        {
            "Llama 2 beside Llama 3.1": ui.link(beside="llama-2-7b"),
            "Two bases in one model": ui.link(model="gemma-3-12b"),
            "Only a quarter of each head turns": ui.link(model="pythia-70m"),
        }
    )

    @ui.fold("All that was read from the config")
    def details() -> None:
        for label, model in models:
            ui.table([label], [[line] for line in report.lines(model, length)], label=label)

    ui.exercise(
        "A pair turns 0.001 radians per token. How many turns does it make in 4,096 tokens?",
        answer=4096 * 0.001 / math.tau,
        why="It reaches 4.096 radians, and a turn is 2π. So its dot would be hollow.",
        mistakes={4.096: "That is the angle in radians. A turn is 2π of them."},
    )
    if ropes:
        ui.show_source(*dict.fromkeys(rope.stretch.rule for rope in ropes.values()))


@ui.scene("Distance")
def distance() -> None:
    ui.prose(
        "Put the same vector at two positions, and let the model's RoPE turn both. "
        "How alike are they still? Drag the marked distance."
    )
    ropes, length = ropes_to_compare()
    if not ropes:
        return
    label, rope = next(iter(ropes.items()))
    farthest = max(length - 1, 2)
    stops = [10**power for power in range(10)]
    apart = ui.slider("distance", "Distance", stops, 1000, high=2 * 10**9, most=farthest)
    gaps = recorded.distances(farthest, including=apart)
    curves = {name: recorded.similarity(r.frequencies(length), gaps) for name, r in ropes.items()}
    means = {n: recorded.similarity_nearby(r.frequencies(length), gaps) for n, r in ropes.items()}
    if rope.stretch.label and len(ropes) == 1:
        means["unstretched"] = recorded.similarity_nearby(rope.unstretched(), gaps)
    at = gaps.searchsorted(apart)
    values = " and ".join(f"**{curve[at]:z.2f}** in {name}" for name, curve in curves.items())
    ui.chart(
        pictures.by_distance(gaps, list(curves.values()), means, at=apart),
        alt=f"Similarity at {len(gaps)} distances. For {label} it is {curves[label][at]:z.2f} at "
        f"distance {apart:,}.",
        caption=f"[identity] At distance {apart:,} the similarity is {values}. "
        "On the whole it falls, as one pair after another turns away.",
    )
    ui.prose(
        "This vector is equally long in every pair that turns. A trained head chooses which "
        "pairs to use, so its scores need not fall like this."
    )
    ui.try_this(
        {
            "A small base beside a large one": ui.link(model="mistral-7b", beside="llama-2-7b"),
            "Stretched 40 times": ui.link(model="deepseek-v3", distance=50_000),
        }
    )
    ui.show_source(recorded.similarity, recorded.similarity_nearby)


@ui.scene("A real head")
def head() -> None:
    found, sentences = recorded.recording(), recorded.sentences()
    options = {str(number): sentence for number, sentence in enumerate(sentences)}
    sentence = options[ui.choice("example", "Sentence", options)]
    strengths = found["strengths"]
    strength = ui.slider("strength", "Position, %", strengths, 100, step=5, play=True)
    ui.prose(
        f"Nobody told GPT-2 to look one word back, but head {found['head']} of its layer "
        f"{found['layer']} learned to. Now fade its position rows towards their average."
    )
    weights = recorded.head_weights(sentence)
    shares, now = recorded.on_previous_word(weights), strengths.index(strength)
    left, right = ui.columns([3, 2])
    with left:
        ui.chart(
            pictures.head_map(weights[now], sentence.split()),
            alt=f"Attention weights. On average {shares[now]:.0%} goes to the previous word.",
            height=0.9,
        )
    with right:
        ui.chart(
            pictures.fading(strengths, shares, at=strength),
            alt=f"That share falls from {shares[-1]:.0%} to {shares[0]:.0%} as position fades.",
            height=0.9,
        )
    state = f"Position has {strength}% of its strength" if strength else "All rows are the same"
    ui.caption(
        f"[measured] Recorded from GPT-2. {state}, and the head gives **{shares[now]:.1%}** of its "
        "attention to the previous word."
    )
    ui.try_this(
        {
            "Take position away": ui.here(strength=0),
            "Many repeats confuse it": ui.here(example="3", strength=100),
            "Build such a head yourself": ui.link("Playground", scene="head"),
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
    if ui.presenting():  # the room answers aloud
        ui.caption(asked)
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


@ui.scene("Stretching", deeper=True)
def stretched() -> None:
    ui.prose("Stretching slows some pairs, so that a longer text meets fewer new angles.")
    ropes, length = ropes_to_compare()
    if ropes:
        words = " ".join(f"{name}: {report.changes(r, length)}" for name, r in ropes.items())
        ui.chart(pictures.slowings(ropes, length), alt=words, caption=f"[identity] {words}")
    ui.try_this({"YaRN beside Llama 3": ui.link(beside="qwen2.5-7b-yarn")})


@ui.scene("All the faults", deeper=True)
def ranking() -> None:
    model = ui.choice("subject", "Model", SUBJECTS)
    ui.prose("Which fault does the most harm? A dot at 1 means no harm at all.")
    labels = {FAULTS[fault][0]: fault for fault in recorded.faults(model)[1:]}
    harms = {label: recorded.harm(model, fault) for label, fault in labels.items()}
    each = {label: recorded.harm_by_passage(model, fault) for label, fault in labels.items()}
    harmless = sum(harm < 1.5 for harm in harms.values())
    ui.chart(
        pictures.ranking(harms, each, title=SUBJECTS[model]),
        alt=", ".join(f"{label}: {digits(harm)} times" for label, harm in harms.items()),
        caption=f"[measured] Recorded on {recorded.n_passages()} short passages. Faults that do "
        f"almost nothing: **{harmless} of {len(harms)}**. The worst multiplies the perplexity by "
        f"**{max(harms.values()):.0f}**.",
    )
    ui.show_source(recorded.harm, recorded.harm_by_passage)


@ui.scene("Start anywhere", deeper=True)
def later() -> None:
    curves = {
        "GPT-2": recorded.by_start("gpt2"),
        "SmolLM2": recorded.by_start("smollm2"),
        "SmolLM2, bfloat16": recorded.by_start("smollm2", bfloat16=True),
    }
    starts = list(curves["SmolLM2"])
    step = ui.slider("start", "First position", starts, 1, play=True)
    start = min(starts, key=lambda tried: abs(tried - step))
    ui.prose(
        "The words stay the same, and only the first position moves. RoPE does not notice, "
        "unless the positions are held in too few bits."
    )
    if start != step:
        ui.note(f"A start of {step:,} was not recorded. The nearest is {start:,}.")
    values = "; ".join(
        f"{name} **{digits(found[start])}**" if start in found else f"{name} has no such row"
        for name, found in curves.items()
    )
    ui.chart(
        pictures.by_start(curves, at=start),
        alt="GPT-2's perplexity jumps at a start of 1. SmolLM2's is flat, and in bfloat16 it "
        "rises from a start of 300.",
        caption=f"[measured] Recorded perplexity from position {start:,}: {values}.",
    )
    ui.try_this({"Start at a million": ui.link(start=1_000_000)})


ui.end_page()
