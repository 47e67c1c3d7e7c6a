"""Dates as pages show them."""

import os
import subprocess
import sys
from datetime import datetime
from pathlib import Path

import pytest

from forum_bridge.archive.saved import dates


@pytest.mark.parametrize(
    ("language", "text"),
    [
        ("en", "May 3, 2019 at 8:15 PM"),
        ("en", "#2 May 03, 2019 | 8:15 pm"),
        ("en", "May 3rd, 2019, 8:15 p.m."),
        ("en", "8:15 PM - May 03, 2019"),
        ("en", "3rd May 2019, 20:15"),
        ("en", "03-May-19, 20:15"),
        ("en", "2019-05-03, 08:15 PM"),
        ("en", "3. Mai 2019 um 20:15 Uhr"),
        ("xx", "3 May 2019 20:15"),
        ("de", "3. Mai 2019, 20:15 am Freitag"),
        ("fr", "Ven 3 Mai 2019 20h15"),
        ("es", "Vie May 03, 2019 8:15 pm"),
        ("pt-BR", "3 de maio de 2019 às 20:15"),
        ("ru", "3 мая 2019 г., 20:15"),
        ("pl", "03 maja 2019, 20:15"),
        ("hu", "2019. május 3. 20:15"),
        ("zh", "2019年5月3日 下午8:15"),
    ],
)
def test_a_date_with_one_meaning_is_read(language, text):
    assert set(dates.from_text(text, language).values()) == {datetime(2019, 5, 3, 20, 15)}


def test_a_weekday_is_not_taken_for_a_month():
    assert set(dates.from_text("Mar Oct 31, 2017 12:05 am", "es").values()) == {datetime(2017, 10, 31, 0, 5)}


@pytest.mark.parametrize(
    ("language", "text", "days"),
    [
        ("en", "03/05/2019", {"day-first": "2019-05-03", "month-first": "2019-03-05"}),
        ("en", "03/05/19", {"day-first": "2019-05-03", "month-first": "2019-03-05", "year-first": "2003-05-19"}),
        ("de", "19-05-03", {"day-first": "2003-05-19", "year-first": "2019-05-03"}),
        ("ko", "19.05.03", {"day-first": "2003-05-19", "year-first": "2019-05-03"}),
        ("fi", "3.5.2019 20.15", {"day-first": "2019-05-03", "month-first": "2019-03-05"}),
        ("en", "99-05-03", {"year-first": "1999-05-03"}),
    ],
)
def test_a_date_with_several_meanings_keeps_them_all(language, text, days):
    assert {order: f"{when:%F}" for order, when in dates.from_text(text, language).items()} == days


@pytest.mark.parametrize(
    ("language", "now", "text", "expected"),
    [
        ("en", "It is currently Wed May 01, 2019 5:17 am", "by  » Yesterday, 8:15 pm", datetime(2019, 4, 30, 20, 15)),
        ("en", "Current time: 2019-05-01, 12:41 PM", "Today at 08:15 AM", datetime(2019, 5, 1, 8, 15)),
        ("de", "Aktuelle Zeit: 01.05.2019, 12:18", "Gestern um 20:15", datetime(2019, 4, 30, 20, 15)),
        ("fr", "Nous sommes le 1 mai 2019 12:18", "Aujourd’hui à 08h15", datetime(2019, 5, 1, 8, 15)),
        ("en", "Current time: 2019-05-01, 12:41 PM", "Monday, 08:15 AM", None),
        ("en", "The time now is 12:41 PM", "Today, 08:15 AM", None),
    ],
)
def test_today_and_yesterday_are_read_only_where_the_page_says_what_day_it_is(language, now, text, expected):
    assert dates.from_today(text, language, dates.today_in(now, language)).get("day-first") == expected


@pytest.mark.parametrize(
    "text", ["Today, 08:15 PM", "2 hours ago", "May 3", "May 2019", "1394/11/27, 00:31", "31-31-2019", "03 05 2019", ""]
)
def test_no_part_of_a_date_is_made_up(text):
    assert dates.from_text(text, "en") == {}


def test_the_machines_time_zone_plays_no_part():
    code = (
        "from forum_bridge.archive.saved import dates;"
        "today = dates.from_text('May 3, 2019', 'en');"
        "print(dates.from_today('Yesterday, 8:15 pm', 'en', today)['day-first'])"
    )
    said = subprocess.check_output([sys.executable, "-c", code], env={**os.environ, "TZ": "UTC+3"}, text=True)
    assert said.strip() == "2019-05-02 20:15:00"


def test_the_date_library_is_imported_only_for_a_date_in_words():
    page = Path(__file__).parents[3] / "fixtures" / "pages" / "vbulletin4.html"
    code = (
        "import datetime as d, pathlib, sys; from forum_bridge.archive.saved import thread;"
        "thread.read([pathlib.Path(sys.argv[1])], d.datetime.now(d.UTC)); sys.exit('dateparser' in sys.modules)"
    )
    assert subprocess.run([sys.executable, "-c", code, page]).returncode == 0
