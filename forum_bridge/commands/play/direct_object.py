"""The words straight after a move's name. In "defend Marie", "read Dremmer" and "seize the truck" they are its ally,
its enemy and its prize."""

from dataclasses import dataclass

from forum_bridge.commands.language import english
from forum_bridge.commands.language.values import checked_name
from forum_bridge.commands.language.vocabulary import resembles
from forum_bridge.commands.language.words import Words
from forum_bridge.commands.play import picks, this_move
from forum_bridge.commands.play.clauses import own_weapon, stranger, stretch, target
from forum_bridge.commands.play.walk import Walk
from forum_bridge.rules.model import names
from forum_bridge.rules.model.commands import Choice
from forum_bridge.rules.model.options import is_pick_from
from forum_bridge.rules.model.refusal import Refusal

_LEADS_TO_ONE = ("on", "at", "of", "over", "from", "by")
_NEVER_STARTS_ONE = (
    english.JOINERS
    | english.REASONS
    | english.POLITE
    | english.NEGATIONS
    | english.HEDGES
    | english.PLACES
    | english.LINKS
    | english.words("roll rolling move i now again or check instead here time")
)


@dataclass(frozen=True, slots=True)
class DirectObject:
    start: int
    end: int
    splits_the_name: bool  # as in "seize the peaches by force"


def take(walk: Walk, rest_of_the_name: frozenset[int]) -> DirectObject | None:
    """Pass over what the verb is done to. A word of a name is enough here: "read bish"."""
    words = walk.words
    if this_move.past_roll(words, walk.found):
        return None
    rest = words.fork(words.at)
    rest.skip()
    parted = rest.at > words.at and rest.peek(-1) != ":"  # from the verb, by a comma or the like
    if rest.next == "to" and rest.at_known(1) and walk.move and walk.move.ally != "none":  # "give help to Marie"
        rest.at += 1
    elif rest.next in _LEADS_TO_ONE and rest.at not in rest_of_the_name:
        if rest.peek(1) in ("attack", "harm") or picks.band(rest.fork(rest.at)):
            return None
        rest.at += 1
    start = rest.at
    if rest.at_known(expected=not parted) or (rest.next in english.ARTICLES and rest.at_known(1)):
        target(rest, "")
        if parted and not (rest.at_clause() or rest.next in english.LINKS):  # "…, Marie is helping"
            return None
    elif _may_start_one(walk, rest, parted):
        stretch(rest.fork(start), rest)
        if not _may_be_new(walk, start, rest.at, parted):
            return None
    else:
        return None
    words.at, walk.has_object = rest.at, True
    return DirectObject(start, rest.at, splits_the_name=bool(rest_of_the_name))


def _may_start_one(walk: Walk, words: Words, parted: bool) -> bool:
    word, vocabulary = words.next, words.vocabulary
    is_adverb = word.endswith("ly") and not words.is_capital()
    if words.at_clause() or word in _NEVER_STARTS_ONE or word in vocabulary.stats or is_adverb:
        return False
    may_be_a_prize = walk.move and walk.move.flow == "conflict" and not parted and words.peek(-1) != "force"
    if not may_be_a_prize and own_weapon(words.fork(words.at), vocabulary.sheet(walk.found.who)):
        return False
    return _is_a_name_alone(words) if parted or words.peek(-1) == ":" else True


def _is_a_name_alone(words: Words) -> bool:
    """After a comma or a colon, only a short name with a capital is one."""
    rest = words.fork(words.at)
    thing = stretch(words.fork(words.at), rest)
    is_name = _is_like_a_name(words, thing) or all(word[0].isupper() for word in thing.split())
    return is_name and len(thing.split()) < 4 and words.next not in english.FILLER and rest.at_clause()


def _is_like_a_name(words: Words, text: str) -> bool:
    return resembles(text, (*words.vocabulary.pcs, *words.vocabulary.cast.parts))


def _may_be_new(walk: Walk, start: int, end: int, parted: bool) -> bool:
    """Whether these words, which name nobody in the game, could be the move's prize or someone new."""
    words, move = walk.words, walk.move
    thing, before = words.slice(start, end), words.lower[start - 1]
    if thing.replace(" ", "").isdecimal() and end > start + 1:  # "fight free 2 3"
        return False
    # "seize control" could name a prize, but "lay down covering fire" can only be a pick.
    if move and start and is_pick_from([Choice(thing)], move.options):
        return move.flow == "conflict" and not parted and before != "force"
    if walk.aimed or (move is not None and move.ally != "none") or names.is_forced(thing):
        return not _describes_someone(words, start, end)
    return before == "from" or (end == start + 1 and thing[0].isupper() and not parted)


def _describes_someone(words: Words, start: int, end: int) -> bool:
    """ "old Dremmer" and "between me" are no new names. They are left to the note, where a name is found."""
    is_short = end - start <= 3 and words.slice(start, start + 1).islower()
    ends_in_a_name = any(words.fork(at).known() == end for at in range(start + 1, end))
    return words.lower[start] == "between" or (is_short and ends_in_a_name and "of" not in words.lower[start:end])


