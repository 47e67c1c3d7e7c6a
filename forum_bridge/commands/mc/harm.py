"""Reading harm, healing and gifts, as commands ("harm Bish 3") or as sentences ("Bish takes 3 harm")."""

from dataclasses import replace
from typing import Literal

from forum_bridge.commands.language import english
from forum_bridge.commands.language.roles import Roles, end, gather
from forum_bridge.commands.language.values import checked_name, number
from forum_bridge.commands.language.words import Lead, Words
from forum_bridge.commands.play.clauses import own_weapon
from forum_bridge.rules.model import commands as c
from forum_bridge.rules.model import names
from forum_bridge.rules.model.refusal import LARGEST_MODIFIER, Refusal
from forum_bridge.rules.model.state import Weapon

_ARMOR = ("armor", "armour")
_HARM = {
    **dict.fromkeys(("harm", "harms", "damage", "damages", "dmg", "hp"), "harm"),
    **dict.fromkeys(("ap", *(f"{armor}{joint}piercing" for armor in _ARMOR for joint in "- ")), "ap"),
    **{
        f"{word} {armor}": "ap"
        for word in ("ignoring", "ignores", "ignore", "no", "bypassing", "through")
        for armor in _ARMOR
    },
    **{f"after {armor}": "net" for armor in _ARMOR},
    **{
        f"{word} {own}{armor}": "rating"
        for word in ("before", "minus", "less")
        for own in ("", "her ", "his ", "their ")
        for armor in _ARMOR
    },
    **{f"{armor} applies": "rating" for armor in _ARMOR},
    **{f"{armor} {fails}": "ap" for armor in _ARMOR for fails in ("doesn't count", "doesn't apply", "won't help")},
    **{f"no {armor} applies": "ap" for armor in _ARMOR},
    **dict.fromkeys(("shot", "hit", "stabbed", "hurt"), "harm"),  # "Bish gets shot for 3"
    "as established": "rating",
    **dict.fromkeys(english.UNARMED, "unarmed"),
}
_HEALING = {
    **dict.fromkeys(("harm", "damage", "hp", "segment", "segments", "back", "up", "off"), "harm"),
    **dict.fromkeys(("full", "fully", "completely", "all", "max"), "full"),
    **{f"{hour} : 00": str(taken) for hour, taken in ((0, 0), (3, 1), (6, 2), (9, 3), (10, 4), (11, 5))},
}
Gift = Literal["forward", "ongoing", "choice", "hold", "harm"]
_GIFTS: dict[str, Gift] = {
    **dict.fromkeys(("forward", "forwards", "fwd", "next roll"), "forward"),
    **dict.fromkeys(("choice", "choices"), "choice"),
    **dict.fromkeys(("hold", "holds"), "hold"),
    "ongoing": "ongoing",
}
_NEXT_BLOW = dict.fromkeys(("next blow", "next attack", "next hit"), "harm")
_AT = ("", "on", "to", "at", "for", "upon", *english.ENEMY_WORDS)
_FROM = ("from", "by")
_SHAPE = "harm NAME 3, then ap, after armor, from NAME or with WEAPON if need be"


def harm(words: Words, lead: Lead) -> c.Command:
    """ "harm Bish 3 from Dremmer", and "Dremmer harms Bish"."""
    roles = gather(words, _HARM, new_names=True)
    return _blow(words, roles, roles.named(*_AT), (*lead.subjects, *roles.named(*_FROM)))


def dealt(words: Words) -> c.Command | None:
    """ "3 harm to Bish" and "Bish: +1 forward", which have no verb."""
    roles = gather(words.fork(words.at), {**_HARM, **_GIFTS})
    if roles.unknown or len(roles.amounts) != 1 or not roles.named(*_AT) or not roles.keys:
        return None
    if len(roles.names) == len(roles.keys) == 1 and roles.keys[0] in _GIFTS:
        amount = number(roles.amounts[0].text, "An amount", -LARGEST_MODIFIER, LARGEST_MODIFIER)
        return c.Give(roles.names[0].text, _GIFTS[roles.keys[0]], amount)
    # "Dremmer 3-harm" may be meant as his numbers.
    aimed = roles.named("to", "on") or all(words.vocabulary.sheet(name) for name in roles.named(*_AT))
    is_blow = aimed and "harm" in roles.keys and _GIFTS.keys().isdisjoint(roles.keys)
    return _blow(words, roles, roles.named(*_AT), roles.named(*_FROM)) if is_blow else None


