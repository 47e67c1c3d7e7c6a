"""Reading the counts in a sentence: who picks how many options, and how much hold the roller gets."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Literal

from forum_bridge.rules.printed.patterns import NUMBERS, PATTERNS, has
from forum_bridge.rules.printed.subjects import clauses

EVERY = 99  # as a count: however many options there are


@dataclass(frozen=True, slots=True)
class Count:
    key: Literal["picks", "mc_picks", "enemy_picks", "hold"]
    number: int
    clause: str  # the clause that gives the count
    rest: str = ""  # the end of that clause, after the number
    more: bool = False  # as in "choose 1 more": it adds to the count of a wider heading, such as "on a hit"
    asks: bool = False  # its verb is "ask"
    needs_list: bool = False  # True for "choose 2", which needs a list, and False for "ask 2 questions"

    @property
    def words(self) -> str:
        return self.clause.removesuffix(self.rest)


def choices_in(sentence: str, leads_to_list: bool, after_a_choice: bool) -> list[Count]:
    """The picks that a sentence gives. `after_a_choice` lets a bare number count, as in "On a 7–9, just 1"."""
    if after_a_choice and (bare := PATTERNS["bare count"].fullmatch(sentence)):
        return [Count("picks", _number(bare["n"]), sentence)]
    if yours_to_choose := PATTERNS["your choice"].search(sentence):
        return [Count("picks", _number(yours_to_choose["n"]), yours_to_choose[0])]
    counts = []
    for clause, yours in _clauses_before_a_condition(sentence):
        found = PATTERNS["choose"].match(clause)
        if has(clause, "no choice"):
            counts.append(Count("picks", 0, clause))
        elif (yours or sentence.startswith(clause)) and PATTERNS["every option"].match(clause):
            counts.append(Count("picks", EVERY, clause))
        elif found and (yours or found.start("verb") or sentence.endswith(f", {clause}:")):
            counts += _chosen(found, introduces=leads_to_list and sentence.endswith(f"{clause}:"))
    return counts


def _chosen(found: re.Match[str], introduces: bool) -> Iterator[Count]:
    """The count, if it is for the move's list. "Choose one ally" is not, unless it `introduces` the list."""
    rest = found["rest"]
    of_list = PATTERNS["of the list"].match(rest) if found.end("verb") + 1 < found.start("rest") else None
    more = bool(found["another"] or PATTERNS["more"].match(rest))
    if PATTERNS["varies"].match(rest) or (more and has(found[0], "optional")):
        return
    if of_list or introduces:
        yield Count(
            "mc_picks" if found["mc"] else "enemy_picks" if found["target"] else "picks",
            EVERY if found["every"] else _number(found["n"] or "1"),
            found.string,
            rest,
            more=more,
            asks=found["verb"].lower() == "ask",
            needs_list=bool(of_list and (of_list["surely"] or (found["n"] and not rest.strip(" .:")))),
        )


def hold_in(sentence: str, after_hold: bool) -> Count | None:
    """The hold that a sentence gives the roller. `after_hold` lets a bare number count, as in "on a 7–9, two"."""
    if after_hold and (bare := PATTERNS["bare count"].fullmatch(sentence)):
        return Count("hold", _number(bare["n"]), sentence)
    for clause, yours in _clauses_before_a_condition(sentence):
        if yours and (found := PATTERNS["hold"].match(clause)):
            counted = found["m"] or PATTERNS["after hold"].match(found["rest"])
            if not counted or PATTERNS["varies"].match(found["rest"]):
                return None
            more = found["plus"] or found["add"] or found["more"] or PATTERNS["more"].match(found["rest"])
            return Count("hold", _number(found["n"] or found["m"]), clause, found["rest"], more=bool(more))
        if has(clause, "you may") and f"{clause} and " in sentence:  # "you can pay up and hold 3"
            return None
    return None


def without(sentence: str, count: Count) -> str:
    """The sentence without a bare "choose 2" at its start or end, since replies state picks and hold themselves."""
    clause = count.clause.rstrip(".,;: ")
    if not PATTERNS["only a count"].fullmatch(clause):
        return sentence
    bare = re.escape(clause)
    return re.sub(rf"^{bare}(?:\W*$|,? and |[,;] (?!but))|(?:[,;:]|,? (?:and|but|then)) {bare}\W*$", "", sentence)


def _clauses_before_a_condition(sentence: str) -> Iterator[tuple[str, bool]]:
    """The clauses up to the first condition, and whether each is the roller's. "It works, and choose 1" is."""
    plural = False
    for clause, yours in clauses(sentence):
        if has(clause, "makes a count conditional") or PATTERNS["condition"].match(clause):
            return
        yield clause.rstrip(":"), yours or (not plural and bool(PATTERNS["about you"].match(clause)))
        plural = bool(re.match(r"(?i)they\b", clause))


def _number(text: str) -> int:
    return NUMBERS.get(text.lower()) or int(text)
