"""Responding to an offer, with a target's answer or with one of the questions that a move allows."""

import re
from collections.abc import Sequence
from dataclasses import replace

from forum_bridge.rules.characters import counters
from forum_bridge.rules.harm import effects
from forum_bridge.rules.model import events as e
from forum_bridge.rules.model import remarks as r
from forum_bridge.rules.model.commands import Answer, Ask, Choice
from forum_bridge.rules.model.moves import Option, typed
from forum_bridge.rules.model.names import listed
from forum_bridge.rules.model.options import choice_of, find, menu, options_picked
from forum_bridge.rules.model.refusal import Refusal
from forum_bridge.rules.model.state import Entry, Game, Offer, Question, Side, Term
from forum_bridge.rules.play import flow, offers
from forum_bridge.rules.play.hold_and_watch import SHOT
from forum_bridge.rules.turn import Turn


def choices_for(game: Game, asked: Question | Offer, command: Answer) -> Sequence[Choice]:
    """The command's choices. If an answer can suspend a highlight, "refuse hard" is cut to the answer "refuse"."""
    if not any(option.suspend for option in asked.options):
        return command.choices
    stat = _stat_pattern(game, asked.character)
    return [replace(choice, words=rest) for choice in command.choices if (rest := stat.sub("", choice.words).strip())]


def _stat_pattern(game: Game, character: str | None) -> re.Pattern[str]:
    return re.compile(rf"(?i)\b(?:{'|'.join(map(re.escape, game.sheets[character or ''].stats))})\b")


def pick(turn: Turn, offer: Offer, command: Answer) -> None:
    options = options_picked(choices_for(turn.game, offer, command), offer.options)
    if len(options) > offer.left:
        first = tuple(choice_of(option, offer.options) for option in options[: offer.left])
        raise Refusal(f"#{offer.entry} allows only {offer.left} of those.", replace(command, choices=first))
    if offer.kind == "ask":
        offers.ask(turn, offer, [option.name for option in options])
    else:
        _answer(turn, offer, options[0], command)


def _answer(turn: Turn, offer: Offer, option: Option, command: Answer) -> None:
    target = offer.character or ""
    turn.record(e.OfferClosed(offer))
    turn.publish(r.Chose("answer", target or "the target", (option.name,)))
    counters.mark(turn, target, option.mark)
    if option.suspend and (highlights := counters.highlights(turn.game, target)):
        stats = _stat_pattern(turn.game, target).findall(" ".join(choice.words for choice in command.choices).lower())
        if stats and stats[0] not in highlights:
            line = replace(command, choices=(Choice(f"{typed(option, offer.options)} {highlights[0]}"),))
            raise Refusal(f"{target} can give up {listed(highlights, 'or')}, but not {stats[0]}.", line)
        effects.give(turn, effects.new(target, "suspended", amount=0, reason=(stats or highlights)[0], lasts="ongoing"))
    if option.harm is not None:
        shot = Term(option.name, option.harm)
        side = Side(offer.title.who, SHOT, offer.character, weapon=offer.weapon, arms=offer.arms, shot=shot)
        flow.advance(turn, Entry(offer.entry, offer.title, (side,), from_offer=True), announce=True)


def from_list(command: Ask, options: Sequence[Option]) -> list[str]:
    """The names of the move's questions that the command lists, by number or words. Empty unless every item is one."""
    found = [find(piece.strip(), options) for piece in re.split(r",| and ", command.text) if piece.strip()]
    return [] if None in found else list(dict.fromkeys(option.name for option in found if option))


def ask(turn: Turn, offer: Offer, command: Ask) -> None:
    """Ask questions from the move's list, or else the asker's own, which must be more than one word."""
    texts = from_list(command, offer.options)
    if not (texts or re.search(r"\w\W+\w*[^\W\d]", command.text)):
        cause = f"Ask in your own words, or one of these: {menu(offer.options)}."
        raise Refusal(cause, replace(command, text="1"), example=True)
    if len(texts) > offer.left:
        cause = f"#{offer.entry} allows only {offer.left} of those."
        raise Refusal(cause, replace(command, text=", ".join(texts[: offer.left])))
    offers.ask(turn, offer, texts or [command.text])
