"""Reading a printed move. This is the top of the reader, which works in these steps:

1. `layout.py` and `sentences.py` split the text into sentences, each with the bands that it is about.
2. `roll.py` finds what is rolled. `counts.py` and `lists.py` find the picks, the hold and the list of options.
3. `phrases.py` finds the words for an effect. `mentions.py` and `subjects.py` find whom each is about.
4. `effects.py`, `standing.py` and `general.py` decide whether and when each effect applies.
5. `parts.py` puts the effects in the bands and options, and `leftovers.py` lists all the words that remain.
"""

import re
from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import reduce

from forum_bridge.rules.model.moves import Band, Move, Option
from forum_bridge.rules.model.refusal import Refusal
from forum_bridge.rules.printed import counts, layout, lists, roll
from forum_bridge.rules.printed.mentions import MoveText
from forum_bridge.rules.printed.parts import PartReader, with_ally_or_enemy
from forum_bridge.rules.printed.patterns import PATTERNS, has
from forum_bridge.rules.printed.phrases import Lexicon, names_a_move
from forum_bridge.rules.printed.sentences import Sentence, sentences
from forum_bridge.rules.rulebook.schema import LONGEST_OPTION, MOST_HOLD, MOST_OPTIONS, move_name

LONGEST = 4000  # characters


@dataclass(frozen=True, slots=True)
class PrintedMove:
    move: Move
    left: tuple[str, ...]  # every sentence, or piece of one, that is left to the table


def read_move(name: str, text: str, lexicon: Lexicon) -> PrintedMove:
    """Raises Refusal where the move could not be played as it is printed."""
    if len(text) > LONGEST:
        raise Refusal(f"A move's text can be at most {LONGEST:,} characters, and this is {len(text):,}.")
    found = sentences(_without_title(name, text))
    if found and not found[0].items and _letters(found[0].printed) == _letters(name):
        del found[0]
    if not found:
        raise Refusal("That move has no text. Paste it after the name.")
    first_band = next((index for index, sentence in enumerate(found) if sentence.bands), len(found))
    if first_band == len(found):
        _mark_swaps(found, lexicon)
    rolled = roll.move_that_rolls(move_name(name), _whole(found[:first_band]), first_band < len(found), lexicon)
    reader = PartReader(rolled or Move(move_name(name), "none"), MoveText(_whole(found), lexicon))
    if rolled:
        _set_aside_a_second_roll(found[first_band:])
    move = _with_a_roll(found, reader) if rolled else _without_a_roll(found, reader)
    move = replace(move, standing=move.standing + reader.standing())
    return PrintedMove(with_ally_or_enemy(move), tuple(dict.fromkeys(reader.left)))


def _without_title(name: str, text: str) -> str:
    """A playbook prints "Old fox: you get…", and the name is often pasted with it."""
    title, colon, rest = text.partition(":")
    return rest.lstrip("*_ ") if colon and _letters(title) == _letters(name) else text


def _letters(text: str) -> str:
    return "".join(filter(str.isalnum, text.lower()))


def _mark_swaps(found: list[Sentence], lexicon: Lexicon) -> None:
    """In a move with no bands, "when you read a person in the dark, roll+weird" means "roll+weird instead"."""
    for each in found:
        if not has(each.printed, "modifies a roll", "instead") and names_a_move(each.printed, lexicon):
            each.text = each.printed = PATTERNS["a bare roll"].sub(r"\g<0> instead", each.printed)


def _set_aside_a_second_roll(found: list[Sentence]) -> None:
    """Detach the sentences after a second "roll+…" from the bands, since their headings are about that other roll."""
    rolled_again = False
    for sentence in found:
        rolled_again = rolled_again or (not sentence.bands and has(sentence.text, "roll plus"))
        if rolled_again:
            sentence.bands = ()