def strike(words: Words, lead: Lead) -> c.Command | None:
    """ "Dremmer shoots Bish for 3", and "inflict 3-harm on Bish". Only the MC's blow needs no roll."""
    if not words.vocabulary.by_mc:
        return None
    attacker = words.vocabulary.sheet(lead.subjects[0]) if lead.subjects else None
    armed = any(own_weapon(words.fork(at), attacker) for at in range(words.at, len(words)))
    roles = gather(words, _HARM, new_names=armed)
    is_passive = roles.named("by") or (roles.amounts and words.lower[lead.start - 1] in ("is", "was", "are"))
    if lead.subjects and is_passive and not roles.named(*_AT):  # "Bish is hit by Dremmer"
        return _blow(words, roles, lead.subjects, roles.named("by"))
    if not (roles.named(*_AT) and (roles.amounts or lead.subjects or roles.named(*_FROM))):
        return None
    if not roles.amounts and "harm" not in roles.keys and not roles.unknown:
        blow = _blow(words, roles, roles.named(*_AT), lead.subjects[:1])
        raise Refusal("Does that land? Then deal the harm.", blow)
    return _blow(words, roles, roles.named(*_AT), (*lead.subjects, *roles.named(*_FROM)))


def suffer(words: Words, lead: Lead) -> c.Command | None:
    """ "Bish takes 3 harm". From a player, it comes straight off their own sheet."""
    vocabulary, verb = words.vocabulary, words.lower[lead.start]
    roles = gather(words.fork(words.at), _HARM, new_names=False)
    is_harm = "harm" in roles.keys or (
        bool(lead.subjects) and vocabulary.by_mc and bool(roles.amounts) and not roles.unknown
    )
    if not is_harm or roles.stats or (not roles.amounts and not vocabulary.by_mc):
        return None
    targets = (*lead.subjects, *roles.named(*_AT)) or ((lead.who,) if lead.who else ())
    if vocabulary.by_mc and targets:
        if verb.startswith(("mark", "los")):
            roles.keys.append("net")
        return _blow(words, roles, targets, roles.named(*_FROM))
    roles.check("take 2 harm")
    if len(targets) > 1 or roles.amounts[0].text[0] in "-s":
        raise Refusal("Take your own harm, as a number.", c.Take("harm", 1), example=True)
    who = next(iter(targets), None)
    taken = c.Take("harm", number(roles.amounts[0].text, "Harm"), _reason(roles) or _source(roles), who)
    sheet = vocabulary.sheet(who)
    if sheet is None or not sheet.armor or {"ap", "net"} & set(roles.keys):
        return taken
    armored = replace(taken, amount=max(0, taken.amount - sheet.armor))
    if roles.named(*_FROM) and "rating" not in roles.keys:
        raise Refusal("Is that after your armor, or before it?", taken, others=[armored])
    return armored if "rating" in roles.keys else taken


def _reason(roles: Roles) -> str:
    return roles.reason and checked_name(roles.reason[:60].strip())


def _source(roles: Roles) -> str:
    return "".join(f"dealt by {name}"[:60] for name in roles.named(*_FROM)[:1])


def _blow(words: Words, roles: Roles, targets: tuple[str, ...], sources: tuple[str, ...]) -> c.Harm:
    using = roles.named("with", "w/")
    if len(sources) == 2 and f"'s {sources[1]}" in words.text:  # "from Keeler's knife"
        using, sources = (*sources[1:], *using), sources[:1]
    roles.unknown += [*roles.stats, *sources[1:], *using[1:], *roles.named("as", "of")]
    roles.check(_SHAPE)
    if not targets:
        raise Refusal(f"Say whom to harm. The command is: {_SHAPE}.")
    weapon = None
    if roles.amounts:
        typed = roles.amounts[0].text
        if typed[0] in "+-":
            amount = number(typed[1:], "Harm")
            cause = "Harm is a weapon rating, with no sign. “heal” takes harm off."
            raise Refusal(cause, c.Harm(targets, Weapon("", amount)), others=[c.Heal(targets, amount or 1)])
        weapon = Weapon("", 0, stun=True) if typed == "s" else Weapon("", number(typed, "Harm", source=words.text))
    source, thing = next(iter(sources), None), "unarmed" if "unarmed" in roles.keys else next(iter(using), None)
    return c.Harm(targets, weapon=weapon, source=source, ap="ap" in roles.keys, using=thing, net="net" in roles.keys)


def harm_back(words: Words, lead: Lead) -> c.Command | None:
    """ "Keeler gets 2 harm back" and "remove 2 harm from Keeler" heal."""
    takes_off = words.lower[lead.start].startswith(("remov", "eras")) or words.find(("harm back", "harm off"))
    gives_back = words.lower[lead.start].startswith(("giv", "get")) and words.find(("back",))
    is_gear = own_weapon(words.fork(words.at), words.vocabulary.sheet(lead.who)) is not None
    return heal(words, lead) if (takes_off or gives_back) and "harm" in words.text.lower() and not is_gear else None


