"""Text that no row takes whole: the same rows, matched with words skipped, give the readings to ask about."""

from collections.abc import Iterator
from itertools import groupby

from rapidfuzz import process
from rapidfuzz.distance import OSA

from forum_bridge.commands import building, grammar
from forum_bridge.commands.building import Built
from forum_bridge.commands.readings import NotACommand, Reading, Unclear, readings_of
from forum_bridge.commands.rows import Words
from forum_bridge.commands.slots import ARTICLES
from forum_bridge.grammar import Match
from forum_bridge.grammar.inflection import forms
from forum_bridge.rules.model import names

MOST_READINGS = 10  # the rules will refuse some, and the first three that they accept are shown
_MOST_TOKENS = 100  # that are searched
_MOST_BUILT = 150
_LONGEST_QUOTE = 80  # characters


def question_about(words: Words, matches: list[Match]) -> Unclear:
    """`matches` are those that take the whole text, but can't run: guesses, and the MC's rows for a player."""
    guesses = [each for each in matches if not building.is_only_for_the_mc(each, words)]
    fits = [built for match in sorted(guesses, key=lambda each: -each.score) if (built := building.build(match, words))]
    furthest = grammar.one_command().furthest(words)
    for_the_mc = [
        each for each in matches if building.is_only_for_the_mc(each, words) and not building.rows_of(each)[0].guess
    ]
    if all(each.free for each in for_the_mc):
        fits += _loose_fits(words) or _loose_fits(_respelt(words))
        fits.sort(key=lambda each: -each.match.score - (each.match in guesses) / 2)
    readings = list(_readings(fits, words))[:MOST_READINGS]
    examples = _examples(words, furthest)
    if for_the_mc and not (fits and examples):
        game = words.vocabulary.game
        mcs = names.listed((game.accounts[mc] for mc in game.mcs), "or")
        return Unclear(f"Only the MC of {game.name} ({mcs}) can do that." if mcs else "Only a game's MC can do that.")
    rows = building.rows_of(furthest) if furthest.understood else []
    readings += [Reading((each.text,), example=True) for each in examples]
    asked = fits[0].refusal if fits else None
    cause = (
        asked.cause if asked else "I am not sure what that means." if fits else _how_far(words, furthest, bool(rows))
    )
    return (Unclear if rows or for_the_mc else NotACommand)(cause, readings)


def _examples(words: Words, furthest: Match) -> list[grammar.Example]:
    """Of the commands that start as this text does, the one that is most like it."""
    said = {words.tokens[at] for at in range(furthest.end) if furthest.understood >> at & 1}
    suitable = (each for each in grammar.examples() if words.vocabulary.by_mc or not each.for_the_mc)
    alike = [each for each in suitable if not forms(each.text.split()[0].rstrip(":")).isdisjoint(said)]
    return sorted(alike, key=lambda each: -len(said.intersection(each.text.split())))[:1]


def _how_far(words: Words, furthest: Match, began: bool) -> str:
    if not began:
        return "I know no command or move in that."
    understood = _cut(words.typed(0, furthest.end))
    if rest := _left_out(words, (1 << furthest.end) - 1):
        return f"I understand “{understood}”, but not “{rest}”."
    return f"I understand the words of “{understood}”, but they make no whole command."


def _loose_fits(words: Words) -> list[Built]:
    """Without those that only stop short of a better one: "go aggro", beside "go aggro on Dremmer"."""
    short = words.shortened(_MOST_TOKENS)
    short.loose = True
    fits: list[Built] = []
    tries = 0
    for match in grammar.loose_command().loose(short):
        if len(fits) == MOST_READINGS or tries == _MOST_BUILT or (fits and match.score < fits[0].match.score / 3):
            break
        if building.is_only_for_the_mc(match, short) or any(_stops_short(match, each.match) for each in fits):
            continue
        tries += 1
        if (built := building.build(match, short)) and all(
            built.commands != each.commands or built.refusal for each in fits
        ):
            fits.append(built)
    return fits


def _stops_short(match: Match, better: Match) -> bool:
    taken, all_taken = match.understood | match.free, better.understood | better.free
    return taken != all_taken and taken | all_taken == all_taken and better.gaps <= match.gaps


def _respelt(words: Words) -> Words:
    """With a slip in its first word put right: "aprove 7"."""
    copy, first = words.shortened(_MOST_TOKENS), words.tokens[0]
    if len(first) > 3 and first not in words.known_words:
        close = process.extractOne(first, sorted(words.known_words), scorer=OSA.distance, score_cutoff=1)
        copy.tokens[0] = close[0] if close else first
    return copy


def _readings(fits: list[Built], words: Words) -> Iterator[Reading]:
    for each in fits:
        left_out = _left_out(words, each.match.understood | each.match.free)
        yield from readings_of(each.refusal, left_out) if each.refusal else [Reading(tuple(each.commands), left_out)]


def _left_out(words: Words, taken: int) -> str:
    """Each stretch of words that a match passes over, as it was typed."""
    stretches = []
    for is_taken, group in groupby(range(len(words)), lambda at: taken >> at & 1):
        places = [at for at in group if words.tokens[at] not in grammar.FILLER]
        if places and not is_taken:
            start = places[0] - (words.token(places[0] - 1) in ARTICLES)
            stretches.append(words.typed(start, places[-1] + 1))
    return _cut(" … ".join(stretches))


def _cut(text: str) -> str:
    text = text.replace("\n", " ")
    return text if len(text) <= _LONGEST_QUOTE else f"{text[:_LONGEST_QUOTE]}…"
