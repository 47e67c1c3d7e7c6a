"""Whether a command is meant now, by its writer: it may be asked about, put off, taken back or another's."""

from forum_bridge.commands.finding import Found
from forum_bridge.commands.language import english
from forum_bridge.commands.language.words import Words
from forum_bridge.commands.play.stray_words import quotes_the_rules
from forum_bridge.rules.model import commands as c
from forum_bridge.rules.model.options import reading
from forum_bridge.rules.model.refusal import Refusal
from forum_bridge.rules.model.stems import stem

_MOTIONS = frozenset(
    map(stem, english.words("run rush jump step leap dive hurry turn charge proceed choose opt keep continue"))
)
_RECALLS = frozenset(map(stem, english.words("remember recall imagine dream regret dares")))
_TELLS = frozenset(map(stem, english.words("tell told say said warn promise swear")))
_TAKES_BACK = english.RETRACTIONS + english.TRIALS
_SUPPOSES = ("in case", "should he", "should she", "should they")
_REQUESTS = ("can i", "could i", "may i", "i would")  # with "please"
_ASKS = ("do i", "does", "is", "am i", "will i", "did i", "shall i", "do we")


def check(words: Words, first: Found, command: c.Command) -> None:
    """Refuse a command that may not be meant, and offer its plain form."""
    if first.form.verb.free_text and not first.start:
        return
    own_words = words.until(first.end) if first.form.verb.free_text else words
    retraction = own_words.find(_TAKES_BACK)
    if retraction in english.TRIALS and _is_a_reason(retraction, command):
        retraction = own_words.find(english.RETRACTIONS)
    hedge = (
        (_hedge_before(own_words, first) or _governor(words, first) or _report(words, first)) if first.start else None
    )
    if isinstance(command, c.Approve | c.Yield) and words.fork(first.end).next == "?":
        hedge = "?"
    if isinstance(command, c.Adjust) and words.find(("should",)):  # "Bish should take 1"
        return
    if word := hedge or retraction:
        cause = f"With “{word.strip('( )')}” in it, I can't tell that you mean this now, and it can't be taken back."
        raise Refusal(cause, command, example=retraction is not None or word in ("when", "whenever"))
    if _is_done_to_the_writer(words, first):
        raise Refusal(f"What {first.lead.subjects[0]} does is for their player, or the MC, to send.")
    if first.move is None:
        _check_lead(words, first, command)
    elif first.start and (other := _told_to(words, first)):
        raise Refusal(f"Only {other}'s player makes {other}'s moves. Is this one yours?", command, example=True)


def _is_done_to_the_writer(words: Words, first: Found) -> bool:
    """ "Marie heals me"."""
    vocabulary, subjects = words.vocabulary, first.lead.subjects
    is_anothers = bool(subjects) and not vocabulary.by_mc and not vocabulary.is_own(subjects[0])
    return is_anothers and words.fork(first.end).next == "me"


def _hedge_before(words: Words, first: Found) -> str | None:
    """A condition anywhere in the sentence, or a hedge in the verb's own part of it."""
    before = words.lower[: first.start]
    stops = [at for at, word in enumerate(before) if word in english.FULL_STOPS]
    said = f" {' '.join(before[stops[-1] + 1 if stops else 0 :])} "
    if quotes_the_rules(words):
        return None
    is_request = words.lower[-1] in ("please", "pls", "plz")
    for idiom in (*english.NOT_HEDGES, *(_REQUESTS if is_request else ())):
        said = said.replace(f" {idiom} ", " ")
    for word in said.split():
        if word in english.CONDITIONS or (word in english.HEDGES and word in before[first.opening :]):
            return word
    if said.split()[-1:] in (["i'd"], ["she'd"], ["he'd"]) and "but" in words.lower[first.end :]:
        return "but"
    if opening := next((each for each in _SUPPOSES if said.startswith(f" {each} ")), None):
        return opening
    asks = said.startswith(tuple(f" {opening} " for opening in _ASKS))
    return said.split()[0] if asks and (said == " is " or "?" in words.lower[first.end :]) else None


def _governor(words: Words, first: Found) -> str | None:
    """The word that a move hangs on in "I forgot to …" or "too scared to …". "I draw my gun to …" only says why."""
    *before, link = words.lower[first.opening : first.start] or [""]
    if first.leads:
        return None
    if link not in ("to", "against", "of", "from"):  # "I quit going aggro"
        is_alone = link.isalpha() and set(before) <= {"i", "i'm", "im"} and not words.fork(first.start - 1).at_known()
        governs = is_alone and words.lower[first.start].endswith("ing") and link not in english.FILLER
        return link if governs and stem(link) not in _MOTIONS else None
    if link != "to":
        return link if words.lower[first.start].endswith("ing") else None
    idle = english.FILLER | {"too", "very", *words.vocabulary.stats}
    said = [word for word in before if word not in idle and not words.vocabulary.is_own(word)]
    is_governed = len(said) == 1 and before[-1:] == said and english.ARTICLES.isdisjoint(before)
    return said[0] if is_governed and stem(said[0]) not in _MOTIONS else None


def _report(words: Words, first: Found) -> str | None:
    """The word by which a move is only talked of: "I remember going aggro", or "I tell him I'll go aggro"."""
    before = words.lower[first.opening : first.start]
    is_a_promise = not {"i'll", "i'd", "will"}.isdisjoint(before[-2:])
    return next((word for word in before if stem(word) in _RECALLS or (is_a_promise and stem(word) in _TELLS)), None)


def _told_to(words: Words, first: Found) -> str | None:
    """The other character in "I tell Marie to go aggro"."""
    for at in range(first.opening + 1, first.start):
        here = words.fork(at)
        is_object = here.peek(-1) not in english.LINKS | english.PLACES | english.CLAUSE_WORDS
        name = here.take_known()
        is_watched = here.at == first.start and words.lower[at - 1] in ("watch", "see", "let", "have", "make")
        if is_object and name and (is_watched or (here.next == "to" and here.at + 1 == first.start)):
            is_pc = words.vocabulary.character(name) in words.vocabulary.pcs
            return name if is_pc and not words.vocabulary.is_own(name) else None
    return None


def _check_lead(words: Words, first: Found, command: c.Command) -> None:
    """Only a move's reader looks before its verb, so for any other, what stands there must be idle talk."""
    places = [at for at in range(first.opening) if at not in first.lead.used]
    said = [words.lower[at] for at in places]
    counts = any(map(str.isdecimal, "".join(said)))
    picks = any(reading(word, options).options for word in said for options in words.vocabulary.open)
    denies = any(word in english.NEGATIONS and word != "no" for word in said) and not isinstance(command, c.Yield)
    # A watch's reader has looked there, and the others name whom they are for.
    is_whole = isinstance(command, c.FireOverwatch | c.Heal | c.Out)
    if counts or picks or denies or (not is_whole and any(words.fork(at).at_known() for at in places)):
        cause = f"I don't know what to do with “{words.slice(0, first.opening)[:60]}”."
        raise Refusal(cause, command, example=counts or picks)


def _is_a_reason(phrase: str, command: c.Command) -> bool:
    """In "-1 (just testing the ice)", the words only say what the modifier is for."""
    modifiers = command.modifiers if isinstance(command, c.Act | c.RollDice) else ()
    return any(phrase.strip("( )") in term.reason.lower() for term in modifiers)
