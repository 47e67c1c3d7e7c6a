"""The rows for making a move: the move's name, then any clauses, then the picks.

Other files read this table's captures by name. The less obvious are below, and those for picks are in `picks.py`.

object      a name straight after the move: "seduce Marie". The move decides if it is the enemy or the ally
linked      a name after a preposition: "go aggro at Dremmer". The move and the preposition decide which it is
mentioned   a name with nothing to link it to the move. Captured only for suggestions
again       the same move, named a second time in other words: "I'm the bait. Bait a trap"
move_end    the rest of a move's name, after its prize: the "by force" of "seize the truck by force"
hint        a move that an everyday verb, such as "shoot", may mean
helped      the ally's move, in "help Bish act under fire"
named       moves or effects that are claimed in brackets: "go aggro (low blow)"
last_roll   help is for the ally's latest roll. With `past_roll`, it is for the roll whose number is in `entry`
term        a modifier to the roll, which its `reason` may follow
more_harm   a modifier to the harm, which its `harm_reason` may follow
stated      a stat that the writer names. `value` is the number that they give for it
added       the stat came after a plus: "roll+hard"
swapped     the stat came after "with". `usual` is the one that it replaces: "with weird instead of cool"
purpose     what the roll is for, after "to". It is captured as `to` if in quotes, and as `comment` after "#"
label       the words before a colon and dice: "scrap found: 1d10"
"""

import re
from collections.abc import Iterator
from dataclasses import replace

from forum_bridge.commands import slots
from forum_bridge.commands.play import doubts, move_names, picks, purposes, sums, weapons
from forum_bridge.commands.play.move_names import MoveName
from forum_bridge.commands.rows import Found, NoReading, Row, Table, Words, in_range, only
from forum_bridge.grammar import Capture, Hit
from forum_bridge.grammar.tokens import BREAKS
from forum_bridge.rules.model import commands as c
from forum_bridge.rules.model import names
from forum_bridge.rules.model.moves import Move
from forum_bridge.rules.model.refusal import LARGEST_MODIFIER, Refusal
from forum_bridge.rules.model.state import Sheet, Term
from forum_bridge.rules.rulebook.schema import move_name

_UNNAMED_HARM = "extra"
# The prepositions that can introduce a move's ally, or its enemy. "for" and "vs" are never in doubt, so are not listed.
_TO_AN_ALLY = ("on", "to", "over", "with", "of")
_TO_AN_ENEMY = ("on", "at", "from", "of", "by", "upon", "to")

_PHRASES = {
    "enemy": "(vs|v|versus|against|target|->) {name:enemy}",
    "past_roll": "[on|with|for] ([<whose>] (last|latest|previous) (roll|move)|that [last] (roll|move)) =last_roll"
    "|retroactively =last_roll|on [<whose>] [roll|entry] {amount:entry} =past_roll|on [<whose>] next roll",
    "clause": "<enemy>|(on|at|from|of|by|with|w|to|over|upon) {name:linked} ['s]|for {name:ally}|as {name:as}"
    "|<weapon>|<ap>|{signed:more_harm} harm [{reason:harm_reason}]|{own_move:named}|<sum>|following order =orders"
    "|spend {amount:spent} {counter}|[on|with] [<whose> roll] {entry}|<past_roll>|<afterwards>|<purpose>|{move_end}"
    "|{mentioned}|(,|/|or) {move:again} [{name:object}]|here|now|again|real quick",
    "named_move": "{move} [{name:object} ['s]|[of] {prize}]",
    "before": "<sum>|<enemy>|<with> [<whose>] {weapon}|{mentioned}|{drawn:weapon}",
    "move": "[use|make|do|try|give] [<before>+ [to|for]] [move] <named_move> <clause>* [<move_picks>]",
    "move_picks": "[and] [(i|he|she) [will]] <picks> [<afterwards>] (, {signed:term} [{reason}])*",
}


def own_move(words: Words, at: int) -> Iterator[Hit]:
    """Matches moves or effects that are claimed in brackets, as in "go aggro (low blow)". The value has their names."""
    for hit in slots.bracketed(words, at):
        vocabulary = words.vocabulary
        known = [move.name for move in vocabulary.every_move.moves.values() if move.when_named or move.standing]
        known += [effect.reason for effect in vocabulary.effects if effect.named]
        if not (slots.is_signed(words.token(at - 1)) or slots.is_signed(words.token(at - 2))):
            # The brackets follow no modifier, so any move or effect may be claimed. The rules say if it adds nothing.
            known += [move.name for own in vocabulary.game.moves.values() for move in own.moves if move.no_roll]
            known += [effect.reason for effect in vocabulary.effects]
        found = [names.exact(part, known) for part in hit.value.split(",")]
        if name := names.exact(hit.value, known) or names.exact(move_name(hit.value), known):
            yield Hit(hit.end, (name,))
        elif all(found):
            yield Hit(hit.end, tuple(found))


