"""Everything that touches Streamlit, the URL or the browser. See docs/adding-a-lesson.md."""

from streamlit import columns

from pe_core.ui.blocks import (
    caption,
    fold,
    formula,
    listing,
    prose,
    questions,
    route,
    show_source,
    table,
    try_this,
)
from pe_core.ui.charts import chart
from pe_core.ui.exercises import exercise, quiz
from pe_core.ui.frame import end_page, scene, start_page
from pe_core.ui.inputs import choice, controls, sentence, slider, slider_like
from pe_core.ui.links import link
from pe_core.ui.page import presenting
from pe_core.ui.sharing import not_in_link, offer_table

__all__ = [
    "caption",
    "chart",
    "choice",
    "columns",
    "controls",
    "end_page",
    "exercise",
    "fold",
    "formula",
    "link",
    "listing",
    "not_in_link",
    "offer_table",
    "presenting",
    "prose",
    "questions",
    "quiz",
    "route",
    "scene",
    "sentence",
    "show_source",
    "slider",
    "slider_like",
    "start_page",
    "table",
    "try_this",
]
