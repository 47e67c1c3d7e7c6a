"""What a writer's words could refer to: the game's moves, stats, cast and gear, and their own open questions."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property

from forum_bridge.rules.characters import cast
from forum_bridge.rules.model import names
from forum_bridge.rules.model.moves import MC_HOLD, Option
from forum_bridge.rules.model.refusal import Refusal
from forum_bridge.rules.model.state import XP, Effect, Game, Question, Sheet
from forum_bridge.rules.play import answers, offers
from forum_bridge.rules.rulebook import Rulebook, own

Menu = Sequence[Option]  # the options that one question or move lets a player pick from


@dataclass(frozen=True)
class Vocabulary:
    game_rulebook: Rulebook
    game: Game = field(default_factory=Game)
    account: str = ""  # the writer's
    in_thread: bool = True
    confirmed: bool = False  # the writer was shown this reading, and has said yes

    @property
    def by_mc(self) -> bool:
        return self.account in self.game.mcs

    @property
    def stats(self) -> tuple[str, ...]:
        return self.game_rulebook.stats

    @cached_property
    def rulebook(self) -> Rulebook:
        """The game's rulebook, plus the moves of the writer's own characters."""
        return self._with_moves_of(self.game.characters_of(self.account))

    @cached_property
    def every_move(self) -> Rulebook:
        """Like `rulebook`, but for the MC it has every PC's moves, since the MC can call for any of them."""
        return self._with_moves_of(self.sheets)

    def _with_moves_of(self, sheets: Sequence[Sheet]) -> Rulebook:
        if not self.game.moves:
            return self.game_rulebook
        return own.of_characters(self.game_rulebook, self.game.moves, *(sheet.name for sheet in sheets))

    @cached_property
    def sheets(self) -> list[Sheet]:
        """The characters that the writer can act for: their own or, for the MC, all that are in play."""
        if self.by_mc:
            return [sheet for sheet in self.game.sheets.values() if sheet.in_play]
        return self.game.characters_of(self.account)

    @cached_property
    def pcs(self) -> list[str]:
        return [sheet.name for sheet in self.game.sheets.values() if sheet.in_play]

    @cached_property
    def npcs(self) -> list[str]:
        """The NPCs whose names the writer has seen."""
        return cast.npcs_known_to(self.game, self.account)

    @cached_property
    def known_names(self) -> tuple[str, ...]:
        """Every character's name that the writer has seen. PCs in play come last, so that they win any clash."""
        strangers = [name for name in cast.mentioned(self.game) if not self.game.figure(name)]
        return (*strangers, *self.npcs, *self.game.sheets, *self.pcs)

    @cached_property
    def aliases(self) -> tuple[tuple[str, str], ...]:
        """Pairs of another name for a PC, which is their player's account or a former name, and their real name."""
        return (*cast.players(self.game), *self.game.former_names.items())

    @cached_property
    def weapons(self) -> tuple[str, ...]:
        return tuple({weapon.name: None for sheet in self.sheets for weapon in sheet.weapons})

    @cached_property
    def effects(self) -> list[Effect]:
        """The effects on the writer's characters or, for the MC, on everyone."""
        holders = {sheet.name for sheet in self.sheets}
        return [effect for effect in self.game.effects.values() if self.by_mc or effect.holder in holders]

    @cached_property
    def counters(self) -> tuple[str, ...]:
        """The names of the usual counters, the game's pools, and any counter that is on a sheet."""
        game = self.game
        kept = (name for sheet in game.sheets.values() for name in sheet.counters)
        return tuple(dict.fromkeys((XP, "barter", MC_HOLD, game.settings.xp_name or XP, *game.pools, *kept)))

    @cached_property
    def questions(self) -> list[Question]:
        """The open questions that are waiting for the writer's answer."""
        return answers.open_to(self.game, self.account) if self.game.entries or self.game.questions else []

    @cached_property
    def menus(self) -> list[Menu]:
        """The options of each question and offer that is the writer's to answer."""
        asked = [question.options for question in self.questions if question.options]
        return [*asked, *(offer.options for offer in offers.open_to(self.game, self.account))]

    @cached_property
    def others_menus(self) -> list[Menu]:
        """The options of players' questions and offers, which the MC may answer for them. Empty for a player."""
        if not self.by_mc:
            return []
        asked = [each.options for name in self.pcs for each in answers.open_to(self.game, self.account, name)]
        return [menu for menu in (*asked, *(offer.options for offer in self.game.offers.values())) if menu]

    @cached_property
    def hold_menus(self) -> list[Menu]:
        """The options that the writer can spend hold on, for each move that they have hold from."""
        moves = {each.move.name: each.move for each in self.effects if each.on == "hold" and each.move}
        return [move.options for move in moves.values() if move.options]

    def character(self, typed: str) -> str | None:
        """The full name of the character that `typed` names. None if it is unclear, or unknown to the writer."""
        if typed in self.game.sheets:
            return typed
        try:
            name = cast.anyone(self.game, typed, self.by_mc)
        except Refusal:
            return None
        key = names.squashed(typed)
        if names.squashed(name).startswith(key) and key not in (names.squashed(name), *names.words_of(name)):
            return None  # a name's first letters, such as "Drem", are not sure enough here
        return name if name in self.game.sheets or name in self.npcs or name in cast.mentioned(self.game) else None

    def same(self, one: str | None, other: str | None) -> bool:
        """Whether two typed names are of one character, as "Bish" and "Doc Bish" are."""
        return bool(one and other and names.same(self.character(one) or one, self.character(other) or other))

    def sheet(self, who: str | None = None) -> Sheet | None:
        """The sheet of the character named, or else of the writer's only one."""
        if who is not None:
            return self.game.sheets.get(self.character(who) or "")
        mine = self.game.characters_of(self.account)
        return mine[0] if len(mine) == 1 else None

    def is_own(self, typed: str | None) -> bool:
        sheet = self.sheet(typed) if typed else None
        return sheet is not None and sheet.account == self.account
