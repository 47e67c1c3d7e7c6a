"""The rows for harm, healing and bonuses that come from no roll."""

from collections.abc import Iterator

from forum_bridge.commands import people, slots
from forum_bridge.commands.rows import ANYONE, MC, Control, Found, NoReading, Row, Table, Words
from forum_bridge.commands.sheets import npcs
from forum_bridge.commands.wordings import spelt_exactly
from forum_bridge.grammar import Hit
from forum_bridge.rules.model import commands as c
from forum_bridge.rules.model.refusal import LARGEST_MODIFIER, Refusal

_GIFTS = ("forward", "ongoing", "choice", "hold", "harm")

_PHRASES = {
    "strikes": "shoot|hit|stab|attack|strike|open fire on",
    "hurt": "hit|shot|stabbed|hurt|burned|bitten",
    "suffer": "take|suffer|get|receive",
    "how": "<ap>|after armor =net|before armor|as established|from {name:source} ['s {weapon}]"
    "|<weapon>|{own_move:named}",
    "healing": "({amount}|{signed:amount}) [harm|segment|point]",
    "rolls": "(on|to|for) [all] [roll (of|to|for)] ({move}|{stat}) ([and|or] ({move}|{stat}))* [roll]",
    "bonus": "{signed} ((forward|fwd) =gift:forward [<rolls>]|ongoing =gift:ongoing [<rolls>]"
    "|<rolls> =gift:ongoing =unsaid|choice =gift:choice) [{bracketed} [<rolls>]]"
    "|(hold {amount:held}|{amount:held} hold) =gift:hold [{bracketed}]",
    "gift": "<bonus>|{signed} harm =gift:harm [forward] [{bracketed}]",
    "carried": "{effect}|[{signed}] (forward =gift:forward|ongoing =gift:ongoing) [bonus|penalty]|hold =gift:hold",
}


def effect(words: Words, at: int) -> Iterator[Hit]:
    """Matches the name of an effect that someone has, such as "concussed"."""
    return spelt_exactly({each.reason for each in words.vocabulary.effects}.difference(_GIFTS), words, at)


def _harm(found: Found) -> c.Harm | None:
    rated, targets = npcs.weapon(found), people.listed(found)
    if found.has("net") and rated is None:
        return None  # "after armor" needs a number
    named = tuple(name for each in found.all("named") for name in each)
    using = found.get("weapon")
    ap = found.has("ap")
    return c.Harm(targets, rated, found.get("source"), ap=ap, using=using, net=found.has("net"), named=named)


def _suffers(found: Found) -> c.Harm | None:
    """If a result that harms Marie awaits approval, "Marie takes 1 harm" may be meant to adjust it, so ask."""
    harm = _harm(found)
    if harm and harm.weapon and len(harm.targets) == 1 and not (harm.ap or harm.source or found.vocabulary.confirmed):
        game, (target,) = found.vocabulary.game, harm.targets
        for entry in game.entries.values():
            blows = entry.outcome.blows if entry.outcome and not entry.landed else ()
            if found.vocabulary.account in game.judges(entry) and any(blow.target == target for blow in blows):
                adjust = c.Adjust(entry.number, ((target, harm.weapon.harm),))
                raise Refusal(f"Is that new harm, or a change to #{entry.number}?", adjust, harm)
    return harm


def _take_harm(found: Found) -> c.Take | None:
    if found.vocabulary.by_mc and not (found.who or found.sheet):
        return None
    return c.Take("harm", found.number("amount", "Harm", 1), _reason(found))


def _reason(found: Found) -> str:
    """The reason in brackets. Raises NoReading for "(for Bish)" or "(vs Dremmer)", which would limit or redirect it."""
    words, reason = found.words, found.get("bracketed")
    if not reason:
        return ""
    first, _, name = reason.partition(" ")
    is_aimed = first.lower() in ("for", "vs", "against", "on", "to") and found.vocabulary.character(name)
    if is_aimed and not words.may_guess:
        raise NoReading
    return slots.checked_reason(reason, words)


def _take_forward(found: Found) -> c.Take | None:
    amount = found.modifier("signed", "A bonus")
    return c.Take("forward", amount, _reason(found)) if amount else None


def _heal(found: Found) -> list[c.Command] | None:
    targets = people.listed(found) or ((found.sheet.name,) if found.sheet else ())
    if not found.has("full"):
        return [c.Heal(targets, found.number("amount", "Healing", 1))] if targets else None
    sheets = [sheet for name in targets if (sheet := found.vocabulary.game.sheets.get(name))]
    hurt = [c.Heal((sheet.name,), sheet.harm_max - sheet.harm_left) for sheet in sheets]
    return [each for each in hurt if each.amount] if len(sheets) == len(targets) else None


def _heal_to_clock_hour(found: Found) -> c.Heal | None:
    """Reads "heal Keeler to 3:00" as however much healing takes her harm clock back to that hour."""
    sheet, taken = found.vocabulary.game.sheets[found.get("listed")], slots.HOURS.get(found.get("hour"))
    healed = 0 if taken is None else sheet.harm_max - sheet.harm_left - taken
    return c.Heal((sheet.name,), healed) if healed > 0 else None


