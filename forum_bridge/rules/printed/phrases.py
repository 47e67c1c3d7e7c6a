"""The phrases that mean an effect, as rows. `grammar/templates.py` has the notation.

A row says only what a phrase means. Whom it is about is for `subjects.py`, and whether it applies for `effects.py`.
Those modules read the flags that a match sets:

    =self, =other, =both    who gets the effect, which may not be the sentence's subject
    =victim                 the subject deals the harm, and does not suffer it
    =aimed                  the phrase says who suffers that harm
    =less                   the amount is negative
    =more                   further picks, questions or hold
    =once, =ongoing, =battle, =timed, =one_roll, =every    how long a bonus lasts, or how many rolls it is for
    =fighting, =dealing, =suffering                        it counts in battle, or when harm is dealt or suffered
    =unclear                some words were skipped, so the effect is never automatic
"""

from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cache, cached_property, lru_cache
from typing import Literal, TypeVar

from forum_bridge.grammar import Grammar, Hit, Match, Text, inflection
from forum_bridge.rules.model.moves import HOLD, EffectOn, Grant, Move
from forum_bridge.rules.model.refusal import LARGEST_MODIFIER
from forum_bridge.rules.model.state import SIZES, XP
from forum_bridge.rules.printed.patterns import NUMBERS

T = TypeVar("T")
_LONGEST_PHRASE = 200  # characters
_COUNTS = NUMBERS | {str(number): number for number in range(1, LARGEST_MODIFIER + 1)}
_SIGNED = frozenset(f"{number:+d}" for number in range(-LARGEST_MODIFIER, LARGEST_MODIFIER + 1))
_AGAINST: tuple[Literal["enemy", "npc", "pc"], ...] = ("enemy", "npc", "pc")
_COMMON_COUNTERS = ("barter", "stock", "luck", "ammo", "coin", "cred", "corruption", "stress", "supply", "ration")
# A tie is a counter that is kept for each person, as in "strings on Rook".
_TIES = {"string": "strings", "debt": "debts", "influence": "influence", "bond": "bonds"}
_TIMES = ("second", "minute", "hour", "day", "night", "week", "month", "year", "scene", "session", "turn", "round")
_RESULTS = {("7", "-9"): 7, ("7", "+"): 7, ("10", "+"): 10, ("12", "+"): 12}

