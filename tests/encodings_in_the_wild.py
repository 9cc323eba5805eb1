"""Right and wrong encodings of every kind, at random sizes and bases, by real libraries' formulas.

Each maker takes a random generator, and returns an array, the options to check it with, and what
the result must hold. None of this uses pe_core.
"""

import math

import numpy as np
from implementations import LAYOUTS, arrange, bfloat16, float16, in_16_bits, table

F = np.float32
BASES = [10_000] * 4 + [500, 1_000, 2_500, 5_000, 20_000, 50_000, 100_000, 500_000, 1_000_000]
ROPE_BASES = [10_000, 10_000, 25_000, 50_000, 75_000, 100_000, 150_000, 500_000, 1e6, 5e6, 1e7]
RIGHT, WRONG = {}, {}


def right(maker):
    RIGHT[maker.__name__] = maker
    return maker


def wrong(maker):
    WRONG[maker.__name__] = maker
    return maker


def pick(rng, options):
    return options[rng.integers(len(options))]


def size(rng):
    """An ordinary size, at which dividing by the length does not give a round base."""
    return int(pick(rng, [23, 37, 53, 101, 197])), int(pick(rng, [16, 24, 32, 64, 96, 128, 256]))


def at(positions, d_model, base, layout="interleaved", shift=0):
    """diffusers' get_timestep_embedding, in float32; shift 1 is the endpoint spacing."""
    half = d_model // 2
    speeds = np.exp(-math.log(base) * np.arange(half, dtype=F) / (half - shift))
    angle = np.asarray(positions, F)[:, None] * speeds
    return arrange(np.sin(angle), np.cos(angle), layout, d_model)


def anywhere(rng, positions, /, **expected):
    d_model, base, layout = size(rng)[1], pick(rng, BASES), pick(rng, LAYOUTS)
    shift = pick(rng, [0, 1]) if layout != "interleaved" else 0
    expected |= {"kind": "sinusoid", "base": base, "layout": layout}
    return at(positions, d_model, base, layout, shift), {}, expected


def code(rng):
    n_pos, d_model = size(rng)
    return {
        "n_pos": n_pos,
        "d_model": d_model,
        "layout": pick(rng, LAYOUTS),
        "spacing": pick(rng, ["paper", "paper", "endpoint"]),
        "first": pick(rng, [0, 0, 1, 2]),
        "dtype": pick(rng, [F, np.float64]),
        "form": pick(rng, ["exp", "power"]),
    }


@right
def sinusoid(rng):
    options, base = code(rng), pick(rng, BASES)
    options["d_model"] += pick(rng, [0, 0, 1])
    expected = {name: options[name] for name in ("n_pos", "d_model", "layout")}
    expected |= {"kind": "sinusoid", "base": base, "first_position": options["first"]}
    made = table(base=base, **options)
    return made.T if rng.random() < 0.3 else made, {}, expected


@right
def any_base_if_it_is_given(rng):
    base = pick(rng, [100, 1e8, 54.6, float(10 ** rng.uniform(0.5, 7))])
    return table(base=base, **code(rng)), {"base": base}, {"base": base}


@right
def late_start(rng):
    first = int(10 ** rng.uniform(0.5, 4.5))
    return anywhere(rng, first + np.arange(size(rng)[0]), first_position=first)


@right
def descending(rng):
    positions = int(rng.integers(5, 600)) - np.arange(size(rng)[0])
    return anywhere(rng, positions, positions=positions.tolist())


@right
def timesteps(rng):
    positions = rng.choice(np.arange(3, 1000), pick(rng, [1, 3, 4, 8, 50]), replace=False)
    return anywhere(rng, positions, positions=positions.tolist())


@right
def fractional_timesteps(rng):
    n_pos = pick(rng, [1, 4, 20, 50])
    schedules = [rng.uniform(0.05, 1, n_pos), rng.uniform(1, 1000, n_pos)]
    return anywhere(rng, pick(rng, [*schedules, np.linspace(999, 0, n_pos)]))


@right
def equal_timesteps_if_they_are_given(rng):
    positions = [int(rng.integers(1, 1000))] * pick(rng, [2, 3, 8])
    made, _, expected = anywhere(rng, positions, positions=positions)
    return made, {"positions": positions}, expected


@right
def left_padded(rng):
    positions = [0] * int(rng.integers(1, 9)) + list(range(size(rng)[0]))
    return anywhere(rng, positions, positions=positions)


@right
def padded_with_zeros(rng):
    made, _, expected = anywhere(rng, 2 + np.arange(size(rng)[0]), first_position=2)
    return np.pad(made, [pick(rng, [(3, 0), (2, 0), (0, 4)]), (0, 0)]), {}, expected


