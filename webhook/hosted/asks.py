"""The forms for what one person must answer. Each form sends a command that they could have typed."""

import hashlib
from collections.abc import Sequence
from dataclasses import dataclass, replace

from forum_bridge.bridge.referee.questions import open_to_the_mc, speaking_for
from forum_bridge.commands import NPC_NUMBERS, spell, write
from forum_bridge.markup import Bold, Document, Line
from forum_bridge.replies.campaign import sessions
from forum_bridge.replies.compose import tell
from forum_bridge.replies.play import conflicts, offers, questions, rolls
from forum_bridge.replies.play.options import People, explained, people_in
from forum_bridge.replies.reader import Reader
from forum_bridge.replies.service.notices import quoted
from forum_bridge.replies.service.readings import not_run_yet
from forum_bridge.rules.model import commands as c
from forum_bridge.rules.model.events import Rolled
from forum_bridge.rules.model.moves import Option, typed
from forum_bridge.rules.model.state import Offer, PutToMc
from forum_bridge.rules.waiting import Waiting
from forum_bridge.store import Tx, unconfirmed
from webhook import confirming
from webhook.composer import fields
from webhook.hosted.actions import Action, Blank, parts_of
from webhook.hosted.guard import Seat


@dataclass(frozen=True, slots=True)
class OptionButton:
    """An option that the person taps, to add it to their ranked picks."""

    name: str
    text: str
    words: str  # the option as it is written in the command
    allies: dict[str, str]  # for an option that needs an ally: each name, and its words, like "for Bish"


@dataclass(frozen=True, slots=True)
class Ranking:
    lead: str  # the start of the command, like "pick #7"
    buttons: list[OptionButton]
    most: int  # how many options may be chosen


@dataclass(frozen=True, slots=True)
class WaitingCard:
    """A card under "Waiting for you"."""

    told: Document  # the move's heading, and what has happened in it
    need: str  # the sentence that says what is wanted of the person
    private: bool
    ranking: Ranking | None = None
    actions: Sequence[Action] = ()

    @property
    def id(self) -> str:
        """While this id stays the same, the page keeps what was tapped or typed in the form."""
        return "ask-" + hashlib.sha256(repr(self).encode()).hexdigest()[:12]


def waiting_on(tx: Tx, seat: Seat, reader: Reader) -> list[WaitingCard]:
    view, me = reader.view, str(seat.person.id)
    own = unconfirmed.of_account(tx, me, seat.game_id)[:1]
    of_players = open_to_the_mc(tx, seat.game_id, seat.game, me) if me in view.mcs else []
    asks = [_to_confirm(not_run_yet(each.tag, each.cause), "Choose one.", each) for each in own]
    asks += [_question(wait, reader) for wait in view.waiting if me in wait.accounts]
    asks += [_put_to_mc(question) for question in view.put_to_mc if me in view.mcs]
    asks += [_offer(offer, reader) for offer in view.offers.values() if me in view.addressees(offer)]
    for each in of_players:
        name, prefix = speaking_for(seat.game, each)
        told: Line = [Bold(name), f" has not said what {quoted(each.tag, 80)} means."]
        asks.append(_to_confirm([told], "Leave it to them, or answer for them.", each, prefix))
    return asks


def _to_confirm(told: Document, need: str, asked: unconfirmed.Unconfirmed, prefix: str = "") -> WaitingCard:
    answers = [Action(label, [prefix + command]) for command, label in confirming.buttons(asked).items()]
    return WaitingCard(told, need, private=True, actions=answers)


def _put_to_mc(question: PutToMc) -> WaitingCard:
    heading: Line = [Bold(f"#{question.entry} {question.character}"), f" asks “{question.text}”"]
    return WaitingCard([heading], "Answer it in the story. It stays here until their next move.", private=False)


