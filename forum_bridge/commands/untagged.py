"""Reads text that has no tag of its own: a line that answers a question, a tag's body, or a greeting."""

from forum_bridge.commands import building, parsing, people, tables
from forum_bridge.commands.readings import Reading, Unclear
from forum_bridge.commands.rows import Words
from forum_bridge.commands.slots import ARTICLES
from forum_bridge.commands.vocabulary import Vocabulary
from forum_bridge.grammar import Match
from forum_bridge.rules.model import commands as c
from forum_bridge.rules.model.options import is_pick_from
from forum_bridge.rules.model.refusal import Refusal
from forum_bridge.rules.rulebook.book import DIE

_LONGEST_ANSWER = 600  # characters


def read_answer(text: str, vocabulary: Vocabulary, amid_story: bool = False) -> c.Command | None:
    """Read a whole line as an answer to an open question. None if it is story. Raises Unclear if it may be either.

    `amid_story` says that its post has story too, so that a line which is only a number or one word is in doubt.
    """
    words = tables.words_of(text[:_LONGEST_ANSWER], vocabulary)
    if len(text) > _LONGEST_ANSWER or words.token(0).startswith('"'):
        return None
    fits = building.least_free(tables.UNTAGGED.whole(words), words)
    fits = [each for each in fits if any(_answers(one.commands[0], words, each.match) for one in each.readings())]
    if not fits:
        return None
    (command,) = building.agreed_commands(fits)
    is_costly = isinstance(command, c.Yield) or command == c.Answer((c.Choice(DIE.name),))
    if is_costly and "pick" not in words.tokens:
        raise Unclear("That is too much to lose by a line that may be story.", [Reading((command,))])
    match = fits[0].match
    is_named = any(option.whole for option in match.all("option")) or len(match.all("option")) > 1
    is_plainly_a_pick = is_named or match.has("pick") or "ooc" in words.tokens
    if amid_story and isinstance(command, c.Answer) and not is_plainly_a_pick:
        raise Unclear("Is that line your answer, or part of the story?", [Reading((command,))])
    return command


def _answers(command: c.Command | str, words: Words, match: Match) -> bool:
    """Whether an untagged line answers something that is open to the writer. "The end." and "Stop!" are only story.

    Nobody has to answer an offer, so a line answers one only if it has the word "pick".
    """
    vocabulary = words.vocabulary
    if isinstance(command, c.Yield):
        return any(question.kind == "invite" for question in vocabulary.questions) and "i" in words.tokens
    if isinstance(command, c.KnowsBetter):
        return vocabulary.game.session.stage == "ending"
    assert isinstance(command, c.Answer)
    is_shouted = "!" in words.tokens and len(words) < 3
    # "You suffer little harm" is copied from a list, but "You take control" may be said to another character.
    option_words = sum(each.end - each.start for each in match.captures if each.name == "option")
    is_speech = is_shouted or (words.tokens[0] == "you" and option_words < 2)
    is_narration = words.tokens[0] in ARTICLES or ".." in words.source  # "The end.", "Control..."
    if (is_speech or is_narration) and not match.has("pick"):
        return False
    asked = [question.options for question in vocabulary.questions]
    plain = [c.Choice(choice.words) for choice in command.choices]
    return any(is_pick_from(plain, menu) for menu in (vocabulary.menus if "pick" in words.tokens else asked))


def is_an_answer(text: str, vocabulary: Vocabulary) -> bool:
    """Whether the line is an answer, or is so like one that its writer would be asked."""
    try:
        return read_answer(text, vocabulary) is not None
    except Refusal:
        return True


def is_only_clauses(command: str, body: str, vocabulary: Vocabulary) -> bool:
    """Whether the body of a `[move=…]` only adds clauses to its command, like "vs Dremmer", and is not story."""
    words = tables.words_of(f"{command} {body}"[: parsing.LONGEST_COMMAND], vocabulary)
    fits = building.sure_readings(words)
    story = ("purpose", "quoted", "prize", "rest", "text", "title", "question")
    return bool(fits) and "!" not in body and not any(each.match.has(*story) for each in fits)


def is_courtesy(text: str, vocabulary: Vocabulary) -> bool:
    """Whether a line is only a greeting, thanks or a signature."""
    words, at = tables.words_of(text[:200], vocabulary), 0
    account = vocabulary.game.accounts.get(vocabulary.account, "").lower()
    while at < len(words):
        hit = people.name_at(words, at)
        if not (hit or words.tokens[at] in tables.COURTESIES or words.tokens[at] == account):
            return False
        at = hit.end if hit else at + 1
    return True
