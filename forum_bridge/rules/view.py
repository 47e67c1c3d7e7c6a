"""Removes a game's secrets for one audience. Replies and pages are built only from the `View` that this gives."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from functools import cached_property

from forum_bridge.rules.model import names
from forum_bridge.rules.model.events import Fact
from forum_bridge.rules.model.moves import Move
from forum_bridge.rules.model.state import Effect, Entry, Known, Npc, Outcome, Question, Roll, Side, Weapon
from forum_bridge.rules.model.state.game import Game, Session
from forum_bridge.rules.play import preview
from forum_bridge.rules.waiting import Waiting, waiting

WITHHELD = Outcome((), {})  # stands in for a secret outcome. The rules never advance an entry that has one
_NO_WEAPON = Weapon("", 0)
_SEALED_MOVE = Move("a sealed conflict", "none", battle=True, exchange=True, flow="conflict")
_SEALED_ROLL = Roll((), terms=(), total=0, band=None)


@dataclass
class View(Game):
    """A game without its secrets. The rules can run on the thread's view, and anyone may be shown the result."""

    waiting: tuple[Waiting, ...] = ()
    # The sides of each conflict that is still sealed.
    conflicts: dict[int, tuple[str, ...]] = field(default_factory=dict)
    # These are empty unless the viewer is an MC.
    so_far: dict[int, tuple[Fact, ...]] = field(default_factory=dict)  # an entry's rolls, picks and held result
    roster: dict[str, Npc] = field(default_factory=dict)  # every NPC, with its real numbers

    def who(self, accounts: Iterable[str]) -> str:
        """The names of people of whom any one may answer, like "mc or ana"."""
        return names.listed((self.accounts[account] for account in accounts), "or") or "the MC"

    def held_by(self, name: str) -> list[Effect]:
        return self._by_holder.get(names.key(name), [])

    def holders_besides(self, listed: Iterable[str]) -> list[str]:
        """The names that carry an effect and are not in `listed`, such as an ally who has no numbers."""
        keys = set(map(names.key, listed))
        return [held[0].holder for key, held in self._by_holder.items() if key not in keys]

    @cached_property
    def _by_holder(self) -> dict[str, list[Effect]]:
        held = defaultdict(list)
        for effect in self.effects.values():
            held[names.key(effect.holder)].append(effect)
        return held


def view(game: Game, viewer: str | None, asker: str | None = None) -> View:
    """What the account `viewer` may see in private or, if it is None, what the thread may see.

    A new field of `Game`, `Session`, `Entry` or `Npc` is left out until it is added here. Other records are shown whole
    or nearly so, and `tests/rules/test_view.py` fails when one gains a field.

    `asker` is given for a reply in a conversation that someone else began, where others may be reading. It adds only
    that account's own picks for unsealed moves.
    """
    is_mc = viewer in game.mcs
    asked = defaultdict(list)  # by entry
    for question in game.questions.values():
        asked[question.entry].append(question)
    sealed = {
        number: _sealed(entry)
        for number, entry in game.entries.items()
        if entry.is_conflict and (not entry.landed or any(question.sealed for question in asked[number]))
    }
    questions = {q.id: _as_seen(game, q, viewer or asker) for q in game.questions.values() if _may_see(game, q, viewer)}
    effects = {
        effect.id: replace(effect, aside=_may_be_used_by(game, sealed, effect))
        for effect in game.effects.values()
        if effect.aside is None or effect.aside in sealed
    }
    judged = [entry for entry in game.entries.values() if viewer in game.judges(entry) and not entry.landed]
    return View(
        name=game.name,
        # The default NPC is the only secret setting. With zeros, a forecast against a stranger needs no numbers.
        settings=replace(game.settings, default_npc=Npc("", _NO_WEAPON)),
        mcs=game.mcs,
        accounts=game.accounts,
        threads=game.threads,
        sheets=game.sheets,
        npcs={name: _as_known(npc, npc.known) for name, npc in game.npcs.items() if npc.known},
        effects=effects,
        entries={
            number: sealed.get(number) or _unsealed(entry, asked[number]) for number, entry in game.entries.items()
        },
        questions=questions,
        moves=game.moves,
        last_entry=game.last_entry,
        last_id=max((*effects, *questions), default=0),
        page=game.page,
        offers=game.offers,
        put_to_mc=game.put_to_mc,
        session=Session(game.session.number, game.session.stage, game.session.entry),
        former_names=game.former_names,
        pools=game.pools,
        clocks={name: clock for name, clock in game.clocks.items() if clock.shown or is_mc},
        notes=game.notes if is_mc else {},
        secret_names=game.secret_names if is_mc else {},
        waiting=tuple(waiting(game, question, asked[question.entry], viewer) for question in questions.values()),
        conflicts={number: tuple(side.character for side in entry.sides) for number, entry in sealed.items()},
        so_far=preview.for_judge(game, viewer or "", judged),
        roster=game.npcs if is_mc else {},
    )


