import math

from pe_core.ui.recording import record


def on_the_dials(values):
    """Play the game from its picture: find the one position that puts both hands there."""
    page = record(f"/Wavelengths?scene=clocks&mode=Game&round={values['round']}")
    (hands,) = (trace for trace in page.figures[0]["data"] if trace["mode"] == "lines+markers")
    tips = [(hands["x"][i + 1] - hands["x"][i], hands["y"][i + 1] - hands["y"][i]) for i in (0, 3)]
    (pos,) = (
        pos
        for pos in range(63)
        if math.dist(tips[0], (math.sin(pos), math.cos(pos))) < 0.01
        and math.dist(tips[1], (math.sin(pos / 10), math.cos(pos / 10))) < 0.01
    )
    return pos


KEYS = {
    "How many tokens does the fastest": lambda values: 2 * math.pi,
    "At d_model 4 and base 100": lambda values: math.sin(9 / math.sqrt(100)),
    # Pair i turns by base ** (-2i / d): that is 1 for pair 0, and grows as the base falls.
    "Guess, then try it": lambda values: "It speeds up" if 100**-0.5 > 10_000**-0.5 else "It slows",
    "Which position is this": on_the_dials,
}
