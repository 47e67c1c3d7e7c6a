"""Walking a list of picks: splitting it into stretches, and finding whom each is for."""

import re

from forum_bridge.commands.language import english
from forum_bridge.commands.language.english import ENEMY_WORDS, PICK_WORDS, SEPARATORS
from forum_bridge.commands.language.lexicon import lexicon
from forum_bridge.commands.language.tokens import is_entry, is_signed
from forum_bridge.commands.language.vocabulary import Vocabulary
from forum_bridge.commands.language.words import Words
from forum_bridge.commands.play import bonuses
from forum_bridge.commands.play.clauses import Clauses, side_clause, target, weapon_clause
from forum_bridge.commands.play.ranking import Lists, Ranking
from forum_bridge.rules.model.moves import BandName
from forum_bridge.rules.model.refusal import Refusal

_BETWEEN_PICKS = SEPARATORS | PICK_WORDS | {"and", "&", "+", "plus", "but", "otherwise", "then"}
_BEFORE_A_BAND = frozenset(["only", "on", "if", "for", "with", "a", "an", "i", "it's", "is", "get", "roll"])
_BANDS: dict[str, BandName] = {
    **dict.fromkeys(("10+", "10 +", "strong hit", "full hit", "10 or more"), "strong"),
    **dict.fromkeys(("7-9", "7 - 9", "weak hit", "partial hit", "partial", "hit"), "weak"),
    **dict.fromkeys(("miss", "6 or less", "6-", "fail"), "miss"),
}
_BAND_WORDS = _BEFORE_A_BAND | {band.split()[0] for band in _BANDS}
_LONGEST_NAME = 8  # words
_LIST_MARK = re.compile(r"\d{1,2}")
_SURELY_ASIDE = ("if", "but")  # "(If a PC, …)" and "(but -1harm)" come with a pasted option


def band(words: Words) -> BandName | None:
    """Pass over "on a 10+", "if I miss" or "7-9"."""
    if words.next not in _BAND_WORDS:
        return None
    rest = words.fork(words.at)
    while rest.next in _BEFORE_A_BAND and rest.at < words.at + 5:
        rest.at += 1
    led = words.next in ("on", "if") or rest.next[:1].isdecimal() or rest.peek(1) in (":", "hit")
    if words.next == "if" and rest.peek(-1) == "get" and rest.take("one pick", "1 pick", "one", "1"):
        words.at = rest.at
        return "miss"  # the fewest picks
    if led and rest.next not in SEPARATORS and (said := rest.take(*_BANDS)):
        words.at = rest.at
        return _BANDS[said]
    return None


def _picks_allowed(vocabulary: Vocabulary, lists: Lists) -> int:
    game = vocabulary.game
    asked = (each for each in game.questions.values() if vocabulary.account in game.addressees(each))
    return max((question.count for question in asked if question.options in lists), default=0)


