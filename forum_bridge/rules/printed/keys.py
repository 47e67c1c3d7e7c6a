"""A move's effects, gathered from its sentences, as the keys that a rulebook file would have for them."""

from collections.abc import Iterator, Sequence
from dataclasses import asdict, replace
from typing import Any

from forum_bridge.rules.model.moves import AT_ONCE, Grant, Unapplied
from forum_bridge.rules.model.refusal import Refusal
from forum_bridge.rules.printed import effects, layout
from forum_bridge.rules.printed.effects import Reading
from forum_bridge.rules.printed.mentions import MOST_PHRASES, Mention, mentions_in
from forum_bridge.rules.printed.patterns import PATTERNS, has
from forum_bridge.rules.printed.phrases import Lexicon
from forum_bridge.rules.printed.sentences import Sentence

Table = dict[str, Any]
_BANDS = ("great", "strong", "weak", "miss", "no_roll")
_CONDITIONS = ("condition", "heading")  # in a move with no roll, "on a miss" is about another move's result
_DEFAULTS = asdict(Grant("roll", 0))


class MoveEffects:
    """Each `of_` method gives the keys of one part of a move. `finished` adds what belongs to the whole."""

    def __init__(self, lexicon: Lexicon, text: str, rolls: Table | None) -> None:
        self.lexicon, self.text, self.rolls = lexicon, text, rolls or {}
        self.standing: list[tuple[Grant, Mention]] = []
        self.every_band: list[tuple[Grant, Mention]] = []  # as in "spend 1 stock and roll+sharp"
        self.exchange = False
        self._read: dict[str, tuple[list[Mention], list[Unapplied]]] = {}
        self._count = 0  # of effects

    def of_trigger(self, found: Sequence[Sentence]) -> Table:
        """The keys of a move with no roll that has its own list or hold."""
        return self._keys(self._general(found))

    def of_cases(self, found: Sequence[Sentence]) -> tuple[Table, dict[str, Table]]:
        """The keys of any other move with no roll: its band, and an option for each further "If …" or "When …".

        Posting the move does not say which of those holds, so its owner picks.
        """
        cases: dict[str, Reading] = {}
        reading = self._general(found, cases)
        if not cases:
            return self._keys(reading), {}
        if any(map(PATTERNS["another trigger"].match, cases)):
            triggers = (each.printed for each in found if has(each.printed, "condition") and each.printed not in cases)
            trigger = next(triggers, found[0].printed)
            cases = {trigger: Reading(reading.results)} | cases
            reading = Reading(unapplied=reading.unapplied)
        else:
            cases["otherwise"] = Reading()
        return {"picks": 1} | self._keys(reading), {text: self._keys(case) for text, case in cases.items()}

    def of_gist(self, found: Sequence[Sentence]) -> Table:
        """The keys from the sentences that belong to no band. Call this before `of_band`."""
        reading = self._general(found)
        for grant, mention in reading.results:
            if grant.on in AT_ONCE and PATTERNS["roll"].search(mention.after) and not mention.optional:
                self.every_band.append((grant, mention))
            else:
                reading.unapplied.append(mention.unapplied)
        self.exchange = bool(found) and has(found[0].printed, "exchange")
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
            sure = sure and not has(sentence, "condition", "offer")
        if not for_the_roller:
            reading.unapplied = [Unapplied(each.text) for each in reading.unapplied]
        return self._keys(reading)

    def _mentions(self, sentence: str) -> tuple[list[Mention], list[Unapplied]]:
        """A sentence's mentions. They are cached, since two or three bands share a sentence about a hit."""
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

    def _general(self, found: Sequence[Sentence], cases: dict[str, Reading] | None = None) -> Reading:
        """Read sentences outside any band. Their first condition is the move's trigger.

        Effects that depend on a later condition go in `cases`, count only when named, or are left to the table.
        """
        reading, conditions = Reading(), 0
        alone = not PATTERNS["limits a bonus"].search(self.text)
        for sentence in found:
            for text in self._parts(sentence.printed):
                if not has(self.text, "if you don't"):
                    text = PATTERNS["if you do"].sub("", text)
                if PATTERNS["another trigger"].match(text) and self.standing and not (reading.results or cases):
                    conditions = 0  # the earlier conditions belonged to standing effects
                if cases is not None and conditions and (case := self._case(text)):
                    cases[text] = case
                else:
                    self._add_general(reading, text, conditions, alone)
                # An effect with no condition has the posting of the move as its trigger.
                conditions = max(conditions + has(text, *_CONDITIONS), bool(reading.results))
                alone = alone and not (conditions or has(text, "offer"))
            for item in sentence.items:
                self._add_results(reading, item, False, self.text)
        return reading

    def _parts(self, sentence: str) -> list[str]:
        """In "name a saint; if she answers, mark xp", the second part is read as a sentence of its own."""
        first, *more = PATTERNS["before an if"].split(sentence)
        return [first, *more] if all(self._mentions(part)[0] for part in more) else [sentence]

    def _add_general(self, reading: Reading, text: str, conditions: int, alone: bool) -> None:
        """Add one sentence's effects to `reading`. `conditions` is the number of conditions before this sentence."""
        mentions, unread = self._mentions(text)
        reading.unapplied += unread
        is_first = not (conditions or reading.results)
        is_another_trigger = bool(PATTERNS["another trigger"].match(text))
        pays = any(each.phrase.effect.on == "spend" or effects.is_a_price(each) for each in mentions)
        # Naming the move would also apply these earlier effects, though they have a different trigger.
        named = {grant.on for grant, _ in self.standing if grant.named and is_another_trigger}
        for mention in mentions:
            if effects.can_stand(mention) and (not pays or mention.phrase.effect.on == "swap"):
                grant = effects.as_standing(mention, self.lexicon, alone)
                grants = [grant] if grant and not (grant.named and not grant.moves and named - {grant.on}) else []
                self.standing += [(grant, mention) for grant in grants]
            else:
                is_narrowed = has(mention.before, *_CONDITIONS) or bool(PATTERNS["a qualifier"].match(mention.before))
                if conditions + is_narrowed <= 1:
                    grants = effects.as_triggered(mention, self.text, is_first)
                else:
                    grants = [] if pays or is_another_trigger else effects.as_named(mention, self.text)
                reading.results += [(grant, mention) for grant in grants]
            reading.unapplied += [] if grants else [mention.unapplied]

    def _case(self, text: str) -> Reading | None:
        """A sentence's effects as a separate option, or None. An "If …" with only a bonus is not made an option."""
        mentions, _ = self._mentions(text)
        if not mentions or any(map(effects.can_stand, mentions)):
            return None
        case = Reading()
        self._add_general(case, text, conditions=0, alone=False)
        happens = any(grant.on in AT_ONCE for grant, _ in case.results)
        opens = has(mentions[0].before, *_CONDITIONS)
        return case if PATTERNS["another trigger"].match(text) or (opens and happens) else None

    def _keys(self, reading: Reading) -> Table:
        """A reading as keys. In an exchange, "+1harm" is for that exchange. "Your harm" is the roller's weapon's."""
        table: Table = {}
        grants = []
        for grant in effects.settled(reading.results, reading.unapplied):
            if grant.on == "harm" and not grant.amount:
                table |= {} if self.exchange else {"harm": 0}
            elif (
                self.rolls.get("adds") == "harm suffered"
                and grant.amount > 0
                and grant == Grant("suffer", grant.amount)
            ):
                grants.append(Grant("harm", grant.amount, ap=True))  # ap, as armor was already counted against the blow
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
        """A move's named effect replaces its automatic one in a sum, so if they stack, give it both amounts."""
        adds_up = not PATTERNS["instead"].search(self.text)
        for grant in standing:
            if grant.on == "worn armor" and PATTERNS["stacks"].search(self.text):
                grant = replace(grant, on="armor")
            usual = [each.amount for each in standing if replace(each, named=True, amount=grant.amount) == grant]
            stacks = grant.named and adds_up and grant.on in ("roll", "inflict", "suffer", "armor")
            yield replace(grant, amount=max(-10, min(10, sum(usual)))) if stacks and usual else grant


def _is_friendly(grant: Grant) -> bool:
    return grant.needs_ally and grant.on != "harm" and (grant.on in AT_ONCE or effects.helps(grant))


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
