from lxml import etree

from forum_bridge.archive.formats.chart import svg
from tests.archive.samples import mark


def test_a_line_steps_with_the_harm_and_is_described():
    chart = etree.fromstring(svg([mark("<K>", 0, 6), mark("<K>", 1, 0), mark("<K>", 2, 3)]))
    assert chart.xpath("//*[@class='harm-line']/@d") == ["M24 26V26H132V70H241V48H354"]
    assert "<K>: 6 at first, 0 at worst, 3 of 6 now." in chart.get("aria-label")
    assert not chart.xpath("//@style")


def test_thousands_of_marks_stay_small_and_keep_a_brief_dip():
    chart = svg([mark("Keeler", n, 0 if n == 2510 else 6) for n in range(5000)])
    assert len(chart) < 4000
    assert "V70V26" in chart


def test_every_character_is_drawn():
    assert svg([mark(f"PC {n}", n, 6) for n in range(100)]).count("harm-line") == 100
