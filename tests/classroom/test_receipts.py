"""Receipts, as students make them and as course sites give them back."""

import base64
import csv
import io
import random
import textwrap
import zipfile
import zlib

import pytest

from pe_core.classroom import receipts, submissions
from pe_core.classroom.polls import Poll
from pe_core.classroom.readings import Asked, Reading, Returns
from pe_core.classroom.receipts import Receipt
from pe_core.teaching.steps import Chapter, Step

READING = Reading(
    Chapter("week", "Week 1", [Step(name, name) for name in "abc"]),
    [
        Asked(0, 1, Poll("Which?", ["x", "y", "z"], 2, "")),
        Asked(2, 1, Poll("=How long?", [], 6.283, "")),
    ],
)
ANN = Receipt(READING.stamp, "reader-1", "Ann Müller 李", "111", ("1", "-360"), ("2", "6.28"))
BO = Receipt(READING.stamp, "reader-2", "", "100", ("1", ""), ("1", ""))
A, B = map(receipts.dumps, (ANN, BO))


def zipped(files, method=zipfile.ZIP_DEFLATED):
    file = io.BytesIO()
    with zipfile.ZipFile(file, "w", method) as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return file.getvalue()


def table(rows, encoding="utf-8", **options):
    file = io.StringIO()
    csv.writer(file, **options).writerows(rows)
    return file.getvalue().encode(encoding)


def wrapped(text, width, between):
    return between.join(textwrap.wrap(text, width, break_on_hyphens=False))


def returns(*lines):
    return Returns(READING, submissions.read("\n".join(lines).encode()))


MOODLE = [
    ["Identifier", "Full name", "Status", "Online text"],
    ["Participant 1", "Müller, Ann", "Submitted", f'<p dir="ltr">Hi "Sir",</p>\n<p>{A}<br></p>'],
    ["Participant 2", "Cy", "No submission", ""],
    ["Participant 3", "Bo", "Submitted", f"<p>{wrapped(B, 20, '<br />&nbsp;')}</p>"],
]
FORMS = [["Time", "Receipt", "Name"], ["5/1/2027", A, "Ann"], ["5/1/2027", f" {B}\n", "Bo"]]
WORD = zipped(
    {
        "[Content_Types].xml": "<Types/>",
        "word/document.xml": f"<w:p><w:t>{B[:30]}</w:t><w:t>{B[30:]}</w:t></w:p>",
    }
)
GIVEN_BACK = {
    "pasted": f"Ann: {A}\nBo: {B}".encode(),
    "one line": f"Ann {A} Bo {B}".encode(),
    "mail": f"Ann {wrapped(A, 7, '\r\n> ')}\r\n\r\nBo {wrapped(B, 3, '=\r\n')}".encode(),
    "escaped": f"Ann &lt;p&gt;{wrapped(A, 30, '&lt;br&gt;')}\nBo {B.replace('-', '–')}".encode(),
    "Moodle": table(MOODLE, "utf-8-sig"),
    "Excel, Unicode text": table(MOODLE, "utf-16", delimiter="\t"),
    "Excel, semicolons": table(MOODLE, "cp1252", delimiter=";"),
    "Google Forms": table(FORMS, quoting=csv.QUOTE_ALL),
    "zip": zipped(
        {
            "Week 1/": "",
            "Week 1/Ann_1_assignsubmission_onlinetext/onlinetext.html": f"<body>{A}</body>",
            "__MACOSX/Week 1/._onlinetext.html": b"\0\5\x16\7",
            "Week 1/.DS_Store": b"\0",
            "Week 1/Bo_3_assignsubmission_file/receipt.docx": WORD,
        }
    ),
}


@pytest.mark.parametrize("kind", GIVEN_BACK)
def test_receipts_are_found_with_whose_they_are(kind):
    ann, bo = submissions.read(GIVEN_BACK[kind])
    assert (ann.receipt, bo.receipt) == (ANN, BO)
    assert "Ann" in ann.source
    assert "Bo" in bo.source
    assert "Ann" not in bo.source


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16"])
def test_accents_in_a_row_are_kept(encoding):
    assert "Müller, Ann" in submissions.read(table(MOODLE, encoding))[0].source


