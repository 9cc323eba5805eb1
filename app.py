"""The Explorer: the whole idea on one screen."""

import numpy as np

from pe_core import figures, sinusoidal, ui
from pe_core.analysis import comparison, consecutive, hands, shifting

ui.start_page("How does a transformer know word order?")
d_model, base, pos, offset = ui.controls("d_model", "base", "pos", "offset")
ui.prose(
    "Attention sees a bag of words, so each word gets a row of numbers added to it that says "
    "where it stands. Drag a slider and watch those numbers."
)

there = pos + offset
shown = figures.window(pos, 128, also=there)
table, likeness, rotation = ui.columns(3)

with table:
    encoding = consecutive.encode(shown.start, len(shown), d_model, base=base)
    picture = figures.encoding_heatmap(
        encoding, first=shown.start, title="1. A row for each position"
    )
    figures.mark_y(picture, pos, f"position {pos:,}", series=0)
    figures.mark_y(picture, there, f"+ offset = {there:,}", series=1)
    fastest, slowest = sinusoidal.wavelengths(d_model, base=base)[[0, -1]]
    ui.chart(
        picture,
        alt=f"Heatmap of positions {shown.start:,} to {shown[-1]:,} by {d_model} columns, "
        f"with rows {pos:,} and {there:,} marked.",
        caption=f"Each column is a wave. The first repeats every **{fastest:.1f}** tokens, "
        f"the last every **{slowest:,.1f}**.",
    )

with likeness:
    curve = sinusoidal.similarity(np.subtract(shown, pos), d_model, base=base)
    dot = comparison.at_offset(offset, d_model, "dot product", base=base)
    least, most = comparison.extremes(d_model, "dot product")
    picture = figures.curves(
        figures.line(shown, curve),
        figures.dots(pos, most),
        figures.dots(there, dot, series=1),
        x_title="other position",
        y_title=f"dot product with row {pos:,}",
        x_range=(shown.start, shown[-1]),
        y_range=(least, 1.08 * most),
        title="2. How alike are two rows?",
    )
    ui.chart(
        picture,
        alt=f"The dot product peaks at {most:g} at position {pos:,} and is {dot:.2f} at {there:,}.",
        caption=f"A row scores {most:g} with itself and **{dot:z.2f}** with the row "
        f"{abs(offset):,} away. Move the position: that stays.",
    )

with rotation:
    pairs = hands.spread(d_model, 4)
    angles = sinusoidal.angles([pos, there], d_model, base=base)
    ui.chart(
        figures.turning_hands(angles, pairs, title="3. A shift turns each pair"),
        alt=f"{len(pairs)} clock hands, at position {pos:,} (solid) and at {there:,} (dashed).",
        height=0.32,
    )
    columns, blocks = shifting.blocks_of(pairs, offset, d_model, base=base)
    ui.chart(
        figures.rotation_blocks(columns, blocks, title="Their part of the matrix"),
        alt=f"The matrix for offset {offset:,}: 2 by 2 blocks on the diagonal, "
        f"the first with cosine {blocks[0, 0]:.2f} and sine {blocks[0, 1]:.2f}.",
        caption=f"One matrix moves every row on by **{offset:,}**, from the solid hands to the "
        "dashed. Blank cells are 0.",
        height=0.58,
    )

ui.try_this(
    {
        "The paper's own size": ui.link(d_model=512),
        "A small base: no slow waves": ui.link(base=10),
        "Further away, yet more alike": ui.link(d_model=8, offset=63),
        "Position one million": ui.link(pos=1_000_000),
    }
)
ui.route(
    {
        "Why_order": "What goes wrong without an encoding, and how would you design one?",
        "Wavelengths": "The formula, then how alike positions are and why a shift is a rotation.",
        "RoPE": "What replaced sinusoids in today's language models.",
        "Longer_than_training": "Real trained models, run past the length they know.",
        "Check_my_table": "Wrote your own? Find out whether it is right.",
        "Teach": "A 50-minute plan, a worksheet and a projector view.",
    }
)
ui.end_page()
