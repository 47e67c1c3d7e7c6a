"""One post in one transaction: mark it handled, draw the dice, append the events and queue the replies."""

from dataclasses import replace
from functools import cached_property
from typing import Literal

from forum_bridge.bridge import asks, routing
from forum_bridge.bridge.asks import Ask, Memory
from forum_bridge.bridge.ledger import Ledger
from forum_bridge.bridge.mail import NO_GAME_TITLE, Lane, Mailbag, Sender
from forum_bridge.bridge.offers import offer
from forum_bridge.bridge.world import Answers, PostWorld
from forum_bridge.commands import NotACommand, Vocabulary, read, spell, split_game, tidy
from forum_bridge.markup import Document
from forum_bridge.replies import notices
from forum_bridge.rules import answers, picks
from forum_bridge.rules import commands as c
from forum_bridge.rules import events as e
from forum_bridge.rules.referee import decide, happen
from forum_bridge.rules.refusal import MOST_GAMES, Refusal
from forum_bridge.rules.state import Game
from forum_bridge.rules.turn import Context, Person
from forum_bridge.store import inbox, log, outbox, places
from forum_bridge.store.inbox import Item

LONGEST_POST = 1_000_000  # bytes
MOST_IN_A_POST, MOST_IN_A_MESSAGE, MOST_A_MINUTE, MOST_REFUSALS = 20, 50, 60, 20


