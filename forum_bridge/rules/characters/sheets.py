"""Creating and editing PCs' sheets, and the MC's NPCs."""

from contextlib import suppress
from dataclasses import replace

from forum_bridge.rules import limits, unmet
from forum_bridge.rules.characters import cast, gear, own_moves
from forum_bridge.rules.harm import hx, recalculation, untenable
from forum_bridge.rules.harm.dealing import GANG, NO_HARM
from forum_bridge.rules.model import events as e
from forum_bridge.rules.model import names, renaming
from forum_bridge.rules.model import remarks as r
from forum_bridge.rules.model.commands import ChangeSheet, HandOver, Join, Numbers, SheetLines, ShiftHx, WriteNpc
from forum_bridge.rules.model.options import find, option_named
from forum_bridge.rules.model.refusal import Refusal
from forum_bridge.rules.model.state import Known, Npc, Sheet, Weapon
from forum_bridge.rules.turn import Turn

_RESERVED = ("last", "all", "mc", "the mc", "gang", "everyone", "everybody")


def new_name(turn: Turn, typed: str) -> str:
    """Check a name that a PC is about to take."""
    name = names.unquoted(typed)
    if not names.key(name) or names.key(name) in _RESERVED or name.isdigit() or names.key(name).endswith("'s gang"):
        cause = f"“{name}” can't be a name: commands give it another meaning."
        raise Refusal(cause, swap=(typed, cast.unused_name(turn.game, "Newcomer")), example=True)
    _free_if_secret(turn, name)
    return name


def _free_if_secret(turn: Turn, name: str) -> None:
    """If a player takes an unmet NPC's name, rename the NPC. A refusal would reveal that the NPC exists."""
    game = turn.game
    if not turn.by_mc and (secret := names.exact(name, [*unmet.secret_npcs(game), *game.secret_names])):
        npc = game.secret_names.get(secret) or cast.unused_name(game, f"Other {secret[:50]}", game.mcs[0])
        turn.confide(game.mcs, e.SecretNameTaken(secret, npc, game.last_entry, game.last_change))


def join(turn: Turn, command: Join) -> None:
    game, name = turn.game, new_name(turn, command.name)
    if command.account and not turn.by_mc:
        raise Refusal("Only the MC can join for someone else.", replace(command, account=None), example=True)
    limits.check_join(turn)
    if taken := names.exact(name, [*game.sheets, *game.npcs, *game.former_names, *game.secret_names]):
        own = taken in game.sheets and game.sheets[taken].account == turn.author and game.sheets[taken].in_play
        renamed = replace(command, name=cast.unused_name(game, name[:55], turn.author))
        line = ChangeSheet(command.lines, taken) if own else renamed
        hint = " To change the sheet, use “sheet”." if own else ""
        raise Refusal(f"{game.name} already has a {taken}.{hint}", None if command.lines.notes else line, example=True)
    stats = turn.context.rulebook.stats
    if absent := [stat for stat in stats if stat not in command.lines.stats]:
        cause = f"Every stat is needed, and I see no {names.listed(absent, 'or')}."
        if command.lines.notes:
            raise Refusal(f"{cause} Add a line like “{absent[0]} +1”, from −3 to +3, and send the sheet again.")
        whole = replace(command.lines, stats={stat: command.lines.stats.get(stat, 0) for stat in stats})
        raise Refusal(cause, replace(command, lines=whole), example=True)
    player = cast.person(turn, command.account) if command.account else turn.context.author
    if game.accounts.get(player.id) != player.name:
        turn.record(e.AccountNamed(player.id, player.name))
    most = game.settings.start_harm
    sheet = _edited(turn, Sheet(name, account=player.id, stats={}, harm_left=most, harm_max=most), command)
    turn.publish(e.SheetWritten(sheet, joined=True))
    _write_gang(turn, sheet, command.lines)
    untenable.settle(turn, name)
    _take_pasted_moves(turn, name, command)


def _take_pasted_moves(turn: Turn, name: str, command: Join) -> None:
    """Add the moves on a pasted sheet. This asks for confirmation, so it must come after every other check."""
    if (paste := command.paste) is None:
        return
    moves = own_moves.on_a_sheet(turn, name, {label: command.lines.notes[label] for label in paste.moves})
    standing = [own_moves.preview(turn, each) for each in moves if each.move.standing]
    if (paste.unsure or standing) and not turn.context.confirmed:
        raise Refusal("\n".join((paste.question, *standing)), command, *paste.others)
    for move in moves:
        with suppress(Refusal):  # a move past the limit is still kept on the sheet as text
            own_moves.keep(turn, name, move)


