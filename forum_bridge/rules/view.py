"""The one gate for secrets: what an audience may know of a game. Replies and pages are made from this alone."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from functools import cached_property

from forum_bridge.rules.characters import calls, cast
from forum_bridge.rules.model import events as e
from forum_bridge.rules.model import names
from forum_bridge.rules.model.commands import (
    Act,
    Answer,
    Approve,
    Choice,
    Command,
    KnowsBetter,
    NameEnemy,
    Reject,
    Say,
    WriteNpc,
    Yield,
)
from forum_bridge.rules.model.moves import Option, typed
from forum_bridge.rules.model.remarks import Aim
from forum_bridge.rules.model.state import (
    Clock,
    Condition,
    Effect,
    Game,
    GameThread,
    Known,
    Npc,
    Offer,
    OwnMoves,
    PutToMc,
    Question,
    Roll,
    Settings,
    Sheet,
    Status,
    Title,
)
from forum_bridge.rules.play import conflict, picks, preview
from forum_bridge.rules.turn import Person


@dataclass(frozen=True, slots=True)
class SeenNpc:
    name: str
    harm_taken: int
    status: Status
    known: Known
    leader: str | None


@dataclass(frozen=True, slots=True)
class Waiting:
    question: Question
    title: Title | None
    people: tuple[Person, ...]
    lines: tuple[Command, ...]  # what the viewer, or else the first of the people, can send
    roll: Roll | None = None  # the viewer's own, if they are to pick on it
    enemy: str | None = None  # of a conflict's side
    aim: Aim | None = None  # of a side that can choose its enemy


@dataclass(frozen=True, slots=True)
class Offering:
    offer: Offer
    people: tuple[Person, ...]
    line: Answer  # an example


@dataclass(frozen=True)
class View:
    name: str
    mcs: tuple[Person, ...]
    accounts: dict[str, str]
    threads: dict[str, GameThread]
    sheets: tuple[Sheet, ...]
    npcs: tuple[SeenNpc, ...]
    effects: tuple[Effect, ...]
    waiting: tuple[Waiting, ...]
    conflicts: dict[int, Title]  # open and sealed
    sides: dict[int, tuple[str, ...]]  # who is in each of those
    so_far: dict[int, tuple[e.Fact, ...]]  # rolls, picks and held results, for the MC
    roster: tuple[Npc, ...]  # for the MC
    settings: Settings | None  # for the MC
    page: str | None
    moves: dict[str, OwnMoves]
    offers: tuple[Offering, ...] = ()  # they come from public results, so everyone sees them
    put_to_mc: tuple[PutToMc, ...] = ()
    clocks: tuple[Clock, ...] = ()  # those on show, or all for the MC
    notes: dict[str, tuple[str, ...]] = field(default_factory=dict)  # for the MC
    session: int = 0  # the latest one's number
    in_session: bool = False
    secret_names: dict[str, str] = field(default_factory=dict)  # for the MC, by the name that the thread knows
    pools: dict[str, int] = field(default_factory=dict)
    conditions: dict[str, Condition] = field(default_factory=dict)

    def held_by(self, name: str) -> list[Effect]:
        return self._by_holder.get(names.key(name), [])

    def holders_besides(self, listed: Iterable[str]) -> list[str]:
        """Those who carry an effect, and are not among these."""
        keys = set(map(names.key, listed))
        return [held[0].holder for key, held in self._by_holder.items() if key not in keys]

    @cached_property
    def _by_holder(self) -> dict[str, list[Effect]]:
        held = defaultdict(list)
        for effect in self.effects:
            held[names.key(effect.holder)].append(effect)
        return held


def view(game: Game, viewer: str | None, asker: str | None = None) -> View:
    """What one account may see in private or, with None, what the thread may.

    `asker` is the account that began the conversation being answered. The view then adds only their own unsealed picks.
    """
    is_mc = viewer in game.mcs
    asked = defaultdict(list)  # by entry
    for question in game.questions.values():
        asked[question.entry].append(question)
    sealed = {
        number: entry
        for number, entry in game.entries.items()
        if entry.is_conflict and (not entry.landed or any(question.sealed for question in asked[number]))
    }
    judged = [entry for entry in game.entries.values() if viewer in game.judges(entry) and not entry.landed]
    return View(
        name=game.name,
        mcs=tuple(Person(mc, game.accounts[mc]) for mc in game.mcs),
        accounts=game.accounts,
        threads=game.threads,
        sheets=tuple(game.sheets.values()),
        npcs=tuple(
            SeenNpc(n.name, harm_taken=n.harm_taken, status=n.status, known=n.known, leader=n.leader)
            for n in game.npcs.values()
            if n.known
        ),
        # An effect that a sealed conflict has set aside still looks unused.
        effects=tuple(replace(x, aside=None) for x in game.effects.values() if x.aside is None or x.aside in sealed),
        waiting=tuple(
            _waiting(game, _as_seen(game, q, viewer or asker), asked[q.entry], viewer)
            for q in game.questions.values()
            if _may_see(game, q, viewer)
        ),
        conflicts={number: entry.title for number, entry in sealed.items()},
        sides={number: tuple(side.character for side in entry.sides) for number, entry in sealed.items()},
        so_far=preview.for_judge(game, viewer or "", judged),
        roster=tuple(game.npcs.values()) if is_mc else (),
        settings=game.settings if is_mc else None,
        page=game.page,
        moves=game.moves,
        offers=tuple(_offering(game, offer) for offer in game.offers.values()),
        put_to_mc=game.last_asked,
        clocks=tuple(clock for clock in game.clocks.values() if clock.shown or is_mc),
        notes=game.notes if is_mc else {},
        pools=game.pools,
        conditions=game.settings.conditions,
        session=game.session.number,
        in_session=game.session.stage == "running",
        secret_names={now: secret for secret, now in game.secret_names.items()} if is_mc else {},
    )


def _offering(game: Game, offer: Offer) -> Offering:
    people = tuple(Person(account, game.accounts[account]) for account in game.offered_to(offer))
    return Offering(offer, people, Answer((Choice(typed(offer.options[0], offer.options)),), offer.entry))


def _may_see(game: Game, question: Question, viewer: str | None) -> bool:
    entry = game.entries.get(question.entry)
    if question.sealed or (question.kind == "approval" and entry is not None and entry.is_conflict):
        return viewer in game.addressees(question) or viewer in game.judges(entry)
    return True


def _as_seen(game: Game, question: Question, viewer: str | None) -> Question:
    """The question as this viewer may see it. Only its addressees and the MCs see the picks since sent in private."""
    if not question.unseen or viewer in (*game.addressees(question), *game.mcs):
        return question
    have = tuple(name for name in question.have if name not in question.unseen)
    return replace(question, have=have, count=question.count + len(question.unseen), unseen=())


def _waiting(game: Game, question: Question, of_its_entry: list[Question], viewer: str | None) -> Waiting:
    entry = game.entries.get(question.entry)
    people = tuple(Person(account, game.accounts[account]) for account in game.addressees(question))
    own = [person.id for person in people]
    stands_in = viewer not in own and viewer in game.judges(entry)
    shared = any(
        other.character != question.character and set(own) & set(game.addressees(other))
        for other in of_its_entry
        if other.options
        and question.options
        and (other.sealed, other.kind == "untenable") == (question.sealed, question.kind == "untenable")
    )
    if question.called:  # nobody can roll for a player
        lines = (Reject(question.entry) if stands_in else calls.line(game, question, question.called),)
        return Waiting(question, title=None, people=people, lines=lines)
    who = question.character if stands_in or shared else None
    title = entry.title if entry else None
    wait = Waiting(question, title=title, people=people, lines=_lines(game, question, who))
    if entry is None or question.kind not in ("picks", "invite") or (side := entry.side(question.character)) is None:
        return wait
    return replace(
        wait,
        roll=side.roll if viewer in own else None,
        enemy=side.enemy if entry.is_conflict else None,
        aim=conflict.aim_of(game, entry, side),
    )


def _lines(game: Game, question: Question, who: str | None) -> tuple[Command, ...]:
    number, left = question.entry, [option for option in question.options if option.name not in question.have]

    def choice(option: Option, ally: str | None = None) -> Choice:
        return Choice(typed(option, question.options), ally if option.needs_ally else None)

    if number in game.entries and game.entries[number].title.prize:
        left.sort(key=lambda option: not option.objective)  # whoever names a prize most likely wants it
    match question.kind:
        case "approval":
            return (Approve(number),)
        case "enemy" if question.character:
            return (WriteNpc(question.character, cast.SAMPLE_NPC),)
        case "enemy":
            return (NameEnemy(number, cast.some_enemy(game)),)
        case "session":
            name = question.character or ""
            who = name if len(game.characters_of(game.sheets[name].account)) > 1 else who
            return tuple(KnowsBetter(other, who=who) for other in (*cast.other_pcs(game, name)[:1], None))
        case "say":
            return (Say("the old bridge", number, who),)
        case "invite" if game.sheets[question.character or ""].status != "active":
            return (Yield(number, who),)
        case "invite":
            ranking = tuple(choice(option) for option in left if not option.needs_ally)
            return Answer(ranking, number, who), Act(None, who, entry=number), Yield(number, who)
        case "picks":
            side = game.entries[number].side(question.character)
            assert side is not None
            ally = next(iter(cast.other_pcs(game, side.character)), None) or cast.some_enemy(game)
            usable = [option for option in left if option in picks.available(game, side)]
            chosen = sorted(usable, key=lambda option: option.needs_ally)[: question.count]
            return (Answer(tuple(choice(option, ally) for option in chosen), number, who),)
        case "given" if question.count > 1:
            return (Answer(tuple(map(choice, left[: question.count])), number, who),)
        case _:
            return tuple(Answer((choice(option),), number, who) for option in left)