class Handling:
    def __init__(self, ledger: Ledger, item: Item, known: Answers) -> None:
        self.ledger, self.tx, self.desk, self.item = ledger, ledger.tx, ledger.desk, item
        self.world = PostWorld(ledger, item, known)
        self.in_thread = item.kind == "thread"
        self.joined = log.thread(self.tx, item.place_id) if self.in_thread else None
        self.home, lane = (self.joined.game_id if self.joined else 0), None
        if not self.in_thread:
            own = places.own_conversation(self.tx, item.place_id)
            mine = own is not None and own.account_id == item.author_id
            self.home = own.game_id if own and mine and own.game_id in self.games else 0
            trusted = own is not None and mine and own.current and item.one_to_one
            lane = (
                Lane("person", item.author_id, own.game_id) if own and trusted else Lane("conversation", item.place_id)
            )
        self.sender = Sender(
            item.author_id, item.author_name, item.place_id if self.in_thread else None, lane, item.url
        )
        self.bag = Mailbag(self.desk, f"{item.kind} {item.post_id} {item.version}", self.sender)
        for game_id in filter(None, (self.home, lane.game_id if lane else 0)):
            self.bag.games[game_id] = ledger.game(game_id)
        self.bag.several_games = not self.in_thread and len(self.games) > 1
        self.origin = log.Origin(item.due_at, self.sender.thread, item.post_id if self.in_thread else None)
        self.memory = Memory.load(item.memory)
        self.commands = self.refusals = 0
        self.entries: list[int] = []
        self._acknowledged: set[str] = set()

    @cached_property
    def games(self) -> dict[int, str]:
        return log.games_of(self.tx, self.item.author_id)

    @cached_property
    def recent(self) -> tuple[int, int]:
        return inbox.recent(self.tx, self.item.author_id, self.item.due_at)

    def run(self) -> None:
        try:
            self._read_post()
        except Refusal as refusal:
            self._refuse(self.home, None, refusal)
        self.bag.queue(self.tx)
        inbox.finish(self.tx, self.item, self.memory.dump(), self.commands, self.refusals)

    def _read_post(self) -> None:
        item = self.item
        text = item.text or ""
        if len(text) > LONGEST_POST or (len(text) > LONGEST_POST // 4 and len(text.encode()) > LONGEST_POST):
            if self.in_thread and f"[{self.desk.config.tag}" not in text.lower():
                return
            raise Refusal("That is over my limit of 1 MB for a post, so none of it has run.")
        found, trapped = asks.find(
            text, self.desk.config.tag, self.desk.forum.dialect.syntax, item.kind, item.one_to_one
        )
        if self._older_than_the_game():
            if item.version and any(ask.tagged and ask.key not in self.memory.refused for ask in found):
                self.memory.refused = [ask.key for ask in found[:MOST_IN_A_POST]]
                raise Refusal("That post is older than the game, so its tags never run. Make a new post.")
            return
        most = MOST_IN_A_POST if self.in_thread else MOST_IN_A_MESSAGE
        if sum(ask.tagged or not self.in_thread for ask in found) > most:
            what = "post" if self.in_thread else "message"
            raise Refusal(f"A {what} can hold at most {most} commands, so none of these has run.")
        found = [ask for index, ask in enumerate(found) if ask.tagged or index < most]
        if item.version:
            found = self._after_edit(found)
        if (
            trapped
            and (self.home or not self.in_thread)
            and (keys := [t[:80] for t in trapped[:most]]) != self.memory.trapped
        ):
            self.memory.trapped = keys
            self._complain(self.bag.lane_to(item.author_id, self.home, not item.one_to_one), notices.trapped(trapped))
        if found and self.recent[0] + sum(ask.tagged or not self.in_thread for ask in found) > MOST_A_MINUTE:
            raise Refusal(f"That is over the limit of {MOST_A_MINUTE} commands a minute, so none of these has run.")
        if self.in_thread and self.home and not item.version:
            self._close_say_where(found)
        talk = [ask.text for ask in found if not self._run(ask)]
        if item.one_to_one and not self.commands and not trapped:
            self._complain(self.bag.lane_to(item.author_id, self.home, False), notices.nothing_understood())
        elif item.one_to_one and talk:
            self.bag.add(self.bag.lane_to(item.author_id, self.home, False), notices.lines_skipped(talk))

    def _older_than_the_game(self) -> bool:
        joined, item = self.joined, self.item
        return bool(
            joined and item.id != joined.joined_by and (item.posted_at, item.id) < (joined.joined_at, joined.joined_by)
        )

    def _after_edit(self, found: list[Ask]) -> list[Ask]:
        item, edit = self.item, asks.after_edit(self.memory, found)
        if edit.newly_gone and self.home:
            for mc in self.ledger.game(self.home).mcs:
                notice = notices.tags_changed(item.author_name, edit.newly_gone, deleted=item.text is None)
                self.bag.add(Lane("person", mc, self.home), notice)
        if edit.stood_in:
            self._complain(Lane("person", item.author_id, self.home), notices.edit_changes_nothing())
        return edit.run

    def _close_say_where(self, found: list[Ask]) -> None:
        game = self.ledger.game(self.home)
        if any(question.kind == "say" for question in game.questions.values()):
            says = any(
                "say" in tidy(ask.text[:100]).lower().replace(",", " ").replace(":", " ").split() for ask in found
            )
            if not says:
                self.ledger.record(
                    self.home, *happen(game, self._context(self.home, game), answers.pass_over), self.origin
                )

    def _context(self, game_id: int, game: Game) -> Context:
        item, self.world.game_id = self.item, game_id
        where: Literal["thread", "private", "group"] = (
            "thread" if self.in_thread else "private" if item.one_to_one else "group"
        )
        author = Person(item.author_id, item.author_name)
        return Context(
            author, where, self.sender.thread, item.url, item.due_at, self.desk.rulebooks.of(game.name), self.world
        )

    def _run(self, ask: Ask) -> bool:
        """False if the text turns out to be story, or talk."""
        game_id, text = self.home, ask.text
        try:
            if not self.in_thread:
                game_id, text = routing.in_private(self.ledger, self.item.author_id, self.games, self.home, text)
            elif game_id and text[:3].lower() == "in ":
                name = self.ledger.game(game_id).name
                named, rest = split_game(text, [name])
                text = rest if named and named.strip('"').casefold() == name.casefold() else text
            game = self.ledger.game(game_id) if game_id else Game()
            words = routing.vocabulary(game, self.desk.rulebooks.of(game.name), self.item.author_id)
            if self.in_thread and not ask.tagged and not _answers_a_question(text, words):
                self.memory.idle.append(ask.key)
                return False
            self._decide(game_id, read(text, words), text)
            self.memory.ran += [ask.key] * self.in_thread
        except Refusal as refusal:
            if isinstance(refusal, NotACommand) and not ask.tagged:
                return False
            self.memory.refused += [ask.key] * self.in_thread
            self._refuse(game_id, ask.text, refusal)
        self.commands += 1
        return True

    def _decide(self, game_id: int, command: c.Command, text: str) -> None:
        if isinstance(command, c.StartGame):
            game_id = 0
            if routing.live_games_run_by(self.ledger, self.item.author_id) >= MOST_GAMES:
                raise Refusal(f"One MC can run at most {MOST_GAMES} games. Archive one, or remove its threads.")
        elif isinstance(command, c.RemoveThread) and (joined := log.thread(self.tx, self.world.thread(command.url).id)):
            game_id = joined.game_id
        elif not game_id and isinstance(command, c.AddThread) and self.in_thread:
            game_id, _ = routing.in_private(self.ledger, self.item.author_id, self.games, 0, text)
        manual = isinstance(command, c.Show) and command.what in ("help", "moves")
        if not game_id and not manual and not isinstance(command, c.StartGame):
            raise routing.no_game(self.in_thread, self.games, text)
        game = self.ledger.game(game_id) if game_id else Game()
        context = self._context(game_id, game)
        # A thread with no game hears nothing from the referee.
        game, events = decide(game, replace(context, where="private") if manual and not game_id else context, command)
        if isinstance(command, c.StartGame):
            game_id = self.ledger.create(game.name)
        if game_id:
            self.ledger.record(game_id, game, events, self.origin, self.item.id)
        if isinstance(command, c.StartGame | c.AddThread | c.RemoveThread | c.Set):
            self._follow_threads(game_id if isinstance(command, c.StartGame) else 0)
        self.entries += [event.entry for event in events if isinstance(event.fact, e.Titled) and event.entry]
        reached = self.bag.sort(game_id, game, events) if game_id else self._sort_with_no_game(events)
        self._acknowledge(game_id, game, reached)
        if command == c.Show("queue") and (parked := outbox.counts(self.tx, game_id)["parked"]):
            self.bag.add(Lane("person", self.item.author_id, game_id), notices.parked_count(parked))

    def _sort_with_no_game(self, events: list[e.Event]) -> list[Lane]:
        return self.bag.sort(0, Game(NO_GAME_TITLE), events)

    def _follow_threads(self, started: int) -> None:
        """The rest of this post may be for a game that it has just started."""
        self.__dict__.pop("games", None)
        if self.in_thread:
            joined = log.thread(self.tx, self.item.place_id)
            self.home = joined.game_id if joined else 0
        elif started:
            self.home, self.bag.several_games = started, len(self.games) > 1

    def _acknowledge(self, game_id: int, game: Game, reached: list[Lane]) -> None:
        """Every command gets an answer that its author can see, and a private one gets it where it was sent."""
        own, here = Lane("person", self.item.author_id, game_id), self.sender.lane
        thread = next((lane.target for lane in reached if lane.kind == "thread"), None)
        if here in reached or (here is None and (thread or own in reached)):
            return
        if own in reached:
            kind, notice = "elsewhere", notices.answered_elsewhere(game.name or NO_GAME_TITLE)
        elif thread in game.threads:
            kind, notice = "posted", notices.posted(game.threads[thread].url)
        else:
            kind, notice = "noted", notices.noted()
        if kind not in self._acknowledged:
            self._acknowledged.add(kind)
            self.bag.add(here or own, notice)

    def _refuse(self, game_id: int, typed: str | None, refusal: Refusal) -> None:
        if self.recent[1] + self.refusals > MOST_REFUSALS:
            self.refusals += 1
            return
        line = refusal.line
        if not game_id and isinstance(line, str) and line.startswith("in ") and self.games:
            game_id, refusal.line = routing.in_private(self.ledger, self.item.author_id, self.games, 0, line)
            named = True
        else:
            named = False
        game = self.bag.games[game_id] = self.ledger.game(game_id) if game_id else Game(NO_GAME_TITLE)
        real = game if game_id else Game()
        found = offer(refusal, real, self._context(game_id, real))
        secret = refusal.secret or found.secret or not self.item.one_to_one
        lane = self.bag.lane_to(self.item.author_id, game_id, secret)
        text = found.line
        if game_id and not found.in_thread and (named or self.bag.names_game(lane, game_id)):
            text = f"in {spell(game.name)}: {text}"
        self._complain(lane, notices.refusal(typed, refusal.cause, found.lead, text))
        if self.item.one_to_one:
            self._acknowledge(game_id, game, [lane])

    def _complain(self, lane: Lane, notice: Document) -> None:
        earlier = self.recent[1] + self.refusals
        self.refusals += 1
        if earlier <= MOST_REFUSALS:
            self.bag.add(lane, notice if earlier < MOST_REFUSALS else notices.last_notice(MOST_REFUSALS))


def _answers_a_question(text: str, words: Vocabulary) -> bool:
    try:
        command = read(text, words) if words.open else None
    except Refusal:
        return False
    return isinstance(command, c.Answer) and any(picks.fits(command.choices, options) for options in words.open)
