"""A teacher and three phones go through a whole deck, and much goes wrong."""

import csv
from contextlib import ExitStack, contextmanager

import psutil
import pytest
import servers
from actions import download, query, scanned, share, slider, value
from harness import settle
from playwright.sync_api import expect

from pe_core.classroom import deck_files, stores
from pe_core.classroom.decks import Deck, Question, Slide

DECK = Deck(
    "Week 3",
    (
        Slide(
            "Rotation?scene=turning&offset=3",
            "The angle stays",
            note="PRIVATE NOTE",
            question=Question("What <b>stays</b>?", ("Hands", "Angle", "None"), 2, "HIDDEN REASON"),
        ),
        Slide("Wavelengths?scene=heatmap&base=100", "The table"),
        Slide("Wavelengths?scene=clocks", locked=True, question=Question("Turn?", answer=6.283)),
    ),
)
KEEP_SOCKETS = """window.sockets = [];
  window.WebSocket = class extends WebSocket {
    constructor(...given) { super(...given); sockets.push(this); }
  };"""


@pytest.fixture(params=["one process", "two replicas"])
def site(request, tmp_path, monkeypatch):
    """Give the app's address and its servers."""
    with ExitStack() as stack:
        if request.param == "two replicas":
            monkeypatch.setenv(stores.SETTING, stack.enter_context(servers.redis(tmp_path)))
        apps = [servers.Restartable() for _ in range(1 + (request.param == "two replicas"))]
        for app in apps:
            stack.enter_context(app).start()
        yield stack.enter_context(servers.nginx(tmp_path, *apps)) if apps[1:] else apps[0].url, apps


def n_visitors(app):
    connections = psutil.net_connections("tcp4")
    return sum(c.laddr.port == app.port and c.status == "ESTABLISHED" for c in connections)


@contextmanager
def no_wifi(page, *, is_long=True):
    page.context.set_offline(True)
    if is_long:  # after a short break the same socket carries on
        page.evaluate("sockets.forEach((socket) => socket.close())")
    expect(page.locator("html[data-offline]")).to_have_count(1)
    yield
    page.context.set_offline(False)
    expect(page.locator("html[data-offline]")).to_have_count(0, timeout=90_000)


def reload(page):
    page.reload()
    settle(page)


def click(teacher, heading):
    teacher.keyboard.press("PageDown")
    expect(teacher.locator("h1")).to_contain_text(heading)
    settle(teacher)


def vote(phone, option):
    phone.get_by_role("radio", name=option).check()
    expect(phone.locator(".pe-counted")).to_contain_text(option)