def change(turn: Turn, command: ChangeSheet) -> bool:
    """Edit a sheet. Returns False if nothing changed."""
    old = cast.speaker(turn, command.who, command, mc_may=True)
    sheet = _edited(turn, old, command)
    if old.status == "untenable" and sheet.harm_left and not turn.by_mc:
        raise Refusal(f"{old.name}'s life is untenable: pick what happens, or wait for the MC's “heal”.")
    turn.record(e.SheetWritten(replace(sheet, harm_left=min(old.harm_left, sheet.harm_max))))
    if recalculation.reads_differently(old, sheet):
        turn.publish(r.SheetChanged(old, sheet, by_mc=old.account != turn.author))
    lost = old.harm_left - sheet.harm_left
    harmed = e.Harmed(sheet.name, change=lost, now=sheet.harm_left, most=sheet.harm_max, cause="sheet")
    if sheet.harm_max != old.harm_max:
        turn.publish(replace(harmed, most_was=old.harm_max))
    elif lost:
        turn.publish(harmed)
    elif (command.lines.harm_left, command.lines.harm_taken) != (None, None):
        turn.record(harmed)  # so that the typed Harm stays, even if an earlier blow is undone
    _write_gang(turn, old, command.lines)
    changed = sheet != old or bool(command.lines.gang or command.lines.drops)
    if not changed:
        turn.acknowledge(r.OfCharacter("sheet unchanged", sheet.name))
    untenable.settle(turn, sheet.name)
    return changed


def hand_over(turn: Turn, command: HandOver) -> None:
    giver, taker = cast.speaker(turn, command.who, command, mc_may=True), cast.pc(turn.game, command.other)
    without = gear.edited(giver, SheetLines(), [command.thing])
    things = SheetLines(
        weapons=tuple(each for each in giver.weapons if each not in without.weapons),
        gear=tuple(each for each in giver.gear if each not in without.gear),
    )
    if not (things.weapons or things.gear):
        raise Refusal(f"Only a weapon or other gear can be handed over, and “{command.thing}” is neither.")
    name = (things.weapons or things.gear)[0].name
    if names.exact(name, gear.droppable(taker)):
        raise Refusal(f"{taker.name}'s sheet has {name} already, and no sheet holds two things of one name.")
    with_it = gear.edited(taker, things, [])
    limits.check_sheet(taker, with_it)
    for old, new in ((giver, without), (taker, with_it)):
        turn.record(e.SheetWritten(new))
        turn.publish(r.SheetChanged(old, new))


def shift_hx(turn: Turn, command: ShiftHx) -> None:
    sheet = cast.speaker(turn, command.who, command, mc_may=True)
    hx.shift(turn, sheet.name, cast.pc_other_than(turn.game, sheet, command.other).name, command.amount, "hand")


def _edited(turn: Turn, sheet: Sheet, command: Join | ChangeSheet) -> Sheet:
    lines = command.lines
    all_hx = dict(sheet.hx)
    for typed, amount in lines.hx.items():
        # The other PC may not have joined yet, so a name that fits no one is kept as typed.
        other = names.find(renaming.today(turn.game, typed), turn.game.sheets) or names.unquoted(typed)
        all_hx[names.exact(other, all_hx) or other] = amount
    left, most = _harm(turn, sheet, command)
    counts = sheet.counters | {names.exact(name, sheet.counters) or name: n for name, n in lines.counters.items()}
    edited = replace(
        gear.edited(sheet, lines, [typed for typed in lines.drops if not _drops_gang(turn, sheet, typed)]),
        stats=dict.fromkeys(turn.context.rulebook.stats, 0) | sheet.stats | lines.stats,
        harm_left=left,
        harm_max=most,
        size=sheet.size if lines.size is None else lines.size,
        hx=all_hx,
        playbook=lines.playbook or sheet.playbook,
        swaps={**sheet.swaps, **lines.swaps},
        counters={name: count for name, count in counts.items() if count},
    )
    limits.check_sheet(sheet, edited)
    if lines.highlights is None or set(lines.highlights) == set(sheet.highlights):
        return edited
    # Of two highlights, the first is a player's and the second the MC's. A single one belongs to whoever wrote it.
    from_mc = len(lines.highlights) == 1 and sheet.account != turn.author
    return replace(edited, highlights=lines.highlights, highlighted_by={"mc": lines.highlights[0]} if from_mc else {})