def _may_see(game: Game, question: Question, viewer: str | None) -> bool:
    entry = game.entries.get(question.entry)
    if question.sealed or (question.kind == "approval" and entry is not None and entry.is_conflict):
        return viewer in game.addressees(question) or viewer in game.judges(entry)
    return True


def _as_seen(game: Game, question: Question, viewer: str | None) -> Question:
    """The question as this viewer may see it. Only its addressees and the MCs see picks that were sent in private."""
    if not question.unseen or viewer in (*game.addressees(question), *game.mcs):
        return question
    have = tuple(name for name in question.have if name not in question.unseen)
    return replace(question, have=have, count=question.count + len(question.unseen), unseen=())


def _as_known(npc: Npc, known: Known) -> Npc:
    """The NPC with 0 for each number that the thread has not seen."""
    return Npc(
        npc.name,
        weapon=known.weapon or _NO_WEAPON,
        armor=known.armor or 0,
        size=known.size,
        harm_taken=npc.harm_taken,
        leader=npc.leader,
        known=known,
        status=npc.status,
    )


def _unsealed(entry: Entry, its_questions: list[Question]) -> Entry:
    """An unsealed move, without any harm that awaits approval, or any picks and endings that were sent in private."""
    unseen = {name for question in its_questions for name in question.unseen}
    sides = tuple(_side_as_seen(entry, side, unseen) for side in entry.sides)
    outcome = entry.outcome and WITHHELD
    return Entry(entry.number, entry.title, sides, outcome=outcome, landed=entry.landed, from_offer=entry.from_offer)


def _side_as_seen(entry: Entry, side: Side, unseen: set[str]) -> Side:
    if entry.is_conflict:  # the reveal did not show the picks that were ranked too low to count
        return Side(side.character, side.move, side.enemy, roll=side.roll)
    return replace(
        side,
        ranking=tuple(pick for pick in side.ranking if pick.option not in unseen),
        given=tuple(pick for pick in side.given if pick.option not in unseen),
    )


def _sealed(entry: Entry) -> Entry:
    """A sealed conflict, reduced to who is in it and whom they named in the thread.

    Everything else is secret: the move, which an answer can change, and whether the side first attacked has rolled, and
    whom they strike.
    """
    title = entry.title
    sides = tuple(
        Side(side.character, _SEALED_MOVE, title.who if entry.is_drawn_in(side) else side.enemy, roll=_SEALED_ROLL)
        for side in entry.sides
    )
    return Entry(
        entry.number,
        replace(title, what=_SEALED_MOVE.name),
        sides,
        outcome=WITHHELD,
        opened_as=entry.opened_as,
        entrants=entry.entrants,
    )


def _may_be_used_by(game: Game, sealed: dict[int, Entry], effect: Effect) -> int | None:
    """The sealed conflict that could be using a one-use effect. Saying whether it really is would reveal a roll."""
    if effect.lasts != "once":
        return None
    holder, against = _leader(game, effect.holder), _leader(game, effect.against)
    for number, entry in sealed.items():
        if (side := entry.side(holder)) and (against is None or names.exact(against, entry.others(side))):
            return number
    return None


def _leader(game: Game, name: str | None) -> str | None:
    """For a PC's gang, that PC. Any other name is unchanged."""
    return (game.npcs[name].leader or name) if name in game.npcs else name
