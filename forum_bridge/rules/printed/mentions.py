"""Finding the effects that a sentence mentions, each with whom it is about and the words around it."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from itertools import islice

from forum_bridge.grammar import Text
from forum_bridge.rules.model.moves import AT_ONCE, CARRIED, HOLD, Grant, Recipient, kinds_for
from forum_bridge.rules.model.refusal import Refusal
from forum_bridge.rules.printed import subjects
from forum_bridge.rules.printed.patterns import MASK, PATTERNS, has
from forum_bridge.rules.printed.phrases import Lexicon, Phrase, phrases_in
from forum_bridge.rules.printed.subjects import Subject

MOST_PHRASES = 60  # in a move
_RECIPIENTS: dict[Subject | None, tuple[Recipient, ...]] = {
    "self": ("self",),
    "other": ("ally",),  # `parts.with_ally_or_enemy` later changes this to "enemy" if the move is against them
    "both": ("self", "ally"),
    "gang": ("gang",),
    "others": ("others",),
    "mc": ("mc",),
    None: (),
}


@dataclass(frozen=True, slots=True)
class Mention:
    """A phrase in its sentence. The examples are for "If it rains, you take +1 forward against them all, and run"."""

    phrase: Phrase
    effects: tuple[Grant, ...]  # one for each person whom the phrase is about
    sentence: str
    words: str  # the phrase as it is printed: "take +1 forward against them"
    before: str  # the sentence up to the phrase's subject, without any other phrases: "If it rains, "
    rest: str  # the rest of the phrase's clause: "all"
    after: str  # the later clauses, without any other phrases: ", and run"
    optional: bool  # the phrase comes after a word such as "may"

    @property
    def is_for_owner(self) -> bool:
        return [each.to for each in self.effects] in (["self"], ["gang"])

    @property
    def is_for_others(self) -> bool:
        return [each.to for each in self.effects] == ["others"]

    @property
    def by_hand(self) -> Grant | None:
        """The effect for which a reply suggests a command, if the referee does not apply this mention itself."""
        if not self.effects or "weapon" in self.phrase.flags or self.effects[0].on not in (*CARRIED, *AT_ONCE):
            return None
        return replace(self.effects[0], lasts="ongoing") if "every" in self.phrase.flags else self.effects[0]


@dataclass
class MoveText:
    """A move's whole text. Each sentence's mentions are cached, since several bands share a sentence about a hit."""

    text: str
    lexicon: Lexicon
    _mentions: dict[str, list[Mention]] = field(default_factory=dict)

    def mentions_in(self, sentence: str) -> list[Mention]:
        if sentence not in self._mentions:
            self._mentions[sentence] = [] if has(sentence, "restates hx") else self._find(sentence)
            if sum(map(len, self._mentions.values())) > MOST_PHRASES:
                raise Refusal(f"A move can have at most {MOST_PHRASES} effects. Paste that as several.")
        return self._mentions[sentence]

    def _find(self, sentence: str) -> list[Mention]:
        printed = Text(sentence).source
        text = Text(PATTERNS["no verb"].sub("get ", printed))  # every row of `phrases.py` needs a verb
        found = list(islice(phrases_in(text, self.lexicon), MOST_PHRASES + 1))
        masked = _masked(text.source, found)
        mentions = (
            _mention(phrase, doer, text.source, masked, self.text)
            for phrase, doer in _with_doers(found, text.source)
            if _is_an_effect(phrase, text.source, self.text)
        )
        return [each if each.words in printed else replace(each, words=each.words[len("get ") :]) for each in mentions]


def _masked(sentence: str, found: Iterable[Phrase]) -> str:
    """Hide each phrase, so that its words aren't read as a condition on another phrase. The length stays the same."""
    for phrase in found:
        sentence = sentence[: phrase.start] + MASK * (phrase.end - phrase.start) + sentence[phrase.end :]
    return sentence