ROWS: tuple[tuple[EffectOn, str], ...] = (
    ("roll", "(<get>|suffer|add|apply) <extra> {signed} [bonus|penalty|modifier] <limit>*"),
    ("roll", "(<get> {count} <lasts>|add {count} <rolls>|subtract {count} =less <rolls>) <limit>*"),
    ("picks", "<get> <extra> {signed} choice <limit>*"),
    ("roll", "<get> {signed} [to] {stat:only} <lasts> <limit>*"),
    ("roll", "(give|grant) <whom> <extra> {signed} [bonus|penalty] [<instead> [a] {signed:smaller}] <limit>*"),
    ("roll", "(give|grant) <extra> {signed} [<lasts>] to <whom> <limit>*"),
    ("roll", "add {signed} to <other> 's roll =other =one_roll <limit>*"),
    (
        "roll",
        "(<get>|add) {signed} [forward|ongoing] <instead> [the [usual|normal]] {signed:smaller} [forward] <limit>*",
    ),
    ("picks", "((<get>|add) <more> [{move}] hold|hold <more>) =more <limit>*"),
    ("picks", "(ask [<other>|<mc>]|choose|pick) <more> <pick> =more <limit>*"),
    ("result", "(as (if|though) you ['d|had|have] (rolled|hit|got) [the roll with]|take) [a|an] {result} <limit>*"),
    (
        "result",
        "(treat|count|turn) [a|any|your|the] (<worse>|roll|result) (as [<as_if>]|into) [a|an] {result} <limit>*",
    ),
    ("result", "<worse> ((count|be treated) as|become|into) [a|an] {result} =self <limit>*"),
    ("advantage", "(have|get|gain|roll [[+] {stat:rolled}] with) (advantage|disadvantage =less) <limit>*"),
    ("inflict", "(<deal>|add|get|gain) <extra> [terrible harm|little harm] <more_harm> <limit>*"),
    ("suffer", "reduce (someone 's|their) <harm> [suffered] by {count} =less =other"),
    (
        "inflict",
        "(your (attack|blow|weapon|<harm>)|it) [be|become|count as] <ap> =self =piercing <limit>*",
    ),
    ("inflict", "increase (the|any|all) <harm> [that] you <deal> by {count}"),
    ("inflict", "add ({count}|{signed}) to (your <harm>|(the|any|all) <harm> [that] you <deal>) <limit>*"),
    ("suffer", "((suffer|take) <extra> [terrible harm|little harm] <more_harm>|suffer {count} less =less) <limit>*"),
    ("suffer", "reduce (it|[the|any|all|that] <harm> [[that] you (suffer|take)]) by {count} =less <limit>*"),
    (
        "armor",
        "(<get>|add|<count_as>|(give|grant) <whom>|provide [<whom>]) <extra> "
        "({signed} armor|armor {signed}) [<ceiling> [armor]] <limit>*",
    ),
    ("worn armor", "(<get>|<count_as>|(give|grant|provide) [<whom>]|be worth) <worn> <limit>*"),
    ("size", "(count as|fight (as|like)|treat yourself as) [a|an] ({size} gang|gang {size}) <limit>*"),
    ("swap", "(<rolling>|roll {move} with) {rollable:stat} <limit>* <instead> [<rolling>|+] {rollable:old} <limit>*"),
    ("swap", "<rolling> {rollable:stat} {few} <instead> [<rolling>|+] {rollable:old} =unclear"),
    ("swap", "<rolling> {rollable:stat} <limit>* instead <limit>*"),
    (
        "stat",
        "((<get>|add|start with) {signed} [to] [your]|add {count} to your) {stat} [rating|stat|score] [<ceiling>]",
    ),
    ("stat", "((raise|increase) [your] {stat}|your {stat} (increase|go up) =self) by ({count}|{signed}) [<ceiling>]"),
    ("harm", "(take|suffer) {count} <harm> [<ap>]"),
    ("harm", "<deal> {count} <harm> [<ap>] (on|upon|to) you =self"),
    (
        "harm",
        "<deal> {count} <harm> [<ap>] =victim"
        " [(on|upon|to) (<other> =aimed [and yourself =both]|yourself =self)] [<ap>]",
    ),
    ("harm", "<deal> (your <harm>|[your] <harm> [(on|upon|to) <other>] as established) =weapon =victim"),
    (
        "heal",
        "(heal|recover|regain) [<whom> [of|for]] [up to] <how_much> [<harm>|segment [of harm]] [(on|from) <whom>]",
    ),
    ("heal", "(remove|erase|clear) {count} (<harm>|segment [of harm]) [from <whom>]"),
    ("heal", "((heal|clear|erase) [<whom> of]|[be] healed of) all [of] [your|their] <harm> =all"),
    ("heal", "[be] healed [of|for|by] {count} [<harm>|segment]"),
    (
        "counter",
        "(get|gain|earn|receive|take|recover|regain|add|(pay|give) you =self) <how_many> <points>",
    ),
    ("counter", "(get|gain|take) [{count}|an] [additional|extra] {bracketed:counter}"),
    ("counter", "mark [<how_many>] <points> [again]"),
    ("counter", "(lose|waste|erase|clear) ({count}|a|an) <points> =less"),
    ("counter", "(take|gain|get|forge|write|(lose|erase) =less) [<how_many>] {tie} [<with_whom>]"),
    ("spend", "spend [<how_many>] {tie} [<with_whom>]"),
    ("counter", "give <whom> [{count}|a|an] {tie} [(on|over) you]"),
    ("counter", "owe (you =self|<other> =other) ({count}|a|an|another) {tie}"),
    ("condition", "(mark|clear =less) ((a|one|another|1) condition|[the condition] {condition})"),
    ("shift", "shift [your|their] {stat} (up|down =less)"),
    ("hold", "(<mc> =mc|(they|he|she|you (each|both)) =them) [also] (hold {count}|<get> {count} hold) [<over>]"),
    ("spend", '(spend|pay|expend|use up|"costs" [you =self]) ({count}|a|an|another) <points>'),
    ("spend", "spend [{count}] {bracketed:counter}"),
    ("spend", "spend {count} hold =hold"),
    ("hx", "(<get>|add|mark|give <whom>) {signed} [to|on] <hx>"),
    ("hx", "<hx> (go up|increase|rise|(go down|decrease|drop) =less) [by] ({count}|{signed})"),
    ("hx", "(raise|increase|(lower|reduce|decrease) =less) <hx> by ({count}|{signed})"),
    ("set hx", "<hx> [immediately] (<go_to>|become|be set to|reset to) ({signed}|{count})"),
    ("set hx", "(change|set) ((your|their) sheet to (say|read) hx {signed} with (them|you)|<hx> to {signed})"),
)
_PHRASES = {
    "get": "take|get|gain|have|receive|carry",
    "deal": "inflict|deal|do|cause",
    "count_as": "count as [having|wearing]",
    "extra": "[a|an] [additional|extra|further|another]",
    "harm": "harm|damage",
    "more_harm": "{signed} <harm>|<harm> {signed}"
    "|{count} ((more|extra|additional) =additional|(less|fewer) =less) <harm>"
    "|{count} <harm> (more|extra|less =less)|(extra|additional) {count} <harm> =additional",
    "ap": "(ap|armor piercing|ignore armor|that ignore armor|which ignore armor) =ap",
    "instead": "instead of|rather than|in place of|[and] not",
    "rolling": "(roll [2d6] [at] [+|with]|use [+]|with [+]) [your]",
    "ceiling": "[to a|up to a|with a] (max|maximum|up to) [of] [{stat:capped}] ({signed:most}|{count:most})"
    "|{stat:capped} {signed:most}",
    "go_to": "(go|drop|rise|jump) [straight|immediately] to",
    "worn": "{count} armor|armor {count}",
    "how_much": "({count}|{signed}|an) [more|additional|extra] [point [of]]",
    "how_many": "{count}|{signed}|a|an|another",
    "points": "[additional|extra|second] [point of|box of] {counter} [circle|point|(to|from) the pool]"
    " [<ceiling> [{counter:capped}]]",
    "more": "{signed}|({count}|a|an) (additional|extra|more|further) [{count}]|another",
    "pick": "(question|option|effect|choice) [(from|off) (the|that|its) list]|(from|off) (the|that|its) list",
    "as_if": "(if|though) (it (be|were|was)|you ['d|had] rolled)",
    "worse": "(miss|failed|6 -|(7 -9|[weak] hit) =hit) [result|roll]",
    "other": "them|him|her|someone|(your|the|that|this|an|a|another) (victim|target|subject|enemy|opponent|foe"
    "|attacker|prey|patient|ally|friend|person|character|monster|creature|hunter|teammate|pc)",
    "with_whom": "(on|over|with|against) (you|<other>)",
    "mc": "the (mc|gm|dm|keeper)",
    "over": "(over|on|against) you [on [the] [exact|exactly the] same terms]",
    "whom": "(you|yourself) =self|<other> =other",
    "hx": "[your =self|their =other] [own] hx [with (them|him|her|you|each other|the other)] "
    "[on ((your|their) sheet|yours|theirs)]",
    # What may narrow an effect, before it or after it.
    "limit": "<lasts>|<battle>|<trigger>|<rolls>|<against>|<bands>|as well|too|anyway|now|instead =instead",
    "bands": "even (on a (miss|6 [-])|(if|when) you miss)|on (a hit|any result of 7 or more) =hit",
    "lasts": '("forward" =once|ongoing =ongoing) [to {stat:only}]'
    "|(to|on|for) (your|their|the) next (roll|move) =once|right now =once"
    "|(throughout|for [the (rest|remainder|duration) of]|during|until the end of) (the|this) (battle|fight|combat)"
    " =battle|until (the|this) (battle|fight|combat) (be over|end) =battle"
    "|(throughout|for [the (rest|remainder) of]|until the end of)"
    " (the|this) (scene|session|day|night|mystery) =timed",
    "battle": "[[but] only] [when|while] [you be] (in|during) [a] (battle|combat|fight) =fighting"
    "|(for|on) [all|any] battle move =fighting",
    "against": "(against|versus|with|for dealing with|to deal with|when dealing with) <other> =enemy",
    "rolls": '(to|on|for|with|from) ((your|their =theirs|the|that|this|any|a|one) "roll" =one_roll'
    '|(((all|every) [of] [your|their] roll|[any|your|their] "rolls") [<made>]|any roll <made>) =every'
    "|[all|any] [your|their] {stat:only} [(or|and) {stat:only}] roll"
    "|[all|any|a|an] [your|their] [roll (to|for)] <moves> [roll])",
    "made": "[that] (you|they) make",
    "trigger": "[or|and] (when|whenever|if|(any|every|each) time|anytime)"
    " ([you] [try to|roll [to|for]|use|succeed at] <moves>"
    "|you <deal> [any] <harm> [(on|to) <anyone>] =dealing|you (suffer|take) [any] <harm> =suffering)",
    "moves": "{move} [<object>] ([or|and] [to] {move} [<object>])*",
    "object": "[on|with|to|for] (<anyone> [who be roll]|an npc =npc|(a pc|another pc|another player 's character) =pc)"
    "|move|to the [world 's] [psychic] maelstrom",
    "anyone": "someone|them|somebody|anyone|something|others|people|a person|another hunter",
}


