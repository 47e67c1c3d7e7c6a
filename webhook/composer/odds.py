"""A command's possible results, band by band, in the words of the referee's replies."""

from dataclasses import dataclass, replace

from forum_bridge.markup import Document, Line
from forum_bridge.replies import manual
from forum_bridge.replies.compose import for_the_record, tell
from forum_bridge.replies.play import effects, offers, questions, rolls
from forum_bridge.replies.play.options import option_lines, people_in
from forum_bridge.replies.reader import Reader
from forum_bridge.rules.forecast import THROWS, Result, Throw, throws_by_band, unshown
from forum_bridge.rules.model import events as e
from forum_bridge.rules.model import remarks as r
from forum_bridge.rules.model.commands import Act, Command
from forum_bridge.rules.model.moves import Move
from forum_bridge.rules.model.names import listed, signed
from forum_bridge.rules.model.state import Game, Roll, Title
from forum_bridge.rules.view import view
from webhook.composer.rehearsal import Rehearsal


@dataclass(frozen=True, slots=True)
class Outcome:
    """One possible result of a command, such as a weak hit."""

    name: str
    throws: list[Throw]  # the rolls of the dice, like (3, 4), that give this outcome
    told: Document  # what the thread would be told
    rest: list[str]  # further notes: harm that can't be worked out, and whom the game would then wait for
    rule: str = ""  # the move's rule for this band, shown if the result can't be worked out in full

    @property
    def out_of(self) -> int:
        """The number of possible throws: 36 with two dice, or 216 with three."""
        return 6 ** len(self.throws[0]) if self.throws else len(THROWS)

    @property
    def percent(self) -> int:
        return round(100 * len(self.throws) / self.out_of)


@dataclass(frozen=True, slots=True)
class Forecast:
    heading: Line
    gist: str
    roll: str  # like "2d6, hard +2"; empty if there is none
    uncounted: list[str]  # what the odds leave out, such as a bonus that a sealed conflict may be holding
    outcomes: list[Outcome]
    options: Document


def forecast(rehearsal: Rehearsal, command: Command, result: Result) -> Forecast:
    """`result` is from a rehearsal of the command with any dice. Each band costs one more rehearsal."""
    game, rulebook = rehearsal.game, rehearsal.page.rulebook
    move = rulebook.get(command.move) if isinstance(command, Act) else None
    titles = (event.fact.title for event in result.events if isinstance(event.fact, e.Titled))
    title = next(titles, Title("", "", ""))
    roll = result.rolled.roll if move and result.rolled else None
    uncounted = _uncounted(game, title)
    outcomes: list[Outcome] = []
    if roll and roll.may_be_lifted:
        uncounted.append("A move can raise a low roll here, so the odds are not shown.")
    elif move and roll:
        bands = throws_by_band(move, sum(term.amount for term in roll.terms), roll.edge)
        outcomes = [_of_band(rehearsal, command, move, band, throws) for band, throws in bands.items()]
    else:
        outcomes = [_outcome(rehearsal, "No roll", list(THROWS), result)]
    return Forecast(
        heading=[f"{title.who} · {rolls.subject(title, rulebook)}"] if title.who else [],
        gist=move.gist if move else "",
        roll=_sum(roll) if roll and not roll.may_be_lifted else "",
        uncounted=uncounted,
        outcomes=outcomes,
        options=option_lines(move.options or move.questions, people=people_in(title)) if move else [],
    )


def _sum(roll: Roll) -> str:
    dice = f"2d6 with {roll.edge}" if roll.edge else "2d6"
    return ", ".join([dice, *(f"{term.reason} {signed(term.amount)}" for term in roll.terms)])


def _uncounted(game: Game, title: Title) -> list[str]:
    """A note for each bonus that is reserved for a sealed conflict, and so is left out of the odds."""
    gangs = [npc.name for npc in game.npcs.values() if npc.leader and npc.leader in (title.who, title.enemy)]
    return [
        f"Not counted, since #{effect.aside} may be using it: {effect.holder}'s {effects.describe(effect)}."
        for effect in game.effects.values()
        if effect.aside and effect.holder in (title.who, title.enemy, *gangs)
    ]


def _of_band(rehearsal: Rehearsal, command: Command, move: Move, band: str, throws: list[Throw]) -> Outcome:
    label = "6 or less" if band == "miss" else manual.band_label(move, band)
    name = f"{rolls.BANDS[band].partition(',')[0].capitalize()} ({label})"
    rule = manual.band_summary(move.bands[band], move.hostile)
    result = rehearsal.run(command, throws[0]) if throws else None
    if result is None or result.is_conflict:
        return Outcome(name, throws, told=[], rest=[], rule=rule)
    outcome = _outcome(rehearsal, name, throws, result)
    landed = any(isinstance(event.fact, e.Landed) for event in result.events)
    if landed and (outcome.told or outcome.rest):
        return outcome
    return replace(outcome, rule=rule)


def _outcome(rehearsal: Rehearsal, name: str, throws: list[Throw], result: Result) -> Outcome:
    facts: list[e.Fact] = []
    rest: list[str] = []
    unsure: set[str] = set()  # the characters whose harm depends on a number that is still secret
    for fact in (event.fact for event in for_the_record(result.events)):
        match fact:
            case e.Harmed(blow=blow) if blow and (missing := unshown(rehearsal.game, blow)):
                unsure.add(fact.name)
                rest.append(f"Harm to {fact.name} depends on {listed(missing)}, which no result has shown.")
            case e.Harmed() | e.StatusSet() if fact.name in unsure:
                pass
            case e.Picked():
                facts.append(replace(fact, roll=None))
            case e.Titled() | e.Rolled() | r.NumbersAsked() | r.NewEnemy():
                pass
            case _:
                facts.append(fact)
    if rehearsal.needs_approval(result):
        rest.append("None of this lands until the MC approves it, and they may change it.")
    reader = Reader(lambda: view(result.game, None), rehearsal.page.rulebook, prompts=False)
    return Outcome(name, throws, told=tell(facts, reader), rest=rest + _left_open(result))


def _left_open(result: Result) -> list[str]:
    game = result.game
    lines = [
        f"Then it waits for {_people(game, game.addressees(question))} {questions.need(question)}."
        for question in game.questions.values()
        if question.entry == result.entry and question.kind != "untenable"
    ]
    if offer := game.offers.get(result.entry or 0):
        menu = f": {listed((option.name for option in offer.options), 'or')}" if offer.kind == "answer" else ""
        lines.append(f"Then {_people(game, game.addressees(offer))} {offers.may(offer)}{menu}.")
    return lines


def _people(game: Game, accounts: tuple[str, ...]) -> str:
    return listed((game.accounts[account] for account in accounts), "or")
