"""One command: find its game, read it, put it to the rules and record what comes of it."""

from dataclasses import replace
from typing import Literal

from forum_bridge.bridge.outbound.batch import Address
from forum_bridge.bridge.referee import archive_commands, routing
from forum_bridge.bridge.referee.context import PostContext
from forum_bridge.bridge.referee.feedback import Feedback
from forum_bridge.bridge.tags import Tag
from forum_bridge.commands import NotACommand, Vocabulary, read
from forum_bridge.replies import notices
from forum_bridge.rules.decide import decide
from forum_bridge.rules.model import commands as c
from forum_bridge.rules.model import events as e
from forum_bridge.rules.model import names
from forum_bridge.rules.model.options import is_pick_from
from forum_bridge.rules.model.refusal import MOST_GAMES, Refusal
from forum_bridge.store import log, outbox

Result = Literal["ran", "refused", "talk"]
_QUEUE = c.Show("queue")


class Runner:
    def __init__(self, author: PostContext, feedback: Feedback) -> None:
        self.author, self.feedback, self.work = author, feedback, author.work
        self.entries: list[int] = []  # for the admin's log

    def run(self, ask: Tag) -> Result:
        author = self.author
        game_id = author.home
        try:
            game_id, text = routing.route(author, ask.text)
            game = author.game(game_id)
            words = routing.vocabulary(game, self.work.deps.rulebooks.of(game.name), author.id)
            if author.in_thread and not ask.tagged and not _answers_a_question(text, words):
                return "talk"
            command = read(text, words)
            if isinstance(command, c.Archive):
                archive_commands.run(author, self.feedback, command)
            else:
                self._decide(self._game_for(command, game_id, ask.text, text), command)
        except Refusal as refusal:
            if isinstance(refusal, NotACommand) and not ask.tagged:
                return "talk"
            self.feedback.refuse(game_id, ask.text, refusal)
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
            case c.RemoveThread(url) if joined := log.thread(self.work.tx, author.world.forum_thread(url).id):
                return joined.game_id
            case c.AddThread() if author.in_thread and not routed:
                return routing.adopting(author, typed, text)
            case c.Show("help" | "moves"):
                return routed
        if not routed:
            raise routing.no_game(author, text)
        return routed

    def _decide(self, game_id: int, command: c.Command) -> None:
        author, work, starts = self.author, self.work, isinstance(command, c.StartGame)
        context = author.context(game_id)
        if not game_id and not starts:  # a thread with no game hears nothing from the referee
            context = replace(context, where="private")
        game, events = decide(author.game(game_id), context, command)
        if starts:
            game_id = author.world.game_id = work.create(game.name)
        if game_id:
            work.record(game_id, game, events, author.origin, author.item.id)
        if any(isinstance(event.fact, e.ThreadSet | e.ThreadRemoved) for event in events):
            author.threads_changed(game_id if starts else 0)
        self.entries += [event.entry for event in events if isinstance(event.fact, e.Titled) and event.entry]
        self.feedback.report(game_id, events)
        if command == _QUEUE and (parked := outbox.counts(work.tx, game_id)["parked"]):
            self.feedback.bag.add(Address("person", author.id, game_id), notices.parked_count(parked))


def _runs_too_many(author: PostContext, typed: str) -> bool:
    person = author.world.person(names.unquoted(typed).removeprefix("@"))
    games = log.games_of(author.work.tx, person.id) if person else {}
    return person is not None and sum(person.id in author.game(game_id).mcs for game_id in games) >= MOST_GAMES


def _answers_a_question(text: str, words: Vocabulary) -> bool:
    try:
        command = read(text, words) if words.open else None
    except Refusal:
        return False
    return isinstance(command, c.Answer) and any(is_pick_from(command.choices, options) for options in words.open)
