"""Finding the verbs in a tag, and what stands before each."""

from dataclasses import dataclass, replace

from forum_bridge.commands import phrases
from forum_bridge.commands.language import english, tokens
from forum_bridge.commands.language.lexicon import lexicon
from forum_bridge.commands.language.values import checked_name
from forum_bridge.commands.language.words import Lead, Words
from forum_bridge.commands.phrases import Form
from forum_bridge.commands.play.bonuses import MOVE_DICE
from forum_bridge.commands.verbs import PICK, ROLL
from forum_bridge.rules.model.moves import Move
from forum_bridge.rules.model.options import reading
from forum_bridge.rules.model.stems import stem

_REFERS_BACK = frozenset(("from", "after", "for", "since", "of", "by", "having"))  # "+1 from reading the sitch"
_BEFORE_A_VERB = (
    english.FILLER | english.HEDGES | english.NEGATIONS | english.words("only gets got each both after afterwards been")
)
_PARTING = english.SEPARATORS | english.JOINERS
_SUBJECTS = english.words("i i'll i'm")
_ORDERS = english.words("take mark suffer heal roll you")
_LONGEST_RANKING = 24  # tokens
_MOST_SLIPS_TRIED = 6


@dataclass(frozen=True, slots=True)
class Found:
    """A verb in its sentence."""

    forms: tuple[tuple[Form, int], ...]  # each with the place after it
    lead: Lead
    opening: int  # where its part of the sentence starts
    leads: bool  # only filler and its subject stand before it in that part
    denied: bool = False
    aside: bool = False  # in brackets
    refers_back: bool = False

    @property
    def form(self) -> Form:
        return self.forms[0][0]

    @property
    def move(self) -> Move | None:
        return self.form.move

    @property
    def start(self) -> int:
        return self.lead.start

    @property
    def end(self) -> int:
        return self.forms[0][1]


