"""Reading a session's start and end, and the answer to "who knows you better?"."""

from forum_bridge.commands.language import roles
from forum_bridge.commands.language.values import checked_name, number
from forum_bridge.commands.language.words import Lead, Words
from forum_bridge.rules.model import commands as c
from forum_bridge.rules.model import names
from forum_bridge.rules.model.options import reading
from forum_bridge.rules.model.refusal import Refusal

_KEYS = {
    **dict.fromkeys(("nobody", "no one", "no-one", "noone", "none", "pass"), "nobody"),
    **dict.fromkeys(("less well", "less", "worse"), "less"),
    **dict.fromkeys(("knows", "know", "better", "more", "hx", "this session", "this time"), ""),
}


def _number(words: Words) -> int | None:
    typed = words.next.lstrip("#") if words.skip() else ""
    words.at += typed.isdecimal()
    roles.end(words)
    return number(typed, "A session's number", 1, 9999, words.text) if typed.isdecimal() else None


def start(words: Words, _: Lead) -> c.Command:
    return c.StartSession(_number(words))


def end(words: Words, _: Lead) -> c.Command:
    session, said = words.vocabulary.game.session, _number(words)
    ends = session.number + (session.stage == "over")
    if said not in (None, ends):
        raise Refusal(f"By my count this is session {ends}. “start session” with a number sets it.", c.EndSession())
    return c.EndSession()


def answer(words: Words, lead: Lead, after_pick: bool = False) -> c.Command | None:
    """Never in place of an answer to another question. Unless a session is ending, only a plain "pick Bish"."""
    vocabulary, rest = words.vocabulary, words.fork(words.at)
    session = vocabulary.game.session
    is_plain = after_pick and not vocabulary.open and names.exact(rest.fork(rest.at).rest(), vocabulary.pcs)
    if not (is_plain or session.stage == "ending") or (rest.entry() or lead.entry or session.entry) != session.entry:
        return None
    text = rest.fork(rest.at).rest()
    if any(reading(text.partition(" -")[0], options).options for options in vocabulary.open):
        return None
    said = roles.gather(rest, _KEYS)
    who = lead.who or next(iter(said.named("for", "as")), None)
    named = said.named("", "with", "to")
    others = [name for name in named if not (vocabulary.same(name, who) or (named[1:] and vocabulary.is_own(name)))]
    if after_pick and not (vocabulary.open or lead.who or named or said.keys) and len(said.unknown) == 1:
        others, said.unknown = [checked_name(said.unknown[0])], []  # a slip in a name, which the rules put right
    if said.unknown or said.stats or not (others or "nobody" in said.keys):
        return None
    if not after_pick and ("hx" in words.lower or "?" in words.lower):
        return None  # "+1 hx with Marie" shifts the writer's own
    verb = next((at for at, word in enumerate(words.lower) if word in ("know", "knows")), 0)
    if verb and others and (words.lower[verb - 1] == "i" or vocabulary.is_own(words.lower[verb - 1])):
        cause = "The question is who knows your character better, not whom your character knows."
        raise Refusal(cause, c.KnowsBetter(others[0], who=who), example=True)
    amounts = [each.text for each in said.amounts]
    if len(others) + ("nobody" in said.keys) > 1 or amounts not in ([], ["+1"], ["1"], ["-1"]):
        line = c.KnowsBetter(next(iter(others), None), who=who)
        raise Refusal("Pick one PC, with -1 if they know yours less well, or nobody.", line, example=True)
    lowers = bool(others) and (amounts == ["-1"] or "less" in said.keys)
    return c.KnowsBetter(next(iter(others), None), -1 if lowers else 1, who)
