"""Tries a command as if it had been posted, through the tag finder, the parser and the rules. Nothing is stored."""

from dataclasses import dataclass, replace
from functools import cached_property

from forum_bridge import bbcode, commands
from forum_bridge.bridge.table_page import TablePage
from forum_bridge.forums import registry
from forum_bridge.rules.forecast import THROWS, Result, Throw, narrowed, rehearse
from forum_bridge.rules.model import events as e
from forum_bridge.rules.model.commands import Act, Command
from forum_bridge.rules.model.refusal import Refusal
from forum_bridge.rules.play import flow
from forum_bridge.rules.turn import Person
from forum_bridge.rules.view import View

_UNWRITABLE = "The referee would misread that. Try plainer words, without punctuation."


@dataclass(frozen=True)
class Rehearsal:
    page: TablePage
    author: Person

    @cached_property
    def game(self) -> View:
        return narrowed(self.page.view, self.author.id)

    def run(self, command: Command, throw: Throw = THROWS[0]) -> Result:
        """The command's result with these dice. Raises Refusal if the rules would refuse it."""
        return rehearse(self.game, self.page.rulebook, self.author, command, throw)

    def opens_conflict(self, act: Act) -> bool:
        try:
            return self.run(act).is_conflict
        except Refusal:
            return act.enemy in self.page.view.sheets

    def needs_approval(self, result: Result) -> bool:
        """Whether the real move would wait for the MC's approval, which a rehearsal skips."""
        facts = [event.fact for event in result.events]
        blows = tuple(fact.blow for fact in facts if isinstance(fact, e.Harmed) and fact.blow)
        game = replace(result.game, settings=self.page.view.settings)
        return any(flow.needs_approval(game, fact.entry, blows) for fact in facts if isinstance(fact, e.Landed))

    def written(self, command: Command) -> tuple[str, Result]:
        """Returns the command as a tag, and its result. Raises Refusal if any kind of forum would misread the tag."""
        page, meant = self.page, self.run(command)
        tag = f"[{page.tag}]{commands.write(command)}[/{page.tag}]"
        found = [bbcode.find_tags(tag, page.tag, kind.dialect.syntax).tags for kind in registry.kinds().values()]
        if any(len(tags) != 1 for tags in found):
            raise Refusal(_UNWRITABLE)
        words = commands.Vocabulary(page.rulebook, self.game, self.author.id)
        if any(self.run(commands.read(text, words)) != meant for text in {tags[0].text for tags in found}):
            raise Refusal(_UNWRITABLE)
        return tag, meant