class _Scan:
    def __init__(self, words: Words, eager: bool) -> None:
        self.eager = eager
        self.words = words.fork(0)
        self.verbs = phrases.phrases(words.vocabulary.rulebook).by_first
        self.found: list[Found] = []
        self.has_move = False
        self.who: str | None = None
        self.entry: int | None = None
        self.used: set[int] = set()
        self.depth = self.slips_tried = 0
        self.name_end = -1  # of the writer's own character
        self.leads_on_at = -1  # the "give" of "give help"
        self._open()

    def _open(self) -> None:
        self.opening, self.leads, self.denied, self.after_a_number = self.words.at, True, False, False
        self.in_dice = False
        self.subjects: list[tuple[str, range]] = []

    def run(self) -> None:
        words = self.words
        while word := words.next:
            if word in _PARTING or (word in ("+", "so") and not self.in_dice and self._parts_commands(word)):
                self._mark(word)
            elif word == "pick" and self._only_picks_follow():
                return
            elif self._is_idle(word) or not (self._speaker() or self._subject() or self._verb()):
                self._pass(word)
            elif self.found and self._is_the_only_one(self.found[0]):
                return

    def _only_picks_follow(self) -> bool:
        """The usual ending, "pick control, little harm", holds no verb though "harm" is one."""
        words, move = self.words, self.found[-1].move if self.found else None
        if move is None or not self.leads or len(words) - words.at > _LONGEST_RANKING:
            return False
        listed = " ".join(words.lower[words.at + 1 :]).split(" , ")
        return {option.name for option in move.options}.issuperset(listed)

    def _parts_commands(self, word: str) -> bool:
        """ "he won't move so I go aggro", "… so mark xp" and "… + mark xp", but not "… so he'll help Marie"."""
        words = self.words
        if word == "+":
            return self._verb_follows(words.at + 1)
        if not self.has_move:
            return words.peek(1) in _SUBJECTS
        at = words.at + 1 + (words.peek(1) == "i")
        return words.lower[at : at + 1] == ["mark"]

    def _pass(self, word: str) -> None:
        words = self.words
        if word in _SUBJECTS:
            self.subjects = []  # "for Dremmer I have …"
            # "without hesitating I …" and "rather than run I …"
            self.denied &= not (words.peek(-1).endswith("ing") or words.lower[self.opening] == "rather")
        self.denied |= word in english.NEGATIONS and word != "except"
        self.in_dice = word == MOVE_DICE or (self.in_dice and self._adds_to_dice(word))
        self.after_a_number |= tokens.is_signed(word) and not self.in_dice
        is_adverb = word.endswith("ly") and not self.found
        self.leads &= word in _BEFORE_A_VERB or is_adverb or words.at == self.leads_on_at
        words.at += 1

    def _adds_to_dice(self, word: str) -> bool:
        return tokens.is_signed(word) or word in ("+", "#") or word in self.words.vocabulary.stats

    def _is_idle(self, word: str) -> bool:
        """Most words can begin neither a verb nor a name. Until a move is found, they may be a slip for one."""
        begins = stem(word) in self.verbs or word in self.verbs or "-" in word or self.words.at_known()
        return not begins and (self.has_move or not (self.leads or self.eager))

    def _is_the_only_one(self, first: Found) -> bool:
        """Free text follows a verb only as it is listed: "Hands shaking, I …" hands nothing over."""
        return first.form.verb.free_text and first.leads and self.words.lower[first.start] in first.form.text.split()

    def _mark(self, word: str) -> None:
        words = self.words
        self.depth = max(0, self.depth + (word == "(") - (word == ")"))
        is_reason = word == "(" and tokens.is_signed(words.peek(-1))
        words.at += 1
        # "Keeler and Marie take 2" and "Keeler: seize" keep their subjects.
        if not (self.leads and self.subjects and (words.at_known() or self._addresses(word))):
            self._open()
        self.after_a_number = is_reason

    def _addresses(self, mark: str) -> bool:
        """The MC's "Keeler, take 3 harm" is Keeler's. In a player's "Dremmer: go aggro", Dremmer is the enemy."""
        vocabulary = self.words.vocabulary
        if vocabulary.by_mc:
            return mark in (":", "-") or (mark == "," and (self.words.next in _ORDERS or self._a_move_is_next()))
        if mark == ",":
            return vocabulary.is_own(self.subjects[0][0])
        return mark in (":", "-") and vocabulary.character(self.subjects[0][0]) not in vocabulary.npcs

    def _a_move_is_next(self) -> bool:
        words = self.words
        return bool(words.next) and any(form.move for form, _ in phrases.match(words, words.at))

    def _speaker(self) -> bool:
        """ "as Bish" and "#7", before the first verb."""
        words, start = self.words, self.words.at
        if self.found or not self.leads:
            return False
        if tokens.is_entry(words.next) and not tokens.is_entry(words.peek(2)) and words.peek(1):
            self.entry = words.entry()
        elif words.next == "as" and self.who is None and _may_be_a_name(words.fork(start + 1)):
            words.at += 1
            self.who = self._name_after_as()
        else:
            return False
        self.used.update(range(start, words.at))
        return True

    def _name_after_as(self) -> str:
        words = self.words
        words.skip()
        start = words.at
        if not words.take_known() and words.next:
            words.at += 1
        # In "as Dan Brown, yield" the name runs on to the comma, but not in "as Dan pick 1, 2".
        rest = words.fork(words.at)
        while rest.next.isalpha() and rest.at < start + 4 and not rest.at_clause() and not phrases.match(rest, rest.at):
            rest.at += 1
        is_pick = any(
            reading(words.slice(words.at, rest.at), each).options for each in lexicon(words.vocabulary.rulebook).lists
        )
        if not is_pick and (rest.next in (",", ":") or words.is_capital()):
            words.at = rest.at
        return checked_name(words.slice(start, words.at).removeprefix("@"))

    def _subject(self) -> bool:
        words, start = self.words, self.words.at
        end = words.known()
        if end == start:
            return False
        forms = phrases.match(words, start)
        if forms and not self._is_only_a_name(end) and (self.leads or forms[0][1] > end):
            return False  # a character called Mark does not stop "mark xp"
        words.at = end
        if not self.found and words.vocabulary.is_own(words.slice(start, end)):
            self.name_end = end
        if self.leads:
            self.subjects.append((words.slice(start, end).removeprefix("@"), range(start, end)))
        return True

    def _is_only_a_name(self, end: int) -> bool:
        """For a name that is a verb too: "Yield acts", "Status: +1 forward" and "heal Bish, Status 1"."""
        words, after = self.words, self.words.fork(end)
        if not words.is_capital():
            return self._verb_follows(end) and not after.at_known()
        is_listed = bool(self.found) and words.peek(-1) in (",", "and") and after.next.isdecimal()
        is_listed |= after.next in ("and", "&") and after.at_known(1)
        is_addressed = not words.at and (after.next == ":" or (after.next == "," and self._verb_follows(end + 1)))
        return is_listed or is_addressed or (self._verb_follows(end) and not after.at_known())

    def _verb_follows(self, at: int) -> bool:
        return at < len(self.words) and bool(phrases.match(self.words, at))

    def _verb(self) -> bool:
        words, start = self.words, self.words.at
        if self.has_move and self.leads and words.next == "pick" and words.peek(1) not in ("up", "to", "for"):
            return False  # the move's own clause
        forms = self._forms()
        if not forms:
            return False
        if self._only_leads_on(forms[0]):
            self.leads_on_at = start if forms[0][0].text in ("give", "take") else -1
            return False
        verb = forms[0][0].verb
        if verb is ROLL and (words.peek(1) == "to" or "hx" in words.lower[start + 1 : start + 3]):
            return False
        if verb.exact and words.peek(-1) in english.PRONOUNS - {"me"}:
            return False  # "he moves"
        if (words.next, words.peek(1)) == ("out", "of") and not self.subjects:
            return False
        names = tuple(name for name, _ in self.subjects) if self.leads else ()
        used = self.used | {at for _, places in self.subjects for at in places if self.leads}
        who = self.who or (names[0] if len(names) == 1 else None)
        lead = Lead(start, who=who, entry=self.entry, subjects=names, used=frozenset(used))
        refers_back = (self.after_a_number and bool(self.found)) or words.peek(-1) in _REFERS_BACK
        self.found.append(
            Found(
                tuple(forms),
                lead,
                self.opening,
                leads=self.leads,
                denied=self.denied,
                aside=self.depth > 0,
                refers_back=refers_back,
            )
        )
        self.has_move |= forms[0][0].move is not None
        words.at, self.leads = forms[0][1], False
        return True

    def _forms(self) -> list[tuple[Form, int]]:
        """Any verb can open a part of a sentence. Further in, only a move counts, and only where it stands out."""
        words = self.words
        forms = phrases.match(words, words.at)
        if self.eager and not self.has_move:
            moves = phrases.match_loosely(words, words.at) or [each for each in forms if each[0].move]
            return [(self._amid_story(form, end), end) for form, end in moves if not form.doubtful]
        if self.leads:
            return forms if self.has_move else self._with_slips(forms)
        # "With a smile Marie manipulates Dremmer": a one-word move between two names is no accident.
        has_subject = not self.found and (self.name_end == words.at or words.peek(-1) == "i")
        return [
            (form, end)
            for form, end in forms
            if form.stands_out
            or (form.move and has_subject and words.at_known(end - words.at))
            or (form.move and not self.has_move and self._is_rolled_for(end))
        ]

    def _is_rolled_for(self, end: int) -> bool:
        """ "2d6+2 seize vs Dremmer" and "roll+sharp to read Dremmer", but not "2d6 +1 help from Marie"."""
        words, rest = self.words, self.words.fork(end)
        if self.in_dice:
            return rest.at_known() or rest.next in english.ENEMY_WORDS
        is_a_roll = bool(self.found) and self.found[-1].form.verb is ROLL
        return is_a_roll and words.peek(-1) in ("to", "for") and words.peek(-2) in words.vocabulary.stats

    def _amid_story(self, form: Form, end: int) -> Form:
        """A one-word move in mid-sentence is sure only as a verb with a target: "jumps in to defend Marie"."""
        words, rest = self.words, self.words.fork(end)
        rest.at += rest.next in english.LINKS | english.ENEMY_WORDS
        is_verb = words.peek(-1) not in english.OWN | {"the"} and not words.peek(-1).endswith("'s")
        is_aimed = rest.at_known() or (rest.next in english.PRONOUNS and words.peek(-1) in (*_SUBJECTS, "to"))
        return replace(form, unsure=not (form.stands_out or (is_verb and is_aimed)))

    def _with_slips(self, forms: list[tuple[Form, int]]) -> list[tuple[Form, int]]:
        """A sure typo in a move's name counts as the name, unless something longer is spelt right."""
        words = self.words
        is_whole = forms and (forms[0][0].stands_out or forms[0][0].verb is PICK or not words.peek(1).isalpha())
        if (
            is_whole
            or self.slips_tried >= _MOST_SLIPS_TRIED
            or (words.next in english.FILLER and words.next[:2] != "go")
        ):
            return forms
        self.slips_tried += 1
        form, end, sure = phrases.misspelt(words, words.at) or (None, 0, False)
        if form is None or not sure or (forms and forms[0][1] >= end):
            return forms
        return [(replace(form, doubtful=not form.stands_out), end)]

    def _only_leads_on(self, first: tuple[Form, int]) -> bool:
        """ "roll to seize", "I choose to go aggro" and "do single combat": the verb that matters is the next one."""
        form, end = first
        words, rest = self.words, self.words.fork(end)
        if form.move or not rest.next or rest.at_known():
            return False
        if form.text in ("give", "take") and any(each.move for each, _ in phrases.match(rest, end)):
            return True  # "give help"
        is_light = form.verb is ROLL or words.next in english.FILLER or rest.next in ("to", "for")
        if not is_light or (len(form.stems) > 1 and form.verb is not PICK):
            return False
        while rest.next in english.FILLER and not self._verb_follows(rest.at) and rest.at < end + 4:
            rest.at += 1
        if not self._verb_follows(rest.at) or rest.at_known():
            return False
        following, _ = phrases.match(rest, rest.at)[0]
        if form.verb is PICK and words.vocabulary.open:  # "I choose to keep control" is a pick
            options = (option for each in words.vocabulary.open for option in each)
            return following.text in ("yield", "contest") and all(o.name.split()[0] != rest.next for o in options)
        return following.move is not None or (form.verb is not ROLL and words.next in english.FILLER)


def _may_be_a_name(words: Words) -> bool:
    """Not in "as I said", "as requested" or "as Dremmer turns, I …"."""
    after = words.fork(words.at)
    if (name := after.take_known()) and not words.vocabulary.is_own(name) and not words.vocabulary.by_mc:
        return after.at_clause() or after.next == "i" or "i" not in words.lower[after.at :]
    is_idiom = (words.next.endswith("ed") or words.next in ("usual", "always")) and not words.is_capital()
    return words.at_known(expected=True) or not (is_idiom or words.next in english.FILLER - {"the"} | {""})


def scan(words: Words, eager: bool = False) -> tuple[list[Found], Lead]:
    """Every verb that could be a command's, and the lead for a command that has none.

    An `eager` scan is for text with no plain verb. It looks for a move in mid-sentence, and with its name broken up.
    """
    walk = _Scan(words, eager)
    walk.run()
    return walk.found, Lead(who=walk.who, entry=walk.entry, used=frozenset(walk.used))
