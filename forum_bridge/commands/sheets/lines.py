"""The items of a character sheet, and the name that comes before them."""

import re
from collections.abc import Callable
from dataclasses import replace

from forum_bridge.commands.language.lexicon import lexicon
from forum_bridge.commands.language.values import checked_name
from forum_bridge.commands.language.vocabulary import Vocabulary
from forum_bridge.commands.sheets import gear
from forum_bridge.commands.sheets.items import AP, IS, KEYWORDS, QUOTED, SIZE, WHOLE, Items, grammar, misspelt
from forum_bridge.commands.sheets.numbers import read_gang
from forum_bridge.rules.model import names
from forum_bridge.rules.model.commands import Numbers, SheetLines
from forum_bridge.rules.model.moves import BATTLE_MOVES
from forum_bridge.rules.model.refusal import Refusal
from forum_bridge.rules.model.state import SIZES

_SIGNED = rf"±?([+-]? ?\d+){WHOLE}(?! ?-(?:harm|armou?r|barter))"
_HEADINGS = "stats|gear|weapons?|equipment|inventory|crap|items"  # items follow these
_PROSE = "looks?|moves|appearance|description|notes?|background|bio|special|sex move|pronouns|age|improvements?"
_CARRIES = r"(?:(?:s?he|i|they) )?(?:carry|carries|wears?|wields?|wearing|carrying|armed with)(?= )"
_LABEL = rf"(?:{_HEADINGS}|{_PROSE}|name|playbook|class|highlight\w*|hx|armou?r|harm|xp|experience|barter) ?:"
_OWN_LABEL = r"[a-z][a-z' -]{1,24}"

Item = Callable[[Items, SheetLines, Vocabulary], SheetLines | None]


def split_name(text: str, vocabulary: Vocabulary, npc: bool = False) -> tuple[str, str]:
    """A name, and the items after it. With a colon, everything before it is the name, unless that is an item."""
    patterns = grammar(vocabulary.stats)
    quoted = re.match(rf"{QUOTED}(?: for {QUOTED})?|[^,:\"]+ for {QUOTED}", text)
    after = quoted.end() if quoted else 0
    head, colon, tail = text[after:].partition(":")
    valued = rf"(?:{patterns.stat}|armou?r|harm) ?: ?[+-]? ?\d+(?![\d-])"
    field = re.search(rf"(?i)(?:^| )(?:{valued}|(?:playbook|highlights?|hx|stats) ?:)", text[after:])
    is_item = re.search(rf"(?i),| (?:{patterns.numbered})|\d-(?:harm|armo)", head) or (
        field and field.start() <= len(head)
    )
    if colon and not is_item:
        return (text[:after] + head).strip(), tail
    start = (
        rf"{patterns.numbered}|{SIZE} gang|gang {SIZE}|{AP}\b|picks |fights on"
        if npc
        else f"{patterns.item_start}|stats ?:"
    )
    if not quoted and re.match(f"(?i){patterns.numbered}", text):
        return "", text
    end = re.compile(
        rf" ?[:,;|]| [-/] | (?=\([^()]*\d-(?:harm|armo))|(?:\.| with)? (?={start}|\((?:\d|s-harm|{start}))|$", re.I
    ).search(text, after)
    assert end is not None
    return text[: end.start()].strip(), text[end.end() :]


def read_sheet(text: str, whole: str, vocabulary: Vocabulary) -> SheetLines:
    items, lines = Items(text, whole, vocabulary.stats), SheetLines()
    while items.more():
        items.adding |= items.take(r"(?=add\b)")
        change = next(filter(None, (item(items, lines, vocabulary) for item in ITEMS)), None)
        if change is None:
            stat = vocabulary.stats[0]
            raise items.refusal(f"{stat} +2, 1-armor, shotgun 3-harm, hx Bish +1, highlight {stat}")
        lines = change
    return lines


def _heading(items: Items, lines: SheetLines, _: Vocabulary) -> SheetLines | None:
    if items.take(rf"({_HEADINGS}) ?:"):
        items.adding = items.groups[0].lower() != "stats"
        return lines
    return lines if items.take(rf"[()]|(?:please|thanks|(?:s?he|i) ha(?:s|ve)|{_CARRIES})\b") else None