@dataclass(frozen=True)
class Lexicon:
    """The game's own words that a move may use."""

    stats: Sequence[str]
    counters: Collection[str]
    moves: Mapping[str, Move]
    xp_name: str = XP
    conditions: Collection[str] = ()

    @cached_property
    def move_names(self) -> dict[str, list[tuple[list[str], str]]]:
        """An index of move names: each form of a name's first token maps to its remaining tokens and the move."""
        found: dict[str, list[tuple[list[str], str]]] = {}
        for move in self.moves.values():
            for name in (move.name, *move.aliases):
                forms, rest = _split_name(name)
                for form in forms:
                    found.setdefault(form, []).append((rest, move.name))
        return found


@lru_cache(maxsize=1024)  # each paste has a new lexicon, but most of its moves are those of the last one
def _split_name(name: str) -> tuple[frozenset[str], list[str]]:
    first, *rest = Text(name).tokens
    return inflection.forms(first), rest


class _Words(Text):
    def __init__(self, typed: str, lexicon: Lexicon) -> None:
        super().__init__(typed)
        self.lexicon = lexicon


@dataclass(frozen=True, slots=True)
class Phrase:
    """An effect found in a sentence. `flags` are the "=flag" marks in the parts of its row that matched."""

    effect: Grant
    flags: frozenset[str]
    start: int  # in characters
    end: int


