"""Playing a scene, and reporting what each step caused."""

from dataclasses import dataclass
from typing import Any

from forum_bridge.bridge import Bridge, Dependencies, Rulebooks
from forum_bridge.bridge.inbound.hints import Hints
from forum_bridge.forums import Hint, Place
from forum_bridge.forums.memory import MemoryForum
from forum_bridge.markup import Dialect
from forum_bridge.rules.model import events as e
from forum_bridge.rules.model.state import Game
from forum_bridge.scenes.script import Scene, SceneError, Step
from forum_bridge.scenes.stage import Clock, LoadedDice, Stage, fixed_entropy
from forum_bridge.store import Store, log
from forum_bridge.store.database import MEMORY


@dataclass(frozen=True)
class Played:
    step: Step
    posts: list[str]
    messages: list[tuple[str, str]]  # to whom, and the text
    events: list[e.Event]
    game: Game

    def as_json(self) -> dict[str, Any]:
        """The all-seeing view."""
        game = self.game
        rolls = [event.fact for event in self.events if isinstance(event.fact, e.Rolled) and event.fact.fresh]
        return {
            "posts": self.posts,
            "messages": [{"to": to, "text": text} for to, text in self.messages],
            "rolls": [{"character": r.character, "dice": list(r.roll.dice), "total": r.roll.total} for r in rolls],
            "state": {
                "characters": {
                    name: {
                        "harm": s.harm_left,
                        "hold": len(game.hold(name)),
                        "status": s.status,
                        "stats": s.stats,
                        "counters": s.counters,
                    }
                    for name, s in game.sheets.items()
                },
                "npcs": {name: {"harm_taken": npc.harm_taken, "status": npc.status} for name, npc in game.npcs.items()},
                "waiting": [
                    {"entry": question.entry, "on": game.accounts[account], "for": question.kind}
                    for question in game.questions.values()
                    for account in game.addressees(question)[:1]
                ],
            },
        }


class Table:
    """A whole referee in memory. The same steps always give the same replies."""

    def __init__(
        self, title: str = "A scene", rulebooks: Rulebooks | None = None, dialect: Dialect | None = None
    ) -> None:
        self.clock, self.dice = Clock(), LoadedDice()
        self.forum = MemoryForum(self.clock, dialect=dialect)
        self.stage = Stage(self.forum, title)
        deps = Dependencies(
            Store(MEMORY),
            self.forum,
            rulebooks=rulebooks or Rulebooks(),
            clock=self.clock,
            entropy=fixed_entropy,
            die=self.dice,
        )
        self.bridge = Bridge(deps)
        self.forum.on_change = self._hint
        self._reported: set[tuple[str, str]] = set()
        self._head: log.Head | None = None

    def _hint(self, hint: Hint) -> None:
        Hints(self.bridge.deps).store([hint])

    def play(self, step: Step) -> Played:
        self.clock.now += 60 if step.wait is None else step.wait
        self.dice.load(step.dice)
        self.stage.perform(step)
        return self.settle(step)

    def settle(self, step: Step) -> Played:
        self.bridge.drain()
        if self.dice.misfit:
            value, sides = self.dice.misfit
            raise SceneError(f"{step.label}: a die of {sides} sides can't show {value}.")
        posts = [text for thread in self.forum.threads() for text in self._new(Place("thread", thread.id))]
        me = self.forum.me()
        messages = [
            (account.name, text)
            for conversation in self.forum.conversations_of(me)
            for text in self._new(Place("conversation", conversation.id))
            for account in self.forum.accounts()
            if account.id in conversation.members - {me.id}
        ]
        return Played(step, posts, messages, *self._log())

    def _new(self, place: Place) -> list[str]:
        own = [post for post in self.forum.posts(place) if post.author == self.forum.me()]
        new = [post for post in own if (place.kind, post.id) not in self._reported]
        self._reported.update((place.kind, post.id) for post in new)
        return [post.text for post in new]

    def _log(self) -> tuple[list[e.Event], Game]:
        """Read back from the store, so that a scene also shows that what was stored is right."""
        with self.bridge.deps.store.read() as tx:
            joined = log.thread(tx, self.stage.thread.id) if self.stage.thread else None
            game_id = joined.game_id if joined else self._head.id if self._head else None
            if game_id is None:
                return [], Game()
            after = self._head.seq if self._head and self._head.id == game_id else 0
            self._head = log.load(tx, game_id)
            return [logged.event for logged in log.since(tx, game_id, after)], self._head.game


def play(scene: Scene) -> list[Played]:
    """Raises SceneError or RulebookError."""
    table = Table(scene.title, Rulebooks(scene.moves))
    for step in scene.steps:
        if step.by:
            table.forum.register(step.by)
    return [table.play(step) for step in scene.steps]


def transcript(played: list[Played]) -> str:
    """The thread and the private messages, in the order in which they were written."""
    blocks = []
    for each in played:
        step = each.step
        if step.wait is not None:
            said = [(f"({step.wait / 3600:g} hours pass)", "")]
        elif step.target is not None:
            said = [(f"{step.by} {'deletes' if step.post is None else 'edits'} a post", step.post or "")]
        else:
            said = [
                (f"{step.by} posts", step.post) if step.post is not None else (f"{step.by} → Referee", step.pm or "")
            ]
        said += [("Referee posts", text) for text in each.posts]
        said += [(f"Referee → {to}", text) for to, text in each.messages]
        blocks.append(
            "\n".join("\n".join([who, *(f"    {line}".rstrip() for line in text.splitlines())]) for who, text in said)
        )
    return "\n\n".join(blocks) + "\n"
