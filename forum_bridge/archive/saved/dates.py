"""Parses the dates on saved pages. 03/05/19 can be read in three orders, so the thread's other dates decide."""

import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress
from datetime import UTC, date, datetime, time, timedelta
from functools import lru_cache
from typing import Any, Literal

from forum_bridge.archive.dom import Node, attr

Order = Literal["day-first", "month-first", "year-first"]
ORDERS: tuple[Order, ...] = ("day-first", "month-first", "year-first")

_YEARS = range(1980, 2100)  # any other year is from another calendar, like the Persian 1394/11/27
_YEAR_FIRST = re.compile(r"(?<!\d)(\d{4}) ?[-/.年년] ?(\d\d?) ?[-/.月월] ?(\d\d?)(?!\d)")
_NUMBERS = re.compile(r"(?<![\d.])(\d\d?)([-/.]) ?(\d\d?)\2 ?(\d{4}|\d\d)(?![\d:])")
_DAY = r"(?<![\d:])\d\d?(?:st|nd|rd|th|er)?"
_MONTH = r"[^\W\d]{3,20}\.?"
# Matches a date without its weekday, which could be taken for a month: "Mar" is Tuesday in French and Spanish.
_WORDED = re.compile(rf"(?:{_DAY}\.?[ -](?:de |of )?{_MONTH}(?: de)?|{_MONTH}[ -]{_DAY}),?[ -]\d{{4}}")
_WORDED_SHORT_YEAR = re.compile(rf"{_DAY}\.?[ -]{_MONTH},?[ -]'?\d\d(?![\d:])")
_CLOCK = re.compile(r"(?<![\d.])(\d\d?)[:h.](\d\d)(?::(\d\d))?(?!\.?\d)")
_HALF_DAY = re.compile(r"(?i)(?P<pm>(?<![a-z])p\.? ?m\b|下午|午後|오후)|(?<=\d) ?a\.? ?m\b|上午|午前|오전")
# Languages to try after the page's own, since many boards wrongly declare English. Trying all would take seconds.
_LIKELY = ("en", "de", "fr", "es", "it", "pt", "nl", "pl", "ru", "sv", "tr")
_WRITE_YEAR_FIRST = ("zh", "ja", "ko", "hu", "lt", "sv")
_BEFORE_CLOCK = re.compile(r"([^\W\d][\w'’]{1,20})[, ]+(?:[^\W\d]{1,3} ){0,2}\d\d?[:h.]\d\d")  # "Heute um 20:15"
_NOW = re.compile(
    r"(?:It is currently|Current time:|Aktuelle Zeit:|Es ist:|Nous sommes le|Fecha actual|Oggi è|Het is momenteel)"
    r"\s+(.{8,40})"
)
_LONGEST = 200  # how many characters are searched for a date


class PossibleDates(dict[Order, datetime]):
    """A date's value in each order that gives a valid one. Values are in UTC, or naive if the page gives no zone."""

    has_dots = False  # as in 05.03.2019


def _in_any_order(when: datetime) -> PossibleDates:
    return PossibleDates(dict.fromkeys(ORDERS, when))


def read(tag: Node, language: str, today: PossibleDates) -> PossibleDates:
    """The date in an element's attributes or text. `today` is the page's own date, for reading "Yesterday"."""
    stated = None
    with suppress(ValueError, OverflowError):
        stated = datetime.fromisoformat(attr(tag, "datetime") or attr(tag, "content") or attr(tag, "title"))
        if stated.tzinfo:
            return _in_any_order(stated.astimezone(UTC))
    for name in ("data-timestamp", "data-time"):
        with suppress(ValueError, OverflowError, OSError):
            count = int(attr(tag, name))
            seconds = count // 1000 if count > 10**11 else count  # Discourse counts milliseconds
            return _in_any_order(datetime.fromtimestamp(seconds, UTC))
    # If the attribute has no time zone, prefer the visible text: vBulletin 5 puts its server's time in the attribute.
    text = _shown(tag)
    shown = from_text(text, language) or from_today(text, language, today)
    return shown or (_in_any_order(stated) if stated and not stated.tzinfo else PossibleDates())


def _shown(tag: Node) -> str:
    """The tag's text, preceded by any tooltip that gives the full date for a "Yesterday" or a "2 hours ago"."""
    tips = [attr(each, "title") for each in tag.css("[title]")]
    return " ".join([*(tip for tip in tips if re.search(r"\d\d\D+\d", tip)), tag.text(separator=" ")])


def from_text(text: str, language: str) -> PossibleDates:
    """Finds a full date, and any time of day, in text like "by ana » Fri May 03, 2019 8:15 pm"."""
    text = " ".join(text.split())[:_LONGEST]
    days: dict[Order, date | None]
    if found := _YEAR_FIRST.search(text):
        days = dict.fromkeys(ORDERS, _date(found[1], found[2], found[3]))
    elif found := _NUMBERS.search(text):
        days = _in_each_order(found)
    elif found := _WORDED.search(text) or _WORDED_SHORT_YEAR.search(text):
        days = dict.fromkeys(ORDERS, _in_words(found[0], language))
    elif re.search(r"\d{4}", text) and re.search(_MONTH, text):
        days = dict.fromkeys(ORDERS, _in_words(_HALF_DAY.sub("", _CLOCK.sub("", text)), language))
    else:
        return PossibleDates()
    clock = _clock(text.replace(found[0], " ") if found else text)
    possible = PossibleDates(
        {order: datetime.combine(day, clock) for order, day in days.items() if day and day.year in _YEARS}
    )
    possible.has_dots = found is not None and found.re is _NUMBERS and found[2] == "."
    return possible


