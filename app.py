"""The Explorer: the whole idea on one screen."""

from pe_core import figures, sinusoidal, tables, ui
from pe_core.analysis import comparison, hands
from pe_core.lessons.course import overview
from pe_core.lessons.explorer import maths, pictures

ui.start_page("How does a transformer know word order?")
d_model, base, pos, offset = ui.controls("d_model", "base", "pos", "offset")
column = ui.slider("column", "Column", range(1024), 12, most=d_model - 1, shown=False)
overview.invitation()
ui.prose("A transformer adds one row of this table to each word, to say where the word stands.")

there = pos + offset
shown = figures.window(pos, 128)
ui.offer_table(tables.sinusoid(len(shown), d_model, base=base, first=shown.start))
table, curves, rotation = ui.columns([8, 7, 6])

fastest, slowest = sinusoidal.wavelengths(d_model, base=base)[[0, -1]]
table.chart(
    pictures.table(shown, pos, offset, column, d_model, base),
    alt=f"Heatmap of positions {shown.start:,} to {shown[-1]:,} by {d_model} columns.",
    caption=f"Drag a marked row or column. The first column repeats every **{fastest:.1f}** "
    f"positions, the last every **{slowest:,.1f}**.",
)

curves.chart(
    pictures.wave(maths.wave(shown, column, d_model, base=base), shown, pos, offset, column),
    alt=f"Column {column} of the table, as a wave between −1 and 1.",
    height=0.42,
)
dot, own = (comparison.at_offset(gap, d_model, "dot product", base=base) for gap in (offset, 0))
curves.chart(
    pictures.likeness(offset, d_model, base),
    alt=f"The dot product is {own:g} at offset 0 and {dot:z.1f} at offset {offset:,}.",
    caption=f"Rows {ui.tint(f'{pos:,}', 0)} and {ui.tint(f'{there:,}', 1)} have dot product "
    f"**{dot:z.1f}**, out of {own:g}. So do any two rows at offset {offset:,}.",
    height=0.5,
)

pairs = hands.spread(d_model, 3)
angles = sinusoidal.angles([pos, there], d_model, base=base)
rotation.chart(
    pictures.hands(angles, pairs, shown, pos, offset),
    alt=f"{len(pairs)} clock hands, at position {pos:,} (solid) and at {there:,} (dashed).",
    height=0.3,
)
matrix, (cosine, sine) = pictures.matrix(tuple(pairs), offset, d_model, base)
rotation.chart(
    matrix,
    alt=f"The matrix for offset {offset:,}: 2 by 2 blocks on the diagonal, "
    f"the first with cosine {cosine:z.2f} and sine {sine:z.2f}.",
    caption=f"One matrix moves any row by offset **{offset:,}**, from the solid clock hands to "
    "the dashed. Blank cells are 0.",
    height=0.62,
)

ui.try_this(
    {
        "The size used in 2017": ui.here(d_model=512, base=10_000),
        "A small base: no slow waves": ui.here(base=10),
        "Further away, yet more alike": ui.here(d_model=8, base=10_000, offset=63),
        "Position one million": ui.here(pos=1_000_000),
    }
)
ui.route(
    {
        "Course": "Four short chapters, from nothing to today's models.",
        "Why_order": "What goes wrong without an encoding, and how would you design one?",
        "RoPE": "What replaced the sinusoid in today's language models.",
        "Playground": "Invent an encoding, and see what attention can do with it.",
        "Check_my_table": "Wrote your own? Find out whether it is right.",
        "Teach": "Your own deck, a live room that votes, and homework.",
    }
)
ui.end_page()
