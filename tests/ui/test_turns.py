import threading

from pe_core.ui.turns import Turns


def test_those_who_wait_get_a_turn_in_the_order_that_they_came():
    turns = Turns(3, patience=600)
    for name in "abca":  # asking again keeps the same turn
        turns.take(name)
    threads = [threading.Thread(target=turns.take, args=(name,)) for name in "de"]
    for n_waiting, thread in enumerate(threads, 1):
        thread.start()
        while len(turns.queue) < n_waiting:
            assert thread.is_alive()
    for given_back, thread, holders in zip("ba", threads, ["acd", "cde"], strict=True):
        turns.give_back(given_back)
        thread.join()
        assert set(turns.ends) == set(holders)


def test_a_turn_that_is_never_given_back_lapses():
    turns = Turns(3, patience=0)
    for name in "abcd":
        turns.take(name)
    assert set(turns.ends) == {"d"}


def test_one_who_lets_others_pass_goes_after_them():
    turns, order = Turns(1, patience=60), []

    def wait(name, lets_pass):
        turns.take(name, lets_pass=lets_pass)
        order.append(name)
        turns.give_back(name)

    turns.take("first")
    threads = [threading.Thread(target=wait, args=given) for given in [("drag", 60), ("click", 0)]]
    for count, thread in enumerate(threads, 1):
        thread.start()
        while len(turns.queue) < count:
            thread.join(0.001)
    turns.give_back("first")
    for thread in threads:
        thread.join()
    assert order == ["click", "drag"]
