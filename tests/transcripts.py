"""Transcripts: a game written as it reads, which is both a test's input and its expected output.

    ana posts (dice 4 5)              ana → Referee          (49 hours pass)
        [move]…[/move]                    pick 1, 2

The referee's parts are worked out again from the others. UPDATE_TRANSCRIPTS=1 writes them back into the files.
"""

import os
import re

from forum_bridge.scenes.script import Step
from tests.table import Seats, plain

UPDATING = bool(os.environ.get("UPDATE_TRANSCRIPTS"))
_SPEAKER = re.compile(r"(\S+) (posts|→ \S+)(?: \(dice ([\d ]+)\))?|\((\d+) hours pass\)")


def _block(heading, text):
    return "\n".join([heading, *(f"    {line}".rstrip() for line in text.splitlines())])


def replay(transcript, show=plain, replies=True, **options):
    """The transcript as the referee plays it today. With `replies` off, it only checks that nothing is refused."""
    seats, blocks = Seats(**options), []
    for part in re.split(r"\n+(?=\S)", transcript.strip()):
        heading, _, body = part.partition("\n")
        if heading.startswith("#"):
            blocks.append(part)
            continue
        who, how, dice, hours = _SPEAKER.fullmatch(heading).groups()
        if who == "Referee":
            continue
        text = "\n".join(line[4:] for line in body.splitlines())
        kind = {"wait": int(hours) * 3600} if hours else {"post" if how == "posts" else "pm": text}
        said = seats.step(Step("", who or "", dice=tuple(map(int, (dice or "").split())), **kind))
        answers = [_block("Referee posts", show(post)) for post in said.played.posts]
        answers += [_block(f"Referee → {to}", show(message)) for to, message in said.played.messages]
        if not replies:
            assert answers and not said.refused and "no command" not in said.to(who), (text, answers)
        blocks.append("\n".join([_block(heading, text), *(answers if replies else [])]))
    return "\n\n".join(blocks) + "\n"