@right
def scaled_or_shifted(rng):
    made, _, expected = anywhere(rng, pick(rng, [0, 0, 7]) + np.arange(size(rng)[0]))
    width = made.shape[1]
    scale, shift = pick(rng, [(width**-0.5, 0), (width**0.5, 0), (1, 1), (0.5, 0.5), (0.1, 0)])
    return made * F(scale) + F(shift), {}, expected


@right
def batched(rng):
    n_pos = size(rng)[0]
    made, _, expected = anywhere(rng, np.arange(n_pos), n_pos=n_pos, first_position=0)
    return np.stack([made] * pick(rng, [2, 3, 8]), axis=pick(rng, [0, 1])), {}, expected


@right
def batched_with_padding(rng):
    positions = np.maximum(np.arange(23) - rng.permutation(6)[: pick(rng, [2, 4]), None], 0)
    made, _, expected = anywhere(rng, positions.ravel())
    return made.reshape(*positions.shape, -1), {}, expected


@right
def corner(rng):
    d_model, layout = pick(rng, [64, 128, 512]), pick(rng, LAYOUTS[:2])
    options = {"shape": (100, d_model), "corner": True}
    return table(100, d_model, layout=layout)[:20, :12], options, {"base": 10_000}


def inv_freq(d_head, base, method=None, factor=1, trained=4096):
    """transformers' _compute_*_parameters, with their usual settings."""
    plain = 1 / F(base) ** (np.arange(0, d_head, 2, dtype=F) / d_head)
    if method == "linear":
        return plain / F(factor)
    if method == "yarn":
        low, high = (d_head * math.log(trained / (n * 2 * math.pi), base) / 2 for n in (32, 1))
        low, high = max(math.floor(low), 0), min(math.ceil(high), d_head - 1)
        slowed = np.clip((np.arange(d_head // 2, dtype=F) - low) / (high - low), 0, 1)
    elif method == "llama3":
        slowed = 1 - np.clip((trained * plain / F(2 * math.pi) - 1) / 3, 0, 1)
    else:
        return plain
    return plain / F(factor) * slowed + plain * (1 - slowed)


def repeated(angles, pairing):
    return {"half-split": np.tile(angles, 2), "interleaved": angles.repeat(2, -1)}.get(
        pairing, angles
    )


def cache(rng, speeds, positions, gain=1, forms=("cos", "sin", "both", "complex", "stacked")):
    """One of the forms in which libraries keep RoPE, and the options that it needs."""
    half = np.asarray(positions, F)[:, None] * speeds
    angles = repeated(half, pick(rng, ["half-split", "interleaved", None]))
    cos, sin = F(gain) * np.cos(angles), F(gain) * np.sin(angles)
    form = pick(rng, forms)
    return {
        "cos": cos[None],
        "sin": sin,
        "both": np.stack([cos, sin]),
        "complex": F(gain) * np.exp(1j * half),
        "stacked": F(gain) * np.stack([np.cos(half), np.sin(half)], axis=-1),
    }[form], {"kind": "rope"} if form == "sin" else {}


def head(rng):
    return pick(rng, [32, 64, 80, 96, 128, 256]), pick(rng, ROPE_BASES)


def stretch(rng):
    method = pick(rng, ["linear", "yarn", "llama3"])
    return method, pick(rng, [2, 4, 8, 16, 32, 40]), pick(rng, [2048, 4096, 8192])


@right
def rope_caches(rng):
    (d_head, base), first = head(rng), pick(rng, [0, 0, 0, 1, 100, 4096])
    made = cache(rng, inv_freq(d_head, base), first + np.arange(size(rng)[0]))
    return *made, {"kind": "rope", "base": base, "first_position": first, "stretching": None}


@right
def rope_caches_stretched(rng):
    (d_head, base), (method, factor, trained) = head(rng), stretch(rng)
    gain = 0.1 * math.log(factor) + 1 if method == "yarn" else 1
    positions = pick(rng, [0, 0, 0, 3000]) + np.arange(600)
    made = cache(rng, inv_freq(d_head, base, method, factor, trained), positions, gain)
    return *made, {"kind": "rope", "base": base, "stretching": method}


@right
def exact_rope_frequencies(rng):
    (d_head, base), (method, factor, trained) = head(rng), stretch(rng)
    method = pick(rng, [method, method, None])
    speeds = inv_freq(d_head, base, method, factor, trained)
    angles = repeated(np.arange(40, dtype=F)[:, None] * speeds, pick(rng, ["half-split", None]))
    return pick(rng, [speeds, angles]), {}, {"kind": "rope", "base": base, "stretching": method}


def grid(rng, base, other_base=None, **options):
    height, width = (int(side) for side in rng.integers(5, 17, 2))
    half, layout = pick(rng, [16, 32, 64, 96]), pick(rng, LAYOUTS[:2])
    rows = table(height, half, base, layout, **options)[:, None]
    columns = table(width, half, other_base or base, layout, **options)[None]
    patches = np.concatenate(np.broadcast_arrays(rows, columns)[:: pick(rng, [1, -1])], axis=-1)
    flat = patches.reshape(-1, 2 * half)
    return pick(rng, [patches, patches.transpose(2, 0, 1), flat, np.pad(flat, [(1, 0), (0, 0)])])


@right
def grids(rng):
    base = pick(rng, [10_000, 10_000, 500, 2_000, 20_000])
    return grid(rng, base), {}, {"kind": "grid", "base": base}


def slopes(n_heads):
    """Bloom's build_alibi_tensor."""
    below = 2 ** math.floor(math.log2(n_heads))
    found = F(2 ** -(8 / below)) ** np.arange(1, below + 1, dtype=F)
    return np.append(found, F(2 ** -(4 / below)) ** np.arange(1, 2 * (n_heads - below), 2, dtype=F))


def bias(rng, by_head, sign=-1):
    n_pos = int(rng.integers(8, 40))
    offset = np.arange(n_pos, dtype=F) - np.arange(n_pos, dtype=F)[:, None]
    slope = sign * by_head[:, None, None]
    causal = np.where(offset > 0, pick(rng, [0, -np.inf, -1e9]), -slope * offset)
    return pick(rng, [slope * np.abs(offset), causal, -slope * offset, -slope * offset[:1]])


@right
def alibi(rng):
    by_head = slopes(pick(rng, [4, 6, 8, 12, 16, 20, 32, 40, 112]))
    return pick(rng, [by_head, by_head[:, None, None], bias(rng, by_head)]), {}, {"kind": "alibi"}


def buckets(rng, clamp=True, sign=1, rounding=np.trunc):
    """T5Attention._relative_position_bucket."""
    count, far = pick(rng, [(32, 128), (32, 128), (16, 64), (64, 256), (32, 100), (32, 256)])
    places = np.arange(2 * far + 9)
    offset = sign * (places - places[:, None])
    if rng.random() < 0.5:
        count //= 2
        upper, distance = (offset > 0) * count, np.abs(offset)
    else:
        upper, distance = 0, np.maximum(-offset, 0)
    exact = count // 2
    way_out = np.log(np.maximum(distance, 1).astype(F) / exact) / F(math.log(far / exact))
    wide = exact + rounding(way_out * (count - exact)).astype(int)
    return upper + np.where(
        distance < exact, distance, np.minimum(wide, count - 1 if clamp else 999)
    )


@right
def exact_t5(rng):
    return buckets(rng), {}, {"kind": "t5"}


@wrong
def formula_mistakes(rng):
    mistakes = ["column-as-pair-index", "cosine-own-frequency", "integer-division", "degrees"]
    mistake = pick(rng, [*mistakes, "multiplied-not-divided"])
    made = table(base=pick(rng, BASES), mistake=mistake, **code(rng))
    return made, {}, {"verdict": "mistake", "finding": mistake}


@wrong
def exponent_doubled(rng):
    made = table(mistake="exponent-doubled", **code(rng))
    return made, {}, {"verdict": "mistake", "finding": "exponent-doubled"}


@wrong
def slips_of_the_base(rng):
    (n_pos, d_model), layout = size(rng), pick(rng, LAYOUTS)
    n_pos = pick(rng, [n_pos, 2 * d_model // 3, 4 * d_model // 3])  # which can make it round
    slip, base = pick(
        rng,
        [
            ("exponent-halved", 100),
            ("log10-for-log", math.exp(4)),
            ("log2-for-log", math.exp(math.log2(10_000))),
            ("exponent-over-length", 10_000 ** (d_model / n_pos)),
        ],
    )
    options, verdict = pick(rng, [({}, "undecided"), ({"base": 10_000}, "mistake")])
    return table(n_pos, d_model, base, layout), options, {"verdict": verdict, "finding": slip}


@wrong
def exact_odd_bases(rng):
    return table(base=10 ** rng.uniform(0.3, 7), **code(rng)), {}, {"verdict": "undecided"}


@wrong
def every_angle_scaled(rng):
    n_pos, d_model = size(rng)
    step = pick(rng, [1 / n_pos, 1 / (n_pos - 1), 10_000 ** (-2 / d_model), 2 * math.pi, -1])
    return at(np.arange(n_pos) * step, d_model, 10_000), {}, {}


@wrong
def sines_or_swapped(rng):
    n_pos, d_model = size(rng)
    sines = table(n_pos, d_model, layout=pick(rng, LAYOUTS), mistake="sine-only")
    swapped = table(n_pos, d_model)[:, np.arange(d_model) ^ 1]
    made, finding = pick(rng, [(sines, "sine-only"), (swapped, "sine-cosine-swapped")])
    options, verdict = pick(rng, [({}, "undecided"), ({"kind": "sinusoid"}, "mistake")])
    return made, options, {"verdict": verdict, "finding": finding}


@wrong
def one_row_repeated(rng):
    n_pos = pick(rng, [2, 3, 8, 50])
    made = anywhere(rng, [pick(rng, [0, 1, 49])] * n_pos)[0]
    verdict = "mistake" if n_pos > 3 else "undecided"
    return made, {}, {"verdict": verdict, "finding": "same-row-repeated"}


@wrong
def damaged(rng):
    made = pick(rng, [sinusoid, late_start, scaled_or_shifted, grids])(rng)[0].copy()
    cell = tuple(rng.integers(1, made.shape))
    how = rng.integers(4)
    if how == 0:
        made[cell] += 0.1 * np.abs(made).max()
    elif how == 1:
        made[..., 2] = 0.3
    elif how == 2:
        made *= (rng.random(made.shape) > 0.1) / 0.9
    else:
        made += rng.normal(0, 0.02 * np.abs(made).max(), made.shape)
    return made, {}, {}


@wrong
def last_rows_never_filled(rng):
    made = table(*size(rng))
    made[-pick(rng, [1, 5]) :] = 0
    return made, {}, {"finding": "rows-left-empty"}


@wrong
def exact_16_bit_arithmetic(rng):
    cast, n_pos = pick(rng, [(bfloat16, 300), (bfloat16, 700), (float16, 2100)])
    what = pick(rng, ["positions", "angles", "everything"])
    made = in_16_bits(
        n_pos, size(rng)[1] // 4 * 2 + 8, pick(rng, BASES), pick(rng, LAYOUTS), cast, what
    )
    return made, {}, {"verdict": "mistake", "finding": "low-precision-positions"}


@wrong
def not_what_was_meant(rng):
    n_pos, d_model = size(rng)
    options, finding = pick(
        rng,
        [
            ({"base": 5_000}, "wrong-base"),
            ({"shape": (n_pos + 1, d_model)}, "wrong-shape"),
            ({"shape": (d_model, n_pos)}, "wrong-shape"),
            ({"positions": np.arange(n_pos) + 1}, "wrong-positions"),
            ({"positions": np.arange(n_pos - 1)}, "wrong-positions"),
            ({"kind": pick(rng, ["grid", "alibi", "t5"])}, "wrong-kind"),
        ],
    )
    return table(n_pos, d_model), options, {"verdict": "mistake", "finding": finding}


@wrong
def wrong_corners(rng):
    mistake = pick(rng, ["exponent-doubled", "column-as-pair-index", "cosine-own-frequency"])
    d_model = pick(rng, [64, 512])
    options = pick(rng, [{}, {"shape": (100, d_model), "corner": True}])
    return table(100, d_model, mistake=mistake)[:10, :8], options, {}


@wrong
def exact_wrong_rope(rng):
    d_head, base = head(rng)
    speeds, positions = inv_freq(d_head, base), np.arange(600)
    late = np.arange(d_head // 2) >= d_head // 4
    speeds, positions = pick(
        rng,
        [
            (bfloat16(speeds), positions),
            (speeds, bfloat16(positions)),
            (speeds, bfloat16(positions + 3000)),
            (speeds * np.where(late, 2, 1), positions),
            (speeds * 4, positions),
            (inv_freq(d_head, pick(rng, [100, 1e8, 1e-4, 1])), positions),
        ],
    )
    return *cache(rng, speeds, positions), {}


@wrong
def wrong_grids(rng):
    mistake = pick(rng, ["exponent-doubled", "integer-division", "cosine-own-frequency"])
    made = [grid(rng, 10_000, mistake=mistake), grid(rng, 100), grid(rng, 10_000, 1_000)]
    return pick(rng, made), {}, {"kind": "grid"}


@wrong
def wrong_alibi(rng):
    n_heads = pick(rng, [4, 12, 16, 32])
    head = np.arange(n_heads, dtype=F)
    by_head = pick(rng, [2 ** (-8 * head / n_heads), 2 ** -(head + 1), slopes(n_heads)[::-1]])
    made = pick(rng, [by_head, bias(rng, by_head), bias(rng, slopes(n_heads), sign=1)])
    return made, {}, {}


@wrong
def exact_wrong_t5(rng):
    slip = pick(
        rng, [{"clamp": False}, {"sign": -1}, {"rounding": np.ceil}, {"rounding": np.round}]
    )
    return buckets(rng, **slip), {}, {"kind": "t5"}
