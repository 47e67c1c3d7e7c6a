"""Resolving the names in a command: the character who acts, other characters, weapons, and forum members."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import cycle

from forum_bridge.rules import unmet
from forum_bridge.rules.characters import gear
from forum_bridge.rules.harm.dealing import GANG
from forum_bridge.rules.model import names, renaming
from forum_bridge.rules.model.commands import Command, Join, Numbers, SheetLines
from forum_bridge.rules.model.refusal import Refusal
from forum_bridge.rules.model.state import Game, Npc, Sheet, Weapon
from forum_bridge.rules.rulebook import Rulebook
from forum_bridge.rules.turn import Person, Turn

SAMPLE_NPC = Numbers(Weapon("", 2), armor=1)


def sample_sheet(rulebook: Rulebook) -> SheetLines:
    stats = dict(zip(rulebook.stats, cycle((1, 1, 0, 1, 0))))
    return SheetLines(stats, armor=1, weapons=(Weapon("pistol", 2),)) if rulebook.game.harm else SheetLines(stats)


def person(turn: Turn, typed: str) -> Person:
    name = names.unquoted(typed).removeprefix("@")
    if found := turn.context.world.person(name):
        return found
    raise Refusal(f"I find no member called “{name}”.")


def speaker(turn: Turn, typed: str | None, command: Command, mc_may: bool = False) -> Sheet:
    """The character that the author is acting as. `typed` follows "as". With `mc_may`, an MC can act as any PC."""
    own = turn.game.characters_of(turn.author)
    if typed is not None:
        sheet = pc(turn.game, typed)
        if sheet.account != turn.author and not (mc_may and turn.by_mc):
            swap = (typed, own[0].name) if own else ()
            raise Refusal(f"{sheet.name} is not your character.", swap=swap, example=True)
        return sheet
    if len(own) == 1:
        return own[0]
    if own:
        lines = (replace(command, who=sheet.name) for sheet in own[:4])  # type: ignore[arg-type]
        raise Refusal(f"You play {names.listed(sheet.name for sheet in own)}: say which with “as”.", *lines)
    if turn.by_mc:
        raise Refusal("You have no character. Name whose it is, with “as” or, to ask for a move, with “call”.")
    raise Refusal(
        f"You have no character in {turn.game.name}. Join in the open, with your own name and numbers.",
        Join(unused_name(turn.game, "Newcomer"), sample_sheet(turn.context.rulebook)),
        example=True,
    )


def owner_of_counters(turn: Turn, typed: str | None, command: Command) -> Sheet:
    """Like `speaker`, but the MC may also name a dead or retired character, to pass on their barter."""
    if typed and turn.by_mc:
        return pc_ever(turn.game, renaming.today(turn.game, typed))
    return speaker(turn, typed, command)


def unused_name(game: Game, stem: str, account: str = "") -> str:
    """`stem`, with a number added if it is taken. NPCs unknown to `account` are ignored, so that none is revealed."""
    taken = [*game.sheets, *game.former_names, *npcs_known_to(game, account)]
    tries = (stem, *(f"{stem} {n}" for n in range(2, len(taken) + 3)))
    return next(name for name in tries if not names.exact(name, taken))


def able(sheet: Sheet) -> Sheet:
    """Returns the sheet, or refuses if its character can't make moves."""
    if sheet.status != "active":
        raise Refusal(f"{sheet.name}'s life is {sheet.status}, so they can make no move until that is settled.")
    return sheet


def npcs_known_to(game: Game, account: str) -> list[str]:
    """The names of NPCs that this person may be shown."""
    if account in game.mcs:
        return [*game.npcs, *game.secret_names]
    return [name for name in game.npcs if not unmet.is_unmet(game, name)]


def players(game: Game) -> tuple[tuple[str, str], ...]:
    """An (account name, character name) pair for each character in play."""
    playing = (sheet for sheet in game.sheets.values() if sheet.in_play)
    return tuple((game.accounts.get(sheet.account, ""), sheet.name) for sheet in playing)


def mentioned(game: Game) -> list[str]:
    """The names in open moves and in effects. Some may belong to no PC or NPC."""
    enemies = [side.enemy for entry in game.entries.values() for side in entry.sides]
    in_effects = [name for effect in game.effects.values() for name in (effect.holder, effect.against, effect.ally)]
    return [name for name in (*enemies, *in_effects) if name]


def is_new_to_the_thread(game: Game, name: str) -> bool:
    """Whether to announce a name as new. An unmet NPC counts as new, or the silence would reveal that it exists."""
    is_met = game.figure(name) is not None and not unmet.is_unmet(game, name)
    return not is_met and not any(names.same(name, other) for other in (*mentioned(game), *game.last_named))


def _played_by(game: Game, typed: str) -> str | None:
    played = [name for account, name in players(game) if names.same(account, typed)]
    if len(played) > 1:
        raise names.unclear(typed, played)
    return played[0] if played else None


