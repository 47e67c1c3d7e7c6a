"""Finds readings to suggest for a text that can't run as it is, by matching the same rows with words skipped."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import groupby

from rapidfuzz import process
from rapidfuzz.distance import OSA

from forum_bridge.commands import building, tables
from forum_bridge.commands.building import Built
from forum_bridge.commands.readings import NotACommand, Reading, Unclear
from forum_bridge.commands.rows import Words
from forum_bridge.commands.slots import ARTICLES, FILLER
from forum_bridge.grammar import Match
from forum_bridge.grammar.inflection import forms
from forum_bridge.rules.model import names
from forum_bridge.rules.model.commands import Show

MOST_READINGS = 10  # the rules will refuse some, and the first three that they accept are shown
_MOST_TOKENS = 80  # only this many, from the start of the text, are matched loosely
_MOST_TOKENS_TO_RESPELL = 8  # typos are corrected only in a text this short
_WHOLE_TEXT_BONUS = 1.2  # added to a whole match's score, to beat a loose match that understands one more word
_MOST_BUILT = 150  # at most this many loose matches are tried as commands
_LONGEST_QUOTE = 80  # characters


def question_about(words: Words) -> Unclear:
    """The refusal for a text that can't run, with the readings to suggest.

    If a player has sent one of the MC's commands, the refusal says that instead.
    """
    matches, furthest = tables.EVERY_ROW.whole_and_furthest(words)
    allowed = [each for each in matches if not building.is_only_for_the_mc(each, words)]
    for_the_mc = [each for each in matches if each not in allowed and not building.row_of(each).guess]
    # If one of the MC's rows matches with no free text, the player surely meant that command, so skip no words.
    fits = _best_fits(words, allowed, may_skip_words=all(each.free for each in for_the_mc))
    examples = _examples(words, furthest)
    starts_a_command = bool(examples) or furthest.has("move", "dice", "pick")
    if for_the_mc and not (fits and starts_a_command):
        game = words.vocabulary.game
        mcs = names.listed((game.accounts[mc] for mc in game.mcs), "or")
        return Unclear(f"Only the MC of {game.name} ({mcs}) can do that." if mcs else "Only a game's MC can do that.")
    readings = list(_readings(fits, words))[:MOST_READINGS]
    readings += [Reading((each.text,), kind="example") for each in examples]
    if not fits:
        cause = _how_far(words, furthest, starts_a_command)
    elif fits[0].refusal:
        cause = fits[0].refusal.cause
    else:
        cause = "I did not understand all of that." if readings[0].left_out else "Do you mean this?"
    return (Unclear if starts_a_command else NotACommand)(cause, readings)


def _best_fits(words: Words, whole: list[Match], may_skip_words: bool) -> list[Built]:
    """Build the `whole` matches, which are of rows that only guess, and the loose ones. The best come first."""
    fits = [built for match in whole if (built := building.build(match, words))]
    if may_skip_words:
        as_typed = _loose_fits(words.shortened(_MOST_TOKENS))
        fits += as_typed or [each for corrected in _respelt(words) for each in _loose_fits(corrected)]
    return sorted(fits, key=lambda each: -each.match.score - (_WHOLE_TEXT_BONUS if each.match in whole else 0))


def _examples(words: Words, furthest: Match) -> list[tables.Example]:
    """The example from `help` that is most like this text, if any starts with a word that was understood."""
    said = {words.tokens[at] for at in range(furthest.end) if furthest.understood >> at & 1}
    suitable = (each for each in tables.examples() if words.vocabulary.by_mc or not each.for_the_mc)
    alike = [each for each in suitable if not forms(each.text.split()[0].rstrip(":")).isdisjoint(said)]
    return sorted(alike, key=lambda each: -len(said.intersection(each.text.split())))[:1]


def _how_far(words: Words, furthest: Match, starts_a_command: bool) -> str:
    """The cause to give when there is no reading at all. It says how much of the text was understood."""
    if not starts_a_command:
        return "I know no command or move in that."
    understood = _cut(words.typed(0, furthest.end))
    if rest := _left_out(words, (1 << furthest.end) - 1):
        return f"I understand “{understood}”, but not “{rest}”."
    return f"“{understood}” is no whole command: something is missing, or its parts don't go together."


def _loose_fits(short: Words) -> list[Built]:
    """The best loose matches. One that is only part of a better one ("go aggro" of "go aggro on Rolf") is dropped."""
    short.loose = True
    fits: list[Built] = []
    tries = 0
    for match in tables.LOOSE.loose(short):
        if len(fits) == MOST_READINGS or tries == _MOST_BUILT or (fits and match.score < fits[0].match.score / 3):
            break
        if building.is_only_for_the_mc(match, short) or any(_is_part_of(match, each.match) for each in fits):
            continue
        tries += 1
        built = building.build(match, short)
        if built and (built.refusal or all(built.commands != each.commands for each in fits)):
            fits.append(built)
    return fits


def _is_part_of(match: Match, better: Match) -> bool:
    """Whether the `better` match takes every token that this one does, and more, with no more gaps."""
    taken, all_taken = match.understood | match.free, better.understood | better.free
    return taken != all_taken and taken | all_taken == all_taken and better.gaps <= match.gaps


def _respelt(words: Words) -> Iterator[Words]:
    """Copies of a short text, each with one typo corrected, as in "aprove 7" or "+1 ongoign"."""
    if len(words) > _MOST_TOKENS_TO_RESPELL:
        return
    rightly_spelt = words.known_words.union(words.vocabulary.stats)
    unknown = [at for at, token in enumerate(words.tokens) if len(token) > 3 and token not in rightly_spelt]
    for at in unknown[:3]:
        found = process.extract(words.tokens[at], words.known_words, scorer=OSA.distance, score_cutoff=1, limit=None)
        for close, *_ in sorted(found)[:2]:
            copy = words.shortened(_MOST_TOKENS)
            copy.tokens[at] = close
            yield copy


def _readings(fits: list[Built], words: Words) -> Iterator[Reading]:
    for each in fits:
        for reading in each.readings(_left_out(words, each.match.understood | each.match.free)):
            # A command like `status` changes nothing, so it is shown as a line to copy, and no question is opened.
            only_shows = all(isinstance(command, Show) for command in reading.commands)
            yield replace(reading, kind="instead") if only_shows else reading


def _left_out(words: Words, taken: int) -> str:
    """The words that a match skips, as they were typed. `taken` is the bit mask of the tokens that it takes."""
    stretches = []
    for is_taken, group in groupby(range(len(words)), lambda at: taken >> at & 1):
        places = [at for at in group if words.tokens[at] not in FILLER]
        if places and not is_taken:
            start = places[0] - (words.token(places[0] - 1) in ARTICLES)
            closes_a_bracket = words.token(places[-1] + 1) == ")" and "(" in words.tokens[start : places[-1]]
            stretches.append(words.typed(start, places[-1] + 1 + closes_a_bracket))
    return _cut(" … ".join(stretches))


def _cut(text: str) -> str:
    text = text.replace("\n", " ")
    return text if len(text) <= _LONGEST_QUOTE else f"{text[:_LONGEST_QUOTE]}…"
