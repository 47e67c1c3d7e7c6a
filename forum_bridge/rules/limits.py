"""How much a game may hold. Each member has lower limits too, so that no one member can fill the game.

Only additions are refused, so a stored game that is already past a limit can still be played.
"""

from forum_bridge.rules.model.refusal import MOST_ON_A_SHEET, Refusal
from forum_bridge.rules.model.state import EVERYONE, Game, Sheet
from forum_bridge.rules.turn import Turn

PASTED_MOVES = 200  # in a game, not counting those of dead or retired characters
PASTED_MOVES_EACH = 40  # for one member's characters, unless the MC pastes them
CHARACTERS = 50  # in play
CHARACTERS_EACH = 10  # in play at once, for one member
CHARACTERS_EVER = 50  # for one member, counting the dead and the retired
OPEN_MOVES_EACH = 15
EFFECTS_EACH = 60  # created by one member's moves, or given to one character by the MC
FORMER_NAMES = 10  # for one character
NOTES = 20_000  # the length of all the text on one sheet, and of a pasted sheet
SHARED = 30  # the most conditions in a game, and the most pools
NPCS = 500  # not counting those who are out, or the gangs of PCs, which are NPCs with a `leader`
DEFAULT_NPCS = 150  # once this many NPCs are in play, a new enemy gets no default numbers, and the MC is asked


def check_join(turn: Turn) -> None:
    sheets = turn.game.sheets.values()
    if sum(sheet.in_play for sheet in sheets) >= CHARACTERS:
        raise Refusal(f"A game has at most {CHARACTERS} characters in play. The MC can retire one.")
    if turn.by_mc:
        return
    if len(turn.game.characters_of(turn.author)) >= CHARACTERS_EACH:
        raise Refusal(f"One member plays at most {CHARACTERS_EACH} characters. The MC can retire one, or join for you.")
    if sum(sheet.account == turn.author for sheet in sheets) >= CHARACTERS_EVER:
        raise Refusal(f"One member makes at most {CHARACTERS_EVER} characters in a game. The MC can join for you.")


def check_sheet(old: Sheet, new: Sheet) -> None:
    lists = {"gear": "pieces of gear", "hx": "Hx", "bonuses": "standing bonuses", "notes": "labelled lines"}
    for part in ("weapons", "counters", "improvements", *lists):
        if len(getattr(new, part)) > max(MOST_ON_A_SHEET, len(getattr(old, part))):
            raise Refusal(f"A sheet holds at most {MOST_ON_A_SHEET} {lists.get(part, part)}.")
    if sum(map(len, new.notes.values())) > NOTES:
        raise Refusal(f"A sheet's labelled lines hold at most {NOTES:,} characters in all.")


def check_shared(what: str, count: int) -> None:
    if count > SHARED:
        raise Refusal(f"A game has at most {SHARED} {what}. Drop one first.")


def check_rename(game: Game, sheet: Sheet, name: str) -> None:
    former = [was for was, now in game.former_names.items() if now == sheet.name]
    if len(former) >= FORMER_NAMES and name not in former:
        raise Refusal(f"A character has at most {FORMER_NAMES} former names. {sheet.name} can go back to one of those.")


def _plays(game: Game, account: str, character: str | None) -> bool:
    return character in game.sheets and game.sheets[character].account == account


def check_open_moves(turn: Turn, sheet: Sheet) -> None:
    """A conflict counts only against whoever opened it, so that being attacked can't use up a member's limit."""
    game = turn.game
    own = [number for number, entry in game.entries.items() if _plays(game, sheet.account, entry.sides[0].character)]
    if len(own) >= OPEN_MOVES_EACH:
        raise Refusal(
            f"One member has at most {OPEN_MOVES_EACH} unfinished moves. "
            f"Finish one, such as #{own[0]}, or ask the MC to reject it."
        )


def check_effects(turn: Turn, sheet: Sheet) -> None:
    if sum(_plays(turn.game, sheet.account, effect.by) for effect in turn.game.effects.values()) >= EFFECTS_EACH:
        raise Refusal(
            f"{EFFECTS_EACH} effects and hold from your moves are still unused, which is the most for one member. "
            "Use some, or ask the MC for “clear” or “end battle”."
        )


def check_effects_from_mc(turn: Turn, name: str, count: int) -> None:
    if count + sum(each.holder == name and each.by is None for each in turn.game.effects.values()) > EFFECTS_EACH:
        raise Refusal(f"The MC can give one character at most {EFFECTS_EACH} effects and hold. “clear” removes them.")


def npcs_in_play(game: Game) -> int:
    return sum(npc.status != "out" and not npc.leader for npc in game.npcs.values())


def check_npc(turn: Turn) -> None:
    if npcs_in_play(turn.game) >= NPCS:
        raise Refusal(f"A game has at most {NPCS} NPCs that are not out. Use “out” on one first.")


def check_pasted_moves(turn: Turn) -> None:
    game = turn.game
    counts = {name: len(own.moves) for name, own in game.moves.items() if name == EVERYONE or game.sheets[name].in_play}
    if sum(counts.values()) >= PASTED_MOVES:
        raise Refusal(f"A game has at most {PASTED_MOVES} pasted moves. “drop move” makes room.")
    if not turn.by_mc and sum(n for name, n in counts.items() if _plays(game, turn.author, name)) >= PASTED_MOVES_EACH:
        raise Refusal(f"One member has at most {PASTED_MOVES_EACH} pasted moves. Drop one, or have the MC paste it.")
