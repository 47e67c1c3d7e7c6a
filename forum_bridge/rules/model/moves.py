"""A move as data. Each field here is a key of a rulebook file, and docs/reference/custom-moves.md explains it."""

import re
from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from typing import Any, Literal

from forum_bridge.rules.model.stored import stored

BandName = Literal["great", "strong", "weak", "miss"]
Lasts = Literal["once", "battle", "ongoing"]
EffectOn = Literal[
    "roll", "picks", "inflict", "suffer", "armor", "worn armor", "size", "swap", "stat", "result", "advantage",
    "harm", "heal", "counter", "spend", "hx", "set hx", "hold", "condition", "shift",
]  # fmt: skip
Recipient = Literal["self", "ally", "enemy", "gang", "others", "mc"]
# The kinds of effect that a character keeps for later, such as +1 forward.
CARRIED = ("roll", "picks", "inflict", "suffer", "armor", "worn armor")
# The kinds that happen as soon as a result is applied.
AT_ONCE = ("harm", "heal", "counter", "spend", "hx", "set hx", "hold", "condition", "shift")
# The kinds that can come from having a move. Here a "counter" or a "spend" is the price of naming that move.
STANDING = (*CARRIED, "size", "swap", "stat", "result", "advantage", "counter", "spend")
MC_HOLD = "mc hold"  # the counter on a sheet for the hold that the MC, or an NPC, has over that character
HOLD = "hold"  # as the `name` of a "spend" effect, it means hold from any move
BATTLE_MOVES = "battle moves"  # in a list of moves, it stands for every battle move
ROLES = {"who": "the roller", "enemy": "the enemy", "target": "the target", "ally": "the ally"}
_PLAIN_NAME = re.compile(r"[+-]?[^\W_][\w'-]*( [\w'-]+){0,7}")
_CLAUSE_WORDS = frozenset(("and", "vs", "against", "versus", "for", "with", "as", "then", "pick"))


@stored("Grant")
class Grant:
    """An effect that a move gives. Once a character carries it, it is an `Effect`."""

    on: EffectOn
    amount: int
    to: Recipient = "self"
    against: Literal["anyone", "enemy", "pc", "npc"] = "anyone"
    lasts: Lasts = "once"
    moves: tuple[str, ...] = ()
    orders: bool = False
    stats: tuple[str, ...] = ()  # it counts only on rolls of these stats
    named: bool = False  # its condition is in the story, so it counts only when a command names it
    name: str = ""  # the counter, condition or stat that changes, or the stat that is swapped in
    ap: bool = False
    most: int | None = None  # how high a stat can be raised
    instead_of: int = 0  # the smaller bonus that this one replaces
    on_hit: bool = False  # it does not count on a miss

    @property
    def needs_ally(self) -> bool:
        """An effect on the roller's own Hx needs an ally too, as the one whom the Hx is with."""
        return self.to == "ally" or self.on in ("hx", "set hx")

    @property
    def change(self) -> int:
        """What a "counter" or a "spend" adds to its counter."""
        return -self.amount if self.on == "spend" else self.amount

    def counter(self, other: str) -> str:
        """The name of the counter that changes. If it is kept for each person, it is like "strings on Rook"."""
        return f"{self.name} on {other}" if self.against == "enemy" else self.name


def kinds_for(recipient: Recipient) -> tuple[str, ...]:
    """The kinds of effect that the referee can apply to this recipient."""
    limited = {"mc": ("hold",), "gang": ("inflict", "suffer", "armor", "worn armor", "size"), "others": CARRIED}
    return limited.get(recipient, (*STANDING, *AT_ONCE))


@stored("Unapplied")
class Unapplied:
    """Printed words that a result reports as "Not applied", and the effect that they may mean."""

    text: str
    effect: Grant | None = None


