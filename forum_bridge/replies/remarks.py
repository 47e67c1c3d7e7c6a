"""The sentence for each remark."""

from typing import assert_never

from forum_bridge.replies import sheets
from forum_bridge.replies.campaign import changes
from forum_bridge.replies.play import conflicts
from forum_bridge.rules.model import remarks as r
from forum_bridge.rules.model.moves import filled
from forum_bridge.rules.model.names import listed
from forum_bridge.rules.model.state import Npc
from forum_bridge.rules.rulebook.book import GameRules

_AGAIN = "To go on, make the move again."
_SEIZING = "One side wants more than a fight, so this is a fight for something, not single combat."
_NO_EXCHANGE = "No harm is exchanged, and the MC narrates."
_OF_GAME: dict[r.GameNews, str] = {
    "conflict opened": "A sealed conflict is open. Both sides answer me in private, and one post will reveal it all.",
    "picks ignored": "Picks that others can read are not sealed, so I ignored yours. Send them here.",
    "seizing instead": _SEIZING,
    "seizing instead, pick again": f"{_SEIZING} Your roll stands; pick again.",
    "part sealed": "Your part is sealed.",
    "picks sealed": "Your part is sealed. A new “pick” replaces it until both sides are in.",
    "both sides in": "Both sides are in. The MC rules next.",
    "picks sealed, among several": "Your part is sealed. A new “pick” replaces it until all sides are in.",
    "all sides in": "All sides are in. The MC rules next.",
    "approval put off": "The result that I sent you is withdrawn. I will ask you again once all sides are in.",
    "harm held": "The harm waits for the MC's approval.",
    "healing held": "The healing waits for the MC's approval.",
    "endings asked": "Each now tells me in private whether to end it or fight on.",
    "both end": "Both choose to end it: the fight is over.",
    "both fight on": f"Both fight on. {_AGAIN}",
    "called by mc": "Called by the MC.",
    "undone": "Undone by the MC.",
    "redone": "Worked again by the MC, with the same dice.",
    "battle ended": "The battle is over. Its hold, watches and effects are cleared.",
    "no roll": "This move has no roll.",
    "session ended": "The session is over, and so is any battle.",
}
_OF_CHARACTER: dict[r.CharacterNews, str] = {
    "sheet unchanged": "{name}'s sheet says that already.",
    "cleared": "No hold or effects are left on {name}.",
    "answered by mc": "The MC answers for {name}.",
    "yielded": "{name} yields. " + _NO_EXCHANGE,
    "yielded by mc": "{name} yields (the MC's call). " + _NO_EXCHANGE,
    "fights on after all": "{name} will fight on after all. " + _AGAIN,
    "enemy named": "The enemy is now {name}. The move is not finished yet.",
    "enemy named, redone": "The MC names the enemy: {name}. The dice stand.",
    "never untenable": "{name}'s life was not untenable after all, so what they picked then is taken back.",
    "no session answer": "No answer came for {name}.",
    "nudged": "I have reminded {name} of anything that is waiting for them.",
    "took a thread": "{name} has taken a thread out of the game. Nothing is lost, and “add thread” gives it another.",
    "help applied": "It goes on the roll that {name} has made.",
    "helped late": "Worked again for {name}'s help, with the same dice.",
    "helped better": "It adds nothing: {name} has had help as good on that roll, and only the best counts.",
    "tried already": "It adds nothing: each has only one try at {name}'s next roll.",
    "late for the roll": "I have asked the MC whether it goes on the roll that {name} has made instead.",
}
_CHOSE = {
    "further pick": "Your further pick is {options}.",
    "sealed ending": "Sealed: {name} picks {options}.",
    "first ending": "The answer from {name}: {options}. The other side has yet to answer.",
    "split": "{name} will {options}.",
    "answer": "The answer from {name}: {options}.",
    "watch": "Picked for this watch: {options}.",
}
_LEAVES = {"yielded": "yields", "yielded by mc": "yields (the MC's call)", "out of play": "is out of the game"}
# The sentence that confirms each setting. `_SETTING_VALUES` overrides it for particular values.
_SETTINGS = {
    "approval": "Conflicts and harm between PCs wait for your approval, and nothing else does.",
    "remind": "Reminders go out after {value} hours.",
    "start harm": "New characters start with Harm {value}.",
    "comeback harm": "Characters come back with Harm {value}.",
    "default npc": "An unknown enemy now has {value}.",
    "hx": "Harm and healing between PCs leave Hx to the players.",
    "replies": "Outcomes now go to that thread.",
    "stats": "The stats are {value}.",
    "improve at": "An improvement costs {value} {xp}.",
    "moves": "This game has the built-in moves as well as its own.",
    "xp": "Rolling a highlighted stat marks 1 {xp}.",
    "xp name": "Experience is called {value}.",
    "harm": "This game keeps track of harm.",
}
_SETTING_VALUES: dict[tuple[str, object], str] = {
    ("approval", "all"): "Every move that harms someone waits for your approval.",
    ("approval", "off"): "Nothing new will wait for your approval.",
    ("remind", None): "Reminders are off.",
    ("default npc", None): "I will ask you for an unknown enemy's numbers.",
    ("hx", "auto"): "Harm and healing between PCs move Hx.",
    ("replies", None): "Outcomes go to the thread where the move was made.",
    ("moves", "own"): "This game has only its own moves. Paste each with “new move”.",
    ("xp", "on miss"): "A miss marks 1 {xp}, and highlights mark none.",
    ("xp", "off"): "No roll marks {xp} by itself.",
    ("harm", "up"): "Harm counts up from 0: it is shown and typed as harm taken.",
    ("harm", "down"): "Harm counts down to 0: it is shown and typed as Harm left.",
    ("harm", "off"): "This game keeps no track of harm.",
}