def test_any_change_or_cut_is_noticed_and_the_rest_count():
    middle = range(len(receipts.START), len(A) - len(receipts.END) - 1)
    changed = [f"{A[:i]}{'7' if A[i] != '7' else 'A'}{A[i + 1 :]}" for i in middle]
    changed += [A[:i] + A[i + 1 :] for i in middle]
    for cause, damaged in [
        ("damaged", changed),
        ("end is missing", [A[:i] for i in middle]),
        ("start is missing", [A[i:] for i in middle]),
        ("newer", [A.replace("R1", "R2", 1)]),
        ("limit", [receipts.START + "A" * 5001 + receipts.END]),
        ("another deck", [receipts.dumps(ANN._replace(reading="other"))]),
        ("another deck", [receipts.dumps(ANN._replace(first=("4", "1")))]),
        ("another deck", [receipts.dumps(ANN._replace(last=()))]),
        ("damaged", [receipts.dumps(ANN._replace(last=("2", "=9^9^9")))]),
    ]:
        for code in damaged:
            result = returns(code, B)
            assert [receipt for _, receipt, _ in result.counted] == [BO]
            assert [cause in each.problem for each in result.refused] == [True]


def test_a_repeat_counts_once_at_its_furthest_and_twins_count_twice():
    early = receipts.dumps(ANN._replace(done="100", name=""))
    result = returns(A, early, A, B, receipts.dumps(BO._replace(reader="reader-3")))
    assert [receipt.done for _, receipt, _ in result.counted] == ["111", "100", "100"]
    assert ["repeat" in each.problem for each in result.refused] == [True, True]


def test_the_totals_and_the_csv():
    cy = Receipt(READING.stamp, "reader-3", "=SUM(A1) $x$", "111", ("3", "?"), ("3", "6.3"))
    result = returns(A, f"@bo {B}", receipts.dumps(cy), f"+dee {A[:40]}")
    assert result.rounds(0) == [["1", "1", "3"], ["2", "1", "3"]]
    assert result.rounds(1) == [["-360"], ["6.28", "6.3"]]
    assert result.mistakes() == {(0, "1"): 2, (0, "3"): 1, (1, "-360"): 1}
    header, *rows = csv.reader(io.StringIO(result.as_csv().decode("utf-8-sig")))
    assert header[-1] == "2 last: =How long?"
    assert rows[:3] == [
        ["Ann Müller 李", "", "", "yes", "3", "0", "2", "A", "B", "-360", "6.28"],
        ["", "'@bo", "", "no", "1", "0", "0", "A", "A", "", ""],
        ["'=SUM(A1) $x$", "", "", "yes", "3", "0", "1", "C", "C", "?", "6.3"],
    ]
    assert rows[3][1].startswith("'+dee")


def test_any_number_that_a_student_types_comes_back():
    rng, poll = random.Random(0), READING.questions[1].poll
    for _ in range(500):
        number = rng.uniform(-1, 1) * 10 ** rng.randint(-30, 17)
        receipt = ANN._replace(first=("1", receipts.vote(poll, repr(number))))
        assert float(returns(receipts.dumps(receipt)).rounds(1)[0][0]) == number


def test_the_largest_receipt_is_within_the_limit():
    rng = random.Random(0)
    first, last = (tuple(repr(-rng.random() * 1e-100) for _ in range(60)) for _ in range(2))
    name = "".join(chr(rng.randrange(0x20000, 0x2A000)) for _ in range(receipts.LONGEST_NAME))
    receipt = ANN._replace(name=name, done="1" * 120, first=first, last=last)
    assert submissions.read(receipts.dumps(receipt).encode())[0].receipt == receipt


def test_a_receipt_that_unpacks_to_much_more_is_damaged():
    data = zlib.compress(b"[" * 1_000_000, wbits=-15)
    code = base64.b32encode(data + zlib.crc32(data).to_bytes(4)).decode().rstrip("=")
    with pytest.raises(ValueError, match="damaged"):
        receipts.loads(1, code)


def test_a_file_in_a_zip_with_no_receipt_is_listed():
    found = submissions.read(zipped({"ann.txt": A, "cy/photo.png": b"\x89PNG\0\xff"}))
    assert [(each.source, bool(each.problem)) for each in found] == [
        ("ann.txt", False),
        ("cy/photo.png", True),
    ]


@pytest.mark.parametrize(
    ("make", "cause"),
    [
        (lambda: b"name,text\nAnn,hello", "no receipt"),
        (lambda: zipped({"a.txt": A})[:-10], "damaged"),
        (lambda: zipped({"a.txt": bytes(21_000_000)}), "limit"),
        (lambda: zipped(dict.fromkeys("abc", zipped({"a": bytes(8_000_000)}))), "limit"),
        (lambda: zipped(dict.fromkeys(map(str, range(5001)), "")), "limit"),
        (lambda: A.encode() + b"\na" * 200_001, "limit"),
        (lambda: receipts.START.encode() * 100_000, "limit"),
    ],
)
def test_a_whole_file_is_refused_with_its_cause(make, cause):
    with pytest.raises(ValueError, match=cause):
        submissions.read(make())