def _signed(words: _Words, at: int) -> Iterator[Hit]:
    if words.token(at) in _SIGNED:
        yield Hit(at + 1, int(words.token(at)))


def _count(words: _Words, at: int) -> Iterator[Hit]:
    if number := _COUNTS.get(words.token(at)):
        yield Hit(at + 1, number)


def _stat(words: _Words, at: int) -> Iterator[Hit]:
    token, stats = words.token(at), words.lexicon.stats
    if stat := token if token in stats else abbreviated(words.typed(at, at + 1), stats):
        yield Hit(at + 1, stat)


def abbreviated(word: str, names: Sequence[str]) -> str | None:
    """A stat may be printed short or long: STR is strength, and Strength is str."""
    fits = [name for name in names if min(len(name), len(word)) == 3 and name[:3] == word[:3].lower()]
    return fits[0] if len(fits) == 1 and word[0].isupper() else None


def _rollable(words: _Words, at: int) -> Iterable[Hit]:
    return [Hit(at + 1, "hx")] if words.token(at) == "hx" else _stat(words, at)


def _counter(words: _Words, at: int) -> Iterator[Hit]:
    token, lexicon = words.token(at), words.lexicon
    known = (each for each in (*lexicon.counters, *_COMMON_COUNTERS) if each.rstrip("s") == token.rstrip("s"))
    if token in (XP, "experience", lexicon.xp_name):
        yield Hit(at + 1, XP)
    elif counter := next(known, None):
        yield Hit(at + 1, counter)
    elif _is_a_new_counter(words, at):
        yield Hit(at + 1, token)