def from_today(text: str, language: str, today: PossibleDates) -> PossibleDates:
    """Reads "Yesterday, 08:15 PM" on a page that says what day it is."""
    found = _BEFORE_CLOCK.search(" ".join(text.split())[:_LONGEST]) if today else None
    if not found or (days := _days_ago(found[1], language)) is None:
        return PossibleDates()
    clock = _clock(found.string[found.end(1) :])
    return PossibleDates({order: datetime.combine(now - timedelta(days=days), clock) for order, now in today.items()})


@lru_cache(maxsize=64)
def _days_ago(word: str, language: str) -> int | None:
    """0 if the word means "today", 1 if it means "yesterday", and otherwise None."""
    base = datetime(2000, 1, 10)
    for found in _parsed(word, language, {"PARSERS": ["relative-time"], "RELATIVE_BASE": base}):
        if base - found in (timedelta(), timedelta(days=1)):
            return (base - found).days
    return None


def _in_each_order(found: re.Match[str]) -> dict[Order, date | None]:
    first, _, second, last = found.groups()
    return {
        "day-first": _date(last, second, first),
        "month-first": _date(last, first, second),
        "year-first": _date(first, second, last) if len(first) == len(last) else None,
    }


def _date(year: str, month: str, day: str) -> date | None:
    try:
        return date(datetime.strptime(year, "%y").year if len(year) == 2 else int(year), int(month), int(day))
    except ValueError:
        return None


@lru_cache(maxsize=1024)
def _in_words(text: str, language: str) -> date | None:
    # Strict, so that no part of a date is filled in from today's.
    found = _parsed(text, language, {"STRICT_PARSING": True, "PARSERS": ["absolute-time"], "DATE_ORDER": "DMY"})
    return next((when.date() for when in found), None)


def _parsed(text: str, language: str, settings: Any) -> Iterator[datetime]:
    """Yields dateparser's result for the page's language, and then for each of the `_LIKELY` languages."""
    import dateparser  # slow to import, and most forums state their dates in numbers
    from dateparser.data import language_order

    # Given no zone, the library asks for the machine's, and fails on one like TZ=UTC+3.
    settings = {**settings, "TIMEZONE": "UTC", "RETURN_AS_TIMEZONE_AWARE": False}
    own = _without_region(language)
    for each in dict.fromkeys([own, *_LIKELY] if own in language_order else _LIKELY):
        if found := dateparser.parse(text, languages=[each], settings=settings):
            yield found


def _clock(text: str) -> time:
    if found := _CLOCK.search(text):
        hour = int(found[1])
        if hour <= 12 and (half := _HALF_DAY.search(text)):
            hour = hour % 12 + (12 if half["pm"] else 0)
        with suppress(ValueError):
            return time(hour, int(found[2]), int(found[3] or 0))
    return time()


def today_in(text: str, language: str) -> PossibleDates:
    """When the page was served, if it says so, as in "It is currently Wed Jun 03, 2020 5:17 am"."""
    found = _NOW.search(text)
    return from_text(found[1], language) if found else PossibleDates()


def orders_in(text: str) -> set[frozenset[Order]]:
    """For each date in the text, the orders in which it is valid. A join date of 05-30-2015 allows only one."""
    # A match with dots and a two-digit year is skipped, since it may be a version number, like 4.2.15.
    dated = (_in_each_order(found) for found in _NUMBERS.finditer(text) if found[2] != "." or len(found[4]) == 4)
    return {frozenset(order for order, day in days.items() if day and day.year in _YEARS) for days in dated}


def likely_orders(
    posts: Sequence[PossibleDates], elsewhere: Iterable[frozenset[Order]], language: str, made_at: datetime
) -> list[Order]:
    """The date orders that the thread may be using, the likeliest first.

    `elsewhere` has the orders that fit each of the pages' other dates, such as a member's join date.
    The tests are applied in turn. Each removes the orders that fail it, unless all of them do.
    """
    latest = made_at.replace(tzinfo=None) + timedelta(days=1)  # the forum's zone may be ahead
    times = {order: [each[order] for each in posts if order in each and not each[order].tzinfo] for order in ORDERS}
    others = [allowed for allowed in elsewhere if allowed]
    has_dots = any(each.has_dots for each in posts)
    # A board that is marked as English may be from anywhere.
    dots_mean_day_first = has_dots and _without_region(language) not in ("en", *_WRITE_YEAR_FIRST)
    tests: list[Callable[[Order], bool]] = [
        lambda order: len(times[order]) == max(map(len, times.values())),
        lambda order: all(when <= latest for when in times[order]),
        lambda order: all(order in allowed for allowed in others),
        lambda order: dots_mean_day_first and order == "day-first",
        lambda order: times[order] == sorted(times[order]),
    ]
    orders = list(dict.fromkeys([_usual_order(language, has_dots), *ORDERS]))
    for test in tests:
        orders = list(filter(test, orders)) or orders
    return orders


def _usual_order(language: str, has_dots: bool) -> Order:
    if _without_region(language) in _WRITE_YEAR_FIRST:
        return "year-first"
    return "month-first" if language.lower() in ("en", "en-us") and not has_dots else "day-first"


def _without_region(language: str) -> str:
    return language.partition("-")[0].lower()
