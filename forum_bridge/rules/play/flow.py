"""Taking an open move through its stages: picks, the enemy's numbers, approval, landing (applying it) and follow-up."""

from dataclasses import replace

from forum_bridge.rules.harm import dealing, effects
from forum_bridge.rules.model import events as e
from forum_bridge.rules.model import remarks as r
from forum_bridge.rules.model.state import Blow, Entry, Game, Npc, Pick, Question, Side
from forum_bridge.rules.play import bookkeeping, offers, outcome, picks, preview, rolling, single_combat
from forum_bridge.rules.turn import Turn


def advance(turn: Turn, entry: Entry, announce: bool = False) -> None:
    """Take a move as far as it can go, and ask for whatever it still needs. If nothing has changed, nothing is emitted.

    With `announce`, the picks so far are posted if the move has to wait.
    """
    turn.enter(entry.number, entry.title)
    if entry.landed:
        _follow_up(turn, entry)
    elif entry.outcome is None:
        entry = _with_current_picks(turn, entry)
        if entry.is_conflict and picks.all_in(turn.game, entry):
            entry = replace(entry, sides=tuple(replace(side, final=True) for side in entry.sides))
        wanted = [question for side in entry.sides for question in _needs(turn, entry, side)]
        entry = _with_known_names(turn, entry)
        if wanted:
            _wait(turn, entry, wanted, announce)
        else:
            _finish(turn, replace(entry, outcome=outcome.work_out(turn.game, entry)), announce)


def land(turn: Turn, entry: Entry) -> None:
    """Apply a move's outcome, and open any offer or question that follows from it."""
    assert entry.outcome is not None
    turn.ask_only(entry.number, [])
    entry = outcome.land(turn, entry, entry.outcome)
    side = entry.sides[0]
    offers.make(turn, entry)
    if side.band.say:
        speaker = {"self": side.character, "enemy": side.enemy, "mc": None}[side.band.say]
        save(turn, entry)
        turn.ask_only(entry.number, [Question(entry.number, "say", speaker)])
    _follow_up(turn, entry)


def save(turn: Turn, entry: Entry) -> None:
    if turn.game.entries.get(entry.number) != entry:
        turn.record(e.EntrySaved(entry))
    if not entry.landed:
        effects.set_aside(turn, entry.number, effects.claimed(entry) | _reserved(turn.game, entry))


def close(turn: Turn, number: int) -> None:
    if number in turn.game.entries:
        turn.ask_only(number, [])
        effects.set_aside(turn, number, ())
        turn.record(e.EntryClosed(number))


def propose(turn: Turn, entry: Entry) -> None:
    """Show the MC the calculated result, and ask for approval."""
    assert entry.outcome is not None
    save(turn, entry)
    turn.ask_only(entry.number, [])
    for judge in turn.game.judges(entry):
        for fact in preview.for_judge(turn.game, judge, [entry])[entry.number]:
            turn.confide((judge,), fact)
    turn.ask(Question(entry.number, "approval"))


def _reserved(game: Game, entry: Entry) -> set[int]:
    """The ids of every effect that a conflict might use.

    Which it really uses is secret: that depends on the rolls, and on whether and how the target has answered. If only
    those were reserved, another move could reveal the secret by using one of the rest.
    """
    if not entry.is_conflict:
        return set()
    before_result, for_blows = [], []
    for side in entry.sides:
        for enemy in entry.may_strike(side) or [""]:
            before_result += effects.applying(game, side.character, "picks", enemy, entry.number, side)
            if entry.is_drawn_in(side):
                before_result += effects.applying(game, side.character, "roll", enemy, entry.number, side)
            if entry.outcome and entry.is_crowded:
                for_blows += effects.applying(game, side.character, "inflict", enemy, entry.number, side)
                for_blows += effects.applying(game, enemy, "suffer", side.character, entry.number, entry.side(enemy))
    kept = [effect for effect in before_result if entry.outcome is None or effect.aside == entry.number]
    return {effect.id for effect in (*kept, *for_blows)}


def _with_current_picks(turn: Turn, entry: Entry) -> Entry:
    """Bring each side up to date with the game: a new +1choice, its healing, and an NPC's preset pick."""
    sides = []
    for side in entry.sides:
        side = rolling.with_late_choices(turn.game, entry.number, rolling.with_target_kind(turn.game, side))
        side = bookkeeping.with_healing(turn.game, side)
        if side.band.enemy_picks and not side.given and not entry.is_conflict:
            enemy = dealing.numbers(turn, side.enemy) if side.move.exchange else turn.game.figure(side.enemy)
            preset_pick = enemy.picks if isinstance(enemy, Npc) else None
            if preset_pick and any(option.name == preset_pick for option in side.move.options):
                side = replace(side, given=(Pick(preset_pick),))
        sides.append(side)
    return entry if tuple(sides) == entry.sides else replace(entry, sides=tuple(sides))


