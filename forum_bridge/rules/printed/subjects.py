"""Working out whom a phrase is about: the roller, the other person in the move, both, or a group.

None means that the sentence does not make it clear. The phrase is then left to the table.
"""

import re
from collections.abc import Iterator
from typing import Literal

from forum_bridge.rules.printed.patterns import PATTERNS, has
from forum_bridge.rules.printed.phrases import Phrase

Subject = Literal["self", "other", "both", "gang", "others", "mc"]


def subject(before: str, words: str) -> Subject | None:
    """The grammatical subject of a phrase. `words` is the phrase, and `before` is its sentence up to there."""
    singular = words.split()[0].endswith("s")  # "takes"
    lead = PATTERNS["auxiliaries"].sub("", before)
    has_a_modal = has(before[len(lead) :], "modal")
    if has(lead, "you both"):
        return "both"
    if has(lead, "the others"):
        return "others"
    if (has(lead, "you") and not singular) or has(lead, "your blows", "your body"):
        return "self"
    if has(lead, "they") or (has(lead, "the other") and (singular or has_a_modal)):
        return "other"
    if has(lead, "your gang"):
        return "gang"
    if singular and has(lead, "one person"):
        return "other"
    if PATTERNS["participle"].match(words) and lead.endswith(", "):  # "your gang digs in, gaining +1armor"
        return "gang" if PATTERNS["your gang"].match(" ".join(lead.split()[:2]) + " ") else "self"
    if PATTERNS["when … then"].match(before) and not singular:
        return "self"
    return _implied_subject(lead, words, singular)


def _implied_subject(lead: str, words: str, singular: bool) -> Subject | None:
    """The subject of a phrase that has none of its own, as in "…, and take +1". The earlier clauses decide it."""
    if has(lead, "infinitive") and not has(lead, "makes another act"):
        *_, (_, yours) = clauses(lead.rpartition("; ")[2])  # "ring the bell to take +1 forward"
        return "self" if yours else None
    if not has(lead, "clause ends"):
        # Books often leave the comma out: "When you climb take +1".
        opens = PATTERNS["opening condition"].fullmatch(lead) and not has(lead, "someone else")
        return "self" if opens and not singular else None
    *earlier, (_, yours) = clauses(lead.rpartition("; ")[2] + words)
    nobody_else = words.startswith("mark ") and not has(lead, "about another")  # "Touch them and mark xp"
    if (yours or nobody_else) and not singular:
        return "self"
    return "other" if earlier and PATTERNS["starts with they"].match(earlier[-1][0]) else None


def recipient(phrase: Phrase, doer: Subject | None, before: str, move_text: str) -> Subject | None:
    """Who gets the effect, which is not always who acts: "you inflict 2-harm", "your scars give you 1-armor"."""
    if phrase.effect.on == "hold":
        return "other" if "them" in phrase.flags and has(move_text, "a person") else "mc"
    is_a_raise = phrase.effect.on == "stat" and phrase.effect.most and not has(before, "condition")
    if phrase.effect.on == "result" or (doer is None and (phrase.effect.on == "swap" or is_a_raise)):
        return "self"  # the move's owner, whatever the book calls them: "Rockers start with +1 Soul (max +3)"
    if doer == "other" and "enemy" in phrase.flags and not has(before, "they"):
        return "self"  # "they laugh at you, take -1 forward against them"
    if "self" in phrase.flags and doer != "both":
        return "self" if doer or not has(before, "infinitive") else None
    if "other" in phrase.flags or ("theirs" in phrase.flags and doer == "self"):
        return "other" if doer or phrase.effect.on in ("hx", "set hx") else None
    if "victim" in phrase.flags:
        is_aimed = doer == "self" or (doer is None and "aimed" in phrase.flags)  # "the trap inflicts 2-harm on them"
        victim: Subject = "both" if "both" in phrase.flags else "other"
        return victim if is_aimed else None
    has_no_subject = doer is None and has(before, "clause ends")
    if phrase.effect.on == "heal" and (doer == "self" or has_no_subject) and has(move_text, "mentions others"):
        # "Heal 1" is the patient's in a move that tends someone, and the roller's in one that feeds on them.
        if has(move_text, "feeds on someone"):
            return doer
        return "other" if has(move_text, "tends someone") else None
    if doer in ("other", "both") and not (has(move_text, "a person") or has(before, "one person")):
        return None  # "they" may be a crowd, or the roller's own gang
    return doer


def clauses(sentence: str) -> Iterator[tuple[str, bool]]:
    """Each clause, and whether it is about the roller. In "they flee and take 2-harm", neither is."""
    yours = in_condition = False
    sentence = PATTERNS["aside"].sub("", sentence).lstrip(".… ")
    sentence = re.sub(r"(?i)^(?:and|but|also|then),? ", "", sentence)
    start, joint = 0, ";"  # the joint is the punctuation or the "and" before a clause
    for end in [*PATTERNS["clause break"].finditer(sentence), None]:
        clause = sentence[start : end.start() if end else None]
        about_you, about_another = PATTERNS["about you"].match(clause), PATTERNS["about another"].match(clause)
        # After "and", a bare verb belongs to whoever the clause before was about.
        starts_afresh = joint.strip(", ") not in ("and", "", "then", "and then") or (in_condition and joint == ", ")
        if about_you and (clause[:3].lower() == "you" or starts_afresh):
            yours = True
        elif about_another:
            yours = False
        is_main_clause = joint.startswith(",") and (about_you or about_another)
        in_condition = bool(PATTERNS["a qualifier"].match(clause) or (in_condition and not is_main_clause))
        yield clause, yours
        if has(clause, "about another"):  # in "you make them kneel and take 1-harm", the next clause is theirs
            yours = False
        if end:
            start, joint = end.end(), end[0]
