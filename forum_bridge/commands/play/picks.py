"""Reads a player's picks, best first.

An option is given by its name, its number, or a word that is in no other option's name. Picks can also be listed for
each result ("on a 10+ …, on a 7-9 …"), or by what is left out ("everything but …"). The captures here are:

pick            the word "pick", or one like it
option          an option by name; `option_number` is one by number
pick_for        the ally that the option before it is for; `pick_vs` is the enemy that it is against
given_up        the highlighted stat that an answer suspends, as in "refuse hard"
unwanted        an option after "not" or "instead of"
except          pick the whole menu, apart from any options that are named
numbered        the word "option" came before the number
then            the word "then" came between two picks
ending          what to do after single combat
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import lru_cache
from itertools import islice, takewhile

from forum_bridge.commands.people import SMALL_WORDS
from forum_bridge.commands.rows import Found, NoReading, Words
from forum_bridge.commands.slots import ARTICLES
from forum_bridge.commands.vocabulary import Menu
from forum_bridge.commands.wordings import Wordings, words_in
from forum_bridge.grammar import Capture, Hit, Text
from forum_bridge.grammar.inflection import forms
from forum_bridge.grammar.tokens import BREAKS, PUNCTUATION
from forum_bridge.rules.model.commands import Choice
from forum_bridge.rules.play import single_combat

_ORDINALS = {"first": 1, "1st": 1, "second": 2, "third": 3, "fourth": 4, "fifth": 5}
_VERBS = frozenset(("pick", "picks", "choose", "hold"))
_HOLD = forms("hold")
_BANDS = ("miss", "weak", "strong")
_SHORTEST_DESCRIPTION = 5  # tokens
_HIGHEST_WITH_NO_MENU = 7  # when no menu is open, this is the highest number that is read as an option

PHRASES = {
    "pick": "(pick|picked|choose|chose|select|choice|go (with|for)|opt for"
    "|in order|ranking|priority|order be) [be|to] =pick",
    "option": "[you|i|to] [take|keep|provide|prefer|come back [with]] [<whose>] {option}"
    " [him|her|them|[of] it|[<whose>] enemy]",
    "aim": "(for|to) {name:pick_for}|(vs|v|versus|against|on|at|from) {name:pick_vs}",
    "choice": "(<option> [{stat:given_up}]|[option =numbered|number] {option_number}) <aim>*"
    "|(not|instead of|rather than) {option:unwanted}",
    "ranking": "<choice> ([and|[and] then =then|also|and also|plus|+|n|\\>|or =or] <choice>)*",
    "band": "[and] [on] (10 + =strong|7 -9 =weak|(6 (-|or less)|miss) =miss)",
    "picks": "[<pick>] (<ranking>|(<band> [<pick>] <ranking>)+|(everything|all) (but|except) =except <ranking>)"
    "|<pick> (both =both|all|everything) =except",
    "afterwards": "[and] then {ending}",
}


@dataclass(frozen=True, slots=True)
class OptionName:
    name: str
    whole: bool  # False if it was named by a single word of its name or a one-word alias, which may be chance


@lru_cache(maxsize=256)
def _index(menu: tuple[tuple[str, ...], ...]) -> Wordings[OptionName]:
    """Index every way to name these options. Each is a tuple of its description, its name and its aliases."""
    index: Wordings[OptionName] = Wordings()
    for _, name, *_ in menu:
        index.add(name, OptionName(name, whole=True))
    for text, name, *aliases in menu:
        for said in map(words_in, aliases):
            index.add(said, OptionName(name, whole=len(said) > 1 or forms(name).issuperset(said)))
        if len(said := words_in(text)) > 1:
            index.add(said, OptionName(name, whole=True))
    owners: dict[str, set[str]] = {}
    for _, name, *_ in menu:
        for word in words_in(name):
            owners.setdefault(word, set()).add(name)
    for word, (name, *others) in owners.items():
        if not others and word.isalpha() and (word not in SMALL_WORDS or word.endswith(("body", "one"))):
            index.add((word,), OptionName(name, whole=False))
    return index


def _hits(words: Words, at: int, menus: Sequence[Menu]) -> list[Hit]:
    hits: list[Hit] = []
    for menu in menus:
        if (index := words.option_indexes.get(id(menu))) is None:
            # An offer that 8fc6854 stored has "refuse hard" and the like among its aliases, which would hide the stat.
            wordings = [each.wordings[:2] if each.suspend else each.wordings for each in menu]
            index = words.option_indexes[id(menu)] = _index(tuple(wordings))
        hits += [hit for hit in index.at(words, at) if hit not in hits]
    return hits


@lru_cache(maxsize=256)
def _description_words(description: str, *names: str) -> tuple[frozenset[str], frozenset[str]]:
    """The tokens of an option's description, and all the tokens that are allowed in a pasted copy of it."""
    printed = frozenset(Text(description).tokens)
    return printed, printed.union(PUNCTUATION, ARTICLES, *map(words_in, names)) - {"\n"}


