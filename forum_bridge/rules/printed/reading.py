"""A printed move as the table that a rulebook file would hold for it. What is not sure stays text."""

import re
from collections import Counter
from collections.abc import Collection, Sequence
from dataclasses import replace
from functools import reduce
from typing import Any

from forum_bridge.rules.model.names import listed
from forum_bridge.rules.model.refusal import Refusal
from forum_bridge.rules.printed import layout, lists, mechanics, roll
from forum_bridge.rules.printed.patterns import PATTERNS
from forum_bridge.rules.printed.sentences import Sentence, sentences
from forum_bridge.rules.rulebook.schema import LONGEST_OPTION

Table = dict[str, Any]
LONGEST = 4000  # characters
MOST_OPTIONS = 20


def read_move(name: str, text: str, stats: Sequence[str], counters: Collection[str] = ()) -> Table:
    """Raises Refusal where the move could not be played as it is printed."""
    if len(text) > LONGEST:
        raise Refusal(f"A move's text can be at most {LONGEST:,} characters, and this is {len(text):,}.")
    found = sentences(text)
    if found and not found[0].items and _letters(found[0].printed) == _letters(name):
        del found[0]
    if not found:
        raise Refusal("That move has no text. Paste it after the name.")
    first_band = next((index for index, sentence in enumerate(found) if sentence.bands), len(found))
    added = _added(_whole(found[:first_band]), first_band < len(found), stats, counters)
    if added is None:
        return {"stat": "none", "no_roll": {"text": _as_text(_whole(found))}}
    _set_aside_a_second_roll(found[first_band:])
    return _roll_keys(added, stats) | _bands_and_options(found)


def _letters(text: str) -> str:
    return "".join(filter(str.isalnum, text.lower()))


def _added(opening: str, has_bands: bool, stats: Sequence[str], counters: Collection[str]) -> list[str] | None:
    """None for a move with no roll of its own, such as "when you climb, roll+wits instead of +nerve"."""
    if PATTERNS["swaps a stat" if has_bands else "modifies a roll"].search(opening):
        return None
    return roll.added(opening, stats, counters) if has_bands or PATTERNS["adds"].search(opening) else None


def _roll_keys(added: list[str], stats: Sequence[str]) -> Table:
    if len(added) > 1 and set(added) <= set(stats):
        return {"stats": added}
    if len(added) > 1:
        raise Refusal(f"This rolls {listed(added, 'or')}, and I can only offer a choice between stats.")
    if not added or added[0] in stats:
        return {"stat": added[0] if added else "none"}
    return {"stat": "hx", "ally": "needed"} if added == ["hx"] else {"stat": "none", "counter": added[0]}


def _set_aside_a_second_roll(found: list[Sentence]) -> None:
    """The headings after another "roll+…" are that roll's."""
    rolled_again = False
    for sentence in found:
        rolled_again = rolled_again or (not sentence.bands and bool(PATTERNS["adds"].search(sentence.text)))
        if rolled_again:
            sentence.bands = ()


def _bands_and_options(found: list[Sentence]) -> Table:
    lists.gather_run_on_lists(found)
    menu = lists.menu(found)
    items = found[menu.at].items if menu.at is not None else ()
    if len(items) > MOST_OPTIONS:
        raise Refusal(f"A move can have at most {MOST_OPTIONS} options, and this has {len(items)}.")
    if menu.at is not None and menu.counts:
        found[menu.at].items = ()  # replies list them as options
    table: Table = {"gist": _as_text(_whole([sentence for sentence in found if not sentence.bands]))}
    for band in ("strong", "weak", "miss"):
        table[band] = _band(band, found, menu.counts, len(items))
    if any(sentence.bands == ("great",) for sentence in found):
        # In a file, 12+ has every key of 10+ that it does not give again.
        undone = {key: type(value)() for key, value in table["strong"].items()}
        table["great"] = undone | _band("great", found, menu.counts, len(items))
    table["options"] = _options(items, table["gist"], lists.happens_to_the_roller(found, menu))
    return {key: value for key, value in table.items() if value}


def _band(band: str, found: list[Sentence], counts: lists.Counts, options: int) -> Table:
    """The narrower heading has the last word: "On a hit, choose 1. On a 10+, choose 2." """
    own = {index: sentence for index, sentence in enumerate(found) if band in sentence.bands}
    told = [replace(each, text=reduce(mechanics.without, counts.get(at, ()), each.text)) for at, each in own.items()]
    table: Table = {"text": " ".join(_as_sentence(each) for each in told if each.text or each.items)}
    for index in sorted(own, key=lambda index: -len(own[index].bands)):
        for count in counts.get(index, ()):
            number = count.number + (table.get(count.key, 0) if count.more else 0)
            table[count.key] = min(number, 10 if count.key == "hold" else options)
    if table.get("picks", 0) + table.get("mc_picks", 0) > options or "enemy_picks" in table:
        table.pop("mc_picks", None)  # a rulebook has no way to say these
    if not any(PATTERNS["instead"].search(sentence.text) for sentence in own.values()):
        context = " ".join(sentence.text for sentence in found if band in sentence.bands or not sentence.bands)
        table |= _applied([sentence.text for sentence in own.values() if sentence.sure], context)
    return {key: value for key, value in table.items() if value}


def _options(items: Sequence[str], gist: str, for_the_roller: bool) -> list[Table]:
    """An option is named by its first sentence, unless another starts alike. Any of its words will pick it."""
    firsts = Counter(_letters(layout.sentences(item)[0]) for item in items)
    options = []
    for item in items:
        first = layout.sentences(item)[0]
        name = first if firsts[_letters(first)] == 1 else item
        name = name if len(name) <= LONGEST_OPTION else name[:LONGEST_OPTION].rpartition(" ")[0]
        option: Table = {"name": name.strip(".,;… ")}
        if re.search(r"[^\W\d_]", rest := item[len(name) :].strip()[:LONGEST_OPTION]):
            option |= {"text": _as_text(item[len(name) :].strip()), "aliases": [rest]}
        if for_the_roller and not PATTERNS["instead"].search(item):
            option |= _applied([first], f"{gist} {item}")
        options.append(option)
    return options


def _applied(sure: list[str], context: str) -> Table:
    """What is said twice may add up, or may not, so it stays text."""
    found = [each for sentence in sure for each in mechanics.applied(sentence, context)]
    kinds = Counter(each.kind for each in found)
    table: Table = {}
    for each in found:
        if kinds[each.kind] == 1:
            table |= {"effects": [*table.get("effects", []), each.keys]} if "on" in each.keys else each.keys
    return table


def _as_sentence(sentence: Sentence) -> str:
    text = _as_text(_with_items(sentence.text, sentence.items)).rstrip(",;:/ ")
    return text[:1].upper() + text[1:] + ("" if PATTERNS["ends"].search(text[-2:]) else ".")


def _as_text(text: str) -> str:
    """In a rulebook, {who} stands for a name. A joiner, which shows nothing, keeps pasted braces as they are."""
    return text.replace("{", "{\u2060")


def _whole(found: list[Sentence]) -> str:
    return " ".join(_with_items(sentence.printed, sentence.items) for sentence in found)


def _with_items(text: str, items: Sequence[str]) -> str:
    return " • ".join([text, *items]).strip()
