"""A copy of the game with only what the thread has seen. Any result computed from it can be shown to anyone."""

from dataclasses import replace

from forum_bridge.rules.model.moves import Move
from forum_bridge.rules.model.names import same
from forum_bridge.rules.model.state import Effect, Entry, Game, Npc, Outcome, Roll, Side, Weapon
from forum_bridge.rules.view import SeenNpc, View

_NO_WEAPON = Weapon("", 0)
_WITHHELD = Outcome((), {})  # an entry that has an outcome waits for the MC, so the rules leave it alone
_SEALED_MOVE = Move("a sealed conflict", "none", battle=True, exchange=True, flow="conflict")
_SEALED_ROLL = Roll((), terms=(), total=0, band=None)


def public_game(game: Game, table: View) -> Game:
    """`table` is the thread's view of `game`. Fields are copied one by one, so a new field is left out by default.

    An NPC's unseen numbers become 0, and its `known` says which were seen. The default NPC, which is the only secret
    setting, becomes all zeros too, so that a forecast against a stranger does not stop to ask for numbers.
    """
    sealed = {number: _sealed(game.entries[number]) for number in table.conflicts}
    gangs = {npc.name: npc.leader for npc in table.npcs if npc.leader}
    effects = {effect.id: replace(effect, aside=_may_be_used_by(sealed, gangs, effect)) for effect in table.effects}
    questions = {wait.question.id: wait.question for wait in table.waiting}
    return Game(
        name=table.name,
        settings=replace(game.settings, default_npc=Npc("", _NO_WEAPON)),
        mcs=tuple(mc.id for mc in table.mcs),
        accounts=table.accounts,
        threads=table.threads,
        sheets={sheet.name: sheet for sheet in table.sheets},
        npcs={npc.name: _npc(npc) for npc in table.npcs},
        effects=effects,
        entries={number: sealed.get(number) or _open(game, entry) for number, entry in game.entries.items()},
        questions=questions,
        offers={each.offer.entry: each.offer for each in table.offers},
        session=replace(game.session, answers=()),
        former_names=game.former_names,
        moves=table.moves,
        pools=table.pools,
        last_entry=game.last_entry,
        last_id=max((*effects, *questions), default=0),
    )


def narrowed(public: Game, account: str) -> Game:
    """The public game, cut down for forecasting one member's commands. Others' open moves are frozen, to save time.

    Nothing needs approval, so that a move is worked to its end.
    """
    own = {sheet.name for sheet in public.characters_of(account)}
    numbers = {question.entry for question in public.questions.values() if question.character in own}
    numbers |= {number for number, entry in public.entries.items() if any(entry.side(name) for name in own)}
    entries = {
        number: entry if number in numbers else replace(entry, outcome=_WITHHELD)
        for number, entry in public.entries.items()
        if number in numbers or not entry.landed
    }
    questions = {key: q for key, q in public.questions.items() if q.entry in numbers or q.kind == "session"}
    return replace(public, entries=entries, questions=questions, settings=replace(public.settings, approval="off"))


def _npc(seen: SeenNpc) -> Npc:
    known = seen.known
    return Npc(
        seen.name,
        weapon=known.weapon or _NO_WEAPON,
        armor=known.armor or 0,
        size=known.size,
        harm_taken=seen.harm_taken,
        leader=seen.leader,
        known=known,
        status=seen.status,
    )


def _open(game: Game, entry: Entry) -> Entry:
    """An unsealed move, without its harm that awaits approval, or the picks and endings that came in private."""
    unseen = {name for each in game.questions.values() if each.entry == entry.number for name in each.unseen}
    sides = tuple(
        replace(
            side,
            ranking=tuple(pick for pick in side.ranking if pick.option not in unseen),
            given=tuple(pick for pick in side.given if pick.option not in unseen),
        )
        for side in entry.sides
    )
    return replace(entry, sides=sides, outcome=entry.outcome and _WITHHELD, endings={})


def _sealed(entry: Entry) -> Entry:
    """A sealed conflict, reduced to who is in it and whom they named in the thread.

    Even its move can change in secret, and so can whether the first target has rolled, and whom they strike.
    """
    title = entry.title
    sides = tuple(
        Side(side.character, _SEALED_MOVE, title.who if entry.is_drawn_in(side) else side.enemy, roll=_SEALED_ROLL)
        for side in entry.sides
    )
    return Entry(
        entry.number,
        replace(title, what=_SEALED_MOVE.name),
        sides,
        outcome=_WITHHELD,
        opened_as=entry.opened_as,
        entrants=entry.entrants,
    )


def _may_be_used_by(sealed: dict[int, Entry], gangs: dict[str, str], effect: Effect) -> int | None:
    """The sealed conflict that might be using a one-use effect. To say whether it really is would give away a roll."""
    if effect.lasts != "once":
        return None
    holder, against = gangs.get(effect.holder, effect.holder), gangs.get(effect.against or "", effect.against)
    for number, entry in sealed.items():
        if (side := entry.side(holder)) and (against is None or any(same(against, n) for n in entry.others(side))):
            return number
    return None
