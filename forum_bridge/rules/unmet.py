"""Keeping NPCs secret until the thread has met them, that is, has seen their name.

Such an NPC comes into play under the words that were typed for it. After "seize vs Rolf", the MC's "Rolf the Traitor"
is called Rolf throughout the game, so no reply or page has a name to hide. `Game.secret_names` keeps the whole name.
"""

from collections.abc import Iterable, Iterator
from dataclasses import replace

from forum_bridge.rules.model import events as e
from forum_bridge.rules.model import names
from forum_bridge.rules.model.refusal import Refusal
from forum_bridge.rules.model.state import Game, Npc, Title
from forum_bridge.rules.turn import Turn


def is_unmet(game: Game, name: str) -> bool:
    return name in game.npcs and not (game.npcs[name].met or game.npcs[name].known)


def secret_npcs(game: Game) -> list[str]:
    return [name for name in game.npcs if is_unmet(game, name)]


def called(game: Game, typed: str) -> str | None:
    """The start of an unmet NPC's name that `typed` matches, in the MC's spelling: "rolf" gives only "Rolf"."""
    match = _match(game, typed)
    return match[1] if match else None


def npc_called(game: Game, typed: str) -> Npc | None:
    match = _match(game, typed)
    return game.npcs[match[0]] if match else None


def _match(game: Game, typed: str) -> tuple[str, str] | None:
    """The one unmet NPC whose name starts with the typed words, as (whole name, matching part).

    Later words never match: typing "traitor" must not unmask Moss the traitor.
    """
    wanted = names.squashed(typed)
    fits = [
        (name, part) for name in secret_npcs(game) for part in names.beginnings(name) if names.squashed(part) == wanted
    ]
    fits = [(name, part) for name, part in fits if name == part] or fits
    return fits[0] if len(fits) == 1 else None


def shortest_name(game: Game, name: str, typed: str) -> str:
    """The name that the thread will see when the MC types part of an unmet NPC's name: "Ro" gives "Rolf".

    If that would reveal words that the MC did not type, they are asked first: "traitor" would give "Rolf the Traitor".
    """
    parts = [part for part in names.beginnings(name) if _match(game, part) == (name, part)]
    shortest = next((part for part in parts if names.squashed(typed) in names.squashed(part)), name)
    if len(names.words_of(shortest)) > len(names.words_of(typed)):
        cause = f"“{typed}” is part of {name}, whose name the players have not seen. Which name shall I use?"
        raise Refusal(cause, swap=(typed, *dict.fromkeys((shortest, *parts[:1]))))
    return shortest


def slip_for(game: Game, typed: str) -> str | None:
    """The first words of an unmet NPC's name that `typed` may be a typo for. Only the MC may be told."""
    wanted = names.squashed(typed)
    misses = [
        (edits, part)
        for name in secret_npcs(game)
        for part in names.beginnings(name)
        if (part == name or len(part) > 3) and (edits := names.slips(wanted, names.squashed(part))) is not None
    ]
    return min(misses)[1] if misses else None


def shorten(turn: Turn, name: str) -> Npc | None:
    """Find the unmet NPC whose name starts with the words in `name`, and rename the NPC to just those words."""
    if (match := _match(turn.game, name)) is None:
        return None
    whole, part = match
    if part != whole:
        turn.record(e.NpcShortened(whole, part))
    return turn.game.npcs[part]


def ruling(turn: Turn, what: str, people: Iterable[str]) -> Title:
    """The title of an MC's ruling. A private one that is only about unmet NPCs is kept from the thread."""
    secret = not turn.in_thread and all(is_unmet(turn.game, name) for name in people)
    return replace(turn.title("MC", what), secret=secret)


def meet(turn: Turn, last_entry: int) -> None:
    """Record each name that the command showed to the thread. `last_entry` is the latest entry before it ran."""
    for event in list(turn.events):
        for name in filter(None, _named_in_public(event)):
            if turn.game.figure(name) and not is_unmet(turn.game, name):
                continue
            npc = npc_called(turn.game, name)
            if npc and (npc.status != "out" or isinstance(event.fact, e.StatusSet)):
                turn.record(e.NpcMet((shorten(turn, name) or npc).name))
                continue
            if name not in turn.game.last_named:
                turn.record(e.StrangerNamed(name))
            if isinstance(event.fact, e.Titled) and event.fact.number > last_entry:
                _report_typo(turn, event.fact, name)


def _report_typo(turn: Turn, titled: e.Titled, name: str) -> None:
    if (meant := slip_for(turn.game, name)) and not names.same(meant, name):
        slip = e.SlipSuspected(titled.number, name, meant, is_enemy=name == titled.title.enemy)
        if all(event.fact != slip for event in turn.events):
            turn.enter(titled.number, titled.title)
            turn.confide(turn.game.mcs, slip)


def _named_in_public(event: e.Event) -> Iterator[str | None]:
    """The names in an event that the thread will see, and that may be an NPC's."""
    fact = event.fact
    if isinstance(fact, e.Titled) and not fact.title.secret:
        yield from (fact.title.enemy, fact.title.ally)
    if event.audience != e.PUBLIC:
        return
    match fact:
        case e.Asked(question) if question.called:
            yield from (question.called.enemy, question.called.ally)
        case e.EffectGiven(effect):
            yield from (effect.holder, effect.against, effect.ally)
        case e.Picked():
            yield from (name for pick in fact.picks for name in (pick.enemy, pick.ally))
        case e.Harmed() if fact.blow:
            yield fact.blow.source
        case e.StatusSet():
            yield fact.name
