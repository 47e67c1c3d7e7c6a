"""Giving each word of a move a role. What has none is the writer's note, which `notes` judges."""

from collections.abc import Callable
from dataclasses import dataclass

from forum_bridge.commands.language import english
from forum_bridge.commands.language.english import ENEMY_WORDS, LINKS, PICK_WORDS, SEPARATORS
from forum_bridge.commands.language.lexicon import lexicon
from forum_bridge.commands.language.words import Words
from forum_bridge.commands.play import bonuses, picks, this_move
from forum_bridge.commands.play.clauses import Clauses, own_weapon, side_clause, target, weapon_clause
from forum_bridge.commands.play.ranking import Ranking
from forum_bridge.rules.model import names
from forum_bridge.rules.model.refusal import Refusal
from forum_bridge.rules.model.stems import stem

_HELPING = frozenset(("help", "aid", "assist", "cover", "back", "interfer", "support"))


@dataclass(frozen=True, slots=True)
class Loose:
    """Words that fill no clause."""

    kind: str  # "name", "owner", "weapon", "denied weapon" or "word"
    text: str
    start: int
    end: int
    explains: bool  # it follows a word such as "to" or "because", or is in a later sentence


class Walk:
    def __init__(self, words: Words, found: Clauses) -> None:
        self.words, self.found, self.move = words, found, found.move
        self.lexicon = lexicon(words.vocabulary.rulebook)
        self.aimed = self.move is None or self.move.name in self.lexicon.aimed
        self.harmful = self.move is None or self.move.name in self.lexicon.harmful
        self.armed = self.move is None or self.move.name in self.lexicon.armed
        self.takes_a_thing = self.move is None or self.move.flow == "conflict" or self.move.ally != "none"
        self.has_object = False  # which is its enemy, unless it takes a prize or an ally
        self.is_before_the_verb = False
        self.loose: list[Loose] = []
        self.story = False  # this part of the sentence has had a word with no role
        self.explains = False
        self.tries = 0  # at picks with no "pick": each reads to the end, so they are few
        self.fresh = False  # only filler has come since the last comma

    def read(self, end: int, used: frozenset[int] = frozenset()) -> None:
        """Read up to `end`, passing over the places that are `used`."""
        words = self.words
        while words.at < end:
            if words.at in used:
                words.at += 1
            elif words.next in SEPARATORS:
                self.story = self.explains = False
                self.fresh = True
                words.at += 1
            elif not any(role(self) for role in ROLES):
                self._note()

    def read_before(self, verb: int, used: frozenset[int]) -> None:
        """Go back for the words before the verb, where no clause may run on into it."""
        whole, self.words = self.words, self.words.until(verb)
        self.story = self.explains = False
        self.is_before_the_verb = True
        self.read(verb, used)
        self.words, whole.at = whole, len(whole)

    def _keep(self, kind: str, text: str, start: int) -> None:
        self.loose.append(Loose(kind, text, start, self.words.at, self.explains))
        self.fresh = False

    def _note(self) -> None:
        words, word = self.words, self.words.next
        words.at += 1
        if word in english.JOINERS:
            self.fresh = True
        elif word not in english.FILLER or word in english.REASONS:
            self.explains |= word in english.REASONS or word == "for"
            self.story = True
            self._keep("word", word, words.at - 1)

    def _picks(self) -> bool:
        words, move = self.words, self.move
        is_plain_pick = words.next in ("pick", "choose") and self.fresh and not self.loose
        if move and not move.menu and not is_plain_pick:
            return False
        start, announced = words.at, words.next in PICK_WORDS and words.peek(1) != "up"
        if announced and words.peek(1) in ("later", "after", "afterwards", "once", "when"):
            while words.next and words.next not in SEPARATORS:  # "I'll pick after the roll"
                words.at += 1
            return True
        lists = [move.menu or move.options] if move else words.vocabulary.open or self.lexicon.lists
        if announced or (move and picks.band(words.fork(start))):
            picks.read_picks(words, self.found, lists)
            if not self.found.choices:
                raise Refusal("Say what you pick, or leave “pick” out.", words.without(start, len(words)), example=True)
            return True
        return False

    def _unannounced_picks(self) -> bool:
        """If all that is left names the move's options, it is a pick without the word."""
        words, move = self.words, self.move
        lists = [move.options] if move else words.vocabulary.open
        if not any(lists) or (move and move.gives_hold) or self.story or words.next[0] in "+-":
            return False
        ahead = [word for word in words.lower[words.at : words.at + 6] if word not in SEPARATORS]
        # One number might be a modifier, but two can only be options.
        are_numbers = words.next.isdecimal() and sum(map(str.isdecimal, ahead)) > 1
        are_named = move is not None and Ranking(lists, self.lexicon).mentioned(ahead)
        if words.next in english.JOINERS | LINKS | english.REASONS or self.tries > 3 or not (are_numbers or are_named):
            return False
        self.tries += 1
        trial = self.found.copy()
        try:
            if not picks.read_picks(words.fork(words.at), trial, lists) or not trial.choices:
                return False
        except Refusal:
            return False
        picks.read_picks(words, self.found, lists)
        return True

    def _bonus(self) -> bool:
        return bonuses.bonus(self.words, self.found)

    def _this_move(self) -> bool:
        words, found = self.words, self.found
        return (
            this_move.more_harm(words, found)
            or this_move.rated_weapon(words, found)
            or this_move.past_roll(words, found)
        )

    def _side_clause(self) -> bool:
        return side_clause(self.words, self.found)

    def _enemy(self) -> bool:
        words, start, word = self.words, self.words.at, self.words.next
        if word not in ENEMY_WORDS and (word, words.peek(1)) not in (("enemy", ":"), ("enemy", "is")):
            return False
        named = words.at_known(1) or words.is_capital(1)
        if not word.startswith("v") and not named and (self.story or not self.aimed or words.peek(-1) == "the"):
            return False
        words.at += 1 + (words.peek(1) == "is")
        if words.next in english.PRONOUNS and (self.found.enemy or self._names_before(start)):
            words.at += 1
        else:
            self.found.once("enemy", target(words, word), words, start)
        self.fresh = False
        return True

    def _names_before(self, end: int) -> bool:
        return any(self.words.fork(at).at_known() for at in range(min(end, 60)))

    def _ally(self) -> bool:
        words, start, move = self.words, self.words.at, self.move
        guards = stem(words.next) in ("cover", "protect", "guard") and move is not None and move.ally != "none"
        if (
            not (words.next == "for" or (guards and not self.found.ally and words.at_known(1, expected=True)))
            or self.explains
        ):
            return False
        takes = move is None or move.ally != "none" or any(option.needs_ally for option in move.options)
        is_name = words.at_known(1, expected=takes) or names.is_forced(words.peek(1))
        if not takes and (self.story or not is_name):
            return False
        if move and move.gives_hold and words.vocabulary.character(words.peek(1)) not in words.vocabulary.pcs:
            return False  # "keep an eye out for trouble"
        if not is_name and (self.story or self.found.ally or words.peek(1) in ("now", "a", "me", "cover")):
            return False
        words.at += 1
        name = target(words, "for")
        # "bait a trap for Dremmer"
        is_prey = (
            not takes and self.aimed and not self.harmful and words.vocabulary.character(name) in words.vocabulary.npcs
        )
        self.found.once("enemy" if is_prey else "ally", name, words, start)
        return True

    def _link(self) -> bool:
        """ "on Dremmer", "from the Raiders" and "over Marie", while the move still lacks such a one."""
        words, found, start, word = self.words, self.found, self.words.at, self.words.next
        duels = (
            word in english.WEAPON_WORDS
            and self.move is not None
            and (self.move.flow == "single combat" or self.move.hostile)
        )
        if not (word in LINKS or duels) or self.explains or (self.story and not self.aimed):
            return False
        known = words.at_known(1, expected=not self.story)
        has_its_enemy = self.has_object and not self.takes_a_thing
        if has_its_enemy and self.is_before_the_verb:  # "I feint at Dog Head and sucker Dremmer"
            return False
        lacks_an_enemy = self.aimed and found.enemy is None and not has_its_enemy
        fights = lacks_an_enemy and not self.story and word in ("on", "from") and not self.fresh
        if not known and not (fights and words.peek(1) not in ("attack", "harm", "behind", "cover", "a", "")):
            return False
        befriends = self.move is not None and self.move.ally == "needed" and found.ally is None and word != "from"
        slot = "ally" if befriends else "enemy"
        if (
            getattr(found, slot)
            or (self.story and word not in ("on", "at", "from"))
            or (words.lower[words.known(1) - 1] == "gang" and duels)
        ):
            return False
        if not known and word == "on" and self.harmful and not words.is_capital(1):
            return False  # "on the roof"
        words.at += 1
        if words.next in english.PRONOUNS | english.PLACEHOLDERS:
            words.at = start
            return False
        found.once(slot, target(words, word), words, start)
        return True

    def _weapon(self) -> bool:
        words = self.words
        if words.next not in english.WEAPON_WORDS:
            return False
        helper = words.fork(words.at + 1)
        if not helper.take_known():
            helper.owner()
        if stem(helper.next) in _HELPING:
            words.at = helper.at + 1
            self.story = self.explains = True
            return True
        if words.peek(1) in english.PLACEHOLDERS:
            words.at += 2
            return True
        if helper.at > words.at + 1 and helper.peek(-1) != "gang" and helper.at_clause():
            return False
        return weapon_clause(words, self.found, anything=self.armed and not self.story and words.next != "w")

    def _name(self) -> bool:
        words, start = self.words, self.words.at
        if name := words.take_known():
            self._keep("name", name, start)
        elif owner := words.owner():
            self._keep("owner", owner, start)
            if not words.vocabulary.is_own(owner):
                own_weapon(words, words.vocabulary.sheet(self.found.who))  # "Dremmer's knife" is not the writer's
        return words.at > start

    def _loose_weapon(self) -> bool:
        words, start = self.words, self.words.at
        rest = words.fork(start + (words.next in english.NEGATIONS and words.peek(1) != "weapon"))
        denied = rest.at > start or words.take("instead of") is not None
        rest.at = max(rest.at, words.at)
        while denied and (rest.next in english.ARTICLES or rest.next in english.WEAPON_WORDS):
            rest.at += 1
        if weapon := own_weapon(rest, words.vocabulary.sheet(self.found.who)):
            words.at = rest.at
            self._keep("denied weapon" if denied else "weapon", weapon, start)
        else:
            words.at = start
        return weapon is not None


# Tried in this order at each word.
ROLES: tuple[Callable[[Walk], bool], ...] = (
    Walk._enemy,
    Walk._picks,
    Walk._side_clause,
    Walk._this_move,
    Walk._bonus,
    Walk._ally,
    Walk._link,
    Walk._weapon,
    Walk._name,
    Walk._loose_weapon,
    Walk._unannounced_picks,
)
