"""The replies to `help` and `moves`, built from the game's rulebook."""

from dataclasses import replace

from forum_bridge.markup import Bold, Document
from forum_bridge.replies import command_help
from forum_bridge.replies.play.options import explained, option_lines
from forum_bridge.replies.reader import Reader, joined
from forum_bridge.rules.characters import cast
from forum_bridge.rules.model import names, wording
from forum_bridge.rules.model.commands import Act, Show
from forum_bridge.rules.model.moves import Band, Move, effects_of, filled
from forum_bridge.rules.model.options import choice_of
from forum_bridge.rules.model.state import EVERYONE, OwnMoves
from forum_bridge.rules.rulebook import Rulebook
from forum_bridge.rules.rulebook.own import of_characters
from forum_bridge.rules.rulebook.schema import move_name
from forum_bridge.rules.view import View


def rolls_with(move: Move) -> str:
    if move.no_roll:
        return "no roll"
    if move.adds:
        return f"roll+{move.counter} spent" if move.adds == "spent" else f"roll+{move.adds}"
    if move.counter or move.stats:
        return f"roll+{move.counter or names.listed(move.stats, 'or')}"
    return {"hx": "roll+Hx", "none": "roll with no stat"}.get(move.stat, f"roll+{move.stat}")


def only_stands(move: Move) -> bool:
    """Whether the move has only standing effects, so that posting it would do nothing."""
    return bool(move.standing and move.no_roll and replace(move.no_roll, text="", unapplied=()) == Band())


def band_label(move: Move, band: str) -> str:
    return "10–11" if band == "strong" and move.great else wording.BANDS[band]


def band_summary(band: Band, hostile: bool = False) -> str:
    """A band's effects, in sentences. For a `hostile` move, such as interfere, the ally is called the target."""
    if band.npc:
        against_a_pc = band_summary(replace(band, npc=None), hostile)
        return f"Against a PC: {against_a_pc} Otherwise: {band_summary(band.npc, hostile)}"
    counts = {"Pick": band.picks, "The MC picks": band.mc_picks, "The enemy picks": band.enemy_picks}
    counts |= {"Hold": band.hold, "Ask": band.asks}
    parts = [f"{what} {count}." for what, count in counts.items() if count]
    if band.text:
        parts.append(filled(band.text.replace("{ally}", "{target}") if hostile else band.text, {}))
    elif band.takes:
        parts.append(f"Take {names.listed(band.takes)}.")
    parts += [wording.result(grant, "the target" if hostile else "the ally") for grant in effects_of(band)]
    if band.harm is not None:
        parts.append(f"Harm one way, at {names.signed(band.harm)}.")
    if band.inflict:
        parts.append(f"{names.signed(band.inflict)}harm dealt.")
    if band.suffer:
        parts.append(f"{names.signed(band.suffer)}harm taken.")
    if band.watch:
        parts.append("The watch can fire." if band.watch == "fire" else "The watch can only warn.")
    if band.offer:
        parts.append(f"The target may answer: {names.listed(band.offer, 'or')}.")
    return " ".join(part[0].upper() + part[1:] for part in parts) or "Nothing more."


def listed_options(move: Move) -> list[tuple[str, str]]:
    """Each of a move's options or questions, with its description. The table page's template calls this."""
    return [(option.name, explained(option)) for option in move.options or move.questions]


def listed_answers(move: Move) -> list[tuple[str, str]]:
    """The answers that some band offers, each with what it does."""
    offered = {name for band in move.every_band for name in band.offer}
    return [
        (answer.name, explained(answer, as_answer=True) + (f" (with {answer.needs})" if answer.needs else ""))
        for answer in move.answers
        if answer.name in offered
    ]


def example(move: Move, ally: str | None, enemy: str, who: str | None = None) -> Act:
    """A command that makes the move, with an enemy, an ally and picks where it takes them."""
    bands = move.every_band
    options = [option for option in move.menu if ally or not option.needs_ally]
    count = max((band.npc or band).picks or min(band.asks, 1) for band in bands)
    choices = tuple(choice_of(option, move.menu, ally, enemy) for option in options[:count])
    chase = move.battle and not move.gives_hold and not any(option.needs_enemy for option in move.options)
    at_someone = any(band.harm is not None or band.offer or band.npc or band.enemy_picks for band in bands)
    at_someone = at_someone or any("enemy" in (grant.to, grant.against) for band in bands for grant in band.effects)
    aimed = move.exchange or at_someone or (chase and move.ally == "none")
    return Act(
        move.name,
        who=who,
        enemy=enemy if aimed else None,
        ally=(ally or '"Friend"') if move.ally != "none" else None,
        stat=next(iter(move.stats), None),
        choices=choices,
        spend=(move.counter, 1) if move.counter and move.adds else None,
    )


