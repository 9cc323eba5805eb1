"""RoPE's hands, which columns it pairs, and what stretching does to it."""

from collections.abc import Iterable, Mapping
from functools import partial
from typing import Any

import numpy as np

from pe_core import rope, sinusoidal, stretching
from pe_core.arguments import Array
from pe_core.figures import axis, dials, grab, grab_curve, grab_hand, log_axis, window
from pe_core.figures.canvas import Canvas, around, box, faded
from pe_core.figures.lines import bars, dots, line, plot
from pe_core.figures.style import INK, MUTED, SERIES, Figure, Trace
from pe_core.lessons.rope import maths
from pe_core.lessons.rope.maths import ALPHA, BETA, D_HEAD, THETA, Port, hand_angles

METHOD_SERIES = {method: series for series, method in enumerate(stretching.METHODS)}
UNSTRETCHED = 6  # the grey series
KNOB_RADIUS = 0.8  # inside the rim, to keep clear of the dial's label
UNIT, PANEL = 19, 180 + 165j  # pixels: between two columns, and of one wiring diagram


def turning(
    query: Array, key: Array, between: Array, *, pos: int, offset: int, base: float
) -> Figure:
    """Return a dial for each pair. The query's hand sets `pos`, and the key's sets `offset`."""
    now = hand_angles(query, pos, base=base)
    picture = dials.clocks(
        now,
        [f"pair {pair}: {turn:.0f}° apart" for pair, turn in enumerate(np.degrees(abs(between)))],
        then=now + between,
        per_row=2,
        title=f"Query at {pos:,} (solid), key at {pos + offset:,} (dashed)",
    )
    positions, offsets, for_query, for_key = _tracks(pos, offset)
    of_query = hand_angles(query, positions, base=base)
    of_key = hand_angles(key, pos + np.array(offsets), base=base)
    for pair, centre in enumerate(dials.dial_centres(len(now), 2)):
        dial: dict[str, Any] = {"centre": centre, "radius": KNOB_RADIUS}
        grab_hand(picture, "pos", positions, of_query[:, pair], **for_query, **dial)
        grab_hand(picture, "offset", offsets, of_key[:, pair], **for_key, **dial)
    return picture


def _tracks(pos: int, offset: int) -> tuple[range, range, dict[str, Any], dict[str, Any]]:
    """Return the positions and the offsets that a drag can reach, and their handles' options."""
    middle = offset if abs(offset) > 32 else 0
    positions, offsets = window(pos, 128), range(middle - 32, middle + 33)
    for_query = {"at": pos, "spoken": [f"query at {each}" for each in positions]}
    for_key = {"at": offset, "series": 1, "spoken": [f"key at offset {each}" for each in offsets]}
    return positions, offsets, for_query, for_key


def score_parts(parts: Array) -> Figure:
    """Return each pair's part of the score, and their sum."""
    labelled: Trace = {"texttemplate": "%{y:.2f}", "textposition": "outside", "cliponaxis": False}
    return plot(
        bars([f"pair {pair}" for pair in range(len(parts))], parts, series=6, **labelled),
        bars(["score"], parts.sum(), series=2, **labelled),
        x=axis("", (-0.5, len(parts) + 0.5)),
        y=axis("dot product", (-len(parts), len(parts))),
        title="Each pair adds the cosine of its angle",
    )


def one_pair(pos: int, offset: int) -> Figure:
    """Return one dial: where the query and the key start, how far each turns, and what is left."""
    canvas, centre, radius = Canvas(), 180 + 165j, 104
    canvas.dial(centre, radius)
    along = np.linspace(0, 1, 61)
    query, key = ALPHA + pos * THETA, BETA + (pos + offset) * THETA
    between = around(centre, 44, np.radians(query + np.fmod(key - query, 360) * along))
    canvas.fill(np.append(centre, between), faded(SERIES[2], 0.4))
    reach = 1.4 if abs(np.fmod(key - query, 360)) > 40 else -0.6  # a narrow wedge has no room
    apart = 18 if (key - query) % 360 < 180 else -18  # each name stands away from the other hand
    canvas.text(centre + reach * (between[30] - centre), f"<b>{key - query:,}°</b>", size=15)
    hands = [("α", "mθ", "query", ALPHA, query), ("β", "nθ", "key", BETA, key)]
    for series, (start_name, turn_name, name, start, end) in enumerate(hands):
        colour, rim = SERIES[series], radius + 14 + 30 * series
        canvas.line(np.append(centre, around(centre, rim, np.radians(start))), colour, 1.2, "dot")
        behind = start - np.copysign(7, end - start)
        canvas.text(around(centre, rim + 12, np.radians(behind)), start_name, colour, 16)
        if turn := np.fmod(end - start, 360):
            path = np.radians(start + turn * along)
            canvas.arrow(around(centre, rim, path), colour, 2)
            canvas.text(around(centre, rim + 14, path[15]), turn_name, colour, 14)
        canvas.hand(centre, around(centre, radius, np.radians(end)), colour)
        canvas.text(
            around(centre, 80, np.radians(end + apart * (2 * series - 1))), name, colour, 14
        )
    positions, offsets, for_query, for_key = _tracks(pos, offset)
    tips = around(centre, radius, np.radians(ALPHA + THETA * np.array(positions)))
    canvas.handle("pos", positions, tips, follow="path", **for_query)
    tips = around(centre, radius, np.radians(BETA + THETA * (pos + np.array(offsets))))
    canvas.handle("offset", offsets, tips, follow="path", **for_key)
    return canvas.figure()


