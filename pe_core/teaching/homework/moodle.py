"""Moodle XML: a category for each question, from which a quiz draws one variant at random."""

from xml.etree.ElementTree import Element, SubElement, indent, tostring

from pe_core.teaching import marking
from pe_core.teaching.homework.problems import Problem, variants


def write(n_variants: int) -> bytes:
    quiz = Element("quiz")
    for number, (title, problems) in enumerate(variants(n_variants).items(), 1):
        category = SubElement(quiz, "question", type="category")
        _text(category, "category", f"top/Positional encoding/{number:02} {title}")
        for variant, problem in enumerate(problems, 1):
            _question(quiz, f"{title}, variant {variant}", problem)
    indent(quiz)
    return tostring(quiz, encoding="UTF-8", xml_declaration=True)


def _question(quiz: Element, name: str, problem: Problem) -> None:
    question = SubElement(quiz, "question", type="numerical")
    _text(question, "name", name)
    _html(question, "questiontext", problem.text)
    _html(question, "generalfeedback", problem.why)
    SubElement(question, "defaultgrade").text = "1"
    # Moodle takes the first answer that matches, so the right one leads.
    answers = [(problem.answer, "Right."), *problem.mistakes.items()]
    for index, (value, remark) in enumerate(answers):
        answer = SubElement(question, "answer", fraction="0" if index else "100")
        SubElement(answer, "text").text = f"{value:.12g}"
        SubElement(answer, "tolerance").text = f"{marking.tolerance(value):.12f}"
        _html(answer, "feedback", remark)


def _text(parent: Element, tag: str, text: str, **attributes: str) -> None:
    SubElement(SubElement(parent, tag, attributes), "text").text = text


def _html(parent: Element, tag: str, text: str) -> None:
    paragraph = Element("p")
    paragraph.text = text
    _text(parent, tag, tostring(paragraph, encoding="unicode"), format="html")