def _with_known_names(turn: Turn, entry: Entry) -> Entry:
    """Respell enemies as the game now knows them: after "npc Rook: 2-harm", an earlier "vs rook" becomes Rook."""

    def known(name: str | None) -> str | None:
        return name if name is None or turn.game.figure(name) else dealing.spelling(turn.game, name) or name

    side = entry.sides[0]
    if all(known(name) == name for name in (side.enemy, *(pick.enemy for pick in side.ranking))):
        return entry
    ranking = tuple(replace(pick, enemy=known(pick.enemy)) for pick in side.ranking)
    return replace(entry, sides=(replace(side, enemy=known(side.enemy), ranking=ranking), *entry.sides[1:]))


def _needs(turn: Turn, entry: Entry, side: Side) -> list[Question]:
    """The questions that must be answered before this side's result can be worked out."""
    game, number, sealed, options = turn.game, entry.number, entry.is_conflict, side.move.options
    if sealed and side.roll is None:
        return [Question(number, "invite", side.character, options, sealed=True)]
    wanted = []
    have = tuple(pick.option for pick in picks.taken(game, side))
    if count := picks.allowed(game, side) - len(have):
        wanted.append(Question(number, "picks", side.character, options, count=count, have=have, sealed=sealed))
    owed = picks.owed(entry, side)
    given = tuple(pick.option for pick in side.given)
    # Asking the enemy to pick reveals that this side missed, so it waits until every side's own picks are final.
    if owed > 0 and side.band.enemy_picks and (not sealed or picks.all_in(game, entry)):
        wanted.append(Question(number, "given", side.enemy, options, count=owed, have=given, sealed=sealed))
    elif owed > 0 and side.band.mc_picks and not count:
        wanted.append(Question(number, "given", None, options, count=owed, have=have + side.band.takes + given))
    parts = picks.parts(game, side)
    targets = [side.enemy] if side.move.exchange else []
    targets += [name for name, _ in outcome.shots(side, parts)] + bookkeeping.victims(parts)
    if not (wanted or side.enemy) and outcome.needs_enemy_name(side, parts):
        targets.append(None)
    strangers = [name for name in dict.fromkeys(targets) if dealing.numbers(turn, name) is None]
    return wanted + [Question(number, "enemy", name) for name in strangers]


def _announce(turn: Turn, entry: Entry) -> None:
    for fact in outcome.rolls_and_picks(turn.game, entry):
        turn.publish(fact)


def _wait(turn: Turn, entry: Entry, wanted: list[Question], announce: bool) -> None:
    save(turn, entry)
    if announce and not entry.is_conflict:
        _announce(turn, entry)
        if strangers := [q.character for q in wanted if q.kind == "enemy"]:
            turn.publish(r.NumbersAsked(tuple(strangers)))
    turn.ask_only(entry.number, wanted)


def needs_approval(game: Game, entry: Entry, blows: tuple[Blow, ...]) -> bool:
    mode = game.settings.approval
    if mode == "all" and any(blow.amount for blow in blows):
        return True
    unconsented = not entry.from_offer and any(_between_pcs(game, blow) for blow in blows)
    return mode != "off" and (entry.is_conflict or unconsented or entry.sides[0].heals > 0)


def _between_pcs(game: Game, blow: Blow) -> bool:
    """A PC's gang counts as that PC."""

    def pc(name: str | None) -> str | None:
        figure = game.figure(name)
        return figure.leader if isinstance(figure, Npc) else figure.name if figure else None

    source, target = pc(blow.source), pc(blow.target)
    return bool(source and target and source != target and (blow.amount or blow.weapon.stun))


def _finish(turn: Turn, entry: Entry, announce: bool) -> None:
    assert entry.outcome is not None
    if not (needs_approval(turn.game, entry, entry.outcome.blows) and turn.game.judges(entry)):
        land(turn, entry)
        return
    if announce and not entry.is_conflict:
        _announce(turn, entry)
        turn.publish(r.OfGame("healing held" if entry.sides[0].heals else "harm held"))
    propose(turn, entry)


def _follow_up(turn: Turn, entry: Entry) -> None:
    """Close a landed entry, unless it still waits for a "say where" or for single combat's endings."""
    if entry.sides[0].move.flow == "single combat":
        if wanted := single_combat.questions(turn, entry):
            save(turn, entry)
            turn.ask_only(entry.number, wanted)
            return
    elif any(question.kind == "say" for question in turn.questions(entry.number)):
        return
    close(turn, entry.number)
