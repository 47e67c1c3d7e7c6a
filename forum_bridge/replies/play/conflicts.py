"""Sentences about a conflict: whom a side strikes, who wins the prize, and the Harm that a result would leave."""

from forum_bridge.markup import Line
from forum_bridge.replies.reader import Reader
from forum_bridge.replies.sheets import harm_level
from forum_bridge.rules.model import remarks as r
from forum_bridge.rules.model.commands import Act
from forum_bridge.rules.model.names import listed
from forum_bridge.rules.rulebook.book import GameRules


def aim(remark: r.Aim) -> str:
    return f"{remark.name} strikes {remark.enemy or 'nobody'}."


def turning_on(name: str, remark: r.Aim, reader: Reader) -> Act:
    """The command that makes the remark's side strike `name`. It also rolls, if that side has not yet."""
    sheet = reader.sheet(remark.name)
    who = reader.speaker(remark.name) if sheet and reader.you == sheet.account else remark.name
    return Act(None, who, enemy=name, entry=remark.entry)


def aim_with_choice(remark: r.Aim, reader: Reader) -> Line:
    if not remark.instead:
        return [aim(remark)]
    line = reader.copy(turning_on(remark.instead[0], remark, reader))
    return [f"{aim(remark)} To strike {listed(remark.instead, 'or')} instead, name them in an answer, like ", line]


def verdict(remark: r.Verdict) -> str:
    claimants = listed(name for name, _ in remark.aims)
    match remark.what:
        case "contested":
            who = claimants if remark.among_several else "Both"
            return f"{who} lay claim to {remark.prize or 'it'}, so the claims cancel: still contested."
        case "unclaimed":
            who = "Nobody" if remark.among_several else "Neither"
            return f"{who} lays claim to {remark.prize or 'it'}, so nothing changes hands."
        case "won":
            return f"{remark.aims[0][0]} has {remark.prize or 'control'}."
        case "beat":
            others = f"Others fight for {remark.prize or 'control'} too, so the MC says how that ends."
            return f"{remark.aims[0][0]} beats {remark.beaten}. {others}"
        case "left to mc":
            return f"{listed(f'{name} picks {option}' for name, option in remark.aims)}. The MC narrates."


def would_leave(remark: r.WouldLeave, rules: GameRules) -> str:
    text = f"{remark.name} would have Harm {harm_level(remark.left, remark.most, rules)}"
    if not remark.left:
        text += ", and be untenable"
    if not remark.others:
        return f"{text}."
    others = listed(f"#{number}" for number in remark.others)
    waits = "wait" if remark.others[1:] else "waits"
    fate = "" if remark.left_after_all else ", and untenable"
    return f"{text}. With {others}, which {waits} too: {harm_level(remark.left_after_all, remark.most, rules)}{fate}."
