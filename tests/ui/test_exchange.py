"""Orders reach the browser though replies are skipped or lost, and a press is acted on once."""

import random

from pe_core.ui import recording
from pe_core.ui.page import Orders, Request
from pe_core.ui.web.exchange import Exchange, Reader, cut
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


def test_the_pieces_of_any_text_join_up_to_it():
    rng = random.Random(0)
    for length in [0, 1, 300, 301, *rng.sample(range(5000), 40)]:
        text = "".join(rng.choices("<{\n😀a", [1, 1, 1, 1, rng.choice([1, 900])], k=length))
        pieces = dict(cut({"scene": text}, ()))
        assert "scene 0" in pieces and "".join(piece for _, piece in pieces.values()) == text


def test_a_move_of_the_position_does_not_send_the_heatmap_again():
    def sent(pos, have):
        reader, state = Reader(), {"fields": {}, "presses": {}, "files": {}, "have": have}
        reader.take({"id": "a.1", "query": {"pos": pos}, **state}, "")
        reply, _ = reader.answer(recording.pages()[""])
        return [digest for digest, *_ in reply["pieces"].values()], reader.pack(reply)

    have, whole = sent("40", [])
    _, update = sent("41", have)
    assert b"image/png" in whole and b"image/png" not in update
    assert len(update) < 0.4 * len(whole)


def test_javascript_has_the_same_shapes():
    assert protocol.TARGET.read_text(encoding="utf-8") == protocol.declarations()
