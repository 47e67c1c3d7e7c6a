"""Reading the commands of play that are no moves: picks, answers to a conflict, hold, watches and help."""

from forum_bridge.commands.language import english
from forum_bridge.commands.language.lexicon import lexicon
from forum_bridge.commands.language.values import entry_number
from forum_bridge.commands.language.vocabulary import resembles
from forum_bridge.commands.language.words import Lead, Words
from forum_bridge.commands.play.clauses import Clauses
from forum_bridge.commands.play.moves import act, read_clauses
from forum_bridge.commands.play.picks import read_picks
from forum_bridge.commands.play.ranking import Lists, Unranked
from forum_bridge.commands.sheets import sessions
from forum_bridge.rules.model import commands as c
from forum_bridge.rules.model import names
from forum_bridge.rules.model.options import is_pick_from
from forum_bridge.rules.model.refusal import LONGEST_SAY, Refusal
from forum_bridge.rules.rulebook import COMMAND_WORDS

_MOST_OPTIONS = 4


def pick(words: Words, lead: Lead) -> c.Command:
    if known := sessions.answer(words, lead, after_pick=True):
        return known
    found, vocabulary = Clauses.after(lead), words.vocabulary
    if words.skip() and words.next.isdecimal() and words.peek(1) == ":" and words.peek(2):
        # With one question open, the number in "pick 2: …" is a count or an option's own.
        entry = entry_number(words.next)
        words.at += 2
        if entry > _MOST_OPTIONS or len(vocabulary.open) > 1:
            found.entry = entry
    own = (
        ()
        if lead.who and vocabulary.character(lead.who) in vocabulary.pcs and not vocabulary.is_own(lead.who)
        else vocabulary.open
    )
    read_picks(words, found, own or lexicon(vocabulary.rulebook).lists)
    if found.weapon or found.modifiers or found.orders:
        # Only an answer to a conflict can still choose a weapon or a modifier, since it has yet to roll.
        return c.Act(
            None,
            who=found.who,
            enemy=found.enemy,
            weapon=found.weapon,
            modifiers=tuple(found.modifiers),
            orders=found.orders,
            then=found.then,
            choices=tuple(found.choices),
            entry=found.entry,
        )
    if not found.choices and not found.then:
        raise Refusal("Say what you pick.")
    return c.Answer(_aimed(found), entry=found.entry, who=found.who, then=found.then)


def bare_answer(words: Words, lead: Lead, lists: Lists, strict: bool) -> c.Answer | None:
    """Picks with no "pick" before them, if that is all that these words are."""
    found = Clauses.after(lead)
    try:
        understood = bool(lists) and read_picks(words.fork(words.at), found, lists, strict)
    except Unranked:
        raise
    except Refusal:
        return None
    if not understood or found.weapon or found.modifiers or found.orders or found.enemy or found.ally:
        return None
    plain = [c.Choice(choice.words) for choice in found.choices] if not strict else found.choices
    if any(is_pick_from(plain, options) for options in lists) or (found.then and not found.choices):
        return c.Answer(tuple(found.choices), entry=found.entry, who=found.who, then=found.then)
    return None


def _aimed(found: Clauses) -> tuple[c.Choice, ...]:
    """A `for` or `vs` that comes before the options is the first one's."""
    return tuple(
        c.Choice(choice.words, choice.ally or found.ally, choice.enemy or found.enemy) for choice in found.choices[:1]
    ) + tuple(found.choices[1:])


def _numbered(words: Words, lead: Lead) -> Lead:
    """ "yield 7" is "yield #7"."""
    rest = words.fork(words.at)
    is_alone = sum(map(str.isdecimal, words.lower[words.at :])) == 1 or words.next.isdecimal()  # not "contest, 2 and 4"
    if rest.skip() and rest.next.isdecimal() and is_alone and not rest.at_known():
        words.at = rest.at + 1
        return Lead(lead.start, who=lead.who, entry=entry_number(rest.next), used=lead.used)
    return lead


