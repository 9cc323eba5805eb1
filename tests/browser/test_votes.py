"""A vote that was counted stays counted, and a room shows only what the teacher sends to it."""

import csv
from dataclasses import replace

import redis
import servers
from actions import download
from harness import go, settle
from playwright.sync_api import expect

from pe_core.classroom import deck_files, stores
from pe_core.classroom.decks import Deck, Question, Slide

ASKS = Slide(
    "Rotation?scene=turning", note="PRIVATE", question=Question("Wich?", ("Tea", "Milk"), 2)
)
DECK = Deck("Mine", (ASKS, replace(ASKS, question=Question("And now?", ("Up", "Down")))))


def press(page, name):
    page.get_by_role("button", name=name, exact=True).click()
    settle(page)


def start(visit, url):
    """Return a teacher at the first question, and the path that joins the room."""
    teacher = visit(deck_files.link(DECK).removeprefix("./"), at=url)
    press(teacher, "Start a room")
    join = f"Join?room={teacher.locator('p.pe-code').inner_text()}"
    press(teacher, "Next →")
    return teacher, join


def vote(phone, option):
    phone.get_by_role("radio", name=option).check()
    expect(phone.locator(".pe-counted")).to_contain_text(option)
    return phone


def second_window(teacher, url):
    desk = teacher.context.new_page()
    desk.goto(f"{url}/Teach")
    settle(desk)
    return desk


def totals(desk):
    rows = csv.DictReader(download(desk, "Save the totals").decode("utf-8-sig").splitlines())
    return [(row["question"], row["answer"], row["votes"]) for row in rows if row["votes"] != "0"]


def test_votes_outlast_a_mended_typo_and_another_deck(visit, server):
    teacher, join = start(visit, server.url)
    phone = vote(visit(join, "phone"), "Milk")
    desk = second_window(teacher, server.url)
    press(desk, "Edit slide 1")
    desk.get_by_label("Your question").fill("Which drink?")
    press(desk, "Done")
    press(desk, "Present slide 1")
    expect(phone.locator("h2")).to_have_text("Which drink?")
    expect(teacher.locator(".pe-ask [role=status]")).to_have_text("1 of 1 answered")
    go(desk, "./Teach?scene=short")
    press(desk, "Present slide 2")
    go(desk, "./Teach")
    assert totals(desk) == [("Which drink?", "Milk", "1")]


def test_votes_come_back_when_redis_returns_to_a_snapshot(visit, tmp_path, monkeypatch):
    with servers.Restartable() as app:
        with servers.redis(tmp_path) as database, redis.from_url(database) as client:
            monkeypatch.setenv(stores.SETTING, database)
            app.start()
            teacher, join = start(visit, app.url)
            ann, bo = vote(visit(join, "phone", at=app.url), "Tea"), visit(join, at=app.url)
            client.save()
            vote(ann, "Milk"), vote(bo, "Milk")
            count = teacher.locator(".pe-ask [role=status]")
            expect(count).to_have_text("2 of 2 answered")
        teacher.reload()
        expect(teacher.get_by_text("does not answer")).to_be_visible()
        with servers.redis(tmp_path, int(database.rpartition(":")[2])):
            expect(count).to_have_text("2 of 2 answered")
            press(teacher, "Reveal →")
            expect(teacher.locator(".pe-bars data")).to_have_text(["0", "2"])


def test_a_restart_loses_no_closed_vote_and_sends_no_edit(visit):
    with servers.Restartable() as app:
        app.start()
        teacher, join = start(visit, app.url)
        gone, wanderer = (vote(visit(join, "phone", at=app.url), o) for o in ("Tea", "Milk"))
        gone.goto("about:blank")
        for name in ["Reveal →", "Next →", "Next →"]:
            press(teacher, name)
        vote(wanderer, "Up")
        other, other_join = start(visit, app.url)
        wanderer.goto(f"{app.url}/{other_join}")
        vote(wanderer, "Tea").goto("about:blank")
        other.goto("about:blank")
        desk = second_window(teacher, app.url)
        press(desk, "Remove slide 2")
        app.stop(teacher, desk)
        app.start(teacher, desk)
        wanderer.goto(f"{app.url}/{join}")
        expect(wanderer.locator("h2")).to_have_text("And now?")
        expect(teacher.locator(".pe-ask [role=status]")).to_have_text("1 of 1 answered")
        assert totals(desk) == [
            ("Wich?", "Tea", "1"),
            ("Wich?", "Milk", "1"),
            ("And now?", "Up", "1"),
        ]


def test_only_the_teacher_changes_a_rooms_deck_and_its_end_shows_no_note(visit, server):
    teacher, _ = start(visit, server.url)
    desk = second_window(teacher, server.url)
    go(desk, deck_files.link(Deck("Theirs", (Slide("RoPE", "A stranger's", "PRIVATE"),))))
    press(desk, "Open it in place of mine")
    press(desk, "Back to the room")
    expect(desk.locator("h2")).to_have_text("Wich?")
    go(desk, "./Teach")
    press(desk, "Send this deck to the room")
    expect(teacher.locator("h1")).to_contain_text("A stranger's")
    press(desk, "End the room")
    press(desk, "End it, and delete its votes")
    expect(teacher.locator("h1")).to_have_text("This show is over")
    teacher.get_by_role("link", name="Exit").click()
    expect(teacher.locator(".pe-slide")).to_be_visible()
    expect(teacher.get_by_text("PRIVATE")).to_have_count(0)