def act(found: Found, sheet: Sheet | None, named: MoveName | None = None) -> c.Act:
    """The move that the phrase <move> matched, as this character makes it. With no move, the command is `contest`."""
    named = _last_named(found, named or found.get("move"))
    move = named.move if named else None
    if move and move.no_roll and _is_in_brackets(found):  # "roll +cool (ambusher)" claims that move's bonus
        raise NoReading
    weapon, rating = weapons.named(found, sheet)
    enemy, ally, prize = _targets(found, named)
    command = c.Act(
        move.name if move else None,
        enemy=enemy,
        ally=ally,
        prize=prize,
        weapon=weapon,
        rating=rating,
        ap=found.has("ap") and not rating,
        more_harm=_more_harm(found),
        named=_named(found),
        spend=_spent(found, move),
        orders=found.has("orders"),
        edges=sums.edges(found),
        then=found.get("ending"),
        entry=found.get("entry"),
        last_roll=found.has("last_roll"),
        purpose=purposes.purpose_of(found),
    )
    if (command.last_roll or found.has("past_roll")) and not (move and move.changes_allys_roll):
        raise NoReading
    command = sums.added_to(_with_picks(command, found, move), move, found, sheet)
    doubts.check(found, command, move)
    return command


def _is_in_brackets(found: Found) -> bool:
    """Whether the move's name is in brackets that follow other words."""
    leads = (found.words.tokens[1 : each.start] for each in found.captured("move"))
    return any(lead.count("(") > lead.count(")") for lead in leads)


def _last_named(found: Found, named: MoveName | None) -> MoveName | None:
    """The last wording of a move that is named more than once, as in "I'm the bait. Bait a trap".

    Raises NoReading if the moves differ, or if a wording is repeated exactly, since that may mean two rolls.
    """
    mentions = found.captured("move", "again")
    if not found.has("again"):
        return named
    wordings = {tuple(found.words.tokens[each.start : each.end]) for each in mentions}
    if named is None or len(wordings) < len(mentions) or any(each.value.name != named.name for each in mentions):
        raise NoReading
    return mentions[-1].value  # type: ignore[no-any-return]


def _targets(found: Found, named: MoveName | None) -> tuple[str | None, str | None, str | None]:
    """The move's enemy, ally and prize. Raises NoReading if one is given that the move has no use for."""
    enemies, allies, prize = found.all("enemy"), found.all("ally"), purposes.prize_of(found)
    if named is None and found.has("mentioned"):
        raise NoReading
    if named is None:
        return only([*enemies, *found.all("linked")]), only(allies), None
    move, vocabulary = named.move, found.vocabulary
    has_prize = move.name in vocabulary.rulebook.game.with_prize
    ends = found.all("move_end")
    if (prize and not has_prize) or any(move.name not in each for each in ends) or (named.needs_end and not ends):
        raise NoReading
    for capture in found.captured("object", "linked"):
        if _may_be_no_name(found, capture, has_prize):
            raise NoReading
        if capture.name == "object":
            _check_object(found, named, capture, has_prize)
            (enemies if move.ally == "none" else allies).append(capture.value)
        else:
            (allies if _links_an_ally(found, move, capture, has_prize) else enemies).append(capture.value)
    for name in found.all("mentioned"):
        if move.ally == "none" and not move_names.is_aimed(move):
            raise NoReading
        (allies if move.ally != "none" and not allies else enemies).append(name)
    if move.ally == "needed" and not allies:  # "interfere vs Bish" names its ally so, but "help vs Bish" can't
        if enemies and not (found.words.loose or _hinders(move)):
            raise NoReading
        enemies, allies = [], enemies
    enemy, ally = only(enemies) or purposes.owner_of_prize(found), only(allies)
    if named.needs_object and not found.has("object"):
        raise NoReading
    if ally and ally not in vocabulary.pcs and (move.stat == "hx" or not _has_use_for_an_ally(move)):
        raise NoReading
    is_possessive = any(found.words.token(each.end) == "'s" for each in found.captured("object", "linked"))
    if is_possessive and not found.has("last_roll"):  # "help Keeler's dog" is no help for Keeler
        raise NoReading
    return enemy and slots.checked_name(enemy), ally, prize


