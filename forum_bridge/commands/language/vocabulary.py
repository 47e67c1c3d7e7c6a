"""What a writer's words could refer to: the game's moves, stats, cast and gear, and their own open questions."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass, field
from functools import cached_property, lru_cache

from forum_bridge.commands.language import english
from forum_bridge.rules.characters import cast
from forum_bridge.rules.model import names
from forum_bridge.rules.model.moves import Option
from forum_bridge.rules.model.refusal import Refusal
from forum_bridge.rules.model.state import Game, Sheet
from forum_bridge.rules.rulebook import Rulebook

_NEVER_NAMES = english.CLAUSE_WORDS | english.NEGATIONS | english.ARTICLES | english.JOINERS | {"i", ""}
_AFTER_A_NAME = english.SEPARATORS | english.CLAUSE_WORDS
_LONGEST_NAME = 12  # tokens


@dataclass(frozen=True)
class Cast:
    """The game's names, indexed by their squashed forms."""

    whole: dict[str, str]  # "doghead", or a player's account, with the character that it names
    parts: dict[str, str]  # "head", with a character whose name has that word
    beginnings: frozenset[str]  # of the keys of `whole`
    words: frozenset[str]  # every word of a name, and the stats

    def find_in(self, tokens: list[str]) -> dict[int, tuple[int, bool]]:
        """For each place where a name starts: where the longest ends, and whether it is whole or only one word."""
        found = {}
        pieces = list(map(names.squashed, tokens))
        for start, said in enumerate(pieces):
            if tokens[start].endswith("s'") and start + 1 < len(tokens) and tokens[start + 1] not in _AFTER_A_NAME:
                continue  # "the Raiders' truck"
            if said in self.parts:
                found[start] = (start + 1, False)
            end = start + 1
            while said in self.beginnings:
                if pieces[end - 1] and said in self.whole:
                    found[start] = (end, True)
                if end == len(pieces) or end == start + _LONGEST_NAME:
                    break
                said, end = said + pieces[end], end + 1
            if start in found and start and tokens[start - 1] == "the":
                found[start - 1] = found[start]
        return found


@lru_cache(maxsize=256)
def _index(
    seen: tuple[str, ...], unseen: tuple[str, ...], accounts: tuple[tuple[str, str], ...], stats: tuple[str, ...]
) -> Cast:
    whole = {names.squashed(name): name for name in (*unseen, *seen)}
    parts = {names.squashed(account): name for account, name in accounts}
    parts |= {word: name for name in unseen for word in names.words_of(name)[:1]}
    parts |= {word: name for name in seen for word in names.words_of(name)}
    parts = {word: name for word, name in parts.items() if word not in _NEVER_NAMES}
    beginnings = frozenset(key[:end] for key in whole for end in range(1, len(key) + 1))
    words = frozenset(word for name in (*seen, *unseen) for word in names.key(name).split())
    return Cast(whole, parts=parts, beginnings=beginnings, words=words | {*stats, "hx"})


@dataclass(frozen=True)
class Vocabulary:
    rulebook: Rulebook
    pcs: Collection[str] = ()
    npcs: Collection[str] = ()
    open: Sequence[Sequence[Option]] = ()  # the options of each question that waits on the writer
    game: Game = field(default_factory=Game)
    account: str = ""  # the writer's
    in_thread: bool = True
    confirmed: bool = False  # the writer was shown this reading, and has said yes

    @property
    def stats(self) -> tuple[str, ...]:
        return self.rulebook.stats

    @property
    def by_mc(self) -> bool:
        return self.account in self.game.mcs

    @property
    def unseen(self) -> tuple[str, ...]:
        """The NPCs whose names this writer may not be told."""
        return () if self.by_mc else cast.unseen(self.game)

    @cached_property
    def cast(self) -> Cast:
        game, unseen = self.game, self.unseen
        seen = (*(name for name in self.npcs if name not in unseen), *self.pcs)
        return _index(seen, unseen, (*cast.players(game), *game.former_names.items()), self.stats)

    @property
    def counters(self) -> set[str]:
        return {"xp", "barter", *(name for sheet in self.game.sheets.values() for name in sheet.counters)}

    def character(self, typed: str) -> str | None:
        """Whom this plainly names, if anyone."""
        key = names.squashed(typed)
        return self.cast.whole.get(key) or self.cast.parts.get(key)

    def same(self, one: str | None, other: str | None) -> bool:
        return bool(one and other and names.same(self.character(one) or one, self.character(other) or other))

    def sheet(self, who: str | None = None) -> Sheet | None:
        """The sheet of the character named, or else of the writer's only one."""
        if who is None:
            own = self.game.characters_of(self.account)
            return own[0] if len(own) == 1 else None
        try:
            return cast.pc(self.game, who)
        except Refusal:
            return None

    def answers_for(self, typed: str) -> bool:
        """Whether this character has an offer that is the writer's to take up."""
        offers = self.game.offers.values()
        return any(self.same(typed, each.character) and self.account in self.game.offered_to(each) for each in offers)

    def is_own(self, typed: str) -> bool:
        sheet = self.game.sheets.get(self.character(typed) or "")
        return sheet is not None and sheet.account == self.account


def resembles(typed: str, known: Collection[str]) -> bool:
    """Whether the rules would take this for one of these names, or suggest one."""
    try:
        return bool(names.key(typed)) and names.find(typed, known) is not None
    except Refusal:
        return True
