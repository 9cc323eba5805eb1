import threading

from pe_core.ui.turns import Turns


def test_a_fourth_waits_until_a_turn_is_given_back(monkeypatch):
    turns = Turns(3, patience=600)
    for name in "abca":  # asking again keeps the same turn
        turns.take(name)
    assert set(turns.ends) == {"a", "b", "c"}

    waiting, wait = threading.Event(), turns._changed.wait
    monkeypatch.setattr(turns._changed, "wait", lambda seconds: (waiting.set(), wait(seconds)))
    fourth = threading.Thread(target=turns.take, args=("d",))
    fourth.start()
    assert waiting.wait(10)
    turns.give_back("b")
    fourth.join()
    assert set(turns.ends) == {"a", "c", "d"}


def test_a_turn_that_is_never_given_back_lapses():
    turns = Turns(3, patience=0)
    for name in "abcd":
        turns.take(name)
    assert set(turns.ends) == {"d"}
