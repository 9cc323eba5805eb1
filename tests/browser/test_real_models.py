from pathlib import Path

import numpy as np
from actions import query
from harness import settle
from playwright.sync_api import expect

MODELS = Path(__file__).parents[1] / "data" / "models"


def paste(page, text):
    page.get_by_label("Paste your model's config.json").fill(text)
    page.get_by_role("button", name="Use this text").click()
    settle(page)


def drawn(page):
    return page.locator(".js-plotly-plot").first.evaluate("plot => [...plot._fullData.at(-1).y]")


def test_a_pasted_config_is_drawn_shared_and_exported(visit):
    page = visit("Real_models")
    paste(page, (MODELS / "phi3-longrope-invented-factors.json").read_text(encoding="utf-8"))
    expect(page.locator(".pe-caption")).to_contain_text("LongRoPE stretching slows 47 of 48 pairs")
    slowest = 10_000 ** (-94 / 96) / 60
    np.testing.assert_allclose(drawn(page)[-1], 2 * np.pi / slowest, rtol=1e-5)

    other = visit(page.url.split("/", 3)[-1])
    assert drawn(other) == drawn(page)
    other.get_by_role("button", name="Share").click()
    with other.expect_download() as download:
        other.get_by_role("button", name="Download .npy").click()
    np.testing.assert_allclose(np.load(download.value.path())[-1], slowest)
    assert "frequencies" in download.value.suggested_filename


def test_a_printed_config_outlasts_other_scenes_and_is_shared_only_while_shown(visit):
    page = visit("Real_models")
    paste(page, 'MistralConfig {"model_type": "mistral", "sliding_window": 77}')
    for tab in ("Break it", "Its layers"):
        page.get_by_role("link", name=tab, exact=True).click()
        settle(page)
    expect(page.locator(".pe-caption")).to_contain_text("77 tokens")

    page.get_by_label("Model", exact=True).select_option("gpt2")
    settle(page)
    page.get_by_role("button", name="Share").click()
    expect(page.get_by_role("dialog")).to_contain_text("model=gpt2")
    expect(page.get_by_role("dialog")).not_to_contain_text("config=")
    assert "config" in query(page)


def test_broken_json_loses_nothing_and_two_uploads_can_be_compared(visit):
    page = visit("Real_models")
    text = '{\n"model_type": "llama",\n}'
    paste(page, text)
    expect(page.locator(".pe-note")).to_contain_text("picture is of Llama 3.1 8B")
    expect(page.locator(".pe-note")).to_contain_text("broken at line")
    expect(page.get_by_label("Paste your model's config.json")).to_have_value(text)

    for name, pairs in [("pythia-70m", "of 8 pairs"), ("smollm2-135m", "of 32 pairs")]:
        page.locator("input[type=file]").set_input_files(MODELS / f"{name}.json")
        expect(page.locator(".pe-caption")).to_contain_text(pairs)
    page.get_by_label("Beside it").select_option("earlier")
    expect(page.locator(".pe-caption").nth(1)).to_contain_text("of 8 pairs")
    assert query(page)["beside"] == "earlier"
    page.reload()
    settle(page)
    expect(page.locator(".pe-caption")).to_have_count(2)
    expect(page.locator(".pe-note")).to_have_count(0)


def test_the_broken_model_is_hidden_until_a_prediction_is_made(visit):
    page = visit("Real_models?scene=broken", "phone")
    expect(page.locator(".pe-read")).to_have_count(1)
    page.get_by_label("Almost nothing").tap()
    expect(page.locator(".pe-written").nth(1)).to_contain_text("all all all")

    room = visit("Real_models?scene=broken&view=present")
    expect(room.locator(".pe-read")).to_have_count(1)
    room.get_by_role("button", name="Show the result").click()
    expect(room.locator(".pe-read")).to_have_count(2)
    assert room.locator(".pe-caption").last.evaluate("e => e.getBoundingClientRect().bottom") < 720


def test_a_tap_on_a_word_tells_its_chance(visit):
    word = visit("Real_models?scene=broken", "phone").locator(".pe-read span").first
    told = "word => getComputedStyle(word, '::after').content"
    assert word.evaluate(told) == "none"
    word.tap()
    assert word.evaluate(told) == '"Chance of “Moon”: 1 in 16,000"'  # 9.71 nats were recorded
