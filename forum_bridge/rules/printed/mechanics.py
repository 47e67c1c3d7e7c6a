"""What one sentence of a printed move does: who chooses how many, the hold that it gives, and what it applies."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any, Literal

from forum_bridge.rules.printed.patterns import NUMBERS, PATTERNS

EVERY = 99  # as a count: however many options there are


@dataclass(frozen=True, slots=True)
class Count:
    key: Literal["picks", "mc_picks", "enemy_picks", "hold"]
    number: int
    more: bool = False  # on top of what a hit gives
    asks: bool = False
    needs_list: bool = False  # it makes no sense without one, as "choose 2" does and "ask 2 questions" does not


@dataclass(frozen=True, slots=True)
class Applied:
    kind: str
    keys: dict[str, Any]  # of an effect if it has `on`, and otherwise of the band or option


def choices(sentence: str, leads_to_list: bool, after_a_choice: bool) -> list[Count]:
    """`after_a_choice` lets a bare number count: "On a 10+, choose 2. On a 7–9, just 1." """
    if after_a_choice and (bare := PATTERNS["bare count"].fullmatch(sentence)):
        return [Count("picks", _number(bare["n"]))]
    counts = []
    for clause, yours in _clauses_before_a_condition(sentence):
        found = PATTERNS["choose"].match(clause)
        if (yours or sentence.startswith(clause)) and PATTERNS["every option"].match(clause):
            counts.append(Count("picks", EVERY))
        elif found and (yours or found.start("verb")):
            counts += _chosen(found, introduces=leads_to_list and sentence.endswith(f"{clause}:"))
    return counts


def _chosen(found: re.Match[str], introduces: bool) -> Iterator[Count]:
    """ "Choose 1" is from the list. "Choose one ally" is not, unless the list comes straight after it."""
    rest = found["rest"]
    of_list = PATTERNS["of the list"].match(rest) if found.end("verb") + 1 < found.start("rest") else None
    more = bool(found["another"] or PATTERNS["more"].match(rest))
    if PATTERNS["varies"].match(rest) or (more and PATTERNS["optional"].search(found[0])):
        return
    if of_list or introduces:
        yield Count(
            "mc_picks" if found["mc"] else "enemy_picks" if found["target"] else "picks",
            EVERY if found["every"] else _number(found["n"] or "1"),
            more=more,
            asks=found["verb"].lower() == "ask",
            needs_list=bool(of_list and (of_list["surely"] or (found["n"] and not rest.strip(" .:")))),
        )


def hold(sentence: str, after_hold: bool) -> Count | None:
    if after_hold and (bare := PATTERNS["bare count"].fullmatch(sentence)):
        return Count("hold", _number(bare["n"]))
    for clause, yours in _clauses_before_a_condition(sentence):
        if yours and (found := PATTERNS["hold"].match(clause)):
            if PATTERNS["varies"].match(found["rest"]):
                return None
            more = found["plus"] or found["add"] or found["more"] or PATTERNS["more"].match(found["rest"])
            return Count("hold", _number(found["n"] or found["m"]), more=bool(more))
    return None


def applied(sentence: str) -> list[Applied]:
    """What a sentence surely does to the roller."""
    if PATTERNS["condition"].search(sentence) or PATTERNS["doubt"].search(sentence):
        return []
    return [each for clause, yours in _clauses(sentence) if yours for each in _applied(clause.rstrip(" .!,;"))]


def _applied(clause: str) -> Iterator[Applied]:
    if found := PATTERNS["forward"].fullmatch(clause):
        lasts = {"lasts": "ongoing"} if found["lasts"].lower() == "ongoing" else {}
        yield Applied(found["lasts"].lower(), {"on": "roll", "amount": _number(found["n"]), **lasts})
    for on in ("inflict", "suffer"):
        if found := PATTERNS[on].fullmatch(clause):
            yield Applied(on, {"on": on, "amount": _number(found["n"])})
    if found := PATTERNS["harm"].fullmatch(clause):
        yield Applied("harm", {"hurt": _number(found["n"]), **({"ap": True} if found["ap"] else {})})
    if found := PATTERNS["heal"].fullmatch(clause):
        yield Applied("heal", {"heal": _number(found["n"])})
    if found := PATTERNS["xp"].fullmatch(clause):
        yield Applied("xp", {"mark": ["xp"] * _number(found["n"] or "1")})


def _clauses(sentence: str) -> Iterator[tuple[str, bool]]:
    """Each clause, and whether it is about the roller. In "they flee and take 2-harm", neither is."""
    yours = False
    sentence = PATTERNS["aside"].sub("", sentence).lstrip(".… ")
    sentence = re.sub(r"(?i)^(?:and|but|also|then),? ", "", sentence)
    start, joint = 0, ";"
    for end in [*PATTERNS["clause break"].finditer(sentence), None]:
        clause = sentence[start : end.start() if end else None]
        order = PATTERNS["about you"].match(clause)
        # After "and", a bare verb belongs to whoever the clause before was about.
        if order and (clause[:3].lower() == "you" or joint.strip(", ") not in ("and", "", "then", "and then")):
            yours = True
        elif PATTERNS["about another"].match(clause):
            yours = False
        yield clause, yours
        if PATTERNS["about another"].search(clause):
            yours = False
        if end:
            start, joint = end.end(), end[0]


def _clauses_before_a_condition(sentence: str) -> Iterator[tuple[str, bool]]:
    """Counts are read more freely than effects: "it works, and choose 1" is an order, as no verb follows "it"."""
    plural = False
    for clause, yours in _clauses(sentence):
        if PATTERNS["condition"].match(clause) or re.search(r"(?i)\b(?:if|unless)\b", clause):
            return
        yield clause.rstrip(":"), yours or (not plural and bool(PATTERNS["about you"].match(clause)))
        plural = bool(re.match(r"(?i)they\b", clause))


def _number(text: str) -> int:
    return NUMBERS.get(text.lower()) or int(re.sub(r"[^\d+]+", "-", text.replace(" ", "")))
