"""The table page's composer: from a query string to its two forms, their finished tags and a forecast."""

from collections.abc import Collection
from dataclasses import dataclass, field, replace
from typing import Any

from werkzeug.datastructures import MultiDict

from forum_bridge import bbcode, commands
from forum_bridge.bridge.table_page import TablePage
from forum_bridge.commands.writing import rating
from forum_bridge.forums import registry
from forum_bridge.replies import manual, remarks
from forum_bridge.rules.characters import cast
from forum_bridge.rules.forecast import THROWS, Hit, forecast, is_conflict, public_game
from forum_bridge.rules.harm.dealing import GANG
from forum_bridge.rules.model import names
from forum_bridge.rules.model.commands import Act, Choice, Command, Join, SheetLines
from forum_bridge.rules.model.moves import Move, typed
from forum_bridge.rules.model.refusal import LARGEST_MODIFIER, LONGEST_NAME, Refusal
from forum_bridge.rules.model.state import UNARMED, Game, Sheet, Side, Term, Weapon
from forum_bridge.rules.play import conflict, picks

BANDS = {"great": "Strong hit (12+)", "weak": "Weak hit (7–9)", "miss": "Miss (6 or less)", "no_roll": "No roll"}
GEAR_ROWS = (1, 2)
_RATINGS = (*(Weapon("", harm, ap) for ap in (False, True) for harm in range(1, 7)), Weapon("", 0, stun=True))
_MARKUP = dict.fromkeys(map(ord, '[]"*_~`@\\'))
_UNWRITABLE = "The referee would misread that. Try plainer words, without punctuation."


@dataclass(frozen=True, slots=True)
class Field:
    name: str
    label: str
    value: str
    kind: str  # select, text or checkbox
    options: dict[str, str] = field(default_factory=dict)  # each value's label


@dataclass
class Form:
    """Each method adds a field and returns its value. One that the form does not offer falls back to the default."""

    args: "MultiDict[str, str]"
    fields: list[Field] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    tag: str = ""

    def select(self, name: str, label: str, options: dict[str, str], default: str | None = None) -> str:
        value = self.args.get(name)
        if value is None or value not in options:
            value = next(iter(options)) if default is None else default
        self.fields.append(Field(name=name, label=label, value=value, kind="select", options=options))
        return value

    def number(self, name: str, label: str, low: int, high: int) -> int:
        options = {str(n): names.signed(n) if n and low < 0 else str(n) for n in range(high, low - 1, -1)}
        return int(self.select(name, label, options, "0"))

    def text(self, name: str, label: str) -> str:
        """The field keeps what was typed. What is returned has nothing that a forum would take for markup."""
        typed = "".join(char if char.isprintable() else " " for char in self.args.get(name, "")[: LONGEST_NAME + 1])
        if len(typed) > LONGEST_NAME:
            self.notes.append(f"“{label}” holds at most {LONGEST_NAME} characters, so the rest is left out.")
        self.fields.append(Field(name=name, label=label, value=typed[:LONGEST_NAME], kind="text"))
        return commands.tidy(commands.tidy(typed[:LONGEST_NAME]).translate(_MARKUP))

    def checkbox(self, name: str, label: str) -> bool:
        self.fields.append(Field(name=name, label=label, value="on" if self.args.get(name) else "", kind="checkbox"))
        return bool(self.args.get(name))


def context(page: TablePage, args: "MultiDict[str, str]") -> dict[str, Any]:
    """What composer.html shows."""
    game, move, join = public_game(page.view), Form(args), Form(args)
    shown: dict[str, Any] = {"move": move, "join": join, "page": page.page, "longest": LONGEST_NAME, "odds": None}
    try:
        side = _move(page, game, move)
        shown["odds"] = _odds(page, side)
    except Refusal as refusal:
        move.notes.append(refusal.cause)
    try:
        _join(page, game, join)
    except Refusal as refusal:
        join.notes.append(refusal.cause)
    return shown


def _named(options: Collection[str], blank: str = "") -> dict[str, str]:
    return ({"": blank} if blank else {}) | {name: name for name in options}


