"""Reading the commands that make a game its own: its stats and rules, and dropping a move."""

import re

from forum_bridge.commands.language import english
from forum_bridge.commands.language.values import checked_name, number
from forum_bridge.commands.language.vocabulary import Vocabulary
from forum_bridge.commands.language.words import Lead, Words
from forum_bridge.rules.model import commands as c
from forum_bridge.rules.model import names
from forum_bridge.rules.model.refusal import Refusal

_TO = r"\s*(?:to\b|at\b|are\b|is\b|[:=,])?\s*"
_BUILT_IN = r"(?:all )?(?:the )?(?:built[ -]?in|default|standard|basic) moves"
_OWN = r"(?:only )?(?:our |my )?(?:own|ours|custom|pasted)"
_XP = rf"(?:xp|experience){_TO}"
# Each rule, with the whole commands that set it.
_WORDINGS = {
    c.SetRule("moves", "own"): (
        rf"(?:set|use) moves{_TO}{_OWN}(?: only)?|(?:set|use) {_OWN} moves(?: only)?"
        rf"|(?:hide|disable|turn off) {_BUILT_IN}|(?:set|turn) {_BUILT_IN} off"
    ),
    c.SetRule("moves", "all"): (
        rf"(?:set|use) moves{_TO}(?:all|built[ -]?in|default|standard)"
        rf"|(?:use|enable|turn on) {_BUILT_IN}|(?:set|turn) {_BUILT_IN} on"
    ),
    c.SetRule("xp", "on miss"): rf"(?:set|use|turn on|enable) {_XP}(?:on |for )?(?:a |every )?(?:miss|fail|6-)\w*",
    c.SetRule("xp", "on highlights"): rf"(?:set|use) {_XP}(?:on |for |from )?highlight\w*",
    c.SetRule("xp", "off"): rf"(?:set|turn) {_XP}(?:off|none|manual)|(?:turn off|disable) {_XP}",
    c.SetRule("harm", "off"): rf"(?:set|turn|switch) harm{_TO}(?:off|none)|(?:turn off|switch off|disable|hide) harm",
    c.SetRule("harm", "on"): rf"(?:set|turn|switch) harm{_TO}(?:back )?on|(?:turn on|switch on|enable) harm",
}
_NO_STATS = english.CLAUSE_WORDS | {"xp", "ap", "hold", "gang", "forward", "ongoing", "choice", "roll", "to"}


def rule(words: Words, lead: Lead) -> c.Command | None:
    said = words.text[words.spans[lead.start][0] :].lower().strip(" .!").replace(" the ", " ")
    return next((command for command, wording in _WORDINGS.items() if re.fullmatch(wording, said)), None)


def stats(words: Words, _: Lead) -> c.Command | None:
    words.take("to", "as", "are")
    rest = words.rest().lstrip("= ")
    if any(char.isdigit() for char in rest):
        return None  # "set stats: cool +1" is a sheet
    found = [word for word in re.findall(r"[^\s,;/&.•]+", rest.lower()) if word != "and"]
    if not found:
        raise Refusal("Name the game's stats.", c.SetRule("stats", "nerve, wits, heart"), example=True)
    if taken := next((word for word in found if word in _NO_STATS), None):
        raise Refusal(f"“{taken}” can't be a stat: commands give it another meaning.")
    return c.SetRule("stats", ", ".join(found))


def improvement(words: Words, _: Lead) -> c.Command:
    found = re.fullmatch(r"(?i)(?:(?:costs?|at|to|every|after|=)\s*)*(\d+) ?(?:xp|experience)?\W*", words.rest())
    if not found:
        raise Refusal("Say how much xp an improvement costs.", c.SetRule("improve at", "5"), example=True)
    return c.SetRule("improve at", str(number(found[1], "The cost", 1, source=words.text)))


def drop_move(words: Words, lead: Lead) -> c.Command:
    words.take("called", "named")
    if not (text := words.rest()):
        raise Refusal("Say which move to drop.", c.Show("moves"), example=True)
    name, owner = name_and_owner(text, words.vocabulary)
    return c.DropMove(checked_name(name), owner or lead.who)


def name_and_owner(text: str, vocabulary: Vocabulary) -> tuple[str, str | None]:
    """ "Eye for Trouble for Keeler" is Keeler's. Inside double quotes, "for" is always part of the name."""
    text = text.strip(" .")
    if found := re.fullmatch(r'(?i)(.+?)[,\s]*\(?\b(?:for|from) @?([^"()]+|"[^"]+")\)?', text):
        name, typed = names.unquoted(found[1]), found[2].strip()
        if typed.lower() in ("everyone", "all", "everybody") or (typed.lower() == "me" and not vocabulary.by_mc):
            return name, None
        if (owner := vocabulary.character(typed)) in vocabulary.pcs:
            return name, owner
        if len(typed) > 3 and (guess := names.near(typed, vocabulary.pcs)):
            raise Refusal(
                f"I don't know “{typed}”. Did you mean {guess}? If it is part of the name, put that in double quotes."
            )
    return names.unquoted(text), None