def anyone(game: Game, typed: str, by_mc: bool = False) -> str:
    """The name of the PC or NPC that `typed` means, or `typed` itself if it is new. Raises Refusal if it is unclear.

    An unmet NPC's name is cut to the words that were typed. Only the MC can match it by any other part.
    """
    if typed in game.sheets or typed in game.npcs:
        return typed
    known = {names.key(name): name for name in (*mentioned(game), *game.npcs, *game.sheets)}
    typed = renaming.today(game, typed)
    if (found := known.get(names.key(typed))) or names.is_forced(typed):
        return found or names.unquoted(typed)
    seen = [name for name in known.values() if not unmet.is_unmet(game, name)]
    # Someone who is out of play, or a PC's gang, is meant only if nobody else fits.
    minor = [sheet.name for sheet in game.sheets.values() if not sheet.in_play]
    minor += [npc.name for npc in game.npcs.values() if npc.leader or npc.status == "out"]
    by_word = any(names.squashed(typed) in names.words_of(name) for name in seen)
    if not by_word and (found := unmet.called(game, typed) or _played_by(game, typed)):
        return found
    choices = [renaming.whole_name(game, name) for name in known.values()] if by_mc else seen
    if (found := names.find(typed, choices, minor)) is None:
        return _checked_new_name(game, typed, seen)
    found = renaming.today(game, found)
    return unmet.shortest_name(game, found, typed) if unmet.is_unmet(game, found) else found


def _checked_new_name(game: Game, typed: str, seen: Sequence[str]) -> str:
    """Returns a new name, or refuses it if it could be short for someone whom the thread already knows."""
    wanted = names.key(typed).removeprefix("the ")
    for name in seen:
        if len(wanted) > 1 and wanted == "".join(word[0] for word in names.words_of(name) if word):
            raise names.misspelt(typed, name)  # "DH" for Dog Head
    for _, name in players(game):
        if "'s " not in wanted and set(names.words_of(typed)) & set(names.words_of(name)):
            raise names.misspelt(typed, name)
    return typed


def present(game: Game, typed: str, by_mc: bool = False) -> str:
    """Like `anyone`, but refuses someone who is out, dead or retired. For an unmet NPC, only the MC is refused."""
    name = anyone(game, typed, by_mc)
    found = game.figure(name) or unmet.npc_called(game, name)
    if found and found.status not in ("active", "untenable") and (by_mc or not unmet.is_unmet(game, found.name)):
        back = " The MC can bring them back with “npc”." if isinstance(found, Npc) else ""
        raise Refusal(f"Out of the fight: {name}.{back}" if back else f"{name} is {found.status}.")
    return name


def figure(turn: Turn, typed: str) -> Sheet | Npc:
    """The PC or NPC that an MC's command names."""
    name = present(turn.game, typed, by_mc=True)
    if found := turn.game.figure(name) or unmet.shorten(turn, name):
        return found
    raise Refusal(f"{turn.game.name} has no character called “{names.unquoted(typed)}”.")


def pc_ever(game: Game, typed: str) -> Sheet:
    """Like `pc`, but also finds a dead or retired PC, if their whole name is typed."""
    return game.sheets.get(names.exact(typed, game.sheets) or "") or pc(game, typed)


def pc(game: Game, typed: str) -> Sheet:
    typed = renaming.today(game, typed)
    playing = [sheet.name for sheet in game.sheets.values() if sheet.in_play]
    name = names.exact(typed, [*game.sheets, *game.npcs]) or _played_by(game, typed) or names.find(typed, playing)
    if name not in game.sheets:
        cast = f" The PCs are {names.listed(playing[:20])}." if playing else ""
        raise Refusal(f"“{names.unquoted(typed)}” is not a player's character.{cast}")
    if not game.sheets[name].in_play:
        raise Refusal(f"{name} is {game.sheets[name].status}.")
    return game.sheets[name]


def pc_other_than(game: Game, sheet: Sheet, typed: str) -> Sheet:
    if (other := pc(game, typed)).name == sheet.name:
        raise Refusal(f"Name a PC other than {sheet.name}.")
    return other


def other_pcs(game: Game, character: str) -> list[str]:
    return [sheet.name for sheet in game.sheets.values() if sheet.in_play and sheet.name != character]


def some_enemy(game: Game) -> str:
    """An enemy's name for an example command. It is never an NPC that has yet to appear, since those are secret."""
    seen = (npc.name for npc in reversed(game.npcs.values()) if npc.known and not npc.leader and npc.status != "out")
    return next(seen, None) or f'"{unused_name(game, "Stranger")}"'


def weapon(game: Game, sheet: Sheet, typed: str | None) -> str | None:
    """The name of the weapon that `with` asks for, or GANG."""
    if typed is None:
        return None
    carried = [item.name for item in sheet.weapons]
    wanted = gear.without_article(typed, carried)
    if wanted in (GANG, names.key(sheet.gang)):
        if sheet.gang not in game.npcs or game.npcs[sheet.gang].status == "out":
            raise Refusal(f"{sheet.name} has no gang in the fight.", "sheet: gang 2-harm 1-armor small", example=True)
        return GANG
    if wanted in ("unarmed", "fists", "bare hands") and not names.exact(wanted, carried):
        return "unarmed"
    cause = f"Which weapon is “{typed}”? {sheet.name}'s sheet has {names.listed(carried) or 'none'}."
    return gear.find(typed, carried, cause, example=carried[0] if carried else "unarmed")
