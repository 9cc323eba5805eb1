"""Every test that takes `store` runs in this process and against a real Redis."""

import re
import time
from concurrent.futures import ThreadPoolExecutor

import pytest
import redis
import servers

from pe_core.classroom import packing, rooms, shows, stores, waking
from pe_core.classroom.decks import Deck, Question, Slide
from pe_core.classroom.polls import Poll
from pe_core.classroom.results import Result
from pe_core.classroom.rooms import Busy, Refused, Rooms

DECK = Deck(
    slides=(
        Slide("RoPE?scene=shift", question=Question("Which?", ("This", "That"), 2)),
        Slide("Rotation?pos=3"),
    )
)
HALL, HOME = "192.0.2.1", "198.51.100.7"


class Clock:
    def __init__(self):
        self.now = time.time()

    def __call__(self):
        return self.now


@pytest.fixture(scope="module")
def redis_url(tmp_path_factory):
    with servers.redis(tmp_path_factory.mktemp("redis")) as url:
        yield url


@pytest.fixture(params=["in process", "in Redis"])
def emptied(request):
    """Return a function that gives the store as a restart would leave it."""

    def emptied():
        if request.param == "in process":
            return stores.connect("")
        url = request.getfixturevalue("redis_url")
        with redis.from_url(url) as client:
            client.flushall()
        return stores.connect(url)

    return emptied


@pytest.fixture
def store(emptied):
    return emptied()


@pytest.fixture
def clock():
    return Clock()


@pytest.fixture
def hall(store, clock):
    return Rooms(store, clock)


@pytest.fixture
def secret(hall):
    return hall.new_secret()


@pytest.fixture
def host(hall, secret):
    """A room whose first question is open."""
    host = hall.host(secret, HOME)
    host.present(shows.resume(DECK, "", live=True).forward())
    return host


def phone(hall, code, token, backup=""):
    guest = hall.guest(code, token, HALL)
    guest.enter(backup)
    return guest


def vote(hall, host, token, answer, backup=""):
    """Vote on the open question, and return the phone's backup."""
    return phone(hall, host.code, token, backup).vote(host.show.ballot, answer)


def test_a_store_keeps_limits_and_forgets_on_time(store):
    soon = time.time() + 60
    assert [store.put("t", key, "é", until=soon, limit=2) for key in "abca"] == [1, 1, 0, 1]
    assert (store.read("t"), store.size("t"), store.get("t", "c")) == (
        {"a": "é", "b": "é"},
        2,
        None,
    )
    store.put("old", "a", "", until=time.time() - 1)
    store.drop("t")
    assert store.read("old") == store.read("t") == {}


def test_each_phone_counts_once_and_may_change_its_mind_until_the_reveal(hall, host):
    ballot = host.show.ballot
    for token, answer in [("ann", "1"), ("bo", "1"), ("ann", "2"), ("ann", "2")]:
        votes = vote(hall, host, token, answer)
    host.present(host.show.forward())
    assert vote(hall, host, "ann", "2") == votes  # a request sent again
    for token in ["bo", "cy"]:
        with pytest.raises(Refused, match="after the vote had closed"):
            phone(hall, host.code, token).vote(ballot, "2")
    assert (host.votes(ballot), host.n_members()) == (["1", "2"], 3)


def test_votes_sent_at_once_are_all_counted_and_the_room_fills_no_further(hall, host, monkeypatch):
    monkeypatch.setattr(rooms, "MAX_MEMBERS", 50)
    ballot = host.show.ballot
    with ThreadPoolExecutor(20) as pool:
        tries = [
            pool.submit(lambda n: phone(hall, host.code, str(n)).vote(ballot, str(n)), n)
            for n in range(60)
        ]
    admitted = [str(n) for n, done in enumerate(tries) if not done.exception()]
    assert len(admitted) == 50
    assert host.votes(ballot) == sorted(admitted)
    assert all("is full" in str(done.exception()) for done in tries if done.exception())