def _pasted(words: Words, at: int, menus: Sequence[Menu]) -> Iterator[Hit]:
    """An option's description, pasted from the book.

    The rulebook has only the set of words in each description. The text must have one of the option's names, at least
    half of those words, and no other word.
    """
    is_a_start = (at == 0 or words.tokens[at - 1] in BREAKS) and words.tokens[at] not in PUNCTUATION
    if len(words) - at < _SHORTEST_DESCRIPTION or not is_a_start:
        return
    described = words.vocabulary.rulebook.game.option_words
    for each in (each for menu in menus for each in menu if each.name in described):
        printed, allowed = _description_words(described[each.name], each.name, *each.aliases)
        said = list(takewhile(allowed.__contains__, islice(words.tokens, at, None)))
        if len(printed.intersection(said)) < len(printed) / 2:
            continue
        if any(set(words_in(wording)).issubset(said) for wording in (each.name, *each.aliases)):
            yield Hit(at + len(said), OptionName(each.name, whole=True))


def _menus_in_play(words: Words) -> list[Menu]:
    """The menus of any move named so far, of open questions and offers, and of hold if the text is about hold."""
    vocabulary = words.vocabulary
    named = [menu for move in words.moves_named.values() if (menu := move.menu)]
    bought = vocabulary.hold_menus if not _HOLD.isdisjoint(words.tokens[:8]) else []
    return [*named, *vocabulary.menus, *vocabulary.others_menus, *bought]


def option(words: Words, at: int) -> Iterator[Hit]:
    """Matches an option of an open menu. After "pick" any option matches, so that the rules can list the valid ones."""
    menus = _menus_in_play(words)
    if menus and (hits := [*_hits(words, at, menus), *_pasted(words, at, menus)]):
        # Where one menu has "keep control" and another "control", "keep" is part of the name, and not filler.
        longer = _hits(words, at - 1, menus) if words.token(at - 1) in ("take", "keep", "provide") else []
        yield from (hit for hit in hits if not any(each.value.whole and each.end == hit.end for each in longer))
    elif not (words.moves_named or words.loose or _VERBS.isdisjoint(words.tokens[: min(at, 8)])):
        rulebook = words.vocabulary.rulebook
        menus = [menu for move in rulebook.moves.values() for menu in (move.options, move.answers, move.questions)]
        hits = _hits(words, at, [single_combat.ENDINGS, single_combat.SPLITS, rulebook.untenable, *menus])
        yield from [hit for hit in hits if hit.value.whole and hit.end == max(each.end for each in hits)][:1]


def whole_option_at(words: Words, at: int, menu: Menu) -> int | None:
    """The index after an option of this menu that is named here. A one-word name counts only after "pick"."""
    hits = _hits(words, at, [menu]) if menu else []
    is_picked = words.token(at - 1) in _VERBS
    return next((hit.end for hit in hits if is_picked or (hit.value.whole and hit.end > at + 1)), None)


def option_number(words: Words, at: int) -> Iterator[Hit]:
    """Matches an option's number, such as 2 or "second", if some open menu is that long."""
    token = words.tokens[at]
    if token[0] in "+-" and words.token(at - 1).lstrip("+-").isdecimal() and words.token(at + 1) != "harm":
        token = token[1:]  # the dashes in "1-2-3" are no minus signs
    number = int(token) if token.isdecimal() and len(token) < 3 else _ORDINALS.get(token, 0)
    if number and number <= max(map(len, _menus_in_play(words)), default=_HIGHEST_WITH_NO_MENU):
        yield Hit(at + 1, number)


def ending(words: Words, at: int) -> Iterator[Hit]:
    """Matches what to do after single combat: "end" or "fight on"."""
    return (Hit(hit.end, hit.value.name) for hit in _hits(words, at, [single_combat.ENDINGS]))


SLOTS = (option, option_number, ending)


def names_picked(found: Found) -> set[str]:
    return {each.name for each in found.all("option")}


def is_plain(found: Found) -> bool:
    """Whether these are surely picks, with or without the word "pick". "I take cover" may be only story."""
    options: list[OptionName] = found.all("option")
    several = len({each.name for each in options}) > 1
    is_said = found.has("pick", "except") or found.words.loose
    return is_said or several or any(each.whole for each in options)


def may_mean_suffering(found: Found, menu: Menu) -> bool:
    """Whether an option that deals harm follows "take". "I take terrible harm" may mean the opposite of that pick."""
    dealing = {each.name for each in menu if each.inflict > 0}
    starts = (each.start for each in found.captured("option") if each.value.name in dealing)
    is_taken = any(found.words.token(start - back) in forms("take") for start in starts for back in (1, 2))
    return is_taken and not (found.has("pick") or found.words.loose)