def _move(page: TablePage, game: Game, form: Form) -> Side:
    if not (able := [sheet.name for sheet in game.sheets.values() if sheet.status == "active"]):
        raise Refusal("No character can make a move yet. Join below.")
    if not page.rulebook.moves:
        raise Refusal("This game has no moves yet.")
    sheet = game.sheets[form.select("character", "Character", _named(able))]
    move = page.rulebook.moves[form.select("move", "Move", _named(page.rulebook.moves))]
    enemy = None if move.stat == "hx" else _enemy(game, sheet, form)
    ally = _ally(game, sheet, move, form)
    stat = form.select("stat", "Stat", _named(move.stats)) if move.stats else None
    weapon = form.select("weapon", "Weapon", _weapons(game, sheet)) if _can_harm(move) and not stat else None
    amount = 0 if move.no_roll else form.number("modifier", "Modifier", -LARGEST_MODIFIER, LARGEST_MODIFIER)
    reason = commands.tidy(form.text("reason", "Reason for it").replace("(", " ").replace(")", " "))
    ordered = any(effect.orders and names.same(effect.holder, sheet.name) for effect in game.effects.values())
    act = Act(
        move.name,
        who=sheet.name if len(game.characters_of(sheet.account)) > 1 else None,
        enemy=enemy,
        ally=None if move.ally == "none" else ally,
        weapon=stat or weapon,
        modifiers=(Term(reason or "modifier", amount),) if amount else (),
        orders=ordered and form.checkbox("orders", "Following orders"),
    )
    side = _side(game, sheet, move, act)
    if is_conflict(game, side):
        conflict.check_target(game, side)
        form.notes.append("Against a PC, picks go by private message. Post this tag, and the referee asks you both.")
    else:
        act = replace(act, choices=_ranking(move, ally, form))
        side = _side(game, sheet, move, act)
    tag, read = _written(page, game, act)
    if not (isinstance(read, Act) and read.move == move.name and _side(game, sheet, move, read) == side):
        raise Refusal(_UNWRITABLE)
    form.tag = tag
    return side


def _npcs(game: Game) -> list[str]:
    return [npc.name for npc in game.npcs.values() if npc.status == "active"]


def _enemy(game: Game, sheet: Sheet, form: Form) -> str | None:
    others = [name for name in (*_npcs(game), *cast.other_pcs(game, sheet.name)) if name != sheet.gang]
    chosen = form.select("enemy", "Enemy", _named(others, "No one named"))
    typed = form.text("stranger", "Or a new name")
    # In quotes, so that the referee doesn't complete it to some other name.
    return f'"{typed}"' if typed else chosen or None


def _ally(game: Game, sheet: Sheet, move: Move, form: Form) -> str | None:
    options = () if move.gives_hold else move.options
    if move.ally == "none" and not any(option.needs_ally for option in options):
        return None
    only_pcs = move.stat == "hx" or any(option.needs_pc for option in options)
    others = cast.other_pcs(game, sheet.name) + ([] if only_pcs else _npcs(game))
    blank = "No one named" if move.ally == "optional" or not others else ""
    return form.select("ally", "Ally", _named(others, blank)) or None


def _can_harm(move: Move) -> bool:
    shoots = any(band.harm is not None or band.watch for band in move.every_band)
    return move.exchange or shoots or any(option.harm is not None for option in (*move.options, *move.answers))


def _weapons(game: Game, sheet: Sheet) -> dict[str, str]:
    # “with gang” always means the gang, so a weapon of that name can't be asked for.
    carried = [weapon for weapon in sheet.weapons if not names.same(weapon.name, GANG)]
    options = {weapon.name: f"{weapon.name} ({rating(weapon)})" for weapon in carried}
    options.setdefault(UNARMED.name, f"{UNARMED.name} ({rating(UNARMED)})")
    if sheet.gang in _npcs(game):
        options[GANG] = f"{sheet.gang} ({rating(game.npcs[sheet.gang].weapon)})"
    return options


def _ordinal(number: int) -> str:
    return f"{number}{'th' if 10 < number % 100 < 14 else {1: 'st', 2: 'nd', 3: 'rd'}.get(number % 10, 'th')}"


def _ranking(move: Move, ally: str | None, form: Form) -> tuple[Choice, ...]:
    usable = [option.name for option in move.menu if ally or not option.needs_ally]
    menu = _named(usable, "Pick later")
    ranked = [form.select(f"pick{n}", f"{_ordinal(n)} pick", menu) for n in range(1, len(usable) + 1)]
    distinct = [name for name in dict.fromkeys(ranked) if name]
    form.notes += [f"“{name}” counts once, at its highest rank." for name in distinct if ranked.count(name) > 1]
    options = map(move.option, distinct)
    return tuple(Choice(typed(option, move.menu), ally if option.needs_ally else None) for option in options)