def place(walk: Walk, thing: DirectObject) -> None:
    """Give it its role, once the move's other clauses are known."""
    _Placing(walk, thing).run()


class _Placing:
    def __init__(self, walk: Walk, thing: DirectObject) -> None:
        self.walk, self.found, self.move, self.thing = walk, walk.found, walk.move, thing
        self.words = words = walk.words.fork(thing.end)
        has_article = words.lower[thing.start] in english.ARTICLES - {"the"} and thing.end > thing.start + 1
        self.start = thing.start + (has_article and words.fork(thing.start + 1).known() == thing.end)
        self.text = checked_name(words.slice(self.start, thing.end).removeprefix("@"))
        self.link = words.lower[self.start - 1]
        self.is_known = words.vocabulary.character(self.text) is not None
        self.is_held = words.lower[max(0, self.start - 2) : self.start] == ["hold", "of"]
        self.is_against = self.link in ("from", "on", "at", "by", "force", "of") and not self.is_held
        self.takes_a_prize = self.move is not None and self.move.flow == "conflict" and self.move.ally == "none"

    def run(self) -> None:
        found, move = self.found, self.move
        if self.text.lower() in english.PRONOUNS | english.PLACEHOLDERS:
            self._pronoun()
        elif move and move.ally != "none" and found.ally is None and self.link != "from":
            self._ally(may_be_an_owner=move.stat == "hx")
        elif self.takes_a_prize and self._is_the_prize():
            self._prize()
        elif found.enemy is None:
            self._enemy()
        elif self._is_a_second_enemy():
            found.once("enemy", self.text, self.words, self.start)

    def _as_a_name(self) -> str:
        return self.text if self.is_known else stranger(self.words, self.start)

    def _pronoun(self) -> None:
        """ "go aggro on him" needs a name elsewhere. "seize it" and the rules' own "someone" do not."""
        found, word = self.found, self.text.lower()
        is_named = found.enemy or found.ally or any(each.kind in ("name", "owner") for each in self.walk.loose)
        if not (is_named or word in english.PLACEHOLDERS or (self.takes_a_prize and word == "it")):
            raise Refusal(f"Who is “{self.text}”? Give their name.")

    def _ally(self, may_be_an_owner: bool) -> None:
        """In "interfere with Marie's attempt" it is Marie."""
        owner = self.words.fork(self.start).owner() if may_be_an_owner and not self.is_known else None
        self.found.ally = owner or self._as_a_name()

    def _enemy(self) -> None:
        """In "read Dremmer's face" it is Dremmer. His cousin is someone else, and his letter may be nobody."""
        words, rest = self.words, self.words.fork(self.start)
        owner = None if self.is_known else rest.owner()
        noun = words.peek(-1) if owner and not rest.is_capital() else ""  # "Dremmer's Knife" is a nickname
        if owner and (rest.next in english.BODY or noun in english.BODY):
            self.found.enemy = owner
        elif owner and noun in english.THINGS:
            first, other = (words.without(self.start, words.at, name) for name in (owner, f'"{self.text}"'))
            raise Refusal(f"Is this against {owner}, or is “{self.text}” someone else?", first, others=[other])
        elif owner and rest.at == words.at:  # "Dremmer's right hand" was cut short
            raise Refusal(f"I can't tell whom you mean by “{self.text}”. Put a new name in double quotes.")
        else:
            self.found.enemy = self._as_a_name()

    def _is_a_second_enemy(self) -> bool:
        is_someone = (self.words.fork(self.start).is_capital() or self.is_against) and not names.is_forced(self.text)
        return self.is_known or (self.walk.aimed and self.walk.armed and is_someone)

    def _is_the_prize(self) -> bool:
        words, text = self.words, self.text
        if self.found.enemy:
            return True
        if self.is_against:
            return False
        if self.is_held or names.is_forced(text):
            return True
        if self.is_known or (_is_like_a_name(words, text) and "'s " not in text):
            return False
        if self.thing.splits_the_name:
            return True
        if self.move and is_pick_from([Choice(text)], self.move.options):
            raise Refusal("Options go last, after “pick”.", words.without(self.start, self.start, ", pick"))
        return text[0].islower() or text[0].isdecimal() or "'s " in text or words.lower[self.start] in english.ARTICLES

    def _prize(self) -> None:
        """In "seize Dremmer's knife" the prize also names the enemy."""
        found, words = self.found, self.words
        found.prize = names.unquoted(self.text)
        if found.enemy or self.is_held or names.is_forced(self.text):
            return
        owner = words.fork(self.start).owner()
        if owner and not words.vocabulary.is_own(owner):
            if "back" in words.lower:  # then it is someone else who has it
                raise Refusal(f"From whom do you take {self.text} back? Say so with “vs”.")
            found.enemy = owner
