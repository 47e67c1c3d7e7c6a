"""One command: find its game, read it, put it to the rules and record what comes of it."""

from dataclasses import replace
from typing import Literal

from forum_bridge.bridge import closing, routing
from forum_bridge.bridge.answering import Answering
from forum_bridge.bridge.asks import Ask
from forum_bridge.bridge.author import Author
from forum_bridge.bridge.mail import Lane
from forum_bridge.commands import NotACommand, Vocabulary, read
from forum_bridge.replies import notices
from forum_bridge.rules.decide import decide
from forum_bridge.rules.model import commands as c
from forum_bridge.rules.model import events as e
from forum_bridge.rules.model import names
from forum_bridge.rules.model.refusal import MOST_GAMES, Refusal
from forum_bridge.rules.play import picks
from forum_bridge.store import log, outbox

Result = Literal["ran", "refused", "talk"]
_QUEUE = c.Show("queue")


class Runner:
    def __init__(self, author: Author, answering: Answering) -> None:
        self.author, self.answering, self.ledger = author, answering, author.ledger
        self.entries: list[int] = []  # for the admin's log

    def run(self, ask: Ask) -> Result:
        author = self.author
        game_id = author.home
        try:
            game_id, text = routing.route(author, ask.text)
            game = author.game(game_id)
            words = routing.vocabulary(game, self.ledger.desk.rulebooks.of(game.name), author.id)
            if author.in_thread and not ask.tagged and not _answers_a_question(text, words):
                return "talk"
            command = read(text, words)
            if isinstance(command, c.Archive):
                closing.run(author, self.answering, command)
            else:
                self._decide(self._game_for(command, game_id, ask.text, text), command)
        except Refusal as refusal:
            if isinstance(refusal, NotACommand) and not ask.tagged:
                return "talk"
            self.answering.refuse(game_id, ask.text, refusal)
            return "refused"
        return "ran"

    def _game_for(self, command: c.Command, routed: int, typed: str, text: str) -> int:
        """Commands about threads can be for another game than the one where they were sent, or for a new one."""
        author = self.author
        match command:
            case c.StartGame():
                if len(routing.run_by(author)) >= MOST_GAMES:
                    raise Refusal(f"One MC can run at most {MOST_GAMES} games. Archive one, or remove its threads.")
                return 0
            case c.AddMc(account) if author.id in author.game(routed).mcs and _runs_too_many(author, account):
                raise Refusal(f"One MC can run at most {MOST_GAMES} games, and {account} runs that many.")
            case c.RemoveThread(url) if joined := log.thread(self.ledger.tx, author.world.forum_thread(url).id):
                return joined.game_id
            case c.AddThread() if author.in_thread and not routed:
                return routing.adopting(author, typed, text)
            case c.Show("help" | "moves"):
                return routed
        if not routed:
            raise routing.no_game(author, text)
        return routed

    def _decide(self, game_id: int, command: c.Command) -> None:
        author, ledger, starts = self.author, self.ledger, isinstance(command, c.StartGame)
        context = author.context(game_id)
        if not game_id and not starts:  # a thread with no game hears nothing from the referee
            context = replace(context, where="private")
        game, events = decide(author.game(game_id), context, command)
        if starts:
            game_id = author.world.game_id = ledger.create(game.name)
        if game_id:
            ledger.record(game_id, game, events, author.origin, author.item.id)
        if any(isinstance(event.fact, e.ThreadSet | e.ThreadRemoved) for event in events):
            author.threads_changed(game_id if starts else 0)
        self.entries += [event.entry for event in events if isinstance(event.fact, e.Titled) and event.entry]
        self.answering.report(game_id, events)
        if command == _QUEUE and (parked := outbox.counts(ledger.tx, game_id)["parked"]):
            self.answering.bag.add(Lane("person", author.id, game_id), notices.parked_count(parked))


def _runs_too_many(author: Author, typed: str) -> bool:
    person = author.world.person(names.unquoted(typed).removeprefix("@"))
    games = log.games_of(author.ledger.tx, person.id) if person else {}
    return person is not None and sum(person.id in author.game(game_id).mcs for game_id in games) >= MOST_GAMES


def _answers_a_question(text: str, words: Vocabulary) -> bool:
    try:
        command = read(text, words) if words.open else None
    except Refusal:
        return False
    return isinstance(command, c.Answer) and any(picks.fits(command.choices, options) for options in words.open)
