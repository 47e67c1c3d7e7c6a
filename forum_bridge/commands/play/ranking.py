"""What the stretches of a list of picks mean, and the ranking that they come to."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field, replace

from forum_bridge.commands.language import english
from forum_bridge.commands.language.lexicon import Lexicon
from forum_bridge.rules.model.commands import Choice
from forum_bridge.rules.model.moves import BandName, Move, Option
from forum_bridge.rules.model.options import is_gloss, reading
from forum_bridge.rules.model.refusal import Refusal
from forum_bridge.rules.model.stems import stem

Lists = Sequence[Sequence[Option]]
_LONGEST_PICK = 14  # words
_BANDS: tuple[BandName | None, ...] = (None, "miss", "weak", "strong")
_EVERYTHING = frozenset(("all", "everything", "anything", "rest", "others"))
_OF_THEM = frozenset(("them", "else", "other", "take", "option"))
_AROUND_A_PLACE = english.words("the one option options i i'll take want please")
# Only these may stand around an option's name in a sentence. Any other word might turn it round, as "screw" does.
_AFFIRMING = (
    english.FILLER
    | english.PRONOUNS
    | english.PICK_WORDS
    | english.words("one two three are with in as obviously certainly surely absolutely mostly always today top main")
    | english.words("take takes taking took grab grabs grabbing keep keeps love prefer favourite favorite give gimme")
    | english.words(
        "seize seizes claim after bit of put down mark lock add last other remaining second third priority answer"
    )
) - english.UNSURE
_OPENS_A_TAIL = english.LINKS | english.PLACES | english.REASONS | english.ARTICLES | english.PRONOUNS
_RULES_OUT = re.compile(
    r"\b(?:instead of|in place of|minus|pass on|leave out|leave(?= [a-z]+(?: harm)?$)) (?!them|him|her)"
)
_HARM_WAYS = ("inflict", "suffer")
_OPENS_A_NOTE = english.FILLER | english.PRONOUNS | english.REASONS | english.NEGATIONS


def _in_game_words(said: list[str]) -> list[str]:
    """ "extra damage" is "+1harm"."""
    text = re.sub(r"\b(?:damage|dmg)\b", "harm", " ".join(said))
    text = re.sub(r"\b(?:(?:1|one) )?(?:more|extra|bonus) harm", "+1harm", text)
    return re.sub(r"\b(?:(?:1|one) )?(?:less|reduced) harm", "-1harm", text).split()


def _conditional(said: list[str]) -> Refusal:
    return Refusal(f"Picks can't hang on “{' '.join(said)[:60]}”. Give them in your order of preference.")


class Unranked(Refusal):
    """ "anything but control" leaves open which picks come first."""


@dataclass
class Ranking:
    """Picks as they are read. With `strict`, every word must be an option's, or filler."""

    lists: Lists
    lexicon: Lexicon
    strict: bool = False
    by_name: bool = False  # the list names options as well as having ordinals
    allowed: int = 0  # how many picks the open question takes
    choices: list[Choice] = field(default_factory=list)
    bands: list[BandName | None] = field(default_factory=list)  # for which each choice was named
    band: BandName | None = None
    denied: list[Option] = field(default_factory=list)
    everything: bool = False
    understood: bool = True

    def named(self, said: Sequence[str]) -> tuple[Option, ...]:
        """The options that these words name, if every word is understood."""
        text = " ".join(said)
        for options in self.lists if said else ():
            if (read := reading(text, options)).options and not read.unknown:
                return read.options
        return ()

    def mentioned(self, said: Sequence[str]) -> tuple[Option, ...]:
        text = " ".join(word for word in said if not word.isdecimal())
        return next((found for options in self.lists if (found := reading(text, options).options)), ())

    def add_if_exact(self, text: str) -> bool:
        """Take in an option's name, unless it may be ruled out, or be the last pick's description."""
        names = [option.name for options in self.lists for option in options]
        if text not in names or self.everything or (self.choices and self.choices[-1].words not in names):
            return False
        self._append(text)
        return True

    def add(self, said: list[str], aside: bool = False) -> None:
        """Take in one stretch of words. An `aside` is in brackets, or is a sentence of its own."""
        said = _in_game_words(said) if not self._is_text(said) and not self.named(said) else said
        said = said if self._is_text(said) else _RULES_OUT.sub("not ", " ".join(said)).split()
        plain = [word for word in said if word not in english.FILLER]
        if self.choices and (said in (["no"], ["wait"]) or said[0] == "actually"):
            raise Refusal(f"I can't tell what “{said[0]}” takes back. Name only what you pick.")
        if "if" in said and not self._is_text(said) and self.mentioned(said[: said.index("if")]) and not aside:
            raise _conditional(said)
        if (cut := self._negation(said)) is not None:
            self._deny(said[:cut], said[cut + 1 :], aside)
        elif self.everything and (options := self.named(said) or self.named(plain)):
            self.denied += options
        elif _EVERYTHING & set(plain) and set(plain) <= _EVERYTHING | _OF_THEM:
            self.everything = True
        elif options := self.named(said):
            self._keep(said, options, " ".join(said))
        elif options := self._loosely(said, plain):
            self._keep(said, options, " ".join(dict.fromkeys(option.name for option in options)))
        elif plain and not is_gloss(" ".join(said)) and not self._is_note(said, aside):
            self.understood = False
            self._append(" ".join(said))

    def _append(self, text: str) -> None:
        self.choices.append(Choice(text))
        self.bands.append(self.band)

    def _keep(self, said: list[str], options: tuple[Option, ...], text: str) -> None:
        if "or" in said and len(set(options)) > 1:
            raise Refusal(f"“{' '.join(said)[:60]}” leaves the choice to me. List them in your order of preference.")
        for way, word, unit in zip(said, said[1:], said[2:], strict=False):  # "inflict little harm"
            if stem(way) in _HARM_WAYS and unit == "harm" and len(set(self.named([way, word, unit]))) > 1:
                raise Refusal(f"“{way} {word} harm” is half of one option and half of another. Name one.")
        last = self.choices[-1] if self.choices else None
        # A pasted description names its option again.
        again = last and not (last.ally or last.enemy) and set(self.named([last.words])) == set(options)
        if not (again and last and last.words != text and self.bands[-1] == self.band):
            self._append(text)

    def _loosely(self, said: list[str], plain: list[str]) -> tuple[Option, ...]:
        """ "definitely control", "the first one", or "control of the truck"."""
        if len(plain) == 1 and plain[0] in english.NUMBERS and "the" not in said:
            return self.named([str(english.NUMBERS[plain[0]])])
        if said[0] == "my" and said[-1].isdecimal() and said[-2] in ("is", "are"):  # "my answer is 1"
            return self.named(said[-1:])
        if options := self._by_place(said):
            return options
        if options := self.named([word for word in plain if word not in english.NEGATIONS]):
            return options
        while said and said[0] in english.FILLER:
            said = said[1:]
        for end in range(min(len(said) - 1, _LONGEST_PICK), 0, -1):
            owned = said[end - 2 : end] == ["of", "the"] and len(said) == end + 1 and "control" in said
            opened = said[end] in _OPENS_A_TAIL or said[end - 1] in _OPENS_A_TAIL
            if (owned or (opened and not self.strict)) and (options := self.named(said[:end])):
                tail = said[end:]
                others = set(self.mentioned(tail)) - set(options)
                return () if others or english.HEDGES & set(tail) - {"can", "about", "could"} else options
        return () if self.strict else self._amid_talk(said)

    def _by_place(self, said: list[str]) -> tuple[Option, ...]:
        """ "the third one", "the first two" and "the last"."""
        place, *more = [word for word in said if word not in _AROUND_A_PLACE] or [""]
        if place in english.ORDINALS and not more:
            is_a_label = self.by_name and len(said) == 1 and place.isalpha()  # "second, terrible harm"
            return () if is_a_label else self.named([english.ORDINALS[place]])
        count = english.NUMBERS.get(more[0], int(more[0]) if more[0] in "2345" else 0) if len(more) == 1 else 0
        if len(self.lists) != 1 or (more and not count):
            return ()
        if place in ("first", "top") and count:
            return tuple(self.lists[0][:count])
        return tuple(self.lists[0][-(count or 1) :]) if place == "last" else ()

    def _amid_talk(self, said: list[str]) -> tuple[Option, ...]:
        """ "my two are terrible harm": an option's whole name, among words that could not turn it round."""
        text = f" {' '.join(said)} "
        options = self.mentioned(said)
        if len(set(options)) != 1:
            return ()
        around = (text.replace(f" {form} ", " ").split() for form in (options[0].name, *options[0].aliases))
        return options[:1] if any(rest != said and _AFFIRMING.issuperset(rest) for rest in around) else ()

    def _is_note(self, said: list[str], aside: bool) -> bool:
        if english.CONDITIONS & set(said):
            raise _conditional(said)
        if self.strict or any(word[-1].isdecimal() for word in said) or "harm" in said or self.mentioned(said):
            return False
        if said[-1] in ("one", "ones", "two", "other"):  # "the other one" is meant as a pick
            return False
        if len(said) == 1 and said[0] in english.ORDINALS:
            return True
        is_sentence = "them" in said[1:] or (len(said) > 2 and said[0] in _OPENS_A_NOTE) or said[0] == "that's"
        return aside or is_sentence or (len(said) == 1 and said[0].endswith("ly"))

    def _negation(self, said: list[str]) -> int | None:
        """Where a "not" stands that is no part of an option, as that of "doesn't suspect" is."""
        for at, word in enumerate(said):
            if word in english.NEGATIONS:
                after = said[at + 1] if at + 1 < len(said) else ""
                alike = (word,) if after in english.SMALL_WORDS else english.NEGATIONS  # "don't" for "doesn't"
                is_owned = any((each, after) in self.lexicon.pairs for each in alike)
                if not is_owned and not (word == "stop" and at == len(said) - 1) and not self._is_text(said):
                    return at
        return None

    def _is_text(self, said: list[str]) -> bool:
        text = " ".join(said)
        return any(text in option.wordings for options in self.lists for option in options)

    def _deny(self, before: list[str], after: list[str], aside: bool) -> None:
        after = [word for word in after if word != "one"] or after
        denied = self.named(after) or self.mentioned(after)
        if self.strict and not self.named(after):
            self.understood = False
        if not denied and (self.mentioned(before) or (self.choices and len(after) < 2 and not aside)):
            raise Refusal(f"I can't tell what “{' '.join(before + after)[:60]}” rules out. Name only what you pick.")
        before = [word for word in before if word not in ("rather", "other")]
        if before and (self.mentioned(before) or _EVERYTHING & set(before)):
            self.add(before)
        self.denied += denied

    def aim(self, ally: str | None = None, enemy: str | None = None) -> None:
        last = self.choices[-1]
        self.choices[-1] = replace(last, ally=ally or last.ally, enemy=enemy or last.enemy)

    def close_band(self, band: BandName) -> None:
        """For "control and frighten on a 7-9", where the band comes last."""
        self.bands = [each or band for each in self.bands]

    def result(self, move: Move | None) -> list[Choice]:
        picked = {option for choice in self.choices for option in self.named([choice.words])} if self.denied else set()
        if both := [option.name for option in self.denied if option in picked]:
            raise Refusal(f"This both picks {both[0]} and rules it out. Name only what you pick.")
        if self.everything:
            rest = self._the_rest(picked)
            if len(rest) > max(1, self.allowed - len(self.choices)) and not (
                move and not self.denied and len(rest) <= move.weak.picks
            ):
                listed = ", ".join(choice.words for choice in rest)
                raise Unranked(f"The roll may not allow all of {listed}. Name them in your order of preference.")
            return [*self.choices, *rest]
        return self._by_band(move) if any(self.bands) else self.choices

    def _the_rest(self, picked: set[Option]) -> list[Choice]:
        fits = [options for options in self.lists if set(self.denied) <= set(options)]
        if not fits or (len(fits) > 1 and self.lists == self.lexicon.lists):
            raise Refusal("No question is open that “everything” could answer.")
        return [Choice(option.name) for option in fits[0] if option not in self.denied and option not in picked]

    def _by_band(self, move: Move | None) -> list[Choice]:
        """What is wanted on a worse roll comes first. That is one ranking only if a better roll adds to it."""
        ranked: dict[object, Choice] = {}
        for band in _BANDS:
            own = [choice for choice, each in zip(self.choices, self.bands, strict=True) if each == band]
            for choice in own:
                ranked.setdefault(self.named([choice.words]) or choice.words, choice)
            if own and band and move and band in move.bands and len(ranked) > max(len(own), move.bands[band].picks):
                raise Refusal(
                    "Picks are one ranking, of which a better roll takes more. Or roll first, and pick after."
                )
        return list(ranked.values())
