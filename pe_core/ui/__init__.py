"""The lesson API. Its calls record blocks, which `web` or a notebook draws.

See docs/adding-a-lesson.md.
"""

from pe_core.ui.charts import chart, columns
from pe_core.ui.exercises import exercise, quiz
from pe_core.ui.fields import address, button, download, field, pressed, recall, remember, unshared
from pe_core.ui.frame import end_page, scene, start_page
from pe_core.ui.inputs import choice, controls, sentence, shared, slider, slider_like
from pe_core.ui.links import amend, go, here, link, not_in_link, offer_table
from pe_core.ui.page import presenting
from pe_core.ui.text import (
    caption,
    fold,
    formula,
    html,
    listing,
    note,
    plain,
    prose,
    questions,
    route,
    show_source,
    table,
    tint,
    try_this,
)
from pe_core.ui.uploads import Given, upload

__all__ = [
    "Given",
    "address",
    "amend",
    "button",
    "caption",
    "chart",
    "choice",
    "columns",
    "controls",
    "download",
    "end_page",
    "exercise",
    "field",
    "fold",
    "formula",
    "go",
    "here",
    "html",
    "link",
    "listing",
    "not_in_link",
    "note",
    "offer_table",
    "plain",
    "presenting",
    "pressed",
    "prose",
    "questions",
    "quiz",
    "recall",
    "remember",
    "route",
    "scene",
    "sentence",
    "shared",
    "show_source",
    "slider",
    "slider_like",
    "start_page",
    "table",
    "tint",
    "try_this",
    "unshared",
    "upload",
]
