import threading

import pytest

from pe_core.ui import turns


@pytest.fixture(autouse=True)
def no_turns_taken(monkeypatch):
    monkeypatch.setattr(turns, "_ends", {})


def test_a_fourth_large_file_waits_for_a_turn_and_a_small_one_does_not(monkeypatch):
    for stamp in "abca":  # asking again keeps the same turn
        turns.take(stamp, 10**7)
    turns.take("small", 6_000)
    assert set(turns._ends) == {"a", "b", "c"}

    waiting, wait = threading.Event(), turns._changed.wait
    monkeypatch.setattr(turns._changed, "wait", lambda seconds: (waiting.set(), wait(seconds)))
    fourth = threading.Thread(target=turns.take, args=("d", 10**7))
    fourth.start()
    assert waiting.wait(10)
    turns.give_back("b")
    fourth.join()
    assert set(turns._ends) == {"a", "c", "d"}


def test_a_file_that_never_comes_loses_its_turn(monkeypatch):
    monkeypatch.setattr(turns, "PATIENCE", 0)
    for stamp in "abcd":
        turns.take(stamp, 10**7)
    assert set(turns._ends) == {"d"}
