"""The composer: turns a query string into a form, the command that the form writes, and its possible results.

It has no rules of its own. `moves`, `answers` and `joining` choose the fields and build a command. `rehearsal` tries
that command on the referee's real parser and rules, and `odds` puts the results into words.
"""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import partial

from forum_bridge.bridge.table_page import TablePage
from forum_bridge.rules.model.commands import Command
from forum_bridge.rules.model.refusal import Refusal
from forum_bridge.rules.model.renaming import today
from forum_bridge.rules.model.state import Question, Sheet
from forum_bridge.rules.rulebook.own import of_characters
from forum_bridge.rules.turn import Person
from webhook.composer import answers, joining, moves, odds
from webhook.composer.form import Form, named
from webhook.composer.rehearsal import Rehearsal

NEWCOMER = Person("", "a newcomer")  # no account has this id


@dataclass(frozen=True, slots=True)
class Draft:
    """A form, and the tag that it writes if the referee would accept the command."""

    form: Form
    tag: str = ""
    warning: str = ""  # why the referee would refuse it
    forecast: odds.Forecast | None = None


def play(page: TablePage, args: Mapping[str, str], sheets: Sequence[Sheet]) -> Draft:
    """The form for a move or an answer by one of `sheets`, filled in from the query arguments `args`."""
    form = Form(args)
    if not sheets:
        return Draft(form, warning="No character can make a move yet. Join below.")
    sheet = _character(form, page, sheets)
    if not sheet.in_play:
        return Draft(form, warning=f"{sheet.name} is {sheet.status}. Choose another character, or join below.")
    page = replace(page, rulebook=of_characters(page.rulebook, page.view.moves, sheet.name))
    rehearsal = Rehearsal(page, Person(sheet.account, page.view.accounts[sheet.account]))
    builders: dict[str, Callable[[], Command | None]] = {}
    waiting = answers.waiting_for(page.view, sheet)
    for label, asked in waiting.items():
        builders[label] = partial(answers.answer, form, page.view, sheet, asked)
    builders |= moves.builders(form, rehearsal, sheet)
    if not builders:
        return Draft(form, warning="This game has no moves yet.")
    questions = [label for label, asked in waiting.items() if isinstance(asked, Question)]
    first_choice = next(iter([*questions, *page.rulebook.moves]), None)
    chosen = form.select("move", "Move", named(builders), default=first_choice)
    if waiting and chosen in page.rulebook.moves:
        form.notes.append(f"{sheet.name} has something to answer: it is first in the list under Move.")
    try:
        if (command := builders[chosen]()) is None:
            return Draft(form)
        tag, result = rehearsal.written(command)
        return Draft(form, tag, forecast=odds.forecast(rehearsal, command, result))
    except Refusal as refusal:
        return Draft(form, warning=refusal.cause)


def _character(form: Form, page: TablePage, sheets: Sequence[Sheet]) -> Sheet:
    """A dead or retired character stays selected, so that the form never switches to another player's character."""
    options = named(sheet.name for sheet in sheets)
    wanted = page.view.sheets.get(today(page.view, form.args.get("character", "")))
    if wanted and not wanted.in_play and any(sheet.account != wanted.account for sheet in sheets):
        options[wanted.name] = f"{wanted.name} ({wanted.status})"
    default = wanted.name if wanted and wanted.name in options else None
    return page.view.sheets[form.select("character", "Character", options, default)]


def join(page: TablePage, args: Mapping[str, str], author: Person = NEWCOMER) -> Draft:
    form = Form(args)
    if (command := joining.join(form, page.rulebook)) is None:
        return Draft(form)
    try:
        return Draft(form, Rehearsal(page, author).written(command)[0])
    except Refusal as refusal:
        return Draft(form, warning=refusal.cause)