def sentence(remark: r.Remark, rules: GameRules) -> str:
    match remark:
        case r.OfGame(news):
            return _OF_GAME[news]
        case r.OfCharacter(news, name):
            return _OF_CHARACTER[news].format(name=name)
        case r.Chose(what, name, options):
            return _CHOSE[what].format(name=name, options=", ".join(options) if what == "watch" else listed(options))
        case r.SheetChanged(old, new, by_mc):
            by = " (changed by the MC)" if by_mc else ""
            return f"{new.name}'s sheet{by}: {'; '.join(changes.of_sheet(old, new, rules))}."
        case r.Improved(name, text, noted):
            after = " That is noted, and changes no number." if noted else ""
            return f"{name} improves: {text}{'' if text.endswith(('.', '!', '?')) else '.'}{after}"
        case r.Highlighted(name, by, stat, was, now):
            whose = "" if by == name else f" for {name}"
            instead = f", in place of {was}" if was not in (None, stat) else ""
            both = f" That makes {listed(now)}." if len(now) > 1 else ""
            return f"{by or 'The MC'} highlights {stat}{whose}{instead}.{both}"
        case r.ConditionDefined(name, rule):
            if rule is None:
                return f"The condition {name} is dropped."
            return f"Condition: {sheets.condition(name, rule)}. Players send “mark {name}” and “clear {name}”."
        case r.ConditionMarked(name, what, rule):
            return f"{name} marks {sheets.condition(what, rule)}." if rule else f"{name} clears {what}."
        case r.Paid(name, other, counter, amount):
            return f"{name} pays {other} {amount} {rules.called(counter)}."
        case r.SessionAnswer(given, final):
            other = given.other or ("Nobody" if final else "nobody")
            said = f"{other} knows {given.character} {'better' if given.amount > 0 else 'less well'} now."
            return said if final else f"Noted: {said} One post gives the results when everyone is in."
        case r.NpcConfirmed():
            return _npc(remark)
        case r.SettingConfirmed(setting, value):
            return _setting(setting, value, rules)
        case r.RuleSet(rule_name, value, gone):
            which = listed(gone) if len(gone) <= 10 else f"{len(gone)} moves"
            return _setting(rule_name, value, rules) + (f" Gone with their stats: {which}." if gone else "")
        case r.MoveTaken(move, owner, replaces):
            gained = f"a new version of “{move}”" if replaces else f"a new move, “{move}”"
            return f"{owner or 'Everyone'} has {gained}. “help {move}” shows how I read it."
        case r.Cleared(name, what):
            return f"Cleared from {name}: {what}."
        case r.RoleGiven("former mc", member, of):
            return f"{member} is no longer an MC of {of}."
        case r.RoleGiven(role, member, of):
            return f"{member} is now an MC of {of}." if role == "mc" else f"{member} now plays {of}."
        case r.EndingsDiffer(ends, fights_on):
            return f"{ends} would end it, but {fights_on} will fight on."
        case r.SaidWhere(speaker, text):
            return f"{speaker or 'The MC'} says where: {text}"
        case r.Verdict():
            return conflicts.verdict(remark)
        case r.ConflictJoined(name, move, enemy, sides):
            among = f"It is now among {listed(sides)}, with one roll and one set of picks each."
            return f"{name} joins this sealed conflict: {move} vs {enemy}. {among}"
        case r.ConflictLeft(leaving, name, sides):
            return f"{name} {_LEAVES[leaving]}, and neither deals nor takes harm. {listed(sides)} go on."
        case r.Aim():
            return conflicts.aim(remark)
        case r.WouldLeave():
            return conflicts.would_leave(remark, rules)
        case r.Narrated(text, people):
            return filled(text, people)
        case r.QuestionPut(name, text, left, to_answer):
            after = "to be answered in the story" if to_answer else f"{left or 'none'} left"
            return f"{name} asks “{text}” ({after})."
        case r.NumbersAsked(enemies):
            needed = listed(f"{enemy}'s numbers" if enemy else "the enemy's name" for enemy in enemies)
            return f"I have asked the MC for {needed}, which the result needs."
        case r.NewEnemy(name):
            return f"{name} is a new name in this game."
        case r.HoldLeft(name, hold, move):
            return f"{name} has {hold} hold left{f' from {move}' if move else ''}."
        case r.HoldSpent(name, move, text):
            return f"{name} spent hold from {move}. {text}"
        case r.Interrupted(how, statuses):
            cause = listed(f"{name} is {status}" for name, status in statuses.items())
            return f"Closed: {cause}." if how == "closed" else f"Not applied yet: {cause} now. Does it still stand?"
        case r.Rejected(reason, result_stands):
            why = f": {reason}" if reason else ""
            why += "" if reason.endswith((".", "!", "?")) else "."
            if result_stands:
                return f"Closed by the MC{why} The result stands."
            return f"Rejected by the MC{why} Nothing comes of it."
        case r.Dependents():
            later = [*(f"#{number}" for number in remark.entries), *(f"c{number}" for number in remark.changes)]
            return f"{listed(later)} depended on this, and still {'stand' if later[1:] else 'stands'}."
        case _:
            assert_never(remark)


def _npc(remark: r.NpcConfirmed) -> str:
    npc = remark.npc
    if remark.what == "gang":
        return f"{npc.name}: {sheets.npc_line(npc)}."
    text = f"{'New NPC' if remark.what == 'new' else 'Changed'}: {npc.name}, {sheets.npc_line(npc)}."
    if npc.harm_taken:
        return f"{text} Harm taken stays at {npc.harm_taken}."
    return f"{text} This is not {remark.lookalike}." if remark.lookalike else text


def _setting(setting: str, value: str | int | Npc | None, rules: GameRules) -> str:
    if isinstance(value, Npc):
        value = sheets.npc_line(value)
    elif setting == "start harm" and rules.harm_up:
        value = f"0 of {value}"
    return _SETTING_VALUES.get((setting, value), _SETTINGS[setting]).format(value=value, xp=rules.xp_name)