@stored("Option")
class Option:
    """An item in one of a move's lists: a pick, something that hold buys, a question or a target's answer."""

    name: str
    text: str = ""
    aliases: tuple[str, ...] = ()
    inflict: int = 0
    suffer: int = 0
    harm: int | None = None
    effects: tuple[Grant, ...] = ()
    claims: bool = False
    objective: bool = False
    otherwise: str = ""
    otherwise_effects: tuple[Grant, ...] = ()
    hurt: int = 0
    ap: bool = False
    heal: int = 0
    mark: tuple[str, ...] = ()
    suspend: bool = False  # for an answer: the target loses a highlight
    needs: str | None = None  # for an answer: it has no effect unless the roller picked this option
    wins: bool = True  # False for a claim that can only cancel another
    unapplied: tuple[Unapplied, ...] = ()

    @property
    def wordings(self) -> tuple[str, ...]:
        return (self.text, self.name, *self.aliases)

    @property
    def needs_ally(self) -> bool:
        return any(grant.needs_ally for grant in self.effects)

    @property
    def needs_pc(self) -> bool:
        """Whether the ally must be a PC: the option changes their rolls or picks, and NPCs have neither."""
        return any(grant.to == "ally" and grant.on in ("roll", "picks") for grant in self.effects)

    @property
    def needs_enemy(self) -> bool:
        return self.harm is not None or any("enemy" in (grant.to, grant.against) for grant in self.effects)


@stored("Band")
class Band:
    text: str = ""
    picks: int = 0
    mc_picks: int = 0
    enemy_picks: int = 0
    takes: tuple[str, ...] = ()
    choice: bool = True
    hold: int = 0
    inflict: int = 0
    suffer: int = 0
    harm: int | None = None
    effects: tuple[Grant, ...] = ()
    say: Literal["self", "enemy", "mc"] | None = None
    watch: Literal["fire", "warn"] | None = None
    hurt: int = 0
    ap: bool = False
    heal: int = 0
    mark: tuple[str, ...] = ()
    asks: int = 0
    offer: tuple[str, ...] = ()
    npc: "Band | None" = None  # used in place of this band unless the target is a PC
    unapplied: tuple[Unapplied, ...] = ()

    @property
    def gives(self) -> int:
        """How many picks, hold and questions the roller gets."""
        return self.picks + self.hold + self.asks


def effects_of(part: Band | Option) -> tuple[Grant, ...]:
    """A band's or an option's effects, including those written with the shorthands `hurt`, `heal` and `mark`."""
    short = [Grant("counter", count, name=name) for name, count in Counter(part.mark).items()] if part.mark else []
    if part.hurt:
        short.append(Grant("harm", part.hurt, ap=part.ap))
    if part.heal:
        short.append(Grant("heal", part.heal))
    return (*part.effects, *short)