def _may_be_no_name(found: Found, capture: Capture, has_prize: bool) -> bool:
    """Whether a new name, with no "vs" or "on" before it, may be ordinary words with capitals.

    "Seduce Attempt", "Go Aggro at Close Range" and "go aggro from Behind" name nobody, but "go aggro at Rolf" does.
    """
    words, link = found.words, found.words.token(capture.start - 1)
    if words.may_guess or link == "on" or found.vocabulary.character(capture.value):
        return False
    may_say_how = link in ("from", "by") and not has_prize
    moves = (words.typed(each.start, each.end).split() for each in found.captured("move"))
    is_title_case = any(len(move) > 1 and move[-1].istitle() for move in moves)
    return may_say_how or is_title_case or words.known_words.issuperset(words.tokens[capture.start : capture.end])


def _hinders(move: Move) -> bool:
    """Whether the move lowers another PC's roll, as interfere does."""
    return any(grant.to == "ally" and grant.on == "roll" and grant.amount < 0 for grant in move.grants)


def _has_use_for_an_ally(move: Move) -> bool:
    return move.ally != "none" or bool(move.menu and not move.exchange and any(each.needs_ally for each in move.menu))


def _check_object(found: Found, named: MoveName, capture: Capture, has_prize: bool) -> None:
    """Raises NoReading unless this name can be the target. A new name can follow "seduce", but not "read a sitch"."""
    words = found.words
    is_known = found.vocabulary.character(capture.value) is not None
    is_plainly_new = named.takes_object and not has_prize and words.token(capture.start - 1) not in BREAKS
    takes_anyone = named.move.ally != "none" or move_names.is_aimed(named.move)
    if named.ends_with_of or not takes_anyone or not (is_known or is_plainly_new or words.loose):
        raise NoReading


def _links_an_ally(found: Found, move: Move, capture: Capture, has_prize: bool) -> bool:
    """True if the preposition before this name makes it the ally, and False if the enemy. Else raises NoReading."""
    before = reversed(found.words.tokens[: capture.start])
    link = next((token for token in before if token in (*_TO_AN_ALLY, *_TO_AN_ENEMY, "w")), None)
    if move.ally == "needed" and link in (*_TO_AN_ALLY, "w"):
        return True
    is_a_duel = link in ("with", "w") and move.flow == "single combat" and found.vocabulary.character(capture.value)
    leads_to_an_enemy = link in _TO_AN_ENEMY and not (link in ("of", "to") and (has_prize or move.ally != "none"))
    if is_a_duel or (leads_to_an_enemy and move_names.is_aimed(move)):
        return False
    raise NoReading


def _with_picks(command: c.Act, found: Found, move: Move | None) -> c.Act:
    """Add the picks that follow the move. Raises NoReading unless they are surely picks, from the move's own menu."""
    if not (picked := found.captured("option", "option_number", "except")):
        return command
    menus = [move.menu] if move else [*found.vocabulary.menus, *found.vocabulary.others_menus]
    menu = next((menu for menu in menus if picks.names_picked(found) <= {each.name for each in menu}), None)
    # In "seize control", control may be the prize, and not the option of that name.
    is_a_prize = move and move.flow and found.words.token(picked[0].start - 1) in move.name.split()
    if not (menu and picks.is_plain(found)) or picks.may_mean_suffering(found, menu):
        raise NoReading
    if is_a_prize and not found.has("pick"):
        raise NoReading
    choices = picks.ranking(found, menu)
    if move and move.exchange:  # an exchange of harm has one enemy and one ally, even if a pick names them
        enemy = only([name for name in (command.enemy, *(each.enemy for each in choices)) if name])
        ally = only([name for name in (command.ally, *(each.ally for each in choices)) if name])
        return replace(command, enemy=enemy, ally=ally, choices=tuple(c.Choice(each.words) for each in choices))
    return replace(command, choices=choices)


def _more_harm(found: Found) -> tuple[Term, ...]:
    terms: list[Term] = []
    for capture in found.captures:
        if capture.name == "more_harm":
            terms.append(Term(_UNNAMED_HARM, in_range(capture.value, "More harm", -LARGEST_MODIFIER, LARGEST_MODIFIER)))
        elif capture.name == "harm_reason":
            terms[-1] = replace(terms[-1], reason=slots.checked_name(capture.value))
    if len(terms) > LARGEST_MODIFIER:
        raise Refusal(f"A move has at most {LARGEST_MODIFIER} bonuses to its harm.")
    return tuple(terms)


