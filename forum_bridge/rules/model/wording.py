"""Effects put into words. This is not in `replies/`, because the rules need it to ask about a pasted move."""

from collections.abc import Sequence

from forum_bridge.rules.model.moves import CARRIED, Band, Grant, Move, Option
from forum_bridge.rules.model.names import listed, signed
from forum_bridge.rules.model.state import HIGHEST, SIZES, Effect

BANDS = {"great": "12+", "strong": "10+", "weak": "7–9", "miss": "Miss", "no_roll": "When it is posted"}
_UNTIL = {"once": "", "battle": ", until the battle ends", "ongoing": ", until the MC clears it"}
_ENEMIES = {"anyone": None, "enemy": "the enemy", "pc": "a PC", "npc": "an NPC"}
_PEOPLE = {
    "self": "The roller",
    "enemy": "The enemy",
    "gang": "The roller's gang",
    "others": "Each other PC",
    "mc": "The MC",
}


def carried(bonus: Effect | Grant, enemy: str | None) -> str:
    """The words for a bonus that someone keeps for later, like "+1 on the next roll against Rook"."""
    text = _bonus(bonus, "the next" if bonus.lasts == "once" else "every", enemy)
    return text + (" that names it in brackets" if bonus.named else "") + _UNTIL[bonus.lasts]


def result(grant: Grant, ally: str = "the ally") -> str:
    """The sentence for an effect of a band or an option."""
    who, amount = _PEOPLE.get(grant.to, ally.capitalize()), grant.amount
    other = ally if grant.to == "self" else "the roller"
    if grant.on in CARRIED:
        return f"{who} has {carried(grant, _ENEMIES[grant.against])}."
    counter = grant.counter("the enemy" if grant.to == "self" else "the roller")
    match grant.on:
        case "harm":
            return f"{who} suffers {amount}-harm{' ap' if grant.ap else ''}."
        case "heal":
            return f"{who} heals {amount}."
        case "counter" | "spend" if grant.against == "enemy":
            return f"{who}'s count of {counter} moves by {signed(grant.change)}."
        case "spend":
            return f"{who} spends {amount} {counter}."
        case "hx":
            return f"{who}'s Hx with {other} moves by {signed(amount)}."
        case "set hx":
            return f"{who}'s Hx with {other} becomes {signed(amount)}."
        case "hold":
            return f"{who} holds {amount}."
        case "condition":
            return f"{who} {'marks' if amount > 0 else 'clears'} {grant.name or 'a condition'}."
        case "shift":
            return f"{who}'s {grant.name} moves by {signed(amount)}."
        case _:
            return f"{who} {'marks' if amount > 0 else 'loses'} {abs(amount)} {counter}."


def standing(grant: Grant, move: str) -> str:
    """The sentence for an effect of having a move."""
    if grant.on == "stat" and not grant.amount:
        return f"{grant.name.capitalize()} is not raised: it is at its limit, or the sheet has it raised already."
    if grant.on == "stat":
        most = HIGHEST if grant.most is None else grant.most
        return f"Once: {grant.name} {signed(grant.amount)}, to at most {signed(most)}."
    when = f"When a move is posted with “({move})”" if grant.named else "By itself"
    whose = "for their gang, " if grant.to == "gang" else ""
    return f"{when}: {whose}{_standing(grant)}{', on a hit' if grant.on_hit else ''}."


def reading(move: Move, left: Sequence[str]) -> str:
    """Every effect of a move, and what it leaves to the table, in one paragraph."""
    parts: dict[str, Band | Option] = {BANDS[name]: band for name, band in move.bands.items()}
    parts |= {f"Option {number}": option for number, option in enumerate(move.options, 1)}
    sentences = [standing(grant, move.name) for grant in move.standing]
    sentences += [f"{label}: {' '.join(map(result, part.effects))}" for label, part in parts.items() if part.effects]
    return " ".join(filter(None, (f"I read “{move.name}” like this.", *sentences, left_to_table(left))))


def left_to_table(left: Sequence[str], options: Sequence[Option] = ()) -> str:
    """`options` have just been listed, so any that are left whole are given by number, and not quoted again."""
    numbers = {option.name.lower(): str(number) for number, option in enumerate(options, 1)}
    whole = [numbers[text.lower()] for text in left if text.lower() in numbers]
    pieces = [f"“{text}”" for text in left if text.lower() not in numbers]
    if whole:
        pieces.append(f"what option {listed(whole, 'or')} does")
    return f"Left to the table: {'; '.join(pieces)}." if pieces else ""


def not_applied(move: Move) -> str:
    """One sentence for all the "Not applied" notices that a move's results can have, or "" if there are none."""
    parts: list[Move | Band | Option] = [move, *move.every_band, *move.options]
    texts = dict.fromkeys(f"“{each.text}”" for part in parts for each in part.unapplied)
    return f"Not applied: {'; '.join(texts)}." if texts else ""


def _standing(grant: Grant) -> str:
    enemy = _ENEMIES[grant.against]
    where = (f" for {listed(grant.moves)}" if grant.moves else "") + (f" against {enemy}" if enemy else "")
    match grant.on:
        case "swap":
            old = f" in place of {listed(grant.stats, 'or')}" if grant.stats else ""
            return f"roll {grant.name}{old}{where}"
        case "size":
            return f"fight as a {SIZES[grant.amount]} gang{where}"
        case "counter" | "spend":
            return result(grant).removeprefix("The ").rstrip(".").replace("roller", "its owner", 1)
        case "inflict" if grant.ap and not grant.amount:
            return f"harm dealt is ap{where}"
        case "result":
            return f"a total of at least {grant.amount}{where}"
        case "advantage":
            return f"roll with {'advantage' if grant.amount > 0 else 'disadvantage'}{where}"
        case _:
            limit = f", in place of {signed(grant.instead_of)}" if grant.instead_of else ""
            limit += ", and ap" if grant.ap and grant.on == "inflict" else ""
            limit += f", up to {grant.most}-armor in all" if grant.most else ""
            return _bonus(grant, "that" if grant.named else "every", enemy) + limit


def _bonus(bonus: Effect | Grant, which: str, enemy: str | None) -> str:
    """`which` is the word before "roll" or "blow": "the next", "every" or "that"."""
    amount, taken = signed(bonus.amount), bonus.on in ("suffer", "armor")
    moves = listed(bonus.moves, "or")
    if bonus.on == "roll":
        text = " ".join(filter(None, (f"{amount} on {which}", listed(bonus.stats, "or"), moves, "roll")))
    elif bonus.on == "picks":
        text = f"{amount}choice on {which} {moves or ('move' if bonus.named else 'battle move')}"
    elif bonus.on == "worn armor":
        text = f"{bonus.amount}-armor, unless what is worn is better, on {which} blow taken"
        text += f" in {moves}" if moves else ""
    else:
        text = f"{amount}{'armor' if bonus.on == 'armor' else 'harm'} on {which} blow {'taken' if taken else 'dealt'}"
        text += f" in {moves}" if moves else ""
    if enemy:
        text += f" {'from' if taken else 'against'} {enemy}"
    return text + (" marked “following orders”" if bonus.orders else "")
