"""A move as data. The rulebook file has one key for each field here."""

from typing import Literal

from forum_bridge.rules.model.stored import stored

STATS = ("cool", "hard", "hot", "sharp", "weird")
BandName = Literal["strong", "weak", "miss"]
Lasts = Literal["once", "battle", "ongoing"]


@stored("Grant")
class Grant:
    """An effect that a band or an option leaves behind."""

    on: Literal["roll", "picks", "inflict", "suffer"]
    amount: int
    to: Literal["self", "ally", "enemy"] = "self"
    against: Literal["anyone", "enemy"] = "anyone"
    lasts: Lasts = "once"
    moves: tuple[str, ...] = ()
    orders: bool = False


@stored("Option")
class Option:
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

    @property
    def needs_ally(self) -> bool:
        return any(grant.to == "ally" for grant in self.effects)

    @property
    def needs_pc(self) -> bool:
        """NPCs never roll or pick, so only a PC can use an effect on either."""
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


@stored("Move")
class Move:
    name: str
    stat: Literal["cool", "hard", "hot", "sharp", "weird", "hx", "none"]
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

    @property
    def bands(self) -> dict[BandName, Band]:
        return {"strong": self.strong, "weak": self.weak, "miss": self.miss}

    @property
    def gives_hold(self) -> bool:
        """Then its options are bought with hold, not picked."""
        return bool(self.strong.hold or self.weak.hold or self.miss.hold)

    @property
    def grants(self) -> list[Grant]:
        of_options = [grant for option in self.options for grant in (*option.effects, *option.otherwise_effects)]
        return of_options + [grant for band in self.bands.values() for grant in band.effects]

    @property
    def leaves_effects(self) -> bool:
        return self.gives_hold or bool(self.grants)

    def option(self, name: str) -> Option:
        return next(option for option in self.options if option.name == name)


def band_of(total: int) -> BandName:
    return "strong" if total >= 10 else "weak" if total >= 7 else "miss"