def _without_a_roll(found: list[Sentence], reader: PartReader) -> Move:
    """A move with no roll has either hold or picks after its trigger, or cases, or neither."""
    as_a_band = _as_a_band(found)
    if as_a_band:
        lists.gather_run_on_lists(as_a_band)
        has_a_list = any(each.items for each in as_a_band)
        menu = lists.menu(as_a_band) if has_a_list else lists.only_hold(as_a_band)
        items = lists.take_options(as_a_band, menu) if menu.counts else ()
        band = _with_counts("no_roll", as_a_band, menu.counts, len(items))
        adds_to_another_move = any(count.more for each in menu.counts.values() for count in each)  # "ask 1 more"
        if band != Band() and not adds_to_another_move:
            reader.general.read(as_a_band, with_cases=False)
            reader.general.always.other_words += _words_of_counts("no_roll", as_a_band, menu.counts, reader)
            band = reader.filled(replace(band, text=_as_text(_whole(as_a_band))), reader.general.always)
            options = _options(items, "", lists.happens_to_the_roller(as_a_band, menu), reader)
            return replace(reader.move, no_roll=band, options=options)
    reader.general.read(found, with_cases=True)
    reader.general.complete_cases(found)
    band = reader.filled(Band(_as_text(_whole(found)), picks=1 if reader.general.cases else 0), reader.general.always)
    return replace(reader.move, no_roll=band, options=_cases(reader))


def _as_a_band(found: list[Sentence]) -> list[Sentence]:
    """For a move like "When you rest, choose 1", its sentences as if the trigger were a band's heading. Else none."""
    at = next((index for index, each in enumerate(found) if has(each.printed, "condition")), 0)
    if not (trigger := PATTERNS["trigger before a count"].match(found[at].printed)):
        return []
    texts = [*[""] * at, found[at].printed[trigger.end() :], *(each.printed for each in found[at + 1 :])]
    return [replace(each, text=text, bands=("no_roll",)) for each, text in zip(found, texts, strict=True)]


def _with_a_roll(found: list[Sentence], reader: PartReader) -> Move:
    lists.gather_run_on_lists(found)
    lists.join_what_hold_buys(found)
    lists.gather_alternatives(found, reader.text.lexicon)
    menu = lists.menu(found)
    items = found[menu.at].items if menu.at is not None else ()
    if menu.counts:
        lists.take_options(found, menu)
    general = [sentence for sentence in found if not sentence.bands]
    gist = _as_text(_whole(general))
    reader.move = replace(reader.move, exchange=bool(general) and has(general[0].printed, "exchange"))
    reader.general.always.other_words += _words_of_counts("", found, menu.counts, reader)
    unapplied = reader.gist(general, gives_bare_hold=bool(menu.counts) and not items)
    strong, weak, miss = (_band(name, found, menu.counts, len(items), reader) for name in ("strong", "weak", "miss"))
    has_a_twelve = any(sentence.bands == ("great",) for sentence in found)
    great = _band("great", found, menu.counts, len(items), reader) if has_a_twelve else None
    if menu.counts:
        options = _options(items, gist, lists.happens_to_the_roller(found, menu), reader) or _cases(reader)
    else:  # nobody picks from the list, so it has no effects, and stays in the text
        options = _named_options(items, _first_sentence)
    move = replace(reader.move, gist=gist, options=options, unapplied=unapplied)
    return replace(move, great=great, strong=strong, weak=weak, miss=miss)


def _band(name: str, found: list[Sentence], given: lists.Counts, options: int, reader: PartReader) -> Band:
    own = {index: sentence for index, sentence in enumerate(found) if name in sentence.bands}
    shown = [replace(each, text=reduce(counts.without, given.get(at, ()), each.text)) for at, each in own.items()]
    text = " ".join(_as_sentence(each) for each in shown if each.text or each.items)
    band = replace(_with_counts(name, found, given, options), text=text)
    context = " ".join(sentence.text for sentence in found if name in sentence.bands or not sentence.bands)
    return reader.band(band, list(own.values()), _words_of_counts(name, found, given, reader), context)


