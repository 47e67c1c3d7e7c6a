"""Dates as pages show them. One like 03/05/2019 has two readings, and the whole thread settles which is meant."""

import re
from collections.abc import Iterable, Sequence
from contextlib import suppress
from datetime import UTC, date, datetime, time
from functools import lru_cache
from typing import Literal

from bs4 import Tag

from forum_bridge.archive.saved.dom import attr

Order = Literal["day-first", "month-first"]
# What a date means in each order that makes sense of it: in UTC if the page gives a zone, and naive if not.
Readings = dict[Order, datetime]
ORDERS: tuple[Order, ...] = ("day-first", "month-first")

_YEARS = range(1980, 2100)  # outside these it is another calendar, like the Persian 1394/11/27
_YEAR_FIRST = re.compile(r"(?<!\d)(\d{4}) ?[-/.年년] ?(\d\d?) ?[-/.月월] ?(\d\d?)(?!\d)")
_YEAR_LAST = re.compile(r"(?<![\d.])(\d\d?)([-/.]) ?(\d\d?)\2 ?(\d{4}|\d\d)(?![\d:])")
_DAY = r"(?<![\d:])\d\d?(?:st|nd|rd|th|er)?"
_MONTH = r"[^\W\d]{3,20}\.?"
# Without its weekday, which can pass for a month: "Mar" is Tuesday in French and Spanish.
_WORDED = re.compile(rf"(?:{_DAY}\.?[ -](?:de |of )?{_MONTH}(?: de)?|{_MONTH}[ -]{_DAY}),?[ -]\d{{4}}")
_WORDED_SHORT_YEAR = re.compile(rf"{_DAY}\.?[ -]{_MONTH},?[ -]'?\d\d(?![\d:])")
_CLOCK = re.compile(r"(?<![\d.])(\d\d?)[:h.](\d\d)(?::(\d\d))?(?!\.?\d)")
_HALF_DAY = re.compile(r"(?i)(?P<pm>(?<![a-z])p\.? ?m\b|下午|午後|오후)|(?<=\d) ?a\.? ?m\b|上午|午前|오전")
# Boards often declare English whatever they speak. Trying every language would take seconds.
_LIKELY = ("en", "de", "fr", "es", "it", "pt", "nl", "pl", "ru", "sv", "tr")
_LONGEST = 200


def read(tag: Tag, language: str) -> Readings:
    stated = None
    with suppress(ValueError, OverflowError):
        stated = datetime.fromisoformat(attr(tag, "datetime") or attr(tag, "content") or attr(tag, "title"))
        if stated.tzinfo:
            return dict.fromkeys(ORDERS, stated.astimezone(UTC))
    for name in ("data-timestamp", "data-time"):
        with suppress(ValueError, OverflowError, OSError):
            count = int(attr(tag, name))
            seconds = count // 1000 if count > 10**11 else count  # Discourse counts milliseconds
            return dict.fromkeys(ORDERS, datetime.fromtimestamp(seconds, UTC))
    # Without a zone, what is shown comes first: vBulletin 5 states its server's time.
    return from_text(_shown(tag), language) or (dict.fromkeys(ORDERS, stated) if stated and not stated.tzinfo else {})


def _shown(tag: Tag) -> str:
    """Its text, after any tooltip that spells out a "Yesterday" or a "2 hours ago"."""
    tips = [attr(each, "title") for each in (tag, *tag.select("[title]"))]
    return " ".join([*(tip for tip in tips if re.search(r"\d\d\D+\d", tip)), *tag.stripped_strings])


def from_text(text: str, language: str) -> Readings:
    text = " ".join(text.split())[:_LONGEST]
    days: dict[Order, date | None]
    if found := _YEAR_FIRST.search(text):
        days = dict.fromkeys(ORDERS, _date(found[1], found[2], found[3]))
    elif found := _YEAR_LAST.search(text):
        days = _either_way(found)
    elif found := _WORDED.search(text) or _WORDED_SHORT_YEAR.search(text):
        days = dict.fromkeys(ORDERS, _in_words(found[0], language))
    elif re.search(r"\d{4}", text) and re.search(_MONTH, text):
        days = dict.fromkeys(ORDERS, _in_words(_HALF_DAY.sub("", _CLOCK.sub("", text)), language))
    else:
        return {}
    clock = _clock(text.replace(found[0], " ") if found else text)
    return {order: datetime.combine(day, clock) for order, day in days.items() if day and day.year in _YEARS}


def _either_way(found: re.Match[str]) -> dict[Order, date | None]:
    first, mark, second, year = found.groups()
    day_first, month_first = _date(year, second, first), _date(year, first, second)
    if mark == "." and day_first:
        return {"day-first": day_first}
    return {"day-first": day_first, "month-first": month_first}


def _date(year: str, month: str, day: str) -> date | None:
    try:
        return date(datetime.strptime(year, "%y").year if len(year) == 2 else int(year), int(month), int(day))
    except ValueError:
        return None


@lru_cache(maxsize=1024)
def _in_words(text: str, language: str) -> date | None:
    import dateparser
    from dateparser.data import language_order

    own = language.partition("-")[0].lower()
    for each in dict.fromkeys([own, *_LIKELY] if own in language_order else _LIKELY):
        # Strict, so that no part of a date is filled in from today's.
        found = dateparser.parse(
            text, languages=[each], settings={"STRICT_PARSING": True, "PARSERS": ["absolute-time"], "DATE_ORDER": "DMY"}
        )
        if found:
            return found.date()
    return None


def _clock(text: str) -> time:
    if found := _CLOCK.search(text):
        hour = int(found[1])
        if hour <= 12 and (half := _HALF_DAY.search(text)):
            hour = hour % 12 + (12 if half["pm"] else 0)
        with suppress(ValueError):
            return time(hour, int(found[2]), int(found[3] or 0))
    return time()


def orders_in(text: str) -> set[Order]:
    """The orders that the dates in some text prove, as a join date of 05-30-2015 does."""
    proved: set[Order] = set()
    for found in _YEAR_LAST.finditer(text):
        possible = [order for order, day in _either_way(found).items() if day and day.year in _YEARS]
        if len(possible) == 1 and found[2] != ".":  # with dots it may be a version, like 4.2.15
            proved.update(possible)
    return proved


def settle(posts: Sequence[Readings], elsewhere: Iterable[Order]) -> Order | None:
    """By the posts' own dates, else by the pages' other dates, else by which order keeps the posts in sequence."""
    own = {order for readings in posts if len(readings) == 1 for order in readings}
    proved = own or set(elsewhere) or {order for order in ORDERS if _in_sequence(posts, order)}
    return proved.pop() if len(proved) == 1 else None


def _in_sequence(posts: Sequence[Readings], order: Order) -> bool:
    times = [readings[order] for readings in posts if readings and not readings[order].tzinfo]
    return times == sorted(times)


def customary(language: str) -> Order:
    return "month-first" if language.lower() in ("en", "en-us") else "day-first"
