"""The time from a file of 1,000 receipts to the teacher's page: python -m benchmarks.receipts

The reading is the 75-minute deck, and the answers are random. "rules" reads and counts the
receipts, and writes the CSV. "page" reads them again and draws everything, with its folds open.
"""

import io
import random
import time
import zipfile
from collections.abc import Iterator

from pe_core.classroom import receipts, results, submissions
from pe_core.classroom.readings import Reading, Returns
from pe_core.classroom.screens import chapters
from pe_core.ui import recording
from pe_core.ui.page import Request
from pe_core.ui.web import replies

N_STUDENTS = 1_000


def codes(reading: Reading) -> Iterator[str]:
    rng, done = random.Random(0), "1" * len(reading.chapter.steps)
    choices = [
        [*poll.totals([])] or [f"{n / 100:g}" for n in range(1000)]
        for _, _, poll in reading.questions
    ]
    for n in range(N_STUDENTS):
        first, last = (tuple(map(rng.choice, choices)) for _ in range(2))
        yield receipts.dumps(
            receipts.Receipt(reading.stamp, f"{n:08}", f"S {n}", done, first, last)
        )


def files(reading: Reading) -> dict[str, bytes]:
    each, zipped = dict(enumerate(codes(reading))), io.BytesIO()
    with zipfile.ZipFile(zipped, "w", zipfile.ZIP_DEFLATED) as archive:
        for n, code in each.items():
            archive.writestr(f"Student {n}/onlinetext.html", f"<body><p>{code}</p></body>")
    return {
        "text": "\n".join(each.values()).encode(),
        "CSV": results.csv_file((f"Student {n}", f"<p>{code}</p>") for n, code in each.items()),
        "zip": zipped.getvalue(),
    }


def main() -> None:
    reading = chapters.named("long")
    recording.record("/Teach?scene=reading&of=long")  # the teacher has the page open
    for kind, data in files(reading).items():
        start = time.perf_counter()
        returns = Returns(reading, submissions.read(data))
        returns.as_csv()
        counted = time.perf_counter()
        query, given = {"scene": "reading", "of": "long"}, {"given_receipts": f"1 {len(data)} a"}
        request = Request(query, given, files={"receipts": data}, open_folds=True)
        replies.compose(recording.run(recording.pages()["Teach"], request))
        print(
            f"{kind:5}{len(returns.counted):6,} counted   rules {counted - start:.2f} s   "
            f"page {time.perf_counter() - counted:.2f} s"
        )


if __name__ == "__main__":
    main()