class _Picks:
    def __init__(self, words: Words, found: Clauses, lists: Lists, strict: bool) -> None:
        self.words, self.found = words, found
        allowed = 0 if found.move else _picks_allowed(words.vocabulary, lists)
        self.ranking = Ranking(lists, lexicon(words.vocabulary.rulebook), strict=strict, allowed=allowed)
        if not english.ORDINALS.keys().isdisjoint(words.lower):
            self.ranking.by_name = bool(self.ranking.mentioned(words.lower[words.at :]))
        self.stretch: list[str] = []
        self.aside = False
        self.ally: str | None = None  # named before its option, as in "give Bish +1harm"
        self.enemy: str | None = None  # likewise
        self.numbered = words.text.count("#") > 1 and sum(map(is_entry, words.lower[words.at :])) > 1  # "#1, #3"

    def close(self) -> None:
        if not self.stretch:
            return
        said, self.stretch = self.stretch, []
        count = len(self.ranking.choices)
        self.ranking.add(said, self.aside)
        if len(self.ranking.choices) > count:
            self.aim_at_those_named()

    def aim_at_those_named(self) -> None:
        if self.ranking.choices and (self.ally or self.enemy):
            last = self.ranking.choices[-1]
            if last.ally and self.ally and not self.words.vocabulary.same(last.ally, self.ally):
                raise Refusal(f"An option has one ally, and this names {last.ally} and {self.ally}.")
            self.ranking.aim(ally=last.ally or self.ally, enemy=last.enemy or self.enemy)
            self.ally = self.enemy = None

    def step(self) -> None:
        words, word = self.words, self.words.next
        if self._whole_option() or self._pass_over() or self._band() or self._target() or self._name():
            return
        if self._is_option_number():
            self.close()
            self.stretch.append(word.lstrip("#+-"))
        elif self._clause():
            self.close()
            return
        elif word in _BETWEEN_PICKS:
            self._between()
        else:
            self.stretch.append(word)
        words.at += 1

    def _whole_option(self) -> bool:
        """An option's own name, up to a comma, is that option whatever else its words could be."""
        words = self.words
        ahead = words.lower[words.at : words.at + _LONGEST_NAME]
        said = ahead[: ahead.index(",")] if "," in ahead else ahead
        if self.stretch or self.ally or self.enemy or not self.ranking.add_if_exact(" ".join(said)):
            return False
        words.at += len(said) + (len(said) < len(ahead))
        return True

    def _between(self) -> None:
        words, word = self.words, self.words.next
        # A line break arrives as a comma, even inside an option's name.
        if word == "," and (words.peek(-1), words.peek(1)) in self.ranking.lexicon.pairs:
            return
        denials = len(self.ranking.denied)
        self.close()
        goes_on = word in ("and", "&") and len(self.ranking.denied) > denials and not self.ranking.everything
        if goes_on and words.peek(1) not in english.FILLER | english.NEGATIONS | PICK_WORDS:
            raise Refusal("I can't tell how much of that is ruled out. Name only what you pick.")
        if word in ("(", ")") or word in english.FULL_STOPS:
            self.aside = word != ")" and word != ";" and bool(self.ranking.choices)

    def _clause(self) -> bool:
        words, found = self.words, self.found
        if is_signed(words.next):
            return self._is_modifier() and bonuses.bonus(words, found)
        if words.next in english.WEAPON_WORDS and not self.ranking.choices and not self.stretch:
            return not self.ranking.mentioned(
                words.lower[words.at : words.at + 2]
                if words.peek(1) not in english.ARTICLES
                else words.lower[words.at : words.at + 3]
            ) and weapon_clause(words, found, True)
        if words.next in english.WEAPON_WORDS:
            return words.peek(-1) not in ("back", "go", "going") and weapon_clause(words, found, bool(found.move))
        rolled = found.move is not None and not self.stretch and not self.ranking.mentioned([words.next])
        return side_clause(words, found) or (rolled and bonuses.bonus(words, found))

    def _pass_over(self) -> bool:
        """Skip what only looks like a pick or a clause: a list's numbering, or an option's pasted description."""
        words = self.words
        before, word, after = words.peek(-1), words.next, words.peek(1)
        counts = _LIST_MARK.fullmatch(word) or word in english.NUMBERS or word in english.ORDINALS
        if word == "otherwise" and words.peek(2 if after == "," else 1) in ("they", "they're", "any"):
            while words.next not in (".", ""):
                words.at += 1
        elif (
            word == "("
            and after in _SURELY_ASIDE
            and words.peek(2) in ("a", "-1harm")
            and not band(words.fork(words.at + 1))
        ):
            while words.next not in (")", ""):
                words.at += 1
        elif counts and not self.stretch and after in (".", ")", ":") and self._starts_an_item(after):
            words.at += 2
        elif (before, word) == ("get", "+1") or (word, after) == ("against", "that"):
            words.at += 1
        elif (word, after) == ("no", ".") and words.peek(2).isdecimal():
            words.at += 2  # "no. 3"
        elif word in ("if", "in", "as", "for") and words.take(
            "if possible", "if i can", "in that order", "in this order", "in order", "as well as", "for sure"
        ):
            pass
        else:
            return False
        return True

    def _starts_an_item(self, mark: str) -> bool:
        following = self.words.peek(2)
        if not following or following in _BETWEEN_PICKS or self.words.peek(-1) == "(":
            return False
        return mark == ":" or bool(self.ranking.mentioned(self.words.lower[self.words.at + 2 : self.words.at + 7]))

    def _band(self) -> bool:
        follows = bool(self.stretch)
        if not (named := band(self.words)):
            return False
        self.close()
        if follows and self.ranking.choices and not self.ranking.band:
            self.ranking.close_band(named)
        else:
            self.ranking.band = named
        self.aside = False
        return True

    def _is_option_number(self) -> bool:
        words, word = self.words, self.words.next
        if is_entry(word):
            return self.numbered or not (self.stretch or self.ranking.choices or words.peek(1))
        if not is_signed(word) or words.peek(1) == "(" or not words.peek(-1).lstrip("+-").isdecimal():
            return False
        return " " in words.slice(words.at, words.at + 1) or words.spans[words.at - 1][1] == words.spans[words.at][0]

    def _is_modifier(self) -> bool:
        words, stats = self.words, self.words.vocabulary.stats
        if words.peek(1) == "(" and words.peek(-1) not in stats:
            return True
        follows_a_pick = bool(self.found.move and (self.stretch or self.ranking.choices))
        return follows_a_pick and (words.next, words.peek(1)) not in self.ranking.lexicon.pairs

    def _target(self) -> bool:
        words, word = self.words, self.words.next
        loosely = word in ("on", "at", "from", "to") and words.at_known(1) and words.peek(-1) != "fight"
        if word != "for" and word not in ENEMY_WORDS and not loosely:
            return False
        if (
            word == "for"
            and not words.at_known(1, expected=True)
            and words.peek(1).isalpha()
            and not words.is_capital(1)
        ) and (words.peek(-1) in ("go", "going", "opt") or not self._takes("needs_ally")):
            words.at += words.peek(-1) in ("go", "going", "opt")
            return words.peek(-1) == "for"
        self.close()
        start = words.at
        words.at += 1
        name = target(words, word)
        is_friend = word in ("on", "to") and self._is_friend(name)
        self._aim("ally" if word == "for" or is_friend else "enemy", name, start)
        return True

    def _takes(self, need: str) -> bool:
        return any(getattr(option, need) for options in self.ranking.lists for option in options)

    def _is_friend(self, name: str) -> bool:
        """A PC is the ally of an option that needs one."""
        vocabulary, choices = self.words.vocabulary, self.ranking.choices
        if vocabulary.character(name) not in vocabulary.pcs or vocabulary.same(name, self.found.enemy):
            return False
        if not choices:
            return self._takes("needs_ally")
        return not choices[-1].ally and any(option.needs_ally for option in self.ranking.named([choices[-1].words]))

    def _aim(self, slot: str, name: str, start: int) -> None:
        words, choices = self.words, self.ranking.choices
        if not choices:
            self.found.once(slot, name, words, start)
        elif getattr(choices[-1], slot):
            raise Refusal(
                f"An option has one {slot}, and this names two.", words.without(start, words.at), example=True
            )
        else:
            self.ranking.aim(**{slot: name})

    def _name(self) -> bool:
        """A name with no "for" or "vs": the writer's own, or an option's object, as in "frighten Dremmer"."""
        words, start = self.words, self.words.at
        if not words.at_known() or self.ranking.named([words.next]):
            return False
        name, vocabulary = words.take_known() or "", words.vocabulary
        if vocabulary.is_own(name) or vocabulary.same(name, self.found.who) or vocabulary.same(name, self.found.enemy):
            self.stretch.append("them")
        elif not (self.stretch or self.found.move or self.ranking.choices) and vocabulary.answers_for(name):
            self.found.who = name  # the MC's "Dremmer caves"
        elif not self.ranking.mentioned(self.stretch):
            if self._takes("needs_ally") and vocabulary.character(name) in vocabulary.pcs and not self.aside:
                self.ally = name
            elif self._takes("needs_ally") and self._takes("needs_enemy") and not self.aside:
                self.enemy = name
                self.stretch += ["them"] if self.stretch else []
            else:
                self.stretch.append("them" if self.stretch else name.lower())
        elif self._takes("needs_enemy") or self.found.move:
            self.close()
            is_pc = vocabulary.character(name) in vocabulary.pcs
            picked = self.ranking.named([choice.words for choice in self.ranking.choices[-1:]])
            hostile = any(option.harm is not None for option in picked)
            self._aim("ally" if is_pc and not hostile else "enemy", name, start)
        else:
            self.stretch.append("them")
        return True


def read_picks(words: Words, found: Clauses, lists: Lists, strict: bool = False) -> bool:
    """Read to the end. False if some of it names no option: that is left for the rules to refuse."""
    picks = _Picks(words, found, lists, strict)
    words.at += words.next == "pick"
    while words.next:
        picks.step()
    picks.close()
    picks.aim_at_those_named()
    found.choices += picks.ranking.result(found.move)
    if picks.ranking.denied and not found.choices and not found.move:
        raise Refusal("That says only what you don't pick. Name what you do.")
    return picks.ranking.understood