def _with_counts(name: str, found: list[Sentence], given: lists.Counts, options: int) -> Band:
    """A band with its picks and hold. The narrower heading wins: "On a hit, choose 1. On a 10+, choose 2" gives 2."""
    total: Counter[str] = Counter()
    for index in sorted(given, key=lambda index: -len(found[index].bands)):
        for count in given[index] if name in found[index].bands else ():
            number = count.number + (total[count.key] if count.more else 0)
            total[count.key] = min(number, MOST_HOLD if count.key == "hold" else options)
    if total["picks"] + total["mc_picks"] > options or total["enemy_picks"]:
        total["mc_picks"] = 0  # `checks.faults` rejects both combinations
    return Band(picks=total["picks"], mc_picks=total["mc_picks"], enemy_picks=total["enemy_picks"], hold=total["hold"])


def _words_of_counts(name: str, found: list[Sentence], given: lists.Counts, reader: PartReader) -> list[str]:
    """The words that give a band's picks and hold, like "choose 2", and those for spending that hold."""
    words = [count.words for index, each in given.items() if name in found[index].bands for count in each]
    gives_hold = any(count.key == "hold" for each in given.values() for count in each)
    return words + (PATTERNS["spend your hold"].findall(reader.text.text) if gives_hold else [])


def _options(items: Sequence[str], gist: str, for_the_roller: bool, reader: PartReader) -> tuple[Option, ...]:
    named = zip(_named_options(items, _first_sentence), items, strict=True)
    return tuple(reader.option(option, item, gist, for_the_roller) for option, item in named)


def _cases(reader: PartReader) -> tuple[Option, ...]:
    cases = reader.general.cases
    return tuple(map(reader.filled, _named_options(list(cases), _condition), cases.values()))


def _named_options(items: Sequence[str], start: Callable[[str], str]) -> tuple[Option, ...]:
    """An option is named by its `start`, or by its whole text if two start alike. Any of its words will pick it."""
    if len(items) > MOST_OPTIONS:
        raise Refusal(f"A move can have at most {MOST_OPTIONS} options, and this has {len(items)}.")
    starts = Counter(_letters(start(item)) for item in items)
    options = []
    for item in items:
        name = start(item) if starts[_letters(start(item))] == 1 else item
        name = name if len(name) <= LONGEST_OPTION else name[:LONGEST_OPTION].rpartition(" ")[0]
        option, rest = Option(name.strip(".,;… ")), item[len(name) :].strip(", ")
        if re.search(r"[^\W\d_]", rest[:LONGEST_OPTION]):
            option = replace(option, text=_as_text(rest), aliases=(rest[:LONGEST_OPTION],))
        options.append(option)
    return tuple(options)


def _first_sentence(item: str) -> str:
    return layout.sentences(item)[0]


def _condition(case: str) -> str:
    """A case's first clause, or its first two in "When you bluff, if they believe you, …"."""
    clauses = PATTERNS["comma outside brackets"].split(case)
    return ", ".join(clauses[:2]) if clauses[1:] and PATTERNS["if"].match(clauses[1]) else clauses[0]


def _as_sentence(sentence: Sentence) -> str:
    text = _as_text(_with_items(sentence.text, sentence.items)).rstrip(",;:/ ")
    return text[:1].upper() + text[1:] + ("" if layout.ends_a_sentence(text) else ".")


def _as_text(text: str) -> str:
    """Escape pasted braces with an invisible word joiner, so that "{who}" is not filled in with a name."""
    return text.replace("{", "{\u2060")


def _whole(found: list[Sentence]) -> str:
    return " ".join(_with_items(sentence.printed, sentence.items) for sentence in found)


def _with_items(text: str, items: Sequence[str]) -> str:
    return " • ".join([text, *items]).strip()
