r"""The notation for templates, as in "{figures} (take|suffer) {amount} [harm] [<ap>]".

take          the word, in any present form: takes, taking
"moves"       the word, in that form only
(a|b c)       one of these
[a|b c]       one of these, or nothing
<ap>          the phrase of that name, which is another template
{amount}      a slot: a function finds its words, and its value is captured as "amount"
{name:enemy}  the slot "name", captured as "enemy"
=ap           a flag: it matches no words, but captures "ap" to record that this alternative matched
=size:0       a flag with a value: a number, a word, or "some words" in quotes
x* x+         x repeated: any number of times, or at least once. A "+" that stands alone is the plus sign
,             any punctuation that ends a clause, such as a comma, a dash or a bracket
;             any punctuation that ends a sentence
\( \) \n      a real bracket, or a new line
"""

import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from functools import cache

from forum_bridge.grammar import inflection, tokens


@dataclass(frozen=True, slots=True)
class Word:
    text: str
    forms: frozenset[str]


@dataclass(frozen=True, slots=True)
class Slot:
    slot: str
    name: str


@dataclass(frozen=True, slots=True)
class Phrase:
    name: str


@dataclass(frozen=True, slots=True)
class Flag:
    name: str
    value: str | int = True


@dataclass(frozen=True, slots=True)
class Choice:
    alternatives: tuple[tuple["Part", ...], ...]


@dataclass(frozen=True, slots=True)
class Repeat:
    """A part that matches once or more."""

    part: "Part"


Part = Word | Slot | Phrase | Flag | Choice | Repeat

_PIECE = re.compile(
    r'(?<=[^ (\[|])(?P<repeat>[*+])(?!\d)|\\.|\{[\w:]+\}|<\w+>|=\w+:"[^"]+"|[()\[\]|]|\+[\d=]*|[^\s()\[\]|*+]+'
)
_CLOSING = {"(": ")", "[": "]"}
_KINDS_OF_PUNCTUATION = {",": tokens.BREAKS, ";": tokens.FULL_STOPS}


@cache
def parse(template: str) -> Choice:
    pieces = (f"repeat{found[0]}" if found["repeat"] else found[0] for found in _PIECE.finditer(template))
    return _choice(pieces, closing=None)


def _choice(pieces: Iterator[str], closing: str | None) -> Choice:
    """Parse alternatives up to the `closing` bracket or, if that is None, to the end of the template."""
    alternatives: list[list[Part]] = [[]]
    while (piece := next(pieces, None)) != closing:
        parts = alternatives[-1]
        if piece is None or piece in _CLOSING.values():
            raise ValueError(f"A template has {piece or 'its end'} where {closing or 'its end'} should be.")
        if piece == "|":
            alternatives.append([])
        elif piece in _CLOSING:
            parts.append(_choice(pieces, _CLOSING[piece]))
        elif piece == "repeat+":
            parts.append(Repeat(parts.pop()))
        elif piece == "repeat*":
            parts.append(Choice(((Repeat(parts.pop()),), ())))
        else:
            parts.append(_leaf(piece))
    if closing == "]":
        alternatives.append([])
    return Choice(tuple(map(tuple, alternatives)))


def _leaf(piece: str) -> Part:
    match piece[0]:
        case "{":
            slot, _, name = piece[1:-1].partition(":")
            return Slot(slot, name or slot)
        case "<":
            return Phrase(piece[1:-1])
        case "=" if len(piece) > 1:
            name, _, value = piece[1:].partition(":")
            return Flag(name, int(value) if value.isdecimal() else value.strip('"') or True)
        case '"' | "\\":
            exact = "\n" if piece == r"\n" else piece.strip('"\\')
            return Word(exact, frozenset((exact,)))
    return Word(piece, _KINDS_OF_PUNCTUATION.get(piece) or inflection.forms(piece))


def leaves(template: str, phrases: Mapping[str, str]) -> Iterator[Word | Slot | Flag]:
    """Every word, slot and flag in the template, and in the phrases that it uses."""
    waiting: list[Part] = [parse(template)]
    seen: set[str] = set()
    while waiting:
        match part := waiting.pop():
            case Choice(alternatives):
                waiting += [each for parts in alternatives for each in parts]
            case Repeat(repeated):
                waiting.append(repeated)
            case Phrase(name):
                waiting += [] if name in seen else [parse(phrases[name])]
                seen.add(name)
            case _:
                yield part