def _harm(turn: Turn, sheet: Sheet, command: Join | ChangeSheet) -> tuple[int, int]:
    """The Harm left, and its maximum."""
    lines = command.lines
    most = lines.harm_max or sheet.harm_max
    given = lines.harm_left if lines.harm_taken is None else lines.harm_taken
    if given is None:
        return min(most, sheet.harm_left), most
    if not turn.context.rulebook.game.harm:
        raise Refusal(NO_HARM, replace(command, lines=replace(lines, harm_max=None, harm_left=None, harm_taken=None)))
    if given > most:
        both = replace(command, lines=replace(lines, harm_max=given))
        cause = f"Harm {given} is more than the maximum of {most}. To raise that too, give both."
        raise Refusal(cause, both, example=True)
    return given if lines.harm_taken is None else most - given, most


def _drops_gang(turn: Turn, sheet: Sheet, typed: str) -> bool:
    is_gang = names.key(typed).split(" ")[-1] == GANG and not names.exact(typed, gear.droppable(sheet))
    return is_gang and cast.weapon(turn.game, sheet, typed) == GANG


def _write_gang(turn: Turn, sheet: Sheet, lines: SheetLines) -> None:
    old = turn.game.npcs.get(sheet.gang)
    if lines.gang:
        gang = _with_numbers(
            old if old and old.leader else Npc(sheet.gang, weapon=Weapon("", 2), armor=1, size=1), lines.gang
        )
        gang = replace(gang, harm_taken=old.harm_taken if old else 0)
        gang = replace(gang, leader=sheet.name, known=Known(gang.weapon, gang.armor, gang.size))
        turn.record(e.NpcWritten(gang))
        turn.publish(r.NpcConfirmed("gang", gang))
    elif old and any(_drops_gang(turn, sheet, typed) for typed in lines.drops):
        turn.publish(e.StatusSet(old.name, old.status, "out"))


def _with_numbers(old: Npc, numbers: Numbers) -> Npc:
    return replace(
        old,
        weapon=numbers.weapon or old.weapon,
        armor=old.armor if numbers.armor is None else numbers.armor,
        size=old.size if numbers.size is None else numbers.size,
        status="active",
    )


def npc_from(turn: Turn, name: str, numbers: Numbers, old: Npc | None = None) -> Npc:
    """An NPC with these numbers, and the rest from `old`. Giving both weapon and armor clears its preset answers."""
    if old is None and numbers.weapon is None:
        line = WriteNpc(name, replace(numbers, weapon=Weapon("", 2))) if name else "set default npc 2-harm, 1-armor"
        raise Refusal("An NPC needs a weapon rating, such as 2-harm. Use 0-harm for none.", line, example=True)
    old = old or Npc(name, Weapon("", 0))
    if numbers.weapon and numbers.armor is not None:
        old = replace(old, picks=None, ending=None)
    preset_pick = _preset_pick(turn, numbers.picks) if numbers.picks else old.picks
    return replace(_with_numbers(old, numbers), picks=preset_pick, ending=numbers.ending or old.ending)


def _preset_pick(turn: Turn, words: str) -> str:
    """The option that `words` name, for an NPC to pick whenever a move lets the enemy pick."""
    moves = turn.context.rulebook.moves.values()
    lists = [move.options for move in moves if any(band.enemy_picks for band in move.every_band)]
    if named := names.exact(words, (option.name for options in lists for option in options)):
        return named
    fitting = [options for options in lists if find(words, options)]
    return option_named(words, next(iter(fitting or lists), ())).name


def write_npc(turn: Turn, command: WriteNpc) -> None:
    game = turn.game
    if turn.in_thread and (whole := names.exact(command.name, game.secret_names)):
        turn.record(e.NpcMet(whole))
    command = replace(command, name=renaming.today(game, command.name))
    if pc := names.exact(command.name, game.sheets):
        raise Refusal(f"{pc} is a player's character. To change their sheet, use “sheet”.")
    old = game.npcs.get(names.exact(command.name, game.npcs) or "")
    if old is None or old.status == "out":
        limits.check_npc(turn)
    gang = names.exact(command.name, [sheet.gang for sheet in game.sheets.values()])
    # A suggested command drops markup from a quoted name, so look up and keep the spelling that the player used.
    new = gang or (cast.anyone(game, command.name, turn.by_mc) if names.is_forced(command.name) else command.name)
    npc = npc_from(turn, old.name if old else new, command.numbers, old)
    alike = None if old else names.near(npc.name, [*game.npcs, *game.sheets])
    turn.record(e.NpcWritten(replace(npc, met=npc.met or turn.in_thread)))
    turn.echo(r.NpcConfirmed("changed" if old else "new", npc, lookalike=alike))
