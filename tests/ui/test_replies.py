"""What students share, and what they must not."""

import itertools

import pytest

from pe_core.ui.page import Request
from pe_core.ui.uploads import FileNeeded
from pe_core.ui.web import replies

LESSON = """
from pe_core import ui

def length(file):
    return int(file.read()) + 1

ui.start_page("A lesson")
ui.note(f"{{ui.controls('pos')}} {{ui.field('mine', 'Mine')}} {{ui.pressed('go')}}")
if given := ui.upload("file", "File", max_megabytes=0.001):
    try:
        ui.note(f"Read {{given.read(length)}}")
    except ValueError as error:
        ui.note(str(error))
{more}
ui.end_page()
"""


@pytest.fixture
def lesson(tmp_path):
    numbers = itertools.count()

    def write(more=""):
        file = tmp_path / f"app_{next(numbers)}.py"
        file.write_text(LESSON.format(more=more), encoding="utf-8")
        return file

    return write


def said(file, **request):
    return replies.answer(file, Request(**request)).texts["scene"]


def test_students_who_ask_for_the_same_link_share_a_reply(lesson):
    file = lesson()
    first = replies.answer(file, Request({"pos": "5"}))
    assert replies.answer(file, Request({"pos": "5"}, {"unread": "text"})) is first
    assert "(6,)" in said(file, query={"pos": "6"})


def test_a_page_can_refuse_to_share(lesson):
    file = lesson("ui.unshared()")
    assert replies.answer(file, Request()) is not replies.answer(file, Request())


@pytest.mark.parametrize("private", [{"fields": {"mine": "qq7"}}, {"presses": {"go": "qq7"}}])
def test_what_one_student_typed_never_reaches_another(lesson, private):
    file = lesson()
    assert ["qq7" in said(file, **request) for request in [private, {}] * 2] == [True, False] * 2


def test_an_upload_is_asked_for_read_once_and_kept_from_others(lesson):
    file, mine = lesson(), {"fields": {"given_file": "a 2 x.txt"}, "memory": {}}
    with pytest.raises(FileNeeded):
        said(file, **mine)
    assert "Read 42" in said(file, **mine, files={"file": b"41"})
    assert "Read 42" in said(file, **mine)
    assert "Read" not in said(file)
    with pytest.raises(FileNeeded):  # a new file must not get the last one's result
        said(file, **mine | {"fields": {"given_file": "b 2 x.txt"}})


def test_an_upload_comes_in_pieces_and_a_new_one_starts_afresh(lesson):
    file, memory = lesson(), {}

    def given(stamp, **files):
        try:
            return said(file, fields={"given_file": f"{stamp} 3 x.txt"}, memory=memory, files=files)
        except FileNeeded as needed:
            return str(needed)

    assert given("a", file=b"99") == "file 2"
    assert given("b", **{"file 2": b"9"}) == "file"
    assert given("b", file=b"12") == "file 2"
    assert "Read 124" in given("b", **{"file 2": b"3"})


def test_an_upload_past_the_limit_is_refused_before_it_is_sent(lesson):
    assert "It is 30.0 MB" in said(lesson(), fields={"given_file": "a 30000000 x.txt"})
