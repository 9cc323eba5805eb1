"""The homework, read back from its files and worked out again from the words of each question."""

import html
import io
import math
import re
import zipfile
from xml.etree import ElementTree

import pytest

from pe_core.teaching import homework
from pe_core.teaching.homework import command, moodle, qti

N = homework.MOST_VARIANTS
# Each takes the numbers in the question, in the order that they are written.
BY_HAND = {
    "Why order": lambda words, repeats, *_: words - repeats + 1,
    "One cell": lambda d, base, column, pos, *_: math.sin(
        pos / base**0.5 + column % 2 * math.pi / 2
    ),
    "A wavelength": lambda d, base, pair, *_: 2 * math.pi * base ** (2 * pair / d),
    "Similarity": lambda d, base, p, q, *_: math.cos(q - p) + math.cos((q - p) / base**0.5),
    "Rotation": lambda d, base, _, __, pair, offset, *___: math.sin(offset / base**0.5),
    "The length of a row": lambda d, *_: math.sqrt(d / 2),
    "RoPE": lambda _, size, __, at, ___, ____, key_at, *rest: size * math.sin(at - key_at),
    "Stretching": lambda d, base, factor, pair, gap, *_: gap / factor / base**0.5,
    "ALiBi": lambda heads, _, head, distance, *__: distance / 2 ** (head + 1),
    "A learned table": lambda d, first, last, *_: (last + 1) * d,
    "Image patches": lambda width, _, __, number, *___: number + width,
    "Longer than training": lambda d, base, n, *_: sum(
        2 * math.pi * base ** (2 * i / d) > n for i in range(16)
    ),
}


def check(title, text, low, high):
    words = html.unescape(re.sub("<.*?>", "", text))
    right = BY_HAND[title](*(int(n.replace(",", "")) for n in re.findall(r"\d+(?:,\d{3})*", words)))
    if "whole number" in words:
        assert low == high == right
        return
    for figures in (2, 3, 6):
        assert low <= float(f"{right:.{figures}g}") <= high, words
    assert high - low < 0.11 * abs(right)


def test_moodle_has_a_category_of_different_right_variants_for_each_question():
    groups = {}
    for question in ElementTree.fromstring(moodle.write(N)):
        if question.get("type") == "category":
            title = re.fullmatch(r"top/.+/\d+ (.+)", question.findtext("category/text"))[1]
            continue
        assert question.get("type") == "numerical"
        text = question.findtext("questiontext/text")
        groups.setdefault(title, set()).add(text)
        answers = question.findall("answer")
        assert [a.get("fraction") for a in answers] == ["100"] + ["0"] * (len(answers) - 1)
        (value, margin), *slips = (
            (float(a.findtext("text")), float(a.findtext("tolerance"))) for a in answers
        )
        check(title, text, value - margin, value + margin)
        assert all(abs(slip - value) > margin + room for slip, room in slips)
        assert all(answer.findtext("feedback/text") for answer in answers)
    assert {title: len(texts) for title, texts in groups.items()} == dict.fromkeys(BY_HAND, N)


def test_canvas_draws_one_variant_from_each_group_and_accepts_one_range():
    package = zipfile.ZipFile(io.BytesIO(qti.write(N)))
    manifest = ElementTree.fromstring(package.read("imsmanifest.xml"))
    quiz = manifest.find(".//{*}resource[@type='imsqti_xmlv1p2']/{*}file").get("href")
    groups = ElementTree.fromstring(package.read(quiz)).findall(".//{*}section/{*}section")
    assert len(groups) == len(BY_HAND)
    settings = ElementTree.fromstring(package.read(f"{quiz.split('/')[0]}/assessment_meta.xml"))
    assert {float(p.text) for p in settings.iterfind(".//{*}points_possible")} == {len(groups)}
    for group in groups:
        assert group.findtext(".//{*}selection_number") == "1"
        items = group.findall("{*}item")
        assert len(items) == N
        assert any("If you got" in "".join(item.itertext()) for item in items)
        for item in items:
            (low,), (high,) = (item.findall(f".//{{*}}{end}") for end in ("vargte", "varlte"))
            text = item.findtext("{*}presentation/{*}material/{*}mattext")
            check(item.get("title"), text, float(low.text), float(high.text))


def test_the_command_writes_the_file(tmp_path):
    file = tmp_path / "questions.xml"
    assert command.main(["--format", "moodle", "--variants", "3", "--output", str(file)]) == 0
    assert len(ElementTree.parse(file).findall("question[@type='numerical']")) == 3 * len(BY_HAND)


@pytest.mark.parametrize(("variants", "name"), [("0", "a.zip"), ("31", "a.zip"), ("3", "no/a.zip")])
def test_the_command_refuses_clearly_and_writes_nothing(variants, name, tmp_path, capsys):
    with pytest.raises(SystemExit, match="2"):
        command.main(["--format", "qti", "--variants", variants, "--output", str(tmp_path / name)])
    assert re.search("from 1 to 30|cannot write", capsys.readouterr().err)
    assert not list(tmp_path.iterdir())