def test_a_class_through_a_whole_deck(visit, site):
    url, apps = site
    teacher = visit(deck_files.link(DECK).removeprefix("./"), at=url)
    teacher.get_by_role("button", name="Start a room").click()
    code = teacher.locator("p.pe-code").inner_text()
    join = f"{url}/Join?room={code}"
    expect(teacher).to_have_url(f"{join}&view=present")
    assert scanned(teacher) == join

    # Ann scans, Bo types, and Cy copies the projector's address.
    ann, bo = visit(f"Join?room={code}", "phone", at=url), visit("Join", "phone", at=url)
    bo.get_by_label("Room code").fill(f" {code.lower()}")
    bo.get_by_role("button", name="Join").tap()
    cy = visit(f"Join?room={code}&view=present", "phone", at=url)
    phones, heard = [ann, bo, cy], []
    expect(teacher.locator(".pe-way-in [role=status]").first).to_have_text("3 phones joined")
    for number in range(30):  # a cookie picks the replica
        if all(map(n_visitors, apps)):
            break
        bo.context.add_cookies([{"name": "pe_replica", "value": f"{number}", "url": url}])
        reload(bo)
    assert all(map(n_visitors, apps))
    cy.on("websocket", lambda socket: socket.on("framereceived", lambda data: heard.append(data)))
    for page in (teacher, ann, cy):
        page.add_init_script(KEEP_SOCKETS)
        reload(page)

    click(teacher, "A question")
    count = teacher.locator(".pe-ask [role=status]")
    for page in (teacher, *phones):
        expect(page.locator("h2")).to_have_text("What <b>stays</b>?")
        expect(page.locator(".pe-chart-holder, .pe-caption, .pe-bar")).to_have_count(0)
    vote(ann, "None")
    vote(ann, "Hands")
    vote(bo, "Hands")
    reload(bo)
    expect(bo.locator(".pe-counted")).to_contain_text("Hands")
    expect(count).to_have_text("2 of 3 answered")

    # Cy tries the clicker, then the teacher's buttons, then the teacher's fields less the secret.
    secret = teacher.evaluate("localStorage['pe.room']").rpartition("|")[2]
    turn = teacher.locator("[rel=next]").get_attribute("value")
    cy.keyboard.press("PageDown")
    press = f"<button id=forged data-press=move value='{turn}'></button>"
    cy.evaluate("(html) => document.body.insertAdjacentHTML('beforeend', html)", press)
    cy.evaluate("forged.click()")
    settle(cy)
    forged = f"deck||{secret.partition('.')[0]}.{code}"
    cy.evaluate("(text) => localStorage['pe.room'] = text", forged)
    cy.evaluate("sessionStorage['pe.show'] = 'room||'")
    cy.goto(teacher.url)
    expect(cy.get_by_text("That room has closed")).to_be_visible()
    cy.goto(join)
    expect(cy.get_by_role("radio")).to_have_count(3)
    sent_to_cy = b"".join(data if isinstance(data, bytes) else data.encode() for data in heard)
    assert b"stays" in sent_to_cy
    assert not [word for word in ("HIDDEN", "PRIVATE", secret) if word.encode() in sent_to_cy]

    assert share(teacher) == scanned(teacher) == join
    assert query(teacher) == {"room": code, "view": "present"}
    assert not [word for word in ("HIDDEN", "PRIVATE", secret) if word in teacher.content()]
    teacher.get_by_role("button", name="Close").click()

    with no_wifi(cy):
        cy.get_by_role("radio", name="Angle").check()
        expect(cy.locator(".pe-counted")).to_be_hidden()
    expect(count).to_have_text("3 of 3 answered")

    teacher.get_by_role("button", name="Ask again").click()
    expect(count).to_have_text("0 of 3 answered")
    expect(ann.get_by_role("radio", checked=True)).to_have_count(0)
    vote(ann, "Angle")
    for app in apps:
        app.stop()
    for page in (teacher, *phones):
        expect(page.locator("html[data-offline] h2")).to_have_text("What <b>stays</b>?")
    bo.get_by_role("radio", name="Angle").check()
    for app in apps:
        app.start()
    expect(count).to_have_text("2 of 3 answered", timeout=90_000)

    with no_wifi(teacher):
        teacher.keyboard.press("PageDown")
    expect(teacher.locator(".pe-bars data")).to_have_text(["2", "0", "1", "2", "0", "0"])
    expect(teacher.locator("[data-verdict=right]")).to_contain_text("Angle")
    expect(ann.locator(".pe-mine")).to_contain_text("Right.")
    expect(cy.get_by_role("radio")).to_have_count(0)

    click(teacher, "The angle stays")
    expect(slider(ann, "offset")).to_have_attribute("aria-valuetext", "3")
    slider(ann, "offset").press("ArrowLeft")
    expect(ann.get_by_role("button", name="Back to your teacher")).to_be_visible()
    slider(teacher, "offset").press("ArrowRight")
    expect(slider(bo, "offset")).to_have_attribute("aria-valuetext", "4")
    reload(teacher)
    assert (value(teacher, "offset"), value(ann, "offset")) == ("4", "2")
    ann.get_by_role("button", name="Back to your teacher").tap()
    expect(slider(ann, "offset")).to_have_attribute("aria-valuetext", "4")
    slider(bo, "base").press("ArrowRight")
    settle(bo)

    with no_wifi(ann, is_long=False):
        click(teacher, "The table")
        expect(ann.locator(".pe-plot").first).to_be_visible()
    for page in (teacher, *phones):
        expect(slider(page, "base")).to_have_attribute("aria-valuetext", "100")

    click(teacher, "A question")
    for phone, typed in zip(phones, ["2π", "1", "6,3"], strict=True):
        phone.get_by_role("textbox", name="Turn?").fill(typed)
        phone.get_by_role("button", name="Send").tap()
    expect(count).to_have_text("3 of 3 answered")
    click(teacher, "Your answers")
    expect(teacher.locator(".pe-plot .point")).to_have_count(3)
    expect(teacher.locator(".pe-score")).to_have_text("2 of 3 right")
    teacher.keyboard.press("PageDown")
    expect(cy.get_by_text("has locked the controls")).to_be_visible()
    expect(cy.locator(".pe-control")).to_have_count(0)

    click(teacher, "Week 3")
    rows = csv.reader(download(teacher, "Save the totals").decode("utf-8-sig").splitlines()[1:])
    assert [(r[0], r[2], r[3][:5], r[5]) for r in rows if r[5] != "0"] == [
        *[("1", "1", "Hands", "2"), ("1", "1", "Angle", "1"), ("1", "2", "Angle", "2")],
        *[("3", "1", "1", "1"), ("3", "1", "6.283", "1"), ("3", "1", "6.3", "1")],
    ]
    teacher.get_by_role("link", name="Exit").click()
    teacher.get_by_role("button", name="End the room").click()
    teacher.get_by_role("button", name="End it").click()
    for phone in phones:
        expect(phone.get_by_text("This room has ended")).to_be_visible()


def test_a_phone_starts_each_slide_at_the_top_but_stays_put_within_one(visit):
    slides = (Slide("Wavelengths?scene=heatmap", "One"), Slide("Wavelengths?scene=heatmap", "Two"))
    teacher = visit(deck_files.link(Deck(slides=slides)).removeprefix("./"))
    teacher.get_by_role("button", name="Start a room").click()
    phone = visit(f"Join?room={teacher.locator('p.pe-code').inner_text()}", "phone")
    click(teacher, "One")
    expect(phone.locator("h1")).to_have_text("One")
    settle(phone)
    main = phone.locator(".stMain")
    main.evaluate("(main) => main.scrollTo(0, 60)")
    slider(teacher, "pos").press("ArrowRight")
    expect(slider(phone, "pos")).to_have_attribute("aria-valuetext", "21")
    expect(main).to_have_js_property("scrollTop", 60)
    click(teacher, "Two")
    expect(phone.locator("h1")).to_have_text("Two")
    expect(main).to_have_js_property("scrollTop", 0)
    click(teacher, "Your deck")
    phone.get_by_role("link", name="open the lessons").tap()
    expect(phone.locator("h1")).to_have_text("Order changes the meaning")
