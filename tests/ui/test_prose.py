import html
import re

from hypothesis import given
from hypothesis import strategies as st

from pe_core import ui
from pe_core.ui.markup import prose

TRICKY = st.lists(st.sampled_from([*"*_`$[](){}<>&\\#-1. a~|!", "[measured]", "{.x}", "&amp;"]))


@given(TRICKY.map("".join).filter(str.strip))
def test_plain_text_comes_out_as_it_was_typed(text):
    inside = re.fullmatch(r"<p>([^<]*)</p>", prose.render(ui.plain(text)))
    assert html.unescape(inside[1]) == " ".join(text.split())


def test_a_term_is_explained_once_a_scene_and_never_in_a_link_or_code():
    explained = set()
    first = prose.render("[RoPE](./RoPE), `RoPE`, RoPE and RoPE", explained)
    assert re.sub(r"<span [^>]*>", "<span>", first) == (
        '<p><a href="./RoPE">RoPE</a>, <code translate="no">RoPE</code>, '
        "<span>RoPE</span> and RoPE</p>"
    )
    assert prose.render("RoPE", explained) == "<p>RoPE</p>"