def _named(found: Found) -> tuple[str, ...]:
    """The moves and effects claimed in brackets. After a number, as in "+1 (low blow)", they are its reason instead."""
    for before, capture in zip(found.captures, found.captures[1:], strict=False):
        follows_a_number = capture.name == "named" and before.name in ("term", "more_harm")
        if follows_a_number and "," not in found.words.tokens[before.end : capture.start]:
            raise NoReading
    return tuple(dict.fromkeys(name for each in found.all("named") for name in each))


def _spent(found: Found, move: Move | None) -> tuple[str, int] | None:
    """Reads "spend 2 barter" for a move that adds what is spent to its roll. Otherwise that is a second command."""
    if not found.has("spent"):
        return None
    if not (move and move.adds == "spent"):
        raise NoReading
    return found.get("counter"), found.number("spent", "What is spent")


def make_a_move(found: Found, named: MoveName | None = None) -> c.Command | list[c.Command] | None:
    """The command for a move that the writer makes, followed by an `Ask` if a question comes with it."""
    vocabulary = found.vocabulary
    if _is_bare_help(found):
        return None
    if vocabulary.by_mc and not found.who and _may_be_a_call(found):
        return None
    command = act(found, found.sheet, named)
    if command.move and not (vocabulary.rulebook.get(command.move) or found.who):
        return None  # it is one PC's own move, and the MC has not said "as" them
    if (question := found.get("question")) is None:
        return command
    if re.search(r"[,;.?] (and )?then ", question) and not found.words.loose:
        return None  # another command may follow the question
    return [command, c.Ask(slots.checked_speech(question))]


def _may_be_a_call(found: Found) -> bool:
    """Whether the MC may be calling on a PC to make this move, and not making it themselves.

    An MC with no character is doing so whenever they name a PC. One who also plays is only in "…, Bish" or "for Bish".
    """
    if not found.sheet:
        return _names_a_pc(found)
    pcs = (each for each in found.captured("ally", "object") if each.value in found.vocabulary.pcs)
    return not found.words.loose and any(found.words.token(each.start - 1) in (",", "for") for each in pcs)


def _is_bare_help(found: Found) -> bool:
    """With no PC or entry named, "help" asks for the manual, and is not the move."""
    return [named.name for named in found.all("move")] == ["help"] and not (_names_a_pc(found) or found.has("entry"))


def _names_a_pc(found: Found) -> bool:
    return any(each.value in found.vocabulary.pcs for each in found.captures if isinstance(each.value, str))


def _help_with_a_move(found: Found) -> c.Command | list[c.Command] | None:
    """Reads "help Bish act under fire" as one move, unless a comma before "act" means that it may be two."""
    helped = found.captured("helped")[-1]
    if not found.get("move").move.changes_allys_roll or found.words.token(helped.start - 1) in BREAKS:
        return None
    return make_a_move(found)


def _guess_a_move(found: Found) -> c.Command | list[c.Command] | None:
    """Suggests a move that "I shoot Dremmer" may mean. Amid other words, the verb needs a target or a weapon."""
    is_alone = not found.has("object", "enemy", "linked", "ally", "weapon", "mentioned")
    return None if is_alone and found.words.loose else make_a_move(found, found.get("hint"))


TABLE = Table(
    "moves",
    phrases={**_PHRASES, **sums.PHRASES, **weapons.PHRASES, **picks.PHRASES, **purposes.PHRASES},
    slots=(own_move, *move_names.SLOTS, *sums.SLOTS, *weapons.SLOTS, *picks.SLOTS, *purposes.SLOTS),
    rows=(
        Row('<move> [, [and] [i] "ask" {rest:question}]', make_a_move),
        Row("(contest|fight back) [{amount:entry}] <clause>* [<move_picks>]", make_a_move),
        Row("{move} {pc:object} {move:helped}", _help_with_a_move),
        Row("resist|[see] roll first", c.Act(None), guess=True),
        Row("{drawn:weapon}* {hint} [{name:object}] <clause>*", _guess_a_move, guess=True),
    ),
    examples={
        "seize by force vs Dremmer with knife +1 (from behind), pick control, little harm": "Makes a move: its name, "
        "then any clauses, then your picks, best first.",
        "act under fire to reach the truck": "Says what the roll is for, which the result shows.",
        "act under fire with weird": "Rolls another stat, this once.",
        "act under fire with advantage": "Counts the best two of three dice, or with disadvantage the worst.",
        "go aggro on Dremmer with crowbar (2-harm)": "Uses a weapon that is not on your sheet.",
        "go aggro on Dremmer, +1harm (merciless)": "Deals more harm, this once.",
        "help Keeler on her last roll": "Helps a roll that has been made. "
        "It is worked out again with the same dice, or the MC is asked.",
        "contest": "Rolls your side of a conflict, so that you can see the roll before you pick.",
    },
)
