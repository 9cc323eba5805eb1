"""Orders reach the browser though replies are skipped or lost, and a press is acted on once."""

from pe_core.ui.page import Orders, Request
from pe_core.ui.web.exchange import Exchange, Reader
from scripts import protocol

ADDED = Orders(remembered={"deck": ("two slides", True)}, amended={"pos": "", "base": "5"})


def test_a_woken_page_goes_on_from_its_orders_and_repeats_them():
    exchange = Exchange("a.1", Request({"pos": "3"}, presses={"add": ""}))
    exchange.note(ADDED)
    assert exchange.request == Request({"base": "5"}, {"deck": "two slides"})
    exchange.note(Orders())
    assert [orders["remembered"] for orders in exchange.orders] == [ADDED.remembered]


def test_a_press_whose_reply_was_lost_gets_its_orders_again_and_is_not_run(tmp_path):
    file, reader = tmp_path / "app.py", Reader()
    lines = ["import uuid", "from pe_core import ui", "if ui.button('add', 'Add'):"]
    file.write_text("\n".join([*lines, "    ui.remember('made', uuid.uuid4().hex)"]), "utf-8")

    def made(id, action):
        state = {"query": {}, "fields": {}, "presses": {"add": ""}, "files": {}, "have": []}
        reader.take({"id": id, "action": action, **state}, "")
        [orders] = reader.answer(file)[0]["orders"]
        return orders["remembered"]["made"]

    assert made("a.1", "a.1") == made("a.2", "a.1") != made("a.3", "a.3")


def test_javascript_has_the_same_shapes():
    assert protocol.TARGET.read_text(encoding="utf-8") == protocol.declarations()