def ranking(found: Found, menu: Menu, repeats: bool = False) -> tuple[Choice, ...]:
    """The picks, best first. With `repeats`, an option after a comma counts again, as when hold is spent twice."""
    by_band: dict[str, list[Capture]] = {}
    band = ""
    for capture in found.captures:
        if capture.name in _BANDS:
            band = capture.name
        elif capture.name in ("option", "option_number", "pick_for", "pick_vs", "given_up", "or"):
            by_band.setdefault(band, []).append(capture)
    lists = {band: _choices(found.words, captures, menu, repeats) for band, captures in by_band.items()}
    if band and not found.has("unwanted"):
        return _merged([lists[each] for each in _BANDS if each in lists])
    choices = lists.get("", [])
    unwanted = {each.name for each in found.all("unwanted")}
    if unwanted and (not choices or found.has("except") or any(choice.words in unwanted for choice in choices)):
        raise NoReading
    if (found.has("both") and len(menu) != 2) or (_may_be_a_range(found) and not found.words.loose):
        raise NoReading
    if found.has("except"):
        left_out = {choice.words for choice in choices}
        return tuple(Choice(each.name) for each in menu if each.name not in left_out)
    return tuple(choices)


def _may_be_a_range(found: Found) -> bool:
    """Whether the picks are like "1-3", which may be two options or three."""
    numbers = found.captured("option_number")
    if len(numbers) != 2 or numbers[1].value - numbers[0].value < 2:
        return False
    joint = "".join(found.words.tokens[numbers[0].end : numbers[1].end])
    return joint.startswith(("-", ".."))


def _merged(lists: list[list[Choice]]) -> tuple[Choice, ...]:
    """Merge the picks for each result, worst result first. Each list must include all of the list before it."""
    merged: list[Choice] = []
    for choices in lists:
        if len(lists) < 2 or any(choice not in choices for choice in merged):
            raise NoReading
        merged += [choice for choice in choices if choice not in merged]
    return tuple(merged)


def _choices(words: Words, captures: list[Capture], menu: Menu, repeats: bool) -> list[Choice]:
    """The choices in one list of picks. Raises NoReading if a part of it has no sure meaning."""
    choices: list[Choice] = []
    numbers = {each.name: number for number, each in enumerate(menu, 1)}
    count = len({each.value.name for each in captures if each.name == "option"})
    for before, capture, after in zip([None, *captures], captures, [*captures[1:], None], strict=False):
        if capture.name == "option":
            _add_option(words, choices, before, capture, repeats)
        elif capture.name in ("pick_for", "pick_vs", "given_up"):
            choices[-1] = _with_clause(choices[-1], capture, menu)
        elif capture.name == "or":
            continue
        elif after and after.name == "option" and _is_a_label(words, capture):
            # A label must be the pick's rank, the option's own number, or how many are picked.
            if capture.value not in (len(choices) + 1, numbers.get(after.value.name), count):
                raise NoReading
        elif before and before.name == "option" and _touch(words, before, capture):
            # An ordinal, as in "control first", must agree with the order of the list.
            if words.tokens[capture.start].isdecimal() or capture.value != len(choices):
                raise NoReading
        elif before and before.name == "or":
            raise NoReading
        else:
            choices.append(Choice(menu[capture.value - 1].name if capture.value <= len(menu) else str(capture.value)))
    return choices


def _add_option(words: Words, choices: list[Choice], before: Capture | None, capture: Capture, repeats: bool) -> None:
    """Add an option, unless it only repeats the one before: "suffer little harm (-1harm)" names one three times.

    Raises NoReading for "A or B", and where one word of an option runs into another, as in "suffer terrible harm".
    """
    touching = before is not None and before.name == "option" and _touch(words, before, capture)
    is_again = bool(choices) and choices[-1] == Choice(capture.value.name)
    if is_again and (touching or not repeats):
        return
    if before and not is_again and (before.name == "or" or (touching and not before.value.whole)):
        raise NoReading
    choices.append(Choice(capture.value.name))


def _with_clause(choice: Choice, capture: Capture, menu: Menu) -> Choice:
    if capture.name == "pick_for" and choice.ally is None:
        return replace(choice, ally=capture.value)
    if capture.name == "pick_vs" and choice.enemy is None:
        return replace(choice, enemy=capture.value)
    if capture.name == "given_up" and any(each.suspend and each.name == choice.words for each in menu):
        return replace(choice, words=f"{choice.words} {capture.value}")
    raise NoReading


def _is_a_label(words: Words, number: Capture) -> bool:
    """Whether a number only labels the options after it, as in "1) control" or "pick 2: control, frighten"."""
    after = words.token(number.end)
    return words.tokens[number.start].isdecimal() and (
        after in (")", ".", ":", "-") or after not in BREAKS | {"and", "+", "then"}
    )


def _touch(words: Words, first: Capture, second: Capture) -> bool:
    """Whether two captures have no punctuation or joining word between them."""
    return BREAKS.union(("and", "then", "+", "plus", "n", ">")).isdisjoint(words.tokens[first.end : second.start])