def heal(words: Words, lead: Lead) -> c.Command:
    roles = gather(words, _HEALING, new_names=not lead.subjects)
    roles.unknown += [*roles.stats, *roles.named("with", *english.ENEMY_WORDS)]
    roles.check("heal NAME 2")
    targets = roles.named(*_AT, "from", "of") or lead.subjects
    own = None if words.vocabulary.by_mc else words.vocabulary.sheet(lead.who)
    targets = targets or ((own.name,) if own and not roles.names else ())
    healer = None if words.vocabulary.by_mc or (lead.subjects and targets is lead.subjects) else lead.who
    if not targets:
        raise Refusal("Say whom to heal. The command is: heal NAME 2.")
    goals = [key for key in roles.keys if key != "harm"]
    if roles.amounts and not goals and roles.amounts[0].link != "to" and roles.amounts[0].text != "s":
        return c.Heal(targets, number(roles.amounts[0].text, "Healing", 1, source=words.text), healer)
    sheet = words.vocabulary.sheet(targets[0]) if len(targets) == 1 else None
    if sheet and goals and not roles.amounts:
        amount = sheet.harm_max - sheet.harm_left - (0 if goals[0] == "full" else int(goals[0]))
        if amount < 1:
            raise Refusal(f"{sheet.name} is no worse than that already.")
        return c.Heal(targets, amount, healer)
    raise Refusal("Say by how much to heal.", c.Heal(targets, 1, healer), example=True)


def give(words: Words, lead: Lead) -> c.Command | None:
    """ "give Bish +1 forward", and "Bish takes +1 forward"."""
    is_give = words.lower[lead.start].startswith(("giv", "gave", "grant", "award"))
    is_bonus = any(word[0] in "+-" and word.endswith("harm") for word in words.lower)
    keys = {**_HARM, **_GIFTS, **_NEXT_BLOW} if is_give or (is_bonus and words.vocabulary.by_mc) else dict(_GIFTS)
    bracket = words.lower.index("(") if "(" in words.lower[words.at + 1 :] and words.lower[-1] == ")" else None
    roles = gather(words.until(bracket or len(words)).fork(words.at), keys, new_names=is_give)
    roles.reason = words.slice(bracket + 1, len(words) - 1) if bracket else roles.reason
    gifts = [_GIFTS[key] for key in dict.fromkeys(roles.keys) if key in _GIFTS]
    if is_bonus and "harm" in roles.keys and set(gifts) <= {"forward"}:
        gifts = ["harm"]
    if words.lower[lead.start].startswith("hold") and roles.amounts:
        gifts = ["hold"]
    if not gifts and not is_give:
        return None
    targets = roles.named(*_AT) if is_give else lead.subjects or ("me",)
    if not gifts and "harm" in roles.keys and roles.amounts and roles.amounts[0].text[0] not in "+-":
        is_gear = words.find(("a", "an")) and not all(map(words.vocabulary.character, targets))  # "Bish a bat 2-harm"
        return None if is_gear else _blow(words, roles, targets, roles.named(*_FROM))
    cause = "I can give one PC +1 forward, +1 ongoing, +1choice, +1harm or hold 2."
    cause += "" if gifts or roles.amounts else " Gear goes on a sheet with “sheet: add”, and off it with “sheet: drop”."
    typed = next((each.text for each in roles.amounts if each.text != "s"), "1")
    amount = number(typed, "An amount", -LARGEST_MODIFIER, LARGEST_MODIFIER, words.text)
    if (
        len(gifts) != 1
        or len(targets) != 1
        or roles.unknown
        or roles.stats
        or len(roles.amounts) > 1
        or roles.named(*english.ENEMY_WORDS)
    ):
        guess = names.near(roles.unknown[0], _GIFTS) if len(roles.unknown) == 1 else None
        line = c.Give(targets[0], _GIFTS[guess or "forward"], amount) if targets and targets != ("me",) else None
        raise Refusal(cause, line, example=not guess)
    if gifts == ["forward"] and not is_give and (targets == ("me",) or not words.vocabulary.by_mc):
        return c.Take("forward", amount, _reason(roles), lead.who)
    return c.Give(targets[0], gifts[0], amount=amount, reason=_reason(roles))


def fallen(words: Words, lead: Lead) -> c.Command | None:
    """ "Dremmer is dead"."""
    if len(lead.subjects) != 1 or words.vocabulary.character(lead.subjects[0]) not in words.vocabulary.npcs:
        return None
    words.take("of the fight", "of action", "of it", "of the battle", "cold")
    words.take("for good")
    end(words)
    return c.Out(lead.subjects[0])