@stored("Move")
class Move:
    name: str
    stat: str  # one of the game's stats, "hx" or "none"
    gist: str = ""
    aliases: tuple[str, ...] = ()
    playbook: str = ""
    battle: bool = False
    ally: Literal["none", "optional", "needed"] = "none"
    hostile: bool = False
    exchange: bool = False
    flow: Literal["conflict", "single combat"] | None = None
    on_spend: str = ""
    strong: Band = Band()
    weak: Band = Band()
    miss: Band = Band()
    options: tuple[Option, ...] = ()
    great: Band | None = None  # 12+
    no_roll: Band | None = None  # the only band of a move with no dice
    stats: tuple[str, ...] = ()  # the stats that the roller chooses from, if there is a choice
    counter: str | None = None  # added in place of a stat
    questions: tuple[Option, ...] = ()
    answers: tuple[Option, ...] = ()
    standing: tuple[Grant, ...] = ()  # the effects of having the move
    adds: Literal["spent", "harm suffered"] | None = None  # rolled in place of a stat. `counter` says what is spent
    most: int | None = None  # the most that `adds` can add
    unapplied: tuple[Unapplied, ...] = ()  # from the sentences that belong to no band

    @property
    def bands(self) -> dict[str, Band]:
        if self.no_roll:
            return {"no_roll": self.no_roll}
        top = {"great": self.great} if self.great else {}
        return {**top, "strong": self.strong, "weak": self.weak, "miss": self.miss}

    @property
    def every_band(self) -> list[Band]:
        """The bands, including their versions against an NPC."""
        return [each for band in self.bands.values() for each in (band, band.npc) if each]

    @property
    def gives_hold(self) -> bool:
        """Whether any band gives hold. If so, the move's options are bought with hold, and not picked."""
        for band in (self.strong, self.weak, self.miss, self.great, self.no_roll):
            if band and (band.hold or (band.npc and band.npc.hold)):
                return True
        return False

    @property
    def menu(self) -> tuple[Option, ...]:
        """What `pick` can name when the move is made."""
        return () if self.gives_hold else self.options or self.questions

    @property
    def grants(self) -> list[Grant]:
        """The effects of all the bands and options, but not the standing ones."""
        of_options = [grant for option in self.options for grant in (*option.effects, *option.otherwise_effects)]
        return of_options + [grant for band in self.every_band for grant in band.effects]

    @property
    def leaves_effects(self) -> bool:
        return self.gives_hold or any(grant.on in (*CARRIED, "hold") for grant in self.grants)

    @property
    def may_deal_harm(self) -> bool:
        """Whether the move can deal harm, either at once or through its target's answer."""
        parts: list[Option | Band] = [*self.menu, *self.answers, *self.every_band]
        strikes = any(grant.on == "harm" and grant.to != "self" for grant in self.grants)
        return self.exchange or strikes or any(part.harm is not None for part in parts)

    @property
    def changes_allys_roll(self) -> bool:
        """Whether the move modifies an ally's next roll, as helping and interfering do."""
        grants = (grant for band in self.every_band for grant in band.effects)
        return self.ally == "needed" and any((g.on, g.to, g.lasts) == ("roll", "ally", "once") for g in grants)

    @property
    def when_named(self) -> tuple[Grant, ...]:
        """The effects of naming the move in brackets. A move that only gives "+1 forward" adds it to that roll."""
        given = effects_of(self.no_roll) if self.no_roll else ()
        if not all(each.on in CARRIED and (each.to, each.lasts) == ("self", "once") for each in given):
            given = ()
        return (*(each for each in self.standing if each.named), *given)

    def with_parts(self, band: Callable[[Band], Band], option: Callable[[Option], Option]) -> "Move":
        """A copy with each band, and each option and answer, replaced by what these functions return for it."""
        bands: dict[str, Any] = {name: band(old) for name, old in self.bands.items()}
        options, answers = tuple(map(option, self.options)), tuple(map(option, self.answers))
        return replace(self, options=options, answers=answers, **bands)

    def option(self, name: str) -> Option:
        for option in self.options + self.questions:
            if option.name == name:
                return option
        raise KeyError(name)

    def band_for(self, total: int) -> BandName:
        return "great" if self.great and total >= 12 else band_of(total)


def band_of(total: int) -> BandName:
    return "strong" if total >= 10 else "weak" if total >= 7 else "miss"


def typed(option: Option, options: Sequence[Option]) -> str:
    """How to type an option in a command: by name, or by number if the name would be misread, as "Run for it!" is."""
    if _PLAIN_NAME.fullmatch(option.name) and _CLAUSE_WORDS.isdisjoint(option.name.split()):
        return option.name
    return str(options.index(option) + 1)


def filled(text: str, people: Mapping[str, str | None]) -> str:
    """Put names in place of {who}, {enemy} and {ally}. A person who is not given is called "the roller" and so on."""

    def name(found: re.Match[str]) -> str:
        role = found[1]
        if named := people.get("enemy" if role == "target" else role):
            return named
        starts_sentence = re.search(r"(^|[.!?] )$", text[: found.start()])
        return ROLES[role].capitalize() if starts_sentence else ROLES[role]

    return re.sub(r"\{(who|enemy|target|ally)\}", name, text) if "{" in text else text