def shifted(shifts: range, scores: Mapping[str, Array], *, at: int, apart: int) -> Figure:
    """Return each scheme's score by shift, with a dot on it that sets `shift`."""
    lines = [line(shifts, y, name, series=i) for i, (name, y) in enumerate(scores.items())]
    picture = plot(
        *lines,
        x=axis("shift", (shifts[0] - 3, shifts[-1] + 3)),
        y=axis("score", (-3, 38)),
        title=f"Query at {maths.FIRST_KEY + at + apart}, key at {maths.FIRST_KEY + at}",
    )
    for series, (curve, (name, values)) in enumerate(zip(lines, scores.items(), strict=True)):
        spoken = [
            f"shift {by}: {name} scores {y:z.1f}" for by, y in zip(shifts, values, strict=True)
        ]
        grab_curve(picture, "shift", curve, at=at, series=series, spoken=spoken)
    return picture


def by_distance(distances: range, scores: Array, *, at: int) -> Figure:
    """Return the score by distance, with a dot that sets `distance`."""
    curve = line(distances, scores)
    picture = plot(
        curve,
        x=axis("distance from key to query, in tokens", (distances[0] - 2, distances[-1] + 2)),
        y=axis("score per pair", (-1.1, 1.1)),
    )
    spoken = [f"distance {x}: score {y:z.2f}" for x, y in zip(distances, scores, strict=True)]
    grab_curve(picture, "distance", curve, at=at, spoken=spoken)
    return picture


def wirings(ports: Iterable[Port], chosen: Port, d_head: int) -> Figure:
    """Return which columns each port feeds to each hand. A colour is one pair, as it was trained.

    The query's columns stand above the hands and the key's below. All but `chosen` are faded.
    """
    canvas = Canvas()
    for index, port in enumerate(ports):
        corner = complex(PANEL.real * (index % 2), PANEL.imag * (index // 2))
        _wiring(canvas, corner + PANEL / 2 + 10j, port, d_head, 1 if port == chosen else 0.5)
        canvas.text(corner + PANEL.real / 2 + 16j, f"<b>{port.label}</b>", size=13)
        if port == chosen:
            canvas.line(box(corner + 2 + 2j, PANEL - 4 - 4j), INK, 2)
    return canvas.figure("Query's columns above, hands between, key's below")


def _wiring(canvas: Canvas, centre: complex, port: Port, d_head: int, strength: float) -> None:
    """Draw each column as its trained number, wired to the quarter of a disc that it feeds."""
    places, numbers = centre + UNIT * (np.arange(d_head) - (d_head - 1) / 2), port.columns(d_head)
    quarter = np.append(0, 0.78 * UNIT * np.exp(0.5j * np.pi * np.linspace(0, 1, 7)))
    for down, pairing in zip((-1, 1), port.pairings, strict=True):
        for right, members in zip((-1, 1), rope.columns(d_head, pairing=pairing), strict=True):
            for hand, column in enumerate(range(d_head)[members]):
                place, number = places[column], numbers[column]
                colour, tile = faded(SERIES[number // 2], strength), place + 2.6j * UNIT * down
                hub = places[2 * hand] + UNIT / 2
                wedge = hub + right * quarter.real + 1j * down * quarter.imag
                canvas.fill(wedge, colour)
                canvas.line([tile - 8j * down, wedge[4]], colour, 2)
                canvas.line(box(tile - 8 - 8j, 16 + 16j), colour, 2)
                canvas.text(tile, f"{number}")


def ported_scores(distances: range, scores: Array, meant: Array) -> Figure:
    """Return the trained scores as a broad line, under one thin line for each of the positions."""
    broad, thin = {"color": MUTED, "width": 10}, {"color": INK, "width": 1.5}
    return plot(
        line(distances, meant, "as trained", line=broad, opacity=0.4),
        line(distances, scores, f"as run, at {len(scores)} positions", line=thin),
        x=axis("distance from key to query", (distances[0], distances[-1])),
        y=axis("score", (-4, 4)),
    )


def stretched_ladder(method: str, factor: float, *, trained_length: int, base: float) -> Figure:
    """Return the wavelengths before and after, with room for any factor. A line sets `trained`."""
    before, lengths, at = sinusoidal.wavelengths(D_HEAD, base=base), maths.LENGTHS, trained_length
    slowing = partial(maths.slowing, method, trained_length=trained_length, base=base)
    most = slowing(max(factor, *maths.FACTORS))[-1]
    pairs = np.arange(len(before))
    picture = plot(
        line(pairs, before, "as trained", series=UNSTRETCHED),
        dots(pairs, before * slowing(factor), "stretched", series=METHOD_SERIES[method], size=6),
        x=axis("pair", (-1, D_HEAD // 2)),
        y=log_axis("tokens per turn", (3, max(before[-1] * most, lengths[-1]) * 1.5), dtick=1),
        title="Each hand's wavelength",
    )
    label, spoken = f"trained on {at:,}", [f"trained on {each} tokens" for each in lengths]
    grab(picture, "trained", lengths, at=at, y=lengths, label=label, series=4, spoken=spoken)
    return picture


def slowings(by_method: Mapping[str, Array], chosen: str) -> Figure:
    """Return how many times slower each method makes each pair, the chosen one in bold."""
    traces = []
    for method, slowing in by_method.items():
        label = stretching.METHODS[method].label
        traces.append(line(np.arange(len(slowing)), slowing, label, series=METHOD_SERIES[method]))
        traces[-1]["line"]["width"] = 4 if method == chosen else 1.5
    most = max(2, *(slowing.max() for slowing in by_method.values()))
    return plot(
        *traces,
        x=axis("pair", (-1, D_HEAD // 2)),
        y=log_axis("times slower", (0.9, 1.2 * most), tickvals=[2**power for power in range(10)]),
        title="All four methods",
    )
