"""Arrays in, Plotly figures out. No Streamlit.

A figure is Plotly's plain dictionary form, which `plotly.graph_objects.Figure(figure)` opens.
Building those objects would cost more than the rest of an update put together.
"""

from pe_core.figures.cells import MAX_SIDE
from pe_core.figures.dials import clocks, dial_centres, numbered
from pe_core.figures.export import standalone
from pe_core.figures.frames import animate
from pe_core.figures.handles import grab, grab_column, grab_curve, grab_hand, grab_row, grab_word
from pe_core.figures.heatmaps import encoding_heatmap, heatmap
from pe_core.figures.lines import bars, curves, dots, line, long_line, plot
from pe_core.figures.marks import mark_cell, mark_x, mark_y
from pe_core.figures.rotation import block_diagonal
from pe_core.figures.style import Figure, Trace, axis, figure, log_axis
from pe_core.figures.windows import window

__all__ = [
    "MAX_SIDE",
    "Figure",
    "Trace",
    "animate",
    "axis",
    "bars",
    "block_diagonal",
    "clocks",
    "curves",
    "dial_centres",
    "dots",
    "encoding_heatmap",
    "figure",
    "grab",
    "grab_column",
    "grab_curve",
    "grab_hand",
    "grab_row",
    "grab_word",
    "heatmap",
    "line",
    "log_axis",
    "long_line",
    "mark_cell",
    "mark_x",
    "mark_y",
    "numbered",
    "plot",
    "standalone",
    "window",
]