def grouped(rulebook: Rulebook, view: View) -> dict[str, list[Move]]:
    """The game's moves under their headings, and then each character's own."""
    groups: dict[str, list[Move]] = {}
    pasted = {move.name for move in view.moves.get(EVERYONE, OwnMoves()).moves}
    for move in rulebook.moves.values():
        kind = "This game's own" if move.name in pasted else "Battle" if move.battle else "Basic"
        groups.setdefault(move.playbook or kind, []).append(move)
    for sheet in view.sheets.values():
        if sheet.in_play and (own := view.moves.get(sheet.name)) and own.moves:
            groups[f"{sheet.name}'s own"] = list(rulebook.overlaid(own.moves, only=True).moves.values())
    return {heading: moves for heading, moves in groups.items() if moves}


def moves(reader: Reader) -> Document:
    groups = grouped(reader.rulebook, reader.view)
    lines: Document = [[Bold("Moves")]]
    lines += [[Bold(group), f": {', '.join(move.name for move in found)}"] for group, found in groups.items()]
    if not groups:
        return [*lines, ["This game has none yet. Paste one with “new move NAME: ” and its text."]]
    first = next(iter(groups.values()))[0]
    return [*lines, ["To see how one works, send a line like ", reader.copy(Show("help", first.name))]]


def manual(topic: str | None, reader: Reader) -> Document:
    if topic is None:
        return _general(reader) if reader.with_forum else _on_a_page(reader)
    forms = _moves_by_name(reader)
    wanted = move_name(topic)
    wanted = wanted if wanted in forms else " ".join("your" if word == "my" else word for word in wanted.split())
    if wanted and wanted not in forms and (found := command_help.on_commands(wanted, reader)):
        return found
    starting = [form for form in forms if form.startswith(wanted)]
    if move := forms.get(wanted) or forms.get(starting[0] if starting else names.near(wanted, forms) or ""):
        return _move(move, reader)
    return [[f"I know no move or command called “{topic}”."], *moves(reader)[1:]]


def _moves_by_name(reader: Reader) -> dict[str, Move]:
    """Every move in the game, by each of its names. Where two share a name, the one that the author can make wins."""
    view = reader.view
    mine = [sheet.name for sheet in view.characters_of(reader.author)]
    every = [move for moves in grouped(reader.rulebook, view).values() for move in moves]
    usable = of_characters(reader.rulebook, view.moves, *mine).moves.values()
    return {form: move for move in (*every, *usable) for form in (move.name, *move.aliases)}


def _move(move: Move, reader: Reader) -> Document:
    move = reader.rulebook.game.worded(move)
    own = [sheet.name for sheet in reader.view.characters_of(reader.author)]
    others = cast.other_pcs(reader.view, own[0] if own else "")
    line = example(move, next(iter(others), None), reader.some_enemy(), own[0] if len(own) > 1 else None)
    lines: Document = [[Bold(move.name), f" · {rolls_with(move)}" + (", then exchange harm" if move.exchange else "")]]
    lines += [[move.gist]] if move.gist else []
    lines += [[f"{band_label(move, name)}: {band_summary(band, move.hostile)}"] for name, band in move.bands.items()]
    lines += option_lines(move.options or move.questions)
    lines += [[wording.standing(grant, move.name)] for grant in move.standing]
    lines += [[left]] if (left := wording.not_applied(move)) else []
    lines += [["Answer ", Bold(name), f": {text}" if text else ""] for name, text in listed_answers(move)]
    lead = "In the thread, for example " if reader.with_forum else "For example "
    return lines if only_stands(move) else [*lines, [lead, reader.copy(line)]]


def _general(reader: Reader) -> Document:
    shown = "everyone's Harm" if reader.rulebook.game.harm else "the characters"
    more = [reader.copy(Show("help", topic)) for topic in ("join", "commands", "mc")]
    return [
        [Bold("How to play with me")],
        ["Put a move in a tag in your post. Add “vs” and the enemy, then “pick” and the options, best first."],
        ["Other clauses: “with knife”, “for Bish”, “+1 (reason)”, “as Keeler”. In private, tags are optional."],
        ["If I am not sure of your words, I roll nothing, and ask. Then “yes” runs what I have shown you."],
        ["Against another PC, leave the picks out: I ask you both in private."],
        ["The moves: ", reader.copy(Show("moves")), " · More help: ", *joined(more, " ", " ")],
        [f"“status” shows {shown}, and who is being waited on."],
    ]


def _on_a_page(reader: Reader) -> Document:
    is_mc = reader.author in reader.view.mcs
    if is_mc:
        buttons = "Each character, NPC, clock and line of the log has its buttons, and so does the session."
    else:
        buttons = "“Make a move” rolls for you, and your character's card has buttons for gear and improvements."
    more = [Show("moves"), Show("help", "commands"), *([Show("help", "mc")] if is_mc else [])]
    return [
        [Bold("How to play here")],
        [f"What waits for you is at the top of the page. {buttons}"],
        ["You can also type. Tap an example to put it in the box, change it, and send it:"],
        *command_help.first_examples(reader, is_mc),
        ["If I am not sure of your words, I roll nothing, and ask."],
        ["More: ", *joined([reader.copy(each) for each in more], " ", " ")],
    ]