def _note(items: Items, lines: SheetLines, _: Vocabulary, label: str = _PROSE) -> SheetLines | None:
    """A pasted sheet's prose, which runs on to the next label, stat or rated thing."""
    stat = items.grammar.stat
    follows = rf"{_LABEL}|{_OWN_LABEL}: [^\W\d]|{stat}{IS}[+-]? ?\d|highlight {stat}\b|hx [^,;]{{1,60}}[+-]\d"
    rated = r"\d-(?:armo|barter)|[^,;.:]{1,40} \(?\d-(?:harm|armo)"
    if not items.take(rf"({label}) ?:(.*?)(?=[,;.] (?:{follows}|{rated})|$)"):
        return None
    name, text = items.groups[0].strip(), items.groups[1].strip(" ,;")
    items.adding = False
    if not text:
        return lines
    name = names.exact(name, lines.notes) or name[0].upper() + name[1:]
    return replace(lines, notes={**lines.notes, name: f"{lines.notes[name]}, {text}" if name in lines.notes else text})


def _own_note(items: Items, lines: SheetLines, vocabulary: Vocabulary) -> SheetLines | None:
    """Any other label, such as "Vehicle: a jeep". One that is nearly a stat or a keyword is more likely a slip."""
    if not items.take(rf"(?=({_OWN_LABEL}): ?[^\W\d])"):
        return None
    first = items.groups[0].lower().split()[0]
    is_item = first in (*items.stats, *KEYWORDS, "hx", "add", "name", *vocabulary.counters)
    return None if is_item or misspelt(first, items.stats) else _note(items, lines, vocabulary, _OWN_LABEL)


def _stat(items: Items, lines: SheetLines, _: Vocabulary) -> SheetLines | None:
    stat = items.grammar.stat
    if not (
        items.take(rf"(?:my )?({stat})(?: is(?: now)?| to| of)?{IS}\(?{_SIGNED}\)?")
        or items.take(rf"([+-]\d+|\d) ?({stat})\b(?! [a-z ]*\(?\d-harm)")
    ):
        return None
    first, second = (group.lower().strip() for group in items.groups)
    name, typed = (first, second) if first in items.stats else (second, first)
    value = items.number(typed, "A stat", -3, 3)
    if lines.stats.get(name, value) != value:
        raise items.twice(name.capitalize())
    lines = replace(lines, stats={**lines.stats, name: value})
    return _highlighted(lines, [name]) if items.take(r" ?\(highlight(?:ed)?\)") else lines


def _harm(items: Items, lines: SheetLines, _: Vocabulary) -> SheetLines | None:
    if not items.take(rf"harm{IS}(\d+){WHOLE}(?: ?(?:/|of) ?(\d+))?(?: left)?"):
        return None
    left, most = items.groups
    if lines.harm_left is not None:
        raise items.twice("Harm")
    most_harm = items.number(most, "The most Harm", 1) if most else None
    return replace(lines, harm_left=items.number(left, "Harm"), harm_max=most_harm)


def _counter(items: Items, lines: SheetLines, vocabulary: Vocabulary) -> SheetLines | None:
    counter = f"({'|'.join(map(re.escape, sorted(vocabulary.counters)))}|experience)"
    if items.take(rf"{counter}{IS}(\d+){WHOLE}(?!-| ?harm)(?:/\d+)?"):
        name, typed = items.groups
    elif items.take(rf"(?:[a-z ]{{1,40}}(?: worth |\())?(\d+)[ -]?{counter}\b\)?"):
        typed, name = items.groups
    else:
        return None
    name = name.lower().replace("experience", "xp")
    return replace(lines, counters={**lines.counters, name: items.number(typed, "A counter", 0, 999)})


def _hx(items: Items, lines: SheetLines, _: Vocabulary) -> SheetLines | None:
    last = r"(?! ?[+-]\d| ?(?:harm|armo)\w*\b(?! ?\d))"  # a name can hold a number too
    no_sum = r"(?!(?<=[*/+-])=)"  # "Marie += 1" names no "Marie +"
    one = rf"(?:with )?@?({QUOTED}|[^,;=:]{{1,61}}?){no_sum}(?:{IS}(?=[+-])|[ =:]+){_SIGNED}{last}"
    if items.take(rf"hx{IS}([+-]\d+) (?:with |for )?{items.until}") or items.take(
        rf"([+-]\d+) ?hx (?:with |for )?{items.until}"
    ):
        typed, name = items.groups
    elif items.take(rf"hx[:,]{{0,2}} {one}"):
        name, typed = items.groups
    else:
        return None
    hx = dict(lines.hx)
    no_item = rf"(?!{items.grammar.item_start}|gang|{_LABEL})"
    another = rf"(?:,| and)? {no_item}({QUOTED}|[^,;=:\d+-]{{1,60}}?) ?[=:]? ?(?=[+-]|0){_SIGNED}(?!armo)"
    while True:
        hx[checked_name(name.strip())] = items.number(typed.strip(), "Hx", -3, 3)
        # One "hx" can head a list: hx Bish +2, Marie -1.
        mark = items.at
        if not items.take(another):
            return replace(lines, hx=hx)
        name, typed = items.groups
        if misspelt(name, items.stats):
            items.at = mark
            return replace(lines, hx=hx)


