"""Who a command is by, and whom it names: characters, their weapons, and the forum's members."""

from dataclasses import replace

from forum_bridge.rules.harm.dealing import GANG
from forum_bridge.rules.model import names
from forum_bridge.rules.model.commands import Command, Join, Numbers, SheetLines
from forum_bridge.rules.model.refusal import Refusal
from forum_bridge.rules.model.state import Game, Npc, Sheet, Weapon
from forum_bridge.rules.turn import Person, Turn

SAMPLE_NPC = Numbers(Weapon("", 2), armor=1)
SAMPLE_SHEET = SheetLines(
    {"cool": 1, "hard": 1, "hot": 0, "sharp": 1, "weird": 0}, armor=1, weapons=(Weapon("pistol", 2),)
)


def person(turn: Turn, typed: str) -> Person:
    name = names.unquoted(typed).removeprefix("@")
    if found := turn.context.world.person(name):
        return found
    raise Refusal(f"The forum has no member called “{name}”.")


def speaker(turn: Turn, typed: str | None, command: Command, mc_may: bool = False) -> Sheet:
    """The character that the author is acting as."""
    own = turn.game.characters_of(turn.author)
    if typed is not None:
        sheet = pc(turn.game, typed)
        if sheet.account != turn.author and not (mc_may and turn.by_mc):
            raise Refusal(f"{sheet.name} is not your character.", swap=(typed, own[0].name) if own else None)
        return sheet
    if len(own) == 1:
        return own[0]
    if own:
        line = replace(command, who=own[0].name)  # type: ignore[arg-type]
        raise Refusal(f"You play {names.listed(sheet.name for sheet in own)}: say which with “as”.", line)
    raise Refusal(
        f"You have no character in {turn.game.name}. Join in the thread, with your own name and numbers.",
        Join(unused_name(turn.game, "Newcomer"), SAMPLE_SHEET),
    )


def unused_name(game: Game, stem: str) -> str:
    taken = [*game.sheets, *game.npcs]
    tries = (stem, *(f"{stem} {n}" for n in range(2, len(taken) + 3)))
    return next(name for name in tries if not names.exact(name, taken))


def able(sheet: Sheet) -> Sheet:
    if sheet.status != "active":
        raise Refusal(f"{sheet.name}'s life is {sheet.status}, so they can make no move until that is settled.")
    return sheet


def anyone(game: Game, typed: str) -> str:
    """A PC, an NPC, or a name that is new to the game."""
    if typed in game.sheets or typed in game.npcs:
        return typed
    mentioned = [side.enemy for entry in game.entries.values() for side in entry.sides]
    mentioned += [name for effect in game.effects.values() for name in (effect.holder, effect.against, effect.ally)]
    known = {names.key(name): name for name in (*filter(None, mentioned), *game.npcs, *game.sheets)}
    minor = [sheet.name for sheet in game.sheets.values() if not sheet.in_play]
    minor += [npc.name for npc in game.npcs.values() if npc.leader or npc.status == "out"]
    return names.find(typed, known.values(), minor) or names.unquoted(typed)


def present(game: Game, typed: str) -> str:
    """Like `anyone`, but not someone who has left the fight or the game."""
    name = anyone(game, typed)
    if (figure := game.figure(name)) and figure.status not in ("active", "untenable"):
        back = " The MC can bring them back with “npc”." if isinstance(figure, Npc) else ""
        raise Refusal(f"{name} is {figure.status}.{back}")
    return name


def figure(game: Game, typed: str) -> Sheet | Npc:
    if found := game.figure(present(game, typed)):
        return found
    raise Refusal(f"{game.name} has no character called “{names.unquoted(typed)}”.")


def pc(game: Game, typed: str) -> Sheet:
    playing = [sheet.name for sheet in game.sheets.values() if sheet.in_play]
    name = names.exact(typed, [*game.sheets, *game.npcs]) or names.find(typed, playing)
    if name not in game.sheets:
        cast = f" The PCs are {names.listed(playing[:20])}." if playing else ""
        raise Refusal(f"“{names.unquoted(typed)}” is not a player's character.{cast}")
    if not game.sheets[name].in_play:
        raise Refusal(f"{name} is {game.sheets[name].status}.")
    return game.sheets[name]


def other_pcs(game: Game, character: str) -> list[str]:
    return [sheet.name for sheet in game.sheets.values() if sheet.in_play and sheet.name != character]


def some_enemy(game: Game) -> str:
    """A name for an example line. NPCs that have not appeared are listed nowhere, so it is never one of those."""
    seen = (npc.name for npc in reversed(game.npcs.values()) if npc.known and not npc.leader and npc.status != "out")
    return next(seen, None) or f'"{unused_name(game, "Stranger")}"'


def weapon(game: Game, sheet: Sheet, typed: str | None) -> str | None:
    """The name of the weapon that `with` asks for, or GANG."""
    if typed is None:
        return None
    carried = [item.name for item in sheet.weapons]
    wanted = names.key(typed)
    for article in ("my ", "the ", "a ", "her ", "his ", "their "):
        wanted = wanted if names.exact(wanted, carried) else wanted.removeprefix(article)
    if wanted in (GANG, names.key(sheet.gang)):
        if sheet.gang not in game.npcs or game.npcs[sheet.gang].status == "out":
            raise Refusal(f"{sheet.name} has no gang in the fight.", "sheet: gang 2-harm 1-armor small")
        return GANG
    if wanted in ("unarmed", "fists", "bare hands") and not names.exact(wanted, carried):
        return "unarmed"
    by_word = [name for name in carried if wanted in names.key(name).split() or names.key(name).startswith(wanted)]
    if found := names.exact(wanted, carried) or (by_word[0] if len(by_word) == 1 else None):
        return found
    guess = names.near(wanted, carried) or next(iter(by_word or carried), "unarmed")
    raise Refusal(
        f"Which weapon is “{typed}”? {sheet.name}'s sheet has {names.listed(carried) or 'none'}.", swap=(typed, guess)
    )
