"""The rows for each kind of item on a sheet. To add a kind, add its row here and its field to `SheetLines`."""

from collections.abc import Callable

from forum_bridge.commands import slots
from forum_bridge.commands.rows import Found, NoReading, in_range
from forum_bridge.commands.sheets import item_slots, npcs
from forum_bridge.rules.model import names
from forum_bridge.rules.model.commands import SheetLines
from forum_bridge.rules.model.moves import BATTLE_MOVES
from forum_bridge.rules.model.refusal import Refusal
from forum_bridge.rules.model.state import HIGHEST, LOWEST, Gear, StandingBonus

LONGEST_TAGS = 200
PHRASES = {
    "value": "{signed:value}|[±] {amount:value}",
    "adding": "[<add>|also|plus|buy|bought] =implies:add",
    "add": r'(add|("gear"|weapon|equipment|inventory|crap|item|stuff|fashion|armor) \:) =says_add',
    "bond": "{other} [be|to|at] [hx] <value>|everyone [else] =everyone <value>",
}


def _name(found: Found) -> str:
    if sum(len(tag) + 1 for tag in found.all("tag")) > LONGEST_TAGS:
        raise Refusal(f"A thing's tags have at most {LONGEST_TAGS} characters.")
    return names.unquoted(slots.checked_name(found.get("thing")))


def _stat(found: Found) -> SheetLines:
    stat = found.get("stat")
    highlights = (stat,) if found.has("highlighted") else None
    return SheetLines({stat: found.number("value", "A stat", LOWEST, HIGHEST)}, highlights=highlights)


def _weapon(found: Found) -> SheetLines:
    weapon = npcs.weapon(found, _name(found))
    assert weapon is not None
    return SheetLines(weapons=(weapon,))


def _gear(found: Found) -> SheetLines:
    vocabulary = found.vocabulary
    for name in ("experience", *vocabulary.counters, *vocabulary.game.settings.conditions):
        if f" {found.get('thing').lower()}".endswith(f" {name}"):
            raise NoReading  # "add more xp" is about the counter, and "add afraid" about the condition
    plus = found.number("plus", "Armor", 1, default=0)
    return SheetLines(gear=(Gear(_name(found), found.number("armor", "Armor"), plus, tags=tuple(found.all("tag"))),))


def _armor(found: Found) -> SheetLines:
    """Armor in brackets is not the character's own: in "Rolf (2-harm, 1-armor)", it is Rolf's."""
    if item_slots.in_brackets(found.words, found.captures[0].start):
        raise NoReading
    return SheetLines(armor=found.number("armor", "Armor"))


def _bonus(found: Found) -> SheetLines:
    reason = names.unquoted(slots.checked_name(found.get("reason")))
    if not (amount := found.modifier("signed", "A bonus")):
        raise Refusal(f"That would add nothing. To end a bonus, send “sheet: drop {reason}”.")
    return SheetLines(bonuses=(StandingBonus(reason, found.get("on", "harm"), amount),))


def _harm(found: Found) -> SheetLines:
    level, most = found.number("level", "Harm", default=0), found.number("most", "The most Harm", 1)
    if found.has("taken") or (found.vocabulary.rulebook.game.harm_up and not found.has("left")):
        return SheetLines(harm_taken=level, harm_max=most)
    return SheetLines(harm_left=level, harm_max=most)


def _counter(found: Found) -> SheetLines:
    game, name = found.vocabulary.game, found.get("counter")
    if name in game.pools or name in game.settings.conditions:
        raise NoReading
    stored = found.vocabulary.rulebook.game.stored(name)
    return SheetLines(counters={stored: found.number("count", "A counter", 0, 999)})


def _hx(found: Found) -> SheetLines:
    """Hx with "everyone else" gets the name "", until `listing.with_everyone` replaces it with the PCs."""
    other = "" if found.has("everyone") else slots.checked_name(found.get("other"))
    return SheetLines(hx={other: in_range(found.get("value"), "Hx", LOWEST, HIGHEST)})


def _drop(found: Found) -> SheetLines:
    if found.has("improvement"):
        return SheetLines(drops=(f"improvement {found.get('amount', '')}".strip(),))
    things = dict.fromkeys(found.all("thing"))
    return SheetLines(drops=("gang",) if found.has("gang") else tuple(map(slots.checked_name, things)))


def _swap(found: Found) -> SheetLines:
    return SheetLines(swaps={found.get("move").name if found.has("move") else BATTLE_MOVES: found.get("stat")})


# Each kind is a template, and the function that makes its item. The flag `=implies` gives a word that the next item of
# the list may leave out, such as the "hx" of "hx Bish +1, Marie -1".
KINDS: tuple[tuple[str, Callable[[Found], SheetLines]], ...] = (
    ("{stat} [be|to|of] [now] <value> [(highlight|highlighted) =highlighted]|<value> {stat}", _stat),
    (r'<adding> {thing} {tag}* (<harm>|(\(|\:) ("harm"|damage|dmg) {amount:rating}) {tag}*', _weapon),
    ("<adding> <harm> {tag}* {adjoining_thing:thing}", _weapon),
    ("<adding> {thing} {tag}* ([worth] <rated_armor>|{signed:plus} armor) {tag}*", _gear),
    ("<adding> {amount:armor} armor {adjoining_thing:thing}", _gear),
    ("(<add>|and =one_more) {thing} {tag}* =implies:add", _gear),
    ("[<add>] <rated_armor> [now|total|in all]", _armor),
    ('[add] {signed} ("harm"|armor =on:armor) ({bracketed:reason}|(from|for) {thing:reason})', _bonus),
    ('[current] "harm" ({amount:level} [(/|of) {amount:most}] [left =left|taken =taken]|(none|unhurt) =taken)', _harm),
    ('"harm" (left =left|taken =taken) {amount:level} [(/|of) {amount:most}]', _harm),
    ("{counter} {amount:count} [(/|of) {amount}]|[<add>] [oddment [worth]] {amount:count} {counter}", _counter),
    ("(hx [with|for|on] <bond>|(hx <value>|<value> hx) [with|for] {other}|{pc:other} hx <value>) =implies:hx", _hx),
    ("(playbook|class) {thing}|[playbook|class] {playbook:thing}", lambda found: SheetLines(playbook=_name(found))),
    (
        "(highlight|highlighted) [stat] (none|{stat} ([and] {stat})*) =implies:highlight",
        lambda found: SheetLines(highlights=tuple(dict.fromkeys(found.all("stat")))),
    ),
    ("count as ({size} [gang]|one person)", lambda found: SheetLines(size=found.get("size", 0))),
    ('<gang_number>* "gang" (<gang_number>|"gang")*', lambda found: SheetLines(gang=npcs.numbers(found))),
    ("(use|roll [+]) {stat} [instead of [roll] [+] {stat:usual}] (for|to|on) ({move}|[all] battle [move])", _swap),
    (
        "(drop|remove|lose|lost) ({thing} (and {thing})* [{bracketed}]|gang =gang"
        "|[last] improvement =improvement [{amount}|{entry:amount}])",
        _drop,
    ),
    ("<add> [none|nothing] =implies:add", lambda _: SheetLines()),
    ('"stats"|thanks|thank you|thx|cheers', lambda _: SheetLines()),
)
