"""Find the receipts in what a course site gives back: text, a CSV or a zip of files."""

import html
import io
import re
import zipfile
import zlib
from bisect import bisect
from collections.abc import Iterator
from itertools import islice, pairwise
from typing import NamedTuple

import webencodings

from pe_core.classroom import receipts

MAX_MEGABYTES = 20  # as given, and again when unpacked
MAX_RECEIPTS = 5_000  # and files in a zip
MAX_LINES = 200_000

_TAG = re.compile(r"</?[A-Za-z][\w:]*(?:\s[^<>]{0,2000})?/?>")
# A mail client may break a line anywhere, and quote the next. A word processor changes dashes.
_GAP = r"[\s>=\u00ad\u200b]{0,20}+"
_START, _END = (
    _GAP.join(mark).replace("-", "[-\u2010-\u2014]").replace("#", r"(\d{1,3})")
    for mark in ("PE-R#-", receipts.END)
)
_MARK = re.compile(f"{_START}|{_END}")
_ROW = re.compile(r'(?:(?<![^,;\t\n])"(?:[^"]++|"")*+"|[^\n"]++|")++')  # a cell may span lines
_BETWEEN_CELLS = re.compile(r'[,;\t"]|[A-Z2-7]{20,}')  # or what is left of a cut receipt
_HIDDEN = re.compile(r"(?:^|/)(?:__MACOSX/|\.|Thumbs\.db$|desktop\.ini$)|/$")


class Submission(NamedTuple):
    """A receipt, or why it cannot be read."""

    source: str = ""  # its file or its row, where a course site puts the student's name
    receipt: receipts.Receipt = receipts.Receipt()  # an empty one, if it cannot be read
    problem: str = ""


def read(data: bytes) -> list[Submission]:
    """Return every receipt in a file, or raise a ValueError if the whole file is refused."""
    found = list(islice(_submissions(data), MAX_RECEIPTS + 1))
    if len(found) > MAX_RECEIPTS:
        raise ValueError(f"It holds more than the limit of {MAX_RECEIPTS:,} receipts.")
    if not found:
        raise ValueError(f"It holds no receipt. Each starts with {receipts.START}.")
    return found


def _submissions(data: bytes) -> Iterator[Submission]:
    if not data.startswith(b"PK\x03\x04"):
        yield from _in_text(data)
        return
    for path, content in _Unpacker().files(data).items():
        none = Submission(problem="No receipt could be read in this file.")
        for found in list(islice(_in_text(content), MAX_RECEIPTS + 1)) or [none]:
            yield found._replace(source=f"{path[-200:]} {found.source}".strip())


class _Unpacker:
    """Opens a zip and the zips in it, such as Word's files, within one limit for them all."""

    def __init__(self) -> None:
        self.n_bytes = self.n_files = 0

    def files(self, data: bytes, *, is_nested: bool = False) -> dict[str, bytes]:
        try:
            archive = zipfile.ZipFile(io.BytesIO(data))
        except zipfile.BadZipFile, NotImplementedError, ValueError:
            if is_nested:
                return {}
            raise ValueError("This zip is damaged or cut short. Download it again.") from None
        members = [each for each in archive.infolist() if not _HIDDEN.search(each.filename)]
        self.n_bytes += sum(member.file_size for member in members)
        self.n_files += len(members)
        if self.n_bytes > MAX_MEGABYTES * 1e6 or self.n_files > MAX_RECEIPTS:
            limit = f"{MAX_MEGABYTES} MB or {MAX_RECEIPTS:,} files"
            raise ValueError(f"Unpacked, it is over the limit of {limit}.")
        files = {member.filename: _unpacked(archive, member) for member in members}
        for path, content in files.items():
            if content.startswith(b"PK\x03\x04") and not is_nested:
                files[path] = b"\n".join(self.files(content, is_nested=True).values())
        is_document = "[Content_Types].xml" in files or "mimetype" in files
        return {"": b"\n".join(files.values())} if is_document else files


def _unpacked(archive: zipfile.ZipFile, member: zipfile.ZipInfo) -> bytes:
    """Return a member, or nothing if it is damaged or locked. No more than its size is unpacked."""
    if member.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
        return b""  # other methods ignore that size
    try:
        with archive.open(member) as file:
            return file.read(member.file_size)
    except zipfile.BadZipFile, zlib.error, EOFError, RuntimeError, ValueError:
        return b""


def _in_text(data: bytes) -> Iterator[Submission]:
    decoded, _ = webencodings.decode(data, "utf-8", errors="replace")
    text = _TAG.sub(" ", html.unescape(re.sub(r"\r\n?", "\n", decoded)))
    spans = list(islice(_spans(text), MAX_RECEIPTS + 1))
    rows = [row.span() for row in islice(_ROW.finditer(text), MAX_LINES + 1)] if spans else []
    if len(rows) > MAX_LINES:
        raise ValueError(f"It is over the limit of {MAX_LINES:,} lines.")
    edges = [0, *(edge for start, end, _ in spans for edge in (start, end)), len(text)]
    for i, (start, end, found) in enumerate(spans):
        # The rest of its row says whose it is.
        first, last = (rows[bisect(rows, (at, len(text))) - 1] for at in (start, end - 1))
        before = text[max(first[0], edges[2 * i]) : start]
        after = text[end : min(last[1], edges[2 * i + 3])]
        cells = map(receipts.tidy_name, _BETWEEN_CELLS.split(f"{before[:300]},{after[:300]}"))
        source = ", ".join(filter(None, cells))[:200]
        yield found._replace(source=source)


def _spans(text: str) -> Iterator[tuple[int, int, Submission]]:
    """Yield where each receipt starts and ends in `text`, and what it holds."""
    marks = [None, *islice(_MARK.finditer(text), 2 * MAX_RECEIPTS + 2), None]
    for mark, following in pairwise(marks):
        is_open, closes = mark and mark[1], following and not following[1]
        if mark and following and is_open and closes:
            code = re.sub(r"[^0-9A-Za-z]", "", text[mark.end() : following.start()])
            try:
                found = Submission(receipt=receipts.loads(int(mark[1]), code))
            except ValueError as error:
                found = Submission(problem=str(error))
            yield mark.start(), following.end(), found
        elif mark and is_open:
            yield *mark.span(), Submission(problem="It is cut short: its end is missing.")
        elif following and closes:
            yield *following.span(), Submission(problem="It is cut short: its start is missing.")
