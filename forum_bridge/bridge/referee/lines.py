"""The lines of a post or message that have no tag."""

from forum_bridge.bridge.tags import Written
from forum_bridge.commands import NotACommand, Vocabulary, is_an_answer, is_courtesy, read_all, split_game
from forum_bridge.rules.model import commands as c
from forum_bridge.rules.model.refusal import Refusal

_MOST_LINES = 10  # in one answer


def joined_answers(found: list[Written], vocabulary: Vocabulary) -> list[Written]:
    """Picks on lines of their own, as in a bulleted list, are one ranking."""
    joined: list[Written] = []
    for written in found:
        last = joined[-1] if joined and not (written.tagged or joined[-1].tagged) else None
        if (
            last
            and last.text.count("\n") < _MOST_LINES
            and is_an_answer(both := f"{last.text}\n{written.text}", vocabulary)
        ):
            joined[-1] = Written(both, tagged=False)
        else:
            joined.append(written)
    return joined


def commands_amid_talk(found: list[Written], vocabulary: Vocabulary) -> tuple[list[Written], list[Written]]:
    """The untagged lines of a message that would change the game, and those that are talk. Greetings are neither."""
    commands, talk = [], []
    for written in found:
        if written.tagged or is_courtesy(written.text, vocabulary):
            continue
        _, text = split_game(written.text, [vocabulary.game.name])
        try:
            if not all(isinstance(each, c.Show | c.ShowNpcs | c.Confirm) for each in read_all(text, vocabulary)):
                commands.append(written)
        except NotACommand:
            talk.append(written)
        except Refusal:
            continue
    return commands, talk
