"""Replies that show the state of the game: a new thread or sheet, `status`, and the MC's `queue` and `history`."""

from collections import Counter
from collections.abc import Callable, Sequence

from forum_bridge.commands.writing import rating
from forum_bridge.markup import Bold, Document, Line, Link
from forum_bridge.replies import sheets
from forum_bridge.replies.campaign import notebook
from forum_bridge.replies.play import effects, harm, offers, questions, rolls
from forum_bridge.replies.reader import Reader
from forum_bridge.rules.characters.cast import sample_sheet
from forum_bridge.rules.model import events as e
from forum_bridge.rules.model.commands import Join, Reject, Show
from forum_bridge.rules.model.names import listed
from forum_bridge.rules.model.state import SIZES, GameThread, Known, Npc, Sheet
from forum_bridge.rules.view import View

_HEADING_WITH_NO_MOVE = {"call": " · call", "session": " · end session"}


def thread_joined(thread: GameThread, reader: Reader) -> Document:
    view = reader.view
    lines: Document = [[Bold(view.name), f" is played here. MC: {sheets.mcs(view)}"]]
    if not view.sheets and reader.with_forum:
        example = Join("Newcomer", sample_sheet(reader.rulebook))
        lines.append(["Join with your own name and numbers, like ", reader.copy(example)])
        lines.append(["For the rest, post ", reader.copy(Show("help")), " or send me a private message."])
    return lines + _page_link(reader) + seed(thread, reader)


def _page_link(reader: Reader) -> Document:
    use = "and writes tags for you" if reader.with_forum else "to anyone who has its address"
    return [[Link("The table page", reader.page), f" shows how things stand, {use}."]] if reader.page else []


def page_set(token: str | None, reader: Reader) -> Document:
    if token is None:
        return [["The table page is off, and its address will never work again."]]
    if reader.page is None:
        return [["The table page is on, but the admin has not set PUBLIC_URL, so I have no link to give."]]
    return [[Link("The table page", reader.page), " is on, at this address only. “status” links to it."]]


def seed(thread: GameThread, reader: Reader) -> Document:
    whose = "thread" if reader.with_forum else "game"
    return [[f"This {whose}'s dice are fixed in advance, by a secret seed with the SHA-256 hash {thread.seed_hash}"]]


def known_numbers(npc: Npc) -> str:
    known = npc.known or Known()
    parts = [rating(known.weapon)] if known.weapon else []
    parts += [] if known.armor is None else [f"{known.armor}-armor"]
    return ", ".join([*parts, f"{SIZES[known.size]} gang"] if known.size else parts)


def sheet_line(sheet: Sheet, with_harm: bool = True) -> str:
    armed = with_harm or sheets.has_gear(sheet)
    parts = (", ".join(sheets.stats(sheet)), ", ".join(sheets.gear(sheet) if armed else ()), *sheets.extras(sheet))
    return " · ".join(filter(None, parts))


def joined(sheet: Sheet, reader: Reader) -> Document:
    lead: Line = [Bold(sheet.name), f" joins, played by {reader.view.accounts[sheet.account]}"]
    lines: Document = [[*lead, *_harm_part(". ", sheet, reader)], [sheet_line(sheet, reader.rulebook.game.harm)]]
    counters = sheets.counters(sheet, reader.rulebook.game)
    kept = [*counters, *([f"{listed(sheet.notes)} kept as text"] if sheet.notes else [])]
    return [*lines, [" · ".join(kept)]] if kept else lines


def whole_sheet(name: str | None, reader: Reader) -> Document:
    """One sheet in full. Falls back on `status` if a later command in the same post has undone the character's join."""
    if (sheet := reader.sheet(name or "")) is None:
        return status(reader, with_sheets=True)
    texts: Document = []
    for label, text in sheets.texts(sheet):
        first, *more = text.split("\n")
        texts.append([Bold(label), f": {first}"])
        texts.extend([line] for line in more)
    gangs: Document = [
        [Bold("Gang"), f": {known_numbers(npc)} · {npc.harm_taken} harm taken"]
        for npc in reader.view.npcs.values()
        if npc.leader == sheet.name and npc.status != "out"
    ]
    return [_status_line(sheet, reader), [sheet_line(sheet, reader.rulebook.game.harm)], *gangs, *texts]


def _status_line(sheet: Sheet, reader: Reader) -> Line:
    notes = [] if sheet.status == "active" else [str(sheet.status)]
    notes += carried(reader.view, sheet.name)
    notes += [*sheets.counters(sheet, reader.rulebook.game), *sheets.due(sheet, reader.rulebook)]
    lead: Line = [Bold(sheet.name), f" ({reader.view.accounts[sheet.account]})"]
    return [*lead, *_harm_part(" · ", sheet, reader), "".join(f" · {note}" for note in notes)]


