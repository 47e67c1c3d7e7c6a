"""The fields of an answer to an open question or an offer."""

from forum_bridge.replies.play import offers, questions
from forum_bridge.rules.characters import cast
from forum_bridge.rules.model.commands import Answer, KnowsBetter, Say
from forum_bridge.rules.model.refusal import LONGEST_SAY
from forum_bridge.rules.model.state import Game, Offer, Question, Sheet
from forum_bridge.rules.view import View
from webhook.composer import fields
from webhook.composer.form import Form, named

_NO_ONE = "*"  # the value for "Nobody". It can't be a character's name


def waiting_for(table: View, sheet: Sheet) -> dict[str, Question | Offer]:
    """A character's open questions and offers, by their label in the Move list, like "#2 pick 2 for Keeler"."""
    found: dict[str, Question | Offer] = {}
    for question in table.questions.values():
        if question.character == sheet.name and (question.options or question.kind in ("say", "session")):
            found[f"#{question.entry} {questions.need(question).removeprefix('to ')}"] = question
    for offer in table.offers.values():
        if offer.character == sheet.name:
            found[f"#{offer.entry} {offers.may(offer).removeprefix('may ')}"] = offer
    return found


def answer(form: Form, game: Game, sheet: Sheet, asked: Question | Offer) -> Answer | Say | KnowsBetter | None:
    """Returns None until the player chooses. No option is preselected, since an answer can't be taken back."""
    if asked.kind == "say":
        text = form.text("say", "Where", LONGEST_SAY)
        return Say(text, asked.entry, sheet.name) if text else None
    if asked.kind == "session":
        return _knows_better(form, game, sheet)
    ally = fields.ally_for(form, game, sheet, asked.options)
    if isinstance(asked, Offer):
        choices = fields.ranking(form, asked.options, ally, asked.left)
    else:
        choices = fields.ranking(form, asked.options, ally, asked.count, without=asked.have)
    return Answer(choices, asked.entry, sheet.name) if choices else None


def _knows_better(form: Form, game: Game, sheet: Sheet) -> KnowsBetter | None:
    others = named(cast.other_pcs(game, sheet.name), "Decide later") | {_NO_ONE: "Nobody"}
    other = form.select("other", "Who", others)
    amount = form.select("better", "Knows them", {"1": "better", "-1": "less well"})
    if other == _NO_ONE:
        return KnowsBetter(None, who=sheet.name)
    return KnowsBetter(other, int(amount), sheet.name) if other else None