def _side(game: Game, sheet: Sheet, move: Move, act: Act) -> Side:
    """What the referee would take the command to mean."""
    enemy, ally = (cast.present(game, name) if name else None for name in (act.enemy, act.ally))
    if enemy in (sheet.name, sheet.gang):
        raise Refusal(f"{sheet.name} can't aim this move at themselves.")
    if move.ally == "needed" and ally is None:
        raise Refusal(f"There is no one yet whom {move.name} could be for.")
    who = cast.pc(game, act.who).name if act.who else sheet.name
    stat = names.exact(act.weapon or "", move.stats)
    weapon = None if stat else cast.weapon(game, sheet, act.weapon)
    side = Side(who, move, enemy, ally, weapon=weapon, modifiers=act.modifiers, orders=act.orders, stat=stat)
    ranking = picks.read(game, side, act.choices)
    return replace(side, ranking=ranking)


def _written(page: TablePage, game: Game, command: Command) -> tuple[str, Command]:
    """The tag, and what the referee reads in it. Raises Refusal unless it is live on every kind of forum."""
    tag = f"[{page.tag}]{commands.write(command)}[/{page.tag}]"
    found = [bbcode.find_tags(tag, page.tag, kind.dialect.syntax).tags for kind in registry.kinds().values()]
    if any(len(tags) != 1 for tags in found):
        raise Refusal(_UNWRITABLE)
    return tag, commands.read(found[0][0].text, commands.Vocabulary(page.rulebook, game.sheets, game.npcs))


def _sum(terms: tuple[Term, ...]) -> str:
    return ", ".join(f"{term.reason} {names.signed(term.amount)}" for term in terms)


def _harm(hit: Hit) -> str:
    if hit.unknown:
        so_far = f" So far: {_sum(hit.terms)}." if hit.terms else ""
        verb = "has" if len(hit.unknown) == 1 else "have"
        return f"Harm to {hit.target} is not known: {names.listed(hit.unknown)} {verb} not been shown.{so_far}"
    return f"{hit.target} is stunned." if hit.stun else f"{hit.target} suffers {hit.amount} ({_sum(hit.terms)})."


def _odds(page: TablePage, side: Side) -> dict[str, Any]:
    worked, bands = forecast(page.view, side), []
    for prospect in worked.prospects:
        lines = []
        if prospect.picks:
            lines.append(f"Picks {names.listed(prospect.picks)}.")
        if prospect.missing:
            lines.append(f"{prospect.missing} more to pick, not counted here.")
        if prospect.hold:
            lines.append(f"Hold {prospect.hold}.")
        if prospect.asks:
            lines.append(f"Ask {prospect.asks}.")
        if prospect.offer:
            lines.append(f"The target may answer: {names.listed(prospect.offer, 'or')}.")
        if prospect.text:
            lines.append(remarks.sentence(prospect.text))
        for case in prospect.cases:
            harm = [_harm(hit) for hit in case.hits]
            if case.given and harm:
                harm = [f"If {prospect.picker} picks {names.listed(case.given)}: {' '.join(harm)}"]
            lines += harm
        if prospect.picker and not any(case.hits for case in prospect.cases):
            lines.append(f"The rest depends on what {prospect.picker} picks.")
        percent = round(100 * prospect.throws / len(THROWS))
        name = BANDS.get(prospect.band) or f"Strong hit ({manual.band_label(side.move, prospect.band)})"
        bands.append({"name": name, "throws": prospect.throws, "percent": percent, "lines": lines})
    rolled = not side.move.no_roll
    return {"terms": _sum(worked.terms), "gist": side.move.gist, "rolled": rolled, "bands": bands, "of": len(THROWS)}


def _join(page: TablePage, game: Game, form: Form) -> None:
    name = form.text("join_name", "Name")
    stats = {stat: form.number(f"join_{stat}", stat.capitalize(), -3, 3) for stat in page.rulebook.stats}
    armor = form.number("join_armor", "Armor", 0, 3)
    ratings, gear = {rating(each): each for each in _RATINGS}, {}
    for row in GEAR_ROWS:
        called = form.text(f"join_gear{row}", f"Gear {row}")
        rated = form.select(f"join_harm{row}", f"Harm of gear {row}", _named(ratings), "2-harm")
        if called:
            gear[names.key(called)] = replace(ratings[rated], name=called)
    if not name:
        return
    if taken := names.exact(name, [*game.sheets, *game.npcs]):
        raise Refusal(f"{game.name} already has a {taken}.")
    lines = SheetLines(stats, armor, tuple(gear.values()))
    tag, read = _written(page, game, Join(name, lines))
    if not (isinstance(read, Join) and (names.unquoted(read.name), read.lines, read.account) == (name, lines, None)):
        raise Refusal(_UNWRITABLE)
    form.tag = tag