def test_after_a_restart_the_secret_and_the_backups_bring_it_all_back(hall, host, secret, emptied):
    ballot, revealed = host.show.ballot, host.show.forward()
    votes = vote(hall, host, "ann", "1")
    signature, _ = vote(hall, host, "bo", "1").split()
    altered = f"{signature} {packing.pack({ballot: [1, '2']})}"
    after = Rooms(emptied())
    assert after.guest(host.code, "ann", HALL) is None
    assert after.host(after.new_secret(), HOME).code != host.code
    again = after.host(secret, HOME)
    again.present(revealed)
    for token, held in [("ann", votes), ("ann", votes), ("bo", altered), ("cy", votes)]:
        phone(after, host.code, token, held)
    assert (again.code, again.votes(ballot)) == (host.code, ["1"])


def test_nothing_that_a_phone_or_the_store_holds_is_the_secret(hall, host, secret, store):
    backup = vote(hall, host, "ann", "1")
    for guess in [
        "",
        host.code,
        *backup.split(),
        secret.partition(".")[0],
        *store.read(host.code).values(),
    ]:
        with pytest.raises(Refused):
            hall.host(guess, HALL)


def test_a_room_closes_after_six_hours_and_no_secret_can_ask_for_longer(hall, secret, clock):
    with pytest.raises(Refused, match="lasts 6 hours"):
        hall.host("9" + secret[1:], HOME)
    clock.now += 6 * 3600
    with pytest.raises(Refused, match="lasts 6 hours"):
        hall.host(secret, HOME)


def test_all_that_redis_holds_expires_and_none_of_it_names_anyone(redis_url):
    hall = Rooms(stores.connect(redis_url))
    host = hall.host(secret := hall.new_secret(), HOME)
    host.present(shows.resume(DECK, "", live=True).forward())
    phone(hall, host.code, "token-of-ann").vote(host.show.ballot, "1")
    with redis.from_url(redis_url, decode_responses=True) as client:
        held = {key: client.hgetall(key) for key in client.scan_iter()}
        assert all(0 < client.ttl(key) <= 6 * 3600 for key in held)
    assert host.code in str(held)
    assert not [word for word in (HALL, HOME, "token-of-ann", secret[11:]) if word in str(held)]


def test_ending_a_room_forgets_it_and_another_tab_cannot_revive_it(hall, host, secret):
    votes = vote(hall, host, "ann", "1")
    host.results(asked(host), "")
    host.end()
    with pytest.raises(Refused, match="has ended"):
        hall.host(secret, HOME)
    guest = phone(hall, host.code, "ann", votes)
    assert (guest.ended, guest.show) == (True, None)
    is_local = isinstance(hall.store, stores.InProcess)
    tables = hall.store._tables if is_local else hall.store._call("KEYS", "*")
    left = {name.removeprefix("pe:") for name in tables if not re.search("opened:|tried:", name)}
    assert left == {host.code}


def asked(host):
    return {host.show.ballot: Result("Deck", 1, 1, Poll("Which?", ["This", "That"], 2, ""))}


def test_a_store_that_goes_back_in_time_gets_the_latest_votes_and_no_earlier_ones(hall, host):
    ballot, store = host.show.ballot, hall.store
    early = vote(hall, host, "ann", "1")
    snapshot = {
        name: store.read(name) for name in [f"{host.code}:members", f"{host.code}:{ballot}"]
    }
    late = vote(hall, host, "ann", "2", early)
    for name, rows in snapshot.items():
        store.put(name, *rows.popitem(), until=host.until)
    for votes in (late, early):
        phone(hall, host.code, "ann", votes)
        assert host.votes(ballot) == ["2"]


def test_the_teachers_backup_keeps_totals_that_no_phone_brings_back(hall, host, secret, emptied):
    questions, votes = asked(host), vote(hall, host, "ann", "1")
    vote(hall, host, "bo", "2")
    _, backup = host.results(questions, "")
    after = Rooms(emptied())
    again = after.host(secret, HOME)
    phone(after, host.code, "ann", votes)
    assert again.results({}, "x" + backup)[0] == []
    (result,), _ = again.results({}, backup)
    assert (result.poll.text, result.tally.votes) == ("Which?", ["1", "2"])
    assert again.votes(*questions) == ["1", "2"]


