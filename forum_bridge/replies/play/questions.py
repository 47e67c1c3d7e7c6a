"""Prompts for open questions: who must answer, and what they can send."""

from forum_bridge.markup import Document, Line
from forum_bridge.replies.campaign import sessions
from forum_bridge.replies.play import conflicts
from forum_bridge.replies.play.options import People, option_lines, people_in
from forum_bridge.replies.reader import Reader
from forum_bridge.rules.model.commands import Adjust, Reject
from forum_bridge.rules.model.events import Proposed
from forum_bridge.rules.model.names import listed
from forum_bridge.rules.model.state import Question
from forum_bridge.rules.play.preview import suffered
from forum_bridge.rules.waiting import Waiting


def spoken_of(wait: Waiting) -> People:
    """The names for placeholders, such as {enemy}, in the texts of a question's options."""
    question = wait.question
    if question.kind == "untenable":
        return {"who": question.character}
    if wait.enemy and wait.title and wait.title.who != question.character:
        return {"who": question.character, "enemy": wait.enemy}
    return people_in(wait.title)


def menu(wait: Waiting) -> Document:
    return option_lines(wait.question.options, wait.question.have, spoken_of(wait))


def need(question: Question) -> str:
    """The words after "waiting for ana" that say what a question needs, like "to pick 2 for Keeler"."""
    name = question.character
    whose = f" for {name}" if name else ""
    pick = f"to pick {question.count}{' more' if question.have else ''}{whose}"
    return {
        "picks": pick,
        "given": pick,
        "invite": f"to answer{whose}",
        "call": f"to make a move{whose}" + (f" ({question.called.move})" if question.called else ""),
        "say": "to say where",
        "enemy": f"to give {name}'s numbers" if name else "to name the enemy",
        "approval": "to approve",
        "ending": f"to end it or fight on{whose}",
        "split": f"to flee, submit or fight on{whose}",
        "untenable": f"to say what becomes of {name}",
        "session": f"to say who knows {name} better",
    }[question.kind]


def asked(waits: list[Waiting], reader: Reader) -> Document:
    """The open questions of one entry. Two people with the same choice share a line."""
    if waits and waits[0].question.kind == "session":
        return sessions.asked(waits, reader)
    if len(waits) == 2 and waits[0].lines == waits[1].lines and waits[0].question.kind == "ending":
        first, second = (reader.mentions(wait.accounts) for wait in waits)
        return [["Next, ", *first, " and ", *second, " each send ", *reader.either(waits[0].lines)]]
    return [line for wait in waits for line in _asked(wait, reader)]


def _asked(wait: Waiting, reader: Reader) -> Document:
    question = wait.question

    def next_is(verb: str, rest: str) -> Line:
        return ["Next, ", *reader.mentions(wait.accounts), f" {verb}{'' if reader.you in wait.accounts else 's'}{rest}"]

    lines = reader.either(wait.lines)
    match question.kind:
        case "picks":
            count = f" {question.count}{f' more, besides {listed(question.have)}' if question.have else ' of these'}:"
            example = "Reply here, for example " if question.sealed else "For example "
            return [next_is("pick", count), *menu(wait), [example, *lines]]
        case "given":
            whose = f"for {question.character}" if question.character else "for them"
            why = f"The other side missed, so {question.character} gets a further pick. " if question.sealed else ""
            last: Line = ["Send ", *lines] if len(wait.lines) == 2 else ["For example ", reader.copy(wait.lines[0])]
            lead = [why, *next_is("pick", f" {question.count} {whose}:")]
            return [lead, *option_lines(question.options, question.have), last]
        case "invite":
            return _invitation(wait, reader)
        case "call":
            verb = "post" if reader.with_forum else "make"
            where = " in the thread" if reader.you and reader.with_forum else ""
            return [[*next_is(verb, f" a move for {question.character}{where}: "), *lines]]
        case "say":
            return [[*next_is("say", " where, in a post or with a line like "), *lines]]
        case "enemy" if question.character:
            return [
                [f"I have no numbers for {question.character}. Send them, for example ", *lines],
                [f"If someone else was meant, send “enemy {question.entry}” and their name."],
            ]
        case "enemy":
            return [["This move names no enemy. Send the name, for example ", *lines]]
        case "approval":
            return [["Send ", *lines, *_other_rulings(question.entry, reader)]]
        case "untenable":
            lead = next_is("say", f" what becomes of {question.character}, unless they are healed first:")
            return [lead, *menu(wait), ["Send ", *lines]]
        case _:
            return [[*next_is("send", f", for {question.character}, "), *lines]]


def _invitation(wait: Waiting, reader: Reader) -> Document:
    question = wait.question
    attackers = [name for name in reader.view.conflicts[question.entry] if name != question.character]
    if attackers[1:]:
        lead = f"{question.character} is in a fight with {listed(attackers)}."
    else:
        lead = f"{attackers[0]} is fighting {question.character}."
    if len(wait.lines) == 1:
        return [[f"{lead} Until their life is settled, all they can do is ", reader.copy(wait.lines[0])]]
    ranking, contest, give_way = wait.lines
    seizing = [move for move in reader.rulebook.moves.values() if move.flow == "conflict"]
    others = [move.name for move in seizing if move.options != question.options]
    lines: Document = [
        [f"{lead} Put these in your order of preference; I roll, and take as many as the roll allows."],
        *menu(wait),
        ["Reply here, for example ", reader.copy(ranking)],
        ["Or see your roll first with ", reader.copy(contest), " or give in with ", reader.copy(give_way)],
    ]
    if others:
        lines.append([f"To answer with {listed(others, 'or')} instead, put that before “pick”."])
    if wait.aim:
        lines.append(conflicts.aim_with_choice(wait.aim, reader))
    return lines


def proposed_harm(number: int, reader: Reader) -> dict[str, int]:
    """The total harm that each character would suffer, which is the number that `adjust` sets."""
    return suffered(fact.blow for fact in reader.view.so_far.get(number, ()) if isinstance(fact, Proposed))


def _other_rulings(number: int, reader: Reader) -> Line:
    totals = list(proposed_harm(number, reader).items())
    adjust = [Adjust(number, ((name, abs(total - 1)),)) for name, total in totals[:1]]
    return [" or ", *reader.either((*adjust, Reject(number)))]


def reminder(wait: Waiting, reader: Reader) -> Document:
    if reader.account in wait.accounts:
        return [["A reminder: the game is waiting for you."], *asked([wait], reader)]
    how = "To call it off" if wait.question.called else "You can answer for them"
    who = reader.view.who(wait.accounts)
    return [[f"Still waiting for {who} {need(wait.question)}. {how}: ", *short(wait, reader)]]


def short(wait: Waiting, reader: Reader) -> Line:
    """Only the commands that answer a question, with no list of options."""
    if wait.question.kind == "approval":
        return [*reader.either(wait.lines), *_other_rulings(wait.question.entry, reader)]
    return reader.either(wait.lines[::2] if wait.question.kind == "invite" else wait.lines)