def _give(found: Found) -> list[c.Command] | None:
    what = found.get("gift")
    amount = found.number("held", "Hold", 1, LARGEST_MODIFIER) or found.modifier("signed", "A bonus")
    if not amount or (what not in ("forward", "ongoing") and found.has("move", "stat")):
        raise NoReading
    if found.has("unsaid") and found.has("stat") and not found.words.loose:
        raise NoReading  # "+1 to cool" may be for one roll, or a change to the sheet
    moves = tuple(dict.fromkeys(named.name for named in found.all("move")))
    stats = tuple(dict.fromkeys(found.all("stat")))
    return [c.Give(name, what, amount, _reason(found), moves, stats) for name in people.listed(found)]


def _clear(found: Found) -> list[c.Command]:
    amount, kind = found.get("signed"), found.get("gift")
    what = found.get("title") or found.get("effect") or (f"{amount:+d} {kind}" if amount else kind)
    return [c.Clear(name, what and slots.checked_name(what)) for name in people.listed(found)]


TABLE = Table(
    "harm and bonuses",
    who=MC,
    phrases=_PHRASES,
    slots=[effect],
    rows=(
        Row("(harm|damage|dmg) <names> [[for] ({amount:rating}|<harm>)] <how>*", _harm),
        Row("<knowns> <suffer> (<harm>|{amount:rating} <ap>) <how>*", _suffers),
        Row("harm {amount:rating} <how>* [to|on] <knowns>", _harm),
        Row("<knowns> <suffer> (harm [as established] from {name:source}|{known:source} 's harm) <how>*", _harm),
        Row("<knowns> (be|get) <hurt> by {known:source} [for <harm>] <how>*", _harm, guess=True),
        Row("[hit|for] <knowns> [<suffer>|for] {amount:rating} <how>*", _harm, guess=True),
        Row("<knowns> (lose|mark) <harm> =net [<ap>]", _harm),
        Row("[deal|inflict|apply|do|that 's] <harm> <how>* (to|on|for) <names> [each] <how>*", _harm),
        Row("mark <harm> =net (on|for) <names>", _harm),
        Row("{known:source} (deal|inflict|do) <harm> <how>* (to|on) <names> <how>*", _harm),
        Row("{known:source} harm <names> [[for] <harm>] <how>*", _harm),
        Row("{known:source} <strikes> <names> for ({amount:rating}|<harm>) <how>*", _harm),
        Row("{known:source} <strikes> <knowns> [for] harm as established", _harm),
        Row("{known:source} <strikes> <knowns> <how>*", _harm, guess=True),
        Row("[give] <knowns> <harm> <how>*", _harm, guess=True),
        Row("(take|took|suffer|mark|lose) {amount} harm [<ap>|after armor] [{bracketed}]", _take_harm, who=ANYONE),
        Row("(get|got) [<hurt>|another] [for] {amount} harm", _take_harm, who=ANYONE, guess=True, loose=False),
        Row("(take|get|gain) {signed} (forward|fwd) [{bracketed}]", _take_forward, who=ANYONE),
        Row("(heal|restore|patch up) <names> ([for|by] <healing>|[back] (to full|fully) =full)", _heal, who=ANYONE),
        Row("heal {pc:listed} [back] to {amount:hour} (: 00|o clock)", _heal_to_clock_hour, who=ANYONE, guess=True),
        Row("(heal|restore) <healing> (on|to|for|from) <names>", _heal, who=ANYONE),
        Row("(heal|healed|recover|regain) <healing>", _heal, who=ANYONE),
        Row("<knowns> (heal|healed|recover|regain) (<healing>|(to full|fully) =full)", _heal),
        Row("(give|grant) <names> <gift>", _give),
        Row("<knowns> [you] (take|get|gain|have [got]) <bonus>", _give),
        Row("(take|get) <bonus> , <pcs>", _give),
        Row("[give|grant] <bonus> (to|for) <names> [{bracketed}]", _give),
        Row("clear <names> [: {rest:title}|['s|of] <carried>]", _clear),
        Row("(remove|lift) {known:listed} 's <carried>|(clear|remove|lift) <carried> (from|on|for) <names>", _clear),
    ),
    examples={
        "take 2 harm": "Harms your own character by that much. Armor does not count.",
        "take +1 forward (bonefeel)": "Gives you a bonus on your next roll.",
        "heal Marie 2": "Gives Harm back, up to the maximum. From a player, it waits for the MC.",
    },
    mc_examples={
        "harm Bish 3": "Deals a weapon rating, to which armor, size and effects apply. "
        "Add “ap”, “from ATTACKER” or “with WEAPON” as needed, or “after armor” to skip the sum.",
        "give Bish +1 forward": "Gives +1 forward, +1 ongoing, +1choice, +1harm, -1harm or hold. "
        "A bonus can be for some rolls only, and have a name: “-1 ongoing on weird (dazed)”.",
        "clear Bish: +1 forward": "Removes that effect or, with none named, all of a character's effects and hold.",
    },
    controls=[
        Control(
            "Harm",
            "pc, npc",
            "harm {it} <Weapon: {harm}-harm> <Armor: |ap|after armor> <Attacker: |from {anyone}>",
            hint="Armor is taken off, unless you say otherwise.",
        ),
        Control("Heal", "pc, npc", "heal {it} <Harm: {harm}>"),
        Control(
            "Give",
            "pc, npc",
            "give {it} <Bonus: +1 forward|-1 forward|+1 ongoing|-1 ongoing|+1choice|+1harm|-1harm|hold {1..3}>",
        ),
        Control("Clear an effect", "pc, npc, name", "clear {it}: <Effect: {effect}>", rare=True),
    ],
)