def _question(wait: Waiting, reader: Reader) -> WaitingCard:
    question, number, line = wait.question, wait.question.entry, wait.lines[0]
    told = [rolls.heading(number, wait.title, reader.rulebook)] if wait.title else []
    if wait.roll:
        told.append(rolls.rolled(Rolled(question.character or "", wait.roll, fresh=False)))
    ranking, actions = None, [_button(each) for each in wait.lines if not isinstance(each, c.Answer)]
    match line:
        case c.Approve():
            told += tell(reader.view.so_far.get(number, ()), reader)
            actions = _rulings(number, reader)
        case c.Say():
            actions = [Action("Say it", [write(replace(line, text="")), Blank("Where")])]
        case c.WriteNpc(name):
            actions = [Action("Send the numbers", parts_of(f"npc {{it}}: {NPC_NUMBERS}", spell(name), {}))]
        case c.NameEnemy():
            actions = [Action("Name the enemy", [f"enemy {number}:", Blank("Enemy")])]
        case c.KnowsBetter():
            actions = [_who_knows(each) for each in sessions.every_answer(wait, reader.view)]
        case c.Answer():
            ranking = _ranking(wait, line, reader)
    if aim := wait.aim:
        told.append([conflicts.aim(aim)])
        lead = "Roll, and strike" if question.kind == "invite" else "Strike"
        turns = [
            Action(f"{lead} {name} instead", [write(conflicts.turning_on(name, aim, reader))]) for name in aim.instead
        ]
        actions = turns + actions
    private = question.sealed or question.kind in ("enemy", "approval")
    return WaitingCard(
        told, f"You are asked {questions.need(question)}.", private=private, ranking=ranking, actions=actions
    )


def _ranking(wait: Waiting, answer: c.Answer, reader: Reader) -> Ranking:
    question, buttons = wait.question, []
    for option in question.options:
        if option.name not in question.have:
            allies = fields.allies(reader.view, question.character or "", option.needs_pc) if option.needs_ally else []
            buttons.append(_option_button(option, question.options, questions.spoken_of(wait), allies))
    most = len(buttons) if question.kind in ("picks", "invite") else max(1, question.count)
    return Ranking(write(replace(answer, choices=())), buttons, most)


def _who_knows(answer: c.KnowsBetter) -> Action:
    return Action(f"{answer.other}, less well" if answer.amount < 0 else answer.other or "Nobody", [write(answer)])


def _button(line: c.Command) -> Action:
    if isinstance(line, c.Yield):
        return Action("Yield", [write(line)], "Yielding gives up this fight, and can't be taken back.")
    shows_roll = isinstance(line, c.Act) and line.move is None
    return Action("See my roll first" if shows_roll else f"Send “{write(line)}”", [write(line)])


def _offer(offer: Offer, reader: Reader) -> WaitingCard:
    buttons = [
        _option_button(each, offer.options, people_in(offer.title), [], offer.kind == "answer")
        for each in offer.options
    ]
    own_words = Action("Ask that", [write(c.Ask("", offer.entry)), Blank("Or a question of your own")])
    return WaitingCard(
        told=[rolls.heading(offer.entry, offer.title, reader.rulebook)],
        need=f"You {offers.may(offer)}.",
        private=False,
        ranking=Ranking(write(c.Answer((), offer.entry)), buttons, offer.left),
        actions=[own_words] if offer.kind == "ask" else [],
    )


def _option_button(
    option: Option, menu: Sequence[Option], people: People, allies: list[str], as_answer: bool = False
) -> OptionButton:
    return OptionButton(
        name=option.name,
        text=explained(option, people, as_answer),
        words=typed(option, menu),
        allies={name: f"for {spell(name)}" for name in allies},
    )


def _rulings(number: int, reader: Reader) -> list[Action]:
    """The MC's Approve and Reject forms. Approve has a box for each character's harm, to adjust it."""
    amounts: list[str | Blank] = []
    for name, total in questions.proposed_harm(number, reader).items():
        joint = ", " if amounts else f"adjust {number}: "
        amounts += [f"{joint}{spell(name)} suffers", Blank(f"{name} suffers", "number", total)]
    approve = write(c.Approve(number))
    return [
        Action("Approve", amounts, if_unchanged=approve) if amounts else Action("Approve", [approve]),
        Action("Reject", [f"reject {number}:", Blank("Reason, which everyone sees", required=False)]),
    ]