def _is_a_new_counter(words: _Words, at: int) -> bool:
    """A word that the game does not know is a counter in "clear 1-trauma", "+1psi" and "spend 1 burn to fly"."""
    token = words.token(at)
    is_known = token in _grammar(_ANY_ROW).words or token in (*words.lexicon.stats, *_TIES) or token.startswith(_TIMES)
    is_counted = words.token(at - 1)[-1:].isdigit()
    is_spent = words.token(0) == "spend" and words.token(at + 1) in ("to", "and", ",", ".", "")
    is_spent = is_spent and (is_counted or words.token(at - 1) in ("another", "additional", "second"))
    return (
        token.isalpha()
        and len(token) > 2
        and not is_known
        and (is_spent or (is_counted and " " not in words.typed(at - 1, at + 1)))
    )


def _tie(words: _Words, at: int) -> Iterator[Hit]:
    if tie := _TIES.get(words.token(at).removesuffix("s")):
        yield Hit(at + 1, tie)


def _condition(words: _Words, at: int) -> Iterator[Hit]:
    if words.token(at) in words.lexicon.conditions:
        yield Hit(at + 1, words.token(at))


def _result(words: _Words, at: int) -> Iterator[Hit]:
    """A result such as "7-9" or "10+", as the lowest total that gives it."""
    if least := _RESULTS.get((words.token(at), words.token(at + 1))):
        yield Hit(at + 2, least)
    elif words.token(at) in ("10", "12") and words.token(at - 2) in ("rolled", "got"):
        yield Hit(at + 1, int(words.token(at)))


def _bracketed(words: _Words, at: int) -> Iterator[Hit]:
    """Some books print a counter as "[intel]"."""
    if (words.token(at - 1), words.token(at + 1)) == ("[", "]") and words.token(at).isalpha():
        yield Hit(at + 1, words.token(at))


def _size(words: _Words, at: int) -> Iterator[Hit]:
    if words.token(at) in SIZES:
        yield Hit(at + 1, SIZES.index(words.token(at)))


def _move(words: _Words, at: int) -> Iterator[Hit]:
    for rest, name in words.lexicon.move_names.get(words.token(at), ()):
        if words.tokens[at + 1 : at + 1 + len(rest)] == rest:
            yield Hit(at + 1 + len(rest), name)


def _few(words: _Words, at: int) -> Iterator[Hit]:
    """Up to five words that are not understood."""
    for end in range(at + 1, at + 6):
        if not words.token(end - 1).isalpha():
            return
        yield Hit(end, None, free=True)


def _rest(words: _Words, _: int) -> Iterator[Hit]:
    yield Hit(len(words), None, free=True)


_SLOTS = {
    "signed": _signed,
    "count": _count,
    "result": _result,
    "size": _size,
    "stat": _stat,
    "rollable": _rollable,
    "counter": _counter,
    "bracketed": _bracketed,
    "tie": _tie,
    "condition": _condition,
    "move": _move,
    "few": _few,
    "rest": _rest,
}