def alternatives(sentence: str, lexicon: Lexicon) -> tuple[str, list[str]]:
    """Split "If it rains, mark xp or go home." into "If it rains, " and its two choices. Most sentences have none."""
    if " or " not in sentence:
        return sentence, []
    text = Text(sentence)
    masked = _masked(text.source, islice(phrases_in(text, lexicon), MOST_PHRASES)).rstrip(".")
    start = _start_of_choices(text.source, masked)
    if start is None or has(masked[start:], "condition"):
        return sentence, []
    lead, choices = text.source[:start], []
    for end in re.compile(", (?:or )?|$" if ", or " in masked[start:] else " or |$").finditer(masked, start):
        choices.append(text.source[start : end.start()])
        start = end.end()
    are_imperatives = all(PATTERNS["about you"].match(choice) for choice in choices) or lead.endswith("either ")
    lead = lead.removesuffix("either ")
    if len(choices) < 2 or not are_imperatives or subjects.subject(lead, "take") != "self":
        return sentence, []
    return lead, choices


def _start_of_choices(sentence: str, masked: str) -> int | None:
    """Where the first choice starts, if an "or" stands next to a phrase."""
    joint = PATTERNS["or beside a phrase"].search(masked)
    if joint is None:
        return None
    opening = PATTERNS["before the first choice"].match(masked, 0, masked.rfind(MASK, 0, joint.end()) + 1)
    start = opening.end() if opening else 0
    # In "spend 1 stock to heal 1, or mark xp", the choices start after the price, so that each of them costs it.
    price = PATTERNS["phrase and to"].match(masked)
    return max(start, price.end()) if price and has(sentence[: price.end()], "a price") else start


def _with_doers(found: Sequence[Phrase], sentence: str) -> Iterator[tuple[Phrase, Subject | None]]:
    """Each phrase with its subject. In "they heal 1 and mark xp", the second phrase has the subject of the first."""
    doer, reached = None, 0
    for phrase in found:
        before = sentence[: phrase.start]
        if not (doer and PATTERNS["joins two verbs"].fullmatch(before[reached:])):
            doer = subjects.subject(before, sentence[phrase.start : phrase.end])
        reached = phrase.end
        yield phrase, doer


def _is_an_effect(phrase: Phrase, sentence: str, move_text: str) -> bool:
    """Whether the phrase is an effect. It isn't in "When you take 2-harm, …" or "you don't take 2-harm"."""
    before, after = sentence[: phrase.start], sentence[phrase.end :]
    if phrase.effect.on == "spend" and phrase.effect.name != HOLD and PATTERNS["when you"].fullmatch(before):
        return True  # "When you spend 1-barter on a feast": posting the move pays for it
    if has(before, "in a condition", "denied"):
        return False
    if PATTERNS["opening condition"].fullmatch(before) and has(before, "condition goes on") and ", " in after:
        return False  # "When you fall and take 2-harm, …"
    # In a move that gives hold, "spend 1 hold" is no effect: the `spend hold` command does that.
    return not (phrase.effect.name == HOLD and has(move_text, "gives hold"))


def _mention(phrase: Phrase, doer: Subject | None, sentence: str, masked: str, move_text: str) -> Mention:
    before, words, after = sentence[: phrase.start], sentence[phrase.start : phrase.end], masked[phrase.end :]
    after = PATTERNS["harmless aside"].sub("", after)
    if words.count("(") > words.count(")"):
        after = after.removeprefix(")")
    if doer == "self" and PATTERNS["so do they"].match(after):
        doer = "both"
    stop = PATTERNS["clause break"].search(after)
    rest, later = (after[: stop.start()], after[stop.start() :]) if stop else (after, "")
    causes_more = phrase.effect.on == "inflict" and phrase.effect.amount > 0 and words.startswith("cause")
    if causes_more and has(move_text, "tends someone"):  # a botched treatment that "causes +1 harm" hurts the patient
        phrase = replace(phrase, effect=replace(phrase.effect, on="harm"), flags=phrase.flags | {"victim"})
    # "Your blows do 2-harm" and "a vest (gives you 1-armor)" describe a weapon or gear, and affect nobody now.
    of_gear = has(before, "your blows", "unarmed") if phrase.effect.on in AT_ONCE else has(before, "in brackets")
    whom = None if of_gear else subjects.recipient(phrase, doer, before, move_text)
    return Mention(
        phrase,
        effects=tuple(replace(phrase.effect, to=to) for to in _RECIPIENTS[whom] if phrase.effect.on in kinds_for(to)),
        sentence=sentence,
        words=words,
        before=PATTERNS["connective"].sub("", PATTERNS["subject"].sub("", masked[: phrase.start]).replace(MASK, "")),
        rest=rest.replace(MASK, "").strip(" .!]").rstrip("-"),
        after=later.replace(MASK, ""),
        optional=has(before, "you may", "may"),
    )