def contest(words: Words, lead: Lead) -> c.Command:
    words.take("it", "this", "that")
    return act(words, _numbered(words, lead), None)


def give_way(words: Words, lead: Lead) -> c.Command:
    lead = _numbered(words, lead)
    found = Clauses.after(lead)
    if words.next == "to" and words.at_known(1, expected=True):
        words.at += 1
    elif words.next in english.ARTICLES or words.next in english.PRONOUNS:
        words.skip(english.ARTICLES | english.PRONOUNS)
        words.at += words.next.isalpha() and not words.at_known() and not words.at_clause()  # what is given up
    doubt = read_clauses(words, lead, found)
    command = c.Yield(found.entry, found.who, found.enemy)
    if found.choices or found.modifiers or doubt:
        raise Refusal(doubt.cause if doubt else "Whoever yields neither rolls nor picks.", command, example=True)
    return command


def say(words: Words, lead: Lead) -> c.Command:
    entry = words.entry() or lead.entry
    if not (text := words.rest()):
        raise Refusal("Say where.")
    if len(text) > LONGEST_SAY:
        cut = c.Say(text[:LONGEST_SAY], entry, lead.who)
        raise Refusal(f"A “say” has at most {LONGEST_SAY} characters.", cut, example=True)
    return c.Say(text, entry, lead.who)


def ask(words: Words, lead: Lead) -> c.Command:
    entry = words.entry() or lead.entry
    return c.Ask(words.rest()[:LONGEST_SAY], entry, lead.who)


def spend(words: Words, lead: Lead) -> c.Command:
    found, vocabulary = Clauses.after(lead), words.vocabulary
    if not words.at_known(1):
        words.take("on", "to", "for", "so that", "so")
    held = [effect.move for effect in vocabulary.game.effects.values() if effect.on == "hold" and effect.move]
    moves = [*held, *(move for move in vocabulary.rulebook.moves.values() if move.gives_hold)]
    read_picks(words, found, [move.options for move in moves])
    command = c.SpendHold(_aimed(found), found.who)
    if found.modifiers or found.weapon:
        raise Refusal("Hold is spent with no roll and no weapon.", command, example=True)
    return command


def fire(words: Words, lead: Lead) -> c.Command:
    found = Clauses.after(lead)
    rest = words.fork(words.at)
    # In "fire overwatch Bish vs Dremmer", the first name is the ally.
    if (name := rest.take_known()) and rest.next in english.ENEMY_WORDS:
        found.ally, words.at = name, rest.at
    doubt = read_clauses(words, lead, found)
    command = c.FireOverwatch(enemy=found.enemy, ally=found.ally, weapon=found.weapon, who=found.who)
    if found.modifiers or found.choices or doubt:
        raise Refusal(doubt.cause if doubt else "A watch fires with no roll and no new picks.", command, example=True)
    return command


def help_or_manual(words: Words, lead: Lead) -> c.Command:
    """`help X` is the move when X is a PC, and the manual otherwise."""
    vocabulary, rest = words.vocabulary, words.fork(words.at)
    rest.take("for", "with", "out", "to")
    rest.skip()
    start = rest.at
    typed = rest.take_known(expected=True) or rest.owner() or rest.phrase()
    is_topic = typed.lower() in COMMAND_WORDS or typed.lower() in lexicon(vocabulary.rulebook).moves
    is_pc = names.exact(typed, vocabulary.pcs) or (
        not is_topic and (vocabulary.character(typed) in vocabulary.pcs or resembles(typed, vocabulary.pcs))
    )
    is_move = (typed and is_pc) or names.is_forced(typed) or (not typed and rest.skip()) or vocabulary.character(typed)
    if is_move and (move := vocabulary.rulebook.moves.get("help")):
        words.at = start if typed else words.at
        return act(words, lead, move)
    if words.next in ("or", "/"):
        raise Refusal("Say which you do, and for whom, like “help NAME”.")
    words.take("for", "with", "on", "me with", "me")
    return c.Show("help", words.rest().lower().strip("?! ")[:60] or None)
