from actions import follow, query, value
from harness import settle
from playwright.sync_api import expect


def picture(page):
    page.mouse.move(0, 0)
    return page.locator(".pe-plot").first.screenshot()


def to_the_end(page):
    page.locator(".pe-player input:visible").press("End")
    page.locator(".pe-player input:visible").blur()
    expect(page.locator(".pe-chart-head b").first).to_contain_text("of 128 words")
    settle(page)


def drag(page, name, pixels):
    box = page.locator(f".pe-handle[data-name={name}] .pe-grip").bounding_box()
    x, y = box["x"] + box["width"] / 2, box["y"] + box["height"] / 2
    page.mouse.move(x, y)
    page.mouse.down()
    page.mouse.move(x + pixels, y, steps=5)
    page.mouse.up()
    settle(page)


def test_type_a_formula_train_on_it_and_reopen_the_link(visit):
    page = visit("Playground")
    even, odd = page.get_by_label("Even columns"), page.get_by_label("Odd columns")
    even.fill("SIN(pos ÷ 100^i)")
    settle(page)
    good = picture(page)
    odd.fill("np.cos(pos / 100**i")  # key by key, its first letter would be a formula: n
    expect(page.locator(".pe-slip mark")).to_have_text("(")
    assert picture(page) == good
    odd.press(")")
    expect(page.locator(".pe-caption")).to_contain_text("5 of 5")
    assert picture(page) != good

    follow(page, "Now train a head on it")
    untrained, tally = picture(page), page.locator(".pe-plot").last
    expect(tally).to_contain_text("not tested yet")
    page.get_by_role("button", name="Play", exact=True).click()
    expect(page.locator(".pe-chart-head b").first).to_have_text(
        "A longer text: 128 of 128 words right"
    )
    settle(page)
    expect(tally.locator(".bartext")).to_have_text(["100%", "100%"])
    assert picture(page) != untrained

    again = visit(page.url.rpartition("/")[2])
    assert picture(again) == untrained
    to_the_end(again)
    assert picture(again) == picture(page)


def test_a_preset_fills_the_boxes_and_every_scene_keeps_its_pictures(visit):
    page = visit("Playground")
    follow(page, "binary digits")
    for scene, n_charts in [("Build a head", 4), ("Train one", 2), ("Invent", 2)]:
        follow(page, scene)
        expect(page.locator(".pe-chart-holder[data-drawn]")).to_have_count(n_charts)
    expect(page.get_by_label("Even columns")).to_have_value("floor(pos / 2^j) % 2")


def test_the_formula_and_its_columns_outlast_the_links_of_train_one(visit):
    page = visit("Playground?even=pos&width=64")
    for link in ["Train one", "RoPE cannot find half way", "Invent"]:
        follow(page, link)
    expect(page.get_by_label("Even columns")).to_have_value("pos")
    assert value(page, "width") == "64"


def test_a_challenge_is_ticked_by_typing_and_not_by_its_solution(visit):
    page = visit("Playground?scene=challenges")
    page.get_by_text("A hint").click()
    follow(page, "see one solution")
    expect(page.locator(".pe-meter")).to_contain_text("100%")
    expect(page.locator(".pe-chips")).not_to_contain_text("✓")
    page.get_by_label("Even columns").fill("2 pos")
    expect(page.locator(".pe-chips")).to_contain_text("✓")


def test_a_phone_shows_the_verdict_with_the_formula(visit):
    page = visit("Playground", "phone")
    expect(page.get_by_text("4 of 5")).to_be_in_viewport()
    expect(page.get_by_label("Even columns")).to_be_in_viewport()


def test_dragging_a_wave_undoes_a_collision(visit):
    page = visit("Playground?kind=waves")
    expect(page.locator(".pe-scores")).to_contain_text("Positions 0 and 24 collide")
    drag(page, "wave3", 200)
    assert float(query(page)["wave3"]) > 40
    expect(page.locator(".pe-scores")).to_contain_text("No two positions collide")


def test_dragging_the_landing_dot_looks_further_back(visit):
    page = visit("Playground?scene=head&sentence=a+b+c+d+e+f")
    drag(page, "back", -400)  # two words
    assert query(page)["back"] == "3"
    expect(page.locator(".pe-caption")).to_contain_text("“f” gives 97% of its weight to “c”")