@cache
def _grammar(template: str) -> Grammar[_Words]:
    return Grammar(template, _PHRASES, _SLOTS)


def _longest(template: str, words: _Words) -> list[Match]:
    """The matches that understand the most words."""
    matches = _grammar(template).whole(words)
    most = max((match.understood.bit_count() for match in matches), default=0)
    return [match for match in matches if match.understood.bit_count() == most]


_ANY_ROW = "(" + "|".join(f"{template} =row{number}" for number, (_, template) in enumerate(ROWS)) + ") [{rest}]"


def phrases_in(sentence: Text, lexicon: Lexicon) -> Iterator[Phrase]:
    """A sentence's phrases, from left to right. Where several start at one word, the longest is taken."""
    reached = 0
    for token, (start, _) in zip(sentence.tokens, sentence.spans, strict=True):
        if start < reached or not _grammar(_ANY_ROW).may_start_with(token):
            continue
        words = _Words(sentence.source[start : start + _LONGEST_PHRASE], lexicon)
        if matches := _longest(_ANY_ROW, words):
            reached = start + words.spans[matches[0].understood.bit_length() - 1][1]
            kind = next(on for number, (on, _) in enumerate(ROWS) if matches[0].has(f"row{number}"))
            yield Phrase(_with_limits(_effect(kind, matches[0]), matches), _flags(matches[0]), start, reached)


def names_a_move(sentence: str, lexicon: Lexicon) -> bool:
    """Only a name of two words or more counts, since a single word such as "escape" may be just a verb."""
    words = _Words(sentence, lexicon)
    return any(hit.end - at > 1 for at in range(len(words)) for hit in _move(words, at))


def narrowed_by(phrase: Phrase, words: str, lexicon: Lexicon) -> Phrase | None:
    """The phrase, restricted by `words` such as "when you go aggro". None unless all those words are understood."""
    if not (matches := _longest("<limit>* [you [may|can] <moves> [by]|roll [to] <moves>]", _Words(words, lexicon))):
        return None
    return replace(phrase, effect=_with_limits(phrase.effect, matches), flags=phrase.flags | _flags(matches[0]))


def _flags(match: Match) -> frozenset[str]:
    return frozenset(capture.name for capture in match.captures if capture.value is True)


def _effect(on: EffectOn, match: Match) -> Grant:
    def first(*slots: str, default: T) -> T:
        return next((value for slot in slots for value in match.all(slot)), default)

    implied = LARGEST_MODIFIER if match.has("all") else 1  # the amount, if the phrase has no number
    if on == "swap" or match.has("weapon") or match.has("piercing"):
        implied = 0
    amount = first("signed", "count", "size", "result", default=implied)
    return Grant(
        on,
        -abs(amount) if match.has("less") else amount,
        against="enemy" if match.has("tie") else "anyone",
        name=HOLD if match.has("hold") else first("counter", "tie", "condition", "stat", default=""),
        stats=tuple(match.all("old")),
        ap=match.has("ap"),
        most=first("most", default=None),
        instead_of=first("smaller", default=0),
        on_hit=match.has("more") or (on == "result" and match.has("hit")),
    )


def _with_limits(effect: Grant, matches: Sequence[Match]) -> Grant:
    """Add the matched limits. Every match's moves count, since "seduce or manipulate" can name one move or two."""
    match = matches[0]
    ongoing = match.has("ongoing") or match.has("timed")
    return replace(
        effect,
        moves=tuple(dict.fromkeys((*effect.moves, *(name for each in matches for name in each.all("move"))))),
        stats=(*effect.stats, *match.all("only")),
        lasts="battle" if match.has("battle") else "ongoing" if ongoing else effect.lasts,
        against=next(filter(match.has, _AGAINST), effect.against),
    )
