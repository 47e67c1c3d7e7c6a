"""Reading conditions: "give Ash -2 ongoing on stand firm, lash out (afraid)", and "clear Ash: afraid"."""

import re
from collections.abc import Iterator, Mapping

from forum_bridge.commands.language.values import checked_name
from forum_bridge.commands.language.vocabulary import Vocabulary
from forum_bridge.commands.language.words import Lead, Words
from forum_bridge.rules.model import commands as c
from forum_bridge.rules.model import names
from forum_bridge.rules.model.refusal import Refusal
from forum_bridge.rules.rulebook import own
from forum_bridge.rules.rulebook.schema import move_name

_GIFT = re.compile(r"(?i)\b(?:gives?|grant|takes|gets)\b[^;]{0,80}?[-+]\d")
_ON_MOVES = re.compile(r"(?i)\b(?:on|to|for|when|whenever) (?:(?:rolls? (?:to|for|of)|you|they|he|she|all) )?")
_BRACKETS = re.compile(r"\([^()]*\)")


def split(text: str, vocabulary: Vocabulary) -> tuple[str, tuple[str, ...]] | None:
    """A gift without the moves that it is on, which would otherwise be read as being made, and those moves."""
    if not (vocabulary.by_mc and (gift := _GIFT.search(text))):
        return None
    moves = own.of_characters(vocabulary.rulebook, vocabulary.game.moves, *vocabulary.pcs).moves.values()
    forms = {form: move.name for move in moves for form in (move.name, *move.aliases)}
    blanked = _BRACKETS.sub(lambda found: "(" * len(found[0]), text)
    for start in _ON_MOVES.finditer(blanked, gift.end()):
        end = start.end() + len(re.split(r"[(;]", blanked[start.end() :])[0])
        typed = list(_names(text[start.end() : end], forms))
        if not any(name in forms for name in typed):
            continue
        if unknown := next((name for name in typed if name not in forms), None):
            guess = names.near(unknown, forms)
            line = re.sub(f"(?i){re.escape(unknown)}", guess, text) if guess else None
            raise Refusal(f"I know no move called “{unknown}”.", line)
        lasts = "" if re.search(r"(?i)ongoing|forward", blanked) else " ongoing"
        return f"{text[: start.start()].rstrip()}{lasts} {text[end:]}", tuple(
            dict.fromkeys(map(forms.__getitem__, typed))
        )
    return None


def _names(text: str, forms: Mapping[str, str]) -> Iterator[str]:
    """Each name in a list. "cut and run and hide" is two, if "cut and run" is a move."""
    for piece in re.sub(r"(?i) (?:rolls?|moves?)\W*$", "", text).split(","):
        said = move_name(piece).split()
        while said := said[1:] if said[:1] in (["and"], ["or"]) else said:
            ends = [at for at, word in enumerate([*said, "and"]) if word in ("and", "or") and at]
            end = next((end for end in reversed(ends) if " ".join(said[:end]) in forms), ends[0])
            yield " ".join(said[:end])
            said = said[end:]


def clear(words: Words, lead: Lead) -> c.Command | None:
    """ "clear Ash: afraid", "clear Ash's afraid" and "remove afraid from Ash". None if no one effect is named."""
    whole = words.fork(words.at).rest()
    words.skip()
    if (name := words.take_known(expected=True)) and words.name_goes_on():
        return None
    name = name or words.owner()
    if name:
        what = re.sub(r"(?i)^(?:of|condition:?) | condition$", "", words.rest()).strip(" .()")
    elif found := re.fullmatch(r"(?i)(?:condition:? )?(.+?)(?: condition)? (?:from|on|for) @?(.+?)\.?", whole):
        what, name = found.groups()
    else:
        return None
    carried = any(names.same(effect.reason, what) for effect in words.vocabulary.game.effects.values())
    says_clear = words.lower[lead.start].startswith("clear") and not re.match(r"(?i)(?:all|every\w*|please)\b", what)
    return (
        c.Clear(name, checked_name(what))
        if what and words.vocabulary.character(name) and (carried or says_clear)
        else None
    )
