"""Deciding which of a move's lists holds its options, and which counts of picks or hold go with that list."""

import re
from bisect import bisect_left
from dataclasses import dataclass

from forum_bridge.rules.model.refusal import Refusal
from forum_bridge.rules.printed import layout
from forum_bridge.rules.printed.counts import Count, choices_in, hold_in
from forum_bridge.rules.printed.mentions import alternatives
from forum_bridge.rules.printed.patterns import PATTERNS, has
from forum_bridge.rules.printed.phrases import Lexicon
from forum_bridge.rules.printed.sentences import Sentence

Counts = dict[int, list[Count]]  # by the index of their sentence


@dataclass(frozen=True, slots=True)
class Menu:
    """A move's list of options, if it has one, and the counts that the referee applies."""

    at: int | None  # the index of the sentence that introduces the options
    counts: Counts


def gather_run_on_lists(found: list[Sentence]) -> None:
    """Turn "choose one: fight or flee", "ask 1: Who? Why?" and "spend hold to take +1" into a lead and items."""
    for index, sentence in enumerate(found):
        if not sentence.items and (bought := PATTERNS["hold buys"].fullmatch(sentence.text)):
            sentence.text = sentence.printed = f"{bought['lead']}:"
            sentence.items = tuple(re.split(r",? or to |, to ", bought["items"]))
        lead, colon, rest = sentence.text.partition(": ")
        if sentence.items or not colon:
            continue
        if not (choices_in(f"{lead}:", leads_to_list=True, after_a_choice=False) or has(lead, "spend")):
            continue
        items = [rest]
        while rest.endswith("?") and index + 1 < len(found) and _is_bare_question(found[index + 1]):
            items.append(found.pop(index + 1).text)
        items = items if len(items) > 1 else layout.run_on_items(rest)
        if len(items) > 1:
            sentence.text, sentence.printed = f"{lead}:", sentence.printed.removesuffix(f" {rest}")
            sentence.items = tuple(items)


def join_what_hold_buys(found: list[Sentence]) -> None:
    """A move may have a list of what hold buys from an NPC, and another for a PC. They make one list."""
    bought = [each for each in found if each.items and has(each.text, "spend")]
    for later in bought[1:]:
        bought[0].items, later.items = tuple(dict.fromkeys((*bought[0].items, *later.items))), ()


def gather_alternatives(found: list[Sentence], lexicon: Lexicon) -> None:
    """In a move with no list or hold, turn the first sentence like "take 1-harm or drop it" into "choose 1:"."""
    if any(sentence.items for sentence in found) or any(_counts(found)):
        return
    for sentence in found:
        lead, choices = alternatives(sentence.text, lexicon)
        if choices and sentence.bands and sentence.sure and not has(lead, "condition", "a price"):
            sentence.text = f"{PATTERNS['you may at the end'].sub('', lead)} choose 1:".lstrip()
            sentence.items = tuple(choices)
            return


def menu(found: list[Sentence]) -> Menu:
    """A move has one list of options. Any other list stays text, and so does choosing from it."""
    lists = [index for index, sentence in enumerate(found) if sentence.items]
    holds, choices = _counts(found)
    if not lists:
        _refuse_choosing_from_nothing(found, choices)
        return Menu(None, holds)
    spending = next((index for index, sentence in enumerate(found) if has(sentence.text, "spend")), len(found))
    for index in lists if holds else ():  # a list after "spend your hold" is what the hold buys
        if index >= spending and index not in choices and not PATTERNS["another holds"].match(found[index].text):
            return Menu(index, holds)
    by_list = _choices_by_list(found, lists, choices)
    if len(by_list) > 1 and any(has(sentence.printed, "for some targets") for sentence in found):
        return Menu(None, holds)  # there is one list for NPCs and another for PCs, so neither is right for both
    # A move's options are picked or bought with hold, never both, so use whichever is in more bands.
    if by_list and _number_of_bands(found, by_list[min(by_list)]) > _number_of_bands(found, holds):
        return Menu(min(by_list), by_list[min(by_list)])
    in_a_band = len(lists) == 1 and not holds and any(sentence.bands for sentence in found[: lists[0] + 1])
    return Menu(lists[0] if in_a_band else None, holds)


def _choices_by_list(found: list[Sentence], lists: list[int], choices: Counts) -> dict[int, Counts]:
    """Match each "choose 2" to the list that it picks from. "Ask 2 questions" picks only from a list of questions."""
    by_list: dict[int, Counts] = {}
    for index, counts in choices.items():
        at = lists[min(bisect_left(lists, index), len(lists) - 1)]  # the next list, or else the last
        at = next(first for first in lists if found[first].items == found[at].items)  # each band may print it again
        questions = any("?" in item for item in found[at].items) or at == index
        if counts := [count for count in counts if questions or count.needs_list or not count.asks]:
            by_list.setdefault(at, {})[index] = counts
    return by_list


def take_options(found: list[Sentence], menu: Menu) -> tuple[str, ...]:
    """Remove the menu's items from the sentences and return them, since replies list options separately."""
    items = found[menu.at].items if menu.at is not None else ()
    for sentence in found:
        if sentence.items == items:
            sentence.items = ()
    return items


def only_hold(found: list[Sentence]) -> Menu:
    return Menu(None, _counts(found)[0])


def happens_to_the_roller(found: list[Sentence], menu: Menu) -> bool:
    """Whether an option's "take 1-harm" falls on the roller: not if someone else picks, or picking it avoids it."""
    takes = {count.key for counts in menu.counts.values() for count in counts}
    leads = [each.text for at, each in enumerate(found) if at in menu.counts or at == menu.at]
    another_spends = any(has(lead, "another spends") for lead in leads)
    if another_spends and not any(has(each.text, "you spend") for each in found):
        return False
    return bool(takes - {"enemy_picks"}) and not any(has(lead, "chosen to avoid") for lead in leads)


def _number_of_bands(found: list[Sentence], counts: Counts) -> int:
    return len({band for index in counts for band in found[index].bands} - {"great"})


def _counts(found: list[Sentence]) -> tuple[Counts, Counts]:
    holds: Counts = {}
    choices: Counts = {}
    for index, sentence in enumerate(found):
        if not sentence.bands:
            continue
        if hold := hold_in(sentence.text, after_hold=bool(holds) and not choices):
            holds[index] = [hold]
        counts = choices_in(sentence.text, bool(sentence.items), after_a_choice=bool(choices))
        if counts and not has(sentence.text, "spend"):
            choices[index] = counts
    return holds, choices


def _refuse_choosing_from_nothing(found: list[Sentence], choices: Counts) -> None:
    for index, counts in choices.items():
        if any(count.needs_list and not count.asks for count in counts):
            raise Refusal(
                f"“{found[index].printed[:80]}” chooses from a list, and I see none. "
                "Put each option on its own line, after a dash."
            )


def _is_bare_question(sentence: Sentence) -> bool:
    return sentence.printed == sentence.text and sentence.text.endswith("?")
