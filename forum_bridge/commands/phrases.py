"""Matching the name of a move, or a verb, at one place in a command."""

from dataclasses import dataclass
from functools import lru_cache, partial

from rapidfuzz import process
from rapidfuzz.distance import OSA

from forum_bridge.commands.language import english
from forum_bridge.commands.language.words import Words
from forum_bridge.commands.play.moves import act
from forum_bridge.commands.verbs import HELP, VERBS, Verb
from forum_bridge.rules.model import names
from forum_bridge.rules.model.moves import Move
from forum_bridge.rules.model.stems import stem
from forum_bridge.rules.rulebook import Rulebook

_OPTIONAL = english.OWN | {"a", "an", "the", "this", "some"}
_INSIDE = _OPTIONAL | {","}  # a line break arrives as a comma
_NEVER_INSIDE = english.UNSURE | english.CLAUSE_WORDS | english.JOINERS
_MOST_INSIDE = 2
_LONGEST = 5  # words of a misspelt name
_SURE_TYPO, _SURE_TWO_TYPOS = 5, 11  # letters


@dataclass(frozen=True, slots=True)
class Form:
    """One way to say a verb."""

    text: str
    stems: tuple[str, ...]
    verb: Verb
    move: Move | None = None
    then: tuple[str, ...] = ()  # must come later, as "by force" in "take something by force"
    needs_name: bool = False  # as "read someone" does
    doubtful: bool = False  # initials, or one misspelt word: it runs only if all else is understood
    unsure: bool = False  # it may be only a word of story, so it is offered and never run

    @property
    def stands_out(self) -> bool:
        """A move's name of several words is one even in the middle of a sentence."""
        return self.move is not None and len(self.stems) + len(self.then) > 1 and self.stems[0] != "be"


@dataclass(frozen=True)
class Phrases:
    by_first: dict[str, list[Form]]  # longest first, and a move before a verb of the same length
    run_together: dict[str, Form]  # for slips: "goaggro"


def _stems(text: str) -> tuple[str, ...]:
    return tuple(stem(word) for word in text.split() if word not in _OPTIONAL) or (text,)


def _forms(move: Move, wordings: tuple[str, ...]) -> list[Form]:
    verb = HELP if move.name == "help" else Verb(move.name, partial(act, move=move))
    forms = []
    for text in (move.name, *move.aliases, *wordings):
        forms.append(Form(text, _stems(text), verb, move))
        head, gap, tail = text.partition(" something ")
        if gap and tail.startswith("by "):
            forms.append(Form(text, _stems(head), verb, move, then=_stems(tail)))
        if text.endswith(" someone"):
            forms.append(Form(text, _stems(text.removesuffix(" someone")), verb, move, needs_name=True))
    if len(parts := move.name.split()) > 1:
        for initials in {"".join(word[0] for word in each) for each in (parts, _stems(move.name))}:
            forms.append(Form(move.name, (initials,), verb, move, doubtful=True))
    return forms


@lru_cache(maxsize=256)  # each character with moves of their own has a rulebook
def phrases(rulebook: Rulebook) -> Phrases:
    moves = rulebook.moves.values()
    taken = {_stems(text) for move in moves for text in (move.name, *move.aliases)}
    forms = []
    for move in moves:
        wordings = rulebook.game.wordings.get(move.name, ())
        forms += _forms(move, tuple(text for text in wordings if _stems(text) not in taken))
    initials = [form.stems for form in forms if form.doubtful]
    forms = [form for form in forms if not form.doubtful or initials.count(form.stems) == 1]
    forms += [Form(text, _stems(text), verb) for verb in VERBS for text in verb.forms.split(", ")]
    by_first: dict[str, list[Form]] = {}
    for form in sorted(forms, key=lambda form: (form.doubtful, -len(form.stems) - len(form.then))):
        by_first.setdefault(form.stems[0], []).append(form)
    whole = [form for form in forms if not (form.then or form.needs_name or form.doubtful)]
    return Phrases(by_first, {names.squashed(form.text): form for form in reversed(whole)})


def alike(name: str, rulebook: Rulebook) -> list[Form]:
    """The forms that can't be told from this name."""
    stems = _stems(name)
    forms = phrases(rulebook).by_first.get(stems[0], ())
    return [form for form in forms if form.stems == stems and not (form.doubtful or form.then or form.needs_name)]