def _playbook(items: Items, lines: SheetLines, _: Vocabulary) -> SheetLines | None:
    label = rf"(?:playbook\b|class(?=:)){IS}"
    if items.take(label + items.short) or items.take(label + items.until):
        return replace(lines, playbook=names.unquoted(checked_name(items.groups[0])))
    return None


def _highlights(items: Items, lines: SheetLines, _: Vocabulary) -> SheetLines | None:
    stat = items.grammar.stat
    unvalued = rf"{stat}\b(?!{IS}[+-]? ?\d+(?![\d-]))"
    listed = rf"(?: and| &|, and)? {unvalued}|[,/] ?{unvalued}(?! (?!and |{items.grammar.item_start})[a-z])"
    if items.take(rf"highlight(?:s|ed)?(?: stats)?[:,]? (?:none|({stat}(?:{listed})*))"):
        return _highlighted(lines, re.findall(stat, items.groups[0].lower()))
    return None


def _highlighted(lines: SheetLines, stats: list[str]) -> SheetLines:
    return replace(lines, highlights=tuple(dict.fromkeys((*(lines.highlights or ()), *stats))))


def _size(items: Items, lines: SheetLines, _: Vocabulary) -> SheetLines | None:
    if items.take(rf"counts?,? as,? (?:an? )?(?:({SIZE})(?:,? gang)?|one person)"):
        return replace(lines, size=SIZES.index(items.groups[0].lower() or SIZES[0]))
    return None


def _gang(items: Items, lines: SheetLines, _: Vocabulary) -> SheetLines | None:
    if items.take(rf"(?:an? )?(?:({SIZE}) )?gang\b(?=[ :(,]*(?:\d|s-harm|harm|armou?r|{SIZE})|$|,)"):
        size = SIZES.index(items.groups[0].lower()) if items.groups[0] else None
        return replace(lines, gang=read_gang(items, Numbers(size=size)))
    if items.take(rf"(?=\d+-harm (?:{AP} )?(?:{SIZE} )?gang\b(?! [^,;\d]*\d+-harm))"):
        return replace(lines, gang=read_gang(items, Numbers()))
    return None


def _drop(items: Items, lines: SheetLines, _: Vocabulary) -> SheetLines | None:
    verb = r"(?:drop|remove|lose|lost)[:,]? "
    if not (items.take(rf"{verb}(?!\S+ and ){items.short}") or items.take(verb + items.until)):
        return None
    typed, items.adding = items.groups[0], False
    drops = [typed] if names.is_forced(typed) else re.split(r"(?i) and ", typed)
    return replace(lines, drops=(*lines.drops, *map(checked_name, drops)))


def _swap(items: Items, lines: SheetLines, vocabulary: Vocabulary) -> SheetLines | None:
    stat = items.grammar.stat
    if not items.take(rf"(?:use|roll ?\+?) ?({stat})(?: instead of (?:roll ?\+?)?{stat})? (?:for|to) "):
        return None
    used, start = items.groups[0].lower(), items.at
    battle = dict.fromkeys((BATTLE_MOVES, "battle move", "all battle moves", "battle"), BATTLE_MOVES)
    forms = lexicon(vocabulary.rulebook).moves | battle
    typed = re.split(r"[,;]", items.text[start : start + 100])[0]
    said = typed.split(" ")
    for count in range(len(said), 0, -1):
        name = " ".join(said[:count])
        if move := forms.get(name.lower().rstrip(".").replace("my ", "your ")):
            items.at += len(name)
            return replace(lines, swaps={**lines.swaps, move: used})
    guess = names.near(typed, forms)
    line = items.line(items.text[items.start : start] + (guess or BATTLE_MOVES), start + len(typed))
    raise Refusal(f"“{typed[:60]}” is no move of this game.", line, example=not guess)


# Each kind of item, tried in this order. To add one, add its reader here and its field to `SheetLines`.
ITEMS: tuple[Item, ...] = (
    *(_heading, _note, _stat, gear.bonus, gear.armor, _harm, _counter, _hx, _playbook, _highlights, _size, _gang),
    *(_swap, _drop, gear.tags, gear.worn, gear.weapon, _own_note, gear.plain),
)
