"""Orders reach the browser though replies are skipped or lost, and a press is acted on once."""

from types import SimpleNamespace

from pe_core.ui.page import Orders, Request
from pe_core.ui.web import surface
from pe_core.ui.web.exchange import Exchange
from scripts import protocol

ADDED = Orders(remembered={"deck": ("two slides", True)}, amended={"pos": "", "base": "5"})


def test_a_woken_page_goes_on_from_its_orders_and_repeats_them():
    exchange = Exchange("a.1", Request({"pos": "3"}, presses={"add": ""}))
    exchange.note(ADDED)
    assert exchange.request == Request({"base": "5"}, {"deck": "two slides"})
    exchange.note(Orders())
    assert [orders["remembered"] for orders in exchange.orders] == [ADDED.remembered]


def test_a_press_whose_reply_was_lost_gets_its_orders_again_and_is_not_run(monkeypatch):
    monkeypatch.setattr(surface.st, "context", SimpleNamespace(ip_address=None))
    sent = {"id": "a.2", "query": {}, "fields": {}, "presses": {"add": ""}, "files": {}}
    first = Exchange("a.1", Request())
    first.note(ADDED)
    reader = surface.Reader(acted=("a.1", first.orders))
    again, new = (surface._exchange(sent | {"action": id}, reader) for id in ("a.1", "a.2"))
    assert (again.request.presses, again.orders) == ({}, first.orders)
    assert (new.request.presses, new.orders) == ({"add": ""}, [])


def test_javascript_has_the_same_shapes():
    assert protocol.TARGET.read_text(encoding="utf-8") == protocol.declarations()
