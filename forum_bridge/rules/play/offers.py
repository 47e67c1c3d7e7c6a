"""Opening offers. An offer is an optional choice after a move: its target's answer, or its roller's questions."""

from collections.abc import Sequence
from dataclasses import replace

from forum_bridge.rules import unmet
from forum_bridge.rules.characters import counters
from forum_bridge.rules.model import events as e
from forum_bridge.rules.model import remarks as r
from forum_bridge.rules.model.moves import Option
from forum_bridge.rules.model.state import Entry, Game, Npc, Offer, PutToMc, Sheet, Side
from forum_bridge.rules.play import picks
from forum_bridge.rules.turn import Turn


def make(turn: Turn, entry: Entry) -> None:
    """Open an offer for a move that has just finished, if its result gives questions to ask or answers to choose."""
    game, side = turn.game, entry.sides[0]
    target = game.figure(side.enemy)
    if not game.sheets[side.character].in_play:
        return
    if asks := side.band.asks + side.extra if side.move.questions else 0:
        offer = Offer(entry.number, entry.title, "ask", side.character, side.move.questions, left=asks)
        ask(turn, offer, [pick.option for pick in side.ranking[: offer.left]])
    elif side.band.offer and (target is None or _seems_present(game, target)):
        by_name = {answer.name: answer for answer in side.move.answers}
        answers = tuple(_as_it_applies(game, side, by_name[name]) for name in dict.fromkeys(side.band.offer))
        offer = Offer(
            entry.number, entry.title, "answer", side.enemy, options=answers, weapon=side.weapon, arms=side.arms
        )
        turn.publish(e.Offered(offer))
        # Tell them in private too, or they may miss it: the thread's reply does not ping them, and no reminder follows.
        turn.confide([account for account in game.addressees(offer) if account != turn.author], e.Offered(offer))


def _seems_present(game: Game, target: Sheet | Npc) -> bool:
    """Whether the players would think the target present. An unmet NPC always seems so, even if it is out."""
    return target.status in ("active", "untenable") or unmet.is_unmet(game, target.name)


def _as_it_applies(game: Game, side: Side, answer: Option) -> Option:
    """The answer without effects that can't apply: it may need one of the roller's picks, and NPCs have no xp."""
    if answer.needs and all(option.name != answer.needs for option in picks.chosen(game, side)):
        return Option(answer.name, answer.text, answer.aliases)
    if (sheet := game.sheets.get(side.enemy or "")) is None:
        return replace(answer, mark=(), suspend=False)
    return answer if counters.highlights(game, sheet.name) else replace(answer, suspend=False)


def ask(turn: Turn, offer: Offer, questions: Sequence[str]) -> None:
    """Count each question against the offer, and tell the MC, and the player of a PC who is being read."""
    left, target = offer.left, turn.game.sheets.get(offer.title.enemy or "")
    told = dict.fromkeys((*turn.game.mcs, *([target.account] if target else ())))
    answerers = [account for account in told if account != turn.author]
    for text in questions:
        left -= 1
        turn.publish(r.QuestionPut(offer.title.who, text, left))
        turn.confide(answerers, r.QuestionPut(offer.title.who, text, left, to_answer=True))
        turn.record(e.PutToMcSet((*turn.game.put_to_mc, PutToMc(offer.entry, offer.title.who, text))))
    if not left:
        turn.close_offers(lambda each: each.entry == offer.entry)
    elif offer.entry in turn.game.offers:
        turn.record(e.Offered(replace(offer, left=left)))
    else:
        turn.publish(e.Offered(replace(offer, left=left)))


def open_to(game: Game, account: str) -> list[Offer]:
    return [offer for offer in game.offers.values() if account in game.addressees(offer)]