def test_a_guesser_must_wait_but_the_hall_need_not(hall, host, clock):
    other = hall.host(hall.new_secret(), HOME)
    phone(hall, host.code, "first")
    for _ in range(100):  # a hall that waits for a room to reopen tries one code
        assert hall.guest("BBBBBB", "ann", HALL) is None
    with pytest.raises(Busy):
        for letter in rooms.LETTERS[:20]:
            hall.guest("CCCCC" + letter, "guesser", HALL)
    with pytest.raises(Busy):
        hall.guest(other.code, "guesser", HALL)
    assert hall.guest(host.code, "late", HALL)
    clock.now += 10
    assert hall.guest(other.code, "guesser", HALL)


def test_one_address_cannot_use_up_the_rooms(hall, host, secret, monkeypatch):
    monkeypatch.setattr(rooms, "ROOMS_AN_HOUR_FROM_ONE_ADDRESS", 1)
    with pytest.raises(Busy, match="Too many rooms"):
        hall.host(hall.new_secret(), HOME)
    assert hall.host(secret, HOME).code == host.code != hall.host(hall.new_secret(), HALL).code


def test_the_teachers_settings_reach_the_phones_and_end_with_the_slide(hall, host):
    host.present(host.show.opened(2))
    host.adjust({"pos": "9"})
    assert phone(hall, host.code, "ann").settings == {"pos": "9"}
    host.present(host.show.forward().back())
    assert phone(hall, host.code, "ann").settings == {"pos": "3"}


def test_a_page_is_woken_once_by_what_it_waits_for_and_a_drag_is_paced(hall, host, store, clock):
    waker, woken = waking.Waker(store, clock), []

    def sleep_then_tick(change):
        record = store.read(host.code)
        seen = {key: record.get(key) for key in (rooms.SHOW, rooms.SETTINGS)}
        waker.watch("ann", lambda: woken.append("ann"), host.code, seen, 600)
        change()
        woken.clear()
        waker.tick()
        waker.tick()
        return len(woken)

    assert sleep_then_tick(lambda: phone(hall, host.code, "bo")) == 0
    assert sleep_then_tick(lambda: host.adjust({"pos": "1"})) == 1
    assert sleep_then_tick(lambda: host.adjust({"pos": "2"})) == 0
    clock.now += 1
    waker.tick()
    assert woken == ["ann"]
    assert sleep_then_tick(lambda: host.present(host.show.forward())) == 1
    assert sleep_then_tick(lambda: setattr(clock, "now", clock.now + 600)) == 1


def test_a_redis_that_stops_raises_connection_errors_and_is_used_again_when_back(tmp_path):
    with servers.redis(tmp_path) as url:
        store = stores.connect(url)
        store.put("t", "a", "1", until=time.time() + 60)
    with pytest.raises(ConnectionError):
        store.read("t")
    with servers.redis(tmp_path, int(url.rpartition(":")[2])):
        assert store.read("t") == {}


@pytest.mark.parametrize(
    ("command", "cause"),
    [
        ("CONFIG SET maxmemory 1", "is full"),
        ("CONFIG SET requirepass new", "refused this app's password"),
        ("ACL SETUSER default -eval", "log says why"),
    ],
)
def test_a_redis_error_names_its_cause_and_is_logged_once(tmp_path, caplog, command, cause):
    with servers.redis(tmp_path) as url, redis.from_url(url) as client:
        client.execute_command(*command.split())
        for _ in range(3):
            with pytest.raises(ConnectionError, match=cause):
                stores.connect(url).put("t", "a", "1", until=time.time() + 60)
    assert len(caplog.records) == 1


def test_a_key_lasts_as_long_as_asked_whatever_the_databases_clock(redis_url, monkeypatch):
    store = stores.connect(redis_url)
    monkeypatch.setattr(time, "time", lambda: 1000.0)
    store.put("slow", "a", "1", until=1060)
    assert 50 < store._call("TTL", "pe:slow") <= 60


def test_a_bad_setting_is_named_without_its_password():
    with pytest.raises(ValueError, match=r"PE_EXPLORER_ROOMS must be redis://.*, not 'http'$"):
        stores.connect("http://user:password@127.0.0.1")
