"""A move's effects, gathered from its sentences, as the keys that a rulebook file would have for them."""

from collections.abc import Iterator, Sequence
from dataclasses import asdict, replace
from typing import Any

from forum_bridge.rules.model.moves import AT_ONCE, Grant, Unapplied
from forum_bridge.rules.model.refusal import Refusal
from forum_bridge.rules.printed import effects, layout
from forum_bridge.rules.printed.effects import Reading
from forum_bridge.rules.printed.mentions import MOST_PHRASES, Mention, mentions_in
from forum_bridge.rules.printed.patterns import PATTERNS
from forum_bridge.rules.printed.phrases import Lexicon
from forum_bridge.rules.printed.sentences import Sentence

Table = dict[str, Any]
_BANDS = ("great", "strong", "weak", "miss", "no_roll")
_NARROWING = ("condition", "opening qualifier")
_DEFAULTS = asdict(Grant("roll", 0))


class MoveEffects:
    """Each `of_` method gives the keys of one part of a move. `finished` adds what belongs to the whole."""

    def __init__(self, lexicon: Lexicon, text: str, rolls: Table | None) -> None:
        self.lexicon, self.text, self.rolls = lexicon, text, rolls or {}
        self.standing: list[tuple[Grant, Mention]] = []
        self.every_band: list[tuple[Grant, Mention]] = []  # as in "spend 1 stock and roll+sharp"
        self.exchange = False
        self._read: dict[str, tuple[list[Mention], list[Unapplied]]] = {}
        self._count = 0  # of effects, in all its bands

    def of_trigger(self, found: Sequence[Sentence]) -> Table:
        """Of a move with no roll."""
        return self._keys(self._general(found))

    def of_gist(self, found: Sequence[Sentence]) -> Table:
        """Of the sentences that belong to no band. Call it before `of_band`."""
        reading = self._general(found)
        for grant, mention in reading.results:
            if grant.on in AT_ONCE and PATTERNS["roll"].search(mention.after) and not mention.optional:
                self.every_band.append((grant, mention))
            else:
                reading.unapplied.append(mention.unapplied)
        self.exchange = bool(found and PATTERNS["exchange"].search(found[0].printed))
        unapplied = reading.unapplied
        if spent := self.rolls.get("adds") and self.rolls.get("counter"):
            self.every_band = [each for each in self.every_band if each[0].name != spent]
            unapplied = [each for each in unapplied if spent not in each.text.lower()]
        return self._keys(Reading(unapplied=unapplied)) | ({"exchange": True} if self.exchange else {})

    def of_band(self, own: Sequence[Sentence], context: str) -> Table:
        reading = Reading(results=list(self.every_band))
        for sentence in sorted(own, key=lambda sentence: -len(sentence.bands)):
            self._add_results(reading, sentence.text, sentence.sure, context)
            for item in sentence.items:
                self._add_results(reading, item, False, context)
        return self._keys(reading)

    def of_option(self, item: str, gist: str, for_the_roller: bool) -> Table:
        reading, sure = Reading(), for_the_roller
        for sentence in layout.sentences(item):
            self._add_results(reading, sentence, sure, f"{gist} {item}")
            sure = sure and not (PATTERNS["condition"].search(sentence) or PATTERNS["offer"].search(sentence))
        if not for_the_roller:
            reading.unapplied = [Unapplied(each.text) for each in reading.unapplied]
        return self._keys(reading)

    def _mentions(self, sentence: str) -> tuple[list[Mention], list[Unapplied]]:
        """A sentence about a hit is asked for by two or three bands, and read once."""
        if sentence not in self._read:
            self._read[sentence] = mentions_in(sentence, self.lexicon, self.text)
        self._count += len(self._read[sentence][0])
        if self._count > MOST_PHRASES:
            raise Refusal(f"A move can have at most {MOST_PHRASES} effects. Paste that as several.")
        return self._read[sentence]

    def _add_results(self, reading: Reading, sentence: str, sure: bool, context: str) -> None:
        found, unread = self._mentions(sentence)
        reading.unapplied += unread
        for mention in found:
            grants = (effects.as_result(mention, context) or effects.as_named(mention, context)) if sure else []
            if not grants and effects.says_instead(mention):  # it may cancel what was said before it
                kind = mention.phrase.effect.on
                reading.unapplied += [earlier.unapplied for grant, earlier in reading.results if grant.on == kind]
                reading.results = [each for each in reading.results if each[0].on != kind]
            reading.results += [(grant, mention) for grant in grants]
            reading.unapplied += [] if grants else [mention.unapplied]

    def _general(self, found: Sequence[Sentence]) -> Reading:
        """The first condition is the move's trigger. What hangs on a second is not applied when the move is posted."""
        reading, conditions, has_two_triggers = Reading(), 0, False
        alone = not PATTERNS["limits a bonus"].search(self.text)
        for sentence in found:
            text = PATTERNS["if you do"].sub("", sentence.printed)
            has_condition = bool(PATTERNS["condition"].search(text))
            mentions, unread = self._mentions(text)
            reading.unapplied += unread
            is_first = not (conditions or reading.results)
            pays = any(each.phrase.effect.on == "spend" or effects.is_a_price(each) for each in mentions)
            for mention in mentions:
                if effects.can_stand(mention) and (not pays or mention.phrase.effect.on == "swap"):
                    grant = effects.as_standing(mention, self.lexicon, alone)
                    self.standing += [(grant, mention)] if grant else []
                    grants = [grant] if grant else []
                else:
                    hangs_on = conditions + any(PATTERNS[name].search(mention.before) for name in _NARROWING)
                    grants = effects.as_triggered(mention, self.text, is_first) if hangs_on <= 1 else []
                    if hangs_on > 1 and not (pays or PATTERNS["second trigger"].match(text)):
                        grants = effects.as_named(mention, self.text)
                    has_two_triggers |= hangs_on > 1 and bool(PATTERNS["second trigger"].match(text))
                    reading.results += [(grant, mention) for grant in grants]
                reading.unapplied += [] if grants else [mention.unapplied]
            for item in sentence.items:
                self._add_results(reading, item, False, self.text)
            conditions += has_condition
            alone = alone and not (has_condition or PATTERNS["offer"].search(text))
        if has_two_triggers:  # posting the move would not say which
            return Reading(unapplied=[*(mention.unapplied for _, mention in reading.results), *reading.unapplied])
        return reading

    def _keys(self, reading: Reading) -> Table:
        """In an exchange, "+1harm" is for that exchange. "Your harm" is the roller's weapon's."""
        table: Table = {}
        grants = []
        for grant in effects.settled(reading.results, reading.unapplied):
            if grant.on == "harm" and not grant.amount:
                table |= {} if self.exchange else {"harm": 0}
            elif self.exchange and grant == Grant(grant.on, grant.amount) and grant.on in ("inflict", "suffer"):
                table[grant.on] = grant.amount
            else:
                grants.append(grant)
        table |= {"effects": grants, "unapplied": _distinct(reading.unapplied)}
        return {key: value for key, value in table.items() if value != []}

    def finished(self, table: Table) -> Table:
        """The table with its standing effects, and with the other person as its ally or its enemy."""
        parts = [*(table[band] for band in _BANDS if band in table), *table.get("options", ())]
        unapplied = list(table.get("unapplied", ()))
        standing = list(self._stacked(list(effects.settled(self.standing, unapplied))))
        table |= {"unapplied": _distinct(unapplied)}
        table["standing"] = [*table.get("standing", ()), *(_effect_keys(grant, "ally") for grant in standing)]
        applied = [grant for part in parts for grant in part.get("effects", ())]
        other = "ally" if table.get("ally") or any(map(_is_friendly, applied)) else "enemy"
        if other == "ally" and any(grant.needs_ally for grant in applied):
            in_a_band = any(grant.needs_ally for band in _BANDS for grant in table.get(band, {}).get("effects", ()))
            table.setdefault("ally", "needed" if in_a_band else "optional")
        for part in (*parts, table):
            if "effects" in part:
                part["effects"] = [_effect_keys(grant, other) for grant in part["effects"]]
            if "unapplied" in part:
                part["unapplied"] = [_unapplied_keys(each, other) for each in part["unapplied"]]
        return {key: value for key, value in table.items() if value != []}

    def _stacked(self, standing: list[Grant]) -> Iterator[Grant]:
        """A move counts once in a sum, so what is named stands in place of what applies by itself."""
        adds_up = not PATTERNS["instead"].search(self.text)
        for grant in standing:
            if grant.on == "worn armor" and PATTERNS["stacks"].search(self.text):
                grant = replace(grant, on="armor")
            usual = [each.amount for each in standing if replace(each, named=True, amount=grant.amount) == grant]
            stacks = grant.named and adds_up and grant.on in ("roll", "inflict", "suffer", "armor")
            yield replace(grant, amount=max(-10, min(10, sum(usual)))) if stacks and usual else grant


def _is_friendly(grant: Grant) -> bool:
    if not grant.needs_ally or grant.on == "harm":
        return False
    return grant.on in AT_ONCE or (grant.amount > 0) != (grant.on == "suffer")


def _distinct(unapplied: Sequence[Unapplied]) -> list[Unapplied]:
    """A sentence is quoted once for each effect that it may mean, and once at least."""
    meant = {each.text for each in unapplied if each.effect}
    return [each for each in dict.fromkeys(unapplied) if each.effect or each.text not in meant]


def _effect_keys(grant: Grant, other: str) -> Table:
    keys = asdict(grant) | ({"to": other} if grant.to == "ally" else {})
    given = {key: value for key, value in keys.items() if key == "on" or value != _DEFAULTS[key]}
    given |= {} if grant.on == "swap" else {"amount": grant.amount}
    return {key: list(value) if isinstance(value, tuple) else value for key, value in given.items()}


def _unapplied_keys(unapplied: Unapplied, other: str) -> Table:
    return {"text": unapplied.text} | ({"effect": _effect_keys(unapplied.effect, other)} if unapplied.effect else {})