def match(words: Words, at: int) -> list[tuple[Form, int]]:
    """The forms that start here, longest first, each with the place after it."""
    word, found = words.lower[at], []
    index = phrases(words.vocabulary.rulebook)
    for form in index.by_first.get(stem(word)) or index.by_first.get(word, []):
        if (end := _end(words, at, form)) is not None:
            found.append((form, end))
    if not found and "-" in word and (joined := index.run_together.get(names.squashed(word))):
        found.append((joined, at + 1))
    return found


def match_loosely(words: Words, at: int) -> list[tuple[Form, int]]:
    """A move's name with a word or two inside it, as in "read the bloody sitch", or with its two words swapped."""
    index, first = phrases(words.vocabulary.rulebook).by_first, stem(words.lower[at])
    for form in index.get(first, ()):
        if form.stands_out and not form.then and (end := _end(words, at, form, extra=_MOST_INSIDE)):
            return [(form, end)]
    second = stem(words.fork(at).peek(1))
    swapped = (form for form in index.get(second, ()) if form.stands_out and form.stems == (second, first))
    return [(form, at + 2) for form in swapped if not form.needs_name][:1]


def _is_idle(words: Words) -> bool:
    """Whether this word could stand inside a move's name, and change nothing."""
    word = words.next
    if word.endswith("'s"):
        return words.vocabulary.is_own(word[:-2])
    return word.isalpha() and not (word in _NEVER_INSIDE or words.at_known(expected=True))


def _end(words: Words, at: int, form: Form, extra: int = 0) -> int | None:
    said, end = words.lower, at + 1
    if form.doubtful and (said[at] != form.stems[0] or (said[at] in english.FILLER | english.LINKS)):
        return None
    for wanted in form.stems[1:]:
        while end < min(len(said), at + 12) and stem(said[end]) != wanted:
            if said[end] not in _INSIDE:
                if not (extra and _is_idle(words.fork(end))):
                    return None
                extra -= 1
            end += 1
        if end == len(said) or stem(said[end]) != wanted:
            return None
        end += 1
    if form.verb.exact and said[end - 1] != form.text.rpartition(" ")[2]:
        return None
    if form.then and " ".join(form.then) not in " ".join(map(stem, said[end : end + 10])):
        return None
    if form.needs_name and not _is_name(words.fork(end)):
        return None
    return end


def _is_name(words: Words) -> bool:
    words.at += words.next in ("on", ":")
    is_new = (
        words.is_capital()
        and words.next not in english.ARTICLES
        and not words.text.istitle()
        and not words.text.isupper()
    )
    if words.next in ("him", "her") and (words.fork(words.at + 1).at_clause() or words.peek(1) == "like"):
        return words.names_anyone()
    return words.at_known(expected=True) or words.owner() is not None or is_new or names.is_forced(words.next)


def misspelt(words: Words, at: int) -> tuple[Form, int, bool] | None:
    """The longest form that is a slip or two from the words here, the place after them, and whether it is sure."""
    forms = phrases(words.vocabulary.rulebook).run_together
    best: tuple[tuple[int, int], Form, int, bool] | None = None
    typed = ""
    for end in range(at + 1, min(len(words), at + _LONGEST) + 1):
        word = names.squashed(words.lower[end - 1])
        if not word.isalpha():
            break
        typed += "your" if word in english.OWN else word
        allowed = 0 if len(typed) < 4 else 1 if len(typed) < _SURE_TWO_TYPOS else 2
        plain = stem(words.lower[at]) + typed[len(words.lower[at]) :]  # "acting under fier"
        close = process.extract(typed, forms.keys(), scorer=OSA.distance, score_cutoff=allowed, limit=3)
        if not close and end > at + 1:
            close = process.extract(plain, forms.keys(), scorer=OSA.distance, score_cutoff=allowed, limit=3)
        for spelling, edits, _ in close[:1]:
            form = forms[spelling]
            alone = all(forms[other].verb is form.verb or more > edits for other, more, _ in close)
            sure = form.move is not None and alone and len(typed) >= _SURE_TYPO and typed[0] == spelling[0]
            rank = (len(spelling), -int(edits))
            if best is None or rank > best[0]:
                best = rank, form, end, sure
    return best[1:] if best else None
