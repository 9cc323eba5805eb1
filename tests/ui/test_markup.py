"""Users' text stays text, because markup is made from template strings alone."""

import ast
import re
from html.parser import HTMLParser

from harness import ROOT
from hypothesis import given
from hypothesis import strategies as st

from pe_core import ui
from pe_core.ui.markup import html, prose
from pe_core.ui.page import Page, Request, current

TAG = re.compile(r"<(?:a|div|span|p|button|input|h\d|li|nav|td|th|small|label|option|code)[ >]")
hostile = st.text("<>&\"'*_[]()`$\\ ab=/").map(lambda text: " ".join(text.split()))


def parsed(markup):
    seen, parser = [], HTMLParser()
    parser.handle_starttag = lambda *tag: seen.append(tag)
    parser.handle_data = seen.append
    parser.feed(markup)
    return seen


@given(hostile)
def test_a_value_is_the_same_text_in_an_attribute_and_in_a_list_of_elements(text):
    markup = html(t'<p title="{text}">{[t"<i>.{text}</i>"]}</p>')
    assert parsed(markup) == [("p", [("title", text)]), ("i", []), f".{text}"]


@given(hostile)
def test_a_value_is_the_same_text_in_markdown(text):
    with current.set(page := Page("", [], Request())):
        ui.prose(t"**x** “{text}”")
    assert parsed(prose.render(page.blocks[0].markdown))[-1] == f" “{text}”"


def test_no_formatted_string_holds_a_tag():
    found = [
        f"{file.relative_to(ROOT)}:{node.lineno}"
        for file in [*ROOT.glob("pe_core/**/*.py"), *ROOT.glob("pages/*.py")]
        for node in ast.walk(ast.parse(file.read_bytes()))
        if isinstance(node, ast.JoinedStr) and TAG.search(ast.unparse(node))
    ]
    assert not found