def _harm_part(separator: str, sheet: Sheet, reader: Reader) -> Line:
    rules = reader.rulebook.game
    return [separator, *harm.clock(sheet.harm_left, sheet.harm_max, rules)] if rules.harm else []


def carried(view: View, name: str) -> list[str]:
    """A character's conditions and effects, with duplicates counted: "+1 on the next roll (forward) ×2"."""
    held = view.held_by(name)
    counts = Counter(map(effects.describe, held))
    lines = {text: f"{text} ×{count}" if count > 1 else text for text, count in counts.items()}
    for point in (effect for effect in held if effect.on == "hold"):
        text = effects.describe(point)
        lines[text] = f"hold {counts[text]} ({point.reason})"
    marked, defined = view.sheets[name].conditions if name in view.sheets else (), view.settings.conditions
    return [*(sheets.condition(each, defined[each]) for each in marked if each in defined), *lines.values()]


def status(reader: Reader, with_sheets: bool) -> Document:
    view = reader.view
    lines: Document = [[Bold(view.name), " · status" + (f" · {sheets.session(view)}" if view.session.number else "")]]
    for sheet in (sheet for sheet in view.sheets.values() if sheet.in_play):
        lines.append(_status_line(sheet, reader))
        if with_sheets:
            lines.append([sheet_line(sheet, reader.rulebook.game.harm)])
    for npc in (npc for npc in view.npcs.values() if npc.status != "out"):
        lines.append([" · ".join((npc.name, f"{npc.harm_taken} harm taken", *carried(view, npc.name)))])
    for name in view.holders_besides([*view.sheets, *view.npcs]):
        lines.append([" · ".join((name, *carried(view, name)))])
    if len(lines) == 1:
        lines.append(["No one has joined yet."])
    if view.pools:
        lines.append([f"Shared: {', '.join(sheets.pools(view))}"])
    lines += notebook.shown_clocks(view)
    return lines + _waiting(reader) + offers.still_open(reader) + _page_link(reader)


def _waiting(reader: Reader) -> Document:
    view = reader.view
    lines: Document = [
        [f"#{number} {' vs '.join(sides)}: a sealed conflict is open."] for number, sides in view.conflicts.items()
    ]
    for wait in view.waiting:
        line: Line = [f"#{wait.question.entry} waits for {reader.who(wait.accounts)} {questions.need(wait.question)}"]
        theirs = reader.author in wait.accounts and wait.question.kind not in ("enemy", "approval")
        with_lines = theirs or reader.account in wait.accounts
        lines.append([*line, ": ", *questions.short(wait, reader)] if with_lines else [*line, "."])
    return lines if lines or view.offers or view.put_to_mc else [["Nobody is being waited on."]]


def queue(reader: Reader, tell: Callable[[Sequence[e.Fact]], Document]) -> Document:
    view = reader.view
    lines: Document = [[Bold(view.name), " · queue"]]
    for number in dict.fromkeys([*(wait.question.entry for wait in view.waiting), *view.conflicts]):
        waits = [wait for wait in view.waiting if wait.question.entry == number]
        title = waits[0].title if waits else view.entries[number].title
        if title:
            lines += [[], rolls.heading(number, title, reader.rulebook)]
        else:
            lines += [[], [Bold(f"#{number}"), _HEADING_WITH_NO_MOVE.get(waits[0].question.kind, "")]]
        lines += tell(view.so_far.get(number, ()))
        for wait in waits:
            who = reader.who(wait.accounts)
            joint = ". To call it off: " if wait.question.called and reader.account not in wait.accounts else ": "
            lines.append([f"Waiting for {who} {questions.need(wait.question)}{joint}", *questions.short(wait, reader)])
        if number in view.conflicts and number not in view.so_far and not waits:
            lines.append(["Your own character is in this conflict, so it is sealed from you too."])
        elif number in view.so_far and not any(wait.question.kind == "approval" for wait in waits):
            lines.append(["To close it unfinished: ", reader.copy(Reject(number))])
    if left_open := offers.still_open(reader):
        return [*lines, [], *left_open]
    return lines if len(lines) > 1 else [*lines, ["Nothing is waiting."]]


def history(fact: e.Listed, reader: Reader) -> Document:
    lines: Document = [[Bold(reader.view.name), " · history, latest first"]]
    for each in fact.listings:
        marks = [word for word, applies in (("secret", each.secret), ("undone", each.undone)) if applies]
        lines.append([Bold(each.handle), f" {each.who} · {each.what}" + (f" ({', '.join(marks)})" if marks else "")])
    if not fact.listings:
        return [*lines, ["Nothing has happened lately."]]
    return [*lines, ["To take one back, send “undo” and its number, with the c if it has one."]]
