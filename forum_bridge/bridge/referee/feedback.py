"""What a post's author is told: acknowledgements, refusals, and questions about what they meant."""

from collections.abc import Sequence
from dataclasses import replace

from forum_bridge.bridge.outbound.address import NO_GAME_TITLE, Address
from forum_bridge.bridge.referee import gathered, questions
from forum_bridge.bridge.referee.context import PostContext
from forum_bridge.bridge.referee.corrections import Advice, advise
from forum_bridge.bridge.referee.routing import WhichGame
from forum_bridge.commands import spell
from forum_bridge.markup import Document
from forum_bridge.replies.service import notices, readings
from forum_bridge.rules.model.refusal import Refusal
from forum_bridge.store import unconfirmed
from forum_bridge.store.unconfirmed import Unconfirmed

MOST_REFUSALS = 20  # for one account in an hour. Only forums have this limit, since there each is a private message


class Feedback:
    def __init__(self, context: PostContext) -> None:
        self.context, self.replies = context, context.replies
        self.refusals = 0
        self.asked: set[str] = set()  # the accounts that this transaction sends a question to
        self._acknowledged: set[str] = set()
        self._new_questions: list[Unconfirmed] = []  # those about this post, which `finish` stores
        self._question_addresses: dict[int, Address] = {}  # for each game, where its first new question was sent

    def private_address(self, game_id: int | None, secret: bool = False) -> Address:
        """Where the author wrote, if nobody else can read it there. Otherwise their own conversation for the game."""
        return self.replies.address_of(self.context.author.id, game_id, secret or not self.context.item.one_to_one)

    def acknowledge(self, game_id: int | None, reached: list[Address]) -> None:
        """Makes sure that the author sees an answer. A private command is answered where it was sent.

        `reached` has the addresses that the command's events went to. For example, a private "approve" posts only in
        the thread, so the MC is also sent a link to the thread.
        """
        own, here = Address("person", self.context.author.id, game_id), self.context.author.conversation
        thread = next((address.target for address in reached if address.kind == "thread"), None)
        sees_all = here is None or self.context.deps.hosted  # a hosted page lists results and messages together
        if here in reached or (sees_all and (thread or own in reached)):
            return
        game = self.context.game(game_id)
        if own in reached:
            kind, notice = f"elsewhere {game_id}", notices.answered_elsewhere(game.name or NO_GAME_TITLE)
        elif thread in game.threads:
            kind, notice = f"posted {thread}", notices.posted(game.threads[thread].url)
        else:
            kind, notice = "noted", notices.noted()
        if kind not in self._acknowledged:
            self._acknowledged.add(kind)
            self.replies.add(here or own, notice)

    def refuse(
        self, game_id: int | None, typed: str | None, refusal: Refusal, tag: str = "", only_to_ask: bool = False
    ) -> bool:
        """Asks which reading is meant, or else says why nothing has run.

        `tag` is the command's key in the post's memory. With `only_to_ask`, if there is no reading to ask about, this
        sends nothing and returns False.
        """
        context = self.context
        if self._over_the_limit():  # readings are costly to try, and would be left out
            if not only_to_ask:
                self.send_refusal(notices.refusal(typed, refusal.cause), self.private_address(game_id))
            return not only_to_ask
        no_game_chosen = isinstance(refusal, WhichGame)
        game_id, advice = self._advice(refusal, refusal.games if isinstance(refusal, WhichGame) else [game_id])
        if only_to_ask and not advice.readings:
            return False
        address = self.private_address(game_id, refusal.secret or advice.secret)
        self.replies.several_games = context.in_several_games
        if advice.readings and game_id and typed and not no_game_chosen:
            self._ask_in_turn(address, game_id, tag or typed, advice)
        else:
            lines = self._lines_to_copy(address, game_id, advice, no_game_chosen)
            self.send_refusal(notices.refusal(typed, advice.cause, advice.lead or "Try", lines), address)
        if context.item.one_to_one:
            self.acknowledge(game_id, [address])
        return True

    def _advice(self, refusal: Refusal, game_ids: Sequence[int | None]) -> tuple[int | None, Advice]:
        """Chooses the first game that would accept a reading, or else the first game. Returns it with its advice."""
        context, found = self.context, []
        readable = [each for each in game_ids if each is None or context.work.can_read(each)]
        for game_id in readable or [None]:
            advice = advise(refusal, context.game(game_id), context.for_rules(game_id), context.may_edit)
            if advice.corrects:
                return game_id, advice
            found.append((game_id, advice))
        return found[0]

    def _lines_to_copy(self, address: Address, game_id: int | None, advice: Advice, no_game_chosen: bool) -> list[str]:
        """The suggested lines. Each starts with "in GAME:" if it could otherwise reach the wrong game."""
        if advice.in_thread:  # a thread decides the game for what is posted in it, unless it has no game yet
            needs_name = no_game_chosen and self.context.in_thread
        else:
            needs_name = no_game_chosen or self.replies.names_game(address, game_id)
        prefix = self._in_game(game_id) if needs_name else ""
        return [prefix + line for line in advice.lines or ["; ".join(each.lines) for each in advice.readings]]

    def _in_game(self, game_id: int | None) -> str:
        return f"in {spell(self.context.game(game_id).name)}: " if game_id else ""

    def _prefix(self, address: Address, game_id: int) -> str:
        return self._in_game(game_id) if self.replies.names_game(address, game_id) else ""

    def _ask_in_turn(self, address: Address, game_id: int, tag: str, advice: Advice) -> None:
        """Sends the post's first question for each game. Any others wait until the one before them is answered."""
        context = self.context
        question = Unconfirmed(
            item_id=context.item.id,
            account_id=context.author.id,
            account_name=context.author.name,
            game_id=game_id,
            in_thread=context.in_thread,
            tag=tag,
            cause=advice.cause,
            readings=list(advice.readings),
            asked_by=context.item.id,
        )
        if game_id not in self._question_addresses:
            self._question_addresses[game_id] = address
            self.send_refusal(self._wording(address, question), address)
            question = replace(question, remind_at=self._reminder_time(question))
        self._new_questions.append(question)
        self.asked.add(question.account_id)

    def ask_the_next(self, account_id: str, game_id: int) -> None:
        """Call this when a question has been answered or has lapsed, so that its writer knows what "yes" means now."""
        for question in unconfirmed.of_account(self.context.tx, account_id, game_id)[:1]:
            asked = replace(question, asked_by=self.context.item.id, remind_at=self._reminder_time(question))
            unconfirmed.asked_again(self.context.tx, asked)
            address = self._writers_address(question)
            self.replies.add(address, self._wording(address, question), question.account_name)
            self.asked.add(account_id)

    def _wording(self, address: Address, question: Unconfirmed) -> Document:
        prefix = self._prefix(address, question.game_id)
        return readings.question(question.tag, question.cause, question.readings, prefix)

    def _reminder_time(self, question: Unconfirmed) -> float | None:
        hours = self.context.game(question.game_id).settings.remind_hours
        return self.context.item.due_at + hours * 3600 if question.in_thread and hours is not None else None

    def _writers_address(self, question: Unconfirmed) -> Address:
        return self.replies.address_of(question.account_id, question.game_id, not self.context.item.one_to_one)

    def tell_the_writer(self, question: Unconfirmed, notice: Document) -> None:
        """The question's writer may not be this post's author: the MC can answer for a player."""
        self.replies.add(self._writers_address(question), notice, question.account_name)

    def lapse(self, lapsed: Sequence[Unconfirmed], why: str | None = None) -> None:
        """Drops these questions. If `why` is given, their writers are told."""
        unconfirmed.remove(self.context.tx, lapsed)
        if why:
            for question in lapsed:
                self.tell_the_writer(question, readings.lapsed(question.tag, why))

    def repeat_the_open_question(self) -> None:
        """Repeats the open question after any other private reply, so that the writer knows what an "ok" would run."""
        context = self.context
        gets_a_private_reply = context.item.one_to_one or (self.refusals and context.in_thread)
        if context.author.id in self.asked or context.deps.hosted or not gets_a_private_reply or self._over_the_limit():
            return
        for question in questions.open_here(context)[:1]:
            if context.work.can_read(question.game_id):
                prefix = self._prefix(self._writers_address(question), question.game_id)
                self.tell_the_writer(question, readings.still_open(question.tag, question.readings, prefix))

    def finish(self) -> None:
        """Stores the post's new questions, with the first of them on top of the writer's stack."""
        for question in reversed(self._new_questions):
            unconfirmed.add(self.context.tx, question)
        if queued := len(self._new_questions) - len(self._question_addresses):
            self.replies.add(next(iter(self._question_addresses.values())), readings.more_to_come(queued))

    def send_refusal(self, notice: Document, address: Address | None = None) -> None:
        """Sends a notice that counts toward the limit on refusals. Past the limit, it is kept for a later summary."""
        context = self.context
        address = address or self.private_address(context.home_game)
        if not self._over_the_limit():
            self.replies.add_refusal(address, notice)
        else:
            if context.recent.refusals + self.refusals == MOST_REFUSALS:
                self.replies.add(address, notices.last_notice(MOST_REFUSALS))
            gathered.add(context, address.game_id or context.home_game, notice)
        self.refusals += 1

    def _over_the_limit(self) -> bool:
        return not self.context.deps.hosted and self.context.recent.refusals + self.refusals >= MOST_REFUSALS
