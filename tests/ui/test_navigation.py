import re

from pe_core.ui import recording
from pe_core.ui.markup import html, sharing
from pe_core.ui.markup.navigation import Navigation

LESSON = """
from pe_core import ui
ui.start_page("A lesson")
@ui.scene("Main")
def main(): ui.controls("pos")
@ui.scene("Aside", deeper=True)
def aside(): pass
@ui.scene("Last")
def final(): pass
ui.end_page()
"""


def test_the_way_on_leaves_out_the_deeper_scenes_whose_links_still_work(tmp_path):
    (tmp_path / "pages").mkdir()
    for name in ["app.py", "pages/01_One.py", "pages/02_Two.py"]:
        (tmp_path / name).write_text(LESSON, encoding="utf-8")

    def onward(link):
        page = recording.record(link, app=tmp_path / "app.py")
        return page.scene, re.search('href="(.*?)"', html(Navigation(page).way_on()))[1]

    assert onward("/One?pos=3") == ("main", "./One?scene=final&amp;pos=3")
    assert onward("/One?scene=last") == ("final", "./Two")
    assert onward("/One?scene=aside") == ("aside", "./Two")


def test_share_offers_no_table_unless_the_scene_has_one():
    fields = {"share": "open", "address": "https://example.org/pe/"}
    dialog = html(sharing.dialog(recording.record("/Longer_than_training?base=100", fields=fields)))
    assert ">https://example.org/pe/Longer_than_training?scene=edge<" in dialog
    assert "Download" not in dialog
