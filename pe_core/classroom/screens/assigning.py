"""The teacher's side of a reading: the students' link, and what their receipts say."""

import re
from collections import Counter

from pe_core.classroom import deck_files, plans, readings, submissions
from pe_core.classroom.history import History
from pe_core.classroom.readings import Reading, Returns
from pe_core.classroom.screens import answers, browser_state, chapters
from pe_core.classroom.screens.wording import plural, reported
from pe_core.ui import fields, inputs, links, text, uploads
from pe_core.ui.markup import sharing
from pe_core.ui.markup.elements import anchor

LONGEST_LINK = 6_000  # servers take about 8,000 characters, and a step adds its settings
LONGEST_SCANNED = 600  # a longer link's QR code is too fine for a phone's camera
N_MISTAKES = 5


@reported()
def show() -> None:
    """Offer a deck, or a chapter of the course, as reading, and take its receipts."""
    ready = {name: deck.title for name, deck in plans.DECKS.items()}
    ready |= {name: chapter.title for name, chapter in chapters.by_name().items()}
    name = inputs.choice("of", "Reading", {browser_state.OWN: "Your deck"} | ready)
    text.html(anchor("← Back to the decks", links.link("Teach", scene=name), t'class="pe-back"'))
    were_set = History.unpack(fields.recall("were_set"))  # each deck is named by its stamp
    if name == browser_state.OWN:
        own = readings.for_students(browser_state.own_deck())
        name = deck_files.pack(own) if own.slides else "plan"
        if own.slides:
            stamp = chapters.named(name).stamp
            others = History(tuple(step for step in were_set.past if step.edit != stamp))
            browser_state.keep("were_set", others.after(stamp, own).pack(), lasting=True)
    reading = chapters.named(name)
    _offer(name, reading)
    text.html(t"<h2>Receipts</h2>")
    given = uploads.upload(
        "receipts",
        "Or open your course site’s CSV or zip",
        max_megabytes=submissions.MAX_MEGABYTES,
        paste="Paste all the receipts",
    )
    if not given:
        return
    with reported(f"{given.name} was not used."):
        found = given.read(lambda file: submissions.read(file.read()))
        stamps = Counter(each.receipt.reading for each in found if not each.problem)
        if stamps.keys() - {reading.stamp}:
            reading = _version(reading, stamps, were_set)
        _report(reading, Returns(reading, found))


def _offer(name: str, reading: Reading) -> None:
    chapter, href = reading.chapter, links.link("Read", deck=name)
    url = fields.address() + href.removeprefix("./")
    about = (
        t"<p><b>{chapter.title}</b> has {plural(len(chapter.steps), 'step')}, "
        t"{plural(len(reading.questions), 'question')} and a receipt at the end. Your notes are "
        t"left out, but the answers are in it: it is for practice, not for an exam.</p>"
    )
    if len(url) > LONGEST_LINK:
        text.html(t"{about}<p>It is too long for a link, so put its file on your course site.</p>")
        file = deck_files.dumps(deck_files.unpack(name))
        fields.download("Save the students’ file", "reading.json", lambda: file)
        text.html(sharing.copyable("Students open the file here", f"{fields.address()}Read"))
        return
    text.html(
        t'<div class="pe-set"><div>{about}{sharing.copyable("Students’ link", url)}'
        t"<p>{anchor('Try it as a student', href)}</p>{sharing.reach_warning(fields.address())}"
        t"</div>{sharing.qr_code(url) if len(url) <= LONGEST_SCANNED else None}</div>"
    )


def _version(now: Reading, stamps: Counter[str], were_set: History) -> Reading:
    """Return the version that most receipts are from, or the one that the teacher chooses."""
    known = {
        stamp: chapters.named(deck_files.pack(deck_files.from_data(data)))
        for stamp, data in were_set.past
        if stamp in stamps
    } | {now.stamp: now}
    if stamps.keys() - known.keys() and (pasted := _as_it_was_set()):
        known.setdefault(pasted.stamp, pasted)
    labels = {
        stamp: f"{'The reading above' if each is now else 'As you set it earlier'}, with "
        f"{plural(len(each.chapter.steps), 'step')} ({plural(n, 'receipt')})"
        for stamp, n in stamps.most_common()
        if (each := known.get(stamp))
    }
    if not labels:
        return now
    return known[inputs.choice("version", "The version counted", labels, inline=True)]


def _as_it_was_set() -> Reading | None:
    """Return the reading of a link that the teacher pastes, which another browser set."""
    label = "Some are from a deck that this browser did not set. To count them, paste its link"
    if pasted := fields.field("set_link", label, limit=2 * LONGEST_LINK, button="Count them"):
        found = re.search(r"deck=([\w-]+)", pasted)
        with reported():
            return chapters.named(found[1] if found else "")
    return None


def _report(reading: Reading, returns: Returns) -> None:
    counted, refused = returns.counted, returns.refused
    n_finished = sum(receipt.is_finished for _, receipt, _ in counted)
    text.html(
        t'<p class="pe-verdict" role="status">{reading.chapter.title}: <b>{n_finished:,} of '
        t"{plural(len(counted), 'student')} finished.</b></p>"
    )
    if any("\ufffd" in each.source for each in [*counted, *refused]):
        text.note(
            "The file is not in UTF-8, so some letters beside the receipts show as \ufffd. "
            "The counts are right. To see those letters, save it as “CSV UTF-8”."
        )
    fields.download("Save as CSV", "receipts.csv", returns.as_csv)

    @text.fold("Who finished")
    def who() -> None:
        n_marked = sum(poll.answer is not None for poll in returns.polls)
        rows = [
            (
                receipt.name or "No name",
                source,
                f"{receipt.done.count('1')} of {len(receipt.done)}{' ✓' * receipt.is_finished}",
                "{}, then {} of {}".format(
                    *map(returns.n_right, (receipt.first, receipt.last)), n_marked
                ),
            )
            for source, receipt, _ in sorted(counted, key=lambda each: each.receipt.name.casefold())
        ]
        text.table(["Name", "Handed in as", "Steps", "Right"], rows, label="Who finished")

    if refused:

        @text.fold(f"Not counted: {len(refused):,}")
        def causes() -> None:
            rows = [(receipt.name, source, cause) for source, receipt, cause in refused]
            text.table(["Name", "Handed in as", "Cause"], rows, label="Not counted")

    if counted:
        _answers(returns)


def _answers(returns: Returns) -> None:
    items = [
        t"<li><b>{plural(n, 'student')}</b> said “{answers.words(poll, poll.label(vote))}”<br>"
        t"<small>Question {question + 1}. {answers.words(poll, poll.text)}</small></li>"
        for (question, vote), n in returns.mistakes().most_common(N_MISTAKES)
        for poll in [returns.polls[question]]
    ]
    if items:
        text.html(t"<h3>The commonest mistakes, at the first try</h3><ul>{items}</ul>")
    for question, poll in enumerate(returns.polls):
        text.html(t'<h3 class="pe-returned">{question + 1}. {answers.words(poll, poll.text)}</h3>')
        rounds = returns.rounds(question)
        answers.picture(poll, rounds, height=0.7, names=("first", "last"))
        text.html(answers.solution(poll, answers.score(poll, rounds)))
